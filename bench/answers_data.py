"""The question sets that the benchmarks of answer ranking share."""

import pickle
import random
import warnings
from pathlib import Path

from bench.common import cache_folder
from featurealg import FeatureAlgWarning, qa


def shuffled(questions: list[qa.Question]) -> list[qa.Question]:
    """Return the questions with their candidates in random order. In both data sets, the order gives answers away."""
    generator, mixed = random.Random(0), []
    for question in questions:
        pairs = generator.sample(list(zip(question.candidates, question.labels, strict=True)), len(question.labels))
        mixed.append(qa.Question(question.text, [text for text, _ in pairs], [y for _, y in pairs], question.id))
    return mixed


def trecqa(data: Path, part: str) -> list[qa.Question]:
    with warnings.catch_warnings(action="ignore", category=FeatureAlgWarning):  # One question has no candidates.
        return shuffled(qa.read(data / "qa" / f"trecqa-{part}.xml"))


def wikiqa(data: Path, part: str) -> list[qa.Question]:
    """Return a part of WikiQA, which is parsed once and then kept."""
    source = next((data / "qa").glob(f"wikiqa-{part}.tsv*"))
    cache = cache_folder(data) / f"wikiqa-{part}-{source.stat().st_size}.pickle"
    if not cache.exists():
        cache.write_bytes(pickle.dumps(qa.parse(qa.read(source))))
    return shuffled(pickle.loads(cache.read_bytes()))
