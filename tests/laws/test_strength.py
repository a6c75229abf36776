"""Subtle faults are planted in operators, measures and the library. Each must be caught on default settings."""

import numpy as np
import pytest
from hypothesis import Phase, find, settings

import featurealg as fa
from featurealg import laws
from featurealg.laws import composition, lifting, sets, verbs


def heaviest(vector, n):
    weights = vector.to_numpy()
    weights[np.argsort(-weights, kind="stable")[n:]] = 0
    return fa.Vector(weights)


def above(vector, threshold):
    weights = vector.to_numpy()
    return fa.Vector(weights * (weights > threshold))


def witness(name, **subject):
    """Return the vectors of a law's counterexample, once it is seen to fail again."""
    result = laws.check(names=[name], **subject)[name]
    assert (result.status, result.error) == ("broken", None)
    assert not result.law(**result.counterexample)
    parts = [part if isinstance(part, list) else [part] for part in result.counterexample.values()]
    return [item for part in parts for item in part if isinstance(item, fa.Vector | fa.Space)]


def dense(vectors):
    return [vector.to_numpy().tolist() for vector in vectors]


@pytest.mark.parametrize("n", [20, 100, 1000])
def test_a_truncated_sum_is_shrunk_to_one_feature_too_many(n):
    found = witness("unites", operator=lambda u, v: heaviest(u + v, n))
    assert dense(found) == [[0] * (n + 1), [1] * (n + 1)]


@pytest.mark.parametrize("n", [20, 1000])
def test_a_truncated_product_is_too(n):
    assert dense(witness("intersects", operator=lambda u, v: heaviest(u * v, n))) == [[1] * (n + 1)] * 2


def test_truncation_also_stops_inclusion_from_lifting():
    assert witness("lifts_inclusion", operator=lambda u, v: heaviest(u + v, 20))[0].width == 21


@pytest.mark.parametrize(
    "operator",
    [
        pytest.param(lambda u, v: above(u + v, 1e-12), id="a threshold"),
        pytest.param(lambda u, v: (u + v).to_numpy().round(8), id="rounding"),
        pytest.param(lambda u, v: np.log(1 + (u + v).to_numpy()), id="log for log1p"),
    ],
)
def test_lost_small_weights_are_shrunk_to_one(operator):
    (nothing,), (small,) = sorted(dense(witness("unites", operator=operator)))
    assert nothing == 0 < small < 1e-9


def test_a_cap_on_weights_is_caught():
    def capped(u, v):
        weights = (u + v).to_numpy()
        return weights * (weights < 1e15)

    assert max(dense(witness("unites", operator=capped))) in ([1e20], [1e50])


def test_a_tie_broken_by_column_is_shrunk_to_the_tie():
    def stresses_the_heaviest(u, v):
        return (u + v) + heaviest(u + v, 1)

    assert laws.check(operator=stresses_the_heaviest, names=["unites"]).ok
    u, v = witness("ignores_column_order", operator=stresses_the_heaviest)
    assert dense([u + v]) == [[1, 1]]


def test_columns_that_wrap_around_a_byte_are_caught():
    def wraps(u, v):
        total = u + v
        return np.bincount(total.support.columns.astype(np.uint8), total.weights, u.width)

    assert witness("unites", operator=wraps)[0].width == 257


@pytest.mark.parametrize(
    ("operator", "words"),
    [
        pytest.param(lambda *words: fa.compose(words[: max(2, len(words) - 1)], "add"), 3, id="the last of many"),
        pytest.param(fa.operator(lambda u, v, w: u + v), 3, id="the last of three"),
        pytest.param(lambda words: fa.compose(words[:8], "add"), 9, id="all after eight"),
        pytest.param(fa.operator(lambda *words: fa.compose(words[:32], "max")), 33, id="all after thirty-two"),
    ],
)
def test_a_dropped_last_word_is_shrunk_to_that_word(operator, words):
    assert dense(witness("unites", operator=operator)) == [[0]] * (words - 1) + [[1]]


def test_a_long_product_that_drops_a_word_is_caught():
    found = witness("intersects", operator=lambda *words: fa.compose(words[:8], "min"))
    assert dense(found) == [[1]] * 8 + [[0]]


@pytest.mark.parametrize("n", [20, 1000])
def test_a_measure_that_sees_only_the_heaviest_features_is_caught(n):
    u, v = witness("full_only_on_inclusion", measure=lambda u, v: fa.score(heaviest(u, n), v, "weeds_prec"))
    assert len(u.support) == n + 1 and u.support - v.support


def test_a_measure_with_a_threshold_is_caught():
    u, v = witness("ignores_common_scale", measure=lambda u, v: fa.score(u, above(v, 1e-12), "clarke_de"))
    assert dense([u, v]) == [[1], [1]]


def test_a_measure_that_breaks_ties_by_column_is_caught():
    found = witness("ignores_column_order", measure=lambda u, v: float(heaviest(u, 1).support <= v.support))
    assert dense(found) == [[1, 1], [1, 0]]


def test_a_measure_with_an_epsilon_in_its_denominator_is_caught():
    (u,) = witness("reflexive", measure=lambda u, v: (u & v).weights.sum() / (u.weights.sum() + 1e-15))
    assert u.width == 1


def test_a_truncating_sum_in_the_library_is_caught(monkeypatch):
    add = fa.Vector.__add__
    monkeypatch.setattr(fa.Vector, "__add__", lambda u, v: heaviest(add(u, v), 1000))
    assert witness("addition_unites")[0].width == 1001


def test_a_dropped_word_in_the_library_is_caught(monkeypatch):
    monkeypatch.setattr(composition, "compose", lambda words, how: fa.compose(words[:8], how))
    assert len(witness("long_sums_unite")) == len(witness("long_products_intersect")) == 9


def test_spaces_matched_by_position_are_caught(monkeypatch):
    union = fa.Space.__or__

    def by_position(a, b):
        return union(a, fa.Space(b.matrix, b.words, a.features) if a.shape[1] == b.shape[1] else b)

    monkeypatch.setattr(fa.Space, "__or__", by_position)
    assert all(len(space) == 1 and space.shape[1] <= 2 for space in witness("union_takes_the_greater"))


def test_an_alignment_that_loses_the_features_of_one_side_is_caught(monkeypatch):
    def common(a, b):
        return [side.select(features=[feature for feature in a.features if feature in b.features]) for side in (a, b)]

    monkeypatch.setattr(sets, "align", common)
    names = ["aligning_keeps_cells", "aligning_keeps_scores"]
    assert laws.check(names=names).broken == names


def test_the_laws_for_any_sign_run_the_librarys_code(monkeypatch):
    def doubled_back(product):
        return lambda *factors: fa.Vector(product(*factors).to_numpy()[::-1])

    def lopsided(u, v):
        return fa.Vector(u * (v <= 1))

    for module in (composition, verbs):
        monkeypatch.setattr(module, "contract", doubled_back(fa.contract))
    monkeypatch.setattr(composition, "OPERATORS", dict.fromkeys(["multiply", "tensor"], lambda u, v: fa.Vector(u)))
    monkeypatch.setattr(lifting, "OPERATORS", dict.fromkeys(["multiply", "tensor"], lopsided))
    names = [name for name, law in laws.LAWS.items() if name.startswith("signed") and not law.refuted]
    assert len(names) == 5
    for law in map(laws.LAWS.get, names):
        case = find(law.cases(), lambda case, law=law: not law(*case), settings=settings(phases=[Phase.generate]))
        with monkeypatch.context() as mended:
            for module in (composition, verbs):
                mended.setattr(module, "contract", fa.contract)
            for module in (composition, lifting):
                mended.setattr(module, "OPERATORS", fa.OPERATORS)
            assert law(*case)
