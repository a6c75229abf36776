"""The graph and its summary as scikit-learn estimators."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from featurealg.learning.classifiers import check_learner, fit_classifier, fit_logistic, in_own_order
from featurealg.learning.graph import OBJECTIVES, Smoothing, merge_rows, neighbor_graph, spread_labels
from featurealg.learning.models import GraphModel, GroupGraph, LinearModel, Model, Scaling, prior_scores
from featurealg.learning.summary import Sampling, Summary, sample_by_class, summarize
from featurealg.runtime.blocks import Array, thread_count
from featurealg.runtime.checks import check_choice, check_integer, check_number
from featurealg.runtime.errors import InputError

#: No learned weight falls below this share of the mean: a column that is no use alone may be with others.
_LEAST_WEIGHT = 0.05


class _Group(NamedTuple):
    """One group's points, scaled, and where they stand among the labeled rows and then the unlabeled ones."""

    value: float
    scaling: Scaling
    prior: LinearModel | None
    labeled: Array
    positive: Array
    unlabeled: Array
    rows: Array


class _Solved(NamedTuple):
    """A graph, the score of each labeled and then each unlabeled point, and the solver's steps."""

    graph: GroupGraph
    scores: Array
    steps: int


@contextmanager
def _as_input_error(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        # What scikit-learn goes on to say of NaN is advice to use other estimators.
        cause, advice, _ = str(error).partition(" does not accept missing values")
        message = f"{cause.splitlines()[0]} Drop those rows, or fill in their scores." if advice else cause
        raise InputError(prefix + message) from None


class _Ranker(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """What the graph and its summary share: checks, groups, scaling, and scoring by induction."""

    _model: GraphModel

    def decision_function(self, X: Any) -> Array:
        """Score each row by the weighted mean of its neighbors' scores (Eq 6). Exactly 0 means no evidence."""
        X = self._checked(X)
        return self._model.decision_function(X, self.threads)

    def predict(self, X: Any) -> Array:
        """Return `classes_[1]` where the score is above 0, and otherwise `classes_[0]`."""
        positive = self.decision_function(X) > 0
        return np.asarray(self.classes_[positive.astype(np.int64)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _checked(self, X: Any) -> Array:
        check_is_fitted(self)
        with _as_input_error():
            return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))

    def _smoothing(self) -> Smoothing:
        check_choice("objective", self.objective, OBJECTIVES)
        smoothness, tol = check_number("smoothness", self.smoothness, 0, 1e12), check_number("tol", self.tol, 0, 1)
        k, max_iter = check_integer("k", self.k), check_integer("max_iter", self.max_iter)
        return Smoothing(k, smoothness, self.objective, tol, max_iter)

    def _groups(self, X: Any, y: Any, X_unlabeled: Any) -> list[_Group]:
        """Check the arguments of `fit`, and prepare each group on its own."""
        self.__dict__.pop("_model", None)
        self._smoothing()
        thread_count(self.threads)
        check_choice("value of column_weights", self.column_weights, ("equal", "learned"))
        if y is not None and not np.size(np.asarray(y)):
            raise InputError("there are no labels. Give at least one labeled point of each class.")
        with _as_input_error():
            X, y = validate_data(self, X, y, dtype=np.float64)
            check_classification_targets(y)
        self.classes_, classes = np.unique(y, return_inverse=True)
        if len(self.classes_) == 1:
            raise InputError(f"y has only one class, {self.classes_[0]}. Give labeled points of both classes.")
        if len(self.classes_) > 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(self.classes_)} classes. Points with no label "
                "go in X_unlabeled; -1 does not mark them."
            )
        with _as_input_error("X_unlabeled: "):
            rest = X[:0]
            if X_unlabeled is not None and np.shape(X_unlabeled)[:1] != (0,):
                rest = validate_data(self, X_unlabeled, dtype=np.float64, reset=False)
        column = self._group_column()
        own, other = (np.zeros(len(part)) if column is None else part[:, column] for part in (X, rest))
        groups = []
        for value in np.unique(np.concatenate([own, other])).tolist():
            rows, more = np.flatnonzero(own == value), np.flatnonzero(other == value)
            labeled, positive, unlabeled = X[rows], classes[rows] == 1, rest[more]
            scaling, prior = self._scaling(self._columns_of(value, column), labeled, positive, unlabeled)
            points = (scaling.apply(labeled), positive, scaling.apply(unlabeled))
            groups.append(_Group(value, scaling, prior, *points, np.concatenate([rows, len(X) + more])))
        return groups

    def _position(self, what: str, column: Any) -> int:
        names, width = list(getattr(self, "feature_names_in_", [])), int(self.n_features_in_)
        if isinstance(column, str) and column in names:
            return names.index(column)
        if isinstance(column, bool) or not isinstance(column, int | np.integer) or not -width <= column < width:
            raise InputError(f"{what} names column {column!r}, but the columns are {names or f'0 to {width - 1}'}.")
        return int(column) % width

    def _group_column(self) -> int | None:
        if self.group_column is None and self.group_features is not None:
            raise InputError("group_features needs group_column, the column that holds each point's group.")
        return None if self.group_column is None else self._position("group_column", self.group_column)

    def _columns_of(self, group: float, group_column: int | None) -> Array:
        if self.group_features is None:
            columns = set(range(self.n_features_in_))
        elif not isinstance(self.group_features, Mapping):
            raise InputError("group_features maps each group to its columns, as in {0: [1, 2], 1: [1, 3]}.")
        elif group not in self.group_features:
            raise InputError(f"group_features has no entry for group {group:g}. List that group's columns.")
        else:
            listed = np.atleast_1d(np.asarray(self.group_features[group], object)).tolist()
            columns = {self._position("group_features", column) for column in listed}
        if not columns - {group_column}:
            raise InputError(f"group {group:g} has no columns besides the group's own. Give it at least one score.")
        return np.array(sorted(columns - {group_column}))

    def _scaling(
        self, columns: Array, labeled: Array, positive: Array, unlabeled: Array
    ) -> tuple[Scaling, LinearModel | None]:
        low = np.minimum(labeled.min(axis=0, initial=np.inf), unlabeled.min(axis=0, initial=np.inf))[columns]
        high = np.maximum(labeled.max(axis=0, initial=-np.inf), unlabeled.max(axis=0, initial=-np.inf))[columns]
        if max(high.max(), -low.min()) > 1e300:
            raise InputError("a score is beyond ±1e300, so its column cannot be scaled. Clip it, or take logarithms.")
        as_given = (low >= 0) & (high <= 1)
        span = np.where(as_given | (high == low), 1, high - low)
        scaling = Scaling(columns, np.where(as_given, 0, low), span, np.ones(len(columns)))
        if positive.all() or not positive.any() or not (self.prior or self.column_weights == "learned"):
            return scaling, None
        linear = fit_logistic(*in_own_order(scaling.apply(labeled), positive))
        if self.column_weights == "learned" and linear.weights.any():
            weights = np.maximum(abs(linear.weights), _LEAST_WEIGHT * abs(linear.weights).mean())
            scaling = dataclasses.replace(scaling, weights=weights / weights.mean())
        return scaling, LinearModel(linear.weights / scaling.weights, linear.intercept) if self.prior else None

    def _solve(self, scaling: Scaling, prior: LinearModel | None, known: Summary, unlabeled: Array) -> _Solved:
        points, places, counts = merge_rows(np.concatenate([known.points, unlabeled]))
        if not len(known.points):
            return _Solved(GroupGraph(scaling, None, points[:0], counts[:0], np.zeros(0)), np.zeros(len(places)), 0)
        how, expected, at = self._smoothing(), prior_scores(prior, points), places[: len(known.points)]
        yes, no = (np.bincount(at, side, len(points)) for side in (known.positive, ~known.positive))
        if self.balanced and yes.any() and no.any():
            yes, no = yes * len(at) / (2 * yes.sum()), no * len(at) / (2 * no.sum())
        densities = np.bincount(at, known.densities, len(points)) / counts
        weights = neighbor_graph(points, how.k, self.threads)
        scores, steps = spread_labels(weights, counts, yes + no, yes - no - (yes + no) * expected, how, densities)
        return _Solved(GroupGraph(scaling, prior, points, counts, scores), (scores + expected)[places], steps)

    def _keep(self, groups: list[_Group], solved: list[_Solved]) -> Self:
        values, graphs = [group.value for group in groups], [part.graph for part in solved]
        self.n_iter_ = max(part.steps for part in solved)
        self._model = GraphModel(self._group_column(), values, graphs, int(self.k))
        return self


class GraphRanker(_Ranker):
    """Spread a few labels over a neighbor graph of match scores, after Celikyilmaz, Thint and Huang 2009.

    An edge weighs 1 less the mean absolute difference of two points' scores (Eq 1). A column that leaves [0, 1] in
    training is first scaled into it. Identical points are one weighted vertex, and no result depends on row order.

    Parameters
    ----------
    group_column : int or str, optional
        The column that holds each point's group, as a number. No edge crosses groups (Eq 2).
    group_features : mapping of group to list of columns, optional
        The columns of X that each group uses. By default, all but the group's own.
    k : int
        Neighbors of each vertex.
    smoothness : float
        λ: how far agreeing with the neighbors outweighs keeping a label.
    objective : {"normalized", "unnormalized"}
        Eq 4 and 5, or Eq 3.
    balanced : bool
        Weigh the two classes equally within each group.
    column_weights : {"equal", "learned"}
        "learned" weighs the differences of Eq 1 by the sizes of a logistic regression's coefficients.
    prior : bool
        Start from a logistic regression's score, and spread only its errors.
    tol, max_iter : float, int
        The relative residual at which conjugate gradients stop, and the steps after which they warn.
    threads : int, optional
        By default, every core.

    Attributes
    ----------
    classes_ : array of shape (2,)
        The second is the positive class.
    transduction_ : array of shape (labeled + unlabeled,)
        The solved score of each row of X, then of X_unlabeled.
    n_iter_ : int
        The most steps that the solver took in a group.

    Examples
    --------
    >>> ranker = GraphRanker(k=2).fit([[0.0], [1.0]], [False, True], X_unlabeled=[[0.1], [0.2], [0.8], [0.9]])
    >>> ranker.predict([[0.3], [0.7]]).tolist()
    [False, True]
    """

    def __init__(
        self,
        group_column: int | str | None = None,
        group_features: Mapping[Any, Sequence[int | str]] | None = None,
        *,
        k: int = 10,
        smoothness: float = 10.0,
        objective: Literal["normalized", "unnormalized"] = "normalized",
        balanced: bool = True,
        column_weights: Literal["equal", "learned"] = "equal",
        prior: bool = False,
        tol: float = 1e-8,
        max_iter: int = 2000,
        threads: int | None = None,
    ) -> None:
        self.group_column, self.group_features = group_column, group_features
        self.k, self.smoothness, self.objective = k, smoothness, objective
        self.balanced, self.column_weights, self.prior = balanced, column_weights, prior
        self.tol, self.max_iter, self.threads = tol, max_iter, threads

    def fit(self, X: Any, y: Any, X_unlabeled: Any = None) -> Self:
        """Fit on labeled points of shape (n, d) with two classes, and on any unlabeled points of shape (m, d)."""
        groups, solved = self._groups(X, y, X_unlabeled), []
        self.transduction_ = np.zeros(sum(len(group.rows) for group in groups))
        for group in groups:
            known = Summary(group.labeled, group.positive, np.zeros(len(group.positive)))
            solved.append(self._solve(group.scaling, group.prior, known, group.unlabeled))
            self.transduction_[group.rows] = solved[-1].scores
        return self._keep(groups, solved)


class SummaryRanker(_Ranker):
    """Rank on a summary of the graph, for more points than a graph can hold (Algorithm 1 and Eq 7 to 12).

    Random subsets are labeled by another learner, and each neighborhood of like labels is replaced by one vertex
    with a density. Groups are summarized separately. The seed fixes the result, whatever the row order or threads.

    Parameters
    ----------
    group_column, group_features
        As in `GraphRanker`.
    subsets, subset_size : int
        q and m. No more subsets are drawn than the points would fill. The labeled points are added to each, or
        `subset_size` of them if there are more.
    labeler : str or scikit-learn classifier
        What labels the unlabeled points: "svm", "logistic" or any classifier. It is fitted on at most `subset_size`
        labeled points.
    max_rings : int, optional
        The most rings of neighbors in one vertex. None grows until the other label is met, as the paper does.
    max_vertices : int, optional
        The most vertices of a group's summary. Past it, each subset keeps the densest of each class.
    random_state : int, RandomState or None
    k, smoothness, objective, balanced, column_weights, prior, tol, max_iter, threads
        As in `GraphRanker`.

    Attributes
    ----------
    classes_ : array of shape (2,)
    vertices_ : array of shape (vertices, d)
        The representatives (Eq 8), in the units of X. A column that a group does not use holds NaN.
    labels_, densities_ : array of shape (vertices,)
        Their classes, and their sizes as shares of the largest in their subset (Eq 10).

    Examples
    --------
    >>> points = np.random.default_rng(0).random((2000, 2))
    >>> ranker = SummaryRanker().fit(points[:50], points[:50, 0] > 0.5, X_unlabeled=points[50:])
    >>> len(ranker.vertices_) < 400, ranker.predict([[0.2, 0.5], [0.8, 0.5]]).tolist()
    (True, [False, True])
    """

    def __init__(
        self,
        group_column: int | str | None = None,
        group_features: Mapping[Any, Sequence[int | str]] | None = None,
        *,
        subsets: int = 50,
        subset_size: int = 5000,
        labeler: Any = "svm",
        max_rings: int | None = None,
        max_vertices: int | None = 25_000,
        random_state: Any = 0,
        k: int = 10,
        smoothness: float = 1.0,
        objective: Literal["normalized", "unnormalized"] = "normalized",
        balanced: bool = True,
        column_weights: Literal["equal", "learned"] = "equal",
        prior: bool = False,
        tol: float = 1e-8,
        max_iter: int = 2000,
        threads: int | None = None,
    ) -> None:
        self.group_column, self.group_features = group_column, group_features
        self.subsets, self.subset_size, self.labeler = subsets, subset_size, labeler
        self.max_rings, self.max_vertices, self.random_state = max_rings, max_vertices, random_state
        self.k, self.smoothness, self.objective = k, smoothness, objective
        self.balanced, self.column_weights, self.prior = balanced, column_weights, prior
        self.tol, self.max_iter, self.threads = tol, max_iter, threads

    def fit(self, X: Any, y: Any, X_unlabeled: Any = None) -> Self:
        """Summarize labeled points of shape (n, d) with two classes, and any unlabeled points of shape (m, d)."""
        how, groups, column = self._sampling(), self._groups(X, y, X_unlabeled), self._group_column()
        self._summaries = [self._summarize(group, how) for group in groups]
        solved, vertices = [], []
        for group, summary in zip(groups, self._summaries, strict=True):
            solved.append(self._solve(group.scaling, group.prior, summary, group.unlabeled[:0]))
            vertices.append(np.full((len(summary.points), self.n_features_in_), np.nan))
            vertices[-1][:, group.scaling.columns] = group.scaling.undo(summary.points)
            if column is not None:
                vertices[-1][:, column] = group.value
        self.vertices_ = np.concatenate(vertices)
        self.labels_ = self.classes_[np.concatenate([summary.positive for summary in self._summaries]).astype(np.int64)]
        self.densities_ = np.concatenate([summary.densities for summary in self._summaries])
        return self._keep(groups, solved)

    def transduce(self, X: Any) -> Array:
        """Score rows by joining them all to the summary as unlabeled vertices (Eq 11 and 12).

        Unlike in `decision_function`, a row's score depends on the rows that come with it.
        """
        X = self._checked(X)
        scores = np.zeros(len(X))
        for (graph, rows), summary in zip(self._model.split(X), self._summaries, strict=True):
            if len(rows):
                solved = self._solve(graph.scaling, graph.prior, summary, graph.scaling.apply(X[rows])).scores
                scores[rows] = solved[len(summary.points) :]
        return scores

    def _sampling(self) -> Sampling:
        check_learner(self.labeler)
        no_limit = 2**62
        with _as_input_error("random_state: "):
            seed = int(check_random_state(self.random_state).randint(2**31))
        return Sampling(
            check_integer("subsets", self.subsets),
            check_integer("subset_size", self.subset_size, 2),
            check_integer("k", self.k),
            no_limit if self.max_rings is None else check_integer("max_rings", self.max_rings),
            no_limit if self.max_vertices is None else check_integer("max_vertices", self.max_vertices, 2),
            seed,
        )

    def _summarize(self, group: _Group, how: Sampling) -> Summary:
        if not len(group.labeled):
            return Summary(group.labeled, group.positive, np.zeros(0))
        labeled, positive = in_own_order(group.labeled, group.positive)
        labeler: Any = LinearModel(np.zeros(labeled.shape[1]), 1.0 if positive[0] else -1.0)
        if len(group.unlabeled) and positive.any() and not positive.all():
            rows = sample_by_class(positive, how.subset_size, np.random.default_rng(how.seed))
            labeler = fit_model(self.labeler, labeled[rows], positive[rows])
        return summarize(
            labeled, positive, group.unlabeled, lambda points: labeler.decision_function(points) > 0, how, self.threads
        )


def as_ranker(learner: Any) -> GraphRanker | SummaryRanker | None:
    """Return a fresh graph or summary for a learner that is one or names one, and else None."""
    if isinstance(learner, str):
        kind = {"graph": GraphRanker, "summary": SummaryRanker}.get(learner)
        return kind(column_weights="learned", prior=True) if kind else None
    return clone(learner) if isinstance(learner, GraphRanker | SummaryRanker) else None


def fit_model(learner: Any, X: Array, positive: Array, unlabeled: Array | None = None) -> Model:
    """Do the work of `fit_learner`. It is here because a summary's labeler may itself be a graph."""
    check_learner(learner)
    X, positive = in_own_order(X, np.asarray(positive, bool))
    if (ranker := as_ranker(learner)) is None:
        return fit_classifier(learner, X, positive)
    return ranker.fit(X, positive, unlabeled)._model
