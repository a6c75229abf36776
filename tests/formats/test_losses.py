"""What a table or a stored file could lose in silence."""

import numpy as np
import pytest

import featurealg as fa
from featurealg.formats.archive import save_archive


@pytest.mark.parametrize("name", ["pets.npz", "pets.mtx"])
def test_a_model_does_not_replace_a_space(pets, tmp_path, name):
    fa.save(pets, tmp_path / name)
    with pytest.raises(fa.FormatError, match="not a stored hypernym ranker, and would be lost"):
        save_archive(tmp_path / name, "hypernym ranker", {}, {})
    assert fa.load(tmp_path / name).words == pets.words


def test_a_space_replaces_only_a_space_or_what_is_damaged(pets, tmp_path):
    for _ in range(2):
        save_archive(path := tmp_path / "m.npz", "entailer", {}, {})
    with pytest.raises(fa.FormatError, match="would be lost"):
        fa.save(pets, path)
    path.write_bytes(path.read_bytes()[:-30])
    for _ in range(2):
        fa.save(pets, path)
    assert fa.load(path).words == pets.words


@pytest.mark.parametrize("text", ["item,tag\na,x\nb,x\n", "premise,hypothesis\na,x\nb,x\n"])
def test_a_join_does_not_replace_its_table(tmp_path, text):
    (path := tmp_path / "t.csv").write_text(text)
    space = fa.Space.from_long(path, *text.split()[0].split(","))
    for source in (space, space.T)[: 1 + text.startswith("item")]:
        with pytest.raises(fa.InputError, match="would be lost"):
            fa.join_to_file(path, source, threshold=1)
    assert path.read_text() == text
    assert [fa.join_to_file(tmp_path / "pairs.csv", space, threshold=1) for _ in range(2)] == [2, 2]


def test_a_list_of_tags_is_not_one_tag(tmp_path):
    (tmp_path / "tags.jsonl").write_text('{"item": 1, "tag": ["a", "b"]}\n')
    with pytest.raises(fa.FormatError, match="line 1: 'tag' is a list"):
        fa.Space.from_long(tmp_path / "tags.jsonl")


def test_a_flipped_bit_in_our_parquet_is_noticed(tmp_path):
    path, space = tmp_path / "cells.parquet", fa.Space(np.random.default_rng(0).random((30, 30)))
    space.to_long(path)
    stored = bytearray(path.read_bytes())
    stored[stored.index(space.matrix.data[400].tobytes())] ^= 1
    path.write_bytes(stored)
    with pytest.raises(fa.FormatError, match="damaged"):
        fa.Space.from_long(path, "row", "feature", "weight")
