"""The exact top k of weighted rows: walk the query's posting lists, and score the rows whose upper bounds could win.

All of a block's queries go through one stage, which is some tiers of rows, before any goes on to the next. The
stage's sums and the postings of its frequent features then stay in the cache. Meanwhile a query's candidates wait
in a queue, since most are beaten before their turn comes.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from featurealg.measures import factors as f
from featurealg.measures.pairs import Matcher, score_pair
from featurealg.measures.rows import Rows
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel, prefetch
from featurealg.search import second_look
from featurealg.search.heap import beats, push, sink
from featurealg.search.postings import Postings, span
from featurealg.search.sums import CHUNK, Reading, Tallies, read, walk
from featurealg.search.upper_bounds import margin_for
from featurealg.search.walks import SKIPPABLE, Steps, skip_steps
from featurealg.search.wanted import Question, may_be_hit

# What a stage leaves out: nothing; or some lists, or a second factor. One that SKIPS gives up if too many rows are
# then left to score, and later stages go over its tiers in full. One that ENDS_RUN scores all that wait.
WHOLE, ENDS_RUN, SKIPS = range(3)
#: Reading only the rows in the query's lists beats reading all, if there are this many times more of those.
ROWS_PER_TOUCH = 5
#: What it costs to reach a row and score it, beside its length, in postings walked.
_ROW_COST = 250
_QUEUE = 4096 + 8  # No power of two, or all the queues' roots would compete for one place in the cache.
_STEPS_AHEAD = 4
#: A row waits as one number. Its low bits hold the bound of the factor beside APinc, rounded up, for a second look.
_FACTOR_BITS = 24
_WHOLE_FACTOR = 1 << _FACTOR_BITS - 1


class Stages(NamedTuple):
    kinds: Array
    firsts: Array  # Of tiers.
    stops: Array
    credits: Array  # For skipped lists, as a share of the score to beat.


class Notes(NamedTuple):
    """Scratch for one block of queries."""

    matcher: Matcher
    work: f.Workspace
    look: second_look.SecondLook
    queue_bounds: Array  # For each query.
    queue_rows: Array
    waiting: Array
    chunks: Array  # Those read so far.
    settled: Array  # The tier before which its last stage that skips left nothing to do.
    begins: Array  # For each step of one query.
    ends: Array
    costs: Array
    terms: Array
    touched: Array


def notes_for(
    pair: tuple[Matcher, f.Workspace], look: second_look.SecondLook, n_queries: int, most_steps: int, widest_stage: int
) -> Notes:
    queues = np.empty((n_queries, _QUEUE)), np.empty((n_queries, _QUEUE), np.int64)
    counts, spans = np.zeros((3, n_queries), np.int64), np.zeros((2, most_steps + _STEPS_AHEAD), np.int64)
    skipping = np.empty(most_steps, np.float32), np.empty((most_steps, SKIPPABLE + 1), np.float32)
    touched = np.empty(widest_stage // ROWS_PER_TOUCH, np.uint32)
    return Notes(*pair, look, *queues, *counts, *spans, *skipping, touched)  # type: ignore[call-arg]


@kernel(seconds=3)
def search_block(
    question: Question, how: Any, stages: Stages, sparse: bool, own: Tallies, notes: Notes, scores: Array, rows: Array
) -> None:
    """Offer each query's candidates to its heap of hits. `sparse` says that a row must share a feature to be one."""
    postings, route, capacity = question.postings, how.route, notes.queue_rows.shape[1]
    for stage in range(len(stages.kinds)):
        kind, first, stop = stages.kinds[stage], stages.firsts[stage], stages.stops[stage]
        start, end, factors = postings.tiers[first], postings.tiers[stop], 1 if kind == SKIPS else how.factors
        lowest_first = lowest_second = math.inf
        for tier in range(first, stop):
            lowest_first = min(lowest_first, how.shapes[0].lowest[tier])
            lowest_second = min(lowest_second, how.shapes[1].lowest[tier])
        for number in range(len(rows)):
            if first < notes.settled[number] or (kind == SKIPS and scores[number, 0] <= 0):
                continue
            first_step, n_steps = route.starts[number], route.starts[number + 1] - route.starts[number]
            budget = _locate(route.lists[first_step:], n_steps, postings, first, stop, notes.begins, notes.ends)
            steps, credit = Steps(route.terms[first_step : first_step + n_steps], notes.begins, notes.ends), 0.0
            if stages.credits[stage]:
                allowance = stages.credits[stage] * scores[number, 0] * how.shapes[0].x[number]
                credit = skip_steps(steps, allowance, notes.costs, notes.terms)
                steps = Steps(notes.terms[:n_steps], notes.begins, notes.ends)
            walk(how, steps, first_step, factors, postings.positions, own)

            few = sparse and kind != SKIPS and budget * ROWS_PER_TOUCH <= end - start
            size = _list_touched(steps, postings.positions, notes.touched) if few else end - start
            lowest = lowest_first + how.shapes[0].x[number], lowest_second + how.shapes[1].x[number]
            reading = Reading(number, factors, credit, margin_for(n_steps), lowest, question.plan)
            for done in range(0, max(1, size), CHUNK):
                n = min(CHUNK, size - done)
                touched, last = notes.touched[done : done + n * few], done + n == size
                n = read(how, reading, touched, 0 if few else start + done, n, scores[number, 0], own)
                worst = scores[number, 0], rows[number, 0]
                cost = _enqueue(question, number, n, how.factors, own, notes, worst, kind == SKIPS)
                full = notes.waiting[number] + CHUNK > capacity
                if kind == SKIPS:
                    budget = -1 if full else budget - cost
                    if budget < 0:
                        notes.waiting[number] = 0
                    elif last:
                        notes.settled[number] = stop
                    quota = capacity * last
                else:
                    # Scoring the best few early, and ever more seldom, raises the score to beat.
                    chunks = notes.chunks[number] = notes.chunks[number] + 1
                    quota = capacity if last and kind == ENDS_RUN else rows.shape[1] * (full or not chunks & chunks - 1)
                if quota:
                    _score_best(question, number, quota, how.factors, notes, scores[number], rows[number])


@device
def _locate(lists: Array, n: int, postings: Postings, first: int, stop: int, begins: Array, ends: Array) -> int:
    """Write where the first `n` lists have their postings of some tiers, and count those."""
    total = 0
    for at in range(n):
        if at + 16 < len(lists):
            prefetch(postings.starts, lists[at + 16] * (len(postings.tiers) - 1) + first)
        begins[at], ends[at] = span(postings, lists[at], first, stop)
        total += ends[at] - begins[at]
    return total


@device
def _list_touched(steps: Steps, positions: Array, out: Array) -> int:
    """List the steps' postings. A row that comes again has no sums left by then, so it is not queued twice."""
    n = 0
    for step in range(len(steps.terms)):
        at = steps.begins[step]
        while at < steps.ends[step]:
            out[np.uint64(n)] = positions[np.uint64(at)]
            at, n = at + 1, n + 1
    return n


@device
def _enqueue(
    question: Question, number: int, n: int, factors: int, own: Tallies, notes: Notes, worst: Any, costed: bool
) -> int:
    """Queue the rows just read that may beat the `worst` hit. If `costed`, return what scoring them would cost."""
    (least, last_row), cost, indptr = worst, 0, question.rows.indptr
    paired = factors == 2 and len(notes.look.gains) > 0
    for at in range(n):
        if own.bounds[at] >= least:
            row = np.int64(question.postings.rows[own.positions[at]])
            if beats(own.bounds[at], row, least, last_row) and may_be_hit(
                question.own_rows[number], question.allowed, row
            ):
                key = row << _FACTOR_BITS | np.int64(own.figures[0, at] * _WHOLE_FACTOR if paired else 0.0) + 1
                push(notes.queue_bounds[number], notes.queue_rows[number], notes.waiting[number], -own.bounds[at], -key)
                notes.waiting[number] += 1
                cost += _ROW_COST + indptr[row + 1] - indptr[row] if costed else 0
    return cost


@device
def _score_best(
    question: Question, number: int, quota: int, factors: int, notes: Notes, scores: Array, rows: Array
) -> None:
    """Score `quota` of the rows that wait, best bound first, and more if there is no room for another chunk."""
    bounds, queued, waiting = notes.queue_bounds[number], notes.queue_rows[number], notes.waiting[number]
    u, v = (question.queries, question.rows) if question.broader else (question.rows, question.queries)
    looks = len(notes.look.gains) > 0 and waiting > 0
    if looks:
        second_look.hold(notes.look, v, number, True)
    while waiting and (quota > 0 or waiting + CHUNK > (len(queued) if quota == 0 else len(queued) // 2)):
        row, beside = -queued[0] >> _FACTOR_BITS, (-queued[0] & (1 << _FACTOR_BITS) - 1) / _WHOLE_FACTOR
        if not beats(-bounds[0], row, scores[0], rows[0]):
            waiting = 0  # None after it can win either.
            break
        if quota == 0:  # Make room, first by dropping the rows that have been beaten while they waited.
            waiting, quota = _drop_beaten(bounds, queued, waiting, scores[0]), -1
            continue
        waiting, quota = waiting - 1, quota - 1
        sink(bounds, queued, waiting, bounds[waiting], queued[waiting])
        prefetch(question.rows.indptr, -queued[1] >> _FACTOR_BITS)
        prefetch(question.rows.indptr, -queued[2] >> _FACTOR_BITS)
        if looks and second_look.SHORTEST <= u.indptr[row + 1] - u.indptr[row] <= second_look.LONGEST:
            second_look.fetch(u, -queued[0] >> _FACTOR_BITS)
            most = second_look.most_apinc(notes.look, u, row)
            if (math.sqrt(beside * most) if factors == 2 else most) < scores[0]:
                continue
        _fetch(question.rows, -queued[0] >> _FACTOR_BITS)
        i, j = (number, row) if question.broader else (row, number)
        score = score_pair(u, i, v, j, question.broader, number, question.plan, notes.matcher, notes.work)
        if beats(score, row, scores[0], rows[0]):
            sink(scores, rows, len(rows), score, row)
    notes.waiting[number] = waiting
    if looks:
        second_look.hold(notes.look, v, number, False)


@device
def _drop_beaten(bounds: Array, queued: Array, waiting: int, least: float) -> int:
    kept = 0
    for at in range(waiting):
        if -bounds[at] >= least:
            push(bounds, queued, kept, bounds[at], queued[at])
            kept += 1
    return kept


@device
def _fetch(rows: Rows, row: int) -> None:
    start = np.int64(rows.indptr[row])
    prefetch(rows.summary, row * rows.summary.shape[1])
    for cell in range(start, min(start + 128, rows.indptr[row + 1]), 16):
        prefetch(rows.indices, cell)
        prefetch(rows.weights, cell)
        prefetch(rows.weights, cell + 8)
        prefetch(rows.ranks, 2 * cell)
