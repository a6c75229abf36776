"""Short binary rows whose items follow Zipf's law, as shopping baskets and tag sets do."""

import numpy as np
from scipy import sparse

import featurealg as fa


def zipf_baskets(count: int, *, items: int = 50_000, size: int = 15, exponent: float = 1.0, seed: int = 0) -> fa.Space:
    """Return `count` baskets of about `size` items. The rth item is drawn in proportion to 1 / r ** `exponent`."""
    random = np.random.default_rng(seed)
    draws = 1 + random.poisson(size, count)  # One more, for the items that are drawn twice.
    popularity = 1 / np.arange(1, items + 1) ** exponent
    # Columns are shuffled, so that nothing can gain from their order.
    columns = random.choice(random.permutation(items).astype(np.int32), draws.sum(), p=popularity / popularity.sum())
    starts = np.concatenate([[0], np.cumsum(draws)]).astype(np.int32)
    matrix = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(count, items))
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return fa.Space(matrix)
