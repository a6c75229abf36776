import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import featurealg as fa
from featurealg.algebra.judges import Judge
from featurealg.english.words import word_set
from featurealg.entailer.verdict import WordJudge

MIRROR = {"narrower": "broader", "broader": "narrower"}


def pairs_of(text):
    return [tuple(pair.strip().split("/")) for pair in text.split(",")]


RELATED = {
    "narrower": "poodle/animal, Poodles/dogs, guinea pig/rodent, snore/sleep, huge/large, Turkey/country, "
    "Einstein/physicist, doctor/human, red poodle/animal, white mouse/white animal, dog chase cat/animal follow animal",
    "equivalent": "movie/film, bigger/larger, sofa/couch",
    "opposites": "rise/fall, increase/decrease, man/woman, huge/tiny, richer/poorer, with/without, teach/learn, "
    "The team won/The team lost, man buy car/man sell car, wet land/dry land",
    "sisters": "dog/cat, boy/man, tea/coffee",
    "unrelated": "river/pencil, John/toilet, Paris/France, pig/policeman, hot coffee/cold drink, "
    "man buy big car/man sell vehicle",
}


@pytest.mark.parametrize(("relation", "pairs"), RELATED.items())
def test_where_wordnet_speaks_it_decides_in_both_orders(relation, pairs):
    for premise, hypothesis in pairs_of(pairs):
        ahead, back = fa.verdict(premise, hypothesis), fa.verdict(hypothesis, premise)
        assert (ahead.relation, back.relation) == (relation, MIRROR.get(relation, relation)), (premise, hypothesis)
        assert ahead.basis == back.basis == "taxonomy" and sum(ahead.probabilities.values()) == 1


@pytest.mark.parametrize(
    "pair",
    pairs_of(
        "whale/fish, whale swim/fish swim, Turkey/bird, hot dog/dog, sea lion/lion, guinea pig eat/pig eat, C++/C, "
        "iphone case/iphone, "
        "C#/C++, richer/rich, better/good, car factory/car, big mouse/big animal, lack water/lack liquid, "
        "toy gun/weapon, toy poodle barks/cat barks, alleged pickpocket/thief, man in house/man on house"
    ),
    ids="/".join,
)
def test_no_entailment_either_way(pair):
    assert {fa.verdict(*pair).verdict, fa.verdict(*pair[::-1]).verdict} <= {"unsure", "unrelated"}


def test_a_corpus_that_is_overruled_is_named():
    found = fa.verdict("whale", "fish")
    assert (found.verdict, found.basis) == ("unsure", "taxonomy") and "corpus says 'entails'" in found.reason


def test_a_chain_shows_a_rarer_sense():
    assert fa.verdict("sword", "arm").chains == ("sword → arm (weapon)",)
    assert fa.verdict("dog", "cat").chains == ("dog → canine → carnivore ← feline ← cat",)


def test_where_the_taxonomy_lacks_a_word_the_corpus_decides():
    found = fa.verdict("iphone", "device")
    assert found == fa.verdict("iphone", "device", taxonomy=fa.Taxonomy([])) and found.basis == "corpus"
    assert fa.verdict("iphone", "poodle").reason == "the taxonomy does not settle it, and the space lacks a word"


def test_a_word_that_neither_knows_is_named():
    with pytest.raises(fa.UnknownWordError, match=r"'aminal'\. Did you mean 'animal'"):
        fa.verdict("poodle", "aminal")
    with pytest.raises(fa.LimitError, match="Reasoner"):
        fa.verdict("dog " * 101, "dog")


def test_symbols_tell_a_user_s_entries_apart():
    kinds = fa.Taxonomy([("C++", "language"), ("C#", "language"), ("C", "letter")])
    found = [fa.verdict("c++", other, taxonomy=kinds).relation for other in ("language", "C#", "C", "C++")]
    assert found == ["narrower", "sisters", "unrelated", "equivalent"]


def test_an_own_entailer_is_alone_unless_a_taxonomy_is_given(taxonomy):
    space, pairs, labels = taxonomy
    entailer, kinds = fa.Entailer(space).fit(pairs, labels), fa.Taxonomy([("word0x0", "kind1"), ("kind0", "thing")])
    assert fa.verdict("word0x0", "kind0", entailer)[::8] == ("entails", "corpus")
    found = [
        fa.verdict(u, v, entailer, taxonomy=kinds)[::8]
        for u, v in pairs_of("word0x0/kind1, word0x0/kind0, word0x1/kind0")
    ]
    assert found == [("entails", "taxonomy"), ("unsure", "taxonomy"), ("entails", "corpus")]
    with pytest.raises(fa.UnknownWordError):
        fa.verdict("poodle", "dog", entailer)


def test_the_verdict_is_a_judge():
    judge, pairs = WordJudge(fa.starter(), fa.wordnet()), pairs_of("poodle/dog, dog/poodle, whale/fish, qqq/dog")
    assert isinstance(judge, Judge)
    np.testing.assert_array_equal(judge.decision_function(pairs, unknown="nan"), [0.5, -0.5, np.nan, np.nan])
    assert judge.predict(pairs, abstain=None, unknown="nan").tolist() == [True, False, None, None]
    with pytest.raises(fa.InputError, match="no such link"):
        judge.predict(pairs[:3])


PHRASES = st.lists(
    st.sampled_from(
        sorted(
            word_set("the a dog poodle Dogs animal hot cold big toy not rise fell richer C++ guinea pig of . qqq 狗")
        )
    ),
    max_size=4,
).map(" ".join)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(PHRASES, PHRASES)
def test_swapping_the_sides_mirrors_a_taxonomy_s_verdict(premise, hypothesis):
    judge, found = WordJudge(fa.Space([[1]], ["dog"]), fa.wordnet()), []
    for pair in ((premise, hypothesis), (hypothesis, premise)):
        try:
            found.append(judge.explain(*pair).relation)
        except fa.UnknownWordError:
            found.append("unknown")
    assert found[1] == MIRROR.get(found[0], found[0])
