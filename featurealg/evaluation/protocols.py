"""How words and phrases are judged: our way, or that of Roller, Kiela and Nickel (2018) as in hypernymysuite."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurealg.algebra.space import Space
from featurealg.evaluation.metrics import (
    F1,
    Auc,
    AveragePrecision,
    Metric,
    Ranking,
    Share,
    Spearman,
    accuracy,
    best_f1_threshold,
    comparable,
    direction_accuracy,
    most_accurate_threshold,
)
from featurealg.evaluation.systems import System, frequency_baseline, measure_systems, scorer_system
from featurealg.evaluation.trial import Trial
from featurealg.formats.pairs import PairTable
from featurealg.phrases.lookup import Compose
from featurealg.phrases.scoring import Scoring
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import InputError, UnknownWordError

#: A `relation` column with more kinds of negative than this is not a list of kinds.
_MAX_RELATIONS = 12
# hypernymysuite's random splits for WBLESS and BiBLESS.
_SPLITS, _TUNING_SHARE, _SPLIT_SEED = 1000, 0.02, 42


class Protocol:
    """Which pairs need a score, how systems give it, and which metrics are made of it. The defaults suit words."""

    #: What becomes of unknown pairs.
    unknown: str
    #: The fold on which `threshold` is chosen.
    tuning_fold: str | None = None

    def plan(self, trial: Trial, seed: int) -> None:
        """Settle the trial's needed pairs, or raise if it cannot be judged."""
        raise NotImplementedError

    def metrics(self, system: System, known: Array, threshold: float) -> dict[str, Metric]:
        """Return the metrics, the main one first, if the system knows these rows."""
        raise NotImplementedError

    def threshold(self, system: System) -> float:
        """Return the score from which a pair is called true, or NaN."""
        return np.nan

    def phenomena(self) -> dict[str, int]:
        return {}

    def scored(self, trial: Trial, name: str, scorer: Any, progress: Progress) -> System:
        return scorer_system(trial, name, scorer)

    def composed(
        self, trial: Trial, space: Space, name: str, how: Compose, scorings: Mapping[str, Scoring], *running: Any
    ) -> list[System]:
        """Return a system for each measure under one composition. `running` is the threads and the progress."""
        systems = measure_systems(space, trial, name, how, scorings, *running)
        missing = (trial.judged | trial.tuning) & np.isnan(systems[-1].scores[trial.forward])
        if self.unknown == "raise" and missing.any():
            place = trial.place(np.arange(len(missing)) == missing.argmax())
            raise UnknownWordError(f"{place}: {trial.why_unknown(space, int(missing.argmax()), how)}")
        return systems

    def baselines(self, spaces: Mapping[str | None, Space], trials: Mapping[str | None, Trial]) -> list[System]:
        return [frequency_baseline(spaces[label], trial)._replace(space=label) for label, trial in trials.items()]

    def notes(self, spaces: Mapping[str | None, Space], trials: Mapping[str | None, Trial]) -> list[str]:
        first, notes = next(iter(trials.values())), []
        if any(space.statistics is None for space in spaces.values()):
            notes.append("The frequency baseline is blank, as only a counted space knows its words' frequencies.")
        if self.unknown == "skip" and any((trial.known != first.known).any() for trial in trials.values()):
            remedy = "With unknown pairs last, all are judged on the same."
            notes.append(f"Each space is judged on the pairs that it knows. {remedy}")
        return notes


class Standard(Protocol):
    """Our own protocol: every metric that the table's columns allow."""

    def __init__(self, trial: Trial, unknown: str) -> None:
        self.unknown, self._kinds = unknown, _kinds_of_negative(trial)
        self.tuning_fold = None if trial.table.labels is None else trial.tuning_fold

    def plan(self, trial: Trial, seed: int) -> None:
        trial.check_classes(trial.judged, "label")
        positives = trial.true & trial.judged
        trial.plan(trial.judged | trial.tuning, positives, positives, seed)

    def threshold(self, system: System) -> float:
        """Return the threshold with the best F1 on the tuning fold, or NaN."""
        if self.tuning_fold is None:
            return np.nan
        trial, scores = system.trial, system.scores[system.trial.forward]
        rows = trial.tuning & ~(np.isnan(scores) & (self.unknown == "skip"))
        return best_f1_threshold(scores[rows], trial.true[rows])

    def metrics(self, system: System, known: Array, threshold: float) -> dict[str, Metric]:
        rows = known if self.unknown == "skip" or not known.any() else system.trial.judged
        return _standard_metrics(system, rows, threshold, self._kinds)


def _kinds_of_negative(trial: Trial) -> dict[str, Array]:
    """Return the rows of each kind of negative, if there are several kinds."""
    labels, relations = trial.table.labels, trial.table.relations
    if labels is None or relations is None:
        return {}
    kinds = sorted(set(relations[trial.judged & ~labels].tolist()) - {""}, key=str)
    return {str(kind): relations == kind for kind in kinds} if 1 < len(kinds) <= _MAX_RELATIONS else {}


def _standard_metrics(system: System, rows: Array, threshold: float, kinds: dict[str, Array]) -> dict[str, Metric]:
    trial = system.trial
    labels, grades, observations = trial.table.labels, trial.table.grades, trial.observations
    scores, metrics = system.scores[trial.forward], dict[str, Metric]()

    def ranking(chosen: Array) -> Ranking:
        assert labels is not None
        return Ranking(scores[chosen], labels[chosen], observations[chosen])

    if labels is not None:
        whole, true = ranking(rows), np.flatnonzero(rows & labels)
        metrics |= {"auc": Auc(whole), "average_precision": AveragePrecision(whole)}
        metrics["direction"] = direction_accuracy(scores[true], system.scores[trial.backward[true]], observations[true])
        if trial.tuning_fold is not None:
            held_out = rows & ~trial.tuning & ~np.isnan(threshold)
            metrics["f1"] = F1(scores[held_out] >= threshold, labels[held_out], observations[held_out])
    if grades is not None:
        metrics["spearman"] = Spearman(scores[rows], grades[rows], observations[rows])
    if labels is None:
        return metrics
    for kind, of_kind in kinds.items():
        metrics[f"auc_vs_{kind}"] = Auc(ranking(rows & (labels | of_kind)))
    empty = system.empty_premises[trial.forward] & rows
    metrics["auc_nonempty"] = Auc(ranking(rows & ~empty)) if empty.any() else metrics["auc"]
    shuffled, mirrored = system.scores[trial.control], system.scores[trial.control_backward]
    kept = rows[trial.shuffled] & ~np.isnan(shuffled + scores[trial.shuffled])
    origins = trial.shuffled[kept]
    both = np.append(scores[origins], shuffled[kept])
    metrics["control_auc"] = Auc(Ranking(both, np.arange(len(both)) < len(origins), np.tile(observations[origins], 2)))
    metrics["control_direction"] = direction_accuracy(shuffled[kept], mirrored[kept], observations[origins])
    return metrics


def _filled(scores: Array, reference: Array, summary: Callable[[Array], float]) -> Array:
    """Give unknown pairs a summary of the known scores in `reference`, or of them all if it has none."""
    known = ~np.isnan(scores)
    among = scores[known & reference] if (known & reference).any() else scores[known]
    return np.where(known, scores, summary(among))


def _detection(trial: Trial, forward: Array, backward: Array) -> Metric:
    scores, rows = _filled(forward, trial.in_fold("val"), np.min), trial.judged
    return AveragePrecision(Ranking(scores[rows], trial.true[rows], trial.observations[rows]))


def _graded(trial: Trial, forward: Array, backward: Array) -> Metric:
    assert trial.table.grades is not None
    scores, rows = _filled(forward, trial.in_fold("train"), np.median), trial.judged
    return Spearman(scores[rows], trial.table.grades[rows], trial.observations[rows])


def _direction(trial: Trial, forward: Array, backward: Array) -> Metric:
    rows = trial.judged & trial.true
    return accuracy(forward[rows] > backward[rows], trial.observations[rows])


def _wbless(trial: Trial, forward: Array, backward: Array) -> Metric:
    return _thresholded(trial, forward, trial.true, trial.true)


def _bibless(trial: Trial, forward: Array, backward: Array) -> Metric:
    labels, converse = trial.true, trial.table.converse
    assert converse is not None
    directed = np.where(forward >= backward, labels, converse)
    return _thresholded(trial, np.maximum(forward, backward), labels | converse, directed)


def _thresholded(trial: Trial, scores: Array, related: Array, right_if_called: Array) -> Share:
    """Return the mean accuracy over random splits, with the most accurate threshold on each one's small part."""
    rows = trial.judged & ~np.isnan(scores)
    scores, related, right_if_called = comparable(scores[rows]), related[rows], right_if_called[rows]
    random, (earned, possible) = np.random.RandomState(_SPLIT_SEED), np.zeros((2, len(scores)))
    for _ in range(_SPLITS):
        tuning = random.rand(len(scores)) < _TUNING_SHARE
        if tuning.any() and not tuning.all():
            cut = most_accurate_threshold(scores[tuning], related[tuning])
            share = ~tuning / np.count_nonzero(~tuning)
            earned += share * np.where(scores >= cut, right_if_called, ~related)
            possible += share
    return Share(earned, possible, trial.observations[rows])


@dataclass
class Published(Protocol):
    """One of hypernymysuite's protocols."""

    metric: str
    compute: Callable[[Trial, Array, Array], Metric]
    #: The column of the table that it needs, and how a file gives it.
    needs: tuple[str, str]
    unknown: str
    both_ways: bool = False
    fold: str | None = None
    #: Whether it can do without negatives.
    positives_only: bool = False

    def nouns_of(self, table: PairTable) -> PairTable:
        """Return the rows that the protocol judges, if the table has the column that it needs."""
        column, description = self.needs
        positives_only = column == "labels" and table.grades is None
        if getattr(table, column) is None and not positives_only:
            raise InputError(f"{table.source}: this protocol needs {description}. Choose another, or add that.")
        return table if table.pos is None else table.take(np.char.lower(table.pos.astype(str)) == "n")

    def plan(self, trial: Trial, seed: int) -> None:
        if not (self.positives_only and trial.true[trial.judged].any()):
            trial.check_classes(trial.judged, "label")
        trial.plan(np.ones_like(trial.true), trial.judged & self.both_ways, np.zeros_like(trial.true), seed)

    def metrics(self, system: System, known: Array, threshold: float) -> dict[str, Metric]:
        if not known.any():
            return {self.metric: Share(np.empty(0), np.empty(0), np.empty(0, np.int64))}
        trial = system.trial
        return {self.metric: self.compute(trial, system.scores[trial.forward], system.scores[trial.backward])}


_LABELS = ("labels", "a label column")
PROTOCOLS = {
    "detection": Published("average_precision", _detection, _LABELS, "given the lowest validation score"),
    "direction": Published("accuracy", _direction, _LABELS, "counted wrong", both_ways=True, positives_only=True),
    "wbless": Published("accuracy", _wbless, _LABELS, "skipped", fold="all"),
    "bibless": Published("accuracy", _bibless, ("converse", "labels of 1, 0 and -1"), "skipped", True, "all"),
    "graded": Published("spearman", _graded, ("grades", "a score column"), "given the median training score"),
}
