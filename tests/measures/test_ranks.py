import numpy as np
import pytest
from scipy import stats

import featurealg as fa
from featurealg.measures.ranks import rank_in_kernels, rank_in_numpy

RANDOM = np.random.default_rng(0)
WEIGHTS = {
    "distinct": RANDOM.random,
    "tied": lambda n: RANDOM.integers(1, 9, n),
    "equal": np.ones,
    "an ulp apart": lambda n: RANDOM.integers(1, n + 2, n) * (1 + RANDOM.integers(0, 3, n) * 2.0**-52),
    "crowded by an outlier": lambda n: np.append(1 + RANDOM.integers(0, 500, n) * 2.0**-52, 1e-300),
    "every magnitude": lambda n: 2.0 ** RANDOM.integers(-1074, 1024, n),
}


@pytest.mark.parametrize("rank_rows", [rank_in_kernels, rank_in_numpy])
@pytest.mark.parametrize("kind", WEIGHTS)
def test_ranks_are_exact(kind, rank_rows):
    rows = [WEIGHTS[kind](n) for n in (0, 1, 2, 3, 8, 16, 17, 250, 256, 300, 8191, 8192, 20_000)]
    space = fa.Space([np.pad(row, (0, 20_001 - len(row))) for row in rows])
    ranks = np.zeros((space.matrix.nnz, 2), np.uint16)
    rank_rows(space.matrix, np.arange(len(rows)), space.support_sizes, ranks)
    first, last = (np.concatenate([stats.rankdata(-row, end) for row in rows]) for end in ("min", "max"))
    assert (ranks == np.transpose([first - 1, last - first + 1])).all()
