"""One space's index, built as it is needed, and the search of blocks of queries on threads."""

import functools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, frozen, index_type
from featurealg.algebra.space import Space, per_space
from featurealg.measures import factors as f
from featurealg.measures import pairs
from featurealg.measures.requests import Request
from featurealg.measures.rows import RowCache, Rows, row_cache
from featurealg.runtime.blocks import Array, ForkSafeLock, Progress, map_blocks, slices
from featurealg.runtime.lazy import lazy
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit
from featurealg.search import binary, bounds, top
from featurealg.search.bounds import Bounds, Figures
from featurealg.search.hits import Hits
from featurealg.search.postings import TIERS, Postings, invert, posted_values
from featurealg.search.queries import Queries
from featurealg.search.scheduling import Part, Scheduler

#: The work of a block of queries, in postings: enough to hide Python's share, and little enough to hear Ctrl-C.
_BLOCK_WORK = (2**23, 2**28)
_KINDS_KEPT = 3
_ALL_ALLOWED = frozen(np.empty(0, bool))
#: Given some queries' matrix and their own rows, it fills in their hits' scores and rows.
Method: TypeAlias = Callable[[Matrix, Array, Array, Array], None]


class Wanted(NamedTuple):
    """Which hits a search is for."""

    request: Request
    broader: bool
    k: int
    allowed: Array | None = None  # Whether each row may be a hit.
    least: float = -math.inf


class _Prepared(NamedTuple):
    """The rows as one request needs them."""

    request: Request
    cache: RowCache
    rows: Rows
    figures: Figures


class Searcher:
    """Searches a space for queries that are rows of a canonical matrix, none empty, as wide as the space or wider.

    What it builds is assigned only once it is whole, so that a fork or Ctrl-C cannot leave half of it.
    """

    def __init__(self, space: Space) -> None:
        self.space, self.matrix = space, space.matrix
        self.values: dict[int, Array] = {}  # What the postings hold, by kind, the newest last.
        self._prepared: dict[bool, _Prepared] = {}  # For every row, and for one of each length.
        self._spare: dict[Callable[[int], Any], list[Any]] = {top.scratch: [], _counts: []}
        self._lock = ForkSafeLock()

    @lazy
    def postings(self) -> Postings:
        return invert(self.matrix)

    @lazy
    def extremes(self) -> tuple[float, float]:
        """The least and the greatest weight."""
        return _extremes(self.matrix)

    @lazy
    def _usual_work(self) -> float:
        """The postings that a row of the space has as a query, on average, and a little for each row."""
        sizes = np.diff(self.postings.starts[::TIERS]).astype(np.float64)
        return float(np.square(sizes).sum() / len(self.postings.rows) + len(self.postings.rows) / 8)

    def best(
        self, matrix: Matrix, own_rows: Array, wanted: Wanted, threads: int, progress: Progress | None = None
    ) -> tuple[Array, Array]:
        """Return each query's best rows and their scores. Past its hits, they are `len(space)` and NaN."""
        n, stand_in = len(own_rows), len(self.space)
        rows = np.full((n, min(wanted.k, stand_in)), stand_in, np.int64)
        scores = np.full(rows.shape, np.nan)
        if not (n and self.matrix.nnz):
            return rows, scores
        method, work = self._method(matrix, wanted, threads)

        def search(block: slice) -> None:
            method(rows_between(matrix, block), frozen(own_rows[block]), scores[block], rows[block])

        threads = threads if wanted.request.in_kernel else 1  # Only the main thread hears Ctrl-C.
        share = n * work / (1 if threads == 1 else 8 * threads)
        block_work = min(max(_BLOCK_WORK[0], share), _BLOCK_WORK[1])
        blocks = math.ceil(n * work / block_work)
        blocks += -blocks % threads if blocks > 1 else 0  # So that no thread is left with the last one alone.
        map_blocks(search, slices(n, math.ceil(n / blocks)), threads, progress)
        scores[rows == stand_in] = np.nan
        return rows, scores

    def at_least(
        self, matrix: Matrix, own_rows: Array, request: Request, threshold: float, threads: int
    ) -> tuple[Array, Array, Array]:
        """Return each premise, row and score that reaches a threshold, by premise and then row."""
        found: list[tuple[Array, Array, Array]] = []
        asked, k = np.arange(len(own_rows)), 32 if request.in_kernel else len(self.space)
        while len(asked) or not found:
            rows, scores = self.best(
                matrix[asked], own_rows[asked], Wanted(request, True, k, None, float(threshold)), threads
            )
            hit = rows < len(self.space)
            crowded = hit.all(axis=1) & (k < len(self.space))
            hit[crowded] = False
            found.append((asked[hit.nonzero()[0]], rows[hit], scores[hit]))
            asked, k = asked[crowded], 16 * k
        queries, rows, scores = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((rows, queries))
        return queries[order], rows[order], scores[order]

    def posted(self, kind: int, request: Request, threads: int | None) -> Array:
        """Return one kind of value of each posting, which `request` has use for. Only the newest kinds are kept."""
        if (values := self.values.get(kind)) is None:
            rows = self._prepare(request, False, threads).rows
            with self._lock:
                if (values := self.values.get(kind)) is None:
                    values = posted_values(self.matrix, rows, self.postings, kind)
                self.values = dict([*self.values.items(), (kind, values)][-_KINDS_KEPT:])
        return values

    def _method(self, matrix: Matrix, wanted: Wanted, threads: int) -> tuple[Method, float]:
        """Return the quickest way to search for these queries, and about what it costs for each."""
        plan = wanted.request.plan
        if not wanted.request.in_kernel:
            return self._in_python(wanted), _BLOCK_WORK[1] + 1
        asked, longest = _extremes(matrix), np.diff(matrix.indptr).max()
        alike = all(least == most for least, most in (asked, self.extremes))
        if alike and longest <= binary.LONGEST_QUERY and plan.first != f.SLQS:
            return self._by_counts(wanted), self._usual_work
        tame = bounds.TAME[0] <= min(*asked, *self.extremes) and max(*asked, *self.extremes) <= bounds.TAME[1]
        bounded = bounds.is_bounded(plan) and tame and longest <= bounds.LONGEST_QUERY
        work = 2 * self._usual_work if bounded else 2 * self.matrix.nnz + 100 * len(self.space)
        return self._by_ceilings(wanted, bounded, threads), work

    def _in_python(self, wanted: Wanted) -> Method:
        cache, filled = row_cache(self.space), self.space.support_sizes > 0
        candidates = np.flatnonzero(filled if wanted.allowed is None else filled & wanted.allowed)

        def search(matrix: Matrix, own_rows: Array, scores: Array, rows: Array) -> None:
            for number, own_row in enumerate(own_rows):
                chosen = candidates[candidates != own_row]
                query, row = (RowCache(matrix), np.full(len(chosen), number)), (cache, chosen)
                (u, left), (v, right) = (query, row) if wanted.broader else (row, query)
                found = pairs.score_rows(u, left, v, right, wanted.request, 1)
                best = np.argsort(-found, kind="stable")[: min(rows.shape[1], np.count_nonzero(found >= wanted.least))]
                scores[number, : len(best)], rows[number, : len(best)] = found[best], chosen[best]

        return search

    def _by_counts(self, wanted: Wanted) -> Method:
        plan, prepared = wanted.request.plan, self._prepare(wanted.request, True, 1)
        rising = bounds.is_bounded(plan) and plan.second != f.SURPLUS

        def search(matrix: Matrix, own_rows: Array, scores: Array, rows: Array) -> None:
            question, (_, work) = self._question(matrix, own_rows, wanted, prepared, 0)
            lists, numbers = self.postings.lists_of(matrix.indices), np.arange(len(work.terms), dtype=np.uint32)
            question = question._replace(
                queries=_without_columns(question.queries), rows=_without_columns(question.rows)
            )
            with self._borrowed(_counts) as counts:
                binary.search_block(question, lists, rising, counts, numbers, work, scores, rows)

        return search

    def _by_ceilings(self, wanted: Wanted, bounded: bool, threads: int) -> Method:
        plan, prepared, postings = wanted.request.plan, self._prepare(wanted.request, False, threads), self.postings
        untouched = bounds.untouched_score(plan) if bounded else math.inf
        stages = top.stages_for(bounds.skipping_credits(plan, wanted.broader) if bounded else ())
        posted = functools.cache(lambda kind: self.posted(kind, wanted.request, threads))

        def search(matrix: Matrix, own_rows: Array, scores: Array, rows: Array) -> None:
            question, pair = self._question(matrix, own_rows, wanted, prepared, self.matrix.nnz)
            queries, lists = Figures(question.queries, slice(None), plan), frozen(postings.lists_of(matrix.indices))
            made = Bounds(plan, wanted.broader, queries, lists, prepared.figures, posted)
            both = made.of_factors() if bounded else made.of_nothing()
            notes = top.notes(pair, rows.shape[1], len(lists))
            with self._borrowed(top.scratch) as own:
                top.search_block(question, both, stages, untouched, own, notes, scores, rows)

        return search

    def _prepare(self, request: Request, by_run: bool, threads: int | None) -> _Prepared:
        """Return every row, or one of each length, ready for a request. The last answer of each sort is kept."""
        with self._lock:
            held, width = self._prepared.get(by_run), len(request.features)
            if held and _same(held.request, request, self.matrix):
                return held
            order = self.postings.rows
            if held and held.cache.matrix.shape[1] == width:
                cache = held.cache
            elif by_run:
                cache = RowCache(_widened(self.matrix[order[self.postings.runs[:-1]]], width))
            elif width == self.matrix.shape[1] or not _width_matters(request, self.matrix):
                cache = row_cache(self.space)
            else:
                cache = RowCache(_widened(self.matrix, width))
            rows = _read_only(cache.prepare(request, None, threads))
            prepared = self._prepared[by_run] = _Prepared(request, cache, rows, Figures(rows, order, request.plan))
            return prepared

    def _question(
        self, matrix: Matrix, own_rows: Array, wanted: Wanted, prepared: _Prepared, cells: int
    ) -> tuple[top.Question, tuple[pairs.Matcher, f.Workspace]]:
        """Return a block as the kernels take it, and the scratch to score pairs."""
        asked = RowCache(matrix)
        queries, rows = _read_only(asked.prepare(wanted.request, None, 1)), prepared.rows
        if queries.ranks.dtype != rows.ranks.dtype:  # The kernels swap the two sides, so they must be of one type.
            queries, rows = (
                side._replace(ranks=frozen(side.ranks.astype(np.uint32, copy=False))) for side in (queries, rows)
            )
        allowed = _ALL_ALLOWED if wanted.allowed is None else frozen(wanted.allowed)
        plan, stand_in = wanted.request.plan, len(self.space)
        question = top.Question(
            plan, wanted.broader, wanted.least, queries, own_rows, rows, allowed, self.postings, stand_in
        )
        u, v = (asked, prepared.cache) if wanted.broader else (prepared.cache, asked)
        return question, pairs.scratch(u.longest, v.longest, matrix.shape[1], cells)

    @contextmanager
    def _borrowed(self, make: Callable[[int], Any]) -> Iterator[Any]:
        """Lend scratch that is as long as the index. It comes back only from work that has left it clean."""
        try:
            scratch = self._spare[make].pop()
        except IndexError:
            scratch = make(len(self.postings.rows))
        yield scratch
        self._spare[make].append(scratch)


class Search:
    """One search, as the scheduler runs it."""

    def __init__(self, searcher: Searcher, queries: Queries, wanted: Wanted) -> None:
        self._searcher, self._queries, self._wanted = searcher, queries, wanted
        self.indexed, self.thread_safe = searcher.space, wanted.request.in_kernel

    def __len__(self) -> int:
        return len(self._queries.rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (self.indexed, self._queries._replace(names=None), self._wanted)

    def start(self, threads: int) -> int:
        return len(self) // 16

    def part(self, block: slice) -> Part:
        block = slice(block.start, min(block.stop, block.start + 1024))
        matrix = self._queries.space.matrix[self._queries.rows[block]]
        found = self._searcher.best(matrix, self._queries.own_rows[block], self._wanted, 1)
        return Part(block, (block.stop - block.start) / 1024, found)


def _on_worker(space: Space, queries: Queries, wanted: Wanted) -> Search:
    return Search(_kept_searcher(space), queries, wanted)


@per_space
def _kept_searcher(space: Space) -> Searcher:
    return Searcher(space)


def search(
    searcher: Searcher, queries: Queries, wanted: Wanted, threads: int | None, client: Any, progress: Progress | None
) -> Hits:
    """Return the best rows for each query."""
    space, n = searcher.space, len(queries.rows)
    remedy = f"Lower k ({len(space):,} gives every row), or search in batches."
    check_limit("hits asked for", max(1, n) * wanted.k, MAX_DENSE_CELLS // 2, remedy)  # In two arrays.
    rows, scores = np.full((n, wanted.k), len(space), np.int64), np.full((n, wanted.k), np.nan)
    counts, scheduler = np.zeros(n, np.int64), Scheduler(Search(searcher, queries, wanted), threads, client, progress)
    while not scheduler.finished:
        for done, _, (best_rows, best_scores) in scheduler.wave():
            rows[done, : best_rows.shape[1]], scores[done, : best_rows.shape[1]] = best_rows, best_scores
            counts[done] = (best_rows < len(space)).sum(axis=1)
    return Hits(rows, scores, counts, space.words, queries.names)


def best_rows(
    space: Space, rows: Array, request: Request, k: int, threads: int | None, client: Any, progress: Progress | None
) -> Hits:
    """Return the `k` other rows that each of some rows, none empty, entails most."""
    rows = np.asarray(rows, np.int64)
    return search(
        Searcher(space), Queries(space, rows, rows, None), Wanted(request, True, k), threads, client, progress
    )


def _counts(places: int) -> Array:
    return np.zeros(places, np.uint16)


def _extremes(matrix: Matrix) -> tuple[float, float]:
    return float(matrix.data.min()), float(matrix.data.max())


def rows_between(matrix: Matrix, block: slice) -> Matrix:
    """Return some neighboring rows without a copy, in a tenth of the time that scipy takes."""
    indptr = matrix.indptr[block.start : block.stop + 1]
    cells = slice(indptr[0], indptr[-1])
    return assemble(matrix.data[cells], matrix.indices[cells], indptr - indptr[0], matrix.shape[1])


def _widened(matrix: Matrix, width: int) -> Matrix:
    return assemble(matrix.data, matrix.indices, matrix.indptr, width)


def _width_matters(request: Request, matrix: Matrix) -> bool:
    retyped = index_type(len(request.features)) != matrix.indices.dtype
    return retyped or request.plan.smoothing > 0 or request.uses(f.SAPINC, f.NEG_DEFICIT)


def _read_only(rows: Rows) -> Rows:
    """Return rows of the one type that the kernels are compiled for, whether they are stored or not."""
    return rows._replace(ranks=frozen(rows.ranks), summary=frozen(rows.summary), optional=frozen(rows.optional))


def _without_columns(rows: Rows) -> Rows:
    """Return rows of one type whatever their width, which saves compiling a kernel that reads no column again."""
    return rows._replace(indptr=frozen(rows.indptr.astype(np.int32, copy=False)), indices=np.empty(0, np.uint32))


def _same(a: Request, b: Request, matrix: Matrix) -> bool:
    plan = b.plan if _width_matters(b, matrix) or _width_matters(a, matrix) else b.plan._replace(width=a.plan.width)
    return a.plan == plan and a.top == b.top and a.context_entropy is b.context_entropy
