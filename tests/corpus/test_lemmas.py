import pytest

import featurealg as fa
from featurealg.algebra.space import fingerprint
from featurealg.corpus.counting import count_source
from featurealg.corpus.lemmas import Spelling
from featurealg.corpus.windows import Windows


@pytest.fixture
def corpus(tmp_path):
    def written(text):
        (path := tmp_path / "text.txt").write_text(text, "utf-8")
        return path

    return written


@pytest.mark.parametrize(
    ("language", "forms", "lemmas"),
    [
        ("en", "playing singing growing developed Thinking gone", "play sing grow develop think go"),
        ("en", "wives cancelled lenses fantasies swore playing's", "wife cancel lens fantasy swear play"),
        ("en", "greed weed opera Wales unmarried torus", "greed weed opera wales unmarried torus"),
        ("en", "bees staring hoping troops States mice", "bee stare hope troop state mouse"),
        ("de", "Vögel Bäume Fische Spiele spiele VÖGEL Die", "vogel baum fisch spiel spielen vogel der"),
        (None, "ani\xadmal İstanbul left\u200eright \ufeffdog", "animal istanbul leftright dog"),
    ],
)
def test_words_are_counted_and_found_under_their_lemmas(corpus, language, forms, lemmas):
    space = fa.count(corpus(forms), min_count=1, lemmatize=language)
    assert set(space.words) == set(lemmas.split())
    assert fa.read_phrase(space, forms) == lemmas.split()


def test_a_german_noun_is_told_from_a_verb_by_its_capital_and_found_without_it(corpus):
    space = fa.count(corpus("Fische fischen. Vögel auf Bäumen bäumen"), min_count=1, lemmatize="de")
    assert fa.read_phrase(space, "Fischen fischen Bäumen vögel") == ["fisch", "fischen", "baum", "vogel"]


def test_a_space_of_the_first_spelling_finds_the_rows_that_it_counted(corpus, tmp_path):
    path = corpus("Dogs play. Playing dogs grow in İzmir")
    fa.save(count_source(Windows(Spelling("en", 1), 5), path, 1), tmp_path / "old.npz")
    space = fa.load(tmp_path / "old.npz")
    assert fa.read_phrase(space, "playing plays İzmir growing") == ["playe", "play", "i\u0307zmir", "grow"]
    assert fa.count_phrases(path, ["playing dogs"], space).words == ["playe dog"]


def test_the_starter_shows_real_words_and_keeps_its_rows(corpus):
    starter = fa.starter()
    for labels in (starter.words, starter.features):
        assert not {"playe", "singe", "growe", "develope", "preferr", "modell", "wive"} & set(labels)
    assert fa.read_phrase(starter, "Playing playe cancelling ani\xadmals") == ["playing"] * 2 + ["cancelled", "animal"]
    holistic = fa.count_phrases(corpus("a dog playing outside"), ["dog"], starter)
    assert set(holistic["dog"].support.labels) == {"a", "playing", "outside"}


def test_models_know_the_starter_and_its_parts_by_the_labels_that_were_counted():
    starter = fa.starter()
    assert fingerprint(starter) == "2cfb383950b1e0eac1ed7488368fd29e66c949cd0498388a50b45787df803fc2"
    part = starter.select(["playing", "dog"], ["singing", "bark"])
    assert fingerprint(part) == fingerprint(fa.Space(part.matrix, ["playe", "dog"], ["singe", "bark"]))
