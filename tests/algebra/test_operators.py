"""Operators, and the arithmetic that users write them in."""

import pickle

import numpy as np
import pytest
from hypothesis import given

import featurealg as fa
from tests.generate import matrices


@fa.operator
def lopsided(u, v, weight=2):
    return weight * u + v


@fa.operator
def sandwich(subject, verb, object):
    return (subject | object) & verb


@fa.operator(name="root_of_sum")
def root(*vectors):
    return sum(vectors) ** 0.5


@given(matrices(2))
def test_arithmetic_is_numpy_s(pair):
    (x, y), (u, v) = pair, map(fa.Vector, pair)
    assert u @ v == np.dot(u, v) == np.inner(u, v) == pytest.approx(x @ y)
    for ours, theirs in [
        (u | v, np.maximum(x, y)),
        (u & v, np.minimum(x, y)),
        (u.without(v), x * (y == 0)),
        (u / 3, x / 3),
        (u / (u + v), x / np.where(x > 0, x + y, 1)),
        (u**1.5, x**1.5),
        (u**0, x > 0),
        (fa.compose(pair, "weighted_add"), 0.4 * x + 0.6 * y),
        (fa.compose(pair, "weighted_add", alpha=0, beta=3), 3 * y),
        (fa.compose(pair, "dilation", stretch=4), (x @ x) * y + 3 * (x @ y) * x),
    ]:
        np.testing.assert_allclose(ours.to_numpy(), theirs)
        assert ours.weights.all()


@pytest.mark.parametrize("function", [np.kron, np.outer, np.convolve, lambda u, v: np.dot(u, np.ones(2))])
def test_numpy_does_not_take_a_vector_for_a_number(function):
    with pytest.raises(TypeError, match="u @ v"):
        function(fa.Vector([1, 2]), fa.Vector([3, 4]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda u: u / 0, "divided by zero"),
        (lambda u: u / fa.Vector([1, 0]), "divided by zero"),
        (lambda u: u**-1, "power"),
        (lambda u: u**2, "underflow"),
        (lambda u: u @ fa.Vector([1e-200, 0]), "underflow"),
        (lambda u: u @ fa.Vector([1]), "unequal widths"),
        (lambda u: sandwich(u, u), "takes 3 vectors; got 2"),
        (lambda u: fa.compose([u, u], lambda a, b: None), "must return a Vector"),
        (lambda u: fa.compose([u, u], lambda a, b: -a.to_numpy()), "non-negative"),
        (lambda u: fa.compose([u, u], "add", alpha=1), "takes none"),
        (lambda u: fa.compose([u, u], "dilation", stretch=0.5), "stretch"),
        (lambda u: fa.operator(lambda: u), "takes no vectors"),
    ],
)
def test_bad_arithmetic_is_refused(call, message):
    with pytest.raises(fa.InputError, match=message):
        call(fa.Vector([1e-200, 1]))


def test_two_vectors_are_folded_from_the_left():
    assert (lopsided.arity, sandwich.arity, root.arity) == (2, 3, None)
    assert fa.compose(np.eye(3), lopsided) == fa.Vector([4, 2, 1])
    assert fa.compose(np.eye(3), lopsided, weight=3) == fa.Vector([9, 3, 1])


@pytest.mark.parametrize("operator", [lopsided, sandwich, root, lambda u, v: u.to_numpy() + 1, *fa.OPERATORS.values()])
def test_every_door_composes_alike(pets, operator):
    phrases = ["dog chase cat", "animal follow car"]
    u, v = (fa.compose([pets[word] for word in phrase.split()], operator) for phrase in phrases)
    rows = np.array([[pets.row(word) for word in phrase.split()] for phrase in phrases])
    assert fa.phrase_vector(pets, phrases[0], operator) == u
    assert fa.compose_phrases(pets, phrases, operator)[1] == fa.compose_phrases(pets, rows, operator)[1] == v
    assert fa.score_pairs(pets, [phrases[::-1]], compose=operator)[0] == fa.score(v, u)
    assert all(label[0].isalpha() for label in v.support.labels)


def test_a_lone_word_is_composed_only_if_the_function_takes_one(pets):
    assert fa.phrase_vector(pets, "dog", sandwich) == fa.phrase_vector(pets, "dog", lopsided) == pets["dog"]
    assert fa.phrase_vector(pets, "dog", root) == pets["dog"] ** 0.5
    expected = fa.score(pets[2] ** 0.5, pets[0] ** 0.5, "clarke_de")
    assert fa.score_pairs(pets, np.array([[2, 0]]), "clarke_de", compose=root)[0] == expected


def test_models_are_operators_on_words(pets):
    model = fa.VerbModel(pets, None, "kronecker", pattern="svo")
    assert isinstance(model, fa.Operator) and (model.name, model.arity) == ("kronecker", 3)
    s, verb, o = (pets[word].to_numpy() for word in ("dog", "chase", "car"))
    assert model(["dog", "chase", "car"]) == fa.Vector(np.kron(verb, verb) * np.kron(s, o))
    with pytest.raises(fa.InputError, match="words, not vectors"):
        fa.compose([pets["dog"]] * 3, model)


def test_operators_are_pickled():
    assert pickle.loads(pickle.dumps(fa.OPERATORS)) == fa.OPERATORS
    assert pickle.loads(pickle.dumps(lopsided.with_options(weight=5)))([1], [1]) == fa.Vector([6])


IN_A_LOOP = """
def scaled(v):
    return factor * v

made = []
for factor in (2, 4):
    made.append(fa.operator(lambda u, v, first=1: first * u + scaled(later(v))))

def later(v):
    return v
"""


def test_an_operator_keeps_the_values_that_it_was_made_with():
    names = {"fa": fa}
    exec(IN_A_LOOP, names)
    for change in (lambda same: same, lambda each: each.with_options(first=5), lambda x: pickle.loads(pickle.dumps(x))):
        assert [change(each)([0], [1]).weights[0] for each in names["made"]] == [2, 4]


def test_an_operator_keeps_enclosing_values_and_shares_those_that_it_assigns():
    made, calls = [], 0
    for factor in (2, 4):

        @fa.operator
        def counted(u, v):
            nonlocal calls
            calls += 1
            return factor * v  # noqa: B023

        made.append(counted)
    assert ([each([0], [1]).weights[0] for each in made], calls) == ([2, 4], 2)


def test_options_set_twice_are_named_once():
    twice = fa.OPERATORS["weighted_add"].with_options(alpha=1).with_options(beta=2, alpha=3)
    assert (twice.name, twice([1], [1]).weights[0]) == ("weighted_add(alpha=3, beta=2)", 5)
    with pytest.raises(fa.InputError, match="option named 'normalize'"):
        fa.operator(lambda u, v, normalize=False: u)
