import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa
from tests.generate import ANY_FLOAT, matrices

CELLS = {("007", "NA"): 3.5, ("007", "1.0"): 1, ("7", "null"): 2}
FRAME = pd.DataFrame({"item": ["007", "7", "007", "007"], "tag": ["NA", "null", "1.0", "NA"], "n": [1, 2, 1, 2.5]})


def cells(space):
    return {(row, feature): weight for row, feature, weight in space.to_long().itertuples(index=False)}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", FRAME.to_csv(index=False)),
        ("t.csv", "\ufeffTags of 2024\r\n\r\n" + FRAME.to_csv(sep=";", lineterminator="\r\n")),
        ("t.hpoa", '#description: "a, b; c"\n#version: 1\n' + FRAME.to_csv(sep="\t", index=False)),
        ("t.tsv.gz", FRAME.rename(columns=str.title).to_csv(sep="\t")),
    ],
)
def test_ids_stay_labels_and_repeats_add(tmp_path, name, text):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    space = fa.Space.from_long(tmp_path / name, weight="n")
    assert cells(space) == CELLS and space.words == ["007", "7"] and space.features == ["NA", "null", "1.0"]
    assert fa.Space.from_long(tmp_path / name)["007"].to_numpy().tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    "frame", [FRAME, FRAME.astype({"item": "category", "n": "Float64"}), FRAME.set_index(["item", "tag"])]
)
def test_frames_and_parquet(frame, tmp_path):
    assert cells(fa.Space.from_long(frame, weight="n")) == CELLS
    pytest.importorskip("pyarrow")
    frame.to_parquet(tmp_path / "t.parquet")
    assert cells(fa.Space.from_long(tmp_path / "t.parquet", weight="n")) == CELLS


def test_numbers_become_labels_and_a_zero_keeps_its_row():
    space = fa.Space.from_long(pd.DataFrame([[7, 2**62 + 1, 1], ["7", 3, 1], [8, 3, 0]]), 0, 1, 2)
    assert cells(space) == {("7", str(2**62 + 1)): 1, ("7", "3"): 1} and space.words == ["7", "8"]


@pytest.mark.parametrize("name", ["t.csv", "t.tsv.xz", "t.parquet"])
@given(
    matrix=matrices(2, st.just(2), [ANY_FLOAT]), labels=st.lists(st.text(" a#=',;\t\"\r\\é"), min_size=2, max_size=2)
)
def test_what_is_written_is_read_back_or_refused(tmp_path_factory, name, matrix, labels):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
    space, path = fa.Space(matrix, [labels[0], "-x"], [labels[1], "NA"]), tmp_path_factory.mktemp("long") / name
    try:
        space.to_long(path)
    except fa.FormatError:
        assert not path.exists() and any(not text or text != text.strip() or "\r" in text for text in labels)
    else:
        assert cells(fa.Space.from_long(path, "row", "feature", "weight")) == cells(space)


def test_a_very_wide_space_is_not_spelled_out(pets):
    cubed = fa.compose_phrases(pets, [" ".join(["car"] * 12)], "tensor")
    assert cubed.shape[1] > 10**9 and len(cubed.to_long()) == 2**12


@pytest.mark.parametrize(
    ("lines", "error", "message"),
    [
        ("item,tags,n\na,x,1", fa.FormatError, "'tag'"),
        ("item,tag,n\na,x,2\na,x,-1", fa.NegativeWeightError, r"(line 3|row 1).*'n' is negative \(-1\)"),
        ("item,tag,n\na,x,inf", fa.FormatError, "(line 2|row 0).*inf"),
        ("item,tag,n\na,x,", fa.FormatError, "line 2|row 0"),
        ("item,tag,n\na,x,many", fa.FormatError, "many"),
        ("item,tag,n\na,x,1\nb,,1", fa.FormatError, "(line 3|row 1).*'tag'"),
    ],
)
def test_errors_name_the_cause(tmp_path, lines, error, message):
    (path := tmp_path / "t.csv").write_text(lines)
    for table in (path, pd.read_csv(path)):
        with pytest.raises(error, match=message):
            fa.Space.from_long(table, weight="n")


def test_negative_weights_can_be_clipped_or_split():
    frame = pd.DataFrame({"item": "a", "tag": ["x", "y"], "n": [1, -2]})
    assert cells(fa.Space.from_long(frame, weight="n", negative="clip")) == {("a", "x"): 1}
    assert cells(fa.Space.from_long(frame, weight="n", negative="split")) == {("a", "x+"): 1, ("a", "y-"): 2}


@pytest.mark.parametrize(
    ("table", "arguments", "message"),
    [
        (np.ones((2, 2)), {}, "expected a DataFrame"),
        (FRAME, {"feature": "item"}, "different columns"),
        (FRAME.set_axis(["item", "tag", "tag"], axis=1), {}, "2 columns named 'tag'"),
        (pd.DataFrame({"item": ["a"], "tag": [["x", "y"]]}), {}, "explode"),
        (FRAME.assign(n=pd.Timestamp(0)), {"weight": "n"}, "real numbers"),
        (FRAME.assign(n=pd.array([1, None, 1, 1], "Int64")), {"weight": "n"}, "column 'n'"),
    ],
)
def test_bad_tables(table, arguments, message):
    with pytest.raises(fa.InputError, match=message):
        fa.Space.from_long(table, **arguments)


def test_bad_files(tmp_path, pets):
    with pytest.raises(fa.FormatError, match=r"\.csv"):
        pets.to_long(tmp_path / "t.xlsx")
    with pytest.raises(fa.FormatError, match="not Unicode"):
        fa.Space([[1]], ["\ud800"]).to_long(tmp_path / "t.csv")
    assert not list(tmp_path.iterdir())
    pytest.importorskip("pyarrow")
    pets.to_long(path := tmp_path / "t.parquet")
    with pytest.raises(fa.FormatError, match=r"no column 'item'.* 'row', 'feature', 'weight'"):
        fa.Space.from_long(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(fa.FormatError, match="damaged"):
        fa.Space.from_long(path)
