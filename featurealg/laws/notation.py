"""Short names that let a law read like its formula."""

import functools
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

from featurealg.algebra.support import Support
from featurealg.algebra.vector import Vector
from featurealg.runtime.blocks import Array

ANY_SIGN = "weights of any sign"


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


def close(u: Vector, v: Vector) -> bool:
    """Say whether two vectors have the same features, and the same weights but for rounding."""
    return u.support == v.support and np.allclose(u.weights, v.weights, rtol=1e-12, atol=0)


def dense_rows(vectors: Iterable[Vector]) -> Array:
    return np.array([vector.to_numpy() for vector in vectors])
