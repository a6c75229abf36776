import pytest

import featurealg as fa
from featurealg.algebra.space import fingerprint

TEXT = "Animals such as dogs and cats sleep. A cat is a pet. Dogs chase cats.\n"
PARSE = "1\tDogs\tdog\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tbark\tbark\tVERB\t_\t_\t0\troot\t_\t_\n\n"


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.conllu").write_text(PARSE)


@pytest.mark.parametrize(
    ("arguments", "options", "weigh"),
    [
        (["a.txt", "--smoothing", 0.75, "--shift", 1.1], {}, lambda counts: fa.ppmi(counts, smoothing=0.75, shift=1.1)),
        (["a.txt", "--contexts", "patterns"], {"contexts": "patterns"}, lambda counts: counts),
        (
            ["a.txt", "--contexts", "patterns", "--contexts", 1, "--pattern", "X chase Y"],
            {"contexts": "patterns", "patterns": ["X chase Y"]},
            lambda counts: fa.top_contexts(counts, 1),
        ),
        (["a.conllu", "--contexts", "dependency"], {"contexts": "dependency"}, fa.ppmi),
        (["a.conllu"], {}, fa.ppmi),
    ],
)
def test_build_counts_each_kind_of_context(run, arguments, options, weigh):
    assert run("build", *arguments, "-o", "space.npz", "--min-count", 1).status == 0
    built, expected = fa.load("space.npz"), weigh(fa.count(arguments[0], min_count=1, **options))
    assert built.matrix.nnz and (fingerprint(built), built.recipe) == (fingerprint(expected), expected.recipe)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--contexts pattern", "Did you mean 'patterns'"),
        ("--contexts 0", "at least 1"),
        ("--contexts window --contexts patterns", "names both"),
        ("--smoothing 2", "smoothing must be"),
        ("--contexts patterns --shift 5", "Add --weighting ppmi"),
    ],
)
def test_options_are_refused_before_any_file_is_read(run, arguments, message):
    outcome = run("build", "absent.txt", "-o", "space.npz", *arguments.split())
    assert outcome.status == 1 and message in outcome.err
