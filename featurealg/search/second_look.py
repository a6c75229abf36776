"""A closer upper bound on the APinc of one premise, at a fifth of the cost of its score.

Posting lists give a premise's hits in no order, and so a bound of about twice the score. Here its features are dealt
into buckets of neighboring ranks. A hit's precision is at most the hits up to its bucket's end, over its first rank.
"""

from typing import NamedTuple

import numpy as np

from featurealg.measures import factors as f
from featurealg.measures.rows import Rows
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, prefetch

#: Shorter rows are scored as quickly, and in longer ones the relevances could add up to a hit.
SHORTEST, LONGEST = 24, 2**20
# One whole number counts hits from this bit up, and below it sums their relevance, in steps of 1 / _STEPS.
_HIT_BIT, _STEPS = 31, 1024
_BUCKET_BITS = 2


class SecondLook(NamedTuple):
    """Scratch that is all zeros between uses. It is empty if no second look is taken."""

    gains: Array  # By column.
    buckets: Array


def second_look_for(width: int, longest: int) -> SecondLook:
    return SecondLook(np.zeros(width, np.uint32), np.zeros((min(longest, LONGEST) >> _BUCKET_BITS) + 1, np.uint64))


@device
def hold(look: SecondLook, hypotheses: Rows, row: int, held: bool) -> None:
    """Write what a hit on each of a hypothesis's features gains, or take that back."""
    first, stop = np.int64(hypotheses.indptr[row]), np.int64(hypotheses.indptr[row + 1])
    step = _STEPS / (2 * (stop - first + 1))
    for cell in range(first, stop):
        twice_midrank = 2 * np.int64(hypotheses.ranks[cell, f.ABOVE]) + np.int64(hypotheses.ranks[cell, f.TIED]) + 1
        look.gains[hypotheses.indices[cell]] = held * ((1 << _HIT_BIT) + _STEPS + 1 - np.int64(step * twice_midrank))


@device
def fetch(premises: Rows, row: int) -> None:
    start = np.int64(premises.indptr[row])
    for cell in range(start, min(start + 256, premises.indptr[row + 1]), 16):
        prefetch(premises.indices, cell)
        prefetch(premises.ranks, 2 * cell)


@device
def most_apinc(look: SecondLook, premises: Rows, row: int) -> float:
    """Return at least the APinc of a premise in the hypothesis that is held."""
    first, stop, buckets = np.uint64(premises.indptr[row]), np.uint64(premises.indptr[row + 1]), look.buckets
    for cell in range(first, stop):
        buckets[np.uint64(premises.ranks[cell, f.ABOVE] >> _BUCKET_BITS)] += look.gains[premises.indices[cell]]
    length, hits, total = np.int64(stop - first), 0, 0.0
    for at in range((length >> _BUCKET_BITS) + 1):
        packed, buckets[at] = np.int64(buckets[at]), 0
        hits += int(packed >> _HIT_BIT)
        rank = (at << _BUCKET_BITS) + 1
        total += (packed & (1 << _HIT_BIT) - 1) * min(hits, rank) / rank
    return float(total / (_STEPS * length))
