import gzip
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import featurealg as fa
from featurealg.formats import columns, delimited
from featurealg.formats.columns import read_columns

CLEAN = "item,note,tag,weight\n007,,NA,1.5\nb,x,null,2\n007,y,null,3\n"
ROWS = [("007", "NA", 1.5), ("b", "null", 2), ("007", "null", 3)]


@pytest.fixture
def read(tmp_path):
    def read_text(text, numbers=("weight",)):
        (tmp_path / "table.hpoa").write_bytes(text if isinstance(text, bytes) else text.encode())
        found = read_columns(tmp_path / "table.hpoa", ["item", "tag"], numbers)
        texts = [[labels[code] for code in codes] for codes, labels in found.texts]
        return list(zip(*texts, *found.numbers, strict=True))

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        gzip.compress(CLEAN.encode(), mtime=0),
        "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
        '#description: "tags, by item"\n' * 40 + CLEAN.replace(",", "\t"),
        "#" + CLEAN,
        "Tags,2024,,\n\n" + CLEAN.replace("item", "Item ") + ",,,\n",
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("b,", "item,note,tag,weight\nb,"),
        CLEAN.replace("x", '"one, ""two""\nthree"').replace("NA", '"NA"'),
        CLEAN.replace(",", "\t").replace("x", '"good').replace("y", '5"'),
        "".join(f'{{"item": "{item}", "tag": "{tag}", "weight": {weight}}}\n' for item, tag, weight in ROWS),
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert read(text) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("tag", "label"), "line 1: no column is named 'tag'. Name one of 'item', 'note'"),
        (CLEAN.replace("note", "tag"), "two columns are named 'tag'"),
        (CLEAN.replace("x", "x,y"), "line 3: the row has 5 cells"),
        (CLEAN.replace("x,", ""), "line 3: the row is short"),
        (CLEAN.replace("x", '"good').replace("y", '5"'), "line 3: a quote runs on"),
        (CLEAN.replace("2", ""), "line 3: the weight is ''"),
        (CLEAN.replace("2", "nan"), "line 3: the weight is 'nan'"),
        (CLEAN.replace("2", '"1,200"'), "line 3: .*thousands or decimals"),
        (CLEAN.replace(",", ";").replace("1.5", "1.500"), "line 2: .*thousands or decimals"),
        ("", "is empty"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(fa.FormatError, match=rf"table\.hpoa.*{message}"):
        read(text)


@pytest.mark.parametrize("twin", ["the\u0301 vert", "thé\xa0vert"])
def test_labels_that_only_look_the_same_are_named(read, twin):
    with pytest.warns(fa.FeatureAlgWarning, match="line 3: the tag .* looks like"):
        assert read(f"item,tag\na,thé vert\nb,{twin}\n", ()) == [("a", "thé vert"), ("b", twin)]


CELLS = st.sampled_from(
    ["a", "b", "", " a ", "item", "tag", '"a"', '"a,b"', '"a""b"', '"', 'a"', '"a" ', '""', "é", "#"]
)


@settings(max_examples=300)
@given(
    rows=st.lists(st.lists(CELLS, min_size=3, max_size=3) | st.lists(CELLS, max_size=4), max_size=4),
    delimiter=st.sampled_from("\t,;"),
    size=st.sampled_from([1, 1000]),
)
def test_pandas_and_csv_read_the_same(read, rows, delimiter, size):
    def outcome():
        try:
            return read("".join(delimiter.join(row) + "\n" for row in [["item", "tag", "note"], *rows]), ())
        except fa.FormatError as error:
            return str(error)

    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setattr(delimited, "_BLOCK_CHARACTERS", size)
        patch.setattr(columns, "_BLOCKS_PER_PARSE", 1)
        fast = outcome()
        patch.setattr(columns, "_parsed", lambda *_: None)
        assert fast == outcome()
