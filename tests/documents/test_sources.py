import gzip

import pandas as pd
import pytest

import featurealg as fa
from featurealg.documents import sources


def places(documents):
    return [(passage.document, passage.line, passage.text) for passage in documents.passages]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_texts_are_named_by_key_or_position():
    assert places(fa.Documents(["Dogs bark.\n\nCats purr.", "", "Owls hoot."])) == [
        (0, 1, "Dogs bark."),
        (0, 3, "Cats purr."),
        (2, 1, "Owls hoot."),
    ]
    for named in ({"a": "Dogs bark."}, pd.Series(["Dogs bark."], ["a"])):
        assert places(fa.Documents(named)) == [("a", 1, "Dogs bark.")]


def test_the_space_has_a_row_of_lemmas_for_each_sentence():
    space = fa.Documents(["The mice were running.", "A grey mouse runs to 2 holes."]).space
    assert space[0].support.labels == ["mouse", "run"]
    assert space[0].support <= space[1].support


def test_a_folder(folder):
    for name in ("docs/sub", "docs/.git"):
        (folder / name).mkdir(parents=True)
    (folder / "docs/b.md").write_text("    Code is no prose.\n\nDogs *bark*.")
    (folder / "docs/a.txt").write_bytes("\ufeffCats purr.\r\nOwls hoot.".encode())
    (folder / "docs/sub/c.txt.gz").write_bytes(gzip.compress(b"Bees hum."))
    for name in ("docs/.git/d.txt", "docs/e.pdf", "docs/f.png"):
        (folder / name).write_text("Hidden.")
    with pytest.warns(fa.FeatureAlgWarning, match=r"and not 1 \.pdf\.$"):
        documents = fa.Documents.read(["docs", "docs/b.md"])
    assert places(documents) == [
        ("docs/a.txt", 1, "Cats purr."),
        ("docs/a.txt", 2, "Owls hoot."),
        ("docs/b.md", 3, "Dogs bark."),
        ("docs/sub/c.txt.gz", 1, "Bees hum."),
    ]


def test_each_row_of_a_table_is_a_document(folder):
    (folder / "t.csv").write_text('key,rule,state\nA,"Dogs\nbark. Cats purr.",on\nB,,on\nC,Owls hoot,off\n')
    assert places(fa.Documents.read("t.csv", column="rule", id="key")) == [
        ("A", 2, "Dogs bark."),
        ("A", 2, "Cats purr."),
        ("C", 5, "Owls hoot"),
    ]
    (passage,) = fa.Documents.read("t.csv", column="rule", where={"state": "off"}).passages
    assert passage.document == passage.place == "t.csv:5"
    with pytest.raises(fa.FormatError, match=r"(?s)'rule'.*--column"):
        fa.Documents.read("t.csv")


def test_rows_of_several_tables_are_told_apart(folder):
    for name in "ab":
        (folder / f"{name}.csv").write_text("id,text\n1,Dogs bark.\n")
    assert [passage.document for passage in fa.Documents.read(["a.csv", "b.csv"]).passages] == ["a.csv#1", "b.csv#1"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-1.4", "Save it as text"),
        ("a.txt", "Dogs bark.".encode("utf-16-le"), "UTF-8"),
        ("a.txt", "Café".encode("latin-1"), "UTF-8"),
    ],
)
def test_files_that_would_be_misread_are_refused(folder, name, content, message):
    (folder / name).write_bytes(content)
    with pytest.raises(fa.FormatError, match=message):
        fa.Documents.read(name)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fa.Documents("Dogs bark."), "Put one text in a list"),
        (lambda: fa.Documents(pd.DataFrame({"text": ["Dogs bark."]})), "one column"),
        (lambda: fa.Documents(["Dogs bark.", None]), "document 1 must be a text"),
        (lambda: fa.Documents([], reasoner="strict"), "must be a fa.Reasoner"),
        (lambda: fa.Documents.read("."), "holds no .txt"),
        (lambda: fa.Documents.read([]), "no files"),
        (lambda: fa.Documents([]).check(["Dogs bark."]), "use check_all"),
        (lambda: fa.Documents([]).check("Dogs bark.", k=0), "k must be"),
        (lambda: fa.Documents([]).audit(threshold=2), "threshold must be"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(fa.InputError, match=message):
        call()


def test_the_limit_on_size_counts_all_files(folder, monkeypatch):
    monkeypatch.setattr(sources, "MAX_CHARACTERS", 15)
    for name in "ab":
        (folder / f"{name}.txt").write_text("Dogs bark.")
    with pytest.raises(fa.LimitError, match="fewer documents"):
        fa.Documents.read(".")


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("c.txt", "- Dogs bark\n\n2. Cats purr\n", (1, 3)),
        ("c.csv", "id,claim\n1,Dogs bark\n2,\n3,Cats purr\n", (2, 4)),
        ("c.md", "# Draft\nDogs\nbark\n\nCats *purr*\n", (2, 5)),
    ],
)
def test_files_of_claims(folder, name, text, lines):
    (folder / name).write_text(text)
    assert sources.read_claims(name) == list(zip(lines, ["Dogs bark", "Cats purr"], strict=True))
