"""How often the shipped verdict is right on fifty everyday pairs, and its recipe on held-out WordNet pairs."""

import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import featurealg as fa
from bench.common import parser, report
from bench.make_entailer import EVERYDAY, examples, fit
from featurealg.formats.pairs import iter_pairs
from featurealg.formats.spaces import DATA
from featurealg.ranking.verdict import judge


def tally(title: str, entailer: fa.Entailer, cases: Iterable[tuple[str, str, str, str]], *, verbose: bool) -> None:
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


def main(data: Path) -> None:
    shipped = fa.Entailer.load(DATA / "entailer.npz", fa.starter())
    tally("Everyday pairs", shipped, (tuple(row.cells) for row in iter_pairs(EVERYDAY)), verbose=True)
    chosen = examples(data)
    held = {example for example in chosen if zlib.crc32(example.premise.encode()) % 20 == 0}
    cases = [(u, v, "entails" if entails else "unrelated", kind) for u, v, entails, kind in sorted(held)]
    entailer = fit([example for example in chosen if example not in held])
    tally("The pairs of one premise in twenty, held out of a fit on the rest", entailer, cases, verbose=False)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
