import numpy as np
import pytest
from scipy.special import log_expit, log_softmax

from featurealg.qa.listwise import ALONE, PENALTY, fit_listwise


def test_the_fit_minimizes_the_stated_loss():
    random = np.random.default_rng(0)
    labels = [[1, 0, 0], [1, 1, 0, 0, 0], [0, 0], [1], [0, 1]]
    questions = [(random.random((len(row), 3)), np.array(row, bool)) for row in labels]
    model = fit_listwise([*questions, (np.zeros((0, 3)), np.zeros(0, bool))], np.zeros(3))

    def loss(weights):
        scored = [((X - 0.5) @ weights[:3] + 10 * weights[3], y) for X, y in questions]
        among = -sum(log_softmax(s)[y].mean() for s, y in scored if 0 < y.mean() < 1)
        right = np.mean([log_expit(s[y]).mean() for s, y in scored if y.any()])
        wrong = np.mean([log_expit(-s[~y]).mean() for s, y in scored if not y.all()])
        return among - ALONE * len(questions) * (right + wrong) + PENALTY * weights @ weights / 2

    best = np.append(model.weights, (model.intercept + model.weights.sum() / 2) / 10)
    assert [(loss(best + step) - loss(best - step)) / 2e-5 for step in 1e-5 * np.eye(4)] == pytest.approx(
        [0] * 4, abs=1e-4
    )


def test_questions_with_one_candidate_each_are_enough():
    model = fit_listwise([(np.array([[x]]), np.array([x > 0.5])) for x in (0.1, 0.3, 0.7, 0.9)], np.ones(1))
    low, high = model.decision_function(np.array([[0.2], [0.8]]))
    assert low < 0 < high


def test_few_labels_keep_the_shape_of_the_prior():
    model = fit_listwise([(np.array([[1.0, 0.5], [0.0, 0.5]]), np.array([True, False]))], np.array([1.0, 2.0]))
    assert model.weights[1] / model.weights[0] == pytest.approx(2, rel=0.05)
