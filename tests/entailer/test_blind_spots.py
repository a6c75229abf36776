import json

import numpy as np
import pytest

import featurealg as fa
from featurealg.cli import main
from featurealg.entailer.corpus_verdict import starter_entailer

UNSEEN = [
    ("dog", "not a dog", "a negation"),
    ("no dog barks", "no animal barks", "a negation"),
    ("the dog rarely barks", "the dog barks", "a negation"),
    ("all dogs bark", "all animals bark", "a quantifier"),
    ("Most dogs bark", "most animals bark", "a quantifier"),
    ("a dog or a cat barks", "a dog barks", '"or"'),
    ("if dogs bark cats run", "cats run", "a condition"),
    ("the dog may bark", "the dog barks", "a hedge"),
    ("fake gun", "gun", "a hedge"),
    ("toy gun", "gun", "a hedge"),
    ("the man denies that dogs bark", "dogs bark", "a non-factive verb"),
    ("he denies stealing", "he is stealing", "a non-factive verb"),
    ("refuse to eat", "want to eat", "a non-factive verb"),
    ("the man refused to eat", "the man ate", "a non-factive verb"),
    ("the dog was chased by the cat", "the dog chased the cat", "a passive"),
    ("the dog was eaten", "the dog ate", "a passive"),
    ("dog chases cat", "cat chases dog", "word order"),
    ("the owner of the dog barks", "the dog barks", "a word's role"),
    ("the dog that chased the cat slept", "the cat slept", "a word's role"),
]
SEEN = [
    ("dog", "animal"),
    ("not", "never"),
    ("the dog barks", "an animal barks"),
    ("plan allow difference", "design permit variety"),
    ("model predict result", "model predict outcome"),
    ("wooden chair", "chair"),
    ("people want food", "people want bread"),
    ("a man plays guitar in the park", "a man plays guitar"),
    ("no dog barks", "No dog barks"),
]


@pytest.fixture(scope="module")
def shipped():
    return starter_entailer(fa.starter())


@pytest.mark.parametrize(("premise", "hypothesis", "what"), UNSEEN)
def test_the_verdict_is_unsure_in_both_orders(premise, hypothesis, what):
    for verdict in (fa.verdict(premise, hypothesis), fa.verdict(hypothesis, premise)):
        assert (verdict.verdict, verdict.reason) == ("unsure", f"match scores cannot see what {what} does")
        assert max(verdict.probabilities.values()) < 0.5


def test_a_batch_abstains_on_the_same_pairs_and_scores_the_rest_as_alone(shipped):
    pairs = [pair[:2] for pair in UNSEEN] + [("dog", "qqq")] + SEEN
    with pytest.warns(fa.FeatureAlgWarning, match=f"abstains on {len(UNSEEN)} of .* fa.Reasoner"):
        chances = shipped.predict_proba(pairs, unknown="nan")
    assert np.isnan(chances[: -len(SEEN)]).all()
    assert chances[-len(SEEN) :].tolist() == [shipped.predict_proba([pair])[0].tolist() for pair in SEEN]


def test_an_abstention_is_no_answer(shipped):
    pairs = [("dog", "animal"), ("dog", "not a dog"), ("animal", "dog")]
    with pytest.raises(fa.InputError, match=r"1 of 3 pairs.* position 1.* a negation.*abstain="):
        shipped.predict(pairs)
    assert shipped.predict(pairs, abstain=None).tolist() == [True, None, False]
    assert shipped.predict([*pairs, ("qqq", "dog")], abstain=True, unknown="nan").tolist() == [True, True, False, True]
    assert shipped.predict(pairs[::2]).dtype == shipped.predict(pairs, abstain=False).dtype == bool


def test_the_command_abstains_on_the_same_pairs(tmp_path, capsys):
    (tmp_path / "pairs.tsv").write_text("".join(f"{u}\t{v}\n" for u, v, *_ in SEEN + UNSEEN))
    assert main(["entailer", "predict", str(tmp_path / "pairs.tsv"), "--json"]) == 0
    out, err = capsys.readouterr()
    rows = [json.loads(line) for line in out.splitlines()]
    assert [row["probability"] is None for row in rows] == [False] * len(SEEN) + [True] * len(UNSEEN)
    assert [row["reason"] for row in rows[len(SEEN) :]] == [fa.verdict(u, v).reason for u, v, _ in UNSEEN]
    assert "fa.Reasoner" in err and "unknown" not in err


@pytest.mark.parametrize("phrase", ["potential winner", "stone lion", "model train", "artificial flower"])
def test_a_verdict_is_warier_of_modifiers_than_a_score(shipped, phrase):
    pair = phrase, phrase.split()[-1]
    assert fa.verdict(*pair, shipped).verdict == "unsure" and fa.verdict(*pair).verdict != "entails"
    assert np.isfinite(shipped.decision_function([pair])).all()
