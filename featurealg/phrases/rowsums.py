"""Dot products with, and weighted sums of, chosen rows of a space. The rows are read in place, never copied."""

from collections.abc import Callable
from typing import Any, TypeVar

import cachetools
import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, frozen, is_wide
from featurealg.algebra.elementwise import check_range
from featurealg.algebra.space import Space, entropy_of
from featurealg.algebra.vector import Vector, wrap_vector
from featurealg.runtime.blocks import Array, ForkSafeLock
from featurealg.runtime.jit import kernel

Kept = TypeVar("Kept")


class RowSums:
    """Arithmetic on a space's rows through dense vectors. A very wide space is narrowed to the columns in use."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.matrix: Matrix = space.matrix
        self._columns = None
        if is_wide(self.matrix):
            self._columns, narrow = np.unique(self.matrix.indices, return_inverse=True)
            self.matrix = assemble(self.matrix.data, narrow, self.matrix.indptr, len(self._columns))

    def cells(self, row: int) -> tuple[Array, Array]:
        """Return a row's dense positions and its weights."""
        cells = slice(self.matrix.indptr[row], self.matrix.indptr[row + 1])
        return self.matrix.indices[cells], self.matrix.data[cells]

    def dense(self, row: int) -> Array:
        positions, weights = self.cells(row)
        dense = np.zeros(self.matrix.shape[1])
        dense[positions] = weights
        return dense

    def dots(self, rows: Array, row: int) -> Array:
        """Return the dot product of each of `rows` with one row."""
        matrix, dots = self.matrix, np.empty(len(rows))
        _dots.for_steps(self._cells_in(rows))(
            matrix.indptr, matrix.indices, matrix.data, frozen(rows), self.dense(row), dots
        )
        return dots

    def sum(self, rows: Array, factors: Array) -> Array:
        """Return the sum of `rows`, each times its factor, as a dense vector."""
        matrix, total = self.matrix, np.zeros(self.matrix.shape[1])
        add = _sum.for_steps(self._cells_in(rows))
        add(matrix.indptr, matrix.indices, matrix.data, frozen(rows), frozen(factors), total)
        return total

    def _cells_in(self, rows: Array) -> int:
        return int((self.matrix.indptr[rows + 1] - self.matrix.indptr[rows]).sum())

    def columns(self, positions: Array) -> Array:
        """Return the space's columns at dense positions."""
        return positions if self._columns is None else self._columns[positions]

    def vector(self, dense: Array, operation: str) -> Vector:
        """Return a dense result as a Vector of the space."""
        positions = np.flatnonzero(dense != 0)
        weights = dense[positions]
        # NaN here is infinity times zero.
        check_range(np.where(np.isnan(weights), np.inf, weights), operation)
        return wrap_vector(self.columns(positions), weights, self.space.features, entropy_of(self.space))


def remembered(work: Callable[[str], Kept], most_bytes: int) -> Callable[[str], Kept]:
    """Keep the arrays that `work` made for the verbs used last, up to `most_bytes` in all."""
    cache: cachetools.LRUCache[Any, Any] = cachetools.LRUCache(most_bytes, lambda kept: kept.nbytes + 256)
    return cachetools.cached(cache, lock=ForkSafeLock())(work)


@kernel
def _dots(indptr: Array, indices: Array, data: Array, rows: Array, dense: Array, dots: Array) -> None:
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    for at in range(len(rows)):
        cell, stop = np.uint64(indptr[rows[at]]), np.uint64(indptr[rows[at] + 1])
        # Four sums, so that each addition need not wait for the one before.
        a = b = c = d = 0.0
        while cell + three < stop:
            a += data[cell] * dense[np.uint64(indices[cell])]
            b += data[cell + one] * dense[np.uint64(indices[cell + one])]
            c += data[cell + two] * dense[np.uint64(indices[cell + two])]
            d += data[cell + three] * dense[np.uint64(indices[cell + three])]
            cell += four
        while cell < stop:
            a += data[cell] * dense[np.uint64(indices[cell])]
            cell += one
        dots[at] = (a + b) + (c + d)


@kernel
def _sum(indptr: Array, indices: Array, data: Array, rows: Array, factors: Array, total: Array) -> None:
    for at in range(len(rows)):
        factor = factors[at]
        if factor != 0:
            for cell in range(np.uint64(indptr[rows[at]]), np.uint64(indptr[rows[at] + 1])):
                total[np.uint64(indices[cell])] += factor * data[cell]
