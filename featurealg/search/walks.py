"""Term-at-a-time walks: for one query, add a float32 term to a row's sum for each feature that the two share.

A walk goes by steps, each over a stretch of one posting list.
"""

import math
from typing import NamedTuple

import numpy as np

from featurealg.measures import bounds_upper as upper
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, prefetch
from featurealg.search.quads import add_eight, add_one

# The columns of a step's terms. One sum takes A and B as a `Term` says. Of two sums, the first takes a + b p and the
# second (c + d q) (hits + 1), after which HIT is added to the row's hits. MaxScore may skip a step that is SKIPPABLE.
A, B, C, D, HIT, SKIPPABLE = range(6)
_ONE = np.float32(1)
#: The postings in a cache line, and how many are asked for ahead of their use.
_LINE, _AHEAD = 32, 256


class Steps(NamedTuple):
    """One query's steps within some tiers. Those past the last are there to be prefetched, and mean nothing."""

    terms: Array
    begins: Array
    ends: Array


@device
def unpacked(value: np.uint16) -> np.float32:
    """Return the number that a posting holds."""
    return np.uint32(np.uint32(value) << np.uint32(16)).view(np.float32)


@device
def log_ceiling(y: np.float32) -> np.float32:
    """Return at least ln y, and at most 0.011 more, for y >= 1. It reads the exponent and bends the mantissa."""
    bits = np.float32(y).view(np.int32)
    mantissa = np.float32(np.int32(bits & 0x7FFFFF)) * np.float32(2.0**-23)
    log2 = np.float32(bits) * np.float32(2.0**-23) + np.float32(0.347) * mantissa * (np.float32(1) - mantissa)
    return (log2 - np.float32(127 - 0.008)) * np.float32(0.6931472)


@device
def walk_one_sum(form: int, steps: Steps, positions: Array, values: Array, spare: Array, sums: Array) -> None:
    for step in range(len(steps.terms)):
        ahead = steps.begins[step + 2]
        for line in range(ahead, min(ahead + _AHEAD, steps.ends[step + 2] + _LINE - 1), _LINE):
            prefetch(positions, line)
            if form != upper.CONSTANT:
                prefetch(values, line)
        a, b, begin, end = steps.terms[step, A], steps.terms[step, B], steps.begins[step], steps.ends[step]
        some, p = positions[begin:end], values[begin:]
        if form == upper.CONSTANT:
            for at in range(len(some)):
                sums[some[at]] += a
        elif form == upper.LINE:
            for at in range(len(some)):
                sums[some[at]] += a + b * unpacked(p[at])
        elif form == upper.SMALLER:
            for at in range(len(some)):
                sums[some[at]] += min(a, unpacked(p[at]))
        else:
            for done in range(0, len(some), len(spare)):
                piece = some[done : done + len(spare)]
                # Going on into the next list to a round number is quicker than a vectorized loop's leftovers.
                _work_out(form, a, b, p[done : done + ((len(piece) + 31) & ~31)], spare)
                for at in range(len(piece)):
                    sums[piece[at]] += spare[at]


@device
def _work_out(form: int, a: np.float32, b: np.float32, p: Array, terms: Array) -> None:
    """Write the costlier terms in loops of their own, which are vectorized."""
    if form == upper.WITHIN:
        for at in range(len(p)):
            terms[at] = np.float32(a <= b * unpacked(p[at]))
    elif form == upper.QUERY_LOG:
        for at in range(len(p)):
            terms[at] = a * log_ceiling(_ONE + b * unpacked(p[at]))
    else:
        for at in range(len(p)):
            terms[at] = unpacked(p[at]) * log_ceiling(_ONE + b / unpacked(p[at]))


@device
def walk_two_sums(steps: Steps, positions: Array, p: Array, q: Array, quads: Array) -> None:
    for step in range(len(steps.terms)):
        ahead = steps.begins[step + 2]
        for line in range(ahead, min(ahead + _AHEAD, steps.ends[step + 2] + _LINE - 1), _LINE):
            prefetch(positions, line)
            prefetch(p, line)
            prefetch(q, line)
        terms, at, end = steps.terms[step], steps.begins[step], steps.ends[step]
        added = terms[A], terms[B], terms[C], terms[D], terms[HIT]
        while at + _LINE <= end:
            ahead = min(at + _AHEAD, end)
            prefetch(positions, ahead)
            prefetch(p, ahead)
            prefetch(q, ahead)
            for some in range(0, _LINE, 8):
                add_eight(quads, positions, p, q, at + some, added)
            at += _LINE
        while at + 8 <= end:
            add_eight(quads, positions, p, q, at, added)
            at += 8
        while at < end:
            add_one(quads, positions, p, q, at, added)
            at += 1


@device
def skip_steps(steps: Steps, allowance: float, costs: Array, terms: Array) -> float:
    """MaxScore: empty the steps that are longest for their worth, and return the credit that every row gets for them.

    That is at most `allowance`. A poor choice costs time, never a hit. The steps' terms are copied to `terms`, where
    for APinc the first sum takes what the skipped features add to a hit, and a hit to them.
    """
    given, n = steps.terms, len(steps.terms)
    for at in range(n):
        worth = n / (8 * at + n) if given[0, D] else given[at, A]
        costs[at] = (steps.ends[at] - steps.begins[at]) * given[at, SKIPPABLE] * allowance / (worth * n)
    low, high, granted = 2.0**-16, math.inf, 0.0
    for _ in range(9):
        cut, credit, behind = math.sqrt(low * min(high, 2.0**24)), 0.0, 0
        for at in range(n):
            behind += costs[at] > cut
            credit += (costs[at] > cut) * (behind * given[at, D] + given[at, A])
        low, high, granted = (cut, high, granted) if credit > allowance else (low, cut, credit)
    ahead, behind = 0.0, 0
    for at in range(n):
        if costs[at] > high:
            steps.ends[at], behind = steps.begins[at], behind + 1
        for column in range(SKIPPABLE):
            terms[at, column] = given[at, column]
        terms[at, B] += behind * given[at, D]
    for at in range(n - 1, -1, -1):
        terms[at, A] += ahead * given[at, HIT]
        ahead += (costs[at] > high) * np.float64(given[at, D])
    return granted
