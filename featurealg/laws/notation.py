"""Short names that let a law read like its formula."""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

from featurealg.algebra.support import Support
from featurealg.algebra.vector import Vector, features_of, wrap_vector
from featurealg.runtime.blocks import Array

Words: TypeAlias = list[Vector]
ANY_SIGN = "weights of any sign"
#: Ways to move columns, as functions of their numbers and the width.
COLUMN_ORDERS: dict[str, Callable[[Array, int], Array]] = {
    "reversed": lambda columns, width: width - 1 - columns,
    "evens first": lambda columns, width: columns // 2 + columns % 2 * ((width + 1) // 2),
}


def vec(*weights: float) -> Vector:
    return Vector(weights)


def array(*weights: Any) -> Array:
    """Return a read-only dense array, for weights that a Vector would refuse."""
    dense = np.array(weights, np.float64)
    dense.flags.writeable = False
    return dense


def features(dense: Any) -> set[int]:
    """Return F of a dense array."""
    return set(np.flatnonzero(dense).tolist())


def union(supports: Iterable[Support]) -> Support:
    return functools.reduce(operator.or_, supports)


def intersection(supports: Iterable[Support]) -> Support:
    return functools.reduce(operator.and_, supports)


def meets(u: Vector, v: Vector) -> bool:
    return bool(u.support & v.support)


def within(u: Vector, v: Vector) -> bool:
    """Return u ⊑ v."""
    return u.width == v.width and u.support <= v.support


def implies(premise: object, conclusion: object) -> bool:
    return not premise or bool(conclusion)


def close(u: Vector, v: Vector, rounding: float = 1e-12) -> bool:
    """Say whether two vectors have the same features, and the same weights but for rounding."""
    return u.support == v.support and np.allclose(u.weights, v.weights, rtol=rounding, atol=0)


def near(*scores: float) -> bool:
    """Say whether scores are equal but for rounding."""
    return all(math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12) for a, b in itertools.pairwise(scores))


def reordered(u: Vector, order: str) -> Vector:
    """Return a vector with its weights in other columns."""
    columns = COLUMN_ORDERS[order](u.support.columns.astype(np.int64), u.width)
    ascending = np.argsort(columns)
    return wrap_vector(columns[ascending], u.weights[ascending], features_of(u))


def of_any_sign(product: Callable[..., Vector], *factors: Array) -> Array:
    """Apply a product that is linear in each factor to signed arrays, by way of their positive and negative parts.

    A Vector refuses negative weights, so this is how the library's own code is run on them.
    """
    terms = (
        math.prod(signs)
        * product(*(np.maximum(s * factor, 0) for s, factor in zip(signs, factors, strict=True))).to_numpy()
        for signs in itertools.product((1, -1), repeat=len(factors))
    )
    return np.asarray(sum(terms))


def dense_rows(vectors: Iterable[Vector]) -> Array:
    return np.array([vector.to_numpy() for vector in vectors])
