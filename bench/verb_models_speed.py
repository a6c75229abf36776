"""Fit each verb model on every clause and score its phrase set: time and peak memory, each in its own process."""

import multiprocessing
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import featurealg as fa
from bench import common
from featurealg.formats.clauses import Clause
from featurealg.formats.pairs import read_pairs
from featurealg.phrases.verbs import KINDS

MOST_GIGABYTES = 4


def measure(data: Path, clauses: list[Clause], kind: str, pattern: str) -> list[object]:
    warnings.simplefilter("ignore", fa.EmptyPremiseWarning)
    space, pairs = common.corpus_space(data), read_pairs(data / "phrases" / f"{pattern}.tsv").pairs
    if (kind, pattern) == ("relational", "svo"):
        space = fa.top_contexts(space, 2000, skip=50)
    start = time.perf_counter()
    model = fa.VerbModel(space, clauses, kind, pattern=pattern)
    fitted = time.perf_counter()
    scores = fa.score_pairs(space, pairs, "apinc", compose=model, unknown="nan")
    seconds = [fitted - start, time.perf_counter() - fitted]
    known = int(np.count_nonzero(~np.isnan(scores)))
    peak = common.peak_gigabytes()
    return [kind, pattern, space.shape[1], len(pairs), known, *seconds, peak, peak / MOST_GIGABYTES]


def main(data: Path) -> None:
    common.corpus_space(data)
    verbs = fa.read_clauses(data / "parsed" / "clauses.tsv.xz")
    adjectives = fa.read_clauses(data / "parsed" / "enwiki-00.conllu.xz", adjectives=True)  # The table has none.
    models = [
        (adjectives if pattern == "an" else verbs, kind, pattern)
        for kind, patterns in KINDS.items()
        for pattern in patterns
        if kind != "verb_only"
    ]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = [pool.submit(measure, data, *model).result() for model in models]
    header = ["kind", "pattern", "contexts", "pairs", "scored", "fit s", "score s", "peak GB", "of target"]
    common.report(f"Verb models with apinc (target: under {MOST_GIGABYTES} GB)", header, rows)


if __name__ == "__main__":
    main(common.parser(__doc__).parse_args().data)
