import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.tree import DecisionTreeClassifier

import featurealg as fa
from featurealg.learning.summary import summarize_subset


def eq1(points):
    return 1 - cdist(points, points, "cityblock") / points.shape[1] - np.eye(len(points))


def neighbor_graph(points, k):
    """Return each point's neighbors, and the symmetric weights."""
    nearest = np.argsort(-eq1(points), axis=1)[:, :k]
    joined = np.zeros((len(points),) * 2, bool)
    np.put_along_axis(joined, nearest, True, axis=1)
    return nearest, eq1(points) * (joined | joined.T)


def algorithm_1(points, positive, k, max_rings):
    """Yield each boundary's representative (Eq 8), label and size, with sets and dense matrices."""
    (nearest, weights), covered = neighbor_graph(points, k), set()
    for center in np.argsort(-weights.sum(axis=1)):
        if center in covered:
            continue
        reached = {center}
        for _ in range(max_rings):
            wider = reached | set(nearest[list(reached)].ravel())
            if len(set(positive[list(wider)])) > 1:
                break
            reached = wider
        members = points[list(reached - covered)]
        covered |= reached
        edges, middles = eq1(members), (members[:, None] + members) / 2
        mean = np.tensordot(edges, middles) / edges.sum() if len(members) > 1 else members[0]
        yield mean, positive[center], len(members)


@pytest.mark.parametrize(("k", "max_rings"), [(3, 50), (10, 50), (5, 1)])
def test_a_subset_is_summarized_as_the_paper_says(k, max_rings):
    points = np.random.default_rng(k).random((300, 3))
    positive = points[:, 0] > 0.6
    means, labels, sizes = map(np.array, zip(*algorithm_1(points, positive, k, max_rings), strict=True))
    summary = summarize_subset(points, positive, k, max_rings)
    np.testing.assert_allclose(summary.points, means, atol=1e-12)
    np.testing.assert_array_equal(summary.positive, labels)
    np.testing.assert_allclose(summary.densities, sizes / sizes.max())


def test_copies_count_toward_density_and_conflicting_labels_stay_apart():
    summary = summarize_subset(np.zeros((4, 2)), np.array([True, True, True, False]), 3, 9)
    assert sorted(zip(summary.positive, summary.densities, strict=True)) == [(False, 1 / 3), (True, 1)]


@pytest.fixture(scope="module")
def data():
    points = np.random.default_rng(0).random((6100, 2))
    return points[:100], points[:100].sum(axis=1) > 1.3, points[100:]


def test_test_points_join_the_summary_under_the_constrained_laplacian(data):
    ranker = fa.SummaryRanker(subsets=1, subset_size=300, k=4, smoothness=2, balanced=False, tol=1e-13).fit(*data)
    new = np.random.default_rng(1).random((30, 2))
    weights = neighbor_graph(np.vstack([ranker.vertices_, new]), 4)[1]
    scale = 1 / np.sqrt(np.pad(1 + ranker.densities_, (0, 30), constant_values=1) * weights.sum(axis=1))
    laplacian = np.outer(scale, scale) * (np.diag(weights.sum(axis=1)) - weights)
    expected = np.linalg.solve(np.eye(len(scale)) + 2 * laplacian, np.pad(2.0 * ranker.labels_ - 1, (0, 30)))
    np.testing.assert_allclose(ranker.transduce(new), expected[-30:], atol=1e-10)


@pytest.mark.parametrize("labeler", ["svm", "logistic", DecisionTreeClassifier(random_state=0)], ids=str)
def test_a_summary_is_small_and_still_right(data, labeler):
    ranker = fa.SummaryRanker(subset_size=1000, labeler=labeler).fit(*data)
    assert len(ranker.vertices_) < len(data[2]) / 4
    assert ranker.densities_.min() > 0 and ranker.densities_.max() == 1
    assert ranker.score(data[2], data[2].sum(axis=1) > 1.3) > 0.9


def test_the_seed_fixes_the_summary_whatever_the_order_or_threads(data):
    X, y, rest = data
    one = fa.SummaryRanker(subset_size=500, threads=1).fit(X, y, rest)
    same = fa.SummaryRanker(subset_size=500, threads=3).fit(X[::-1], y[::-1], rest[::-1])
    other = fa.SummaryRanker(subset_size=500, random_state=1).fit(X, y, rest)
    np.testing.assert_array_equal(one.vertices_, same.vertices_)
    assert not np.array_equal(one.vertices_, other.vertices_)


@pytest.mark.parametrize("most", [2, 7, 100])
def test_a_capped_summary_keeps_both_classes(data, most):
    ranker = fa.SummaryRanker(subset_size=500, max_vertices=most).fit(*data)
    assert len(ranker.vertices_) <= most
    assert set(ranker.labels_) == {False, True}


def test_vertices_are_in_the_units_of_the_data(data):
    X, y, _ = data
    ranker = fa.SummaryRanker(2, {7: [0]}).fit(np.column_stack([X * 100 + 500, np.full(100, 7)]), y)
    first, unused, group = ranker.vertices_.T
    assert first.min() >= 500 and first.max() > 580 and np.isnan(unused).all() and (group == 7).all()


@pytest.mark.parametrize(
    "setting", [{"subsets": 0}, {"subset_size": 1}, {"max_rings": 0}, {"max_vertices": 1}, {"random_state": "a"}]
)
def test_a_bad_setting_is_named(data, setting):
    with pytest.raises(fa.InputError, match=next(iter(setting))):
        fa.SummaryRanker(**setting).fit(*data)
