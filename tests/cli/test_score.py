import pytest

import featurealg as fa
from featurealg.cli import score
from featurealg.formats import text_file


@pytest.fixture
def score_text(run, pets, tmp_path, monkeypatch):
    monkeypatch.setattr(score, "_PAIRS_PER_BATCH", 2)
    fa.save(pets, tmp_path / "pets.npz")

    def score_file(text, *options):
        (tmp_path / "pairs.csv").write_text(text)
        return run("score", tmp_path / "pairs.csv", "--space", tmp_path / "pets.npz", *options)

    return score_file


def test_rows_keep_their_order_and_unknown_pairs_are_marked(score_text):
    text = "premise,hypothesis\ndog,cat\n=1+1,dog\ndog car,cat\n"
    status, out, err = score_text(text, "--measure", "weeds_prec", "--compose", "multiply")
    assert status == 0
    assert out == "dog\tcat\tok\t0.5\n'=1+1\tdog\tunknown\tnan\ndog car\tcat\tempty\t1.0\n"
    assert "1 of 3 pairs hold a word" in err and "1 of 3 premises are empty" in err


def test_json_is_one_document_across_batches(score_text, pets):
    rows = score_text("dog,cat\nzzz,cat\ncat,animal\n", "--json").json
    assert [row["score"] for row in rows] == [fa.score(pets["dog"], pets["cat"]), None, fa.score(pets[1], pets[2])]


def test_rows_are_printed_before_a_later_line_is_read(score_text, monkeypatch):
    monkeypatch.setattr(text_file, "_BLOCK_BYTES", 79)
    status, out, err = score_text("dog,cat\n" * 40 + "dog\n")
    assert status == 1 and len(out.splitlines()) == 40 and "line 41" in err


@pytest.mark.parametrize(
    ("text", "message"), [("", "is empty"), ("premise,hypothesis\n", "no pairs"), ("dog chase,cat\n", "--compose")]
)
def test_bad_input_exits_with_a_message(score_text, text, message):
    status, out, err = score_text(text, "--json")
    assert status == 1 and not out and message in err


def test_tags_are_dropped_as_evaluate_drops_them(score_text, pets):
    [row] = score_text("dog-n\tanimal-n\n", "--json").json
    assert (row["premise"], row["score"]) == ("dog-n", fa.score(pets["dog"], pets["animal"]))


def test_a_multiword_term_among_words_is_an_unknown_word(score_text):
    rows = score_text("dog,cat\nice cream,cat\ndog chase,cat\n", "--json").json
    assert [row["status"] for row in rows] == ["ok", "unknown", "unknown"]


def test_columns_and_rows_can_be_chosen(score_text, tmp_path):
    options = ["--premise", "u", "--hypothesis", "v", "--where", "id!=1", "--measure", "inclusion"]
    assert score_text("id,v,u\n1,cat,dog\n2,animal,dog\n", *options, "-o", tmp_path / "o.csv").status == 0
    assert (tmp_path / "o.csv").read_text() == "premise,hypothesis,status,score\ndog,animal,ok,1.0\n"
