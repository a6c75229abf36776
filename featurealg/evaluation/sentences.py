"""Judging pairs of whole sentences as entailment, contradiction or neutral."""

import inspect
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from featurealg.algebra.judges import decisions
from featurealg.algebra.space import Space
from featurealg.corpus.tokens import read_words
from featurealg.english.taxonomy import wordnet
from featurealg.evaluation.metrics import Auc, Metric, Ranking, accuracy, comparable, most_accurate_threshold
from featurealg.evaluation.protocols import Protocol
from featurealg.evaluation.systems import System, as_scores
from featurealg.evaluation.trial import Trial
from featurealg.formats.spaces import starter
from featurealg.phrases.lookup import Compose
from featurealg.phrases.numbering import Pairs
from featurealg.phrases.scoring import Scoring, score_and_size
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.errors import InputError
from featurealg.sentences.judgment import CONTRADICTION, ENTAILMENT, LABELS, MODEL, NEUTRAL, PROOF, UNREAD
from featurealg.sentences.reasoner import Reasoner

#: The breakdown is of the commonest phenomena, at most this many.
_MAX_PHENOMENA = 40
_FOLDS = 5
#: The answer of a system that abstains. It is no label, so it is never right.
_NO_ANSWER = ""


class Sentences(Protocol):
    """The protocol for sentences: the accuracy of labels, in all and by phenomenon."""

    unknown = "counted wrong"

    def __init__(self, trial: Trial) -> None:
        table = trial.table
        if table.labels is None or trial.added:
            raise InputError(f"{table.source}: each pair of sentences needs its own label, and none is reversed.")
        if not trial.is_text:
            raise InputError(f"{table.source}: sentences must be text, not row numbers.")
        self._words: dict[Trial, list[list[str]]] = {}
        self.gold = np.where(table.labels, ENTAILMENT, NEUTRAL) if table.classes is None else table.classes.astype(str)
        #: MED, for one, calls a contradiction neutral.
        self.three_way = CONTRADICTION in self.gold
        parts = {label: self.gold == label for label in LABELS} | _phenomena(trial)
        self.parts = {name: rows & trial.judged for name, rows in parts.items() if rows[trial.judged].any()}

    def plan(self, trial: Trial, seed: int) -> None:
        none = np.zeros_like(trial.judged)
        trial.plan(trial.judged, none, none, seed)

    def metrics(self, system: System, known: Array, threshold: float) -> dict[str, Metric]:
        trial = system.trial
        rows, observations, scores = trial.judged, trial.observations, system.scores[trial.forward]
        answers = np.full(len(rows), _NO_ANSWER, object)
        if system.answers is None:
            answers[known] = _by_threshold(scores[known], trial.true[known], observations[known])
        else:
            answers[known] = system.answers[trial.forward[known]]
        if not self.three_way:
            answers[answers == CONTRADICTION] = NEUTRAL
        right, committed = answers == self.gold, known & (answers != NEUTRAL)
        parts = {"accuracy": rows, "non_neutral_precision": committed}
        metrics: dict[str, Metric] = {name: accuracy(right[part], observations[part]) for name, part in parts.items()}
        metrics["auc"] = Auc(Ranking(scores[known], trial.true[known], observations[known]))
        return metrics | {f"accuracy_on_{name}": accuracy(right[p], observations[p]) for name, p in self.parts.items()}

    def phenomena(self) -> dict[str, int]:
        return {name: int(rows.sum()) for name, rows in self.parts.items()}

    def notes(self, spaces: Mapping[str | None, Space], trials: Mapping[str | None, Trial]) -> list[str]:
        merged = "No gold label is contradiction, so that answer counts as neutral."
        cut = f"A system that gives only scores says entailment from a threshold, chosen by {_FOLDS}-fold validation."
        return [cut] if self.three_way else [merged, cut]

    def scored(self, trial: Trial, name: str, scorer: Any, progress: Progress) -> System:
        """Judge every pair. A scorer may return labels or truth values in place of scores, and None for no answer."""
        pairs = trial.texts_of(trial.needed.left, trial.needed.right)
        if hasattr(scorer, "judge_all"):
            return _judged(trial, name, scorer, pairs, progress)
        values = decisions(name, scorer, pairs).tolist()
        given = [value for value in values if value is not None and value == value]
        if given and all(isinstance(value, bool | np.bool_) for value in given):
            labels = [{True: ENTAILMENT, False: NEUTRAL}.get(value, _NO_ANSWER) for value in values]
        elif given and all(isinstance(value, str) and value.lower() in LABELS for value in given):
            labels = [value.lower() if isinstance(value, str) else _NO_ANSWER for value in values]
        else:
            return System.of(trial, name, as_scores(trial, name, np.array(values, object), pairs))
        answers = np.array(labels, object)
        return System.of(trial, name, np.where(answers == _NO_ANSWER, np.nan, answers == ENTAILMENT), answers=answers)

    def composed(
        self, trial: Trial, space: Space, name: str, how: Compose, scorings: Mapping[str, Scoring], *running: Any
    ) -> list[System]:
        """Return a system for each measure, on the words that the space has. Addition is a baseline."""
        texts: list[Any] = [" ".join(word for word in words if word in space) for words in self._bags(space, trial)]
        pairs, systems = Pairs(texts, trial.needed.left, trial.needed.right), []
        for measure, scoring in scorings.items():
            scored = score_and_size(space, pairs, scoring._replace(compose=how), running[0])
            rest = {"compose": name, "baseline": how == "add"}
            systems.append(System.of(trial, measure, scored.scores, scored.empty_premises, **rest))
        return systems

    def baselines(self, spaces: Mapping[str | None, Space], trials: Mapping[str | None, Trial]) -> list[System]:
        """Return the commonest label, and the share of the hypothesis's words that the premise has."""
        space, trial = next(zip(spaces.values(), trials.values(), strict=True))
        [(label, _)] = Counter(self.gold[trial.judged].tolist()).most_common(1)
        sets, (_, left, right) = list(map(set, self._bags(space, trial))), trial.needed
        shares = [len(sets[u] & sets[v]) / max(len(sets[v]), 1) for u, v in zip(left, right, strict=True)]
        return [
            System.of(trial, "majority", np.zeros(len(left)), baseline=True, answers=np.full(len(left), label)),
            System.of(trial, "word_overlap", np.array(shares), baseline=True),
        ]

    def _bags(self, space: Space, trial: Trial) -> list[list[str]]:
        """Return each sentence's words, read as the space's corpus was."""
        if trial not in self._words:
            self._words[trial] = [read_words(space, str(text)) for text in trial.texts or ()]
        return self._words[trial]


def _judged(trial: Trial, name: str, judge: Any, pairs: list[Any], progress: Progress) -> System:
    """Take labels, scores and bases in one pass. A pair that could not be read has no answer."""
    # Counterexamples and grounds take time, and change no label.
    wishes = {"progress": progress, "counterexamples": False, "grounds": False}
    taken = inspect.signature(judge.judge_all).parameters
    judgments = judge.judge_all(pairs, **{key: value for key, value in wishes.items() if key in taken})
    labels, scores, bases = map(np.array, zip(*((j.label, j.score, j.basis) for j in judgments), strict=True))
    counts = Counter(bases[trial.forward[trial.judged]].tolist())
    note = f"answers {counts[PROOF]:,} pairs by proof" + f" and {counts[MODEL]:,} by a model" * bool(counts[MODEL])
    note += f"; {counts[UNREAD]:,} are unread."
    return System.of(trial, name, np.where(bases == UNREAD, np.nan, scores), answers=labels.astype(object), note=note)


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
        return Reasoner(), "uses WordNet."
    return Reasoner(space, taxonomy=wordnet()), "uses WordNet, and the space for words that WordNet lacks."
