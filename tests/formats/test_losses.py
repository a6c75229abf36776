"""What a long table or a stored index could lose in silence."""

import numpy as np
import pytest

import featurealg as fa


def test_an_index_does_not_replace_another_kind_of_file(pets, tmp_path):
    fa.save(pets, tmp_path / "pets.npz")
    with pytest.raises(fa.FormatError, match="would be lost"):
        fa.Index(pets).save(tmp_path / "pets.npz")
    assert fa.load(tmp_path / "pets.npz").words == pets.words


@pytest.mark.parametrize("name", [None, "pets.csv", "pets.parquet"])
def test_an_unused_column_of_weights_is_named(pets, tmp_path, name):
    table = pets.to_long() if name is None else pets.to_long(tmp_path / name) or tmp_path / name
    with pytest.warns(fa.FeatureAlgWarning, match="'weight' is not used"):
        assert fa.Space.from_long(table, "row", "feature").matrix.max() == 1


def test_a_list_of_tags_is_not_one_tag(tmp_path):
    (tmp_path / "tags.jsonl").write_text('{"item": 1, "tag": ["a", "b"]}\n')
    with pytest.raises(fa.FormatError, match="line 1: the tag is a list"):
        fa.Space.from_long(tmp_path / "tags.jsonl")


def test_a_flipped_bit_in_our_parquet_is_noticed(tmp_path):
    path, space = tmp_path / "cells.parquet", fa.Space(np.random.default_rng(0).random((30, 30)))
    space.to_long(path)
    stored = bytearray(path.read_bytes())
    stored[stored.index(space.matrix.data[400].tobytes())] ^= 1
    path.write_bytes(stored)
    with pytest.raises(fa.FormatError, match="damaged"):
        fa.Space.from_long(path, "row", "feature", "weight")
