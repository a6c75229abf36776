"""The top k without an index or a compiler: numpy bounds every row, and the most promising are scored first.

It serves small jobs, and any measure that has no bounds.
"""

import math
from collections.abc import Callable

import numpy as np

from featurealg.measures import bounds_upper as upper
from featurealg.measures import factors as f
from featurealg.measures.bounds import Settings, Sides, UpperBound
from featurealg.measures.pairs import score_rows
from featurealg.measures.rows import RowCache, Rows
from featurealg.runtime.blocks import Array
from featurealg.search.figures import RowFigures, cell_values, tie_sums
from featurealg.search.upper_bounds import fill_bounds, margin_for
from featurealg.search.wanted import Wanted

_WIDEST_TABLE = 2**24


def seconds_per_query(n_rows: int, n_cells: int) -> float:
    """Return about what a query costs, where the measure has bounds."""
    return 1e-3 + 4e-8 * n_rows + 8e-9 * n_cells


class Scan:
    """The upper bounds of a block of queries against every row."""

    def __init__(self, queries: Rows, rows: RowFigures, wanted: Wanted, settings: Settings) -> None:
        self._queries, self._rows, self._settings, self._broader = queries, rows.rows, settings, wanted.broader
        self._zero, own = rows.zero, RowFigures(queries, slice(None), settings)
        u, v = (own, rows) if wanted.broader else (rows, own)
        sides = Sides(u, v, wanted.broader, settings, lambda kind: cell_values(queries, kind))
        self._factors = [bound.upper(sides) for bound in wanted.bounds]

    def bounds(self, number: int) -> Array:
        """Return a query's upper bound for each row."""
        first, stop = self._queries.indptr[number : number + 2].tolist()
        cells, own = _shared(self._rows.indices, self._queries.indices[first:stop], int(self._settings.width))
        owners = np.repeat(np.arange(len(self._zero)), np.diff(np.searchsorted(cells, self._rows.indptr)))
        sums, factors = self._zero, []
        for factor in self._factors:
            if factor.term.form != upper.NO_TERM:
                sums = np.bincount(owners, self._terms(factor.term, own + first, cells, owners), len(self._zero))
            factors.append(self._shaped(factor, sums, number, margin_for(stop - first)))
        return factors[0] if len(factors) == 1 else np.sqrt(factors[0] * factors[1])

    def _terms(self, term: upper.Term, own: Array, cells: Array, owners: Array) -> Array:
        a, b = (part[own] if isinstance(part, np.ndarray) else np.full(len(own), part) for part in (term.a, term.b))
        if term.posted is None:
            return a
        p = cell_values(self._rows, term.posted, cells, owners)
        if term.form == upper.RANKED:
            return p * _precisions(self._queries.ranks[own].astype(np.int64), owners)
        forms: dict[int, Callable[[], Array]] = {
            upper.LINE: lambda: a + b * p,
            upper.SMALLER: lambda: np.minimum(a, p),
            upper.WITHIN: lambda: 1.0 * (a <= b * p),
            upper.QUERY_LOG: lambda: a * np.log1p(b * p),
            upper.ROW_LOG: lambda: p * np.log1p(b / p),
        }
        return np.asarray(forms[term.form]())

    def _shaped(self, factor: UpperBound, sums: Array, number: int, margin: float) -> Array:
        (x, xs), (y, ys) = (figure if self._broader else figure[::-1] for figure in (factor.x, factor.y))
        x, y = (float(part[number]) if isinstance(part, np.ndarray) else part for part in (x, y))
        out = np.empty(len(sums))
        with np.errstate(all="ignore"):  # Empty rows divide by zero, and are no candidates.
            fill_bounds(factor.shape, sums, xs + self._zero, ys + self._zero, x, y, margin, self._settings, out)
        return out


def _shared(columns: Array, query: Array, width: int) -> tuple[Array, Array]:
    """Return the non-zeros whose column the query has, and where it has it."""
    if width <= _WIDEST_TABLE:
        table = np.zeros(width, bool)
        table[query] = True
        cells = np.flatnonzero(table[columns])
    else:
        cells = np.flatnonzero(np.isin(columns, query))
    return cells, np.searchsorted(query, columns[cells])


def _precisions(ranks: Array, owners: Array) -> Array:
    """Return the query's expected precision at each shared feature, given their ranks in it and their rows."""
    above, stride = ranks[:, f.ABOVE], int(ranks[:, f.ABOVE].max(initial=0)) + 1
    blocks, block, hits = np.unique(owners * stride + above, return_inverse=True, return_counts=True)
    before = np.cumsum(hits) - hits - np.searchsorted(owners, blocks // stride)
    s, t = tie_sums(above, ranks[:, f.TIED])
    return np.asarray((before[block] + 1) * s + (hits[block] - 1) * t)


def best_of(
    queries: RowCache, number: int, rows: RowCache, candidates: Array, bounds: Array | None, wanted: Wanted, k: int
) -> tuple[Array, Array]:
    """Return a query's best `k` of the candidates, which are in order, and their scores."""
    best, scores, batch = np.empty(0, np.int64), np.empty(0), 2 * k + 16
    least, last = wanted.least, math.inf  # A hit scores more, or as much with a lower row.
    while True:
        if bounds is None:
            chosen = np.ones(len(candidates), bool)
        else:
            hopeful = (bounds > least) | ((bounds == least) & (candidates < last))
            candidates, bounds = candidates[hopeful], bounds[hopeful]
            chosen = _highest(bounds, batch)
            bounds, batch = bounds[~chosen], 4 * batch
        if not len(candidates):
            return best, scores
        asked, candidates = candidates[chosen], candidates[~chosen]
        query, row = (queries, np.full(len(asked), number)), (rows, asked)
        (u, left), (v, right) = (query, row) if wanted.broader else (row, query)
        best, scores = np.append(best, asked), np.append(scores, score_rows(u, left, v, right, wanted.request, 1))
        kept = np.flatnonzero(_highest(scores, k, best) & (scores >= wanted.least))
        kept = kept[np.lexsort((best[kept], -scores[kept]))]
        best, scores = best[kept], scores[kept]
        if len(best) == k:
            least, last = scores[-1], best[-1]


def _highest(values: Array, n: int, rows: Array | None = None) -> Array:
    """Mark the `n` highest values. Of equal ones those of the lowest `rows` count, or else the first."""
    if len(values) <= n:
        return np.ones(len(values), bool)
    cut = np.partition(values, -n)[-n]
    marks, tied = values > cut, np.flatnonzero(values == cut)
    tied = tied if rows is None else tied[np.argsort(rows[tied], kind="stable")]
    marks[tied[: n - np.count_nonzero(marks)]] = True
    return np.asarray(marks)
