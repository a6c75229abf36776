"""What stands behind a pair of sets: their sizes, their overlap, what is missing, and how likely that is by chance."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.parts import cells_without
from featurealg.algebra.space import Space
from featurealg.runtime.blocks import Array, slices_by_cost

#: The non-zeros of the rows that are compared at once.
_CELLS = 2**21


class Evidence(NamedTuple):
    """The evidence of some pairs, as columns."""

    premise_size: Array
    hypothesis_size: Array
    shared: Array
    missing: list[list[str]]
    p: Array


def evidence_of(premises: Space, hypotheses: Space, left: Array, right: Array) -> Evidence:
    """Compare the rows `left` of one space with the rows `right` of another over the same features."""
    a, b = premises.matrix, hypotheses.matrix
    sizes, others = (np.diff(side.indptr)[rows].astype(np.int64) for side, rows in ((a, left), (b, right)))
    missing: list[list[str]] = []
    for some in slices_by_cost(sizes + others + 1, _CELLS):
        lacked = cells_without(a[left[some]], b[right[some]]).sorted_indices()
        columns, places = np.unique(lacked.indices, return_inverse=True)
        labels = np.array(list(premises.features.take(columns.tolist())), object)[places].tolist()
        missing += (labels[start:stop] for start, stop in itertools.pairwise(lacked.indptr.tolist()))
    shared = sizes - np.fromiter(map(len, missing), np.int64, len(missing))
    return Evidence(sizes, others, shared, missing, _chance(shared, sizes, others, premises.shape[1]))


def evidence_rows(premises: Space, hypotheses: Space, left: Array, right: Array) -> Iterator[tuple[Any, ...]]:
    """Return the evidence of each pair as plain Python values."""
    columns = evidence_of(premises, hypotheses, left, right)
    return zip(*(column if isinstance(column, list) else column.tolist() for column in columns), strict=True)


def with_evidence(frame: Any, premises: Space, hypotheses: Space, left: Array, right: Array) -> Any:
    """Return a DataFrame of pairs with the columns of their evidence added."""
    import pandas as pd

    found = evidence_of(premises, hypotheses, left, right)
    return frame.assign(**found._replace(missing=pd.Series(found.missing, dtype=object))._asdict())


def _chance(shared: Array, sizes: Array, others: Array, width: int) -> Array:
    """Return the probability that sets of these sizes, drawn from `width` features, share at least so many.

    The hypergeometric tail is summed term by term, in logarithms. scipy's takes time in proportion to the width.
    """
    k, n, m = (np.array(count, float) for count in (shared, np.minimum(sizes, others), np.maximum(sizes, others)))
    term = _log_choose(m, k) + _log_choose(width - m, n - k) - _log_choose(float(width), n)
    total, going = term.copy(), np.flatnonzero((k < n) & (k > 0))
    while len(going):
        at, small, large = k[going], n[going], m[going]
        term[going] += np.log((small - at) * (large - at) / ((at + 1) * (width - small - large + at + 1)))
        total[going] = np.logaddexp(total[going], term[going])
        k[going] += 1
        # The terms rise and then fall ever faster, so once one is lost in rounding, the rest are too.
        going = going[(at + 1 < small) & (term[going] > total[going] - 40)]
    return np.where(shared > 0, np.exp(np.minimum(total, 0)), 1.0)


def _log_choose(n: Array | float, k: Array) -> Array:
    from scipy.special import betaln

    return np.asarray(-np.log1p(n) - betaln(n - k + 1, k + 1))
