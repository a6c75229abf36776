"""MRR, MAP, top-1 and top-5, each averaged exactly over every order of tied candidates."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np

from featurealg.qa.questions import Question, check_questions
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import FeatureAlgError, InputError

#: Which questions each value of `count` takes in.
COUNTED = {
    "both": "a right and a wrong candidate",
    "answered": "a right candidate",
    "all": "a labeled candidate",
}


class Quality(NamedTuple):
    """Means over the `counted` questions. The `skipped` ones did not have the labels to be counted."""

    mrr: float
    map: float
    top1: float
    top5: float
    counted: int
    skipped: int


def evaluate(
    questions: Iterable[Question], scores: Iterable[Any], *, count: Literal["both", "answered", "all"] = "both"
) -> Quality:
    """Measure how near the top the right answers are. Unlabeled candidates are left out.

    Parameters
    ----------
    questions : iterable of Question
    scores : iterable of arrays
        A score for each candidate of each question, such as `map(ranker.decision_function, questions)`.
    count : {"both", "answered", "all"}
        "both" counts the questions with a right and a wrong candidate, since no ranking can change the others.
        "answered" adds those with only right ones, which score 1, and "all" those with only wrong ones, which score 0.

    Examples
    --------
    >>> question = Question("Who wrote Emma?", ["Austen did.", "Emma is long."], [1, 0])
    >>> evaluate([question], [[0.5, 0.5]])
    Quality(mrr=0.75, map=0.75, top1=0.5, top5=1.0, counted=1, skipped=0)
    """
    questions = check_questions(questions)
    figures = by_question(questions, scores, count)
    if not len(figures):
        raise InputError(f"no question has {COUNTED[count]}, so there is nothing to measure. Add labels.")
    mrr, mean_precision, top1, top5 = figures.mean(axis=0).tolist()
    return Quality(mrr, mean_precision, top1, top5, len(figures), len(questions) - len(figures))


def by_question(questions: list[Question], scores: Iterable[Any], count: str = "both") -> Array:
    """Return the reciprocal rank, average precision, top-1 and top-5 of each counted question."""
    check_choice("value of count", count, COUNTED)
    try:
        arrays, figures = [np.asarray(row, np.float64) for row in scores], []
    except (TypeError, ValueError) as error:
        if isinstance(error, FeatureAlgError):  # From a ranker that scores as it is asked.
            raise
        raise InputError("scores must be a list of numbers for each question.") from error
    if len(arrays) != len(questions):
        raise InputError(f"{len(arrays)} lists of scores for {len(questions)} questions. Give one list for each.")
    for question, row in zip(questions, arrays, strict=True):
        if row.shape != (len(question.candidates),) or np.isnan(row).any():
            raise InputError(f"{question.text!r} needs {len(question.candidates)} scores, with no NaN among them.")
        known = [at for at, label in enumerate(question.labels) if label is not None]
        right = np.array([question.labels[at] for at in known], bool)
        if right.any() and not (count == "both" and right.all()):
            figures.append(_expected(row[known], right))
        elif known and count == "all":
            figures.append((0, 0, 0, 0))
    return np.array(figures, np.float64).reshape(-1, 4)


def _expected(scores: Array, right: Array) -> tuple[float, float, float, float]:
    _, tie, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    hits = np.bincount(tie, right)
    # For each rank: the size of its tie, the right answers in the tie and above it, and its place within the tie.
    size, within, above = (np.repeat(values, sizes) for values in (sizes, hits, hits.cumsum() - hits))
    ranks = np.arange(1, len(scores) + 1)
    place = ranks - 1 - np.repeat(sizes.cumsum() - sizes, sizes)
    precision = (above + 1 + place * (within - 1) / np.maximum(size - 1, 1)) / ranks
    none_yet = np.cumprod(np.maximum(0, 1 - within / (size - place)))
    first = -np.diff(none_yet, prepend=1)
    average_precision = (within / size * precision).sum() / right.sum()
    return (first / ranks).sum(), average_precision, 1 - none_yet[0], 1 - none_yet[:5][-1]
