"""Scoring pairs of words or phrases."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from featurealg.algebra.operators import OPERATORS, keeps_lone_words, on_rows
from featurealg.algebra.space import Space, as_space, check_space, worker_copies
from featurealg.algebra.vector import Vector, common_columns
from featurealg.measures.pairs import score_rows
from featurealg.measures.requests import check_options
from featurealg.measures.rows import RowCache, cache_of_rows
from featurealg.measures.scoring import request_for, warn_of_empty_premises
from featurealg.measures.table import MeasureLike
from featurealg.phrases.lookup import Compose, check_compose, find_phrases, phrase_vector
from featurealg.phrases.numbering import Pairs, number_pairs
from featurealg.runtime import cluster
from featurealg.runtime.blocks import Array, Progress, map_blocks, slices, slices_by_cost, thread_count
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import UnknownWordError

#: Phrase vectors are made, scored and let go in blocks of about this many non-zeros.
_CELLS_PER_BLOCK = 2**22
_PAIRS_PER_TASK = 2**18


class Scoring(NamedTuple):
    """How to score pairs."""

    measure: MeasureLike = "apinc"
    compose: Compose = None
    unknown: str = "raise"
    normalize: str | None = None
    options: Mapping[str, Any] = {}


class Scored(NamedTuple):
    """Each pair's score, which is NaN if it is unknown, and the numbers of features of its two sides."""

    scores: Array
    premise_sizes: Array
    hypothesis_sizes: Array

    @property
    def empty_premises(self) -> Array:
        return np.asarray((self.premise_sizes == 0) & ~np.isnan(self.scores))


def score_pairs(
    space: Space,
    pairs: Iterable[tuple[str, str]] | Any,
    measure: MeasureLike = "apinc",
    *,
    compose: Compose = None,
    unknown: Literal["raise", "nan"] = "raise",
    normalize: str | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
    **options: Any,
) -> Array:
    """Score how far each premise entails its hypothesis.

    Parameters
    ----------
    space : Space
    pairs : iterable of (premise, hypothesis), or array of shape (n, 2)
        Words, phrases or row numbers. Phrases are read as the space's corpus was.
    measure : str, Measure or callable
        As in `score`.
    compose : str, Operator or callable, optional
        A name in `OPERATORS`, an `Operator` such as a `VerbModel`, a function of two Vectors, or a function from a
        list of words to a Vector. Phrases need it.
    unknown : {"raise", "nan"}
        What becomes of a pair with a word that has no vector.
    normalize, threads, **options
        As in `score`.
    client : distributed.Client, optional
        Score on a Dask cluster. The space is sent to each worker once.
    progress : callable, optional
        Called with the work done and the work in all.

    Returns
    -------
    array of shape (n,)

    Warns
    -----
    EmptyPremiseWarning
        Once, with their number, if some premises have no features.

    Examples
    --------
    >>> space = Space([[2, 0, 2], [3, 1, 1]], ["dog", "animal"])
    >>> score_pairs(space, [("dog", "animal"), ("animal", "dog")], "weeds_prec").tolist()
    [1.0, 0.8]
    """
    scored = score_and_size(
        space, pairs, Scoring(measure, compose, unknown, normalize, options), threads, client, progress
    )
    warn_of_empty_premises(int(np.count_nonzero(scored.empty_premises)), len(scored.scores))
    return scored.scores


def score_and_size(
    space: Space,
    pairs: Any,
    how: Scoring,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
) -> Scored:
    """Do the work of `score_pairs`, without its warning. `pairs` may come from `number_pairs`."""
    check_space(space)
    check_options(how.measure, how.normalize, how.options)
    check_compose(how.compose)
    check_choice("value of unknown", how.unknown, ("raise", "nan"))
    workers, numbered = thread_count(threads), number_pairs(space, pairs)
    if client is None and (progress is None or numbered.texts is not None):
        return _score(space, numbered, how, workers, progress)
    n = len(numbered.left)
    size = _PAIRS_PER_TASK if client is None else min(_PAIRS_PER_TASK, n // len(cluster.task_slots(client)) + 1)
    tasks = [_part(numbered, block) for block in slices(n, size)] or [numbered]
    if client is None:
        parts = map_blocks(lambda task: _score(space, task, how, workers), tasks, 1, progress)
    else:
        sent = cluster.share(client, space, sent=worker_copies(space))
        shared = cluster.share(client, (space, how), base=sent)
        parts = cluster.map_on_cluster(client, _score_task, shared, tasks, progress)
    return Scored(*map(np.concatenate, zip(*parts, strict=True)))


def _part(pairs: Pairs, block: slice) -> Pairs:
    left, right = pairs.left[block], pairs.right[block]
    if pairs.texts is None:
        return Pairs(None, left, right)
    used, sides = np.unique(np.concatenate([left, right]), return_inverse=True)
    return Pairs([pairs.texts[at] for at in used.tolist()], sides[: len(left)], sides[len(left) :])


def _score_task(shared: tuple[Space, Scoring], task: Pairs) -> Scored:
    space, how = shared
    return _score(space, task, how, 1)


def _score(space: Space, pairs: Pairs, how: Scoring, threads: int, progress: Progress | None = None) -> Scored:
    texts, left, right = pairs
    operator = check_compose(how.compose)
    if operator and not on_rows(operator) and not (texts is None and keeps_lone_words(operator)):
        return _score_one_by_one(space, pairs, how._replace(compose=operator), threads, progress)
    request = request_for(space, space, how.measure, how.normalize, how.options)
    threads = threads if request.in_kernel else 1

    def score_within(cache: RowCache, i: Array, j: Array, threads: int) -> Scored:
        return Scored(score_rows(cache, i, cache, j, request, threads), cache.lengths[i], cache.lengths[j])

    if texts is None:
        return score_within(*cache_of_rows(space, left, right), threads)
    phrases = find_phrases(space, texts, how.compose, skip_unknown=how.unknown == "nan")
    lengths, result = phrases.lengths, _unknown(len(left))
    known = np.flatnonzero((lengths[left] > 0) & (lengths[right] > 0))

    def score_words(block: slice) -> None:
        i, j = (phrases.rows[phrases.starts[side[known[block]]]] for side in (left, right))
        _fill(result, known[block], score_within(*cache_of_rows(space, i, j), threads))

    def score_phrases(block: slice) -> None:
        at = known[block]
        used, sides = np.unique(np.concatenate([left[at], right[at]]), return_inverse=True)
        cache = RowCache(phrases.take(used).composed(space, operator or OPERATORS["max"]))
        _fill(result, at, score_within(cache, sides[: len(at)], sides[len(at) :], 1))

    if lengths.max(initial=0) > 1:
        sizes = phrases.sizes(space)
        blocks = slices_by_cost(sizes[left[known]] + sizes[right[known]] + 1, _CELLS_PER_BLOCK)
        map_blocks(score_phrases, blocks, threads, progress)
    else:
        map_blocks(score_words, slices(len(known), _PAIRS_PER_TASK if progress else len(known) + 1), 1, progress)
    return result


def _score_one_by_one(space: Space, pairs: Pairs, how: Scoring, threads: int, progress: Progress | None) -> Scored:
    """Score under a composition that makes one vector at a time. It runs on this thread, as it may be a user's."""
    result, held = _unknown(len(pairs.left)), 0
    by_width: dict[int, list[tuple[int, Vector, Vector]]] = defaultdict(list)

    @functools.cache
    def vector_of(number: int) -> Vector | None:
        nonlocal held
        try:
            vector = phrase_vector(space, number if pairs.texts is None else pairs.texts[number], how.compose)
        except UnknownWordError:
            if how.unknown == "raise":
                raise
            return None
        held += len(vector.weights) + 100
        return vector

    for at, sides in enumerate(zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)):
        u, v = map(vector_of, sides)
        if u is not None and v is not None:
            by_width[len(common_columns([u, v])[0])].append((at, u, v))
        if held > _CELLS_PER_BLOCK or at + 1 == len(pairs.left):
            for group in by_width.values():
                _fill(result, np.array([at for at, _, _ in group]), _score_vectors(group, how, threads))
            by_width.clear()
            vector_of.cache_clear()
            held = 0
            if progress:
                progress(at + 1, len(pairs.left))
    return result


def _score_vectors(group: list[tuple[int, Vector, Vector]], how: Scoring, threads: int) -> Scored:
    distinct = {id(vector): vector for _, *sides in group for vector in sides}
    rows = {key: row for row, key in enumerate(distinct)}
    left, right = np.array([(rows[id(u)], rows[id(v)]) for _, u, v in group]).T
    return _score(as_space(list(distinct.values())), Pairs(None, left, right), how._replace(compose=None), threads)


def _unknown(n: int) -> Scored:
    return Scored(np.full(n, np.nan), np.zeros(n, np.int64), np.zeros(n, np.int64))


def _fill(result: Scored, at: Array, part: Scored) -> None:
    for whole, piece in zip(result, part, strict=True):
        whole[at] = piece
