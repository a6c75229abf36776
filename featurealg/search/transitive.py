"""Reducing a graph: which nodes are one, and which edges a longer path implies."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from featurealg.algebra.canonical import Matrix
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import kernel

#: The bitsets take at most this many words. A larger graph is done in passes, each for a span of targets.
_MOST_WORDS = 2**23


def mutual_cliques(matrix: Matrix, free: Array) -> Array:
    """Return the first node of each node's group, in which every node has an edge to every other.

    Only `free` nodes are grouped. Near-inclusion is not transitive, so cliques may overlap: each node in turn takes
    all that it can of those that are left, the closest first.
    """
    numbered = sparse.csr_array((np.arange(1, matrix.nnz + 1), matrix.indices, matrix.indptr), matrix.shape)
    there = numbered.multiply(numbered.T > 0).tocsr().sorted_indices()
    back, starts = there.T.tocsr(), there.indptr
    closeness = np.minimum(matrix.data[there.data - 1], matrix.data[back.data - 1])
    leaders, free, met_by = np.arange(len(free)), free.copy(), np.full(len(free), -1)
    for leader in np.flatnonzero(np.diff(starts)).tolist():
        if not free[leader]:
            continue
        free[leader], edges = False, slice(starts[leader], starts[leader + 1])
        candidates = there.indices[edges][np.argsort(-closeness[edges], kind="stable")]
        candidates = candidates[free[candidates]]
        while len(candidates):
            member, candidates = candidates[0], candidates[1:]
            leaders[member], free[member] = leader, False
            met_by[there.indices[starts[member] : starts[member + 1]]] = member
            candidates = candidates[met_by[candidates] == member]
    return leaders


def implied_edges(matrix: Matrix) -> Array:
    """Mark stored edges that longer paths imply, so that all can go at once and each node still reaches the same.

    Without cycles, those are all such edges. Within a cycle, the edges toward nodes that have more entering edges and
    the edges away from them make two graphs without cycles, and each is reduced by itself.
    """
    edges, component = matrix.tocoo(), csgraph.connected_components(matrix, connection="strong")[1]
    height = np.bincount(edges.col, minlength=matrix.shape[0]) * matrix.shape[0] - np.arange(matrix.shape[0])
    downward = (component[edges.row] == component[edges.col]) & (height[edges.row] > height[edges.col])
    implied = edges.row == edges.col
    for part in (np.flatnonzero(~downward & ~implied), np.flatnonzero(downward)):
        if len(part):
            starts = np.searchsorted(part, matrix.indptr)
            implied[part] = _implied_without_cycles(sparse.csr_array((part, edges.col[part], starts), matrix.shape))
    return np.asarray(implied)


def _implied_without_cycles(matrix: Matrix) -> Array:
    """Say of each stored edge whether a longer path implies it, by a bitset of what each node reaches."""
    n, place = matrix.shape[0], np.empty(matrix.shape[0], np.int64)
    indptr, indices = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
    order = np.empty(n, np.int64)
    _sort_topologically.for_steps(2 * n + matrix.nnz)(indptr, indices, np.bincount(indices, minlength=n), order)
    # Renumbered, each edge runs to a higher node. Nodes without edges are left out.
    linked = np.diff(indptr) + np.bincount(indices, minlength=n) > 0
    order = order[linked[order]]
    place[order] = np.arange(n := len(order))
    edges = (
        sparse.csr_array((np.arange(len(indices)), place[indices], indptr), shape=(len(place), n))[order]
        .tocsc()
        .tocsr()
    )
    indptr, targets = edges.indptr.astype(np.int64), edges.indices.astype(np.int32)
    implied, result = np.zeros((2, len(targets)), bool)
    reach = np.empty((n, max(1, min(n // 64 + 1, _MOST_WORDS // max(1, n)))), np.uint64)
    mark = _mark_implied.for_steps(2 * len(targets) + n * (n // 64 + 1))
    for first in range(0, n, 64 * reach.shape[1]):
        mark(indptr, targets, first, reach, implied)
    result[edges.data] = implied
    return result


@kernel(seconds=0.3)
def _sort_topologically(indptr: Array, targets: Array, n_entering: Array, order: Array) -> None:
    n_placed = 0
    for node in range(len(order)):
        if not n_entering[node]:
            order[n_placed] = node
            n_placed += 1
    for at in range(len(order)):
        for target in targets[indptr[order[at]] : indptr[order[at] + 1]]:
            n_entering[target] -= 1
            if not n_entering[target]:
                order[n_placed] = target
                n_placed += 1


@kernel(seconds=0.4)
def _mark_implied(indptr: Array, targets: Array, first: int, reach: Array, implied: Array) -> None:
    """Mark the implied edges into the span of nodes that begins at `first`. Earlier spans must be done."""
    stop = min(len(reach), first + 64 * reach.shape[1])
    for node in range(stop - 1, -1, -1):
        own = reach[node]
        own[:] = 0
        # A path to a target passes only lower nodes, so the edges to those come first.
        for edge in range(indptr[node], indptr[node + 1]):
            target = targets[edge]
            if target >= stop:
                break
            if target >= first:
                word, bit = (target - first) >> 6, np.uint64(1) << np.uint64((target - first) & 63)
                implied[edge] = own[word] & bit != 0
                own[word] |= bit
            if not implied[edge]:
                beyond = reach[target]
                for at in range(len(own)):
                    own[at] |= beyond[at]
