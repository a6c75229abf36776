"""Counting patterns and dependencies, and a corpus on one line, each against plain window counts.

Each count runs in a new process, so that it has a peak of memory of its own.
"""

import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

import featurealg as fa
from bench.common import corpus_files, parser, peak_gigabytes, report

LONG_LINE_BYTES = 254_000_000


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float


def counted(files: list[Path], contexts: str, min_count: int) -> Run:
    start, cpu = time.perf_counter(), time.process_time()
    fa.count(files, contexts=contexts, min_count=min_count, lemmatize="en", threads=2)
    return Run(time.perf_counter() - start, time.process_time() - cpu, peak_gigabytes())


def alone(files: list[Path], contexts: str = "window", min_count: int = 20) -> Run:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(counted, files, contexts, min_count).result()


def repeated(text: bytes) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "text")).write_bytes(text * (times := LONG_LINE_BYTES // len(text)))
        return alone([path], min_count=20 * times)


def main(data: Path) -> None:
    files, parsed = corpus_files(data), [data / "parsed" / "enwiki-00.conllu.xz"]
    for contexts in ("window", "patterns"):
        alone(files[-1:], contexts)  # Compiles the kernels, if they are not cached.
    with xopen(files[0], "rb", threads=0) as stream:
        text = stream.read()
    pairs = {
        "patterns, against windows": (alone(files, "patterns"), alone(files)),
        "dependencies of one parsed file, against its windows as text": (alone(parsed, "dependency"), alone(files[:1])),
        "254 MB with no sentence end, against the same in lines": (
            repeated(text.translate(bytes.maketrans(b"\n.!?", b"    ")).replace("…".encode(), b" ")),
            repeated(text),
        ),
    }
    rows = ([name, *ours, *(a / b for a, b in zip(ours, peer, strict=True))] for name, (ours, peer) in pairs.items())
    report(
        "Counting lemmas on two threads", ["work", "s", "CPU s", "peak GB", "s ratio", "CPU ratio", "GB ratio"], rows
    )


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
