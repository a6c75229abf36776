from pathlib import Path

import numpy as np
import pytest

import featurealg as fa
from featurealg.algebra.judges import Judge

STORED = Path(__file__).parent.parent / "stored"


def unfitted(kind, space):
    return fa.Entailer(space) if kind is fa.Entailer else kind(space, fa.Space.from_dict({"word0x0": ["kind0"]}))


@pytest.mark.parametrize("kind", [fa.Entailer, fa.HypernymRanker])
@pytest.mark.parametrize("by_row", [False, True])
def test_a_saved_model_remembers_its_pairs(taxonomy, tmp_path, kind, by_row):
    space, pairs, labels = taxonomy
    pairs = np.vectorize(space.row)(pairs) if by_row else pairs
    model = unfitted(kind, space)
    assert isinstance(model, Judge) and model.training_pairs is None
    model.fit(pairs, labels).save(tmp_path / "model.npz")
    loaded = kind.load(tmp_path / "model.npz", space)
    assert np.array_equal(loaded.training_pairs.pairs, pairs) and np.array_equal(loaded.training_pairs.labels, labels)
    assert loaded.predict(pairs[:2]).tolist() == [True, False]


def test_a_ranker_from_before_that_knows_its_true_pairs():
    table = fa.HypernymRanker.starter().training_pairs
    assert ("salmon", "fish") in table.pairs and table.labels.all()


@pytest.mark.parametrize(("kind", "name"), [(fa.Entailer, "entailer-2"), (fa.HypernymRanker, "hypernym-ranker-1")])
def test_stored_training_pairs_open(kind, name):
    table = kind.load(STORED / f"{name}-with-pairs.npz", fa.load(STORED / "space-1.npz")).training_pairs
    assert (table.pairs, table.labels.tolist()) == ([("dog", "cat"), ("cat", "dog")], [True, False])


@pytest.mark.parametrize("kind", [fa.Entailer, fa.HypernymRanker])
def test_a_model_is_not_saved_over_a_space(taxonomy, tmp_path, kind):
    space, pairs, labels = taxonomy
    fa.save(space, tmp_path / "space.npz")
    with pytest.raises(fa.FeatureAlgError, match=r"space\.npz"):
        unfitted(kind, space).fit(pairs, labels).save(tmp_path / "space.npz")
    assert fa.load(tmp_path / "space.npz").shape == space.shape
