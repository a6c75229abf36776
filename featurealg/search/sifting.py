"""Finding, for each probe, every row that has enough of the probe's gains.

The features go from rare to common. A row that lacks a long enough prefix of them has missed too much, so only
the prefix's lists are walked. Where those are long, all rows are swept instead, 64 at a time.
"""

import math
from typing import NamedTuple

import numpy as np

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel, prefetch, trailing_zeros
from featurealg.search.lanes import LANES, add_bitmaps, count_ones
from featurealg.search.sieve import SIGNATURE_WORDS, Sets, Sieve, sign

# Effort is counted in entries walked, each about half a nanosecond. It chooses between the walk and the sweep.
_SIGNATURE, _TILE, _PAIR = 6, 12, 60
#: A call returns after about this much effort, or this many pairs: it bounds memory, and the wait for Ctrl-C.
_MOST_EFFORT, _MOST_PAIRS = 100_000_000, 2**17
_CLASSES = 64
#: The sweep leaves a tile that has no hope left, and looks for hope after this many features.
_STRIDE = 16
#: Far more than the rounding of any sum of weights.
_MARGIN = 1 - 1e-6


class Probes(NamedTuple):
    """The rows that ask. Row i is paired with the rows that have at least `shares[i]` of its `gains`."""

    sets: Sets
    gains: Array  # By cell.
    shares: Array
    skip_own: bool


class Scratch(NamedTuple):
    """One thread's arrays."""

    features: Array  # The probe's, rarest first.
    gains: Array  # Theirs, rounded up to whole numbers.
    unordered: Array  # Whole gains and classes, in the order of the cells.
    classes: Array
    signatures: Array  # At j: the short signature of the features after j.
    signature: Array  # The long one, of all of them.
    offsets: Array
    tallies: Array  # By row. Zero between probes.
    hopeful: Array  # By tile: a bit for each row that may still reach what it needs.
    run: Array
    probes: Array  # The two sides of the pairs that were found.
    rows: Array


def scratch(longest: int, n_rows: int) -> Scratch:
    """Return scratch for probes up to this long, against this many rows."""
    n_tiles = (n_rows + LANES - 1) // LANES
    return Scratch(
        np.empty(longest, np.uint32),
        np.empty(longest, np.int32),
        np.empty((2, longest), np.uint32),
        np.empty(_CLASSES, np.uint32),
        np.empty(longest, np.uint64),
        np.empty(SIGNATURE_WORDS, np.uint64),
        np.empty(longest, np.int64),
        np.zeros(n_tiles * LANES, np.int32),
        np.empty(n_tiles, np.uint64),
        np.empty(n_rows + 1, np.int64),
        *np.empty((2, _MOST_PAIRS + n_rows), np.int64),
    )


@kernel
def sift(probes: Probes, first: int, stop: int, sieve: Sieve, own: Scratch) -> tuple[int, int, float]:
    """Write the pairs of some probes to `own`, in order.

    Return the probe that it stopped before, the number of pairs, and what part of a full load that was.
    """
    n_pairs, effort, load = 0, 0, 0.0
    for probe in range(first, stop):
        cells = slice(probes.sets.indptr[probe], probes.sets.indptr[probe + 1])
        features, out = probes.sets.features[cells], own.rows[n_pairs:]
        skipped, k, n = probe if probes.skip_own else -1, len(features), 0
        if probes.shares[probe] <= 0:
            for row in range(len(sieve.signatures)):
                if row != skipped:
                    out[n] = row
                    n += 1
        elif k and probes.shares[probe] * _MARGIN <= 1:
            need, spare, sweep_effort = _order(features, probes.gains[cells], probes.shares[probe], sieve, own)
            n, spent = _walk(k, spare, skipped, sweep_effort, sieve, own, out)
            if n < 0:
                n, spent = _sweep(k, need, skipped, sieve, own, out), spent + sweep_effort
            effort += spent
        own.probes[n_pairs : n_pairs + n] = probe
        n_pairs += n
        effort += (n + 1) * (_PAIR + 2 * k)
        load = max(effort / _MOST_EFFORT, n_pairs / _MOST_PAIRS)
        if load >= 1:
            return probe + 1, n_pairs, load
    return stop, n_pairs, load


@device
def _order(features: Array, gains: Array, share: float, sieve: Sieve, own: Scratch) -> tuple[int, int, int]:
    """Lay out a probe. Return the gain that a row needs, the gain that it can spare, and the effort of a sweep."""
    heaviest, levels = 0.0, max(1, 2**30 // len(features))
    for gain in gains:
        heaviest = max(heaviest, gain)
    n_tiles = len(own.hopeful)
    exact, total, sweep_effort, last = 0.0, 0, _TILE * n_tiles, 0
    own.classes[:] = 0
    for at in range(len(features)):
        scaled = gains[at] / heaviest * levels
        gain, listed = max(1, math.ceil(scaled)), sieve.starts[features[at] + 1] - sieve.starts[features[at]]
        exact, total, sweep_effort = exact + scaled, total + gain, sweep_effort + min(2 * listed, n_tiles)
        # Any order is right, so a rough one will do: by entries to walk for each unit of gain, in half octaves.
        price = np.float32(listed + 1) * np.float32(levels) / np.float32(gain)
        rarity = min(_CLASSES - 1, max(0, int(np.float32(price).view(np.int32) >> 22) - 254))
        own.unordered[0, at], own.unordered[1, at], last = gain, rarity, max(last, rarity)
        own.classes[np.uint64(rarity)] += 1
    placed = 0
    for rarity in range(last + 1):
        own.classes[rarity], placed = placed, placed + own.classes[rarity]
    for at in range(len(features)):
        place = own.classes[own.unordered[1, at]]
        own.classes[own.unordered[1, at]] += 1
        own.features[place], own.gains[place] = features[at], own.unordered[0, at]
    need = max(1, math.ceil(exact * share * _MARGIN))
    return need, total - need, sweep_effort


@device
def _walk(k: int, spare: int, skipped: int, most: int, sieve: Sieve, own: Scratch, out: Array) -> tuple[int, int]:
    """Return the number of rows found in the prefix's lists, or -1 if the effort passes `most`; and the effort."""
    prefix = missed = effort = n = 0
    while prefix < k and missed <= spare:
        feature = own.features[prefix]
        prefetch(sieve.entries, sieve.starts[feature])
        effort += sieve.starts[feature + 1] - sieve.starts[feature]
        missed += own.gains[prefix]
        prefix += 1
    if effort > most:
        return -1, 0
    lightest = _sign(k, missed / (2 * prefix), sieve, own)
    all_misses, run, tallies = int(spare / lightest), own.run, own.tallies
    for at in range(prefix):
        # A row that is first met here lacks all the earlier features, which is why `spare` shrinks.
        entries = sieve.entries[sieve.starts[own.features[at]] : sieve.starts[own.features[at] + 1]]
        wanted, misses, n_signed, n_new = own.signatures[at], int(spare / lightest), np.uint64(0), np.uint64(0)
        spare -= own.gains[at]
        for cell in range(len(entries)):
            run[n_signed] = entries[cell]
            n_signed += np.uint64(count_ones(wanted & ~entries[cell]) <= misses)
        effort += _SIGNATURE * int(np.int64(n_signed))
        if effort > most:
            break
        for cell in range(n_signed):
            row, lacking = np.uint64(run[cell] & ((1 << sieve.row_bits) - 1)), 0
            for word in range(SIGNATURE_WORDS):
                lacking += count_ones(own.signature[word] & ~sieve.signatures[row, word])
            run[n_new] = row
            n_new += np.uint64((lacking <= all_misses) & (tallies[row] == 0) & (np.int64(row) != skipped))
        # The sweep would spare the pair kernel those of these that only seem to pass.
        effort += (_PAIR + k) * int(np.int64(n_new))
        if effort > most:
            break
        for cell in range(n_new):
            tallies[run[cell]] = 1
        n = _merge(out, n, run[:n_new])
    for at in range(n):
        tallies[out[at]] = 0
    return (-1, most) if effort > most else (n, effort)


@device
def _sign(k: int, least: float, sieve: Sieve, own: Scratch) -> int:
    """Make the signatures of the features whose gain is at least `least`, and return the lightest such gain."""
    short, lightest = np.uint64(0), 2**31
    for word in range(SIGNATURE_WORDS):
        own.signature[word] = 0
    for at in range(k - 1, -1, -1):
        place = np.uint64(at)
        own.signatures[place] = short
        if own.gains[place] >= least:
            short |= sign(own.features[place], sieve.row_bits, own.signature)
            lightest = min(lightest, own.gains[place])
    return lightest


@device
def _merge(out: Array, n: int, run: Array) -> int:
    """Merge a sorted run into the sorted `out[:n]`, from the back, and return the new length."""
    old = n - 1
    for new in range(len(run) - 1, -1, -1):
        while old >= 0 and out[old] > run[new]:
            out[old + new + 1] = out[old]
            old -= 1
        out[old + new + 1] = run[new]
    return n + len(run)


@device
def _sweep(k: int, need: int, skipped: int, sieve: Sieve, own: Scratch, out: Array) -> int:
    """Tally every row's gain, from lists for the rare features and from bitmaps for the rest. Count the rows found."""
    n_common = ahead = n = 0
    for at in range(k):
        feature, gain = own.features[at], own.gains[at]
        if sieve.bitmap_starts[feature] >= 0:
            own.offsets[n_common], own.gains[n_common] = sieve.bitmap_starts[feature], gain
            n_common, ahead = n_common + 1, ahead + gain
        else:
            for entry in sieve.entries[sieve.starts[feature] : sieve.starts[feature + 1]]:
                own.tallies[entry & np.uint64((1 << sieve.row_bits) - 1)] += gain
    tallies, tiles, hopeful, n_tiles = own.tallies, own.run, own.hopeful, len(own.hopeful)
    for tile in range(n_tiles):
        tiles[tile] = tile
    for first in range(0, max(1, n_common), _STRIDE):
        some = slice(first, min(n_common, first + _STRIDE))
        offsets, gains, n_kept = own.offsets[some], own.gains[some], np.uint64(0)
        for gain in gains:
            ahead -= gain
        # A row has hope if it has what the features ahead cannot supply.
        for at in range(n_tiles):
            tiles[n_kept] = tile = tiles[at]
            hopeful[n_kept] = bits = add_bitmaps(tallies, sieve.bitmaps, offsets, gains, tile, np.int32(need - ahead))
            n_kept += np.uint64(bits != 0)
        n_tiles = int(np.int64(n_kept))
    for row in range(len(tallies)):
        tallies[row] = 0
    for at in range(n_tiles):
        bits = hopeful[at]
        while bits:
            row = tiles[at] * LANES + np.int64(trailing_zeros(bits))
            bits &= bits - np.uint64(1)
            out[np.uint64(n)] = row
            n += row != skipped
    return n
