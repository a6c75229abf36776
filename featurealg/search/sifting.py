"""Finding, for each probe, every row that has enough of the probe's gains.

The features go from rare to common. A row that lacks a long enough prefix of them has missed too much, so only
the prefix's lists are walked. Where those are long, the rows are swept instead, 64 at a time.
"""

import math
from typing import NamedTuple

import numpy as np

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import count_ones, device, kernel, prefetch, trailing_zeros
from featurealg.search.demands import NONE_ALIKE, SAME_COUNT_AND_LENGTH
from featurealg.search.lanes import LANES, add_bitmaps
from featurealg.search.sieve import SIGNATURE_WORDS, Sets, Sieve, sign

# Effort is counted in entries walked, each about half a nanosecond. It chooses between the walk and the sweep.
_SIGNATURE, _TILE, _PAIR = 6, 12, 120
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
    alike: int  # Which rows score the same against a probe whose gains are all equal.


class Ask(NamedTuple):
    """One probe, whose features and whole gains are in the scratch."""

    length: int
    need: int  # The gain that a row must have.
    spare: int  # The gain that it may lack.
    even: bool  # Whether the gains are all equal. They are then 1 each.
    n_seats: int  # The later seats hold rows that are too short.
    sweep_effort: int


class Pairs(NamedTuple):
    probes: Array
    rows: Array


class Scratch(NamedTuple):
    """One thread's arrays. `tallies`, `marks` and `marked_words` are all zero between probes."""

    features: Array  # The probe's, rarest first.
    gains: Array  # Theirs, rounded up to whole numbers.
    unordered: Array  # Whole gains and classes, in the order of the cells.
    classes: Array
    signatures: Array  # At j: the short signature of the features after j.
    signature: Array  # The long one, of all of them.
    offsets: Array
    tallies: Array  # By seat.
    capacity: int  # The greatest tally.
    hopeful: Array  # By tile: a bit for each row that may still get what it needs.
    run: Array
    met: Array  # The seats that may have enough.
    gained: Array
    marks: Array  # A bit for each row found, and one for each word of those that is not zero.
    marked_words: Array
    stand_in_by_row: Array
    stand_in_by_count: Array
    found: Pairs
    stand_ins: Array  # For each pair found, which of those asked has its score.
    asked: Pairs  # What the pair kernel has to score.


def scratch(longest: int, n_rows: int) -> Scratch:
    """Return scratch for probes up to this long, against this many rows."""
    n_tiles, tally = n_rows // LANES + 1, np.int16 if longest < 2**14 else np.int32  # Narrow ones add twice as fast.
    room = _MOST_PAIRS + n_rows
    return Scratch(
        features=np.empty(longest, np.uint32),
        gains=np.empty(longest, np.int32),
        unordered=np.empty((2, longest), np.uint32),
        classes=np.empty(_CLASSES, np.uint32),
        signatures=np.empty(longest, np.uint64),
        signature=np.empty(SIGNATURE_WORDS, np.uint64),
        offsets=np.empty(longest, np.int64),
        tallies=np.zeros(n_tiles * LANES, tally),
        capacity=int(np.iinfo(tally).max),
        hopeful=np.empty(n_tiles, np.uint64),
        run=np.empty(n_rows + 1, np.uint64),
        met=np.empty(n_rows, np.uint32),
        gained=np.empty(n_rows, np.uint32),
        marks=np.zeros(n_tiles, np.uint64),
        marked_words=np.zeros(n_tiles // 64 + 1, np.uint64),
        stand_in_by_row=np.empty(n_rows, np.int32),
        stand_in_by_count=np.empty(longest + 1, np.int32),
        found=Pairs(*np.empty((2, room), np.int32)),
        stand_ins=np.empty(room, np.int32),
        asked=Pairs(*np.empty((2, room), np.int64)),
    )


@kernel
def sift(probes: Probes, first: int, stop: int, sieve: Sieve, own: Scratch) -> tuple[int, int, int, float]:
    """Write the pairs of some probes to `own`, in order.

    Return the probe that it stopped before, the numbers of pairs found and asked, and their part of a full load.
    """
    n_found, n_asked, effort, load = 0, 0, 0, 0.0
    own.stand_in_by_count[:] = -1
    for probe in range(first, stop):
        cells = slice(probes.sets.indptr[probe], probes.sets.indptr[probe + 1])
        features, share = probes.sets.features[cells], probes.shares[probe]
        n_met, alike, before = 0, NONE_ALIKE, n_asked
        if len(features) and share <= 0:
            n_met = sieve.at_least[1] if len(sieve.at_least) > 1 else 0
            for seat in range(n_met):
                own.met[seat] = seat
        elif len(features) and share * _MARGIN <= 1:
            ask = _order(features, probes.gains[cells], share, sieve, own)
            n_met, spent = _walk(ask, sieve, own)
            if n_met < 0:
                n_met, spent = _sweep(ask, sieve, own), spent + ask.sweep_effort
                alike = probes.alike if ask.even else NONE_ALIKE
            effort += spent
        if n_met:
            n_asked = _mark_and_ask(probe, probe if probes.skip_own else -1, n_met, alike, sieve, own, n_asked)
        if n_asked > before:
            n_found = _list_marked(probe, own, n_found)
        effort += (n_asked - before + 10) * (_PAIR + 2 * len(features))
        load = max(effort / _MOST_EFFORT, n_found / _MOST_PAIRS)
        if load >= 1:
            return probe + 1, n_found, n_asked, load
    return stop, n_found, n_asked, load


@kernel
def keep_passing(own: Scratch, n_found: int, scores: Array, least: float) -> int:
    """Given the scores of the pairs asked, move those found that pass to the front, and count them."""
    probes, rows, stand_ins, kept = own.found.probes, own.found.rows, own.stand_ins, np.uint64(0)
    for at in range(n_found):
        probes[kept], rows[kept], stand_ins[kept] = probes[at], rows[at], stand_ins[at]
        kept += np.uint64(scores[np.uint64(stand_ins[at])] >= least)
    return int(np.int64(kept))


@device
def _order(features: Array, gains: Array, share: float, sieve: Sieve, own: Scratch) -> Ask:
    """Lay out a probe in the scratch."""
    heaviest, lightest, levels = 0.0, math.inf, 1.0
    for at in range(len(gains)):
        heaviest, lightest = max(heaviest, gains[at]), min(lightest, gains[at])
    even = heaviest == lightest
    if not even:
        relative = 0.0
        for at in range(len(gains)):
            relative += gains[at] / heaviest
        # Rounding up adds less than 1 to each gain, and their sum must fit a tally.
        levels = (own.capacity - len(gains)) * _MARGIN / relative
    exact, total, swept, last = 0.0, 0, 0, 0
    own.classes[:] = 0
    for at in range(len(features)):
        scaled = 1.0 if even else gains[at] / heaviest * levels
        gain, listed = max(1, math.ceil(scaled)), sieve.starts[features[at] + 1] - sieve.starts[features[at]]
        exact, total, swept = exact + scaled, total + gain, swept + min(2 * listed, len(own.hopeful))
        # Any order is right, so a rough one will do: by entries to walk for each unit of gain, in half octaves.
        price = listed + 1.0 if even else (listed + 1.0) * levels / gain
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
    n_seats = sieve.at_least[min(len(sieve.at_least) - 1, math.ceil(need / math.ceil(levels)))]
    sweep_effort = (swept + _TILE * len(own.hopeful)) * (n_seats / max(1, len(sieve.rows)))
    return Ask(len(features), need, total - need, even, n_seats, int(sweep_effort) + _TILE * len(features))


@device
def _walk(ask: Ask, sieve: Sieve, own: Scratch) -> tuple[int, int]:
    """Put in `own.met` the seats in the prefix's lists whose signatures pass, unless a sweep would be quicker.

    Return their number, or else -1; and the effort spent.
    """
    prefix = missed = effort = n_met = 0
    while prefix < ask.length and missed <= ask.spare:
        feature = own.features[prefix]
        prefetch(sieve.entries, sieve.starts[feature])
        effort += sieve.starts[feature + 1] - sieve.starts[feature]
        missed += own.gains[prefix]
        prefix += 1
    effort = int(effort * (ask.n_seats / max(1, len(sieve.rows))))
    if effort > ask.sweep_effort:
        return -1, 0
    # Each bit that a row's signature lacks is a feature that it lacks, and costs it at least `lightest`.
    lightest, spare = _sign(ask.length, missed / (2 * prefix), sieve, own), ask.spare
    run, tallies, seat_mask = own.run, own.tallies, np.uint64((1 << sieve.seat_bits) - 1)
    all_misses, n_seats, met = int(spare / lightest), np.uint64(ask.n_seats), own.met
    for at in range(prefix):
        # A row that is first met here lacks all the earlier features, which is why `spare` shrinks.
        entries = sieve.entries[sieve.starts[own.features[at]] : sieve.starts[own.features[at] + 1]]
        wanted, misses, n_signed, n_new = own.signatures[at], int(spare / lightest), np.uint64(0), np.uint64(0)
        spare -= own.gains[at]
        for cell in range(len(entries)):
            if entries[cell] & seat_mask >= n_seats:
                break
            run[n_signed] = entries[cell] & seat_mask
            n_signed += np.uint64(count_ones(wanted & ~entries[cell]) <= misses)
        effort += _SIGNATURE * int(np.int64(n_signed))
        if effort > ask.sweep_effort:
            break
        for cell in range(n_signed):
            seat, lacking = run[cell], 0
            for word in range(SIGNATURE_WORDS):
                lacking += count_ones(own.signature[word] & ~sieve.signatures[seat, word])
            run[n_new] = seat
            n_new += np.uint64((lacking <= all_misses) & (tallies[seat] == 0))
        # The sweep would spare the pair kernel those of these that only seem to pass.
        effort += (_PAIR + ask.length) * int(np.int64(n_new))
        if effort > ask.sweep_effort:
            break
        for cell in range(n_new):
            tallies[run[cell]], met[n_met] = 1, run[cell]
            n_met += 1
    for at in range(n_met):
        tallies[met[at]] = 0
    return (-1, ask.sweep_effort) if effort > ask.sweep_effort else (n_met, effort)


@device
def _sign(length: int, least: float, sieve: Sieve, own: Scratch) -> int:
    """Make the signatures of the features whose gain is at least `least`, and return the lightest such gain."""
    short, lightest = np.uint64(0), 2**31
    for word in range(SIGNATURE_WORDS):
        own.signature[word] = 0
    for at in range(length - 1, -1, -1):
        place = np.uint64(at)
        own.signatures[place] = short
        if own.gains[place] >= least:
            short |= sign(own.features[place], sieve.seat_bits, own.signature)
            lightest = min(lightest, own.gains[place])
    return lightest


@device
def _sweep(ask: Ask, sieve: Sieve, own: Scratch) -> int:
    """Tally the rows' gains, by lists for rare features and by bitmaps for the rest.

    Put the seats that have enough in `own.met`, in order, and their tallies in `own.gained`. Return their number.
    """
    tallies, tiles, hopeful, n_tiles = own.tallies, own.run, own.hopeful, (ask.n_seats + LANES - 1) // LANES
    n_common = ahead = n_met = 0
    seat_mask, n_seats = np.uint64((1 << sieve.seat_bits) - 1), np.uint64(ask.n_seats)
    for at in range(ask.length):
        feature, gain = own.features[at], own.gains[at]
        if sieve.bitmap_starts[feature] >= 0:
            own.offsets[n_common], own.gains[n_common] = sieve.bitmap_starts[feature], gain
            n_common, ahead = n_common + 1, ahead + gain
            continue
        for cell in range(sieve.starts[feature], sieve.starts[feature + 1]):
            seat = sieve.entries[np.uint64(cell)] & seat_mask
            if seat >= n_seats:
                break
            tallies[seat] += gain
    for at in range(n_tiles):
        tiles[at] = at
    for first in range(0, max(1, n_common), _STRIDE):
        some = slice(first, min(n_common, first + _STRIDE))
        offsets, gains, n_kept = own.offsets[some], own.gains[some], np.uint64(0)
        for gain in gains:
            ahead -= gain
        # A row has hope if it has what the features ahead cannot supply.
        for at in range(n_tiles):
            tiles[n_kept] = tile = tiles[at]
            hopeful[n_kept] = bits = add_bitmaps(tallies, sieve.bitmaps, offsets, gains, tile, ask.need - ahead)
            n_kept += np.uint64(bits != 0)
        n_tiles = int(np.int64(n_kept))
    for at in range(n_tiles):
        bits, base = hopeful[at], tiles[at] * np.uint64(LANES)
        while bits:
            seat = base + trailing_zeros(bits)
            bits &= bits - np.uint64(1)
            own.met[np.uint64(n_met)], own.gained[np.uint64(n_met)] = seat, tallies[seat]
            n_met += 1
        for lane in range(LANES):
            tallies[base + np.uint64(lane)] = 0
    return n_met


@device
def _mark_and_ask(probe: int, skipped: int, n_met: int, alike: int, sieve: Sieve, own: Scratch, n_asked: int) -> int:
    """Mark the rows that were met, and ask for the score of the first of each kind. Return the number now asked."""
    first_of_kinds, length = n_asked, -1
    for at in range(n_met):
        seat = own.met[at]
        row, count = np.uint64(sieve.rows[seat]), np.uint64(0 if alike == NONE_ALIKE else own.gained[at])
        if np.int64(row) == skipped:
            continue
        if alike == NONE_ALIKE or (alike == SAME_COUNT_AND_LENGTH and sieve.lengths[seat] != length):
            first_of_kinds, length = n_asked, sieve.lengths[seat]
        if own.stand_in_by_count[count] < first_of_kinds:
            own.asked.probes[n_asked], own.asked.rows[n_asked], own.stand_in_by_count[count] = probe, row, n_asked
            n_asked += 1
        own.stand_in_by_row[row] = own.stand_in_by_count[count]
        own.marks[row >> np.uint64(6)] |= np.uint64(1) << (row & np.uint64(63))
        own.marked_words[row >> np.uint64(12)] |= np.uint64(1) << (row >> np.uint64(6) & np.uint64(63))
    return n_asked


@device
def _list_marked(probe: int, own: Scratch, n_found: int) -> int:
    """Add the marked rows, in order, to the pairs found, and return the new number of those."""
    at = np.uint64(n_found)
    for group in range(len(own.marked_words)):
        words, own.marked_words[group] = own.marked_words[group], 0
        while words:
            word = np.uint64(64 * group) + trailing_zeros(words)
            words &= words - np.uint64(1)
            bits, own.marks[word] = own.marks[word], 0
            while bits:
                row = word * np.uint64(64) + trailing_zeros(bits)
                bits &= bits - np.uint64(1)
                own.found.probes[at], own.found.rows[at], own.stand_ins[at] = probe, row, own.stand_in_by_row[row]
                at += np.uint64(1)
    return int(np.int64(at))
