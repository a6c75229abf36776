import pytest

from featurealg.english.morphology import base_form, base_forms, degree


@pytest.mark.parametrize(
    ("word", "pos", "bases"),
    [
        ("geese", "n", ["goose"]),
        ("churches", "n", ["church"]),
        ("saw", "v", ["saw", "see"]),
        ("s", "v", []),
        ("boss", "n", ["boss"]),
        ("pass", "n", ["pass"]),
        ("us", "n", ["us"]),
        ("gave up", "v", ["give up"]),
    ],
)
def test_base_forms(word, pos, bases):
    assert base_forms(word, pos) == bases


@pytest.mark.parametrize(
    ("pos", "forms"),
    [
        ("v", "hopping>hop hoping>hope used>use visited>visit lying>lie found>find is>be blicked>blick wugging>wug"),
        ("n", "species>species news>news leaves>leaf cookies>cookie buses>bus wugs>wug zorbies>zorby boss>boss"),
    ],
)
def test_the_one_base_of_an_inflected_word(pos, forms):
    expected = dict(form.split(">") for form in forms.split())
    assert {form: base_form(form, pos) for form in expected} == expected


def test_degrees():
    assert [degree(word) for word in ("Bigger", "happiest")] == [("big", "comparative"), ("happy", "superlative")]
    assert [degree(word) for word in ("rich", "number", "owner", "modest", "other")] == [None] * 5
