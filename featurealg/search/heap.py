"""A heap of the best rows so far. A higher score wins, and then a lower row."""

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
def offer(heap: Heap, size: int, score: float, row: int) -> int:
    """Add a row if there is room or it beats the worst, and return the new size."""
    if size == len(heap.rows):
        if _beats(score, row, heap.scores[0], heap.rows[0]):
            _sink(heap, size, score, row)
        return size
    at = size
    while at and _beats(heap.scores[(at - 1) // 2], heap.rows[(at - 1) // 2], score, row):
        heap.scores[at], heap.rows[at] = heap.scores[(at - 1) // 2], heap.rows[(at - 1) // 2]
        at = (at - 1) // 2
    heap.scores[at], heap.rows[at] = score, row
    return size + 1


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
def sort(heap: Heap, size: int) -> None:
    """Put the rows in order, best first."""
    for last in range(size - 1, 0, -1):
        score, row = heap.scores[last], heap.rows[last]
        heap.scores[last], heap.rows[last] = heap.scores[0], heap.rows[0]
        _sink(heap, last, score, row)
