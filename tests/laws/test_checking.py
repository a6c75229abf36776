import dataclasses
import itertools

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy import sparse

import featurealg as fa
from featurealg import laws
from featurealg.laws import cases, checking, composition, verbs
from featurealg.laws.catalog import CHAPTERS
from featurealg.laws.notation import array, vec
from featurealg.laws.record import Chapter
from featurealg.laws.report import describe
from featurealg.phrases.verbs import KINDS, _Composer

TRUE = [name for name, law in laws.LAWS.items() if not law.refuted]
REFUTED = [name for name, law in laws.LAWS.items() if law.refuted]


@pytest.mark.parametrize("name", TRUE)
def test_a_true_law_holds_on_cases_that_matter(name):
    result = laws.check(names=[name], examples=12)[name]
    assert (result.status, result.counterexample) == ("holds", None)
    assert 0 < result.nontrivial <= result.cases


@pytest.mark.parametrize("name", REFUTED)
def test_a_refuted_claim_fails_on_its_counterexample_and_names_a_true_law(name):
    law = laws.LAWS[name]
    assert law(**law.counterexample) is False
    assert law.true_form in TRUE


def variations(value):
    if isinstance(value, fa.Vector):
        ones = np.ones(value.width)
        return [value, fa.Vector(ones), fa.Vector(0 * ones), fa.Vector(np.eye(value.width)[0])]
    if isinstance(value, np.ndarray):
        return [value, array(*np.ones_like(value))]
    if isinstance(value, list):
        return [value, *map(list, zip(*map(variations, value), strict=True)), [vec(1, 0), vec(0, 1)]]
    return [value, ("x y a p q b",), ("x y a", "x", "p q a"), ("a x y a",)] if type(value) is tuple else [value]


@pytest.mark.parametrize("name", REFUTED)
def test_a_refuted_claim_is_not_simply_always_false(name):
    law = laws.LAWS[name]
    options = {name: variations(value) for name, value in law.counterexample.items()}
    if "worlds" in options:  # Sentences have no variations, but one can stand on both sides.
        options["hypothesis"] = options["premise"]
    assert any(law(*case) for case in itertools.product(*options.values()))


def test_names_are_unique():
    assert len(laws.LAWS) == sum(len(chapter.laws) for chapter in CHAPTERS)


@pytest.mark.parametrize("rows", ["starter", "tags"])
def test_the_laws_hold_on_real_rows(rows):
    space = fa.starter() if rows == "starter" else fa.Space(sparse.eye_array(500, 10**9))
    report = laws.check(space, examples=3, names=TRUE[rows == "tags" :: 2])
    assert [name for name, result in report.items() if not result.ok] == []


def test_a_space_supplies_the_operators_arguments(pets):
    seen = set()
    laws.check(pets, operator=lambda u, v: seen.update((u, v)) or u + v, names=["unites"])
    assert seen == {pets[word] for word in pets}


def test_weights_too_large_to_multiply_break_no_law():
    report = laws.check(fa.Space([[1e200, 0], [1, 2]]), names=["multiplication_intersects"])
    assert report.ok


def test_a_seed_repeats_its_cases():
    def drawn(seed):
        seen = []
        laws.check(operator=lambda u, v: seen.append((u, v)) or u + v, seed=seed, names=["unites"])
        return seen

    assert drawn(1) == drawn(1) != drawn(2)


SHARED = {"stores_only_features", "ignores_scale", "ignores_column_order", "lifts_inclusion", "lifts_dominance"}
UNION = SHARED | {"unites", "lies_between", "ignores_word_order", "is_entailed_by_its_words", "associative"}
INTERSECTION = SHARED | {"intersects", "lies_between", "ignores_word_order", "entails_its_words", "associative"}


@pytest.mark.parametrize(
    ("operator", "obeyed"),
    [
        (lambda u, v: np.hypot(u.to_numpy(), v.to_numpy()), UNION),
        (lambda words: fa.compose(words, "multiply"), INTERSECTION),
        (lambda u, v: u.to_scipy().minimum(v.to_scipy()), INTERSECTION | {"is_dominated_by_its_words"}),
        ("weighted_add", UNION - {"associative"}),
        (lambda u, v: np.outer(u.to_numpy(), v.to_numpy()).ravel(), SHARED | {"pairs_features", "associative"}),
        (fa.operator(lambda u, v, w: u + 2 * v + w), UNION - {"associative"}),
        (fa.operator(lambda u, v, w, *more: fa.compose([u, v, w, *more], "max")), UNION - {"associative"}),
        (
            fa.operator(lambda u: u**0.5),
            (UNION | INTERSECTION | {"pairs_features"}) - {"ignores_word_order", "associative"},
        ),
    ],
)
def test_an_operator_is_told_which_laws_it_obeys(operator, obeyed):
    report = laws.check(operator=operator, examples=8, max_width=64)
    assert report.ok and set(report.obeyed) == obeyed
    assert set(report.broken) == set(report) - obeyed
    for name in report.broken:
        assert not report[name].law(**report[name].counterexample)


def drops_a_feature(u, v):
    weights = (u + v).to_numpy()
    weights[np.flatnonzero(weights)[2:3]] = 0
    return weights


def keeps_a_stored_zero(u, v):
    product = u.to_scipy()
    product.data = product.data * v.to_numpy()[product.indices]
    return product


def swaps_axes(u, v):
    return fa.compose([v, u], "tensor")


@pytest.mark.parametrize(
    ("operator", "law", "width", "features"),
    [
        (drops_a_feature, "unites", 3, 3),
        (keeps_a_stored_zero, "stores_only_features", 1, 1),
        (swaps_axes, "pairs_features", 2, 2),
    ],
)
def test_a_broken_operator_is_caught_with_a_shrunk_counterexample(operator, law, width, features):
    report = laws.check(
        operator=operator, names=["stores_only_features", "unites", "intersects", "pairs_features"], examples=20
    )
    u, v = report[law].counterexample.values()
    assert not report.ok and not report and law in report.broken
    assert (u.width, [*u.weights, *v.weights]) == (width, [1] * features)
    assert f"{law}: u = (" in str(report)


def test_an_operator_that_raises_is_reported():
    result = laws.check(operator=lambda u, v: u.to_numpy() - v.to_numpy(), names="unites")["unites"]
    assert result.status == "broken" and result.error.startswith("NegativeWeightError: row 0, column 0 is -1")


def test_an_error_is_spelled_out_once():
    text = str(laws.check(operator=lambda u, v: 1 / 0, names=["unites", "intersects"]))
    assert text.count("division by zero") == text.count("raises ZeroDivisionError, as above") == 1


def test_a_law_does_not_pass_vacuously(gives_up_early):
    report = laws.check(operator=lambda u, v: 0 * u, names=["lifts_inclusion"], examples=5)
    assert (report.ok, report["lifts_inclusion"].status, report.obeyed) == (False, "vacuous", [])


def test_antecedents_are_counted_and_a_rare_one_fails_the_run(monkeypatch):
    chapter = Chapter("Trials", (list, ()))
    turns = itertools.count()
    for name, when in {"often": lambda u, v: not u <= v, "seldom": lambda u, v: next(turns) % 40 == 0}.items():
        chapter.law("", "", cases.words(2), when=when, name=name)(lambda u, v: True)
    monkeypatch.setattr(checking, "LAWS", {law.name: law for law in chapter.laws})
    report = laws.check()
    often, seldom = report.values()
    assert (report.ok, often.status, seldom.status) == (False, "holds", "vacuous")
    assert 10 < often.antecedent < often.cases and 0 < seldom.antecedent < seldom.cases / 20
    counts = (often.cases, often.antecedent, often.nontrivial, 50, often.small)
    assert str(report).splitlines()[1].split() == ["often", "holds", *map(str, counts), "[1]"]


def test_every_implication_and_equivalence_counts_its_antecedent():
    conditional = [name for name in TRUE if {"⇒", "⇔"} & set(laws.LAWS[name].formula)]
    assert [name for name in conditional if not (laws.LAWS[name]._when or laws.LAWS[name]._side)] == []


def test_max_width_bounds_the_cases():
    widths = set()
    laws.check(operator=lambda u, v: widths.add(u.width) or u + v, names=["unites"], examples=20, max_width=30)
    assert max(widths) == 30


def test_a_verb_model_is_checked_by_the_laws_of_its_kind(pets):
    report = laws.check(operator=fa.VerbModel(pets, None, "kronecker", pattern="svo"), examples=5)
    assert report.ok and list(report) == ["kronecker_svo", "kronecker_is_a_square"]
    assert verbs.LAWS_OF_MODEL.keys() == {
        *KINDS,
        fa.LeastSquaresModel(pets, fa.Space(pets.matrix[:1], ["dog chase"], pets.features), pattern="sv").name,
    }


def test_labels_and_errors_cannot_steer_a_terminal():
    def shouts(u, v):
        raise ValueError("\x1b[2J\n")

    space = fa.Space(np.ones((1, 20)), ["\x1b[1m"], [f"\x1b[3{at}m" for at in range(20)])
    for report in (
        laws.check(space, operator=shouts, names="unites"),
        laws.check(space, operator=lambda u, v: 0 * u, names="unites"),
    ):
        assert "\\x1b[30m" in str(report) and "\x1b" not in str(report) + str(report["unites"])
    assert "\x1b" not in describe({"a": space, "groups": {"\x1b[1m": "g"}})


def test_faults_in_the_library_are_caught(monkeypatch):
    fit = _Composer._fit
    monkeypatch.setattr(_Composer, "_fit", lambda *arguments: fit(*arguments) + 1)
    monkeypatch.setattr(composition, "contract", lambda cube, s, o: fa.contract(cube, o, s))
    monkeypatch.setattr(verbs, "contract", lambda cube, s, o: fa.contract(cube.transpose(0, 2, 1), s, o))
    monkeypatch.setattr(fa.Vector, "__add__", lambda u, v: fa.Vector(drops_a_feature_of(u, v)))
    names = ["projective_sv", "cube_unites_fibers", "projective_is_a_cube", "addition_unites"]
    assert laws.check(names=names, examples=200).broken == names


def drops_a_feature_of(u, v):
    return np.append((u.to_numpy() + v.to_numpy())[:-1], 0)


@pytest.mark.parametrize("counterexample", [{"a": vec(1), "n": vec(1)}, {"a": vec(1), "n": vec(1, 1)}])
def test_a_counterexample_that_holds_or_raises_refutes_nothing(monkeypatch, counterexample):
    law = dataclasses.replace(laws.LAWS["sum_entails_its_words"], counterexample=counterexample)
    monkeypatch.setattr(checking, "LAWS", {law.name: law})
    report = laws.check()
    assert (report.ok, report[law.name].status) == (False, "not refuted")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"names": ["addition_unite"]}, "Did you mean 'addition_unites'"),
        ({"operator": "add", "names": ["addition_unites"]}, "There are: stores_only_features"),
        ({"operator": st.none()}, "a function of two Vectors"),
        ({"operator": lambda: 0}, "takes no vectors"),
        ({"max_width": 0}, "max_width must be"),
        ({"space": fa.Space([[0]])}, "no features"),
        ({"space": "starter"}, "expected a Space"),
        ({"examples": 0}, "examples must be"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(fa.InputError, match=message):
        laws.check(**arguments)
