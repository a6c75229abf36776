import itertools
import pickle
import sys
import types

import numpy as np
import pytest

import featurealg as fa
from bench import sentence_pairs
from featurealg.english import spacy_model

E, C, N = "entailment", "contradiction", "neutral"
BY_LOGIC = [
    ("A poodle barks", "A dog barks", E),
    ("A dog barks", "A poodle barks", N),
    ("No dog barks", "No poodle barks loudly", E),
    ("No poodle barks", "No dog barks", N),
    ("Every dog hunts", "Every poodle hunts", E),
    ("Every poodle hunts", "Every dog hunts", N),
    ("Most dogs bark.", "Most poodles bark.", N),
    ("Most dogs chase cats.", "Most dogs follow animals.", E),
    ("Exactly two dogs bark.", "Exactly two animals bark.", N),
    ("At least three poodles bark.", "At least two dogs bark.", E),
    ("Fewer than three dogs bark.", "At most two poodles bark.", E),
    ("No man left without a poodle.", "No man left without a dog.", E),
    ("A dog chases a cat", "A cat chases a dog", N),
    ("Dogs chase cats", "Cats are followed by dogs", E),
    ("A dog chased a cat.", "A dog was chased by a cat.", N),
    ("The dog that the cat chased barks.", "The cat chased the dog.", E),
    ("A dog barks or howls.", "A dog barks.", N),
    ("If a dog barks, the cat runs.", "If a poodle barks, the cat runs.", E),
    ("If a dog barks, the cat runs.", "The cat runs.", N),
    ("She bought a fake gun.", "She bought a gun.", N),
    ("He denied that the dog barked.", "The dog barked.", N),
    ("He knows that the dog barked.", "The dog barked.", E),
    ("She refused to buy a dog.", "She refused to buy a poodle.", E),
    ("She doesn't speak fluent English.", "She does not speak English.", N),
    ("Not every dog barks.", "Some dog does not bark.", E),
    ("There is no dog sleeping.", "A poodle is sleeping.", C),
    ("Every dog barks.", "Some poodle does not bark.", C),
    ("Some dogs bark.", "Some dogs do not bark.", N),
    ("It is false that the king died.", "The king died.", C),
    ("It is likely that the king died.", "The king died.", N),
    ("That the king died is a myth.", "The king died.", N),
    ("The rumor that the king died is old.", "The king died.", N),
    ("She acted as if the king died.", "The king died.", N),
    ("Is it true that the king died?", "The king died.", N),
    ("It is clear that the king died.", "The king died.", E),
]


@pytest.mark.parametrize("strict", [False, True])
def test_what_follows_by_logic_is_found_in_both_modes(parser, kinds, strict):
    labels = fa.Reasoner(taxonomy=kinds, strict=strict).predict([case[:2] for case in BY_LOGIC])
    assert [(*case[:2], label) for case, label in zip(BY_LOGIC, labels, strict=True)] == BY_LOGIC


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label"),
    [
        ("A man is running", "A man is not running", C),
        ("The dog is happy.", "The dog is sad.", C),
        ("A man is wearing a hat and smiling", "A man in a hat is smiling", E),
        ("A guinea pig sleeps.", "A rodent sleeps.", E),
    ],
)
def test_the_default_goes_beyond_logic(parser, kinds, premise, hypothesis, label):
    assert fa.Reasoner(taxonomy=kinds).judge(premise, hypothesis).label == label


def test_logic_allows_two_men(parser, kinds):
    assert fa.Reasoner(taxonomy=kinds, strict=True).judge("A man is running", "A man is not running").label == N


def test_the_benchmark_templates(parser, wordnet):
    pairs = sentence_pairs.role_pairs(sentence_pairs.ROLES, 2)
    pairs += sentence_pairs.swap_pairs(sentence_pairs.KINDS, sentence_pairs.FRAMES)[::5]
    labels = fa.Reasoner(taxonomy=wordnet).predict([pair[:2] for pair in pairs])
    assert np.mean(labels == [pair.label for pair in pairs]) > 0.96


def test_a_judgment_shows_its_polarities_and_steps(parser, kinds):
    assert fa.Reasoner(taxonomy=kinds).judge("Every dog barks loudly", "Every poodle barks") == (
        E,
        1.0,
        ("dog ⊒ poodle at a downward position", 'drop "loudly" at an upward position'),
        "Every dog↓ barks↑ loudly↑.",
        "Every poodle↓ barks↑.",
    )


def test_scores_are_graded_and_agree_with_labels(parser, kinds):
    reasoner, pairs = fa.Reasoner(taxonomy=kinds), [case[:2] for case in BY_LOGIC]
    assert list(reasoner.decision_function(pairs) >= 0.5) == list(reasoner.predict(pairs) == E)
    hypotheses = ["A dog sleeps.", "A big dog sleeps.", "Three old women are singing hymns in a church."]
    first, second, third = reasoner.decision_function([("A poodle sleeps.", text) for text in hypotheses])
    assert first > 0.5 > second > third > 0


@pytest.mark.parametrize("strict", [False, True])
def test_a_space_says_which_word_is_included(parser, pets, strict):
    pairs = [("A dog sleeps.", "An animal sleeps."), ("No dog sleeps.", "No animal sleeps.")]
    pairs += [("A dog sleeps.", "A car sleeps."), ("A poodle sleeps.", "A dog sleeps.")]
    assert list(fa.Reasoner(pets, strict=strict).predict(pairs)) == [E, N, N, N]
    both = fa.Reasoner(pets, taxonomy=fa.Taxonomy([("poodle", "dog")]), strict=strict)
    assert list(both.predict(pairs)) == [E, N, N, E]


def test_the_starter_is_the_default(parser):
    pairs = [("A dog sleeps.", "An animal sleeps."), ("An animal sleeps.", "A dog sleeps.")]
    assert list(fa.Reasoner().predict(pairs)) == [E, N]


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [("", "no words"), (" ?! ", "no words"), (None, "no words"), ("dog " * 200, "limit"), ("a" * 10**5, "limit")],
    ids=range(5),
)
def test_a_sentence_that_cannot_be_read_does_not_stop_a_batch(parser, kinds, sentence, reason):
    bad, good = fa.Reasoner(taxonomy=kinds).judge_all([(sentence, "A dog barks"), ("A poodle barks", "A dog barks")])
    assert (bad.label, bad.score, good.label) == (N, 0, E) and reason in bad.steps[0]


@pytest.mark.parametrize("pairs", ["ab", ("A dog barks", "A cat barks"), [("a", "b", "c")], [(1, 2)], 3])
def test_what_is_not_pairs_is_refused(kinds, pairs):
    with pytest.raises(fa.InputError, match=r"pair|sentence"):
        fa.Reasoner(taxonomy=kinds).predict(pairs)


@pytest.mark.parametrize("kind", [bytes, frozenset, types.MappingProxyType])
def test_two_things_in_no_order_are_no_pair(kinds, kind):
    with pytest.raises(fa.InputError, match="pairs must be"):
        fa.Reasoner(taxonomy=kinds).predict([kind({1: "A dog barks", 2: "A cat barks"})])


def test_a_frame_must_have_its_premise_first(parser, kinds):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"hypothesis": ["A dog barks", None], "premise": ["A poodle barks"] * 2})
    with pytest.raises(fa.InputError, match="premise comes first"):
        fa.Reasoner(taxonomy=kinds).predict(frame)
    assert list(fa.Reasoner(taxonomy=kinds).predict(frame[["premise", "hypothesis"]])) == [E, N]


def test_strict_is_true_or_false(kinds):
    with pytest.raises(fa.InputError, match="True or False"):
        fa.Reasoner(taxonomy=kinds, strict="no")


def test_an_endless_stream_is_judged_as_it_comes(parser, kinds):
    assert next(fa.Reasoner(taxonomy=kinds).judge_all(itertools.repeat(("A poodle barks", "A dog barks")))).label == E


def test_it_can_be_pickled(parser, wordnet):
    reasoner = pickle.loads(pickle.dumps(fa.Reasoner(taxonomy=wordnet, strict=True)))
    judgment = reasoner.judge("An eagle hunts", "A bird hunts")
    assert judgment.label == E and pickle.loads(pickle.dumps(judgment)) == judgment


def test_without_spacy_text_gets_the_install_command(monkeypatch, kinds):
    monkeypatch.setattr(spacy_model, "pipeline", spacy_model.pipeline.__wrapped__)
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(fa.MissingDependencyError, match="spacy download"):
        fa.Reasoner(taxonomy=kinds).judge("A dog barks", "A cat barks")


def test_a_doc_is_taken_as_it_was_parsed(parser, kinds):
    doc = spacy_model.pipeline()("It rained. A poodle barked.")
    assert fa.Reasoner(taxonomy=kinds).judge(list(doc.sents)[1], "A dog barked.").label == E
