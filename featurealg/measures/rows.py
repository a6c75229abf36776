"""What is worked out once for a row, when it is first used: its sums, its ranks and its generality."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, frozen
from featurealg.algebra.space import Space, per_space
from featurealg.algebra.statistics import generality
from featurealg.algebra.support import distinct
from featurealg.measures import factors as f
from featurealg.measures import sums
from featurealg.measures.ranks import ranker
from featurealg.measures.requests import Request
from featurealg.runtime.blocks import Array, ForkSafeLock, map_blocks, slices_by_cost

_CELLS_PER_BLOCK = 2**17


class Rows(NamedTuple):
    """A matrix as the kernels take it."""

    indptr: Array
    indices: Array
    weights: Array
    ranks: Array
    summary: Array
    optional: Array


class RowCache:
    """The summaries and ranks of one matrix, filled in for the rows that are asked for."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.lengths = np.diff(matrix.indptr).astype(np.int64)
        self.longest = int(self.lengths.max(initial=0))
        # Unsigned, so that numba leaves out its test for negative indices.
        unsigned = np.uint32 if matrix.indices.dtype == np.int32 else np.uint64
        self._indices = matrix.indices.view(unsigned)
        self._ranks = np.empty((0, 2), np.uint16 if self.longest < 2**16 else np.uint32)
        self._summary = np.empty((len(self.lengths), 6))
        self._optional = np.empty((0, 2))
        self._optional_for: Request | None = None
        self._missing = {part: np.ones(len(self.lengths), bool) for part in ("summary", "ranks", "optional")}
        self._lock = ForkSafeLock()

    def prepare(self, request: Request, rows: Array | None, threads: int | None) -> Rows:
        """Return the matrix with all that `request` needs of `rows`, or of every row for None."""
        with self._lock:
            self._fill("summary", rows, request, threads)
            if request.ranked:
                if len(self._ranks) < self.matrix.nnz:
                    self._ranks = np.empty((self.matrix.nnz, 2), self._ranks.dtype)
                self._fill("ranks", rows, request, threads)
            if request.smoothing or request.context_entropy is not None:
                if not self._has_options_of(request):
                    # A new array, since another thread may be scoring with the old one.
                    self._optional, self._optional_for = np.empty((len(self.lengths), 2)), request
                    self._missing["optional"][:] = True
                self._fill("optional", rows, request, threads)
            return self._rows()

    def adopt(self, summary: Array, ranks: Array) -> None:
        """Take the summaries and ranks of every row, as a stored index holds them."""
        with self._lock:
            self._summary, self._ranks = summary, ranks
            self._missing["summary"][:] = self._missing["ranks"][:] = False

    def _rows(self) -> Rows:
        return Rows(self.matrix.indptr, self._indices, self.matrix.data, self._ranks, self._summary, self._optional)

    def _has_options_of(self, request: Request) -> bool:
        held = self._optional_for
        if held is None or (held.smoothing, held.top) != (request.smoothing, request.top):
            return False
        same = held.context_entropy is request.context_entropy
        return same or np.array_equal(held.context_entropy, request.context_entropy)  # type: ignore[arg-type]

    def _fill(self, part: str, rows: Array | None, request: Request, threads: int | None) -> None:
        missing = self._missing[part]
        todo = np.flatnonzero(missing) if rows is None else rows[missing.take(rows)]
        if not len(todo):
            return
        if len(todo) == 1:  # As in a loop over pairs, whose time is mostly overhead.
            getattr(self, f"_work_for_{part}")(int(self.lengths[todo[0]]), request)[0](frozen(todo))
        else:
            todo = todo if rows is None else distinct([todo])
            work, by_length = getattr(self, f"_work_for_{part}")(int(self.lengths[todo].sum()), request)
            todo = todo[np.argsort(self.lengths[todo], kind="stable")] if by_length else todo
            blocks = slices_by_cost(self.lengths[todo] + 1, _CELLS_PER_BLOCK)
            map_blocks(lambda block: work(frozen(todo[block])), blocks, threads)
        missing[todo] = False

    # Each returns what fills in its part for some rows, on a job of so many non-zeros, and whether to sort the rows.

    def _work_for_summary(self, cells: int, request: Request) -> tuple[Callable[[Array], None], bool]:
        matrix, summary = self.matrix, self._summary
        if sums.summarize.pays(1e-4 + 3e-8 * cells):
            return lambda rows: sums.summarize(matrix.indptr, matrix.data, rows, matrix.shape[1], summary), False
        return lambda rows: sums.summarize_in_numpy(matrix, rows, self.lengths[rows], summary), True

    def _work_for_ranks(self, cells: int, request: Request) -> tuple[Callable[[Array], None], bool]:
        rank = ranker(cells)
        return lambda rows: rank(self.matrix, rows, self.lengths[rows], self._ranks), True

    def _work_for_optional(self, cells: int, request: Request) -> tuple[Callable[[Array], None], bool]:
        matrix, optional, entropy = self.matrix, self._optional, request.context_entropy
        given = self._summary, request.smoothing, request.width, optional
        compiled = entropy is None and sums.sum_information.pays(1e-4 + 4e-8 * cells)

        def work(rows: Array) -> None:
            if entropy is not None:
                optional[rows, f.GENERALITY] = generality(matrix[rows], entropy, request.top)
            elif compiled:
                sums.sum_information(matrix.indptr, matrix.data, rows, np.empty(self.lengths[rows].max()), *given)
            else:
                sums.sum_information_in_numpy(matrix, rows, self.lengths[rows], *given)

        return work, False


@per_space
def row_cache(space: Space) -> RowCache:
    """Return the cache that lives as long as the space."""
    return RowCache(space.matrix)


def cache_of_rows(space: Space, left: Array, right: Array) -> tuple[RowCache, Array, Array]:
    """Return a cache that has these rows, and their numbers in it. Mostly that is the space's own."""
    # That one takes memory for every row, which is out of proportion if there are very many and most are empty.
    if len(space) <= max(2**20, space.matrix.nnz, len(left)):
        return row_cache(space), left, right
    used, rows = np.unique(np.concatenate([left, right]), return_inverse=True)
    taken = space.matrix[used]
    return (
        RowCache(assemble(taken.data, taken.indices, taken.indptr, space.shape[1])),
        rows[: len(left)],
        rows[len(left) :],
    )


def harmonic_numbers(n: int) -> Array:
    """Return H_0 to at least H_n, each as a multiple of 2^-26 and a small remainder."""
    size = 1 << max(10, n.bit_length())
    return _kept_harmonic_numbers(size) if size <= 2**20 else _harmonic_numbers(n + 1)


def _harmonic_numbers(size: int) -> Array:
    j = np.arange(1.0, size)
    coarse = np.round(2.0**26 / j) / 2.0**26
    table = np.zeros((size, 2))
    np.cumsum(coarse, out=table[1:, 0])
    np.cumsum((1 - j * coarse) / j, out=table[1:, 1])
    return frozen(table)


_kept_harmonic_numbers = functools.cache(_harmonic_numbers)
