"""How alike two words are in kind: by their most frequent contexts, and by their endings.

Rare contexts give a word's topic, and frequent ones its kind: "surgeon" is nearer to "hospital" by the first, and to
"lawyer" by the second.
"""

import zlib
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.space import Space, per_space
from featurealg.algebra.weighting import prune, top_contexts
from featurealg.index import Index
from featurealg.runtime.blocks import Array, slices

_CONTEXTS, _DIMENSIONS, _SAMPLE = 3000, 256, 12_000
#: Coordinates are whole numbers, of this length in all, so that they are small to store.
_LENGTH = 64
#: The index holds each word's heaviest weights among this many frequent contexts.
_INDEXED_CONTEXTS, _INDEXED_WEIGHTS = 5000, 100
_ENDINGS = (2, 3, 4, 5)


def word_frequencies(space: Space) -> Array:
    """Return how often each word occurs or, if the space was not counted, how many features it has."""
    return space.statistics.frequency if space.statistics else space.support_sizes


@per_space
def place_words(space: Space) -> Array:
    """Return each word's coordinates along the main directions of the frequent contexts, or zeros if it has none."""
    from sklearn.utils.extmath import randomized_svd

    if space.statistics:
        columns, totals = np.arange(space.shape[1]), space.statistics.context_total
    else:
        columns, totals = np.unique(space.matrix.indices, return_counts=True)
    chosen = np.sort(np.argsort(-totals, kind="stable")[:_CONTEXTS])
    if not len(chosen) or not space.matrix.nnz:
        return np.zeros((len(space), 1), np.int8)
    matrix, weights = space.select(None, columns[chosen]).matrix, totals[chosen] ** 0.4

    def dense(rows: Array | slice) -> Array:
        return unit_rows(matrix[rows].toarray() * weights).astype(np.float32)

    frequent = np.argsort(-word_frequencies(space), kind="stable")[:_SAMPLE]
    sample = np.concatenate([dense(frequent[block]) for block in slices(len(frequent), 2**10)])
    center = sample.mean(axis=0)
    _, values, directions = randomized_svd(sample - center, _DIMENSIONS, n_iter=3, random_state=0)
    kept = values > 1e-4 * values[0]
    projection = directions[kept].T * values[kept] ** -0.25
    coordinates = np.zeros((len(space), max(1, kept.sum())), np.int8)
    for block in slices(len(space), 2**10):
        rows = dense(block)
        placed = unit_rows((rows - center) @ projection) * rows.any(axis=1, keepdims=True)
        coordinates[block, : kept.sum()] = np.round(placed * _LENGTH)
    return coordinates


def unit_rows(rows: Array) -> Array:
    """Scale each row to length 1. Rows of zeros stay so."""
    largest = abs(rows).max(axis=1, keepdims=True, initial=0)
    rows = rows / np.where(largest > 0, largest, 1)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1))


@per_space
def neighbor_index(space: Space) -> Index:
    """Return an index of the words' main contexts. It finds as good neighbors as the whole space does, much sooner."""
    return Index(prune(top_contexts(space, _INDEXED_CONTEXTS), top=_INDEXED_WEIGHTS) if space.matrix.nnz else space)


def endings(words: Iterable[str]) -> Matrix:
    """Return a row for each word, such that the product of two rows is the share of endings that they have alike."""
    found = [
        sorted({zlib.crc32(word[-n:].encode(errors="replace")) % 2**20 for n in _ENDINGS if len(word) > n})
        for word in words
    ]
    columns, starts = np.array([c for row in found for c in row], np.int32), np.cumsum([0, *map(len, found)])
    weights = np.full(len(columns), len(_ENDINGS) ** -0.5, np.float32)
    used, places = np.unique(columns, return_inverse=True)
    return sparse.csr_array((weights, places, starts), shape=(len(found), max(1, len(used))))
