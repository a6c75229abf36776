import pickle

import pytest
from hypothesis import given, settings

import featurealg as fa
from featurealg import laws, strategies


@laws.law(when=lambda u, v, w: u.support <= v.support <= w.support)
def inclusion_chains(u, v, w):
    """u ⊑ v ⊑ w ⇒ u ⊑ w"""
    return u.support <= w.support


def result_of(law, **options):
    return laws.check(laws=law, **options)[law.name]


def test_a_true_law_is_counted_and_shown_with_its_formula():
    report = laws.check(laws=[inclusion_chains], examples=40)
    result = report["inclusion_chains"]
    assert report.ok and result.drawn == 40 and 0 < result.nontrivial < result.antecedent < result.cases
    assert "u ⊑ v ⊑ w ⇒ u ⊑ w" in str(report)


def test_a_law_whose_antecedent_is_never_met_is_vacuous(gives_up_early):
    law = laws.law(lambda u: False, when=lambda u: u.width == 0)
    assert result_of(law, examples=2, max_width=8).status == "vacuous"


def test_a_fault_in_wide_vectors_is_shrunk():
    result = result_of(laws.law(lambda u: len(u.support) <= 30), examples=20)
    assert result.counterexample == {"u": fa.Vector([1] * 31)}


def test_phrases_and_listed_values_go_to_their_parameters():
    @laws.law(how=["add", "tensor"])
    def keeps_width(words: list[fa.Vector], how: str, last: "fa.Vector", unused=None):
        return fa.compose([*words, last], how).width == last.width

    witness = result_of(keeps_width).counterexample
    assert (witness["how"], witness["last"].width, len(witness["words"])) == ("tensor", 2, 1)


def test_a_strategy_keeps_its_precondition_through_shrinking():
    @laws.law(cases=strategies.included_pairs())
    def included_is_lighter(u, v):
        return u.support <= v.support and u.weights.sum() <= v.weights.sum()

    u, v = result_of(included_is_lighter).counterexample.values()
    assert u.support <= v.support and not u <= v


def test_it_runs_on_a_spaces_rows(pets):
    witness = result_of(laws.law(lambda u: "bark" in u.support), space=pets).counterexample
    assert witness["u"] in (pets["cat"], pets["car"])


@pytest.mark.parametrize("claim", [lambda u: None, lambda u: u & u, lambda u: u.weights > 0])
def test_what_is_neither_true_nor_false_is_an_error(claim):
    assert "must return True or False" in result_of(laws.law(claim)).error


@settings(max_examples=10)
@given(inclusion_chains.cases())
def test_it_runs_in_a_test_of_ones_own(case):
    assert inclusion_chains(*case)


def test_it_is_pickled_by_name_if_it_has_one(tmp_path, monkeypatch):
    (tmp_path / "stated.py").write_text(
        "from featurealg import laws\n@laws.law\ndef empty(u):\n return not u.support\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    import stated

    report = laws.check(laws=[stated.empty, laws.law(lambda u: False)])
    back = pickle.loads(pickle.dumps(report))
    assert str(back) == str(report) and back["empty"].law is stated.empty


def scaled(u, c: float):
    return c * u <= u


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: laws.law(scaled), r"c: float is no Vector.*c=\[\.\.\.\]"),
        (lambda: laws.law(scaled, c=2), "c takes a list of values"),
        (lambda: laws.law(scaled, c=[2], wen=[1]), "no parameter 'wen'. Did you mean 'when'"),
        (lambda: laws.law(scaled, c=[2], when=lambda u: True), "when must take the arguments of scaled: u, c"),
        (lambda: laws.law(scaled, cases=[1]), "cases is a Hypothesis strategy"),
        (lambda: laws.law(lambda *vectors: True), "Name each vector"),
        (lambda: laws.law("u ≤ u"), "made of a function"),
        (lambda: laws.check(inclusion_chains), r"check\(laws=inclusion_chains\)"),
        (lambda: laws.check(laws=scaled), "what @laws.law makes"),
        (lambda: laws.check(laws=inclusion_chains, measure="lin"), "Leave out"),
        (lambda: laws.check(laws=[laws.law(lambda u: True), laws.law(lambda v: True)]), "two laws are called"),
    ],
)
def test_bad_arguments_are_refused(make, message):
    with pytest.raises(fa.InputError, match=message):
        make()
