"""Scores against exact values and against the definitions."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from tests import reference
from tests.generate import ANY_FLOAT, matrices, widened

# Each value comes from enumerating every order of the ties, in exact arithmetic.
GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())
WITHOUT_SLQS = [name for name in fa.MEASURES if name != "slqs"]


def exactly(value):
    return pytest.approx(float(value), rel=1e-12, abs=1e-13)


@pytest.mark.parametrize("case", GOLDEN["cases"], ids=lambda case: case["name"])
def test_golden_values(case):
    calls = {**GOLDEN["calls"], "slqs": ["slqs", {"context_entropy": case["context_entropy"], "top": 2}]}
    for key, expected in case["expected"].items():
        measure, options = calls[key]
        assert fa.score(case["u"], case["v"], measure, **options) == exactly(expected), key


@pytest.mark.parametrize("case", GOLDEN["padded_cases"], ids=lambda case: f"{case['name']}-{case['dim']}")
def test_golden_values_at_great_widths(case):
    u, v = (sparse.csr_array([case[side]]) for side in "uv")
    for side in (u, v):
        side.resize((1, case["dim"]))
    expected = dict(case["expected"])
    expected["neg_sapinc_deficit"] = -expected.pop("sapinc_deficit")
    for measure, value in expected.items():
        assert fa.score(fa.Vector(u), fa.Vector(v), measure) == exactly(value), measure


def test_the_reference_covers_every_measure():
    assert reference.MEASURES.keys() == fa.MEASURES.keys()


@settings(max_examples=150)
@given(matrices(2, st.integers(1, 6)))
def test_scores_follow_the_definitions(pair):
    u, v = pair.tolist()
    for name, definition in reference.MEASURES.items():
        options = {"context_entropy": np.arange(len(u)) % 3, "top": 2} if name == "slqs" else {}
        assert fa.score(u, v, name, **options) == pytest.approx(definition(u, v, **options), abs=1e-11), name


@given(matrices(2), st.sampled_from([0, 1e-9, 0.3, 1]), st.sampled_from([1e-9, 0.5, 1 - 1e-9, 1]))
def test_options_follow_the_definitions(pair, smoothing, alpha):
    u, v = pair.tolist()
    assert fa.score(u, v, "neg_kl", smoothing=smoothing) == pytest.approx(reference.neg_kl(u, v, smoothing), abs=1e-11)
    assert fa.score(u, v, "neg_skew", alpha=alpha) == pytest.approx(reference.neg_skew(u, v, alpha), abs=1e-11)


@given(matrices(2, weights=[ANY_FLOAT]), st.sampled_from([None, "l1", "l2"]))
def test_scores_stay_in_range_on_any_floats(pair, normalize):
    for name in WITHOUT_SLQS:
        least, most = fa.MEASURES[name].range
        assert least <= fa.score(*pair, name, normalize=normalize) <= most, name


@given(matrices(2, st.integers(1, 40)), st.randoms())
def test_column_order_does_not_matter(pair, random):
    order = random.sample(range(pair.shape[1]), pair.shape[1])
    for name in WITHOUT_SLQS:
        assert fa.score(*pair[:, order], name) == pytest.approx(fa.score(*pair, name), abs=1e-12), name


@given(matrices(2))
def test_merging_wide_rows_equals_the_narrow_result(pair):
    wide = fa.Space(widened(pair, 10**11))
    for name in ("weeds_prec", "clarke_de", "inv_cl", "bal_apinc", "cos_weeds", "neg_skew", "dominance"):
        assert fa.score(wide[0], wide[1], name) == fa.score(*pair, name), name


@pytest.mark.parametrize("norm", ["l1", "l2"])
def test_parallel_vectors_are_equal_once_normalized(norm):
    u = np.random.default_rng(0).random((200, 30))
    for name in ("sapinc", "dominance", "clarke_de"):
        assert (fa.score(u, 3 * u, name, normalize=norm) == 1).all()


def test_rows_longer_than_sixteen_bits_of_rank():
    n = 70_000
    u = np.arange(1.0, n + 1)
    assert fa.score(u, u) == exactly(0.5)
    assert fa.score(np.ones(n), np.ones(n)) == exactly(0.5)
    # Only the lightest feature is a miss, so only the last rank is lost.
    assert fa.score(u, np.append(0, u[1:]), "neg_sapinc_deficit") == exactly(-1)


def test_a_small_block_of_ties_far_down_keeps_its_digits():
    above = 60_000
    u = np.append(np.arange(2.0, above + 2), [1, 1])
    v = np.append(np.zeros(above), [1, 1])
    expected = (1 / (above + 1) + 2 / (above + 2)) / 2 / len(u)
    assert math.isclose(fa.score(u, v), expected, rel_tol=1e-12)
