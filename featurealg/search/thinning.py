"""Thinning: for each row, the first kept row that holds a share of its weight.

Holding a share is not transitive, so whether a row stays depends on which earlier rows did. Only those are put on the
posting lists. Prefix filtering reads the lists of a row's rarest features, of which a keeper cannot lack all. The
candidates there are sifted in one of two ways: short rows by 64-bit signatures, which lie on the lists; and long rows,
which would fill a signature, by adding up overlaps over a few more lists. Both stop soon after the first keeper.

Here rows are numbered in the order given, and features from the rarest.
"""

import functools
from typing import NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, per_cell, reduce_rows
from featurealg.runtime.blocks import Array, Progress, map_blocks, slices
from featurealg.runtime.jit import count_ones, device, kernel, trailing_zeros
from featurealg.search.maximal import column_counts, seek

#: The widest window, whose overlaps stay in the cache.
_WINDOW = 2**15
#: Rows in one round. On threads, each first meets the rows kept before the round, and then in turn those kept in it.
_ROUND = 2**12
#: The share of a row's weight by which the filter errs on the safe side, for rounding.
_MARGIN = 1e-9
#: Signatures are used if the row of an average posting has at most this many features.
_SHORT = 32


class _Rows(NamedTuple):
    indptr: Array
    features: Array
    weights: Array
    totals: Array


class _Postings(NamedTuple):
    """The kept rows that have each feature, and their signatures if rows are short."""

    starts: Array
    ends: Array
    rows: Array
    signatures: Array


class _Scratch(NamedTuple):
    overlaps: Array
    candidates: Array
    cursors: Array


def first_covers(matrix: Matrix, order: Array, least: float, threads: int, progress: Progress | None) -> Array:
    """Return, for each row of `order`, the place there of the first kept row that holds `least` of it, or its own."""
    rows, lengths = _renumbered(matrix, order)
    starts = np.append(0, np.cumsum(lengths))
    sizes = np.diff(rows.indptr)
    signatures = np.empty(matrix.nnz if sizes @ sizes <= _SHORT * matrix.nnz else 0, np.int64)
    postings = _Postings(starts, starts.copy(), np.empty(matrix.nnz, np.uint32), signatures)
    keepers, longest = np.full(len(order), -1), int(sizes.max())
    prefix_ends = rows.indptr[:-1] + (sizes * (1 - least)).astype(np.int64)
    steps = 4 * matrix.nnz + 2 * int(lengths[rows.features[np.minimum(prefix_ends, rows.indptr[1:] - 1)]].sum())
    thin = _thin.for_steps(steps)

    def run(lists: _Postings, keep: bool, some: range) -> None:
        scratch = _Scratch(np.zeros(_WINDOW), np.empty(_WINDOW + 1, np.uint32), np.empty((2, longest), np.int64))
        thin(rows, lists, some.start, some.stop, least, keep, scratch, keepers)

    # A round on threads copies the ends of the lists, so there are few.
    for part in slices(len(order), max(_ROUND, len(order) // 64)):
        some, lists = range(len(order))[part], postings
        if threads > 1 and part.start:
            shares = [some[share] for share in slices(len(some), len(some) // (4 * threads) + 1)]
            map_blocks(functools.partial(run, postings, False), shares, threads)
            lists = postings._replace(starts=postings.ends.copy())
        run(lists, True, some)
        if progress:
            progress(part.stop, len(order))
    return keepers


def _renumbered(matrix: Matrix, order: Array) -> tuple[_Rows, Array]:
    """Return the rows in order, each with its rarest feature first, and the number of rows that have each feature."""
    counts = column_counts(matrix)
    rarest_first, numbers = np.argsort(counts, kind="stable"), np.empty(len(counts), np.int32)
    numbers[rarest_first] = np.arange(len(counts))
    weights = matrix.data / per_cell(matrix, reduce_rows(np.maximum, matrix, matrix.data))  # No sum overflows.
    ordered = sparse.csr_array((weights, numbers[matrix.indices], matrix.indptr), (matrix.shape[0], len(counts)))[order]
    ordered.sort_indices()
    features, totals = ordered.indices.astype(np.int32, copy=False), reduce_rows(np.add, ordered, ordered.data)
    return _Rows(ordered.indptr.astype(np.int64), features.view(np.uint32), ordered.data, totals), counts[rarest_first]


@kernel(seconds=2)
def _thin(
    rows: _Rows, postings: _Postings, first: int, stop: int, least: float, keep: bool, scratch: _Scratch, keepers: Array
) -> None:
    """Seek a keeper for each row of a run that has none yet. If `keep`, a row that finds none stays."""
    for row in range(first, stop):
        features = rows.features[rows.indptr[row] : rows.indptr[row + 1]]
        slack, signature, lightest = (1 - least + _MARGIN) * rows.totals[row], np.int64(0), 1.0
        for cell in range(rows.indptr[row], rows.indptr[row + 1] if len(postings.signatures) else 0):
            signature |= np.int64(1) << np.int64(rows.features[cell] & 63)
            lightest = min(lightest, rows.weights[cell])
        if keepers[row] < 0:
            # A signature rules out too little once a keeper may lack half of the features.
            if signature and slack < lightest * len(features) / 2:
                found = _first_by_signature(rows, postings, row, least, slack, signature, int(slack / lightest))
            else:
                found = _first_by_overlap(rows, postings, row, least, slack, scratch)
            keepers[row] = found if found < row or keep else -1
        if keepers[row] == row:
            for feature in features:
                postings.rows[postings.ends[feature]] = row
                if signature:
                    postings.signatures[postings.ends[feature]] = signature
                postings.ends[feature] += 1


@device
def _first_by_signature(
    rows: _Rows, postings: _Postings, row: int, least: float, slack: float, signature: np.int64, most_lacked: int
) -> int:
    """Return the first row on the lists that holds `least` of a row, or else that row."""
    found, weight, cell = row, 0.0, rows.indptr[row]
    while weight <= slack:
        start, end = postings.starts[rows.features[cell]], postings.ends[rows.features[cell]]
        while start < end and postings.rows[start] < found:
            others = postings.signatures[start : min(start + 64, end)]
            passing = np.int64(0)
            for at in range(len(others)):  # Without branches, so that it compiles to vector instructions.
                passing |= np.int64(count_ones(np.uint64(signature & ~others[at])) <= most_lacked) << at
            while passing:
                other = int(postings.rows[start + np.int64(trailing_zeros(np.uint64(passing)))])
                if other < found and _holds(rows, other, row, least, slack):
                    found = other
                passing &= passing - 1
            start += 64
        weight, cell = weight + rows.weights[cell], cell + 1
    return found


@device
def _first_by_overlap(rows: _Rows, postings: _Postings, row: int, least: float, slack: float, scratch: _Scratch) -> int:
    """Return the same by reading the lists a window of rows at a time."""
    features = rows.features[rows.indptr[row] : rows.indptr[row + 1]]
    weights = rows.weights[rows.indptr[row] : rows.indptr[row + 1]]
    overlaps, candidates, cursors, passed = scratch.overlaps, scratch.candidates, scratch.cursors[0], scratch.cursors[1]
    # Past about twice the prefix, more lists rule out few more candidates.
    n_lists, weight, budget, plenty = 0, 0.0, 0, 1.8 * slack + 2 * rows.totals[row] / len(features)
    while n_lists < len(features) and weight <= plenty:
        cursors[n_lists] = postings.starts[features[n_lists]]
        length = postings.ends[features[n_lists]] - cursors[n_lists]
        # Each entry of the prefix would have to be checked, at the price of reading several more.
        budget += length * (3 + len(features) // 4) if weight <= slack else -length - 1
        if budget < 0:
            break
        weight += weights[n_lists]
        n_lists += 1
    enough = max(weight - slack, 5e-324)

    width = 256
    while True:
        base = row
        for at in range(n_lists):
            if cursors[at] < postings.ends[features[at]]:
                base = min(base, int(postings.rows[cursors[at]]))
        if base == row:
            return row
        n_candidates = 0
        for at in range(n_lists):
            passed[at] = cursors[at]
            for other in postings.rows[cursors[at] : postings.ends[features[at]]]:
                if other >= base + width:
                    break
                before = overlaps[other - base]
                overlaps[other - base] = after = before + weights[at]
                candidates[n_candidates] = other
                n_candidates += (before < enough) & (after >= enough)
                cursors[at] += 1
        for at in range(n_lists):
            for other in postings.rows[passed[at] : cursors[at]]:
                overlaps[other - base] = 0
        found = row
        for other in candidates[:n_candidates]:
            if other < found and _holds(rows, other, row, least, slack):
                found = int(other)
        if found < row:
            return found
        width = min(8 * width, _WINDOW)


@device
def _holds(rows: _Rows, keeper: int, row: int, least: float, slack: float) -> bool:
    at, stop, held, missed = rows.indptr[keeper], rows.indptr[keeper + 1], 0.0, 0.0
    for cell in range(rows.indptr[row], rows.indptr[row + 1]):
        at = seek(rows.features, at, stop, rows.features[cell])
        if at < stop and rows.features[at] == rows.features[cell]:
            held += rows.weights[cell]
        else:
            missed += rows.weights[cell]
            if missed > slack:
                return False
    return bool(held >= least * rows.totals[row])
