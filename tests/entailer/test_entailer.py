from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid
from sklearn.svm import SVC

import featurealg as fa
from featurealg.entailer.calibration import deal_folds, fit_log_odds
from featurealg.formats.archive import load_archive, save_archive
from featurealg.learning.classifiers import fit_svm

STORABLE = ["logistic", "svm", "graph", "summary", LogisticRegression(), fa.GraphRanker(k=3)]
TRAIN, TEST = slice(0, 108), slice(108, None)  # The last two kinds are not seen in fitting.


@pytest.fixture(scope="module")
def fitted(taxonomy):
    space, pairs, labels = taxonomy
    return fa.Entailer(space).fit(pairs[TRAIN], labels[TRAIN])


@pytest.mark.parametrize("learner", STORABLE, ids=str)
def test_a_learner_judges_new_words_and_survives_saving(taxonomy, learner, tmp_path):
    space, pairs, labels = taxonomy
    entailer = fa.Entailer(space, learner).fit(pairs[TRAIN], labels[TRAIN], unlabeled=pairs[TEST])
    np.testing.assert_array_equal(entailer.predict(pairs[TEST]), labels[TEST])
    entailer.save(tmp_path / "entailer.npz")
    loaded = fa.Entailer.load(tmp_path / "entailer.npz", space)
    np.testing.assert_array_equal(loaded.decision_function(pairs), entailer.decision_function(pairs))


@pytest.mark.parametrize("learner", [SVC(), GaussianNB(), NearestCentroid()], ids=str)
@pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
def test_any_classifier_serves_but_is_not_saved(taxonomy, learner, tmp_path):
    space, pairs, labels = taxonomy
    entailer = fa.Entailer(space, learner).fit(pairs[TRAIN], labels[TRAIN])
    assert (entailer.predict(pairs[TEST]) == labels[TEST]).mean() > 0.9
    assert not hasattr(learner, "classes_")
    with pytest.raises(fa.InputError, match="only the built-in learners"):
        entailer.save(tmp_path / "entailer.npz")
    assert not list(tmp_path.iterdir())


def test_the_stored_svm_is_scikit_learns():
    X = np.random.default_rng(0).normal(size=(80, 4)) * [1, 10, 0.1, 5]
    positive, standard = X[:, 0] * X[:, 1] > 2, X / X.std(axis=0)
    expected = SVC(C=5, gamma=1 / 8, class_weight="balanced").fit(standard, positive).decision_function(standard)
    np.testing.assert_allclose(fit_svm(X, positive).decision_function(X), expected, atol=1e-6)


def test_the_graph_uses_unlabeled_pairs(taxonomy):
    space, pairs, labels = taxonomy
    alone, helped = (fa.Entailer(space, "graph").fit(pairs[:30], labels[:30], rest) for rest in (None, pairs[30:]))
    assert not np.allclose(alone.decision_function(pairs), helped.decision_function(pairs))


@pytest.mark.parametrize("settings", [{}, {"learner": "graph"}, {"learner": "summary"}], ids=str)
def test_no_bit_depends_on_the_order_of_pairs(taxonomy, settings):
    space, pairs, labels = taxonomy
    pairs = np.array([(f"{u} word0x{at % 6}" if at % 4 else u, v) for at, (u, v) in enumerate(pairs)])
    order = np.random.default_rng(0).permutation(108)
    one = fa.Entailer(space, threads=1, **settings).fit(pairs[TRAIN], labels[TRAIN], pairs[TEST])
    other = fa.Entailer(space, threads=2, **settings).fit(pairs[order], labels[order], pairs[TEST][::-1])
    scores = one.decision_function(pairs)
    np.testing.assert_array_equal(scores, other.decision_function(pairs[::-1])[::-1])
    assert scores[5] == one.decision_function(pairs[5:6])[0]


def test_phrases_need_no_composition(taxonomy):
    space, pairs, labels = taxonomy
    phrases = np.char.add(np.char.add(pairs, " "), np.roll(pairs, 18, axis=0))
    entailer = fa.Entailer(space).fit(phrases[TRAIN], labels[TRAIN])
    np.testing.assert_array_equal(entailer.predict(phrases[TEST]), labels[TEST])


def test_rows_and_words_are_the_same_pairs(taxonomy, fitted):
    space, pairs, labels = taxonomy
    rows = np.vectorize(space.row)(pairs)
    by_rows = fa.Entailer(fa.Space(space.matrix)).fit(rows[TRAIN], 2 * labels[TRAIN] - 1)
    np.testing.assert_allclose(by_rows.decision_function(rows), fitted.decision_function(pairs))


def test_one_pair_of_each_class_is_enough_and_gives_no_certainty(taxonomy):
    space, pairs, labels = taxonomy
    yes, no = fa.Entailer(space).fit(pairs[:2], labels[:2]).predict_proba(pairs[:2])[:, 1]
    assert 0.3 < no < 0.5 < yes < 0.7


def test_empty_words_and_products_get_finite_scores():
    space = fa.Space([[0, 0, 0], [1, 0, 0], [1, 2, 0], [0, 0, 3]], ["empty", "dog", "animal", "car"])
    pairs = [("dog", "animal"), ("animal", "dog"), ("empty", "dog"), ("dog car", "empty"), ("empty", "empty")]
    assert np.isfinite(fa.Entailer(space).fit(pairs, [1, 0, 0, 0, 0]).decision_function(pairs)).all()


def test_probabilities_follow_the_log_odds(taxonomy, fitted):
    no, yes = fitted.predict_proba(taxonomy[1]).T
    np.testing.assert_allclose(no + yes, 1)
    np.testing.assert_allclose(np.log(yes / no), fitted.decision_function(taxonomy[1]))
    assert fitted.predict_proba([]).shape == (0, 2)


def test_calibration_finds_the_true_log_odds():
    random = np.random.default_rng(0)
    scores = random.normal(0, 50, 20_000)
    model = fit_log_odds(scores, random.logistic(size=len(scores)) < scores / 25 - 1)
    assert (model.weights[0], model.intercept) == pytest.approx((1 / 25, -1), rel=0.05)


def test_random_labels_give_probabilities_near_their_share(taxonomy):
    space, pairs, _ = taxonomy
    labels = np.random.default_rng(0).random(len(pairs)) < 0.3
    chances = fa.Entailer(space, "svm").fit(pairs, labels).predict_proba(pairs)[:, 1]
    assert abs(chances - labels.mean()).max() < 0.2


def test_folds_keep_groups_whole_and_share_out_the_positives():
    groups = np.arange(100) // 2
    folds = deal_folds(groups, np.arange(100) % 20 == 0)
    np.testing.assert_array_equal(folds[::2], folds[1::2])
    assert sorted(folds[::20]) == [0, 1, 2, 3, 4]


def test_effects_add_up_to_the_decision_and_values_are_the_measures(taxonomy, fitted):
    space, pairs, _ = taxonomy
    explained = [fitted.explain(*pair) for pair in pairs[:6]]
    rest = fitted.decision_function(pairs[:6]) - [sum(item.effect for item in items) for items in explained]
    np.testing.assert_allclose(rest, rest[0])
    sizes = [abs(item.effect) for item in explained[0]]
    assert sizes == sorted(sizes, reverse=True)
    by_name = {item.score: (item.value, item.converse) for item in explained[0]}
    for measure in ("weeds_prec", "clarke_de", "apinc", "neg_skew", "cosine"):
        assert by_name[measure] == pytest.approx(tuple(fa.score_pairs(space, pairs[:2], measure)))


def test_a_score_of_zero_is_shown_as_zero(pets):
    entailer = fa.Entailer(pets).fit([("dog", "animal"), ("dog", "car")], [True, False])
    assert {item.score: item.value for item in entailer.explain("dog", "car")}["clarke_de"] == 0


def test_unknown_words_raise_or_are_counted(taxonomy, fitted):
    space, pairs, labels = taxonomy
    with pytest.raises(fa.UnknownWordError, match="kindd"):
        fitted.decision_function([("word0x0", "kindd")])
    assert np.isnan(fitted.predict_proba([("zebra", "kind0"), pairs[0]], unknown="nan")[:, 1]).tolist() == [True, False]
    with pytest.warns(fa.FeatureAlgWarning, match="1 of 109 pairs"):
        other = fa.Entailer(space).fit([("zebra", "kind0"), *pairs[TRAIN]], [True, *labels[TRAIN]], unknown="nan")
    np.testing.assert_array_equal(other.decision_function(pairs), fitted.decision_function(pairs))


@pytest.mark.parametrize(
    ("n", "y", "message"),
    [
        (2, [1, 1], "only one class"),
        (0, [], "no labels"),
        (2, None, "no labels"),
        (2, [1, 0, 1], "one label for each of 2 pairs"),
        (2, [1, np.nan], "go in unlabeled"),
        (2, ["True", "False"], "labels are True and False"),
        (3, [1, 0, -1], "labels are True and False"),
    ],
)
def test_bad_labels_are_named(taxonomy, n, y, message):
    with pytest.raises(fa.InputError, match=message):
        fa.Entailer(taxonomy[0]).fit(taxonomy[1][:n], y)


@pytest.mark.parametrize("learner", ["forest", SVC, 3])
def test_a_bad_learner_is_refused_at_once(taxonomy, learner):
    with pytest.raises(fa.InputError, match="logistic"):
        fa.Entailer(taxonomy[0], learner)


def test_it_must_be_fitted_first(taxonomy):
    with pytest.raises(fa.InputError, match="not fitted"):
        fa.Entailer(taxonomy[0]).predict(taxonomy[1])


def test_another_space_is_refused(taxonomy, fitted, tmp_path):
    space, path = taxonomy[0], tmp_path / "entailer.npz"
    fitted.save(path)
    renamed = fa.Space(space.matrix, list(space.words)[::-1], space.features)
    for other in (fa.Space(space.matrix * 2, space.words, space.features), renamed, space.select(range(5))):
        with pytest.raises(fa.InputError, match="fitted on another space"):
            fa.Entailer.load(path, other)


def test_a_damaged_file_is_refused_when_it_is_opened(taxonomy, tmp_path):
    (space, pairs, labels), path = taxonomy, tmp_path / "entailer.npz"
    fa.Entailer(space, "graph", dimensions=4).fit(pairs[:45], labels[:45]).save(path)
    header, arrays = load_archive(path, "entailer")
    damaged = [(header, arrays | {name: array[1:]}) for name, array in arrays.items()]
    damaged += [(header, arrays | {name: array * np.nan}) for name, array in arrays.items()]
    damaged += [({**header, "version": 99}, arrays), ({**header, "learner": {"kind": "forest"}}, arrays)]
    for parts in damaged:
        save_archive(path, "entailer", *parts)
        with pytest.raises(fa.FormatError, match=r"entailer\.npz"):
            fa.Entailer.load(path, space)


@pytest.mark.parametrize(
    ("learner", "expected"),
    [("svm", [-1.07078, -1.55321, -1.39219, -1.39695]), ("graph", [-0.80058, -1.59791, -1.47903, -1.61246])],
)
def test_version_1_files_still_open_and_score_alike(learner, expected):
    """Between them, the files hold every kind of stored part. Never write them again."""
    stored = Path(__file__).parents[1] / "stored"
    entailer = fa.Entailer.load(stored / f"entailer-{learner}-1.npz", fa.load(stored / "space-1.npz"))
    assert entailer.learner == learner
    pairs = [("bark", "dog"), ("chase", "cat"), ("dog bark", "cat chase"), ("café", "dog cat")]
    np.testing.assert_allclose(entailer.decision_function(pairs), expected, atol=1e-5)
