"""How often the starter's verdict is right on pairs that had no part in fitting or choosing it."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import featurealg as fa
from bench.common import parser, report
from bench.make_entailer import EVERYDAY
from bench.make_relations import cases
from featurealg.entailer.corpus_verdict import starter_entailer
from featurealg.entailer.relations import RELATIONS
from featurealg.formats.pairs import iter_pairs, read_pairs

OUTCOME_OF = {"narrower": "entails", "equivalent": "entails", "broader": "is entailed by"}
HYPERLEX = {"hyp": "narrower", "r-hyp": "broader", "syn": "equivalent", "cohyp": "sisters", "no-rel": "unrelated"}
HYPERLEX |= {"mero": "unrelated", "ant": "sisters"}


def tally(name: str, chosen: Iterable[tuple[str, str, str]]) -> Iterator[list[object]]:
    """Count the verdicts that are right, wrong and unsure, and then those of the entailer alone."""
    chosen = list(chosen)
    for judge, entailer in {"verdict": None, "entailer alone": starter_entailer(fa.starter())}.items():
        verdicts = [(fa.verdict(u, v, entailer), expected) for u, v, expected in chosen]
        sure = [
            (found.verdict == expected, found.probability) for found, expected in verdicts if found.verdict != "unsure"
        ]
        right, claimed = map(sum, zip(*sure, strict=True))
        yield [name, judge, right, len(sure) - right, len(chosen) - len(sure), right / len(sure), claimed / len(sure)]


def confusions(title: str, chosen: Iterable[tuple[str, str, str]]) -> None:
    counts, said = Counter((relation, fa.verdict(u, v).relation) for u, v, relation in chosen), (*RELATIONS, "unsure")
    rows = [[relation, *(counts[relation, answer] for answer in said)] for relation in RELATIONS]
    report(f"{title}: a row for the true relation, a column for the verdict's", ["", *said], rows)


def in_starter(pair: Iterable[str]) -> bool:
    return all(word in fa.starter() for text in pair for word in fa.read_phrase(fa.starter(), text))


def public_cases(path: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the pairs whose words the starter has, from the test fold if the file has folds, with their outcomes."""
    table = read_pairs(path)
    table = table if table.folds is None else table.take(table.folds == "test")
    for pair, entails, relation in zip(table.pairs, table.labels, table.relations, strict=True):
        if in_starter(pair):
            yield (
                *pair,
                "entails" if entails else "is entailed by" if relation in ("reversed", "rhyper") else "unrelated",
            )


def main(data: Path) -> None:
    hyperlex = [line.split("\t") for line in (data / "words" / "hyperlex.tsv").read_text().splitlines()[1:]]
    related = {
        "WordNet": [(*case[:2], case.relation) for case in cases(data, "test")],
        "HyperLex": [(u, v, HYPERLEX[name.rstrip("-1234")]) for u, v, _, name, *_ in hyperlex if in_starter((u, v))],
    }
    phrases = [*itertools.chain(*(public_cases(data / "phrases" / f"{name}.tsv") for name in ("sv", "vo", "svo")))]
    sets = {
        "everyday": [row.cells[:3] for row in iter_pairs(EVERYDAY)],
        **{name: [(u, v, OUTCOME_OF.get(r, "unrelated")) for u, v, r in chosen] for name, chosen in related.items()},
        "BiBLESS": public_cases(data / "words" / "bibless.tsv"),
        "entailing phrases": [case for case in phrases if case[-1] == "entails"],
        "shuffled phrases": [case for case in phrases if case[-1] == "unrelated"],
    }
    header = ["pairs", "judge", "right", "wrong", "unsure", "right when sure", "mean probability"]
    report("Entails, is entailed by, or unrelated", header, itertools.chain(*itertools.starmap(tally, sets.items())))
    confusions("HyperLex", related["HyperLex"])


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
