"""Ranking the weights of each row, by sorting integers.

A key is a weight's leading bits above its position, so numpy's vectorized sort gives the order with no argsort.
Weights that agree in those bits get a second look.
"""

from collections.abc import Callable, Iterator

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.measures.factors import ABOVE, TIED
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel

#: Up to this length, 32-bit keys nearly sort a row, at twice the speed. Longer keys need kernels of their own.
_LONGEST_FOR_SHORT_KEYS = 2**16
_MOVES_PER_CELL = 8


def rectangles(lengths: Array) -> Iterator[slice]:
    """Cut rows that are in order of length into runs of like length, which can be padded to a rectangle."""
    start = 0
    while start < len(lengths):
        stop = int(lengths.searchsorted(int(1.25 * int(lengths[start])) + 8, "right"))
        yield slice(start, stop)
        start = stop


def padded(matrix: Matrix, rows: Array, lengths: Array) -> tuple[Array, Array]:
    """Return some rows' weights as a rectangle padded with zeros, and which of it is theirs."""
    steps = np.arange(max(1, lengths[-1]))
    filled = steps < lengths[:, None]
    cells, weights = (matrix.indptr[rows][:, None] + steps)[filled], np.zeros(filled.shape)
    weights[filled] = matrix.data[cells]
    return weights, filled


def ranker(cells: int) -> Callable[[Matrix, Array, Array, Array], None]:
    """Return what fills in `ranks` for some rows, given in order of length, on a job of so many non-zeros."""
    return rank_in_kernels if _rank.pays(1e-4 + 5e-8 * cells, _pack) else rank_in_numpy


def rank_in_numpy(matrix: Matrix, rows: Array, lengths: Array, ranks: Array) -> None:
    for run in rectangles(lengths):
        weights, filled = padded(matrix, rows[run], lengths[run])
        length = weights.shape[1]
        order = (np.argsort(-weights, axis=1) + np.arange(0, weights.size, length)[:, None])[filled]
        in_order, first = weights.ravel()[order], np.cumsum(lengths[run]) - lengths[run]
        opens = np.append(True, in_order[1:] != in_order[:-1])[: len(order)]
        opens[first[lengths[run] > 0]] = True
        starts = np.flatnonzero(opens)
        tied = np.diff(starts, append=len(order))
        line = order // length
        home = order - line * length + matrix.indptr[rows[run]][line]
        ranks[home, ABOVE], ranks[home, TIED] = np.repeat(starts, tied) - first[line], np.repeat(tied, tied)


def rank_in_kernels(matrix: Matrix, rows: Array, lengths: Array, ranks: Array) -> None:
    indptr, bits = matrix.indptr, matrix.data.view(np.uint64)  # Positive floats are in the order of their bits.
    for run in rectangles(lengths):
        some, sizes = rows[run], lengths[run]
        longest, unsorted = int(sizes[-1]), np.zeros(len(some), bool)
        keys = np.empty((len(some), longest), np.uint32 if longest <= _LONGEST_FOR_SHORT_KEYS else np.uint64)
        low, in_order = max(longest - 1, 1).bit_length(), np.empty(longest, np.uint64)
        _pack(indptr, bits, some, low, keys)
        keys.sort(axis=1)
        _rank(indptr, bits, some, low, keys, in_order, ranks, unsorted)
        for line in unsorted.nonzero()[0].tolist():
            keys[line, : sizes[line]] = np.argsort(~bits[indptr[some[line]] : indptr[some[line] + 1]])
            _rank(indptr, bits, some[line : line + 1], low, keys[line:], in_order, ranks, unsorted)


@kernel
def _pack(indptr: Array, bits: Array, rows: Array, low: int, keys: Array) -> None:
    for line in range(len(rows)):
        cells, row = bits[indptr[rows[line]] : indptr[rows[line] + 1]], keys[line]
        least, most = ~np.uint64(0), np.uint64(0)
        for at in range(len(cells)):
            least, most = min(least, cells[at]), max(most, cells[at])
        dropped, room = np.uint64(0), np.uint64(8 * keys.itemsize - low)
        for step in (32, 16, 8, 4, 2, 1):
            dropped += np.uint64(step * ((most - least) >> room >> (dropped + np.uint64(step - 1)) > 0))
        for at in range(len(cells)):
            row[at] = (most - cells[at]) >> dropped << np.uint64(low) | np.uint64(at)
        row[len(cells) :] = ~np.uint64(0)


@kernel(seconds=1)
def _rank(
    indptr: Array, bits: Array, rows: Array, low: int, keys: Array, in_order: Array, ranks: Array, unsorted: Array
) -> None:
    mask = np.uint64((1 << low) - 1)
    for line in range(len(rows)):
        cells = slice(indptr[rows[line]], indptr[rows[line] + 1])
        order, own, length = keys[line], ranks[cells], cells.stop - cells.start
        if not _settle(bits[cells], order, mask, in_order):
            unsorted[line] = True
            continue
        # Arithmetic stands in for branches, since ties come at random.
        above, previous = 0, np.uint64(0)
        for rank in range(length):
            above, previous = above if in_order[rank] == previous else rank, in_order[rank]
            in_order[rank] = above
        end = following = length
        for rank in range(length - 1, -1, -1):
            above, at = int(np.int64(in_order[np.uint64(rank)])), order[np.uint64(rank)] & mask
            end, following = end if above == following else following, above
            own[at, ABOVE], own[at, TIED] = above, end - above


@device
def _settle(cells: Array, order: Array, mask: np.uint64, in_order: Array) -> bool:
    """Finish the sort by insertion, with the weights in `in_order`. Give up if that would be slow."""
    moves, lightest = _MOVES_PER_CELL * len(cells), ~np.uint64(0)
    for rank in range(len(cells)):
        key = order[rank]
        in_order[rank] = weight = cells[key & mask]
        if weight > lightest:
            at = rank
            while at and in_order[at - 1] < weight:
                in_order[at], order[at] = in_order[at - 1], order[at - 1]
                at -= 1
            in_order[at], order[at] = weight, key
            moves -= rank - at
            if moves < 0:
                return False
        lightest = min(lightest, weight)
    return True
