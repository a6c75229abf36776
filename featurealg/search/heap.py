"""A heap of the best rows so far. A higher score wins, and then a lower row.

It is always full: until there are enough hits it holds stand-ins, which have the least score that may be a hit.
"""

from typing import NamedTuple

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device


class Heap(NamedTuple):
    """Scores and their rows, with the worst at the root."""

    scores: Array
    rows: Array


@device
def _beats(score: float, row: int, other_score: float, other_row: int) -> bool:
    return score > other_score or (score == other_score and row < other_row)


@device
def fill(heap: Heap, score: float, row: int) -> None:
    """Replace all that the heap holds with stand-ins."""
    heap.scores[:] = score
    heap.rows[:] = row


@device
def admits(heap: Heap, score: float, row: int) -> bool:
    """Say whether a row with this score would be a hit."""
    return _beats(score, row, heap.scores[0], heap.rows[0])


@device
def offer(heap: Heap, score: float, row: int) -> None:
    """Put a row in the place of the worst, if it is better."""
    if admits(heap, score, row):
        _sink(heap, len(heap.rows), score, row)


@device
def _sink(heap: Heap, size: int, score: float, row: int) -> None:
    """Put a row in the root's place."""
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and _beats(
            heap.scores[child], heap.rows[child], heap.scores[child + 1], heap.rows[child + 1]
        ):
            child += 1
        if _beats(heap.scores[child], heap.rows[child], score, row):
            break
        heap.scores[at], heap.rows[at] = heap.scores[child], heap.rows[child]
        at = child
    heap.scores[at], heap.rows[at] = score, row


@device
def sort(heap: Heap) -> None:
    """Put the rows in order, best first."""
    for last in range(len(heap.rows) - 1, 0, -1):
        score, row = heap.scores[last], heap.rows[last]
        heap.scores[last], heap.rows[last] = heap.scores[0], heap.rows[0]
        _sink(heap, last, score, row)
