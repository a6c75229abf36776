"""spaCy's parses of the test sentences that the plain grammar does not cover.

`python -m tests.sentences.stored_parses` makes them again, from the tables of pairs beside it.
"""

import csv
import functools
from pathlib import Path

from featurealg.english import parsing
from featurealg.english.grammar import parse_plain
from featurealg.english.tokens import text_of, units
from featurealg.english.treebank import Word

HERE = Path(__file__).parent
PATH = HERE / "parses.tsv"


def pairs(name):
    with (HERE / name).open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


@functools.cache
def _stored():
    return dict(line.split("\t") for line in PATH.read_text("utf-8").splitlines())


def parsed(sentences):
    parses = []
    for tokens in sentences:
        rows = (word.split("/") for word in _stored()[text_of(tokens)].split())
        parses.append(
            [Word(t.text, t.is_spaced, tag, int(head), to) for t, (tag, head, to) in zip(tokens, rows, strict=True)]
        )
    return parses


if __name__ == "__main__":
    rows = pairs("traps.tsv") + pairs("proofs.tsv")
    found = (each for row in rows for side in ("premise", "hypothesis") for each in parsing.sentences_of(row[side]))
    hard = {
        text_of(s.tokens): s.tokens for s in found if not s.fault and not parse_plain([u[2] for u in units(s.tokens)])
    }
    spelled = (
        " ".join(f"{w.tag}/{w.head}/{w.relation}" for w in words) for words in parsing._by_spacy(list(hard.values()))
    )
    PATH.write_text("".join(sorted(f"{text}\t{parse}\n" for text, parse in zip(hard, spelled, strict=True))), "utf-8")
