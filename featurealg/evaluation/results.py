"""From systems' scores to estimates, all on the same resamples."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from featurealg.evaluation.metrics import Estimate, estimate
from featurealg.evaluation.protocols import Protocol
from featurealg.evaluation.systems import System
from featurealg.runtime.blocks import Array, Progress, map_blocks
from featurealg.runtime.checks import check_choice


@dataclass(frozen=True, eq=False)
class Result:
    """One system's figures. `result["auc"]` is an Estimate.

    Attributes
    ----------
    measure : str
    compose : str or None
    baseline : bool
    coverage : float
        The share of judged pairs that have a score. An unknown word, an abstention or an unread sentence has none.
    empty_premises : float
        The share of those whose premise has no features.
    threshold : float
        The score from which F1 calls a pair true, or NaN.
    metrics : mapping of str to Estimate
    scores : array
        A score for each of the report's `pairs`, NaN if it has none.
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
    space: str | None
    _system: System = field(repr=False)

    def __getitem__(self, metric: str) -> Estimate:
        check_choice("metric", metric, self.metrics)
        return self.metrics[metric]


def results_of(
    systems: list[System], protocol: Protocol, resamples: int, seed: int, threads: int | None, progress: Progress | None
) -> dict[str, Result]:
    """Judge the systems of one gold set, whose trials differ only in their space."""
    known, thresholds = [system.known for system in systems], list(map(protocol.threshold, systems))
    metrics = map_blocks(
        lambda each: protocol.metrics(*each), list(zip(systems, known, thresholds, strict=True)), threads
    )
    distinct = {id(metric): metric for named in metrics for metric in named.values()}
    made = estimate(list(distinct.values()), systems[0].trial.observation_count, resamples, seed, progress)
    estimates, results = dict(zip(distinct, made, strict=True)), {}
    for system, rows, threshold, named in zip(systems, known, thresholds, metrics, strict=True):
        covered, judged = int(rows.sum()), system.trial.forward[system.trial.judged]
        results[system.name] = Result(
            system.measure,
            system.compose,
            system.baseline,
            coverage=covered / len(judged),
            empty_premises=int(system.empty_premises[judged].sum()) / covered if covered else np.nan,
            threshold=threshold,
            metrics={title: estimates[id(metric)] for title, metric in named.items()},
            scores=system.scores[judged],
            space=system.space,
            _system=system,
        )
    return results


def on_shared_pairs(rivals: list[Result], protocol: Protocol, metric: str, resamples: int, seed: int) -> Estimate:
    """Return the difference of two systems on the pairs that both know."""
    one, other = (result._system for result in rivals)
    metrics = [protocol.metrics(each._system, one.known & other.known, each.threshold)[metric] for each in rivals]
    first, second = estimate(metrics, one.trial.observation_count, resamples, seed)
    return first - second
