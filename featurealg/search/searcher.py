"""Top-k search as a job for the scheduler."""

from typing import Any

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble
from featurealg.algebra.space import Space, per_space
from featurealg.measures.requests import Request
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit
from featurealg.search.engine import Engine, Method
from featurealg.search.hits import Hits
from featurealg.search.queries import Queries
from featurealg.search.scheduling import Part, Scheduler
from featurealg.search.wanted import Wanted

#: A block is worth a thread from the first of these, and short enough to hear Ctrl-C up to the second.
_BLOCK_SECONDS = (0.004, 0.5)
_MOST_QUERIES = 1024


class Searcher:
    """The best rows for each of some queries."""

    def __init__(self, engine: Engine, queries: Queries, wanted: Wanted) -> None:
        self._engine, self._queries, self._wanted = engine, queries, wanted
        self.indexed = engine.space
        self._method: Method | None = None

    def __len__(self) -> int:
        return len(self._queries.rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (self.indexed, self._queries._replace(names=None), self._wanted)

    def _chosen(self, threads: int) -> Method:
        if self._method is None:
            self._method = self._engine.method(self._queries.space.matrix, self._queries.rows, self._wanted, threads)
        return self._method

    def start(self, threads: int) -> int:
        method = self._chosen(threads)
        return 0 if method.holds_gil else int(len(self) * method.seconds / _BLOCK_SECONDS[0])

    def part(self, block: slice) -> Part:
        method = self._chosen(1)
        at_once = queries_at_once(method)
        block = slice(block.start, min(block.stop, block.start + at_once))
        matrix = take_rows(self._queries.space.matrix, self._queries.rows[block])
        return Part(block, (block.stop - block.start) / at_once, method.best(matrix, self._queries.own_rows[block]))


def search(
    engine: Engine, queries: Queries, wanted: Wanted, threads: int | None, client: Any, progress: Progress | None
) -> Hits:
    """Return the best rows for each query."""
    space, n = engine.space, len(queries.rows)
    remedy = f"Lower k ({len(space):,} gives every row), or search in batches."
    check_limit("hits asked for", max(1, n) * wanted.k, MAX_DENSE_CELLS // 2, remedy)  # In two arrays.
    rows, scores = np.full((n, wanted.k), len(space), np.int64), np.full((n, wanted.k), np.nan)
    counts, scheduler = np.zeros(n, np.int64), Scheduler(Searcher(engine, queries, wanted), threads, client, progress)
    while not scheduler.finished:
        for done, _, (found, values) in scheduler.wave():
            rows[done, : found.shape[1]], scores[done, : found.shape[1]] = found, values
            counts[done] = (found < len(space)).sum(axis=1)
    return Hits(rows, scores, counts, space.words, queries.names)


def best_rows(
    space: Space, rows: Array, request: Request, k: int, threads: int | None, client: Any, progress: Progress | None
) -> Hits:
    """Return the `k` other rows that each of some rows, none empty, entails most."""
    queries = Queries(space, np.asarray(rows, np.int64), np.asarray(rows, np.int64), None)
    return search(Engine(space), queries, Wanted(request, True, k), threads, client, progress)


def all_hits(
    engine: Engine, matrix: Matrix, own_rows: Array, request: Request, least: float
) -> tuple[Array, Array, Array]:
    """Return each query, row and score where a query entails a row by at least `least`, by query and then row."""
    found: list[tuple[Array, Array, Array]] = []
    asked, k, n = np.arange(len(own_rows)), 32, len(engine.space)
    while len(asked) or not found:
        method = engine.method(matrix, asked, Wanted(request, True, k, None, least), 1)
        rows, scores = method.best(take_rows(matrix, asked), own_rows[asked])
        hit = rows < n
        crowded = hit.all(axis=1) & (k < n)
        hit[crowded] = False
        found.append((asked[hit.nonzero()[0]], rows[hit], scores[hit]))
        asked, k = asked[crowded], 16 * k
    queries, rows, scores = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((rows, queries))
    return queries[order], rows[order], scores[order]


def queries_at_once(method: Method) -> int:
    return max(1, min(_MOST_QUERIES, int(_BLOCK_SECONDS[1] / method.seconds)))


def take_rows(matrix: Matrix, rows: Array) -> Matrix:
    """Return some rows. Neighbors are not copied, which takes a tenth of the time that scipy does."""
    if not (len(rows) and np.array_equal(rows, np.arange(rows[0], rows[0] + len(rows)))):
        taken = matrix[rows]
        return assemble(taken.data, taken.indices, taken.indptr, matrix.shape[1])
    indptr = matrix.indptr[rows[0] : rows[-1] + 2]
    cells = slice(indptr[0], indptr[-1])
    return assemble(matrix.data[cells], matrix.indices[cells], indptr - indptr[0], matrix.shape[1])


def _on_worker(space: Space, queries: Queries, wanted: Wanted) -> Searcher:
    return Searcher(_kept_engine(space), queries, wanted)


@per_space
def _kept_engine(space: Space) -> Engine:
    return Engine(space)
