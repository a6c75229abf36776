import dataclasses
import warnings

import numpy as np
import pytest

import featurealg as fa
from featurealg.evaluation import PairTable, evaluate

PAIRS = [("w1 w50", "w2 w51"), ("w3 w50", "w4 w51"), ("w5 w52", "w2 w50")]
JUDGED = {text for pair in PAIRS for text in pair}
CLAUSES = [(f"w{s}", f"w{v}", "", s + 1) for s in range(9) for v in (50, 51) if s + v != 51] + [("w5", "w52", "", 1)]
KEPT = {
    "phrases": [clause for clause in CLAUSES if " ".join(clause[:2]) not in JUDGED],
    "words": [clause for clause in CLAUSES if clause[0] not in " ".join(JUDGED).split()],
}


def verb_model(space, clauses):
    return fa.VerbModel(space, clauses, "projective", pattern="sv")


def least_squares(space, clauses):
    rows = space.matrix[[count + 20 for *_, count in clauses]]
    return fa.LeastSquaresModel(space, fa.Space(rows, [" ".join(clause[:2]) for clause in clauses]), pattern="sv")


def scores(space, model, **options):
    return evaluate(space, PAIRS, "cosine", compose={"model": model}, bootstrap=0, **options)["model/cosine"].scores


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", KEPT)
@pytest.mark.parametrize("fit", [verb_model, least_squares])
def test_leaving_out_is_fitting_on_the_rest(space, fit, unit):
    model = fit(space, CLAUSES)
    before = model(["w3", "w50"])
    left_out = scores(space, model, leave_out=unit)
    assert np.array_equal(left_out, scores(space, fit(space, KEPT[unit])), equal_nan=True)
    assert np.isnan(left_out).tolist() == [False, False, True] * 2  # w52 has no other clause.
    assert model(["w3", "w50"]) == before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fit", [verb_model, least_squares])
def test_by_default_a_model_forgets_the_judged_phrases(space, fit):
    typed = [(u.replace(" ", "  "), v) for u, v in PAIRS]
    report = evaluate(space, typed, "cosine", compose={"model": fit(space, CLAUSES)}, bootstrap=0)
    assert np.array_equal(report["model/cosine"].scores, scores(space, fit(space, KEPT["phrases"])), equal_nan=True)
    assert all("5 of the 6 judged phrases" in report.format(kind) for kind in ("text", "markdown", "latex", "json"))


def test_a_transitive_clause_is_seen_only_with_both_arguments(space):
    model = fa.VerbModel(space, [("w1", "w50", "w2", 1), ("w3", "w50", "w4", 1)], "copy_object", pattern="svo")
    report = evaluate(space, [("w1 w50 w2", "w2 w50 w1"), ("w1 w50 w4", "w3 w50 w2")], compose=model, bootstrap=0)
    assert "had seen 1 of the 4 judged" in report.notes[0]


class Memory:
    """Scores 1 for a pair that it was fitted on, either way round."""

    def fit(self, pairs, y):
        self.pairs = set(pairs)
        return self

    def decision_function(self, pairs):
        return [pair in self.pairs or pair[::-1] in self.pairs for pair in pairs]


TRAINING = [("w1", "w2"), ("w4", "w3"), ("w1", "w9"), ("w1 w8", "w9"), ("w8", "w9")]
GOLD = PairTable([("w1", "w2"), ("w3", "w4"), *TRAINING], [1, 0, 1, 1, 0, 0, 1], folds=["test"] * 2 + ["train"] * 5)


@pytest.mark.parametrize(("unit", "kept"), [("pairs", 3), ("phrases", 2), ("words", 1)])
def test_an_estimator_is_fitted_on_the_train_fold_less_what_is_judged(space, unit, kept):
    memory = Memory().fit(TRAINING, None)
    report = evaluate(space, GOLD, [], scorers=[memory], leave_out=unit, bootstrap=0)
    assert report["Memory"].scores.tolist() == [0, 0]
    assert f"Memory is fitted on {kept} of the train fold's 5 pairs" in report.format()
    assert memory.pairs == set(TRAINING)


def test_an_entailer_is_fitted_again_on_its_own_pairs(space, table):
    known = table.take([all(word in space for word in pair) for pair in table.pairs])
    entailer, judged = fa.Entailer(space).fit(known.pairs, known.labels), table.take(slice(12))
    judged = dataclasses.replace(judged, folds=None)
    with warnings.catch_warnings(action="error"):
        report = evaluate(space, judged, scorers=[entailer], leave_out="words", bootstrap=0)
    words = {word for pair in judged.pairs for word in pair}
    rest = known.take([words.isdisjoint(pair) for pair in known.pairs])
    expected = fa.Entailer(space).fit(rest.pairs, rest.labels).decision_function(judged.pairs, unknown="nan")
    assert report["Entailer"].scores == pytest.approx(expected, nan_ok=True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"unknown": "last"}, {"protocol": "detection"}])
def test_no_system_is_judged_on_what_a_loaded_model_was_fitted_on(space, table, tmp_path, options):
    table = dataclasses.replace(table, folds=None)
    training = table.take([at < 100 and all(word in space for word in pair) for at, pair in enumerate(table.pairs)])
    fa.Entailer(space).fit(training.pairs, training.labels).save(tmp_path / "entailer.npz")
    scorers = [fa.Entailer.load(tmp_path / "entailer.npz", space).decision_function]
    seen = np.array([{pair, pair[::-1]} & set(training.pairs) != set() for pair in table.pairs])
    report, clean = (
        evaluate(space, each, scorers=scorers, bootstrap=9, **options) for each in (table, table.take(~seen))
    )
    assert report.counts["left_out"] == seen.sum() > len(training) and report.pairs == clean.pairs
    for name in ("Entailer", "apinc"):
        assert report[name]["average_precision"] == clean[name]["average_precision"]
    assert f"{seen.sum()} more are left out" in report.format() and report.to_frame().left_out[0] == seen.sum()
    with pytest.raises(fa.InputError, match=f"all {len(training)} judged pairs are left out"):
        evaluate(space, training, scorers=scorers)


def test_an_estimator_that_does_not_tell_its_pairs_is_noted(space):
    report = evaluate(space, GOLD, [], scorers=[Memory().fit(TRAINING, None)], bootstrap=0)
    assert "Memory does not say which pairs it was fitted on" in report.notes[0]


def test_when_nothing_can_be_left_out(space):
    with pytest.raises(fa.InputError, match="nothing here is fitted"):
        evaluate(space, PAIRS, compose="add", leave_out="words")
    with pytest.raises(fa.InputError, match="Memory does not say which pairs it was fitted on"):
        evaluate(space, PAIRS, [], scorers=[Memory()], leave_out="words")
    with pytest.raises(fa.InputError, match=r"leaves Entailer 1 of the train fold's 5 pairs: .*one class"):
        evaluate(space, GOLD, [], scorers=[fa.Entailer(space)], leave_out="words")
