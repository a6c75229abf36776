"""Fitted learners as plain arrays: they score without scikit-learn, and are stored without pickle."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from featurealg.learning.graph import induce
from featurealg.learning.neighbors import Tree, build_tree
from featurealg.runtime.blocks import Array, slices
from featurealg.runtime.checks import check_integer
from featurealg.runtime.errors import InputError
from featurealg.runtime.lazy import lazy


class Model(Protocol):
    """A fitted learner. Higher scores are more positive."""

    def decision_function(self, X: Array) -> Array: ...


def check_shapes(*arrays_and_shapes: tuple[Array, tuple[int, ...]]) -> None:
    """Raise unless each array is finite and has its shape."""
    for array, shape in arrays_and_shapes:
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError("the learner's arrays do not fit together, or are not finite")


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A weighted sum of the columns."""

    weights: Array
    intercept: float

    def __post_init__(self) -> None:
        check_shapes((self.weights, (self.weights.size,)), (np.asarray(self.intercept), ()))

    def decision_function(self, X: Array) -> Array:
        weights = self.weights.reshape(X.shape[1])  # Raises where it would otherwise broadcast.
        # Not a matrix product, whose last bits depend on a row's place and would break ties by position.
        return np.asarray((np.ascontiguousarray(X) * weights).sum(axis=1) + self.intercept)


@dataclass(frozen=True, eq=False)
class KernelModel:
    """A support vector machine with a Gaussian kernel, whose width is folded into `scale`."""

    scale: Array
    points: Array
    weights: Array
    intercept: float

    def __post_init__(self) -> None:
        n, width = self.points.shape
        check_shapes((self.scale, (width,)), (self.points, (n, width)), (self.weights, (n,)))

    def decision_function(self, X: Array) -> Array:
        from scipy.spatial.distance import cdist

        scores = np.empty(len(X))
        for rows in slices(len(X), 2**22 // len(self.points) + 1):
            near = np.exp(-cdist(X[rows] * self.scale, self.points, "sqeuclidean"))
            scores[rows] = (near * self.weights).sum(axis=1) + self.intercept
        return scores


@dataclass(frozen=True, eq=False)
class Scaling:
    """Takes a group's columns into [0, 1], then weighs them. The weights have a mean of 1."""

    columns: Array
    low: Array
    span: Array
    weights: Array

    def __post_init__(self) -> None:
        check_shapes(*((array, (self.columns.size,)) for array in (self.columns, self.low, self.span, self.weights)))
        if not (self.span > 0).all():
            raise ValueError("a column's range is empty")

    def apply(self, X: Array) -> Array:
        with np.errstate(over="ignore"):
            unit = np.clip((X[:, self.columns] - self.low) / self.span, -1e100, 1e100)
        return np.ascontiguousarray(unit * self.weights)

    def undo(self, points: Array) -> Array:
        return np.asarray(points / self.weights * self.span + self.low)


@dataclass(frozen=True, eq=False)
class GroupGraph:
    """One group's vertices and their scores. With a prior, the scores are corrections to it."""

    scaling: Scaling
    prior: LinearModel | None
    points: Array
    counts: Array
    scores: Array

    def __post_init__(self) -> None:
        n = len(self.points)
        check_shapes((self.points, (n, len(self.scaling.columns))), (self.counts, (n,)), (self.scores, (n,)))

    @lazy
    def tree(self) -> Tree:
        return build_tree(np.array(self.points, np.float64))


def prior_scores(prior: LinearModel | None, points: Array) -> Array:
    """Return the expected label, from -1 to 1, under a logistic model; 0 without one."""
    return np.zeros(len(points)) if prior is None else np.tanh(prior.decision_function(points) / 2)


@dataclass(frozen=True, eq=False)
class GraphModel:
    """The hybrid graph of Eq 2: a graph for each value of the group column."""

    group_column: int | None
    groups: list[float]
    graphs: list[GroupGraph]
    k: int

    def __post_init__(self) -> None:
        check_integer("k", self.k)

    def split(self, X: Array) -> list[tuple[GroupGraph, Array]]:
        """Return each group's graph, with the rows of X that belong to it."""
        groups = np.zeros(len(X)) if self.group_column is None else X[:, self.group_column]
        unseen = np.flatnonzero(~np.isin(groups, self.groups))
        if len(unseen):
            raise InputError(
                f"row {unseen[0]} is in group {groups[unseen[0]]:g}, which was not seen in fitting. The groups in "
                f"column {self.group_column} are: {', '.join(f'{group:g}' for group in self.groups)}. "
                "Fit on points of every group."
            )
        return [(graph, np.flatnonzero(groups == group)) for group, graph in zip(self.groups, self.graphs, strict=True)]

    def decision_function(self, X: Array, threads: int | None = None) -> Array:
        scores = np.zeros(len(X))
        for graph, rows in self.split(X):
            if len(rows) and len(graph.points):
                points = graph.scaling.apply(X[rows])
                means, has_weight = induce(graph.tree, graph.counts, graph.scores, points, self.k, threads)
                scores[rows] = means + prior_scores(graph.prior, points) * has_weight
        return scores


#: The names under which the parts of a model are stored. They and the fields' names are part of the file format.
_STORED: dict[str, Any] = {
    "linear": LinearModel,
    "kernel": KernelModel,
    "graph": GraphModel,
    "group": GroupGraph,
    "scaling": Scaling,
}


def pack_model(model: Model, name: str = "learner") -> tuple[Any, dict[str, Array]]:
    """Return a model as JSON for an archive's header, and arrays whose names start with `name`."""
    kinds, arrays = {cls: kind for kind, cls in _STORED.items()}, {}
    if type(model) not in kinds:
        raise InputError(
            "only the built-in learners can be saved without pickle. Fit with learner='logistic', 'svm', 'graph' or "
            "'summary', or store this one with joblib."
        )

    def pack(value: Any, path: str) -> Any:
        if isinstance(value, np.ndarray):
            arrays[path] = value
            return {"array": path}
        if isinstance(value, list):
            return [pack(item, f"{path}.{at}") for at, item in enumerate(value)]
        if type(value) in kinds:
            parts = {
                part.name: pack(getattr(value, part.name), f"{path}.{part.name}") for part in dataclasses.fields(value)
            }
            return {"kind": kinds[type(value)], **parts}
        return value

    return pack(model, name), arrays


def unpack_model(packed: Any, arrays: Mapping[str, Array], width: int) -> Model:
    """Undo `pack_model`, for rows of `width` columns. Call it within `damage_reported`."""

    def unpack(value: Any) -> Any:
        if isinstance(value, list):
            return [unpack(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "array" in value:
            return arrays[value["array"]]
        return _STORED[value["kind"]](**{name: unpack(part) for name, part in value.items() if name != "kind"})

    model: Model = unpack(packed)
    # Scoring a row of each group shows now, and not at first use, whether the parts fit rows of this width.
    trial = np.zeros((len(model.groups) if isinstance(model, GraphModel) else 1, width))
    if isinstance(model, GraphModel) and model.group_column is not None:
        trial[:, model.group_column] = model.groups
    if not np.isfinite(model.decision_function(trial)).all():
        raise ValueError("its learner gives scores that are not finite")
    return model
