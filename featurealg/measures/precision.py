"""Average precision over every order of tied weights, in closed form.

A measure marks each `hit` among the premise's features, and then sums over the blocks of ties that have one.
"""

from typing import Any

import numpy as np

from featurealg.measures.calling import Row, Tally
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import compiled_as, count_ones, device, trailing_zeros

# A kernel orders the blocks by a bitmap, and Python by sorting a dict. Both deal only in whole numbers.


def _hit_in_kernel(tally: Tally, above: int, tied: int, credit: int) -> None:
    block = np.uint64(above)
    tally.counts[block, 0] += 1
    tally.counts[block, 1] += credit
    tally.counts[block, 2] = tied
    tally.marks[block >> np.uint64(6)] |= np.uint64(1) << (block & np.uint64(63))


@compiled_as(_hit_in_kernel)
def hit(tally: Any, above: int, tied: int, credit: int) -> None:
    """Count a hit, worth `credit`, in the block of `tied` ranks that has `above` before it."""
    hits, so_far, _ = tally.get(above, (0, 0, 0))
    tally[above] = hits + 1, so_far + credit, tied


def _blocks_in_kernel(tally: Tally) -> Any:
    n = 0
    for word in range(len(tally.marks)):
        bits, end = tally.marks[word], n + count_ones(tally.marks[word])
        tally.marks[word] = 0
        # Four at a time, whether or not there are so many, since a branch for each would often be mispredicted.
        while True:
            for step in range(4):
                tally.listed[np.uint64(n + step)] = np.uint64(word << 6) + trailing_zeros(bits)
                bits &= bits - np.uint64(1)
            n += 4
            if not bits:
                break
        n = end
    return tally.listed, n


@compiled_as(_blocks_in_kernel)
def _blocks(tally: Any) -> Any:
    return sorted(tally), len(tally)


def _take_in_kernel(tally: Tally, block: int) -> tuple[int, int, int]:
    taken = tally.counts[block, 0], tally.counts[block, 1], tally.counts[block, 2]
    tally.counts[block, 0] = tally.counts[block, 1] = 0
    return taken


@compiled_as(_take_in_kernel)
def _take(tally: Any, block: int) -> Any:
    return tally.pop(block)


@device
def _block_sums(above: int, tied: int, harmonic: Array) -> tuple[float, float]:
    """Return S = Σ 1/(a+j) and T/(n-1), where T = Σ (j-1)/(a+j), for a block of n > 1 ties below a ranks.

    T = n - (a+1) S cancels, so the harmonic numbers come in two parts, and the larger is multiplied exactly.
    """
    coarse = harmonic[above + tied, 0] - harmonic[above, 0]
    fine = harmonic[above + tied, 1] - harmonic[above, 1]
    return coarse + fine, ((tied - (above + 1) * coarse) - (above + 1) * fine) / (tied - 1)


@device
def sum_over_hits(u: Row, lacking: bool) -> float:
    """Sum each hit's credit times its expected precision or, with `lacking`, times what that lacks of 1."""
    total, hits_before, tally, harmonic = 0.0, 0, u.tally, u.harmonic
    blocks, n = _blocks(tally)
    for above in blocks[:n]:
        hits, credit, tied = _take(tally, above)
        before = above - hits_before if lacking else hits_before + 1
        if tied == 1:
            total += float(credit * before) / (above + 1)
        else:
            s, t = _block_sums(above, tied, harmonic)
            total += credit * (before * s + (tied - hits if lacking else hits - 1) * t) / tied
        hits_before += hits
    return total
