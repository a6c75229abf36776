"""What the measures' scores mean. k and l are the numbers of features of u and v, and D is the width."""

import itertools
import math
import statistics

import numpy as np
from scipy import special

from featurealg.algebra.composition import compose
from featurealg.algebra.vector import Vector, reweighted
from featurealg.algebra.weighting import normalize
from featurealg.laws import cases
from featurealg.laws.notation import implies, meets, near, vec, within
from featurealg.laws.record import Chapter
from featurealg.measures.scoring import score
from featurealg.measures.table import MEASURES
from featurealg.runtime.blocks import Array

CHAPTER = Chapter("Measures")
law, refuted = CHAPTER.law, CHAPTER.refuted
one, graded_pairs = cases.words(1), cases.on_grid(cases.pairs)
_GRID = "weights from 2⁻¹⁰ to 2¹⁰"
_ROUNDING = 1e-12
# slqs needs a corpus's entropies, and says nothing about inclusion.
_NAMES = [name for name in MEASURES if name != "slqs"]


def _has_premise(u: Vector, _: Vector) -> bool:
    return bool(u.support)


def _unsmoothed(u: Vector, v: Vector, measure: str) -> float:
    return float(score(u, v, measure, smoothing=0))


def _signs_of_inclusion(u: Vector, v: Vector) -> set[bool]:
    finite, positive = _unsmoothed(u, v, "neg_kl") > -math.inf, _unsmoothed(u, v, "representativeness") > 0
    return {score(u, v, "inclusion") == 1, score(u, v, "weeds_prec") == 1, finite, positive}


def _signs_of_dominance(u: Vector, v: Vector) -> set[bool]:
    return {score(u, v, measure) == 1 for measure in ("dominance", "clarke_de", "sapinc")}


@law("inclusion(u, v) = 1 ⇔ F(u) ⊆ F(v)", "Eq 3", cases.to_the_limits(cases.pairs), side=within)
def entailment_is_inclusion(u: Vector, v: Vector) -> bool:
    return bool(score(u, v, "inclusion") == within(u, v))


@law(
    "u ⊑ v ⇒ weeds_prec = 1, neg_kl is finite and representativeness > 0",
    "Eq 3, 4, 6",
    cases.to_the_limits(cases.included),
    given="ε = 0",
    when=within,
)
def inclusion_gives_full_scores(u: Vector, v: Vector) -> bool:
    return _signs_of_inclusion(u, v) == {True}


@law(
    "u ⊑ v ⇔ weeds_prec = 1 ⇔ neg_kl is finite ⇔ representativeness > 0",
    "Eq 3, 4, 6",
    graded_pairs,
    given=f"ε = 0; {_GRID}",
    side=within,
)
def full_scores_mean_inclusion(u: Vector, v: Vector) -> bool:
    return _signs_of_inclusion(u, v) == {within(u, v)}


@refuted(
    "weeds_prec = 1 ⇒ u ⊑ v", "", (vec(1, 1e-20), vec(1, 0)), instead=full_scores_mean_inclusion, given="any floats"
)
def rounded_scores_mean_inclusion(u: Vector, v: Vector) -> bool:
    return implies(score(u, v, "weeds_prec") == 1, within(u, v))


@law("u ≤ v ⇒ dominance = clarke_de = sapinc = 1", "Eq 23", cases.to_the_limits(cases.dominated), when=Vector.__le__)
def dominance_gives_full_scores(u: Vector, v: Vector) -> bool:
    return _signs_of_dominance(u, v) == {True}


@law("u ≤ v ⇔ dominance = 1 ⇔ clarke_de = 1 ⇔ sapinc = 1", "Eq 23", graded_pairs, given=_GRID, side=Vector.__le__)
def full_scores_mean_dominance(u: Vector, v: Vector) -> bool:
    return _signs_of_dominance(u, v) == {u <= v}


@law("jaccard = |F(u) ∩ F(v)| / |F(u) ∪ F(v)|", "", cases.to_the_limits(cases.pairs), when=_has_premise, matters=meets)
def jaccard_counts_features(u: Vector, v: Vector) -> bool:
    return near(score(u, v, "jaccard"), len(u.support & v.support) / len(u.support | v.support))


@law("containment = weeds_prec on weights of 1", "", cases.to_the_limits(cases.pairs), matters=meets)
def containment_is_unweighted_precision(u: Vector, v: Vector) -> bool:
    return near(score(u, v, "containment"), score(reweighted(u, np.ones(len(u.weights)), "counting"), v, "weeds_prec"))


@law("jaccard ≤ containment, and u ⊑ v ⇔ containment = 1", "Eq 3", cases.to_the_limits(cases.pairs), side=within)
def full_containment_means_inclusion(u: Vector, v: Vector) -> bool:
    containment = score(u, v, "containment")
    return bool(score(u, v, "jaccard") <= containment and (containment == 1) == within(u, v))


@law("clarke_de ≤ weeds_prec", "", cases.pairs, matters=meets)
def clarke_is_at_most_weeds(u: Vector, v: Vector) -> bool:
    return bool(score(u, v, "clarke_de") <= score(u, v, "weeds_prec") + _ROUNDING)


@law("weeds_rec(u, v) = weeds_prec(v, u), and lin, cosine and jaccard are symmetric", "", cases.pairs, matters=meets)
def converses_agree(u: Vector, v: Vector) -> bool:
    converses = {"weeds_rec": "weeds_prec", "lin": "lin", "cosine": "cosine", "jaccard": "jaccard"}
    return all(near(score(u, v, measure), score(v, u, converse)) for measure, converse in converses.items())


@law("each score lies in its measure's range", "Eq 6, 8, 23", cases.pairs)
def scores_stay_in_range(u: Vector, v: Vector) -> bool:
    return all(MEASURES[name].range[0] <= score(u, v, name) <= MEASURES[name].range[1] for name in _NAMES)


@law(
    "score(c·u, v) = score(u, v)",
    "",
    cases.joined(cases.pairs, cases.factors),
    given="c > 0; measures without depends_on_scale",
    matters=lambda u, v, _: meets(u, v),
)
def scores_ignore_scale(u: Vector, v: Vector, c: float) -> bool:
    return all(near(score(c * u, v, name), score(u, v, name)) for name in _NAMES if not MEASURES[name].depends_on_scale)


@law(
    "adding empty columns changes no score",
    "",
    cases.narrow(cases.pairs),
    given="not the sapinc family; ε = 0",
    matters=meets,
)
def scores_ignore_width(u: Vector, v: Vector) -> bool:
    wide_u, wide_v = (Vector(np.pad(side.to_numpy(), 3)) for side in (u, v))
    scorers = {name: _unsmoothed if "smoothing" in MEASURES[name].options else score for name in _NAMES}
    free = (name for name in _NAMES if "sapinc" not in name and name != "sbal_apinc")
    return all(near(scorers[name](wide_u, wide_v, name), scorers[name](u, v, name)) for name in free)


def _divergence(p: Array, q: Array) -> float:
    return float(special.rel_entr(p, q).sum())


def _shares(u: Vector) -> Array:
    return normalize(u, "l1").to_numpy()


@refuted("u ⊑ v ⇒ D(v ‖ u) is finite", "Eq 4, 6", (vec(1, 0), vec(1, 1)), instead=inclusion_gives_full_scores)
def divergence_as_printed(u: Vector, v: Vector) -> bool:
    return implies(within(u, v), _divergence(_shares(v), _shares(u)) < math.inf)


@law(
    "neg_skew(u, v) = −s_α(v, u) ≥ ln(1 − α)",
    "Eq 5",
    cases.joined(cases.narrow(cases.pairs), cases.one_of(0.99, 0.5)),
    given="α < 1",
)
def skew_is_bounded(u: Vector, v: Vector, alpha: float) -> bool:
    skew = _divergence(_shares(u), alpha * _shares(v) + (1 - alpha) * _shares(u))
    return near(score(u, v, "neg_skew", alpha=alpha), -skew) and -skew >= math.log1p(-alpha) - _ROUNDING


@refuted("u ⊑ v ⇒ s_α(u, v) ≤ s_α(v, u)", "Eq 5", (vec(1, 0), vec(1, 1)), instead=skew_is_bounded, given="α = 0.99")
def skew_as_printed(u: Vector, v: Vector) -> bool:
    return implies(within(u, v), score(v, u, "neg_skew") >= score(u, v, "neg_skew"))


@refuted("s_α is finite", "Eq 5", (vec(1, 1), vec(1, 0), 1), instead=skew_is_bounded, given="0 < α ≤ 1")
def skew_is_always_finite(u: Vector, v: Vector, alpha: float) -> bool:
    return bool(score(u, v, "neg_skew", alpha=alpha) > -math.inf)


@law("0 < representativeness ≤ 1", "Eq 6", cases.pairs, given="L1-normalized; ε > 0")
def smoothed_representativeness_is_positive(u: Vector, v: Vector) -> bool:
    return bool(0 < score(u, v, "representativeness") <= 1)


def _on_unit_vectors(u: Vector, v: Vector) -> float:
    return 1 / (1 + _divergence(normalize(u).to_numpy(), normalize(v).to_numpy()))


@refuted(
    "R_D ≤ 1",
    "Eq 6, §6.3",
    (vec(1, 2), vec(2, 3)),
    instead=smoothed_representativeness_is_positive,
    given="L2-normalized",
)
def unit_representativeness_is_at_most_one(u: Vector, v: Vector) -> bool:
    return _on_unit_vectors(u, v) <= 1


@refuted(
    "R_D ≥ 0",
    "Eq 6, §6.3",
    (vec(30, *[1] * 299), vec(*[1] * 300)),
    instead=smoothed_representativeness_is_positive,
    given="L2-normalized",
)
def unit_representativeness_is_nonnegative(u: Vector, v: Vector) -> bool:
    return _on_unit_vectors(u, v) >= 0


@law("apinc(u, u) = ½", "Eq 7-9", one, given="u ≠ 0", when=cases.filled)
def apinc_of_itself_is_half(u: Vector) -> bool:
    return near(score(u, u, "apinc"), 0.5)


@law(
    "u ⊑ v ⇒ apinc ≤ 1 − (k + 1)/(2(l + 1))",
    "Eq 7-9",
    cases.included,
    given="u ≠ 0",
    when=lambda u, v: u.support and within(u, v),
)
def apinc_is_bounded(u: Vector, v: Vector) -> bool:
    bound = 1 - (len(u.support) + 1) / (2 * (len(v.support) + 1))
    return bool(score(u, v, "apinc") <= bound + _ROUNDING)


@law("apinc < 1", "Eq 7-9", cases.pairs, given="u ≠ 0", when=_has_premise, matters=meets)
def apinc_is_below_one(u: Vector, v: Vector) -> bool:
    return bool(score(u, v, "apinc") < 1)


def _rankings(u: Array, columns: Array) -> list[tuple[int, ...]]:
    """Return every order of these columns by decreasing weight."""
    orders = itertools.permutations(columns.tolist())
    return [order for order in orders if all(u[i] >= u[j] for i, j in itertools.pairwise(order))]


def _precisions(hits: list[bool]) -> Array:
    """Return P(r) at each hit, and 0 at each miss."""
    return np.asarray(np.cumsum(hits) / np.arange(1, len(hits) + 1) * hits)


def _sapinc_by_order(u: Vector, v: Vector) -> list[float]:
    x, y = u.to_numpy(), v.to_numpy()
    return [_precisions([x[f] <= y[f] for f in order]).mean() for order in _rankings(x, np.arange(u.width))]


@law(
    "apinc is the mean of Eq 8 over the tie orders of u and, independently, of v",
    "Eq 8, 9",
    cases.narrow(cases.pairs, 4),
    given="u ≠ 0",
    when=_has_premise,
    matters=meets,
)
def apinc_averages_tie_orders(u: Vector, v: Vector) -> bool:
    def by_order(of_u: tuple[int, ...], of_v: tuple[int, ...]) -> float:
        relevance = [1 - (of_v.index(f) + 1) / (len(of_v) + 1) if f in of_v else 0 for f in of_u]
        return float(_precisions([f in of_v for f in of_u]) @ relevance / len(of_u))

    orders = itertools.product(*(_rankings(side.to_numpy(), side.support.columns) for side in (u, v)))
    return near(score(u, v, "apinc"), statistics.fmean(itertools.starmap(by_order, orders)))


@law(
    "sapinc is the mean of Eq 23 over the tie orders of u",
    "Eq 21-23",
    cases.narrow(cases.pairs, 4),
    given="P(r) counts the hits up to rank r",
)
def sapinc_averages_tie_orders(u: Vector, v: Vector) -> bool:
    return near(score(u, v, "sapinc"), statistics.fmean(_sapinc_by_order(u, v)))


@refuted(
    "Eq 23 ≤ 1",
    "Eq 21",
    (vec(2, 1), vec(2, 1)),
    instead=sapinc_averages_tie_orders,
    given="P(r) counts the hits at all ranks",
)
def precision_as_printed(u: Vector, v: Vector) -> bool:
    x, y = u.to_numpy(), v.to_numpy()
    hits = (x <= y)[np.argsort(-x, kind="stable")]
    return bool(np.mean(hits * len(set(x[x <= y])) / np.arange(1, u.width + 1)) <= 1)


@refuted("Eq 23 is the same in every tie order", "Eq 23", (vec(1, 1), vec(1, 0)), instead=sapinc_averages_tie_orders)
def tie_order_is_irrelevant(u: Vector, v: Vector) -> bool:
    return near(min(_sapinc_by_order(u, v)), max(_sapinc_by_order(u, v)))


def _untied_with_zeros(u: Vector, v: Vector) -> cases.Case:
    """Break the ties of u, and add two columns where it is 0, one of which v has."""
    return vec(*u.to_numpy() * np.linspace(1, 0.77, u.width), 0, 0), vec(*v.to_numpy(), 1, 0)


@law(
    "Eq 23 is the same in every order of u's zeros",
    "Eq 23",
    cases.changed(cases.narrow(cases.pairs, 3), _untied_with_zeros),
    given="no ties among u's features",
    when=lambda u, _: len(set(u.weights)) == len(u.weights),
    matters=_has_premise,
)
def order_of_zeros_is_irrelevant(u: Vector, v: Vector) -> bool:
    return all(near(one_order, score(u, v, "sapinc")) for one_order in _sapinc_by_order(u, v))


def _hits(u: Vector, v: Vector) -> set[int]:
    return set(np.flatnonzero(compose([u, v], "min").to_numpy() == u.to_numpy()).tolist())


@law("a hit of Eq 22 that is in F(u) is in F(v)", "Eq 22", cases.narrow(cases.pairs), matters=meets)
def hits_on_features_are_shared(u: Vector, v: Vector) -> bool:
    return _hits(u, v) & set(u.support) <= set(v.support)


@refuted("every hit of Eq 22 is a hit of Eq 9", "Eq 22", (vec(0), vec(0)), instead=hits_on_features_are_shared)
def new_relevance_subsumes_old(u: Vector, v: Vector) -> bool:
    return _hits(u, v) <= set(v.support)


def _with_multiples(u: Vector, v: Vector, c: int) -> cases.Case:
    return u, c * u if c else v


@law(
    "sapinc = 1 ⇔ u = v or u = 0",
    "Eq 23, §6.3",
    cases.changed(cases.joined(cases.narrow(graded_pairs), cases.one_of(0, 0, 3)), _with_multiples),
    given=f"L2-normalized; {_GRID}",
    side=lambda u, v: score(u, v, "sapinc", normalize="l2") == 1,
)
def unit_sapinc_is_full_only_on_equals(u: Vector, v: Vector) -> bool:
    x, y = u.to_numpy(), v.to_numpy()
    full = score(u, v, "sapinc", normalize="l2") == 1
    equal = bool(v.support) and np.array_equal(np.outer(x, y), np.outer(y, x))
    # Unit vectors that differ by less than this may fall within the allowance for rounding.
    alike = np.allclose(normalize(u).to_numpy(), normalize(v).to_numpy(), rtol=0, atol=1e-5)
    return implies(equal or not u.support, full) and implies(full, alike or not u.support)


@refuted(
    "u ⊑ v ⇒ sapinc(u, v) ≥ sapinc(v, u)",
    "Eq 23, §6.3",
    (vec(1, 0, 0), vec(1, 1, 0)),
    instead=unit_sapinc_is_full_only_on_equals,
    given="L2-normalized",
)
def unit_sapinc_finds_direction(u: Vector, v: Vector) -> bool:
    return implies(within(u, v), score(u, v, "sapinc", normalize="l2") >= score(v, u, "sapinc", normalize="l2"))


@refuted(
    "u ⊑ v and w is disjoint from u ⇒ sapinc(u, v) > sapinc(u, w)",
    "Eq 23, §6.3",
    (vec(1, 0, 0), vec(1, 1, 0), vec(0, 1, 0)),
    instead=unit_sapinc_is_full_only_on_equals,
    given="L2-normalized; u ≠ 0",
)
def unit_sapinc_prefers_inclusion(u: Vector, v: Vector, w: Vector) -> bool:
    included, disjoint = (score(u, other, "sapinc", normalize="l2") for other in (v, w))
    return implies(u.support and within(u, v) and not meets(u, w), included > disjoint + _ROUNDING)


@law("sapinc(0, v) = 1, and sapinc(u, 0) = 1 ⇔ u = 0", "§5", one, side=cases.filled)
def zero_entails_everything(u: Vector) -> bool:
    return bool(score(0 * u, u, "sapinc") == 1 and (score(u, 0 * u, "sapinc") == 1) == (not u.support))


@law("at u = 0, inclusion scores are at their best and similarities are 0", "§5", one)
def empty_premises_follow_one_rule(v: Vector) -> bool:
    best = ("inclusion", "dominance", "weeds_prec", "clarke_de", "apinc", "neg_kl", "neg_skew", "sbal_apinc")
    at_best = all(score(0 * v, v, name) == MEASURES[name].range[1] for name in (*best, "containment"))
    return at_best and all(score(0 * v, v, name) == 0 for name in ("lin", "cosine", "jaccard", "bal_apinc"))


@law("sapinc ≥ 1 − k(1 + H_D − H_k)/D, with equality if u and v are disjoint", "§5", cases.pairs)
def sapinc_has_a_floor(u: Vector, v: Vector) -> bool:
    k, sapinc = len(u.support), score(u, v, "sapinc")
    floor = 1 - k * (1 + special.digamma(u.width + 1.0) - special.digamma(k + 1.0)) / u.width
    return bool(sapinc >= floor - _ROUNDING) and implies(not meets(u, v), near(sapinc, floor))


@refuted(
    "sapinc(u, 0) < sapinc(u, v)", "§5", (vec(1, 0), vec(0, 1)), instead=sapinc_has_a_floor, given="u ≠ 0 and v ≠ 0"
)
def zero_is_entailed_least(u: Vector, v: Vector) -> bool:
    return bool(score(u, 0 * v, "sapinc") < score(u, v, "sapinc") - _ROUNDING)


@refuted(
    "equal lengths make balancing needless: disjoint vectors have sapinc < ½",
    "§5",
    (vec(1, *[0] * 11), vec(0, 1, *[0] * 10)),
    instead=sapinc_has_a_floor,
)
def balancing_is_needless(u: Vector, v: Vector) -> bool:
    return implies(not meets(u, v), score(u, v, "sapinc") < 0.5)


@law(
    "sbal_apinc = 0 unless u ⊑ v",
    "Eq 24",
    cases.pairs,
    given="ε = 0",
    when=lambda u, v: not within(u, v),
    matters=_has_premise,
)
def unsmoothed_sbal_apinc_needs_inclusion(u: Vector, v: Vector) -> bool:
    return _unsmoothed(u, v, "sbal_apinc") == 0


@refuted("R_D(u ‖ v) is defined", "Eq 24", (vec(0), vec(1)), instead=empty_premises_follow_one_rule, given="p = u/Σu")
def sbal_apinc_as_printed_is_defined(u: Vector, v: Vector) -> bool:
    with np.errstate(invalid="ignore"):
        return not math.isnan(_divergence(u.to_numpy() / u.weights.sum(), _shares(v)))
