"""Element-wise composition of rows, by merging their sorted columns."""

from typing import Any

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, check_shape, frozen
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import NumericalError
from featurealg.runtime.jit import device, kernel

ELEMENTWISE = ("add", "max", "multiply", "min")
_ADD, _MAX, _MULTIPLY, _MIN = range(4)
_LONGEST_FOLD = 16
_SMALLEST_NORMAL = float(np.finfo(np.float64).tiny)


def compose_rows(matrix: Matrix, rows: Array, starts: Array, how: str) -> Matrix:
    """Return a row for each phrase p, composed of `rows[starts[p]:starts[p + 1]]` of a canonical matrix."""
    operator = ELEMENTWISE.index(how)
    lengths = (matrix.indptr[rows + 1] - matrix.indptr[rows]).astype(np.int64)
    unites = operator <= _MAX
    room = np.add.reduceat(lengths, starts[:-1]) if unites else lengths[starts[:-1]]
    check_shape(len(room), int(room.sum()))
    # One spare cell, since the merges write before they know whether to keep.
    size, longest = int(room.sum()) + 1, int(room.max(initial=0)) + 1
    columns, weights = np.empty(size, matrix.indices.dtype), np.empty(size)
    indptr = np.zeros(len(starts), np.int64)
    source = (matrix.indptr, matrix.indices, matrix.data)
    spare = (np.empty(longest, columns.dtype), np.empty(longest))
    compose = _compose.for_steps(3 * lengths.sum() + 5 * len(rows))
    compose(source, frozen(rows), frozen(starts), operator, (indptr, columns, weights), spare)
    for array in (columns, weights):
        array.resize(indptr[-1], refcheck=False)
    if operator in (_ADD, _MULTIPLY):
        check_range(weights, how)
    return assemble(weights, columns, indptr, matrix.shape[1])


def in_rounds(compose: Any, matrix: Matrix, rows: Array, starts: Array) -> Matrix:
    """Return `compose(matrix, rows, starts)` for an associative kernel, whose one long fold would be quadratic."""
    while (lengths := np.diff(starts)).max() > _LONGEST_FOLD:
        within = np.arange(len(rows)) - np.repeat(starts[:-1], lengths)
        cuts = np.append(np.flatnonzero(within % _LONGEST_FOLD == 0), len(rows))
        matrix, rows, starts = compose(matrix, rows, cuts), np.arange(len(cuts) - 1), np.searchsorted(cuts, starts)
    return compose(matrix, rows, starts)


def check_range(weights: Array, operation: str) -> None:
    """Raise if a result is infinite, or holds the zero or NaN that an underflow leaves."""
    if weights.size and not (weights.min() > 0 and weights.max() < np.inf):
        fault = "overflow" if weights.min() > 0 else "underflow"
        raise NumericalError(
            f"{fault} in {operation}: a weight leaves the range of float64, which would change the features. "
            "Rescale the vectors, or compose with normalize='l2'."
        )


@kernel(seconds=1.5)
def _compose(
    source: tuple[Array, Array, Array],
    rows: Array,
    starts: Array,
    operator: int,
    out: tuple[Array, Array, Array],
    spare: tuple[Array, Array],
) -> None:
    indptr, indices, data = source
    for phrase in range(len(starts) - 1):
        columns, weights = out[1][out[0][phrase] :], out[2][out[0][phrase] :]
        n = 0
        for word in range(starts[phrase], starts[phrase + 1]):
            start, stop = indptr[rows[word]], indptr[rows[word] + 1]
            if word == starts[phrase]:
                n = _copy(indices[start:stop], data[start:stop], columns, weights)
            elif operator <= _MAX:
                _copy(columns[:n], weights[:n], spare[0], spare[1])
                n = _unite(spare[0][:n], spare[1], indices[start:stop], data[start:stop], operator, columns, weights)
            else:
                n = _intersect(columns[:n], weights, indices[start:stop], data[start:stop], operator, spare)
        out[0][phrase + 1] = out[0][phrase] + n


@device
def _copy(columns: Array, weights: Array, to_columns: Array, to_weights: Array) -> int:
    for at in range(len(columns)):
        to_columns[at] = columns[at]
        to_weights[at] = weights[at]
    return len(columns)


@device
def _kept(weight: float, keep: bool) -> np.float64:
    """Return the weight or 0, by masking its bits."""
    return np.int64(np.float64(weight).view(np.int64) & -np.int64(keep)).view(np.float64)


@device
def _unite(a: Array, x: Array, b: Array, y: Array, operator: int, columns: Array, weights: Array) -> int:
    # Arithmetic stands in for branches, which would be mispredicted half of the time.
    i = j = n = np.uint64(0)
    while i < np.uint64(len(a)) and j < np.uint64(len(b)):
        from_a, from_b = a[i] <= b[j], b[j] <= a[i]
        first, second = _kept(x[i], from_a), _kept(y[j], from_b)
        columns[n] = min(a[i], b[j])
        weights[n] = first + second if operator == _ADD else max(first, second)
        i += np.uint64(from_a)
        j += np.uint64(from_b)
        n += np.uint64(1)
    n += np.uint64(_copy(a[i:], x[i:], columns[n:], weights[n:]))
    return int(np.int64(n)) + _copy(b[j:], y[j:], columns[n:], weights[n:])


@device
def _intersect(a: Array, x: Array, b: Array, y: Array, operator: int, spare: tuple[Array, Array]) -> int:
    """Narrow (a, x) in place to the columns that it shares with (b, y)."""
    at_a, other = spare
    i = j = n = np.uint64(0)
    while i < np.uint64(len(a)) and j < np.uint64(len(b)):
        first, second = a[i], b[j]
        at_a[n], other[n] = i, y[j]
        n += np.uint64(first == second)
        i += np.uint64(first <= second)
        j += np.uint64(second <= first)
    for shared in range(np.int64(n)):
        own = x[at_a[shared]]
        weight = least = min(own, other[shared])
        if operator == _MULTIPLY:
            weight = own * other[shared]
            # Marked and not raised, since a later word may drop the feature anyway.
            if weight < _SMALLEST_NORMAL and weight < least:
                weight = np.nan
        a[shared], x[shared] = a[at_a[shared]], weight
    return int(np.int64(n))
