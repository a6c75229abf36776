"""How well single measures do on words: on labeled pairs, and in search."""

from pathlib import Path

import numpy as np

import featurealg as fa
from bench.common import corpus_space, parser, report
from featurealg.english.wordnet import open_wordnet
from featurealg.evaluation import evaluate

EVERYDAY = (
    "dog cat apple car hammer rose oak salmon shirt chair "
    "violin doctor football river wine bread snake gold church knife"
)
SEARCH_MEASURES = ("bal_apinc", "apinc", "weeds_prec", "cos_weeds", "inv_cl", "sbal_apinc", "cosine")
NOUNS, K = 1_000, 5


def hypernyms(words: list[str]) -> dict[str, set[str]]:
    """Return the WordNet ancestors of each word that is most often a noun."""
    wordnet, found = open_wordnet(), {}
    for word in words:
        if sum(wordnet.tagged_counts(word, "n")) > max(sum(wordnet.tagged_counts(word, pos)) for pos in "var"):
            ancestors = (above for synset in wordnet.synsets(word, "n") for above in wordnet.ancestors(synset))
            found[word] = {lemma for synset in ancestors for lemma in synset.lemmas} - {word}
    return found


def search_quality(spaces: dict[str, fa.Space]) -> None:
    gold = hypernyms([word for word in spaces["starter"].words if word in spaces["corpus"]])
    queries = np.random.default_rng(0).choice(list(gold), NOUNS, replace=False).tolist()
    limits = {"default": {}, "every word": {"skip_frequent": 0}, "nouns only": {"candidates": list(gold)}}
    for name, space in spaces.items():
        index, rows = fa.Index(space), []
        for measure in SEARCH_MEASURES:
            hits = (index.broader(queries, measure, k=K, **limit).words for limit in limits.values())
            found = (
                [not gold[query].isdisjoint(top) for query, top in zip(queries, tops, strict=True)] for tops in hits
            )
            rows.append([measure, *map(np.mean, found)])
        report(f"{name}: nouns with a WordNet hypernym in the top {K} of broader", ["measure", *limits], rows)
        answers = [index.broader(EVERYDAY.split(), k=3, **limit).words for limit in limits.values()]
        lines = [[word, *map(" ".join, tops)] for word, *tops in zip(EVERYDAY.split(), *answers, strict=True)]
        report(f"{name}: broader words by bal_apinc", ["word", *limits], lines)


def main(data: Path) -> None:
    spaces = {"starter": fa.starter(), "corpus": corpus_space(data)}
    golds = [data / "words" / f"{name}.tsv" for name in ("leds", "wbless")]
    for unknown in ("last", "skip"):
        print(evaluate(spaces, golds, unknown=unknown).format(metric="average_precision"), end="\n\n")
    search_quality(spaces)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
