import json
import pickle

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

import featurealg as fa
from featurealg import qa

LEARNERS = ["logistic", "svm", "graph", "summary"]


@pytest.fixture(scope="module")
def fitted(questions):
    return qa.AnswerRanker(fa.starter(), wordnet=False).fit(questions[:12])


def unlabeled(questions):
    return [qa.Question(question.text, question.candidates) for question in questions]


@pytest.mark.parametrize("learner", [*LEARNERS, LogisticRegression(), fa.GraphRanker(k=3)], ids=str)
def test_each_learner_ranks_new_questions_and_is_saved_whole(questions, learner, tmp_path):
    ranker = qa.AnswerRanker(fa.starter(), learner=learner).fit(questions[:9], unlabeled(questions[9:12]))
    scores = [ranker.decision_function(question) for question in questions[12:]]
    assert qa.evaluate(questions[12:], scores).mrr == 1
    ranker.save(tmp_path / "ranker.npz")
    loaded = qa.AnswerRanker.load(tmp_path / "ranker.npz", fa.starter())
    np.testing.assert_array_equal([loaded.decision_function(question) for question in questions[12:]], scores)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_learner_follows_its_labels(questions, learner):
    contrary = [qa.Question(q.text, q.candidates, ["rained" in text for text in q.candidates]) for q in questions]
    ranker = qa.AnswerRanker(fa.starter(), learner=learner).fit(contrary[:12])
    assert qa.evaluate(contrary[12:], map(ranker.decision_function, contrary[12:])).mrr > 0.75


def test_any_classifier_ranks_but_is_not_saved(questions, tmp_path):
    ranker = qa.AnswerRanker(fa.starter(), learner=RandomForestClassifier(10, random_state=0)).fit(questions[:12])
    assert qa.evaluate(questions[12:], map(ranker.decision_function, questions[12:])).mrr == 1
    with pytest.raises(ValueError, match="without pickle"):
        ranker.save(tmp_path / "ranker.npz")
    assert not list(tmp_path.iterdir())


def test_the_graph_uses_unlabeled_questions_but_not_their_labels(questions):
    def scores(*arguments):
        return qa.AnswerRanker(fa.starter(), learner="graph").fit(*arguments).decision_function(questions[-1]).tolist()

    few, rest = questions[:3], questions[3:9]
    assert scores(few, rest) == scores(few + unlabeled(rest)) != scores(few)


@pytest.mark.parametrize("learner", ["graph", "summary"])
def test_a_graph_fitted_on_one_kind_of_question_ranks_the_other(questions, learner):
    ranker = qa.AnswerRanker(fa.starter(), learner=learner).fit([q for q in questions if "home" not in q.text])
    assert questions[2].labels[ranker.decision_function(questions[2]).argmax()]


@pytest.mark.parametrize("learner", ["logistic", "graph"])
def test_position_is_never_used(questions, learner):
    turned = [qa.Question(q.text, q.candidates[::-1], q.labels[::-1]) for q in questions]
    forward = qa.AnswerRanker(fa.starter(), learner=learner).fit(questions[:6]).decision_function(questions[-1])
    backward = qa.AnswerRanker(fa.starter(), learner=learner).fit(turned[5::-1]).decision_function(turned[-1])
    np.testing.assert_array_equal(forward, backward[::-1])


def test_no_training_is_needed(fixed, questions):
    assert qa.evaluate(questions, map(fixed.decision_function, questions)).mrr == 1


def test_a_number_outweighs_the_words_of_the_question(fixed):
    sentences = ["The Eiffel Tower is a landmark in Paris.", "The tower is 330 metres tall.", "Many visit the tower."]
    assert fixed.decision_function(qa.Question("How tall is the Eiffel Tower?", sentences)).argmax() == 1


def test_any_number_of_candidates_is_scored(fitted):
    def scores(*candidates):
        return fitted.decision_function(qa.Question("Who wrote Emma?", candidates)).tolist()

    assert scores() == []
    assert scores("Jane Austen wrote Emma.") > scores("It rained.")
    first, _, again = scores("Emma is long.", "It rained.", "Emma is long.")
    assert first == again


def test_a_space_that_knows_no_word_still_ranks(questions):
    ranker = qa.AnswerRanker(fa.Space.from_dict({"qqq": {"x": 1}}), wordnet=False).fit(questions[:12])
    assert qa.evaluate(questions[12:], map(ranker.decision_function, questions[12:])).mrr == 1


def test_the_explanation_accounts_for_the_score(fixed):
    question = qa.Question("When did Ford purchase the old mill?", ["It rained.", "Ford bought the mill in 1921."])
    why, scores = fixed.explain(question), fixed.decision_function(question)
    assert (why.candidate, why.rank, why.score, why.answers) == (1, 1, scores[1], ("1921",))
    assert (why.shared, why.related, why.missing) == (("ford", "mill"), ("purchase",), ("old",))
    effects = [reason.effect for reason in why.reasons]
    assert sum(effects) == pytest.approx(scores[1] - scores.mean())
    assert np.abs(effects).tolist() == sorted(np.abs(effects), reverse=True)
    assert str(why).startswith("Rank 1: Ford bought the mill in 1921.\nTo entail: Ford did purchase")
    assert fixed.explain(question, 0).rank == 2
    with pytest.raises(ValueError, match="no candidate 2"):
        fixed.explain(question, 2)


def test_learned_question_types_are_saved_with_the_ranker(spacy_model, tmp_path):
    (tmp_path / "types.txt").write_text("ENTY:letter Who is first ?\nNUM:date When is it ?\n")
    qa.AnswerRanker(fa.starter(), tmp_path / "types.txt", learner="fixed").save(tmp_path / "ranker.npz")
    (tmp_path / "types.txt").unlink()
    loaded = qa.AnswerRanker.load(tmp_path / "ranker.npz", fa.starter())
    assert "[ENTY:letter]" in loaded.explain(qa.Question("Who is first?", ["A is."])).affirmed


def test_a_ranker_can_be_sent_to_another_process(questions, pets):
    ranker = qa.AnswerRanker(pets).fit(questions[:3])
    copy = pickle.loads(pickle.dumps(ranker))
    np.testing.assert_array_equal(copy.decision_function(questions[3]), ranker.decision_function(questions[3]))


def test_loading_refuses_another_space_and_damage(fitted, pets, tmp_path):
    path = tmp_path / "ranker.npz"
    fitted.save(path)
    with pytest.raises(ValueError, match=r"ranker.npz was fitted with another space"):
        qa.AnswerRanker.load(path, pets)
    with np.load(path) as stored:
        arrays = dict(stored)
    newer = json.dumps(json.loads(arrays["featurealg"].tobytes()) | {"version": 99}).encode()
    for change, message in [
        ({"learner.weights": np.ones(3)}, "damaged"),
        ({"learner.weights": arrays["learner.weights"] * np.nan}, "not finite"),
        ({"type_weights": np.ones((2, 2))}, "question types"),
        ({"featurealg": np.frombuffer(newer, np.uint8)}, "newer release"),
    ]:
        np.savez(path, **arrays | change)
        with pytest.raises(ValueError, match=f"ranker.npz.*{message}"):
            qa.AnswerRanker.load(path, fa.starter())


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda space, q: qa.AnswerRanker(space).decision_function(q), "not fitted"),
        (lambda space, q: qa.AnswerRanker(space).fit(unlabeled([q])), "got 0 right and 0 wrong"),
        (lambda space, q: qa.AnswerRanker(space).fit("train.xml"), r"Use qa.read\(path\)"),
        (lambda space, q: qa.AnswerRanker(space, learner="fixed").fit([q]), "cannot be fitted"),
        (lambda space, q: qa.AnswerRanker(space, learner="fixed").decision_function([q]), "got a list"),
        (lambda space, q: qa.AnswerRanker(space, learner="logistics"), "logistic"),
        (lambda space, q: qa.AnswerRanker(space, learner=LogisticRegression), "scikit-learn classifier"),
        (lambda space, q: qa.AnswerRanker("space.npz"), "Space"),
    ],
)
def test_misuse_gets_a_message(pets, questions, misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse(pets, questions[0])
