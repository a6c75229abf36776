"""Validation: any matrix becomes float64 CSR, sorted, positive and finite, or is refused."""

import copy
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import sparse

from featurealg.algebra.labels import Labels
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError, NegativeWeightError, NumericalError
from featurealg.runtime.limits import MAX_NONZEROS, MAX_ROWS, MAX_WIDTH, check_limit

Matrix: TypeAlias = Any  # A scipy.sparse.csr_array; scipy ships no types.
Negative: TypeAlias = Literal["raise", "clip", "split"]


def index_type(width: int) -> type[np.signedinteger[Any]]:
    """Return the type of the column numbers, which depends on the width alone so that operands agree."""
    return np.int32 if width < 2**31 else np.int64


def frozen(array: Array) -> Array:
    """Return a contiguous read-only view. Kernels are compiled for these alone."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def check_shape(rows: int, nonzeros: int) -> None:
    """Refuse a matrix that is too large to be a space."""
    check_limit("rows", rows, MAX_ROWS, "Split the matrix by rows.")
    check_limit("non-zeros", nonzeros, MAX_NONZEROS, "Prune the matrix, or split it by rows.")


def assemble(weights: Array, indices: Array, indptr: Array, width: int) -> Matrix:
    """Wrap arrays that are already canonical, without copying, and make them read-only."""
    check_shape(len(indptr) - 1, len(weights))
    matrix = copy.copy(_EMPTY)  # scipy's constructor would take ten times as long as a small kernel.
    matrix._shape = (len(indptr) - 1, width)
    matrix.data = frozen(weights)
    matrix.indices = frozen(indices.astype(index_type(width), copy=False))
    matrix.indptr = frozen(indptr.astype(index_type(width), copy=False))
    return matrix


_EMPTY = sparse.csr_array((1, 1))
_EMPTY.has_canonical_format = True


def as_numeric(values: Any) -> Any:
    """Return a sparse or dense array of real numbers, which may share memory with `values`."""
    if np.ma.is_masked(values):
        raise InputError("the array has masked entries. Say what they are worth, such as with .filled(0).")
    try:
        array = values if sparse.issparse(values) else np.asarray(values)
    except ValueError as error:
        raise InputError("the rows have unequal widths. Pad them with zeros.") from error
    if array.dtype.kind not in "biuf":
        raise InputError(
            f"weights must be real numbers in a scipy sparse or dense array; got {type(values).__name__} of "
            f"{array.dtype}. To use a word, look it up first, as in space['dog']."
        )
    return array


def owned_csr(values: Any) -> Matrix:
    """Copy any 2-D array to float64 CSR, not yet tidied."""
    array = as_numeric(values)
    if array.ndim != 2:
        raise InputError(f"expected a 2-D matrix with a row for each word; got shape {array.shape}.")
    check_shape(array.shape[0], array.nnz if sparse.issparse(array) else 0)
    if not sparse.issparse(array):
        # scipy has no float16, nor arrays of the other byte order.
        return sparse.csr_array(array if array.dtype in (bool, np.float32) else _to_float64(array))
    try:
        if array.format in ("csr", "csc", "bsr"):
            array = copy.copy(array)
            array.indices, array.indptr = array.indices.copy(), array.indptr.copy()
            array.data = _to_float64(array.data, own=True)
            array.check_format(full_check=True)
            return sparse.csr_array(array)
        array = array.tocoo()
        # Convert before duplicates are summed, or int8 would wrap around.
        return sparse.csr_array((_to_float64(array.data, own=True), array.coords), shape=array.shape)
    except NumericalError:
        raise
    except ValueError as error:
        raise InputError(f"the sparse matrix is malformed: {error}. Rebuild it from its entries.") from error


def canonical_row(array: Any) -> Matrix:
    """Return a 1-D array, or one row, as a canonical matrix."""
    width = array.shape[-1]
    if not sparse.issparse(array):  # Users' operators return these by the thousand, and scipy takes long to start.
        cells = np.asarray(array).ravel()
        columns = np.flatnonzero(cells)
        weights = _to_float64(cells[columns])
        if not len(weights) or (weights.min() > 0 and weights.max() < np.inf):
            return assemble(weights, columns, np.array([0, len(columns)]), width)
    return tidy(owned_csr(array if array.ndim == 2 else array.reshape((1, width))))


def _to_float64(array: Array, own: bool = False) -> Array:
    try:
        with np.errstate(over="raise", under="raise"):
            return array.astype(np.float64, copy=own)
    except FloatingPointError as error:
        raise NumericalError(f"{error}: a weight does not fit float64. Rescale the matrix.") from error


def tidy(matrix: Matrix, words: Labels | None = None, negative: Negative = "raise") -> Matrix:
    """Make a CSR matrix that we own canonical. With `negative="split"` it doubles in width."""
    check_choice("value of negative", negative, ("raise", "clip", "split"))
    matrix.data = _to_float64(matrix.data)
    matrix.sum_duplicates()
    weights = matrix.data
    if weights.size and not (weights.min() > 0 and weights.max() < np.inf):
        _refuse_first(matrix, ~np.isfinite(weights), words)
        if negative == "raise":
            _refuse_first(matrix, weights < 0, words)
        elif negative == "clip":
            weights[weights < 0] = 0
        matrix.eliminate_zeros()
    if negative != "split":
        return assemble(matrix.data, matrix.indices, matrix.indptr, matrix.shape[1])
    check_limit("the width, once each sign has its own feature", 2 * matrix.shape[1], MAX_WIDTH, "Use negative='clip'.")
    columns = 2 * matrix.indices.astype(np.int64) + (matrix.data < 0)
    return assemble(np.abs(matrix.data), columns, matrix.indptr, 2 * matrix.shape[1])


def _refuse_first(matrix: Matrix, bad: Array, words: Labels | None) -> None:
    if not bad.any():
        return
    at = int(bad.argmax())
    row = int(np.searchsorted(matrix.indptr, at, "right")) - 1
    name = repr(words[row]) if words is not None and words.named else row
    place = f"row {name}, column {matrix.indices[at]} is {matrix.data[at]:g}"
    if not np.isfinite(matrix.data[at]):
        raise InputError(f"{place}. Weights must be finite; replace or drop NaN and infinite entries.")
    raise NegativeWeightError(
        f"{place}. Inclusion needs non-negative weights. Where a space is made or loaded, negative='clip' "
        "(--negative clip) drops negative weights, and 'split' gives each sign its own feature."
    )


def keep_cells(matrix: Matrix, keep: Array, weights: Array | None = None) -> Matrix:
    """Return the non-zeros of a canonical matrix where `keep` is true, with new `weights` if given."""
    kept = np.flatnonzero(keep)
    values = matrix.data if weights is None else weights
    return assemble(values[kept], matrix.indices[kept], np.searchsorted(kept, matrix.indptr), matrix.shape[1])


def per_cell(matrix: Matrix, per_row: Array) -> Array:
    """Repeat each row's value for each of its non-zeros."""
    return np.repeat(per_row, np.diff(matrix.indptr))


def reduce_rows(operation: np.ufunc, matrix: Matrix, cells: Array) -> Array:
    """Reduce one value for each non-zero to one for each row; an empty row gets 0."""
    result = np.zeros(matrix.shape[0])
    filled = np.flatnonzero(np.diff(matrix.indptr))
    result[filled] = operation.reduceat(cells, matrix.indptr[filled])
    return result


def look_up(columns: Array, values: Array, wanted: Array) -> Array:
    """Return the value at each `wanted` column of a sparse row, and 0 where it has none."""
    at = np.searchsorted(columns, wanted)
    return np.where(np.append(columns, -1)[at] == wanted, np.append(values, 0)[at], 0)


def is_wide(matrix: Matrix) -> bool:
    """Say whether an array as wide as the matrix would be out of proportion to it."""
    return bool(matrix.shape[1] > max(matrix.nnz, 2**20))
