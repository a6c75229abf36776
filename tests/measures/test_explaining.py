import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa
from tests.generate import matrices, widened

SUMS = {"containment", "jaccard", "weeds_prec", "weeds_rec", "clarke_de", "lin", "cosine", "apinc", "sapinc"}
NEGATIVE_SUMS = {"neg_kl", "neg_skew", "neg_sapinc_deficit"}


@given(matrices(2), st.sampled_from([None, "l1", "l2"]), st.booleans())
def test_parts_add_up_to_the_score(pair, normalize, wide):
    space = fa.Space(widened(pair, 10**11) if wide else pair)
    for name in fa.MEASURES.keys() - {"slqs"}:
        why = fa.explain(space[0], space[1], name, normalize=normalize)
        assert why.score == fa.score(space[0], space[1], name, normalize=normalize)
        assert (why.basis == name) == (name in SUMS | NEGATIVE_SUMS)
        assert why.baseline + sum(why.parts.values()) == pytest.approx(why.basis_score, abs=1e-11), name


@given(matrices(2).filter(lambda pair: pair.any(axis=1).all()))
def test_costs_add_up_to_what_the_score_lacks(pair):
    for name in [*SUMS, "neg_sapinc_deficit"]:
        why = fa.explain(*pair, name)
        lack = fa.MEASURES[name].range[1] - why.score
        assert -sum(feature.effect for feature in why.opposing) == pytest.approx(lack, abs=1e-11), name


def test_features_come_by_label_and_by_effect(pets):
    why = fa.explain(pets["dog"], pets["cat"], "weeds_prec")
    assert why.supporting == [("fur", 2, 2, pytest.approx(1 / 3)), ("eat", 1, 1, pytest.approx(1 / 6))]
    assert why.opposing == [("bark", 3, 0, -0.5)]
    summary = why.as_dict(top=1)
    assert (summary["shared_count"], summary["missing_count"], len(summary["shared"])) == (2, 1, 1)


def test_under_apinc_a_heavy_missing_feature_costs_more_than_a_light_one():
    why = fa.explain([4, 3, 2, 1], [0, 1, 1, 0])
    assert [feature.label for feature in why.opposing[:2]] == ["0", "3"]
    assert why.opposing[0].effect < why.opposing[1].effect == -1 / 4


def test_a_feature_that_makes_the_divergence_infinite_is_named():
    why = fa.explain([1, 1], [1, 0], "representativeness", smoothing=0)
    assert (why.score, why.basis_score, why.opposing[0]) == (0, -math.inf, ("1", 1, 0, -math.inf))


@given(matrices(2).filter(lambda pair: pair.any(axis=1).all()))
def test_slqs_is_the_median_of_its_effects(pair):
    why = fa.explain(*pair, "slqs", top=3, context_entropy=np.arange(1, pair.shape[1] + 1))
    effects = [feature.effect for feature in why.supporting + why.opposing]
    contexts = np.count_nonzero(fa.prune(fa.Space(pair), top=3)[0].weights)
    assert why.parts is None
    assert np.median(effects + [0] * (contexts - len(effects))) == pytest.approx(why.score)


def test_labels_stay_text():
    names = ["<script>alert(1)</script>", "$x^$", "\x1b[31m[bold]"]
    why = fa.explain(fa.Vector([3, 2, 1], names), fa.Vector([1, 0, 1], names))
    assert "<script>" not in why._repr_html_() and "&lt;script&gt;" in why._repr_html_()
    assert "\x1b" not in repr(why) and "[bold]" in repr(why)


@pytest.mark.parametrize(("measure", "options"), [("apinc", {}), ("neg_kl", {"smoothing": 0})])
def test_the_plot_has_a_bar_for_each_listed_feature(measure, options):
    figure = pytest.importorskip("matplotlib.figure").Figure()
    names = ["a", "$x^$", "c"]
    why = fa.explain(fa.Vector([3, 2, 1], names), fa.Vector([1, 0, 9], names), measure, **options)
    ax = why.plot(ax=figure.subplots())
    figure.draw_without_rendering()
    listed = why.supporting + why.opposing[::-1]
    assert [label.get_text() for label in ax.get_yticklabels()] == [feature.label for feature in listed]
    assert [np.sign(bar.get_width()) for bar in ax.patches] == [np.sign(feature.effect) for feature in listed]


def test_bad_input():
    with pytest.raises(fa.InputError, match="no option 'alpha'"):
        fa.explain([1], [1], "bal_apinc", alpha=0.5)
    with pytest.raises(fa.InputError, match="one row"):
        fa.explain([[1], [2]], [1])
