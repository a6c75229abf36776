import json
import re
import shlex
from pathlib import Path

import pytest

NOTES = "The mill is old. Peter Lund built\nthe mill in 1874.\n\nThe baker liked long walks. It rained.\n"
QUESTIONS = [
    ("Who built the mill?", ["It rained.", "Peter Lund built the mill.", "The mill is old."], [0, 1, 0]),
    ("When did the bridge open?", ["The bridge is long.", "The bridge opened in 1903."], [0, 1]),
    ("What is the capital of Peru?", ["Lima is the capital of Peru.", "Peru is large."], [1, 0]),
    ("Why did it rain?", ["The mill is old."], [0]),
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    pytest.importorskip("en_core_web_sm")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text(NOTES)
    records = [json.dumps({"question": q, "candidates": texts, "labels": labels}) for q, texts, labels in QUESTIONS]
    (tmp_path / "train.jsonl").write_text("\n".join(records))
    (tmp_path / "new.tsv").write_text("Who left?\tIt rained.\nWho left?\tAlice Varga left.\n")


def test_a_text_is_ranked_before_any_training(run):
    status, out, _ = run("answer", "When was the mill built?", "notes.txt", "--top", 2, "--explain")
    header, first, second, _, *why = out.splitlines()
    assert status == 0 and header.split() == ["rank", "score", "line", "sentence"]
    assert first.endswith("1  Peter Lund built the mill in 1874.") and second.endswith("The mill is old.")
    assert why[1:3] == ["To entail: the mill was built [NUM:date]", "Of that type: 1874"]


def test_json_has_lines_and_the_explanation(run):
    result = run("answer", "Who liked walks?", "notes.txt", "--explain", "--json").json
    assert [found["rank"] for found in result["answers"][:2]] == [1, 2] and len(result["answers"]) == 4
    assert (result["answers"][0]["line"], result["answers"][0]["sentence"]) == (4, "The baker liked long walks.")
    assert result["explanation"]["shared"] == ["like", "walk"]
    assert set(result["explanation"]["reasons"][0]) == {"feature", "value", "mean", "effect"}


def test_lines_may_be_the_candidates(run):
    best = run("answer", "Who liked walks?", "notes.txt", "--lines", "--json").json["answers"][0]
    assert best["sentence"] == "The baker liked long walks. It rained."


@pytest.mark.parametrize("options", [[], ["--learner", "summary", "--unlabeled", "new.tsv"]])
def test_a_saved_ranker_ranks_as_the_trained_one_did(run, options):
    trained = run("answer", "--train", "train.jsonl", *options, "-o", "ranker.npz", "--rank", "new.tsv", "--json").json
    assert trained[0]["answers"][0]["sentence"] == "Alice Varga left."
    assert run("answer", "--model", "ranker.npz", "--rank", "new.tsv", "--json").json == trained
    assert run("answer", "--rank", "new.tsv", "--json").json != trained


def test_evaluation_says_which_questions_count(run):
    assert run("answer", "--evaluate", "train.jsonl").out.endswith(
        "Over the 3 of 4 questions with a right and a wrong candidate; ties are averaged.\n"
    )
    result = run("answer", "--evaluate", "train.jsonl", "--count", "all", "--json").json
    assert result == {"mrr": 0.75, "map": 0.75, "top1": 0.75, "top5": 0.75, "counted": 4, "skipped": 0, "count": "all"}


def test_a_ranker_is_not_evaluated_on_its_training_questions(run, tmp_path):
    (tmp_path / "first.jsonl").write_text("\n".join((tmp_path / "train.jsonl").read_text().splitlines()[:2]))
    assert run("answer", "--train", "first.jsonl", "-o", "ranker.npz").status == 0
    result = run("answer", "--model", "ranker.npz", "--evaluate", "train.jsonl", "--json")
    assert result.json["counted"] == 1 and "Left out 2 of 4" in result.err
    assert "fitted on every question" in run("answer", "--model", "ranker.npz", "--evaluate", "first.jsonl").err


def test_a_tie_is_not_broken_by_position(run, tmp_path):
    shown = []
    for order in ("Zig.", "Zag."), ("Zag.", "Zig."):
        (tmp_path / "tie.tsv").write_text("".join(f"Why?\t{text}\n" for text in order))
        shown.append(
            [(a["rank"], a["sentence"]) for a in run("answer", "--rank", "tie.tsv", "--json").json[0]["answers"]]
        )
    assert shown == [[(1, "Zag."), (1, "Zig.")]] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a question and a text file"),
        (["Why?"], "give a question and a text file"),
        (["Why?", "notes.txt", "--rank", "new.tsv"], "give a question and a text file"),
        ([" ", "notes.txt"], "the question is empty"),
        (["Why?", "absent.txt"], "absent.txt: no such file"),
        (["Why?", "notes.txt", "--learner", "graph"], "Add --train"),
        (["Why?", "notes.txt", "--model", "notes.txt"], "notes.txt is cut off, damaged or of another format"),
        (["--rank", "notes.txt"], "notes.txt, line 1: cannot tell which column is the question"),
        (["--evaluate", "new.tsv"], "no question has a right and a wrong candidate"),
        (["--evaluate", "train.jsonl", "--count", "some"], "answered"),
        (["--train", "new.tsv", "-o", "ranker.npz"], "needs right and wrong answers"),
        (["--train", "train.jsonl", "-o", "absent/ranker.npz"], "does not exist"),
        (["--train", "train.jsonl", "-o", "train.jsonl"], "train.jsonl is also an input"),
        (["--train", "train.jsonl", "-o", "ranker.npz", "--unlabeled", "new.tsv"], "--learner graph"),
        (["--train", "train.jsonl", "-o", "ranker.npz", "--model", "old.npz"], "fitted already"),
    ],
)
def test_bad_requests_get_a_message_and_write_nothing(run, tmp_path, arguments, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, out, err = run("answer", *arguments)
    assert (status, out) == (1, "") and message in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_manuals_first_command_finds_the_answer(run, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "answers.md").read_text(encoding="utf-8")
    text, command = re.search(r"```text\n(.*?)```.*?featurealg (answer .*?)\n", page, re.DOTALL).groups()
    (tmp_path / "mill.txt").write_text(text)
    assert run(*shlex.split(command)).out.splitlines()[1].endswith("in 1874.")
