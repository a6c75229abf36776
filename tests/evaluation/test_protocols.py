"""The protocols against plain statements of hypernymysuite's procedures."""

import dataclasses

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score

import featurealg as fa
from featurealg.evaluation import evaluate


def figure(space, table, protocol):
    [estimate] = evaluate(space, table, protocol=protocol, bootstrap=20)["apinc"].metrics.values()
    return estimate.value


@pytest.fixture
def scores(space, table):
    return [fa.score_pairs(space, [pair[::way] for pair in table.pairs], unknown="nan") for way in (1, -1)]


def test_detection_gives_unknown_pairs_the_lowest_validation_score(space, table, scores):
    filled, test = np.nan_to_num(scores[0], nan=np.nanmin(scores[0][table.folds == "val"])), table.folds == "test"
    assert figure(space, table, "detection") == pytest.approx(average_precision_score(table.labels[test], filled[test]))


def test_graded_keeps_nouns_and_gives_unknown_pairs_the_training_median(space, table, scores):
    noun = np.arange(len(table)) % 3 > 0
    filled = np.nan_to_num(scores[0], nan=np.nanmedian(scores[0][noun & (table.folds == "train")]))
    test = noun & (table.folds == "test")
    expected = stats.spearmanr(filled[test], table.grades[test]).statistic
    assert figure(space, dataclasses.replace(table, pos=np.where(noun, "N", "V")), "graded") == pytest.approx(expected)


def test_direction_counts_ties_and_unknown_pairs_as_wrong(space, table, scores):
    expected = np.mean((scores[0] > scores[1])[table.labels & (table.folds == "test")])
    assert figure(space, table, "direction") == pytest.approx(expected)
    assert figure(space, table.take(table.labels), "direction") == pytest.approx(expected)


@pytest.mark.parametrize("protocol", ["wbless", "bibless"])
def test_thresholds_come_from_a_thousand_small_splits(space, table, scores, protocol):
    known = ~np.isnan(scores[0])
    forward, backward, gold = scores[0][known], scores[1][known], table.labels[known].astype(int)
    strength, sign = forward, 1
    if protocol == "bibless":
        strength, sign = np.maximum(forward, backward), np.where(forward >= backward, 1, -1)
        gold -= table.converse[known]
    random, accuracies = np.random.RandomState(42), []
    for _ in range(1000):
        small = random.rand(len(gold)) < 0.02
        if small.any():
            cut = max(sorted(strength[small]), key=lambda cut: np.sum((strength[small] >= cut) == (gold[small] != 0)))
            accuracies.append(np.mean(((strength >= cut) * sign == gold)[~small]))
    assert figure(space, table, protocol) == pytest.approx(np.mean(accuracies))
