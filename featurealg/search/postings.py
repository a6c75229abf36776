"""The inverted index under search and the join: for each feature, a posting list of the rows that have it.

A posting is a row's *position* in order of length, longest first and otherwise by row. Empty rows have none.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, frozen, is_wide
from featurealg.algebra.support import distinct
from featurealg.runtime.blocks import Array, map_blocks
from featurealg.runtime.jit import device, kernel, prefetch

#: Lists are cut into tiers of about this many positions, so that the sums of one tier stay in the first-level cache.
TIER_ROWS = 2048
#: Tiers also end at these shares of all non-zeros, which makes four classes of ever shorter rows.
_CLASS_ENDS = (0.3, 0.5, 0.8, 1.0)
#: Tiers grow until the average list has this many postings in each, or their starts would outweigh them.
_POSTINGS_PER_START = 4
_CELLS_PER_THREAD = 100_000
_SECONDS_PER_CELL = 3e-8


class Postings(NamedTuple):
    """A posting list for each feature. List 0 is for the features that no row has."""

    rows: Array  # The row at each position.
    tiers: Array  # The position at which each tier begins, and the end of the last.
    classes: Array  # The same for each class, as a tier.
    runs: Array  # The same for each run of rows of one length, as a position.
    starts: Array  # With T tiers, tier t of list n begins at `starts[n * T + t]` in `positions`.
    positions: Array
    columns: Array  # In a wide space, the columns that have a list; otherwise empty, and each column has one.

    @property
    def list_starts(self) -> Array:
        """Where each list begins, and the end of the last."""
        return self.starts[:: len(self.tiers) - 1]

    def lists_of(self, columns: Array) -> Array:
        """Return the number of each column's list."""
        if len(self.columns):
            at = np.minimum(np.searchsorted(self.columns, columns), len(self.columns) - 1)
            return np.where(self.columns[at] == columns, at + 1, 0)
        return np.where(columns < len(self.list_starts) - 2, columns.astype(np.int64) + 1, 0)

    def rows_with(self, column: int) -> Array:
        """Return the rows that have a feature, longest first."""
        number, starts = self.lists_of(np.array([column]))[0], self.list_starts
        return np.asarray(self.rows[self.positions[starts[number] : starts[number + 1]]])


@device
def span(postings: Postings, number: int, first: int, stop: int) -> tuple[int, int]:
    """Return where a list has its postings of some tiers."""
    at = number * (len(postings.tiers) - 1)
    return np.int64(postings.starts[at + first]), np.int64(postings.starts[at + stop])  # type: ignore[return-value]


def invert(matrix: Matrix, threads: int = 1) -> Postings:
    """Return the inverted index of a matrix that has some non-zero."""
    lengths = np.diff(matrix.indptr)
    shortfall = lengths.max() - lengths
    rows = np.argsort(shortfall.astype(np.min_scalar_type(shortfall.max())), kind="stable")  # By radix, if small.
    rows = frozen(rows[: np.count_nonzero(lengths)].astype(np.uint32))
    lengths = lengths[rows]
    runs = np.flatnonzero(np.diff(lengths, prepend=0, append=0))
    columns = (distinct([matrix.indices]) if is_wide(matrix) else np.empty(0)).astype(np.int64)
    width = len(columns) or matrix.shape[1]

    class_ends = np.append(0, np.searchsorted(np.cumsum(lengths), np.multiply(_CLASS_ENDS, matrix.nnz)) + 1)
    cuts = max(1, min(len(rows) // TIER_ROWS, matrix.nnz // (_POSTINGS_PER_START * width)))
    tiers = np.union1d(class_ends, np.arange(cuts) * len(rows) // cuts)

    compiled = _write_postings.pays(_SECONDS_PER_CELL * matrix.nnz, _count_postings)
    threads = min(threads, 1 + matrix.nnz // _CELLS_PER_THREAD)
    indptr, lists = frozen(matrix.indptr.astype(np.int32, copy=False)), cell_lists(matrix, columns)
    starts, positions = np.zeros((width + 1) * (len(tiers) - 1) + 1, np.uint32), np.empty(matrix.nnz, _type(len(rows)))
    if compiled:
        _fill_compiled(indptr, lists, rows, tiers, starts, positions, threads)
    else:
        _fill_by_scipy(indptr, lists, rows, tiers, starts, positions)
    classes = np.searchsorted(tiers, class_ends)
    return Postings(*map(frozen, (rows, tiers, classes, runs, starts, positions, columns)))


def cell_lists(matrix: Matrix, columns: Array) -> Array:
    """Return each non-zero's list, less one."""
    lists = np.searchsorted(columns, matrix.indices) if len(columns) else matrix.indices
    return frozen(lists.astype(np.int32, copy=False).view(np.uint32))


def _type(n_rows: int) -> type[np.unsignedinteger[Any]]:
    return np.uint16 if n_rows <= 2**16 else np.uint32


def _fill_by_scipy(indptr: Array, lists: Array, rows: Array, tiers: Array, starts: Array, positions: Array) -> None:
    n_tiers = len(tiers) - 1
    shape = len(indptr) - 1, len(starts[::n_tiers]) - 2
    by_list = sparse.csr_array((np.ones(len(lists), bool), lists.view(np.int32), indptr), shape)[rows].tocsc()
    positions[:] = by_list.indices
    keys = np.repeat(np.arange(1, shape[1] + 1) * n_tiers, np.diff(by_list.indptr))
    keys += np.repeat(np.arange(n_tiers), np.diff(tiers))[positions]
    starts[1:] = np.cumsum(np.bincount(keys, minlength=len(starts) - 1))


def _fill_compiled(
    indptr: Array, lists: Array, rows: Array, tiers: Array, starts: Array, positions: Array, threads: int
) -> None:
    """Count, then fill. Tiers have their own stretches of every list, so each can be done on any thread."""
    n_tiers = len(tiers) - 1
    by_tier = starts[n_tiers:-1].reshape(-1, n_tiers).T

    def count(tier: int) -> None:
        counts = np.zeros(by_tier.shape[1], np.uint32)
        _count_postings(indptr, lists, rows, int(tiers[tier]), int(tiers[tier + 1]), counts)
        starts[n_tiers + tier + 1 :: n_tiers] = counts

    def write(tier: int) -> None:
        _write_postings(indptr, lists, rows, int(tiers[tier]), int(tiers[tier + 1]), by_tier[tier].copy(), positions)

    map_blocks(count, range(n_tiers), threads)
    np.cumsum(starts, out=starts)
    map_blocks(write, range(n_tiers), threads)


@device
def fetch_ahead(indptr: Array, lists: Array, rows: Array, position: int) -> None:
    """Start loading the rows that come after a position, which lie at random in memory."""
    if position + 16 < len(rows):
        prefetch(indptr, np.int64(rows[position + 16]))
        prefetch(lists, np.int64(indptr[rows[position + 8]]))
        prefetch(lists, np.int64(indptr[rows[position + 8]]) + 15)


@kernel(seconds=0.2)
def _count_postings(indptr: Array, lists: Array, rows: Array, first: int, stop: int, counts: Array) -> None:
    for position in range(first, stop):
        fetch_ahead(indptr, lists, rows, position)
        for cell in range(indptr[rows[position]], indptr[rows[position] + 1]):
            counts[lists[np.uint64(cell)]] += 1


@kernel(seconds=0.2)
def _write_postings(indptr: Array, lists: Array, rows: Array, first: int, stop: int, ends: Array, out: Array) -> None:
    for position in range(first, stop):
        fetch_ahead(indptr, lists, rows, position)
        for cell in range(indptr[rows[position]], indptr[rows[position] + 1]):
            number = lists[np.uint64(cell)]
            out[ends[number]] = position
            ends[number] += 1
