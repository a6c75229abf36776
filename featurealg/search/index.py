"""Exact search for the rows that a query entails, or that entail it."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.space import Space, check_space, per_space, worker_copies
from featurealg.formats.files import PathLike
from featurealg.measures.factors import SLQS
from featurealg.measures.requests import Request, make_request
from featurealg.measures.scoring import request_for
from featurealg.measures.table import MeasureLike, as_measure, factors_of
from featurealg.phrases.lookup import Compose
from featurealg.runtime import cluster
from featurealg.runtime.blocks import Array, Progress, slices, thread_count
from featurealg.runtime.checks import check_integer
from featurealg.runtime.errors import InputError
from featurealg.runtime.lazy import lazy
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit
from featurealg.search.asking import Queries, read_candidates, read_queries
from featurealg.search.hits import Hits
from featurealg.search.searcher import Searcher, Wanted, rows_between

__all__ = ["Hits", "Index"]
_QUERIES_PER_BATCH = 8192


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
        self._searcher = Searcher(check_space(space))

    @property
    def space(self) -> Space:
        """The space that is searched."""
        return self._searcher.space

    def broader(
        self,
        queries: Any,
        measure: MeasureLike = "bal_apinc",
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
        queries : str, int, Vector or Support; a list of them; or a Space or matrix
            A word or a row number leaves itself out of its hits. An empty query is an error. Features that have
            labels are matched by label, and one that the index has never seen is a feature that no row has.
        measure : str, Measure or callable
        k : int
        compose : str, Operator or callable, optional
            How to compose phrases, as in `score_pairs`.
        candidates : iterable of str or int, or mask of shape (len(space),), optional
            The only rows that may be hits. Empty rows never are.
        skip_frequent : int
            Leave out this many of the most frequent words, which contain nearly everything. In a space that was
            not counted, those are the rows with the most features.
        normalize, threads, client, progress, **options
            As in `score_pairs`.
        """
        asked = read_queries(self.space, queries, compose)
        wanted = self._wanted(asked, True, measure, k, candidates, skip_frequent, normalize, options)
        return self._search(asked, wanted, threads, client, progress)

    def narrower(
        self,
        queries: Any,
        measure: MeasureLike = "bal_apinc",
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
        asked = read_queries(self.space, queries, compose)
        wanted = self._wanted(asked, False, measure, k, candidates, skip_frequent, normalize, options)
        return self._search(asked, wanted, threads, client, progress)

    def save(self, path: PathLike) -> None:
        """Build the index and write it, with its space, to one file. It replaces no file but an index."""
        from featurealg.search import stored

        stored.write(self._searcher, path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open an index that `save` wrote. It is mapped into memory, so processes share it.

        A file that is cut off or damaged raises `FormatError`. The checksums guard against accidents and not against
        forgery, so open only files that you trust.
        """
        from featurealg.search import stored

        index = cls.__new__(cls)
        index._searcher = stored.read(path)
        return index

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.space,)

    def __repr__(self) -> str:
        return f"Index({self.space!r})"

    @lazy
    def _by_frequency(self) -> Array:
        statistics = self.space.statistics
        return np.argsort(-(statistics.frequency if statistics else self.space.support_sizes), kind="stable")

    def _wanted(
        self,
        queries: Queries,
        broader: bool,
        measure: MeasureLike,
        k: int,
        candidates: Iterable[str | int] | None,
        skip_frequent: int,
        normalize: str | None,
        options: Mapping[str, Any],
    ) -> Wanted:
        space, k = self.space, check_integer("k", k)
        remedy = f"Lower k ({len(space):,} gives every row), or search in batches."
        check_limit("hits asked for", max(1, len(queries.rows)) * k, MAX_DENSE_CELLS // 2, remedy)  # In two arrays.
        allowed = None if candidates is None else read_candidates(space, candidates)
        if check_integer("skip_frequent", skip_frequent, 0):
            allowed = np.ones(len(space), bool) if allowed is None else allowed
            allowed[self._by_frequency[:skip_frequent]] = False
        return Wanted(_request(space, queries, measure, normalize, options), broader, k, allowed)

    def _search(
        self, queries: Queries, wanted: Wanted, threads: int | None, client: Any, progress: Progress | None
    ) -> Hits:
        space, n, workers = self.space, len(queries.rows), thread_count(threads)
        slots = 1 if client is None else len(cluster.task_slots(client))
        batches = slices(n, min(_QUERIES_PER_BATCH, n // slots + 1))

        def batch(part: slice) -> tuple[Matrix, Array]:
            matrix, rows = queries.space.matrix, queries.rows[part]
            neighbors = len(rows) == 1 or queries.space is not space
            taken = rows_between(matrix, slice(rows[0], rows[-1] + 1)) if neighbors else matrix[rows]
            return taken, queries.own_rows[part]

        if client is None:
            parts: Iterable[tuple[Array, Array]] = (
                self._searcher.best(*batch(part), wanted, workers, _within(progress, part, n)) for part in batches
            )
        else:
            sent = cluster.share(client, space, sent=worker_copies(space))
            shared = cluster.share(client, (space, wanted), base=sent)
            parts = cluster.map_on_cluster(client, _search_task, shared, [batch(part) for part in batches], progress)
        rows, scores = np.full((n, wanted.k), len(space), np.int64), np.full((n, wanted.k), np.nan)
        counts = np.zeros(n, np.int64)
        for part, (best_rows, best_scores) in zip(batches, parts, strict=True):
            rows[part, : best_rows.shape[1]], scores[part, : best_rows.shape[1]] = best_rows, best_scores
            counts[part] = (best_rows < len(space)).sum(axis=1)
        return Hits(rows, scores, counts, space.words, queries.names)


def _request(
    space: Space, queries: Queries, measure: MeasureLike, normalize: str | None, options: Mapping[str, Any]
) -> Request:
    if not queries.unseen:
        return request_for(space, queries.space, measure, normalize, options)
    features = queries.space.features
    if SLQS in factors_of(as_measure(measure)) and options.get("context_entropy") is None:
        raise InputError(
            f"slqs needs each feature's entropy, and the index has never seen {features[space.shape[1]]!r}. "
            "Select the features that it has, or choose another measure."
        )
    return make_request(measure, normalize, options, features, None)


def _within(progress: Progress | None, part: slice, n: int) -> Progress | None:
    if progress is None:
        return None
    return lambda done, total: progress(part.start + (part.stop - part.start) * done // total, n)


def _search_task(shared: tuple[Space, Wanted], batch: tuple[Matrix, Array]) -> tuple[Array, Array]:
    space, wanted = shared
    return _searcher_of(space).best(*batch, wanted, 1)


@per_space
def _searcher_of(space: Space) -> Searcher:
    return Searcher(space)
