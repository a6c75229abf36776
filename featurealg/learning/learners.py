"""Fitting a learner, given by name or as a scikit-learn classifier. scikit-learn is imported on first use."""

from typing import Any

from featurealg.learning.models import Model
from featurealg.runtime.blocks import Array


def takes_unlabeled(learner: Any) -> bool:
    """Return whether a learner makes use of unlabeled rows."""
    from featurealg.learning.estimators import as_ranker

    return as_ranker(learner) is not None


def fit_learner(learner: Any, X: Array, positive: Array, unlabeled: Array | None = None) -> Model:
    """Fit a copy of a learner on rows of both classes. Only the graph and its summary use `unlabeled`.

    A name, a `GraphRanker`, a `SummaryRanker` or a `LogisticRegression` gives a model that `pack_model` can store.
    """
    from featurealg.learning.estimators import fit_model

    return fit_model(learner, X, positive, unlabeled)
