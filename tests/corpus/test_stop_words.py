"""What `broader` leaves out by default."""

import numpy as np
import pytest

import featurealg as fa

KINDS = {"animal": ["dog", "cat", "goat"], "tool": ["saw", "drill", "spade"]}


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    """Each noun has a few contexts, its kind has all of those, and "the" and "stuff" have every context."""
    random, lines = np.random.default_rng(0), []
    for kind, nouns in KINDS.items():
        for noun in nouns:
            for context in (noun + letter + other for letter in "abcde" for other in "xyz"):
                lines += [f"{word} {context}" for word in (noun, kind, "the", "stuff")] * random.integers(1, 3)
    lines += [f"the {kind}" for kind in KINDS] * 500 + [f"{word} {word}{word}" for word in ("of", "and")]
    (path := tmp_path_factory.mktemp("corpus") / "text.txt").write_text("\n".join(lines))
    return fa.count(path, window=1, min_count=1)


def test_words_that_contain_everything_are_left_out_and_named(counted):
    index = fa.Index(counted)
    hits = index.broader(["dog", "saw"], "weeds_prec", k=2)
    assert hits.skipped == ("the", "stuff") and [words[0] for words in hits.words] == list(KINDS)
    assert not {"the", "stuff"} & set(hits.words[0]) and "Left out 2 frequent words" in repr(hits)
    for kept in (
        index.broader("dog", "weeds_prec", k=3, skip_frequent=0),
        index.broader("dog", "weeds_prec", k=3, candidates=counted.words),
        fa.Index(fa.Space(counted.matrix, counted.words)).broader("dog", "weeds_prec", k=3),
    ):
        assert set(kept.words[0]) == {"animal", "the", "stuff"} and not kept.skipped
    assert not index.narrower("the").skipped


def test_a_pruned_space_loses_nothing():
    assert not fa.Index(fa.starter()).broader("dog").skipped


def test_the_command_says_what_it_left_out(run, counted, tmp_path):
    fa.save(counted, path := tmp_path / "space.npz")
    outcome = run("broader", "dog", "--space", path, "--json")
    assert outcome.json["skipped"] == ["the", "stuff"] and "'the', 'stuff'. --skip-frequent 0" in outcome.err
    assert not run("broader", "dog", "--space", path, "--skip-frequent", 0).err
