"""The join's index of one side: for each feature the rows that have it, as a list and, if many do, as a bitmap."""

from typing import NamedTuple

import numpy as np

from featurealg.algebra.canonical import frozen
from featurealg.runtime.blocks import Array, map_blocks
from featurealg.runtime.jit import device, kernel
from featurealg.search.lanes import LANES

#: A feature has a bitmap if one row in this many has it. From there, adding the bitmap beats walking the list.
_COMMON = 128
SIGNATURE_WORDS = 4
_CELLS_PER_THREAD = 50_000


class Sets(NamedTuple):
    """The supports of some rows, with features numbered narrowly enough for arrays by feature."""

    indptr: Array
    features: Array


class Sieve(NamedTuple):
    """The list of feature f is `entries[starts[f] : starts[f + 1]]`, in the order of the rows.

    An entry has its row in the low `row_bits`. The rest are a short signature, in which each of the row's features
    sets one bit, so that most rows are ruled out without a look at them. The long signature rules out more.
    """

    starts: Array
    entries: Array
    row_bits: int
    signatures: Array  # By row.
    bitmap_starts: Array  # By feature: where in `bitmaps` its words begin, or -1.
    bitmaps: Array


def build_sieve(sets: Sets, width: int, threads: int) -> Sieve:
    """Index the rows. Each thread lays out a run of them, and owns that run's words of each bitmap."""
    n_rows, n_cells = len(sets.indptr) - 1, len(sets.features)
    n_runs = max(1, min(threads, n_cells // max(width, _CELLS_PER_THREAD)))
    cuts = np.searchsorted(sets.indptr, np.arange(n_runs, dtype=np.int32) * (n_cells // n_runs)) // LANES * LANES
    bounds = [*cuts.tolist(), n_rows]
    cursors = np.zeros((n_runs, width), np.uint32)
    map_blocks(lambda run: _count(sets, bounds[run], bounds[run + 1], cursors[run]), range(n_runs), threads)
    starts, bitmap_starts = np.empty(width + 1, np.int64), np.empty(width, np.int64)
    n_words = _place(cursors, n_rows, starts, bitmap_starts)
    entries, bitmaps = np.empty(n_cells, np.uint64), np.zeros(n_words, np.uint64)
    signatures = np.zeros((n_rows, SIGNATURE_WORDS), np.uint64)
    sieve = Sieve(frozen(starts), entries, n_rows.bit_length(), signatures, frozen(bitmap_starts), bitmaps)
    map_blocks(lambda run: _fill(sets, sieve, bounds[run], bounds[run + 1], cursors[run]), range(n_runs), threads)
    return sieve


@device
def sign(feature: int, row_bits: int, signature: Array) -> np.uint64:
    """Set a feature's bit in a long signature, and return its bit in an entry's short one."""
    hashed = np.uint32(np.uint64(feature) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32))
    short = np.uint64(hashed) * np.uint64(64 - row_bits)
    long = np.uint64(np.uint32(short)) * np.uint64(64 * SIGNATURE_WORDS) >> np.uint64(32)
    signature[long >> np.uint64(6)] |= np.uint64(1) << (long & np.uint64(63))
    return np.uint64(1 << 63) >> (short >> np.uint64(32))


@kernel
def _count(sets: Sets, first: int, stop: int, counts: Array) -> None:
    for feature in sets.features[sets.indptr[first] : sets.indptr[stop]]:
        counts[feature] += 1


@kernel
def _place(cursors: Array, n_rows: int, starts: Array, bitmap_starts: Array) -> int:
    """Turn each run's counts into where it begins to write. Return the number of words in all bitmaps."""
    n_entries = n_words = starts[0] = 0
    for feature in range(len(bitmap_starts)):
        for run in range(len(cursors)):
            cursors[run, feature], n_entries = n_entries, n_entries + cursors[run, feature]
        starts[feature + 1] = n_entries
        common = (n_entries - starts[feature]) * _COMMON > n_rows
        bitmap_starts[feature] = n_words if common else -1
        n_words += common * ((n_rows + LANES - 1) // LANES)
    return n_words


@kernel
def _fill(sets: Sets, sieve: Sieve, first: int, stop: int, cursors: Array) -> None:
    for row in range(first, stop):
        features, entry = sets.features[sets.indptr[row] : sets.indptr[row + 1]], np.uint64(row)
        for at in range(len(features)):
            entry |= sign(features[at], sieve.row_bits, sieve.signatures[row])
        for feature in features:
            sieve.entries[cursors[feature]] = entry
            cursors[feature] += 1
            start = sieve.bitmap_starts[feature]
            if start >= 0:
                sieve.bitmaps[np.uint64(start + (row >> 6))] |= np.uint64(1) << np.uint64(row & 63)
