from collections import Counter

import pytest

import featurealg as fa
from featurealg.evaluation import adjective_noun_pairs, wordnet_pairs

CLAUSES = [
    ("dog", "chase", "car", 30),
    ("puppy", "chase", "", 9),
    ("stone", "chase", "", 50),
    ("animal", "pursue", "vehicle", 5),
    ("canine", "follow", "container", 2),
    ("animal", "eat", "", 99),
]


def positives(table):
    return table.take(table.labels).pairs


def test_every_word_is_replaced_by_a_hypernym_and_the_mirror_is_the_negative():
    table = wordnet_pairs(CLAUSES, "svo", max_depth=4)
    assert table.pairs == [("dog chase car", "animal pursue vehicle"), ("animal pursue vehicle", "dog chase car")]
    assert (table.labels.tolist(), table.groups.tolist()) == ([True, False], ["0", "0"])
    assert positives(wordnet_pairs(CLAUSES, "vo", max_depth=4)) == [("chase car", "pursue vehicle")]


def test_the_constraints():
    first = ("dog chase", "animal pursue")
    assert positives(wordnet_pairs(CLAUSES, "sv")) == [first, ("puppy chase", "animal pursue")]
    assert positives(wordnet_pairs(CLAUSES, "sv", limit=1)) == [first]
    assert positives(wordnet_pairs(CLAUSES, "sv", max_depth=1)) == [("dog chase", "canine follow")]
    assert positives(wordnet_pairs(CLAUSES, "sv", vocabulary={"dog", "chase", "animal", "pursue"})) == [first]
    more = [*CLAUSES, ("dog", "walk", "", 25), ("animal", "travel", "", 1)]
    assert ("dog walk", "animal travel") in wordnet_pairs(more, "sv").pairs
    assert ("dog walk", "animal travel") not in wordnet_pairs(more, "sv", max_noun_uses=1).pairs
    for bounds in ({"min_verb_count": 90}, {"max_verb_count": 88}):
        with pytest.raises(fa.InputError, match="none of the 6 sv phrases"):
            wordnet_pairs(CLAUSES, "sv", **bounds)


def test_a_folder_without_wordnet_is_named(tmp_path):
    with pytest.raises(fa.FeatureAlgError, match=tmp_path.name):
        wordnet_pairs(CLAUSES, "sv", wordnet=tmp_path)


@pytest.mark.parametrize("seed", range(5))
def test_an_adjective_negative_never_keeps_its_noun(seed):
    clauses = [("", adjective, noun, len(adjective)) for adjective in ("red", "blue", "green") for noun in "abc"]
    table = adjective_noun_pairs(clauses, max_noun_uses=2, seed=seed)
    assert Counter(phrase.split()[0] for phrase, _ in positives(table)) == {"green": 3, "blue": 3}
    assert [phrase.split()[1] == noun for phrase, noun in table.pairs] == table.labels.tolist()
    assert table.pairs == adjective_noun_pairs(clauses, max_noun_uses=2, seed=seed).pairs


@pytest.mark.parametrize(
    ("clauses", "message"),
    [([("", "red", "car", 1)], "too few"), (CLAUSES, "has a subject"), ([("red", "car")], "a clause is")],
)
def test_bad_adjective_clauses(clauses, message):
    with pytest.raises(fa.InputError, match=message):
        adjective_noun_pairs(clauses)
