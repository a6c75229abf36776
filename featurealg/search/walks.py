"""Walks: for one query, add a float32 term to a row's sum for each feature that the two share."""

import math
from typing import NamedTuple

import numpy as np

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, prefetch
from featurealg.search.postings import TIERS, Postings, unpacked
from featurealg.search.quad import add_one, add_two

# The term, where a to d belong to the query's feature, and p and q to the posting.
(
    NO_WALK,
    CONSTANT,  # a
    LINE,  # a + b p
    SMALLER,  # min(a, p)
    WITHIN,  # 1 if a <= b p
    QUERY_LOG,  # a ln(1 + b p)
    ROW_LOG,  # p ln(1 + b / p)
    TWO_SUMS,  # a + b p, and c + d q. If features come in order of rank, the second is times the hits so far.
) = range(8)
# A feature's terms. In order of rank, TIED is the size of its block of ties, and otherwise 0. Within a block of
# several, D weighs the hits before the block, and BESIDE those up to its end.
A, B, C, D, TIED, BESIDE = range(6)
_LINES_AHEAD = 8
_ZERO, _ONE = np.float32(0), np.float32(1)


class Walk(NamedTuple):
    """A kind of term, with what it needs of each of the queries' features and of each posting."""

    kind: int
    lists: Array
    terms: Array
    p: Array
    q: Array


class Tallies(NamedTuple):
    """One thread's scratch for walks, by place. Between walks, sums are zero and quads fresh."""

    sums: Array  # Of each factor.
    quads: Array
    terms: Array  # For a stretch of one list.


@device
def span(postings: Postings, number: int, first: int, stop: int) -> slice:
    """Return where a list has its postings of some tiers."""
    return slice(postings.starts[number * TIERS + first], postings.starts[number * TIERS + stop])


@device
def log_ceiling(y: np.float32) -> np.float32:
    """Return at least ln y, and at most 0.011 more, for y >= 1. It reads the exponent and bends the mantissa."""
    bits = np.float32(y).view(np.int32)
    mantissa = np.float32(np.int32(bits & 0x7FFFFF)) * np.float32(2.0**-23)
    log2 = np.float32(bits) * np.float32(2.0**-23) + np.float32(0.347) * mantissa * (np.float32(1) - mantissa)
    return (log2 - np.float32(127 - 0.008)) * np.float32(0.6931472)


@device
def walk(
    how: Walk, cells: slice, postings: Postings, first: int, stop: int, skipped: Array, out: Tallies, factor: int
) -> float:
    """Add up the terms of the query whose features are `cells`, in some tiers.

    Every row is taken to be in the lists that are `skipped`. What that adds to each is returned.
    """
    kind, sums, credit = how.kind, out.sums[factor], 0.0
    if kind == TWO_SUMS:
        return _walk_two_sums(how, cells, postings, first, stop, skipped, out.quads)
    for cell in range(cells.start, cells.stop):
        _fetch(how, cell, postings, first, stop, skipped)
        a, b, within = how.terms[cell, A], how.terms[cell, B], span(postings, how.lists[cell], first, stop)
        places, p = postings.places[within], how.p[within]
        if skipped[cell]:
            credit += a
        elif kind == CONSTANT:
            for at in range(len(places)):
                sums[places[at]] += a
        elif kind == LINE:
            for at in range(len(places)):
                sums[places[at]] += a + b * unpacked(p[at])
        elif kind == SMALLER:
            for at in range(len(places)):
                sums[places[at]] += min(a, unpacked(p[at]))
        else:
            for done in range(0, len(places), len(out.terms)):
                some = places[done : done + len(out.terms)]
                # Going on into the next list to a round number is quicker than a vectorized loop's leftovers.
                _work_out(kind, a, b, how.p[within.start + done :][: (len(some) + 63) & ~63], out.terms)
                for at in range(len(some)):
                    sums[some[at]] += out.terms[at]
    return credit


@device
def _work_out(kind: int, a: np.float32, b: np.float32, p: Array, terms: Array) -> None:
    """Write the costlier terms in loops of their own, which are vectorized."""
    if kind == WITHIN:
        for at in range(len(p)):
            terms[at] = np.float32(a <= b * unpacked(p[at]))
    elif kind == QUERY_LOG:
        for at in range(len(p)):
            terms[at] = a * log_ceiling(_ONE + b * unpacked(p[at]))
    else:
        for at in range(len(p)):
            terms[at] = unpacked(p[at]) * log_ceiling(_ONE + b / unpacked(p[at]))


@device
def _walk_two_sums(
    how: Walk, cells: slice, postings: Postings, first: int, stop: int, skipped: Array, quads: Array
) -> float:
    """Lists are skipped only for APinc alone. Its first sum then takes what they add to a hit, and a hit to them."""
    block, behind, ahead, credit = cells.start, _ZERO, 0.0, 0.0
    for cell in range(cells.start, cells.stop):
        ahead += skipped[cell] * np.float64(how.terms[cell, D])
    while block < cells.stop:
        terms = how.terms[block]
        size = max(1, int(terms[TIED]))
        if skipped[block]:
            behind += _ONE
            ahead, credit = ahead - terms[D], credit + behind * terms[D]
        # A hit's expected precision depends on all the row's hits in its block, so ties take three steps.
        for step in range(0 if skipped[block] else 1 if size == 1 else 3):
            d = terms[D] if step == 0 else _ZERO if step == 1 else terms[BESIDE]
            hit = np.float32(terms[TIED] == 1 or step == 1)
            for cell in range(block, block + size):
                _fetch(how, cell, postings, first, stop, skipped)
                own = np.float32(step == 0)
                a, b = own * (how.terms[cell, A] + np.float32(ahead)), own * how.terms[cell, B] + behind * d
                within, added = span(postings, how.lists[cell], first, stop), (a, b, how.terms[cell, C], d, hit)
                places, p, q = postings.places[within], how.p[within], how.q[within]
                for line in range(0, len(places) & ~31, 32):
                    prefetch(places, line + 256)
                    prefetch(p, line + 256)
                    prefetch(q, line + 256)
                    for at in range(16):
                        add_two(quads, places, p, q, line + 2 * at, added)
                for at in range(len(places) & ~31, len(places)):
                    add_one(quads, places, p, q, at, added)
        block += size
    return credit


@device
def _fetch(how: Walk, cell: int, postings: Postings, first: int, stop: int, skipped: Array) -> None:
    """Ask for the lists that come next, which lie at random in memory."""
    if cell + 8 < len(how.lists):
        prefetch(postings.starts, how.lists[cell + 8] * TIERS)
        within = span(postings, how.lists[cell + 2], first, stop)
        start, stop = within.start, within.start if skipped[cell + 2] else within.stop
        for ahead in range(start, min(start + 32 * _LINES_AHEAD, stop), 32):
            prefetch(postings.places, ahead)
            if len(how.p):
                prefetch(how.p, ahead)
            if len(how.q):
                prefetch(how.q, ahead)


@device
def choose_skipped(
    how: Walk, cells: slice, postings: Postings, tier: int, allowance: float, costs: Array, skipped: Array
) -> None:
    """Mark the lists that are longest for their worth, so long as the credit for them is within `allowance`.

    This is MaxScore, for a CONSTANT walk or for APinc alone. A poor choice costs time, never a hit.
    """
    lists, terms, ranked, n = how.lists[cells], how.terms[cells], how.kind == TWO_SUMS, cells.stop - cells.start
    for at in range(n):
        within = span(postings, lists[at], tier, tier + 1)
        worth = n / (8 * at + n) if ranked else terms[at, A]
        costs[at] = (within.stop - within.start) * allowance / (worth * n) if terms[at, TIED] <= 1 else 0.0
    low, high = 2.0**-16, 2.0**24
    for _ in range(9):
        cut, credit, behind = math.sqrt(low * high), 0.0, 0
        for at in range(n):
            behind += costs[at] > cut
            credit += (costs[at] > cut) * (behind * terms[at, D] + terms[at, A])
        low, high = (cut, high) if credit > allowance else (low, cut)
    for at in range(n):
        skipped[cells.start + at] = costs[at] > high
