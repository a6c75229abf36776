"""The exact top k: score the rows with the highest ceilings, then every row whose ceiling could still win."""

import math
from typing import NamedTuple

import numpy as np

from featurealg.measures import factors as f
from featurealg.measures.pairs import Matcher, score_pair
from featurealg.measures.rows import Rows
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel, prefetch
from featurealg.search.bounds import Bound
from featurealg.search.ceilings import fill_ceilings
from featurealg.search.heap import Heap, admits, fill, offer, sort
from featurealg.search.postings import TIERS, Postings
from featurealg.search.quad import FRESH
from featurealg.search.walks import NO_WALK, TWO_SUMS, Tallies, choose_skipped, span, walk

# A query goes through stages, each over some tiers, and passes over those whose tiers an earlier stage has settled.
# TOUCHED looks only at the rows in the query's lists. It is for a query with few postings, and settles all if the
# other rows cannot win. SKIPPING leaves out some lists or a second factor, and settles its tier if few rows are then
# left to score. It is for measures that favor long rows. Those come first, and show what a hit must score.
TOUCHED, SKIPPING, WHOLE = range(3)
_ROWS_PER_TOUCH = 8
#: What it costs to reach a row and score it, beside its length, in postings walked.
_ROW_COST = 250
_UNLIMITED = 2**62
_CHUNK, _PIECE = 512, 64
_LARGE_PRIME = 2_654_435_761


class Question(NamedTuple):
    """A block of queries, and the rows that they are scored against."""

    plan: f.Plan
    broader: bool
    least: float  # No hit scores less.
    queries: Rows
    own_rows: Array  # The row that each query leaves out, or -1.
    rows: Rows
    allowed: Array  # Whether each row may be a hit. Empty if all may.
    postings: Postings
    stand_in: int  # A number past every row's.


class Scratch(NamedTuple):
    """One thread's arrays, kept between searches."""

    tallies: Tallies
    touched: Array  # The touched places, and their rows.
    ceilings: Array  # Of the rows that a stage looks at.
    chosen: Array  # Positions among those.
    sums: Array  # For a chunk of them: each factor's sums.
    figures: Array  # The same: two figures, and the second factor's ceilings.


class Notes(NamedTuple):
    """Scratch for one block of queries."""

    matcher: Matcher
    work: f.Workspace
    shortlist: Heap
    costs: Array  # By feature.
    skipped: Array


def stages_for(credits: tuple[int, ...]) -> Array:
    """Return each stage's kind, first tier, end and credit. There is a credit for each tier but the first, or none."""
    stages = [(TOUCHED, 0, TIERS, 0), (WHOLE, 0, 1 if credits else TIERS, 0)]
    for tier, credit in enumerate(credits, 1):
        stages += [(SKIPPING, tier, tier + 1, credit), (WHOLE, tier, tier + 1, 0)]
    return np.array(stages)


def scratch(places: int) -> Scratch:
    """Return scratch for an index with so many places."""
    quads = np.tile(np.array(FRESH, np.float32), places)
    tallies = Tallies(np.zeros((2, places), np.float32), quads, np.empty(_CHUNK, np.float32))
    touched = np.empty((2, places // _ROWS_PER_TOUCH), np.uint32)
    chunks = np.zeros((2, _CHUNK), np.float32), np.empty((3, _CHUNK))
    return Scratch(tallies, touched, np.empty(places), np.empty(places, np.uint32), *chunks)


def notes(pair: tuple[Matcher, f.Workspace], k: int, cells: int) -> Notes:
    """Return scratch for queries with so many features between them."""
    shortlist = Heap(np.empty(k + 64), np.empty(k + 64, np.int64))
    return Notes(*pair, shortlist, np.empty(cells, np.float32), np.zeros(cells, bool))


@kernel
def search_block(
    question: Question,
    bounds: tuple[Bound, Bound],
    stages: Array,
    untouched: float,
    own: Scratch,
    notes: Notes,
    scores: Array,
    rows: Array,
) -> None:
    """Put each query's hits in `scores` and `rows`. A row that shares nothing scores at most `untouched`."""
    postings, how = question.postings, bounds[0].walk
    for number in range(len(rows)):
        heap, settled = Heap(scores[number], rows[number]), 0
        cells = slice(question.queries.indptr[number], question.queries.indptr[number + 1])
        fill(heap, question.least, question.stand_in)
        for stage in range(len(stages)):
            kind, first, stop = stages[stage, 0], stages[stage, 1], stages[stage, 2]
            if first < settled or (kind == SKIPPING and heap.scores[0] <= 0):
                continue
            budget = _UNLIMITED if kind == WHOLE else _count_postings(how.lists[cells], postings, first, stop)
            if kind != TOUCHED:
                seen = postings.rows[postings.tiers[first] : postings.tiers[stop]]
            elif untouched < math.inf and 0 < budget <= own.touched.shape[1]:
                seen, budget = own.touched[1, : _touch(how.lists[cells], postings, own)], _UNLIMITED
            else:
                continue
            if stages[stage, 3]:
                allowance = stages[stage, 3] / 100 * heap.scores[0] * bounds[0].queries[0][number]
                choose_skipped(how, cells, postings, first, allowance, notes.costs, notes.skipped)
            touched = own.touched[0, : len(seen) * (kind == TOUCHED)]
            _bound(question, bounds, number, touched, first, stop, own, notes.skipped, 1 if kind == SKIPPING else 2)
            notes.skipped[cells] = False
            if not _settle(question, number, seen, own.ceilings[: len(seen)], budget, own.chosen, notes, heap):
                continue
            if kind == TOUCHED and heap.scores[0] <= untouched:
                fill(heap, question.least, question.stand_in)
            else:
                settled = stop
        sort(heap)


@device
def _count_postings(lists: Array, postings: Postings, first: int, stop: int) -> int:
    total = 0
    for number in lists:
        within = span(postings, number, first, stop)
        total += within.stop - within.start
    return total


@device
def _touch(lists: Array, postings: Postings, own: Scratch) -> int:
    """List the places in a query's lists, each once, and their rows. Return their number."""
    marks, places, rows, n = own.tallies.sums[0], own.touched[0], own.touched[1], 0
    for number in lists:
        for place in postings.places[span(postings, number, 0, TIERS)]:
            places[n] = place
            n += marks[place] == 0
            marks[place] = 1
    for at in range(n):
        marks[places[at]], rows[at] = 0, postings.rows[places[at]]
    return n


@device
def _bound(
    question: Question,
    bounds: tuple[Bound, Bound],
    number: int,
    touched: Array,
    first: int,
    stop: int,
    own: Scratch,
    skipped: Array,
    most_factors: int,
) -> None:
    """Write the ceilings of the `touched` places or, if there are none, of all in some tiers. A factor is at most 1."""
    cells = slice(question.queries.indptr[number], question.queries.indptr[number + 1])
    tiers, two = question.postings.tiers, question.plan.second != f.NONE
    factors, paired = min(1 + two, most_factors), bounds[0].walk.kind == TWO_SUMS
    start, credit = tiers[first], 0.0
    for factor in range(factors):
        if bounds[factor].walk.kind != NO_WALK:
            credit = walk(bounds[factor].walk, cells, question.postings, first, stop, skipped, own.tallies, factor)
    n = len(touched) if len(touched) else tiers[stop] - start
    for done in range(0, n, _CHUNK):
        size, places = min(_CHUNK, n - done), touched[done : done + _CHUNK]
        out, second = own.ceilings[done : done + size], own.figures[2]
        if paired:
            _collect_quads(own.tallies.quads, places, start + done, size, np.float32(credit), factors, own.sums)
        for factor in range(factors):
            bound = bounds[factor]
            if not paired and bound.walk.kind != NO_WALK:
                _collect(own.tallies.sums[factor], places, start + done, np.float32(credit), own.sums[0, :size])
            xs, ys = bound.rows[0][start + done :], bound.rows[1][start + done :]
            if len(places):
                for at in range(size):
                    own.figures[0, at], own.figures[1, at] = bound.rows[0][places[at]], bound.rows[1][places[at]]
                xs, ys = own.figures[0], own.figures[1]
            sums, query = own.sums[factor * paired, :size], (bound.queries[0][number], bound.queries[1][number])
            terms = cells.stop - cells.start
            fill_ceilings(bound.shape, sums, (xs, ys), query, terms, question.plan, second if factor else out)
        for at in range(size * two):
            out[at] = math.sqrt(out[at] * (second[at] if factors == 2 else 1.0))


@device
def _collect(sums: Array, places: Array, start: int, credit: np.float32, out: Array) -> None:
    """Move the sums of some places or, if there are none, of those from `start` on."""
    for at in range(len(places)):
        out[at], sums[places[at]] = sums[places[at]], 0
    sums = sums[start:]
    for at in range(0 if len(places) else len(out)):
        out[at], sums[at] = sums[at] + credit, 0


@device
def _collect_quads(
    quads: Array, places: Array, start: int, size: int, credit: np.float32, factors: int, out: Array
) -> None:
    """The same for quads. For one factor, its two sums are added."""
    first, second, rest = out[0], out[1], quads[4 * start :]
    for at in range(len(places)):
        home = 4 * np.int64(places[at])
        first[at], second[at] = quads[home], quads[home + 1]
        quads[home], quads[home + 1], quads[home + 2] = FRESH[:3]
    for at in range(0 if len(places) else size):
        first[at], second[at] = rest[4 * at], rest[4 * at + 1]
        rest[4 * at], rest[4 * at + 1], rest[4 * at + 2], rest[4 * at + 3] = FRESH
    for at in range(size if factors == 1 else 0):
        first[at] += second[at] + credit


@device
def may_be_hit(question: Question, number: int, row: int) -> bool:
    """Say whether a row is among a query's candidates."""
    return row != question.own_rows[number] and (not len(question.allowed) or question.allowed[row])


@device
def _settle(
    question: Question,
    number: int,
    seen: Array,
    ceilings: Array,
    budget: int,
    chosen: Array,
    notes: Notes,
    heap: Heap,
) -> bool:
    """Score each of the rows `seen` whose ceiling could win, unless that would cost more than `budget`."""
    rows = question.rows
    u, v = (question.queries, rows) if question.broader else (rows, question.queries)
    for round_ in range(budget < _UNLIMITED, 2):
        if round_ == 0:
            n = _highest(question, number, seen, ceilings, notes.shortlist, heap, chosen)
        else:
            n = _contenders(question, number, seen, ceilings, budget, heap, chosen)
        for turn in range(n):
            row = int(np.int64(seen[chosen[turn]]))
            if admits(heap, ceilings[chosen[turn]], row):
                if turn + 4 < n:
                    prefetch(rows.indptr, np.int64(seen[chosen[turn + 4]]))
                    _fetch(rows, int(np.int64(seen[chosen[turn + 1]])))
                i, j = (number, row) if question.broader else (row, number)
                score = score_pair(u, i, v, j, question.broader, number, question.plan, notes.matcher, notes.work)
                offer(heap, score, row)
            elif round_ == 0:
                return True  # They come best first, so no other row can win.
            ceilings[chosen[turn]] = math.nan  # It fails every comparison.
    return n >= 0


@device
def _highest(
    question: Question, number: int, seen: Array, ceilings: Array, shortlist: Heap, heap: Heap, out: Array
) -> int:
    """List the rows with the highest ceilings, in order. In `shortlist` a row's number is followed by its position."""
    fill(shortlist, heap.scores[0], heap.rows[0] << 32)
    pieces = len(seen) // _PIECE + 1
    for turn in range(pieces):
        # In their own order, which is by length, the rows could each displace the one before.
        first = turn * _LARGE_PRIME % pieces * _PIECE
        piece, rows = ceilings[first : first + _PIECE], seen[first:]
        for at in range(len(piece) * _reaches(piece, shortlist.scores[0])):
            key = int(np.int64(rows[at])) << 32 | first + at
            if admits(shortlist, piece[at], key) and may_be_hit(question, number, rows[at]):
                offer(shortlist, piece[at], key)
    sort(shortlist)
    n = 0
    for key in shortlist.rows:
        if key >> 32 != heap.rows[0]:
            out[n], n = key & 0xFFFFFFFF, n + 1
    return n


@device
def _contenders(
    question: Question, number: int, seen: Array, ceilings: Array, budget: int, heap: Heap, out: Array
) -> int:
    """List the rows whose ceilings could win. Return their number, or -1 if scoring them costs more than `budget`."""
    n, indptr = 0, question.rows.indptr
    for first in range(0, len(seen), _PIECE):
        piece, rows = ceilings[first : first + _PIECE], seen[first:]
        for at in range(len(piece) * _reaches(piece, heap.scores[0])):
            row = int(np.int64(rows[at]))
            if admits(heap, piece[at], row) and may_be_hit(question, number, row):
                out[n], n = first + at, n + 1
                budget -= _ROW_COST + indptr[row + 1] - indptr[row]
        if budget < 0:
            return -1
    return n


@device
def _reaches(ceilings: Array, least: float) -> bool:
    """Say whether any is at least `least`. Few pieces are, and this loop is vectorized."""
    found = False
    for at in range(len(ceilings)):
        found |= ceilings[at] >= least
    return found


@device
def _fetch(rows: Rows, row: int) -> None:
    start = np.int64(rows.indptr[row])
    prefetch(rows.summary, row * rows.summary.shape[1])
    for cell in range(start, min(start + 128, rows.indptr[row + 1]), 16):
        prefetch(rows.indices, cell)
        prefetch(rows.weights, cell)
        prefetch(rows.weights, cell + 8)
        if len(rows.ranks):
            prefetch(rows.ranks, 2 * cell)
