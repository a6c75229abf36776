"""The quality and speed of `HypernymRanker`, beside a fixed list and plain `broader`."""

import functools
import random
import time
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import featurealg as fa
from bench.common import best_seconds, cached_space, corpus_files, corpus_space, parser, report
from bench.entailer import WORD_SETS, Rows, precision, word_rows
from featurealg.english.wordnet import open_wordnet
from featurealg.entailer.clues import Sources
from featurealg.entailer.likeness import place_words
from featurealg.entailer.parts import counts_by_label

SENSES, STEPS, COMMON, TRAINING, BUCKETS = 3, 3, 12_000, 3000, 4


class Nouns(NamedTuple):
    """A noun's share is fixed by its spelling, so it is the same in every space."""

    test: list[str]
    validation: list[str]
    training: list[str]


def corpus_patterns(data: Path) -> fa.Space:
    """Return the counts of the built-in patterns, over the words of `corpus_counts`."""
    files = corpus_files(data)
    return cached_space(data, "patterns", lambda: fa.count(files, contexts="patterns", min_count=20, lemmatize="en"))


@functools.cache
def hypernyms_of(word: str) -> frozenset[str]:
    """Return the WordNet lemmas up to three steps above one of a noun's first three senses."""
    wordnet = open_wordnet()
    above = (item for sense in wordnet.synsets(word, "n")[:SENSES] for item in wordnet.ancestors(sense).items())
    return frozenset(lemma.lower() for synset, steps in above if steps <= STEPS for lemma in synset.lemmas) - {word}


@functools.cache
def is_noun(word: str) -> bool:
    wordnet = open_wordnet()
    return max("nvar", key=lambda pos: (wordnet.uses(word, pos), len(wordnet.synsets(word, pos)))) == "n"


def true_pairs(space: fa.Space, words: Iterable[str]) -> list[tuple[str, str]]:
    return [(word, kind) for word in words for kind in sorted(hypernyms_of(word)) if kind in space]


def nouns(space: fa.Space, ranks: slice = slice(COMMON)) -> Nouns:
    """Split the words that are mainly nouns, and have a hypernym in the space, by 3 to 3 to 14."""
    words = [w for w in space.words[ranks] if w.isalpha() and len(w) > 2 and true_pairs(space, [w]) and is_noun(w)]
    random.Random(0).shuffle(words)
    shares = {word: zlib.crc32(word.encode()) % 20 for word in words}
    return Nouns(*([word for word in words if low <= shares[word] < high] for low, high in ((0, 3), (3, 6), (6, 20))))


def reciprocal_ranks(words: Sequence[str], hits: Iterable[Sequence[str]]) -> np.ndarray:
    ranks = (
        (1 / at for at, hit in enumerate(found, 1) if hit in hypernyms_of(word))
        for word, found in zip(words, hits, strict=True)
    )
    return np.array([next(right, 0) for right in ranks])


def mrr(words: Sequence[str], hits: Iterable[Sequence[str]]) -> str:
    ranks = reciprocal_ranks(words, hits)
    return f"{ranks.mean():.3f} ± {1.96 * ranks.std() / len(ranks) ** 0.5:.3f}"


def fixed_list(space: fa.Space, training: list[str]) -> list[str]:
    """Return ten hypernyms, each the commonest among the training nouns that the earlier ones miss."""
    chosen = []
    for _ in range(10):
        chosen.append(Counter(kind for _, kind in true_pairs(space, training)).most_common(1)[0][0])
        training = [word for word in training if chosen[-1] not in hypernyms_of(word)]
    return chosen


def top_words(space: fa.Space, matrix: object) -> list[list[str]]:
    rows = np.split(np.column_stack([-matrix.data, matrix.indices]), matrix.indptr[1:-1])
    return [[space.words[int(column)] for _, column in sorted(row.tolist())[:10]] for row in rows]


def ranking(space: fa.Space, patterns: fa.Space, sets: list[list[str]], training: list[str]) -> Iterator[list[object]]:
    sources, ranker = (
        Sources(space, counts_by_label(space, patterns), place_words(space)),
        fa.HypernymRanker(space, patterns),
    )
    fixed = fixed_list(space, training)

    def rows(words: list[str]) -> np.ndarray:
        return np.array([space.row(word) for word in words])

    systems = {
        "a fixed list": lambda words: [fixed] * len(words),
        "plain broader": lambda words: fa.Index(space).broader(words, skip_frequent=0).words,
        "patterns alone": lambda words: top_words(space, sources.counts[rows(words)]),
        "patterns of the word and of like words": lambda words: top_words(space, sources.leads(rows(words)).likely),
        "ranker, unfitted": lambda words: ranker.broader(words).words,
    }
    for name, hits in systems.items():
        yield [name, *(mrr(words, hits(words)) for words in sets)]
    for n in (30, 300, TRAINING):
        ranker.fit(true_pairs(space, training[:n]))
        yield [f"fitted on {n:,} other nouns", *(mrr(words, ranker.broader(words).words) for words in sets)]


def pair_figures(data: Path, space: fa.Space, patterns: fa.Space, fold: str) -> Iterator[list[object]]:
    """A pair with an unknown word ranks last."""
    for name in WORD_SETS:
        rows = word_rows(data, name)
        train, test = rows.take(~rows.test), rows.take(rows.test == (fold == "test"))
        ranker = fa.HypernymRanker(space, patterns)
        unfitted = ranker.decision_function(test.pairs, unknown="nan")
        figures = (unfitted, without_shared_words(ranker, train, test))
        yield [name, *(precision(test, np.nan_to_num(scores, nan=-1e9)) for scores in figures)]


def without_shared_words(ranker: fa.HypernymRanker, train: Rows, test: Rows) -> np.ndarray:
    """Deal the words into buckets, and score each test pair by a ranker that saw no word of its two buckets."""
    lemmas = {w: " ".join(fa.read_phrase(ranker.space, w)) for w in {*train.pairs.ravel(), *test.pairs.ravel()}}
    train = train.take(np.array([lemmas[u] in ranker.space and lemmas[v] in ranker.space for u, v in train.pairs]))

    def buckets(rows: Rows) -> np.ndarray:
        return np.sort(np.reshape([zlib.crc32(lemmas[w].encode()) % BUCKETS for w in rows.pairs.ravel()], (-1, 2)))

    seen, asked, scores = buckets(train), buckets(test), np.empty(len(test.labels))
    for both in np.unique(asked, axis=0):
        held, kept = (asked == both).all(axis=1), train.take(~np.isin(seen, both).any(axis=1))
        scores[held] = ranker.fit(kept.pairs, kept.labels).decision_function(test.pairs[held], unknown="nan")
    return scores


def speed(space: fa.Space, patterns: fa.Space, split: Nouns) -> Iterator[list[object]]:
    words, index, start = (split.test + split.validation)[:1000], fa.Index(space), time.perf_counter()
    unfitted = fa.HypernymRanker(space, patterns, threads=1)
    unfitted.broader(words[0])
    ready = time.perf_counter()
    fitted = fa.HypernymRanker(space, patterns, threads=1).fit(true_pairs(space, split.training[:TRAINING]))
    print(f"\nThe first answer took {ready - start:.1f} s, and fitting {time.perf_counter() - ready:.1f} s.")
    rivals = {
        "plain broader": lambda: index.broader(words, skip_frequent=0, threads=1),
        "ranker, unfitted": lambda: unfitted.broader(words),
        "ranker, fitted": lambda: fitted.broader(words),
    }
    best = best_seconds(rivals, 3)
    yield from ([name, taken, taken / best["plain broader"]] for name, taken in best.items())


def counting(data: Path) -> Iterator[list[object]]:
    count = functools.partial(fa.count, corpus_files(data)[:2], min_count=20, lemmatize="en", threads=1)
    best = best_seconds({name: functools.partial(count, contexts=name) for name in ("window", "patterns")}, 2)
    yield from ([name, taken, taken / best["window"]] for name, taken in best.items())


def shipped(fold: str) -> Iterator[list[object]]:
    ranker, space = fa.HypernymRanker.starter(), fa.starter()
    words = getattr(nouns(space), fold)
    assert set(words).isdisjoint(ranker.taught_words)
    hits = ranker.broader(words)
    yield ["plain broader", len(words), mrr(words, fa.Index(space).broader(words, skip_frequent=0).words), None, None]
    for name, chosen in {"ranker": hits.counts > 0, "its first hit is a guess": hits.guesses[:, 0]}.items():
        asked, found = np.array(words)[chosen], [hits.words[at] for at in np.flatnonzero(chosen)]
        right = (reciprocal_ranks(asked, found) == 1).mean()
        yield [name, len(asked), mrr(asked, found), right, hits.scores[chosen, 0].mean()]


def main(data: Path, fold: str, parts: list[str]) -> None:
    space, patterns = corpus_space(data), corpus_patterns(data)
    split = nouns(space)
    if "counting" in parts:
        report("Counting two shards, one thread", ["contexts", "s", "times windows"], counting(data))
    if "speed" in parts:
        report("1,000 queries, warm, one thread", ["system", "s", "times broader"], speed(space, patterns, split))
    if "nouns" in parts:
        sets = [getattr(split, fold), getattr(nouns(space, slice(COMMON, 40_000)), fold)[:1000]]
        header = ["system", f"{len(sets[0]):,} common nouns", f"{len(sets[1]):,} rare nouns"]
        report(f"MRR@10 on the {fold} nouns", header, ranking(space, patterns, sets, split.training))
    if "pairs" in parts:
        header = ["set", "unfitted", "fitted on val, no shared words"]
        report(f"Average precision on the {fold} fold", header, pair_figures(data, space, patterns, fold))
    if "starter" in parts:
        header = ["system", "nouns", "MRR@10", "first hit right", "its mean probability"]
        report("The starter, on nouns that it was not taught", header, shipped(fold))


if __name__ == "__main__":
    arguments, every = parser(__doc__), ["counting", "speed", "nouns", "pairs", "starter"]
    arguments.add_argument("--fold", choices=["test", "validation"], default="test")
    arguments.add_argument("--parts", nargs="+", choices=every, default=every)
    main(**vars(arguments.parse_args()))
