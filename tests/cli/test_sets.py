import json
import os
import subprocess
import sys

import pytest

import featurealg as fa

GMT = "pug\tsmall\ta\ndog\t\ta\tb\nhound\t\ta\tb\npet\tat home\ta\tb\tc\n=car\t\tc\tz\n"
SETS = {"pug": "a", "dog": "ab", "hound": "ab", "pet": "abc", "=car": "cz"}
COMMANDS = [("join", "--threshold", 1), ("reduce",), ("hierarchy",), ("find", "a & !c")]


@pytest.fixture
def gmt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "sets.gmt").write_text(GMT)
    return path


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_every_kind_of_file_gives_the_same_answer(run, gmt, command):
    name, *rest = command
    space, lines = fa.load(gmt), [f"{word},{member},ok\n" for word, members in SETS.items() for member in members]
    fa.save(space, "sets.npz")
    fa.save(space, "sets.gmt.gz")
    fa.Index(space).save("sets.index")
    gmt.with_suffix(".csv").write_text("".join(["set,member,note\n", *lines, "pug,z,NOT\n"]))
    table = ("sets.csv", "--row", "set", "--feature", "member", "--where", "note!=NOT")
    expected = run(name, gmt, *rest, "--json").json
    assert expected
    for file, *options in (("sets.npz",), ("sets.gmt.gz",), ("sets.index",), table):
        assert run(name, file, *rest, *options, "--json").json == expected
    assert run(name, gmt, *rest, "-o", "out.json", "--json").json["path"] == "out.json"
    assert json.loads(gmt.with_name("out.json").read_text()) == expected


def test_a_table_is_joined_with_gene_sets(run, gmt):
    gmt.with_name("hits.csv").write_text("screen,gene\nfirst,b\nfirst,c\nfirst,q\n")
    done = run("join", "hits.csv", gmt, "--row", "screen", "--feature", "gene", "--threshold", 0.6, "--evidence")
    header, line = (line.split("\t") for line in done.out.splitlines())
    assert header[3:] == ["premise_size", "hypothesis_size", "shared", "missing", "p"]
    assert line[:2] + line[3:7] == ["first", "pet", "3", "3", "2", "q"] and float(line[7]) == pytest.approx(0.7)


def test_reduce_lists_keepers_or_saves_the_sets(run, gmt):
    done = run("reduce", gmt)
    assert done.out.splitlines()[::4] == ["row\tkeeper\tkept", "pet\tpet\tTrue"] and "Kept 2 of 5" in done.err
    car = run("reduce", gmt, "--threshold", 0.5, "--evidence", "--json").json[-1]
    assert (car["keeper"], car["kept"], car["missing"]) == ("pet", False, ["z"])
    run("reduce", gmt, "-o", "kept.gmt")
    assert gmt.with_name("kept.gmt").read_text() == GMT[GMT.index("pet") :]
    run("reduce", gmt, "-o", "kept.dat")
    assert run("find", "kept.dat", "z").out == "2\n"


def test_find_prints_labels_or_saves_the_sets(run, gmt):
    assert run("find", gmt, "c").out == "pet\n'=car\n"
    assert run("find", gmt, "a & z") == (0, "", "None of the 5 sets fits.\n")
    run("find", gmt, "a & !b", "-o", "found.gmt")
    assert gmt.with_name("found.gmt").read_text() == "pug\tsmall\ta\n"


def test_hierarchy_in_each_format(run, gmt):
    assert run("hierarchy", gmt).out == "pet\n  dog <=> hound\n    pug\n=car\n"
    table = run("hierarchy", gmt, "--format", "table")
    assert table.out == "premise\thypothesis\tscore\npug\tdog\t1.0\ndog\tpet\t1.0\n" and "name: 1." in table.err
    assert run("hierarchy", gmt, "--around", "hound", "--json").json["roots"] == ["pet"]
    graph = fa.entailment_graph(fa.load(gmt), threshold=1).transitive_reduction()
    for name, text in (("h.dot", graph.to_dot()), ("h.graphml", graph.to_graphml()), ("h.tsv", table.out)):
        assert "4 nodes and 2 edges" in run("hierarchy", gmt, "-o", name).err
        assert gmt.with_name(name).read_text() == text


def test_hierarchy_draws_a_picture(run, gmt):
    pytest.importorskip("matplotlib")
    run("hierarchy", gmt, "--around", "dog", "--plot", "dog.svg")
    assert "pug" in gmt.with_name("dog.svg").read_text()


def test_equal_sets_make_no_pairs_for_hierarchy(run, gmt):
    gmt.with_name("same.dat").write_text("a\n" * 10_000 + "a b\n")
    assert run("hierarchy", "same.dat", "--json").json["edges"] == [{"premise": "1", "hypothesis": "10001", "score": 1}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reduce", "--threshold", 80], "from 0 to 1"),
        (["reduce", "-o", "sets.gmt"], "also an input"),
        (["reduce", "-o", "kept.xlsx"], ".gmt"),
        (["reduce", "-o", "kept.gmt", "--evidence"], "no place for --evidence"),
        (["reduce", "--where", "a=b"], "is for a long table"),
        (["join", "--threshold", 1, "--row", "set"], "is for a long table"),
        (["join", "--threshold", 1, "--once"], "jaccard"),
        (["find", "a &"], "ends where"),
        (["find", "a & z", "-o", "found.gmt"], "no set is left"),
        (["hierarchy", "--threshold", 80], "from 0 to 1"),
        (["hierarchy", "-o", "tree.png"], ".graphml"),
        (["hierarchy", "--plot", "tree.png"], "--around"),
        (["hierarchy", "--around", "huond"], "Did you mean 'hound'"),
        (["hierarchy", "--json", "--format", "dot"], "disagree"),
    ],
)
def test_a_refusal_writes_nothing(run, gmt, arguments, message):
    done = run(arguments[0], gmt, *arguments[1:])
    assert (done.status, done.out) == (1, "") and message in done.err
    assert list(gmt.parent.iterdir()) == [gmt] and gmt.read_text() == GMT


def test_small_work_loads_no_compiler_and_no_language(gmt):
    calls = [[name, str(gmt), *map(str, rest)] for name, *rest in (*COMMANDS, ("reduce", "--threshold", 0.5))]
    unwanted = ("numba", *(f"featurealg.{part}" for part in ("english", "corpus", "phrases", "entailer", "learning")))
    script = (
        "import sys; from featurealg.cli import main\n"
        f"assert not any(map(main, {calls}))\n"
        f"sys.exit(sorted(sys.modules.keys() & {set(unwanted)}) or 0)"
    )
    environment = {**os.environ, "FEATUREALG_COMPILE": "auto"}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment, check=False)
    assert done.returncode == 0, done.stderr
