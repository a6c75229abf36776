import contextlib
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import featurealg as fa
from featurealg.formats import archive

STORED = Path(__file__).parent.parent / "stored" / "space-1.npz"
DENSE = [[0, 2, 0, 1], [3, 0, 0, 0]]


def rewritten(tmp_path, header=(), **changes):
    with np.load(STORED) as stored:
        arrays = dict(stored)
    text = json.dumps(json.loads(arrays["featurealg"].tobytes()) | dict(header))
    arrays |= {name: change(arrays[name]) for name, change in changes.items()}
    np.savez(tmp_path / "bad.npz", **arrays | {"featurealg": np.frombuffer(text.encode(), np.uint8)})
    return tmp_path / "bad.npz"


def test_a_version_1_space_opens():
    """It is the PPMI of "Dogs bark. Cats purr. Dogs chase cats. Café dogs bark."."""
    space = fa.load(STORED)
    assert list(space.words) == list(space.features) == ["dog", "bark", "cat", "café", "chase", "purr"]
    assert space.recipe == fa.Recipe("words", "en", 2, 1, ("ppmi",), spelling=1)
    assert space.statistics.frequency.tolist() == [3, 2, 2, 1, 1, 1]
    assert space.matrix[2, 5] == pytest.approx(np.log(16 / 3))


@pytest.mark.parametrize("compress", [False, True])
def test_everything_is_kept_and_scipy_opens_it(tmp_path, compress):
    space = fa.load(STORED)
    fa.save(space, tmp_path / "space.npz", compress=compress)
    again = fa.load(tmp_path / "space.npz")
    assert (again.recipe, again.words, again.features) == (space.recipe, space.words, space.features)
    np.testing.assert_equal(vars(again.statistics), vars(space.statistics))
    assert np.array_equal(sparse.load_npz(tmp_path / "space.npz").toarray(), space.matrix.toarray())


def test_composed_phrases_keep_the_entropies_of_their_columns(tmp_path):
    phrases = fa.compose_phrases(fa.load(STORED), ["dog bark", "cat chase"], "add")
    fa.save(phrases, tmp_path / "phrases.npz")
    again = fa.load(tmp_path / "phrases.npz")
    assert again.statistics is None
    assert fa.score(again[0], again[1], "slqs") == fa.score(phrases[0], phrases[1], "slqs")


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_array])
def test_the_bare_arrays_that_hyperwords_writes(tmp_path, kind):
    m = kind(np.array(DENSE, np.float32))
    np.savez_compressed(tmp_path / "pmi.npz", data=m.data, indices=m.indices, indptr=m.indptr, shape=m.shape)
    (tmp_path / "pmi.words.vocab").write_text("cat\ndog\n")
    space = fa.load(tmp_path / "pmi.npz")
    assert (space.matrix.toarray().tolist(), space.words, space.features.named) == (DENSE, ["cat", "dog"], False)


def test_no_flipped_bit_in_the_directory_gives_other_data(tmp_path):
    fa.save(fa.Space(DENSE, ["a", "b"]), tmp_path / "space.npz")
    whole = (tmp_path / "space.npz").read_bytes()
    for at in range(whole.index(b"PK\x01\x02"), len(whole)):
        (tmp_path / "space.npz").write_bytes(whole[:at] + bytes([whole[at] ^ 64]) + whole[at + 1 :])
        with contextlib.suppress(fa.InputError):
            space = fa.load(tmp_path / "space.npz")
            assert (space.matrix.toarray().tolist(), space.words) == (DENSE, ["a", "b"])


def test_the_labels_of_a_tensor_product_are_not_spelled_out(tmp_path, pets):
    wide = fa.compose_phrases(pets, [" ".join(["dog"] * 4 + ["car"] * 10)], "tensor")
    fa.save(wide, tmp_path / "wide.npz")
    again = fa.load(tmp_path / "wide.npz")
    assert again.shape[1] == 6**14
    assert again.features == wide.features
    assert again[0].support == wide[0].support


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia"])
@pytest.mark.parametrize("kind", ["array", "matrix"])
def test_plain_scipy_files(tmp_path, layout, kind):
    sparse.save_npz(tmp_path / "plain.npz", getattr(sparse, f"{layout}_{kind}")(np.array(DENSE, np.int8)))
    space = fa.load(tmp_path / "plain.npz")
    assert (space.matrix.toarray().tolist(), list(space.words)) == (DENSE, ["0", "1"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"indices": lambda indices: indices + 1}, "indices must be <"),
        ({"indices": lambda indices: indices - 1}, "indices must be >="),
        ({"indices": lambda indices: indices.astype(np.int64) + 2**32}, "indices must be <"),
        ({"indices": lambda indices: indices + 0.5}, "not integers"),
        ({"indptr": lambda indptr: indptr[::-1]}, "do not account"),
        ({"indptr": lambda indptr: indptr * (indptr < indptr[-1])}, "do not account"),
        ({"data": lambda data: data[:-1]}, "do not account"),
        ({"data": lambda data: data * np.nan}, "must be finite"),
        ({"data": lambda data: data.astype(object)}, "pickled"),
        ({"shape": lambda _: [10**12, 6]}, "past the limit"),
        ({"entropy": lambda entropy: entropy[1:]}, "entropy does not fit"),
        ({"header": {"version": 2}}, "newer release"),
        ({"header": {"kind": "entailer"}}, "holds an entailer, not a space"),
        ({"header": {"words": list("aabcde")}}, "'a' is repeated"),
        ({"header": {"words": ["a"]}}, "there are 1 words"),
    ],
)
def test_damage_is_a_value_error_that_names_the_file(tmp_path, changes, message):
    with pytest.raises(ValueError, match=rf"bad\.npz.*{message}"):
        fa.load(rewritten(tmp_path, **changes))


@pytest.mark.parametrize(
    "arrays",
    [
        {"format": "csc", "data": [1], "indices": [2], "indptr": [0, 1, 1]},
        {"format": "csc", "data": np.zeros(0), "indices": np.zeros(0, int), "indptr": [0, 10**9, 0]},
        {"format": "coo", "data": [1], "row": [0], "col": [2]},
        {"format": "coo", "data": [1], "row": [0.5], "col": [1]},
        {"format": "pickle", "data": [1]},
        {"arr_0": DENSE},
    ],
)
def test_damage_in_other_layouts(tmp_path, arrays):
    np.savez(tmp_path / "bad.npz", shape=(2, 2), **arrays)
    with pytest.raises(fa.FormatError, match=r"bad\.npz"):
        fa.load(tmp_path / "bad.npz")


def test_an_archive_cut_anywhere_is_refused(tmp_path):
    whole = STORED.read_bytes()
    for length in range(0, len(whole), 23):
        (tmp_path / "cut.npz").write_bytes(whole[:length])
        with pytest.raises(fa.FormatError, match=r"cut\.npz is cut off"):
            fa.load(tmp_path / "cut.npz")


def test_sizes_are_checked_before_memory_is_asked_for(tmp_path, monkeypatch):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**13,)})
    with zipfile.ZipFile(tmp_path / "boast.npz", "w") as boast:
        boast.writestr("data.npy", header.getvalue())
    with pytest.raises(fa.FormatError, match="not the size that it claims"):
        fa.load(tmp_path / "boast.npz")
    monkeypatch.setattr(archive, "MAX_ARCHIVE_BYTES", 100)
    with pytest.raises(fa.LimitError, match="unpacked bytes"):
        fa.load(STORED)
