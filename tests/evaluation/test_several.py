"""Several gold sets and spaces in one table, and users' own systems in it."""

import csv
import dataclasses
import io
import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest

import featurealg as fa
from featurealg.evaluation import Reports, evaluate, write_pairs
from featurealg.evaluation.metrics import holm

PHRASES = [(f"w{n} w{n + 1}", f"w{n + 30} w{n + 31}") for n in range(28)]
HOSTILE = "=a_b&c%d$e#{f}~^\\|<i>\x1b[2J\n"


@pytest.fixture(scope="module")
def spaces(space):
    return {"whole": space, "part": fa.prune(space.select(np.arange(5, 60)), top=6)}


@pytest.fixture(scope="module")
def golds(table):
    return {"first": table.take(slice(150)), "second": table.take(slice(150, None))}


@pytest.fixture(scope="module")
def reports(spaces, golds):
    return evaluate(spaces, golds, ["apinc", "cosine"], bootstrap=50)


def test_each_cell_is_what_one_call_gives(reports, spaces, golds):
    for gold, table in golds.items():
        for name, space in spaces.items():
            for system, alone in evaluate(space, table, ["apinc", "cosine"], bootstrap=50).results.items():
                together = reports[gold][f"{name}/{system}"]
                assert (together.space, together.coverage) == (name, alone.coverage)
                for metric, figure in alone.metrics.items():
                    assert np.array_equal(together[metric].resamples, figure.resamples, equal_nan=True)


def test_spaces_are_compared_on_the_pairs_that_both_know(space, table):
    report = evaluate({"all": space, "most": space.select(np.arange(9, 60))}, table, bootstrap=20)
    assert report["all/apinc"]["auc"].value != report["most/apinc"]["auc"].value
    difference = report.difference("most/apinc", "all/apinc")
    assert (difference.value, difference.low, difference.high, difference.p_value) == (0, 0, 0, 1)
    assert "Each space is judged on the pairs that it knows" in report.format("latex")


def test_p_values_are_corrected_over_every_gold_set(reports):
    frame = reports.to_frame(against="part/apinc", metric="spearman").set_index(["gold_set", "system"])
    difference = reports["second"].difference("whole/cosine", "part/apinc", "spearman")
    row = frame.loc["second", "whole/cosine"]
    assert (row["difference"], row["p_value"]) == (difference.value, difference.p_value)
    assert frame["p_value"].count() == 10
    assert np.array_equal(frame["p_corrected"], holm(frame["p_value"].to_numpy()), equal_nan=True)
    assert "corrected for 10 comparisons" in reports.format("text")


def test_the_frame_the_csv_and_the_json_agree(reports):
    frame, written = reports.to_frame(), pd.read_csv(io.StringIO(reports.format("csv")))
    assert list(frame) == list(written)
    numbers = ["auc", "auc_low", "difference_high", "p_corrected"]
    assert np.allclose(frame[numbers], written[numbers], rtol=1e-12, atol=0, equal_nan=True)
    records = json.loads(reports.format("json"))["gold_sets"]["second"]["results"]
    assert records[1]["p_corrected"] == frame[frame.gold_set == "second"].p_corrected.iloc[1]


def test_latex_is_one_booktabs_table_with_the_best_in_bold(reports):
    lines = [line for line in reports.format("latex").splitlines() if not line.startswith("%")]
    assert lines[:4] == [r"\begin{tabular}{lcc}", r"\toprule", r"auc & first & second \\", r"\midrule"]
    assert lines[-2:] == [r"\bottomrule", r"\end{tabular}"] and lines.count(r"\toprule") == 1
    rows = [line.split(" & ") for line in lines if "textbf" in line]
    for column, report in enumerate(reports.values(), 1):
        best = np.nanmax([result["auc"].value for result in report.results.values()])
        assert {cell for row in rows for cell in re.findall(r"textbf\{(.*?)\}", row[column])} == {f"{best:.3f}"}


@pytest.mark.parametrize("several", [False, True])
def test_names_stay_text_in_every_format(space, table, several):
    table = dataclasses.replace(table, source=HOSTILE, relations=np.where(table.relations == "random", HOSTILE, "x"))
    report = evaluate({HOSTILE: space}, {HOSTILE: table} if several else table, bootstrap=0)
    for kind in ("text", "markdown", "latex"):
        assert report.format(kind).replace("\n", "").isprintable()
    assert not re.search(r"(?<!\\)<", report.format("markdown"))
    body = "".join(line for line in report.format("latex").splitlines() if not line.startswith("%"))
    assert r"=a\_b\&c\%d\$e\#\{f\}\textasciitilde{}\textasciicircum{}\textbackslash{}" in body
    cells = [cell for row in csv.reader(io.StringIO(report.format("csv"))) for cell in row]
    assert f"'{HOSTILE}" in cells and not any(cell.startswith("=") for cell in cells)


def test_a_grid_has_compositions_by_measures(space):
    golds = {"first": PHRASES[:14], "second": PHRASES[14:]}
    reports = evaluate(space, golds, ["apinc", "lin"], compose=["add", "min"], scorers=[Lengths()], bootstrap=0)
    grid = reports["second"].to_grid("direction")
    assert list(grid.index) == ["add", "min", "uncomposed"]
    assert grid.loc["min", "apinc"] == reports["second"]["min/apinc"]["direction"].value
    assert grid.loc["uncomposed", "Lengths"] == reports["second"]["Lengths"]["direction"].value
    written = pd.read_csv(io.StringIO(reports.format("csv", grid=True)), index_col=[0, 1])
    pd.testing.assert_frame_equal(written, reports.to_grid(), check_names=False)
    best = reports.to_grid().loc["second"].max(axis=None)
    assert rf"\textbf{{{best:.3f}}}" in reports.format("latex", grid=True).partition("second: auc")[2]


def test_reports_pickle_whole(reports):
    assert pickle.loads(pickle.dumps(reports)).format("json") == reports.format("json")
    assert Reports(dict(reports)).format("csv") == reports.format("csv")
    assert "third" not in reports


def test_files_are_named_by_their_stems_unless_those_clash(space, table, tmp_path):
    (tmp_path / "old").mkdir()
    paths = [tmp_path / "a.tsv.gz", tmp_path / "b.tsv", tmp_path / "old" / "b.tsv"]
    for path in paths:
        write_pairs(table, path)
    assert list(evaluate(space, paths, bootstrap=0)) == ["a", str(paths[1]), str(paths[2])]
    assert list(evaluate(space, [table, table], bootstrap=0)) == ["set1", "set2"]
    with pytest.raises(fa.InputError, match=r"list of \(premise, hypothesis\)"):
        evaluate(space, ("w1", "w2"))


@pytest.mark.parametrize("text", [None, "w1,w2,T\nw3,w4,perhaps\n", "w1,w2,T\nw3,w4,T\n", "w1 w2,w3\n"])
def test_a_bad_gold_set_is_named_before_any_work(space, table, tmp_path, text):
    if text:
        (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(fa.FeatureAlgError, match=r"bad\.csv"):
        evaluate(space, [table, tmp_path / "bad.csv"], scorers={"work": lambda _: pytest.fail("it was scored")})


def test_protocols_and_compositions_may_differ_by_gold_set(space, table):
    compose = {"mine": {"words": "add", "phrases": "min"}, "max": {"phrases": "max"}}
    golds = {"words": table, "phrases": PHRASES}
    reports = evaluate(space, golds, compose=compose, protocol={"words": "graded"}, bootstrap=0)
    assert list(reports["words"].results) == ["mine/apinc", "mine/support_size", "frequency"]
    expected = evaluate(space, PHRASES, compose="min", bootstrap=0)["min/apinc"]["auc"]
    assert reports["phrases"]["mine/apinc"]["auc"] == expected
    assert "words (spearman)" in reports.format() and "phrases (auc)" in reports.format()
    with pytest.raises(fa.InputError, match=r"unknown gold set or space 'word'\. Did you mean 'words'"):
        evaluate(space, golds, compose={"mine": {"word": "add"}})


def test_a_model_is_judged_once_in_its_own_space(spaces):
    model = fa.VerbModel(spaces["part"], None, "verb_only", pattern="sv")
    report = evaluate(spaces, PHRASES, compose=["add", model], bootstrap=0)
    assert list(report.results)[:3] == ["whole/add/apinc", "part/add/apinc", "verb_only/apinc"]
    alone = evaluate(spaces["part"], PHRASES, compose=model, bootstrap=0)
    assert np.array_equal(report["verb_only/apinc"].scores, alone["verb_only/apinc"].scores, equal_nan=True)


def test_row_numbers_are_refused_for_several_spaces(spaces):
    with pytest.raises(fa.InputError, match="another word in each space"):
        evaluate(spaces, np.array([[0, 1], [2, 3]]))


def test_own_measures_and_operators_stand_beside_the_built_in(space):
    @fa.operator
    def plus(u, v):
        return u + v

    def share(u, v):
        return fa.score(u, v, "weeds_prec")

    report = evaluate(space, PHRASES, [share, "weeds_prec"], compose=[plus, "add"], bootstrap=0)
    names = ["plus/share", "plus/weeds_prec", "add/share", "add/weeds_prec"]
    assert list(report.results)[:4] == names
    for name in names:
        assert report[name].scores == pytest.approx(report["add/weeds_prec"].scores)


class Lengths:
    def decision_function(self, pairs):
        return [len(v) - len(u) for u, v in pairs]


def test_estimators_stand_beside_them_or_alone(space):
    report = evaluate(space, PHRASES, [], scorers=[Lengths()], bootstrap=0)
    assert list(report.results) == ["Lengths", "frequency"]
    assert report["Lengths"].scores.tolist() == Lengths().decision_function(report.pairs)


@pytest.mark.parametrize(
    ("scorer", "message"),
    [
        (lambda pairs: [np.nan] * len(pairs), "'mine' returned only NaN"),
        (lambda pairs: [None] * len(pairs), "'mine' returned only NaN"),
        (lambda pairs: ["0.5"] * len(pairs), r"'mine' returned '0.5' for \('dog', 'animal'\), which is not a number"),
        (lambda pairs: np.full(len(pairs), "yes"), "returned 'yes' for"),
        (lambda pairs: [1.0] * (len(pairs) - 1) + ["no"], "returned 'no' for"),
        (lambda pairs: np.full(len(pairs), 1j), "returned 1j for"),
        (lambda pairs: "entailment", "one score for each of . pairs; got 'entailment'"),
        (lambda pairs: None, "got None"),
        (lambda pairs: np.ones((len(pairs), 2)), r"got shape \(., 2\)"),
        ("apinc", "must be a function of a list of pairs, or an estimator"),
        (Lengths, "must be a function"),
    ],
)
def test_a_scorer_that_gives_no_scores(pets, scorer, message):
    with pytest.raises(fa.InputError, match=message):
        evaluate(pets, [("dog", "animal"), ("cat", "animal")], scorers={"mine": scorer})


def test_progress_rises_once_through_all_gold_sets(spaces, golds):
    calls = []
    evaluate(spaces, golds, bootstrap=10, progress=lambda done, total: calls.append(done / total))
    assert calls == sorted(calls) and calls[-1] == 1
