import copy
import pickle

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import featurealg as fa
from featurealg import laws, strategies


def copied(value):
    return pickle.loads(pickle.dumps(value))


def greater(u, v):
    return u | v


@pytest.mark.parametrize("name", ["long_products_intersect", "union_takes_the_greater", "dilation_lifts_inclusion"])
@settings(max_examples=10)
@given(data=st.data())
def test_a_law_runs_in_a_test_of_ones_own(name, data):
    law = laws.LAWS[name]
    assert law(*data.draw(law.cases()))


@settings(max_examples=3, suppress_health_check=[])
@given(st.integers(0, 9))
def test_check_runs_there_too(seed):
    assert laws.check(operator=greater, names=["unites", "intersects"], examples=10, seed=seed).broken == ["intersects"]


@given(strategies.vectors(), strategies.vectors())
def test_a_law_holds_where_its_antecedent_does_not(u, v):
    assert laws.LAWS["dominance_implies_inclusion"](u, v) and laws.LAWS["inclusion_gives_full_scores"](u=u, v=v)


@pytest.mark.parametrize(
    "law",
    [
        laws.about(operator=lambda u, v: u + v if len(v.support) < 100 else v)["unites"],
        laws.about(measure="lin")["ignores_scale"],
        laws.LAWS["sum_entails_its_words"],
    ],
)
def test_a_false_law_fails_a_test_of_ones_own(law):
    @settings(phases=[Phase.generate])
    @given(law.cases())
    def holds(case):
        assert law(*case)

    with pytest.raises(AssertionError):
        holds()


def test_the_catalog_comes_back_from_a_pickle_as_itself():
    assert copied(laws.LAWS) == laws.LAWS
    report = laws.check(names=["addition_unites", "signed_addition_unites"], examples=5)
    assert copied(report) == copy.deepcopy(report) == report


@pytest.mark.parametrize(
    ("subject", "name"),
    [
        ({"operator": greater}, "intersects"),
        ({"operator": "dilation"}, "unites"),
        ({"measure": "lin"}, "ignores_scale"),
    ],
)
def test_a_pickled_result_still_runs(subject, name):
    report = laws.check(names=[name], **subject)
    back = copied(report)
    assert str(back) == str(report) and not back[name].law(**back[name].counterexample)


def test_a_report_on_a_lambda_is_pickled_without_it():
    report = laws.check(operator=lambda u, v: u + v, names=["intersects"])
    back = copied(report)
    assert str(back) == str(report) and back["intersects"].counterexample == report["intersects"].counterexample
    with pytest.raises(fa.InputError, match="pickled without the function"):
        back["intersects"].law(fa.Vector([1]), fa.Vector([1]))
