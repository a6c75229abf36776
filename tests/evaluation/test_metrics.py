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


def test_holm_corrects_the_smallest_most_and_keeps_the_order():
    corrected = m.holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6, 0.011]))
    assert corrected == pytest.approx([0.09, np.nan, 0.05, 0.09, 0.6, 0.05], nan_ok=True)


def test_the_p_value_of_a_difference_of_means_is_the_paired_t_tests():
    first, second = np.random.default_rng(0).normal([[0.35], [0]], size=(2, 30))
    a, b = m.estimate([m.accuracy(side, np.arange(30)) for side in (first, second)], 30, 20_000, seed=0)
    assert (a - b).p_value == pytest.approx(stats.ttest_rel(first, second).pvalue, rel=0.05)


def test_unanimous_observations_prove_no_more_than_a_sign_test():
    always, never = m.estimate([m.accuracy(np.full(4, right), np.arange(4)) for right in (1, 0)], 4, 100, seed=0)
    assert (always - never).p_value == stats.binomtest(4, 4).pvalue
    assert np.isnan(m.Estimate(0.5).p_value)


@pytest.mark.parametrize("metric", [m.Auc, m.AveragePrecision])
def test_p_values_are_calibrated_among_equally_good_systems(metric):
    """Each row is there twice, as one observation. The first four systems are as good as each other."""
    random, labels, observations, runs = np.random.default_rng(0), np.arange(120) % 2 == 0, np.arange(120), []
    for _ in range(300):
        scores = np.outer([1, 1, 1, 1, 0], labels) + random.normal(0, 0.7, (5, 120)) + random.normal(0, 0.7, 120)
        weights = np.column_stack([np.ones(120), random.multinomial(120, np.full(120, 1 / 120), 100).T])
        metrics = [metric(m.Ranking(*(np.tile(part, 2) for part in (row, labels, observations)))) for row in scores]
        drawn = [each.resampled(weights) for each in metrics]
        first, *others = (m.Estimate(row[0], row[1:], metrics[0].size()) for row in drawn)
        runs.append([(other - first).p_value for other in others])
    equal, worse = np.array(runs)[:, :3], np.array(runs)[:, 3]
    assert 0.025 < np.mean(equal < 0.05) < 0.075 and 0.44 < np.mean(equal < 0.5) < 0.56
    assert np.mean([(m.holm(run) < 0.05).any() for run in equal]) < 0.07 < np.mean((equal < 0.05).any(axis=1))
    assert np.mean(worse < 0.05) > 0.8
