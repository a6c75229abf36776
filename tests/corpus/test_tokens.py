import itertools

import pytest

import featurealg as fa

COMPOSED, DECOMPOSED = "caf\xe9", "cafe\u0301"


@pytest.mark.parametrize(("label", "typed"), list(itertools.product([COMPOSED, DECOMPOSED], repeat=2)))
def test_a_word_is_found_however_its_accents_and_spaces_were_saved(label, typed):
    space = fa.Space([[1, 3], [1, 0]], [label, f"small {label}"])
    assert fa.score_pairs(space, [(typed, f"small\xa0{typed}")], "weeds_prec").tolist() == [0.25]


def test_labels_that_differ_only_in_how_an_accent_is_saved_stay_apart():
    space = fa.Space([[1], [2]], [COMPOSED, DECOMPOSED])
    assert fa.read_phrase(space, f"{DECOMPOSED} {COMPOSED}") == [DECOMPOSED, COMPOSED]


@pytest.mark.parametrize("text", ["C++", "C#", "(C++)", ".NET", "$5", "5%", "AT&T", "A-", "A*", "-5", "2.5"])
def test_a_symbol_is_not_dropped_from_a_typed_word(text):
    with pytest.raises(fa.UnknownWordError):
        fa.score_pairs(fa.starter(), [(text, "dog")], compose="add")


def test_punctuation_is_dropped():
    assert fa.read_phrase(fa.starter(), '"Dogs," (cats) *bark* well-known...') == ["dog", "cat", "bark", "well", "know"]
