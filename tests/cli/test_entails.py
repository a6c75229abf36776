import subprocess
import sys

import pytest

import featurealg as fa


@pytest.fixture
def saved(pets, tmp_path):
    fa.save(pets, tmp_path / "pets.npz")
    return "--space", tmp_path / "pets.npz"


def test_the_starter_answers_out_of_the_box(run):
    status, out, err = run("entails", "dog", "animal")
    assert (status, err) == (0, "")
    assert out.startswith("Verdict: dog entails animal") and "animal -> dog" in out


def test_both_directions_with_shared_and_missing_features(run, saved):
    lines = [
        line.split() for line in run("entails", "dog", "animal", "--measure", "weeds_prec", *saved).out.split("\n")
    ]
    assert ["dog", "->", "animal", "1.0000"] in lines and ["animal", "->", "dog", "0.7059"] in lines
    assert ["shared", "3", "bark,", "fur,", "eat"] in lines
    assert ["missing", "from", "dog", "2", "purr,", "move"] in lines


def test_json_has_full_precision_and_infinite_scores(run, saved, pets):
    [result] = run("entails", "dog", "animal", "--measure", "neg_kl", "--option", "smoothing=0", "--json", *saved).json[
        "results"
    ]
    assert result["forward"]["score"] == fa.score(pets["dog"], pets["animal"], "neg_kl", smoothing=0)
    assert result["backward"]["score"] == "-Infinity"


def test_phrases_are_read_as_the_corpus_was_and_shown_under_two_compositions(run):
    report = run("entails", "Dogs bark", "animals", "--json").json
    assert report["premise_words"] == ["dog", "bark"]
    assert [result["compose"] for result in report["results"]] == ["multiply", "add"]
    assert len(run("entails", "Dogs bark", "animals", "--compose", "max", "--json").json["results"]) == 1


def test_it_says_when_a_premise_is_empty_or_negated(run, saved):
    assert "'dog car' is empty under multiply" in run("entails", "dog car", "cat", *saved).out
    assert "holds a negation (not)" in run("entails", "not a dog", "animal").out
    assert "Note" not in run("entails", "dog chase", "cat", *saved).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dog", "aminal"], "Did you mean 'animal'"),
        (["", "dog"], "empty"),
        (["dog", "cat", "--measure", "apnc"], "Did you mean 'apinc'"),
        (["dog", "cat", "--option", "alpha=0.5"], "no option 'alpha'"),
        (["dog", "cat", "--option", "alpha"], "NAME=NUMBER"),
        (["dog", "cat", "--compose", "sum"], "unknown composition"),
        (["dog", "cat", "--space", "nowhere.npz"], "nowhere.npz"),
        (["dog"], "Missing argument"),
    ],
)
def test_bad_input_exits_with_a_message(run, arguments, message):
    status, out, err = run("entails", *arguments)
    assert status != 0 and not out and message in err


def test_the_command_imports_no_heavy_library():
    script = "import sys; from featurealg.cli import main; main(['entails', 'dog', 'animal']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "numba" in loaded and not {"sklearn", "pandas", "hypothesis", "matplotlib", "simplemma"} & set(loaded)


def test_a_long_run_of_labels_is_still_a_phrase(run):
    assert "multiply" in run("entails", "big red dog bark", "animal sound").out
