"""What is worked out once for a row, when it is first used: its sums, its ranks and its generality."""

import functools
import math
from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, frozen
from featurealg.algebra.space import Space, per_space
from featurealg.algebra.statistics import generality
from featurealg.algebra.support import distinct
from featurealg.measures import factors as f
from featurealg.measures.ranks import rank_rows
from featurealg.measures.requests import Request
from featurealg.runtime.blocks import Array, ForkSafeLock, map_blocks, slices_by_cost
from featurealg.runtime.jit import device, kernel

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
            if request.plan.smoothing or request.uses(f.SLQS):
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
        if held is None or (held.plan.smoothing, held.top) != (request.plan.smoothing, request.top):
            return False
        same = held.context_entropy is request.context_entropy
        return same or np.array_equal(held.context_entropy, request.context_entropy)  # type: ignore[arg-type]

    def _fill(self, part: str, rows: Array | None, request: Request, threads: int | None) -> None:
        missing = self._missing[part]
        todo = np.flatnonzero(missing) if rows is None else rows[missing.take(rows)]
        if not len(todo):
            return
        todo = distinct([todo]) if rows is not None and len(todo) > 1 else todo
        if part == "ranks":
            todo = todo[np.argsort(self.lengths[todo], kind="stable")]
        work = getattr(self, f"_work_out_{part}")
        blocks = slices_by_cost(self.lengths[todo] + 1, _CELLS_PER_BLOCK) if len(todo) > 1 else [slice(1)]
        map_blocks(lambda block: work(frozen(todo[block]), request), blocks, threads)
        missing[todo] = False

    def _work_out_summary(self, rows: Array, request: Request) -> None:
        _summarize(self.matrix.indptr, self.matrix.data, rows, self.matrix.shape[1], self._summary)

    def _work_out_ranks(self, rows: Array, request: Request) -> None:
        rank_rows(self.matrix, rows, self.lengths[rows], self._ranks)

    def _work_out_optional(self, rows: Array, request: Request) -> None:
        if request.context_entropy is not None:
            self._optional[rows, f.GENERALITY] = generality(self.matrix[rows], request.context_entropy, request.top)
        else:
            terms = np.empty(self.lengths[rows].max())
            _sum_information(
                self.matrix.indptr, self.matrix.data, rows, self._summary, request.plan, terms, self._optional
            )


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


@device
def _harmonic_tail(k: int, width: int) -> float:
    """Return H_width - H_k: term by term up to 64, and from there by Euler-Maclaurin."""
    x = min(max(k, 64), width)
    total = 0.0
    if width > x:
        a, b, gap = 1 / x, 1 / width, (width - x) / x
        series = 1 / 12 - (a * a + b * b) / 120 + (a**4 + a * a * b * b + b**4) / 252
        total = math.log1p(gap) - gap * b * (0.5 - (a + b) * series)
    for j in range(x, k, -1):
        total += 1 / j
    return total


@kernel
def _summarize(indptr: Array, weights: Array, rows: Array, width: int, summary: Array) -> None:
    for row in rows:
        cells = weights[indptr[row] : indptr[row + 1]]
        bits = np.int64(0)  # Of the heaviest weight, since a loop over integers is vectorized.
        for at in range(len(cells)):
            bits = max(bits, np.int64(np.float64(cells[at]).view(np.int64)))
        heaviest = np.int64(bits).view(np.float64)
        scale = math.ldexp(1.0, min(900, max(-900, -math.frexp(heaviest)[1])))
        # The plain sums are what a pair's sums reach when every feature is shared. The norms also carry what
        # rounding dropped, so that they do not depend on the order of the columns.
        total = squares = total_lost = squares_lost = 0.0
        for weight in cells:
            x = weight * scale
            total_lost += min(total, x) - ((total + x) - max(total, x))
            squares_lost += min(squares, x * x) - ((squares + x * x) - max(squares, x * x))
            total += x
            squares += x * x
        summary[row, f.SCALE], summary[row, f.TOTAL], summary[row, f.SQUARES] = scale, total, squares
        summary[row, f.L1], summary[row, f.L2] = total + total_lost, math.sqrt(squares + squares_lost)
        summary[row, f.TAIL] = _harmonic_tail(len(cells), width)


@kernel
def _sum_information(
    indptr: Array, weights: Array, rows: Array, summary: Array, plan: f.Plan, terms: Array, optional: Array
) -> None:
    for row in rows:
        cells = weights[indptr[row] : indptr[row + 1]]
        scale, gain = summary[row, f.SCALE], f.information_gain(summary[row, f.TOTAL], plan)
        for at in range(len(cells)):
            terms[at] = f.log(1 + cells[at] * scale * gain)
        weighted = plain = 0.0
        for at in range(len(cells)):
            weighted += cells[at] * scale * terms[at]
            plain += terms[at]
        optional[row, f.SELF_INFORMATION] = weighted / summary[row, f.TOTAL] if len(cells) else 0.0
        optional[row, f.LOG_SUM] = plain
