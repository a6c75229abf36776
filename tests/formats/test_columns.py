import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import featurealg as fa
from featurealg.formats import text_file
from featurealg.formats.columns import Column, iter_table, read_table, read_words

CLEAN = "item,note,tag,weight\n007,,NA,1.5\nb,x,null,2\n007,y,null,3\n"
ROWS = [("007", "NA", 1.5), ("b", "null", 2), ("007", "null", 3)]


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (tmp_path / "table.hpoa").write_bytes(text if isinstance(text, bytes) else text.encode())
        wanted = [Column("item", "item"), Column("tag", "tag"), Column("weight", "weight", number=True)]
        table = read_table(tmp_path / "table.hpoa", wanted, **options)
        return list(zip(table["item"], table["tag"], table["weight"], strict=True))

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
        (CLEAN.replace("tag", "label"), "line 1: no column is named 'tag'. The columns are 'item', 'note'"),
        (CLEAN.replace("note", "tag"), "two columns are named 'tag'"),
        (CLEAN.replace("x", "x,y"), "line 3: the row has 5 cells"),
        (CLEAN.replace("x,", ""), "line 3: the row is short"),
        (CLEAN.replace("x", '"good').replace("y", '5"'), "line 3: a quote runs on"),
        (CLEAN.replace("2", ""), "line 3: the row has no weight"),
        (CLEAN.replace("2", "nan"), "line 3: cannot read the weight 'nan'"),
        (CLEAN.replace("2", '"1,200"'), "line 3: .*thousands or decimals"),
        (CLEAN.replace(",", ";").replace("1.5", "1.500"), "line 2: .*thousands or decimals"),
        (CLEAN.replace("x", '"No" way'), "line 3: a cell begins with a quote"),
        ("", "is empty"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(fa.FormatError, match=rf"table\.hpoa.*{message}"):
        read(text)


@pytest.mark.parametrize("twin", ["the\u0301 vert", "thé\xa0vert"])
def test_labels_that_only_look_the_same_are_named(tmp_path, twin):
    (tmp_path / "t.csv").write_text(f"item,tag\na,thé vert\nb,{twin}\n", "utf-8")
    with pytest.warns(fa.FeatureAlgWarning, match="line 3: the feature .* looks like"):
        assert fa.Space.from_long(tmp_path / "t.csv").features == ["thé vert", twin]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("nope=1", "no column is named 'nope'"),
        ("note", "COLUMN=VALUE"),
        ("note=z", "no row is such that 'note' is 'z'; it has values such as '', 'x', 'y'"),
        ("note!=X", "upper and lower case differ"),
    ],
)
def test_a_slip_in_a_condition_is_named(read, where, message):
    with pytest.raises(fa.InputError, match=message):
        read(CLEAN, where=where)


@pytest.mark.parametrize(
    "text",
    [
        "dog\nword\nred car\n",
        "Word\ndog\nword\nred car",
        '\ufeffdog\r\n\r\nword\r\n"red car"',
        "n,word\n1,dog\n2,word\n3,red car",
    ],
)
def test_the_heading_of_a_list_of_words_is_not_one_of_them(tmp_path, text):
    (tmp_path / "words.txt").write_bytes(text.encode())
    assert read_words(tmp_path / "words.txt") == ["dog", "word", "red car"]


CELLS = st.sampled_from(["a", "", " a ", "item", "007", "NA", "a, b", 'a"b', '"', "é", "#", "x\ny", "1e5", "a;b"])


@settings(max_examples=40)
@given(
    rows=st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=5),
    delimiter=st.sampled_from("\t,;"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    size=st.sampled_from([1, 1000]),
)
def test_what_the_csv_module_writes_is_read_with_its_lines(tmp_path_factory, rows, delimiter, quoting, size):
    text, expected = io.StringIO(), []
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerow(["item", "note", "tag"])
    for row in rows:
        if any(row):
            expected.append((text.getvalue().count("\n") + 1, row[0].strip(), row[2].strip()))
        writer.writerow(row)
    (path := tmp_path_factory.mktemp("table") / "t.txt").write_bytes(text.getvalue().encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_file, "_BLOCK_BYTES", size)
        wanted = [Column("item", "item"), Column("tag", "tag")]
        for tables in (iter_table(path, wanted), [read_table(path, wanted)]):
            assert [row for t in tables for row in zip(t.lines, t["item"], t["tag"], strict=True)] == expected
