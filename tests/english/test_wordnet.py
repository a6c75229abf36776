import pickle
import zipfile

import numpy as np
import pytest

import featurealg as fa
from featurealg.english.taxonomy import hierarchy_of
from featurealg.english.wordnet import PACKAGED, open_wordnet
from featurealg.english.wordnet_files import read_arrays

TINY = {
    "data.noun": "  1 A license\n"
    "00000010 03 n 01 animal 0 001 ~ 00000020 n 0000 | a gloss\n"
    "00000020 05 n 02 dog 0 hound 0 001 @ 00000010 n 0000 | a pet\n"
    "00000030 18 n 01 dog 0 000 | a cad\n",
    "index.noun": "animal n 1 0 1 0 00000010\ndog n 2 0 2 0 00000020 00000030\nhound n 1 0 1 0 00000020\n",
    "cntlist.rev": "dog%1:05:00:: 2 9\ndog%1:18:00:: 1 4\ndog%1:06:07:: 1 2\n",
    "noun.exc": "doggen dog\n",
    **{name.format(part): "" for part in ("verb", "adj", "adv") for name in ("data.{}", "index.{}", "{}.exc")},
}


@pytest.fixture
def wordnet():
    return open_wordnet()


@pytest.fixture
def senses():
    return hierarchy_of(fa.wordnet())


def names(synsets):
    return [synset.lemmas[0] for synset in synsets]


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def test_the_packaged_copy_needs_no_set_up(monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    kinds = pickle.loads(pickle.dumps(fa.wordnet()))
    assert len(kinds) == 117_659 and PACKAGED.stat().st_size < 4e6
    assert kinds["poodles"] <= kinds["dog"] < kinds["animal"] and not kinds["cat"] <= kinds["dog"]
    assert kinds["guinea pig.n.02"] <= kinds["rodent"] and kinds["Paris"] <= kinds["city"]
    assert "poodle.n.01" in kinds["dog"] and "poodle.n.01" in kinds["dog"].labels
    assert kinds.senses("dog")[:2] == ["dog.n.01", "frump.n.01"] and "unhappy.a.01" in kinds.antonyms("happy")
    assert "dog.n.99" not in kinds and "dog.n.00" not in kinds and "" not in kinds


def test_senses_come_most_common_first(wordnet):
    dog, *others = wordnet.synsets("Dog", "n")
    assert (dog.lemmas, dog.lexname, len(others)) == (("dog", "domestic_dog", "Canis_familiaris"), "noun.animal", 6)
    assert wordnet.synsets("domestic dog", "n") == [dog]
    assert wordnet.tagged_counts("dog", "n") == [42, 0, 0, 0, 0, 0, 0]
    assert wordnet.tagged_counts("dog", "v") == [2]


def test_counts_are_matched_by_sense_key(wordnet, tmp_path):
    assert wordnet.tagged_counts("constant", "a") == [14, 2, 0]
    tiny = open_wordnet(write(tmp_path, TINY))
    assert (tiny.tagged_counts("dog", "n"), tiny.uses("dog", "n")) == ([9, 4], 15)


@pytest.mark.parametrize("word", ["", " ", "dogg", "zzzzzz", "狗", "dog n", "\ud800", "dog\ndog"])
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


def test_an_antonym_belongs_to_one_lemma(senses):
    large = next(iter(senses.lemma_senses("large", "a")))
    assert [word for word, _ in senses.antonyms("large", large)] == ["small"]
    assert [word for word, _ in senses.antonyms("big", large)] == ["little"]


def test_ancestors_have_their_least_distance(wordnet):
    distances = wordnet.ancestors(wordnet.synsets("dog", "n")[0])
    assert distances[wordnet.synsets("animal", "n")[0]] == 2


def test_adjectives_lose_their_markers(wordnet):
    assert wordnet.synsets("outback", "a")[0].lemmas == ("outback", "remote")


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Turkey", ["turkey.n.02"]), ("John", []), ("Sam", []), ("Rosa", []), ("Paris", ["paris.n.01", "paris.n.04"])],
)
def test_a_name_has_only_capitalized_senses_and_a_person_s_has_none(senses, name, expected):
    assert list(map(senses.name, senses.name_senses(name))) == expected


def test_a_lemma_is_taken_as_it_stands(senses):
    assert not senses.lemma_senses("dogs", "n") and senses.senses("dogs", "n") == senses.lemma_senses("dog", "n")
    assert list(map(senses.category, senses.lemma_senses("crane", "n"))) == ["noun.artifact", "noun.animal"]


def test_a_degree_is_not_its_adjective(senses):
    assert not senses.senses("richer", "a") and not senses.senses("cheapest", "")


def test_an_adjective_has_an_attribute(senses):
    huge, tall = (next(iter(senses.lemma_senses(word, "a"))) for word in ("huge", "tall"))
    assert [senses.word(sense) for sense in (*senses.attributes(huge), *senses.attributes(tall))] == ["size", "stature"]


def test_another_copy_is_read_from_a_folder_or_a_zip(tmp_path):
    (tmp_path / "nltk/corpora").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "nltk/corpora/wordnet.zip", "w") as archive:
        for name, text in TINY.items():
            archive.writestr(f"wordnet/{name}", text)
    for kinds in (fa.wordnet(write(tmp_path, TINY)), fa.wordnet(tmp_path / "nltk")):
        assert (kinds.senses("doggen"), kinds.broader("hounds")) == (["dog.n.01", "dog.n.02"], ["animal.n.01"])
    with pytest.raises(fa.InputError, match="two copies"):
        fa.wordnet() | kinds


def test_a_missing_or_damaged_copy_says_so(tmp_path):
    with pytest.raises(fa.MissingDependencyError, match=r"data\.noun"):
        fa.wordnet(tmp_path)
    (tmp_path / "wordnet.zip").write_text("not a zip")
    with pytest.raises(fa.FormatError, match=r"wordnet\.zip"):
        fa.wordnet(tmp_path / "wordnet.zip")
    with pytest.raises(fa.FormatError, match="00000099"):
        fa.wordnet(write(tmp_path, TINY | {"index.noun": "dog n 1 0 1 0 00000099\n"}))


def test_the_packaged_copy_has_the_arrays_that_its_script_makes(tmp_path):
    made = read_arrays(write(tmp_path, TINY))
    with np.load(PACKAGED) as stored:
        assert {name: array.dtype for name, array in stored.items()} == {name: a.dtype for name, a in made.items()}
