"""The exact top k: score the rows with the highest ceilings, then every row whose ceiling could still win."""

import math
from typing import NamedTuple

from featurealg.measures import factors as f
from featurealg.measures.pairs import Matcher, geometric_mean, score_pair
from featurealg.measures.rows import Rows
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel
from featurealg.search.ceilings import (
    IN_RANK_ORDER,
    NO_WALK,
    QUERY_WEIGHT,
    Profile,
    Query,
    Tallies,
    fill_ceilings,
    walk,
)
from featurealg.search.heap import Heap, offer, sort
from featurealg.search.postings import Postings
from featurealg.search.skipping import Leaders, walk_and_skip


class Search(NamedTuple):
    """What all the queries of one call share."""

    plan: f.Plan
    broader: bool
    walks: tuple[int, int]
    rows: Rows
    profile: Profile
    postings: Postings
    barred: Array  # Rows that may not be hits.
    leaders: Leaders
    queries: Rows
    query_profile: Profile
    query_lists: Array
    own_rows: Array  # The row that each query leaves out, or -1.


@kernel
def search_block(
    search: Search,
    first: int,
    stop: int,
    scratch: tuple[Matcher, f.Workspace, Tallies, Array, Array],
    out: tuple[Array, Array, Array],
) -> None:
    """Write each query's hits, best first, to `out`: its rows, its scores and their number."""
    matcher, work, walked, ceilings, shortlist = scratch
    bounds = ceilings[0]
    for number in range(first, stop):
        heap, size = Heap(out[1][number], out[0][number]), 0
        _bound(search, number, work.harmonic, walked, heap, bounds, ceilings[1])
        # NaN fails every comparison, so it marks the rows that are barred or already scored.
        for row in search.barred:
            bounds[row] = math.nan
        if search.own_rows[number] >= 0:
            bounds[search.own_rows[number]] = math.nan
        for row in range(len(bounds)):
            if bounds[row] > heap.scores[0] or (size < len(heap.rows) and bounds[row] >= -math.inf):
                size = offer(heap, size, bounds[row], row)
        for at in range(size):
            shortlist[at] = heap.rows[at]
        listed, size, at, row = size, 0, 0, 0
        while listed:
            if at < listed:
                row = shortlist[at]
            else:
                row = _next_contender(bounds, 0 if at == listed else row + 1, heap.scores[0], heap.rows[0])
                if row == len(bounds):
                    break
            at += 1
            bounds[row] = math.nan
            size = offer(heap, size, _score(search, number, row, matcher, work), row)
        out[2][number] = size
        sort(heap, size)


@device
def _bound(
    search: Search, number: int, harmonic: Array, walked: Tallies, heap: Heap, bounds: Array, second: Array
) -> None:
    cells, own, plan = (
        slice(search.queries.indptr[number], search.queries.indptr[number + 1]),
        search.query_profile,
        search.plan,
    )
    query = Query(
        search.query_lists[cells],
        search.queries.weights[cells],
        search.queries.ranks[cells],
        own.size[number],
        own.unit[number],
        own.total[number],
        own.length[number],
        own.tail[number],
        own.optional[number],
    )
    for position in range(1 if plan.second == f.NONE else 2):
        kind, code = search.walks[position], plan.second if position else plan.first
        if kind == QUERY_WEIGHT or kind == IN_RANK_ORDER:  # noqa: SIM109
            ranked = kind == IN_RANK_ORDER
            walk_and_skip(
                ranked, query, search.own_rows[number], search.postings, search.leaders, harmonic, heap, walked
            )
        elif kind != NO_WALK and not (position and code == f.SURPLUS and plan.first == f.CLARKE):
            walk(kind, code, query, search.broader, plan, search.postings, search.profile, walked)
        fill_ceilings(kind, code, query, search.broader, plan, search.profile, walked, second if position else bounds)
    if plan.second != f.NONE:
        for row in range(len(bounds)):
            bounds[row] = geometric_mean(min(bounds[row], 2.0), min(second[row], 2.0))


@device
def _score(search: Search, number: int, row: int, matcher: Matcher, work: f.Workspace) -> float:
    u, v = (search.queries, search.rows) if search.broader else (search.rows, search.queries)
    i, j = (number, row) if search.broader else (row, number)
    return score_pair(u, i, v, j, search.broader, number, search.plan, matcher, work)


@device
def _next_contender(bounds: Array, start: int, worst: float, worst_row: int) -> int:
    rest = bounds[start:]
    for at in range(len(rest)):
        if rest[at] >= worst and (rest[at] > worst or start + at < worst_row):
            return start + at
    return len(bounds)
