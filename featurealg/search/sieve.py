"""The join's index of one side: for each feature the rows that have it, as a list and, if many do, as a bitmap."""

import itertools
from typing import NamedTuple

import numpy as np

from featurealg.runtime.blocks import Array, map_blocks
from featurealg.runtime.jit import device, kernel, prefetch
from featurealg.search.lanes import LANES

#: A feature has a bitmap if one row in this many has it. From there, adding the bitmap beats walking the list.
_COMMON = 128
SIGNATURE_WORDS = 4
_CELLS_PER_THREAD = 100_000


class Sets(NamedTuple):
    """The supports of some rows, with features numbered narrowly enough for arrays by feature."""

    indptr: Array
    features: Array


class Sieve(NamedTuple):
    """The rows have seats, longest first, so that a probe can leave out those that are too short.

    The list of feature f is `entries[starts[f] : starts[f + 1]]`, in the order of the seats. An entry has a seat
    in its low `seat_bits`. The rest are a short signature, in which each of the row's features sets one bit, so that
    most rows are ruled out without a look at them. The long signature rules out more.
    """

    rows: Array  # By seat.
    lengths: Array
    at_least: Array  # At c: the number of rows with c features or more. The last stands for all greater counts.
    starts: Array
    entries: Array
    seat_bits: int
    signatures: Array  # By seat.
    bitmap_starts: Array  # By feature: where in `bitmaps` its words begin, or -1.
    bitmaps: Array


def build_sieve(sets: Sets, width: int, threads: int) -> Sieve:
    """Index the rows. Each thread lays out a run of seats."""
    n_rows, n_cells = len(sets.indptr) - 1, len(sets.features)
    lengths = np.diff(sets.indptr)
    clipped = np.minimum(lengths, 2**16 - 1).astype(np.uint16)  # numpy sorts these in linear time.
    rows = np.argsort(~clipped, kind="stable")
    lengths, at_least = lengths[rows], np.cumsum(np.bincount(clipped, minlength=1)[::-1])[::-1].copy()
    n_runs = max(1, min(threads, n_cells // max(width, _CELLS_PER_THREAD)))
    cuts = np.searchsorted(np.cumsum(lengths), np.arange(1, n_runs) * (n_cells // n_runs)).tolist()
    runs, cursors = list(itertools.pairwise([0, *cuts, n_rows])), np.zeros((n_runs, width), np.uint32)
    rows = rows.astype(np.uint32)
    map_blocks(lambda run: _count(sets, rows, *runs[run], cursors[run]), range(n_runs), threads)
    starts, bitmap_starts = np.empty(width + 1, np.int64), np.empty(width, np.int64)
    bitmaps = np.zeros(_place(cursors, n_rows, starts, bitmap_starts), np.uint64)
    entries, signatures = np.empty(n_cells, np.uint64), np.zeros((n_rows, SIGNATURE_WORDS), np.uint64)
    sieve = Sieve(rows, lengths, at_least, starts, entries, n_rows.bit_length(), signatures, bitmap_starts, bitmaps)
    map_blocks(lambda run: _fill(sets, sieve, *runs[run], cursors[run]), range(n_runs), threads)
    common = np.flatnonzero(bitmap_starts >= 0)
    map_blocks(lambda run: _map(sieve, common[run::n_runs].copy()), range(n_runs), threads)
    return sieve


@device
def sign(feature: int, seat_bits: int, signature: Array) -> np.uint64:
    """Set a feature's bit in a long signature, and return its bit in an entry's short one."""
    hashed = np.uint32(np.uint64(feature) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32))
    short = np.uint64(hashed) * np.uint64(64 - seat_bits)
    long = np.uint64(np.uint32(short)) * np.uint64(64 * SIGNATURE_WORDS) >> np.uint64(32)
    signature[long >> np.uint64(6)] |= np.uint64(1) << (long & np.uint64(63))
    return np.uint64(1 << 63) >> (short >> np.uint64(32))


@device
def _cells_at(sets: Sets, rows: Array, seat: int) -> slice:
    """Return the cells of the row in a seat, and start loading those of later ones."""
    if seat + 16 < len(rows):
        prefetch(sets.indptr, np.int64(rows[seat + 16]))
        prefetch(sets.features, np.int64(sets.indptr[rows[seat + 8]]))
        prefetch(sets.features, sets.indptr[rows[seat + 8]] + 15)
    return slice(sets.indptr[rows[seat]], sets.indptr[rows[seat] + 1])


@kernel
def _count(sets: Sets, rows: Array, first: int, stop: int, counts: Array) -> None:
    for seat in range(first, stop):
        features = sets.features[_cells_at(sets, rows, seat)]
        for at in range(len(features)):
            counts[features[at]] += 1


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
    for seat in range(first, stop):
        features = sets.features[_cells_at(sets, sieve.rows, seat)]
        entry, signature = np.uint64(seat), sieve.signatures[seat]
        for at in range(len(features)):
            entry |= sign(features[at], sieve.seat_bits, signature)
        for at in range(len(features)):
            sieve.entries[cursors[features[at]]] = entry
            cursors[features[at]] += 1


@kernel
def _map(sieve: Sieve, features: Array) -> None:
    """Make the bitmaps of some features from their lists."""
    seat_mask = np.uint64((1 << sieve.seat_bits) - 1)
    for feature in features:
        words = sieve.bitmaps[sieve.bitmap_starts[feature] :]
        for cell in range(sieve.starts[feature], sieve.starts[feature + 1]):
            seat = sieve.entries[np.uint64(cell)] & seat_mask
            words[seat >> np.uint64(6)] |= np.uint64(1) << (seat & np.uint64(63))
