import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa

WORDS = st.sampled_from("abcde")


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1))
def test_inclusion_is_the_closure_of_the_edges(edges):
    words = {word for edge in edges for word in edge}
    closure = set(edges) | {(word, word) for word in words}
    for _ in words:
        closure |= {(a, d) for a, b in closure for c, d in closure if b == c}
    taxonomy = fa.Taxonomy(edges)
    assert {(a, b) for a in words for b in words if taxonomy[a] <= taxonomy[b]} == closure


def test_a_cycle_is_merged():
    taxonomy = fa.Taxonomy([("sofa", "couch"), ("couch", "sofa"), ("sofa", "seat")])
    assert taxonomy["sofa"] == taxonomy["couch"] < taxonomy["seat"]


def test_entries_may_have_several_words_in_any_case():
    taxonomy = pickle.loads(pickle.dumps(fa.Taxonomy([("Guinea Pig", "rodent")], antonyms=[("hot", "cold")])))
    assert taxonomy["guinea_pig"] < taxonomy["rodent"] and taxonomy.antonyms("cold") == ["hot"]
    assert list(taxonomy) == ["Guinea Pig", "rodent", "hot", "cold"] and "pig" not in taxonomy


def test_a_deep_chain_needs_no_recursion():
    assert len(fa.Taxonomy((str(n), str(n + 1)) for n in range(5000))["5000"]) == 5001


@pytest.mark.parametrize("edges", ["ab", ["ab"], {"a": "b"}, [("a", "b", "c")], [("a", None)], [("a", " ")], 3])
def test_what_is_not_edges_is_refused(edges):
    with pytest.raises(fa.InputError, match="pairs of words"):
        fa.Taxonomy(edges)


def test_edges_are_not_read_from_keys_or_backward():
    with pytest.raises(fa.InputError, match="by their keys"):
        fa.Taxonomy([{"narrower": "dog", "broader": "animal"}])
    pandas = pytest.importorskip("pandas")
    for names in (["broader", "narrower"], ["Parent", "Child"]):
        frame = pandas.DataFrame([("animal", "dog")], columns=names)
        with pytest.raises(fa.InputError, match="comes first"):
            fa.Taxonomy(frame)
        assert fa.Taxonomy(frame[names[::-1]]).broader("dog") == ["animal"]


def test_an_unknown_word_is_named():
    with pytest.raises(fa.UnknownWordError, match="'cow'"):
        fa.Taxonomy([("a", "b")])["cow"]
