"""Reduction: the rows that no kept row covers, found without listing pairs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, frozen, is_wide, per_cell
from featurealg.algebra.space import Space, entropy_of, wrap_space
from featurealg.runtime.blocks import Array, Progress, thread_count
from featurealg.runtime.checks import check_number
from featurealg.search.evidence import with_evidence
from featurealg.search.joining import least_score, sets_of
from featurealg.search.maximal import first_supersets
from featurealg.search.thinning import first_covers

COLUMNS = ("row", "keeper", "kept")


@dataclass(frozen=True, eq=False, repr=False)
class Reduction:
    """What `reduce` kept, and which row stands for each that it dropped.

    Attributes
    ----------
    space : Space
        The rows that stay, in their old order and over all the features.
    keepers : array of int
        For each row of the given space, the number there of a staying row that covers it: its own, if it stays.
    source : Space
        The given space.
    """

    space: Space
    keepers: Array
    source: Space

    @property
    def stays(self) -> Array:
        """For each row of the given space, whether it stays."""
        return np.asarray(self.keepers == np.arange(len(self.keepers)))

    def to_frame(self, *, evidence: bool = False) -> Any:
        """Return a pandas DataFrame with a line for each given row: its label, its keeper's, and whether it is kept.

        `evidence` adds the columns that it does to `Links.to_frame`, with the row as premise.
        """
        import pandas as pd

        words = pd.Series(list(self.source.words), dtype=str).array
        frame = pd.DataFrame(dict(zip(COLUMNS, (words, words.take(self.keepers), self.stays), strict=True)))
        return (
            with_evidence(frame, self.source, self.source, np.arange(len(frame)), self.keepers) if evidence else frame
        )

    def __repr__(self) -> str:
        return f"<Reduction: {len(self.space):,} of {len(self.keepers):,} rows stay>"


def reduce(
    space: Any, threshold: float = 1.0, *, threads: int | None = None, progress: Progress | None = None
) -> Reduction:
    """Keep the rows that no kept row covers.

    Rows are taken from the most features to the fewest, and in their own order among equals. A row is dropped if one
    that was kept before it holds `threshold` of it, and its keeper is the first such row. So a keeper always stays,
    and nothing is dropped through a chain. Memory follows the size of the space, however many pairs there are.

    Parameters
    ----------
    space : Space or matrix
    threshold : float
        The share of a row's weight that must lie on features of its keeper, which is `weeds_prec` as in `join`. At 1
        the maximal sets stay; below 1, near-duplicates go too. Any row covers an empty one.
    threads : int, optional
        By default, every core. The result does not depend on it.
    progress : callable, optional
        Called with the work done and the work in all.

    Examples
    --------
    >>> kept = reduce(Space.from_dict({"pug": ["bark"], "dog": ["bark", "fur"], "cat": ["purr", "fur"]}))
    >>> kept.space.words, kept.keepers.tolist()
    (['dog', 'cat'], [1, 1, 2])
    """
    space, threshold = sets_of(space, "reduce"), check_number("threshold", threshold, 0, 1)
    workers, sizes = thread_count(threads), space.support_sizes
    order = _largest_first(sizes)
    # Where any row will do, it is the first.
    keepers, filled = np.repeat(order[:1], len(order)), order[: np.count_nonzero(sizes)]
    if threshold > 0 and len(filled):
        matrix = _narrowed(space.matrix)
        if threshold == 1:
            keepers[filled] = filled[first_supersets(matrix, filled, workers, progress)]
        else:
            keepers[filled] = filled[first_covers(matrix, filled, least_score(threshold), workers, progress)]
    return Reduction(_selected(space, keepers == np.arange(len(keepers))), frozen(keepers), space)


def _largest_first(sizes: Array) -> Array:
    shortfalls = sizes.max(initial=0) - sizes
    # numpy sorts 16-bit numbers in linear time.
    return np.argsort(shortfalls.astype(np.min_scalar_type(shortfalls.max(initial=0))), kind="stable")


def _selected(space: Space, stays: Array) -> Space:
    """Return some rows. Plain sets share their equal weights with the source, which saves two thirds of the memory."""
    matrix, rows = space.matrix, np.flatnonzero(stays)
    if space.statistics or not matrix.nnz or matrix.data.min() < matrix.data.max():
        return space.select(rows)
    indices, indptr = matrix.indices[per_cell(matrix, stays)], np.append(0, np.cumsum(np.diff(matrix.indptr)[rows]))
    kept = assemble(matrix.data[: len(indices)], indices, indptr, matrix.shape[1])
    return wrap_space(kept, space.words.take(rows.tolist()), space.features, space.recipe, None, entropy_of(space))


def _narrowed(matrix: Matrix) -> Matrix:
    """Drop the columns that no row has, if they are far too many for arrays by feature."""
    if not is_wide(matrix):
        return matrix
    used, columns = np.unique(matrix.indices, return_inverse=True)
    return assemble(matrix.data, columns, matrix.indptr, len(used))
