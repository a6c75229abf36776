"""Evaluating measures and compositions on labeled pairs."""

import dataclasses
import functools
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

import numpy as np

from featurealg.algebra.space import Space, check_space
from featurealg.evaluation.metrics import Estimate, Metric, Share, estimate
from featurealg.evaluation.protocols import PROTOCOLS, Published, kinds_of_negative, standard_metrics, threshold_of
from featurealg.evaluation.report import Report, Result
from featurealg.evaluation.systems import System, frequency_baseline, measure_systems, outside_systems
from featurealg.evaluation.trial import Trial
from featurealg.formats.pairs import PairTable, read_pairs
from featurealg.measures.table import MEASURES, check_options
from featurealg.phrases.lookup import Compose, check_compose
from featurealg.phrases.scoring import Scoring
from featurealg.runtime.blocks import Array, Progress, map_blocks
from featurealg.runtime.checks import check_choice, check_integer
from featurealg.runtime.errors import InputError, UnknownWordError
from featurealg.runtime.limits import MAX_RESAMPLES, check_limit

UNKNOWN_POLICIES = ("skip", "last", "raise")


def evaluate(
    space: Space,
    pairs: Any,
    measure: str | Iterable[str] = "apinc",
    *,
    labels: Any = None,
    compose: Compose | Iterable[str] | Mapping[str, Compose] = None,
    scorers: Mapping[str, Callable[[list[Any]], Any]] | None = None,
    protocol: str | None = None,
    unknown: Literal["skip", "last", "raise"] | None = None,
    fold: str | None = None,
    reverse: bool = False,
    normalize: str | None = None,
    bootstrap: int = 1000,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Report:
    """Judge each measure under each composition, beside the frequency and support-size baselines.

    Parameters
    ----------
    space : Space
    pairs : path, PairTable, or pairs as in `score_pairs`
        Pairs with no labels or grades are taken as positives, and their mirrors as the negatives.
    measure : str or list of str
    labels : array of bool, optional
        Whether each premise entails its hypothesis.
    compose : str, callable, list of str, or dict of name to either
        As in `score_pairs`.
    scorers : dict of name to callable, optional
        More systems, such as `Entailer.decision_function`. Each takes a list of pairs and returns their scores.
    protocol : {"detection", "direction", "wbless", "bibless", "graded"}, optional
        Compute the one figure that hypernymysuite does, on nouns only and with its policy for unknown words.
    unknown : {"skip", "last", "raise"}
        Pairs with an unknown word are left out (the default), ranked below all others, or an error.
    fold : str, optional
        The fold to judge, or "all". By default "test" if there is one. F1 needs a "val" or "train" fold as well.
    reverse : bool
        Add each positive's mirror as a negative.
    bootstrap : int
        The number of resamples, or 0 for no intervals. A pair, its mirror and its repeats are one observation.
    seed : int
        For the resamples and the shuffled controls.
    normalize, threads, progress, **options
        As in `score_pairs`. An option goes to each measure that has it.

    Returns
    -------
    Report

    Examples
    --------
    >>> space = Space([[1, 0, 0], [0, 1, 0], [1, 1, 1]], ["dog", "cat", "animal"])
    >>> report = evaluate(space, [("dog", "animal"), ("cat", "animal")], ["weeds_prec", "cosine"])
    >>> report["weeds_prec"]["auc"].value, report["cosine"]["auc"].value
    (1.0, 0.5)
    """
    scorings, compositions = _scorings(measure, normalize, options), _compositions(compose)
    check_limit("resamples", check_integer("bootstrap", bootstrap, 0), MAX_RESAMPLES, "A few thousand are enough.")
    check_integer("seed", seed, 0)
    table, published = _table(check_space(space), pairs, labels), _published(protocol, unknown)
    policy = published.unknown if published else unknown or "skip"
    if published:
        table, fold = _nouns_for(published, table), fold or published.fold
    trial = Trial(space, table, any(how is not None for how in compositions.values()), reverse, fold)
    if protocol != "direction" or not trial.true[trial.judged].any():
        _check_classes(trial, trial.judged, "label")
    positives = trial.true & trial.judged
    if published:
        trial.plan(np.ones_like(positives), trial.judged & published.both_ways, np.zeros_like(positives), seed)
    else:
        trial.plan(trial.judged | trial.tuning, positives, positives, seed)

    def stage(number: int) -> Progress:
        stages = len(compositions) + bool(bootstrap)
        return lambda done, total: progress(1000 * number + 1000 * done // total, 1000 * stages) if progress else None

    systems = list(outside_systems(trial, scorers or {}))
    for number, (name, how) in enumerate(compositions.items()):
        made = measure_systems(space, trial, name, how, scorings, threads, stage(number))
        if policy == "raise":
            _refuse_unknown(space, trial, made[-1], how)
        systems += made
    _check_coverage(space, trial, systems, next(iter(compositions.values())), policy == "skip")
    systems = [*sorted(systems, key=lambda system: system.baseline), frequency_baseline(space, trial)]
    judge = _Judge(trial, systems, published, policy == "skip", int(bootstrap), seed)
    settings = {
        "source": table.source,
        "protocol": protocol,
        "fold": trial.fold,
        "tuning_fold": None if published or trial.table.labels is None else trial.tuning_fold,
        "unknown": policy,
        "normalize": normalize,
        "options": {name: value for name, value in options.items() if np.ndim(value) == 0},
        "bootstrap": int(bootstrap),
        "seed": seed,
    }
    results = judge.results(threads, stage(len(compositions)))
    return Report(results, settings, trial.counts(), trial, judge.on_shared_pairs)


class _Judge:
    """Turns the systems' scores into estimates."""

    def __init__(
        self, trial: Trial, systems: list[System], published: Published | None, skip: bool, resamples: int, seed: int
    ) -> None:
        self.trial, self.published, self.skip = trial, published, skip
        self.systems = {system.name: system for system in systems}
        if len(self.systems) < len(systems):
            raise InputError("a scorer has the name of a measure or a baseline in this report. Give it another.")
        self.thresholds = {s.name: np.nan if published else threshold_of(trial, s, skip) for s in systems}
        self.kinds = kinds_of_negative(trial)
        self.estimate = functools.partial(
            estimate, observations=trial.observation_count, resamples=resamples, seed=seed
        )

    def _known(self, name: str) -> Array:
        return np.asarray(self.trial.judged & ~np.isnan(self.systems[name].scores)[self.trial.forward])

    def _metrics(self, name: str, known: Array) -> dict[str, Metric]:
        trial, system = self.trial, self.systems[name]
        if self.published is None:
            rows = known if self.skip or not known.any() else trial.judged
            return standard_metrics(trial, system, rows, self.thresholds[name], self.kinds)
        if not known.any():
            return {self.published.metric: Share(np.empty(0), np.empty(0), np.empty(0, np.int64))}
        forward, backward = system.scores[trial.forward], system.scores[trial.backward]
        return {self.published.metric: self.published.compute(trial, forward, backward)}

    def results(self, threads: int | None, progress: Progress) -> dict[str, Result]:
        known = {name: self._known(name) for name in self.systems}
        made = map_blocks(lambda name: self._metrics(name, known[name]), list(known), threads)
        metrics = dict(zip(known, made, strict=True))
        distinct = {id(metric): metric for named in metrics.values() for metric in named.values()}
        estimates = dict(zip(distinct, self.estimate(list(distinct.values()), progress=progress), strict=True))
        results, judged = {}, self.trial.forward[self.trial.judged]
        for name, system in self.systems.items():
            covered, scores = int(known[name].sum()), system.scores[judged]
            results[name] = Result(
                system.measure,
                system.compose,
                system.baseline,
                coverage=covered / len(judged),
                empty_premises=int(system.empty_premises[judged].sum()) / covered if covered else np.nan,
                threshold=self.thresholds[name],
                metrics={title: estimates[id(metric)] for title, metric in metrics[name].items()},
                scores=scores,
            )
        return results

    def on_shared_pairs(self, name: str, other: str, metric: str) -> Estimate:
        shared = self._known(name) & self._known(other)
        first, second = self.estimate([self._metrics(each, shared)[metric] for each in (name, other)])
        return first - second


def _scorings(measure: str | Iterable[str], normalize: str | None, options: Mapping[str, Any]) -> list[Scoring]:
    names = list(measure) if isinstance(measure, Iterable) and not isinstance(measure, str) else [measure]
    for name in names or [""]:
        check_choice("measure", name, MEASURES)
    unused = set(options).difference(*(MEASURES[name].options for name in names))
    scorings = []
    for name in dict.fromkeys(names):
        own = {key: value for key, value in options.items() if key in MEASURES[name].options or key in unused}
        check_options(name, normalize, own)
        scorings.append(Scoring(name, None, "nan", normalize, own))
    return scorings


def _compositions(compose: Any) -> dict[str | None, Compose]:
    if isinstance(compose, Mapping):
        named = list(compose.items())
    else:
        listed = list(compose) if isinstance(compose, Iterable) and not isinstance(compose, str) else [compose]
        named = [(_name_of(how), how) for how in listed]
    compositions: dict[str | None, Compose] = {}
    for name, how in named or [(None, None)]:
        check_compose(how)
        if compositions.setdefault(name, how) != how:
            raise InputError(f"two compositions are called {name!r}. Give a dict, with a name for each.")
    return compositions


def _name_of(compose: Any) -> Any:
    if not callable(compose):
        return compose
    return getattr(compose, "kind", None) or getattr(compose, "__name__", type(compose).__name__)


def _table(space: Space, pairs: Any, labels: Any) -> PairTable:
    if isinstance(pairs, str | os.PathLike):
        pairs = read_pairs(pairs)
    elif not isinstance(pairs, PairTable):
        if not isinstance(pairs, Iterable):
            raise InputError(f"pairs must be a path, a PairTable or a list of (premise, hypothesis); got {pairs!r}.")
        return PairTable(np.asarray(pairs) if hasattr(pairs, "__array__") else list(pairs), labels)
    table: PairTable = pairs.untagged(space)
    return table if labels is None else dataclasses.replace(table, labels=labels)


def _published(protocol: str | None, unknown: str | None) -> Published | None:
    if unknown is not None:
        check_choice("value of unknown", unknown, UNKNOWN_POLICIES)
    if protocol is None:
        return None
    check_choice("protocol", protocol, PROTOCOLS)
    if unknown is not None:
        raise InputError(f"in the {protocol} protocol, unknown pairs are {PROTOCOLS[protocol].unknown}. Drop unknown.")
    return PROTOCOLS[protocol]


def _nouns_for(published: Published, table: PairTable) -> PairTable:
    column, description = published.needs
    positives_only = column == "labels" and table.grades is None
    if getattr(table, column) is None and not positives_only:
        raise InputError(f"{table.source}: this protocol needs {description}. Choose another, or add that.")
    return table if table.pos is None else table.take(np.char.lower(table.pos.astype(str)) == "n")


def _check_classes(trial: Trial, rows: Array, which: str) -> None:
    if trial.table.labels is None:
        if np.ptp(np.asarray(trial.table.grades, np.float64)[rows]) == 0:
            raise InputError(f"{trial.place(rows)}: every score is the same, so there is no order to predict.")
        return
    labels = trial.table.labels[rows]
    if labels.any() and not labels.all():
        return
    fold = "" if trial.fold == "all" else f" in the {trial.fold} fold"
    remedy = "Add pairs that entail."
    if labels.any():
        remedy = "Add negatives, or make them from the mirrors with --reverse (reverse=True)."
    value = str(labels[0]).lower()
    raise InputError(f"{trial.place(rows)}: one class only: every {which}{fold} is {value}. {remedy}")


def _refuse_unknown(space: Space, trial: Trial, system: System, compose: Compose) -> None:
    missing = np.flatnonzero((trial.judged | trial.tuning) & np.isnan(system.scores[trial.forward]))
    if len(missing):
        place = trial.place(np.arange(len(trial.table)) == missing[0])
        raise UnknownWordError(f"{place}: {trial.why_unknown(space, missing[0], compose)}")


def _check_coverage(space: Space, trial: Trial, systems: list[System], compose: Compose, skip: bool) -> None:
    scored = functools.reduce(np.logical_or, (~np.isnan(system.scores) for system in systems))
    known = scored[trial.forward] & trial.judged
    if not known.any():
        why = trial.why_unknown(space, int(np.argmax(trial.judged)), compose)
        raise UnknownWordError(f"{trial.place(trial.judged)}: no pair has only known words. In the first: {why}")
    if skip:
        _check_classes(trial, known, "label of a pair with known words")
