import csv
import io
import json
from pathlib import Path

import numpy as np

from featurealg.formats.tables import csv_table, markdown_table
from featurealg.runtime.display import text_table, to_json


def test_json_is_strict_and_exact():
    value = {"scores": np.array([0.1 + 0.2, np.inf, -np.inf, np.nan]), "n": np.int64(3), "at": (Path("a"), np.True_)}
    expected = {"scores": [0.30000000000000004, "Infinity", "-Infinity", None], "n": 3, "at": ["a", True]}
    assert json.loads(to_json(value)) == expected


def test_a_table_lines_up_wide_characters_and_spells_out_control_characters():
    rows = [["狗", 0.5, 12000], ["\x1b[1m", 1e-7, None], ["[b]", float("nan"), 3]]
    assert text_table(["word", "score", "n"], rows).splitlines() == [
        "word      score       n",
        "狗       0.5000  12,000",
        "\\x1b[1m   1e-07       -",
        "[b]           -       3",
    ]


def test_text_stays_text_in_a_spreadsheet():
    text = csv_table(["a", "b"], [["=1+1", -1.5], [' @x,"y"', None], ["a\rb", "c\nd"]])
    cells = list(csv.reader(io.StringIO(text, newline="")))
    assert cells == [["a", "b"], ["'=1+1", "-1.5"], ['\' @x,"y"', ""], ["a\rb", "c\nd"]]


def test_text_stays_text_in_markdown():
    table = markdown_table(["weeds_prec"], [["a|*b* <i> [c](d) _e_"]])
    assert table.splitlines() == ["| weeds_prec |", "| --- |", r"| a\|\*b\* \<i\> [c\](d) \_e\_ |"]
