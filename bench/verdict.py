"""How often the verdict is right, with WordNet and by the starter's models alone.

The public sets were drawn from WordNet in part, so only the rows without it are findings about corpora.
"""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import featurealg as fa
from bench.common import parser, report
from featurealg.entailer.corpus_verdict import starter_entailer
from featurealg.entailer.verdict import WordJudge

ENTAILS, IS_ENTAILED, UNRELATED = "entails", "is entailed by", "unrelated"
OUTCOME_OF = {"hyper": ENTAILS, "hyp": ENTAILS, "syn": ENTAILS, "rhyper": IS_ENTAILED, "r-hyp": IS_ENTAILED}
#: A premise, a hypothesis, and the right verdict.
Case = tuple[str, str, str]


def rows(path: Path) -> list[dict[str, str]]:
    with open(path, encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def word_cases(table: list[dict[str, str]], relation: str) -> list[Case]:
    names = (row[relation].lower().rstrip("-1234") for row in table)
    return [
        (row["word1"], row["word2"], OUTCOME_OF.get(name, UNRELATED)) for row, name in zip(table, names, strict=True)
    ]


def sets_of(data: Path) -> dict[str, list[Case]]:
    hyperlex = [row for row in rows(data / "words" / "hyperlex.tsv") if row["fold"] == "test"]
    phrases = [row for name in ("sv", "vo", "svo") for row in rows(data / "phrases" / f"{name}.tsv")]
    tested = [(row["premise"], row["hypothesis"], row["relation"]) for row in phrases if row["fold"] == "test"]
    everyday = rows(Path(__file__).parent / "everyday_pairs.tsv")
    return {
        "everyday": [(row["premise"], row["hypothesis"], row["verdict"]) for row in everyday],
        "ROOT09, validation": word_cases(rows(data / "words" / "root09.tsv"), "relation"),
        "BiBLESS": word_cases(rows(data / "words" / "bibless.tsv"), "relation"),
        "HyperLex, test": word_cases(hyperlex, "label"),
        "HyperLex, test: sisters and opposites": word_cases(
            [r for r in hyperlex if r["label"] in ("cohyp", "ant")], "label"
        ),
        "entailing phrases": [(u, v, ENTAILS) for u, v, name in tested if name not in ("reversed", "shuffled")],
        "shuffled phrases": [(u, v, UNRELATED) for u, v, name in tested if name == "shuffled"],
    }


def figures(name: str, cases: list[Case], judges: dict[str, WordJudge]) -> Iterator[list[object]]:
    for grounds, judge in judges.items():
        counts = Counter((verdict_of(judge, u, v), expected) for u, v, expected in cases)

        def total(said: str | None = None, expected: str | None = None, counts: Counter = counts) -> int:
            return sum(n for pair, n in counts.items() if said in (None, pair[0]) and expected in (None, pair[1]))

        right, hits = (
            sum(total(outcome, outcome) for outcome in (ENTAILS, IS_ENTAILED, UNRELATED)),
            total(ENTAILS, ENTAILS),
        )
        unsure, unknown, claimed = total("unsure"), total("unknown"), total(ENTAILS)
        quality = [hits / claimed, 2 * hits / (claimed + total(None, ENTAILS))] if hits else [None, None]
        yield [name, grounds, right, len(cases) - right - unsure - unknown, unsure, unknown, *quality]


def verdict_of(judge: WordJudge, premise: str, hypothesis: str) -> str:
    try:
        return judge.explain(premise, hypothesis).verdict
    except fa.UnknownWordError:
        return "unknown"


def main(data: Path, entailer_alone: bool) -> None:
    judges = {"WordNet and corpus": WordJudge(fa.starter(), fa.wordnet()), "corpus only": WordJudge(fa.starter(), None)}
    if entailer_alone:
        judges = {"entailer only": WordJudge(starter_entailer(fa.starter()), None)}
    header = ["pairs", "grounds", "right", "wrong", "unsure", "unknown", 'precision of "entails"', "its F1"]
    table = [row for name, cases in sets_of(data).items() for row in figures(name, cases, judges)]
    report("Entails, is entailed by, or unrelated", header, table)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--entailer-alone", action="store_true", help="leave out the model of relations too")
    main(**vars(arguments.parse_args()))
