"""The union of two spaces with different labels, against a scipy script that does the same."""

from pathlib import Path

import numpy as np
from scipy import sparse

import featurealg as fa
from bench.common import best_seconds, corpus_space, parser, report


def scipy_union(a: fa.Space, b: fa.Space) -> sparse.csr_array:
    words, features = (
        {label: at for at, label in enumerate(dict.fromkeys([*first, *second]))}
        for first, second in ((a.words, b.words), (a.features, b.features))
    )

    def placed(space: fa.Space) -> sparse.csr_array:
        cells = space.matrix.tocoo()
        rows = np.array([words[word] for word in space.words], np.int32)[cells.row]
        columns = np.array([features[feature] for feature in space.features], np.int32)[cells.col]
        return sparse.csr_array((cells.data, (rows, columns)), shape=(len(words), len(features)))

    return placed(a).maximum(placed(b))


def main(data: Path) -> None:
    space, random = corpus_space(data), np.random.default_rng(0)
    rows = []
    for order, arrange in (("the same", np.sort), ("shuffled", np.asarray)):
        a, b = (
            space.select(*(arrange(random.choice(length, 4 * length // 5, replace=False)) for length in space.shape))
            for _ in range(2)
        )
        assert ((a | b).matrix != scipy_union(a, b)).nnz == 0
        best = best_seconds({"scipy": lambda a=a, b=b: scipy_union(a, b), "ours": lambda a=a, b=b: a | b}, 3)
        rows.append([order, best["ours"] / best["scipy"], best["ours"]])
    report(
        "a | b, each with four fifths of the corpus space's words and features",
        ["order", "over scipy's time", "s"],
        rows,
    )


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
