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
    (tmp_path / "clauses.csv").write_text("dog,chase,,1\nanimal,follow,,1\n")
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
