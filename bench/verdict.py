"""How often the shipped verdict is right on fifty everyday pairs, and on other pairs that it was not fitted on."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import featurealg as fa
from bench.common import parser, report
from bench.make_entailer import EVERYDAY, examples
from featurealg.entailer.verdict import judge
from featurealg.formats.pairs import iter_pairs, read_pairs
from featurealg.formats.spaces import DATA


def tally(title: str, entailer: fa.Entailer, cases: Iterable[tuple[str, str, str, str]], verbose: bool = False) -> None:
    counts, claimed, mistakes = Counter(), Counter(), []
    for premise, hypothesis, expected, kind in cases:
        verdict = judge(entailer, premise, hypothesis)
        outcome = "unsure" if verdict.verdict == "unsure" else "right" if verdict.verdict == expected else "wrong"
        for row in (kind, "all"):
            counts[row, outcome] += 1
            claimed[row] += verdict.probability * (outcome != "unsure")
        if outcome == "wrong":
            mistakes.append((premise, hypothesis, verdict.verdict, verdict.probability))
    rows = []
    for kind in sorted(claimed, key=lambda kind: kind == "all"):
        right, wrong, unsure = (counts[kind, outcome] for outcome in ("right", "wrong", "unsure"))
        decided = (right + wrong) or float("nan")
        rows.append((kind, right, wrong, unsure, right / decided, claimed[kind] / decided))
    report(title, ("pairs", "right", "wrong", "unsure", "right when sure", "mean probability"), rows)
    if verbose:
        report("The wrong verdicts", ("premise", "hypothesis", "verdict", "probability"), mistakes)


def public_cases(path: Path, space: fa.Space) -> Iterator[tuple[str, str, str, str]]:
    """Yield the pairs whose words the starter has, from the test fold if the file has folds."""
    table = read_pairs(path)
    table = table if table.folds is None else table.take(table.folds == "test")
    for pair, entails, relation in zip(table.pairs, table.labels, table.relations, strict=True):
        if all(word in space for text in pair for word in fa.read_phrase(space, text)):
            converse = relation in ("reversed", "rhyper")
            yield *pair, "entails" if entails else "is entailed by" if converse else "unrelated", relation


def main(data: Path) -> None:
    space = fa.starter()
    shipped = fa.Entailer.load(DATA / "entailer.npz", space)
    tally("Everyday pairs", shipped, (tuple(row.cells) for row in iter_pairs(EVERYDAY)), verbose=True)
    cases = [(u, v, "entails" if entails else "unrelated", kind) for u, v, entails, kind in examples(data)[1]]
    tally("Pairs built as its training pairs were, and held out", shipped, cases)
    tally("BiBLESS", shipped, public_cases(data / "words" / "bibless.tsv", space))
    phrases = (public_cases(data / "phrases" / f"{pattern}.tsv", space) for pattern in ("sv", "vo", "svo"))
    tally("Phrases: sv, vo and svo", shipped, itertools.chain(*phrases))


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
