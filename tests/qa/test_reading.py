import gzip
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import featurealg as fa
from featurealg import qa
from featurealg.qa.questions import Entity

TRECQA = """\
<QApairs id='7.1'>
<question>
Who wrote Emma ?
WP VBD NNP .
SUB ROOT OBJ P
2 0 2 2
- - WORK_OF_ART-B -
</question>
<negative>
Emma is < long -LRB- & dull -RRB-
NNP VBZ SYM JJ -LRB- CC JJ -RRB-
SUB ROOT P PRD P DEP PRD P
2 0 2 2 2 2 2 2
WORK_OF_ART-B - - - - - - -
</negative>
<positive>
Jane Austen wrote Emma .
NNP NNP VBD NNP .
NMOD SUB ROOT OBJ P
2 3 0 3 3
PERSON-B PERSON-I - WORK_OF_ART-B -
Jane Austen
1 2
</positive>
</QApairs>
""".replace(" ", "\t").replace("QApairs\t", "QApairs ")
HEADER = "QuestionID\tQuestion\tDocumentID\tDocumentTitle\tSentenceID\tSentence\tLabel\n"
WIKIQA = (
    'Q1\twho wrote emma\tD1\tEmma\tD1-0\t"Emma" is long, at 400 pages.\t0\n'
    "Q1\twho wrote emma\tD1\tEmma\tD1-1\tAusten wrote it.\t1\n"
    "Q2\twhat is null\tD2\tNull\tD2-0\tnull\t0\n"
)
CLEAN = [
    qa.Question("who wrote emma", ['"Emma" is long, at 400 pages.', "Austen wrote it."], [0, 1], "Q1"),
    qa.Question("what is null", ["null"], [0], "Q2"),
]
RECORDS = [{"id": q.id, "question": q.text, "candidates": q.candidates, "labels": q.labels} for q in CLEAN]
PAIRS = [(q, text, label) for q in CLEAN for text, label in zip(q.candidates, q.labels, strict=True)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def spreadsheet(delimiter):
    rows = [(q.id, q.text, text, label) for q, text, label in PAIRS]
    return pd.DataFrame(rows, columns=["ID", "Question", "Sentence", "Label"]).to_csv(sep=delimiter, index=False)


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="questions.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return qa.read(tmp_path / name)

    return read_text


def test_trecqa_keeps_its_annotations(read):
    [question] = read(TRECQA)
    assert question == qa.Question(
        "Who wrote Emma ?", ["Emma is < long ( & dull )", "Jane Austen wrote Emma ."], [0, 1], "7.1"
    )
    parse = pickle.loads(pickle.dumps(question)).candidates[1].parse
    assert parse.heads == (1, 2, 2, 2, 2) and parse.relations[1] == "SUB" and parse.tags[2] == "VBD"
    assert parse.entities == (Entity(0, 2, "PERSON"), Entity(3, 4, "WORK_OF_ART"))


def test_trecqa_is_ranked_without_a_parser_and_without_its_labels_or_answer_span(read, monkeypatch):
    monkeypatch.setattr("featurealg.english.spacy_model.pipeline", lambda: pytest.fail("spaCy was asked for"))
    ranker = qa.AnswerRanker(fa.starter(), learner="fixed")
    [question], [blind] = read(TRECQA), read(TRECQA.replace("Jane\tAusten\n1\t2\n", "").replace("positive", "negative"))
    assert blind.labels == (False, False)
    assert ranker.decision_function(question).argmax() == 1
    np.testing.assert_array_equal(ranker.features(question), ranker.features(blind))


def test_a_trecqa_question_without_candidates_is_kept_with_a_warning(read):
    bare = TRECQA[: TRECQA.index("<negative>")] + "</QApairs>\n"
    with pytest.warns(fa.FeatureAlgWarning, match=r"questions.txt, line 26: the question has no candidates"):
        assert [len(question.candidates) for question in read(TRECQA + bare)] == [2, 0]
    with pytest.raises(ValueError, match=r"questions.txt, line 1: the question has no candidates"):
        read(bare)


@pytest.mark.parametrize(
    "text",
    [
        WIKIQA,
        HEADER + WIKIQA,
        HEADER.upper() + WIKIQA.replace("\t1\n", "\tTRUE\n").replace("\t0\n", "\tno\n"),
        HEADER + WIKIQA.replace("Q2", HEADER + "Q2"),
        (HEADER + WIKIQA).replace("\n", "\t\t\n"),
        HEADER + WIKIQA.replace('"Emma" is long, at 400 pages.', '"""Emma"" is long, at 400 pages."'),
        "label\tanswer\tquestion\tquestion_id\n" + "".join(f"{y:d}\t{t}\t{q.text}\t{q.id}\n" for q, t, y in PAIRS),
        "Exported answers\t\t\n\n" + HEADER + WIKIQA,
        "qid\tquestion\tsentence\tanswer\tlabel\n" + "".join(f"{q.id}\t{q.text}\t{t}\tx\t{y}\n" for q, t, y in PAIRS),
        lines({"qid": q.id, "question": q.text, "sentence": t, "answer": "x", "label": y} for q, t, y in PAIRS),
        spreadsheet(","),
        "Exported answers;;;\n" + spreadsheet(";") + ";;;\n",
        lines(RECORDS),
        lines({"qid": q.id, "Question": q.text, "sentence": text, "label": int(label)} for q, text, label in PAIRS),
        lines(
            {"id": q.id, "question": q.text, "candidates": [{"text": t, "label": y} for p, t, y in PAIRS if p is q]}
            for q in CLEAN
        ),
    ],
)
def test_every_layout_gives_the_same_questions(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize("text", [TRECQA, HEADER + WIKIQA, lines(RECORDS)], ids=["trecqa", "wikiqa", "jsonl"])
def test_files_as_people_save_them(read, text):
    clean = read(text)
    assert read("\ufeff" + text.replace("\n", "\r\n")) == clean
    assert read("\n" + text.replace("\n", "\n \n").rstrip()) == clean
    assert read(gzip.compress(text.encode()), "questions.gz") == clean


@pytest.mark.parametrize("text", ["Why?\tBecause.\n", "Why?\tBecause.\t\n", '{"question": "Why?", "text": "Because."}'])
def test_labels_are_optional(read, text):
    assert read(text) == [qa.Question("Why?", ["Because."], [None])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file ends without a question"),
        (HEADER, "line 1: the file ends without a question"),
        (TRECQA[: TRECQA.index("NMOD")], "line 1: this <QApairs> block is cut off after line 18"),
        (TRECQA.replace("</negative>\n", ""), "line 9: this <negative> block is cut off"),
        (TRECQA.replace("2\t0\t2\t2\n", ""), "line 2: this <question> block is cut off"),
        (TRECQA.replace("WP\tVBD", "WP"), "line 4: 3 tags for 4 words"),
        (TRECQA.replace("2\t3\t0", "2\t9\t0"), "line 20: each head must be a number from 0 to 5"),
        ("<QApairs>\n<question>\n</question>\n</QApairs>", "line 2: this <question> block is empty"),
        (TRECQA.replace("question>", "negative>"), "line 1: <QApairs> needs one <question>"),
        ("<html>", "line 1: expected <QApairs>"),
        (WIKIQA.replace("what is null", " "), "line 3: the question is empty"),
        (WIKIQA.replace("Austen wrote it.", ""), "line 2: the candidate is empty"),
        (WIKIQA.replace("\t1\n", "\tmaybe\n"), "line 2: the label is 'maybe'"),
        (WIKIQA + "Q3\twhy\n", "line 4: the row is short: it has 2 cells, not 7"),
        (spreadsheet(",") + 'Q3,why,"Because', "line 5: a cell begins with a quote"),
        ("question\tlabel\nWhy?\t1\n", "line 1: cannot tell which column is the question"),
        ("Some prose.\n", "line 1: cannot tell which column is the question"),
        (lines(RECORDS)[:-5], "line 2: this is cut off"),
        ('{"question": "", "candidates": ["a"]}', "line 1: the question is empty"),
        ('{"question": "Why?", "candidates": []}', "line 1: the question has no candidates"),
        ('{"candidates": ["a"]}', 'line 1: there is no "question"'),
        ('{"question": "Why?", "candidates": [1]}', "line 1: the candidate must be text"),
        ('{"question": "Why?", "candidates": ["a"], "labels": [1, 0]}', 'line 1: "labels" must list one label'),
        pytest.param("Why?\t" + "a " * 6000, "line 1: characters in the candidate: 11,999 is past", id="too long"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(read, text, message):
    with pytest.raises(ValueError, match=f"questions.txt, {message}"):
        read(text)


def test_a_quoted_cell_is_told_from_a_quotation_over_two_rows(read):
    assert read('Why?\t"One\ntwo"\t1\nWhy?\t"a\tb"\t0\n')[0].candidates == ("One\ntwo", "a\tb")
    assert read('Why?\t"One.\t1\nWhy?\tTwo."\t0\n')[0].candidates == ('"One.', 'Two."')


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_other_encodings_are_refused(read, encoding):
    with pytest.raises(ValueError, match=r"questions.txt is not UTF-8"):
        read("Où?\tLà.\n".encode(encoding))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((" ", ["a"]), "the question is empty"),
        (("Why?", "one string"), "the candidates must be a list"),
        (("Why?", [None]), "a candidate must be text"),
        (("Why?", ["a"], [1, 0]), "2 labels for 1 candidates"),
        (("Why?", ["a"], [2]), "a label is 1, 0 or None"),
    ],
)
def test_a_question_checks_its_parts(arguments, message):
    with pytest.raises(ValueError, match=message):
        qa.Question(*arguments)
