import pytest

import featurealg as fa


def words(outcome):
    return [[hit["word"] for hit in result["hits"]] for result in outcome.json["results"]]


@pytest.mark.parametrize("direction", ["broader", "narrower"])
def test_the_commands_give_the_index_s_hits(run, direction):
    hits = getattr(fa.Index(fa.starter()), direction)(["dog", "car"], "apinc", k=3, skip_frequent=100)
    arguments = (direction, "Dogs", "car", "-k", 3, "--measure", "apinc", "--skip-frequent", 100)
    outcome = run(*arguments, "--json")
    assert words(outcome) == hits.words
    assert [hit["score"] for hit in outcome.json["results"][0]["hits"]] == hits.scores[0].tolist()
    assert [line.split()[0] for line in run(*arguments).out.splitlines()[1:4]] == hits.words[0]


def test_candidates_come_from_a_file(run, tmp_path):
    (tmp_path / "kinds.txt").write_bytes(b"\xef\xbb\xbfAnimals\r\n\r\nvehicle \r\nxyzzy\r\n")
    outcome = run("broader", "dog", "truck", "--among", tmp_path / "kinds.txt", "--json")
    assert words(outcome) == [["animal", "vehicle"], ["vehicle", "animal"]]
    assert "1 of 3 candidates" in outcome.err
    (tmp_path / "kinds.txt").write_text("xyzzy\n")
    assert "no line" in run("broader", "dog", "--among", tmp_path / "kinds.txt").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["dog", "-k", 0], "k must"), (["xyzzy"], "unknown word"), ([""], "empty"), (["red car"], "--compose")],
)
def test_bad_input_exits_with_a_message(run, arguments, message):
    status, out, err = run("broader", *arguments)
    assert status == 1 and not out and message in err
