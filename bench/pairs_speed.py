"""Scoring 100,000 random pairs of rows, against scipy's dot products of the same pairs."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

import featurealg as fa
from bench.common import best_seconds, corpus_space, parser, report, seconds

PAIRS = 100_000
MEASURES = ("weeds_prec", "clarke_de", "apinc", "bal_apinc", "sapinc", "sbal_apinc")


def scipy_dots(matrix: sparse.csr_array, pairs: np.ndarray, chunk: int) -> np.ndarray:
    blocks = np.array_split(pairs, len(pairs) // chunk)
    return np.concatenate([matrix[block[:, 0]].multiply(matrix[block[:, 1]]).sum(1) for block in blocks])


def main(data: Path) -> None:
    space = corpus_space(data)
    pairs = np.random.default_rng(0).integers(len(space), size=(PAIRS, 2))
    nonzeros = space.support_sizes[pairs].sum()
    fa.score_pairs(space, pairs[:2], "sbal_apinc")  # Loads the kernels.
    peers = {chunk: partial(scipy_dots, space.matrix, pairs, chunk) for chunk in (500, 2_000, 10_000)}
    times = best_seconds(peers, 2)
    peer = peers[min(times, key=times.get)]
    rows = []
    for measure in MEASURES:
        fresh = fa.Space(space.matrix)
        score = partial(fa.score_pairs, fresh, pairs, measure)
        first = seconds(partial(score, threads=1))
        best = best_seconds({"scipy": peer, 1: partial(score, threads=1), 2: partial(score, threads=2)}, 9)
        rows.append([measure, best["scipy"] / best[1], best[1] / best[2], best[1] / nonzeros * 1e9, best[1], first])
    header = ["measure", "times scipy's speed", "two threads", "ns per non-zero", "warm s", "first call s"]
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
    main(parser(__doc__).parse_args().data)
