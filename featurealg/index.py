"""Exact search as users call it. Words and phrases become rows here, in front of an engine that knows no language."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, TypeAlias

import numpy as np

from featurealg.algebra.space import Space, check_space
from featurealg.formats.files import PathLike
from featurealg.measures.requests import Request, make_request
from featurealg.measures.scoring import request_for
from featurealg.measures.table import MeasureLike, as_measure
from featurealg.runtime.blocks import Array, Progress
from featurealg.runtime.checks import check_integer
from featurealg.runtime.errors import InputError
from featurealg.runtime.lazy import lazy
from featurealg.search.engine import Engine
from featurealg.search.hits import Hits
from featurealg.search.queries import Queries, from_labels, read_candidates, read_queries
from featurealg.search.searcher import search
from featurealg.search.wanted import Wanted

Compose: TypeAlias = str | Callable[..., Any] | None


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
        self._engine = Engine(check_space(space))

    @property
    def space(self) -> Space:
        """The space that is searched."""
        return self._engine.space

    def broader(
        self,
        queries: Any,
        measure: MeasureLike = "bal_apinc",
        *,
        k: int = 10,
        compose: Compose = None,
        candidates: Iterable[str | int] | None = None,
        skip_frequent: int | None = None,
        normalize: str | None = None,
        threads: int | None = None,
        client: Any = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Hits:
        """Find the `k` rows that each query entails most.

        Parameters
        ----------
        queries : str, int, set, Vector or Support; a list of them; or a Space or matrix
            A word or a row number leaves itself out of its hits. A set holds features. An empty query is an error.
            Features that have labels are matched by label, and one that the index has never seen is a feature that
            no row has.
        measure : str, Measure or callable
        k : int
        compose : str, Operator or callable, optional
            How to compose phrases, as in `score_pairs`.
        candidates : iterable of str or int, or mask of shape (len(space),), optional
            The only rows that may be hits. Empty rows never are.
        skip_frequent : int, optional
            Leave out this many of the most frequent words; in a space that was not counted, the longest rows.
            By default, if there are no `candidates` and the space was counted from text and not pruned, `broader`
            leaves out the words that contain nearly everything. `Hits.skipped` lists them, and 0 keeps them.
        normalize, threads, client, progress, **options
            As in `score_pairs`.
        """
        asked = self._read(queries, compose)
        skipped, rest = self._stop_words if skip_frequent is None and candidates is None else ((), None)
        wanted = self._wanted(asked, True, measure, k, candidates, skip_frequent, normalize, options)
        hits = search(
            self._engine, asked, wanted._replace(allowed=rest) if skipped else wanted, threads, client, progress
        )
        return dataclasses.replace(hits, skipped=skipped) if skipped else hits

    def narrower(
        self,
        queries: Any,
        measure: MeasureLike = "bal_apinc",
        *,
        k: int = 10,
        compose: Compose = None,
        candidates: Iterable[str | int] | None = None,
        skip_frequent: int | None = None,
        normalize: str | None = None,
        threads: int | None = None,
        client: Any = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> Hits:
        """Find the `k` rows that entail each query most. The arguments are those of `broader`."""
        asked = self._read(queries, compose)
        wanted = self._wanted(asked, False, measure, k, candidates, skip_frequent, normalize, options)
        return search(self._engine, asked, wanted, threads, client, progress)

    def save(self, path: PathLike) -> None:
        """Build the index and write it, with its space, to one file. It replaces no file but an index."""
        from featurealg.search import stored

        stored.write(self._engine, path)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open an index that `save` wrote. It is mapped into memory, so processes share it.

        A file that is cut off or damaged raises `FormatError`. The checksums guard against accidents and not against
        forgery, so open only files that you trust. While it is open, replace the file only by renaming another onto
        it, as `save` does. Copying over it changes the index under the process, or crashes it.
        """
        from featurealg.search import stored

        index = cls.__new__(cls)
        index._engine = stored.read(path)
        return index

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.space,)

    def __repr__(self) -> str:
        return f"Index({self.space!r})"

    def _read(self, queries: Any, compose: Compose) -> Queries:
        if compose is not None:
            from featurealg.phrases.lookup import check_compose

            check_compose(compose)
        return read_queries(self.space, queries, lambda texts: _from_texts(self.space, texts, compose))

    @lazy
    def _stop_words(self) -> tuple[tuple[str, ...], Array | None]:
        """The words that `broader` leaves out by default, the most frequent first, and a mask of the other rows."""
        if self.space.statistics is None or self.space.recipe.tokenizer is None:
            return (), None
        from featurealg.corpus.stop_words import stop_words

        stopped = stop_words(self.space)
        rows = self._by_frequency[stopped[self._by_frequency]]
        return tuple(self.space.words[row] for row in rows.tolist()), ~stopped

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
        skip_frequent: int | None,
        normalize: str | None,
        options: Mapping[str, Any],
    ) -> Wanted:
        space, k = self.space, check_integer("k", k)
        allowed = None if candidates is None else read_candidates(space, candidates)
        if skip_frequent is not None and check_integer("skip_frequent", skip_frequent, 0):
            allowed = np.ones(len(space), bool) if allowed is None else allowed
            allowed[self._by_frequency[:skip_frequent]] = False
        return Wanted(_request(space, queries, measure, normalize, options), broader, k, allowed)


def _from_texts(space: Space, texts: list[Any], compose: Compose) -> Queries:
    """Return labels, row numbers and phrases as queries. Only what is no label needs any language."""
    if not callable(compose) and all(text in space for text in texts if isinstance(text, str)):
        return from_labels(space, texts)
    from featurealg.phrases.lookup import compose_phrases, read_phrase

    phrases = [read_phrase(space, text) for text in texts]
    own = np.array([space.row(words[0]) if len(words) == 1 else -1 for words in phrases], np.int64)
    names = [text if isinstance(text, str) else space.words[row] for text, row in zip(texts, own.tolist(), strict=True)]
    if own.min(initial=0) >= 0 and not callable(compose):
        return Queries(space, own, own, names)
    return Queries(compose_phrases(space, texts, compose), np.arange(len(own)), own, names)


def _request(
    space: Space, queries: Queries, measure: MeasureLike, normalize: str | None, options: Mapping[str, Any]
) -> Request:
    if not queries.unseen:
        return request_for(space, queries.space, measure, normalize, options)
    features, record = queries.space.features, as_measure(measure)
    if {**record.options, **options}.get("context_entropy", ()) is None:
        raise InputError(
            f"slqs needs each feature's entropy, and the index has never seen {features[space.shape[1]]!r}. "
            "Select the features that it has, or choose another measure."
        )
    return make_request(measure, normalize, options, features, None)
