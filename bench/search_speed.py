"""Top-10 search for 1,000 random queries, against libraries that rank by float32 dot product."""

import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import similaripy
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

import featurealg as fa
from bench.common import best_seconds, corpus_space, parser, report, seconds

QUERIES, K = 1_000, 10


def plain_scipy(queries: sparse.csr_array, columns: sparse.csr_array) -> list[np.ndarray]:
    blocks = ((queries[start : start + 100] @ columns).toarray() for start in range(0, queries.shape[0], 100))
    return [np.argpartition(block, -K, axis=1)[:, -K:] for block in blocks]


def megabytes(space: fa.Space) -> float:
    return sum(array.nbytes for array in (space.matrix.data, space.matrix.indices, space.matrix.indptr)) / 1e6


def index_megabytes(space: fa.Space, queries: np.ndarray) -> float:
    """Return the peak memory of an index that has served every kind of posting, ranks included."""
    fresh = fa.Space(space.matrix)
    tracemalloc.start()
    index = fa.Index(fresh)
    index.broader(queries, threads=1)
    index.narrower(queries, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main(data: Path) -> None:
    space, random = corpus_space(data), np.random.default_rng(0)
    rows = random.choice(np.flatnonzero(space.support_sizes), QUERIES, replace=False)
    single = sparse.csr_matrix(space.matrix.astype(np.float32))
    queries, columns = single[rows], single.T.tocsr()
    peers = {
        "similaripy": partial(similaripy.dot_product, queries, columns, k=K, num_threads=1, verbose=False),
        "sparse_dot_topn": partial(sp_matmul_topn, queries, columns, top_n=K, n_threads=1),
        "scipy": partial(plain_scipy, queries, columns),
    }
    times = best_seconds(peers, 2)
    report(f"Peers, one thread, on {space}", ["peer", "s"], times.items())

    index, table = fa.Index(space), []
    fa.Index(space.select(rows)).broader([0])  # Loads the kernels.
    first = seconds(partial(index.broader, rows[:1], threads=1))
    for measure in fa.MEASURES:
        sides = {side: partial(getattr(index, side), rows, measure, k=K, threads=1) for side in ("broader", "narrower")}
        for search in sides.values():
            search.func(rows[:1], measure)
        table.append([measure, *(taken / min(times.values()) for taken in best_seconds(sides, 2).values())])
    report("Time as a multiple of the fastest peer's", ["measure", "broader", "narrower"], table)

    threads = best_seconds({n: partial(index.broader, rows, "apinc", threads=n) for n in (1, 2)}, 3)
    tenth = space.select(random.choice(len(space), len(space) // 10, replace=False))
    sized = {part: partial(fa.Index(part).broader, space.matrix[rows], "apinc", threads=1) for part in (tenth, space)}
    growth = best_seconds(sized, 3)
    memory = {part: index_megabytes(part, space.matrix[rows]) for part in sized}
    figures = {
        "first search: ranks and postings, s": first,
        "speed on two threads": threads[1] / threads[2],
        "peak memory of the index over the space's": memory[space] / megabytes(space),
        "time at ten times the rows": growth[space] / growth[tenth],
        "memory at ten times the rows": memory[space] / memory[tenth],
    }
    report("Index", ["figure", "value"], figures.items())


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
