"""The laws that any way of composing two vectors may or may not obey."""

import inspect
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from scipy import sparse

from featurealg.algebra.composition import COMPOSITIONS, compose
from featurealg.algebra.vector import Vector, as_vector
from featurealg.laws import cases
from featurealg.laws.law import Chapter, Claim, Law
from featurealg.laws.notation import meets, within
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import InputError

#: An operator has a law of features if it obeys one of these.
FEATURE_LAWS = ("unites", "intersects", "pairs_features")
#: Real rows are cut to this many features, since an operator may square their number.
_MOST_FEATURES = 200


def _binary(operator: Any) -> Callable[[Vector, Vector], Any]:
    if isinstance(operator, str):
        check_choice("operator", operator, COMPOSITIONS)
        return lambda u, v: compose([u, v], operator)
    # A model takes words, not vectors, and its laws are among LAWS.
    if callable(operator) and not hasattr(operator, "pattern"):
        if _accepts(operator, 2):
            return cast(Callable[[Vector, Vector], Any], operator)
        if _accepts(operator, 1):
            return lambda u, v: operator([u, v])
    raise InputError(f"an operator is a function of two Vectors, such as lambda u, v: u + v; got {operator!r}.")


def _accepts(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not say.
        pass
    return True


def operator_laws(operator: Any) -> list[Law]:
    """Return the laws of an operator ∘, stated about this one."""
    raw, chapter = _binary(operator), Chapter("Operators")

    def op(u: Vector, v: Vector) -> Vector:
        return as_vector(raw(u, v))

    def law(formula: str, source: str, on: cases.Cases, matters: Claim = cases.filled) -> Callable[[Claim], Law]:
        return chapter.law(formula, source, cases.narrow(on, _MOST_FEATURES, keep_width=True), matters=matters)

    def gives_features(u: Vector, v: Vector) -> bool:
        return bool(op(u, v).support)

    def lifts_something(premise: list[Vector], hypothesis: list[Vector]) -> bool:
        return premise != hypothesis and gives_features(*premise)

    two = cases.words(2)

    @law("every weight that u ∘ v stores is finite and above 0", "Eq 3", two)
    def stores_only_features(u: Vector, v: Vector) -> bool:
        result = raw(u, v)
        stored = result.tocoo().data if sparse.issparse(result) else as_vector(result).weights
        return bool(np.all((stored > 0) & (stored < np.inf)))

    @law("F(u ∘ v) = F(u) ∪ F(v)", "Eq 10, 13", two)
    def unites(u: Vector, v: Vector) -> bool:
        return op(u, v).support == u.support | v.support

    @law("F(u ∘ v) = F(u) ∩ F(v)", "Eq 11, 14", two, meets)
    def intersects(u: Vector, v: Vector) -> bool:
        return op(u, v).support == u.support & v.support

    @law("F(u ∘ v) = F(u) × F(v)", "Eq 12", two)
    def pairs_features(u: Vector, v: Vector) -> bool:
        return op(u, v).support == u.support.product(v.support)

    @law("F(u) ∩ F(v) ⊆ F(u ∘ v) ⊆ F(u) ∪ F(v)", "§4.3", two)
    def lies_between(u: Vector, v: Vector) -> bool:
        return within(compose([u, v], "min"), op(u, v)) and within(op(u, v), compose([u, v], "max"))

    @law("F(u ∘ v) = F(v ∘ u)", "Eq 1", two, lambda u, v: u != v and gives_features(u, v))
    def ignores_word_order(u: Vector, v: Vector) -> bool:
        return op(u, v).support == op(v, u).support

    @law("F(c·u ∘ v) = F(u ∘ v)", "Eq 3", cases.joined(two, cases.one_of(2, 2**-20, 2**20)))
    def ignores_scale(u: Vector, v: Vector, c: float) -> bool:
        return op(c * u, v).support == op(u, v).support

    @law("uᵢ ⊑ vᵢ ⇒ u₁ ∘ u₂ ⊑ v₁ ∘ v₂", "§4.1", cases.sentences("inclusion", 2), lifts_something)
    def lifts_inclusion(premise: list[Vector], hypothesis: list[Vector]) -> bool:
        return within(op(*premise), op(*hypothesis))

    @law("uᵢ ≤ vᵢ ⇒ u₁ ∘ u₂ ≤ v₁ ∘ v₂", "§5", cases.sentences("dominance", 2), lifts_something)
    def lifts_dominance(premise: list[Vector], hypothesis: list[Vector]) -> bool:
        return op(*premise) <= op(*hypothesis)

    @law("u ∘ v ⊑ u and u ∘ v ⊑ v", "§4.1", two, gives_features)
    def entails_its_words(u: Vector, v: Vector) -> bool:
        return within(op(u, v), u) and within(op(u, v), v)

    @law("u ⊑ u ∘ v and v ⊑ u ∘ v", "§4.1", two)
    def is_entailed_by_its_words(u: Vector, v: Vector) -> bool:
        return within(u, op(u, v)) and within(v, op(u, v))

    @law("u ∘ v ≤ u and u ∘ v ≤ v", "§5", two, gives_features)
    def is_dominated_by_its_words(u: Vector, v: Vector) -> bool:
        phrase = op(u, v)
        return phrase.width == u.width and phrase <= u and phrase <= v

    return chapter.laws
