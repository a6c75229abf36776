"""Scoring a small job with no compiler: numpy finds the shared features, and Python runs the measure's function."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from featurealg.measures import factors as f
from featurealg.measures.calling import U_RANKS, U_WEIGHTS, V_RANKS, V_WEIGHTS, Row
from featurealg.measures.requests import Request
from featurealg.measures.rows import Rows, harmonic_numbers
from featurealg.runtime.blocks import Array, ranges, slices_by_cost

_CELLS_PER_BLOCK = 2**22
#: A table of every column of the held rows is quicker than a binary search, up to so many entries for each look-up.
_ENTRIES_PER_LOOKUP = 16


def score_uncompiled(u: Rows, left: Array, v: Rows, right: Array, request: Request, width: int) -> Array:
    """Return the score of row `left[p]` of u against row `right[p]` of v, for each p. The rows must be prepared."""
    assert request.formula is not None
    function, arguments, reads = request.formula.function, request.arguments, request.reads
    sizes, scores = _lengths(u, left) + _lengths(v, right), []
    for block in slices_by_cost(sizes + 1, _CELLS_PER_BLOCK):
        i, j = left[block], right[block]
        counts, in_u, in_v = _match(u, i, v, j, width) if request.matched else (0 * i, i[:0], j[:0])
        premises = _rows(u, i, counts, in_u, reads & U_WEIGHTS, reads & U_RANKS, request)
        hypotheses = _rows(v, j, counts, in_v, reads & V_WEIGHTS, reads & V_RANKS, request)
        scores += [function(*pair, *arguments) for pair in zip(premises, hypotheses, strict=True)]
    return np.array(scores, np.float64)


def _lengths(rows: Rows, numbers: Array) -> Array:
    return np.asarray(rows.indptr[numbers + 1] - rows.indptr[numbers], np.int64)


def _match(u: Rows, left: Array, v: Rows, right: Array, width: int) -> tuple[Array, Array, Array]:
    """Return how many features each pair shares, and the cells of those on each side, in column order."""
    if _lengths(u, left).sum() <= _lengths(v, right).sum():
        return _look_up(u, left, v, right, width)
    counts, in_v, in_u = _look_up(v, right, u, left, width)
    return counts, in_u, in_v


def _look_up(streamed: Rows, numbers: Array, held: Rows, others: Array, width: int) -> tuple[Array, Array, Array]:
    """Look for each feature of the `streamed` rows in its pair's `held` row, by a key of that row and the column."""
    distinct, places = np.unique(others, return_inverse=True) if len(others) > 1 else (others, np.zeros(1, np.int64))
    lengths, held_lengths = _lengths(streamed, numbers), _lengths(held, distinct)
    cells, held_cells = ranges(streamed.indptr[numbers], lengths), ranges(held.indptr[distinct], held_lengths)
    wanted, keys = streamed.indices[cells].astype(np.int64), held.indices[held_cells].astype(np.int64)
    if len(distinct) * width >= 2**63:
        columns = np.unique(np.concatenate([wanted, keys]))
        wanted, keys, width = columns.searchsorted(wanted), columns.searchsorted(keys), len(columns)
    wanted += np.repeat(places * width, lengths)
    keys += np.repeat(np.arange(len(distinct)) * width, held_lengths)
    if len(distinct) * width <= _ENTRIES_PER_LOOKUP * len(wanted):
        table = np.full(len(distinct) * width, -1, np.int32)
        table[keys] = np.arange(len(keys))
        at: Array = table[wanted]
        found = np.flatnonzero(at >= 0)
    else:
        at = keys.searchsorted(wanted)
        found = np.flatnonzero(np.append(keys, -1)[at] == wanted)
    ends = found.searchsorted(np.cumsum(lengths))
    return ends - np.append(0, ends[:-1]), cells[found], held_cells[at[found]]


def _rows(
    rows: Rows, numbers: Array, counts: Array, cells: Array, weighed: int, ranked: int, request: Request
) -> Iterator[Row]:
    """Return one side of each pair. What the measure has not said that it reads is None."""
    starts, lengths, summary = rows.indptr[numbers], _lengths(rows, numbers), rows.summary[numbers].T
    ends, longest, same = np.cumsum(counts).tolist(), int(lengths.max()), itertools.repeat
    whole = rows.weights.view(np.uint8).data.cast("d")  # By way of bytes, in case the buffer is not aligned.
    spans = list(map(slice, [0, *ends], ends))

    def cut(values: Array) -> Iterable[Any]:
        # Indexing a memoryview gives Python's own numbers, which are several times quicker than numpy's.
        return map(values.data.__getitem__, spans)

    fields = zip(
        cut(rows.weights[cells]) if weighed else same(None),
        cut(rows.ranks[cells, f.ABOVE]) if ranked else same(None),
        cut(rows.ranks[cells, f.TIED]) if ranked else same(None),
        cut(cells - np.repeat(starts, counts)),
        map(whole.__getitem__, map(slice, starts.tolist(), (starts + lengths).tolist())),
        *summary[[f.SCALE, f.TOTAL, f.SQUARES]].tolist(),
        same(0.0) if request.norm == f.RAW else summary[request.norm].tolist(),
        summary[f.TAIL].tolist(),
        rows.optional[numbers].tolist() if request.smoothing or not request.matched else same(None),
        same(request.width),
        same(np.empty(3 * longest + 1).data),
        same({}),
        same(harmonic_numbers(longest).data if ranked else None),
        strict=False,
    )
    return map(tuple.__new__, same(Row), fields)
