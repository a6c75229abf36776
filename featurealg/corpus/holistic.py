"""Holistic vectors: whole phrases counted as if each were one word."""

import dataclasses
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.labels import Names
from featurealg.algebra.space import Space, check_space, wrap_space
from featurealg.algebra.statistics import count_statistics
from featurealg.corpus.accumulator import Tally, accumulate, add_counts
from featurealg.corpus.lemmas import Spelling
from featurealg.corpus.reading import corpus_files, half_of
from featurealg.corpus.sequences import SequenceFinder
from featurealg.corpus.tokens import read_words
from featurealg.corpus.windows import WHOLE_SENTENCE, Windows, count_contexts
from featurealg.formats.files import PathLike
from featurealg.runtime.blocks import Array, Progress, thread_count
from featurealg.runtime.checks import check_integer
from featurealg.runtime.errors import InputError


def count_phrases(
    paths: PathLike | Iterable[PathLike],
    phrases: Iterable[str],
    space: Space,
    *,
    min_count: int = 1,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Space:
    """Count the contexts of given phrases, each as one row.

    A phrase occurs where its words are adjacent. If `space` has window w, a phrase of n words sees w - n + 1
    words on each side. Those lie in the window of each of its words, so its raw counts are at most theirs.

    Parameters
    ----------
    paths : path, or iterable of paths
    phrases : iterable of str
    space : Space
        A counted space. It gives the features, the window and the lemmas.
    min_count : int
        Phrases that occur fewer times get no row.
    threads, progress
        As in `count`.

    Returns
    -------
    Space
        Counts, labeled by each phrase's words as the corpus spells them, such as "dog bark". To weight them as the
        words were, use `ppmi(holistic, background=counts)`.
    """
    if check_space(space).statistics is None or space.recipe.tokenizer is None or space.recipe.contexts != "window":
        raise InputError("count_phrases needs a space made by count with window contexts, for its window and lemmas.")
    if isinstance(phrases, str):
        raise InputError(f"expected a list of phrases, got the string {phrases!r}. Write [{phrases!r}].")
    min_count, workers, files = (
        check_integer("min_count", min_count),
        thread_count(threads),
        corpus_files(paths),
    )
    wanted = list(dict.fromkeys(tuple(read_words(space, phrase)) for phrase in phrases))
    window = space.recipe.window or WHOLE_SENTENCE
    for words in wanted or [()]:
        if not 0 < len(words) <= window:
            raise InputError(f"give phrases of 1 to {window} words, the space's window; got {' '.join(words)!r}.")

    width = space.shape[1]
    numbers = {feature: column for column, feature in enumerate(space.features)}
    encoded = [[numbers.setdefault(word, len(numbers)) for word in words] for words in wanted]
    spelling = Spelling(space.recipe.lemmatize, space.recipe.spelling)
    transcript = Windows(spelling, window).transcript(files)
    numbers_as_counted = numbers | {old: numbers[new] for old, new in space.recipe.respelled if new in numbers}
    labels = spelling.labels(transcript.record(workers, half_of(progress, 0)))
    codes = {token: numbers_as_counted[label] for token, label in labels.items() if label in numbers_as_counted}
    finder, spans = SequenceFinder(encoded, len(numbers) + 1), np.array([len(words) for words in wanted])
    tally = _PhraseContexts(codes, len(numbers), (len(spans), width + 1), window, finder, spans)
    counts = accumulate(transcript, tally, workers, half_of(progress, 1))
    frequency = counts[:, [width]].toarray().ravel()
    kept = np.flatnonzero(frequency >= min_count)
    if not len(kept):
        raise InputError(f"none of the phrases occurs {min_count} or more times. Lower min_count, or give more text.")
    counts = counts[kept][:, :width]
    counts.sort_indices()
    recipe = dataclasses.replace(space.recipe, min_count=min_count, steps=())
    statistics = count_statistics(counts, frequency[kept], space.statistics, workers)
    return wrap_space(counts, Names(" ".join(wanted[row]) for row in kept), space.features, recipe, statistics)


@dataclasses.dataclass
class _PhraseContexts(Tally):
    """The counts, with each phrase's frequency as one more column."""

    finder: SequenceFinder
    spans: Array

    def count(self, codes: Array) -> Matrix:
        total: Matrix = sparse.csr_array(self.shape)
        for places, phrases in self.finder.occurrences(codes):
            rows = np.full(len(codes), -1, np.int32)
            rows[places] = phrases
            frequency = np.bincount(phrases, minlength=len(self.spans)).astype(np.float64)
            contexts = count_contexts(codes, rows, self.spans, self.reach - self.spans + 1, self.shape[1] - 1)
            total = add_counts(total, sparse.hstack([contexts, sparse.csr_array(frequency[:, None])], format="csr"))
        return total
