import pickle

import numpy as np
import pytest
from scipy import sparse

import featurealg as fa
from featurealg.phrases import least_squares


def fitted(X, Y, pattern="sv", **options):
    """Return a model fitted on all but the last row of X, whose word is x."""
    nouns = [f"n{row}" for row in range(Y.shape[0])]
    phrases = [f"{noun} v" if pattern == "sv" else f"v {noun}" for noun in nouns]
    return fa.LeastSquaresModel(fa.Space(X, [*nouns, "x"]), fa.Space(Y, phrases), pattern=pattern, **options)


@pytest.mark.parametrize("ridge", [0, 0.01, 1, 50])
@pytest.mark.parametrize(("n", "width"), [(1, 4), (3, 9), (12, 5), (40, 200)])
@pytest.mark.parametrize("pattern", ["sv", "vo", "an"])
def test_the_dual_form_equals_the_dense_matrix(ridge, n, width, pattern):
    random = np.random.default_rng(n)
    X, Y = (random.random((rows, width)) * (random.random((rows, width)) < random.random(width)) for rows in (n + 1, n))
    X[-1] += 0.1
    W = Y.T @ (X[:n] @ np.linalg.inv(X[:n].T @ X[:n] + ridge * np.eye(width)) if ridge else np.linalg.pinv(X[:n]).T)
    phrase = fitted(X, Y, pattern, ridge=ridge)(["x", "v"] if pattern == "sv" else ["v", "x"])
    assert phrase.support
    np.testing.assert_allclose(phrase.to_numpy(), np.maximum(W @ X[-1], 0), atol=1e-9)


def test_negative_outputs_are_clipped():
    model = fitted(np.array([[1, 0], [1, 1], [0, 1]]), np.array([[1, 0], [0, 2]]), ridge=0)
    assert list(model(["x", "v"]).support) == [1]


def test_rounding_makes_no_features():
    X, Y = np.random.default_rng(0).random((7, 9)), np.eye(6, 9)
    model = fitted(X, Y, ridge=0)
    assert [list(model([f"n{row}", "v"]).support) for row in range(6)] == [[row] for row in range(6)]


@pytest.mark.parametrize("ridge", [0, 1e-30])
def test_repeated_arguments_are_averaged(ridge):
    model = fitted(np.array([[1, 2]] * 3), np.array([[2, 0], [4, 2]]), ridge=ridge)
    assert model(["x", "v"]).weights == pytest.approx([3, 1])


def test_a_space_of_billions_of_columns():
    rows = sparse.csr_array(([1.0, 2.0], [10**11, 10**11], [0, 1, 2]), shape=(2, 10**12))
    phrase = fitted(rows, rows[[0]])(["x", "v"])
    assert (list(phrase.support), phrase.weights.tolist()) == ([10**11], [1.0])


@pytest.mark.parametrize("weight", [1e-200, 1e200])
def test_weights_out_of_range_raise(weight):
    with pytest.raises(fa.NumericalError):
        fitted(np.full((2, 1), weight), np.ones((1, 1)))(["x", "v"])


def test_a_used_model_pickles_and_scores_pairs():
    model = fitted(np.array([[1, 0], [1, 1], [2, 0]]), np.array([[1, 0], [3, 2]]))
    expected, copy = model(["x", "v"]), pickle.loads(pickle.dumps(model))
    assert (copy(["x", "v"]), copy.pattern, copy.ridge) == (expected, "sv", 1)
    pairs = [("x v", "n1 v"), ("x w", "n1 v"), ("y v", "n1 v")]
    scores = fa.score_pairs(model._space, pairs, "inclusion", compose=model, unknown="nan")
    np.testing.assert_array_equal(scores, [1, np.nan, np.nan])


def test_bad_input_is_refused(monkeypatch):
    X, Y = np.ones((3, 2)), np.ones((2, 2))
    with pytest.raises(fa.InputError, match="not defined for the pattern svo"):
        fitted(X, Y, "svo")
    with pytest.raises(fa.InputError, match="ridge must be"):
        fitted(X, Y, ridge=-1)
    with pytest.raises(fa.InputError, match="unequal widths"):
        fitted(X, np.ones((2, 3)))
    with pytest.raises(fa.InputError, match="labeled 'subject verb'"):
        fa.LeastSquaresModel(fa.Space(X), fa.Space(Y), pattern="sv")
    with pytest.raises(fa.UnknownWordError, match="'w' has no arguments"):
        fitted(X, Y)(["x", "w"])
    monkeypatch.setattr(least_squares, "MAX_PHRASES_PER_VERB", 1)
    with pytest.raises(fa.LimitError, match="higher min_count"):
        fitted(X, Y)(["x", "v"])
