"""Metrics that can be resampled.

scikit-learn and scipy give each value. Calling them for each of a thousand resamples would take minutes for a grid,
so each metric also has a form that takes many weightings at once; the tests hold the two equal.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from featurealg.runtime.blocks import Array, Progress, slices

#: Resamples are drawn in blocks of about this many weights.
_WEIGHTS_PER_BLOCK = 2**20
#: Two figures that differ by less than this differ only by rounding.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Estimate:
    """A figure, NaN if it is undefined, with its 95% percentile bootstrap interval.

    Estimates from the same resamples subtract, which gives a paired interval and p-value for the difference.

    Attributes
    ----------
    value : float
    resamples : array
        The figure on each resample. It is empty without the bootstrap, and then `low` and `high` are NaN.
    observations : int
        How many independent observations the resamples rest on, in the smaller class if there are two.
    """

    value: float
    resamples: Array = field(default_factory=lambda: np.empty(0), repr=False, compare=False)
    observations: int = field(default=0, repr=False, compare=False)

    @property
    def low(self) -> float:
        return self._percentile(2.5)

    @property
    def high(self) -> float:
        return self._percentile(97.5)

    @property
    def p_value(self) -> float:
        """The two-sided p-value of a t-test, with the bootstrap's standard error, that a difference is 0.

        Counting resamples instead could not go below one in their number, which a correction would then multiply.
        """
        from scipy.special import stdtr

        defined, n = self.resamples[~np.isnan(self.resamples)], self.observations
        if len(defined) < 2 or not n or np.isnan(self.value):
            return np.nan
        if n == 1 or abs(self.value) < _ROUNDING:
            return 1.0
        error = max(defined.std(ddof=1) * np.sqrt(n / (n - 1)), _ROUNDING)
        freedom = 1 / (1 / (n - 1) + 1 / (len(defined) - 1))
        # Even if every observation agrees, n tossed coins would do so this often.
        return float(max(2 * stdtr(freedom, -abs(self.value) / error), 0.5 ** (n - 1)))

    def _percentile(self, percent: float) -> float:
        defined = self.resamples[~np.isnan(self.resamples)]
        return float(np.percentile(defined, percent)) if len(defined) else np.nan

    def __sub__(self, other: "Estimate") -> "Estimate":
        fewest = min(self.observations, other.observations)
        return Estimate(self.value - other.value, self.resamples - other.resamples, fewest)

    def __str__(self) -> str:
        if np.isnan(self.value):
            return "-"
        return f"{self.value:.3f}" + ("" if np.isnan(self.low) else f" [{self.low:.3f}, {self.high:.3f}]")


class Metric(Protocol):
    """A figure over rows that each belong to a numbered observation."""

    def value(self) -> float:
        """Return the figure with each observation counted once."""

    def resampled(self, weights: Array) -> Array:
        """Return the figure for each column of `weights`, which says how often each observation is drawn."""

    def size(self) -> int:
        """Return the number of observations that the figure rests on, in the smaller class if there are two."""


def holm(p_values: Array) -> Array:
    """Correct p-values for their number by Holm's method, which holds however they depend on each other."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def estimate(
    metrics: Sequence[Metric], observations: int, resamples: int, seed: int, progress: Progress | None = None
) -> list[Estimate]:
    """Estimate every metric on the same resamples, which depend only on the seed and the number of observations."""
    random, drawn = np.random.default_rng(seed), np.empty((len(metrics), resamples))
    for block in slices(resamples, max(8, _WEIGHTS_PER_BLOCK // observations)):
        weights = np.empty((observations, block.stop - block.start))
        for column in weights.T:
            column[:] = np.bincount(random.integers(observations, size=observations), minlength=observations)
        with np.errstate(invalid="ignore", divide="ignore"):  # A resample may lack a class.
            for row, metric in zip(drawn, metrics, strict=True):
                row[block] = metric.resampled(weights)
        if progress:
            progress(block.stop, resamples)
    return [Estimate(m.value(), row, m.size() if resamples else 0) for m, row in zip(metrics, drawn, strict=True)]


def _distinct(observations: Array) -> int:
    return int(np.count_nonzero(np.bincount(observations)))


def comparable(scores: Array) -> Array:
    """Return scores in the same order without NaN, so that an unknown pair comes below even a score of -inf."""
    return np.where(np.isnan(scores), -np.inf, np.maximum(scores, np.finfo(np.float64).min))


def levels_of(scores: Array) -> Array:
    """Return each score's rank among the distinct scores. scikit-learn refuses infinities, but takes these."""
    return np.unique(comparable(scores), return_inverse=True)[1]


def _tally(levels: Array, observations: Array, values: Array, height: int) -> Any:
    """Return the matrix that takes the weights of the observations to a sum of `values` at each level."""
    shape = (height, int(observations.max(initial=0)) + 1)
    return sparse.csr_array((values.astype(np.float64), (levels, observations)), shape=shape)


def _totals(tally: Any, weights: Array) -> Array:
    return np.asarray(tally @ weights[: tally.shape[1]])


class Ranking:
    """Labeled rows in order of score. Neighboring negatives share a level, which changes neither AUC nor precision."""

    def __init__(self, scores: Array, labels: Array, observations: Array) -> None:
        self.scores, self.labels, self.observations = comparable(scores), labels, observations
        self.two_classes = bool(labels.any() and not labels.all())
        # Sorting values is several times as fast as ranking rows, which only the bootstrap needs.
        values, counts = np.unique(self.scores.compress(labels), return_counts=True)
        others = np.sort(self.scores.compress(~labels))
        # Odd levels are the positives' scores, and even ones the gaps around them.
        positives = np.zeros(2 * len(values) + 1, np.int64)
        positives[1::2] = counts
        ends = np.column_stack([np.searchsorted(others, values, side) for side in ("left", "right")])
        negatives = np.diff(ends.ravel(), prepend=0, append=len(others))
        filled = np.flatnonzero(positives + negatives)
        self.positives, self.negatives = positives[filled], negatives[filled]

    @functools.cached_property
    def _tallies(self) -> list[Any]:
        masks, height = (self.labels, ~self.labels), len(self.positives)
        levels = np.empty(len(self.scores), np.int64)
        levels[np.argsort(self.scores)] = np.repeat(np.arange(height), self.positives + self.negatives)
        return [_tally(levels[mask], self.observations[mask], mask[mask], height) for mask in masks]

    def counts(self, weights: Array) -> list[Array]:
        """Return the weight of positives, and of negatives, at each level."""
        return [_totals(tally, weights) for tally in self._tallies]


def _weighted_rows(positives: Array, negatives: Array) -> dict[str, Array]:
    """Return scikit-learn's arguments for these counts at each level."""
    counts = np.column_stack([negatives, positives]).ravel()
    cells = np.flatnonzero(counts)
    return {"y_true": cells % 2 == 1, "y_score": cells // 2, "sample_weight": counts[cells]}


@dataclass
class _OfRanking:
    ranking: Ranking

    def size(self) -> int:
        labels, observations = self.ranking.labels, self.ranking.observations
        return min(_distinct(observations[labels]), _distinct(observations[~labels]))


class Auc(_OfRanking):
    """The area under the ROC curve. A tie earns half."""

    def value(self) -> float:
        from sklearn.metrics import auc, roc_curve

        if not self.ranking.two_classes:
            return np.nan
        # Unlike precision, the area is also unchanged by joining neighboring positives.
        missed = self.ranking.negatives > 0
        starts = np.flatnonzero(np.concatenate([[True], missed[1:] | missed[:-1]]))
        counts = (np.add.reduceat(side, starts) for side in (self.ranking.positives, self.ranking.negatives))
        return float(auc(*roc_curve(**_weighted_rows(*counts), drop_intermediate=False)[:2]))

    def resampled(self, weights: Array) -> Array:
        if not self.ranking.two_classes:
            return np.full(weights.shape[1], np.nan)
        positives, negatives = self.ranking.counts(weights)
        up_to = np.cumsum(negatives, axis=0)
        won = np.einsum("ij,ij->j", positives, up_to) - np.einsum("ij,ij->j", positives, negatives) / 2
        return np.asarray(won / (positives.sum(axis=0) * up_to[-1]))


class AveragePrecision(_OfRanking):
    """The mean, over the positives, of the precision at each one's score."""

    def value(self) -> float:
        from sklearn.metrics import average_precision_score

        if not self.ranking.two_classes:
            return np.nan
        return float(average_precision_score(**_weighted_rows(self.ranking.positives, self.ranking.negatives)))

    def resampled(self, weights: Array) -> Array:
        if not self.ranking.two_classes:
            return np.full(weights.shape[1], np.nan)
        positives, negatives = (counts[::-1] for counts in self.ranking.counts(weights))
        hits = np.cumsum(positives, axis=0)
        precision = hits / np.maximum(hits + np.cumsum(negatives, axis=0), 1)
        return np.asarray(np.einsum("ij,ij->j", positives, precision) / hits[-1])


@dataclass
class Share:
    """The credit that rows earn, out of what they could."""

    earned: Array
    possible: Array
    observations: Array

    def value(self) -> float:
        return float(self.earned.sum() / self.possible.sum()) if self.possible.any() else np.nan

    @functools.cached_property
    def _sums(self) -> Array:
        return np.array([np.bincount(self.observations, side) for side in (self.earned, self.possible)], np.float64)

    def resampled(self, weights: Array) -> Array:
        earned, possible = self._sums @ weights[: self._sums.shape[1]]
        return np.asarray(earned / possible)

    def size(self) -> int:
        return _distinct(self.observations[self.possible > 0])


def accuracy(credit: Array, observations: Array) -> Share:
    """Return the mean credit."""
    return Share(credit.astype(np.float64), np.ones(len(credit)), observations)


def direction_accuracy(forward: Array, backward: Array, observations: Array) -> Share:
    """Return the share of pairs that score above their mirror. A tie earns half, and so does an unknown pair."""
    return accuracy(0.5 + 0.5 * (forward > backward) - 0.5 * (forward < backward), observations)


class F1(Share):
    """The harmonic mean of precision and recall."""

    def __init__(self, predicted: Array, labels: Array, observations: Array) -> None:
        super().__init__(2.0 * (predicted & labels), 1.0 * predicted + labels, observations)
        self._cells = np.bincount(2 * labels + predicted, minlength=4)

    def value(self) -> float:
        from sklearn.metrics import f1_score

        if not self._cells[1:].any():
            return np.nan
        return float(f1_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=self._cells))


def best_f1_threshold(scores: Array, labels: Array) -> float:
    """Return the score from which calling pairs true gives the best F1; NaN unless both classes have known pairs."""
    from sklearn.metrics import precision_recall_curve

    known = ~np.isnan(scores)
    if labels[known].all() or not labels[known].any():
        return np.nan
    values, levels = np.unique(scores[known], return_inverse=True)
    precision, recall, cuts = precision_recall_curve(labels[known], levels)
    recall = recall[:-1] * labels[known].sum() / labels.sum()  # Unknown positives are missed at every threshold.
    f1 = 2 * precision[:-1] * recall / np.maximum(precision[:-1] + recall, 1e-300)
    return float(values[int(cuts[np.argmax(f1)])])


def most_accurate_threshold(scores: Array, labels: Array) -> float:
    """Return the score from which calling pairs true is most often right."""
    cuts, levels = np.unique(scores, return_inverse=True)
    gained = np.cumsum(np.bincount(levels, 2.0 * labels - 1)[::-1])[::-1]
    return float(cuts[np.argmax(gained)])


class Spearman:
    """The correlation of the ranks of scores with those of grades."""

    def __init__(self, scores: Array, grades: Array, observations: Array) -> None:
        self.sides, self.observations = (levels_of(scores), levels_of(grades)), observations
        self.varies = all(side.any() for side in self.sides)

    def value(self) -> float:
        from scipy.stats import spearmanr

        return float(spearmanr(*self.sides).statistic) if self.varies else np.nan

    @functools.cached_property
    def _tallies(self) -> list[Any]:
        return [_tally(side, self.observations, np.ones(len(side)), side.max() + 1) for side in self.sides]

    def resampled(self, weights: Array) -> Array:
        if not self.varies:
            return np.full(weights.shape[1], np.nan)
        centered = []
        for side, tally in zip(self.sides, self._tallies, strict=True):
            counts = _totals(tally, weights)
            centered.append((np.cumsum(counts, axis=0) - counts / 2 - counts.sum(axis=0) / 2)[side])
        x, y = centered
        product = functools.partial(np.einsum, "ij,ij,ij->j", weights[self.observations])
        return np.asarray(product(x, y) / np.sqrt(product(x, x) * product(y, y)))

    def size(self) -> int:
        return _distinct(self.observations)
