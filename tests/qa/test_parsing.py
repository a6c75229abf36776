import sys

import pytest

from featurealg import qa
from featurealg.english import spacy_model as loader
from featurealg.qa import parsing
from featurealg.qa.questions import Entity


def test_the_real_model_gives_tags_a_tree_and_entities(spacy_model):
    raw = qa.Question("Who wrote Emma?", ["Jane  Austen wrote\nit in 1815."], [1], "q")
    [question] = qa.parse([raw])
    parse = question.candidates[0].parse
    assert question == raw
    assert parse.words == ("Jane", "Austen", "wrote", "it", "in", "1815", ".")
    assert (parse.tags[2], parse.relations[1], parse.heads[:4]) == ("VBD", "nsubj", (1, 2, 2, 2))
    assert parse.entities == (Entity(0, 2, "PERSON"), Entity(5, 6, "DATE"))
    assert qa.parse([question])[0].candidates[0] is question.candidates[0]


@pytest.fixture
def unloaded(monkeypatch):
    monkeypatch.setattr(loader, "pipeline", loader.pipeline.__wrapped__)


def test_without_spacy_the_message_has_the_install_command(unloaded, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ImportError, match=r"pip install .*\[spacy\].*python -m spacy download en_core_web_sm"):
        qa.parse([qa.Question("Why?", ["Because."])])


def test_without_the_model_the_message_has_the_download_command(spacy_model, unloaded, monkeypatch):
    monkeypatch.setattr(loader, "MODEL", "absent_model")
    with pytest.raises(ImportError, match="python -m spacy download absent_model"):
        qa.parse([qa.Question("Why?", ["Because."])])


@pytest.fixture
def sentences(spacy_model, tmp_path):
    def read(text, **options):
        (tmp_path / "notes.txt").write_bytes(text.encode())
        return parsing.read_sentences(tmp_path / "notes.txt", **options)

    return read


NOTES = (
    "# The mill\nThe mill opened in 1850. It was sold\nto a baker.\nThe baker left.\n\n"
    "---\n\nStock:\n- flour\n- two sacks of rye\n"
)


@pytest.mark.parametrize("text", [NOTES, "\ufeff" + NOTES.replace("\n", "\r\n"), NOTES.replace("\n", " \t\n")])
def test_wrapped_lines_are_joined_but_headings_and_list_items_are_not(sentences, text):
    assert sentences(text) == [
        (1, "The mill"),
        (2, "The mill opened in 1850."),
        (2, "It was sold to a baker."),
        (4, "The baker left."),
        (8, "Stock:"),
        (9, "- flour"),
        (10, "- two sacks of rye"),
    ]


def test_table_rows_are_not_joined(sentences):
    assert [line for line, _ in sentences("| mill | 1874 |\n| bridge | 1903 |\n")] == [1, 2]


def test_each_line_may_be_one_candidate(sentences):
    assert sentences("It rained. It froze.\n\nno stop\nagain", by_line=True) == [
        (1, "It rained. It froze."),
        (3, "no stop"),
        (4, "again"),
    ]


def test_a_long_paragraph_loses_nothing(sentences):
    text = " ".join(f"The mill ground {number} sacks of {'rye' * 30}." for number in range(60))
    assert " ".join(sentence for _, sentence in sentences(text)) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "no sentences"), ("...\n", "no sentences"), ("a\0b", "zero bytes"), ("a" * 5_000_001, "past the limit")],
    ids=["empty", "no words", "binary", "too long"],
)
def test_unusable_text_files(sentences, text, message):
    with pytest.raises(ValueError, match=f"notes.txt.*{message}"):
        sentences(text)
