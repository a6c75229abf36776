"""Prefix filtering: finding, for each probe, every row that has enough of the probe's gains.

The features go from rare to common. A row that lacks a long enough prefix of them has missed too much, so only
the prefix's lists are walked. Where those are long, the rows are swept instead, 64 at a time.
"""

import math
from typing import NamedTuple

import numpy as np

from featurealg.measures.bounds import COUNT_AND_LENGTH, WEIGHTS
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import count_ones, device, kernel, prefetch, trailing_zeros
from featurealg.search.bitmaps import LANES, add_bitmaps
from featurealg.search.overlap import MARGIN, Probes
from featurealg.search.signatures import SIGNATURE_WORDS, SignedLists, sign

# Effort is counted in entries walked, each about half a nanosecond. It chooses between the walk and the sweep.
_SIGNATURE, _TILE, _PAIR = 6, 12, 120
#: A call returns after about this much effort, or this many pairs: it bounds memory, and the wait for Ctrl-C.
_MOST_EFFORT, _MOST_PAIRS = 100_000_000, 2**17
_CLASSES = 64
#: The sweep leaves a tile that has no hope left, and looks for hope after this many features.
_STRIDE = 16


class Candidates(NamedTuple):
    """The pairs of some probes that have the minimum overlap, in order, and those of them that must be scored."""

    stop: int  # The probe after the last.
    load: float
    probes: Array
    rows: Array
    scored_as: Array  # For each pair, which of those scored has its score.
    scored_probes: Array
    scored_rows: Array
    crowded: Array  # The probes that were passed over, for having too many candidates.


class Probe(NamedTuple):
    """One probe, whose features and whole gains are in the scratch."""

    length: int
    need: int  # The gain that a row must have.
    spare: int  # The gain that it may lack.
    even: bool  # Whether the gains are all equal. They are then 1 each.
    n_positions: int  # The later positions hold rows that are too short.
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
    tallies: Array  # By position.
    capacity: int  # The greatest tally.
    hopeful: Array  # By tile: a bit for each row that may still get what it needs.
    run: Array
    met: Array  # The positions that may have enough.
    gained: Array
    marks: Array  # A bit for each row found, and one for each word of those that is not zero.
    marked_words: Array
    scored_as_by_row: Array
    scored_as_by_count: Array
    found: Pairs
    scored_as: Array  # For each pair found, which of those scored has its score.
    scored: Pairs  # What the pair kernel has to score.
    crowded: Array


def scratch(longest: int, n_rows: int, most_crowded: int) -> Scratch:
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
        scored_as_by_row=np.empty(n_rows, np.int32),
        scored_as_by_count=np.empty(longest + 1, np.int32),
        found=Pairs(*np.empty((2, room), np.int32)),
        scored_as=np.empty(room, np.int32),
        scored=Pairs(*np.empty((2, room), np.int64)),
        crowded=np.empty(most_crowded, np.int64),
    )


def candidates(probes: Probes, block: slice, lists: SignedLists, most: int, own: Scratch) -> Candidates:
    """Return the candidates of a block's first probes, as views of `own`. A probe with more than `most` is crowded."""
    stop, n, n_scored, n_crowded, load = find_candidates(probes, block.start, block.stop, lists, most, own)
    found, scored = (
        (own.found.probes[:n], own.found.rows[:n]),
        (own.scored.probes[:n_scored], own.scored.rows[:n_scored]),
    )
    return Candidates(stop, load, *found, own.scored_as[:n], *scored, own.crowded[:n_crowded])


@kernel(seconds=3)
def find_candidates(
    probes: Probes, first: int, stop: int, lists: SignedLists, most: int, own: Scratch
) -> tuple[int, int, int, int, float]:
    n_found, n_scored, n_crowded, effort, load = 0, 0, 0, 0, 0.0
    for count in range(len(own.scored_as_by_count)):
        own.scored_as_by_count[count] = -1
    for number in range(first, stop):
        cells = slice(probes.indptr[number], probes.indptr[number + 1])
        features, share = probes.features[cells], probes.shares[number]
        n_met, decided_by, before = 0, WEIGHTS, n_scored
        if len(features) and share <= 0:
            n_met = len(lists.rows)
            for position in range(n_met):
                own.met[position] = position
        elif len(features) and share * MARGIN <= 1:
            probe = _order(features, probes.gains[cells], share, lists, own)
            n_met, spent = _walk(probe, lists, own)
            if n_met < 0:
                n_met, spent = _sweep(probe, lists, own), spent + probe.sweep_effort
                decided_by = probes.decided_by if probe.even else WEIGHTS
            effort += spent
        if n_met > most:
            own.crowded[n_crowded], n_crowded = number, n_crowded + 1
        elif n_met:
            n_scored = _mark(number, number if probes.skip_own else -1, n_met, decided_by, lists, own, n_scored)
        if n_scored > before:
            n_found = _list_marked(number, own, n_found)
        effort += (n_scored - before + 10) * (_PAIR + 2 * len(features))
        load = max(effort / _MOST_EFFORT, n_found / _MOST_PAIRS, n_crowded / len(own.crowded))
        if load >= 1:
            return number + 1, n_found, n_scored, n_crowded, load
    return stop, n_found, n_scored, n_crowded, load


@kernel(seconds=0.3)
def keep_passing(own: Scratch, n_found: int, scores: Array, least: float) -> int:
    """Given the scores of the pairs scored, move those found that pass to the front, and count them."""
    probes, rows, scored_as, kept = own.found.probes, own.found.rows, own.scored_as, np.uint64(0)
    for at in range(n_found):
        probes[kept], rows[kept], scored_as[kept] = probes[at], rows[at], scored_as[at]
        kept += np.uint64(scores[np.uint64(scored_as[at])] >= least)
    return int(np.int64(kept))


@device
def _order(features: Array, gains: Array, share: float, lists: SignedLists, own: Scratch) -> Probe:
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
        levels = (own.capacity - len(gains)) * MARGIN / relative
    exact, total, swept, last = 0.0, 0, 0, 0
    for rarity in range(_CLASSES):
        own.classes[rarity] = 0
    for at in range(len(features)):
        scaled = 1.0 if even else gains[at] / heaviest * levels
        gain, listed = max(1, math.ceil(scaled)), lists.starts[features[at] + 1] - lists.starts[features[at]]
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
    need = max(1, math.ceil(exact * share * MARGIN))
    n_positions = lists.at_least[min(len(lists.at_least) - 1, math.ceil(need / math.ceil(levels)))]
    sweep_effort = (swept + _TILE * len(own.hopeful)) * (n_positions / max(1, len(lists.rows)))
    return Probe(len(features), need, total - need, even, n_positions, int(sweep_effort) + _TILE * len(features))


@device
def _walk(probe: Probe, lists: SignedLists, own: Scratch) -> tuple[int, int]:
    """Put in `own.met` the positions in the prefix's lists whose signatures pass, unless a sweep would be quicker.

    Return their number, or else -1; and the effort spent.
    """
    prefix = missed = effort = n_met = 0
    while prefix < probe.length and missed <= probe.spare:
        feature = own.features[prefix]
        prefetch(lists.entries, lists.starts[feature])
        effort += lists.starts[feature + 1] - lists.starts[feature]
        missed += own.gains[prefix]
        prefix += 1
    effort = int(effort * (probe.n_positions / max(1, len(lists.rows))))
    if effort > probe.sweep_effort:
        return -1, 0
    # Each bit that a row's signature lacks is a feature that it lacks, and costs it at least `lightest`.
    lightest, spare = _sign(probe.length, missed / (2 * prefix), lists, own), probe.spare
    run, tallies, position_mask = own.run, own.tallies, np.uint64((1 << lists.position_bits) - 1)
    all_misses, n_positions, met = int(spare / lightest), np.uint64(probe.n_positions), own.met
    for at in range(prefix):
        # A row that is first met here lacks all the earlier features, which is why `spare` shrinks.
        entries = lists.entries[lists.starts[own.features[at]] : lists.starts[own.features[at] + 1]]
        wanted, misses, n_signed, n_new = own.signatures[at], int(spare / lightest), np.uint64(0), np.uint64(0)
        spare -= own.gains[at]
        for cell in range(len(entries)):
            if entries[cell] & position_mask >= n_positions:
                break
            run[n_signed] = entries[cell] & position_mask
            n_signed += np.uint64(count_ones(wanted & ~entries[cell]) <= misses)
        effort += _SIGNATURE * int(np.int64(n_signed))
        if effort > probe.sweep_effort:
            break
        for cell in range(n_signed):
            position, lacking = run[cell], 0
            for word in range(SIGNATURE_WORDS):
                lacking += count_ones(own.signature[word] & ~lists.signatures[position, word])
            run[n_new] = position
            n_new += np.uint64((lacking <= all_misses) & (tallies[position] == 0))
        # The sweep would spare the pair kernel those of these that only seem to pass.
        effort += (_PAIR + probe.length) * int(np.int64(n_new))
        if effort > probe.sweep_effort:
            break
        for cell in range(n_new):
            tallies[run[cell]], met[n_met] = 1, run[cell]
            n_met += 1
    for at in range(n_met):
        tallies[met[at]] = 0
    return (-1, probe.sweep_effort) if effort > probe.sweep_effort else (n_met, effort)


@device
def _sign(length: int, least: float, lists: SignedLists, own: Scratch) -> int:
    """Make the signatures of the features whose gain is at least `least`, and return the lightest such gain."""
    short, lightest = np.uint64(0), 2**31
    for word in range(SIGNATURE_WORDS):
        own.signature[word] = 0
    for at in range(length - 1, -1, -1):
        place = np.uint64(at)
        own.signatures[place] = short
        if own.gains[place] >= least:
            short |= sign(own.features[place], lists.position_bits, own.signature)
            lightest = min(lightest, own.gains[place])
    return lightest


@device
def _sweep(probe: Probe, lists: SignedLists, own: Scratch) -> int:
    """Tally the rows' gains, by lists for rare features and by bitmaps for the rest.

    Put the positions that have enough in `own.met`, in order, and their tallies in `own.gained`. Return their number.
    """
    tallies, tiles, hopeful, n_tiles = own.tallies, own.run, own.hopeful, (probe.n_positions + LANES - 1) // LANES
    n_common = ahead = n_met = 0
    position_mask, n_positions = np.uint64((1 << lists.position_bits) - 1), np.uint64(probe.n_positions)
    for at in range(probe.length):
        feature, gain = own.features[at], own.gains[at]
        if lists.bitmap_starts[feature] >= 0:
            own.offsets[n_common], own.gains[n_common] = lists.bitmap_starts[feature], gain
            n_common, ahead = n_common + 1, ahead + gain
            continue
        for cell in range(lists.starts[feature], lists.starts[feature + 1]):
            position = lists.entries[np.uint64(cell)] & position_mask
            if position >= n_positions:
                break
            tallies[position] += gain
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
            hopeful[n_kept] = bits = add_bitmaps(tallies, lists.bitmaps, offsets, gains, tile, probe.need - ahead)
            n_kept += np.uint64(bits != 0)
        n_tiles = int(np.int64(n_kept))
    for at in range(n_tiles):
        bits, base = hopeful[at], tiles[at] * np.uint64(LANES)
        while bits:
            position = base + trailing_zeros(bits)
            bits &= bits - np.uint64(1)
            own.met[np.uint64(n_met)], own.gained[np.uint64(n_met)] = position, tallies[position]
            n_met += 1
        for lane in range(LANES):
            tallies[base + np.uint64(lane)] = 0
    return n_met


@device
def _mark(
    probe: int, skipped: int, n_met: int, decided_by: int, lists: SignedLists, own: Scratch, n_scored: int
) -> int:
    """Mark the rows that were met, and list the first of each kind to be scored. Return the number of those."""
    first_of_kinds, length = n_scored, -1
    for at in range(n_met):
        position = own.met[at]
        row, count = np.uint64(lists.rows[position]), np.uint64(0 if decided_by == WEIGHTS else own.gained[at])
        if np.int64(row) == skipped:
            continue
        if decided_by == WEIGHTS or (decided_by == COUNT_AND_LENGTH and lists.lengths[position] != length):
            first_of_kinds, length = n_scored, lists.lengths[position]
        if own.scored_as_by_count[count] < first_of_kinds:
            own.scored.probes[n_scored], own.scored.rows[n_scored], own.scored_as_by_count[count] = probe, row, n_scored
            n_scored += 1
        own.scored_as_by_row[row] = own.scored_as_by_count[count]
        own.marks[row >> np.uint64(6)] |= np.uint64(1) << (row & np.uint64(63))
        own.marked_words[row >> np.uint64(12)] |= np.uint64(1) << (row >> np.uint64(6) & np.uint64(63))
    return n_scored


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
                own.found.probes[at], own.found.rows[at], own.scored_as[at] = probe, row, own.scored_as_by_row[row]
                at += np.uint64(1)
    return int(np.int64(at))
