import json

import pytest

import featurealg as fa
from featurealg.formats.spaces import DATA


def test_the_starter_answers_out_of_the_box(run):
    status, out, err = run("hypernyms", "salmon", "-k", "3")
    assert (status, err) == (0, "")
    title, first, *_ = out.splitlines()
    assert title.startswith("salmon is a kind of") and first.startswith("fish") and "patterns" in first


def test_the_data_for_it_stays_small():
    names = ("hypernyms.npz", "hypernym-weights.json", "relations.npz")
    assert sum((DATA / name).stat().st_size for name in names) < 4e6
    assert all(name in (DATA / "NOTICE").read_text() for name in names)


@pytest.fixture
def own(pets, tmp_path):
    patterns = fa.Space.from_dict({"dog": {"animal": 2}})
    fa.save(pets, tmp_path / "pets.npz")
    fa.save(patterns, tmp_path / "patterns.npz")
    fa.HypernymRanker(pets, patterns).save(tmp_path / "ranker.npz")
    return ["--space", tmp_path / "pets.npz"]


@pytest.mark.parametrize("source", ["patterns", "ranker"])
def test_ones_own_words_get_answers_guesses_or_none(run, own, tmp_path, source):
    own += [f"--{source}", tmp_path / f"{source}.npz"]
    dog, cat, car = run("hypernyms", "dog", "cat", "car", *own).out.split("\n\n")
    assert "patterns 2" in dog and "a guess; like dog" in cat and "no answer" in car
    (result,) = json.loads(run("hypernyms", "animal", "--narrower", "--json", *own).out)["results"]
    guesses = {hit["word"]: hit["guess"] for hit in result["hits"]}
    assert result["hits"][0]["word"] == "dog" and not guesses["dog"] and guesses["cat"]


def test_a_space_alone_is_not_enough(run, own):
    assert "--patterns" in run("hypernyms", "dog", *own).err
