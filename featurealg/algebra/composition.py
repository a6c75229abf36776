"""Composing vectors: element-wise, by tensor product, and by contraction."""

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from featurealg.algebra import weighting
from featurealg.algebra.canonical import as_numeric, look_up, owned_csr, tidy
from featurealg.algebra.elementwise import check_range
from featurealg.algebra.labels import Labels, Names, ProductLabels, shared_features
from featurealg.algebra.space import Space
from featurealg.algebra.support import Support, check_product_size
from featurealg.algebra.vector import Vector, as_vector, elementwise
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError

COMPOSITIONS = ("add", "multiply", "min", "max", "tensor")


def compose(vectors: Iterable[Any], how: str, *, normalize: str | None = None) -> Vector:
    """Compose word vectors into a phrase vector.

    Parameters
    ----------
    vectors : iterable of Vector or 1-D array
    how : {"add", "multiply", "min", "max", "tensor"}
        Add and max unite the features, multiply and min intersect them, and tensor pairs them.
    normalize : {"l1", "l2"}, optional
        Rescale the result. Products are rescaled at each step, so that long ones stay in range.

    Examples
    --------
    >>> compose([[1, 2, 0], [0, 3, 4]], "multiply")
    Vector([0.0, 6.0, 0.0])
    """
    check_choice("composition", how, COMPOSITIONS)
    words = [as_vector(vector) for vector in vectors]
    if not words:
        raise InputError("there is nothing to compose. Give at least one vector.")
    if normalize is None:
        return _tensor(words) if how == "tensor" else elementwise(words, how)
    unit: Callable[[Vector], Vector] = functools.partial(weighting.normalize, norm=normalize)
    if how == "multiply":
        return functools.reduce(lambda phrase, word: unit(phrase * word), map(unit, words))
    return unit(compose(map(unit, words) if how == "tensor" else words, how))


def _tensor(words: Sequence[Vector]) -> Vector:
    features = functools.reduce(ProductLabels, [word._features for word in words])
    size = math.prod(len(word.weights) for word in words)
    check_product_size(size)
    if size == 0:  # The other factors could still be too large to multiply out.
        return Vector._of(np.empty(0, np.int64), np.empty(0), features)
    if len(words) == 1:
        return words[0]
    with np.errstate(all="ignore"):
        weights = functools.reduce(np.multiply.outer, [word.weights for word in words]).ravel()
    check_range(weights, "a tensor product")
    return Vector._of(functools.reduce(Support.product, [word.support for word in words]).columns, weights, features)


def contract(tensor: Any, *vectors: Any) -> Vector:
    """Apply a matrix or a cube to its arguments, with axes as in Eq 20.

    Parameters
    ----------
    tensor : Space, or sparse or dense array
        A matrix of shape (output, input), or a cube of shape (subject, output, object).
    *vectors : Vector or 1-D array
        The input of a matrix, or the subject and the object of a cube.

    Examples
    --------
    >>> contract([[1, 0], [2, 0], [0, 5]], [3, 0])
    Vector([3.0, 6.0, 0.0])
    """
    array = tensor.matrix if isinstance(tensor, Space) else as_numeric(tensor)
    arguments = [as_vector(vector) for vector in vectors]
    shape = tuple(int(length) for length in array.shape)
    if (len(shape), len(arguments)) not in ((2, 1), (3, 2)):
        raise InputError(
            f"got a tensor of shape {shape} and {len(arguments)} vectors. "
            "A matrix takes one vector, and a cube takes a subject and an object."
        )
    output, inputs = (0, (1,)) if len(shape) == 2 else (1, (0, 2))
    for axis, vector in zip(inputs, arguments, strict=True):
        if vector.width != shape[axis]:
            raise InputError(
                f"unequal widths: axis {axis} of the tensor of shape {shape} meets a vector of width {vector.width}. "
                "The axes are (output, input) or (subject, output, object)."
            )
    if isinstance(tensor, Space):
        shared_features(tensor.features, arguments[0]._features)
    coordinates, terms = _entries(array)
    live = np.ones(len(terms), bool)
    with np.errstate(all="ignore"):
        for axis, vector in zip(inputs, arguments, strict=True):
            factors = look_up(vector.support.columns, vector.weights, coordinates[axis])
            live &= factors > 0
            terms = terms * factors
        columns, slots = np.unique(coordinates[output][live], return_inverse=True)
        weights = np.bincount(slots, terms[live], len(columns)).astype(np.float64)
    check_range(weights, "a contraction")
    return Vector._of(columns, weights, tensor.words if isinstance(tensor, Space) else Labels(shape[output]))


def _entries(array: Any) -> tuple[list[Array], Array]:
    """Return the coordinates and checked weights of a tensor's non-zeros, whatever the length of its axes."""
    if not sparse.issparse(array):
        array = sparse.coo_array(array.astype(np.float64))
    entries = array.tocoo()
    # Numbering only the fibers that occur lets a cube go through the same door as a matrix.
    fibers, rows = np.unique(np.stack(entries.coords[:-1]), axis=1, return_inverse=True)
    flat = sparse.coo_array(
        (entries.data, (rows.ravel(), entries.coords[-1])), shape=(fibers.shape[1], array.shape[-1])
    )
    suspect = not np.all((entries.data >= 0) & (entries.data < np.inf))
    names = Names(", ".join(map(str, fiber)) for fiber in fibers.T) if suspect else None
    cells = tidy(owned_csr(flat), names).tocoo()
    return [*fibers[:, cells.row], cells.col], cells.data
