"""Loading and saving spaces. The suffix picks the format."""

import functools
import importlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from featurealg.algebra.canonical import Negative
from featurealg.algebra.labels import Labels
from featurealg.algebra.space import Space, check_space, read_from
from featurealg.formats.archive import damage_reported
from featurealg.formats.files import PathLike, existing, split_suffix, writable
from featurealg.formats.guard import guarding
from featurealg.formats.label_files import LABEL_SUFFIXES, label_readers
from featurealg.formats.spelling import Reading, Repeats
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import FormatError, InputError

#: The module of each suffix. It has `read(path, reading)` and `write(space, path)`.
_FORMATS = {
    ".npz": "npz",
    ".sm": "dissect",
    ".vec": "word2vec",
    ".txt": "word2vec",
    ".mtx": "matrix_market",
    ".mm": "matrix_market",
    ".jsonl": "jsonl",
    ".gmt": "gmt",
    ".dat": "dat",
}
DATA = Path(__file__).parent.parent / "data"


def names_a_space(path: PathLike) -> bool:
    """Say whether a path has the suffix of a format of spaces."""
    return split_suffix(path)[1] in _FORMATS


def _format_of(path: PathLike) -> Any:
    _, suffix, compression = split_suffix(path)
    if suffix not in _FORMATS:
        raise FormatError(f"{path}: the suffix picks the format, so end the name with one of {', '.join(_FORMATS)}.")
    if suffix == ".npz" and compression:
        raise FormatError(f"{path}: an .npz is already an archive. Use it unpacked; save has compress=True.")
    return importlib.import_module(f"featurealg.formats.{_FORMATS[suffix]}")


def check_destination(path: PathLike) -> None:
    """Raise now if a space could not be saved at `path` after long work."""
    _format_of(path)
    writable(path)
    if split_suffix(path)[1] == ".txt":  # More likely a slip that would replace some text.
        raise FormatError(f"{path}: a space is read from .txt, but saved in that format as .vec.")


def load(path: PathLike, *, negative: Negative = "raise", repeats: Repeats = "raise") -> Space:
    """Read a space.

    Parameters
    ----------
    path : str or path
        Ends in `.npz`, `.sm`, `.vec` or `.txt`, `.mtx` or `.mm`, `.jsonl`, `.gmt` or `.dat`; all but the first may add
        `.gz`, `.bz2`, `.xz` or `.zst`.
    negative : {"raise", "clip", "split"}
        What to do with signed weights, as in `Space`.
    repeats : {"raise", "first"}
        What to do if a word has several lines in a `.vec`, `.txt` or `.jsonl`.
    """
    check_choice("value of repeats", repeats, ("raise", "first"))
    check_choice("value of negative", negative, ("raise", "clip", "split"))
    existing(path)
    reader = _format_of(path)
    with damage_reported(path):
        space: Space = reader.read(path, Reading(negative, repeats))
    return read_from(space, path)


def save(space: Space, path: PathLike, *, compress: bool = False) -> None:
    """Write a space, in the format that the suffix names. If that fails, an old file stays whole.

    Only `.npz` holds everything: any label, the recipe and the statistics. `scipy.sparse.load_npz` opens it
    too. `compress` makes an `.npz` smaller and slower; other formats are compressed by a suffix, as in `load`.
    """
    check_space(space)
    check_destination(path)
    _, suffix, compression = split_suffix(path)
    if suffix == ".npz":
        _format_of(path).write(space, path, compress)
    elif compress and not compression:
        raise FormatError(f"{path}: to compress this format, add a suffix such as .gz to the name.")
    elif 0 in space.shape:
        raise FormatError(f"{path}: this format cannot hold a space with no words or no features. Save it as .npz.")
    else:
        if suffix == ".sm":
            _check_label_files(space, path)
        _format_of(path).write(space, path)


def _check_label_files(space: Space, path: PathLike) -> None:
    """Raise if writing the labels beside `path` would destroy a file that is not its own, or relabel another matrix."""
    from featurealg.formats import dissect

    target = writable(path)
    for file, labels in dissect.changed_label_files(space, path).items():
        writable(file)
        if file.is_symlink() or (file.exists() and not target.exists()):
            raise InputError(
                f"{path}: its labels would replace {file}, which seems to belong to another matrix. "
                "Save under another name, or remove that file."
            )
        for other in label_readers(file):
            if other.resolve() != target and not _has_labels(other, file, labels):
                raise InputError(
                    f"{path}: its labels would go in {file}, and {other} would then be read with them. "
                    "Save under another name."
                )


def _has_labels(matrix: Path, file: Path, labels: Labels) -> bool:
    """Say whether a matrix would read the same if `file` held these labels."""
    from featurealg.formats import dissect, matrix_market

    with suppress(InputError), guarding(False):
        if _format_of(matrix) is not dissect and not matrix_market.reads_label_files(matrix):
            return True
        other = load(matrix, negative="clip")
        return labels == (other.words, other.features)[LABEL_SUFFIXES.index(split_suffix(file)[1])]
    return False


@functools.cache
def starter() -> Space:
    """Return the small English space inside the package: PPMI over lemmas of Wikipedia, CC BY-SA 3.0.

    Examples
    --------
    >>> "dog" in starter()
    True
    """
    return load(DATA / "starter.npz")
