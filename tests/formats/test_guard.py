"""A write never destroys something else."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import featurealg as fa
from featurealg.formats.files import write_bytes

MTX = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n2 2 5\n"
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(fa.__file__).parent.parent)}
REORDERED = fa.Space([[0, 5], [1, 0]], ["b", "a"], ["x", "y"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(files):
    for name, text in files.items():
        Path(name).write_text(text)


def contents():
    return {file.name: file.read_bytes() for file in Path().iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "pairs c.tsv --pattern sv -o c.tsv",
        "pairs c.tsv --pattern sv -o ./soft.tsv",
        "pairs soft.tsv --pattern sv -o hard.tsv",
        "pairs c.tsv --pattern sv --space s.npz -o s.npz",
        "build c.tsv t.sm -o t.sm",
        "build t.rows -o t.sm --min-count 1",
        "convert s.npz s.npz",
        "entailer fit c.tsv --space s.npz -o s.npz",
        "answer --train c.tsv -o hard.tsv",
    ],
)
def test_a_command_does_not_replace_its_input(run, pets, command):
    put({"c.tsv": "dog\tbark\t\t30\n", "t.sm": "dog bark 1\n", "t.rows": "dog bark\ncat purr\n"})
    fa.save(pets, "s.npz")
    os.symlink("c.tsv", "soft.tsv")
    os.link("c.tsv", "hard.tsv")
    before, outcome = contents(), run(*command.split())
    assert outcome.status == 1 and "is also an input" in outcome.err
    assert contents() == before


def test_a_command_does_not_print_into_its_input():
    put({"p.tsv": "dog\tanimal\n"})
    with open("p.tsv", "ab") as appended:
        command = [sys.executable, "-m", "featurealg", "score", "p.tsv"]
        outcome = subprocess.run(command, stdout=appended, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT)
    assert "standard output is also an input (p.tsv)" in outcome.stderr
    assert contents() == {"p.tsv": b"dog\tanimal\n"}


def test_a_command_may_replace_its_old_output_and_a_program_its_input(run, pets):
    fa.save(pets, "pets.npz")
    fa.save(REORDERED, "old.sm")
    assert run("convert", "pets.npz", "old.sm").status == 0
    fa.save(fa.load("old.sm").select(["cat"]), "old.sm")
    assert fa.load("old.sm").words == ["cat"]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"m.mtx": MTX, "m.rows": "a\nb\n"}, "m.sm"),
        ({"m.mtx": MTX, "m.rows": "a\nb\n", "m.sm": "a x 1\n"}, "m.sm"),
        ({"m.mtx": MTX}, "m.sm"),
        ({"m.MM": MTX}, "m.sm.gz"),
        ({"m.sm": "c x 1\n"}, "m.sm.xz"),
        ({"m.cols": "my own notes\n"}, "m.sm"),
    ],
)
def test_saving_does_not_relabel_another_matrix(files, name):
    put(files)
    before = contents()
    with pytest.raises(fa.InputError, match="Save under another name"):
        fa.save(REORDERED, name)
    assert contents() == before


def test_labels_behind_a_link_are_not_replaced():
    put({"m.sm": "a x 1\n", "shared.rows": "a\nb\n"})
    os.symlink("shared.rows", "m.rows")
    with pytest.raises(fa.InputError, match=r"m\.rows"):
        fa.save(REORDERED, "m.sm")


def test_matrices_may_share_labels_that_fit_both(run, pets):
    put({"m.mtx": MTX, "m.rows": "a\nb\n"})
    assert run("convert", "m.mtx", "m.sm").status == 0
    assert fa.load("m.sm").words == fa.load("m.mtx").words == ["a", "b"]
    fa.save(pets, "ours.mtx")
    fa.save(pets, "ours.sm.gz")
    fa.save(REORDERED, "ours.sm")
    assert fa.load("ours.mtx").words == fa.load("ours.sm.gz").words == pets.words


@pytest.mark.skipif(sys.platform == "win32", reason="it has no locks that end with their process")
def test_the_next_save_clears_what_a_killed_one_left_but_not_what_a_live_one_holds(pets):
    code = (
        "import os, signal; from featurealg.formats.guard import staged\n"
        "with staged('killed.npz'): os.kill(os.getpid(), signal.SIGTERM)"
    )
    assert subprocess.run([sys.executable, "-c", code], env=ENVIRONMENT).returncode == -signal.SIGTERM
    assert len(contents()) == 1
    with write_bytes("live.bin") as stream:
        fa.save(pets, "next.npz")
        stream.write(b"whole")
    assert contents().keys() == {"live.bin", "next.npz"} and contents()["live.bin"] == b"whole"
