"""Logistic regression that sets each question's candidates against one another."""

from collections.abc import Sequence

import numpy as np

from featurealg.learning.classifiers import in_own_order
from featurealg.learning.models import LinearModel
from featurealg.runtime.blocks import Array

#: The ridge penalty, and the weight of judging each candidate alone. Chosen by cross-validation on TrecQA and WikiQA.
PENALTY, ALONE = 0.5, 0.25
#: The columns of the prior's score and of the intercept are so large that the penalty hardly touches them.
_FREE = 10


def fit_listwise(questions: Sequence[tuple[Array, Array]], prior: Array) -> LinearModel:
    """Fit on each question's points in [0, 1] and their labels, shrinking toward a multiple of the `prior` weights.

    The loss is that of a softmax over a question's candidates, so each question counts once, whatever its size.
    The usual logistic loss is added, which sets the intercept and learns from questions that have only one label.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    # In an order of their own, so that not even rounding depends on the file's.
    ordered = sorted((in_own_order(*q) for q in questions if len(q[1])), key=lambda q: (q[0].tobytes(), q[1].tobytes()))
    points, right = (np.concatenate(part) for part in zip(*ordered, strict=True))
    sizes = np.array([len(labels) for _, labels in ordered])
    owner, starts = np.repeat(np.arange(len(sizes)), sizes), sizes.cumsum() - sizes
    hits = np.bincount(owner, right)
    contested = ((hits > 0) & (hits < sizes))[owner]
    share = 1 / np.where(right, hits[owner], (sizes - hits)[owner])
    target = share * right * contested
    alone = ALONE * len(sizes) * share / np.bincount(right, share)[right.astype(int)]
    # No column is standardized: the features share a scale, and a rare one would be blown up.
    X = np.column_stack([points - 0.5, _FREE * (points - 0.5) @ prior, np.full(len(points), _FREE)])

    def loss(weights: Array) -> tuple[float, Array]:
        scores = X @ weights
        log_softmax = scores - np.logaddexp.reduceat(scores, starts)[owner]
        value = alone @ np.logaddexp(0, np.where(right, -scores, scores)) - target @ log_softmax
        slopes = alone * (expit(scores) - right) + contested * np.exp(log_softmax) - target
        return value + PENALTY * weights @ weights / 2, slopes @ X + PENALTY * weights

    fitted = minimize(loss, np.zeros(X.shape[1]), jac=True, method="BFGS").x
    weights = fitted[:-2] + _FREE * fitted[-2] * prior
    return LinearModel(weights, float(_FREE * fitted[-1] - weights.sum() / 2))
