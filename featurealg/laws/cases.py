"""The cases that laws are run on: how to draw them from a source of vectors, and how to list the small ones."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st

from featurealg import strategies
from featurealg.algebra.canonical import look_up
from featurealg.algebra.labels import Labels
from featurealg.algebra.space import Space
from featurealg.algebra.vector import Vector, features_of, reweighted, wrap_vector
from featurealg.laws import small
from featurealg.laws.small import Case as Case
from featurealg.laws.small import Shape
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_integer
from featurealg.runtime.limits import check_limit

WIDEST = 4096
_SHORT, _LONG = (2, 3, 4), (33, 5, 9, 17, 70)
# A product of six of these is still a float. Two of them differ by less than float32 can tell.
_EXTREMES = st.sampled_from([1.0, 1e-6, 1e6, 1e-20, 1e20, 1e-50, 1e50, 1 + 1e-9])
# Some faults show only when every weight is far from 1, which a mixture seldom gives.
_TINY, _HUGE = st.sampled_from([1e-20, 1e-50]), st.sampled_from([1e20, 1e50])
_LIMITS = st.sampled_from([1.0, 0.1, 1e-20, 1e20, 1e-160, 1e160, 1e-300, 1e300, 5e-324, 1.7e308])
_SIGNS = st.lists(st.sampled_from([1, -1]), min_size=1, max_size=7)


@dataclasses.dataclass(frozen=True)
class Source:
    """One sort of case. Each is drawn in its turn, since a few dozen random cases would often miss one."""

    #: Its part of the cases, against the other sources' parts.
    share: int
    space: Space | None = None
    #: The width of crowded vectors; None for narrow ones.
    width: int | None = None
    weights: st.SearchStrategy[float] | None = None
    lengths: tuple[int, ...] = _SHORT

    @property
    def options(self) -> dict[str, Any]:
        """The arguments of a strategy that draws such vectors."""
        return {"space": self.space, "width": self.width, "weights": self.weights, "crowded": self.width is not None}

    @property
    def may_be_refused(self) -> bool:
        """Whether its weights may be too large or too small to multiply. Refusing them breaks no law."""
        return self.space is not None or self.weights is not None or self.lengths != _SHORT


#: The source whose lengths of phrase the small cases have.
SMALL = Source(0)
Cases: TypeAlias = Callable[[Source], st.SearchStrategy[Case]]


@dataclasses.dataclass(frozen=True)
class Listable:
    """Cases that can be drawn, and whose small ones can also be listed."""

    draw: Cases
    shapes: Callable[[Source], list[Shape]]

    def __call__(self, source: Source) -> st.SearchStrategy[Case]:
        return self.draw(source)


def shapes_of(cases: Cases | None, source: Source = SMALL) -> list[Shape]:
    """Return the shapes of the small cases. A plain function that gives a strategy has none."""
    return cases.shapes(source) if isinstance(cases, Listable) else []


def of_vectors(n: int) -> Callable[[Cases], Cases]:
    """Mark cases of n vectors, for a law that can be run on any n. Its antecedent then sorts them out."""
    return lambda draw: Listable(draw, lambda _: [Shape(n, lambda vectors: [tuple(vectors)])])


def sources(space: Space | None, widest: int = WIDEST) -> list[Source]:
    """Return narrow, extreme, long and wide cases, or else short and long phrases of a space's rows."""
    check_limit("max_width", check_integer("max_width", widest, 8), 1_000_000, "Check narrower cases.")
    if space is not None:
        return [Source(9, space), Source(1, space, lengths=_LONG)]
    long = Source(3, width=min(512, widest), lengths=_LONG)
    extreme = [Source(3, weights=_EXTREMES), Source(1, weights=_TINY), Source(1, weights=_HUGE)]
    return [Source(8), *extreme, long, Source(4, width=widest)]


def words(n: int) -> Cases:
    """Return cases of n unrelated vectors."""
    return of_vectors(n)(lambda source: strategies.phrases(n, **source.options).map(tuple))


@of_vectors(2)
def included(source: Source) -> st.SearchStrategy[Case]:
    return strategies.included_pairs(**source.options)


@of_vectors(2)
def dominated(source: Source) -> st.SearchStrategy[Case]:
    return strategies.dominated_pairs(**source.options)


@of_vectors(2)
def all_but_one(source: Source) -> st.SearchStrategy[Case]:
    """Draw a vector, and the same without its lightest, heaviest, first or last feature."""

    def lose(u: Vector, choose: Callable[[Array], Any]) -> Case:
        kept = np.arange(len(u.weights)) != (choose(u.weights) if u.support else 0)
        return u, sparse_vector(u.weights * kept, u.support.columns, features_of(u))

    choices = st.sampled_from([np.argmin, np.argmax, lambda _: 0, lambda weights: len(weights) - 1])
    return st.builds(lose, strategies.vectors(**source.options), choices)


@of_vectors(2)
def pairs(source: Source) -> st.SearchStrategy[Case]:
    """Draw pairs of every sort, so that both sides of an equivalence come up true and false."""
    converse = included(source).map(lambda pair: pair[::-1])
    return st.one_of(words(2)(source), included(source), dominated(source), converse, all_but_one(source))


@of_vectors(3)
def chains(source: Source) -> st.SearchStrategy[Case]:
    """Draw three vectors, of which each most often entails the next in some way."""

    def step(u: Vector, other: Vector, how: int) -> Vector:
        return (u, u | other, u + other, u.without(other) | other, u & other, other)[how]

    def chain(three: Case, first: int, second: int) -> Case:
        middle = step(three[0], three[1], first)
        return three[0], middle, step(middle, three[2], second)

    steps = st.sampled_from([0, 0, 1, 1, 2, 3, 4, 5])
    return st.builds(chain, words(3)(source), steps, steps)


def phrases(n: int) -> Cases:
    """Return cases of n unrelated phrases of one length."""

    def draw(source: Source) -> st.SearchStrategy[Case]:
        counts = st.sampled_from([n * length for length in source.lengths])
        return strategies.phrases(counts, **source.options).map(lambda drawn: _dealt(drawn, n))

    return Listable(draw, lambda source: [_phrases_of(length, n) for length in source.lengths])


def _dealt(vectors: Sequence[Vector], n: int) -> Case:
    return tuple(list(vectors[at::n]) for at in range(n))


def _phrases_of(length: int, n: int, cost: float = 1) -> Shape:
    return Shape(n * length, lambda vectors: [_dealt(vectors, n)], cost, length)


sentence = phrases(1)


def sentences(order: str, length: int | None = None) -> Cases:
    """Return cases of a premise and a hypothesis, word for word in this order."""

    def draw(source: Source) -> st.SearchStrategy[Case]:
        return strategies.entailing_sentences(length or st.sampled_from(source.lengths), order=order, **source.options)

    # Most small cases fail the antecedent, which is quick to find out.
    return Listable(draw, lambda source: [_phrases_of(n, 2, 1 / 6) for n in ([length] if length else source.lengths)])


def arguments(roles: int) -> Cases:
    """Return cases of the nouns that a verb was seen with, as a list for each role."""
    return adapted(phrases(roles), lambda source: dataclasses.replace(source, lengths=_less_one(source.lengths)))


def _less_one(lengths: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(length - 1 for length in lengths)


def one_of(*values: Any) -> Cases:
    every = Shape(0, lambda _: [(value,) for value in values], len(values))
    return Listable(lambda _: st.tuples(st.sampled_from(values)), lambda _: [every])


#: Factors to rescale by. Powers of 2 round nothing, and the far ones carry ordinary weights past any threshold.
factors = one_of(2, 2**-20, 2.0**20, 2**-60, 2.0**60)


def adapted(cases: Cases, change: Callable[[Source], Source]) -> Cases:
    return Listable(lambda source: cases(change(source)), lambda source: shapes_of(cases, change(source)))


def of_lengths(cases: Cases, *lengths: int) -> Cases:
    """Return cases whose phrases have these lengths, for a law that would multiply long ones out."""
    return adapted(cases, lambda source: dataclasses.replace(source, lengths=lengths))


def to_the_limits(cases: Cases) -> Cases:
    """Return cases whose extreme weights reach both ends of float64, for a law that multiplies none."""
    return adapted(
        cases, lambda source: source if source.weights is None else dataclasses.replace(source, weights=_LIMITS)
    )


def either(first: Cases, second: Cases) -> Cases:
    """Return cases that are drawn from two sorts of one shape."""
    return drawn_as(first, lambda source: first(source) | second(source))


def joined(*parts: Cases) -> Cases:
    """Return cases that hold the arguments of each part in turn."""
    return Listable(
        lambda source: st.tuples(*(part(source) for part in parts)).map(lambda drawn: sum(drawn, ())),
        lambda source: list(map(small.joined, itertools.product(*(shapes_of(part, source) for part in parts)))),
    )


def changed(cases: Cases, change: Callable[..., Case]) -> Cases:
    def reshaped(shape: Shape) -> Shape:
        return shape._replace(build=lambda vectors: itertools.starmap(change, shape.build(vectors)))

    return Listable(
        lambda source: cases(source).map(lambda case: change(*case)),
        lambda source: list(map(reshaped, shapes_of(cases, source))),
    )


def drawn_as(cases: Cases, draw: Cases) -> Cases:
    """Return cases that are drawn in another way, and have the same small ones."""
    return Listable(draw, lambda source: shapes_of(cases, source))


def narrow(cases: Cases, most: int = 8, *, keep_width: bool = False) -> Cases:
    """Cut a case down to a few columns, for a law that builds tensors. Inclusion and dominance survive the cut."""

    def cut(*case: Any) -> Case:
        vectors = list(vectors_in(case))
        if vectors[0].width <= most:
            return case
        columns = _telling_columns(vectors, most)
        if keep_width:
            return each_vector(case, lambda v: sparse_vector(weights_at(v, columns), columns, features_of(v)))
        return keeping_columns(case, columns)

    return changed(cases, cut)


def on_grid(cases: Cases, bits: int = 10) -> Cases:
    """Round weights up to multiples of 2⁻ᵇⁱᵗˢ, at most 2ᵇⁱᵗˢ, where no score rounds to 1. Both orders survive."""

    def rounded(v: Vector) -> Vector:
        return reweighted(v, np.ceil(np.minimum(v.weights, 2**bits) * 2**bits) / 2**bits, "rounding")

    return drawn_as(cases, changed(cases, lambda *case: each_vector(case, rounded)))


def moderate(cases: Cases) -> Cases:
    """Bring weights so close that even the square of one feature's share is not lost to rounding."""
    return drawn_as(cases, lambda old: on_grid(cases, 7 if old.space is None and old.width is None else 2)(old))


def signed(cases: Cases) -> Cases:
    """Turn a case's vectors into dense arrays of whole numbers of either sign, on which arithmetic is exact."""

    def with_signs(case: Case, signs: list[int]) -> Case:
        turns = iter(range(len(list(vectors_in(case)))))
        return each_vector(
            case, lambda v: np.ceil(np.minimum(v.to_numpy(), 9)) * np.resize(np.roll(signs, next(turns)), v.width)
        )

    return lambda source: st.builds(with_signs, narrow(cases)(source), _SIGNS)


def filled(*case: Any) -> bool:
    """Say whether every vector of a case, and some vector of each list, has features."""
    return all(_has_features(part) for part in case if isinstance(part, Vector | np.ndarray | list))


def _has_features(part: Any) -> bool:
    if isinstance(part, list):
        return any(map(_has_features, part))
    return bool(part.support) if isinstance(part, Vector) else bool(np.any(part))


def vectors_in(part: Any) -> Iterator[Vector]:
    if isinstance(part, Vector):
        yield part
    elif isinstance(part, list | tuple):
        for item in part:
            yield from vectors_in(item)


def each_vector(case: Case, change: Callable[[Vector], Any]) -> Case:
    return tuple(_changed(part, change) for part in case)


def _changed(part: Any, change: Callable[[Vector], Any]) -> Any:
    if isinstance(part, list | tuple):
        return type(part)(_changed(item, change) for item in part)
    return change(part) if isinstance(part, Vector) else part


def keeping_columns(case: Case, kept: Array) -> Case:
    """Return a case whose vectors have only these columns, in this order."""
    places, features = np.arange(len(kept)), Labels(len(kept))
    return each_vector(case, lambda v: sparse_vector(weights_at(v, kept), places, features))


def _telling_columns(vectors: list[Vector], most: int) -> Array:
    """Choose columns from those that all the vectors have to those that one has, or column 0 if there are none."""
    columns, sharers = np.unique(np.concatenate([v.support.columns for v in vectors]), return_counts=True)
    if len(columns) <= most:
        return columns if len(columns) else np.zeros(1, np.int64)
    # Most columns have a single sharer, so the picks crowd toward the other end.
    picks = (np.geomspace(1, len(columns), most) - 1).round().astype(np.int64)
    return np.unique(columns[np.argsort(-sharers, kind="stable")][np.maximum(picks, np.arange(most))])


def weights_at(vector: Vector, columns: Array) -> Array:
    return look_up(vector.support.columns, vector.weights, columns)


def sparse_vector(weights: Array, columns: Array, features: Labels) -> Vector:
    return wrap_vector(columns[weights > 0], weights[weights > 0], features)
