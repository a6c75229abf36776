"""What the sources of contexts are good for: dependencies against windows, and patterns for finding hypernyms."""

import functools
import zlib
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

import featurealg as fa
from bench.common import cached_space, corpus_files, parser, report
from featurealg.english.wordnet import WordNet, open_wordnet
from featurealg.formats.pairs import read_pairs

SETS = ("leds", "wbless", "bless", "eval")
MEASURES = ("weeds_prec", "clarke_de", "inv_cl", "bal_apinc", "cosine")
RESAMPLES = 200


def dependencies(data: Path) -> None:
    """Every space is the PPMI of one parsed text, and is judged on the pairs that all of them know."""
    parsed = data / "parsed" / "enwiki-00.conllu.xz"
    sources = {"window 2": {"window": 2}, "window 5": {"window": 5}, "dependency": {"contexts": "dependency"}}
    counts = {name: functools.partial(fa.count, parsed, lemmatize="en", **options) for name, options in sources.items()}
    spaces = {name: fa.ppmi(cached_space(data, f"parsed {name}", count)) for name, count in counts.items()}
    known = set.intersection(*({w for w, n in zip(s, s.support_sizes, strict=True) if n} for s in spaces.values()))
    for name in SETS:
        table = read_pairs(data / "words" / f"{name}.tsv")
        kept = [at for at, pair in enumerate(table.pairs) if known.issuperset(pair)]
        pairs, labels = [table.pairs[at] for at in kept], table.labels[kept]
        samples = np.random.default_rng(0).integers(len(kept), size=(RESAMPLES, len(kept)))
        rows = []
        for measure in MEASURES:
            scores = {source: fa.score_pairs(space, pairs, measure) for source, space in spaces.items()}
            gains = [
                average_precision_score(labels[sample], scores["dependency"][sample])
                - average_precision_score(labels[sample], scores["window 5"][sample])
                for sample in samples
            ]
            precisions = (average_precision_score(labels, found) for found in scores.values())
            rows.append([measure, *precisions, *np.percentile(gains, [2.5, 97.5])])
        title = f"{name}: average precision on {len(kept):,} pairs, {labels.mean():.3f} of them true"
        report(title, ["measure", *spaces, "gain over window 5, from", "to"], rows)


def kinds_of(word: str, wordnet: WordNet) -> set[str]:
    """Return the lemmas up to three steps above the first three senses, if the word is most often a common noun."""
    senses = {pos: wordnet.synsets(word, pos) for pos in "nvar"}
    uses = {pos: sum(wordnet.tagged_counts(word, pos)) + len(senses[pos]) / 10 for pos in senses}
    if not senses["n"] or uses["n"] < max(uses.values()) or word not in senses["n"][0].lemmas:
        return set()
    above = (kind for sense in senses["n"][:3] for kind, steps in wordnet.ancestors(sense).items() if steps <= 3)
    return {lemma.lower() for kind in above for lemma in kind.lemmas} - {word}


def patterns(data: Path) -> None:
    """The table of patterns was chosen on the nouns whose CRC is even."""
    space = cached_space(
        data, "pattern-counts", lambda: fa.count(corpus_files(data), contexts="patterns", min_count=20, lemmatize="en")
    )
    wordnet, results = open_wordnet(), []
    for word, frequency in zip(space.words, space.statistics.frequency, strict=True):
        if frequency >= 100 and word.isalpha() and len(word) > 2 and zlib.crc32(word.encode()) % 2:
            right = set(filter(space.__contains__, kinds_of(word, wordnet)))
            ranks = (rank for rank, (kind, _) in enumerate(space[word].top(10), 1) if kind in right)
            results += [(frequency, 1 / next(ranks, np.inf))] * bool(right)
    frequencies, reciprocals = np.transpose(results)
    rows = [[n, int(np.sum(frequencies >= n)), reciprocals[frequencies >= n].mean()] for n in (100, 300, 1000)]
    report("Raw pattern counts, on held-out nouns", ["least frequency", "nouns", "MRR@10"], rows)


if __name__ == "__main__":
    folder = parser(__doc__).parse_args().data
    dependencies(folder)
    patterns(folder)
