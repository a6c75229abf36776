import pytest

import featurealg as fa
from featurealg import laws

SOUND = {"gives_a_number", "stays_in_range", "ignores_common_scale", "ignores_column_order"}
SHARES = SOUND | {"reflexive", "zero_on_disjoint", "ignores_width"}
INCLUDING = SHARES | {"full_on_dominance", "full_only_on_inclusion", "monotone", "finds_direction", "transitive"}


@fa.measure(range=(0, 1))
def overlap(u, v):
    total = 0.0
    for i in range(len(u.shared)):
        total += min(u.shared[i], v.shared[i])
    return total / min(u.total, v.total) if total else 0.0


@pytest.mark.parametrize(
    ("measure", "has"),
    [
        ("clarke_de", INCLUDING),
        (overlap, SHARES | {"symmetric", "full_on_dominance"}),
        (
            lambda u, v: float(u.support <= v.support),
            INCLUDING | {"full_on_inclusion", "ignores_scale", "transitive_by_minimum"},
        ),
    ],
)
def test_a_measure_is_told_its_properties(measure, has):
    report = laws.check(measure=measure, examples=10, max_width=64)
    assert report.ok and set(report.obeyed) == has and set(report.broken) == set(report) - has
    for name in report.broken:
        witness = report[name].counterexample
        assert not report[name].law(**witness) and witness["u"].width <= 2


@pytest.mark.parametrize("name", fa.MEASURES)
def test_every_built_in_measure_is_sound(name):
    assert laws.check(measure=name, names=["stays_in_range", "ignores_column_order"], examples=4, max_width=256).ok


def test_a_measure_that_never_gives_its_best_is_transitive_only_vacuously_and_still_sound(gives_up_early):
    names = ["gives_a_number", "stays_in_range", "ignores_column_order", "transitive"]
    report = laws.check(measure="apinc", names=names, examples=2, max_width=8)
    assert report["transitive"].status == "vacuous" and report.ok


def test_the_best_score_is_the_top_of_the_range():
    result = laws.check(measure="neg_skew", names="reflexive", examples=10)["reflexive"]
    assert (result.law.formula, result.status) == ("m(u, u) = 0", "holds")


def test_a_witness_shows_the_scores():
    report = laws.check(measure="weeds_prec", names="symmetric")
    assert sorted(report["symmetric"].terms) == [0.5, 1]
    assert " gives 1 against 0.5\n" in str(report) or " gives 0.5 against 1\n" in str(report)


def test_a_measure_that_forgets_empty_vectors_fails_for_that_alone():
    report = laws.check(measure=lambda u, v: len(u.support & v.support) / len(u.support), names=SOUND, examples=4)
    assert not report.ok and [name for name, result in report.items() if result.error] == ["gives_a_number"]
    assert str(report["gives_a_number"]).endswith("u = (0), v = (0) raises ZeroDivisionError: division by zero")


def test_only_a_declared_range_must_be_kept():
    declared = laws.check(measure=fa.measure(lambda u, v: len(u.shared), range=(0, 1)), names=SOUND, examples=4)
    undeclared = laws.check(measure=lambda u, v: len(u.support & v.support), names=SOUND, examples=4)
    assert "stays_in_range" in declared.broken and undeclared.broken == ["stays_in_range"]
    assert undeclared.ok and not declared.ok


def test_properties_can_be_checked_on_a_space(pets):
    report = laws.check(pets, measure="clarke_de", examples=8)
    assert report.ok and "monotone" in report.obeyed and "symmetric" in report.broken


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"measure": "weeds_perc"}, "Did you mean 'weeds_prec'"),
        ({"measure": lambda u: 1}, "a premise and a hypothesis"),
        ({"measure": "lin", "names": ["unites"]}, "There are: gives_a_number"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(fa.InputError, match=message):
        laws.check(**arguments)
