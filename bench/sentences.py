"""The reasoner against its baselines, and its time against the parser's. `python -m bench.sentences DATA`

DATA holds sentences/MED-half.tsv and sentences/SICK_trial.txt. The rules were written with SICK's training file and
three quarters of MED-half in view, so only the rest is scored here.
"""

import sys
import time
import zlib
from pathlib import Path

import numpy as np

import featurealg as fa
from bench import sentence_pairs
from featurealg import evaluation
from featurealg.english.spacy_model import pipeline
from featurealg.formats.pairs import PairTable, read_pairs
from featurealg.runtime.display import text_table

SYSTEMS = ("majority", "word_overlap", "add/apinc", "starter", "strict", "reasoner")


def unread_quarter(table: PairTable) -> PairTable:
    """Return a fixed quarter of the pairs. Those that share a sentence fall on one side."""
    leaders: dict[str, str] = {}

    def leader(sentence: str) -> str:
        while leaders.setdefault(sentence, sentence) != sentence:
            sentence = leaders[sentence]
        return sentence

    for pair in table.pairs:
        first, second = sorted(map(leader, pair))
        leaders[second] = first
    return table.take(np.array([zlib.crc32(leader(premise).encode()) % 4 == 0 for premise, _ in table.pairs]))


def written(pairs: list[sentence_pairs.Pair]) -> PairTable:
    classes = np.array([pair.label for pair in pairs])
    return PairTable([pair[:2] for pair in pairs], classes == "entailment", classes=classes)


def accuracies(tables: dict[str, PairTable]) -> str:
    wordnet = fa.wordnet()
    reasoners = {
        "starter": fa.Reasoner(),
        "strict": fa.Reasoner(taxonomy=wordnet, strict=True),
        "reasoner": fa.Reasoner(taxonomy=wordnet),
    }
    rows = []
    for name, table in tables.items():
        report = evaluation.evaluate(fa.starter(), table, scorers=reasoners)
        rows.append([name, len(table), *(report[system]["accuracy"].value for system in SYSTEMS)])
        if name == "SICK trial":
            shares = (report[system]["non_neutral_precision"].value for system in SYSTEMS)
            rows.append(["  non-neutral answers that are right", None, *shares])
    return text_table(["accuracy", "pairs", *SYSTEMS], rows)


def seconds(pairs: list[tuple[str, str]]) -> list[float]:
    """Return the CPU time of spaCy on each distinct sentence, of its tagger and parser alone, and of `predict`."""
    texts = sorted({text for pair in pairs for text in pair}, key=len)
    works = (
        lambda: list(pipeline().pipe(texts, batch_size=64)),
        lambda: list(pipeline().pipe(texts, batch_size=64, disable=["ner", "attribute_ruler", "lemmatizer"])),
        lambda: fa.Reasoner(taxonomy=fa.wordnet()).predict(pairs),
    )
    times = []
    for work in works:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return times


def main(data: Path) -> None:
    med, sick = (read_pairs(data / "sentences" / name) for name in ("MED-half.tsv", "SICK_trial.txt"))
    list(pipeline().pipe(["The model is loaded."]))
    rows = []
    for name, table in (("MED-half", med), ("SICK train", read_pairs(data / "sentences/SICK_train.txt"))):
        whole, used, total = seconds(list(table.pairs))
        rows.append([name, len(table), whole, used, total, (total - used) / whole, (total - used) / used])
    print(text_table(["CPU seconds", "pairs", "spaCy", "its parser", "predict", "rest / spaCy", "rest / parser"], rows))
    tables = {
        "MED, a quarter": unread_quarter(med),
        "SICK trial": sick,
        "noun swaps": written(sentence_pairs.swap_pairs(sentence_pairs.KINDS, sentence_pairs.FRAMES)),
        "roles": written(sentence_pairs.role_pairs(sentence_pairs.ROLES)),
        "noun swaps, held out": written(
            sentence_pairs.swap_pairs(sentence_pairs.HELD_OUT_KINDS, sentence_pairs.HELD_OUT_FRAMES)
        ),
        "roles, held out": written(sentence_pairs.role_pairs(sentence_pairs.HELD_OUT_ROLES)),
    }
    print(accuracies(tables))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
