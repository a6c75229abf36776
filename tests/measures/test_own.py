"""Users' own measures, compiled and plain."""

import inspect
import math
import pickle
import types

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import featurealg as fa
from featurealg.evaluation import evaluate
from featurealg.measures.record import RESERVED
from featurealg.runtime.jit import compiling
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
less_one = fa.measure(lambda u, v: u.total - 1, range=(0, 1))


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
def test_every_call_takes_a_measure(pets, own):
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
    for when in ("never", "always"):
        with compiling(when), pytest.raises(fa.InputError, match="returned NaN"):
            first_ratio([1], [1])
        with compiling(when), pytest.raises(IndexError):
            first_ratio([1, 0], [0, 1])


@pytest.mark.parametrize("result", [None, "high", math.nan, [1.0], 1j])
def test_a_plain_function_must_return_a_number(result):
    with pytest.raises(fa.InputError, match="must return one number"):
        fa.score([1], [1], lambda u, v: result)


def test_a_forgotten_decorator_is_named():
    with pytest.raises(fa.InputError, match=r"@featurealg\.measure"):
        fa.score([1], [1], lambda u, v: u.total)


@pytest.mark.parametrize("threads", [1, 2])
def test_stop_iteration_is_not_taken_for_the_end(pets, threads):
    def spent(u, v):
        return next(iter(()))

    for call in (
        lambda: fa.pairwise(pets, pets, spent, threads=threads),
        lambda: fa.Index(pets).broader("dog", spent, threads=threads),
        lambda: fa.join(pets, measure=spent, threshold=0.5, threads=threads),
        lambda: fa.score_pairs(pets, [("dog cat", "car")], compose=spent, threads=threads),
        lambda: fa.score_pairs(pets, [("dog cat", "car")], compose=lambda words: spent(1, 2), threads=threads),
    ):
        with pytest.raises(RuntimeError, match="raised StopIteration") as caught:
            call()
        assert isinstance(caught.value.__cause__, StopIteration)


IN_A_LOOP = """
table, settings, made = np.zeros(1), types.ModuleType("settings"), []

@numba.njit
def helper():
    return factor

for factor in (1, 2):
    table[0] = settings.factor = factor
    made += [fa.measure(lambda u, v, extra=0: factor + 10 * helper() + 100 * table[0] + 1000 * settings.factor + extra)]
"""


def test_a_measure_keeps_the_values_that_it_was_made_with():
    names = {"np": np, "fa": fa, "numba": numba, "types": types}
    exec(IN_A_LOOP, names)
    first, second = names["made"]
    assert [first([1], [1]), second([1], [1])] == [1111, 2222]
    assert pickle.loads(pickle.dumps(first))([1], [1]) == 1111
    assert first([1], [1], extra=0.5) == 1111.5


@pytest.mark.parametrize("when", ["never", "always"])
def test_a_side_can_be_unpacked(when):
    @fa.measure
    def unpacked(u, v):
        shared, weights, total, ranks = u
        return shared.sum() + 10 * weights.sum() + 100 * total + 1000 * ranks.sum()

    with compiling(when):
        assert unpacked([1, 2, 4], [1, 1, 0]) == 3 + 70 + 700 + 5000


def test_a_helpers_indices_are_checked():
    fifth = numba.njit(lambda values: values[5])
    with pytest.raises(IndexError):
        fa.measure(lambda u, v: fifth(u.shared))([1], [1])


@pytest.mark.parametrize("make", [fa.measure, lambda function: fa.score([1], [1], function)])
def test_an_option_cannot_have_the_name_of_a_calls_own(make):
    with pytest.raises(fa.InputError, match="option named 'k'"):
        make(lambda u, v, k=2: 1.0)


def test_every_name_that_a_call_would_keep_is_reserved():
    calls = [fa.score, fa.pairwise, fa.explain, fa.score_pairs, fa.join, fa.join_to_file, fa.entailment_graph]
    for call in [*calls, fa.Index.broader, fa.Index.narrower, evaluate]:
        optional = {each.name for each in inspect.signature(call).parameters.values() if each.default is not each.empty}
        # Whoever passes a measure has filled the parameters up to it, so Python refuses those names.
        assert optional - {"measure", "b", "pairs"} <= RESERVED, call


@pytest.mark.parametrize("when", ["never", "always"])
def test_a_score_outside_the_declared_range_is_an_error(when):
    with compiling(when):
        assert [less_one([weight], [1]) for weight in (1.5, 2 + 1e-12, 1 - 1e-12)] == [0.5, 1, 0]
        for weight, where in ((3, "above"), (0.5, "below")):
            with pytest.raises(fa.InputError, match=rf"{where} its declared range, \(0, 1\)"):
                less_one([weight], [1])


def test_with_options_gives_a_measure_that_names_them():
    skew = fa.MEASURES["neg_skew"].with_options(alpha=0.5).with_options(alpha=np.float64(0.9))
    assert (skew.name, skew.options, skew.range) == ("neg_skew(alpha=0.9)", {"alpha": 0.9}, (-math.inf, 0))
    for same in (skew, pickle.loads(pickle.dumps(skew))):
        assert (same.name, same([1, 0], [0, 1])) == (skew.name, pytest.approx(math.log(0.1)))
    assert skew([1, 0], [0, 1], alpha=0.5) == pytest.approx(math.log(0.5))
    assert fa.MEASURES["neg_skew"].options == {"alpha": 0.99}
    assert pickle.loads(pickle.dumps(tversky.with_options(missing=3, extra=0.5)))([1, 1, 0], [1, 0, 2]) == 1 / 5
    why = fa.explain([1, 1], [1, 0], fa.MEASURES["representativeness"].with_options(smoothing=0.5))
    assert why.basis_score == fa.score([1, 1], [1, 0], "neg_kl", smoothing=0.5) == pytest.approx(1 - 1 / why.score)
    for wrong, message in (({"alpha": 2}, "from 1e-100 to 1"), ({"alpah": 1}, "Did you mean 'alpha'")):
        with pytest.raises(fa.InputError, match=message):
            skew.with_options(**wrong)


def test_long_options_give_short_distinct_names():
    names = [fa.MEASURES["slqs"].with_options(context_entropy=np.arange(5000.0) % n).name for n in (4998, 4999)]
    assert names[0] != names[1] and len(names[0]) < 40
