"""When entailment between words carries over to sentences, and between a phrase and its own words."""

# ruff: noqa: E741 (O is the paper's name for the objects)

import functools
from collections.abc import Callable

import numpy as np

from featurealg.algebra.composition import compose, contract
from featurealg.algebra.operators import OPERATORS
from featurealg.algebra.vector import Vector
from featurealg.algebra.weighting import normalize
from featurealg.laws import cases
from featurealg.laws.notation import (
    ANY_SIGN,
    Words,
    array,
    dense_rows,
    features,
    implies,
    meets,
    of_any_sign,
    vec,
    within,
)
from featurealg.laws.record import Chapter, Claim, Law
from featurealg.laws.verbs import MODELS, phrase, sv, unfitted
from featurealg.measures.scoring import score
from featurealg.runtime.blocks import Array

CHAPTER = Chapter("From words to sentences")
law, refuted = CHAPTER.law, CHAPTER.refuted
two = cases.words(2)
_few_clauses = cases.of_lengths(cases.arguments(2), 2, 3, 4)


def _words_are_included(premise: Words, hypothesis: Words, *_: object) -> bool:
    return all(map(within, premise, hypothesis))


def _words_are_dominated(premise: Words, hypothesis: Words) -> bool:
    return all(map(Vector.__le__, premise, hypothesis))


def _short(order: str) -> cases.Cases:
    """Return sentences that are short and narrow enough to multiply out."""
    return cases.narrow(cases.of_lengths(cases.sentences(order), 2, 3), 20)


def _state_lifting(
    name: str, how: str, written: str, drawn: Callable[[str], cases.Cases] = cases.sentences, source: str = "§4.1"
) -> Law:
    premise_of, hypothesis_of = written.replace("w", "u"), written.replace("w", "v")

    def matters(premise: Words, hypothesis: Words) -> bool:
        return premise != hypothesis and bool(compose(premise, how).support)

    def stated(order: str, sign: str, when: Claim) -> Callable[[Claim], Law]:
        formula = f"uᵢ {sign} vᵢ ⇒ {premise_of} {sign} {hypothesis_of}"
        return law(formula, source, drawn(order), when=when, matters=matters, name=f"{name}_lifts_{order}")

    @stated("inclusion", "⊑", _words_are_included)
    def lifts_inclusion(premise: Words, hypothesis: Words) -> bool:
        return within(compose(premise, how), compose(hypothesis, how))

    @stated("dominance", "≤", _words_are_dominated)
    def lifts_dominance(premise: Words, hypothesis: Words) -> bool:
        return compose(premise, how) <= compose(hypothesis, how)

    return lifts_inclusion


_state_lifting("addition", "add", "Σwᵢ")
multiplication_lifts_inclusion = _state_lifting("multiplication", "multiply", "⨀wᵢ")
_state_lifting("max", "max", "max wᵢ")
_state_lifting("min", "min", "min wᵢ")
_state_lifting("tensor", "tensor", "⨂wᵢ", _short)
_state_lifting("weighted_addition", "weighted_add", "αw₁ + βw₂", source="")
_state_lifting("dilation", "dilation", "dilation(w₁, w₂)", lambda order: cases.sentences(order, 2), source="")


@law(
    "uᵢ ⊑ vᵢ ⇒ ⨀uᵢ ⊑ ⨀vᵢ and ⨂uᵢ ⊑ ⨂vᵢ",
    "§4.1",
    cases.signed(_short("inclusion")),
    given=ANY_SIGN,
    when=lambda premise, hypothesis: all(features(u) <= features(v) for u, v in zip(premise, hypothesis, strict=True)),
    matters=lambda premise, _: np.prod(premise, axis=0).any(),
)
def signed_products_lift_inclusion(premise: list[Array], hypothesis: list[Array]) -> bool:
    products = (functools.partial(of_any_sign, OPERATORS[how]) for how in ("multiply", "tensor"))
    return all(
        features(functools.reduce(product, premise)) <= features(functools.reduce(product, hypothesis))
        for product in products
    )


@law(
    "uᵢ ⊑ vᵢ ⇒ the normalized phrases are included",
    "§4.1, §6.3",
    lambda source: (
        cases.joined(cases.sentences("inclusion"), cases.one_of("add", "multiply", "max", "min"))(source)
        | cases.joined(_short("inclusion"), cases.one_of("tensor"))(source)
    ),
    when=_words_are_included,
    matters=lambda premise, _, how: compose(premise, how, normalize="l2").support,
)
def inclusion_survives_normalizing(premise: Words, hypothesis: Words, how: str) -> bool:
    return within(*(compose(map(normalize, words), how, normalize="l2") for words in (premise, hypothesis)))


@refuted("u ≤ v ⇒ u/‖u‖ ≤ v/‖v‖", "§5, §6.3", (vec(0, 1), vec(1, 1)), instead=inclusion_survives_normalizing)
def dominance_survives_normalizing(u: Vector, v: Vector) -> bool:
    return implies(u <= v, normalize(u) <= normalize(v))


@refuted(
    "weeds_prec(uᵢ, vᵢ) ≥ 0.99 ⇒ weeds_prec(⨀uᵢ, ⨀vᵢ) > 0",
    "§4.1",
    ([vec(99, 0, 1), vec(0, 99, 1)], [vec(1, 0, 0), vec(0, 1, 0)]),
    instead=multiplication_lifts_inclusion,
)
def graded_scores_lift(premise: Words, hypothesis: Words) -> bool:
    words_entail = all(score(u, v, "weeds_prec") >= 0.99 for u, v in zip(premise, hypothesis, strict=True))
    return implies(words_entail, score(compose(premise, "multiply"), compose(hypothesis, "multiply"), "weeds_prec") > 0)


def _contractions(order: str) -> cases.Cases:
    """Return cases of two tensors and their arguments, the first of each entailing the second."""

    def split(premise: Words, hypothesis: Words, axes: int) -> cases.Case:
        shape = (premise[0].width,) * axes
        tensors = (np.resize(dense_rows(words[2:]), shape) for words in (premise, hypothesis))
        return *tensors, premise[: axes - 1], hypothesis[: axes - 1]

    return cases.changed(cases.joined(cases.narrow(cases.sentences(order, 5), 5), cases.one_of(2, 3)), split)


def _contracts_to_something(T1: Array, _: Array, premise: Words, __: Words) -> bool:
    return bool(contract(T1, *premise).support)


@law(
    "T₁ ⊑ T₂ and uᵢ ⊑ vᵢ ⇒ T₁ × u ⊑ T₂ × v",
    "§4.3",
    _contractions("inclusion"),
    when=lambda T1, T2, *words: features(T1) <= features(T2) and _words_are_included(*words),
    matters=_contracts_to_something,
)
def contraction_lifts_inclusion(T1: Array, T2: Array, premise: Words, hypothesis: Words) -> bool:
    return within(contract(T1, *premise), contract(T2, *hypothesis))


@law(
    "T₁ ≤ T₂ and uᵢ ≤ vᵢ ⇒ T₁ × u ≤ T₂ × v",
    "§4.3",
    _contractions("dominance"),
    when=lambda T1, T2, *words: np.all(T1 <= T2) and _words_are_dominated(*words),
    matters=_contracts_to_something,
)
def contraction_lifts_dominance(T1: Array, T2: Array, premise: Words, hypothesis: Words) -> bool:
    return contract(T1, *premise) <= contract(T2, *hypothesis)


@refuted(
    "T₁ ⊑ T₂ and u ⊑ v ⇒ T₁ × u ⊑ T₂ × v",
    "§4.3",
    (array([1, 1]), array([1, -1]), array(1, 1), array(1, 1)),
    instead=contraction_lifts_inclusion,
    given=ANY_SIGN,
)
def signed_contraction_lifts_inclusion(T1: Array, T2: Array, u: Array, v: Array) -> bool:
    return implies(features(T1) <= features(T2) and features(u) <= features(v), features(T1 @ u) <= features(T2 @ v))


def _two_verbs(model: tuple[str, str], premise: Words, hypothesis: Words, S: Words, O: Words) -> cases.Case:
    """Deal entailing words out as (S, O, s, o) for two verbs, and give the second some occurrences of its own."""
    first = (premise[2::2], premise[3::2], *premise[:2])
    return model, first, ([*S, *hypothesis[2::2]], [*O, *hypothesis[3::2]], *hypothesis[:2])


Sentence = tuple[Words, Words, Vector, Vector]


def _is_covered(_: tuple[str, str], first: Sentence, second: Sentence) -> bool:
    seen, covering = (list(zip(*sentence[:2], strict=True)) for sentence in (first, second))
    covered = all(any(all(map(within, pair, other)) for other in covering) for pair in seen)
    return covered and all(map(within, first[2:], second[2:]))


@law(
    "s₁ ⊑ s₂ and o₁ ⊑ o₂ ⇒ phrase₁ ⊑ phrase₂, in every fitted kind",
    "§4.1, §4.3",
    cases.changed(
        cases.narrow(cases.joined(cases.one_of(*MODELS), cases.sentences("inclusion", 6), _few_clauses), 40),
        _two_verbs,
    ),
    given="each (Sᵢ, Oᵢ) of verb 1 is ⊑ one of verb 2",
    when=_is_covered,
    matters=lambda model, first, _: phrase(*model, *first).support,
)
def verb_models_lift_inclusion(model: tuple[str, str], first: Sentence, second: Sentence) -> bool:
    kind, pattern = model
    return within(phrase(kind, pattern, *first), phrase(kind, pattern, *second))


@law(
    "s₁ ⊑ s₂, verb₁ ⊑ verb₂ and o₁ ⊑ o₂ ⇒ Kronecker phrase₁ ⊑ phrase₂",
    "",
    cases.narrow(cases.sentences("inclusion", 3), 100),
    when=_words_are_included,
    matters=lambda premise, _: unfitted("kronecker", "svo", *premise).support,
)
def kronecker_lifts_inclusion(premise: Words, hypothesis: Words) -> bool:
    return within(unfitted("kronecker", "svo", *premise), unfitted("kronecker", "svo", *hypothesis))


@refuted(
    "verb₁ ⊑ verb₂ ⇒ projective s verb₁ ⊑ s verb₂",
    "§4.1",
    (vec(1), vec(1), [vec(1)], [vec(0)], vec(1)),
    instead=verb_models_lift_inclusion,
)
def verb_vectors_lift_inclusion(verb1: Vector, verb2: Vector, S1: Words, S2: Words, s: Vector) -> bool:
    return implies(within(verb1, verb2), within(sv("projective", S1, s), sv("projective", S2, s)))


@law("a ⊙ n and min(a, n) are ⊑ n, and just as well ⊑ a", "§4.1, §7.2", two, matters=meets)
def product_entails_its_words(a: Vector, n: Vector) -> bool:
    return all(within(compose([a, n], how), word) for how in ("multiply", "min") for word in (a, n))


@law("a and n are ⊑ a + n, and ⊑ max(a, n)", "§4.1", two)
def words_entail_their_sum(a: Vector, n: Vector) -> bool:
    return all(within(word, compose([a, n], how)) for how in ("add", "max") for word in (a, n))


@law("a + n ⊑ n ⇔ max(a, n) ⊑ n ⇔ a ⊑ n", "§7.2", cases.pairs, side=within)
def sum_entails_noun_if_adjective_does(a: Vector, n: Vector) -> bool:
    return within(a + n, n) == within(compose([a, n], "max"), n) == within(a, n)


@refuted("a + n ⊑ n", "§7.2", (vec(1), vec(0)), instead=sum_entails_noun_if_adjective_does)
def sum_entails_its_words(a: Vector, n: Vector) -> bool:
    return within(a + n, n)


@refuted("max(a, n) ⊑ n", "§7.2", (vec(1), vec(0)), instead=sum_entails_noun_if_adjective_does)
def max_entails_its_words(a: Vector, n: Vector) -> bool:
    return within(compose([a, n], "max"), n)


@refuted("projective sv ⊑ s", "§4.3", ([vec(1, 1)], vec(0, 1)), instead=product_entails_its_words)
def projective_entails_its_words(S: Words, s: Vector) -> bool:
    return within(sv("projective", S, s), s)


@law("min(a, n) ≤ a and min(a, n) ≤ n", "§4.1, §5", two, matters=meets)
def min_is_dominated_by_its_words(a: Vector, n: Vector) -> bool:
    return compose([a, n], "min") <= a and compose([a, n], "min") <= n


@refuted("min(a, n)/‖min(a, n)‖ ≤ n/‖n‖", "§5, §6.3", (vec(0, 1), vec(1, 1)), instead=min_is_dominated_by_its_words)
def normalized_min_is_dominated(a: Vector, n: Vector) -> bool:
    return compose([a, n], "min", normalize="l2") <= normalize(n)


def _is_small(a: Vector, n: Vector) -> bool:
    return bool(np.all(a.weights[np.isin(a.support.columns, n.support.columns)] <= 1))


@law("a ⊙ n ≤ n ⇔ a ≤ 1 on F(a) ∩ F(n)", "§4.1, §5", two, side=_is_small, matters=meets)
def product_is_dominated_if_factor_is_small(a: Vector, n: Vector) -> bool:
    return (a * n <= n) == _is_small(a, n)


@refuted("a ⊙ n ≤ n", "§4.1, §5", (vec(2), vec(1)), instead=product_is_dominated_if_factor_is_small)
def product_is_dominated_by_its_words(a: Vector, n: Vector) -> bool:
    return a * n <= n
