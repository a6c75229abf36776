import subprocess
import sys

import pytest

import featurealg as fa
from featurealg.cli.entails import _are_sentences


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
    assert "numpy" in loaded and not {"sklearn", "pandas", "hypothesis", "matplotlib", "simplemma"} & set(loaded)


def test_a_long_run_of_labels_is_still_a_phrase(run):
    assert "multiply" in run("entails", "big red dog bark", "animal sound").out


def test_the_chain_stands_above_the_scores(run):
    out = run("entails", "oak", "plant").out
    assert out.startswith("Verdict: oak entails plant (by the taxonomy)\n  oak → tree → ") and "oak -> plant" in out
    assert "; opposites\n  rise ↔ fall" in run("entails", "rise", "fall").out
    assert "by the corpus, probability" in run("entails", "oak", "plant", "--no-wordnet").out


def test_a_word_that_only_the_taxonomy_knows_gets_a_verdict_and_no_scores(run):
    status, out, _ = run("entails", "poodle", "dog")
    assert status == 0 and "poodle → dog" in out and "no 'poodle', so there are no scores" in out
    assert run("entails", "poodle", "dog", "--json").json["results"] == []
    assert "unknown word 'poodle'" in run("entails", "poodle", "dog", "--measure", "lin").err


def test_an_own_space_is_not_judged_by_wordnet_unless_a_taxonomy_is_given(run, saved, tmp_path):
    (tmp_path / "kinds.csv").write_text("dog,pet\n")
    assert run("entails", "dog", "animal", *saved, "--json").json["verdict"] is None
    verdict = run("entails", "dog", "animal", *saved, "--taxonomy", tmp_path / "kinds.csv", "--json").json["verdict"]
    assert (verdict["verdict"], verdict["basis"], verdict["evidence"]) == ("entails", "taxonomy", [])


def test_taxonomies_add_to_wordnet_unless_told_not_to(run, tmp_path):
    (tmp_path / "a.csv").write_text("Zorbles,Labradoodles\n")
    (tmp_path / "b.csv").write_text("big,small\ndog,labradoodle\n")
    first, second = ("--taxonomy", tmp_path / "a.csv"), ("--taxonomy", tmp_path / "b.csv")
    named = *second, "--taxonomy-columns", "small,big"
    assert "labradoodle → dog → " in run("entails", "labradoodle", "animal", *named).out
    assert "unsure" in run("entails", "labradoodle", "animal", *named, "--no-wordnet").out
    (tmp_path / "b.csv").write_text("labradoodle,dog\n")
    assert "zorble → labradoodle → dog" in run("entails", "zorble", "animal", *first, *second).out
    assert "two names" in run("entails", "a", "b", *first, "--taxonomy-columns", "small").err


@pytest.mark.parametrize("stop", ["", "."])
def test_a_full_stop_does_not_make_a_sentence(stop):
    sentences = "The team won; Dogs bark; The dog barks; It rains; The boss quit; Prices rose sharply; Tom can swim"
    phrases = "dog chase cat; people want food; red car; the green plants; car parts; the big old red car; fried eggs"
    found = [
        [_are_sentences(fa.starter(), (text + stop, "red car")) for text in texts.split("; ")]
        for texts in (sentences, phrases)
    ]
    assert found == [[True] * 7, [False] * 7]


def test_two_entries_of_a_taxonomy_are_not_sentences(run, tmp_path):
    narrow, broad = "Gears that are not oiled", "Fault of the moving parts"
    (tmp_path / "faults.csv").write_text(f"narrower,broader\n{narrow},{broad}\n")
    verdict = run("entails", narrow, broad, "--taxonomy", tmp_path / "faults.csv", "--json").json["verdict"]
    assert (verdict["verdict"], verdict["basis"]) == ("entails", "taxonomy")
