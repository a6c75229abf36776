import numpy as np

from featurealg.learning.hurdles import Hurdles, Lessons, fit_hurdles

START = Hurdles(np.array([[0.1, -0.1], [0.0, 0.0]]), np.zeros(2))


def band(n):
    """Rows are positive where the first column is near 0, and a little likelier so where the second is low."""
    random = np.random.default_rng(0)
    X = random.normal(size=(n, 2))
    return Lessons(X, abs(X[:, 0]) + 0.1 * X[:, 1] < 0.5, np.arange(n) // 5)


def test_it_learns_a_band_that_no_linear_score_can():
    lessons = band(2000)
    model = fit_hurdles(lessons, START, np.zeros(2), 0.01)
    assert ((model.decision_function(lessons.X) > 0) == lessons.positive).mean() > 0.97
    assert (model.weights[1] < 0).all()


def test_signs_hold_and_a_high_penalty_keeps_the_start():
    assert (fit_hurdles(band(500), START, np.array([0, 1]), 0.01).weights[1] >= 0).all()
    np.testing.assert_allclose(fit_hurdles(band(500), START, np.zeros(2), 1e6).weights, START.weights, atol=1e-3)
