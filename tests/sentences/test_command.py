import pandas as pd
import pytest


@pytest.fixture
def edges(tmp_path):
    (tmp_path / "kinds.tsv").write_text("poodle\tdog\n")
    return "--taxonomy", tmp_path / "kinds.tsv"


def test_sentences_get_polarities_and_steps(run):
    status, out, _ = run("entails", "No dog barks", "No poodle barks loudly")
    assert status == 0 and out.startswith("Verdict: entailment") and "No poodle↓ barks↓ loudly↓" in out
    assert '1. "dog" narrows to "poodle" at a downward position' in out


def test_json_keeps_the_keys_of_a_phrase(run, edges):
    report = run("entails", "A dog chases a cat", "A cat chases a dog", "--json", *edges).json
    assert report["label"] == "neutral" and report["steps"] and report["results"] and "verdict" in report


def test_the_flags_choose_how_a_pair_is_read(run, edges):
    assert "↑" in run("entails", "poodles bark", "dogs bark", "--sentences").out
    assert "shared" in run("entails", "A dog chases a cat", "A cat chases a dog", "--phrases").out
    assert "cannot go with" in run("entails", "a b", "c d", "--strict", "--compose", "add").err
    assert "neutral" in run("entails", "A man is running", "A man is not running", "--strict", *edges).out


def test_a_file_streams_past_a_bad_row(run, edges, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text(
        "A poodle barks\tA dog barks\n???\tA dog barks\n\tA dog barks\nA dog barks\t\nNo dog barks\tA poodle barks\n"
    )
    labels = ["entailment", "neutral", "neutral", "neutral", "contradiction"]
    assert [line.split("\t")[2] for line in run("entails", "--pairs", path, *edges).out.splitlines()] == labels
    assert [item["label"] for item in run("entails", "--pairs", path, "--json", *edges).json] == labels


def test_a_row_may_lack_its_last_cell(run, edges, tmp_path):
    (tmp_path / "pairs.tsv").write_text("premise\thypothesis\nA dog barks\nA poodle barks\tA dog barks\n")
    report = run("entails", "--pairs", tmp_path / "pairs.tsv", "--json", *edges).json
    assert [item["label"] for item in report] == ["neutral", "entailment"]


def test_judge_takes_several_premises_and_shows_its_grounds(run):
    report = run("judge", "Rex is a poodle.", "Cats purr.", "Every dog barks.", "Rex barks.", "--json").json
    assert (report["basis"], report["used"]) == ("proof", ["Rex is a poodle.", "Every dog barks."])
    assert (
        'Assuming that:\n- both sentences speak of the same "man"'
        in run("judge", "A man is running", "A man is not running").out
    )
    assert "thing 1: " in run("judge", "A dog barks", "A poodle barks").out
    assert "one or more premises" in run("judge", "A dog barks").err


def test_judge_writes_a_file_and_counts_what_is_unread(run, tmp_path):
    (tmp_path / "pairs.csv").write_text("id,text,claim\n1,A poodle barks,A dog barks\n2,???,A dog barks\n")
    assert "--premise" in run("judge", "--pairs", tmp_path / "pairs.csv").err
    columns = "--premise", "text", "--hypothesis", "claim"
    status, _, err = run("judge", "--pairs", tmp_path / "pairs.csv", *columns, "-o", tmp_path / "out.csv")
    assert status == 0 and "1 of 2 pairs could not be read" in err
    assert pd.read_csv(tmp_path / "out.csv")["basis"].tolist() == ["proof", "unread"]


def test_a_sentence_cannot_steer_the_terminal(run, edges, parser):
    assert "\x1b" not in run("entails", "A dog \x1b[2J barks {0} loudly", "A dog barks", *edges).out
