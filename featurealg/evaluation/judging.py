"""From systems' scores to estimates, all on the same resamples."""

import functools
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from featurealg.evaluation.metrics import Estimate, Metric, estimate
from featurealg.evaluation.systems import System
from featurealg.evaluation.trial import Trial
from featurealg.runtime.blocks import Array, Progress, map_blocks
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError


@dataclass(frozen=True, eq=False)
class Result:
    """One system's figures. `result["auc"]` is an Estimate.

    Attributes
    ----------
    measure : str
    compose : str or None
    baseline : bool
    coverage : float
        The share of judged pairs that have a score.
    empty_premises : float
        The share of those whose premise has no features.
    threshold : float
        The score from which F1 calls a pair true, or NaN.
    metrics : mapping of str to Estimate
    scores : array
        A score for each of the report's `pairs`, NaN if it is unknown.
    space : str or None
        The name of its space, if there are several.
    """

    measure: str
    compose: str | None
    baseline: bool
    coverage: float
    empty_premises: float
    threshold: float
    metrics: Mapping[str, Estimate]
    scores: Array = field(repr=False)
    space: str | None = None

    def __getitem__(self, metric: str) -> Estimate:
        check_choice("metric", metric, self.metrics)
        return self.metrics[metric]


class Rules(Protocol):
    """A protocol of evaluation: which pairs need a score, and which metrics are made of the scores."""

    @property
    def unknown(self) -> str:
        """What becomes of unknown pairs."""

    @property
    def tuning_fold(self) -> str | None:
        """The fold on which `threshold` is chosen."""

    def plan(self, trial: Trial, seed: int) -> None:
        """Settle the trial's needed pairs, or raise if it cannot be judged."""

    def threshold(self, system: System) -> float:
        """Return the score from which a pair is called true, or NaN."""

    def metrics(self, system: System, known: Array, threshold: float) -> dict[str, Metric]:
        """Return the metrics, the main one first, if the system knows these rows."""


class Judge:
    """Judges the systems of one gold set, whose trials differ only in their space."""

    def __init__(self, trial: Trial, systems: list[System], rules: Rules, resamples: int, seed: int) -> None:
        self.trial, self.rules, self.systems = trial, rules, {system.name: system for system in systems}
        if len(self.systems) < len(systems):
            [(twice, _)] = Counter(system.name for system in systems).most_common(1)
            raise InputError(f"a scorer or measure is called {twice!r}, as is another system. Give it another name.")
        self.thresholds = {system.name: rules.threshold(system) for system in systems}
        self.estimate = functools.partial(
            estimate, observations=trial.observation_count, resamples=resamples, seed=seed
        )

    def _metrics(self, name: str, known: Array) -> dict[str, Metric]:
        return self.rules.metrics(self.systems[name], known, self.thresholds[name])

    def results(self, threads: int | None, progress: Progress) -> dict[str, Result]:
        known = {name: system.known for name, system in self.systems.items()}
        made = map_blocks(lambda name: self._metrics(name, known[name]), list(known), threads)
        metrics = dict(zip(known, made, strict=True))
        distinct = {id(metric): metric for named in metrics.values() for metric in named.values()}
        estimates = dict(zip(distinct, self.estimate(list(distinct.values()), progress=progress), strict=True))
        results = {}
        for name, system in self.systems.items():
            covered, judged = int(known[name].sum()), system.trial.forward[system.trial.judged]
            results[name] = Result(
                system.measure,
                system.compose,
                system.baseline,
                coverage=covered / len(judged),
                empty_premises=int(system.empty_premises[judged].sum()) / covered if covered else np.nan,
                threshold=self.thresholds[name],
                metrics={title: estimates[id(metric)] for title, metric in metrics[name].items()},
                scores=system.scores[judged],
                space=system.space,
            )
        return results

    def on_shared_pairs(self, name: str, other: str, metric: str) -> Estimate:
        """Return the difference of two systems on the pairs that both know."""
        shared = self.systems[name].known & self.systems[other].known
        first, second = self.estimate([self._metrics(each, shared)[metric] for each in (name, other)])
        return first - second
