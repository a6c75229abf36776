import csv
import sys
from pathlib import Path

import pytest

import featurealg as fa


@pytest.fixture
def evaluate(run, pets, tmp_path):
    fa.save(pets, tmp_path / "pets.npz")

    def run_on(text, *options):
        (tmp_path / "pairs.csv").write_text(text)
        return run("evaluate", tmp_path / "pairs.csv", "--space", tmp_path / "pets.npz", *options)

    return run_on


def test_a_grid_on_the_papers_layout(evaluate, tmp_path):
    (tmp_path / "clauses.csv").write_text("cat,chase,,1\ndog,follow,,1\ncar,follow,,1\ncat,follow,,1\n")
    models = ("--compose", "add,verb_only", "--compose", "projective", "--mix-verb", "--pattern", "sv")
    options = ("--measure", "inclusion,cosine", *models, "--clauses", tmp_path / "clauses.csv", "--json")
    outcome = evaluate("dog chase,animal follow,T\nanimal follow,dog chase,F\n", *options)
    aucs = {result["system"]: result["auc"]["value"] for result in outcome.json["results"]}
    for model in ("add", "verb_only", "projective"):
        assert [aucs[f"{model}/{name}"] for name in ("inclusion", "cosine", "support_size")] == [1, 0.5, 1]


def test_a_file_of_positives_under_every_measure(evaluate):
    outcome = evaluate("dog,animal\ncat,animal\nzebra,animal\n", "--measure", "all", "--bootstrap", 10)
    assert "3 negatives were made by reversing" in outcome.out and "unknown words are skipped" in outcome.out
    assert all(name in outcome.out for name in (*fa.MEASURES, "0.667", "frequency (baseline)"))
    assert evaluate("dog,animal,T\ncat,animal,T\n", "--reverse", "--json").json["added_reversed"] == 2


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("dog,animal,T\ncat,animal,T\n", (), "pairs.csv, lines 1 to 2: one class only"),
        ("dog,animal,T\nzebra,dog,F\n", (), "pairs.csv, line 1: one class only"),
        ("dog,animal,T\ncat,dog,perhaps\n", (), "pairs.csv, line 2: cannot read the label"),
        ("dog,animal,T\ncat\n", (), "pairs.csv, line 2: the row is short"),
        ("Hund,Tier,T\nTier,Hund,F\n", (), "pairs.csv, lines 1 to 2: no pair has only known words"),
        ("dog,animal,T\ndog,catt,F\n", ("--unknown", "raise"), "pairs.csv, line 2: unknown word 'catt'"),
        ("premise,hypothesis,score\ndog,cat,1\ncat,dog,1\n", (), "lines 2 to 3: every score is the same"),
        ("dog chase,animal follow\n", (), "is a phrase"),
        ("dog,animal\n", ("--compose", "add", "--mix-verb"), "--mix-verb does nothing"),
        ("dog,animal\n", ("--against", "lin"), "unknown system 'lin'"),
        ("dog,animal\n", ("--json", "--format", "csv"), "Give one"),
        ("dog,animal\n", ("--plot", "curves.doc"), ".png, .svg, .pdf"),
    ],
)
def test_bad_input(evaluate, text, options, message):
    outcome = evaluate(text, *options)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err


def test_the_plot_is_drawn_even_if_the_report_cannot_be_written(evaluate, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("no space left")

    pytest.importorskip("matplotlib")
    monkeypatch.setattr("featurealg.cli.evaluate.print", fail, raising=False)
    assert "no space left" in evaluate("dog,animal\ncat,animal\n", "--plot", tmp_path / "curves.png").err
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_built_pairs_can_be_evaluated(run, evaluate, tmp_path):
    (tmp_path / "phrases.csv").write_text(",animal,dog,3\n,animal,car,2\n")
    built = run("pairs", tmp_path / "phrases.csv", "--pattern", "an")
    report = evaluate(built.out, "--compose", "min", "--measure", "inclusion", "--json").json
    assert (report["observations"], report["results"][0]["auc"]["value"]) == (2, 1)


def test_a_table_of_gold_sets_and_spaces(run, pets, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fa.save(pets, "pets.npz")
    fa.save(fa.prune(pets, top=2), "pruned.npz")
    Path("sv.csv").write_text("dog chase,animal follow\n")
    Path("svo.csv").write_text("dog chase cat,animal follow animal\n")
    Path("clauses.csv").write_text("dog,chase,cat,1\ncat,chase,dog,1\ndog,follow,dog,1\n")
    command = ("evaluate", "sv.csv", "svo.csv", "--space", "pets.npz", "--space", "pruned.npz", "--pattern", "sv,svo")
    command += ("--compose", "add,copy_subject", "--clauses", "clauses.csv", "--format", "csv")
    clean = run(*command, "-o", "table.csv")
    assert (clean.status, clean.out, "warning" in clean.err) == (0, "", False)
    rows = csv.DictReader(Path("table.csv").read_text().splitlines())
    assert [(row["gold_set"], row["system"]) for row in rows if row["measure"] == "apinc"] == [
        *(("sv", f"{space}/add/apinc") for space in ("pets", "pruned")),
        *(("svo", f"{space}/{how}/apinc") for space in ("pets", "pruned") for how in ("add", "copy_subject")),
    ]
    assert "3 values for 2 gold sets" in run(*command, "--pattern", "vo").err


def test_relations_count_only_once_the_true_ones_are_named(evaluate):
    text = "word1,word2,relation\ndog,animal,hyper\ndog,cat,coord\ncat,animal,hyper\ndog,car,random\n"
    refused = evaluate(text)
    assert refused.status == 1 and "--true" in refused.err
    report = evaluate(text, "--true", "hyper", "--where", "relation!=random", "--json").json
    assert (report["judged"], report["positives"], report["added_reversed"]) == (3, 2, 0)


def test_a_sweep_in_a_grid(evaluate, pets):
    options = ("--measure", "neg_skew,lin", "--option", "alpha=0.5,0.9", "--compose", "add,min", "--grid")
    header, first = evaluate("dog chase,animal follow\n", *options, "--format", "csv").out.splitlines()[:2]
    assert header == "composition,neg_skew(alpha=0.5),neg_skew(alpha=0.9),lin,support_size,frequency"
    pairs = [("dog chase", "animal follow"), ("animal follow", "dog chase")]
    scores = [fa.score_pairs(pets, pairs, "neg_skew", compose="add", alpha=alpha) for alpha in (0.5, 0.9)]
    assert first == "add,{},{},0.5,1.0,".format(*(float(ahead > back) for ahead, back in scores))


def test_an_unreadable_gold_set_is_named_before_a_space_is_opened(evaluate, tmp_path):
    assert "gone.tsv: no such file" in evaluate("dog,animal\n", tmp_path / "gone.tsv", "--space", "gone.npz").err


def test_own_objects_from_a_file(evaluate, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", sys.path.copy())
    source = tmp_path / "own_systems.py"
    source.write_text(
        "def within(u, v): return float(u.support <= v.support)\n"
        "def plus(u, v): return u + v\n"
        "def longer(pairs): return [len(v) - len(u) for u, v in pairs]\n"
    )
    options = ("--measure", f"{source}:within", "--compose", f"{source}:plus", "--scorer", f"{source}:longer")
    results = evaluate("dog chase,animal follow\n", *options, "--json").json["results"]
    assert [(result["system"], result["auc"]["value"]) for result in results[:2]] == [("longer", 1), ("plus/within", 1)]
    assert "Did you mean 'within'" in evaluate("dog,animal\n", "--measure", f"{source}:whithin").err
    assert "No module named 'not_there'" in evaluate("dog,animal\n", "--scorer", "not_there:f").err


def test_a_learner_is_fitted_on_the_train_fold(evaluate):
    text = "premise,hypothesis,fold\ndog,animal,train\nchase,follow,train\ncat,animal,test\n"
    assert "logistic is fitted on 4 of the train fold's 4 pairs" in evaluate(text, "--learner", "logistic").out


def test_no_output_replaces_an_input(run, evaluate, tmp_path):
    (tmp_path / "link.svg").symlink_to(tmp_path / "pairs.csv")
    for option, name in (("-o", "pairs.csv"), ("-o", "pets.npz"), ("--plot", "link.svg")):
        assert evaluate("dog,animal\n", option, tmp_path / name).status == 1
        assert (tmp_path / "pairs.csv").read_text() == "dog,animal\n" and len(fa.load(tmp_path / "pets.npz")) == 6
    clauses = tmp_path / "clauses.csv"
    clauses.write_text(",animal,dog,3\n,animal,car,2\n")
    assert run("pairs", clauses, "--pattern", "an", "-o", clauses).status == 1
    assert clauses.read_text().startswith(",animal")
