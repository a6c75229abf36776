"""Laying out a measure's upper bounds for the top-k kernel: the steps of each query, and the stages."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from featurealg.algebra.canonical import frozen
from featurealg.measures import bounds_upper as upper
from featurealg.measures import factors as f
from featurealg.measures.bounds import UpperBound
from featurealg.measures.rows import Rows
from featurealg.runtime.blocks import Array
from featurealg.search import walks
from featurealg.search.figures import RowFigures, tie_sums
from featurealg.search.postings import Postings
from featurealg.search.sums import PairedSums, Route, SeparateSums, Shape
from featurealg.search.top import ENDS_RUN, SKIPS, WHOLE, Stages

_NO_VALUES = frozen(np.empty(0, np.uint16))
#: A stage has about this many rows, if tiers allow. Fewer fit the cache better, but start each list more often.
STAGE_ROWS = {PairedSums: 16384, SeparateSums: 8192}
#: It has more if a step would otherwise walk fewer postings than this, on average.
_POSTINGS_PER_STEP = 32


def sums_for(
    factors: Sequence[UpperBound],
    broader: bool,
    queries: Rows,
    rows: RowFigures,
    postings: Postings,
    posted: Callable[[int], Array],
) -> PairedSums | SeparateSums:
    """Return how to walk for a block of queries. One walk serves two factors where it can."""
    first, second = factors[0].term, factors[-1].term
    shapes = [_shape(factor, broader, len(queries.indptr) - 1, rows, postings) for factor in factors]
    route = Route(queries.indptr.astype(np.int64), postings.lists_of(queries.indices), _terms(first, queries))
    p, q = (_NO_VALUES if term.posted is None else posted(term.posted) for term in (first, second))
    linear = first.form == upper.LINE and factors[0].shape == upper.SHARE and len(factors) == 2
    if second.form == upper.RANKED and (linear or len(factors) == 1):
        return PairedSums(_in_rank_order(route, queries), len(factors), (shapes[0], shapes[-1]), (p, q))
    if linear and second.form in (upper.CONSTANT, upper.LINE) and factors[1].shape in (upper.SHARE, upper.SQUARE):
        route.terms[:, walks.C], route.terms[:, walks.D] = second.a, second.b
        return PairedSums(route, 2, (shapes[0], shapes[1]), (p, q if len(q) else p))
    assert upper.RANKED not in (first.form, second.form), "RANKED stands alone, or after the SHARE of a LINE"
    second_terms = _terms(second, queries) if len(factors) == 2 else route.terms
    return SeparateSums(route, len(factors), (shapes[0], shapes[-1]), (first.form, second.form), (p, q), second_terms)


def _terms(term: upper.Term, queries: Rows) -> Array:
    terms = np.zeros((len(queries.indices), walks.SKIPPABLE + 1), np.float32)
    terms[:, walks.A], terms[:, walks.B], terms[:, walks.SKIPPABLE] = term.a, term.b, 1
    return terms


def _in_rank_order(route: Route, queries: Rows) -> Route:
    """Order each query's steps by rank, so that a row's hits so far give the precision.

    In a block of ties, the expected precision depends on all the row's hits in the block. So a block's lists are
    walked three times: to weigh the hits before it, to count its own, and to weigh the hits up to its end.
    """
    above, tied = (queries.ranks[:, column].astype(np.int64) for column in (f.ABOVE, f.TIED))
    (s, t), ties, n = tie_sums(above, tied), np.flatnonzero(tied > 1), len(above)
    terms = np.zeros((n + 2 * len(ties), walks.SKIPPABLE + 1), np.float32)
    terms[:n] = route.terms
    terms[:n, walks.D] = s - t
    terms[:n, walks.HIT] = terms[:n, walks.SKIPPABLE] = tied == 1
    terms[n : n + len(ties), walks.HIT], terms[n + len(ties) :, walks.D] = 1, t[ties]
    turns = 3 * (np.repeat(route.starts[:-1], np.diff(route.starts)) + above)
    # numpy sorts numbers far faster than it finds their order.
    keys = np.concatenate([turns, turns[ties] + 1, turns[ties] + 2]) << 32 | np.arange(len(terms))
    order = np.sort(keys) & 0xFFFFFFFF
    lists = np.concatenate([route.lists, route.lists[ties], route.lists[ties]])
    return Route(route.starts + 2 * np.searchsorted(ties, route.starts), lists[order], terms.take(order, axis=0))


def _shape(factor: UpperBound, broader: bool, n_queries: int, rows: RowFigures, postings: Postings) -> Shape:
    by_row, by_query = [], []
    for figure in (factor.x, factor.y):
        own, theirs = figure if broader else figure[::-1]
        by_row.append(theirs if isinstance(theirs, np.ndarray) else rows.zero)
        by_query.append(np.full(n_queries, 0.0 if isinstance(theirs, np.ndarray) else theirs) + own)
    lowest = rows.least_by_tier(by_row[0], postings.tiers)
    return Shape(factor.shape, by_row[0], by_row[1], lowest, by_query[0], by_query[1])


def stages_for(
    factors: Sequence[UpperBound], how: PairedSums | SeparateSums, broader: bool, postings: Postings
) -> Stages:
    """Return the stages of a search. Premises find their hits among long rows, and hypotheses among short ones."""
    starts, lists = postings.list_starts, how.route.lists
    per_step = (int(starts[lists + 1].sum()) - int(starts[lists].sum())) / len(lists)
    most_rows = max(STAGE_ROWS[type(how)], len(postings.rows) * _POSTINGS_PER_STEP / max(1.0, per_step))
    tiers, classes = postings.tiers.tolist(), postings.classes.tolist()

    def whole(first: int, stop: int, forward: bool = True) -> list[tuple[int, int, int, float]]:
        cuts = [first]
        for tier in range(first + 1, stop):
            if tiers[tier] - tiers[cuts[-1]] > 0.9 * most_rows:
                cuts.append(tier)
        spans = list(itertools.pairwise([*cuts, stop]))[:: 1 if forward else -1]
        return [(ENDS_RUN if span is spans[-1] else WHOLE, *span, 0.0) for span in spans]

    credits = factors[0].credits if len(factors) == 1 else (0.0,) * 3 * factors[0].prunes_alone
    # Skipping costs a look at every row, which a query with few postings is better off without.
    if not credits or per_step * len(lists) / (len(how.route.starts) - 1) < len(postings.rows) / 8:
        stages = whole(0, classes[-1], broader)
    else:
        stages = whole(0, classes[1])
        for credit, (first, stop) in zip(credits, itertools.pairwise(classes[1:]), strict=True):
            stages += [(SKIPS, first, stop, credit), *whole(first, stop)] if first < stop else []
    return Stages(*map(np.array, zip(*stages, strict=True)))
