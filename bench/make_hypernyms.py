"""Make the default weights of `HypernymRanker`, and then the ranker for the starter, in featurealg/data.

Both learn from WordNet, on the training nouns of bench/hypernyms.py alone. The public word sets are read only to keep
their words out of the nouns on which the default weights are chosen.
"""

import json
from pathlib import Path

import numpy as np
from scipy import sparse

import featurealg as fa
from bench.common import cached_space, corpus_files, corpus_space, parser
from bench.entailer import WORD_SETS, word_rows
from bench.hypernyms import corpus_patterns, nouns, true_pairs
from bench.make_entailer import Lexicon
from featurealg.entailer.clues import CLUES, Sources
from featurealg.entailer.hypernyms import SHIPPED, ranker_of
from featurealg.entailer.likeness import place_words
from featurealg.entailer.parts import DEFAULT_WEIGHTS, Parts, counts_by_label, unfitted_weights
from featurealg.entailer.weighing import lessons
from featurealg.learning.hurdles import Hurdles, Lessons, fit_hurdles

HURDLES, PENALTY, STEPS = 8, 3.0, 400


def conditions(data: Path) -> list[tuple[fa.Space, fa.Space, int]]:
    """Return spaces, their patterns and how many nouns to take. The weights must suit small and pruned spaces too."""
    shard, how = corpus_files(data)[:1], {"min_count": 5, "lemmatize": "en"}
    small = cached_space(data, "shard-ppmi", lambda: fa.ppmi(fa.count(shard, window=5, **how)))
    few = cached_space(data, "shard-patterns", lambda: fa.count(shard, contexts="patterns", **how))
    return [
        (corpus_space(data), corpus_patterns(data), 5000),
        (small, few, 800),
        (fa.starter(), corpus_patterns(data), 500),
    ]


def default_lessons(data: Path) -> Lessons:
    texts = {word for name in WORD_SETS for word in word_rows(data, name).pairs.ravel().tolist()}
    parts = []
    for space, patterns, n in conditions(data):
        banned = texts | {" ".join(fa.read_phrase(space, text)) for text in texts}
        words = [word for word in nouns(space, slice(20_000)).training if word not in banned][:n]
        u, v = np.array([[space.row(word) for word in pair] for pair in true_pairs(space, words)]).T
        true = sparse.csr_array((np.ones(len(u)), (u, v)), shape=(len(space), len(space)))
        taught = lessons(Sources(space, counts_by_label(space, patterns), place_words(space)), None, true, true * 0, 1)
        parts.append(taught._replace(lists=np.where(taught.lists < 0, -1, taught.lists + len(parts) * 10**6)))
    return Lessons(*map(np.concatenate, zip(*parts, strict=True)))


def make_default_weights(taught: Lessons) -> None:
    signs = np.array([clue.sign for clue in CLUES.values()])
    noise = np.random.default_rng(0).normal(0, 0.05, (len(CLUES), HURDLES))
    start = Hurdles(np.where(signs[:, None], abs(noise) * signs[:, None], noise), np.zeros(HURDLES))
    fitted = fit_hurdles(taught, start, signs, PENALTY, STEPS)
    rows = {**dict(zip(CLUES, fitted.weights, strict=True)), "intercepts": fitted.intercepts}
    lines = (f" {json.dumps(name)}: {(row.round(3) + 0.0).tolist()}" for name, row in rows.items())
    DEFAULT_WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def starter_ranker(data: Path) -> fa.HypernymRanker:
    """The coordinates come from the corpus space, since the starter lacks the weak weights on frequent contexts."""
    space, corpus = fa.starter(), corpus_space(data)
    rows = [corpus.words.find(word if word in corpus else " ".join(fa.read_phrase(corpus, word))) for word in space]
    coordinates = np.vstack([place_words(corpus), np.zeros_like(place_words(corpus)[:1])])
    sources = Sources(
        space, counts_by_label(space, corpus_patterns(data)), coordinates[[-1 if r is None else r for r in rows]]
    )
    return ranker_of(Parts(sources, None, unfitted_weights(sources))).fit(everyday_pairs(space))


def everyday_pairs(space: fa.Space) -> list[tuple[str, str]]:
    """Return the true pairs that hold of both words' main senses. Users would not expect that salmon is a river."""
    lexicon = Lexicon(space)
    main = {word: set(lexicon.hypernyms(word)) for word in nouns(space).training}
    return [(word, kind) for word, kind in true_pairs(space, main) if kind in main[word]]


def main(data: Path) -> None:
    make_default_weights(default_lessons(data))
    ranker = starter_ranker(data)
    ranker.save(SHIPPED)
    print(f"Wrote {ranker}: {SHIPPED.stat().st_size / 1e3:,.0f} kB")


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
