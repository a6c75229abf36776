"""What holds for every format of spaces."""

import contextlib
import errno
import os
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from xopen import xopen

import featurealg as fa
from tests.generate import ANY_FLOAT, TIED, matrices, widened

TEXT = [".sm", ".vec", ".mtx", ".jsonl"]
ALL = [".npz", *TEXT]
ODD = [
    "",
    " ",
    "a b",
    "a ",
    "null",
    "nan",
    "NA",
    "1",
    "007",
    "1 2",
    "#",
    "%",
    '"',
    "'",
    "\\",
    "=1",
    "a\tb",
    "a\nb",
    "\r",
]
ODD += [
    "\0",
    "a\0",
    "\ufeffa",
    "\xa0",
    "\x85",
    "\u2028",
    "\x1c",
    "\x1a",
    "\f",
    "狗",
    "🐕",
    "\ud83d\udc15",
    "id",
    "True",
]

pytestmark = pytest.mark.filterwarnings("ignore:.*no names for features")


def assert_same(loaded, space, suffix):
    assert list(loaded.words) == list(space.words)
    assert suffix == ".vec" or list(loaded.features) == list(space.features)
    assert np.array_equal(loaded.matrix.toarray(), space.matrix.toarray())


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("suffix", ALL)
@settings(max_examples=15)
@given(matrix=matrices(st.integers(1, 4), weights=(TIED, ANY_FLOAT)), named=st.booleans())
def test_every_bit_of_every_weight_survives_with_empty_rows_and_columns(tmp_path, suffix, matrix, named):
    space = fa.Space(matrix, *([f"w{-at}" for at in range(n)] for n in matrix.shape if named))
    fa.save(space, tmp_path / f"space{suffix}")
    assert_same(fa.load(tmp_path / f"space{suffix}"), space, suffix)


@pytest.mark.parametrize("suffix", TEXT)
@pytest.mark.parametrize("compression", [".gz", ".bz2", ".xz", ".zst"])
def test_compressed_files_are_compressed_and_known_to_be_cut_off(tmp_path, pets, suffix, compression):
    plain, packed = tmp_path / f"plain.v2{suffix}", tmp_path / f"packed.v2{suffix}{compression}"
    fa.save(pets, plain)
    fa.save(pets, packed)
    with xopen(packed, "rb", threads=0) as stream:
        assert stream.read() == plain.read_bytes() != packed.read_bytes()
    assert_same(fa.load(packed), pets, suffix)
    packed.write_bytes(packed.read_bytes()[:-9])
    with pytest.raises(fa.FormatError, match=rf"{packed.name} is cut off"):
        fa.load(packed)


@given(labels=st.lists(st.text() | st.sampled_from(ODD), min_size=1, max_size=4, unique=True))
def test_any_label_survives_our_own_format(tmp_path, labels):
    space = fa.Space(np.eye(len(labels)), labels, labels[::-1])
    fa.save(space, tmp_path / "space.npz")
    assert_same(fa.load(tmp_path / "space.npz"), space, ".npz")


@pytest.mark.parametrize(
    ("suffix", "refused"),
    [
        (".sm", {"", " ", "a b", "a ", "1 2", "a\tb", "a\nb", "\r", "\0", "a\0", "\ufeffa", "\f"}),
        (".vec", {"", " ", "a ", "a\nb", "\r", "\0", "a\0", "\f"}),
        (".mtx", set()),
        (".jsonl", set()),
    ],
)
def test_a_label_survives_or_is_refused_with_nothing_written(tmp_path, suffix, refused):
    for at, label in enumerate(ODD):
        (folder := tmp_path / str(at)).mkdir()
        space, path = fa.Space([[1, 2], [0, 3]], [label, "z"], [label, "y"]), folder / f"space{suffix}"
        if label in refused or label == "\ud83d\udc15":
            with pytest.raises(fa.FormatError, match=re.escape(f"cannot hold the label {label!r}")):
                fa.save(space, path)
            assert not contents(folder)
        else:
            fa.save(space, path)
            assert_same(fa.load(path), space, suffix)


@pytest.mark.parametrize("suffix", TEXT)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\n\n \n"),
        lambda text: text.replace("\n", " \n").rstrip("\n"),
        lambda text: "\n" + text.rstrip(),
    ],
)
def test_editors_change_nothing(tmp_path, pets, suffix, resave):
    fa.save(pets, tmp_path / f"space{suffix}")
    for file in tmp_path.iterdir():
        file.write_bytes(resave(file.read_text()).encode())
    assert_same(fa.load(tmp_path / f"space{suffix}"), pets, suffix)


@pytest.mark.parametrize("suffix", TEXT)
@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_other_encodings_are_named(tmp_path, suffix, encoding):
    (tmp_path / f"space{suffix}").write_text("café a 1\n", encoding)
    with pytest.raises(fa.FormatError, match=r"space.*Save it as UTF-8"):
        fa.load(tmp_path / f"space{suffix}")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("signed.sm", "0 a 1\n0 b -2\n"),
        ("signed.vec", "king 1 -2\n"),
        ("signed.mtx", "%%MatrixMarket matrix array real general\n1 2\n1\n-2\n"),
        ("signed.jsonl", '{"a": 1, "b": -2}\n'),
        ("signed.npz", None),
    ],
)
def test_signed_weights_are_refused_clipped_or_split(tmp_path, name, text):
    path = tmp_path / name
    path.write_text(text) if text else sparse.save_npz(path, sparse.csr_array([[1, -2]]))
    with pytest.raises(fa.NegativeWeightError, match=rf"{name}: row .* column 1 is -2.*clip"):
        fa.load(path)
    assert fa.load(path, negative="clip").matrix.toarray().tolist() == [[1, 0]]
    assert fa.load(path, negative="split").matrix.toarray().tolist() == [[1, 0, 0, 2]]


@pytest.mark.parametrize("suffix", ALL)
@pytest.mark.filterwarnings("ignore:.*entries were left out")
@settings(max_examples=30)
@given(data=st.data())
def test_a_damaged_file_loads_or_raises_an_error_that_names_it(tmp_path, pets, suffix, data):
    path = tmp_path / f"space{suffix}"
    fa.save(pets, path)
    whole = path.read_bytes()
    at = data.draw(st.integers(0, len(whole) - 1))
    path.write_bytes(
        whole[:at] + data.draw(st.sampled_from([b"", b"\0", b"9", b" ", b"\n", b"\xff"])) + whole[at + 1 :]
    )
    try:
        loaded = fa.load(path)
    except fa.InputError as error:
        assert str(path) in str(error)
    else:
        loaded.matrix.copy().check_format(full_check=True)
        if suffix == ".npz":
            assert_same(loaded, pets, suffix)


@contextlib.contextmanager
def disk_with_room_for(size):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("suffix", [*ALL, ".sm.gz", ".mtx.xz", ".vec.zst"])
@pytest.mark.parametrize("size", [20, 150])
def test_a_full_disk_leaves_the_old_files_whole(tmp_path, pets, suffix, size):
    fa.save(pets, tmp_path / f"space{suffix}")
    before, large = contents(tmp_path), fa.Space(np.random.default_rng(0).random((size, size)))
    with pytest.raises(OSError, match=f"space{suffix}") as caught, disk_with_room_for(2000):
        fa.save(large, tmp_path / f"space{suffix}")
    assert caught.value.errno == errno.EFBIG
    assert contents(tmp_path) == before


def test_a_disk_that_fills_at_the_last_of_three_files_leaves_all_three(tmp_path, pets):
    fa.save(pets, tmp_path / "space.sm")
    before = contents(tmp_path)
    with pytest.raises(OSError, match=r"space\.cols"), disk_with_room_for(2000):
        fa.save(fa.Space([[1, 0]], ["a"], ["b", "c" * 3000]), tmp_path / "space.sm")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("suffix", ALL)
def test_ctrl_c_leaves_no_partial_output(tmp_path, pets, suffix, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fa.save(pets, tmp_path / f"space{suffix}")
    assert not contents(tmp_path)


def test_saving_follows_a_link_and_keeps_the_permissions(tmp_path, pets):
    (tmp_path / "real.npz").touch(0o600)
    (tmp_path / "link.npz").symlink_to("real.npz")
    fa.save(pets, tmp_path / "link.npz")
    assert_same(fa.load(tmp_path / "real.npz"), pets, ".npz")
    assert (tmp_path / "real.npz").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("suffix", ALL)
def test_a_space_too_wide_to_spell_out_is_saved_sparsely_or_refused(tmp_path, suffix):
    space, path = fa.Space(widened([[1, 2]], 10**12)), tmp_path / f"wide{suffix}"
    if suffix in (".npz", ".mtx"):
        fa.save(space, path)
        assert (fa.load(path).shape, fa.load(path).matrix.indices.tolist()) == ((1, 10**12), [0, 5 * 10**11])
    else:
        with pytest.raises(fa.LimitError, match=r"wide.*npz"):
            fa.save(space, path)
        assert not contents(tmp_path)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("space.csv", {}, r"end the name with one of \.npz, \.sm"),
        ("space", {}, "the suffix picks the format"),
        ("space.npz.gz", {}, "already an archive"),
        ("space.sm", {"compress": True}, r"add a suffix such as \.gz"),
        ("nowhere/space.npz", {}, "does not exist"),
    ],
)
def test_bad_destinations(tmp_path, pets, name, options, message):
    with pytest.raises(fa.FeatureAlgError, match=message):
        fa.save(pets, tmp_path / name, **options)


@pytest.mark.parametrize("suffix", ALL)
def test_missing_and_empty_files_and_folders(tmp_path, suffix):
    path = tmp_path / f"space{suffix}"
    with pytest.raises(FileNotFoundError, match="no such file"):
        fa.load(path)
    path.touch()
    with pytest.raises(fa.FormatError, match=path.name):
        fa.load(path)
    with pytest.raises(fa.InputError, match="is a folder"):
        fa.load(tmp_path)
