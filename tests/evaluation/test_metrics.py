"""Each metric against scikit-learn or scipy on the plain rows, repeated as often as a resample draws them."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from featurealg.evaluation import metrics as m


@pytest.mark.parametrize("distinct", [3, 20, 10**6])
@pytest.mark.parametrize("seed", range(3))
def test_values_and_resamples_are_those_of_the_libraries(distinct, seed):
    random = np.random.default_rng(seed)
    scores, grades = random.integers(distinct, size=(2, 80)).astype(float)
    labels, observations = random.random(80) < 0.4, random.integers(30, size=80)
    ranking, called = m.Ranking(scores, labels, observations), scores >= np.median(scores)
    oracles = [
        (m.Auc(ranking), lambda at: sk.roc_auc_score(labels[at], scores[at])),
        (m.AveragePrecision(ranking), lambda at: sk.average_precision_score(labels[at], scores[at])),
        (m.F1(called, labels, observations), lambda at: sk.f1_score(labels[at], called[at])),
        (m.Spearman(scores, grades, observations), lambda at: stats.spearmanr(scores[at], grades[at]).statistic),
        (m.accuracy(called == labels, observations), lambda at: sk.accuracy_score(labels[at], called[at])),
    ]
    weights = random.integers(3, size=(32, 4))
    for metric, oracle in oracles:
        assert metric.value() == pytest.approx(oracle(np.arange(80)), abs=1e-12)
        expected = [oracle(np.repeat(np.arange(80), column[observations])) for column in weights.T]
        assert metric.resampled(weights.astype(float)) == pytest.approx(expected, abs=1e-12)


def test_unknown_comes_below_minus_infinity():
    ranking = m.Ranking(np.array([np.nan, -np.inf, 0.0]), np.array([False, True, False]), np.arange(3))
    assert m.Auc(ranking).value() == 0.5


def test_the_threshold_has_the_best_f1_counting_unknown_positives_as_missed():
    random = np.random.default_rng(0)
    for _ in range(20):
        scores = np.where(random.random(30) < 0.3, np.nan, random.integers(8, size=30))
        labels = random.random(30) < 0.3 + np.nan_to_num(scores) / 20
        best = max(sk.f1_score(labels, scores >= cut) for cut in range(8))
        assert sk.f1_score(labels, scores >= m.best_f1_threshold(scores, labels)) == pytest.approx(best)


def test_the_interval_of_a_share_is_the_binomial_one():
    [share] = m.estimate([m.accuracy(np.arange(400) < 100, np.arange(400))], 400, 4000, seed=0)
    assert (share.low, share.high) == pytest.approx(stats.binom.ppf([0.025, 0.975], 400, 0.25) / 400, abs=0.004)
