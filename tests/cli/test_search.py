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


MENU = {"tea": ["leaf", "water"], "=chai": ["leaf", "milk", "water"], "shake": ["milk"]}


@pytest.fixture(params=["menu.gmt", "menu.npz", "menu.index", "menu.csv"])
def menu(request, tmp_path):
    """The options that open the same sets from each kind of file."""
    space, path = fa.Space.from_dict(MENU), tmp_path / request.param
    if path.suffix == ".csv":
        lines = [f"{drink},{part},yes" for drink, parts in MENU.items() for part in parts]
        path.write_text("\n".join(["drink,part,sold", *lines, "tea,milk,no"]))
        return "--space", path, "--row", "drink", "--feature", "part", "--where", "sold=yes"
    fa.Index(space).save(path) if path.suffix == ".index" else fa.save(space, path)
    return "--space", path


def test_any_file_of_sets_is_searched(run, menu):
    outcome = run("broader", "tea", *menu, "--measure", "weeds_prec", "--json")
    assert outcome.json["results"][0]["hits"] == [{"word": "=chai", "score": 1}, {"word": "shake", "score": 0}]
    outcome = run("narrower", "--set", "milk", "spice", *menu, "-k", 1, "--json")
    assert words(outcome) == [["shake"]] and "1 of the 2 members are in no row, such as 'spice'" in outcome.err


def test_hits_go_to_a_file_that_is_not_the_input(run, tmp_path):
    table, hits = tmp_path / "menu.csv", tmp_path / "hits.csv"
    table.write_text(text := "item,tag\ntea,leaf\n=chai,leaf\n=chai,milk\n")
    outcome = run("broader", "tea", "--space", table, "--measure", "weeds_prec", "-o", hits)
    assert not outcome.out and "Wrote 1 hit" in outcome.err
    assert hits.read_text("utf-8-sig").splitlines() == ["query,rank,word,score", "tea,1,'=chai,1.0"]
    assert run("broader", "tea", "--space", table, "-o", table).status == 1 and table.read_text() == text
