"""Exact search for the rows that a query entails, or that entail it."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.canonical import frozen
from featurealg.algebra.labels import Labels
from featurealg.algebra.space import Space, check_space, per_space, positions, worker_copies, wrap_space
from featurealg.measures import pairs
from featurealg.measures.factors import NONE
from featurealg.measures.rows import RowCache, row_cache
from featurealg.measures.scoring import as_rows, request_for
from featurealg.measures.table import Request
from featurealg.phrases.lookup import Compose, check_compose, compose_phrases, read_phrase
from featurealg.runtime import cluster
from featurealg.runtime.blocks import Array, Progress, map_blocks, slices, thread_count
from featurealg.runtime.checks import check_integer
from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit
from featurealg.search import ceilings
from featurealg.search.postings import INVERSE_RANK, RELEVANCE, InvertedIndex, is_tame
from featurealg.search.skipping import leaders
from featurealg.search.top import Search, search_block

_QUERIES_PER_BLOCK = 16
_QUERIES_PER_BATCH = 4096


@dataclass(frozen=True, eq=False, repr=False)
class Hits:
    """The best rows for each of n queries, best first, with ties broken by row.

    Attributes
    ----------
    rows, scores : array of shape (n, k)
        Past a query's count they hold `len(space)` and NaN.
    counts : array of shape (n,)
        How many hits each query has.
    """

    rows: Array
    scores: Array
    counts: Array
    _labels: Labels

    @cached_property
    def words(self) -> list[list[str]]:
        """Each query's hits by label, without padding."""
        return [
            [self._labels[row] for row in rows[:n].tolist()] for rows, n in zip(self.rows, self.counts, strict=True)
        ]

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        lines = [
            "  "
            + ", ".join(f"{self._labels[row]!r} {score:.3g}" for row, score in zip(rows[:n][:10], scores, strict=False))
            for rows, scores, n in zip(self.rows[:10], self.scores, self.counts, strict=False)
        ]
        return "\n".join([f"Hits, up to {self.rows.shape[1]} for each of {len(self):,} queries:", *lines])


class _Task(NamedTuple):
    queries: Space
    rows: Array  # Which of them.
    own_rows: Array


class _Question(NamedTuple):
    request: Request
    broader: bool
    k: int
    barred: Array


class Index:
    """Exact top-k search over the rows of a space, under any measure.

    The result is that of scoring every row and sorting. The inverted index is built at the first search.

    Examples
    --------
    >>> space = Space.from_dict({"dog": "fur bark".split(), "pet": "fur bark purr".split(), "car": ["wheel"]})
    >>> Index(space).broader(["dog"], "weeds_prec", k=1).words
    [['pet']]
    """

    def __init__(self, space: Space) -> None:
        self._space = check_space(space)
        self._inverted = InvertedIndex(row_cache(space))

    @property
    def space(self) -> Space:
        """The space that is searched."""
        return self._space

    def broader(
        self,
        queries: Any,
        measure: str = "bal_apinc",
        *,
        k: int = 10,
        compose: Compose = None,
        candidates: Iterable[str | int] | None = None,
        skip_frequent: int = 0,
        normalize: str | None = None,
        threads: int | None = None,
        client: Any = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Hits:
        """Find the `k` rows that each query entails most.

        Parameters
        ----------
        queries : str, list of str or int, Vector, list of Vector, Space or matrix
            A word or a row number leaves itself out of its hits. An empty query is an error.
        measure : str
        k : int
        compose : str or callable, optional
            How to compose phrases, as in `score_pairs`.
        candidates : iterable of str or int, or boolean array of shape (len(space),), optional
            The only rows that may be hits. Empty rows never are.
        skip_frequent : int
            Leave out this many of the most frequent words, which contain nearly everything. In a space that was
            not counted, those are the rows with the most features.
        normalize, threads, client, progress, **options
            As in `score_pairs`.
        """
        task = self._read(queries, compose)
        question = self._ask(task, True, measure, k, candidates, skip_frequent, normalize, options)
        return self._search(task, question, threads, client, progress)

    def narrower(
        self,
        queries: Any,
        measure: str = "bal_apinc",
        *,
        k: int = 10,
        compose: Compose = None,
        candidates: Iterable[str | int] | None = None,
        skip_frequent: int = 0,
        normalize: str | None = None,
        threads: int | None = None,
        client: Any = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Hits:
        """Find the `k` rows that entail each query most. The arguments are those of `broader`."""
        task = self._read(queries, compose)
        question = self._ask(task, False, measure, k, candidates, skip_frequent, normalize, options)
        return self._search(task, question, threads, client, progress)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._space,)

    def _read(self, queries: Any, compose: Compose) -> _Task:
        space = self._space
        check_compose(compose)
        if isinstance(queries, str | int | np.integer):
            queries = [queries]
        elif isinstance(queries, np.ndarray) and queries.ndim == 1 and queries.dtype.kind in "iuUOT":
            queries = queries.tolist()
        elif isinstance(queries, Iterable) and not (hasattr(queries, "ndim") or isinstance(queries, Space)):
            queries = list(queries)
        if not (isinstance(queries, list) and all(isinstance(query, str | int | np.integer) for query in queries)):
            vectors = as_rows(queries)[0]
            task = _Task(vectors, np.arange(len(vectors)), np.full(len(vectors), -1))
        else:
            phrases = [read_phrase(space, query) for query in queries]
            own = np.array([space.row(words[0]) if len(words) == 1 else -1 for words in phrases], np.int64)
            if own.min(initial=0) >= 0 and not callable(compose):
                task = _Task(space, own, own)
            else:
                task = _Task(compose_phrases(space, queries, compose), np.arange(len(own)), own)
        for at in np.flatnonzero(row_cache(task.queries).lengths[task.rows] == 0)[:1]:
            name = repr(queries[at]) if isinstance(queries, list) and isinstance(queries[at], str) else f"number {at}"
            raise InputError(
                f"the query {name} is empty: with no features it lies within every row. "
                "Leave it out or, for a phrase, compose by 'add'."
            )
        return task

    def _ask(
        self,
        task: _Task,
        broader: bool,
        measure: str,
        k: int,
        candidates: Iterable[str | int] | None,
        skip_frequent: int,
        normalize: str | None,
        options: Mapping[str, Any],
    ) -> _Question:
        space, sizes = self._space, row_cache(self._space).lengths
        k = check_integer("k", k)
        check_limit("hits asked for", max(1, len(task.rows)) * k, MAX_DENSE_CELLS, "Lower k, or search in batches.")
        allowed = sizes > 0
        if isinstance(candidates, np.ndarray) and candidates.dtype == bool:
            if candidates.shape != allowed.shape:
                raise InputError(f"a mask of candidates needs shape {allowed.shape}; got {candidates.shape}.")
            allowed &= candidates
        elif candidates is not None:
            allowed &= np.bincount(positions(space.words, candidates, "word"), minlength=len(space)) > 0
        if check_integer("skip_frequent", skip_frequent, 0):
            frequency = space.statistics.frequency if space.statistics else sizes
            allowed[np.argsort(-frequency, kind="stable")[:skip_frequent]] = False
        request = request_for(space, task.queries, measure, normalize, options)
        return _Question(request, broader, k, np.flatnonzero(~allowed))

    def _search(
        self, task: _Task, question: _Question, threads: int | None, client: Any, progress: Progress | None
    ) -> Hits:
        n, workers = len(task.rows), thread_count(threads)
        hits = _padding(n, question.k, self._space)
        slots = 1 if client is None else len(cluster.task_slots(client))
        batches = slices(n, min(_QUERIES_PER_BATCH, n // slots + 1))

        def batch(part: slice) -> tuple[Any, Array]:
            return task.queries.matrix[task.rows[part]], task.own_rows[part]

        if client is None:
            parts: Iterable[tuple[Array, ...]] = (
                self._search_batch(*batch(part), question, workers, _within(progress, part, n)) for part in batches
            )
        else:
            sent = cluster.share(client, self._space, sent=worker_copies(self._space))
            shared = cluster.share(client, (self._space, question), base=sent)
            parts = cluster.map_on_cluster(client, _search_task, shared, [batch(part) for part in batches], progress)
        for part, (rows, scores, counts) in zip(batches, parts, strict=True):
            hits[0][part, : rows.shape[1]], hits[1][part, : rows.shape[1]], hits[2][part] = rows, scores, counts
        return Hits(*hits, self._space.words)

    def _search_batch(
        self, matrix: Any, own_rows: Array, question: _Question, threads: int, progress: Progress | None
    ) -> tuple[Array, Array, Array]:
        request, broader, k, barred = question
        plan, space, cache = request.plan, self._space, row_cache(self._space)
        out = _padding(len(own_rows), min(k, len(space)), space)
        if len(barred) == len(space):
            return out
        asked = RowCache(wrap_space(matrix, Labels(len(own_rows)), space.features).matrix)
        # The kernel swaps the two sides, so their ranks must be of one type.
        rows, queries = cache.prepare(request, None, threads), asked.prepare(request, None, threads)
        rank_type = np.promote_types(rows.ranks.dtype, queries.ranks.dtype)
        rows, queries = (side._replace(ranks=side.ranks.astype(rank_type, copy=False)) for side in (rows, queries))
        tame = self._inverted.tame and is_tame(matrix.data) and asked.longest <= ceilings.LONGEST_QUERY
        first, second = (ceilings.walk_for(code, plan, broader) if tame else ceilings.NO_WALK for code in plan[:2])
        ranked = {ceilings.IN_RANK_ORDER: RELEVANCE, ceilings.OVER_RANK: INVERSE_RANK}
        weighted = first in ceilings.WALKS_WITH_WEIGHTS or second in ceilings.WALKS_WITH_WEIGHTS
        search = Search(
            plan,
            broader,
            (first, second),
            rows,
            ceilings.profile(cache, rows, plan),
            self._inverted.postings(rows, weighted, ranked.get(first, ranked.get(second))),
            frozen(barred),
            leaders(self._inverted.tiers, barred, skip=plan.second == NONE),
            queries,
            ceilings.profile(asked, queries, plan),
            self._inverted.lists_of(matrix.indices),
            frozen(own_rows),
        )
        longest, own = max(cache.longest, asked.longest), threading.local()

        def search_some(block: slice) -> None:
            if not hasattr(own, "scratch"):
                own.scratch = (
                    *pairs.scratch(longest, longest, space.shape[1], cache.matrix.nnz),
                    ceilings.tallies(len(space), asked.longest),
                    np.empty((2, len(space))),
                    np.empty(out[0].shape[1], np.int64),
                )
            search_block(search, block.start, block.stop, own.scratch, out)

        map_blocks(search_some, slices(len(own_rows), _QUERIES_PER_BLOCK), threads, progress)
        return out


def _padding(n: int, k: int, space: Space) -> tuple[Array, Array, Array]:
    return np.full((n, k), len(space), np.int64), np.full((n, k), np.nan), np.zeros(n, np.int64)


def _within(progress: Progress | None, part: slice, n: int) -> Progress | None:
    if progress is None:
        return None
    return lambda done, total: progress(part.start + (part.stop - part.start) * done // total, n)


def _search_task(shared: tuple[Space, _Question], batch: tuple[Any, Array]) -> tuple[Array, Array, Array]:
    space, question = shared
    return _index_of(space)._search_batch(*batch, question, 1, None)


@per_space
def _index_of(space: Space) -> Index:
    return Index(space)
