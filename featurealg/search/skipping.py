"""The walks for weeds_prec and apinc, which skip most postings, in the manner of MaxScore.

Long rows hold the most of any query, so their tier is walked first and shows what a hit must score. In each later
tier the costliest lists are skipped, and every row is credited as if it were in all of them. That keeps the sums
above the scores whatever is skipped: a poor guess costs time, never a hit.
"""

import math
from typing import NamedTuple

import numpy as np

from featurealg.measures import factors as f
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, prefetch
from featurealg.search.ceilings import Query, Tallies
from featurealg.search.heap import Heap, offer
from featurealg.search.postings import STEP, TIERS, Postings

#: For each tier, the credit that may be given unseen, as a share of the score to beat: for weeds_prec, and apinc.
_CREDIT = ((0.0, 0.4, 0.6, 0.75), (0.0, 0.05, 0.2, 0.45))


class Leaders(NamedTuple):
    """The rows that may be hits, by tier, and how much credit each tier may be given."""

    rows: Array
    starts: Array
    credit: Array


def leaders(tiers: Array, barred: Array, skip: bool) -> Leaders:
    """Group the rows that are not barred. Skipping pays only where the factor is the whole score."""
    tiers = tiers.copy()
    tiers[barred] = TIERS
    rows = np.argsort(tiers, kind="stable").astype(np.uint32)
    return Leaders(rows, np.searchsorted(tiers[rows], np.arange(TIERS + 1)), np.array(_CREDIT) * skip)


@device
def walk_and_skip(
    ranked: bool,
    query: Query,
    own_row: int,
    postings: Postings,
    lead: Leaders,
    harmonic: Array,
    heap: Heap,
    out: Tallies,
) -> None:
    """Fill `out.sums` with at least each row's weeds_prec or, if `ranked`, its apinc times the query's size."""
    order, blocks, n = out.order[0], out.order[1], len(query.lists)
    blocks[:n] = 0
    for feature in range(n):
        block = np.int64(query.ranks[feature, f.ABOVE]) if ranked else feature
        order[block + blocks[block]] = feature
        blocks[block] += 1
    (out.paired if ranked else out.sums)[:] = 0
    size = 0
    for tier in range(TIERS):
        rows = lead.rows[lead.starts[tier] : lead.starts[tier + 1]]
        if not len(rows):
            continue
        allowance = heap.scores[0] * lead.credit[int(ranked), tier] if size == len(heap.rows) else 0.0
        cut = _choose_cut(ranked, query, postings, tier, allowance, out) if allowance > 0 else math.inf
        if ranked:
            credit, per_hit = _walk_by_rank(query, postings, tier, cut, harmonic, out)
            for row in rows:
                out.sums[row] = out.paired[2 * row]
        else:
            credit, per_hit = _walk_by_weight(query, postings, tier, cut, out), 0.0
        for row in rows if tier < TIERS - 1 else rows[:0]:
            if row != own_row and (size < len(heap.rows) or out.sums[row] > heap.scores[0]):
                size = offer(heap, size, out.sums[row], int(np.int64(row)))
        for row in rows if credit else rows[:0]:
            out.sums[row] += np.float32(credit) + np.float32(per_hit) * out.paired[2 * row + 1]


@device
def _span(postings: Postings, number: int, tier: int) -> slice:
    last = tier == TIERS - 1
    return slice(postings.starts[number, tier], postings.starts[number + last, 0 if last else tier + 1])


@device
def _choose_cut(ranked: bool, query: Query, postings: Postings, tier: int, allowance: float, out: Tallies) -> float:
    """Give each list a cost for its worth, and return a cost above which all can be skipped within the allowance."""
    order, blocks, costs, n = out.order[0], out.order[1], out.costs, len(query.lists)
    for rank in range(n):
        span = _span(postings, query.lists[order[rank]], tier)
        worth = 1 / (rank + n / 8) if ranked else query.weights[rank] / query.total
        costs[rank] = (span.stop - span.start) / (worth * n) if blocks[rank] == 1 else 0.0
    low, high = 1.0, 2.0**32
    for _ in range(9):
        cut, credit, skipped = math.sqrt(low * high), 0.0, 0
        for rank in range(n):
            skip = costs[rank] > cut
            skipped += skip
            credit += skip * (skipped / (rank + 1) if ranked else query.weights[rank])
        low, high = (cut, high) if credit > allowance * (1.0 if ranked else query.total) else (low, cut)
    return high


@device
def _fetch(query: Query, postings: Postings, tier: int, rank: int, order: Array, ranked: bool) -> None:
    if rank < len(query.lists):
        start = np.int64(postings.starts[query.lists[order[rank]], tier])
        for ahead in range(0, 128, 32):
            prefetch(postings.rows, start + ahead)
            if ranked:
                prefetch(postings.ranked, start + ahead)


@device
def _walk_by_weight(query: Query, postings: Postings, tier: int, cut: float, out: Tallies) -> float:
    sums, credit = out.sums, 0.0
    for feature in range(len(query.lists)):
        _fetch(query, postings, tier, feature + 3, out.order[0], False)
        share = query.weights[feature] / query.total
        if cut < math.inf and out.costs[feature] > cut:
            credit += share
            continue
        hits, x = postings.rows[_span(postings, query.lists[feature], tier)], np.float32(share)
        for at in range(len(hits)):
            sums[hits[at]] += x
    return credit


@device
def _walk_by_rank(
    query: Query, postings: Postings, tier: int, cut: float, harmonic: Array, out: Tallies
) -> tuple[float, float]:
    """Return the credit for the skipped lists: so much for each row, and so much for each of its other hits."""
    sums, counts, in_block, one = out.paired, out.paired[1:], out.tied, np.float32(1)
    order, blocks = out.order[0], out.order[1]
    above, skipped, credit, per_hit = 0, 0, 0.0, 0.0
    while above < len(query.lists):
        _fetch(query, postings, tier, above + 3, order, True)
        tied = blocks[above]
        s, t = f.block_sums(above, tied, harmonic)
        before, beside, ahead = np.float32(s / tied * STEP), np.float32(t / tied * STEP), np.float32(skipped + 1)
        if cut < math.inf and out.costs[above] > cut:
            skipped += 1
            credit += skipped * s
            per_hit += s
            above += 1
            continue
        # A hit's expected precision depends on all the row's hits in its block: count, add, then move on.
        for step in range(1 if tied == 1 else 3):
            for feature in order[above : above + tied]:
                span = _span(postings, query.lists[feature], tier)
                hits, relevance = postings.rows[span], postings.ranked[span]
                if tied == 1:
                    for at in range(len(hits)):
                        row = hits[at]
                        count = counts[2 * row]
                        counts[2 * row] = count + one
                        sums[2 * row] += (count + ahead) * (before * np.float32(relevance[at]))
                elif step == 0:
                    for row in hits:
                        in_block[row] += one
                elif step == 1:
                    for at in range(len(hits)):
                        row = hits[at]
                        sums[2 * row] += (
                            (counts[2 * row] + ahead) * before + (in_block[row] - one) * beside
                        ) * np.float32(relevance[at])
                else:
                    for row in hits:
                        counts[2 * row] += one
                        in_block[row] = 0
        above += tied
    return credit, per_hit
