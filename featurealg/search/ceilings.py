"""Ceilings: for one query, a number for each row that its score cannot pass.

A walk over the query's posting lists sums float32 terms by row, and a margin covers their rounding. Where a
ceiling can be the score itself, as for a row that shares nothing, it is, so that ties need no rescoring.
A factor with no walk here has no ceiling, and every row is scored.
"""

import math
from typing import NamedTuple

import numpy as np

from featurealg.measures import factors as f
from featurealg.measures.rows import RowCache, Rows
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device
from featurealg.search.postings import STEP, Postings

# What a walk adds to a row for a shared feature, whose weight is x in the query and w in the row.
(
    NO_WALK,
    COUNT,  # 1
    QUERY_WEIGHT,  # x
    ROW_WEIGHT,  # w
    BOTH_WEIGHTS,  # x + w
    PRODUCT,  # x w
    SMALLER,  # min(x, w)
    DOMINATED,  # 1 if the premise's weight is within the hypothesis's
    QUERY_LOG,  # x ln(1 + c w)
    ROW_LOG,  # w ln(1 + c / w)
    IN_RANK_ORDER,  # precision times relevance
    OVER_RANK,  # relevance over rank, and a count
) = range(12)
WALKS_WITH_WEIGHTS = range(ROW_WEIGHT, ROW_LOG + 1)
#: float32 counts are exact, and its sums close, for queries up to this long.
LONGEST_QUERY = 2**20


def walk_for(code: int, plan: f.Plan, broader: bool) -> int:
    """Return the walk that gives a factor's ceiling. For `broader` the query is the premise."""
    if code in (f.NEG_KL, f.REPRESENTATIVENESS) and plan.smoothing:
        return NO_WALK if plan.smoothing < 1e-6 else QUERY_LOG if broader else PRODUCT
    if code == f.NEG_SKEW and plan.alpha < 1:
        return NO_WALK if not 1e-3 <= plan.alpha <= 1 - 1e-6 else QUERY_LOG if broader else ROW_LOG
    walks = {
        **dict.fromkeys((f.INCLUSION, f.NEG_KL, f.REPRESENTATIVENESS, f.NEG_SKEW), COUNT),
        **dict.fromkeys((f.DOMINANCE, f.SAPINC, f.NEG_DEFICIT), DOMINATED),
        **dict.fromkeys((f.CLARKE, f.SURPLUS), SMALLER),
        f.PRECISION: QUERY_WEIGHT if broader else ROW_WEIGHT,
        f.RECALL: ROW_WEIGHT if broader else QUERY_WEIGHT,
        f.LIN: BOTH_WEIGHTS,
        f.COSINE: PRODUCT,
        f.APINC: IN_RANK_ORDER if broader else OVER_RANK,
    }
    return walks.get(code, NO_WALK)


class Profile(NamedTuple):
    """Figures for each row, in arrays that vectorize, or for the query alone."""

    size: Array  # The number of features.
    unit: Array  # What normalizing multiplies the weights by.
    total: Array
    length: Array
    tail: Array
    optional: Array


def profile(cache: RowCache, rows: Rows, plan: f.Plan) -> Profile:
    """Return the unscaled figures of every row. They are used only if the weights are tame."""
    scale = rows.summary[:, f.SCALE]
    with np.errstate(all="ignore"):
        unit = np.ones(len(scale)) if plan.norm == f.RAW else scale / rows.summary[:, plan.norm]
        total, length = rows.summary[:, f.TOTAL] / scale, rows.summary[:, f.L2] / scale
    return Profile(cache.lengths.astype(np.float64), unit, total, length, rows.summary[:, f.TAIL].copy(), rows.optional)


class Query(NamedTuple):
    """One query."""

    lists: Array
    weights: Array
    ranks: Array
    size: float
    unit: float
    total: float
    length: float
    tail: float
    optional: Array


class Tallies(NamedTuple):
    """One thread's scratch for walks."""

    sums: Array
    others: Array  # By row: a count, or the factor of its weights.
    tied: Array  # By row: hits in the current block of ties. Zero between blocks.
    paired: Array  # By row: a sum and a count side by side, which saves a cache miss.
    order: Array  # The query's features by rank, and the size of the block of ties at each rank.
    costs: Array  # By feature of the query.


def tallies(n_rows: int, longest_query: int) -> Tallies:
    """Return scratch for walks."""
    sums, others, tied = np.zeros((3, n_rows), np.float32)
    return Tallies(
        sums,
        others,
        tied,
        np.zeros(2 * n_rows, np.float32),
        np.empty((2, longest_query), np.int64),
        np.empty(longest_query),
    )


@device
def log_ceiling(y: np.float32) -> np.float32:
    """Return at least ln y, and at most 0.011 more, for y >= 1. It reads the exponent and bends the mantissa."""
    bits = np.float32(y).view(np.int32)
    mantissa = np.float32(np.int32(bits & 0x7FFFFF)) * np.float32(2.0**-23)
    log2 = np.float32(bits) * np.float32(2.0**-23) + np.float32(0.347) * mantissa * (np.float32(1) - mantissa)
    return (log2 - np.float32(127 - 0.008)) * np.float32(0.6931472)


@device
def walk(
    kind: int,
    code: int,
    query: Query,
    broader: bool,
    plan: f.Plan,
    postings: Postings,
    rows: Profile,
    out: Tallies,
) -> None:
    """Fill `out.sums` with each row's sum of terms. QUERY_WEIGHT and IN_RANK_ORDER are in `skipping`."""
    sums, others = out.sums, out.others
    sums[:] = 0
    if kind == OVER_RANK:
        others[:] = 0
    elif kind >= QUERY_LOG:
        for row in range(len(others)):
            others[row] = 1 / rows.total[row]
    elif kind == SMALLER or kind == DOMINATED or kind == BOTH_WEIGHTS:  # noqa: SIM109
        for row in range(len(others)):
            others[row] = rows.unit[row]
    one = np.float32(1)
    for feature in range(len(query.lists)):
        span = slice(postings.starts[query.lists[feature], 0], postings.starts[query.lists[feature] + 1, 0])
        hits, weights, ranked = postings.rows[span], postings.weights[span], postings.ranked[span]
        x, share = np.float32(query.weights[feature] * query.unit), query.weights[feature] / query.total
        if kind == COUNT:
            for at in range(len(hits)):
                sums[hits[at]] += one
        elif kind == ROW_WEIGHT or kind == PRODUCT:  # noqa: SIM109
            x = one if kind == ROW_WEIGHT else np.float32(query.weights[feature] / query.length)
            if kind == PRODUCT and code != f.COSINE:
                x = np.float32(math.log1p(f.information_gain(1.0, plan) * share))
            for at in range(len(hits)):
                sums[hits[at]] += x * weights[at]
        elif kind == BOTH_WEIGHTS:
            for at in range(len(hits)):
                sums[hits[at]] += x + weights[at] * others[hits[at]]
        elif kind == SMALLER:
            for at in range(len(hits)):
                sums[hits[at]] += min(x, weights[at] * others[hits[at]])
        elif kind == DOMINATED:
            sign = one if broader else -one
            x *= sign - np.float32(1e-6)
            for at in range(len(hits)):
                sums[hits[at]] += np.float32(x <= sign * weights[at] * others[hits[at]])
        elif kind == QUERY_LOG:
            x, odds = np.float32(share), plan.alpha / (1 - plan.alpha)
            c = np.float32(odds / share if code == f.NEG_SKEW else f.information_gain(1.0, plan))
            for at in range(len(hits)):
                sums[hits[at]] += x * log_ceiling(one + c * (weights[at] * others[hits[at]]))
        elif kind == ROW_LOG:
            c = np.float32(plan.alpha / (1 - plan.alpha) * share)
            for at in range(len(hits)):
                p = weights[at] * others[hits[at]]
                sums[hits[at]] += p * log_ceiling(one + c / p)
        else:
            above, tied = int(np.int64(query.ranks[feature, f.ABOVE])), int(np.int64(query.ranks[feature, f.TIED]))
            x = np.float32(f.relevance(above, tied, len(query.lists)) * STEP)
            for at in range(len(hits)):
                row = hits[at]
                sums[row] += x * np.float32(ranked[at])
                others[row] += one


@device
def fill_ceilings(
    kind: int, code: int, query: Query, broader: bool, plan: f.Plan, rows: Profile, walked: Tallies, out: Array
) -> None:
    """Turn a walk's sums into each row's ceiling for one factor."""
    sums, error = walked.sums, (query.size + 32) * 1.2e-7
    margin = 1 + error
    if code == f.SLQS:
        for row in range(len(out)):
            own, other = query.optional[f.GENERALITY], rows.optional[row, f.GENERALITY]
            out[row] = f.slqs(own, other) if broader else f.slqs(other, own)
    elif kind == NO_WALK:
        out[:] = math.inf
    elif kind == COUNT or code == f.DOMINANCE:
        best, worst = (0.0, -math.inf) if code == f.NEG_KL or code == f.NEG_SKEW else (1.0, 0.0)
        for row in range(len(out)):
            out[row] = best if sums[row] == (query.size if broader else rows.size[row]) else worst
    elif kind == DOMINATED:
        for row in range(len(out)):
            misses = (query.size if broader else rows.size[row]) - sums[row]
            deficit = misses + misses * (query.tail if broader else rows.tail[row])
            out[row] = -deficit if code == f.NEG_DEFICIT else max(0.0, 1 - deficit / plan.width)
    elif code == f.NEG_SKEW:
        floor = math.log(1 - plan.alpha)
        for row in range(len(out)):
            out[row] = min(0.0, floor + sums[row] * margin + (1e-9 if sums[row] else 0.0))
    elif code == f.NEG_KL or code == f.REPRESENTATIVENESS:
        for row in range(len(out)):
            cross = (sums[row] if broader else sums[row] / rows.total[row]) * margin + 1e-14 * (sums[row] > 0)
            u, v = (query.optional, rows.optional[row]) if broader else (rows.optional[row], query.optional)
            divergence = f.smoothed_kl(cross, u, v, plan)
            out[row] = -divergence if code == f.NEG_KL else 1 / (1 + divergence)
    elif kind == QUERY_WEIGHT or kind == IN_RANK_ORDER:  # noqa: SIM109
        margin /= 1.0 if kind == QUERY_WEIGHT else query.size
        for row in range(len(out)):
            out[row] = min(1.0, sums[row] * margin)
    elif kind == ROW_WEIGHT or kind == PRODUCT:  # noqa: SIM109
        wholes = rows.total if kind == ROW_WEIGHT else rows.length
        for row in range(len(out)):
            out[row] = min(1.0, sums[row] * margin / wholes[row])
    elif kind == BOTH_WEIGHTS:
        for row in range(len(out)):
            out[row] = sums[row] * margin / (query.total * query.unit + rows.total[row] * rows.unit[row])
    elif kind == SMALLER:
        of_query = broader == (code == f.CLARKE)
        for row in range(len(out)):
            share = sums[row] / (query.total * query.unit if of_query else rows.total[row] * rows.unit[row])
            out[row] = min(1.0, share * margin if code == f.CLARKE else 1 - share * (1 - error) + 1e-9 * (share > 0))
    else:
        # The precision at a hit is at most 1, and at most all the row's hits over the hit's rank.
        for row in range(len(out)):
            out[row] = walked.others[row] * min(1.0, sums[row] * margin) / rows.size[row]
