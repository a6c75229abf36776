"""Sparse non-negative vectors."""

import numbers
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from featurealg.algebra.canonical import (
    Matrix,
    as_numeric,
    assemble,
    canonical_row,
    frozen,
    index_type,
    look_up,
)
from featurealg.algebra.elementwise import check_range, compose_rows
from featurealg.algebra.labels import Labels, make_labels, shared_features
from featurealg.algebra.sources import named_columns
from featurealg.algebra.support import Support
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_integer, check_number
from featurealg.runtime.display import printable
from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit


class Vector:
    """An immutable sparse vector of non-negative weights.

    `u + v`, `u * v`, `u / v`, `u | v` (max) and `u & v` (min) are element-wise, and `u @ v` is the dot product.
    `2 * u`, `u / 2` and `u ** 2` change the weights and keep the features. `u <= v` is dominance, and inclusion
    is `u.support <= v.support`.

    Parameters
    ----------
    values : 1-D array, or sparse or dense array of shape (1, D)
    features : sequence of str, optional
        The names of the D columns.

    Examples
    --------
    >>> u = Vector([2, 0, 1], features=["bark", "purr", "fur"])
    >>> (u * Vector([0, 1, 3])).top()
    [('fur', 3.0)]
    """

    __slots__ = ("_columns", "_context_entropy", "_features", "_weights")
    __array_ufunc__ = None  # So that numpy scalars defer to __rmul__.

    def __init__(self, values: Any, features: Iterable[str] | None = None) -> None:
        array = as_numeric(values.to_scipy() if isinstance(values, Vector) else values)
        if array.ndim not in (1, 2) or array.shape[:-1] not in ((), (1,)):
            raise InputError(f"a vector is 1-D or one row; got shape {array.shape}. For several rows, use Space.")
        matrix = canonical_row(array)
        self._columns: Array = matrix.indices
        self._weights: Array = matrix.data
        self._features = make_labels(
            named_columns(values) if features is None else features, matrix.shape[1], "features"
        )
        self._context_entropy: Array | None = None

    @classmethod
    def _of(cls, columns: Array, weights: Array, features: Labels, context_entropy: Array | None = None) -> Self:
        """Wrap arrays that are already canonical."""
        vector = cls.__new__(cls)
        vector._columns = frozen(columns.astype(index_type(len(features)), copy=False))
        vector._weights = frozen(weights)
        vector._features, vector._context_entropy = features, context_entropy
        return vector

    def _reweighted(self, weights: Array, operation: str) -> "Vector":
        check_range(weights, operation)
        return self._of(self._columns, weights, self._features, self._context_entropy)

    def _matrix(self) -> Matrix:
        return assemble(self._weights, self._columns, np.array([0, len(self._weights)]), self.width)

    @property
    def width(self) -> int:
        """The number of columns, D."""
        return len(self._features)

    @property
    def support(self) -> Support:
        """The set of columns whose weight is not zero."""
        return Support._of(self._columns, self._features)

    @property
    def weights(self) -> Array:
        """The non-zero weights, in the order of `support`."""
        return self._weights

    def top(self, n: int = 10) -> list[tuple[str, float]]:
        """Return the `n` heaviest features, as (label, weight)."""
        order = np.argsort(-self._weights, kind="stable")[: check_integer("n", n, 0)]
        return [(self._features[self._columns[at]], float(self._weights[at])) for at in order]

    def to_scipy(self) -> Matrix:
        """Return a copy as a 1 x D `csr_array`."""
        return self._matrix().copy()

    def to_numpy(self) -> Array:
        """Return a copy as a dense array of shape (D,)."""
        check_limit("the width of a dense vector", self.width, MAX_DENSE_CELLS, "Use to_scipy.")
        dense = np.zeros(self.width)
        dense[self._columns] = self._weights
        return dense

    def without(self, other: "Vector | Support") -> "Vector":
        """Return the weights on the features that `other` lacks.

        Examples
        --------
        >>> Vector([2, 0, 1]).without(Vector([0, 1, 3]))
        Vector([2.0, 0.0, 0.0])
        """
        if not isinstance(other, Vector | Support):
            raise InputError(f"a Vector's without takes a Vector or a Support; got {type(other).__name__}.")
        features = shared_features(self._features, other._features)
        kept = ~np.isin(self._columns, other._columns, assume_unique=True, kind="sort")
        return self._of(self._columns[kept], self._weights[kept], features, self._context_entropy)

    def _weights_of(self, other: "Vector") -> Array:
        """Return the other vector's weight on each of this one's features."""
        shared_features(self._features, other._features)
        return look_up(other._columns, other._weights, self._columns)

    def __add__(self, other: "Vector") -> "Vector":
        return elementwise([self, other], "add") if isinstance(other, Vector) else NotImplemented

    def __radd__(self, other: int) -> "Vector":
        # So that `sum` works.
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __or__(self, other: "Vector") -> "Vector":
        return elementwise([self, other], "max") if isinstance(other, Vector) else NotImplemented

    def __and__(self, other: "Vector") -> "Vector":
        return elementwise([self, other], "min") if isinstance(other, Vector) else NotImplemented

    def __matmul__(self, other: "Vector") -> float:
        if not isinstance(other, Vector):
            return NotImplemented
        theirs = self._weights_of(other)
        shared = theirs > 0
        with np.errstate(all="ignore"):
            dot = (self._weights[shared] * theirs[shared]).sum(keepdims=True)
        check_range(dot[: shared.sum()], "a dot product")
        return float(dot[0])

    def __truediv__(self, other: "Vector | float") -> "Vector":
        if not isinstance(other, Vector | numbers.Real):
            return NotImplemented
        if isinstance(other, Vector):
            divisors: Array | float = self._weights_of(other)
            remedy = "u / v needs v to have every feature of u; divide u.without(u.without(v)) to drop the others."
        else:
            divisors, remedy = check_number("the divisor of a vector", other, 0), "Test the divisor first."
        if len(self._weights) and not np.all(divisors):
            raise InputError(f"a weight is divided by zero. {remedy}")
        with np.errstate(all="ignore"):
            return self._reweighted(self._weights / divisors, "a division")

    def __pow__(self, power: float) -> "Vector":
        if not isinstance(power, numbers.Real):
            return NotImplemented
        with np.errstate(all="ignore"):
            return self._reweighted(self._weights ** check_number("the power of a vector", power, 0), "a power")

    def __array_function__(self, function: Any, _types: Any, arguments: Any, keywords: Any) -> Any:
        # Left to itself, numpy takes a Vector for one number, and np.dot would be the element-wise product.
        if len(arguments) == 2 and not keywords and all(isinstance(each, Vector) for each in arguments):
            if function in (np.dot, np.inner, np.vdot):
                return arguments[0] @ arguments[1]
            if function is np.array_equal:
                return arguments[0] == arguments[1]
        raise TypeError(
            f"numpy's {function.__name__} does not take a Vector. Use u @ v, compose([u, v], 'tensor'), "
            "u.weights or u.to_numpy()."
        )

    def __mul__(self, other: "Vector | float") -> "Vector":
        if isinstance(other, Vector):
            return elementwise([self, other], "multiply")
        if not isinstance(other, numbers.Real):
            return NotImplemented
        if check_number("the factor of a vector", other, 0) == 0:
            return self._of(self._columns[:0], self._weights[:0], self._features, self._context_entropy)
        with np.errstate(all="ignore"):
            return self._reweighted(self._weights * float(other), "rescaling")

    __rmul__ = __mul__

    def __le__(self, other: "Vector") -> bool:
        return elementwise([self, other], "min") == self if isinstance(other, Vector) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vector):
            return NotImplemented
        return self.support == other.support and np.array_equal(self._weights, other._weights)

    def __hash__(self) -> int:
        return hash((self.width, self._columns.tobytes(), self._weights.tobytes()))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._columns, self._weights, self._features, self._context_entropy)

    def __repr__(self) -> str:
        if self.width <= 12 and not self._features.named:
            return f"Vector({self.to_numpy().tolist()})"
        shown = ", ".join(f"{printable(label)}: {weight:.3g}" for label, weight in self.top(5))
        more = ", ..." if len(self._weights) > 5 else ""
        return f"<Vector with {len(self._weights):,} of {self.width:,} features: {{{shown}{more}}}>"


# The other layers' ways in. They are not methods, so that they stay out of the public class.
wrap_vector = Vector._of
reweighted = Vector._reweighted


def features_of(source: Vector | Support) -> Labels:
    """Return the labels of all the columns."""
    return source._features


def as_vector(values: Any) -> Vector:
    """Return `values` if it is a Vector, and otherwise make one."""
    return values if isinstance(values, Vector) else Vector(values)


def common_columns(vectors: Sequence[Vector]) -> tuple[Labels, Array | None]:
    """Return the features and context entropies of vectors, which must be of one space."""
    features, entropy = vectors[0]._features, vectors[0]._context_entropy
    for vector in vectors[1:]:
        features = shared_features(features, vector._features)
        entropy = vector._context_entropy if entropy is None else entropy
    return features, entropy


def stack(vectors: Sequence[Vector]) -> Matrix:
    """Return vectors of one width as the rows of a canonical matrix."""
    return assemble(
        np.concatenate([vector._weights for vector in vectors]),
        np.concatenate([vector._columns for vector in vectors]),
        np.cumsum([0, *(len(vector._weights) for vector in vectors)]),
        vectors[0].width,
    )


def elementwise(vectors: Sequence[Vector], how: str) -> Vector:
    """Fold vectors with "add", "multiply", "min" or "max"."""
    features, entropy = common_columns(vectors)
    row = compose_rows(stack(vectors), np.arange(len(vectors)), np.array([0, len(vectors)]), how)
    return Vector._of(row.indices, row.data, features, entropy)
