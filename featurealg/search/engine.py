"""One space's inverted index, built as it is needed, and the choice of how to find a block of queries' top k."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, frozen, index_type
from featurealg.algebra.space import Space
from featurealg.measures import factors as f
from featurealg.measures import pairs
from featurealg.measures.bounds import Sides
from featurealg.measures.requests import Request
from featurealg.measures.rows import RowCache, Rows, row_cache
from featurealg.runtime.blocks import Array, ForkSafeLock
from featurealg.runtime.lazy import lazy
from featurealg.search import binary, routes, scan, second_look, top
from featurealg.search.figures import RowFigures, cell_values, post_values, posted_values, settings_of
from featurealg.search.heap import sort_hits
from featurealg.search.postings import Postings, invert
from featurealg.search.sums import tallies_for
from featurealg.search.upper_bounds import LONGEST_QUERY, TAME, is_stable
from featurealg.search.wanted import Question, Wanted

_KINDS_KEPT = 3
_ALL_ALLOWED = frozen(np.empty(0, bool))
_SECONDS_PER_POSTING, _SECONDS_PER_ROW = 1e-9, 4e-10
_NO_ROW = -1


class Method(NamedTuple):
    """A way to search, and about how long it takes for each query."""

    #: Given some queries' matrix and their own rows, it returns their hits' rows and scores, best first. Past a
    #: query's hits they are `len(space)` and NaN.
    best: Callable[[Matrix, Array], tuple[Array, Array]]
    seconds: float
    holds_gil: bool = False


class _Prepared(NamedTuple):
    """The rows as one request needs them."""

    request: Request
    cache: RowCache
    rows: Rows
    figures: RowFigures


class Engine:
    """Searches a space for queries that are rows of a canonical matrix, none empty, as wide as the space or wider.

    What it builds is assigned only once it is whole, so that a fork or Ctrl-C cannot leave half of it.
    """

    def __init__(self, space: Space) -> None:
        self.space, self.matrix = space, space.matrix
        self.built: Postings | None = None
        self.values: dict[int, Array] = {}  # What the postings hold, by kind, the newest last.
        self._prepared: dict[str, _Prepared] = {}
        self._spare: dict[Any, list[Any]] = {}
        self._lock = ForkSafeLock()

    def postings(self, threads: int = 1) -> Postings:
        """Return the inverted index."""
        if self.built is None:
            with self._lock:
                self.built = self.built or invert(self.matrix, threads)
        return self.built

    @lazy
    def extremes(self) -> tuple[float, float]:
        """The least and the greatest weight."""
        return _extremes(self.matrix)

    @lazy
    def _seconds_by_index(self) -> float:
        """About what a row of the space costs as a query."""
        sizes, n = np.diff(self.postings().list_starts).astype(np.float64), len(self.postings().rows)
        return float(_SECONDS_PER_POSTING * np.square(sizes).sum() / n + _SECONDS_PER_ROW * n) + 5e-6

    def method(self, matrix: Matrix, rows: Array, wanted: Wanted, threads: int) -> Method:
        """Return the quickest way to search for some rows of a matrix. docs/search.md has a table of the ways."""
        request, bounds, n_cells = wanted.request, wanted.bounds, self.matrix.nnz
        if not (n_cells and len(rows) and request.in_kernel):
            return self._by_scan(wanted, False, threads)
        asked = self.extremes if matrix.data is self.matrix.data else _extremes(matrix)
        longest = (matrix.indptr[rows + 1] - matrix.indptr[rows]).max()
        tame = TAME[0] <= min(*asked, *self.extremes) and max(*asked, *self.extremes) <= TAME[1]
        bounded = bool(bounds) and tame and longest <= LONGEST_QUERY and is_stable(settings_of(request))
        seconds, others = len(rows) * self._scan_seconds(bounded), pairs.kernels_of(request)
        sets = all(least == most for least, most in (asked, self.extremes))
        if sets and longest <= binary.LONGEST_QUERY and request.matched:
            if binary.search_block.pays(seconds, *others):
                return self._by_counts(wanted, threads)
        elif bounded and top.search_block.pays(seconds, post_values, *others):
            return self._by_sums(wanted, threads)
        return self._by_scan(wanted, bounded, threads)

    def posted(self, kind: int, request: Request, threads: int | None) -> Array:
        """Return one kind of value of each posting, which `request` has use for. Only the newest kinds are kept."""
        if (values := self.values.get(kind)) is None:
            rows, postings = self._prepare(request, "position", threads).rows, self.postings()
            with self._lock:
                if (values := self.values.get(kind)) is None:
                    values = posted_values(self.matrix, rows, postings, kind)
                self.values = dict([*self.values.items(), (kind, values)][-_KINDS_KEPT:])
        return values

    def _scan_seconds(self, bounded: bool) -> float:
        n, n_cells = len(self.space), self.matrix.nnz
        return scan.seconds_per_query(n, n_cells) + (0 if bounded else pairs.uncompiled_seconds(n, n_cells))

    def _by_scan(self, wanted: Wanted, bounded: bool, threads: int) -> Method:
        prepared = self._prepare(wanted.request, "row", threads) if bounded else None
        cache = prepared.cache if prepared else self._cache(len(wanted.request.features))

        def best(matrix: Matrix, own_rows: Array) -> tuple[Array, Array]:
            rows, scores = self._no_hits(len(own_rows), wanted)
            queries, candidates = RowCache(matrix), self._candidates(wanted)
            if prepared:
                asked = queries.prepare(wanted.request, None, 1)
                scanner = scan.Scan(asked, prepared.figures, wanted, settings_of(wanted.request))
            for number, own_row in enumerate(own_rows):
                chosen = candidates[candidates != own_row]
                bounds = scanner.bounds(number)[chosen] if prepared else None
                found, values = scan.best_of(queries, number, cache, chosen, bounds, wanted, rows.shape[1])
                rows[number, : len(found)], scores[number, : len(found)] = found, values
            return rows, scores

        if bounded or not wanted.request.in_kernel:
            return Method(best, self._scan_seconds(bounded), holds_gil=True)
        return Method(best, scan.seconds_per_query(len(self.space), self.matrix.nnz))

    def _by_counts(self, wanted: Wanted, threads: int) -> Method:
        postings, prepared = self.postings(threads), self._prepare(wanted.request, "run", 1)
        stable = bool(wanted.bounds) and is_stable(settings_of(wanted.request))
        rising = stable and all(bound.rising for bound in wanted.bounds)

        def offer(matrix: Matrix, own_rows: Array, scores: Array, rows: Array) -> None:
            question, (matcher, work) = self._question(matrix, own_rows, wanted, prepared, 0)
            lists, numbers = postings.lists_of(matrix.indices), np.arange(len(matcher.in_u), dtype=np.uint32)
            question = question._replace(
                queries=_without_columns(question.queries), rows=_without_columns(question.rows)
            )
            with self._borrowed("counts", lambda: np.zeros(len(postings.rows), np.uint16)) as counts:
                binary.search_block(question, lists, rising, counts, numbers, work, scores, rows)

        disjoint = _disjoint_score(wanted.request) if stable else None
        return Method(functools.partial(self._by_heaps, offer, wanted, disjoint), self._seconds_by_index / 4)

    def _by_sums(self, wanted: Wanted, threads: int) -> Method:
        request, postings = wanted.request, self.postings(threads)
        prepared, settings = self._prepare(request, "position", threads), settings_of(request)
        posted = functools.cache(lambda kind: self.posted(kind, request, threads))
        disjoint = _disjoint_score(request)

        def offer(matrix: Matrix, own_rows: Array, scores: Array, rows: Array) -> None:
            question, pair = self._question(matrix, own_rows, wanted, prepared, self.matrix.nnz)
            queries = RowFigures(question.queries, slice(None), settings)
            u, v = (queries, prepared.figures) if wanted.broader else (prepared.figures, queries)
            sides = Sides(u, v, wanted.broader, settings, functools.partial(cell_values, question.queries))
            factors = [bound.upper(sides) for bound in wanted.bounds]
            how = routes.sums_for(factors, wanted.broader, question.queries, prepared.figures, postings, posted)
            stages = routes.stages_for(factors, how, wanted.broader, postings)
            looks = factors[-1].second_look and prepared.cache.longest >= second_look.SHORTEST
            # The matcher has a slot for each column, unless those are too many.
            look = second_look.second_look_for(len(pair[0].slots) * looks, prepared.cache.longest * looks)
            notes = top.notes_for(pair, look, len(rows), int(np.diff(how.route.starts).max()), len(postings.rows))
            with self._borrowed(type(how), lambda: tallies_for(type(how), len(postings.rows))) as own:
                top.search_block(question, how, stages, disjoint is not None, own, notes, scores, rows)

        return Method(functools.partial(self._by_heaps, offer, wanted, disjoint), self._seconds_by_index)

    def _by_heaps(
        self, offer: Callable[..., None], wanted: Wanted, disjoint: float | None, matrix: Matrix, own_rows: Array
    ) -> tuple[Array, Array]:
        """Have a kernel `offer` rows to heaps of hits. It passes over those that score as if they shared nothing."""
        rows, scores = self._no_hits(len(own_rows), wanted)
        padded = disjoint is not None and disjoint >= wanted.least
        scores[:] = disjoint if padded else wanted.least
        if padded:
            rows[:] = _NO_ROW  # No row comes before this one, so a hit must score more.
        offer(matrix, frozen(own_rows), scores, rows)
        sort_hits(scores, rows)
        if padded and rows[:, -1].min() == _NO_ROW:
            _pad(rows, own_rows, self._candidates(wanted)[: rows.shape[1] + 1], len(self.space))
        scores[rows == len(self.space)] = np.nan
        return rows, scores

    def _no_hits(self, n: int, wanted: Wanted) -> tuple[Array, Array]:
        shape = n, min(wanted.k, len(self.space))
        return np.full(shape, len(self.space), np.int64), np.full(shape, np.nan)

    @lazy
    def _filled(self) -> Array:
        return np.flatnonzero(np.diff(self.matrix.indptr))

    def _candidates(self, wanted: Wanted) -> Array:
        return self._filled if wanted.allowed is None else self._filled[wanted.allowed[self._filled]]

    def _cache(self, width: int) -> RowCache:
        return row_cache(self.space) if width == self.matrix.shape[1] else RowCache(_widened(self.matrix, width))

    def _prepare(self, request: Request, by: str, threads: int | None) -> _Prepared:
        """Return the rows ready for a request, with figures `by` "row" or "position"; or one row of each "run"."""
        postings = None if by == "row" else self.postings()
        # Unseen features widen the queries. `score_rows` needs the rows as wide, and the kernels mostly do not.
        width = len(request.features) if by == "row" or _width_matters(request, self.matrix) else self.matrix.shape[1]
        with self._lock:
            held = self._prepared.get(by)
            if held and held.cache.matrix.shape[1] == width:
                if _same(held.request, request):
                    return held
                cache = held.cache
            elif postings and by == "run":
                cache = RowCache(_widened(self.matrix[postings.rows[postings.runs[:-1]]], width))
            else:
                cache = self._cache(width)
            rows = _read_only(cache.prepare(request, None, threads))
            figures = RowFigures(rows, postings.rows if postings else slice(None), settings_of(request))
            prepared = self._prepared[by] = _Prepared(request, cache, rows, figures)
            return prepared

    def _question(
        self, matrix: Matrix, own_rows: Array, wanted: Wanted, prepared: _Prepared, cells: int
    ) -> tuple[Question, tuple[pairs.Matcher, f.Workspace]]:
        """Return a block as the kernels take it, and the scratch to score pairs."""
        asked = RowCache(matrix)
        queries, rows = _read_only(asked.prepare(wanted.request, None, 1)), prepared.rows
        if queries.ranks.dtype != rows.ranks.dtype:  # The kernels swap the two sides, so they must be of one type.
            queries, rows = (
                side._replace(ranks=frozen(side.ranks.astype(np.uint32, copy=False))) for side in (queries, rows)
            )
        allowed = _ALL_ALLOWED if wanted.allowed is None else frozen(wanted.allowed)
        question = Question(wanted.request.plan, wanted.broader, queries, own_rows, rows, allowed, self.postings())
        u, v = (asked, prepared.cache) if wanted.broader else (prepared.cache, asked)
        return question, pairs.scratch(u.longest, v.longest, matrix.shape[1], cells)

    @contextmanager
    def _borrowed(self, kind: Any, make: Callable[[], Any]) -> Iterator[Any]:
        """Lend scratch that is as long as the index. It comes back only from work that has left it clean."""
        spare = self._spare.setdefault(kind, [])
        try:
            scratch = spare.pop()
        except IndexError:
            scratch = make()
        yield scratch
        spare.append(scratch)


def _disjoint_score(request: Request) -> float | None:
    scores = [bound.disjoint(settings_of(request)) for bound in request.bounds]
    return scores[0] if len(scores) == 1 else 0.0 if 0.0 in scores else None


def _pad(rows: Array, own_rows: Array, firsts: Array, absent: int) -> None:
    """Fill the lines that are short of hits with the first candidates that they lack, and then with `absent`."""
    short = np.flatnonzero(rows[:, -1] == _NO_ROW)
    found, lines = rows[short], np.arange(len(short))[:, None] * (absent + 1)
    free = ~np.isin(lines + firsts, lines + found) & (firsts != own_rows[short, None])
    places = np.count_nonzero(found != _NO_ROW, axis=1, keepdims=True) + np.cumsum(free, axis=1) - 1
    line, candidate = np.nonzero(free & (places < rows.shape[1]))
    found[found == _NO_ROW] = absent
    found[line, places[line, candidate]] = firsts[candidate]
    rows[short] = found


def _extremes(matrix: Matrix) -> tuple[float, float]:
    return float(matrix.data.min()), float(matrix.data.max())


def _widened(matrix: Matrix, width: int) -> Matrix:
    return assemble(matrix.data, matrix.indices, matrix.indptr, width)


def _width_matters(request: Request, matrix: Matrix) -> bool:
    retyped = index_type(len(request.features)) != matrix.indices.dtype
    return retyped or request.smoothing > 0 or any(bound.reads_width for bound in request.bounds)


def _read_only(rows: Rows) -> Rows:
    """Return rows of the one type that the kernels are compiled for, whether they are stored or not."""
    return rows._replace(ranks=frozen(rows.ranks), summary=frozen(rows.summary), optional=frozen(rows.optional))


def _without_columns(rows: Rows) -> Rows:
    """Return rows of one type whatever their width, which saves compiling a kernel that reads no column again."""
    return rows._replace(indptr=frozen(rows.indptr.astype(np.int32, copy=False)), indices=np.empty(0, np.uint32))


def _same(a: Request, b: Request) -> bool:
    """Say whether rows that are ready for one request are ready for another."""
    needs = [(each.ranked, each.norm, each.smoothing, each.top) for each in (a, b)]
    return needs[0] == needs[1] and a.context_entropy is b.context_entropy
