"""From text files to a space of co-occurrence counts.

The vocabulary is found first and the counts second, so that memory follows the non-zeros that are kept.
"""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.labels import Names
from featurealg.algebra.provenance import Recipe
from featurealg.algebra.space import Space, wrap_space
from featurealg.algebra.statistics import count_statistics
from featurealg.corpus.reading import corpus_files
from featurealg.corpus.tokens import lemmatizer
from featurealg.corpus.transcript import Transcript
from featurealg.corpus.windows import WHOLE_SENTENCE, add_counts, count_contexts, sum_batches
from featurealg.formats.files import PathLike
from featurealg.runtime import cluster
from featurealg.runtime.blocks import Array, Progress, thread_count
from featurealg.runtime.checks import check_integer
from featurealg.runtime.errors import InputError

_MOST_BYTES_PER_TASK = 2**28


class _Survey(NamedTuple):
    frequency: Counter[str]  # By lemma.
    lemmas: dict[str, str]  # Of the tokens that are not their own lemma.


class _Vocabulary(NamedTuple):
    rows: dict[str, int]  # By token.
    size: int
    reach: int


def count(
    paths: PathLike | Iterable[PathLike],
    *,
    window: int | None = 5,
    min_count: int = 5,
    lemmatize: str | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
) -> Space:
    """Count which words occur near which, in UTF-8 text files.

    Words are lowercased. A window never crosses a line end, nor a `.`, `!` or `?` that white space follows.
    Meanwhile a temporary file holds 4 bytes for each word.

    Parameters
    ----------
    paths : path, or iterable of paths
        Plain, or compressed by gzip, bzip2, xz or zstd.
    window : int or None
        How many words on each side are context; None for the whole sentence.
    min_count : int
        Rarer words are dropped, but keep their place in the window.
    lemmatize : str, optional
        A language code, such as "en".
    threads : int, optional
        By default, every core that the process may use.
    client : distributed.Client, optional
        Count on a Dask cluster, whose workers see the files at the same paths.
    progress : callable, optional
        Called with the work done and the work in all.

    Returns
    -------
    Space
        Symmetric counts. The words, which are also the features, come most frequent first.
    """
    window = None if window is None else check_integer("window", window)
    min_count, workers = check_integer("min_count", min_count), thread_count(threads)
    files = corpus_files(paths)
    lemmatize = None if lemmatize is None else str(lemmatize)
    lemmatizer(lemmatize)  # An unknown language is refused before any reading.
    first_half, second_half = (_half(progress, half) for half in (0, 1))
    if client is None:
        transcript = Transcript(files)
        survey = _survey(lemmatize, transcript, workers, first_half)
    else:
        transcripts = list(map(Transcript, _shards(files, len(cluster.task_slots(client)))))
        sent, shards = cluster.share(client, transcripts), range(len(transcripts))
        shared = cluster.share(client, (transcripts, lemmatize), base=sent)
        survey = cluster.reduce_on_cluster(client, _survey_shard, shared, shards, _merge_surveys, first_half)

    words = _frequent_words(survey.frequency, min_count, files)
    frequency, rows = np.array([survey.frequency[word] for word in words]), dict(words.positions)
    for token, lemma in survey.lemmas.items():
        rows[token] = words.positions.get(lemma, len(words))
    vocabulary = _Vocabulary(rows, len(words), min(window or WHOLE_SENTENCE, WHOLE_SENTENCE))
    del survey

    if client is None:
        lower = _count_lower_triangle(vocabulary, transcript, workers, second_half)
    else:
        shared = cluster.share(client, (transcripts, vocabulary), base=sent)
        lower = cluster.reduce_on_cluster(client, _count_shard, shared, shards, add_counts, second_half)
    counts = _symmetric(lower)
    del lower
    if not counts.nnz:
        raise InputError("the corpus has no two kept words in one window. Give running text, or lower min_count.")
    statistics = count_statistics(counts, frequency, None, workers, symmetric=True)
    return wrap_space(counts, words, words, Recipe("words", lemmatize, window, min_count), statistics)


def _half(progress: Progress | None, half: int) -> Progress | None:
    return None if progress is None else lambda done, total: progress(500 * half + 500 * done // total, 1000)


def _shards(files: Sequence[Path], slots: int) -> list[tuple[str, ...]]:
    """Deal the files into few tasks of like size, since each task has to learn the vocabulary anew."""
    sizes = [file.stat().st_size for file in files]
    n = min(len(files), slots * (1 + sum(sizes) // (slots * _MOST_BYTES_PER_TASK)))
    shards: list[list[str]] = [[] for _ in range(n)]
    loads = np.zeros(n)
    for at in np.argsort(sizes)[::-1]:
        shards[loads.argmin()].append(str(files[at].resolve()))
        loads[loads.argmin()] += sizes[at] + 1
    return [tuple(shard) for shard in shards]


def _survey(language: str | None, transcript: Transcript, threads: int, progress: Progress | None) -> _Survey:
    lemma_of, survey = lemmatizer(language), _Survey(Counter(), {})
    for token, times in transcript.record(threads, progress):
        lemma = lemma_of(token)
        survey.frequency[lemma] += times
        if lemma != token:
            survey.lemmas[token] = lemma
    return survey


def _survey_shard(shared: tuple[list[Transcript], str | None], shard: int) -> _Survey:
    transcripts, language = shared
    return _survey(language, transcripts[shard], 1, None)


def _merge_surveys(first: _Survey, second: _Survey) -> _Survey:
    return _Survey(first.frequency + second.frequency, first.lemmas | second.lemmas)


def _frequent_words(frequency: Counter[str], min_count: int, files: Sequence[Path]) -> Names:
    if not frequency:
        raise InputError(f"the corpus is empty: no words in {', '.join(map(str, files[:3]))}. Give files of text.")
    kept = sorted((-times, word) for word, times in frequency.items() if times >= min_count)
    if not kept:
        word, times = frequency.most_common(1)[0]
        raise InputError(
            f"the vocabulary is empty: no word occurs {min_count} times; the most frequent, {word!r}, "
            f"occurs {times}. Lower min_count (--min-count), or give more text."
        )
    return Names(word for _, word in kept)


def _count_shard(shared: tuple[list[Transcript], _Vocabulary], shard: int) -> Matrix:
    transcripts, vocabulary = shared
    return _count_lower_triangle(vocabulary, transcripts[shard], 1, None)


def _count_lower_triangle(
    vocabulary: _Vocabulary, transcript: Transcript, threads: int, progress: Progress | None
) -> Matrix:
    rows, size, reach = vocabulary
    spans, reaches = np.ones(size, np.int64), np.full(size, reach)

    def count_batch(tokens: Array) -> Matrix:
        return count_contexts(tokens, tokens, spans, reaches, size, lower_triangle=True)

    consume = functools.partial(sum_batches, count_batch=count_batch, shape=(size, size))
    parts = transcript.replay(lambda token: rows.get(token, size), consume, threads, progress)
    return functools.reduce(add_counts, parts)


def _symmetric(lower: Matrix) -> Matrix:
    upper = lower.T.tocsr()  # Transposing sorts the columns, faster than a sort would.
    lower = upper.T.tocsr()
    starts = upper.indptr[:-1][np.diff(upper.indptr) > 0]
    on_diagonal = upper.indices[starts] == np.flatnonzero(np.diff(upper.indptr))
    upper.data[starts[on_diagonal]] = 0
    return sparse.csr_array(lower + upper)
