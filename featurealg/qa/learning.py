"""From match features to a fitted learner."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from featurealg.qa.features import FEATURES
from featurealg.ranking.learners import fit_learner
from featurealg.ranking.models import LinearModel, Model
from featurealg.runtime.blocks import Array

COPULA = list(FEATURES).index("copula")
#: Round numbers, not fitted: the question's words, half for a stand-in, and an answer of the right type nearby.
FIXED_WEIGHTS = {
    **dict.fromkeys(("rarity_overlap", "distinctive_overlap"), 1),
    **dict.fromkeys(("synonyms", "word_entailment", "pronoun", "answer_nearness"), 0.5),
    **dict.fromkeys(("qtcf", "verbs"), 0.25),
}


def relative(features: Array) -> Array:
    """Return a question's features less their mean, moved back into [0, 1], so that easy and hard questions compare.

    The mean takes in one blank candidate, or nothing would be left of a question that has a single one.
    """
    points = 0.5 + (features - features.sum(axis=0) / (len(features) + 1)) / 2
    points[:, COPULA] = features[:, COPULA]
    return np.asarray(points)


def fixed_model() -> LinearModel:
    """Return `FIXED_WEIGHTS` as a model of `relative` features."""
    weights = np.array([FIXED_WEIGHTS.get(name, 0) for name in FEATURES], np.float64)
    return LinearModel(2 * weights, -float(weights.sum()))


def hybrid_columns(names: Sequence[str]) -> dict[int, list[int]]:
    """Return the columns of each group of Eq 2. A copula question has no object."""
    return {0: list(range(len(names))), 1: [at for at, name in enumerate(names) if not name.startswith("object")]}


def fit_answers(learner: Any, points: Array, labels: Sequence[bool | None]) -> Model:
    """Fit a learner on the `relative` features of candidates, some of which may have no label."""
    known = np.array([label is not None for label in labels])
    right = np.array([label for label in labels if label is not None])
    if learner == "logistic":
        from sklearn.linear_model import LogisticRegression

        # Not standardized: the features share a scale, and a rare one would be blown up and overfitted.
        learner = LogisticRegression(C=2, class_weight="balanced", solver="newton-cholesky", tol=1e-8)
    elif learner in ("graph", "summary"):
        from featurealg.ranking.estimators import GraphRanker, SummaryRanker

        # A graph for each kind of question needs both labels in each kind. Short of that, one graph serves both.
        hybrid = len(set(zip(points[known, COPULA].tolist(), right.tolist(), strict=True))) == 4
        groups = (COPULA, hybrid_columns(list(FEATURES))) if hybrid else (None, None)
        kind = GraphRanker if learner == "graph" else SummaryRanker
        learner = kind(*groups, k=50, column_weights="learned", prior=True)
    return fit_learner(learner, points[known], right, points[~known])
