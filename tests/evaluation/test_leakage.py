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


@pytest.mark.parametrize("fit", [verb_model, least_squares])
def test_a_model_that_saw_judged_phrases_is_warned_of(space, fit):
    typed = [(u.replace(" ", "  "), v) for u, v in PAIRS]
    with pytest.warns(fa.FeatureAlgWarning, match="model was fitted on 5 of the 6 judged phrases") as caught:
        report = evaluate(space, typed, compose={"model": fit(space, CLAUSES)}, bootstrap=0)
    assert caught[0].filename == __file__
    assert all("5 of the 6 judged phrases" in report.format(kind) for kind in ("text", "markdown", "latex", "json"))


def test_a_transitive_clause_is_seen_only_with_both_arguments(space):
    model = fa.VerbModel(space, [("w1", "w50", "w2", 1), ("w3", "w50", "w4", 1)], "copy_object", pattern="svo")
    with pytest.warns(fa.FeatureAlgWarning, match="1 of the 4 judged"):
        evaluate(space, [("w1 w50 w2", "w2 w50 w1"), ("w1 w50 w4", "w3 w50 w2")], compose=model, bootstrap=0)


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
    with pytest.warns(fa.FeatureAlgWarning, match=r"Entailer was fitted on \d+ of the 12 judged pairs"):
        evaluate(space, judged, scorers=[entailer.decision_function], bootstrap=0)
    with warnings.catch_warnings(action="error"):
        report = evaluate(space, judged, scorers=[entailer], leave_out="words", bootstrap=0)
    words = {word for pair in judged.pairs for word in pair}
    rest = known.take([words.isdisjoint(pair) for pair in known.pairs])
    expected = fa.Entailer(space).fit(rest.pairs, rest.labels).decision_function(judged.pairs, unknown="nan")
    assert report["Entailer"].scores == pytest.approx(expected, nan_ok=True)


def test_when_nothing_can_be_left_out(space):
    with pytest.raises(fa.InputError, match="nothing here is fitted"):
        evaluate(space, PAIRS, compose="add", leave_out="words")
    with pytest.raises(fa.InputError, match="Memory does not say which pairs it was fitted on"):
        evaluate(space, PAIRS, [], scorers=[Memory()], leave_out="words")
    with pytest.raises(fa.InputError, match=r"leaves Entailer 1 of the train fold's 5 pairs: .*one class"):
        evaluate(space, GOLD, [], scorers=[fa.Entailer(space)], leave_out="words")
