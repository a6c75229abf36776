"""Ranking the weights of each row, by sorting integers.

A key is a weight's leading bits above its position, so numpy's vectorized sort gives the order with no argsort.
Weights that agree in those bits get a second look.
"""

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.measures.factors import ABOVE, TIED
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel

#: Up to this length, 32-bit keys tell nearly all of a row's weights apart, and they sort twice as fast.
_LONGEST_FOR_SHORT_KEYS = 2**13
_MOVES_PER_CELL = 8


def rank_rows(matrix: Matrix, rows: Array, lengths: Array, ranks: Array) -> None:
    """Fill in `ranks` for the cells of some rows, which are in order of length."""
    indptr, bits = matrix.indptr, matrix.data.view(np.uint64)  # Positive floats are in the order of their bits.
    while len(rows):
        # Rows of like length are padded to a rectangle.
        n = int(np.searchsorted(lengths, 1.25 * lengths[0] + 8, "right"))
        longest, unsorted = int(lengths[n - 1]), np.zeros(n, bool)
        keys = np.empty((n, longest), np.uint32 if longest <= _LONGEST_FOR_SHORT_KEYS else np.uint64)
        low, in_order = max(longest - 1, 1).bit_length(), np.empty(longest, np.uint64)
        _pack(indptr, bits, rows[:n], low, keys)
        keys.sort(axis=1)
        _rank(indptr, bits, rows[:n], low, keys, in_order, ranks, unsorted)
        for line in np.flatnonzero(unsorted).tolist():
            keys[line, : lengths[line]] = np.argsort(~bits[indptr[rows[line]] : indptr[rows[line] + 1]])
            _rank(indptr, bits, rows[line : line + 1], low, keys[line:], in_order, ranks, unsorted)
        rows, lengths = rows[n:], lengths[n:]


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


@kernel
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
