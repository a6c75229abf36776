"""A score has the same bits whether Python or a kernel worked it out."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import featurealg as fa
from featurealg.measures.requests import make_request
from featurealg.measures.rows import RowCache
from featurealg.runtime.jit import compiling
from tests.generate import ANY_FLOAT, BINARY, MODERATE, TIED, matrices, widened

WEIGHTS = (TIED, BINARY, MODERATE, ANY_FLOAT)
NORMS = st.sampled_from([None, "l1", "l2"])
pytestmark = pytest.mark.filterwarnings("ignore::featurealg.EmptyPremiseWarning")


@fa.measure
def every_field(u, v, power=2):
    return (u.shared * v.shared_ranks).sum() / (1 + v.total) + (u.weights**power).sum() - u.shared_ranks.sum()


def both_ways(work):
    """Return the bytes of a result without kernels and with them. `work` makes its own space, so nothing is kept."""
    results = []
    for when in ("never", "always"):
        with compiling(when):
            results.append(np.asarray(work()).tobytes())
    return results


@settings(max_examples=40)
@given(
    matrices(4, st.integers(1, 12), WEIGHTS),
    NORMS,
    st.sampled_from([0, 1e-100, 0.01, 1]),
    st.sampled_from([1e-100, 0.99, 1]),
)
def test_built_in_measures_give_the_same_bits(matrix, normalize, smoothing, alpha):
    values = {"smoothing": smoothing, "alpha": alpha, "top": 2, "context_entropy": np.arange(matrix.shape[1]) % 3}

    def work():
        space = fa.Space(matrix)
        return [
            fa.pairwise(space, space, measure, normalize=normalize, **{name: values[name] for name in measure.options})
            for measure in fa.MEASURES.values()
        ]

    uncompiled, compiled = both_ways(work)
    assert uncompiled == compiled


@pytest.mark.parametrize("width", [3000, 2**62])
def test_long_rows_give_the_same_bits(width):
    random = np.random.default_rng(0)
    weights = np.where(random.random((6, 3000)) < 0.5, random.random((6, 3000)), random.integers(1, 9, (6, 3000)))
    matrix = widened(weights * (random.random((6, 3000)) < np.geomspace(0.001, 0.5, 6)[:, None]), width)
    for name in fa.MEASURES.keys() - {"slqs"}:
        uncompiled, compiled = both_ways(lambda: fa.pairwise(fa.Space(matrix), fa.Space(matrix), name))  # noqa: B023
        assert uncompiled == compiled, name


@given(matrices(3, st.integers(1, 40)), NORMS)
def test_a_users_measure_gives_the_same_bits(matrix, normalize):
    uncompiled, compiled = both_ways(lambda: fa.pairwise(matrix, matrix, every_field, normalize=normalize))
    assert uncompiled == compiled


@given(matrices(5, st.integers(1, 80), WEIGHTS))
def test_what_an_index_stores_of_rows_has_the_same_bits(matrix):
    request = make_request("sbal_apinc", None, {}, matrix.shape[1], None)

    def work():
        rows = RowCache(fa.Space(matrix).matrix).prepare(request, None, 1)
        return np.concatenate([part.ravel() for part in (rows.summary, rows.optional, rows.ranks)])

    uncompiled, compiled = both_ways(work)
    assert uncompiled == compiled


@given(matrices(4), st.sampled_from(["add", "max", "multiply", "min"]))
def test_phrases_give_the_same_bits(matrix, how):
    pairs = [("a b", "c d"), ("a b c", "d"), ("d d", "a c")]
    uncompiled, compiled = both_ways(lambda: fa.score_pairs(fa.Space(matrix, list("abcd")), pairs, "lin", compose=how))
    assert uncompiled == compiled


def test_counts_alone_give_the_scores_of_sets():
    sets = np.tril(np.ones((4, 4)))[:, ::-1] * [[1], [0], [1], [1]]
    sizes = sets.sum(axis=1).astype(int)
    for name in ("containment", "jaccard", "inclusion"):
        found = make_request(name, None, {}, 4, None).of_counts((sets @ sets.T).astype(int), sizes[:, None], sizes)
        assert (found == fa.pairwise(sets, sets, name)).all()
