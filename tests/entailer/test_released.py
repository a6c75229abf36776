"""What programs of the first release import and unpickle. The stored pickle was made by it; never write it again."""

import importlib
import pickle
from pathlib import Path

import numpy as np
import pytest

import featurealg as fa

NAMES = {
    "calibration": "deal_folds fit_log_odds held_out_scores",
    "descent": "Layers descend",
    "entailer": "Entailer Evidence probability",
    "estimators": "GraphRanker SummaryRanker",
    "graph": "neighbor_graph spread_labels",
    "learners": "LEARNERS ForeignModel check_learner fit_learner fit_logistic fit_svm takes_unlabeled",
    "matches": "match_scores",
    "models": "GraphModel LinearModel pack_model",
    "neighbors": "build_tree nearest",
    "network": "WordNetwork reduce_words",
    "summary": "Summary summarize",
    "verdict": "OUTCOMES Verdict judge starter_entailer",
}


@pytest.mark.parametrize("module", NAMES)
def test_the_old_paths_give_the_same_objects(module):
    old = importlib.import_module(f"featurealg.ranking.{module}")
    for name in NAMES[module].split():
        assert getattr(old, name) is getattr(fa, name, getattr(old, name))


@pytest.mark.filterwarnings("ignore:Trying to unpickle")
def test_old_pickles_score_as_they_did():
    stored = pickle.loads((Path(__file__).parents[1] / "stored" / "ranking-1.pickle").read_bytes())
    for model, inputs, scores in stored["models"].values():
        np.testing.assert_allclose(model.decision_function(inputs), scores, atol=1e-9)
    found = fa.verdict("dog", "cat", stored["models"]["graph"][0])
    assert found.verdict == stored["verdict"].verdict
    assert found.probabilities == pytest.approx(stored["verdict"].probabilities)
