"""Hypothesis strategies for vectors, and for pairs and sentences that entail one another by construction.

They are rich in ties and empties, and shrink toward few features of weight 1. Unless told otherwise, all of them
have the same width within one example, so what they draw can be composed and compared.

>>> from hypothesis import given
>>> @given(included_pairs(), vectors())
... def test_multiplying_keeps_inclusion(pair, w):
...     u, v = pair
...     assert (u * w).support <= (v * w).support
>>> test_multiplying_keeps_inclusion()
"""

import functools
import math
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st
from scipy import sparse

from featurealg.algebra.labels import Labels, Names
from featurealg.algebra.space import Space, check_space, wrap_space
from featurealg.algebra.vector import Vector, features_of, stack, wrap_vector
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice, check_integer, check_number
from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import MAX_WIDTH, check_limit

__all__ = ["dominated_pairs", "entailing_sentences", "included_pairs", "spaces", "tensors", "vectors"]

_Size: TypeAlias = int | st.SearchStrategy[int] | None
_Weights: TypeAlias = st.SearchStrategy[float] | None

# Hypothesis mixes the constants of whatever modules are loaded into floats and into integers from 100 up. Only
# smaller integers are drawn here, so that a seed gives the same cases in every program.
_WIDTH = st.shared(st.sampled_from([1, 2, 3, 3, 4, 4, 5, 6, 8]), key="featurealg.width")
_TIED = st.sampled_from([1.0, 2.0, 3.0, 0.5])
_SPREAD = st.sampled_from([1.0, 2.0**-10, 2.0**10, *(2 ** (10 * math.sin(n)) for n in range(1, 90))])
_STYLES = st.sampled_from([st.just(1.0), _TIED, _TIED, _SPREAD, _SPREAD])
_DENSITIES = st.sampled_from([2, 0, 1, 2, 3, 3, 3, 3, 4, 4, 4])  # In quarters.
_QUARTER = st.integers(0, 3)
_DIGIT = st.integers(0, 99)
_DROPPED = st.lists(st.sampled_from([False, False, True]), min_size=1, max_size=5)
_MOST_CELLS = 27


def vectors(width: _Size = None, *, weights: _Weights = None, space: Space | None = None) -> st.SearchStrategy[Vector]:
    """Draw a Vector.

    Parameters
    ----------
    width : int or strategy, optional
        By default from 1 to 8, and the same throughout an example. It may be as large as 2⁶³ - 1.
    weights : strategy of float, optional
        The non-zero weights. By default they lie from 2⁻¹⁰ to 2¹⁰, and are often equal.
    space : Space, optional
        Draw this space's rows instead.
    """
    return _groups(1, width, weights, space).map(lambda group: group[0])


def included_pairs(
    width: _Size = None, *, weights: _Weights = None, space: Space | None = None
) -> st.SearchStrategy[tuple[Vector, Vector]]:
    """Draw (u, v) with F(u) ⊆ F(v). The weights of u may be above v's. The arguments are those of `vectors`.

    Given a space, v is one of its rows, and u is part of that row, with some weights halved or taken from another.
    """
    sentences = entailing_sentences(1, width, weights=weights, space=space)
    return sentences.map(lambda pair: (pair[0][0], pair[1][0]))


def dominated_pairs(
    width: _Size = None, *, weights: _Weights = None, space: Space | None = None
) -> st.SearchStrategy[tuple[Vector, Vector]]:
    """Draw (u, v) with u ≤ v in every column, and often equal in some. The arguments are those of `vectors`."""
    sentences = entailing_sentences(1, width, order="dominance", weights=weights, space=space)
    return sentences.map(lambda pair: (pair[0][0], pair[1][0]))


def entailing_sentences(
    length: _Size = None,
    width: _Size = None,
    *,
    order: str = "inclusion",
    weights: _Weights = None,
    space: Space | None = None,
) -> st.SearchStrategy[tuple[list[Vector], list[Vector]]]:
    """Draw (premise, hypothesis): two lists of Vectors, in which each word entails the one at its place.

    Parameters
    ----------
    length : int or strategy, optional
        The number of words; by default from 1 to 3.
    order : {"inclusion", "dominance"}
    width, weights, space
        As in `vectors`.
    """
    check_choice("order", order, ("inclusion", "dominance"))
    lengths = _sizes("length", length, st.integers(1, 3))
    groups = _groups(lengths.map(lambda n: 2 * n), width, weights, space)

    @st.composite
    def sentences(draw: st.DrawFn) -> tuple[list[Vector], list[Vector]]:
        words = draw(groups)
        hypothesis, others = words[::2], words[1::2]
        narrow = _within if order == "inclusion" else _below
        premise = [narrow(draw, v, other) for v, other in zip(hypothesis, others, strict=True)]
        if space is not None and draw(_QUARTER) == 3:  # In a matrix of tags, no other row has another weight to lend.
            premise = [_kept(u.support.columns, u.weights / 2, features_of(u)) for u in premise]
        return premise, hypothesis

    return sentences()


def spaces(words: _Size = None, width: _Size = None, *, weights: _Weights = None) -> st.SearchStrategy[Space]:
    """Draw a Space whose words are "w0", "w1" and so on.

    Parameters
    ----------
    words : int or strategy, optional
        The number of rows; by default from 1 to 6.
    width, weights
        As in `vectors`.
    """

    def as_rows(rows: list[Vector]) -> Space:
        return wrap_space(stack(rows), Names(f"w{row}" for row in range(len(rows))), Labels(rows[0].width))

    return _groups(_sizes("words", words, st.integers(1, 6)), width, weights, None).map(as_rows)


def tensors(order: _Size = 2, width: _Size = None, *, weights: _Weights = None) -> st.SearchStrategy[Any]:
    """Draw a scipy `coo_array` for `contract`, with every axis as long as the width.

    Parameters
    ----------
    order : int or strategy
        2 for a matrix, or 3 for a cube.
    width, weights
        As in `vectors`.
    """
    orders, widths = _sizes("order", order, st.integers(2, 3)), _sizes("width", width, _WIDTH)

    @st.composite
    def tensor(draw: st.DrawFn) -> Any:
        axes = draw(orders)
        shape = (draw(widths),) * axes
        cells = _vector(draw, math.prod(shape), weights)
        return sparse.coo_array((cells.weights.copy(), np.unravel_index(cells.support.columns, shape)), shape=shape)

    return tensor()


def _sizes(name: str, given: _Size, default: st.SearchStrategy[int]) -> st.SearchStrategy[int]:
    if isinstance(given, st.SearchStrategy):
        return given.map(lambda size: check_integer(name, size))
    return default if given is None else st.just(check_integer(name, given))


def _groups(size: _Size, width: _Size, weights: _Weights, space: Space | None) -> st.SearchStrategy[list[Vector]]:
    """Draw lists of vectors of one width."""
    if space is not None and (width is not None or weights is not None):
        raise InputError("a space gives its own width and weights. Leave out either the space, or those.")
    if space is not None and not len(check_space(space)):
        raise InputError("the space has no rows to draw. Give one with at least one word.")
    if not (weights is None or isinstance(weights, st.SearchStrategy)):
        raise InputError(f"weights is a strategy, such as hypothesis.strategies.floats(1, 2); got {weights!r}.")
    sizes, widths = _sizes("size", size, st.just(1)), _sizes("width", width, _WIDTH)
    any_row = _positions(len(space)) if space is not None else st.nothing()
    # One row recurs throughout an example, so that features are shared even where rows seldom overlap.
    rows = any_row | st.shared(any_row, key=("featurealg.row", id(space)))

    @st.composite
    def group(draw: st.DrawFn) -> list[Vector]:
        if space is not None:
            return [space[draw(rows)] for _ in range(draw(sizes))]
        columns = draw(widths)
        return [_vector(draw, columns, weights) for _ in range(draw(sizes))]

    return group()


@functools.lru_cache(64)
def _positions(length: int) -> st.SearchStrategy[int]:
    """Draw a number below `length`, two digits at a time."""
    digits = st.tuples(*[_DIGIT] * ((len(str(length - 1)) + 1) // 2))
    return digits.map(lambda drawn: functools.reduce(lambda number, digit: 100 * number + digit, drawn) % length)


def _vector(draw: st.DrawFn, width: int, weights: _Weights) -> Vector:
    check_limit("width", width, MAX_WIDTH, "Draw narrower vectors.")
    density, style = draw(_DENSITIES), draw(_STYLES) if weights is None else weights
    if width <= _MOST_CELLS:
        candidates = list(range(width))
    else:  # The ends are offered to every vector, so that wide ones still overlap.
        candidates = sorted({0, 1, width - 1, *(draw(_positions(width)) for _ in range(4 * density))})
    columns = [column for column in candidates if draw(_QUARTER) + density > 3]
    values = np.array([check_number("a weight", draw(style), 0) for _ in columns])
    return _kept(np.array(columns, np.int64), values, Labels(width))


def _within(draw: st.DrawFn, v: Vector, other: Vector) -> Vector:
    """Return some of the features of v, with the other vector's weights where it has them."""
    _, in_v, in_other = np.intersect1d(
        v.support.columns, other.support.columns, assume_unique=True, return_indices=True
    )
    weights = v.weights.copy()
    weights[in_v] = other.weights[in_other]
    return _kept(v.support.columns, np.where(np.resize(draw(_DROPPED), len(weights)), 0, weights), features_of(v))


def _below(draw: st.DrawFn, v: Vector, other: Vector) -> Vector:
    """Return some of the features of v, each with the lesser of its weight and the other vector's."""
    u = _within(draw, v, other)
    return _kept(
        u.support.columns,
        np.minimum(u.weights, v.weights[np.searchsorted(v.support.columns, u.support.columns)]),
        features_of(v),
    )


def _kept(columns: Array, weights: Array, features: Labels) -> Vector:
    return wrap_vector(columns[weights > 0], weights[weights > 0], features)
