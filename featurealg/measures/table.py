"""The built-in measures. Scoring, search, explanations, the command line and the docs read this table."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from featurealg.algebra.statistics import GENERALITY_CONTEXTS
from featurealg.measures import factors as f
from featurealg.measures.compiled import Row
from featurealg.measures.record import Formula, Measure, of_function
from featurealg.runtime.checks import check_choice
from featurealg.runtime.functions import Table

#: A name in `MEASURES`, a Measure, or a plain function of two Vectors.
MeasureLike: TypeAlias = str | Callable[..., Any]

_DIVERGENCE = {"smoothing": 0.01}
_OPTIONS: dict[int, dict[str, Any]] = {
    f.NEG_KL: _DIVERGENCE,
    f.REPRESENTATIVENESS: _DIVERGENCE,
    f.NEG_SKEW: {"alpha": 0.99},
    f.SLQS: {"top": GENERALITY_CONTEXTS, "context_entropy": None},
}
_DEPENDS_ON_SCALE = {f.DOMINANCE, f.CLARKE, f.SURPLUS, f.LIN, f.SAPINC, f.NEG_DEFICIT}
_AT_MOST_ZERO = (-math.inf, 0.0)


def _of_factors(
    name: str, definition: str, factors: tuple[int, ...], ends: tuple[float, float] = (0.0, 1.0)
) -> Measure:
    options = {option: value for code in factors for option, value in _OPTIONS.get(code, {}).items()}
    scaled = not _DEPENDS_ON_SCALE.isdisjoint(factors)
    return Measure(name, definition, Formula(factors, built_in=True), ends, None, options, scaled)


def _of_counts(function: Callable[[Row, Row], float]) -> Measure:
    """Make a measure as `@measure` does, with a promise that gives search and the join their bounds.

    The function reads only the lengths of its arrays, never falls as more features are shared, and never rises as
    a side grows. Without that promise, give it the factor `f.FUNCTION`.
    """
    return of_function(function, Formula((f.COUNTS,), built_in=True), range=(0.0, 1.0))


def containment(u: Row, v: Row) -> float:
    """the share of u's features that v has"""
    return len(u.shared) / len(u.weights) if len(u.weights) else 1.0


def jaccard(u: Row, v: Row) -> float:
    """the share of either side's features that both have; symmetric"""
    return len(u.shared) / max(1, len(u.weights) + len(v.weights) - len(u.shared))


#: Every built-in measure, by name.
MEASURES: Mapping[str, Measure] = Table(
    {
        measure.name: measure
        for measure in (
            _of_factors("inclusion", "1 if v has every feature of u, else 0", (f.INCLUSION,)),
            _of_factors("dominance", "1 if no weight of u is above v's, else 0", (f.DOMINANCE,)),
            _of_factors("weeds_prec", "the share of u's weight on features that v has", (f.PRECISION,)),
            _of_factors("weeds_rec", "weeds_prec(v, u): evidence for the converse", (f.RECALL,)),
            _of_factors("clarke_de", "Σ min(u, v) / Σ u", (f.CLARKE,)),
            _of_factors("inv_cl", "√(clarke_de(u, v) · (1 − clarke_de(v, u)))", (f.CLARKE, f.SURPLUS)),
            _of_factors("lin", "the share of both sides' weight on shared features; symmetric", (f.LIN,)),
            _of_factors("cosine", "⟨u, v⟩ / (‖u‖ ‖v‖); symmetric", (f.COSINE,)),
            _of_factors("cos_weeds", "√(cosine · weeds_prec)", (f.COSINE, f.PRECISION)),
            _of_factors("bal_prec", "√(lin · weeds_prec)", (f.LIN, f.PRECISION)),
            _of_factors("apinc", "average precision of u's ranked features in v, weighted by rank in v", (f.APINC,)),
            _of_factors("bal_apinc", "√(lin · apinc)", (f.LIN, f.APINC)),
            _of_factors("neg_kl", "−KL(p ‖ q), each mixed with the uniform distribution", (f.NEG_KL,), _AT_MOST_ZERO),
            _of_factors("neg_skew", "−KL(p ‖ αq + (1 − α)p), at least ln(1 − α)", (f.NEG_SKEW,), _AT_MOST_ZERO),
            _of_factors("representativeness", "1 / (1 − neg_kl)", (f.REPRESENTATIVENESS,)),
            _of_factors("sapinc", "average precision over all D ranks of u; a hit is u ≤ v", (f.SAPINC,)),
            _of_factors("sbal_apinc", "√(representativeness · sapinc)", (f.REPRESENTATIVENESS, f.SAPINC)),
            _of_factors("neg_sapinc_deficit", "D · (sapinc − 1), exact at any width", (f.NEG_DEFICIT,), _AT_MOST_ZERO),
            _of_factors(
                "slqs",
                "1 − G(u) / G(v); G is the median entropy of top contexts",
                (f.SLQS,),
                (-math.inf, 1.0),
            ),
            _of_counts(containment),
            _of_counts(jaccard),
        )
    }
)


def as_measure(given: MeasureLike) -> Measure:
    """Return the measure that a name, a plain function of two Vectors or a Measure stands for."""
    if isinstance(given, Measure):
        return given
    if callable(given):
        return of_function(given, Formula(()))
    check_choice("measure", given, MEASURES)
    return MEASURES[given]


def is_built_in(measure: Measure) -> bool:
    """Say whether a measure is in `MEASURES`, so that its name alone identifies it."""
    return measure._formula.built_in


def factors_of(measure: Measure) -> tuple[int, ...]:
    """Return the kernels' codes for a measure's factors. A plain function has none."""
    return measure._formula.factors
