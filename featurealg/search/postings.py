"""The inverted index: for each feature, the rows that have it, and what a walk needs of each."""

import math
import threading
from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import frozen, is_wide, look_up
from featurealg.algebra.support import distinct
from featurealg.measures import factors as f
from featurealg.measures.rows import RowCache, Rows, harmonic_numbers
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import kernel

# What a posting can carry: its weight, APinc's relevance, or its expected 1 / rank. The weight is a float32;
# the others are rounded up to whole steps, in 16 bits.
WEIGHT, RELEVANCE, INVERSE_RANK = range(3)
_NOTHING, _NO_WEIGHTS, _NO_RANKS = -1, np.empty(0, np.float32), np.empty(0, np.uint16)
STEP = 1 / 65535
#: Within this range float32 can hold the weights and their products. Outside it, search scores every row.
TAME = (1e-12, 1e12)
#: Each list holds the longest rows first, in tiers. These are the shares of all rows at which the tiers end.
TIER_ENDS = (0.03, 0.12, 0.35, 1.0)
TIERS = len(TIER_ENDS)


class Postings(NamedTuple):
    """Tier t of list c begins at `starts[c, t]` in the other arrays. List 0 is for features that no row has."""

    starts: Array
    rows: Array
    weights: Array
    ranked: Array  # Relevance or inverse rank.


class InvertedIndex:
    """The postings of a matrix. Each kind of value is laid out when a measure first needs it."""

    def __init__(self, cache: RowCache) -> None:
        self._cache, matrix = cache, cache.matrix
        self._columns = distinct([matrix.indices]) if is_wide(matrix) else None
        self.tame = is_tame(matrix.data)
        self.tiers = np.empty(len(cache.lengths), np.uint8)
        places = np.arange(len(cache.lengths)) / max(1, len(cache.lengths))
        self.tiers[np.argsort(-cache.lengths, kind="stable")] = np.searchsorted(TIER_ENDS, places, "right")
        self._starts = self._rows = np.empty(0, np.int64)
        self._values: dict[int, Array] = {}
        self._lock = threading.Lock()

    def lists_of(self, columns: Array) -> Array:
        """Return the number of each column's list."""
        if self._columns is None:
            return frozen(columns.astype(np.int64) + 1)
        return frozen(look_up(self._columns, np.arange(1, len(self._columns) + 1), columns))

    def postings(self, rows: Rows, weights: bool, ranked: int | None) -> Postings:
        """Return the postings with weights if asked for, and with the `ranked` kind of value."""
        kinds = (WEIGHT if weights else _NOTHING, _NOTHING if ranked is None else ranked)
        with self._lock:
            missing = [kind for kind in kinds if kind != _NOTHING and kind not in self._values]
            if missing or not len(self._starts):
                self._lay_out(rows, missing)
        values = self._values[WEIGHT] if weights else _NO_WEIGHTS, self._values.get(kinds[1], _NO_RANKS)
        return Postings(self._starts, self._rows, *values)

    def _lay_out(self, rows: Rows, kinds: list[int]) -> None:
        matrix = self._cache.matrix
        columns, width = matrix.indices, matrix.shape[1]
        if self._columns is not None:
            columns, width = frozen(np.searchsorted(self._columns, columns).astype(np.int32)), len(self._columns)
        starts = np.zeros((width + 2, TIERS), np.uint32)
        _count_postings(rows, columns, self.tiers, starts.ravel()[TIERS + 1 :])
        np.cumsum(starts, out=starts.ravel())
        if not len(self._starts):
            self._rows = np.empty(matrix.nnz, np.uint16 if matrix.shape[0] <= 2**16 else np.uint32)
        for kind in kinds or [_NOTHING]:
            weights = np.empty(matrix.nnz, np.float32) if kind == WEIGHT else _NO_WEIGHTS
            ranked = np.empty(matrix.nnz, np.uint16) if kind > WEIGHT else _NO_RANKS
            out = Postings(starts[1:].copy(), self._rows, weights, ranked)
            _transpose(rows, columns, self.tiers, kind, harmonic_numbers(self._cache.longest), out)
            self._values[kind] = weights if kind == WEIGHT else ranked
        self._starts = starts


def is_tame(weights: Array) -> bool:
    """Say whether float32 can stand in for these weights."""
    return not weights.size or bool(weights.min() >= TAME[0] and weights.max() <= TAME[1])


@kernel
def _count_postings(matrix: Rows, columns: Array, tiers: Array, counts: Array) -> None:
    for row in range(len(tiers)):
        for column in columns[matrix.indptr[row] : matrix.indptr[row + 1]]:
            counts[column * TIERS + tiers[row]] += 1


@kernel
def _transpose(matrix: Rows, columns: Array, tiers: Array, kind: int, harmonic: Array, out: Postings) -> None:
    for row in range(len(matrix.indptr) - 1):
        length = matrix.indptr[row + 1] - matrix.indptr[row]
        for cell in range(matrix.indptr[row], matrix.indptr[row + 1]):
            at = out.starts[columns[cell], tiers[row]]
            out.starts[columns[cell], tiers[row]] += 1
            out.rows[at] = row
            if kind == WEIGHT:
                out.weights[at] = matrix.weights[cell]
            elif kind > WEIGHT:
                above, tied = int(np.int64(matrix.ranks[cell, f.ABOVE])), int(np.int64(matrix.ranks[cell, f.TIED]))
                if kind == RELEVANCE:
                    out.ranked[at] = math.ceil(f.relevance(above, tied, length) / STEP)
                else:
                    out.ranked[at] = min(65535, math.ceil(f.block_sums(above, tied, harmonic)[0] / tied / STEP))
