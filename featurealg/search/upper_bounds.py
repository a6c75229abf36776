"""From a row's sum over shared features to a number that its score cannot pass.

A margin covers the rounding of float32. Where the bound can be the score itself, as for a row that shares nothing,
it is, so that ties need no scoring. In a kernel these functions take a row at a time, and in Python whole arrays.
"""

import math
from typing import Any

import numpy as np

from featurealg.measures import bounds_upper as upper
from featurealg.measures import factors as f
from featurealg.measures.bounds import Settings
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import compiled_as, device

#: Within this range float32 can hold the weights and their products. Outside it, search scores every row.
TAME = (1e-11, 1e11)
#: float32 counts are exact, and its sums close, for queries up to this long.
LONGEST_QUERY = 2**20


def is_stable(settings: Settings) -> bool:
    """Say whether a measure's options keep rounding small beside its terms."""
    skewed = settings.alpha == 1 or 1e-3 <= settings.alpha <= 1 - 1e-6
    return skewed and not 0 < settings.smoothing < 1e-6


@compiled_as(lambda n: range(n))
def _each(n: int) -> Any:
    return [slice(n)]


@compiled_as(lambda condition, yes, no: yes if condition else no)
def _where(condition: Any, yes: Any, no: Any) -> Any:
    return np.where(condition, yes, no)


@compiled_as(lambda shared, k, length, plan: f.from_counts(int(shared), int(k), int(length), plan))
def _of_counts(shared: Any, k: Any, length: Any, plan: Any) -> Any:
    return plan.of_counts(*(np.asarray(counts, np.int64) for counts in np.broadcast_arrays(shared, k, length)))


@device
def margin_for(terms: int) -> float:
    """Return a factor that makes up for the rounding of a float32 sum of so many terms."""
    return 1 + (terms + 32) * 2.4e-7


@device
def share(total: Any, x: Any) -> Any:
    return _where(total < x, total / x, 1.0)


@device
def square(total: Any, x: Any, y: Any) -> Any:
    return (total + y * (total > 0)) ** 2 / (2 * x)


@device
def fill_bounds(
    shape: int, sums: Array, xs: Array, ys: Array, x: float, y: float, margin: float, plan: Any, out: Array
) -> None:
    """Write the bound for each sum. A figure is the row's part, in `xs` or `ys`, plus the query's."""
    n = len(sums)
    if shape == upper.SHARE:
        for at in _each(n):
            out[at] = share(sums[at] * margin, xs[at] + x)
    elif shape == upper.SQUARE:
        for at in _each(n):
            out[at] = square(sums[at] * margin, xs[at] + x, ys[at] + y)
    elif shape == upper.REST:
        for at in _each(n):
            out[at] = 1 - share(sums[at] * (2 - margin - upper.EXCESS), xs[at] + x)
    elif shape == upper.ALL or shape == upper.LOG_OF_ALL:
        best, worst = (1.0, 0.0) if shape == upper.ALL else (0.0, -math.inf)
        for at in _each(n):
            out[at] = _where(sums[at] == xs[at] + x, best, worst)
    elif shape == upper.COUNTS:
        for at in _each(n):
            out[at] = _of_counts(sums[at], xs[at] + x, ys[at] + y, plan)
    elif shape == upper.NEG_DEFICIT or shape == upper.SAPINC:
        for at in _each(n):
            misses = xs[at] + x - sums[at]
            deficit = misses + misses * (ys[at] + y)
            out[at] = -deficit if shape == upper.NEG_DEFICIT else 1 - share(deficit, plan.width)
    elif shape == upper.NEG_SKEW:
        floor = math.log(1 - plan.alpha)
        for at in _each(n):
            bound = floor + sums[at] * margin + 1e-9 * (sums[at] > 0)
            out[at] = _where(bound < 0, bound, 0.0)
    elif shape == upper.NEG_KL or shape == upper.REPRESENTATIVENESS:
        for at in _each(n):
            cross = sums[at] * margin + 1e-14 * (sums[at] > 0)
            # Grouped as the measure groups it, so that a row that shares nothing gets its very score.
            divergence = (1 - plan.smoothing) * ((xs[at] + x) - cross) + plan.smoothing / plan.width * (ys[at] + y)
            divergence = _where(divergence > 0, divergence, 0.0)
            out[at] = -divergence if shape == upper.NEG_KL else 1 / (1 + divergence)
    else:
        for at in _each(n):
            out[at] = _where(xs[at] + x == ys[at] + y, 0.0, 1 - (xs[at] + x) / (ys[at] + y))
