import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import featurealg as fa
from featurealg.algebra.taxonomy import reachable
from featurealg.english.taxonomy import hierarchy_of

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


def is_kind(kinds, narrow, broad):
    return kinds[narrow] <= kinds[broad]


@pytest.mark.parametrize("style", [str.lower, str.title, str.upper])
def test_a_taxonomy_in_plurals_or_capitals_matches_lemmas(style):
    edges = [("poodles", "dogs"), ("field mice", "rodents"), ("zorbles", "birds of prey"), ("shoes", "goods")]
    senses = hierarchy_of(fa.Taxonomy([(style(narrow), style(broad)) for narrow, broad in edges]))
    for narrow, broad in [("poodle", "dog"), ("field mouse", "rodent"), ("zorble", "bird of prey"), ("shoe", "good")]:
        [sense] = senses.lemma_senses(narrow, "n")
        assert list(senses.parents(sense)) == list(senses.lemma_senses(broad, "n"))


def test_a_plural_and_its_singular_are_one_entry_unless_they_are_two_words():
    kinds = fa.Taxonomy([("Poodles", "Dogs"), ("dog", "pet"), ("glasses", "eyewear"), ("KRAS", "gene"), ("a", "b")])
    assert kinds.broader("poodle") == ["Dogs", "pet"] and "pets" in kinds
    assert "glass" not in kinds and "KRA" not in kinds


def test_own_taxonomies_add_up():
    both = fa.Taxonomy([("poodle", "dog")]) | fa.Taxonomy([("Dogs", "pet")], antonyms=[("pet", "stray")])
    assert (both.broader("poodle"), both.antonyms("stray")) == (["dog", "pet"], ["pet"])
    with pytest.raises(TypeError):
        both | [("a", "b")]


def test_chains_run_through_wordnet_and_one_s_own_in_either_order():
    first, second = fa.Taxonomy([("labradoodle", "dog")]), fa.Taxonomy([("dog", "pet")])
    for kinds in (fa.wordnet() | first | second, pickle.loads(pickle.dumps(second | (first | fa.wordnet())))):
        assert is_kind(kinds, "labradoodle", "mammal") and is_kind(kinds, "poodle", "pet")
        assert not is_kind(kinds, "cat", "pet") and len(kinds) == len(fa.wordnet()) + 1
    assert not is_kind(fa.wordnet(), "poodle", "pet")


def test_an_entry_is_the_sense_that_fits_its_neighbors_or_a_new_one():
    edges = [("crane", "bird"), ("django", "python"), ("python", "language"), ("Rex", "dog"), ("mouse", "gadgetry")]
    kinds = fa.wordnet() | fa.Taxonomy(edges)
    assert is_kind(kinds, "whooping crane", "crane") and not is_kind(kinds, "crane", "machine")
    assert is_kind(kinds, "django", "language") and not is_kind(kinds, "django", "snake")
    assert is_kind(kinds, "Rex", "animal") and not is_kind(kinds, "Rex", "sovereign")
    assert not is_kind(kinds, "house mouse", "gadgetry")


def test_an_edge_between_nouns_says_nothing_of_verbs():
    senses = hierarchy_of(fa.wordnet() | fa.Taxonomy([("dog", "pet")]))
    above = {kind for sense in senses.senses("chase", "v") for kind in reachable(sense, senses.parents)}
    assert above.isdisjoint(senses.senses("pet", ""))


@pytest.mark.parametrize("pos", "nva")
@pytest.mark.parametrize(
    ("narrow", "broad"), [("blick", "run"), ("glorp", "red"), ("hike", "drink"), ("flarn", "plant")]
)
def test_a_user_s_edge_holds_in_every_part_of_speech(narrow, broad, pos):
    kinds = fa.wordnet() | fa.Taxonomy([(narrow, broad)])
    senses = hierarchy_of(kinds)
    parents = {parent for sense in senses.lemma_senses(narrow, pos) for parent in senses.parents(sense)}
    assert any(senses.lemma_senses(broad, pos).get(parent) == 1 for parent in parents)
    assert not is_kind(kinds, narrow, "building complex")


def test_compounds_go_on_after_their_first_word():
    found = hierarchy_of(fa.wordnet() | fa.Taxonomy([("Guinea Worm Kits", "kit")])).compounds("Guinea")
    assert {"guinea worm kit", "guinea pig", "guinea-bissau"} <= set(found) and not {"guinea", "guinean"} & set(found)


@pytest.mark.parametrize("dog", ["Dog", "Dogs", "DOGS"])
def test_a_capital_on_an_everyday_word_is_no_name(dog):
    kinds = fa.wordnet() | fa.Taxonomy([(dog, "pet")])
    assert is_kind(kinds, "poodle", "pet")
