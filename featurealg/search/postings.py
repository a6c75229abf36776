"""The inverted index: for each feature, the rows that have it, and what a walk needs of each.

Rows are numbered by their *place* in order of length, longest first and otherwise by row. Empty rows have none.
"""

import math
from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import Matrix, frozen, is_wide
from featurealg.algebra.support import distinct
from featurealg.measures import factors as f
from featurealg.measures.rows import Rows, harmonic_numbers
from featurealg.runtime.blocks import Array, slices_by_cost
from featurealg.runtime.jit import device, kernel, prefetch

# The values that a cell has: its weight, as it is or in a row of unit norm; APinc's relevance; the root of its
# expected 1 / rank; and the two sums of its block of ties, over their number.
WEIGHT, L1_WEIGHT, L2_WEIGHT, RELEVANCE, ROOT, BEFORE, BESIDE = range(7)
WEIGHT_UNDER = {f.RAW: WEIGHT, f.L1: L1_WEIGHT, f.L2: L2_WEIGHT}
#: A posting holds the first 16 bits of a float32, rounded up. That is too much by less than this share.
EXCESS = 2.0**-7
#: Each list is cut into tiers of places. These are the shares of all non-zeros at which the tiers end.
TIER_ENDS = (0.3, 0.5, 0.8, 1.0)
TIERS = len(TIER_ENDS)
_CELLS_PER_STEP = 2**24


class Postings(NamedTuple):
    """A list of places for each feature. List 0 is for the features that no row has."""

    rows: Array  # The row at each place.
    tiers: Array  # The place at which each tier begins, and the end of the last.
    runs: Array  # The same for each run of rows of one length.
    starts: Array  # Tier t of list c begins at `starts[c * TIERS + t]` in `places`.
    places: Array
    columns: Array  # In a wide space, the columns that have a list; otherwise empty, and each column has one.

    def lists_of(self, columns: Array) -> Array:
        """Return the number of each column's list."""
        if len(self.columns):
            at = np.minimum(np.searchsorted(self.columns, columns), len(self.columns) - 1)
            return np.where(self.columns[at] == columns, at + 1, 0)
        return np.where(columns < len(self.starts) // TIERS - 1, columns.astype(np.int64) + 1, 0)


def invert(matrix: Matrix) -> Postings:
    """Return the postings of a matrix that has some non-zero."""
    lengths = np.diff(matrix.indptr)
    shortfall = lengths.max() - lengths
    rows = np.argsort(shortfall.astype(np.min_scalar_type(shortfall.max())), kind="stable")  # By radix, if small.
    rows = frozen(rows[: np.count_nonzero(lengths)].astype(np.uint32))
    lengths = lengths[rows]
    tiers = np.append(0, np.searchsorted(np.cumsum(lengths), np.multiply(TIER_ENDS, matrix.nnz)) + 1)
    runs = np.flatnonzero(np.diff(lengths, prepend=0, append=0))
    columns = (distinct([matrix.indices]) if is_wide(matrix) else np.empty(0)).astype(np.int64)
    lists, indptr = _lists(matrix, columns), frozen(matrix.indptr.astype(np.int32, copy=False))

    tier_of = np.zeros(matrix.shape[0], np.uint8)
    tier_of[rows] = np.repeat(np.arange(TIERS, dtype=np.uint8), np.diff(tiers))
    starts = np.zeros(((len(columns) or matrix.shape[1]) + 1) * TIERS + 1, np.uint32)
    _count(indptr, lists, tier_of, starts[TIERS + 1 :])
    np.cumsum(starts, out=starts)

    places, ends = np.empty(matrix.nnz, np.uint16 if len(rows) <= 2**16 else np.uint32), starts[TIERS:-1:TIERS].copy()
    for step in slices_by_cost(lengths, _CELLS_PER_STEP):
        _list_places(indptr, lists, rows, step.start, step.stop, ends, places)
    return Postings(*map(frozen, (rows, tiers, runs, starts, places, columns)))


def posted_values(matrix: Matrix, rows: Rows, postings: Postings, kind: int) -> Array:
    """Return one kind of value of each posting."""
    lists, lengths = _lists(matrix, postings.columns), np.diff(matrix.indptr)[postings.rows]
    values, ends = np.empty(matrix.nnz, np.uint16), postings.starts[TIERS:-1:TIERS].copy()
    for step in slices_by_cost(lengths, _CELLS_PER_STEP):
        _list_values(rows, lists, postings.rows[step], harmonic_numbers(int(lengths[0])), kind, ends, values)
    return frozen(values)


def _lists(matrix: Matrix, columns: Array) -> Array:
    """Return each non-zero's list, less one."""
    return frozen(np.searchsorted(columns, matrix.indices).astype(np.int32) if len(columns) else matrix.indices)


@device
def unpacked(value: np.uint16) -> np.float32:
    """Return the number that a posting holds."""
    return np.uint32(np.uint32(value) << np.uint32(16)).view(np.float32)


@device
def _value(kind: int, rows: Rows, row: int, cell: int, harmonic: Array) -> float:
    if kind == WEIGHT:
        return float(rows.weights[cell])
    if kind < RELEVANCE:
        norm = rows.summary[row, f.L1 if kind == L1_WEIGHT else f.L2]
        return float(rows.weights[cell] * rows.summary[row, f.SCALE] / norm)
    above, tied = int(np.int64(rows.ranks[cell, f.ABOVE])), int(np.int64(rows.ranks[cell, f.TIED]))
    if kind == RELEVANCE:
        return f.relevance(above, tied, rows.indptr[row + 1] - rows.indptr[row])
    s, t = f.block_sums(above, tied, harmonic)
    return math.sqrt(s / tied) if kind == ROOT else (s - t if kind == BEFORE else t) / tied


@kernel
def fill_values(rows: Rows, kind: int, harmonic: Array, out: Array) -> None:
    """Write one kind of value of every non-zero."""
    for row in range(len(rows.indptr) - 1):
        for cell in range(rows.indptr[row], rows.indptr[row + 1]):
            out[cell] = _value(kind, rows, row, cell, harmonic)


@kernel
def _count(indptr: Array, lists: Array, tier_of: Array, counts: Array) -> None:
    for row in range(len(tier_of)):
        for number in lists[indptr[row] : indptr[row + 1]]:
            counts[np.int64(number) * TIERS + tier_of[row]] += 1


@kernel
def _list_places(indptr: Array, lists: Array, rows: Array, first: int, stop: int, ends: Array, out: Array) -> None:
    for place in range(first, stop):
        if place + 16 < stop:
            prefetch(indptr, np.int64(rows[place + 16]))
            prefetch(lists, np.int64(indptr[rows[place + 8]]))
        for number in lists[indptr[rows[place]] : indptr[rows[place] + 1]]:
            out[ends[number]] = place
            ends[number] += 1


@kernel
def _list_values(rows: Rows, lists: Array, chosen: Array, harmonic: Array, kind: int, ends: Array, out: Array) -> None:
    for row in chosen:
        for cell in range(rows.indptr[row], rows.indptr[row + 1]):
            bits = np.float32(_value(kind, rows, row, cell, harmonic)).view(np.uint32)
            out[ends[lists[cell]]] = (bits + 0xFFFF) >> 16
            ends[lists[cell]] += 1
