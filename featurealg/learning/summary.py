"""Summarizing a graph by representative vertices: Algorithm 1 and Eq 7 to 10 of Celikyilmaz et al. 2009."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from featurealg.learning.graph import edge_weights, merge_rows
from featurealg.learning.neighbors import build_tree, nearest
from featurealg.runtime.blocks import Array, map_blocks
from featurealg.runtime.jit import kernel


class Summary(NamedTuple):
    """Representative vertices, whether each is positive, and the δ of Eq 10."""

    points: Array
    positive: Array
    densities: Array


class Sampling(NamedTuple):
    """How a summary is drawn."""

    subsets: int
    subset_size: int
    k: int
    max_rings: int
    max_vertices: int
    seed: int


def sample_by_class(positive: Array, size: int, random: np.random.Generator) -> Array:
    """Return about `size` rows, or all if there are no more, with the classes in proportion and none left out."""
    return _first_of_each_class(random.permutation(len(positive)), positive, size)


def _first_of_each_class(order: Array, positive: Array, size: int) -> Array:
    yes, no = order[positive[order]], order[~positive[order]]
    n_yes = min(max(round(size * len(yes) / len(order)), 1), size - 1) if len(no) and len(yes) else size
    return np.sort(np.concatenate([yes[:n_yes], no[: size - min(n_yes, len(yes))]]))


def summarize(
    labeled: Array,
    positive: Array,
    unlabeled: Array,
    label: Callable[[Array], Array],
    how: Sampling,
    threads: int | None,
) -> Summary:
    """Summarize random subsets, each with the labeled points added. `label` says which other points are positive."""
    # Sorted first, so that a seed draws the same points however the rows were ordered.
    unlabeled = unlabeled[np.argsort(merge_rows(unlabeled)[1])]
    needed = -(-max(len(labeled), len(unlabeled)) // how.subset_size)
    seeds = np.random.SeedSequence(how.seed).spawn(min(how.subsets, needed, how.max_vertices // 2))

    def summarize_one(seed: np.random.SeedSequence) -> Summary:
        random = np.random.default_rng(seed)
        drawn = unlabeled[random.choice(len(unlabeled), min(how.subset_size, len(unlabeled)), replace=False)]
        known = sample_by_class(positive, how.subset_size, random)
        labels = np.concatenate([positive[known], label(drawn) if len(drawn) else np.zeros(0, bool)])
        whole = summarize_subset(np.concatenate([labeled[known], drawn]), labels, how.k, how.max_rings)
        densest = np.lexsort((random.random(len(whole.points)), -whole.densities))
        kept = _first_of_each_class(densest, whole.positive, how.max_vertices // len(seeds))
        return Summary(*(part[kept] for part in whole))

    return Summary(*map(np.concatenate, zip(*map_blocks(summarize_one, seeds, threads), strict=True)))


def summarize_subset(points: Array, positive: Array, k: int, max_rings: int) -> Summary:
    """Replace each boundary of like labels by its representative. Every point falls in one boundary."""
    merged, _, counts = merge_rows(np.column_stack([points, positive]))
    points, positive = np.ascontiguousarray(merged[:, :-1]), merged[:, -1] > 0
    rows, distances = nearest(build_tree(points), None, k, 1)
    outgoing = edge_weights(distances, points.shape[1])
    mutual = (rows[rows] == np.arange(len(rows))[:, None, None]).any(axis=2)
    incoming = np.bincount(rows.ravel(), (outgoing * ~mutual * counts[:, None]).ravel(), len(rows))
    degrees = (outgoing * counts[rows]).sum(axis=1) + incoming + (counts - 1)
    boundaries, seen, queue = np.full((3, len(points)), -1)
    grow = _grow_boundaries.for_steps(max_rings * rows.size)
    n = grow(rows, positive, np.argsort(-degrees, kind="stable"), max_rings, boundaries, seen, queue)
    sizes = np.bincount(boundaries, counts, n)
    labels = np.bincount(boundaries, positive, n) > 0
    return Summary(_representatives(points, counts, boundaries, sizes), labels, sizes / sizes.max())


@kernel
def _grow_boundaries(
    neighbors: Array, positive: Array, order: Array, max_rings: int, boundaries: Array, seen: Array, queue: Array
) -> int:
    """Number each vertex by its boundary (Eq 7). Rings pass over covered vertices, which stay where they are."""
    n = 0
    for center in order:
        if boundaries[center] >= 0:
            continue
        queue[0], seen[center], start, stop = center, n, 0, 1
        for _ in range(max_rings):
            end, pure = stop, True
            for vertex in queue[start:stop]:
                for neighbor in neighbors[vertex]:
                    if seen[neighbor] != n:
                        queue[end], seen[neighbor] = neighbor, n
                        end += 1
                        pure &= positive[neighbor] == positive[center]
            if not pure or end == stop:
                break
            start, stop = stop, end
        for vertex in queue[:stop]:
            if boundaries[vertex] < 0:
                boundaries[vertex] = n
        n += 1
    return n


def _representatives(points: Array, counts: Array, boundaries: Array, sizes: Array) -> Array:
    """Return Eq 8, which weighs each point by the sum of its edges to the rest of its boundary."""
    distances = np.zeros(len(points))
    for column in points.T:
        # In sorted order, running sums give each point's differences from all the others without forming the pairs.
        order = np.lexsort((column, boundaries))
        values, copies, owner = column[order], counts[order], boundaries[order]
        totals = np.bincount(owner, values * copies)
        n_below = np.cumsum(copies) - (np.cumsum(sizes) - sizes)[owner]
        sum_below = np.cumsum(values * copies) - (np.cumsum(totals) - totals)[owner]
        distances[order] += values * (2 * n_below - sizes[owner]) + totals[owner] - 2 * sum_below
    # The floor makes a lone point its own representative.
    pull = counts * np.maximum(sizes[boundaries] - 1 - distances / points.shape[1], 1e-9)
    shares = pull / np.bincount(boundaries, pull)[boundaries]
    return np.column_stack([np.bincount(boundaries, shares * column) for column in points.T])
