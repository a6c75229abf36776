"""Composing vectors: element-wise, by tensor product, and by contraction."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy import sparse

from featurealg.algebra import weighting
from featurealg.algebra.canonical import as_numeric, look_up, owned_csr, tidy
from featurealg.algebra.elementwise import check_range
from featurealg.algebra.labels import Labels, Names, make_labels, shared_features
from featurealg.algebra.operators import OPERATORS, on_vectors
from featurealg.algebra.sources import named_columns
from featurealg.algebra.space import Space
from featurealg.algebra.vector import Vector, as_vector
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

COMPOSITIONS = tuple(OPERATORS)


def compose(
    vectors: Iterable[Any], how: str | Callable[..., Any], *, normalize: str | None = None, **options: Any
) -> Vector:
    """Compose word vectors into a phrase vector.

    Parameters
    ----------
    vectors : iterable of Vector or 1-D array
    how : str, Operator or function of Vectors
        A name in `OPERATORS`, or your own. "add", "max" and "weighted_add" unite the features, "multiply" and
        "min" intersect them, "tensor" pairs them, and "dilation" stretches each word along the words before it.
    normalize : {"l1", "l2"}, optional
        Rescale the result. Products are rescaled at each step, so that long ones stay in range.
    **options
        The operator's own: `alpha` and `beta` for "weighted_add", `stretch` for "dilation".

    Examples
    --------
    >>> compose([[1, 2, 0], [0, 3, 4]], "multiply")
    Vector([0.0, 6.0, 0.0])
    """
    operator = on_vectors(how).with_options(**options)
    if isinstance(vectors, Space | Vector | str) or not isinstance(vectors, Iterable):
        raise InputError(f"compose takes a list of vectors, as in [space['red'], space['car']]; got {vectors!r}.")
    if normalize is None:
        return operator(*vectors)
    words = [as_vector(vector) for vector in vectors]
    unit: Callable[[Vector], Vector] = functools.partial(weighting.normalize, norm=normalize)
    if operator._is_product and words:
        return functools.reduce(lambda phrase, word: unit(operator(phrase, word)), map(unit, words))
    return unit(operator(*words))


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
    if inputs_named := tensor.features if isinstance(tensor, Space) else named_columns(tensor):
        shared_features(make_labels(inputs_named, shape[-1], "features"), arguments[0]._features)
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
    # Numbering only the fibers that occur lets a cube be checked as a matrix is.
    fibers, rows = np.unique(np.stack(entries.coords[:-1]), axis=1, return_inverse=True)
    flat = sparse.coo_array(
        (entries.data, (rows.ravel(), entries.coords[-1])), shape=(fibers.shape[1], array.shape[-1])
    )
    suspect = not np.all((entries.data >= 0) & (entries.data < np.inf))
    names = Names(", ".join(map(str, fiber)) for fiber in fibers.T) if suspect else None
    cells = tidy(owned_csr(flat), names).tocoo()
    return [*fibers[:, cells.row], cells.col], cells.data
