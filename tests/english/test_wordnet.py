import pytest

import featurealg as fa
from featurealg.english.wordnet import find_wordnet, open_wordnet


@pytest.fixture
def wordnet():
    return find_wordnet() or pytest.skip("WordNet is not installed")


def names(synsets):
    return [synset.lemmas[0] for synset in synsets]


def test_senses_come_most_common_first(wordnet):
    dog, *others = wordnet.synsets("Dog", "n")
    assert (dog.lemmas, dog.lexname, len(others)) == (("dog", "domestic_dog", "Canis_familiaris"), "noun.animal", 6)
    assert wordnet.synsets("domestic dog", "n") == [dog]
    assert wordnet.tagged_counts("dog", "n") == [42, 0, 0, 0, 0, 0, 0]
    assert wordnet.tagged_counts("dog", "v") == [2]


@pytest.mark.parametrize("word", ["", " ", "dogg", "zzzzzz", "狗", "dog n", "\ud800"])
def test_an_unknown_word_has_no_senses(wordnet, word):
    assert wordnet.synsets(word, "n") == wordnet.morphy(word, "n") == wordnet.tagged_counts(word, "n") == []


@pytest.mark.parametrize(
    ("word", "pos", "relation", "expected"),
    [
        ("dog", "n", "hypernyms", "canine"),
        ("dog", "n", "hyponyms", "puppy"),
        ("car", "n", "meronyms", "accelerator"),
        ("paris", "n", "instance_hypernyms", "national_capital"),
        ("good", "a", "antonyms", "bad"),
        ("kill", "v", "causes", "die"),
        ("snore", "v", "entailments", "sleep"),
    ],
)
def test_relations(wordnet, word, pos, relation, expected):
    assert expected in names(wordnet.related(wordnet.synsets(word, pos)[0], relation))


def test_an_antonym_belongs_to_one_lemma(wordnet):
    large = wordnet.synsets("large", "a")[0]
    assert wordnet.related_lemmas("large", large, "antonyms") == ["small"]
    assert wordnet.related_lemmas("big", large, "antonyms") == ["little"]


def test_ancestors_have_their_least_distance(wordnet):
    distances = wordnet.ancestors(wordnet.synsets("dog", "n")[0])
    assert distances[wordnet.synsets("animal", "n")[0]] == 2


def test_adjectives_lose_their_markers(wordnet):
    assert wordnet.synsets("outback", "a")[0].lemmas == ("outback", "remote")


@pytest.mark.parametrize(
    ("word", "pos", "bases"),
    [("geese", "n", ["goose"]), ("churches", "n", ["church"]), ("saw", "v", ["saw", "see"]), ("s", "v", [])],
)
def test_morphy(wordnet, word, pos, bases):
    assert wordnet.morphy(word, pos) == bases


def test_absence_says_how_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    assert find_wordnet() is None
    with pytest.raises(fa.MissingDependencyError, match="apt-get install wordnet-base"):
        open_wordnet()


def test_a_wrong_offset_names_the_file(tmp_path):
    (tmp_path / "index.noun").write_text("dog n 1 0 1 0 00000003\n")
    (tmp_path / "data.noun").write_text("00000000 05 n 01 dog 0 000 | a pet\n")
    with pytest.raises(fa.FormatError, match=r"data\.noun"):
        open_wordnet(tmp_path).synsets("dog", "n")
