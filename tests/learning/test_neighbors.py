import numpy as np
import pytest
from scipy.spatial.distance import cdist

import featurealg as fa
from featurealg.learning.neighbors import build_tree, nearest
from featurealg.runtime.jit import compiling

POINTS = {
    "uniform": lambda random, n: random.random((n, 7)),
    "one column": lambda random, n: random.random((n, 1)),
    "wide": lambda random, n: random.random((n, 90)),
    "tied": lambda random, n: random.integers(0, 3, (n, 5)) / 2,
    "identical": lambda random, n: np.ones((n, 3)),
    "closer than a step": lambda random, n: np.vstack([random.random((n, 4)) * 1e-9, np.ones(4)])[-n:],
}


@pytest.fixture(autouse=True)
def kernels():
    with compiling("always"):
        yield


def both_ways(points, queries, k):
    """Return the kernel's neighbors, having checked that numpy finds the same to the bit."""
    tree = build_tree(points)
    found = nearest(tree, queries, k, 1)
    with compiling("never"):
        plain = build_tree(points) if points.size < 1000 else tree
        np.testing.assert_equal((plain, nearest(plain, queries, k, 1)), (tree, found))
    return found


def by_brute_force(distances, k):
    rows = np.argsort(distances, axis=1, kind="stable")[:, :k]
    return rows, np.take_along_axis(distances, rows, axis=1)


@pytest.mark.parametrize("kind", POINTS)
@pytest.mark.parametrize("n", [1, 2, 64, 65, 700])
def test_neighbors_are_exact_and_ties_go_to_the_lower_row(kind, n):
    points = POINTS[kind](np.random.default_rng(n), n)
    distances = cdist(points, points, "cityblock") + np.diag(np.full(n, np.inf))
    rows, expected = by_brute_force(distances, min(10, n - 1))
    found = both_ways(points, None, 10)
    np.testing.assert_array_equal(found.rows, rows)
    np.testing.assert_allclose(found.distances, expected, rtol=1e-12)


@pytest.mark.parametrize("kind", POINTS)
@pytest.mark.parametrize("reach", [1, 3, 1e6])
def test_queries_may_lie_outside_the_points(kind, reach):
    random = np.random.default_rng(0)
    points = POINTS[kind](random, 9000)  # More than one group of 64 tiles.
    queries = np.round((random.random((20, points.shape[1])) - 0.3) * reach * 64) / 64
    found = both_ways(points, queries, 5)
    distances = cdist(queries, points, "cityblock")
    np.testing.assert_allclose(found.distances, np.sort(distances, axis=1)[:, :5], rtol=1e-14)
    np.testing.assert_allclose(found.distances, np.take_along_axis(distances, found.rows, axis=1), rtol=1e-14)


def test_threads_do_not_change_the_result():
    tree = build_tree(np.random.default_rng(0).integers(0, 9, (5000, 4)) / 8)
    np.testing.assert_array_equal(nearest(tree, None, 7, 1).rows, nearest(tree, None, 7, 3).rows)


def test_too_many_neighbors_are_refused_before_allocating():
    with pytest.raises(fa.LimitError, match="Lower k"):
        nearest(build_tree(np.zeros((20_000, 1))), None, 20_000, 1)
