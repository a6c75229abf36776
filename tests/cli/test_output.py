import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import featurealg as fa
from featurealg.cli.output import write_result

HEADER, ROWS = ["name", "size", "members"], [("=a", None, ["x", "y"]), ("中", 2.5, [])]


def test_a_result_is_the_same_table_in_every_form(capsys, tmp_path, monkeypatch):
    objects = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    assert write_result(HEADER, iter(ROWS), None, True) == 2
    assert json.loads(capsys.readouterr().out) == objects
    write_result(HEADER, ROWS, None, False)
    text = "name\tsize\tmembers\n'=a\t\tx, y\n中\t2.5\t\n"
    assert capsys.readouterr().out == text
    for name in ("t.tsv", "t.json", "t.jsonl"):
        write_result(HEADER, ROWS, tmp_path / name, False)
    assert (tmp_path / "t.tsv").read_text("utf-8") == text
    assert json.loads((tmp_path / "t.json").read_text()) == objects
    assert list(map(json.loads, (tmp_path / "t.jsonl").read_text().splitlines())) == objects
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write_result(HEADER, ROWS, None, False)
    assert capsys.readouterr().out == "name    size  members\n=a         -  x, y\n中    2.5000\n"


@pytest.mark.parametrize("count", [0, 2])
def test_parquet(tmp_path, count):
    pytest.importorskip("pyarrow")
    assert write_result(HEADER, ROWS[:count], tmp_path / "t.parquet", False) == count
    frame = pd.read_parquet(tmp_path / "t.parquet")
    assert list(frame) == HEADER and frame["name"].tolist() == ["=a", "中"][:count]


def test_no_rows_are_valid_json(capsys):
    write_result(HEADER, [], None, True)
    assert json.loads(capsys.readouterr().out) == []


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_redirected_output_is_utf8_in_any_locale(tmp_path, encoding):
    (tmp_path / "t.csv").write_text("item,tag\n中,x\né,x\n", "utf-8")
    environment = os.environ | {"PYTHONIOENCODING": encoding, "PYTHONPATH": str(Path(fa.__file__).parents[1])}
    command = [sys.executable, "-m", "featurealg", "join", tmp_path / "t.csv", "--threshold", "1"]
    assert "中\té\t1.0" in subprocess.run(command, env=environment, capture_output=True, check=True).stdout.decode()
