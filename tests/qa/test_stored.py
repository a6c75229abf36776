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
