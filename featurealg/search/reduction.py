"""Transitive reduction, by a bitset of what each node reaches."""

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import kernel

#: The bitsets take at most this many words. A larger graph is done in passes, each for a span of targets.
_MOST_WORDS = 2**23


def implied_edges(matrix: Matrix) -> Array:
    """Say of each stored edge of a graph without cycles whether a longer path implies it."""
    n, place = matrix.shape[0], np.empty(matrix.shape[0], np.int64)
    indptr, indices = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
    order = np.empty(n, np.int64)
    _sort_topologically(indptr, indices, np.bincount(indices, minlength=n), order)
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
    for first in range(0, n, 64 * reach.shape[1]):
        _mark_implied(indptr, targets, first, reach, implied)
    result[edges.data] = implied
    return result


@kernel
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


@kernel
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
