"""Top-10 search in Zipf baskets of about 15 items: many queries against similaripy, and one against numpy."""

import argparse
from functools import partial

import numpy as np
from scipy import sparse

import featurealg as fa
from bench.baskets import zipf_baskets
from bench.common import best_seconds, report
from bench.search_speed import HEADER, K, against_peer, building_and_loading, index_memory, peers
from featurealg.runtime.jit import compiling

BASKETS, QUERIES = 200_000, 2_000
MANY_BASKETS, SINGLE_QUERIES = 1_000_000, 50


def weighted(space: fa.Space) -> fa.Space:
    matrix = space.matrix.copy()
    matrix.data = np.random.default_rng(0).lognormal(size=matrix.nnz)
    return fa.Space(matrix)


def numpy_count(columns: sparse.csc_array, features: np.ndarray) -> np.ndarray:
    lists = [columns.indices[columns.indptr[feature] : columns.indptr[feature + 1]] for feature in features]
    return np.bincount(np.concatenate(lists))


def single_queries(space: fa.Space) -> list[list[object]]:
    index, columns, rows = fa.Index(space), space.matrix.tocsc(), range(SINGLE_QUERIES)
    features = [space[row].support.columns for row in rows]
    rivals = {"numpy": lambda: [numpy_count(columns, query).size for query in features]}
    for measure in ("weeds_prec", "bal_apinc", "jaccard"):
        rivals[measure] = partial(lambda measure: [index.broader(row, measure, k=K) for row in rows], measure)
    times = best_seconds(rivals, 3)
    return [[name, 1000 * taken / len(rows), taken / times["numpy"]] for name, taken in times.items()]


@compiling("always")
def main(exponent: float) -> None:
    baskets = zipf_baskets(BASKETS, exponent=exponent)
    rows = np.random.default_rng(0).choice(BASKETS, QUERIES, replace=False)
    for name, space in {"binary": baskets, "weighted": weighted(baskets)}.items():
        index, peer = fa.Index(space), peers(space, rows)["similaripy"]
        table = [against_peer(index, rows, peer, measure) for measure in ("weeds_prec", "bal_apinc")]
        report(f"Time as a multiple of similaripy's: {QUERIES:,} queries in {BASKETS:,} {name} baskets", HEADER, table)
        print(f"Peak memory of the index over the space's: {index_memory(space, rows[:100]):.2f}")

    many = zipf_baskets(MANY_BASKETS, exponent=exponent)
    title = f"One query in {MANY_BASKETS:,} binary baskets"
    report(title, ["work", "ms", "over a numpy count of its postings"], single_queries(many))
    report("Their index", ["figure", "value"], building_and_loading(many, 0).items())


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", nargs="?", help="unused; taken so that every benchmark is called alike")
    arguments.add_argument("--exponent", type=float, default=0.8, help="of Zipf's law; higher gives longer postings")
    main(arguments.parse_args().exponent)
