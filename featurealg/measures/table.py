"""The one definition of each measure. Scoring, search, explanations, the command line and the docs read it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from featurealg.algebra.canonical import as_numeric, frozen
from featurealg.algebra.weighting import NORMS
from featurealg.measures import factors as f
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice, check_integer, check_number, did_you_mean
from featurealg.runtime.errors import InputError

_DIVERGENCE = {"smoothing": 0.01}
_OPTIONS: dict[int, dict[str, Any]] = {
    f.NEG_KL: _DIVERGENCE,
    f.REPRESENTATIVENESS: _DIVERGENCE,
    f.NEG_SKEW: {"alpha": 0.99},
    f.SLQS: {"top": 50, "context_entropy": None},
}
_DEPENDS_ON_SCALE = {f.DOMINANCE, f.CLARKE, f.SURPLUS, f.LIN, f.SAPINC, f.NEG_DEFICIT}


@dataclass(frozen=True)
class Measure:
    """A way to score u ⊢ v. Higher is always more entailing.

    Attributes
    ----------
    name, definition : str
    range : tuple of float
        The least and the greatest score.
    """

    name: str
    definition: str
    _factors: tuple[int, ...]  # The score is the one factor, or the geometric mean of the two.
    range: tuple[float, float] = (0.0, 1.0)

    @property
    def options(self) -> dict[str, Any]:
        """The measure's options, with their defaults."""
        return {name: value for code in self._factors for name, value in _OPTIONS.get(code, {}).items()}

    @property
    def depends_on_scale(self) -> bool:
        """Whether rescaling one side, as `normalize` does, can change the score."""
        return not _DEPENDS_ON_SCALE.isdisjoint(self._factors)


_AT_MOST_ZERO = (-math.inf, 0.0)
#: Every measure, by name.
MEASURES: Mapping[str, Measure] = MappingProxyType(
    {
        measure.name: measure
        for measure in (
            Measure("inclusion", "1 if v has every feature of u, else 0", (f.INCLUSION,)),
            Measure("dominance", "1 if no weight of u is above v's, else 0", (f.DOMINANCE,)),
            Measure("weeds_prec", "the share of u's weight on features that v has", (f.PRECISION,)),
            Measure("weeds_rec", "weeds_prec(v, u): evidence for the converse", (f.RECALL,)),
            Measure("clarke_de", "Σ min(u, v) / Σ u", (f.CLARKE,)),
            Measure("inv_cl", "√(clarke_de(u, v) · (1 − clarke_de(v, u)))", (f.CLARKE, f.SURPLUS)),
            Measure("lin", "the share of both sides' weight on shared features; symmetric", (f.LIN,)),
            Measure("cosine", "⟨u, v⟩ / (‖u‖ ‖v‖); symmetric", (f.COSINE,)),
            Measure("cos_weeds", "√(cosine · weeds_prec)", (f.COSINE, f.PRECISION)),
            Measure("bal_prec", "√(lin · weeds_prec)", (f.LIN, f.PRECISION)),
            Measure("apinc", "average precision of u's ranked features in v, weighted by rank in v", (f.APINC,)),
            Measure("bal_apinc", "√(lin · apinc)", (f.LIN, f.APINC)),
            Measure("neg_kl", "−KL(p ‖ q), each mixed with the uniform distribution", (f.NEG_KL,), _AT_MOST_ZERO),
            Measure("neg_skew", "−KL(p ‖ αq + (1 − α)p), at least ln(1 − α)", (f.NEG_SKEW,), _AT_MOST_ZERO),
            Measure("representativeness", "1 / (1 − neg_kl)", (f.REPRESENTATIVENESS,)),
            Measure("sapinc", "average precision over all D ranks of u; a hit is u ≤ v", (f.SAPINC,)),
            Measure("sbal_apinc", "√(representativeness · sapinc)", (f.REPRESENTATIVENESS, f.SAPINC)),
            Measure("neg_sapinc_deficit", "D · (sapinc − 1), exact at any width", (f.NEG_DEFICIT,), _AT_MOST_ZERO),
            Measure(
                "slqs",
                "1 − G(u) / G(v); G is the median entropy of top contexts",
                (f.SLQS,),
                (-math.inf, 1.0),
            ),
        )
    }
)


@dataclass(frozen=True)
class Request:
    """A measure with its options checked, for vectors of one width."""

    measure: Measure
    plan: f.Plan
    top: int = 0
    context_entropy: Array | None = None

    def uses(self, *codes: int) -> bool:
        return self.plan.first in codes or self.plan.second in codes


def check_options(name: str, normalize: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """Check what can be checked without the vectors, and return the options with their defaults filled in."""
    check_choice("measure", name, MEASURES)
    if normalize is not None:
        check_choice("value of normalize", normalize, NORMS)
    known = MEASURES[name].options
    for option in options.keys() - known.keys():
        takes = f"It takes: {', '.join(known)}." if known else "It takes none; leave the option out."
        raise InputError(f"the measure {name} has no option {option!r}.{did_you_mean(option, known)} {takes}")
    chosen = {**known, **options}
    if chosen.get("smoothing", 0) != 0:
        check_number("smoothing, unless it is 0,", chosen["smoothing"], 1e-100, 1)
    if "alpha" in chosen:
        check_number("alpha", chosen["alpha"], 1e-100, 1)
    if "top" in chosen:
        check_integer("top", chosen["top"])
    return chosen


def make_request(
    name: str, normalize: str | None, options: Mapping[str, Any], width: int, context_entropy: Array | None
) -> Request:
    """Return what the kernels need to score vectors of `width` columns, whose space may know their entropies."""
    chosen = check_options(name, normalize, options)
    measure = MEASURES[name]
    first, second = (*measure._factors, f.NONE)[:2]
    norm = {"l1": f.L1, "l2": f.L2}[normalize] if normalize and measure.depends_on_scale else f.RAW
    plan = f.Plan(first, second, norm, float(chosen.get("smoothing", 0)), float(chosen.get("alpha", 1)), float(width))
    if "context_entropy" not in chosen:
        return Request(measure, plan)
    given = chosen["context_entropy"]
    if given is None and context_entropy is None:
        raise InputError(
            "slqs needs each context's entropy, which only a counted space knows. "
            "Pass context_entropy=, with one value for each column."
        )
    entropy = context_entropy if given is None else frozen(np.array(as_numeric(given), np.float64))
    assert entropy is not None
    if entropy.shape != (width,) or not np.all((entropy >= 0) & (entropy < np.inf)):
        raise InputError(
            f"context_entropy needs a finite, non-negative value for each of {width:,} columns; "
            f"got shape {entropy.shape} with least value {entropy.min(initial=np.inf):g}."
        )
    return Request(measure, plan, int(chosen["top"]), entropy)
