"""From files to a space of counts, whatever the source of the contexts.

The vocabulary is found first and the counts second, so that memory follows the non-zeros that are kept.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.labels import Names
from featurealg.algebra.provenance import Recipe
from featurealg.algebra.space import Space, wrap_space
from featurealg.algebra.statistics import count_statistics
from featurealg.corpus.accumulator import Tally, accumulate, add_counts
from featurealg.corpus.contexts import Contexts, Survey
from featurealg.corpus.dependencies import Dependencies
from featurealg.corpus.lemmas import Spelling
from featurealg.corpus.patterns import Patterns
from featurealg.corpus.reading import corpus_files, half_of
from featurealg.corpus.templates import PATTERNS, Pattern, as_patterns
from featurealg.corpus.transcript import Transcript
from featurealg.corpus.windows import Windows
from featurealg.formats.files import PathLike
from featurealg.runtime import cluster
from featurealg.runtime.blocks import Progress, thread_count
from featurealg.runtime.checks import check_choice, check_integer
from featurealg.runtime.errors import InputError

WINDOW = 5
#: Each source of contexts, made from a spelling, a window and a table of patterns.
SOURCES: dict[str, Callable[[Spelling, int | None, tuple[Pattern, ...]], Contexts]] = {
    "window": lambda spelling, window, _: Windows(spelling, window),
    "patterns": lambda spelling, _, patterns: Patterns(spelling, patterns),
    "dependency": lambda spelling, *_: Dependencies(spelling),
}
_MOST_BYTES_PER_TASK = 2**28


def count(
    paths: PathLike | Iterable[PathLike],
    *,
    contexts: str = "window",
    window: int | None = WINDOW,
    patterns: Iterable[Pattern | str] | None = None,
    min_count: int = 5,
    lemmatize: str | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
) -> Space:
    """Count the contexts in which words occur.

    Words are lowercased. No context crosses a line end, nor a `.`, `!` or `?` that white space follows.
    Meanwhile a temporary file holds 4 bytes for each word.

    Parameters
    ----------
    paths : path, or iterable of paths
        UTF-8 text, or CoNLL-U if named .conllu or .conll. Plain, or compressed by gzip, bzip2, xz or zstd.
    contexts : {"window", "patterns", "dependency"}
        What a word's features are: the words near it; the broader words that patterns such as "Y such as X" give
        it; or its neighbors in a CoNLL-U parse, as in "big/amod" and "bark/nsubj-1".
    window : int or None
        How many words on each side are context; None for the whole sentence.
    patterns : iterable of Pattern or str, optional
        Patterns, or their templates, to count in place of the English `PATTERNS`.
    min_count : int
        Rarer words are dropped, but keep their place in the sentence. So are rarer dependency contexts.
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
        Counts, with the most frequent word first. For windows and patterns, the words are also the features.
    """
    return count_source(_source(contexts, window, patterns, lemmatize), paths, min_count, threads, client, progress)


def count_source(
    source: Contexts,
    paths: PathLike | Iterable[PathLike],
    min_count: int,
    threads: int | None = None,
    client: Any = None,
    progress: Progress | None = None,
) -> Space:
    """Do the work of `count` for any source of contexts."""
    min_count, workers = check_integer("min_count", min_count), thread_count(threads)
    files = corpus_files(paths)
    first_half, second_half = (half_of(progress, half) for half in (0, 1))
    if client is None:
        transcript = source.transcript(files)
        survey = source.survey(transcript, workers, first_half)
    else:
        transcripts = list(map(source.transcript, _shards(files, len(cluster.task_slots(client)))))
        sent, shards = cluster.share(client, transcripts), range(len(transcripts))
        shared = cluster.share(client, (transcripts, source), base=sent)
        survey = cluster.reduce_on_cluster(client, _survey_shard, shared, shards, Survey.merged, first_half)

    words = _frequent_words(survey.frequency, min_count, files)
    frequency, tally = np.array([survey.frequency[word] for word in words]), source.tally(survey, words)
    del survey

    if client is None:
        counts = accumulate(transcript, tally, workers, second_half)
        del transcript
    else:
        shared = cluster.share(client, (transcripts, tally), base=sent)
        counts = cluster.reduce_on_cluster(client, _count_shard, shared, shards, add_counts, second_half)
    counts, features = tally.finish(counts, words, min_count)
    statistics = count_statistics(counts, frequency, None, workers, symmetric=source.symmetric)
    language, edition = source.spelling.language, source.spelling.edition
    recipe = Recipe("words", language, min_count=min_count, spelling=edition, **source.remembered())
    return wrap_space(counts, words, features, recipe, statistics)


def _source(name: str, window: int | None, patterns: Iterable[Pattern | str] | None, language: str | None) -> Contexts:
    check_choice("contexts", name, SOURCES)
    window = None if window is None else check_integer("window", window)
    spelling = Spelling(None if language is None else str(language))
    spelling.check()  # An unknown language is refused before any reading.
    source = SOURCES[name](spelling, window, PATTERNS if patterns is None else as_patterns(patterns))
    if window not in (WINDOW, None) and not isinstance(source, Windows):
        raise InputError(f"{name} contexts have no window. Leave it out, or count window contexts.")
    if patterns is not None and not isinstance(source, Patterns):
        raise InputError(f'{name} contexts use no patterns. Add contexts="patterns" (--contexts patterns).')
    return source


def _shards(files: Sequence[Path], slots: int) -> list[tuple[str, ...]]:
    """Deal the files into few tasks of like size, since each task has to learn the vocabulary anew."""
    sizes = [file.stat().st_size for file in files]
    n = min(len(files), slots * (1 + sum(sizes) // (slots * _MOST_BYTES_PER_TASK)))
    shards: list[list[str]] = [[] for _ in range(n)]
    loads = np.zeros(n)
    for at in np.argsort(sizes)[::-1]:
        shards[loads.argmin()].append(str(files[at].absolute()))
        loads[loads.argmin()] += sizes[at] + 1
    return [tuple(shard) for shard in shards]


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


def _survey_shard(shared: tuple[list[Transcript], Contexts], shard: int) -> Survey:
    transcripts, source = shared
    return source.survey(transcripts[shard], 1, None)


def _count_shard(shared: tuple[list[Transcript], Tally], shard: int) -> Matrix:
    transcripts, tally = shared
    return accumulate(transcripts[shard], tally)
