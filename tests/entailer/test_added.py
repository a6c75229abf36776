from pathlib import Path

import numpy as np
import pytest

import featurealg as fa

STORED = Path(__file__).parents[1] / "stored"


def first_is_heavier(u, v):
    return float(u.weights[0] > v.weights[0])


@fa.operator
def last_word(u, v):
    return v


@pytest.fixture(scope="module")
def hidden_rule():
    """Pairs whose labels follow a rule that no built-in score sees."""
    random = np.random.default_rng(0)
    space = fa.Space(random.uniform(1, 2, (60, 400)), [f"w{row}" for row in range(60)])
    pairs = [(f"w{u}", f"w{v}") for u, v in random.integers(60, size=(120, 2))]
    return space, pairs, np.array([first_is_heavier(space[u], space[v]) for u, v in pairs], bool)


def test_a_users_measure_is_learned_from_and_explained(hidden_rule):
    space, pairs, labels = hidden_rule
    plain, taught = (fa.Entailer(space, measures=own).fit(pairs[:60], labels[:60]) for own in ([], first_is_heavier))
    assert (taught.predict(pairs[60:]) == labels[60:]).all()
    assert (plain.predict(pairs[60:]) == labels[60:]).mean() < 0.9
    assert taught.explain(*pairs[labels.argmax()])[0][:3] == ("first_is_heavier", pytest.approx(1), 0)


def test_phrases_are_measured_under_a_users_operator(taxonomy):
    space, pairs, labels = taxonomy
    phrases = [(f"kind0 {u}", f"kind1 {v}") for u, v in pairs]
    entailer = fa.Entailer(space, operators=[last_word]).fit(phrases, labels)
    (shown,) = (item for item in entailer.explain(*phrases[0]) if item.score == "last_word")
    assert [shown.value, shown.converse] == pytest.approx(fa.score_pairs(space, pairs[:2], "weeds_prec"))


def test_loading_asks_for_the_users_functions_and_checks_them(hidden_rule, tmp_path):
    (space, pairs, labels), path = hidden_rule, tmp_path / "entailer.npz"
    entailer = fa.Entailer(space, measures=["neg_kl", first_is_heavier], operators=["max"]).fit(pairs, labels)
    entailer.save(path)
    loaded = fa.Entailer.load(path, space, measures=[first_is_heavier])
    assert loaded.decision_function(pairs).tolist() == entailer.decision_function(pairs).tolist()
    with pytest.raises(fa.InputError, match=r"Entailer.load\(path, space, measures=\[first_is_heavier\]\)"):
        fa.Entailer.load(path, space)
    with pytest.raises(fa.InputError, match="without your operators"):
        fa.Entailer.load(path, space, measures=[first_is_heavier], operators=[last_word])

    def changed(u, v):
        return 0.5

    changed.__name__ = "first_is_heavier"
    with pytest.raises(fa.InputError, match="other functions"):
        fa.Entailer.load(path, space, measures=[changed])


@pytest.mark.parametrize("measures", [["apinc"], [lambda u, v: 0, lambda u, v: 1]])
def test_names_must_differ(taxonomy, measures):
    with pytest.raises(fa.InputError, match="is taken"):
        fa.Entailer(taxonomy[0], measures=measures)


def test_the_version_2_file_still_opens_and_scores_alike():
    entailer = fa.Entailer.load(STORED / "entailer-2.npz", fa.load(STORED / "space-1.npz"), operators=[last_word])
    np.testing.assert_allclose(
        entailer.decision_function([("bark", "dog"), ("dog bark", "cat")]), [-0.00081, 0.00028], atol=1e-5
    )
