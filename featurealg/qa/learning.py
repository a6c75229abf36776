"""From match features to a fitted learner."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from featurealg.english.words import word_set
from featurealg.learning.classifiers import fit_scaled_svm, in_own_order
from featurealg.learning.learners import fit_learner
from featurealg.learning.models import GraphModel, KernelModel, LinearModel, Model
from featurealg.qa.features import FEATURES
from featurealg.qa.listwise import fit_listwise
from featurealg.runtime.blocks import Array

COPULA = list(FEATURES).index("copula")
#: Round numbers, chosen on TrecQA and WikiQA: the question's words, close and early, and a typed answer by them.
FIXED_WEIGHTS = {
    "number": 2,
    **dict.fromkeys(word_set("rarity_overlap distinctive_overlap topic compactness word_agreement"), 1),
    **dict.fromkeys(word_set("synonyms word_entailment pronoun full_stop qtcf"), 0.5),
    **dict.fromkeys(word_set("answer_nearness answer_attachment answer_agreement"), 0.5),
    **dict.fromkeys(word_set("verbs preposition definition"), 0.25),
}
#: Chosen by cross-validation on TrecQA. The SVM's gamma is for points of unit variance in all.
_NEIGHBORS, _GAMMA = 50, 0.02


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


def fit_answers(learner: Any, tables: Sequence[Array], labels: Sequence[Sequence[bool | None]]) -> Model:
    """Fit a learner on the `relative` features of each question's candidates, some of which may have no label."""
    masks = [np.array([label is not None for label in row], bool) for row in labels]
    rights = [np.array([label for label in row if label is not None], bool) for row in labels]
    points, known, right = np.concatenate(tables), np.concatenate(masks), np.concatenate(rights)
    if not isinstance(learner, str):
        return fit_learner(learner, points[known], right, points[~known])
    # Weights that are not held near the fixed ones overfit 100 questions.
    labeled = [table[mask] for table, mask in zip(tables, masks, strict=True)]
    linear = fit_listwise(list(zip(labeled, rights, strict=True)), fixed_model().weights)
    if learner == "logistic":
        return linear
    # The others go by distances, in which the many weak features would drown the few strong ones.
    sizes = abs(linear.weights) / (abs(linear.weights).max() or 1)
    if learner == "svm":
        return _fit_svm(points[known], right, sizes)
    return _fit_graph(learner, points[known], right, points[~known], sizes)


def _fit_svm(points: Array, right: Array, sizes: Array) -> KernelModel:
    points, right = in_own_order(points, right)
    scale = sizes * np.sqrt(_GAMMA / ((points * sizes).var(axis=0).sum() or 1))
    return fit_scaled_svm(points, right, scale, C=1)


def _fit_graph(learner: str, points: Array, right: Array, unlabeled: Array, sizes: Array) -> GraphModel:
    from featurealg.learning.estimators import GraphRanker, SummaryRanker

    # A graph for each kind of question needs both labels in each kind. Short of that, one graph serves both.
    hybrid = len(set(zip(points[:, COPULA].tolist(), right.tolist(), strict=True))) == 4
    groups = (COPULA, hybrid_columns(list(FEATURES))) if hybrid else (None, None)
    sizes = np.where(np.arange(len(sizes)) == COPULA, hybrid, sizes)
    k = min(_NEIGHBORS, 3 + len(right) // 10)  # A nearly complete graph gives every point the same score.
    ranker = GraphRanker(*groups, k=k) if learner == "graph" else SummaryRanker(*groups, k=k, max_rings=1)
    model = cast(GraphModel, fit_learner(ranker, points * sizes, right, unlabeled * sizes))
    graphs = [replace(g, scaling=replace(g.scaling, weights=sizes[g.scaling.columns])) for g in model.graphs]
    return replace(model, graphs=graphs)
