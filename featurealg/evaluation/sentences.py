"""Judging pairs of whole sentences as entailment, contradiction or neutral."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from featurealg.algebra.judges import decisions
from featurealg.algebra.space import Space
from featurealg.corpus.tokens import read_words
from featurealg.english.taxonomy import wordnet
from featurealg.evaluation.metrics import Auc, Metric, Ranking, accuracy, comparable, most_accurate_threshold
from featurealg.evaluation.scorers import as_scores
from featurealg.evaluation.systems import System
from featurealg.evaluation.trial import Trial
from featurealg.formats.spaces import starter
from featurealg.phrases.lookup import Compose
from featurealg.phrases.scoring import Pairs, Scoring, score_and_size
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import InputError
from featurealg.sentences.judgment import CONTRADICTION, ENTAILMENT, LABELS, NEUTRAL
from featurealg.sentences.reasoner import Reasoner

#: The breakdown is of the commonest phenomena, at most this many.
_MAX_PHENOMENA = 40
_FOLDS = 5


class Sentences:
    """The protocol for sentences: the accuracy of labels, in all and by phenomenon."""

    unknown, tuning_fold = "called neutral", None

    def __init__(self, trial: Trial) -> None:
        table = trial.table
        if table.labels is None or trial.added:
            raise InputError(f"{table.source}: each pair of sentences needs its own label, and none is reversed.")
        self.gold = np.where(table.labels, ENTAILMENT, NEUTRAL) if table.classes is None else table.classes.astype(str)
        #: MED, for one, calls a contradiction neutral.
        self.three_way = CONTRADICTION in self.gold
        parts = {label: self.gold == label for label in LABELS} | _phenomena(trial)
        self.parts = {name: rows & trial.judged for name, rows in parts.items() if rows[trial.judged].any()}

    def plan(self, trial: Trial, seed: int) -> None:
        none = np.zeros_like(trial.judged)
        trial.plan(trial.judged, none, none, seed)

    def threshold(self, system: System) -> float:
        return np.nan

    def metrics(self, system: System, known: Array, threshold: float) -> dict[str, Metric]:
        trial = system.trial
        rows, observations, scores = trial.judged, trial.observations, system.scores[trial.forward]
        answers = np.full(len(rows), NEUTRAL, object)
        if system.answers is None:
            answers[known] = _by_threshold(scores[known], trial.true[known], observations[known])
        else:
            answers[rows] = system.answers[trial.forward[rows]]
        if not self.three_way:
            answers[answers == CONTRADICTION] = NEUTRAL
        right, committed = answers == self.gold, rows & (answers != NEUTRAL)
        parts = {"accuracy": rows, "non_neutral_precision": committed}
        metrics: dict[str, Metric] = {name: accuracy(right[part], observations[part]) for name, part in parts.items()}
        metrics["auc"] = Auc(Ranking(scores[rows], trial.true[rows], observations[rows]))
        return metrics | {f"accuracy_on_{name}": accuracy(right[p], observations[p]) for name, p in self.parts.items()}

    def notes(self) -> list[str]:
        """Return how the answers are read."""
        merged = "No gold label is contradiction, so that answer counts as neutral."
        cut = f"A system that gives only scores says entailment from a threshold, chosen by {_FOLDS}-fold validation."
        return [cut] if self.three_way else [merged, cut]

    def majority_baseline(self, trial: Trial) -> System:
        [(label, _)] = Counter(self.gold[trial.judged].tolist()).most_common(1)
        n = len(trial.needed.left)
        return System.of(trial, "majority", np.zeros(n), baseline=True, answers=np.full(n, label))


def _phenomena(trial: Trial) -> dict[str, Array]:
    """Return the rows of each phenomenon, the commonest first. A pair may name several, as in "downward:npi"."""
    if trial.table.relations is None:
        return {}
    tags = [{tag.strip() for tag in str(cell).split(":")} - {"", *LABELS} for cell in trial.table.relations.tolist()]
    counts = Counter(tag for row in np.flatnonzero(trial.judged) for tag in sorted(tags[row]))
    return {tag: np.array([tag in row for row in tags]) for tag, _ in counts.most_common(_MAX_PHENOMENA)}


def _by_threshold(scores: Array, true: Array, observations: Array) -> Array:
    """Return labels from scores. Each fold's threshold is chosen on the others, so no pair chooses its own."""
    scores, called, folds = comparable(scores), np.zeros(len(scores), bool), observations % _FOLDS
    for held in (folds == fold for fold in range(_FOLDS)):
        if not held.all():
            # One more true pair, above all others, lets the threshold call none of them true.
            cut = most_accurate_threshold(np.append(scores[~held], np.inf), np.append(true[~held], True))
            called[held] = scores[held] >= cut
    return np.where(called, ENTAILMENT, NEUTRAL)


def default_reasoner(space: Space) -> tuple[Reasoner, str]:
    """Return the reasoner as users get it, and a note of what it knows of words."""
    if space is starter():
        return Reasoner(taxonomy=wordnet()), "The reasoner uses WordNet."
    return Reasoner(space, taxonomy=wordnet()), "The reasoner uses WordNet, and the space for words that WordNet lacks."


def sentence_system(trial: Trial, name: str, scorer: Any, progress: Progress) -> System:
    """Judge every pair. A scorer may return labels in place of scores, and a reasoner gives both."""
    pairs = trial.texts_of(trial.needed.left, trial.needed.right)
    if isinstance(scorer, Reasoner):
        answers, graded = zip(*((j.label, j.score) for j in scorer.judge_all(pairs, progress=progress)), strict=True)
        return System.of(trial, name, np.array(graded, np.float64), answers=np.array(answers, object))
    values = decisions(name, scorer, pairs)
    if all(isinstance(value, str) and value.lower() in LABELS for value in values.tolist()):
        labels = np.char.lower(values.astype(str))
        return System.of(trial, name, 1.0 * (labels == ENTAILMENT), answers=labels)
    scores = as_scores(trial, name, values, pairs)
    if all(isinstance(value, bool | np.bool_) for value in values.tolist()):
        return System.of(trial, name, scores, answers=np.where(scores, ENTAILMENT, NEUTRAL))
    return System.of(trial, name, scores)


class Bags:
    """A trial's sentences as bags of words, read as the space's corpus was."""

    def __init__(self, space: Space, trial: Trial) -> None:
        self.space, self.trial = space, trial
        if not trial.is_text:
            raise InputError(f"{trial.table.source}: sentences must be text, not row numbers.")
        self.words = [read_words(space, str(text)) for text in trial.texts or ()]

    def overlap_baseline(self) -> System:
        """Return the share of the hypothesis's words that the premise has."""
        sets, (_, left, right) = list(map(set, self.words)), self.trial.needed
        shares = [len(sets[u] & sets[v]) / max(len(sets[v]), 1) for u, v in zip(left, right, strict=True)]
        return System.of(self.trial, "word_overlap", np.array(shares), baseline=True)

    def composed(
        self, name: str, compose: Compose, scorings: Mapping[str, Scoring], threads: int | None
    ) -> list[System]:
        """Return a system for each measure, on the words that the space has. Addition is a baseline."""
        texts: list[Any] = [" ".join(word for word in words if word in self.space) for words in self.words]
        pairs, systems = Pairs(texts, self.trial.needed.left, self.trial.needed.right), []
        for measure, how in scorings.items():
            scored = score_and_size(self.space, pairs, how._replace(compose=compose), threads)
            rest = {"compose": name, "baseline": compose == "add"}
            systems.append(System.of(self.trial, measure, scored.scores, scored.empty_premises, **rest))
        return systems
