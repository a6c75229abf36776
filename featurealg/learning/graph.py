"""The graph over match scores, and the scores that are smooth on it: Eq 1 and 3 to 6 of Celikyilmaz et al. 2009.

A vertex stands for all the copies of a point. Each copy is joined to the others and to every copy of a neighbor.
"""

import warnings
from typing import NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.learning.neighbors import Tree, build_tree, nearest
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FeatureAlgWarning

OBJECTIVES = ("normalized", "unnormalized")
#: Sends the parts of the graph that have no label to 0.
_RIDGE = 1e-6


class Smoothing(NamedTuple):
    """How labels spread."""

    k: int
    smoothness: float
    objective: str
    tol: float
    max_iter: int


def merge_rows(points: Array) -> tuple[Array, Array, Array]:
    """Return the distinct rows in an order of their own, each row's place among them, and their counts."""
    # Adding 0 turns -0 into 0. Comparing rows as bytes is several times faster than column by column.
    keys = np.ascontiguousarray(points + 0.0, ">f8").view(f"V{8 * points.shape[1]}").ravel()
    _, first, places, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    return points[first], places, counts


def edge_weights(distances: Array, width: int) -> Array:
    """Return Eq 1 from sums of absolute differences. A point far outside the scores' range has no weight."""
    return np.maximum(1 - distances / width, 0)


def neighbor_graph(points: Array, k: int, threads: int | None) -> Matrix:
    """Return the weights between points of which either is among the other's `k` nearest."""
    rows, distances = nearest(build_tree(points), None, k, threads)
    n, weights = len(points), edge_weights(distances, points.shape[1])
    starts = np.arange(n + 1, dtype=np.int32) * np.int32(rows.shape[1])
    directed = sparse.csr_array((weights.ravel(), rows.ravel().astype(np.int32), starts), shape=(n, n))
    incoming = directed.T.tocsr()
    return incoming.maximum(incoming.T.tocsr())  # Transposing sorts the columns, in linear time.


def spread_labels(
    weights: Matrix, counts: Array, labeled: Array, targets: Array, how: Smoothing, densities: Array | float = 0.0
) -> tuple[Array, int]:
    """Return the score of each vertex, and the solver's steps.

    `labeled` is the total weight of a vertex's labels and `targets` their weighted sum. `densities` is the δ of Eq 11.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    degrees = weights @ counts + (counts - 1)
    if how.objective == "normalized":
        # Eq 4 and 12 are the Laplacian of f / √(δ' d). A vertex with no edge keeps its label.
        scale = np.divide(1, np.sqrt((1 + densities) * degrees), out=np.zeros(len(counts)), where=degrees > 0)
        anchors = counts.astype(np.float64)
    else:
        scale = np.ones(len(counts)) / np.sqrt(1 + densities)
        anchors = labeled + _RIDGE * counts
    diagonal = anchors + how.smoothness * scale**2 * counts * (weights @ counts)
    # Solving for √diagonal · f gives the system a unit diagonal, on which conjugate gradients need fewer steps.
    unit = 1 / np.sqrt(diagonal)
    side = np.sqrt(how.smoothness) * scale * counts * unit
    system = LinearOperator(weights.shape, lambda f: f - side * (weights @ (side * f)), dtype=np.float64)
    steps: list[None] = []
    solution, failed = cg(
        system, targets * unit, rtol=how.tol, maxiter=how.max_iter, callback=lambda _: steps.append(None)
    )
    if failed:
        _warn_of_no_convergence(how)
    return solution * unit, len(steps)


def _warn_of_no_convergence(how: Smoothing) -> None:
    from sklearn.exceptions import ConvergenceWarning

    class SolverWarning(FeatureAlgWarning, ConvergenceWarning):  # type: ignore[misc]
        """Caught by a filter for either library."""

    warnings.warn(
        f"conjugate gradients did not converge to tol={how.tol:g} in max_iter={how.max_iter} steps, so the scores "
        "are approximate. Raise max_iter, or lower smoothness.",
        SolverWarning,
        stacklevel=2,
    )


def induce(tree: Tree, counts: Array, scores: Array, points: Array, k: int, threads: int | None) -> tuple[Array, Array]:
    """Return Eq 6 over each point's `k` nearest, copies counted, and whether any of them has weight."""
    rows, distances = nearest(tree, points, k, threads)
    copies = counts[rows]
    weights = edge_weights(distances, points.shape[1]) * copies * (np.cumsum(copies, axis=1) - copies < k)
    total = weights.sum(axis=1)
    means = np.divide((weights * scores[rows]).sum(axis=1), total, out=np.zeros(len(points)), where=total > 0)
    return means, total > 0
