"""Holistic vectors: whole phrases counted as if each were one word."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.labels import Names
from featurealg.algebra.space import Space, check_space, wrap_space
from featurealg.algebra.statistics import count_statistics
from featurealg.corpus.lexicon import Lexicon
from featurealg.corpus.reading import corpus_files, read_corpus
from featurealg.corpus.tokens import lemmatizer, read_words
from featurealg.corpus.windows import WHOLE_SENTENCE, add_counts, count_contexts, sum_batches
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
    if check_space(space).statistics is None or space.recipe.tokenizer is None:
        raise InputError("count_phrases needs a space made by count, for its window and its way of reading text.")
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
    finder, lemma_of = _PhraseFinder(encoded, len(numbers) + 1), lemmatizer(space.recipe.lemmatize)
    spans = np.array([len(words) for words in wanted])

    def count_batch(tokens: Array) -> Matrix:
        """Return the counts, with each phrase's frequency as one more column."""
        parts = []
        for rows in finder.occurrences(tokens):
            frequency = np.bincount(rows[rows >= 0], minlength=len(spans)).astype(np.float64)
            contexts = count_contexts(tokens, rows, spans, window - spans + 1, width)
            parts.append(sparse.hstack([contexts, sparse.csr_array(frequency[:, None])], format="csr"))
        return functools.reduce(add_counts, parts)

    consume = functools.partial(sum_batches, count_batch=count_batch, shape=(len(spans), width + 1))
    parts = read_corpus(files, Lexicon(), lambda t: numbers.get(lemma_of(t), len(numbers)), consume, workers, progress)
    counts = functools.reduce(add_counts, parts)
    frequency = counts[:, [width]].toarray().ravel()
    kept = np.flatnonzero(frequency >= min_count)
    if not len(kept):
        raise InputError(f"none of the phrases occurs {min_count} or more times. Lower min_count, or give more text.")
    counts = counts[kept][:, :width]
    counts.sort_indices()
    recipe = dataclasses.replace(space.recipe, min_count=min_count, steps=())
    statistics = count_statistics(counts, frequency[kept], space.statistics, workers)
    return wrap_space(counts, Names(" ".join(wanted[row]) for row in kept), space.features, recipe, statistics)


class _PhraseFinder:
    """A trie, kept as a sorted array for each depth so that a whole batch steps through it at once."""

    def __init__(self, phrases: Sequence[Sequence[int]], vocabulary: int) -> None:
        self.base = vocabulary + 1  # Room for -1, the sentence end.
        self.levels: list[tuple[Array, Array]] = []
        nodes = np.zeros(len(phrases), np.int64)
        for depth in range(max(map(len, phrases))):
            live = np.array([row for row, words in enumerate(phrases) if len(words) > depth])
            steps = nodes[live] * self.base + [phrases[row][depth] + 1 for row in live]
            keys, nodes[live] = np.unique(steps, return_inverse=True)
            ending = live[[len(phrases[row]) == depth + 1 for row in live]]
            phrase_at = np.full(len(keys), -1, np.int32)
            phrase_at[nodes[ending]] = ending
            self.levels.append((keys, phrase_at))

    def occurrences(self, tokens: Array) -> Iterator[Array]:
        """Yield, for each length, the phrase of that length that starts at each token, or -1."""
        places = np.flatnonzero(np.isin(tokens + 1, self.levels[0][0], kind="table"))
        nodes = np.zeros(len(places), np.int64)
        for depth, (keys, phrase_at) in enumerate(self.levels):
            steps = nodes * self.base + tokens[places + depth] + 1
            nodes = np.minimum(np.searchsorted(keys, steps), len(keys) - 1)
            found = keys[nodes] == steps
            places, nodes = places[found], nodes[found]
            if phrase_at.max() >= 0:
                rows = np.full(len(tokens), -1, np.int32)
                rows[places] = phrase_at[nodes]
                yield rows
