"""What true pairs say of other words: like words have like hypernyms.

Kernel ridge regression gives each word as a weighted sum of the taught words. Unlike a vote of the nearest, it can
weigh a word against, and so tell what two neighbors share from what only one of them has.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.entailer.clues import Asked, Leads, Sources, cells
from featurealg.runtime.blocks import Array, slices

#: More taught words than this are dealt into parts, whose results are averaged. Memory then grows only linearly.
_WORDS_PER_PART = 5000
_WORDS_PER_STRIP = 512
_FAINT = 0.01
#: The columns that `Memory.clues` adds, with the sign that their weights keep.
RECALLED = {"recalled": 1, "recalled, log": 1, "taught of its kinds": 1, "taught of others": 0}


class Recalled(NamedTuple):
    """For each of some words, weights on the taught hypernyms of like words, and on those of its likely kinds."""

    of_like_words: Matrix
    of_kinds: Matrix


class Memory:
    """True pairs, as a matrix with a row for the narrower word. Nothing recalled of a word comes from its own pairs."""

    def __init__(self, sources: Sources, pairs: Matrix) -> None:
        self.sources, self.pairs = sources, pairs
        self.taught, self.hypernyms = np.flatnonzero(np.diff(pairs.indptr)), np.unique(pairs.indices)
        self.members = np.bincount(pairs.indices, minlength=pairs.shape[1])
        n = -(-len(self.taught) // _WORDS_PER_PART)
        self.parts = [self.taught[start::n] for start in range(n)]
        self._factors = list(map(self._factor, self.parts))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.sources, self.pairs)

    def _kernel(self, rows: Array, others: Array) -> Array:
        points, endings = self.sources.points, self.sources.endings
        kernel = 2 * points[rows] @ points[others].T
        kernel -= 2
        np.exp(kernel, out=kernel)
        kernel *= 2
        kernel[~points[rows].any(axis=1)] = kernel[:, ~points[others].any(axis=1)] = 0
        alike = (endings[rows] @ endings[others].T).tocoo()
        kernel[alike.row, alike.col] += np.float32(0.2) * alike.data
        return np.asarray(kernel)

    def _factor(self, part: Array) -> Any:
        from scipy.linalg import cho_factor

        # Only one triangle is read, so only that is computed.
        kernel = np.zeros((len(part), len(part)), np.float32)
        for block in slices(len(part), _WORDS_PER_STRIP):
            kernel[block, : block.stop] = self._kernel(part[block], part[: block.stop])
        kernel[np.diag_indices(len(part))] += 1
        return cho_factor(kernel.T, overwrite_a=True, check_finite=False)

    def recall(self, leads: Leads) -> Recalled:
        from scipy.linalg import cho_solve

        rows, found = leads.rows, np.zeros((len(leads.rows), len(self.hypernyms)), np.float32)
        for part, factor in zip(self.parts, self._factors, strict=True):
            # Leaving a taught word out needs only its own row of the inverse.
            targets, (own, places) = self._kernel(rows, part), np.nonzero(rows[:, None] == part)
            targets[own], targets[own, places] = 0, 1
            weights = cho_solve(factor, targets.T, check_finite=False).T
            weights[own] /= -weights[own, places][:, None]
            weights[own, places] = 0
            found += weights @ self.pairs[part][:, self.hypernyms].astype(np.float32) / len(self.parts)
        kept = sparse.csr_array(np.maximum(found - _FAINT, 0))
        arrays = (kept.data, self.hypernyms[kept.indices], kept.indptr)
        return Recalled(sparse.csr_array(arrays, shape=leads.likely.shape), leads.likely @ self.pairs)

    def clues(self, recalled: Recalled, asked: Asked) -> list[Array]:
        """Return the columns of `RECALLED`."""
        others = self.members[asked.v] - cells(self.pairs, asked.u, asked.v)
        share = cells(recalled.of_like_words, asked.at, asked.v)
        return [share, np.log1p(share / 0.02), asked.lead(recalled.of_kinds), np.log1p(others)]
