import pytest

from featurealg import qa

TYPED = """\
NUM:date When did the mill open ?
NUM:date When was the café sold ?
NUM:count How many sacks are there ?
NUM:count How many bakers left ?
ENTY:animal What poodle won the prize ?
ENTY:animal What beagle barked ?
ENTY:instru What violin won the prize ?
ENTY:instru What trumpet broke ?
"""


@pytest.mark.parametrize(
    ("text", "fine"),
    [
        ("Who wrote Emma?", "HUM:ind"),
        ("Who was Jane Austen?", "HUM:desc"),
        ("where is the mill", "LOC:other"),
        ("WHEN DID NIXON DIE", "NUM:date"),
        ("In what year did it open?", "NUM:date"),
        ("How many moons does Mars have?", "NUM:count"),
        ("How much did the bridge cost?", "NUM:money"),
        ("How much does a whale weigh?", "NUM:weight"),
        ("How long did the war last?", "NUM:period"),
        ("How long is the Nile?", "NUM:dist"),
        ("How do bees fly?", "DESC:manner"),
        ("Why is the sky blue?", "DESC:reason"),
        ("What’s the capital of France?", "LOC:city"),
        ("What is Peru's largest city?", "LOC:city"),
        ("Which companies make glass?", "HUM:gr"),
        ("Name the longest river in Peru.", "LOC:other"),
        ("Tell me who wrote Emma.", "HUM:ind"),
        ("What is an agouti?", "DESC:def"),
        ("What kind of animal is an agouti?", "ENTY:animal"),
        ("What is the bridge made from?", "ENTY:substance"),
        ("What does NASA stand for?", "ABBR:exp"),
        ("zorblax", "ENTY:other"),
    ],
)
def test_rules_need_no_file_and_no_wordnet(text, fine):
    assert qa.QuestionClassifier(wordnet=False).classify(text) == (fine.partition(":")[0], fine)


def test_wordnet_types_the_nouns_that_no_rule_lists(wordnet):
    types = [qa.QuestionClassifier(wordnet=used).classify("Which chemist found radium?").fine for used in (True, False)]
    assert types == ["HUM:ind", "ENTY:other"]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "types.txt").write_text(TYPED, "utf-8")
    return tmp_path / "types.txt"


def test_a_training_file_teaches_fine_types_that_carry_over_through_wordnet(path, wordnet):
    classify = qa.QuestionClassifier(path).classify
    assert classify("What cello won the prize?") == ("ENTY", "ENTY:instru")
    assert classify("What terrier won the prize?") == ("ENTY", "ENTY:animal")


@pytest.mark.parametrize(
    "content",
    [
        TYPED.encode("latin-1"),
        TYPED.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        TYPED.replace(" W", "\tW").replace(" H", "\tH").encode(),
        TYPED[: TYPED.index("ENTY")].encode(),
    ],
    ids=["as published", "Windows", "tabs", "one coarse type"],
)
def test_training_files_as_they_come(path, content):
    path.write_bytes(content)
    classify = qa.QuestionClassifier(path, wordnet=False).classify
    assert [classify(text).fine for text in ("When did it rain?", "How many are left?")] == ["NUM:date", "NUM:count"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TYPED + "Who left ?\n", ", line 9: expected a type and a question"),
        (TYPED + "NUM:date\n", ", line 9: expected a type and a question"),
        ("NUM:date When ?\n", " has fewer than two types"),
    ],
)
def test_bad_training_files(path, text, message):
    path.write_text(text, "utf-8")
    with pytest.raises(ValueError, match=f"types.txt{message}"):
        qa.QuestionClassifier(path)


def test_wordnet_is_used_unless_it_is_left_out():
    found = [qa.QuestionClassifier(wordnet=use).classify("Which chemist found radium?").fine for use in (None, False)]
    assert found == ["HUM:ind", "ENTY:other"]
