"""What a threshold demands of a pair: that the other side has at least some share of a row's gains.

A feature's gain is its weight, its square or just 1, as the measure has it. A demand only has to be necessary, since
the pair kernel decides. A measure with none here lets every pair through.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import Matrix, frozen, per_cell, reduce_rows
from featurealg.measures import factors as f
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import kernel

#: Far more than a computed score can stray from the true one.
_ROUNDING = 1e-9
_UNREACHABLE = 2.0
#: The pair kernel scores one of the rows that share the same count of features, or that also have the same length.
NONE_ALIKE, SAME_COUNT, SAME_COUNT_AND_LENGTH = range(3)


class Demand(NamedTuple):
    """Any row meets a share of 0, and none meets a share above 1."""

    gains: Array  # By cell.
    shares: Array | float  # By row.


def hypotheses_probe(plan: f.Plan) -> bool:
    """Say whether the demand is on the hypothesis's features, not on the premise's."""
    return plan.first == f.RECALL


def alike_rows(probes: Matrix, others: Matrix, plan: f.Plan) -> int:
    """Say which rows score the same to the last bit against a probe whose gains are all equal."""
    if not probes.nnz or (plan.first in (f.INCLUSION, f.PRECISION, f.RECALL) and plan.second == f.NONE):
        return SAME_COUNT
    # Where all weights are equal, a pair's sums add the same terms whichever features are shared.
    binary = plan.norm == f.RAW and all(np.all(side.data == probes.data[:1]) for side in (probes, others))
    return SAME_COUNT_AND_LENGTH if plan.first == f.COUNTS or binary else NONE_ALIKE


def demand(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    """Return what each row of `probes` asks of a row of `others`, for their pair to score `least`."""
    factors, lengths = (plan.first, plan.second), np.diff(probes.indptr)
    rule = next((rule for code, rule in _RULES.items() if code in factors), None)
    if rule is None:
        return Demand(probes.data, frozen(np.zeros(len(lengths))))
    # Neither factor of a geometric mean passes 1, so each must reach the square.
    least = least if plan.second == f.NONE else min(max(0.0, least), _UNREACHABLE) ** 2
    gains, shares = rule(probes, others, plan, least - _ROUNDING * abs(least))
    # An empty row lies within every other, but is like none.
    empty = _UNREACHABLE if least > 0 and (f.LIN in factors or f.COSINE in factors) else 0.0
    return Demand(frozen(gains), frozen(np.where(lengths > 0, shares, empty)))


def _all_features(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    return Demand(np.ones(probes.nnz), float(least > 0))


def _weight(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    return Demand(probes.data, least)


def _count(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    """Each of a premise's k features that is shared adds at most 1 / k to APinc."""
    return Demand(np.ones(probes.nnz), least)


def _squares(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    """By Cauchy-Schwarz, the cosine is at most the length of the shared part of a unit vector."""
    return Demand(_scaled(probes)[0] ** 2, least * abs(least))


def _both_weights(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    """From Σ shared (u + v) ≥ t (Σ u + Σ v) follows Σ shared (u + (1 - t) v) ≥ t Σ u. A column's top stands for v."""
    if not 0 < least < 1:
        return Demand(probes.data, least)
    (weights, units), tops = _scaled(probes, plan.norm), np.zeros(others.shape[1])
    np.maximum.at(tops, others.indices, others.data if plan.norm == f.RAW else _scaled(others, plan.norm)[0])
    needs = least * reduce_rows(np.add, probes, weights)
    with np.errstate(all="ignore"):
        lent = tops[probes.indices] / (per_cell(probes, units) if plan.norm == f.RAW else 1.0)
        gains = np.minimum(weights + (1 - least) * lent, per_cell(probes, needs))
        return Demand(gains, np.nan_to_num(needs / reduce_rows(np.add, probes, gains)))


def _scaled(matrix: Matrix, norm: int = f.RAW) -> tuple[Array, Array]:
    """Return the weights over their row's heaviest, or else normalized; and each row's heaviest."""
    heaviest = reduce_rows(np.maximum, matrix, matrix.data)
    with np.errstate(under="ignore"):
        weights = matrix.data / per_cell(matrix, heaviest)
        if norm != f.RAW:
            power = 1 if norm == f.L1 else 2
            weights /= per_cell(matrix, reduce_rows(np.add, matrix, weights**power) ** (1 / power))
    return weights, heaviest


def _neg_kl(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    """On the features that it lacks, the hypothesis has only what smoothing gives it."""
    lengths, kinds = np.unique(np.diff(probes.indptr), return_inverse=True)
    given = plan.smoothing * lengths / max(1.0, plan.width)
    shares = _least_kept(lambda missed: (np.maximum(given, (1 - plan.smoothing) * missed), given), len(given), -least)
    return Demand(probes.data, shares[kinds])


def _representativeness(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    return _neg_kl(probes, others, plan, 1 - 1 / least) if least > 1e-300 else Demand(probes.data, 0.0)


def _neg_skew(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    return Demand(probes.data, _least_kept(lambda missed: (missed, (1 - plan.alpha) * missed), 1, -least)[0])


def _least_kept(masses: Callable[[Array], tuple[Array, Array]], size: int, divergence: float) -> Array:
    """Return the least share of the weight that can be shared within a divergence, by bisection.

    `masses` gives each side's probability on the missed features. Lumping those together, and the rest together,
    can only lower a divergence.
    """
    low, high = np.zeros(size), np.ones(size)
    for _ in range(24):
        middle = (low + high) / 2
        p, q = masses(middle)
        with np.errstate(all="ignore"):
            too_far = p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q)) > divergence + _ROUNDING
        low, high = np.where(too_far, low, middle), np.where(too_far, middle, high)
    return 1 - high


def _neg_deficit(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    """Each of k features that is missed adds at least 1 + H_D - H_k to the deficit."""
    lengths = np.maximum(1, np.diff(probes.indptr))
    misses = -least / (1 + np.log(max(2.0, plan.width + 1) / (lengths + 1)))
    return Demand(np.ones(probes.nnz), 1 - misses / lengths - _ROUNDING)


def _sapinc(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    return _neg_deficit(probes, others, plan, (least - 1) * plan.width) if least > 0 else Demand(probes.data, 0.0)


def _counts(probes: Matrix, others: Matrix, plan: f.Plan, least: float) -> Demand:
    lengths, kinds = np.unique(np.diff(probes.indptr).astype(np.int64), return_inverse=True)
    shared = np.empty_like(lengths)
    _least_shared(lengths, plan, least, shared)
    return Demand(np.ones(probes.nnz), (shared / np.maximum(1, lengths))[kinds])


@kernel
def _least_shared(lengths: Array, plan: f.Plan, least: float, shared: Array) -> None:
    for at in range(len(lengths)):
        # The best hypothesis has nothing but the shared features.
        shared[at] = 0
        while shared[at] <= lengths[at] and f.from_counts(shared[at], lengths[at], shared[at], plan) < least:
            shared[at] += 1


#: By factor. Of a measure's two factors, the one that comes first here prunes more, and is used.
_RULES: dict[int, Callable[[Matrix, Matrix, f.Plan, float], Demand]] = {
    f.INCLUSION: _all_features,
    f.DOMINANCE: _all_features,
    f.PRECISION: _weight,
    f.RECALL: _weight,
    f.CLARKE: _weight,
    f.APINC: _count,
    f.COSINE: _squares,
    f.LIN: _both_weights,
    f.NEG_KL: _neg_kl,
    f.REPRESENTATIVENESS: _representativeness,
    f.NEG_SKEW: _neg_skew,
    f.SAPINC: _sapinc,
    f.NEG_DEFICIT: _neg_deficit,
    f.COUNTS: _counts,
}
