import pickle
from pathlib import Path

import numpy as np
import pytest

import featurealg as fa
from featurealg.formats import archive
from featurealg.runtime.jit import compiling

STORED = Path(__file__).parents[1] / "stored"
WEIGHTS = {"dog": {"fur": 3, "bark": 1}, "pet": {"fur": 2, "bark": 1, "purr": 1}, "café": {"purr": 1, "milk": 4}}


def assert_same_hits(index, other, queries, measures=("bal_apinc", "neg_kl", "jaccard")):
    for measure in measures:
        for way in ("broader", "narrower"):
            with compiling("always"):  # Only the kernels read the stored postings.
                found, expected = (getattr(side, way)(queries, measure, k=3) for side in (index, other))
            assert found.words == expected.words
            np.testing.assert_array_equal(found.scores, expected.scores)


@pytest.mark.parametrize(
    "space",
    [
        fa.Space.from_dict(WEIGHTS),
        fa.Space.from_dict({"": ["a"], "a\nb\0": ["a", "\ud800"], "ÿ": [""], "none": []}),
        fa.Space([[1, 2, 0], [0, 3, 4]]),
        fa.compose_phrases(fa.Space.from_dict(WEIGHTS), ["dog pet", "pet café"], "tensor"),
        fa.Space(np.zeros((2, 2))),
        fa.Space(np.zeros((0, 0))),
    ],
)
def test_an_index_reads_back_whole(space, tmp_path):
    fa.Index(space).save(tmp_path / "index")
    loaded = fa.Index.load(tmp_path / "index")
    for index in (loaded, pickle.loads(pickle.dumps(loaded))):
        assert [index.space.row(word) for word in space] == list(range(len(space))) and "absent" not in index.space
        assert (index.space.words, index.space.features) == (space.words, space.features)
        assert (index.space.matrix != space.matrix).nnz == 0
        assert_same_hits(index, fa.Index(space), np.flatnonzero(space.support_sizes))


def test_a_counted_space_keeps_what_it_knows_and_is_mapped(tmp_path):
    index = fa.Index(fa.starter())
    index.save(tmp_path / "index")
    loaded = fa.Index.load(tmp_path / "index")
    assert loaded.space.recipe == index.space.recipe and not loaded.space.matrix.data.flags.owndata
    assert_same_hits(loaded, index, ["Dogs", *index.space.words[:100]], ("bal_apinc", "slqs"))
    loaded.save(tmp_path / "index")  # Over the file that it is mapped from.
    assert_same_hits(loaded, fa.Index.load(tmp_path / "index"), ["dog"])
    damaged = bytearray((tmp_path / "index").read_bytes())
    damaged[len(damaged) // 2] ^= 0x80
    (tmp_path / "damaged").write_bytes(damaged)
    with pytest.raises(fa.FormatError, match="fails its checksum"):
        fa.Index.load(tmp_path / "damaged")


@pytest.mark.parametrize("version", [1, 2])
def test_every_version_still_opens(version):
    index = fa.Index.load(STORED / f"index-{version}.index")
    assert index.broader("dog", "weeds_prec", k=1).words == [["pet"]]
    assert_same_hits(index, fa.Index(fa.Space.from_dict(WEIGHTS)), list(WEIGHTS), set(fa.MEASURES) - {"slqs"})


def test_swapped_sectors_are_refused(tmp_path):
    fa.Index(fa.Space(np.random.default_rng(0).random((40, 60)))).save(path := tmp_path / "index")
    sectors = np.frombuffer(whole := path.read_bytes(), np.uint8, len(whole) // 512 * 512).reshape(-1, 512)
    for at in range(5, len(sectors) - 1):
        order = [*range(at), at + 1, at, *range(at + 2, len(sectors))]
        if (swapped := sectors[order].tobytes() + whole[sectors.size :]) != whole:
            path.write_bytes(swapped)
            with pytest.raises(fa.FormatError):
                fa.Index.load(path)


@pytest.mark.parametrize("version", [1, 2])
def test_any_cut_flip_or_addition_is_refused(version, tmp_path):
    whole, path = (STORED / f"index-{version}.index").read_bytes(), tmp_path / "index"
    flipped = (whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :] for at in range(0, len(whole), 3))
    for damaged in (*flipped, *(whole[:at] for at in range(0, len(whole), 23)), whole[:-1], whole + b"\0"):
        path.write_bytes(damaged)
        with pytest.raises(fa.FormatError):
            fa.Index.load(path)


def test_other_files_are_named_for_what_they_are(tmp_path, monkeypatch):
    index = fa.Index(fa.Space.from_dict(WEIGHTS))
    with pytest.raises(fa.FormatError, match="not a stored index"):
        fa.Index.load(STORED / "space-1.npz")
    with pytest.raises(fa.FormatError, match="cannot be compressed"):
        index.save(tmp_path / "index.gz")
    with monkeypatch.context() as later:
        later.setitem(archive.VERSIONS, "index", 3)
        index.save(tmp_path / "index")
    with pytest.raises(fa.FormatError, match="upgrade"):
        fa.Index.load(tmp_path / "index")
    assert [path.name for path in tmp_path.iterdir()] == ["index"]
