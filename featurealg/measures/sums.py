"""The sums over a row that measures need. Each has a kernel, and a form in numpy that adds in the same order."""

import math

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.measures import factors as f
from featurealg.measures.ranks import padded, rectangles
from featurealg.runtime.blocks import Array, ranges
from featurealg.runtime.jit import device, kernel


@device
def _harmonic_tail(k: int, width: int) -> float:
    """Return H_width - H_k: term by term up to 64, and from there by Euler-Maclaurin."""
    x = min(max(k, 64), width)
    total = 0.0
    if width > x:
        a, b, gap = 1 / x, 1 / float(width), float(width - x) / x
        series = 1 / 12 - (a * a + b * b) / 120 + ((a * a) * (a * a) + a * a * b * b + (b * b) * (b * b)) / 252
        total = math.log1p(gap) - gap * b * (0.5 - (a + b) * series)
    for j in range(x, k, -1):
        total += 1 / j
    return total


@kernel
def summarize(indptr: Array, weights: Array, rows: Array, width: int, summary: Array) -> None:
    for row in rows:
        cells = weights[indptr[row] : indptr[row + 1]]
        bits = np.int64(0)  # Of the heaviest weight, since a loop over integers is vectorized.
        for at in range(len(cells)):
            bits = max(bits, np.int64(np.float64(cells[at]).view(np.int64)))
        heaviest = np.int64(bits).view(np.float64)
        scale = math.ldexp(1.0, min(900, max(-900, -math.frexp(heaviest)[1])))
        # The plain sums are what a pair's sums reach when every feature is shared. The norms also carry what
        # rounding dropped, so that they do not depend on the order of the columns.
        total = squares = total_lost = squares_lost = 0.0
        for weight in cells:
            x = weight * scale
            total_lost += min(total, x) - ((total + x) - max(total, x))
            squares_lost += min(squares, x * x) - ((squares + x * x) - max(squares, x * x))
            total += x
            squares += x * x
        summary[row, f.SCALE], summary[row, f.TOTAL], summary[row, f.SQUARES] = scale, total, squares
        summary[row, f.L1], summary[row, f.L2] = total + total_lost, math.sqrt(squares + squares_lost)
        summary[row, f.TAIL] = _harmonic_tail(len(cells), width)


def summarize_in_numpy(matrix: Matrix, rows: Array, lengths: Array, summary: Array) -> None:
    """The same, for rows in order of length."""
    for run in rectangles(lengths):
        some, weights = rows[run], padded(matrix, rows[run], lengths[run])[0]
        scale = summary[some, f.SCALE] = np.ldexp(1.0, (-np.frexp(weights.max(axis=1))[1]).clip(-900, 900))
        with np.errstate(under="ignore"):
            weights *= scale[:, None]
            summary[some, f.TOTAL], summary[some, f.L1] = _plain_and_compensated(weights)
            summary[some, f.SQUARES], squares = _plain_and_compensated(weights * weights)
        summary[some, f.L2] = np.sqrt(squares)
    tails = {length: _harmonic_tail(length, matrix.shape[1]) for length in set(lengths.tolist())}
    summary[rows, f.TAIL] = [tails[length] for length in lengths.tolist()]


def _plain_and_compensated(terms: Array) -> tuple[Array, Array]:
    totals = np.cumsum(terms, axis=1)
    before, added = totals[:, :-1], terms[:, 1:]
    terms = np.zeros(terms.shape)
    terms[:, 1:] = np.minimum(before, added) - (totals[:, 1:] - np.maximum(before, added))
    return totals[:, -1], totals[:, -1] + np.cumsum(terms, axis=1)[:, -1]


@kernel
def sum_information(
    indptr: Array,
    weights: Array,
    rows: Array,
    terms: Array,
    summary: Array,
    smoothing: float,
    width: float,
    optional: Array,
) -> None:
    for row in rows:
        cells = weights[indptr[row] : indptr[row + 1]]
        scale, gain = summary[row, f.SCALE], f.information_gain(summary[row, f.TOTAL], smoothing, width)
        for at in range(len(cells)):
            terms[at] = f.log(1 + cells[at] * scale * gain)
        weighted = plain = 0.0
        for at in range(len(cells)):
            weighted += cells[at] * scale * terms[at]
            plain += terms[at]
        optional[row, f.SELF_INFORMATION] = weighted / summary[row, f.TOTAL] if len(cells) else 0.0
        optional[row, f.LOG_SUM] = plain


def sum_information_in_numpy(
    matrix: Matrix, rows: Array, lengths: Array, summary: Array, smoothing: float, width: float, optional: Array
) -> None:
    owner, totals = np.repeat(np.arange(len(rows)), lengths), np.where(lengths, summary[rows, f.TOTAL], 1)
    with np.errstate(under="ignore"):
        weights = matrix.data[ranges(matrix.indptr[rows], lengths)] * summary[rows, f.SCALE][owner]
        terms = f.log(1 + weights * f.information_gain(totals, smoothing, width)[owner])
        optional[rows, f.SELF_INFORMATION] = np.bincount(owner, weights * terms, len(rows)) / totals
    optional[rows, f.LOG_SUM] = np.bincount(owner, terms, len(rows))
