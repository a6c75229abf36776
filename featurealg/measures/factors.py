"""The factors that measures are made of, each a function of the features that two rows share.

No loop here runs over a whole row in the usual case: whatever else a factor needs is in the row's summary.
"""

import math
from typing import NamedTuple

import numpy as np

from featurealg.measures.compiled import call
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import count_ones, device, trailing_zeros

(
    NONE,
    INCLUSION,
    DOMINANCE,
    PRECISION,
    RECALL,
    CLARKE,
    SURPLUS,
    LIN,
    COSINE,
    APINC,
    NEG_KL,
    REPRESENTATIVENESS,
    NEG_SKEW,
    SAPINC,
    NEG_DEFICIT,
    SLQS,
    FUNCTION,  # The measure's own compiled function.
    COUNTS,  # The same, where it is known to be a function of three counts: see `from_counts`.
) = range(18)

# A row's summary. SCALE is a power of two that brings its weights near 1, so that sums of them stay in range;
# TOTAL, SQUARES and the norms are of the scaled weights. TAIL is H_D - H_k.
SCALE, TOTAL, SQUARES, L1, L2, TAIL = range(6)
# The part of the summary that depends on options: two sums of the smoothed KL, or SLQS generality.
SELF_INFORMATION, LOG_SUM = 0, 1
GENERALITY = 0
# A weight's rank: how many weights of its row are heavier, and how many are equal, itself included.
ABOVE, TIED = 0, 1

RAW = -1
#: Normalized weights that are equal on paper can differ by rounding.
DOMINANCE_SLACK = 1 + 1e-12


class Plan(NamedTuple):
    """A measure and its options, as the kernels take them."""

    first: int
    second: int
    norm: int  # RAW, L1 or L2
    smoothing: float
    alpha: float
    width: float
    function: int = 0  # The address of a compiled measure.
    ranked: bool = False  # Whether that reads ranks.


class Side(NamedTuple):
    """One row of a pair."""

    weights: Array
    ranks: Array
    summary: Array
    optional: Array
    shared: Array  # Where in this row the pair's shared features are, in column order.


class Workspace(NamedTuple):
    """One thread's scratch arrays. `tally` and `marks` are all zero between pairs."""

    terms: Array
    tally: Array  # For the tie block that starts at each rank: its hits, their credit and its size.
    marks: Array  # A bit for each block with a hit.
    listed: Array  # Those blocks.
    harmonic: Array
    shown: Array  # For a compiled measure, of each side: shared weights, their ranks, and the normalized row.


@device
def factor(code: int, u: Side, v: Side, plan: Plan, work: Workspace) -> float:
    """Return one factor of the score of u ⊢ v."""
    if code == INCLUSION:
        return 1.0 if len(u.shared) == len(u.weights) else 0.0
    if code == DOMINANCE:
        return 1.0 if _find_dominated(u, v, plan, work) == len(u.weights) else 0.0
    if code == PRECISION:
        return _shared_sum(u) / u.summary[TOTAL] if len(u.weights) else 1.0
    if code == RECALL:
        return _shared_sum(v) / v.summary[TOTAL] if len(v.weights) else 1.0
    if code == CLARKE:
        return _clarke(u, v, plan)
    if code == SURPLUS:
        return _surplus(u, v, plan)
    if code == LIN:
        return _lin(u, v, plan)
    if code == COSINE:
        return _cosine(u, v)
    if code == APINC:
        return _apinc(u, v, work)
    if code == SAPINC or code == NEG_DEFICIT:  # noqa: SIM109
        deficit = _deficit(u, v, plan, work)
        return 0.0 - deficit if code == NEG_DEFICIT else max(0.0, 1 - deficit / max(plan.width, 1.0))
    if code == SLQS:
        return slqs(u.optional[GENERALITY], v.optional[GENERALITY])
    if code == COUNTS:
        return from_counts(len(u.shared), len(u.weights), len(v.weights), plan)
    if code == FUNCTION:
        return call(plan.function, _shown(u, plan, work.shown[0]), _shown(v, plan, work.shown[1]))
    if code == NEG_SKEW and plan.alpha < 1:
        return _neg_skew(u, v, plan.alpha, work.terms)
    divergence = _smoothed_kl(u, v, plan, work.terms) if plan.smoothing and code != NEG_SKEW else _plain_kl(u, v)
    return 1 / (1 + divergence) if code == REPRESENTATIVENESS else 0.0 - divergence


@device
def from_counts(shared: int, premise_length: int, hypothesis_length: int, plan: Plan) -> float:
    """Return a COUNTS factor. It never falls as `shared` grows, nor rises with either length."""
    return call(plan.function, (0, 0, shared, 0, premise_length, 0.0), (0, 0, shared, 0, hypothesis_length, 0.0))


@device
def _shown(u: Side, plan: Plan, room: Array) -> tuple[int, int, int, int, int, float]:
    """Lay out one side as a compiled measure sees it."""
    n, start = len(u.shared), np.int64(room.ctypes.data)
    if plan.ranked:
        for at in range(n):
            room[n + at] = u.ranks[u.shared[at], ABOVE] + (u.ranks[u.shared[at], TIED] + 1) / 2
    if plan.norm == RAW:
        for at in range(n):
            room[at] = u.weights[u.shared[at]]
        weights, total = np.int64(u.weights.ctypes.data), u.summary[TOTAL] / u.summary[SCALE]
    else:
        weights, total = start + 16 * n, 0.0
        for at in range(len(u.weights)):
            room[2 * n + at] = u.weights[at] * u.summary[SCALE] / u.summary[plan.norm]
            total += room[2 * n + at]
        for at in range(n):
            room[at] = room[2 * n + u.shared[at]]
    return start, start + 8 * n, n, weights, len(u.weights), total  # type: ignore[return-value]


@device
def _shared_sum(u: Side) -> float:
    scale, total = u.summary[SCALE], 0.0
    for at in u.shared:
        total += u.weights[at] * scale
    return total


@device
def _comparison(u: Side, v: Side, plan: Plan) -> tuple[float, float, float, float]:
    """Return (a, b, ratio, slack) such that u's weight x is within v's weight y if x a <= y b ratio slack."""
    if plan.norm == RAW:
        return 1.0, 1.0, 1.0, 1.0
    return u.summary[SCALE], v.summary[SCALE], u.summary[plan.norm] / v.summary[plan.norm], DOMINANCE_SLACK


@device
def _clarke(u: Side, v: Side, plan: Plan) -> float:
    if not len(u.weights):
        return 1.0
    a, b, ratio, slack = _comparison(u, v, plan)
    rescale, total = u.summary[SCALE] / a, 0.0
    for at in range(len(u.shared)):
        x, y = u.weights[u.shared[at]] * a, v.weights[v.shared[at]] * b * ratio
        total += (min(x, y) if plan.norm == RAW else x if x <= y * slack else y) * rescale
    return float(total / u.summary[TOTAL])


@device
def _surplus(u: Side, v: Side, plan: Plan) -> float:
    """Return 1 - clarke_de(v, u): the share of v's weight that u does not reach."""
    surplus = 1 - _clarke(v, u, plan)
    if surplus > 1e-3 or not len(v.weights):
        return surplus
    # The subtraction has lost digits, and inv_cl's square root would magnify the loss.
    a, b, ratio, slack = _comparison(v, u, plan)
    total, next_shared = 0.0, 0
    for at in range(len(v.weights)):
        x, y = v.weights[at] * a, 0.0
        if next_shared < len(v.shared) and v.shared[next_shared] == at:
            y = u.weights[u.shared[next_shared]] * b * ratio
            next_shared += 1
        if x > y * slack:
            total += (x - y) * (v.summary[SCALE] / a)
    return float(total / v.summary[TOTAL])


@device
def _lin(u: Side, v: Side, plan: Plan) -> float:
    if not len(u.shared):
        return 0.0
    if plan.norm == RAW:
        common = min(u.summary[SCALE], v.summary[SCALE])
        a, b = common / u.summary[SCALE], common / v.summary[SCALE]
    else:
        a, b = 1 / u.summary[plan.norm], 1 / v.summary[plan.norm]
    of_u = of_v = 0.0
    u_scale, v_scale = u.summary[SCALE], v.summary[SCALE]
    for at in range(len(u.shared)):
        of_u += u.weights[u.shared[at]] * u_scale
        of_v += v.weights[v.shared[at]] * v_scale
    return float((of_u * a + of_v * b) / (u.summary[TOTAL] * a + v.summary[TOTAL] * b))


@device
def _cosine(u: Side, v: Side) -> float:
    a, b, dot = u.summary[SCALE], v.summary[SCALE], 0.0
    for at in range(len(u.shared)):
        dot += (u.weights[u.shared[at]] * a) * (v.weights[v.shared[at]] * b)
    return min(1.0, dot / math.sqrt(u.summary[SQUARES] * v.summary[SQUARES])) if dot else 0.0


@device
def block_sums(above: int, tied: int, harmonic: Array) -> tuple[float, float]:
    """Return S = Σ 1/(a+j) and T/(n-1), where T = Σ (j-1)/(a+j), for a block of n ties below a ranks.

    T = n - (a+1) S cancels, so the harmonic numbers come in two parts, and the larger is multiplied exactly.
    """
    if tied == 1:
        return 1 / (above + 1), 0.0
    coarse = harmonic[above + tied, 0] - harmonic[above, 0]
    fine = harmonic[above + tied, 1] - harmonic[above, 1]
    return coarse + fine, ((tied - (above + 1) * coarse) - (above + 1) * fine) / (tied - 1)


@device
def _tally(u: Side, at: int, credit: int, work: Workspace) -> None:
    block = u.ranks[at, ABOVE]
    work.tally[block, 0] += 1
    work.tally[block, 1] += credit
    work.tally[block, 2] = u.ranks[at, TIED]
    work.marks[block >> 6] |= np.uint64(1) << np.uint64(block & 63)


@device
def _list_marks(length: int, work: Workspace) -> int:
    """Move the marked blocks to `work.listed`, in rank order, and count them."""
    n = 0
    for word in range((length + 63) >> 6):
        bits, end = work.marks[word], n + count_ones(work.marks[word])
        work.marks[word] = 0
        # Four at a time, whether or not there are so many, since a branch for each would often be mispredicted.
        while True:
            for step in range(4):
                work.listed[np.uint64(n + step)] = np.uint64(word << 6) + trailing_zeros(bits)
                bits &= bits - np.uint64(1)
            n += 4
            if not bits:
                break
        n = end
    return n


@device
def _sum_blocks(length: int, work: Workspace, deficit: bool) -> float:
    """Sum over the tallied blocks in rank order: credit times expected precision, or expected lack of it."""
    total, hits_before = 0.0, 0
    for at in range(_list_marks(length, work)):
        block = work.listed[at]
        hits, credit, tied = work.tally[block, 0], work.tally[block, 1], work.tally[block, 2]
        work.tally[block, 0] = work.tally[block, 1] = 0
        above = int(np.int64(block))
        if tied == 1:
            total += credit * (above - hits_before if deficit else hits_before + 1) / (above + 1)
        else:
            s, t = block_sums(above, tied, work.harmonic)
            if deficit:
                total += credit * ((above - hits_before) * s + (tied - hits) * t) / tied
            else:
                total += credit * ((hits_before + 1) * s + (hits - 1) * t) / tied
        hits_before += hits
    return total


@device
def relevance(above: int, tied: int, length: int) -> float:
    """Return APinc's weight for a feature of v: 1 - midrank / (l + 1)."""
    return 1 - (above + (tied + 1) / 2) / (length + 1)


@device
def _apinc(u: Side, v: Side, work: Workspace) -> float:
    if not len(u.weights):
        return 1.0
    # Times 2 (l + 1), relevance is whole, so its sums ignore the column order.
    whole = 2 * (len(v.weights) + 1)
    for at in range(len(u.shared)):
        there = v.shared[at]
        twice_midrank = 2 * np.int64(v.ranks[there, ABOVE]) + np.int64(v.ranks[there, TIED]) + 1
        _tally(u, u.shared[at], int(whole - twice_midrank), work)
    return _sum_blocks(len(u.weights), work, False) / (float(whole) * len(u.weights))


@device
def _find_dominated(u: Side, v: Side, plan: Plan, work: Workspace) -> int:
    """Move the shared features where u is at most v to the front of `work.terms`, and count them."""
    a, b, ratio, slack = _comparison(u, v, plan)
    hits = np.uint64(0)
    for at in range(len(u.shared)):
        work.terms[hits] = u.shared[at]
        hits += np.uint64(u.weights[u.shared[at]] * a <= v.weights[v.shared[at]] * b * ratio * slack)
    return int(np.int64(hits))


@device
def _deficit(u: Side, v: Side, plan: Plan, work: Workspace) -> float:
    hits = _find_dominated(u, v, plan, work)
    for at in range(hits):
        _tally(u, np.uint32(work.terms[at]), 1, work)  # type: ignore[arg-type]
    misses = len(u.weights) - hits
    return float(misses + _sum_blocks(len(u.weights), work, True) + misses * u.summary[TAIL])


@device
def log(x: float) -> float:
    """Return ln x for a normal positive x, to a few ulps. Unlike libm's, loops over it are vectorized."""
    bits = np.float64(x).view(np.int64)
    exponent = np.int32((bits - 0x3FE6A09E667F3BCD) >> 32) >> 20  # So that the mantissa is within √2 of 1.
    mantissa = np.int64(bits - (np.int64(exponent) << 52)).view(np.float64)
    s = (mantissa - 1) / (mantissa + 1)
    z = s * s
    zz = z * z
    odd = 1 / 3 + zz * (1 / 7 + zz * (1 / 11 + zz * (1 / 15 + zz * (1 / 19))))
    even = 1 / 5 + zz * (1 / 9 + zz * (1 / 13 + zz * (1 / 17 + zz * (1 / 21))))
    return float(np.float64(np.int32(exponent)) * 0.6931471805599453 + (2 * s + 2 * s * (z * odd + zz * even)))


@device
def information_gain(total: float, plan: Plan) -> float:
    """Return c such that a scaled weight w has g = ln(1 + c w): its smoothed probability over that of a zero."""
    return (1 - plan.smoothing) * plan.width / plan.smoothing / total


@device
def _smoothed_kl(u: Side, v: Side, plan: Plan, terms: Array) -> float:
    if not len(u.weights):
        return 0.0
    gain, b = information_gain(v.summary[TOTAL], plan), v.summary[SCALE]
    for at in range(len(v.shared)):
        terms[at] = v.weights[v.shared[at]]
    for at in range(len(v.shared)):
        terms[at] = log(1 + terms[at] * b * gain)
    a, cross = u.summary[SCALE], 0.0
    for at in range(len(u.shared)):
        cross += u.weights[u.shared[at]] * a * terms[at]
    return smoothed_kl(cross / u.summary[TOTAL], u.optional, v.optional, plan)


@device
def smoothed_kl(cross: float, u_optional: Array, v_optional: Array, plan: Plan) -> float:
    """Return the smoothed KL from `cross`, Σ p g(q), grouped so that equal rows give exactly 0."""
    zeros = plan.smoothing / plan.width * (u_optional[LOG_SUM] - v_optional[LOG_SUM])
    return float(max(0.0, (1 - plan.smoothing) * (u_optional[SELF_INFORMATION] - cross) + zeros))


@device
def _plain_kl(u: Side, v: Side) -> float:
    if len(u.shared) < len(u.weights):
        return math.inf
    a, b, divergence = u.summary[SCALE], v.summary[SCALE], 0.0
    for at in range(len(u.shared)):
        x, y = u.weights[at], v.weights[v.shared[at]]
        p, q = x * a / u.summary[TOTAL], y * b / v.summary[TOTAL]
        if q > 1e-300:
            divergence += p * math.log(p / q) if p else 0.0
        elif p:  # q has underflowed, but its logarithm is finite.
            divergence += p * (math.log(p) - math.log(y) - math.log(b / v.summary[TOTAL]))
    return max(0.0, divergence)


@device
def _neg_skew(u: Side, v: Side, alpha: float, terms: Array) -> float:
    if not len(u.weights):
        return 0.0
    a, b, ratio = u.summary[SCALE], v.summary[SCALE], u.summary[TOTAL] / v.summary[TOTAL]
    for at in range(len(u.shared)):
        terms[at] = min(1e300, v.weights[v.shared[at]] * b * ratio / max(1e-300, u.weights[u.shared[at]] * a))
    for at in range(len(u.shared)):
        terms[at] = log((1 - alpha) + alpha * terms[at])
    shared, total = 0.0, 0.0
    for at in range(len(u.shared)):
        shared += u.weights[u.shared[at]] * a
        total += u.weights[u.shared[at]] * a * terms[at]
    floor = math.log(1 - alpha)
    return float(min(0.0, max(floor, total / u.summary[TOTAL] + (1 - shared / u.summary[TOTAL]) * floor)) + 0.0)


@device
def slqs(u_generality: float, v_generality: float) -> float:
    """Return 1 - G(u)/G(v), taking 0/0 for 1."""
    return 0.0 if u_generality == v_generality else 1 - u_generality / v_generality
