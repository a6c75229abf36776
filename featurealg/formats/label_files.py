"""The files beside a matrix that list its labels. Matrices that differ only in their suffix share them."""

from collections.abc import Iterator
from pathlib import Path

from featurealg.formats.files import COMPRESSIONS, PathLike, filled_lines, line_blocks, split_suffix

#: For the words and for the features.
LABEL_SUFFIXES = (".rows", ".cols")
_MATRIX_SUFFIXES = (".sm", ".mtx", ".mm")


def beside(path: PathLike, suffix: str) -> Path:
    """Return the name of a matrix's file of labels, compressed as the matrix is."""
    stem, _, compression = split_suffix(path)
    return Path(f"{stem}{suffix}{compression}").expanduser()


def _names(path: PathLike, suffix: str) -> list[Path]:
    stem = split_suffix(path)[0].expanduser()
    return [beside(path, suffix), *(Path(f"{stem}{suffix}{compression}") for compression in ("", *COMPRESSIONS))]


def find_beside(path: PathLike, suffix: str) -> Path | None:
    """Return a matrix's file of labels, compressed or not, if it has one."""
    return next(filter(Path.is_file, _names(path, suffix)), None)


def label_lines(file: Path, *, warn_if_cut: bool = True) -> list[str]:
    """Return the lines of a file of labels that are not blank."""
    return [line.decode() for block in line_blocks(file, warn_if_cut=warn_if_cut) for _, line in filled_lines(*block)]


def labels_beside(path: PathLike, suffix: str) -> list[str] | None:
    """Return the lines of a matrix's file of labels, if it has one."""
    file = find_beside(path, suffix)
    return label_lines(file) if file else None


def label_readers(file: Path) -> Iterator[Path]:
    """Yield the matrices that would find this file of labels, if it were there."""
    stem, suffix, _ = split_suffix(file)
    for other in file.parent.iterdir():
        if other.name.startswith(stem.name) and other.is_file():
            other_stem, kind, _ = split_suffix(other)
            found = next((name for name in _names(other, suffix) if name == file or name.is_file()), None)
            if other_stem == stem and kind in _MATRIX_SUFFIXES and found == file:
                yield other
