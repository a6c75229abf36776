import pickle

import featurealg as fa
from featurealg import qa


def test_every_public_object_comes_back_the_same(questions, tmp_path):
    (tmp_path / "types.txt").write_text("NUM:date When did he die ?\nHUM:ind Who died ?\nLOC:city Which city is it ?\n")
    ranker = qa.AnswerRanker(fa.starter(), tmp_path / "types.txt").fit(questions)
    question, classifier = questions[0], qa.QuestionClassifier(tmp_path / "types.txt")
    scores = ranker.decision_function(question)
    values = [qa.FEATURES, question, ranker.explain(question), qa.evaluate([question], [scores])]
    values.append(classifier.classify(question.text))
    *same, ranker, classifier = pickle.loads(pickle.dumps([*values, ranker, classifier]))
    assert same == values and classifier.classify(question.text) == values[-1]
    assert ranker.decision_function(same[1]).tolist() == scores.tolist()
