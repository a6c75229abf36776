"""`reduce` against plain Python on real baskets, and its growth with the number of rows. CPU time, one thread."""

import functools
import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

import featurealg as fa
from bench.baskets import zipf_baskets
from bench.common import parser, report


def maximal_by_posting_sets(baskets: list[list[int]]) -> list[int]:
    """The peer: take the largest basket first, and keep one if the posting sets of its items have nothing in common."""
    postings: dict[int, set[int]] = defaultdict(set)
    kept = []
    for row in sorted(range(len(baskets)), key=lambda row: -len(baskets[row])):
        if not set.intersection(*sorted((postings[item] for item in baskets[row]), key=len)):
            kept.append(row)
            for item in baskets[row]:
                postings[item].add(row)
    return sorted(kept)


def cpu_seconds(rivals: Mapping[str, Callable[[], object]], repeats: int) -> list[float]:
    """Return each rival's least CPU time. They take turns, so that a noisy spell falls on all alike."""
    times = np.empty((repeats, len(rivals)))
    for repeat, (at, work) in itertools.product(range(repeats), enumerate(rivals.values())):
        start = time.process_time()
        work()
        times[repeat, at] = time.process_time() - start
    return list(times.min(axis=0).tolist())


def against_python(name: str, space: fa.Space) -> list[object]:
    baskets = [basket.tolist() for basket in np.split(space.matrix.indices, space.matrix.indptr[1:-1])]
    stays = np.flatnonzero(fa.reduce(space, threads=1).stays).tolist()
    assert stays == maximal_by_posting_sets(baskets), name
    rivals = {"ours": lambda: fa.reduce(space, threads=1), "peer": lambda: maximal_by_posting_sets(baskets)}
    ours, peer = cpu_seconds(rivals, 3)
    return [name, len(space), len(stays), ours, peer, peer / ours]


def growth(name: str, make: Callable[[int], fa.Space], threshold: float) -> list[object]:
    rivals = {str(rows): functools.partial(fa.reduce, make(rows), threshold, threads=1) for rows in (10**5, 10**6)}
    small, large = cpu_seconds(rivals, 5)
    return [name, threshold, small, large, large / small]


def main() -> None:
    sets = parser(__doc__).parse_args().data / "sets"
    retail = fa.load(sets / "retail.dat.xz")
    spaces = {
        "retail, the first 77,000": retail.select(np.arange(77_000)),
        "retail": retail,
        "mushroom": fa.load(sets / "mushroom.dat.xz"),
        "Reactome": fa.load(sets / "ReactomePathways.gmt"),
    }
    header = ["sets", "rows", "maximal", "reduce, s", "Python, s", "speed-up"]
    report("At threshold 1", header, itertools.starmap(against_python, spaces.items()))
    shapes = [
        ("15 of 50,000 items", zipf_baskets, 1.0),
        ("9 of 16,000 items", functools.partial(zipf_baskets, items=16_000, size=9), 1.0),
        ("15 of 50,000 items", zipf_baskets, 0.8),
    ]
    header = ["Zipf baskets", "threshold", "100,000, s", "1,000,000, s", "ratio"]
    report("Ten times the rows", header, itertools.starmap(growth, shapes))


if __name__ == "__main__":
    main()
