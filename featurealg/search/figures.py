"""What upper bounds read of some rows: figures for each row, and values for each non-zero or posting."""

import math

import numpy as np

from featurealg.algebra.canonical import Matrix, frozen
from featurealg.measures import bounds_upper as upper
from featurealg.measures import factors as f
from featurealg.measures.bounds import Settings
from featurealg.measures.requests import Request
from featurealg.measures.rows import Rows, harmonic_numbers
from featurealg.runtime.blocks import Array, slices_by_cost
from featurealg.runtime.jit import kernel
from featurealg.runtime.lazy import lazy
from featurealg.search.postings import Postings, cell_lists

_CELLS_PER_STEP = 2**24
_NORMS = {upper.L1_WEIGHT: f.L1, upper.L2_WEIGHT: f.L2}


def settings_of(request: Request) -> Settings:
    normalize = request.normalize if request.measure.depends_on_scale else None
    return Settings(normalize, request.smoothing, request.alpha, request.width, request.of_counts)


class RowFigures:
    """The `Figures` of some rows, in the order given. Each is worked out when it is first read."""

    def __init__(self, rows: Rows, order: Array | slice, settings: Settings) -> None:
        self.rows, self._order, self._divisor = rows, order, _NORMS.get(settings.weight, f.SCALE)
        self._least: dict[int, Array] = {}

    def _summary(self, column: int) -> Array:
        return self.rows.summary[:, column][self._order]

    @lazy
    def size(self) -> Array:
        return frozen(np.diff(self.rows.indptr)[self._order].astype(np.float64))

    @lazy
    def zero(self) -> Array:
        return frozen(np.zeros(len(self.size)))

    @lazy
    def total(self) -> Array:
        with np.errstate(invalid="ignore"):  # An empty row has no norm, and is no candidate.
            return frozen(self._summary(f.TOTAL) / self._summary(self._divisor))

    @lazy
    def length(self) -> Array:
        return frozen(self._summary(f.L2) / self._summary(f.SCALE))

    @lazy
    def tail(self) -> Array:
        return frozen(self._summary(f.TAIL))

    @lazy
    def self_information(self) -> Array:
        return frozen(self.rows.optional[self._order, f.SELF_INFORMATION])

    @lazy
    def log_sum(self) -> Array:
        return frozen(self.rows.optional[self._order, f.LOG_SUM])

    @lazy
    def less_log_sum(self) -> Array:
        return frozen(-self.log_sum)

    @lazy
    def generality(self) -> Array:
        return frozen(self.rows.optional[self._order, f.GENERALITY])

    def least_by_tier(self, figure: Array, tiers: Array) -> Array:
        """Return the least value in each tier of one of the figures above."""
        if id(figure) not in self._least:
            # A stored index may end in empty tiers.
            self._least[id(figure)] = frozen(np.minimum.reduceat(np.append(figure, np.inf), tiers[:-1]))
        return self._least[id(figure)]


def cell_values(rows: Rows, kind: int, cells: Array | slice = slice(None), owners: Array | None = None) -> Array:
    """Return one kind of value of every non-zero, or of some, whose rows are `owners`."""
    if kind == upper.WEIGHT:
        return rows.weights[cells]
    lengths = rows.indptr[1:] - rows.indptr[:-1]

    def by_cell(by_row: Array) -> Array:
        return np.repeat(by_row, lengths) if owners is None else by_row[owners]

    if kind in _NORMS:
        return np.asarray(
            rows.weights[cells] * by_cell(rows.summary[:, f.SCALE]) / by_cell(rows.summary[:, _NORMS[kind]])
        )
    above, tied = (rows.ranks[cells, column].astype(np.int64) for column in (f.ABOVE, f.TIED))
    if kind == upper.RELEVANCE:
        return np.asarray(1 - (above + (tied + 1) / 2) / by_cell(lengths + 1))
    return np.asarray(np.sqrt(tie_sums(above, tied)[0]))


def tie_sums(above: Array, tied: Array) -> tuple[Array, Array]:
    """Return s and t such that a hit's expected precision is (c + 1) s + (m - 1) t.

    Its block of ties has m hits, and c come before the block. So s is the expected 1 / rank.
    """
    s, t, at = 1 / (above + 1), np.zeros(len(above)), np.flatnonzero(tied > 1)
    if len(at):
        above, n = above[at], tied[at]
        harmonic = harmonic_numbers(int((above + n).max()))
        coarse, fine = (harmonic[above + n] - harmonic[above]).T  # See `factors.block_sums`.
        s[at], t[at] = (coarse + fine) / n, ((n - (above + 1) * coarse) - (above + 1) * fine) / (n - 1) / n
    return s, t


def posted_values(matrix: Matrix, rows: Rows, postings: Postings, kind: int) -> Array:
    """Return one kind of value of each posting, as the first 16 bits of a float32, rounded up."""
    lists, lengths = cell_lists(matrix, postings.columns), np.diff(matrix.indptr)[postings.rows]
    values, ends = np.empty(matrix.nnz, np.uint16), postings.list_starts[1:-1].copy()
    harmonic, norm = harmonic_numbers(int(lengths[0])), _NORMS.get(kind, f.SCALE)
    for step in slices_by_cost(lengths, _CELLS_PER_STEP):
        post_values.for_steps(3 * matrix.nnz)(rows, lists, postings.rows[step], harmonic, kind, norm, ends, values)
    return frozen(values)


@kernel(seconds=0.4)
def post_values(
    rows: Rows, lists: Array, chosen: Array, harmonic: Array, kind: int, norm: int, ends: Array, out: Array
) -> None:
    for row in chosen:
        first, stop = rows.indptr[row], rows.indptr[row + 1]
        scale = rows.summary[row, f.SCALE] / rows.summary[row, norm]
        for at in range(first, stop):
            cell = np.uint64(at)
            if kind < upper.RELEVANCE:
                value = rows.weights[cell] * scale
            else:
                above, tied = np.int64(rows.ranks[cell, f.ABOVE]), np.int64(rows.ranks[cell, f.TIED])
                if kind == upper.RELEVANCE:
                    value = 1 - (above + (tied + 1) / 2) / (stop - first + 1)
                else:
                    end = above + tied
                    value = math.sqrt(
                        (harmonic[end, 0] - harmonic[above, 0] + (harmonic[end, 1] - harmonic[above, 1])) / tied
                    )
            out[ends[lists[cell]]] = (np.float32(value).view(np.uint32) + 0xFFFF) >> 16
            ends[lists[cell]] += 1
