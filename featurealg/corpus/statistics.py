"""The figures that a counted space keeps from its raw counts."""

import numpy as np

from featurealg.algebra.canonical import Matrix, per_cell, reduce_rows
from featurealg.algebra.provenance import CorpusStatistics
from featurealg.algebra.space import Space, wrap_space
from featurealg.algebra.weighting import association
from featurealg.measures.rows import generality
from featurealg.measures.table import MEASURES
from featurealg.runtime.blocks import Array, map_blocks, slices_by_cost


def with_statistics(counts: Space, frequency: Array, contexts: CorpusStatistics | None, threads: int) -> Space:
    """Return the counts with their statistics. Without `contexts` they must be symmetric."""
    matrix = counts.matrix
    blocks = slices_by_cost(counts.support_sizes, 2**20)
    entropy = np.concatenate(map_blocks(lambda rows: _entropy(matrix[rows]), blocks, threads))
    context_entropy = contexts.context_entropy if contexts else entropy
    context_total = contexts.context_total if contexts else reduce_rows(np.add, matrix, matrix.data)

    def generality_of(rows: slice) -> Array:
        weighted = association(matrix[rows], context_total.__getitem__, context_total.sum(), local=True)
        return generality(weighted, context_entropy, MEASURES["slqs"].options["top"])

    general = np.concatenate(map_blocks(generality_of, blocks, threads))
    statistics = CorpusStatistics(frequency, entropy, general, context_entropy, context_total)
    return wrap_space(matrix, counts.words, counts.features, counts.recipe, statistics)


def _entropy(counts: Matrix) -> Array:
    shares = counts.data / per_cell(counts, reduce_rows(np.add, counts, counts.data))
    return 0.0 - reduce_rows(np.add, counts, shares * np.log(shares))
