import gzip
import re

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
    for repeats, weights in [("once", [1, 0, 1]), ("add", [2, 0, 1])]:
        assert fa.Space.from_long(tmp_path / name, "item", "tag", repeats=repeats)["007"].to_numpy().tolist() == weights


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
        ("item,tags,n\na,x,1", fa.FormatError, "'item', 'tags', 'n'.*--feature"),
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
        (FRAME, {"row": "item", "feature": "item"}, "different columns"),
        (FRAME.set_axis(["item", "tag", "tag"], axis=1), {}, "two columns are named 'tag'"),
        (pd.DataFrame({"item": ["a"], "tag": [["x", "y"]]}), {}, "explode"),
        (FRAME.assign(n=pd.Timestamp(0)), {"weight": "n"}, "cannot read the weight"),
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
    assert cells(fa.Space.from_long(path)) == cells(pets)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(fa.FormatError, match="damaged"):
        fa.Space.from_long(path)


def from_text(tmp_path, text, *names, **options):
    (tmp_path / "t.csv").write_text(text)
    return fa.Space.from_long(tmp_path / "t.csv", *names, **options)


def test_a_repeated_line_counts_once(tmp_path):
    text = "item,tag\n" + "A,x\n" * 9 + "A,y\nB,x\n"
    for options, share in [({}, 0.5), ({"repeats": "add"}, 0.9)]:
        space = from_text(tmp_path, text, **options)
        assert space["A"].to_numpy()[0] / space["A"].to_numpy().sum() == share


@pytest.mark.parametrize(
    ("name", "value"), [("qty", 0), ("score", 0.5), ("weight", 0), ("present", "no"), ("q", "NOT"), ("status", "out")]
)
def test_a_column_that_may_weigh_is_refused_until_the_columns_are_named(tmp_path, name, value):
    text = f"item,tag,{name}\ntea,milk,{value}\n"
    assert cells(from_text(tmp_path, text, "item", "tag")) == {("tea", "milk"): 1}
    for table in (tmp_path / "t.csv", pd.read_csv(tmp_path / "t.csv")):
        with pytest.raises(fa.FormatError, match=f"--weight {name}.*--row item --feature tag"):
            fa.Space.from_long(table)


def test_a_qualifier_may_begin_far_down(tmp_path):
    with pytest.raises(fa.FormatError, match="--where qualifier"):
        from_text(tmp_path, "item,tag,qualifier\n" + "a,x,\n" * 50 + "a,y,NOT\n")


def test_row_numbers_and_notes_do_not_weigh(tmp_path):
    assert cells(from_text(tmp_path, ",id,item,tag,shop\n0,7,tea,milk,Leeds\n")) == {("tea", "milk"): 1}


@pytest.mark.parametrize("text", ["tea,milk\ntea,sugar\nfudge,cream\n", "1\t10\n2\t20\n", "item1;tag1\nitem2;tag2\n"])
def test_two_columns_need_no_header(tmp_path, text):
    assert list(cells(from_text(tmp_path, text))) == [tuple(re.split("[,;\t]", line)) for line in text.split("\n")[:-1]]


@pytest.mark.parametrize("first", ["recipe,ingredient", "photo,tag", "tag,photo", "tea,milk,1"])
def test_an_unknown_header_is_not_a_line(tmp_path, first):
    with pytest.raises(fa.FormatError, match=f"{first.split(',')[0]!r}.*--row COLUMN"):
        from_text(tmp_path, f"{first}\ntea,milk\ntea,sugar\n")


def test_columns_by_number(tmp_path):
    assert cells(from_text(tmp_path, "2,milk,tea,a\n3,milk,fudge,b\n", 3, 2, 1, where={4: "a"})) == {("tea", "milk"): 2}


@pytest.mark.parametrize(
    "where", [{"q": ""}, {"q": [None, "?"]}, "q=", ["q!=NOT"], {"n": 1}, ["n=1", "n=3", "item!=c"]]
)
def test_where_leaves_no_trace_of_other_lines(tmp_path, where):
    from_text(tmp_path, "item,tag,q,n\nc,z,NOT,3\na,x,,1\na,y,NOT,2\n", "item", "tag")
    for table in (tmp_path / "t.csv", pd.read_csv(tmp_path / "t.csv", dtype={"n": float})):
        space = fa.Space.from_long(table, "item", "tag", where=where)
        assert (space.words, space.features) == (["a"], ["x"])


def test_whole_floats_in_a_frame_are_the_integers_but_text_stays(tmp_path):
    frame = pd.DataFrame({"item": [1.5, 2, 3], "tag": [1, 2, None]}).dropna()
    assert list(cells(fa.Space.from_long(frame))) == [("1.5", "1"), ("2", "2")]
    assert fa.Space.from_frame(pd.DataFrame([[1]], [7.0], [8.0])).features == ["8"]
    assert from_text(tmp_path, "item,tag\na,1.10\na,1.1\na,1.0\na,1\n").features == ["1.10", "1.1", "1.0", "1"]


def test_frames_of_other_libraries_and_their_unused_values():
    arrow = pytest.importorskip("pyarrow")
    table = arrow.table({name: arrow.array(FRAME[name].tolist()).dictionary_encode() for name in ("item", "tag")})
    table = table.filter([False, True, False, False])
    for frame in (table, table.to_pandas(), table.to_pandas(types_mapper=pd.ArrowDtype)):
        space = fa.Space.from_long(frame)
        assert (space.words, space.features) == (["7"], ["null"])


def test_parquet_as_other_tools_write_it(tmp_path):
    pytest.importorskip("pyarrow")
    FRAME.to_parquet(tmp_path / "t.parquet.gzip", compression="gzip")
    FRAME.to_parquet(tmp_path / "parts", partition_cols=["item"])
    (tmp_path / "parts" / "_SUCCESS").touch()
    for name in ("t.parquet.gzip", "parts"):
        assert cells(fa.Space.from_long(tmp_path / name, weight="n")) == CELLS
