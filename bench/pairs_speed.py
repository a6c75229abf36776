"""Scoring 100,000 random pairs of rows, against scipy's dot products of the same pairs."""

import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import featurealg as fa
from bench.common import best_seconds, corpus_space, parser, report, seconds
from featurealg.runtime.jit import compiling

PAIRS = 100_000
MEASURES = ("weeds_prec", "clarke_de", "apinc", "bal_apinc", "sapinc", "sbal_apinc")


def weighted_dice(u: Any, v: Any) -> float:
    total = 0.0
    for at in range(len(u.shared)):
        total += min(u.shared[at], v.shared[at])
    return 2 * total / (u.total + v.total) if total else 0.0


def scipy_dots(matrix: sparse.csr_array, pairs: np.ndarray, chunk: int) -> np.ndarray:
    blocks = np.array_split(pairs, len(pairs) // chunk)
    return np.concatenate([matrix[block[:, 0]].multiply(matrix[block[:, 1]]).sum(1) for block in blocks])


def main(data: Path) -> None:
    space = corpus_space(data)
    pairs = np.random.default_rng(0).integers(len(space), size=(PAIRS, 2))
    nonzeros = space.support_sizes[pairs].sum()
    peers = {chunk: partial(scipy_dots, space.matrix, pairs, chunk) for chunk in (500, 2_000, 10_000)}
    times = best_seconds(peers, 2)
    peer = peers[min(times, key=times.get)]
    rows = []
    start = time.perf_counter()
    dice = fa.measure(weighted_dice)
    print(f"Compiling a user's measure took {time.perf_counter() - start:.2f} s.")
    for measure in (*map(fa.MEASURES.get, MEASURES), dice):
        score = partial(fa.score_pairs, space, pairs, measure)
        first = min(
            seconds(partial(fa.score_pairs, fa.Space(space.matrix), pairs, measure, threads=1)) for _ in range(2)
        )
        best = best_seconds({"scipy": peer, 1: partial(score, threads=1), 2: partial(score, threads=2)}, 7)
        rows.append([measure.name, best["scipy"] / best[1], best[1] / best[2], best[1], first / best["scipy"]])
    header = ["measure", "times scipy's speed", "two threads", "warm s", "first call over scipy's time"]
    report(f"score_pairs: {PAIRS:,} pairs with {nonzeros:,} non-zeros, of {space}", header, rows)

    phrases = []
    for how, operation in (("add", sparse.csr_array.__add__), ("multiply", sparse.csr_array.multiply)):
        best = best_seconds(
            {
                "scipy": lambda f=operation: f(space.matrix[pairs[:, 0]], space.matrix[pairs[:, 1]]),
                "ours": partial(fa.compose_phrases, space, pairs, how),
            },
            3,
        )
        phrases.append([how, best["scipy"] / best["ours"], best["ours"]])
    report(f"compose_phrases: {PAIRS:,} two-word phrases", ["composition", "times scipy's speed", "s"], phrases)


if __name__ == "__main__":
    with compiling("always"):
        main(parser(__doc__).parse_args().data)
