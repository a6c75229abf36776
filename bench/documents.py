"""Checking claims against SciFact's abstracts, and auditing real requirements: quality, time and memory.

Times are CPU seconds, first call included, so each part runs in a process of its own.
"""

import csv
import functools
import itertools
import json
import lzma
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

import featurealg as fa
from bench.common import parser, peak_gigabytes, report
from featurealg.documents.auditing import DEFAULT_THRESHOLD, candidate_pairs, judged_pairs
from featurealg.english.spacy_model import pipeline
from featurealg.sentences.model import LABELS, load_model

Result = TypeVar("Result")
CLAIMS, QUOTES, PLANTED, SMALL_LIST, PARSED_SAMPLE = 188, 300, 200, 120, 2000
PAIRS_PER_SET = 75
_SETS = (
    "MED-half.tsv",
    "SICK_train.txt",
    *map("{}.tsv".format, ["fracas", "snli", "mnli", "diagnostics", "hans", "rte"]),
)
_SET_COLUMNS = (
    ("premise", "hypothesis", "label"),
    ("sentence1", "sentence2", "gold_label"),
    ("sentence_A", "sentence_B", "entailment_judgment"),
)


class Claim(NamedTuple):
    text: str
    label: str
    #: Each evidence sentence, with its abstract's id.
    evidence: set[tuple[str, str]]


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def parse_seconds(sentences: Sequence[str]) -> float:
    """Return the time that spaCy's loaded pipeline would take for all the sentences, from a sample of them."""
    sample, parse = random.Random(0).sample(sentences, min(len(sentences), PARSED_SAMPLE)), pipeline().pipe
    return timed(lambda: sum(map(len, parse(sample))))[1] * len(sentences) / len(sample)


def abstracts(data: Path) -> dict[str, list[str]]:
    with lzma.open(data / "documents" / "scifact-abstracts.jsonl.xz", "rt", encoding="utf-8") as lines:
        return {row["id"]: [" ".join(text.split()) for text in row["sentences"]] for row in map(json.loads, lines)}


def claims(data: Path, sentences: dict[str, list[str]], held_out: bool) -> list[Claim]:
    """Return the claims that have evidence. Those on an abstract with an odd id are held out of every choice."""
    found, is_odd = dict[str, Claim](), dict[str, bool]()
    with open(data / "documents" / "scifact-claims.csv", encoding="utf-8") as lines:
        for row in csv.DictReader(lines):
            if name := row["evidence_doc_id"]:
                label = "entailment" if row["evidence_label"] == "SUPPORT" else "contradiction"
                claim = found.setdefault(row["claim"], Claim(row["claim"], label, set()))
                places = map(int, re.findall(r"\d+", row["evidence_sentences"]))
                claim.evidence.update((name, sentences[name][at]) for at in places)
                is_odd.setdefault(claim.text, int(name) % 2 == 1)
    return [claim for claim in found.values() if is_odd[claim.text] == held_out]


def requirements(data: Path) -> list[str]:
    with open(data / "documents" / "requirements.csv", encoding="utf-8") as lines:
        return list(dict.fromkeys(" ".join(row["Requirement"].split()) for row in csv.DictReader(lines)))


def has_evidence(claim: Claim, finding: fa.Finding) -> bool:
    return any((passage.document, passage.text) in claim.evidence for passage in finding.evidence[:5])


def check(data: Path, held_out: bool = True, model: str | None = None) -> None:
    sentences = abstracts(data)
    asked, texts = claims(data, sentences, held_out), {name: " ".join(each) for name, each in sentences.items()}
    reasoner = fa.Reasoner(model=model) if model else None
    documents, indexing = timed(lambda: fa.Documents(texts, reasoner=reasoner))
    findings, checking = timed(lambda: [documents.check(claim.text) for claim in asked[:CLAIMS]])
    memory = peak_gigabytes()
    findings += documents.check_all([claim.text for claim in asked[CLAIMS:]])
    every = list(itertools.chain(*sentences.values()))
    quotes = random.Random(1).sample([text for text in every if any(map(str.isalpha, text))], QUOTES)
    quoted = Counter(finding.outcome for finding in documents.check_all(quotes))
    judged = [(finding.label, claim.label) for finding, claim in zip(findings, asked, strict=True)]
    rows = [
        ("claims", len(asked)),
        ("evidence in the top five", sum(map(has_evidence, asked, findings)) / len(asked)),
        ("labeled rightly", sum(label == gold for label, gold in judged)),
        ("labeled wrongly", sum(label not in (gold, "neutral") for label, gold in judged)),
        ("disputed", sum(finding.outcome == "disputed" for finding in findings)),
        (f"share of {QUOTES} quoted sentences entailed", quoted["supported"] / QUOTES),
        ("seconds to index", indexing),
        (f"seconds to check {CLAIMS} claims, one by one", checking),
        ("both, over spaCy's time to parse", (indexing + checking) / parse_seconds(every)),
        ("peak GB", memory),
    ]
    report(f"SciFact, {len(every):,} sentences", ["figure", "value"], rows)


def audit(data: Path) -> None:
    originals = requirements(data)
    chosen = random.Random(0).sample([at for at, text in enumerate(originals) if _can_plant(text)], 2 * PLANTED)
    planted = [(at, "shall not", "contradicts") for at in chosen[:PLANTED]]
    planted += [(at, "must", "same") for at in chosen[PLANTED:]]
    texts = originals + [originals[at].replace(" shall ", f" {words} ", 1) for at, words, _ in planted]
    frame, seconds = timed(lambda: fa.Documents(texts).audit())
    memory, changed = peak_gigabytes(), frame[frame.first_text != frame.second_text]
    pairs = set(zip(changed["first"], changed["second"], changed.relation, strict=True))
    found = Counter(words for new, (at, words, kind) in enumerate(planted, len(originals)) if (at, new, kind) in pairs)
    unchanged = frame[(frame["first"] < len(originals)) & (frame["second"] < len(originals))]
    rows = [
        *((f'share of "{words}" found', found[words] / PLANTED) for words in ("shall not", "must")),
        *((f"{kind}, among the unchanged", int(count)) for kind, count in unchanged.relation.value_counts().items()),
        ("seconds", seconds),
        ("over spaCy's time to parse", seconds / parse_seconds(texts)),
        ("peak GB", memory),
    ]
    report(f"{len(originals):,} requirements, and {len(planted)} planted", ["figure", "value"], rows)
    for row in unchanged[unchanged.relation == "contradicts"].itertuples():
        print(f"\n{row.first}: {row.first_text}\n{row.second}: {row.second_text}")


def _can_plant(text: str) -> bool:
    return " shall " in text and not re.search(r"shall (?:not|never)\b", text)


def misses(data: Path) -> None:
    """Compare the audit with judging every pair: on a run of requirements, and on captions, which overlap more."""
    with open(data / "sentences" / "SICK_trial.txt", encoding="utf-8") as lines:
        captions = [text for row in list(csv.reader(lines, delimiter="\t"))[1:] for text in row[1:3]]
    rows = []
    for name, texts in {"requirements": requirements(data), "SICK's captions": captions}.items():
        distinct = list(dict.fromkeys(passage.text for passage in fa.Documents(texts[: 2 * SMALL_LIST]).passages))
        documents = fa.Documents(distinct[:SMALL_LIST])
        pairs = list(itertools.combinations((passage.text for passage in documents.passages), 2))
        related = {frozenset(found[:2]) for found in judged_pairs(pairs, documents.reasoner)}
        totals: list[int] = []
        frame = documents.audit(progress=lambda _, total, totals=totals: totals.append(total))
        found = set(map(frozenset, zip(frame.first_text, frame.second_text, strict=True)))
        rows.append((name, len(pairs), max(totals, default=0), len(related), len(related - found)))
    report(f"Lists of {SMALL_LIST}", ["list", "pairs", "candidates", "related pairs", "missed"], rows)


def _tenfold(texts: Sequence[str]) -> list[str]:
    """Return the texts, and nine copies in which each word that is rare among them is spelled another way."""
    counts = Counter(word for text in texts for word in set(re.findall(r"[a-z]{4,}", text.lower())))

    def respelled(text: str, ending: str) -> str:
        return re.sub(
            r"[A-Za-z]{4,}", lambda word: word[0] + ending * (counts[word[0].lower()] < len(texts) / 50), text
        )

    return [*texts, *(respelled(text, f"{letter}o") for letter in "bdfgklmpv" for text in texts)]


def check_tenfold(data: Path) -> None:
    sentences = abstracts(data)
    texts, asked = _tenfold(list(map(" ".join, sentences.values()))), claims(data, sentences, True)[:CLAIMS]
    documents, indexing = timed(lambda: fa.Documents(texts))
    _, checking = timed(lambda: [documents.check(claim.text) for claim in asked])
    header = ["sentences", "seconds to index", f"to check {CLAIMS} claims", "peak GB"]
    report("Ten times the abstracts", header, [(len(documents), indexing, checking, peak_gigabytes())])


def audit_tenfold(data: Path) -> None:
    """Index and join it all. Judging takes minutes, so it is timed on the first tenth of the pairs."""
    texts = _tenfold(requirements(data))
    documents, indexing = timed(lambda: fa.Documents(texts))
    rows = np.array(sorted({passage.text: row for row, passage in enumerate(documents.passages)}.values()))
    pairs, joining = timed(lambda: candidate_pairs(documents._index, rows, DEFAULT_THRESHOLD))
    tenth = [(documents.passages[a].text, documents.passages[b].text) for a, b in pairs[: len(pairs) // 10]]
    _, judging = timed(lambda: list(judged_pairs(tenth, documents.reasoner)))
    header = ["requirements", "candidate pairs", "seconds to index and join", "to judge a tenth", "peak GB"]
    row = (len(texts), len(pairs), indexing + joining, judging, peak_gigabytes())
    report("Ten times the requirements", header, [row])


def models(data: Path) -> None:
    """Compare the recommended model with two others, with no logic in front. It needs the neural extra."""
    pairs, allowed = [], []
    for name in _SETS:
        with open(data / "sentences" / name, encoding="utf-8") as lines:
            rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
        columns = next(names for names in _SET_COLUMNS if names[0] in rows[0])
        is_two_way = not any(row[columns[2]].lower() == "contradiction" for row in rows)
        random.Random(0).shuffle(rows)
        for premise, hypothesis, label in ([row[column] for column in columns] for row in rows[:PAIRS_PER_SET]):
            pairs.append((premise, hypothesis))
            allowed.append(LABELS[1:] if is_two_way and label != "entailment" else [label.lower()])
    results = []
    for name in ("nli-deberta-v3-xsmall", "nli-deberta-v3-small", "nli-MiniLM2-L6-H768"):
        chances, seconds = timed(functools.partial(load_model(f"cross-encoder/{name}"), pairs))
        right = sum(LABELS[at] in labels for at, labels in zip(chances.argmax(1), allowed, strict=True))
        results.append((name, right / len(pairs), seconds))
    report(f"{len(pairs)} pairs", ["model", "accuracy", "seconds"], results)


PARTS = {"check": check, "audit": audit, "misses": misses, "check-10x": check_tenfold, "audit-10x": audit_tenfold}


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--part", choices=[*PARTS, "models"], help="run only this")
    arguments.add_argument("--training", action="store_true", help="check the claims that choices were made on")
    arguments.add_argument("--model", help="check with this model behind the rules")
    given = arguments.parse_args()
    if given.part == "check":
        check(given.data, not given.training, given.model)
    elif given.part == "models":
        models(given.data)
    elif given.part:
        PARTS[given.part](given.data)
    else:
        for part in PARTS:
            subprocess.run([sys.executable, "-m", "bench.documents", *sys.argv[1:], "--part", part], check=True)


if __name__ == "__main__":
    main()
