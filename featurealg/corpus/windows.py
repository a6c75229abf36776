"""Counting the contexts around occurrences, in a stream of row numbers with -1 at each sentence end."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, check_shape
from featurealg.algebra.labels import Names
from featurealg.corpus.accumulator import Tally
from featurealg.corpus.contexts import Contexts, Survey
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError
from featurealg.runtime.jit import device, kernel, prefetch

WHOLE_SENTENCE = 2**31


@dataclass(frozen=True)
class Windows(Contexts):
    """A word's contexts are the words within `window` places of it, or for None in its sentence."""

    window: int | None
    symmetric = True

    def remembered(self) -> dict[str, Any]:
        return {"window": self.window}

    def tally(self, survey: Survey, words: Names) -> Tally:
        reach = min(self.window or WHOLE_SENTENCE, WHOLE_SENTENCE)
        return _LowerTriangle(survey.rows(words), len(words), (len(words), len(words)), reach)


class _LowerTriangle(Tally):
    """The counts are symmetric, so only half of them are kept until the end."""

    def count(self, codes: Array) -> Matrix:
        size = self.shape[0]
        spans, reaches = np.ones(size, np.int64), np.full(size, self.reach)
        return count_contexts(codes, codes, spans, reaches, size, lower_triangle=True)

    def finish(self, counts: Matrix, words: Names, min_count: int) -> tuple[Matrix, Names]:
        if not counts.nnz:
            raise InputError("the corpus has no two kept words in one window. Give running text, or lower min_count.")
        upper = counts.T.tocsr()  # Transposing sorts the columns, faster than a sort would.
        lower = upper.T.tocsr()
        filled = np.flatnonzero(np.diff(upper.indptr))
        starts = upper.indptr[filled]
        upper.data[starts[upper.indices[starts] == filled]] = 0  # The diagonal is in both.
        return sparse.csr_array(lower + upper), words


def count_contexts(
    tokens: Array, rows: Array, spans: Array, reaches: Array, width: int, *, lower_triangle: bool = False
) -> Matrix:
    """Return, unsorted, how often each token below `width` is near an occurrence of each row.

    An occurrence of `rows[p]` starts at token p, unless that is no row's number. It is `spans[row]` tokens long,
    and sees `reaches[row]` tokens on each side.
    """
    starts, places = np.zeros(len(spans) + 1, np.int64), np.empty(len(rows), np.int32)
    _sort_by_row.for_steps(2 * len(rows))(rows, starts, places)
    longest_sentence = np.diff(np.flatnonzero(tokens < 0), prepend=-1).max()
    seen = np.diff(starts) * np.minimum(2 * reaches, longest_sentence)
    room = int(np.minimum(seen, np.arange(1, width + 1) if lower_triangle else width).sum())
    check_shape(len(spans), room)
    out = (np.zeros(len(spans) + 1, np.int32), np.empty(room, np.int32), np.empty(room))
    tally = (np.zeros(width + 1, np.int64), np.empty(width + 2, np.uint32))
    _count.for_steps(2 * int(seen.sum()) + len(spans))(
        tokens, starts, places, spans, reaches, lower_triangle, tally, out
    )
    for array in out[1:]:
        array.resize(out[0][-1], refcheck=False)
    return sparse.csr_array(out[::-1], shape=(len(spans), width))


@kernel
def _sort_by_row(rows: Array, starts: Array, places: Array) -> None:
    n_rows = len(starts) - 1
    for row in rows:
        if 0 <= row < n_rows:
            starts[row] += 1
    for row in range(n_rows):
        starts[row + 1] += starts[row]
    for place in range(len(rows) - 1, -1, -1):
        if 0 <= rows[place] < n_rows:
            starts[rows[place]] -= 1
            places[starts[rows[place]]] = place


@kernel
def _count(
    tokens: Array,
    starts: Array,
    places: Array,
    spans: Array,
    reaches: Array,
    lower_triangle: bool,
    tally: tuple[Array, Array],
    out: tuple[Array, Array, Array],
) -> None:
    (counts, touched), (indptr, columns, totals) = tally, out
    filled = 0
    for row in range(len(spans)):
        n, span, reach = 0, spans[row], reaches[row]
        for at in range(starts[row], starts[row + 1]):
            place, ahead = places[at], np.int64(places[min(at + 12, starts[-1] - 1)])
            prefetch(tokens, ahead - 5)
            prefetch(tokens, ahead + 5)
            n = _tally(tokens, place - 1, -1, min(reach, place), counts, touched, n)
            n = _tally(tokens, place + span, 1, reach, counts, touched, n)
        last = row if lower_triangle else len(counts) - 2
        for column in touched[:n]:
            if column <= last:
                columns[filled], totals[filled] = column, counts[column]
                filled += 1
            counts[column] = 0
        indptr[row + 1] = filled


@device
def _tally(tokens: Array, first: int, step: int, reach: int, counts: Array, touched: Array, n: int) -> int:
    for distance in range(reach):
        token = tokens[np.uint64(first + step * distance)]
        if token < 0:
            break
        # The last count takes every word that is not a context.
        column = np.uint64(min(token, len(counts) - 1))
        touched[np.uint64(n)] = column
        n += counts[column] == 0
        counts[column] += 1
    return n
