"""Top-10 search in the corpus space, against libraries that rank by float32 dot product.

`bench.short_rows_speed` has the same for baskets.
"""

import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import similaripy
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

import featurealg as fa
from bench.common import best_seconds, corpus_space, parser, report, seconds
from featurealg.runtime.jit import compiling

QUERIES, K = 1_000, 10
#: The table of all measures takes this many of the queries, to be done in a minute.
FEWER_QUERIES = 200


def peers(space: fa.Space, rows: np.ndarray) -> dict[str, Callable[[], object]]:
    single = sparse.csr_matrix(space.matrix.astype(np.float32))
    queries, columns = single[rows], single.T.tocsr()
    return {
        "similaripy": partial(similaripy.dot_product, queries, columns, k=K, num_threads=1, verbose=False),
        "sparse_dot_topn": partial(sp_matmul_topn, queries, columns, top_n=K, n_threads=1),
    }


def against_peer(index: fa.Index, rows: np.ndarray, peer: Callable[[], object], measure: str) -> list[object]:
    """Return a measure's time each way over the peer's, and what a second thread gives."""
    rivals = {"peer": peer}
    for search in (index.broader, index.narrower):
        search(rows[:1], measure)
        rivals |= {f"{search.__name__} {n}": partial(search, rows, measure, k=K, threads=n) for n in (1, 2)}
    times = best_seconds(rivals, 2)
    ones, twos = ([times[f"{way} {n}"] for way in ("broader", "narrower")] for n in (1, 2))
    return [measure, *(one / times["peer"] for one in ones), *np.divide(ones, twos).tolist()]


def index_memory(space: fa.Space, rows: np.ndarray) -> float:
    """Return the peak memory of an index that has served the default measure both ways, over the space's."""
    fresh = fa.Space(space.matrix)
    tracemalloc.start()
    index = fa.Index(fresh)
    index.broader(rows, threads=1)
    index.narrower(rows, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / sum(array.nbytes for array in (space.matrix.data, space.matrix.indices, space.matrix.indptr))


def building_and_loading(space: fa.Space, row: int) -> dict[str, float]:
    """Time the first answer of a new index and of a stored one, whose file is in the page cache."""
    index = fa.Index(fa.Space(space.matrix, space.words, space.features))
    built = seconds(lambda: index.broader(row, threads=1))
    with tempfile.TemporaryDirectory() as folder:
        index.save(path := Path(folder, "index"))
        loaded = best_seconds({"load": lambda: fa.Index.load(path).broader(row, threads=1)}, 3)["load"]
    return {"building the index, to its first answer, s": built, "loading it, as a share of that": loaded / built}


HEADER = ["measure", "broader", "narrower", "broader, speed on two threads", "narrower, the same"]


@compiling("always")
def main(data: Path) -> None:
    space, random = corpus_space(data), np.random.default_rng(0)
    rows = random.choice(np.flatnonzero(space.support_sizes), QUERIES, replace=False)
    index, rivals = fa.Index(space), peers(space, rows)
    report(f"Peers, {QUERIES:,} queries on one thread, in {space}", ["peer", "s"], best_seconds(rivals, 1).items())
    report("Time as a multiple of similaripy's", HEADER, [against_peer(index, rows, rivals["similaripy"], "bal_apinc")])

    fewer, table = rows[:FEWER_QUERIES], []
    peer = peers(space, fewer)["similaripy"]
    for measure in fa.MEASURES:
        sides = {search: partial(search, fewer, measure, k=K, threads=1) for search in (index.broader, index.narrower)}
        for search in sides:
            search(rows[:1], measure)
        times = best_seconds({**sides, "peer": peer}, 2)
        table.append([measure, *(times[search] / times["peer"] for search in sides)])
    report(f"The same for every measure, on {FEWER_QUERIES} queries", HEADER[:3], table)

    figures = building_and_loading(space, int(rows[0]))
    figures["peak memory of the index over the space's"] = index_memory(space, fewer)
    report("Index", ["figure", "value"], figures.items())


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
