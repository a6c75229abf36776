"""What the benchmarks share: the data folder, the corpus space, and timing against a peer."""

import argparse
import resource
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import featurealg as fa
from featurealg.runtime.display import text_table
from featurealg.runtime.jit import compiling

CACHE = Path(__file__).parent / ".cache"


def parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser that takes the data folder."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder with corpus/, parsed/, words/, phrases/ and qa/")
    return arguments


def corpus_files(data: Path) -> list[Path]:
    files = sorted((data / "corpus").glob("*.txt*"))
    if not files:
        sys.exit(f"{data / 'corpus'} holds no text files. See docs/benchmarks.md for the layout.")
    return files


def cache_folder(data: Path) -> Path:
    """Return a folder for what is derived from this corpus, told from others by its size."""
    folder = CACHE / str(sum(file.stat().st_size for file in corpus_files(data)))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cached_space(data: Path, name: str, make: Callable[[], fa.Space]) -> fa.Space:
    path = cache_folder(data) / f"{name}.npz"
    if not path.exists():
        fa.save(make(), path)
    return fa.load(path)


def corpus_counts(data: Path) -> fa.Space:
    """Return the counts of English lemmas seen 20 times or more, in a window of 5."""
    return cached_space(data, "counts", lambda: fa.count(corpus_files(data), window=5, min_count=20, lemmatize="en"))


def corpus_space(data: Path) -> fa.Space:
    """Return the PPMI of `corpus_counts`."""
    return cached_space(data, "ppmi", lambda: fa.ppmi(corpus_counts(data)))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_seconds(rivals: Mapping[str, Callable[[], object]], repeats: int = 5) -> dict[str, float]:
    """Return each rival's best time. They take turns, so that a noisy spell falls on all alike.

    These are warm times, so kernels are used from the first turn, as they would be in the end.
    """
    with compiling("always"):
        rounds = [{name: seconds(work) for name, work in rivals.items()} for _ in range(repeats)]
    return {name: min(times[name] for times in rounds) for name in rivals}


def peak_gigabytes() -> float:
    """Return the most memory that this process has held."""
    status = Path("/proc/self/status")
    if status.exists():  # Linux's ru_maxrss carries over from the parent.
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def report(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n{text_table(header, rows)}", flush=True)
