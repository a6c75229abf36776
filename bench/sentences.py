"""The reasoner's accuracy, and its time against the parser's. `python -m bench.sentences DATA [--model NAME]`

The rules were written with three quarters of each set's errors in view, so only the other quarter is scored here.
`fresh_sentences.tsv` is model-labelled, and was written without sight of the code: mend no rule to suit it.
"""

import argparse
import csv
import random
import re
import time
import zlib
from pathlib import Path

import numpy as np

import featurealg as fa
from bench.noun_swaps import swap_pairs
from featurealg.english.spacy_model import pipeline
from featurealg.english.splitting import sentence_spans
from featurealg.runtime.display import text_table
from featurealg.sentences.judgment import LABELS
from featurealg.sentences.model import load_model

Pair = tuple[str, str, str]
#: The file of each set, and its columns of premise, hypothesis and label.
SETS = {
    "ProofWriter": ("proofwriter.tsv", 0, 1, 2),
    "ProntoQA": ("prontoqa.tsv", 0, 1, 2),
    "HANS": ("hans.tsv", 0, 1, 2),
    "MED": ("MED-half.tsv", 8, 9, 15),
    "SICK": ("SICK_train.txt", 1, 2, 4),
    "EQUATE's stress test": ("numbers.tsv", 0, 1, 2),
    "FraCaS": ("fracas.tsv", 0, 1, 2),
    "RTE-3": ("rte.tsv", 0, 1, 2),
    "GLUE diagnostics": ("diagnostics.tsv", 0, 1, 2),
    "SNLI": ("snli.tsv", 0, 1, 2),
    "MultiNLI": ("mnli.tsv", 0, 1, 2),
}
#: The most pairs of a set that a model is run on.
MODEL_PAIRS = 150


def read(path: Path, *columns: int) -> list[Pair]:
    with path.open(encoding="utf-8", newline="") as stream:
        quoting = csv.QUOTE_MINIMAL if path.suffix == ".tsv" and path.name[:3] not in ("MED", "fre") else csv.QUOTE_NONE
        _, *rows = csv.reader(stream, delimiter="\t", quoting=quoting)
    pairs = [(row[columns[0]], row[columns[1]], row[columns[2]].lower()) for row in rows]
    # MED's "neutral" covers contradiction too.
    return [
        (p, h, "non-entailment" if path.name[:3] == "MED" and label == "neutral" else label) for p, h, label in pairs
    ]


def unread_quarter(pairs: list[Pair]) -> list[Pair]:
    return [pair for pair in pairs if zlib.crc32(min(pair[:2]).encode()) % 4 == 0]


def accuracy(pairs: list[Pair], labels: list[str]) -> float:
    right = (
        label == gold or (gold == "non-entailment" and label != "entailment")
        for (*_, gold), label in zip(pairs, labels, strict=True)
    )
    return sum(right) / len(pairs)


def accuracies(sets: dict[str, list[Pair]]) -> str:
    rows, reasoners = [], (fa.Reasoner(strict=True), fa.Reasoner())
    for name, pairs in sets.items():
        strict, default = (reasoner.predict([pair[:2] for pair in pairs]).tolist() for reasoner in reasoners)
        said = [pair for pair, label in zip(pairs, default, strict=True) if label == "entailment"]
        precision = accuracy(said, ["entailment"] * len(said)) if said else None
        rows.append([name, len(pairs), accuracy(pairs, strict), accuracy(pairs, default), len(said), precision])
    return text_table(["accuracy", "pairs", "strict", "default", "yes", "right"], rows)


def with_model(sets: dict[str, list[Pair]], name: str) -> str:
    model, rows = load_model(name), []
    for title, pairs in sets.items():
        pairs = random.Random(0).sample(pairs, min(len(pairs), MODEL_PAIRS))
        sides = [pair[:2] for pair in pairs]
        chances = {re.sub(r"\s", "", "".join(side)): row for side, row in zip(sides, model(sides), strict=True)}
        reasoner = fa.Reasoner(
            model=lambda asked, known=chances: [known[re.sub(r"\s", "", "".join(side))] for side in asked]
        )
        alone = [LABELS[np.argmax(chances[re.sub(r"\s", "", "".join(side))])] for side in sides]
        rows.append([title, len(pairs), accuracy(pairs, alone), accuracy(pairs, reasoner.predict(sides).tolist())])
    mean = ["mean", None, *(float(np.mean([row[at] for row in rows])) for at in (2, 3))]
    return text_table(["accuracy", "pairs", "model alone", "behind the rules"], [*rows, mean])


def real_sentences(sets: dict[str, list[Pair]]) -> str:
    """Real sentences against themselves, and against themselves with a number changed or a "not" added."""
    names = ("RTE-3", "MultiNLI", "GLUE diagnostics", "EQUATE's stress test")
    texts = [pair[0] for name in names for pair in sets[name]]
    real = sorted({text[start:end] for text in texts for start, end in sentence_spans(text)})
    changes = {
        "itself": [(text, text) for text in real],
        "another number": [(text, re.sub(r"\d", lambda digit: "78"[digit[0] == "7"], text, count=1)) for text in real],
        'with "not"': [(text, re.sub(r"\b(is|was|are|were|will)\b", r"\1 not", text, count=1)) for text in real],
    }
    reasoner, rows = fa.Reasoner(), []
    for name, pairs in changes.items():
        pairs = [pair for pair in pairs if (pair[0] == pair[1]) == (name == "itself")]
        forward, backward = (reasoner.predict([pair[::step] for pair in pairs]) == "entailment" for step in (1, -1))
        rows.append([name, len(pairs), float(np.mean(forward & backward))])
    return text_table(["a real sentence and", "pairs", "said to be equivalent"], rows)


def times(sets: dict[str, list[Pair]]) -> str:
    """CPU time of `predict`, parsing included, against spaCy's model on each distinct sentence."""
    rows = []
    list(pipeline().pipe(["The model is loaded."]))
    for name in ("MED", "SICK"):
        sides, reasoner, seconds = [pair[:2] for pair in sets[name]], fa.Reasoner(), []
        texts = sorted({text for side in sides for text in side}, key=len)
        works = (list, pipeline().pipe(texts, batch_size=64)), (reasoner.read, texts), (reasoner.predict, sides)
        for work, given in works:
            start = time.process_time()
            work(given)
            seconds.append(time.process_time() - start)
        rows.append([name, len(sides), *seconds, seconds[2] / seconds[0], sum(seconds[1:]) / seconds[0]])
    return text_table(["CPU seconds", "pairs", "spaCy", "our parse", "reasoning", "reasoning / spaCy", "both"], rows)


def main(data: Path, model: str | None) -> None:
    sets = {name: unread_quarter(read(data / "sentences" / file, *columns)) for name, (file, *columns) in SETS.items()}
    sets["One noun swapped"] = swap_pairs()
    if model:
        return print(with_model({name: pairs for name, pairs in sets.items() if name != "HANS"}, model))
    fresh = read(Path(__file__).with_name("fresh_sentences.tsv"), 0, 1, 2)
    traps, proofs = ([pair for pair in fresh if (pair[2] == "non-entailment") == is_trap] for is_trap in (True, False))
    trial = read(data / "sentences/SICK_trial.txt", 1, 2, 4)
    print(times(sets), real_sentences(sets), sep="\n\n", end="\n\n")
    return print(accuracies({"Fresh traps": traps, "Fresh plain proofs": proofs, **sets, "SICK's trial file": trial}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    main(**vars(parser.parse_args()))
