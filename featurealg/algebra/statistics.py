"""The arithmetic of raw counts: marginals, association, entropy and generality."""

from collections.abc import Callable

import numpy as np

from featurealg.algebra.canonical import Matrix, is_wide, keep_cells, look_up, per_cell, reduce_rows
from featurealg.algebra.elementwise import check_range
from featurealg.algebra.provenance import CorpusStatistics
from featurealg.runtime.blocks import Array, map_blocks, slices_by_cost
from featurealg.runtime.limits import MAX_ROWS, check_limit

#: How many of a word's contexts SLQS looks at (Santus et al. 2014).
GENERALITY_CONTEXTS = 50
_CELLS_PER_BLOCK = 2**20


def count_statistics(
    matrix: Matrix,
    frequency: Array | None,
    contexts: CorpusStatistics | None = None,
    threads: int | None = None,
    *,
    symmetric: bool = False,
) -> CorpusStatistics:
    """Return the statistics of canonical counts. Without `frequency`, a word's is its row's sum.

    `contexts` lends the figures of the columns, and `symmetric` says that they are those of the rows.
    """
    check_limit("the contexts of counts", matrix.shape[1], MAX_ROWS, "Drop the columns that are never used.")
    with np.errstate(over="ignore"):
        row_total = reduce_rows(np.add, matrix, matrix.data)
        check_range(np.array([row_total.sum() or 1]), "the sum of the counts")
    entropy = _by_blocks(_entropy, matrix, threads)
    if contexts:
        context_entropy, context_total = contexts.context_entropy, contexts.context_total
    elif symmetric:
        context_entropy, context_total = entropy, row_total
    else:
        columns = matrix.T.tocsr()
        context_entropy = _by_blocks(_entropy, columns, threads)
        context_total = reduce_rows(np.add, columns, columns.data)

    def generality_of(rows: Matrix) -> Array:
        weighted = association(rows, context_total.__getitem__, context_total.sum(), local=True)
        return generality(weighted, context_entropy, GENERALITY_CONTEXTS)

    general = _by_blocks(generality_of, matrix, threads)
    frequency = row_total if frequency is None else frequency
    return CorpusStatistics(frequency, entropy, general, context_entropy, context_total)


def _by_blocks(per_row: Callable[[Matrix], Array], matrix: Matrix, threads: int | None) -> Array:
    blocks = slices_by_cost(np.diff(matrix.indptr), _CELLS_PER_BLOCK)
    return np.concatenate([np.zeros(0), *map_blocks(lambda rows: per_row(matrix[rows]), blocks, threads)])


def _entropy(counts: Matrix) -> Array:
    shares = counts.data / per_cell(counts, reduce_rows(np.add, counts, counts.data))
    return 0.0 - reduce_rows(np.add, counts, shares * np.log(np.maximum(shares, np.finfo(float).tiny)))


def generality(matrix: Matrix, context_entropy: Array, top: int) -> Array:
    """Return each row's median entropy over its `top` heaviest features, ties kept; 0 for an empty row."""
    kept = np.flatnonzero(matrix.data >= per_cell(matrix, nth_heaviest(matrix, top)))
    bounds = np.searchsorted(kept, matrix.indptr)
    entropies = context_entropy[matrix.indices[kept]]
    sizes = np.diff(bounds)
    entropies = entropies[np.lexsort((entropies, np.repeat(np.arange(len(sizes)), sizes)))]
    medians = np.zeros(len(sizes))
    starts, n = bounds[:-1][sizes > 0], sizes[sizes > 0]
    medians[sizes > 0] = entropies[starts + (n - 1) // 2] / 2 + entropies[starts + n // 2] / 2
    return medians


def nth_heaviest(matrix: Matrix, n: int) -> Array:
    """Return each row's n-th heaviest weight, or 0 if it has no more than n."""
    cuts = np.zeros(matrix.shape[0])
    for row in np.flatnonzero(np.diff(matrix.indptr) > n).tolist():
        cuts[row] = np.partition(matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]], -n)[-n]
    return cuts


def association(
    matrix: Matrix,
    context_totals: Callable[[Array], Array],
    total: float,
    local: bool,
    min_count: float = 0,
    shift: float = 1,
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
            ratio = given_word / (context / total) / shift
            # The margin keeps rounding from making a feature of a context that is independent of the word.
            associated = (ratio > 1 + 1e-14) & (counted >= min_count) & (context > 0)
            weights[cells] = np.log(np.where(associated, ratio, 1)) * (counted if local else 1)
    result = keep_cells(matrix, weights != 0, weights)
    check_range(result.data, "weighting")
    return result


class ColumnTotals:
    """Column sums, which take no room for the unused columns of a very wide matrix."""

    def __init__(self, matrix: Matrix) -> None:
        self.columns = np.unique(matrix.indices) if is_wide(matrix) else None
        if self.columns is None:
            self.totals = matrix.T @ np.ones(matrix.shape[0])
        else:
            self.totals = np.bincount(np.searchsorted(self.columns, matrix.indices), matrix.data)

    def at(self, columns: Array) -> Array:
        return self.totals[columns] if self.columns is None else look_up(self.columns, self.totals, columns)
