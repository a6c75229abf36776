"""From counts to weights: association, pruning, choosing contexts and normalizing."""

from typing import TypeVar

import numpy as np

from featurealg.algebra.canonical import assemble, keep_cells, per_cell, reduce_rows
from featurealg.algebra.elementwise import check_range
from featurealg.algebra.labels import shared_features
from featurealg.algebra.space import Space, as_space
from featurealg.algebra.statistics import ColumnTotals, association, nth_heaviest
from featurealg.algebra.vector import Vector
from featurealg.runtime.checks import check_choice, check_integer, check_number

NORMS = ("l1", "l2")
Rows = TypeVar("Rows", Space, Vector)


def ppmi(
    counts: Space, *, min_count: float = 0, background: Space | None = None, smoothing: float = 1, shift: float = 1
) -> Space:
    """Weight counts by positive pointwise mutual information, max(0, ln(P(w, c) / (P(w) P(c))) - ln(shift)).

    Parameters
    ----------
    counts : Space
    min_count : float
        Drop cells counted fewer times than this. They still count toward the marginals.
    background : Space, optional
        Counts from which to take P(c). Give the word counts when `counts` holds holistic phrases.
    smoothing : float
        From 0 to 1. P(c) follows the context's count raised to this power, so that rare contexts weigh less.
        Levy, Goldberg and Dagan (2015) use 0.75; 1 changes nothing.
    shift : float
        Their k, at least 1. A feature must be this many times as frequent as chance; 1 changes nothing.

    Examples
    --------
    >>> ppmi(Space([[3, 1], [1, 3]])).matrix.toarray().round(3).tolist()
    [[0.405, 0.0], [0.0, 0.405]]
    """
    return _weigh(counts, min_count, background, smoothing, shift, local=False)


def lmi(
    counts: Space, *, min_count: float = 0, background: Space | None = None, smoothing: float = 1, shift: float = 1
) -> Space:
    """Weight counts by local mutual information: the count times its PPMI. The options are those of `ppmi`."""
    return _weigh(counts, min_count, background, smoothing, shift, local=True)


def check_association(smoothing: float, shift: float) -> None:
    """Raise unless `ppmi` can take these options."""
    check_number("smoothing", smoothing, 0, 1)
    check_number("shift, whose logarithm is subtracted,", shift, 1)


def _weigh(
    counts: Space, min_count: float, background: Space | None, smoothing: float, shift: float, local: bool
) -> Space:
    counts = as_space(counts)
    reference = counts if background is None else as_space(background)
    shared_features(counts.features, reference.features)
    check_number("min_count", min_count, 0)
    check_association(smoothing, shift)
    contexts = ColumnTotals(reference.matrix)
    with np.errstate(over="ignore"):
        total = reference.matrix.data.sum()
    if smoothing != 1 and total < np.inf:
        contexts.totals[contexts.totals > 0] **= smoothing
        total = contexts.totals.sum()
    weighted = association(counts.matrix, contexts.at, total, local, min_count, shift)
    options = {"min_count": (min_count, 0), "smoothing": (smoothing, 1), "shift": (shift, 1)}
    chosen = ", ".join(f"{name}={value}" for name, (value, default) in options.items() if value != default)
    return counts._after(("lmi" if local else "ppmi") + (f"({chosen})" if chosen else ""), weighted)


def top_contexts(space: Space, n: int, *, skip: int = 0) -> Space:
    """Keep the `n` most frequent contexts after the first `skip`, most frequent first.

    Frequency is that of the raw counts if the space was counted, and otherwise the column's sum.
    """
    space = as_space(space)
    n, skip = check_integer("n", n), check_integer("skip", skip, 0)
    if space.statistics:
        columns, totals = np.arange(space.shape[1]), space.statistics.context_total
    else:
        sums = ColumnTotals(space.matrix)
        columns = np.arange(space.shape[1]) if sums.columns is None else sums.columns
        totals = sums.at(columns)
    check_integer("the number of contexts left after skip", len(columns) - skip)
    chosen = space.select(features=columns[np.argsort(-totals, kind="stable")[skip : skip + n]])
    return chosen._after(f"top_contexts({n}, skip={skip})", chosen.matrix)


def prune(space: Space, *, min_weight: float = 0, top: int | None = None) -> Space:
    """Drop weights below `min_weight`, and all but each row's `top` heaviest. Ties at the cut are kept.

    Examples
    --------
    >>> prune(Space([[3, 2, 2, 1]]), top=2).matrix.toarray().tolist()
    [[3.0, 2.0, 2.0, 0.0]]
    """
    space = as_space(space)
    matrix = space.matrix
    cuts = np.full(len(space), check_number("min_weight", min_weight, 0))
    if top is not None:
        cuts = np.maximum(cuts, nth_heaviest(matrix, check_integer("top", top)))
    kept = keep_cells(matrix, matrix.data >= per_cell(matrix, cuts))
    return space._after(f"prune(min_weight={min_weight}, top={top})", kept)


def normalize(vectors: Rows, norm: str = "l2") -> Rows:
    """Scale a Vector, or each row of a Space, to unit "l2" length or "l1" sum. Empty rows stay empty.

    To compare normalized vectors, pass `normalize=` to the scoring call instead: it allows for rounding
    where a measure asks whether one weight is at most another.
    """
    check_choice("norm", norm, NORMS)
    matrix = as_space(vectors).matrix
    with np.errstate(under="ignore"):
        weights = matrix.data / per_cell(matrix, reduce_rows(np.maximum, matrix, matrix.data))
        lengths = reduce_rows(np.add, matrix, weights if norm == "l1" else weights * weights)
        weights /= per_cell(matrix, lengths if norm == "l1" else np.sqrt(lengths))
    if isinstance(vectors, Vector):
        return vectors._reweighted(weights, "normalizing")
    check_range(weights, "normalizing")
    scaled = assemble(weights, matrix.indices, matrix.indptr, matrix.shape[1])
    return as_space(vectors)._after(f"normalize({norm})", scaled)
