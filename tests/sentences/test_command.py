import pytest

pytestmark = pytest.mark.usefixtures("parser")


@pytest.fixture
def edges(tmp_path):
    (tmp_path / "kinds.tsv").write_text("poodle\tdog\n")
    return "--taxonomy", tmp_path / "kinds.tsv"


def test_sentences_get_polarities_and_steps(run, wordnet):
    status, out, _ = run("entails", "No dog barks", "No poodle barks loudly")
    assert status == 0 and out.startswith("Verdict: entailment") and "No poodle↓ barks↓ loudly↓" in out
    assert "1. dog ⊒ poodle at a downward position" in out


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


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("poodle,dog,true\ncat,dog,false\n", "Verdict: entailment"),
        ("poodle,dog,false\ncat,animal,true\n", "Verdict: neutral"),
        ("broader,narrower\ndog,poodle\n", "Verdict: entailment"),
        ("parent,child\ndog,poodle\n", "broader word comes first"),
        ("parent,child,label\ndog,poodle,true\n", "broader word comes first"),
        ("word1,word2,score\npoodle,dog,0.1\n", "no labels"),
        ("poodle,dog,true\ncat,dog,perhaps\n", "cannot read the label"),
        ("", "no true pairs"),
    ],
)
def test_a_taxonomy_file_gives_its_true_pairs_the_right_way_round(run, tmp_path, text, said):
    (tmp_path / "kinds.csv").write_text(text)
    _, out, err = run("entails", "A poodle barks.", "A dog barks.", "--taxonomy", tmp_path / "kinds.csv")
    assert said in out + err


def test_a_sentence_cannot_steer_the_terminal(run, edges):
    assert "\x1b" not in run("entails", "A dog \x1b[2J barks {0} loudly", "A dog barks", *edges).out
