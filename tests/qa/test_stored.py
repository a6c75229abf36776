import pickle
from pathlib import Path

import pytest

import featurealg as fa
from featurealg import qa

STORED = Path(__file__).parent.parent / "stored"
QUESTION = """\
<QApairs>
<question>
Who chases cats ?
WP VBZ NNS .
SUB ROOT OBJ P
2 0 2 2
- - - -
</question>
<positive>
Rex chases cats .
NNP VBZ NNS .
SUB ROOT OBJ P
2 0 2 2
ANIMAL-B - - -
</positive>
<negative>
Dogs bark
NNS VBP
SUB ROOT
2 0
- -
</negative>
</QApairs>
""".replace(" ", "\t")


def test_a_version_1_answer_ranker_opens_and_scores_as_it_did(tmp_path):
    """It was fitted on QUESTION without WordNet, and its question types make every "who" ask for an animal."""
    (tmp_path / "question.xml").write_text(QUESTION)
    [question] = qa.read(tmp_path / "question.xml")
    ranker = qa.AnswerRanker.load(STORED / "answer-ranker-1.npz", fa.load(STORED / "space-1.npz"))
    assert ranker.decision_function(question) == pytest.approx([5.961222, -4.02668], abs=1e-5)
    assert ranker.explain(question).affirmed == "[ENTY:animal] chases cats"


def test_a_saved_ranker_remembers_its_questions(tmp_path):
    (tmp_path / "question.xml").write_text(QUESTION)
    space, [question] = fa.load(STORED / "space-1.npz"), qa.read(tmp_path / "question.xml")
    qa.AnswerRanker(space).fit([question]).save(tmp_path / "ranker.npz")
    ranker = qa.AnswerRanker.load(tmp_path / "ranker.npz", space)
    assert [ranker.was_fitted_on(qa.Question(text, ["Rex."])) for text in ("who chases cats?", "Who barks?")] == [
        True,
        False,
    ]


def test_a_stored_ranker_reads_words_by_the_rules_that_it_was_fitted_with(tmp_path):
    """It was saved by the release in which "boss" was a form of "Bos"."""
    space = fa.load(STORED / "space-1.npz")
    ranker = qa.AnswerRanker.load(STORED / "answer-ranker-1-with-wordnet.npz", space)
    ranker.save(tmp_path / "again.npz")
    for same in (ranker, qa.AnswerRanker.load(tmp_path / "again.npz", space), pickle.loads(pickle.dumps(ranker))):
        assert "file=noun.animal" in same._types._clues(["Which", "boss", "left", "?"])
    assert "file=noun.person" in qa.QuestionClassifier()._clues(["Which", "boss", "left", "?"])
