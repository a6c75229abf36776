import gzip

import pytest

import featurealg as fa

CLAUSES = [("dog", "chase", "cat", 3), ("", "none", "null", 1), ("dog", "bark", "", 1)]
ROWS = "dog,chase,cat,2\n,none,null,1\ndog,bark,,1\ndog,chase,cat,1\n"
TABLE = "subject,verb,object,count\n" + ROWS


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="clauses.txt", **options):
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return fa.read_clauses(tmp_path / name, **options)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        ROWS,
        TABLE.replace(",", "\t"),
        ROWS.replace(",", ";"),
        TABLE.replace(",", " , "),
        "\ufeff" + TABLE.replace("\n", "\r\n\r\n"),
        TABLE.replace("dog", '"dog"').replace("verb", "VERB") + ",,,\n",
        TABLE.replace("\n", ",\n"),
        ROWS.replace("\n", ",\n"),
        "Clauses, by verb\nExported:\t2024\t\t\n\n" + TABLE.replace(",", "\t"),
        "sep=;\n" + TABLE.replace(",", ";"),
        TABLE.replace(",1\n", ",1.0\n"),
        TABLE.replace("dog,bark", "subject,verb,object,count\ndog,bark"),
        "id,count,object,verb,subject\n1,3,cat,chase,dog\n2,1,null,none,\n3,1,,bark,dog",
        "dog,chase,cat\n" * 3 + ",none,null\ndog,bark,\n",
        "dog,chase,cat,\n" * 3 + ",none,null,\ndog,bark,,\n",
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read(text) == CLAUSES


def test_another_count_shows_that_a_point_is_decimal(read):
    assert [clause.count for clause in read("dog,bark,,1.250\ncat,purr,,0.500\n")] == [1.25, 0.5]


def test_a_verb_alone_in_the_first_row_is_no_title(read):
    assert read(",rain,\ndog,bark,\n") == [("", "rain", "", 1), ("dog", "bark", "", 1)]


def test_a_table_may_be_compressed_and_lack_a_column(read):
    assert read("subject\tverb\ndog\tbark\n", "clauses.tsv.gz") == [("dog", "bark", "", 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE + "dog,chase\n", "line 6: .*has 2 cells, not 4"),
        (TABLE + "dog,,cat,1\n", "line 6: column 'verb' is empty"),
        (TABLE + "dog,chase,cat,-1\n", "line 6: the count is -1"),
        (TABLE + "dog,chase,cat,many\n", "line 6: cannot read the count 'many'"),
        (TABLE + '"dog,chase,cat,1\n' + ROWS, "line 6: .*Close the quote"),
        (TABLE.replace("count", "freq"), "line 1: there is a column 'freq' but none named count"),
        (TABLE.replace("object", "verb"), "two columns are named 'verb'"),
        ("dog chase cat 1\n", "line 1: cannot tell which column is the verb"),
        (ROWS + TABLE, "line 1: this could be a title or a row, as the header is on line 5"),
        ("dog,bark,,1\n" + TABLE, "line 1: this could be a title or a row"),
        ("dog,chase,cat,\n" + ROWS, "line 1: the row has no count"),
        (ROWS + "dog,chase,cat,1,200\n", "line 5: the row has 5 cells, not 4"),
        (TABLE + "dog,chase,cat,1.200\n", "line 6: .*thousands or decimals. Write 1200 or 1.2000"),
        ("", "is empty"),
        ("subject,verb\n", "holds no clauses"),
        ("1,dog,bark\n2,cat,purr\n", "cannot tell which column"),
    ],
)
def test_a_broken_table_is_named_by_line(read, text, message):
    with pytest.raises(fa.FormatError, match=f"clauses.txt.*{message}"):
        read(text)
