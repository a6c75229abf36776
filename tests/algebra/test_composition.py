import functools
import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from tests.generate import matrices

DENSE = {"add": np.add, "multiply": np.multiply, "min": np.minimum, "max": np.maximum, "tensor": np.kron}
COLUMNS = st.sets(st.integers(0, 9))


@given(matrices(st.integers(1, 4), st.integers(1, 6)), st.sampled_from(list(DENSE)))
def test_composition_equals_numpy_and_stores_no_zero(words, how):
    phrase, expected = fa.compose(words, how), functools.reduce(DENSE[how], words)
    assert np.array_equal(phrase.to_numpy(), expected)
    assert list(phrase.support) == np.flatnonzero(expected).tolist()


@given(st.data(), st.sampled_from(list(DENSE)))
def test_inclusion_lifts_from_words_to_phrases(data, how):
    narrow = data.draw(matrices(3, st.just(5)))
    broad = data.draw(matrices(3, st.just(5))) + 0.5 * (narrow > 0)
    assert fa.score(fa.compose(narrow, how), fa.compose(broad, how), "inclusion") == 1


@given(COLUMNS, COLUMNS)
def test_supports_behave_as_sets(a, b):
    first, second = fa.Support(a, 10), fa.Support(b, 10)
    for combine in (operator.or_, operator.and_, operator.sub, operator.xor):
        assert list(combine(first, second)) == sorted(combine(a, b))
    for compare in (operator.le, operator.lt, operator.ge, operator.gt, operator.eq):
        assert compare(first, second) == compare(a, b)
    assert [column in first for column in range(-1, 11)] == [column in a for column in range(-1, 11)]
    assert set(first.product(second)) == {i * 10 + j for i in a for j in b}


def test_operators_of_vectors(pets):
    dog, cat = pets["dog"], pets["cat"]
    assert (dog * cat).support.labels == ["fur", "eat"]
    assert dog + dog == 2 * dog == np.float64(2) * dog
    assert dog <= pets["animal"] and not dog <= cat
    assert len((0 * dog).support) == 0


def test_a_tensor_product_past_ten_billion_columns():
    word = fa.Vector(sparse.csr_array(([2.0, 3.0], [0, 99_999], [0, 2]), shape=(1, 100_000)))
    cube = fa.compose([word] * 3, "tensor")
    assert cube.to_scipy().shape == (1, 10**15)
    assert (cube.support.columns[-1], cube.weights[-1]) == (10**15 - 1, 27)
    assert (cube + cube).support == cube.support
    with pytest.raises(fa.LimitError, match="width"):
        fa.compose([word] * 4, "tensor")


def test_a_tensor_product_with_too_many_features_is_refused():
    with pytest.raises(fa.LimitError, match="Prune"):
        fa.compose([np.ones(1000)] * 3, "tensor")


@pytest.mark.parametrize(
    ("weight", "how", "fault"),
    [
        (1e-200, "multiply", "underflow"),
        (1e-200, "tensor", "underflow"),
        (1e200, "multiply", "overflow"),
        (1e200, "tensor", "overflow"),
        (1e308, "add", "overflow"),
    ],
)
def test_leaving_the_range_of_floats_raises(weight, how, fault):
    with pytest.raises(fa.NumericalError, match=f"{fault}.*Rescale"):
        fa.compose([[weight], [weight]], how)


def test_normalizing_keeps_a_long_product_in_range():
    assert fa.compose([[1e-200, 1e-200]] * 9, "multiply", normalize="l1").weights.tolist() == [0.5, 0.5]


def test_bad_input_names_the_cause():
    with pytest.raises(fa.InputError, match="unequal widths"):
        fa.compose([[1], [1, 2]], "add")
    with pytest.raises(fa.InputError, match="different features"):
        fa.Vector([1], ["a"]) + fa.Vector([1], ["b"])
    with pytest.raises(fa.InputError, match="Did you mean 'multiply'"):
        fa.compose([[1]], "multipy")
    with pytest.raises(fa.InputError, match="nothing to compose"):
        fa.compose([], "add")
