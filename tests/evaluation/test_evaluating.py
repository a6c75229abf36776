import csv
import dataclasses
import io
import itertools
import json

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

import featurealg as fa
from featurealg.evaluation import PairTable, evaluate, systems

PHRASES = [(f"w{n} w{n + 1}", f"w{n + 30} w{n + 31}") for n in range(28)]


def scores_of(space, pairs, measure="apinc", **options):
    return fa.score_pairs(space, pairs, measure, unknown="nan", **options)


@pytest.mark.parametrize("unknown", ["skip", "last"])
def test_every_figure_is_what_scoring_and_scikit_learn_give(space, table, unknown):
    result = evaluate(space, table, unknown=unknown, bootstrap=0)["apinc"]
    forward, backward = scores_of(space, table.pairs), scores_of(space, [pair[::-1] for pair in table.pairs])
    kept, scores = ~np.isnan(forward) | (unknown == "last"), np.nan_to_num(forward, nan=-1)
    test, val = ((table.folds == fold) & kept for fold in ("test", "val"))
    y, true = table.labels, test & table.labels
    threshold = max(np.unique(scores[val & (scores >= 0)]), key=lambda cut: sk.f1_score(y[val], scores[val] >= cut))
    against_parts = test & (table.relations != "random")
    expected = {
        "auc": sk.roc_auc_score(y[test], scores[test]),
        "average_precision": sk.average_precision_score(y[test], scores[test]),
        "direction": np.mean((1 + np.sign(np.nan_to_num(forward - backward)[true])) / 2),
        "spearman": stats.spearmanr(scores[test], table.grades[test]).statistic,
        "f1": sk.f1_score(y[test], scores[test] >= threshold),
        "auc_vs_=part": sk.roc_auc_score(y[against_parts], scores[against_parts]),
    }
    assert {name: result[name].value for name in expected} == pytest.approx(expected, abs=1e-12)
    assert result.threshold == threshold
    assert result.coverage == np.mean(~np.isnan(forward[table.folds == "test"])) < 1
    assert np.array_equal(result.scores, forward[table.folds == "test"], equal_nan=True)


def test_f1_never_counts_the_fold_that_chose_its_threshold(space, table):
    whole = evaluate(space, table.take(table.folds != "train"), fold="all", bootstrap=0)
    assert whole["apinc"]["f1"].value == evaluate(space, table, bootstrap=0)["apinc"]["f1"].value
    assert "f1" not in evaluate(space, table.pairs, labels=table.labels, bootstrap=0)["apinc"].metrics


@pytest.mark.parametrize("measure", ["cosine", "lin"])
def test_a_symmetric_measure_gets_one_half_on_every_resample_of_mirrors(space, measure):
    report = evaluate(space, PHRASES, measure, compose="add", bootstrap=50)
    for metric in ("auc", "direction", "control_direction"):
        figure = report[f"add/{measure}"][metric]
        assert (figure.value, figure.low, figure.high) == pytest.approx((0.5, 0.5, 0.5), abs=1e-15)
    assert (report.counts["added_reversed"], report.counts["observations"]) == (28, 28)


def test_repeating_the_rows_does_not_narrow_the_interval(space, table):
    once, thrice = (evaluate(space, table.take(np.tile(np.arange(300), n)), bootstrap=100) for n in (1, 3))
    assert thrice["apinc"]["auc"].resamples == pytest.approx(once["apinc"]["auc"].resamples)
    assert thrice.counts["repeated"] == 900 - len(set(table.pairs))


def test_groups_and_mirrors_join_into_one_observation(pets):
    pairs = [("dog", "animal"), ("dog", "car"), ("car", "dog"), ("cat", "animal"), ("cat", "animal"), ("cat", "car")]
    table = PairTable(pairs, [1, 0, 0, 1, 0, 0], groups=list("aabcde"), folds=["test"] * 2 + ["val"] + ["test"] * 3)
    counts = evaluate(pets, table).counts
    assert [counts[key] for key in ("observations", "repeated", "conflicting", "also_in_tuning")] == [3, 1, 1, 1]


def test_a_mirror_in_another_case_or_spacing_is_the_same_observation(pets):
    pairs = [("dog chase", "animal follow"), ("animal\xa0follow", "Dog  chase"), ("cat", "animal"), ("car", "cat")]
    assert evaluate(pets, pairs, labels=[1, 0, 1, 0], compose="add").counts["observations"] == 3


def test_a_mistyped_fold_is_not_left_out_in_silence(pets):
    table = PairTable([("dog", "animal"), ("cat", "animal"), ("car", "dog")], [1, 1, 0], folds=["test", "tset", "test"])
    with pytest.warns(fa.FeatureAlgWarning, match="pair 2: the fold 'tset' is not train, val or test"):
        assert evaluate(pets, table).counts["judged"] == 2


def test_a_term_among_words_is_unknown_and_phrases_need_composing(pets):
    pairs = [("dog", "animal"), ("cat", "animal follow"), ("car", "ice cream"), ("chase", "follow")]
    assert np.isnan(evaluate(pets, pairs, bootstrap=0)["apinc"].scores).tolist() == [False, True, True, False] * 2
    with pytest.raises(fa.InputError, match="pair 2: 'animal follow' is a phrase"):
        evaluate(pets, pairs[:3])


def test_a_sweep_is_a_system_for_each_setting(space):
    settings = [fa.MEASURES["neg_skew"].with_options(alpha=alpha) for alpha in (0.5, 0.9)]
    listed = evaluate(space, PHRASES, [*settings, "lin"], compose="add", bootstrap=0)
    swept = evaluate(space, PHRASES, ["neg_skew", "lin"], compose="add", alpha=[0.5, 0.9], bootstrap=0)
    assert list(listed.results) == list(swept.results)
    for alpha, report in itertools.product((0.5, 0.9), (listed, swept)):
        expected = scores_of(space, report.pairs, "neg_skew", compose="add", alpha=alpha)
        assert np.array_equal(report[f"add/neg_skew(alpha={alpha})"].scores, expected)
    with pytest.raises(fa.InputError, match="alpha is set twice"):
        evaluate(space, PHRASES, settings, compose="add", alpha=0.7)


def test_an_abstention_is_counted_and_not_taken_for_false(space):
    pairs = [(f"w{n}", f"w{n + 40}") for n in range(10)]
    shy = {"shy": lambda given: [None if pair in pairs[:4] else pair in pairs for pair in given]}
    report = evaluate(space, pairs, scorers=shy, bootstrap=0)
    assert report["shy"]["auc"].value == 1 and "shy abstains on 4 pairs" in report.format()


def test_reversing_never_contradicts_the_table(pets):
    report = evaluate(pets, [("dog", "animal"), ("chase", "follow"), ("follow", "chase"), ("car", "car")])
    assert (report.pairs[4:], report.labels.tolist()) == ([("animal", "dog")], [True] * 4 + [False])


@pytest.mark.filterwarnings("ignore::featurealg.EmptyPremiseWarning")
def test_a_grid_gives_the_scores_of_its_cells(space, monkeypatch):
    monkeypatch.setattr(systems, "_CELLS_PER_BLOCK", 2000)
    pairs = [*PHRASES, ("w1 zebra", "w2 w3"), ("w4", "w50")]
    grid = {"multiply": "multiply", "tensor": "tensor", "last": lambda words: space[words[-1]]}
    report = evaluate(space, pairs, ["sapinc", "neg_skew"], compose=grid, normalize="l2", alpha=0.5, bootstrap=0)
    for name, compose in grid.items():
        for measure, options in (("sapinc", {}), ("neg_skew", {"alpha": 0.5})):
            expected = scores_of(space, report.pairs, measure, compose=compose, normalize="l2", **options)
            assert np.array_equal(report[f"{name}/{measure}"].scores, expected, equal_nan=True)


def test_rows_of_the_space_serve_as_pairs(space, table):
    known = table.take(~np.isnan(scores_of(space, table.pairs)))
    rows = np.array([[space.row(word) for word in pair] for pair in known.pairs])
    by_row, by_word = (evaluate(space, pairs, labels=known.labels, bootstrap=0) for pairs in (rows, known.pairs))
    assert by_row["apinc"]["auc"] == by_word["apinc"]["auc"]


def test_empty_premises_win_vacuously_and_the_report_shows_it():
    space = fa.Space.from_dict({"a": ["x"], "b": ["y"], "c": ["x", "y"]})
    report = evaluate(space, [("a b", "c c"), ("a c", "a a")], "inclusion", compose="multiply", bootstrap=0)
    result = report["multiply/inclusion"]
    assert (result.empty_premises, result["auc"].value, result["auc_nonempty"].value) == (0.25, 0.75, 0.75)
    assert report["multiply/support_size"].scores.tolist() == [2, 0, -2, 0]
    only_empty = evaluate(space, [("a b", "c c"), ("a a", "b b")], "inclusion", compose="multiply", bootstrap=0)
    assert [only_empty["multiply/inclusion"][name].value for name in ("auc", "auc_nonempty")] == [0.75, 0.5]


def test_the_frequency_baseline_is_a_difference_of_mean_logs(tmp_path, pets):
    (tmp_path / "text.txt").write_text("a b b b b c c c c c c c c c\n")
    report = evaluate(fa.count([tmp_path / "text.txt"], min_count=1), [("a b", "c")], compose="add")
    assert report["frequency"].scores == pytest.approx([np.log(9 / 2), np.log(2 / 9)])
    assert "only a counted space knows" in evaluate(pets, [("dog", "animal")]).format()


def test_the_controls_tell_size_from_relatedness(space):
    pairs = [(f"w{n}", f"w{n + 40}") for n in range(20)]
    scorers = {
        "size": lambda given: [int(v[1:]) > 30 for _, v in given],
        "truth": lambda given: [pair in pairs for pair in given],
    }
    report = evaluate(space, pairs, scorers=scorers, bootstrap=0)
    figures = {
        name: [report[name][key].value for key in ("auc", "control_auc", "control_direction")] for name in scorers
    }
    assert figures == {"size": [1, 0.5, 1], "truth": [1, 1, 0.5]}


def test_differences_are_paired_and_on_shared_pairs(space, table):
    def partial(pairs):
        return np.where([u < "w3" for u, _ in pairs], np.nan, scores_of(space, pairs))

    report = evaluate(space, table, scorers={"partial": partial}, bootstrap=100)
    assert report["partial"]["auc"].value != report["apinc"]["auc"].value
    difference = report.difference("partial", "apinc")
    assert (difference.value, difference.low, difference.high) == (0, 0, 0)


def test_json_and_csv_keep_full_precision_and_text(space, table):
    table = dataclasses.replace(table, source="=cmd|x.csv")
    report = evaluate(space, table, scorers={"=1+1": lambda pairs: -scores_of(space, pairs)}, bootstrap=20)
    rows = list(csv.DictReader(io.StringIO(report.format("csv"))))
    assert (rows[0]["system"], rows[0]["source"]) == ("'=1+1", "'=cmd|x.csv")
    record = json.loads(report.format("json", against="apinc"))["results"][0]
    assert float(rows[0]["auc_low"]) == record["auc"]["low"] == report["=1+1"]["auc"].low
    assert record["difference"]["value"] == report.difference("=1+1", "apinc").value < 0
    assert r"- =cmd\|x.csv" in report.format("markdown")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": [1, 1]}, "pairs 1 to 2: one class only.*reverse=True"),
        ({"labels": [0, 0], "reverse": True}, "one class only: every label is false"),
        ({"labels": [1]}, "one value for each"),
        ({"measure": []}, "unknown measure"),
        ({"measure": ["apinc", "lin"], "alpha": 0.5}, "no option 'alpha'"),
        ({"measure": "slqs"}, "entropy"),
        ({"fold": "test"}, "unknown fold 'test'"),
        ({"unknown": "zero"}, "skip, last, raise"),
        ({"bootstrap": 10**9}, "past the limit"),
        ({"compose": [lambda words: 0, lambda words: 1]}, "two compositions"),
        ({"scorers": {"mine": lambda pairs: [1]}}, "one score for each"),
        ({"scorers": {"apinc": lambda pairs: [1] * len(pairs)}}, "Give it another"),
        ({"protocol": "graded"}, "needs a score column"),
        ({"protocol": "detection", "unknown": "skip"}, "Drop unknown"),
    ],
)
def test_bad_arguments(pets, options, message):
    with pytest.raises(fa.InputError, match=message):
        evaluate(pets, [("dog", "animal"), ("cat", "animal")], **options)
