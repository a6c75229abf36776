"""The built-in measures. Each is one function of a premise and a hypothesis, with what is known of it above it.

Python runs these as they stand on a small job, and numba compiles them for a large one, to the same bits. So they
add in loops, since `sum` may choose its own order, and never divide by zero, which only Python refuses.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from featurealg.algebra.statistics import GENERALITY_CONTEXTS
from featurealg.measures import bounds as b
from featurealg.measures import factors as f
from featurealg.measures.calling import RANKS, U_RANKS, U_WEIGHTS, V_WEIGHTS, WEIGHTS, Row
from featurealg.measures.factors import DOMINANCE_SLACK, geometric_mean, log
from featurealg.measures.precision import hit, sum_over_hits
from featurealg.measures.record import Measure, built_in_measure, plain_measure
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice
from featurealg.runtime.functions import Table
from featurealg.runtime.jit import Function, device

#: A name in `MEASURES`, a Measure, or a plain function of two Vectors.
MeasureLike: TypeAlias = str | Callable[..., Any]

_AT_MOST_ZERO = (-math.inf, 0.0)
_SMOOTHING = 0.01
_defined: dict[str, Measure] = {}


def _measure(*bounds: b.Bound, **known: Any) -> Callable[[Function], Function]:
    """Put a function in `MEASURES`, and leave it for others to call. See `built_in_measure` for the keywords.

    It has one bound, two if it is a geometric mean, or none; search and the join then score every pair.
    """

    def define(function: Function) -> Function:
        _defined[function.__name__] = built_in_measure(device(function), bounds, **known)
        return function

    return define


@_measure(b.INCLUSION, reads=0)
def inclusion(u: Row, v: Row) -> float:
    """1 if v has every feature of u, else 0"""
    return 1.0 if len(u.positions) == len(u.weights) else 0.0


@_measure(b.DOMINANCE, depends_on_scale=True)
def dominance(u: Row, v: Row) -> float:
    """1 if no weight of u is above v's, else 0"""
    if len(u.positions) < len(u.weights):
        return 0.0
    of_u, of_v, slack = _comparable(u, v)
    for at in range(len(u.shared)):
        if u.shared[at] * of_u > v.shared[at] * of_v * slack:
            return 0.0
    return 1.0


@_measure(b.PRECISION, reads=U_WEIGHTS)
def weeds_prec(u: Row, v: Row) -> float:
    """the share of u's weight on features that v has"""
    return _shared_weight(u) / u.total if len(u.weights) else 1.0


@_measure(b.RECALL, reads=V_WEIGHTS)
def weeds_rec(u: Row, v: Row) -> float:
    """weeds_prec(v, u): evidence for the converse"""
    return weeds_prec(v, u)


@_measure(b.CLARKE, depends_on_scale=True)
def clarke_de(u: Row, v: Row) -> float:
    """Σ min(u, v) / Σ u"""
    of_u, of_v, slack = _comparable(u, v)
    rescale, covered = u.scale / of_u, 0.0
    for at in range(len(u.shared)):
        x, y = u.shared[at] * of_u, v.shared[at] * of_v
        covered += (min(x, y) if slack == 1 else x if x <= y * slack else y) * rescale
    return covered / u.total if len(u.weights) else 1.0


@_measure(b.CLARKE, b.SURPLUS, depends_on_scale=True)
def inv_cl(u: Row, v: Row) -> float:
    """√(clarke_de(u, v) · (1 − clarke_de(v, u)))"""
    surplus = 1 - clarke_de(v, u)
    # Near 0 the subtraction has lost digits, and the square root would magnify the loss.
    return geometric_mean(clarke_de(u, v), surplus if surplus > 1e-3 else _uncovered(v, u))


@_measure(b.LIN, depends_on_scale=True, symmetric=True)
def lin(u: Row, v: Row) -> float:
    """the share of both sides' weight on shared features; symmetric"""
    if not len(u.shared):
        return 0.0
    common = min(u.scale, v.scale)
    of_u, of_v = (1 / u.norm, 1 / v.norm) if u.norm else (common / u.scale, common / v.scale)
    in_u = in_v = 0.0
    for at in range(len(u.shared)):
        in_u += u.shared[at] * u.scale
        in_v += v.shared[at] * v.scale
    return (in_u * of_u + in_v * of_v) / (u.total * of_u + v.total * of_v)


@_measure(b.COSINE, symmetric=True)
def cosine(u: Row, v: Row) -> float:
    """⟨u, v⟩ / (‖u‖ ‖v‖); symmetric"""
    dot = 0.0
    for at in range(len(u.shared)):
        dot += (u.shared[at] * u.scale) * (v.shared[at] * v.scale)
    return min(1.0, dot / math.sqrt(u.squares * v.squares)) if dot else 0.0


@_measure(b.COSINE, b.PRECISION)
def cos_weeds(u: Row, v: Row) -> float:
    """√(cosine · weeds_prec)"""
    return geometric_mean(cosine(u, v), weeds_prec(u, v))


@_measure(b.LIN, b.PRECISION, depends_on_scale=True)
def bal_prec(u: Row, v: Row) -> float:
    """√(lin · weeds_prec)"""
    return geometric_mean(lin(u, v), weeds_prec(u, v))


@_measure(b.APINC, reads=RANKS)
def apinc(u: Row, v: Row) -> float:
    """average precision of u's ranked features in v, weighted by rank in v"""
    # A hit is worth 1 - midrank / (l + 1). Times 2 (l + 1) that is whole, so its sums ignore the column order.
    whole = 2 * (len(v.weights) + 1)
    for at in range(len(u.above)):
        hit(u.tally, u.above[at], u.tied[at], whole - (2 * v.above[at] + v.tied[at] + 1))
    return sum_over_hits(u, False) / (float(whole) * len(u.weights)) if len(u.weights) else 1.0


@_measure(b.LIN, b.APINC, reads=WEIGHTS | RANKS, depends_on_scale=True)
def bal_apinc(u: Row, v: Row) -> float:
    """√(lin · apinc)"""
    return geometric_mean(lin(u, v), apinc(u, v))


@_measure(b.NEG_KL, range=_AT_MOST_ZERO)
def neg_kl(u: Row, v: Row, smoothing: float = _SMOOTHING) -> float:
    """−KL(p ‖ q), each mixed with the uniform distribution"""
    if not (smoothing and len(u.weights)):
        return 0.0 - _plain_kl(u, v)
    gain, terms = f.information_gain(v.total, smoothing, u.width) if len(v.weights) else 0.0, u.scratch
    for at in range(len(v.shared)):
        terms[at] = 1 + v.shared[at] * v.scale * gain
    _take_logs(terms[: len(v.shared)])
    cross = 0.0
    for at in range(len(u.shared)):
        cross += u.shared[at] * u.scale * terms[at]
    # Grouped so that equal rows give exactly 0.
    zeros = smoothing / u.width * (u.optional[f.LOG_SUM] - v.optional[f.LOG_SUM])
    return 0.0 - max(0.0, (1 - smoothing) * (u.optional[f.SELF_INFORMATION] - cross / u.total) + zeros)


@_measure(b.NEG_SKEW, range=_AT_MOST_ZERO)
def neg_skew(u: Row, v: Row, alpha: float = 0.99) -> float:
    """−KL(p ‖ αq + (1 − α)p), at least ln(1 − α)"""
    if alpha == 1 or not len(u.weights):
        return 0.0 - _plain_kl(u, v)
    ratio, terms = u.total / v.total if len(v.weights) else 0.0, u.scratch
    for at in range(len(u.shared)):
        q_over_p = min(1e300, v.shared[at] * v.scale * ratio / max(1e-300, u.shared[at] * u.scale))
        terms[at] = (1 - alpha) + alpha * q_over_p
    _take_logs(terms[: len(u.shared)])
    shared = total = 0.0
    for at in range(len(u.shared)):
        shared += u.shared[at] * u.scale
        total += u.shared[at] * u.scale * terms[at]
    floor = math.log(1 - alpha)
    return min(0.0, max(floor, total / u.total + (1 - shared / u.total) * floor)) + 0.0


@_measure(b.REPRESENTATIVENESS)
def representativeness(u: Row, v: Row, smoothing: float = _SMOOTHING) -> float:
    """1 / (1 − neg_kl)"""
    return 1 / (1 - neg_kl(u, v, smoothing))


@_measure(b.SAPINC, reads=WEIGHTS | U_RANKS, depends_on_scale=True)
def sapinc(u: Row, v: Row) -> float:
    """average precision over all D ranks of u; a hit is u ≤ v"""
    return max(0.0, 1 + neg_sapinc_deficit(u, v) / max(u.width, 1.0))


@_measure(b.REPRESENTATIVENESS, b.SAPINC, reads=WEIGHTS | U_RANKS, depends_on_scale=True)
def sbal_apinc(u: Row, v: Row, smoothing: float = _SMOOTHING) -> float:
    """√(representativeness · sapinc)"""
    return geometric_mean(representativeness(u, v, smoothing), sapinc(u, v))


@_measure(b.NEG_DEFICIT, reads=WEIGHTS | U_RANKS, range=_AT_MOST_ZERO, depends_on_scale=True)
def neg_sapinc_deficit(u: Row, v: Row) -> float:
    """D · (sapinc − 1), exact at any width"""
    of_u, of_v, slack = _comparable(u, v)
    hits, found = 0, u.scratch
    for at in range(len(u.shared)):  # Listed without a branch, which would be mispredicted half of the time.
        found[hits] = at
        hits += u.shared[at] * of_u <= v.shared[at] * of_v * slack
    for at in found[:hits]:
        hit(u.tally, u.above[int(at)], u.tied[int(at)], 1)
    misses = len(u.weights) - hits
    return 0.0 - (misses + sum_over_hits(u, True) + misses * u.tail)


@_measure(b.SLQS, reads=0, range=(-math.inf, 1.0), options={"top": GENERALITY_CONTEXTS, "context_entropy": None})
def slqs(u: Row, v: Row) -> float:
    """1 − G(u) / G(v); G is the median entropy of top contexts"""
    of_u, of_v = u.optional[f.GENERALITY], v.optional[f.GENERALITY]
    return 0.0 if of_u == of_v else 1 - of_u / of_v if of_v else -math.inf


@_measure(b.COUNTS, reads=0)
def containment(u: Row, v: Row) -> float:
    """the share of u's features that v has"""
    return len(u.positions) / len(u.weights) if len(u.weights) else 1.0


@_measure(b.COUNTS, reads=0, symmetric=True)
def jaccard(u: Row, v: Row) -> float:
    """the share of either side's features that both have; symmetric"""
    return len(u.positions) / max(1, len(u.weights) + len(v.weights) - len(u.positions))


@device
def _shared_weight(u: Row) -> float:
    total, scale = 0.0, u.scale
    for at in range(len(u.shared)):
        total += u.shared[at] * scale
    return total


@device
def _take_logs(values: Array) -> None:
    # In a loop of its own, so that it is vectorized.
    for at in range(len(values)):
        values[at] = log(values[at])


@device
def _comparable(u: Row, v: Row) -> tuple[float, float, float]:
    """Return (a, b, slack) such that u's weight x is within v's weight y if x a <= y b slack."""
    if u.norm and v.norm:
        return u.scale, v.scale * (u.norm / v.norm), DOMINANCE_SLACK
    return 1.0, 1.0, 1.0


@device
def _uncovered(u: Row, v: Row) -> float:
    """Return 1 - clarke_de(u, v) as a sum over all of u, with no subtraction from 1."""
    of_u, of_v, slack = _comparable(u, v)
    total, next_shared = 0.0, 0
    for at in range(len(u.weights)):
        x, y = u.weights[at] * of_u, 0.0
        if next_shared < len(u.positions) and u.positions[next_shared] == at:
            y = v.shared[next_shared] * of_v
            next_shared += 1
        if x > y * slack:
            total += (x - y) * (u.scale / of_u)
    return total / u.total if len(u.weights) else 0.0


@device
def _plain_kl(u: Row, v: Row) -> float:
    if len(u.shared) < len(u.weights):
        return math.inf
    divergence = 0.0
    for at in range(len(u.shared)):
        p, q = u.shared[at] * u.scale / u.total, v.shared[at] * v.scale / v.total
        if p and q > 1e-300:
            divergence += p * math.log(p / q)
        elif p:  # q has underflowed, but its logarithm is finite.
            divergence += p * (math.log(p) - math.log(v.shared[at]) - math.log(v.scale / v.total))
    return max(0.0, divergence)


#: Every built-in measure, by name.
MEASURES: Mapping[str, Measure] = Table(_defined)


def as_measure(given: MeasureLike) -> Measure:
    """Return the measure that a name, a plain function of two Vectors or a Measure stands for."""
    if isinstance(given, Measure):
        return given
    if callable(given):
        return plain_measure(given)
    check_choice("measure", given, MEASURES)
    return MEASURES[given]
