"""Ceilings: from a walk's sum for a row, a number that the row's score cannot pass.

A margin covers the rounding of float32. Where a ceiling can be the score itself, as for a row that shares nothing,
it is, so that ties need no scoring.
"""

import math

from featurealg.measures import factors as f
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device
from featurealg.search.postings import EXCESS

# The ceiling, where s is the sum, and x and y are two figures of the pair, such as its sides' sizes.
(
    UNBOUNDED,
    SHARE,  # s / x
    REST,  # 1 - s / x
    COSINE,  # s / (x y)
    SQUARE,  # (s + y)² / 2 x
    ALL,  # 1 if s is x, else 0
    LOG_OF_ALL,  # 0 if s is x, else -∞
    # The factor itself.
    COUNTS,
    NEG_DEFICIT,
    SAPINC,
    NEG_SKEW,
    NEG_KL,
    REPRESENTATIVENESS,
    SLQS,
) = range(14)


@device
def fill_ceilings(
    shape: int, sums: Array, rows: tuple[Array, Array], query: tuple[float, float], terms: int, plan: f.Plan, out: Array
) -> None:
    """Write the ceiling for each sum of at most so many `terms`. A figure is the row's part plus the query's."""
    (xs, ys), (x, y), error = rows, query, (terms + 32) * 2.4e-7
    margin = 1 + error
    if shape == SHARE:
        for at in range(len(sums)):
            out[at] = min(1.0, sums[at] * margin / (xs[at] + x))
    elif shape == REST:
        for at in range(len(sums)):
            out[at] = max(0.0, 1 - sums[at] * (1 - error - EXCESS) / (xs[at] + x))
    elif shape == COSINE:
        for at in range(len(sums)):
            out[at] = min(1.0, sums[at] * margin / ((xs[at] + x) * (ys[at] + y)))
    elif shape == SQUARE:
        for at in range(len(sums)):
            out[at] = (sums[at] * margin + y * (sums[at] > 0)) ** 2 / (2 * (xs[at] + x))
    elif shape == ALL or shape == LOG_OF_ALL:  # noqa: SIM109
        best, worst = (1.0, 0.0) if shape == ALL else (0.0, -math.inf)
        for at in range(len(sums)):
            out[at] = best if sums[at] == xs[at] + x else worst
    elif shape == COUNTS:
        for at in range(len(sums)):
            out[at] = f.from_counts(int(sums[at]), int(xs[at] + x), int(ys[at] + y), plan)
    elif shape == NEG_DEFICIT or shape == SAPINC:  # noqa: SIM109
        for at in range(len(sums)):
            misses = xs[at] + x - sums[at]
            deficit = misses + misses * (ys[at] + y)
            out[at] = -deficit if shape == NEG_DEFICIT else max(0.0, 1 - deficit / plan.width)
    elif shape == NEG_SKEW:
        floor = math.log(1 - plan.alpha)
        for at in range(len(sums)):
            out[at] = min(0.0, floor + sums[at] * margin + 1e-9 * (sums[at] > 0))
    elif shape == NEG_KL or shape == REPRESENTATIVENESS:  # noqa: SIM109
        for at in range(len(sums)):
            cross = sums[at] * margin + 1e-14 * (sums[at] > 0)
            divergence = f.smoothed_kl(cross, (xs[at] + x, ys[at] + y), (0.0, 0.0), plan)  # type: ignore[arg-type]
            out[at] = -divergence if shape == NEG_KL else 1 / (1 + divergence)
    elif shape == SLQS:
        for at in range(len(sums)):
            out[at] = f.slqs(xs[at] + x, ys[at] + y)
    else:
        out[: len(sums)] = math.inf
