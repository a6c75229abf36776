import csv
import json
from html.parser import HTMLParser

import pytest

HOSTILE = "=HYPERLINK(1) <script>alert(1)</script> \x1b[31m & more"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/pets.md").write_text("# Pets\n\nRex is a poodle. Tom does\nnot bark.\n")
    (tmp_path / "docs/rules.txt").write_text("Every dog barks.\n")
    (tmp_path / "claims.txt").write_text("Rex barks.\nTom barks.\n\nRex is hungry.\n")
    (tmp_path / "rules.csv").write_text(
        "id,Rule\nR1,The pump shall stop.\nR2,The pump shall not stop.\n"
        "R3,The valve shall open.\nR4,The valve must open.\n"
    )
    return tmp_path


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.marked, self.text, self.open = set(), [], "", None
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.open = tag
        assert all(value.startswith("#") for name, value in attributes if name in ("href", "src"))

    def handle_endtag(self, tag):
        self.open = None

    def handle_data(self, data):
        self.text += data
        self.marked += [data] * (self.open == "mark")


def test_a_claim(run):
    outcome = run("check", "Rex barks.", "docs")
    assert outcome.status == 0
    assert outcome.out.startswith("supported (proof): Rex barks.\n")
    assert "  for docs/pets.md:3    Rex is a poodle.  [Pets]\n" in outcome.out
    found = run("check", "Tom barks.", "docs/pets.md", "--json").json
    assert (found["label"], found["basis"]) == ("contradiction", "proof")
    assert found["evidence"] == [
        {"document": "docs/pets.md", "line": 3, "text": "Tom does not bark.", "heading": "Pets"}
    ]


def test_many_claims(run, folder):
    outcome = run("check", "--claims", "claims.txt", "docs", "--json", "-o", "out.json")
    assert [(each["line"], each["outcome"]) for each in outcome.json] == [
        (1, "supported"),
        (2, "contradicted"),
        (4, "open"),
    ]
    assert json.loads((folder / "out.json").read_text()) == outcome.json
    assert "1 contradicted, 0 disputed, 1 open, 1 supported" in outcome.err
    assert run("check", "--claims", "claims.txt", "docs", "-o", "out.csv").out == ""
    rows = list(csv.DictReader((folder / "out.csv").read_text().splitlines()))
    assert (rows[1]["places"], rows[1]["evidence"]) == ("against docs/pets.md:3", "Tom does not bark.")


def test_an_audit(run):
    outcome = run("audit", "rules.csv", "--column", "Rule")
    assert outcome.out.startswith(
        "contradicts (proof)\n  R1:2  The pump shall stop.\n  R2:3  The pump shall not stop.\n"
    )
    assert "1 contradicts, 1 same, 0 entails" in outcome.err
    found = run("audit", "rules.csv", "--column", "Rule", "--json").json
    assert [(row["first"], row["second"], row["relation"]) for row in found] == [
        ("R1", "R2", "contradicts"),
        ("R3", "R4", "same"),
    ]
    assert run("audit", "docs", "--json").json == []


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["check", "Rex barks.", "docs", "--fail-on", "unsupported"], 0),
        (["check", "Rex is hungry.", "docs", "--fail-on", "unsupported"], 3),
        (["check", "Rex is hungry.", "docs", "--fail-on", "contradicted,disputed"], 0),
        (["check", "Tom barks.", "docs", "--fail-on", "contradicted,disputed"], 3),
        (["audit", "rules.csv", "--column", "Rule", "--fail-on", "entails"], 0),
        (["audit", "rules.csv", "--column", "Rule", "--fail-on", "contradicts"], 3),
        (["audit", "docs", "--fail-on", "any"], 0),
    ],
)
def test_the_exit_status(run, folder, arguments, status):
    assert run(*arguments, "-o", "out.csv").status == status
    assert (folder / "out.csv").exists()


def test_the_page_marks_the_words_that_differ(run, folder):
    run("audit", "rules.csv", "--column", "Rule", "-o", "audit.html")
    assert Page(folder / "audit.html").marked == ["not", "shall", "must"]
    run("check", "Rex is a big poodle.", "docs/pets.md", "-k", "1", "-o", "check.html")
    assert Page(folder / "check.html").marked == ["big"]


@pytest.mark.parametrize("command", [["audit"], ["check", HOSTILE]])
def test_users_text_stays_text(run, folder, command):
    (folder / "<i>.txt").write_text(f"{HOSTILE}\n\n{HOSTILE}\n")
    assert "\\x1b[31m" in (shown := run(*command, "<i>.txt").out) and "\x1b" not in shown
    run(*command, "<i>.txt", "-o", "out.html")
    page = Page(folder / "out.html")
    assert page.tags.isdisjoint({"script", "i"}) and "<script>alert(1)</script>" in page.text
    run(*command, "<i>.txt", "-o", "out.csv")
    assert f"'{HOSTILE}" in list(csv.reader((folder / "out.csv").read_text().splitlines()))[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "claims.txt", "docs"], "use --claims"),
        (["check", "Rex barks."], "name the documents"),
        (["check", "Rex barks.", "absent.md"], "no such file"),
        (["check", "Rex barks.", "rules.csv", "--column", "Rule", "-o", "rules.csv"], "also an input"),
        (["audit", "rules.csv"], "--column"),
        (["audit", "docs", "-o", "out.pdf"], ".html"),
        (["audit", "docs", "--fail-on", "contradiction"], "Did you mean 'contradicts'"),
        (["audit", "docs", "--model", "./absent"], "is no folder"),
    ],
)
def test_mistakes(run, folder, arguments, message):
    before = (folder / "rules.csv").read_text()
    outcome = run(*arguments)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err
    assert (folder / "rules.csv").read_text() == before
