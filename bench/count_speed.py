"""Counting the corpus: against a plain script, at ten times the text, and on two Dask workers.

Each count runs in a new process, so that it has a peak of memory of its own and loads its own lemmas.
"""

import array
import functools
import multiprocessing
import os
import re
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import simplemma
from scipy import sparse
from xopen import xopen

import featurealg as fa
from bench.common import corpus_files, parser, peak_gigabytes, report

WINDOW, MIN_COUNT, CORES = 5, 20, 2
WORD = r"\w+(?:'\w+)*"


class Run(NamedTuple):
    words: int
    vocabulary: int
    nonzeros: int
    total: int
    seconds: float
    cpu_seconds: float
    gigabytes: float


def plain(files: list[Path], min_count: int) -> Run:
    """One pass with a regex and a cache of lemmas, then a COO matrix for each distance."""
    start, cpu = time.perf_counter(), time.process_time()
    numbers: dict[str, int] = defaultdict(lambda: len(numbers), {"": 0})  # 0 ends a sentence.
    find = re.compile(rf"""({WORD})|[.!?…]["')\]”»]*(?=\s)|\n""").findall

    @functools.cache
    def number(token: str) -> int:
        lemma = token and simplemma.lemmatize(token, "en").lower()
        return numbers[lemma if re.fullmatch(WORD, lemma) else token]

    stream = array.array("i")
    for file in files:
        with xopen(file, encoding="utf-8", threads=0) as lines:
            for line in lines:
                stream.extend(map(number, find(line.lower().replace("’", "'"))))
    tokens = np.asarray(stream)
    sentences, frequency = np.cumsum(tokens == 0, dtype=np.int32), np.bincount(tokens)
    frequency[0] = 0
    kept = frequency >= min_count
    rows = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)[tokens]
    counts = sparse.csr_array((kept.sum(), kept.sum()))
    for distance in range(1, WINDOW + 1):
        left, right = rows[:-distance], rows[distance:]
        near = (left >= 0) & (right >= 0) & (sentences[:-distance] == sentences[distance:])
        counts += sparse.coo_array((np.ones(near.sum()), (left[near], right[near])), shape=counts.shape).tocsr()
    counts += counts.T
    spent = time.perf_counter() - start, time.process_time() - cpu
    return Run(int(frequency[kept].sum()), counts.shape[0], counts.nnz, int(counts.sum()), *spent, peak_gigabytes())


def ours(files: list[Path], min_count: int, client: Any = None) -> Run:
    start, cpu = time.perf_counter(), time.process_time()
    space = fa.count(files, window=WINDOW, min_count=min_count, lemmatize="en", threads=CORES, client=client)
    spent = time.perf_counter() - start, time.process_time() - cpu
    size = int(space.statistics.frequency.sum()), len(space), space.matrix.nnz, int(space.matrix.sum())
    return Run(*size, *spent, peak_gigabytes())


def on_dask(files: list[Path], min_count: int) -> Run:
    """The time leaves out starting the cluster. The memory is the sum of the peaks of the client and the workers."""
    from distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=CORES, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        idle = sum(client.run(time.process_time).values())
        run = ours(files, min_count, client)
        cpu, peaks = sum(client.run(time.process_time).values()) - idle, list(client.run(peak_gigabytes).values())
    print(f"Peak GB on Dask: {run.gigabytes:.2f} for the client and scheduler, {max(peaks):.2f} for the larger worker.")
    return run._replace(cpu_seconds=run.cpu_seconds + cpu, gigabytes=run.gigabytes + sum(peaks))


def alone(count: Callable[[list[Path], int], Run], files: list[Path], min_count: int = MIN_COUNT) -> Run:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(count, files, min_count).result()


def main(data: Path) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    files = corpus_files(data)
    some = files[: max(1, round(len(files) / 10))]
    alone(ours, files[-1:])  # Compiles the kernels, if they are not cached.
    runs = {
        "the corpus": (whole := alone(ours, files)),
        "the corpus, two Dask workers": (dask := alone(on_dask, files)),
        "the corpus, plain script": (peer := alone(plain, files)),
        f"{len(some)} of its files": (part := alone(ours, some)),
        "those, ten times over": (tenfold := alone(ours, some * 10, MIN_COUNT * 10)),
    }
    header = ["text", "kept words", "vocabulary", "non-zeros", "sum of counts", "s", "CPU s", "peak GB"]
    report("Counting lemmas on two cores", header, ([name, *run] for name, run in runs.items()))
    growth = whole.words / part.words
    targets = [
        ["speed, times the plain script's", peer.seconds / whole.seconds, "at least 2"],
        ["peak GB", whole.gigabytes, "under 3"],
        [f"time, for {growth:.1f} times the text", whole.seconds / part.seconds, f"at most {growth:.1f}"],
        ["time, for the same text ten times", tenfold.seconds / part.seconds, "at most 10"],
        ["memory, for the same text ten times", tenfold.gigabytes / part.gigabytes, "about 1"],
        ["time on two Dask workers, times the local", dask.seconds / whole.seconds, "at most 1.5"],
    ]
    report("Targets", ["measure", "ours", "target"], targets)
    assert dask[:4] == whole[:4] and (tenfold.nonzeros, tenfold.total) == (part.nonzeros, 10 * part.total)
    # To `re`, a combining mark ends a word and ² is part of one, so the plain script differs by a hair.
    np.testing.assert_allclose(peer[:4], whole[:4], rtol=5e-3)


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
