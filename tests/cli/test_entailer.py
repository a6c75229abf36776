import json

import numpy as np
import pytest

import featurealg as fa
from featurealg.cli.verdict import verdict_for, verdict_lines

PAIRS = [("dog", "animal"), ("cat", "animal"), ("chase", "follow"), ("animal", "dog"), ("car", "cat")]
LABELS = [True, True, True, False, False]
FIT = ("entailer", "fit", "--space", "pets.npz", "-o", "model.npz")
PREDICT = ("entailer", "predict", "--space", "pets.npz", "--entailer", "model.npz")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, pets):
    monkeypatch.chdir(tmp_path)
    fa.save(pets, "pets.npz")
    (tmp_path / "pairs.tsv").write_text("".join(f"{u}\t{v}\t{y}\n" for (u, v), y in zip(PAIRS, LABELS, strict=True)))
    return tmp_path


@pytest.mark.parametrize("learner", ["logistic", "graph"])
def test_fit_then_predict_gives_the_librarys_probabilities(run, pets, learner):
    assert "5 labeled pairs, of which 3 entail" in run(*FIT, "pairs.tsv", "--learner", learner).err
    expected = fa.Entailer(pets, learner).fit(PAIRS, LABELS).predict_proba(PAIRS)[:, 1]
    rows = [line.split("\t") for line in run(*PREDICT, "pairs.tsv").out.splitlines()]
    assert [tuple(row[:2]) for row in rows] == PAIRS
    np.testing.assert_allclose([float(row[2]) for row in rows], expected, rtol=1e-5)
    lines = run(*PREDICT, "pairs.tsv", "--json").out.splitlines()
    assert [json.loads(line)["probability"] for line in lines] == expected.tolist()


def test_the_test_fold_is_left_out_unless_asked_for(run, folder):
    (folder / "folds.csv").write_text(
        "word1,word2,label,fold\ndog,animal,T,train\ncar,cat,F,val\ncat,animal,T,test\nanimal,cat,F,test\n"
    )
    counts = [run(*FIT, "folds.csv", "--json", *more).json["pairs"] for more in ([], ["--fold", "all"])]
    assert counts == [2, 4]
    assert "Its folds: test, train, val" in run(*FIT, "folds.csv", "--fold", "tuning").err


def test_reverse_adds_only_the_mirrors_that_are_missing(run):
    written = run(*FIT, "pairs.tsv", "--reverse", "--json").json
    assert (written["pairs"], written["entailing"]) == (7, 3)


def test_unknown_words_are_counted_or_named_with_their_line(run, folder):
    (folder / "more.tsv").write_text("dog\tcat\tF\nzebra\tanimal\tT\n")
    assert "1 of 7 pairs have an unknown word" in run(*FIT, "pairs.tsv", "more.tsv").err
    outcome = run(*PREDICT, "more.tsv")
    assert outcome.out.endswith("zebra\tanimal\tnan\n") and "no probability: 1" in outcome.err
    for command in (FIT, PREDICT):
        outcome = run(*command, "more.tsv", "--unknown", "raise")
        assert outcome.status == 1 and "more.tsv, line 2" in outcome.err and "zebra" in outcome.err


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("dog\tanimal\n", [], "no label"),
        ("dog\tanimal\tT\n", [], "only one class"),
        ("dog\tanimal\tT\ncar\tdog\tF\n", ["--learner", "forest"], "logistic"),
        ("dog\tanimal\tT\ncar\tdog\tF\n", ["--dimensions", "8"], "pairs of single words"),
        ("dog\tanimal\tT\ncar\tdog\tF\n", ["--unlabeled", "pairs.tsv"], "--learner graph"),
        ("dog\tanimal\tT\ncar\tdog\tF\n", ["-o", "model.txt"], ".npz"),
        ("dog\tanimal\tT\ncar\tdog\tF\n", ["-o", "pets.npz"], "also an input"),
    ],
)
def test_a_failed_fit_says_why_and_writes_nothing(run, folder, text, options, message):
    (folder / "bad.tsv").write_text(text)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    outcome = run(*FIT, "bad.tsv", *options)
    assert outcome.status == 1 and message in outcome.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_entailer_goes_with_its_own_space(run, pets):
    run(*FIT, "pairs.tsv")
    assert "another space" in run("entailer", "predict", "pairs.tsv", "--entailer", "model.npz").err
    assert "no entailer of its own" in run("entailer", "predict", "pairs.tsv", "--space", "pets.npz").err
    assert verdict_for(pets, "dog", "animal", None) is None
    assert verdict_for(pets, "dog", "animal", "model.npz")["direction"] == "entails"


def test_the_starter_predicts_with_no_options(run):
    chances = [float(line.split("\t")[2]) for line in run("entailer", "predict", "pairs.tsv").out.splitlines()]
    assert chances[0] > 0.5 > chances[3]


def test_the_verdict_as_text():
    verdict = verdict_for(fa.starter(), "animal", "dog", None)
    first, header, *evidence = verdict_lines(verdict | {"probability": 0.999})
    assert first == "Verdict: animal is entailed by dog (by the corpus, probability 0.99)"
    assert "dog -> animal" in header and verdict["evidence"][0]["score"] in evidence[0]
    unsure = verdict | {"verdict": "unsure", "probabilities": {"entails": 0.5, "unrelated": 0.5}}
    assert verdict_lines(unsure)[0] == "Verdict: unsure (by the corpus: entails 0.50, unrelated 0.50)"
    assert verdict_lines(verdict_for(fa.starter(), "dog", "no animal", None)) == [
        "Verdict: unsure (match scores cannot see what a negation does)",
        "  fa.Reasoner reads the grammar of sentences.",
    ]
    assert "likely sisters" in verdict_lines(verdict_for(fa.starter(), "dog", "cat", None))[0]


def test_predictions_keep_text_as_text(run, folder):
    (folder / "odd.tsv").write_text("dog\tanimal\n=1+1\tanimal\n")
    predicted, scored = run("entailer", "predict", "odd.tsv").out, run("score", "odd.tsv", "--compose", "add").out
    assert predicted.splitlines()[1].split("\t")[0] == scored.splitlines()[1].split("\t")[0] == "'=1+1"
