"""The built-in measures. Scoring, search, explanations, the command line and the docs read this table."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from featurealg.algebra.canonical import as_numeric, frozen
from featurealg.algebra.labels import Labels
from featurealg.algebra.statistics import GENERALITY_CONTEXTS
from featurealg.algebra.weighting import NORMS
from featurealg.measures import factors as f
from featurealg.measures.compiled import Row
from featurealg.measures.record import Formula, Measure, of_function
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice, check_integer, check_number, did_you_mean
from featurealg.runtime.errors import InputError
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


@dataclass(frozen=True)
class Request:
    """A measure with its options checked, for vectors of one width."""

    measure: Measure
    plan: f.Plan
    options: Mapping[str, Any]
    features: Labels
    normalize: str | None
    top: int = 0
    context_entropy: Array | None = None

    @property
    def in_kernel(self) -> bool:
        """Whether kernels can score it. A plain function is scored only by `score_rows`."""
        return self.plan.first != f.NONE

    @property
    def ranked(self) -> bool:
        """Whether it needs the ranks of the weights."""
        return self.plan.ranked or self.uses(f.APINC, f.SAPINC, f.NEG_DEFICIT)

    def __reduce__(self) -> tuple[Any, ...]:
        # The plan holds an address in this process. Only a plain function sees the labels.
        features = Labels(len(self.features)) if self.in_kernel else self.features
        return make_request, (self.measure, self.normalize, self.options, features, self.context_entropy)

    def uses(self, *codes: int) -> bool:
        return self.plan.first in codes or self.plan.second in codes


def check_options(given: MeasureLike, normalize: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """Check what can be checked without the vectors, and return the options with their defaults filled in."""
    measure = as_measure(given)
    if normalize is not None:
        check_choice("value of normalize", normalize, NORMS)
    known = measure.options
    for option in options.keys() - known.keys():
        takes = f"It takes: {', '.join(known)}." if known else "It takes none; leave the option out."
        raise InputError(f"the measure {measure.name} has no option {option!r}.{did_you_mean(option, known)} {takes}")
    chosen = {**known, **options}
    if not is_built_in(measure):
        return chosen
    if chosen.get("smoothing", 0) != 0:
        check_number("smoothing, unless it is 0,", chosen["smoothing"], 1e-100, 1)
    if "alpha" in chosen:
        check_number("alpha", chosen["alpha"], 1e-100, 1)
    if "top" in chosen:
        check_integer("top", chosen["top"])
    return chosen


def make_request(
    given: MeasureLike,
    normalize: str | None,
    options: Mapping[str, Any],
    features: Labels | int,
    context_entropy: Array | None,
) -> Request:
    """Return what the kernels need to score vectors with these columns, whose space may know their entropies."""
    measure, features = as_measure(given), Labels(features) if isinstance(features, int) else features
    chosen, width = check_options(measure, normalize, options), len(features)
    first, second = (*factors_of(measure), f.NONE, f.NONE)[:2]
    norm = {"l1": f.L1, "l2": f.L2}[normalize] if normalize and measure.depends_on_scale else f.RAW
    known = chosen if is_built_in(measure) else {}
    plan = f.Plan(first, second, norm, float(known.get("smoothing", 0)), float(known.get("alpha", 1)), float(width))
    if first in (f.FUNCTION, f.COUNTS):
        code = measure._machine_code(chosen)
        plan = plan._replace(function=code.address, ranked=code.ranked)
    if "context_entropy" not in known:
        return Request(measure, plan, chosen, features, normalize)
    passed = chosen["context_entropy"]
    if passed is None and context_entropy is None:
        raise InputError(
            "slqs needs each context's entropy, which only a counted space knows. "
            "Pass context_entropy=, with one value for each column."
        )
    entropy = context_entropy if passed is None else frozen(np.array(as_numeric(passed), np.float64))
    assert entropy is not None
    if entropy.shape != (width,) or not np.all((entropy >= 0) & (entropy < np.inf)):
        raise InputError(
            f"context_entropy needs a finite, non-negative value for each of {width:,} columns; "
            f"got shape {entropy.shape} with least value {entropy.min(initial=np.inf):g}."
        )
    return Request(measure, plan, chosen, features, normalize, int(chosen["top"]), entropy)
