"""The top k where all weights are equal, as in sets.

A score then depends only on the two lengths and the number of shared features. So the walk only counts, and in each
run of rows of one length, one score serves all the rows with one count.
"""

import numpy as np

from featurealg.measures import factors as f
from featurealg.measures.rows import Rows
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel, prefetch
from featurealg.search.heap import beats, sink
from featurealg.search.postings import span
from featurealg.search.wanted import Question, may_be_hit

#: Counts have 16 bits.
LONGEST_QUERY = 2**16 - 2
_CHUNK = 512


@kernel(seconds=2)
def search_block(
    question: Question,
    lists: Array,
    rising: bool,
    counts: Array,
    numbers: Array,
    work: f.Workspace,
    scores: Array,
    rows: Array,
) -> None:
    """Offer each query's candidates to its heap of hits.

    `question.rows` has one row of each run. `rising` says that the score never falls as more is shared.
    `counts` is zero between queries, and `numbers` is 0, 1, 2 and so on.
    """
    postings, n_tiers = question.postings, len(question.postings.tiers) - 1
    for number in range(len(rows)):
        for cell in range(question.queries.indptr[number], question.queries.indptr[number + 1]):
            if cell + 4 < len(lists):
                prefetch(postings.starts, lists[cell + 4] * n_tiers)
                prefetch(postings.starts, (lists[cell + 4] + 1) * n_tiers)
                prefetch(postings.positions, np.int64(postings.starts[lists[cell + 2] * n_tiers]))
            begin, end = span(postings, lists[cell], 0, n_tiers)
            positions = postings.positions[begin:end]
            for at in range(len(positions)):
                counts[positions[at]] += np.uint16(1)
        for turn in range(len(postings.runs) - 1):
            # Premises find their hits among long rows, and hypotheses among short ones.
            run = turn if question.broader else len(postings.runs) - 2 - turn
            within = slice(postings.runs[run], postings.runs[run + 1])
            some = counts[within]
            _offer_run(
                question, number, run, some, postings.rows[within], rising, numbers, work, scores[number], rows[number]
            )
            for at in range(len(some)):
                some[at] = 0


@device
def _offer_run(
    question: Question,
    number: int,
    run: int,
    counts: Array,
    rows: Array,
    rising: bool,
    numbers: Array,
    work: f.Workspace,
    scores: Array,
    hits: Array,
) -> None:
    """Offer the rows of a run, from the highest count down."""
    own_row, shared = question.own_rows[number], _highest_below(counts, LONGEST_QUERY + 1)
    while shared >= 0:
        # A user's measure may fail on a pair that is not asked for, so a candidate must have this count.
        at = 0 if rising else _next_with(own_row, question.allowed, counts, rows, shared, 0)
        if at < len(rows):
            query, row = _side(question.queries, number, numbers[:shared]), _side(question.rows, run, numbers[:shared])
            u, v = (query, row) if question.broader else (row, query)
            score = f.score_sides(u, v, question.plan, work)
            if rising and not _wins(score, rows, 0, scores, hits):
                return
            while at < len(rows) and _wins(score, rows, at, scores, hits):
                at = _next_with(own_row, question.allowed, counts, rows, shared, at)
                if at < len(rows) and _wins(score, rows, at, scores, hits):
                    sink(scores, hits, len(hits), score, np.int64(rows[at]))
                at += 1
        shared = _highest_below(counts, shared)


@device
def _wins(score: float, rows: Array, at: int, scores: Array, hits: Array) -> bool | np.bool_:
    return beats(score, int(np.int64(rows[at])), scores[0], hits[0])


@device
def _side(rows: Rows, row: int, shared: Array) -> f.Side:
    cells = slice(rows.indptr[row], rows.indptr[row + 1])
    return f.Side(rows.weights[cells], rows.ranks[cells], rows.summary[row], rows.optional[row], shared)


@device
def _highest_below(counts: Array, limit: int) -> int:
    """Return the highest count below `limit`, or -1. The other counts wrap around to a large gap."""
    top, gap = np.uint16(limit - 1), np.uint16(limit)
    for at in range(len(counts)):
        gap = min(gap, np.uint16(top - counts[at]))
    return limit - 1 - int(np.int64(gap))


@device
def _next_with(own_row: int, allowed: Array, counts: Array, rows: Array, shared: int, start: int) -> int:
    """Return the first position from `start` on of a candidate with this count."""
    wanted = np.uint16(shared)
    for first in range(start, len(counts), _CHUNK):
        chunk, found = counts[first : first + _CHUNK], False
        for at in range(len(chunk)):
            found |= chunk[at] == wanted
        for at in range(len(chunk) * found):
            if chunk[at] == wanted and may_be_hit(own_row, allowed, np.int64(rows[first + at])):
                return first + at
    return len(counts)
