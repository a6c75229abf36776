"""What an entailer fits on held-out folds: its learned scores, and the map from a learner's score to log-odds."""

from collections.abc import Callable

import numpy as np

from featurealg.entailer.matches import Sides
from featurealg.entailer.network import WordNetwork, fit_network
from featurealg.learning.models import LinearModel
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

_FOLDS = 5
_PROFILE_RIDGE = 10.0


def deal_folds(groups: Array, positive: Array) -> Array:
    """Return each row's fold. A group stays whole, and groups with a positive are dealt out evenly."""
    has_positive = np.bincount(groups, positive) > 0
    order = np.lexsort((np.random.RandomState(0).permutation(len(has_positive)), has_positive))
    return np.asarray(np.argsort(order)[groups] % _FOLDS)


def held_out_scores(score: Callable[[Array, Array], Array], positive: Array, folds: Array) -> Array | None:
    """Score each fold by `score(rows to fit on, rows to score)`. Return None if some fit would have only one class."""
    held = [folds == fold for fold in np.unique(folds)]
    if any(positive[~rows].all() or not positive[~rows].any() for rows in held):
        return None
    scores = np.empty(len(folds))
    for rows in held:
        scores[rows] = score(~rows, rows)
    return scores


def cross_fit_profile(profiles: Array, positive: Array, folds: Array) -> tuple[LinearModel, Array]:
    """Return the profile's model and each row's held-out score. With too few labels for folds, it is left at 0."""

    def score_fold(train: Array, held: Array) -> Array:
        return _fit_profile(profiles[train], positive[train]).decision_function(profiles[held])

    scores = held_out_scores(score_fold, positive, folds)
    if scores is None:
        return LinearModel(np.zeros(profiles.shape[1]), 0.0), np.zeros(len(positive))
    return _fit_profile(profiles, positive), scores


def cross_fit_network(coordinates: Array, sides: Sides, positive: Array, folds: Array) -> tuple[WordNetwork, Array]:
    """Return a network fitted on the pairs of single words, and each row's held-out score."""
    (rows, starts), lengths = sides.phrases, sides.phrases.lengths
    u, v, words = rows[starts[sides.left]], rows[starts[sides.right]], lengths[sides.left] * lengths[sides.right] == 1
    if any(len(set(folds[words & side])) < 2 for side in (positive, ~positive)):
        raise InputError("dimensions needs many pairs of single words, of both classes. Give more, or leave it out.")

    def fit(train: Array) -> WordNetwork:
        return fit_network(coordinates, u[train & words], v[train & words], positive[train & words])

    scores = held_out_scores(lambda train, held: fit(train).score(sides.take(held)), positive, folds)
    return fit(words), np.asarray(scores)


def _fit_profile(profiles: Array, positive: Array) -> LinearModel:
    """Fit ridge regression with no intercept, so that reversing a pair negates its score."""
    X, weights = profiles.astype(np.float64), 1 / (2 * np.where(positive, positive.mean(), 1 - positive.mean()))
    ridge = _PROFILE_RIDGE * ((X**2).sum(axis=1).mean() or 1) * np.eye(X.shape[1])
    return LinearModel(np.linalg.solve((X.T * weights) @ X + ridge, X.T @ np.where(positive, weights, -weights)), 0.0)


def fit_log_odds(scores: Array, positive: Array) -> LinearModel:
    """Fit Platt's sigmoid. It always rises, so it keeps the learner's order."""
    from sklearn.linear_model import LogisticRegression

    # Platt's targets stop short of 0 and 1, so that a few separable labels do not give certainty.
    n_yes, n_no = positive.sum(), (~positive).sum()
    targets, spread = np.where(positive, (n_yes + 1) / (n_yes + 2), 1 / (n_no + 2)), scores.std() or 1.0
    X, y = np.tile(scores / spread, 2)[:, None], np.repeat([True, False], len(scores))
    fitted = LogisticRegression(C=100, tol=1e-8).fit(X, y, sample_weight=np.concatenate([targets, 1 - targets]))
    slope, intercept = fitted.coef_[0, 0], fitted.intercept_[0]
    if slope < 1e-3:  # The folds show no skill, so every probability stays near the share of positives.
        slope, intercept = 1e-3, np.log(targets.mean() / (1 - targets.mean()))
    return LinearModel(np.array([slope / spread]), float(intercept))
