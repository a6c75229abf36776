"""Users' own measures, compiled and plain."""

import math
import pickle

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import featurealg as fa
from tests.generate import matrices, widened


@fa.measure(range=(0, 1))
def tversky(u, v, missing=1.0, *, extra=0.0):
    """Shared weight against the rest."""
    shared = np.minimum(u.shared, v.shared).sum()
    lost = missing * (u.weights.sum() - shared) + extra * (v.total - shared)
    return shared / (shared + lost) if len(u.weights) and shared + lost else float(not len(u.weights))


@numba.njit
def ranks_of(side):
    return side.shared_ranks


# The ranks are read by a helper, so only compiling shows that they are needed.
by_ranks = fa.measure(lambda u, v: (ranks_of(u) * 1000 + ranks_of(v) * u.shared).sum(), name="by_ranks")


@given(matrices(2), st.sampled_from([None, "l1", "l2"]), st.booleans())
def test_a_compiled_measure_sees_the_shared_weights(pair, normalize, wide):
    space = fa.Space(widened(pair, 10**11) if wide else pair)
    expected = fa.score(space[0], space[1], "clarke_de", normalize=normalize)
    assert fa.score(space[0], space[1], tversky, normalize=normalize) == pytest.approx(expected, abs=1e-9)


@given(matrices(2))
def test_a_compiled_measure_sees_mean_ranks(pair):
    (u, v), shared = pair, pair.all(axis=0)
    expected = (stats.rankdata(-u) * 1000 + stats.rankdata(-v) * u)[shared].sum()
    assert by_ranks(u, v) == pytest.approx(expected)


def test_options_are_the_parameters_with_defaults():
    assert (tversky.options, tversky.definition) == ({"missing": 1.0, "extra": 0.0}, "Shared weight against the rest.")
    assert tversky([1, 1, 0], [1, 0, 2], missing=3, extra=0.5) == 1 / 5
    assert fa.score([1], [1], lambda u, v, alpha=0: alpha, alpha=7) == 7
    with pytest.raises(fa.InputError, match="Did you mean 'extra'"):
        tversky([1], [1], exta=1)


@pytest.mark.parametrize("own", [tversky, lambda u, v: (u & v).weights.sum() / u.weights.sum()])
def test_every_door_takes_a_measure(pets, own):
    pairs = [("dog", "animal"), ("animal", "cat"), ("dog chase", "animal follow")]
    for call in (
        lambda measure: fa.score_pairs(pets, pairs, measure, compose="add"),
        lambda measure: fa.score_pairs(pets, pairs, measure, compose="dilation", normalize="l1"),
        lambda measure: fa.pairwise(pets, pets, measure),
        lambda measure: fa.explain(pets["animal"], pets["dog"], measure).score,
    ):
        assert call(own) == pytest.approx(call("clarke_de"))


def test_a_plain_function_sees_the_labels(pets):
    assert fa.score_pairs(pets, [("dog", "car"), ("car", "dog")], lambda u, v: "bark" in u.support).tolist() == [1, 0]


def test_an_own_measure_is_explained_by_leaving_features_out():
    why = fa.explain(fa.Vector([3, 1, 0], list("abc")), fa.Vector([0, 2, 2], list("abc")), tversky)
    assert (why.parts, why.supporting, why.opposing) == (None, [("b", 1, 2, 0.25)], [("a", 3, 0, -0.75)])


def test_measures_are_pickled():
    assert pickle.loads(pickle.dumps(fa.MEASURES)) == fa.MEASURES
    assert pickle.loads(pickle.dumps(tversky))([3, 1], [0, 2]) == 0.25
    with pytest.raises(TypeError, match="read-only"):
        fa.MEASURES["mine"] = tversky


def uncompiled(x):
    return x


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda u, v: len(u.support), r"(?s)Unknown attribute 'support'.*test_own\.py, line.*leave out @measure"),
        (lambda u, v: uncompiled(u.total), "(?s)uncompiled.*numba.njit"),
        (lambda u, v: None, "returns nothing"),
        (lambda u, v: 1.0 if u.total else None, "nothing on some path"),
        (lambda u, v: u.shared, "must return one number"),
        (lambda u: 1.0, r"f\(u, v\)"),
        ("apinc", "def or lambda"),
    ],
)
def test_a_function_that_cannot_be_compiled_says_what_to_change(function, message):
    with pytest.raises(fa.InputError, match=message):
        fa.measure(function)


def test_faults_at_run_time_are_raised():
    first_ratio = fa.measure(lambda u, v: (u.shared[0] - 1) / (v.shared[0] - 1))
    with pytest.raises(fa.InputError, match="returned NaN"):
        first_ratio([1], [1])
    with pytest.raises(IndexError):
        first_ratio([1, 0], [0, 1])


@pytest.mark.parametrize("result", [None, "high", math.nan, [1.0], 1j])
def test_a_plain_function_must_return_a_number(result):
    with pytest.raises(fa.InputError, match="must return one number"):
        fa.score([1], [1], lambda u, v: result)


def test_a_forgotten_decorator_is_named():
    with pytest.raises(fa.InputError, match=r"@featurealg\.measure"):
        fa.score([1], [1], lambda u, v: u.total)
