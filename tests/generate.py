"""Dense inputs for the tests of the core, made without the library's own strategies."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

TIED = st.sampled_from([0.0, 0.0, 1.0, 1.0, 2.0, 3.0])
BINARY = st.sampled_from([0.0, 1.0])
MODERATE = st.just(0.0) | st.floats(2**-10, 2**10)
ANY_FLOAT = st.just(0.0) | st.floats(0, allow_infinity=False)


def matrices(rows, columns=st.integers(1, 8), weights=(TIED, BINARY, MODERATE)):  # noqa: B008
    shapes = st.tuples(st.just(rows) if isinstance(rows, int) else rows, columns)
    return st.one_of([arrays(float, shapes, elements=kind, fill=st.nothing()) for kind in weights])


def widened(matrix, width):
    """Spread a matrix's columns over a far greater width."""
    narrow = sparse.csr_array(np.atleast_2d(np.asarray(matrix, float)))
    columns = narrow.indices.astype(np.int64) * (width // narrow.shape[1])
    return sparse.csr_array((narrow.data, columns, narrow.indptr), shape=(narrow.shape[0], width))
