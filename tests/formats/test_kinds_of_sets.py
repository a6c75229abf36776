import pytest

import featurealg as fa
from featurealg.cli.options import open_sets


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("t.txt", "item\ttag\ntea\tmilk\n", ["tea"]),
        ("t.txt", "1\t10\n1\t11\n", ["1"]),
        ("t.txt", "tea 0.5 1\n", ["tea"]),
        ("t.txt", "1 2\ntea 0.5 1\n", ["tea"]),
        ("t.jsonl", '{"item": "tea", "tag": "milk"}\n', ["tea"]),
        ("t.jsonl", '{"item": 7, "tag": 8}\n', ["7"]),
        ("t.jsonl", '{"id": "tea", "vector": {"milk": 1}}\n', ["tea"]),
        ("t.jsonl", '{"milk": 1}\n', ["0"]),
        ("t.dat", "item,tag\ntea,milk\n", ["tea"]),
        ("t.hpoa", "item\ttag\ntea\tmilk\n", ["tea"]),
    ],
)
def test_a_long_table_is_told_from_a_space_of_the_same_suffix(tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    assert open_sets(tmp_path / name).words == words


def test_options_for_a_table_are_refused_for_a_space(tmp_path, pets):
    fa.save(pets, tmp_path / "pets.npz")
    with pytest.raises(fa.InputError, match="--where is for a long table"):
        open_sets(tmp_path / "pets.npz", where=["a=b"])
