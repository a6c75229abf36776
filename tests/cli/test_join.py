import pandas as pd
import pytest

TABLE = "item,tag,n\n007,bark,1\n=dog,bark,3\n=dog,fur,1\nNA,purr,1\nNA,fur,1\n"
NAMED = ("--row", "item", "--feature", "tag")


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "tags.csv").write_text(TABLE)
    return path


def test_pairs_are_printed_or_written_and_stay_text(run, table, tmp_path):
    assert "--weight" in run("join", table, "--threshold", 1).err  # Are the numbers weights?
    assert run("join", table, *NAMED, "--threshold", 1).out == "premise\thypothesis\tscore\n007\t'=dog\t1.0\n"
    done = run("join", table, "--weight", "n", "--threshold", 0.7, "-o", tmp_path / "pairs.csv")
    assert (done.status, done.out) == (0, "") and "2 pairs" in done.err
    assert (tmp_path / "pairs.csv").read_text() == "premise,hypothesis,score\n007,'=dog,1.0\n'=dog,007,0.75\n"


def test_two_tables_to_parquet(run, table, tmp_path):
    pytest.importorskip("pyarrow")
    (other := tmp_path / "other.tsv").write_text("tag\titem\nfur\tcat\npurr\tcat\n")
    run("join", table, other, *NAMED, "--measure", "jaccard", "--threshold", 0.3, "-o", tmp_path / "pairs.parquet")
    assert pd.read_parquet(tmp_path / "pairs.parquet").to_numpy().tolist() == [["=dog", "cat", 1 / 3], ["NA", "cat", 1]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--threshold", 80, "-o", "pairs.csv"], "threshold for weeds_prec"),
        (["--threshold", 1, "--row", "id", "-o", "pairs.csv"], "'id'"),
        (["--threshold", 1, "-o", "pairs.xlsx"], ".parquet"),
        (["--threshold", 1, "-o", "tags.csv"], "also an input"),
    ],
)
def test_a_refusal_writes_nothing(run, table, monkeypatch, arguments, message):
    monkeypatch.chdir(table.parent)
    done = run("join", table, *arguments)
    assert done.status == 1 and message in done.err
    assert list(table.parent.iterdir()) == [table] and table.read_text() == TABLE
