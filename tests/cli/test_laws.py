import subprocess
import sys

import pytest

import featurealg as fa
from featurealg.laws import LAWS

NAMES = ("addition_unites", "sum_entails_its_words")


def test_the_table_shows_each_law_and_counterexample(run):
    status, out, _ = run("laws", *NAMES)
    assert status == 0 and out.endswith("1 held, 1 refuted\n")
    assert "F(u + v) = F(u) ∪ F(v)" in out and "sum_entails_its_words: a = (1), n = (0)" in out


def test_json_on_a_saved_space(run, pets, tmp_path):
    fa.save(pets, tmp_path / "pets.npz")
    report = run("laws", *NAMES, "--space", tmp_path / "pets.npz", "--seed", 4, "--examples", 12, "--json").json
    held, refuted = report["laws"]
    assert (report["ok"], report["seed"], held["status"], held["cases"]) == (True, 4, "holds", 12)
    assert refuted["counterexample"] == {"a": [1], "n": [0]}


def test_a_broken_law_exits_with_1(run, monkeypatch):
    monkeypatch.setattr(fa.Vector, "__add__", lambda u, v: u)
    status, out, _ = run("laws", "addition_unites")
    assert status == 1 and "addition_unites: u = (0), v = (1)" in out


def test_a_measure_is_checked_with_its_antecedents_counted(run):
    command = ("laws", "full_on_inclusion", "--examples", 20, "--measure")
    status, out, _ = run(*command, "clarke_de")
    assert status == 1 and "antecedent" in out and "full_on_inclusion: u = (2), v = (1) gives 0.5" in out
    (result,) = run(*command, "weeds_prec", "--json").json["laws"]
    assert result["status"] == "holds" and 0 < result["antecedent"] < result["cases"]


def test_an_operator_is_checked_by_name(run):
    (result,) = run("laws", "intersects", "--operator", "add", "--json").json["laws"]
    assert (result["counterexample"], result["terms"]) == ({"u": [0], "v": [1]}, [[1]])


def test_an_operator_is_read_from_a_file(run, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "lawless.py").write_text("def first(u, v):\n    return u\n")
    status, out, _ = run("laws", "unites", "--operator", f"{tmp_path / 'lawless.py'}:first")
    assert status == 1 and "unites: u = (0), v = (1) gives (0)" in out


def test_a_measure_and_an_operator_are_checked_together(run):
    status, out, _ = run("laws", "lifts_by_minimum", "--measure", "weeds_prec", "--operator", "max")
    assert status == 1 and "lifts_by_minimum: premise = [(" in out


def test_the_table_in_each_format(run):
    command = ("laws", "--table", "--measure", "weeds_prec,lin", "--operator", "min", "--operator", "multiply")
    assert [line.split() for line in run(*command).out.splitlines()[:2]] == [
        ["measure", "min", "multiply"],
        ["weeds_prec", "none", "none"],
    ]
    assert r"weeds\_prec & none & none \\" in run(*command, "--format", "latex").out
    assert run(*command, "--json").json["table"]["lin"] == {"min": "none", "multiply": "none"}


def test_a_law_is_read_from_a_file(run, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    source = tmp_path / "claims.py"
    source.write_text("from featurealg import laws\n@laws.law\ndef shrinks(u, v):\n    return u + v <= u\n")
    status, out, _ = run("laws", f"{source}:shrinks", "sum_entails_its_words")
    assert status == 1 and "shrinks: u = (0), v = (1)" in out and out.endswith("1 broken, 1 refuted\n")
    assert "Put @laws.law above" in run("laws", f"{source}:laws").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--format", "latex"), "Add --table"),
        (("--table", "--format", "html"), "unknown format 'html'"),
        (("--table", "addition_unites"), "Leave out --space and the laws' names"),
        (("--table", "--list"), "Leave out --table"),
        (("--table", "--operator", "ad"), "Did you mean 'add'"),
        (("--measure", "lin,cosine"), "add --table"),
    ],
)
def test_options_that_do_not_go_together(run, options, message):
    status, out, err = run("laws", *options)
    assert (status, out) == (1, "") and message in err


def test_listing_names_every_law(run):
    assert [line.split()[0] for line in run("laws", "--list").out.splitlines()[1:]] == list(LAWS)
    assert [law["refuted"] for law in run("laws", "--list", "--json").json] == [law.refuted for law in LAWS.values()]


def test_an_unknown_law_is_an_error(run):
    status, _, err = run("laws", "addition_unite")
    assert status == 1 and "Did you mean 'addition_unites'" in err


def test_a_fresh_process_draws_the_same_cases_and_leaves_nothing_behind(run, tmp_path):
    command = ["laws", "features_ignore_scale", "signed_tensor_pairs_features", "--json"]
    fresh = subprocess.run(
        [sys.executable, "-m", "featurealg", *command], cwd=tmp_path, capture_output=True, check=True
    )
    assert fresh.stdout.decode() == run(*command).out
    assert list(tmp_path.iterdir()) == []
