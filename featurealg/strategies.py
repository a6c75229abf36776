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

from featurealg.algebra.canonical import look_up
from featurealg.algebra.labels import Labels, Names
from featurealg.algebra.space import Space, check_space, wrap_space
from featurealg.algebra.vector import Vector, features_of, stack, wrap_vector
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice, check_integer, check_number
from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import MAX_WIDTH, check_limit
from featurealg.sentences.drawing import sentence_pairs

__all__ = [
    "dominated_pairs",
    "entailing_sentences",
    "included_pairs",
    "labeled_spaces",
    "phrases",
    "sentence_pairs",
    "spaces",
    "tensors",
    "vectors",
]

_Size: TypeAlias = int | st.SearchStrategy[int] | None
_Weights: TypeAlias = st.SearchStrategy[float] | None

# Hypothesis mixes the constants of whatever modules are loaded into floats and into integers from 100 up. Only
# smaller integers are drawn here, so that a seed gives the same cases in every program.
_WIDTH = st.shared(st.sampled_from([1, 2, 3, 3, 4, 4, 5, 6, 8]), key="featurealg.width")
_TIES = [1.0, 2.0, 3.0, 0.5]
_TIED = st.sampled_from(_TIES)
_SPREAD = st.sampled_from([1.0, 2.0**-10, 2.0**10, *(2 ** (10 * math.sin(n)) for n in range(1, 90))])
_STYLES = st.sampled_from([st.just(1.0), _TIED, _TIED, _SPREAD, _SPREAD])
_DENSITIES = st.sampled_from([2, 0, 1, 2, 3, 3, 3, 3, 4, 4, 4])  # In quarters.
_QUARTER = st.integers(0, 3)
_DIGIT = st.integers(0, 99)
_DROPPED = st.lists(st.sampled_from([False, False, True]), min_size=1, max_size=5)
_MOST_CELLS = 27
_MOST_CROWDED = 1_000_000
_CROWDS = [1, 1, 0.9, 0.6, 0.6, 0.1, 0.002]
# Some columns are rare and some nearly universal, so that even the last word of a long phrase adds to the union and
# takes from the intersection.
_BANDS = np.array([0.97, 0.03, 0.97, 0.03, 0.6])
_LONG = 4


def vectors(
    width: _Size = None, *, weights: _Weights = None, space: Space | None = None, crowded: bool = False
) -> st.SearchStrategy[Vector]:
    """Draw a Vector.

    Parameters
    ----------
    width : int or strategy, optional
        By default from 1 to 8, and the same throughout an example. It may be as large as 2⁶³ - 1.
    weights : strategy of float, optional
        The non-zero weights. By default they lie from 2⁻¹⁰ to 2¹⁰, and are often equal.
    space : Space, optional
        Draw this space's rows instead.
    crowded : bool
        Fill up to all the columns, of at most a million. Otherwise a wide vector has at most 19 features. Crowded
        vectors are made from a seed, so they are quick to draw, but Hypothesis cannot shrink their features.
    """
    return phrases(1, width, weights=weights, space=space, crowded=crowded).map(lambda words: words[0])


def phrases(
    length: _Size = None,
    width: _Size = None,
    *,
    weights: _Weights = None,
    space: Space | None = None,
    crowded: bool = False,
) -> st.SearchStrategy[list[Vector]]:
    """Draw a list of `length` Vectors, by default from 1 to 3. The other arguments are those of `vectors`."""
    if space is not None and (width is not None or weights is not None or crowded):
        raise InputError("a space gives its own width and weights. Leave out either the space, or those.")
    if space is not None and not len(check_space(space)):
        raise InputError("the space has no rows to draw. Give one with at least one word.")
    if not (weights is None or isinstance(weights, st.SearchStrategy)):
        raise InputError(f"weights is a strategy, such as hypothesis.strategies.floats(1, 2); got {weights!r}.")
    lengths, widths = _sizes("length", length, st.integers(1, 3)), _sizes("width", width, _WIDTH)
    any_row = _positions(len(space)) if space is not None else st.nothing()
    # One row recurs throughout an example, so that features are shared even where rows seldom overlap.
    recurring = st.shared(any_row, key=("featurealg.row", id(space)))
    choices = st.sampled_from([any_row | recurring, any_row | recurring, recurring])

    @st.composite
    def phrase(draw: st.DrawFn) -> list[Vector]:
        if space is not None:
            rows = draw(choices)
            return [space[draw(rows)] for _ in range(draw(lengths))]
        columns, words = draw(widths), draw(lengths)
        if crowded:
            return _crowded(draw, words, columns, weights)
        return [_vector(draw, columns, weights) for _ in range(words)]

    return phrase()


def included_pairs(
    width: _Size = None, *, weights: _Weights = None, space: Space | None = None, crowded: bool = False
) -> st.SearchStrategy[tuple[Vector, Vector]]:
    """Draw (u, v) with F(u) ⊆ F(v). The weights of u may be above v's. The arguments are those of `vectors`.

    Given a space, v is one of its rows, and u is part of that row, with some weights halved or taken from another.
    """
    sentences = entailing_sentences(1, width, weights=weights, space=space, crowded=crowded)
    return sentences.map(lambda pair: (pair[0][0], pair[1][0]))


def dominated_pairs(
    width: _Size = None, *, weights: _Weights = None, space: Space | None = None, crowded: bool = False
) -> st.SearchStrategy[tuple[Vector, Vector]]:
    """Draw (u, v) with u ≤ v in every column, and often equal in some. The arguments are those of `vectors`."""
    sentences = entailing_sentences(1, width, order="dominance", weights=weights, space=space, crowded=crowded)
    return sentences.map(lambda pair: (pair[0][0], pair[1][0]))


def entailing_sentences(
    length: _Size = None,
    width: _Size = None,
    *,
    order: str = "inclusion",
    weights: _Weights = None,
    space: Space | None = None,
    crowded: bool = False,
) -> st.SearchStrategy[tuple[list[Vector], list[Vector]]]:
    """Draw (premise, hypothesis): two lists of Vectors, in which each word entails the one at its place.

    Parameters
    ----------
    length : int or strategy, optional
        The number of words; by default from 1 to 3.
    order : {"inclusion", "dominance"}
    width, weights, space, crowded
        As in `vectors`.
    """
    check_choice("order", order, ("inclusion", "dominance"))
    lengths = _sizes("length", length, st.integers(1, 3))
    groups = phrases(lengths.map(lambda n: 2 * n), width, weights=weights, space=space, crowded=crowded)
    narrow = _within if order == "inclusion" else _below

    @st.composite
    def sentences(draw: st.DrawFn) -> tuple[list[Vector], list[Vector]]:
        words = draw(groups)
        hypothesis, others = words[::2], words[1::2]
        # Were each of many words, or of short rows, to lose features of its own, their product would be empty.
        dropped = st.just(draw(_DROPPED)) if space is not None or len(hypothesis) > _LONG else _DROPPED
        premise = [narrow(v, other, draw(dropped)) for v, other in zip(hypothesis, others, strict=True)]
        if space is not None and draw(st.booleans()):  # In a matrix of tags, no other row has another weight to lend.
            premise = [_kept(u.support.columns, u.weights / 2, features_of(u)) for u in premise]
        return premise, hypothesis

    return sentences()


def spaces(
    words: _Size = None, width: _Size = None, *, weights: _Weights = None, crowded: bool = False
) -> st.SearchStrategy[Space]:
    """Draw a Space whose words are "w0", "w1" and so on, and whose features have no names.

    Parameters
    ----------
    words : int or strategy, optional
        The number of rows; by default from 1 to 6.
    width, weights, crowded
        As in `vectors`.
    """

    def as_rows(rows: list[Vector]) -> Space:
        return wrap_space(stack(rows), Names(f"w{row}" for row in range(len(rows))), Labels(rows[0].width))

    return phrases(_sizes("words", words, st.integers(1, 6)), width, weights=weights, crowded=crowded).map(as_rows)


def labeled_spaces(
    words: _Size = None, width: _Size = None, *, weights: _Weights = None, crowded: bool = False
) -> st.SearchStrategy[Space]:
    """Draw a Space with words such as "w3" and features such as "f0". The arguments are those of `spaces`.

    Each has a width of its own. Two of them share some labels on both axes, and hold them in different orders.
    """

    def labeled(space: Space, word_seed: int, feature_seed: int) -> Space:
        rows, columns = space.shape
        check_limit("the width of a labeled space", columns, _MOST_CROWDED, "Draw narrower spaces.")
        return wrap_space(space.matrix, _names("w", rows, word_seed), _names("f", columns, feature_seed))

    numbered = spaces(words, _sizes("width", width, st.integers(1, 6)), weights=weights, crowded=crowded)
    return st.builds(labeled, numbered, _DIGIT, _DIGIT)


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


def _names(prefix: str, count: int, seed: int) -> Names:
    """Return `count` labels out of a few more, which for the seed 0 are the first ones in order."""
    numbers = np.random.default_rng(seed).permutation(count + 1 + count // 4)[:count] if seed else np.arange(count)
    return Names([f"{prefix}{number}" for number in numbers.tolist()])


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


def _crowded(draw: st.DrawFn, words: int, width: int, weights: _Weights) -> list[Vector]:
    check_limit("the width of a crowded vector", width, _MOST_CROWDED, "Draw narrower vectors.")
    random = np.random.default_rng(draw(_positions(10_000)))
    given = None if weights is None else [check_number("a weight", draw(weights), 0) for _ in range(6)]
    styles = [given] if given else [[1.0], _TIES, _TIES, None, None]
    banded, bands = words > _LONG or random.random() < 0.25, _BANDS[np.arange(width) % len(_BANDS)]

    def vector() -> Vector:
        chances = bands if banded else random.choice(_CROWDS)
        columns, style = np.flatnonzero(random.random(width) < chances), styles[random.integers(len(styles))]
        values = random.choice(style, len(columns)) if style else 2 ** random.uniform(-10, 10, len(columns))
        return _kept(columns, values, Labels(width))

    return [vector() for _ in range(words)]


def _within(v: Vector, other: Vector, dropped: list[bool]) -> Vector:
    """Return the features of v that a repeating pattern leaves, with the other vector's weights where it has them."""
    lent = look_up(other.support.columns, other.weights, v.support.columns)
    lost = np.array(dropped)[np.arange(len(lent)) % len(dropped)]
    return _kept(v.support.columns, np.where(lost, 0, np.where(lent > 0, lent, v.weights)), features_of(v))


def _below(v: Vector, other: Vector, dropped: list[bool]) -> Vector:
    """Return some of the features of v, each with the lesser of its weight and the other vector's."""
    u = _within(v, other, dropped)
    ceiling = look_up(v.support.columns, v.weights, u.support.columns)
    return _kept(u.support.columns, np.minimum(u.weights, ceiling), features_of(v))


def _kept(columns: Array, weights: Array, features: Labels) -> Vector:
    return wrap_vector(columns[weights > 0], weights[weights > 0], features)
