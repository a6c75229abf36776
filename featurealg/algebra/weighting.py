"""From counts to weights: association, pruning, choosing contexts and normalizing."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, is_wide, keep_cells, look_up, per_cell, reduce_rows
from featurealg.algebra.elementwise import check_range
from featurealg.algebra.labels import shared_features
from featurealg.algebra.space import Space, as_space
from featurealg.algebra.vector import Vector
from featurealg.runtime.blocks import Array, slices_by_cost
from featurealg.runtime.checks import check_choice, check_integer, check_number

NORMS = ("l1", "l2")
Rows = TypeVar("Rows", Space, Vector)
_CELLS_PER_BLOCK = 2**20


def ppmi(counts: Space, *, min_count: float = 0, background: Space | None = None) -> Space:
    """Weight counts by positive pointwise mutual information, max(0, ln(P(w, c) / (P(w) P(c)))).

    Parameters
    ----------
    counts : Space
    min_count : float
        Drop cells counted fewer times than this. They still count toward the marginals.
    background : Space, optional
        Counts from which to take P(c). Give the word counts when `counts` holds holistic phrases.

    Examples
    --------
    >>> ppmi(Space([[3, 1], [1, 3]])).matrix.toarray().round(3).tolist()
    [[0.405, 0.0], [0.0, 0.405]]
    """
    return _weigh(counts, min_count, background, local=False)


def lmi(counts: Space, *, min_count: float = 0, background: Space | None = None) -> Space:
    """Weight counts by local mutual information: the count times its PPMI. The options are those of `ppmi`."""
    return _weigh(counts, min_count, background, local=True)


def _weigh(counts: Space, min_count: float, background: Space | None, local: bool) -> Space:
    counts = as_space(counts)
    reference = counts if background is None else as_space(background)
    shared_features(counts.features, reference.features)
    check_number("min_count", min_count, 0)
    with np.errstate(over="ignore"):
        total = reference.matrix.data.sum()
    weighted = association(counts.matrix, _ColumnTotals(reference.matrix).at, total, local, min_count)
    return counts._after(("lmi" if local else "ppmi") + (f"(min_count={min_count})" if min_count else ""), weighted)


def association(
    matrix: Matrix, context_totals: Callable[[Array], Array], total: float, local: bool, min_count: float = 0
) -> Matrix:
    """Return the PPMI, or with `local` the LMI, of counts whose contexts have these totals."""
    weights = np.empty(matrix.nnz)
    with np.errstate(all="ignore"):
        row_totals = reduce_rows(np.add, matrix, matrix.data)
        check_range(np.append(row_totals[row_totals > 0], total or 1), "the sums of the counts")
        for rows in slices_by_cost(np.diff(matrix.indptr), _CELLS_PER_BLOCK):
            cells = slice(matrix.indptr[rows.start], matrix.indptr[rows.stop])
            counted, context = matrix.data[cells], context_totals(matrix.indices[cells])
            given_word = counted / np.repeat(row_totals[rows], np.diff(matrix.indptr[rows.start : rows.stop + 1]))
            ratio = given_word / (context / total)
            # The margin keeps rounding from making a feature of a context that is independent of the word.
            associated = (ratio > 1 + 1e-14) & (counted >= min_count) & (context > 0)
            weights[cells] = np.log(np.where(associated, ratio, 1)) * (counted if local else 1)
    result = keep_cells(matrix, weights != 0, weights)
    check_range(result.data, "weighting")
    return result


class _ColumnTotals:
    """Column sums, which take no room for the unused columns of a very wide matrix."""

    def __init__(self, matrix: Matrix) -> None:
        self.columns = np.unique(matrix.indices) if is_wide(matrix) else None
        if self.columns is None:
            self.totals = matrix.T @ np.ones(matrix.shape[0])
        else:
            self.totals = np.bincount(np.searchsorted(self.columns, matrix.indices), matrix.data)

    def at(self, columns: Array) -> Array:
        return self.totals[columns] if self.columns is None else look_up(self.columns, self.totals, columns)


def top_contexts(space: Space, n: int, *, skip: int = 0) -> Space:
    """Keep the `n` most frequent contexts after the first `skip`, most frequent first.

    Frequency is that of the raw counts if the space was counted, and otherwise the column's sum.
    """
    space = as_space(space)
    n, skip = check_integer("n", n), check_integer("skip", skip, 0)
    if space.statistics:
        columns, totals = np.arange(space.shape[1]), space.statistics.context_total
    else:
        sums = _ColumnTotals(space.matrix)
        columns = np.arange(space.shape[1]) if sums.columns is None else sums.columns
        totals = sums.at(columns)
    check_integer("the number of contexts left after skip", len(columns) - skip)
    chosen = space.select(features=columns[np.argsort(-totals, kind="stable")[skip : skip + n]])
    return chosen._after(f"top_contexts({n}, skip={skip})", chosen.matrix)


def prune(space: Space, *, min_weight: float = 0, top: int | None = None) -> Space:
    """Drop weights below `min_weight`, and all but each row's `top` heaviest. Ties at the cut are kept.

    Examples
    --------
    >>> prune(Space([[3, 2, 2, 1]]), top=2).matrix.toarray().tolist()
    [[3.0, 2.0, 2.0, 0.0]]
    """
    space = as_space(space)
    matrix = space.matrix
    cuts = np.full(len(space), check_number("min_weight", min_weight, 0))
    if top is not None:
        cuts = np.maximum(cuts, nth_heaviest(matrix, check_integer("top", top)))
    kept = keep_cells(matrix, matrix.data >= per_cell(matrix, cuts))
    return space._after(f"prune(min_weight={min_weight}, top={top})", kept)


def nth_heaviest(matrix: Matrix, n: int) -> Array:
    """Return each row's n-th heaviest weight, or 0 if it has no more than n."""
    cuts = np.zeros(matrix.shape[0])
    for row in np.flatnonzero(np.diff(matrix.indptr) > n).tolist():
        cuts[row] = np.partition(matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]], -n)[-n]
    return cuts


def normalize(vectors: Rows, norm: str = "l2") -> Rows:
    """Scale a Vector, or each row of a Space, to unit "l2" length or "l1" sum. Empty rows stay empty.

    To compare normalized vectors, pass `normalize=` to the scoring call instead: it allows for rounding
    where a measure asks whether one weight is at most another.
    """
    check_choice("norm", norm, NORMS)
    matrix = as_space(vectors).matrix
    with np.errstate(under="ignore"):
        weights = matrix.data / per_cell(matrix, reduce_rows(np.maximum, matrix, matrix.data))
        lengths = reduce_rows(np.add, matrix, weights if norm == "l1" else weights * weights)
        weights /= per_cell(matrix, lengths if norm == "l1" else np.sqrt(lengths))
    if isinstance(vectors, Vector):
        return vectors._reweighted(weights, "normalizing")
    check_range(weights, "normalizing")
    scaled = assemble(weights, matrix.indices, matrix.indptr, matrix.shape[1])
    return as_space(vectors)._after(f"normalize({norm})", scaled)
