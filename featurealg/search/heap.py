"""Binary heaps of scores and rows, in two arrays. The root is the worst: the lowest score, and of those the last row.

The heap of hits is always full: until there are enough it holds stand-ins, which have the least score that may be
a hit. A queue of candidates, best first, is a heap of negated bounds and rows.
"""

from typing import TypeAlias

import numpy as np

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device

Row: TypeAlias = int | np.int64


@device
def beats(score: float, row: Row, other_score: float, other_row: Row) -> bool | np.bool_:
    return (score > other_score) | ((score == other_score) & (row < other_row))


@device
def sink(scores: Array, rows: Array, size: int, score: float, row: Row) -> None:
    """Put a row in the root's place, in a heap of `size`."""
    at, child, one = np.uint64(0), np.uint64(1), np.uint64(1)
    while np.int64(child) < size:
        if np.int64(child) + 1 < size:
            child += np.uint64(beats(scores[child], rows[child], scores[child + one], rows[child + one]))
        if beats(scores[child], rows[child], score, row):
            break
        scores[at], rows[at] = scores[child], rows[child]
        at, child = child, child + child + one
    scores[at], rows[at] = score, row


@device
def push(scores: Array, rows: Array, size: int, score: float, row: Row) -> None:
    """Add a row to a heap of `size`."""
    at = np.uint64(size)
    while at:
        parent = (at - np.uint64(1)) >> np.uint64(1)
        if not beats(scores[parent], rows[parent], score, row):
            break
        scores[at], rows[at] = scores[parent], rows[parent]
        at = parent
    scores[at], rows[at] = score, row


def sort_hits(scores: Array, rows: Array) -> None:
    """Put the heap of hits on each line in order, best first."""
    order = np.lexsort((rows, -scores))
    lines = np.arange(len(rows))[:, None]
    scores[:], rows[:] = scores[lines, order], rows[lines, order]
