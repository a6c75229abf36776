"""The reduced graph of a space, without listing the pairs among equal rows."""

import itertools
from typing import Any

import numpy as np

from featurealg.algebra.space import Space
from featurealg.measures.scoring import score
from featurealg.measures.table import MeasureLike
from featurealg.runtime.blocks import Progress
from featurealg.search.graph import EntailmentGraph, entailment_graph
from featurealg.search.joining import least_score


def reduced_graph(
    space: Space, measure: MeasureLike, threshold: float, threads: int | None, progress: Progress | None, **options: Any
) -> EntailmentGraph:
    """Return the transitive reduction of `entailment_graph`.

    Equal rows would end in one node, so only the first of them is joined. In real baskets they make most of the pairs.
    """
    groups = _equal_rows(space)
    repeated = space.select([group[0] for group in groups if len(group) > 1])
    if len(repeated) and np.min(score(repeated, repeated, measure, **options)) < least_score(threshold):
        groups = [[row] for row in range(len(space))]  # Under this measure, equal rows need not entail one another.
    firsts = np.array([group[0] for group in groups], np.int64)
    how = {"threshold": threshold, "threads": threads, "progress": progress, **options}
    graph = entailment_graph(space, firsts, measure, **how).transitive_reduction()
    rows_of = {space.words[group[0]]: group for group in groups}
    nodes = (sorted(row for word in members for row in rows_of[word]) for members in graph.members)
    return EntailmentGraph(graph.matrix, [tuple(space.words.take(rows)) for rows in nodes])


def _equal_rows(space: Space) -> list[list[int]]:
    """Group the rows that have the same weights. An empty row is in no pair, so it stays alone."""
    matrix, groups = space.matrix, dict[object, list[int]]()
    for row, (start, stop) in enumerate(itertools.pairwise(matrix.indptr.tolist())):
        cells = matrix.indices[start:stop].tobytes() + matrix.data[start:stop].tobytes()
        groups.setdefault(cells or row, []).append(row)
    return list(groups.values())
