import pickle

import numpy as np
import pytest

import featurealg as fa
from featurealg import laws
from featurealg.laws import climbing, graded

PROVED = {
    "weeds_prec": ["minimum", "product", "product", "none", "none"],
    "clarke_de": ["minimum", "product", "product", "none", "none"],
    "containment": ["product", "product", "product", "none", "none"],
}


@pytest.fixture
def short_search(monkeypatch):
    """A bound that holds costs the whole search, and a shorter one says the same."""
    monkeypatch.setattr(climbing, "_STEPS", 4)
    monkeypatch.setattr(graded, "_MOST_PHRASES", 70)


def result_of(name, measure, operator, **options):
    return laws.check(measure=measure, operator=operator, names=name, **options)[name]


def test_the_table_has_the_proved_bounds_and_no_stronger(short_search):
    operators = ["add", "max", "tensor", "multiply", "min"]
    frame = laws.table(list(PROVED), operators, seed=3, examples=8)
    assert list(frame) == operators and frame.T.to_dict("list") == PROVED


@pytest.mark.parametrize(
    ("measure", "operator", "bound", "is_small"),
    [
        ("containment", "add", "minimum", True),
        ("bal_prec", "weighted_add", "minimum", False),
        ("apinc", "tensor", "product", False),
        ("bal_apinc", "max", "product", False),
    ],
)
def test_rare_failures_need_no_luck(measure, operator, bound, is_small):
    result = result_of(f"lifts_by_{bound}", measure, operator, examples=1, seed=5)
    premise, hypothesis = result.counterexample.values()
    words = [fa.score(u, v, measure) for u, v in zip(premise, hypothesis, strict=True)]
    whole = fa.score(fa.compose(premise, operator), fa.compose(hypothesis, operator), measure)
    assert whole < (min(words) if bound == "minimum" else np.prod(words)) - 1e-6
    assert result.terms[0] == whole and (result.drawn == 0) == is_small


def test_screening_as_arrays_counts_what_running_each_case_does():
    law = laws.about(measure="clarke_de", operator="multiply")["lifts_by_product"]
    batch = next(batch for batch in law._batches() if batch.grid == (2, (0, 1)))
    words = [fa.Vector(row) for row in ([0, 1], [1, 0], [1, 1])]
    phrases = [[u, v] for u in words for v in words]
    failing = [(premise, hypothesis) for premise in phrases for hypothesis in phrases if not law(premise, hypothesis)]
    assert list(batch.cases) == failing != [] and batch.cleared == 81 - len(failing)


@pytest.mark.parametrize("longest", [2, 8])
def test_a_fault_in_longer_sentences_is_found(short_search, longest):
    def tires(*words):
        return fa.compose(words, "add" if len(words) <= longest else "min")

    result = result_of("lifts_by_minimum", "weeds_prec", tires)
    assert len(result.counterexample["premise"]) == longest + 1


def test_plain_functions_get_the_same_answers(short_search):
    def share(u, v):
        return len(u.support & v.support) / len(u.support) if u.support else 1.0

    operators = {"hypot": lambda u, v: (u**2 + v**2) ** 0.5, "three": fa.operator(lambda u, v, w: u & v & w)}
    assert laws.table(share, operators, examples=4).to_dict("index") == {"share": {"hypot": "product", "three": "none"}}


def test_a_report_is_ok_if_some_bound_holds(short_search):
    tensor, least = (laws.check(measure="weeds_prec", operator=how, examples=8) for how in ("tensor", "min"))
    assert tensor.ok and tensor.obeyed == ["lifts_by_product", "multiplies_scores", "lifts_full_scores"]
    assert not least.ok and least.obeyed == ["lifts_full_scores"]
    back = pickle.loads(pickle.dumps(least))["lifts_by_product"]
    assert not back.law(**back.counterexample)


def test_a_spaces_rows_can_be_the_words(pets):
    assert result_of("lifts_by_minimum", "weeds_prec", "add", space=pets, examples=20).status == "holds"
    broken = result_of("lifts_by_minimum", "weeds_prec", "multiply", space=pets)
    assert broken.status == "broken" and set(broken.counterexample["hypothesis"]) <= {pets[word] for word in pets}


def test_an_error_is_not_taken_for_a_missing_bound():
    with pytest.raises(fa.InputError, match=r"lambda under add cannot be judged.*raises AttributeError"):
        laws.table(lambda u, v: u.suport, "add")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"measures": []}, "list of measures is empty"),
        ({"measures": ["lin", "weeds_perc"]}, "Did you mean 'weeds_prec'"),
        ({"operators": [lambda u, v: u, lambda u, v: v]}, "two operators are called 'lambda'"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(fa.InputError, match=message):
        laws.table(**arguments)


def test_a_verb_model_has_no_graded_laws(pets):
    with pytest.raises(fa.InputError, match="composes words that it knows"):
        laws.check(measure="lin", operator=fa.VerbModel(pets, None, "kronecker", pattern="svo"))
