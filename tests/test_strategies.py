import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import featurealg as fa
from featurealg import strategies

SPACE = fa.Space([[1, 2, 0, 0], [0, 3, 4, 0], [0, 0, 0, 0], [5, 5, 5, 5]], list("abcd"), list("wxyz"))
SOURCES = [{}, {"width": 3}, {"width": 10**15}, {"space": SPACE}, {"weights": st.floats(0, 1e300)}]
SOURCES += [{"width": 200, "crowded": True}]


def is_canonical(vector):
    return np.all(np.diff(vector.support.columns) > 0) and np.all(vector.weights > 0)


@pytest.mark.parametrize("source", SOURCES)
@settings(max_examples=12)
@given(data=st.data())
def test_pairs_and_sentences_entail_by_construction(source, data):
    u, v = data.draw(strategies.included_pairs(**source))
    assert u.support <= v.support and is_canonical(u) and is_canonical(v)
    u, v = data.draw(strategies.dominated_pairs(**source))
    assert u <= v and is_canonical(u)
    premise, hypothesis = data.draw(strategies.entailing_sentences(**source))
    assert premise and all(u.support <= v.support for u, v in zip(premise, hypothesis, strict=True))


@given(strategies.vectors(), strategies.included_pairs(), strategies.spaces(), strategies.tensors(3))
def test_what_one_example_draws_has_one_width(u, pair, space, cube):
    assert u.width == pair[0].width == space.shape[1] == fa.contract(cube, *pair).width
    assert space["w0"] == fa.Space(space.matrix)[0]


@given(strategies.entailing_sentences(4, st.integers(30, 40)), strategies.spaces(2, 5), strategies.tensors(2, 40))
def test_sizes_are_values_or_strategies(sentences, space, matrix):
    assert len(sentences[0]) == 4 and len({word.width for side in sentences for word in side}) == 1
    assert 30 <= sentences[0][0].width <= 40
    assert (space.shape, matrix.shape) == ((2, 5), (40, 40))


@given(strategies.vectors(space=SPACE))
def test_a_space_gives_its_own_rows(u):
    assert u in [SPACE[word] for word in SPACE] and set(u.support.labels) <= set("wxyz")


def test_the_cases_are_rich_in_ties_empties_and_strict_inclusions():
    drawn = []

    @settings(max_examples=300)
    @given(strategies.included_pairs())
    def collect(pair):
        drawn.append(pair)

    collect()
    for wanted in (
        lambda u, v: not u.support,
        lambda u, v: len(set(v.weights)) < len(v.weights),
        lambda u, v: len(set(v.weights)) == len(v.weights) > 1,
        lambda u, v: u.support and u.support < v.support,
        lambda u, v: not u <= v,
    ):
        assert sum(bool(wanted(*pair)) for pair in drawn) >= 15


def test_crowded_vectors_have_many_features_and_the_given_weights():
    assert find(strategies.vectors(3000, crowded=True), lambda u: len(u.support) > 2000).width == 3000
    words = find(strategies.phrases(5, 100, weights=st.just(7.0), crowded=True), lambda _: True)
    assert len(words) == 5 and {weight for word in words for weight in word.weights} == {7}


def test_labeled_spaces_share_some_labels_in_different_orders():
    def disagree(a, b):
        common = [[label for label in one.features if label in other.features] for one, other in ((a, b), (b, a))]
        return common[0] != common[1] and len(common[0]) < min(a.shape[1], b.shape[1]) and set(a) != set(b)

    pairs = st.tuples(strategies.labeled_spaces(), strategies.labeled_spaces())
    assert disagree(
        *find(pairs, lambda pair: disagree(*pair), settings=settings(max_examples=300, phases=[Phase.generate]))
    )


def test_vectors_shrink_to_few_features_of_weight_one():
    assert find(strategies.vectors(), lambda u: len(u.support) > 1) == fa.Vector([1, 1])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: strategies.vectors(0), "width must be a whole number"),
        (lambda: strategies.vectors(3, space=SPACE), "its own width"),
        (lambda: strategies.vectors(space=[[1]]), "expected a Space"),
        (lambda: strategies.vectors(weights=2.0), "weights is a strategy"),
        (lambda: strategies.entailing_sentences(order="dominant"), "Did you mean 'dominance'"),
        (lambda: find(strategies.vectors(weights=st.just(-1.0)), lambda u: False), "a weight must be"),
    ],
)
def test_bad_arguments_are_refused(make, message):
    with pytest.raises(fa.InputError, match=message):
        make()
