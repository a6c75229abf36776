"""The properties that any measure m may have or lack. All but the first are about vectors that have features."""

import functools
import math
import operator
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from featurealg.algebra.labels import Labels
from featurealg.algebra.vector import Vector, features_of, wrap_vector
from featurealg.laws import cases
from featurealg.laws.cases import Case, Cases
from featurealg.laws.notation import COLUMN_ORDERS, Words, meets, near, reordered, within
from featurealg.laws.record import Chapter, Claim, Law, Terms
from featurealg.laws.small import remembering
from featurealg.measures.record import UNBOUNDED
from featurealg.measures.scoring import pairwise, score
from featurealg.measures.table import as_measure
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import EmptyPremiseWarning
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit


def _at_most(a: float, b: float) -> bool:
    return a <= b or near(a, b)


def _apart(u: Vector, v: Vector) -> Case:
    """Deal out the columns that two vectors share, so that they share none."""
    shared = (u.support & v.support).columns
    return tuple(
        cases.sparse_vector(
            side.weights * ~np.isin(side.support.columns, lost), side.support.columns, features_of(side)
        )
        for side, lost in ((u, shared[1::2]), (v, shared[::2]))
    )


def _widened(u: Vector) -> Vector:
    return wrap_vector(u.support.columns, u.weights, Labels(u.width + 3))


def _entropies(width: int, columns: str | None) -> Any:
    """Make up an entropy for each column, which moves when the column does."""
    check_limit("the width of made-up entropies", width, MAX_DENSE_CELLS // 100, "Check it on a narrower space.")
    entropies = Vector(1.0 + np.arange(width) % 7)
    return (entropies if columns is None else reordered(entropies, columns)).to_numpy()


class Scorer:
    """A measure as a function of two vectors, or of two lists of them, with its range."""

    def __init__(self, given: Any) -> None:
        self.measure = as_measure(given)
        self.declared = self.measure.range != UNBOUNDED
        self.least, self.most = self.measure.range if self.declared else (0.0, 1.0)
        self.best = self.most if math.isfinite(self.most) else 1.0
        self._remembered = remembering(lambda u, v: float(score(u, v, self.measure, **self._options(u.width))))

    def _options(self, width: int, columns: str | None = None) -> dict[str, Any]:
        lacks_entropy = self.measure.options.get("context_entropy", ()) is None
        return {"threads": 1, **({"context_entropy": _entropies(width, columns)} if lacks_entropy else {})}

    def __call__(self, u: Vector, v: Vector, columns: str | None = None) -> float:
        if columns is None:
            return self._remembered(u, v)
        return float(score(u, v, self.measure, **self._options(u.width, columns)))

    def word_for_word(self, premises: Words, hypotheses: Words) -> Array:
        """Score each vector against the one at its place."""
        return self._many(score, premises, hypotheses)

    def pairwise(self, vectors: Words) -> Array:
        return self._many(pairwise, vectors, vectors)

    def _many(self, how: Callable[..., Any], premises: Words, hypotheses: Words) -> Array:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", EmptyPremiseWarning)
            return np.asarray(how(premises, hypotheses, self.measure, **self._options(premises[0].width)))

    def is_full(self, scores: Any) -> Any:
        """Say whether scores are the best. Allowing more than the last digits would let a near miss pass for a hit."""
        return (scores >= self.best - 1e-15) & (scores <= self.best + 1e-15)


def measure_laws(given: Any) -> Chapter:
    """Return the properties of a measure, stated about this one."""
    m, chapter = Scorer(given), Chapter("Properties of a measure", (measure_laws, (given,)))
    chapter.needed = (("gives_a_number",), ("ignores_column_order",), *[("stays_in_range",)] * m.declared)
    least, most, best = m.least, m.most, m.best

    def has(
        formula: str, on: Cases, relation: Claim, when: Claim = lambda *_: True, matters: Claim = cases.filled
    ) -> Callable[[Terms], Law]:
        """State that the scores which a function returns stand in a relation."""

        def state(terms: Terms) -> Law:
            claim = functools.wraps(terms)(lambda *case: relation(*terms(*case)))
            return chapter.law(
                formula, "", on, when=lambda *case: cases.filled(*case) and when(*case), matters=matters, shows=terms
            )(claim)

        return state

    def is_best(value: float) -> bool:
        return near(value, best)

    def share_features(u: Vector, v: Vector, *_: Any) -> bool:
        return meets(u, v)

    @chapter.law("m(u, v) is a number, even if u or v is 0", "", cases.pairs, shows=lambda u, v: (m(u, v),))
    def gives_a_number(u: Vector, v: Vector) -> bool:
        return not math.isnan(m(u, v))

    @has(f"{least:g} ≤ m(u, v) ≤ {most:g}", cases.pairs, lambda value: _at_most(least, value) and _at_most(value, most))
    def stays_in_range(u: Vector, v: Vector) -> tuple[float]:
        return (m(u, v),)

    @has(f"m(u, u) = {best:g}", cases.words(1), is_best)
    def reflexive(u: Vector) -> tuple[float]:
        return (m(u, u),)

    @has(f"u ⊑ v ⇒ m(u, v) = {best:g}", cases.included, is_best, within)
    def full_on_inclusion(u: Vector, v: Vector) -> tuple[float]:
        return (m(u, v),)

    @has(f"u ≤ v ⇒ m(u, v) = {best:g}", cases.dominated, is_best, Vector.__le__)
    def full_on_dominance(u: Vector, v: Vector) -> tuple[float]:
        return (m(u, v),)

    outside = cases.moderate(cases.either(cases.all_but_one, cases.words(2)))

    @has(f"u ⋢ v ⇒ m(u, v) < {best:g}", outside, lambda value: value < best, lambda u, v: not within(u, v))
    def full_only_on_inclusion(u: Vector, v: Vector) -> tuple[float]:
        return (m(u, v),)

    @has(
        "F(u) ∩ F(v) = ∅ ⇒ m(u, v) = 0",
        cases.drawn_as(cases.words(2), cases.changed(cases.words(2), _apart)),
        lambda value: near(value, 0),
        lambda u, v: not meets(u, v),
    )
    def zero_on_disjoint(u: Vector, v: Vector) -> tuple[float]:
        return (m(u, v),)

    @has(
        "v ≤ w ⇒ m(u, v) ≤ m(u, w)",
        cases.drawn_as(cases.words(3), cases.changed(cases.words(3), lambda u, v, more: (u, v, v | more))),
        _at_most,
        lambda _, v, w: v <= w,
        lambda u, v, w: v != w and meets(u, w),
    )
    def monotone(u: Vector, v: Vector, w: Vector) -> tuple[float, float]:
        return m(u, v), m(u, w)

    @has(
        "u ≤ v and F(u) ⊂ F(v) ⇒ m(u, v) > m(v, u)",
        cases.moderate(cases.either(cases.dominated, cases.changed(cases.all_but_one, lambda u, v: (v, u)))),
        operator.gt,
        lambda u, v: u <= v and u.support < v.support,
    )
    def finds_direction(u: Vector, v: Vector) -> tuple[float, float]:
        return m(u, v), m(v, u)

    def differ(u: Vector, v: Vector, w: Vector) -> bool:
        return u != w

    @has(
        f"m(u, v) = m(v, w) = {best:g} ⇒ m(u, w) = {best:g}",
        cases.moderate(cases.chains),
        is_best,
        lambda u, v, w: m.is_full(m(u, v)) and m.is_full(m(v, w)),
    )
    def transitive(u: Vector, v: Vector, w: Vector) -> tuple[float]:
        return (m(u, w),)

    @has("m(u, w) ≥ min(m(u, v), m(v, w))", cases.moderate(cases.chains), lambda a, b: _at_most(b, a), matters=differ)
    def transitive_by_minimum(u: Vector, v: Vector, w: Vector) -> tuple[float, float]:
        return m(u, w), min(m(u, v), m(v, w))

    @has("m(u, v) = m(v, u)", cases.pairs, near, matters=lambda u, v: u != v and meets(u, v))
    def symmetric(u: Vector, v: Vector) -> tuple[float, float]:
        return m(u, v), m(v, u)

    @has("m(c·u, v) = m(u, v) = m(u, c·v)", cases.joined(cases.pairs, cases.factors), near, matters=share_features)
    def ignores_scale(u: Vector, v: Vector, c: float) -> tuple[float, float, float]:
        return m(c * u, v), m(u, v), m(u, c * v)

    @has("m(c·u, c·v) = m(u, v)", cases.joined(cases.pairs, cases.factors), near, matters=share_features)
    def ignores_common_scale(u: Vector, v: Vector, c: float) -> tuple[float, float]:
        return m(c * u, c * v), m(u, v)

    in_two_orders = cases.joined(cases.pairs, cases.one_of(*COLUMN_ORDERS))

    @has("m(πu, πv) = m(u, v), where π moves columns", in_two_orders, near, matters=share_features)
    def ignores_column_order(u: Vector, v: Vector, columns: str) -> tuple[float, float]:
        return m(reordered(u, columns), reordered(v, columns), columns), m(u, v)

    @has("adding empty columns leaves m(u, v) as it is", cases.pairs, near, matters=share_features)
    def ignores_width(u: Vector, v: Vector) -> tuple[float, float]:
        return m(_widened(u), _widened(v)), m(u, v)

    return chapter
