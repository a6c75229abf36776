"""Minimum overlaps for the join: to reach a threshold, the other row must have some share of a probe's gains.

A feature's gain is its weight, its square or just 1, as the measure has it.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from featurealg.algebra.canonical import Matrix, per_cell, reduce_rows
from featurealg.measures.bounds_upper import Settings
from featurealg.runtime.blocks import Array

#: Far more than a computed score can stray from the true one.
ROUNDING = 1e-9


class Overlap(NamedTuple):
    """Any row has a share of 0, and none has a share above 1."""

    gains: Array  # By non-zero.
    shares: Array | float  # By probe.


#: Given the probes, the other side, the settings and the least score.
OverlapRule: TypeAlias = Callable[[Matrix, Matrix, Settings, float], Overlap]
#: A number for each of the probes' non-zeros, such that a factor is at most their sum over the shared features.
Additive: TypeAlias = Callable[[Matrix, Matrix, Settings], Array]


def every_feature(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    return Overlap(np.ones(probes.nnz), float(least > 0))


def weight(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    return Overlap(probes.data, least)


def count(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    """Each of a premise's k features that is shared adds at most its relevance over k to APinc."""
    return Overlap(np.ones(probes.nnz), least / _most_relevance(others))


def squares(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    """By Cauchy-Schwarz, the cosine is at most the length of the shared part of a unit vector."""
    return Overlap(_scaled(probes)[0] ** 2, least * abs(least))


def both_weights(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    """From Σ shared (u + v) ≥ t (Σ u + Σ v) follows Σ shared (u + (1 - t) v) ≥ t Σ u. A column's top stands for v."""
    if not 0 < least < 1:
        return Overlap(probes.data, least)
    (weights, units), norm = _scaled(probes, settings.normalize), settings.normalize
    tops = _column_tops(others, _weights(others, norm))
    needs = least * reduce_rows(np.add, probes, weights)
    with np.errstate(all="ignore"):
        lent = tops[probes.indices] / (1.0 if norm else per_cell(probes, units))
        gains = np.minimum(weights + (1 - least) * lent, per_cell(probes, needs))
        return Overlap(gains, np.nan_to_num(needs / reduce_rows(np.add, probes, gains)))


def neg_kl(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    """On the features that it lacks, the hypothesis has only what smoothing gives it."""
    lengths, kinds = np.unique(np.diff(probes.indptr), return_inverse=True)
    given, kept = settings.smoothing * lengths / max(1.0, settings.width), 1 - settings.smoothing
    shares = _least_kept(lambda missed: (np.maximum(given, kept * missed), given), len(given), -least)
    return Overlap(probes.data, shares[kinds])


def representativeness(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    return neg_kl(probes, others, settings, 1 - 1 / least) if least > 1e-300 else Overlap(probes.data, 0.0)


def neg_skew(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    return Overlap(probes.data, _least_kept(lambda missed: (missed, (1 - settings.alpha) * missed), 1, -least)[0])


def neg_deficit(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    """Each of k features that is missed adds at least 1 + H_D - H_k to the deficit."""
    lengths = np.maximum(1, np.diff(probes.indptr))
    misses = -least / (1 + np.log(max(2.0, settings.width + 1) / (lengths + 1)))
    return Overlap(np.ones(probes.nnz), 1 - misses / lengths - ROUNDING)


def sapinc(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    if least <= 0:
        return Overlap(probes.data, 0.0)
    return neg_deficit(probes, others, settings, (least - 1) * settings.width)


def counts(probes: Matrix, others: Matrix, settings: Settings, least: float) -> Overlap:
    """The best hypothesis has nothing but the shared features. The fewest that will do are found by bisection."""
    lengths, kinds = np.unique(np.diff(probes.indptr).astype(np.int64), return_inverse=True)
    low, high = np.zeros_like(lengths), lengths + 1
    while (open_ := low < high).any():
        middle = np.minimum((low + high) // 2, lengths)
        enough = settings.of_counts(middle, lengths, middle) >= least
        low, high = np.where(open_ & ~enough, middle + 1, low), np.where(open_ & enough, middle, high)
    return Overlap(np.ones(probes.nnz), (low / np.maximum(1, lengths))[kinds])


def most_precision(probes: Matrix, others: Matrix, settings: Settings) -> Array:
    return np.asarray(probes.data / _totals(probes, probes.data))


def most_apinc(probes: Matrix, others: Matrix, settings: Settings) -> Array:
    return np.asarray(_most_relevance(others) / per_cell(probes, np.diff(probes.indptr)))


def most_lin(probes: Matrix, others: Matrix, settings: Settings) -> Array:
    """A feature adds (u + v) / (U + V), with the rows' totals below. Its column limits v, v / V and V.

    So V is at least a constant, or v over its greatest share. The fraction peaks where those meet, or at the top v.
    """
    u, v = _weights(probes, settings.normalize), _weights(others, settings.normalize)
    own, theirs = _totals(probes, u), _totals(others, v)

    def top(cells: Array) -> Array:
        # Among sets one figure serves every column, so that a probe's gains stay equal.
        return np.asarray(cells.max() if _all_equal(others) else _column_tops(others, cells)[probes.indices])

    heaviest, share, lightest = top(v), top(v / theirs), 1 / top(1 / theirs)
    peaks = (
        (u + x) / (own + np.maximum(lightest, x / share)) for x in (heaviest, np.minimum(heaviest, share * lightest))
    )
    return np.where(heaviest > 0, np.maximum(*peaks), 0.0)


def of_mean(probes: Matrix, first: Array, second: Array, least: float) -> Overlap:
    """Return the overlap for a geometric mean of two additive bounds.

    It is at most the arithmetic mean, also once each is scaled so that the two have one total over the probe.
    """
    totals = [reduce_rows(np.add, probes, gains) for gains in (first, second)]
    gains = first / per_cell(probes, totals[0]) + second / per_cell(probes, totals[1])
    return Overlap(gains, least / np.sqrt(totals[0] * totals[1]))


def _all_equal(matrix: Matrix) -> bool:
    return bool(np.all(matrix.data == matrix.data[:1]))


def _most_relevance(hypotheses: Matrix) -> float:
    return 0.5 if _all_equal(hypotheses) else 1 - 1 / (int(np.diff(hypotheses.indptr).max()) + 1)


def _totals(matrix: Matrix, cells: Array) -> Array:
    return per_cell(matrix, reduce_rows(np.add, matrix, cells))


def _column_tops(matrix: Matrix, cells: Array) -> Array:
    tops = np.zeros(matrix.shape[1])
    np.maximum.at(tops, matrix.indices, cells)
    return tops


def _weights(matrix: Matrix, normalize: str | None) -> Array:
    return _scaled(matrix, normalize)[0] if normalize else np.asarray(matrix.data)


def _scaled(matrix: Matrix, normalize: str | None = None) -> tuple[Array, Array]:
    """Return the weights over their row's heaviest, or else normalized; and each row's heaviest."""
    heaviest = reduce_rows(np.maximum, matrix, matrix.data)
    with np.errstate(under="ignore"):
        weights = matrix.data / per_cell(matrix, heaviest)
        if normalize:
            power = 1 if normalize == "l1" else 2
            weights /= _totals(matrix, weights**power) ** (1 / power)
    return weights, heaviest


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
            too_far = p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q)) > divergence + ROUNDING
        low, high = np.where(too_far, low, middle), np.where(too_far, middle, high)
    return 1 - high
