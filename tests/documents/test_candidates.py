"""What is proposed to the reasoner. None of this parses."""

import itertools

import numpy as np
import pytest

import featurealg as fa
from featurealg.documents import auditing
from featurealg.documents.chains import MAX_PREMISES, Chains
from featurealg.documents.retrieval import best


def closest(documents, claim):
    rank = documents._index.match(claim).rank
    return [documents.passages[row].text for row in best(rank, 5, rank > 0)]


def chain(texts, claim):
    index = fa.Documents(texts)._index
    sets = Chains(index, texts, np.ones(len(texts), bool)).premises(claim, index.match(claim), [])
    return [texts[row] for row in max(sets, key=len, default=[])]


def pairs(texts):
    return auditing.candidate_pairs(
        fa.Documents(texts)._index, np.arange(len(texts)), auditing.DEFAULT_THRESHOLD
    ).tolist()


@pytest.mark.parametrize(
    ("claim", "sentence"),
    [
        ("An animal slept", "The poodles were snoring."),
        ("A rodent", "Two guinea pigs."),
        ("It is cheaper", "It is expensive."),
        ("IL6", "It is IL-6."),
    ],
)
def test_related_words_are_found(claim, sentence):
    assert closest(fa.Documents(["Zinc rusts.", sentence]), claim) == [sentence]


def test_the_users_taxonomy_widens_the_search():
    reasoner = fa.Reasoner(taxonomy=fa.Taxonomy([("blue zorb", "frobnicator")]))
    assert closest(fa.Documents(["Blue zorbs hum.", "Red zorbs hum."], reasoner=reasoner), "A frobnicator") == [
        "Blue zorbs hum."
    ]


def test_the_section_tells_like_sentences_apart():
    documents = fa.Documents(["# Valves\nIt lasts 5 years.\n# Pumps\nIt lasts 9 years."])
    assert closest(documents, "Pumps last for years")[0] == "It lasts 9 years."


def test_a_long_chain_is_found_among_dead_ends():
    names = [f"Zo{first}{second}" for first in "bcdfgklmnprtvz" for second in "aeiouy"]
    kinds = [f"{letter}umple" for letter in "bdfgjwz"]
    links = [f"Every {kind} is a {broader}." for kind, broader in itertools.pairwise(kinds)]
    needed = ["Rex is a bumple.", *links, "Every zumple that is a poodle hums.", "Rex is a poodle."]
    found = chain([*(f"{name} is a {kind}." for name in names for kind in kinds), *needed], "Rex hums.")
    assert set(needed) <= set(found)
    assert len(found) <= MAX_PREMISES


def test_a_chain_takes_in_side_conditions_and_leaves_out_prose():
    needed = ["Bob is round.", "The owl is young.", "If the owl is young and Bob is round then Bob is blue."]
    prose = [f"The blue zorb{end} moves a wug{end} past a dax{end}." for end in "abcdefghijklmnopqrt"]
    assert set(needed) <= set(found := chain(needed + prose, "Bob is blue."))
    assert len(found) < 6


def test_a_chain_follows_the_taxonomy_and_no_pronoun():
    texts = ["Rex is a poodle.", "Dogs bark.", "He is a dog.", "Zinc rusts."]
    assert chain(texts, "Rex barks.") == texts[:2]
    assert chain(texts, "Rex zorbles.") == []


@pytest.mark.parametrize(
    "texts",
    [
        ["Pumps shall stop.", "Pumps must not stop."],
        ["Pumps stop within 200 ms.", "Pumps stop within five seconds."],
        ["Every old poodle snores loudly.", "Some dog sleeps."],
        ["Every animal eats meat.", "Every dog eats food."],
        ["The gate is open.", "The gate is shut."],
    ],
)
def test_pairs_that_logic_may_relate_are_proposed(texts):
    assert pairs(["Zinc rusts.", *texts]) == [[1, 2]]


def test_boilerplate_is_not_quadratic(monkeypatch):
    monkeypatch.setattr(auditing, "MAX_PARTNERS", 3)
    monkeypatch.setattr(auditing, "MAX_PAIRS", 500)
    assert len(pairs([f"Pump {number} shall stop." for number in range(30)])) == 30 * 29 // 2
    with pytest.warns(fa.FeatureAlgWarning, match="41 sentences .* 3 closest"):
        found = pairs([*(f"Pump {number} shall stop." for number in range(40)), "Pump 27 shall not stop."])
    assert [27, 40] in found
    assert len(found) <= 41 * 3
