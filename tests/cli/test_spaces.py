import itertools

import numpy as np
import pytest

import featurealg as fa
from featurealg.corpus import counting

TEXT = "Dogs bark at cats. Cats purr. The dog chases the cat, and the cat runs.\nDogs eat, cats eat, the dog runs.\n"


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text(TEXT)
    return "text.txt"


@pytest.mark.parametrize(
    ("options", "weigh"),
    [
        ("", fa.ppmi),
        ("--weighting counts", lambda counts: counts),
        ("--weighting lmi --normalize l1", lambda counts: fa.normalize(fa.lmi(counts), "l1")),
        ("--contexts 3 --skip-contexts 1", lambda counts: fa.top_contexts(fa.ppmi(counts), 3, skip=1)),
        ("--top 2 --min-weight 0.3", lambda counts: fa.prune(fa.ppmi(counts), min_weight=0.3, top=2)),
    ],
)
def test_build_does_what_the_library_does(run, corpus, options, weigh):
    outcome = run("build", corpus, "-o", "space.npz", "--window", 2, "--min-count", 2, *options.split())
    expected, built = weigh(fa.count(corpus, window=2, min_count=2)), fa.load("space.npz")
    assert (outcome.status, outcome.out) == (0, "")
    assert f"Wrote space.npz: {len(expected)} words" in outcome.err
    assert (built.words, built.features, built.recipe) == (expected.words, expected.features, expected.recipe)
    assert np.array_equal(built.matrix.toarray(), expected.matrix.toarray())


def test_build_counts_lemmas_and_reports_json(run, corpus):
    outcome = run("build", corpus, "-o", "space.sm.gz", "--lemmatize", "en", "--min-count", 4, "--json")
    built = fa.load("space.sm.gz")
    assert outcome.json == {"path": "space.sm.gz", "words": 3, "features": 3, "nonzeros": built.matrix.nnz}
    assert built.words == ["cat", "dog", "the"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.txt -o space.npz", "absent.txt: no such file"),
        ("absent.txt -o space.csv", "the suffix picks the format"),
        ("absent.txt -o nowhere/space.npz", "does not exist"),
        ("absent.txt -o space.npz --weighting pmi", "Did you mean 'ppmi'"),
        ("absent.txt -o space.npz --normalize max", "unknown norm"),
        ("text.txt -o space.npz --lemmatize english", "no lemmas for the language"),
        ("text.txt -o space.npz --threads 0", "threads must be"),
        ("text.txt -o space.npz", "Lower min_count (--min-count)"),
    ],
)
def test_build_refuses_before_it_counts_or_writes(run, corpus, tmp_path, arguments, message):
    outcome = run("build", *arguments.split())
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err
    assert [file.name for file in tmp_path.iterdir()] == [corpus]


def test_ctrl_c_during_a_build_leaves_the_old_space(run, corpus, pets, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    fa.save(pets, "space.npz")
    monkeypatch.setattr(counting, "accumulate", interrupt)
    assert run("build", corpus, "-o", "space.npz", "--min-count", 1).status == 130
    assert fa.load("space.npz").words == pets.words


def test_convert_goes_round_the_formats(run, corpus, pets):
    names = ["a.npz", "b.sm", "c.mtx.gz", "d.jsonl.xz", "e.npz", "f.vec"]
    fa.save(pets, names[0])
    outcomes = [run("convert", *step) for step in itertools.pairwise(names)]
    assert [outcome.status for outcome in outcomes] == [0] * 5
    assert "warning: f.vec: this format has no names for features" in outcomes[-1].err
    assert (fa.load("f.vec").words, fa.load("e.npz").features) == (pets.words, pets.features)
    assert np.array_equal(fa.load("f.vec").matrix.toarray(), pets.matrix.toarray())


def test_convert_refuses_signed_weights_unless_told_what_to_do(run, corpus, tmp_path):
    (tmp_path / "glove.vec").write_text("king 0.5 -0.42\n")
    refused = run("convert", "glove.vec", "space.npz")
    assert refused.status == 1
    assert "glove.vec: row 'king', column 1 is -0.42" in refused.err
    assert not (tmp_path / "space.npz").exists()
    assert run("convert", "glove.vec", "space.npz", "--negative", "split", "--json").json["features"] == 4
    assert "Choose from: raise, clip, split" in run("convert", "glove.vec", "space.npz", "--negative", "abs").err


def test_a_long_table_converts_both_ways(run, tmp_path):
    (tmp_path / "t.csv").write_text("drink,part,n,shop\ntea,milk,2,a\ntea,salt,1,b\n")
    options = ["--row", "drink", "--feature", "part", "--weight", "n", "--where", "shop=a"]
    assert run("convert", tmp_path / "t.csv", tmp_path / "s.npz", *options).status == 0
    assert run("convert", tmp_path / "s.npz", tmp_path / "u.csv").status == 0
    assert (tmp_path / "u.csv").read_text() == "row,feature,weight\ntea,milk,2.0\n"
