"""The join's candidates without a compiler: a sparse product adds up the gains of every pair that shares a feature."""

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, per_cell, reduce_rows
from featurealg.measures import bounds as b
from featurealg.runtime.blocks import Array
from featurealg.search.overlap import MARGIN, Probes
from featurealg.search.prefix_filter import Candidates

#: In postings. It bounds the memory of a block.
_MOST_WORK = 2**21
_SECONDS_PER_POSTING = 1.2e-8


class Products:
    """Finds the rows that have each probe's minimum overlap."""

    def __init__(self, probes: Probes, probing: Matrix, indexed: Matrix) -> None:
        self._probes, self._probing, self._indexed = probes, probing, indexed
        self._lengths = np.diff(indexed.indptr).astype(np.int64)
        postings = reduce_rows(
            np.add, probing, np.bincount(indexed.indices, minlength=indexed.shape[1])[probing.indices]
        )
        self._work = np.cumsum(np.append(0, 20 + np.where(probes.shares > 0, postings, 8 * indexed.shape[0])))
        self._columns: Matrix | None = None

    @property
    def seconds(self) -> float:
        """About how long all the probes take."""
        return float(self._work[-1]) * _SECONDS_PER_POSTING

    def candidates(self, block: slice) -> Candidates:
        """Return the candidates of a block's first probes."""
        fitting = int(np.searchsorted(self._work, self._work[block.start] + _MOST_WORK, "right")) - 1
        block = slice(block.start, min(block.stop, max(block.start + 1, fitting)))
        probes, rows, counts = self._overlapping(block)
        kept = np.flatnonzero((probes != rows) | (not self._probes.skip_own))
        kept = kept[np.argsort(probes[kept] * len(self._lengths) + rows[kept])]
        probes, rows, counts = probes[kept], rows[kept], counts[kept]
        scored, scored_as = self._representatives(probes, rows, counts)
        load = float(self._work[block.stop] - self._work[block.start]) / _MOST_WORK
        return Candidates(
            block.stop, load, probes, rows, scored_as, probes[scored], rows[scored], np.empty(0, np.int64)
        )

    def _overlapping(self, block: slice) -> tuple[Array, Array, Array]:
        """Return probes, rows and, where the probe's gains are all equal, the number of shared features; or else 0."""
        if self._columns is None:
            ones = np.ones(self._indexed.nnz), self._indexed.indices, self._indexed.indptr
            self._columns = sparse.csr_array(ones, self._indexed.shape).T.tocsr()
        indptr, shares = self._probes.indptr[block.start : block.stop + 1], self._probes.shares[block]
        cells, shape = slice(indptr[0], indptr[-1]), (len(shares), self._indexed.shape[1])
        some = sparse.csr_array((self._probes.gains[cells], self._probing.indices[cells], indptr - indptr[0]), shape)
        heaviest, lightest = (reduce_rows(extreme, some, some.data) for extreme in (np.maximum, np.minimum))
        with np.errstate(all="ignore"):
            some.data = np.nan_to_num(some.data / per_cell(some, heaviest)) * per_cell(some, shares > 0)
            needs = MARGIN * shares * reduce_rows(np.add, some, some.data)
        shared = some @ self._columns
        passing = np.flatnonzero(shared.data >= per_cell(shared, needs))
        probes = np.searchsorted(shared.indptr, passing, "right") - 1
        counts = (shared.data[passing] * (heaviest == lightest)[probes]).astype(np.int64)
        open_, filled = np.flatnonzero((shares <= 0) & (np.diff(indptr) > 0)), np.flatnonzero(self._lengths)
        return (
            np.append(probes, np.repeat(open_, len(filled))) + block.start,
            np.append(shared.indices[passing], np.tile(filled, len(open_))),
            np.append(counts, np.zeros(len(open_) * len(filled), np.int64)),
        )

    def _representatives(self, probes: Array, rows: Array, counts: Array) -> tuple[Array, Array]:
        """Return the pairs to score, and for every pair which of those has its score."""
        if self._probes.decided_by == b.WEIGHTS or not counts.any():
            return np.arange(len(rows)), np.arange(len(rows))
        lengths = self._lengths[rows] * (self._probes.decided_by == b.COUNT_AND_LENGTH)
        kinds = np.unique(np.where(counts > 0, counts << 31 | lengths, -1 - rows), return_inverse=True)[1]
        _, scored, scored_as = np.unique(probes * len(rows) + kinds, return_index=True, return_inverse=True)
        return scored, scored_as
