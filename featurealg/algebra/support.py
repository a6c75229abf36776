"""Sets of features."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np

from featurealg.algebra.canonical import frozen, index_type
from featurealg.algebra.labels import Labels, ProductLabels, make_labels, shared_features
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_integer
from featurealg.runtime.errors import InputError, UnknownRowError
from featurealg.runtime.limits import MAX_PRODUCT_NONZEROS, MAX_WIDTH, check_limit


class Support:
    """An immutable set of column numbers: the features of a vector.

    It has the operators of a set (`| & - ^ <= < >= > == len in`) and iterates in ascending order.

    Parameters
    ----------
    columns : iterable of int
    width : int
        The number of columns of the space.
    features : sequence of str, optional
        The name of each of the `width` columns.

    Examples
    --------
    >>> Support([0, 2], 4) <= Support([0, 1, 2], 4)
    True
    """

    __slots__ = ("_columns", "_features")

    def __init__(self, columns: Iterable[int], width: int, features: Iterable[str] | None = None) -> None:
        width = check_integer("width", width, 0)
        check_limit("width", width, MAX_WIDTH, "Number the features that occur.")
        self._features = make_labels(features, width, "features")
        self._columns = frozen(np.unique(check_positions(list(columns), width, "column")).astype(index_type(width)))

    @classmethod
    def _of(cls, columns: Array, features: Labels) -> Self:
        support = cls.__new__(cls)
        support._columns = frozen(columns.astype(index_type(len(features)), copy=False))
        support._features = features
        return support

    @property
    def columns(self) -> Array:
        """The column numbers, ascending."""
        return self._columns

    @property
    def width(self) -> int:
        """The number of columns of the space."""
        return len(self._features)

    @property
    def labels(self) -> list[str]:
        """The names of the features, in column order."""
        return [self._features[column] for column in self]

    def product(self, other: "Support") -> "Support":
        """Return the Cartesian product (Eq 12). The pair (i, j) is column `i * other.width + j`."""
        if not isinstance(other, Support):
            raise InputError("product takes a support; use vector.support.")
        features = ProductLabels(self._features, other._features)
        check_product_size(len(self) * len(other))
        return self._of(np.add.outer(self._columns.astype(np.int64) * other.width, other._columns).ravel(), features)

    def _combine(self, other: "Support", operation: Any) -> "Support":
        if not isinstance(other, Support):
            return NotImplemented
        features = shared_features(self._features, other._features)
        return self._of(operation(self._columns, other._columns), features)

    def __or__(self, other: "Support") -> "Support":
        return self._combine(other, lambda a, b: distinct([a, b]))

    def __and__(self, other: "Support") -> "Support":
        return self._combine(other, lambda a, b: np.intersect1d(a, b, assume_unique=True))

    def __sub__(self, other: "Support") -> "Support":
        return self._combine(other, lambda a, b: np.setdiff1d(a, b, assume_unique=True))

    def __xor__(self, other: "Support") -> "Support":
        return self._combine(other, lambda a, b: np.setxor1d(a, b, assume_unique=True))

    def __le__(self, other: "Support") -> bool:
        return not self - other if isinstance(other, Support) else NotImplemented

    def __lt__(self, other: "Support") -> bool:
        return self <= other and len(self) < len(other)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, set | frozenset):
            return set(self) == other
        if not isinstance(other, Support):
            return NotImplemented
        return self.width == other.width and np.array_equal(self._columns, other._columns)

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __len__(self) -> int:
        return len(self._columns)

    def __iter__(self) -> Iterator[int]:
        yield from self._columns.tolist()

    def __contains__(self, feature: object) -> bool:
        column = self._features.find(feature) if isinstance(feature, str) else feature
        if not isinstance(column, int | np.integer) or not 0 <= column < self.width:
            return False
        at = np.searchsorted(self._columns, column)
        return bool(at < len(self) and self._columns[at] == column)

    def __repr__(self) -> str:
        shown = [self._features[c] if self._features.named else c for c in self._columns[:10].tolist()]
        more = f", ... {len(self):,} in all" if len(self) > 10 else ""
        return f"Support([{', '.join(map(repr, shown))}{more}], width={self.width})"


#: Wrap sorted, distinct columns without a check, for the other layers.
wrap_support = Support._of


def distinct(parts: list[Array]) -> Array:
    """Return the non-negative numbers in some arrays, ascending. It is several times as fast as `np.unique`."""
    columns = np.sort(np.concatenate(parts))
    return np.asarray(columns[np.diff(columns, prepend=-1) > 0])


def check_positions(given: Any, length: int, what: str = "row") -> Array:
    """Return row or column numbers as int64, if all of them are in range."""
    positions = np.asarray(given)
    if positions.size and positions.dtype.kind not in "iu":
        raise InputError(f"{what} numbers must be integers; got {positions.dtype}.")
    if positions.size and not (positions.min() >= 0 and positions.max() < length):
        bad = positions.min() if positions.min() < 0 else positions.max()
        raise UnknownRowError(f"{what} {bad} is out of range. Use a number from 0 to {length - 1}.")
    return positions.astype(np.int64, copy=False)


def check_product_size(nonzeros: int) -> None:
    """Refuse a tensor product that would not fit in memory."""
    remedy = "Prune the vectors, or keep fewer contexts with top_contexts."
    check_limit("non-zeros of a tensor product", nonzeros, MAX_PRODUCT_NONZEROS, remedy)


def restricted_union(supports: Iterable[Support], gates: Iterable[object]) -> Support:
    """Return the union of `supports[i]` where `gates[i]` is true (Eq 16).

    Examples
    --------
    >>> restricted_union([Support([0], 3), Support([1], 3), Support([2], 3)], [True, False, True])
    Support([0, 2], width=3)
    """
    if isinstance(gates, Support) or not isinstance(gates, Iterable):
        raise InputError("gates are truth values, one for each support: [i in gate for i in range(gate.width)].")
    supports, gates = list(supports), list(gates)
    if not all(isinstance(support, Support) for support in supports):
        raise InputError("restricted_union takes supports; use vector.support.")
    if len(supports) != len(gates) or not supports:
        raise InputError(
            f"got {len(supports)} supports and {len(gates)} gates. Give at least one support, and a gate for each."
        )
    features = supports[0]._features
    for support in supports:
        features = shared_features(features, support._features)
    chosen = [support.columns for support, gate in zip(supports, gates, strict=True) if gate]
    return Support._of(distinct([np.empty(0, np.int64), *chosen]), features)
