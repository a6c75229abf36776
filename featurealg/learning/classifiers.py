"""The learners that need no graph, fitted by scikit-learn, which is imported on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurealg.learning.graph import merge_rows
from featurealg.learning.models import KernelModel, LinearModel, Model
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError

LEARNERS = ("logistic", "svm", "graph", "summary")


@dataclass(frozen=True)
class ForeignModel:
    """A user's fitted classifier. It cannot be stored."""

    estimator: Any

    def decision_function(self, X: Array) -> Array:
        if hasattr(self.estimator, "decision_function"):
            return np.asarray(self.estimator.decision_function(X), np.float64)
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(2 * self.estimator.predict_proba(X)[:, 1] - 1, np.float64)
        return np.where(self.estimator.predict(X), 1.0, -1.0)


def check_learner(learner: Any) -> None:
    """Raise unless `learner` is the name of a built-in learner or looks like a classifier."""
    if isinstance(learner, str):
        check_choice("learner", learner, LEARNERS)
    elif isinstance(learner, type) or not all(hasattr(learner, name) for name in ("fit", "predict", "get_params")):
        raise InputError(
            f"a learner is one of {', '.join(LEARNERS)}, or a scikit-learn classifier such as SVC(); got {learner!r}."
        )


def fit_classifier(learner: Any, X: Array, positive: Array) -> Model:
    """Fit "logistic", "svm" or a copy of a scikit-learn classifier."""
    from sklearn.base import clone
    from sklearn.linear_model import LogisticRegression

    if isinstance(learner, str):
        return _BY_NAME[learner](X, positive)
    fitted = clone(learner).fit(X, positive.astype(np.int64))
    if type(fitted) is LogisticRegression:
        return LinearModel(fitted.coef_[0], float(fitted.intercept_[0]))
    return ForeignModel(fitted)


def in_own_order(X: Array, positive: Array) -> tuple[Array, Array]:
    """Sort labeled rows by their values, so that what is fitted on them does not depend on how they came."""
    order = np.lexsort((positive, merge_rows(X)[1]))
    return X[order], positive[order]


def fit_logistic(X: Array, positive: Array) -> LinearModel:
    """Fit logistic regression on standardized columns, with the classes weighted equally."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler().fit(X)
    fitted = LogisticRegression(C=2, class_weight="balanced", solver="newton-cholesky", tol=1e-8)
    weights = fitted.fit(scaler.transform(X), positive).coef_[0] / scaler.scale_
    return LinearModel(weights, float(fitted.intercept_[0] - weights @ scaler.mean_))


def fit_svm(X: Array, positive: Array) -> KernelModel:
    """Fit a Gaussian support vector machine on standardized columns, with the classes weighted equally."""
    from sklearn.preprocessing import StandardScaler

    return fit_scaled_svm(X, positive, 1 / (StandardScaler().fit(X).scale_ * np.sqrt(2 * X.shape[1])), C=5)


def fit_scaled_svm(X: Array, positive: Array, scale: Array, C: float) -> KernelModel:
    """Do the work of `fit_svm` on columns times `scale`, which also sets the kernel's width."""
    from sklearn.svm import SVC

    fitted = SVC(C=C, gamma=1, class_weight="balanced").fit(X * scale, positive)
    return KernelModel(scale, fitted.support_vectors_, fitted.dual_coef_[0], float(fitted.intercept_[0]))


_BY_NAME: dict[str, Callable[[Array, Array], Model]] = {"logistic": fit_logistic, "svm": fit_svm}
