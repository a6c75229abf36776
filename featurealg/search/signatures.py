"""What the join adds to the inverted index: signatures of the rows, and bitmaps of the common features."""

import itertools
from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.runtime.blocks import Array, map_blocks
from featurealg.runtime.jit import device, kernel
from featurealg.search.bitmaps import LANES
from featurealg.search.postings import Postings, fetch_ahead

#: A feature has a bitmap if one row in this many has it. From there, adding the bitmap beats walking the list.
_COMMON = 128
SIGNATURE_WORDS = 4
_CELLS_PER_THREAD = 100_000


class SignedLists(NamedTuple):
    """The posting lists, with signatures.

    The list of feature f is `entries[starts[f] : starts[f + 1]]`. An entry has a position in its low `position_bits`.
    The rest are a short signature, in which each of the row's features sets one bit, so that most rows are ruled out
    without a look at them. The long signature rules out more.
    """

    rows: Array  # By position.
    lengths: Array
    at_least: Array  # At c: the number of rows with c features or more. The last stands for all greater counts.
    starts: Array
    entries: Array
    position_bits: int
    signatures: Array  # By position.
    bitmap_starts: Array  # By feature: where in `bitmaps` its words begin, or -1.
    bitmaps: Array


def sign_lists(matrix: Matrix, postings: Postings, threads: int) -> SignedLists:
    """Return the signed lists of a matrix whose columns are its lists, less one. Any further columns are empty."""
    rows, n, width = postings.rows, len(postings.rows), matrix.shape[1]
    lengths, starts = np.diff(matrix.indptr)[rows], np.full(width + 1, matrix.nnz)
    starts[: len(postings.list_starts) - 1] = postings.list_starts[1:]
    at_least = np.searchsorted(-lengths, -np.arange(min(lengths[0], 2**16) + 1, dtype=lengths.dtype), "right")
    common, n_words = np.flatnonzero(np.diff(starts) * _COMMON > n), (n + LANES - 1) // LANES
    bitmap_starts, bitmaps = np.full(width, -1), np.zeros(len(common) * n_words, np.uint64)
    bitmap_starts[common] = np.arange(len(common)) * n_words
    entries, signatures = np.empty(matrix.nnz, np.uint64), np.zeros((n, SIGNATURE_WORDS), np.uint64)
    lists = SignedLists(rows, lengths, at_least, starts, entries, n.bit_length(), signatures, bitmap_starts, bitmaps)

    threads, signed = min(threads, 1 + matrix.nnz // _CELLS_PER_THREAD), np.empty(n, np.uint64)
    features, tiers = matrix.indices.view(np.uint32), list(itertools.pairwise(postings.tiers.tolist()))
    map_blocks(lambda tier: sign_rows(matrix.indptr, features, *tier, lists, signed), tiers, threads)
    cuts = np.searchsorted(starts, np.arange(threads) * (matrix.nnz // threads)).tolist()
    runs = list(itertools.pairwise([*cuts, width]))
    map_blocks(lambda run: fill_lists(postings.positions, signed, *run, lists), runs, threads)
    return lists


@device
def sign(feature: int, position_bits: int, signature: Array) -> np.uint64:
    """Set a feature's bit in a long signature, and return its bit in an entry's short one."""
    hashed = np.uint32(np.uint64(feature) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32))
    short = np.uint64(hashed) * np.uint64(64 - position_bits)
    long = np.uint64(np.uint32(short)) * np.uint64(64 * SIGNATURE_WORDS) >> np.uint64(32)
    signature[long >> np.uint64(6)] |= np.uint64(1) << (long & np.uint64(63))
    return np.uint64(1 << 63) >> (short >> np.uint64(32))


@kernel(seconds=0.3)
def sign_rows(indptr: Array, features: Array, first: int, stop: int, lists: SignedLists, signed: Array) -> None:
    for position in range(first, stop):
        fetch_ahead(indptr, features, lists.rows, position)
        row, entry, signature = lists.rows[position], np.uint64(position), lists.signatures[position]
        for cell in range(indptr[row], indptr[row + 1]):
            entry |= sign(features[np.uint64(cell)], lists.position_bits, signature)
        signed[position] = entry


@kernel(seconds=0.2)
def fill_lists(positions: Array, signed: Array, first: int, stop: int, lists: SignedLists) -> None:
    """Write the entries and bitmaps of some features."""
    for cell in range(lists.starts[first], lists.starts[stop]):
        lists.entries[np.uint64(cell)] = signed[positions[np.uint64(cell)]]
    for feature in range(first, stop):
        if lists.bitmap_starts[feature] >= 0:
            words = lists.bitmaps[lists.bitmap_starts[feature] :]
            for cell in range(lists.starts[feature], lists.starts[feature + 1]):
                position = np.uint64(positions[np.uint64(cell)])
                words[position >> np.uint64(6)] |= np.uint64(1) << (position & np.uint64(63))
