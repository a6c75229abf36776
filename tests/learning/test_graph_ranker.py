import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.estimator_checks import check_estimator

import featurealg as fa

OBJECTIVES = ["normalized", "unnormalized"]
RANKERS = [fa.GraphRanker, fa.SummaryRanker]


def sample(labeled=20, unlabeled=60, width=4, seed=0):
    points = np.random.default_rng(seed).random((labeled + unlabeled, width))
    return points[:labeled], points[:labeled, 0] > 0.6, points[labeled:]


def eq1(left, right):
    return 1 - cdist(left, right, "cityblock") / left.shape[1]


def dense_graph(points, k):
    weights = eq1(points, points) - 2 * np.eye(len(points))
    near = weights >= np.sort(weights, axis=1)[:, [-k]]
    return weights * (near | near.T)


def closed_form(weights, y, objective, smoothness, balanced=False):
    n, degrees = len(weights), weights.sum(axis=1)
    label_weights = len(y) / (2 * np.where(y, y.sum(), (~y).sum())) if balanced else np.ones(len(y))
    anchors, targets = (np.pad(part, (0, n - len(y))) for part in (label_weights, label_weights * (2 * y - 1)))
    if objective == "unnormalized":
        return np.linalg.solve(np.diag(anchors + 1e-6) + smoothness * (np.diag(degrees) - weights), targets)
    laplacian = np.eye(n) - weights / np.sqrt(np.outer(degrees, degrees))
    return np.linalg.solve(np.eye(n) + smoothness * laplacian, targets)


@pytest.mark.parametrize("ranker", [fa.GraphRanker(), fa.SummaryRanker()], ids=repr)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learn_accepts_it(ranker):
    statuses = [check["status"] for check in check_estimator(ranker)]
    assert statuses.count("passed") > 40


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize(("k", "smoothness"), [(3, 0.5), (10, 10), (79, 1)])
def test_scores_equal_the_dense_closed_form(objective, balanced, k, smoothness):
    X, y, rest = sample()
    ranker = fa.GraphRanker(k=k, smoothness=smoothness, objective=objective, balanced=balanced, tol=1e-13)
    expected = closed_form(dense_graph(np.vstack([X, rest]), k), y, objective, smoothness, balanced)
    np.testing.assert_allclose(ranker.fit(X, y, rest).transduction_, expected, atol=1e-10)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_merged_vertex_scores_as_the_mean_of_its_copies_would(objective):
    points, y = np.random.default_rng(0).integers(0, 2, (40, 3)) * 0.6, np.arange(12) % 3 == 0
    ranker = fa.GraphRanker(k=40, smoothness=0.2, objective=objective, balanced=False, tol=1e-13)
    weights, same = eq1(points, points) - np.eye(40), cdist(points, points) == 0
    degrees, members = weights.sum(axis=1), np.unique(same, axis=0).T * 1.0
    if objective == "normalized":
        system = np.eye(40) + 0.2 * (np.eye(40) - weights / np.sqrt(np.outer(degrees, degrees)))
    else:
        system = np.diag((np.arange(40) < 12) + 1e-6) + 0.2 * (np.diag(degrees) - weights)
    expected = members @ np.linalg.solve(members.T @ system @ members, members.T @ np.pad(2.0 * y - 1, (0, 28)))
    np.testing.assert_allclose(ranker.fit(points[:12], y, points[12:]).transduction_, expected, atol=1e-10)


def test_new_points_get_the_weighted_mean_of_their_neighbors():
    X, y, rest = sample()
    ranker, new = fa.GraphRanker(k=5).fit(X, y, rest), sample(seed=1)[0]
    weights = eq1(new, np.vstack([X, rest]))
    weights *= weights >= np.sort(weights, axis=1)[:, [-5]]
    np.testing.assert_allclose(ranker.decision_function(new), weights @ ranker.transduction_ / weights.sum(axis=1))


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize("prior", [False, True])
def test_a_point_far_from_all_others_abstains(ranker, prior):
    fitted = ranker(prior=prior).fit(*sample())
    assert fitted.decision_function([[9, 9, 9, 9], [-1e308, 0, 0, 1e308]]).tolist() == [0, 0]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_part_of_the_graph_with_no_label_abstains(objective):
    ranker = fa.GraphRanker(k=1, objective=objective).fit([[0], [0.3]], [0, 1], [[0.01], [0.31], [0.9], [0.91]])
    assert np.sign(ranker.transduction_).tolist() == [-1, 1, -1, 1, 0, 0]
    assert ranker.decision_function([[0.95]]).tolist() == [0]


def test_unlabeled_points_carry_labels_along_a_curve():
    from sklearn.datasets import make_moons

    points, y = make_moons(400, noise=0.05, random_state=0)
    ends = [points[:, 0].argmin(), points[:, 0].argmax()]
    assert fa.GraphRanker(smoothness=100).fit(points[ends], y[ends], points).score(points, y) == 1


@pytest.mark.parametrize("ranker", RANKERS)
def test_each_group_is_a_graph_of_its_own_columns(ranker):
    X, y, rest = sample(60, 100)
    X[:, 3], rest[:, 3], columns = X[:, 3] > 0.5, rest[:, 3] > 0.5, {0: [0, 1], 1: [0, 2]}
    scores = ranker(3, columns).fit(X, y, rest).decision_function(rest)
    for group, own in columns.items():
        labeled, unlabeled = X[:, 3] == group, rest[rest[:, 3] == group][:, own]
        alone = ranker().fit(X[labeled][:, own], y[labeled], unlabeled)
        np.testing.assert_array_equal(scores[rest[:, 3] == group], alone.decision_function(unlabeled))


@pytest.mark.parametrize("ranker", RANKERS)
def test_a_group_with_no_label_abstains(ranker):
    fitted = ranker(0).fit([[0, 0.1], [0, 0.9]], [0, 1], [[1, 0.1], [1, 0.9]])
    assert fitted.decision_function([[1, 0.9]]).tolist() == [0]


def test_columns_may_be_named_and_classes_may_be_words():
    X, y, _ = sample(60)
    X[:, 3] = X[:, 3] > 0.5
    frame = pd.DataFrame(X, columns=["a", "b", "c", "copula"])
    named = fa.GraphRanker("copula", {0: ["a", "b"], 1: ["a"]}).fit(frame, np.where(y, "yes", "no"))
    numbered = fa.GraphRanker(-1, {0: [0, 1], 1: [0]}).fit(X, y)
    np.testing.assert_array_equal(named.predict(frame) == "yes", numbered.predict(X))


def test_an_unbounded_column_is_scaled_on_the_training_points():
    X, y, _ = sample()
    X[:, 1] = (X[:, 1] - X[:, 1].min()) / np.ptp(X[:, 1])
    new, stretch = sample(seed=1)[0], np.array([1, 500, 1, 1])
    stretched = fa.GraphRanker().fit(X * stretch, y).decision_function(new * stretch)
    np.testing.assert_allclose(stretched, fa.GraphRanker().fit(X, y).decision_function(new))


@pytest.mark.parametrize("remedy", [{"column_weights": "learned"}, {"prior": True}], ids=str)
def test_the_remedies_see_past_useless_columns(remedy):
    (X, y, rest), truth = sample(60, 400, 25), sample(460, 0, 25)[1][60:]
    plain, helped = (fa.GraphRanker(**settings).fit(X, y, rest).score(rest, truth) for settings in ({}, remedy))
    assert helped > plain + 0.1


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize("settings", [{}, {"objective": "unnormalized"}, {"column_weights": "learned", "prior": True}])
def test_no_bit_depends_on_row_order_or_threads(ranker, settings):
    random = np.random.default_rng(0)
    X, rest = random.integers(0, 3, (2, 150, 4)) / 2
    y, first, second = X[:, 0] + random.random(150) > 1, random.permutation(150), random.permutation(150)
    one = ranker(k=3, threads=1, **settings).fit(X, y, rest)
    other = ranker(k=3, threads=2, **settings).fit(X[first], y[first], rest[second])
    np.testing.assert_array_equal(one.decision_function(rest)[second], other.decision_function(rest[second]))


def test_the_input_is_left_alone_and_a_pickle_scores_alike():
    X, y, rest = sample()
    X.flags.writeable = rest.flags.writeable = False
    ranker = fa.GraphRanker().fit(X, y, rest)
    expected = ranker.decision_function(rest)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(ranker)).decision_function(rest), expected)


@pytest.mark.parametrize("category", [ConvergenceWarning, fa.FeatureAlgWarning])
def test_a_solver_that_stops_short_warns(category):
    with pytest.warns(category, match="did not converge.*max_iter=1 "):
        fa.GraphRanker(max_iter=1).fit(*sample())


TWO = [[0.0, 0.1], [0.0, 0.9]]


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ({}, (TWO, [1, 1]), "only one class"),
        ({}, (np.empty((0, 2)), [], TWO), "no labels"),
        ({}, (TWO, None), "y"),
        ({}, ([*TWO, [1, 1]], [0, 1, -1]), "X_unlabeled; -1 does not mark them"),
        ({}, ([[0, np.nan], [0, 1]], [0, 1]), "NaN.*Drop those rows"),
        ({}, (TWO, [0, np.nan]), "NaN"),
        ({}, (TWO, [0, 1], [[np.inf, 0]]), "X_unlabeled: .*infinity"),
        ({}, (TWO, [0, 1], [[0, 0, 0]]), "X_unlabeled: X has 3 features.*expecting 2"),
        ({}, (TWO, [0, 1, 1]), "inconsistent numbers of samples"),
        ({}, ([[0, -1e308], [0, 1e308]], [0, 1]), "cannot be scaled"),
        ({"k": 0}, (TWO, [0, 1]), "k "),
        ({"smoothness": -1}, (TWO, [0, 1]), "smoothness"),
        ({"objective": "normalised"}, (TWO, [0, 1]), "normalized"),
        ({"group_column": 2}, (TWO, [0, 1]), "columns are 0 to 1"),
        ({"group_features": {0: [1]}}, (TWO, [0, 1]), "needs group_column"),
        ({"group_column": 0, "group_features": {1: [1]}}, (TWO, [0, 1]), "no entry for group 0"),
        ({"group_column": 0, "group_features": {0: [0]}}, (TWO, [0, 1]), "no columns besides"),
    ],
)
def test_bad_input_to_fit_is_named(ranker, settings, arguments, message):
    with pytest.raises(fa.InputError, match=message):
        ranker(**settings).fit(*arguments)


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize(
    ("X", "message"),
    [([[0, 0], [2, 0]], "row 1 is in group 2, which was not seen"), ([[0]], "expecting 2"), ([[0, np.nan]], "NaN")],
)
def test_bad_input_to_score_is_named(ranker, X, message):
    with pytest.raises(fa.InputError, match=message):
        ranker(0).fit(TWO, [0, 1]).decision_function(X)


def test_a_failed_fit_leaves_no_stale_model():
    ranker = fa.GraphRanker().fit(TWO, [0, 1])
    with pytest.raises(fa.InputError):
        ranker.fit([[0], [1]], [1, 1])
    with pytest.raises(NotFittedError):
        ranker.predict([[0]])
