"""A score that is as high as the lowest of a few linear scores, and its fit to lists and to single labels.

One weighted sum cannot ask that two things be alike and yet not too alike. A soft minimum of a few can.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from featurealg.learning.models import check_shapes
from featurealg.runtime.blocks import Array

#: The weights in the loss of a listed row's own label and of a lone row's. A list's order weighs 1.
_LISTED, _LONE = 0.1, 0.5


@dataclass(frozen=True, eq=False)
class Hurdles:
    """The score is −log Σ exp(−s), over the columns s of `X @ weights + intercepts`. It is in log-odds."""

    weights: Array
    intercepts: Array

    def __post_init__(self) -> None:
        width, hurdles = self.weights.shape
        check_shapes((self.weights, (width, hurdles)), (self.intercepts, (hurdles,)))

    def decision_function(self, X: Array) -> Array:
        # Not a matrix product, whose last bits depend on a row's place.
        return _soft_minimum(np.einsum("ij,jk->ki", X, self.weights) + self.intercepts[:, None])[0]


class Lessons(NamedTuple):
    """Labeled rows. Those of one list compete for its top; the lone rows, in list −1, are drawn in any proportion."""

    X: Array
    positive: Array
    lists: Array


def _soft_minimum(scores: Array) -> tuple[Array, Array]:
    """Return the soft minimum of each column, and its gradient."""
    least = scores.min(axis=0)
    shares = np.exp(least - scores)
    totals = shares.sum(axis=0)
    return least - np.log(totals), shares / totals


def fit_hurdles(lessons: Lessons, start: Hurdles, signs: Array, penalty: float, steps: int = 150) -> Hurdles:
    """Move a model toward the labels, at a cost of `penalty` times the squared distance in standard deviations.

    It learns to put a positive at the top of each list, and its log-odds hold for listed rows. A column whose sign is
    1 or −1 keeps its weights on that side of 0.
    """
    from scipy.optimize import Bounds, minimize
    from scipy.special import expit

    X, positive, lists = lessons
    mean, spread, lone = X.mean(axis=0), np.maximum(X.std(axis=0), 0.05), lists < 0
    scaled = np.vstack([((X - mean) / spread).T, np.ones(len(X))]).astype(np.float32)
    first = np.vstack([start.weights * spread[:, None], start.intercepts + mean @ start.weights])
    ranked = np.flatnonzero(np.isin(lists, lists[positive & ~lone]))
    places, weights = np.unique(lists[ranked], return_inverse=True)[1], np.where(lone, _LONE, _LISTED)

    def loss(parameters: Array) -> tuple[float, Array]:
        # The last parameter is the lone rows' own intercept, since their share of positives means nothing.
        moved = parameters[:-1].reshape(first.shape) - first
        scores, slopes = _soft_minimum((first + moved).T.astype(np.float32) @ scaled)
        odds = np.exp(np.clip(scores[ranked], -80, 80), dtype=np.float64)
        whole, right = np.bincount(places, odds), np.bincount(places, odds * positive[ranked])
        scores = scores + parameters[-1] * lone
        errors = weights * (expit(scores) - positive)
        by_offset = errors[lone].sum()
        errors[ranked] += odds / whole[places] - odds * positive[ranked] / right[places]
        value = np.log(whole / right).sum() + weights @ (np.logaddexp(0, scores) - scores * positive)
        gradient = scaled @ (slopes * errors.astype(np.float32)).T + 2 * penalty * moved
        return value + penalty * (moved**2).sum(), np.append(gradient, by_offset)

    sides = np.append(np.repeat(np.append(signs, 0), first.shape[1]), 0)
    bounds = Bounds(np.where(sides > 0, 0, -np.inf), np.where(sides < 0, 0, np.inf))
    found = minimize(loss, np.append(first, 0), jac=True, bounds=bounds, method="L-BFGS-B", options={"maxiter": steps})
    fitted = found.x[:-1].reshape(first.shape)
    return Hurdles(fitted[:-1] / spread[:, None], fitted[-1] - (mean / spread) @ fitted[:-1])
