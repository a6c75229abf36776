"""What kernels need to score a pair: its layout, the call of its measure, and a logarithm."""

import math
from typing import Any, NamedTuple

import numpy as np

from featurealg.measures import calling
from featurealg.measures.calling import Tally, call
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import compiled_as, device

# A row's summary, as `calling` lays it out.
SCALE, TOTAL, SQUARES, TAIL = calling.SCALE, calling.TOTAL, calling.SQUARES, calling.TAIL
L1, L2, RAW = calling.L1, calling.L2, calling.RAW
# The part of the summary that depends on options: two sums of the smoothed KL, or SLQS generality.
SELF_INFORMATION, LOG_SUM = 0, 1
GENERALITY = 0
# A weight's rank: how many weights of its row are heavier, and how many are equal, itself included.
ABOVE, TIED = 0, 1

_BLANK = np.zeros(6)
#: Normalized weights that are equal on paper can differ by rounding.
DOMINANCE_SLACK = 1 + 1e-12
_ROOT_HALF, _ROOT_HALF_BITS = 0.7071067811865476, 0x3FE6A09E667F3BCD


class Plan(NamedTuple):
    """A compiled measure and its options, as the kernels take them."""

    norm: int  # RAW, L1 or L2
    smoothing: float
    alpha: float
    width: float
    function: int  # The address of the measure's entry.
    reads: int  # See `calling.WEIGHTS`.
    matched: bool  # Whether it matters which features are shared.
    option: float  # The one that the function is given: `smoothing` or `alpha`.


class Side(NamedTuple):
    """One row of a pair."""

    weights: Array
    ranks: Array
    summary: Array
    optional: Array
    shared: Array  # Where in this row the pair's shared features are, in column order, as uint32.


class Workspace(NamedTuple):
    """One thread's scratch arrays, and their `addresses`."""

    tally: Tally
    harmonic: Array
    scratch: Array
    addresses: Array


@device
def score_sides(u: Side, v: Side, plan: Plan, work: Workspace) -> float:
    """Score two rows whose shared features have been found."""
    where = work.addresses.ctypes.data
    return call(plan.function, len(u.shared), _located(u), _located(v), where, plan.norm, plan.width, plan.option)


@device
def _located(u: Side) -> tuple[Any, ...]:
    return (
        len(u.weights),
        u.ranks.itemsize,
        u.shared.ctypes.data,
        u.weights.ctypes.data,
        u.ranks.ctypes.data,
        u.summary.ctypes.data,
        u.optional.ctypes.data,
    )


@device
def from_counts(shared: int, premise_length: int, hypothesis_length: int, plan: Plan) -> float:
    """Return the score of a measure that reads only these three numbers."""
    blank = _BLANK.ctypes.data
    u, v = (premise_length, 2, 0, 0, 0, blank, blank), (hypothesis_length, 2, 0, 0, 0, blank, blank)
    return call(plan.function, shared, u, v, blank, RAW, plan.width, plan.option)


@device
def geometric_mean(first: float, second: float) -> float:
    """Return √(first · second), also where the product would underflow."""
    product = first * second
    return math.sqrt(product) if product > 1e-300 else math.sqrt(first) * math.sqrt(second)


def _split_by_bits(x: float) -> tuple[Any, Any]:
    bits = np.float64(x).view(np.int64)
    exponent = np.int32((bits - _ROOT_HALF_BITS) >> 32) >> 20
    return np.float64(np.int32(exponent)), np.int64(bits - (np.int64(exponent) << 52)).view(np.float64)


@compiled_as(_split_by_bits)
def _split(x: Any) -> tuple[Any, Any]:
    """Return e and m such that x = m 2^e, and m is within √2 of 1."""
    mantissa, exponent = math.frexp(x) if isinstance(x, float) else np.frexp(x)
    low = mantissa < _ROOT_HALF
    return exponent - low, mantissa + mantissa * low


@device
def log(x: Any) -> Any:
    """Return ln x for a normal positive x, or an array of them, to a few ulps.

    Unlike libm's, loops over it are vectorized, and it has the same bits in Python, numpy and kernels.
    """
    exponent, mantissa = _split(x)
    s = (mantissa - 1) / (mantissa + 1)
    z = s * s
    zz = z * z
    odd = 1 / 3 + zz * (1 / 7 + zz * (1 / 11 + zz * (1 / 15 + zz * (1 / 19))))
    even = 1 / 5 + zz * (1 / 9 + zz * (1 / 13 + zz * (1 / 17 + zz * (1 / 21))))
    return exponent * 0.6931471805599453 + (2 * s + 2 * s * (z * odd + zz * even))


@device
def information_gain(total: Any, smoothing: float, width: float) -> Any:
    """Return c such that a scaled weight w has g = ln(1 + c w): its smoothed probability over that of a zero."""
    return (1 - smoothing) * width / smoothing / total
