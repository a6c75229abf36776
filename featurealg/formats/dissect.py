"""DISSECT's sparse format: `word feature weight` lines, with the labels in order in `.rows` and `.cols` files.

As in DISSECT, repeated entries are summed, and those files choose the words and features that are kept.
"""

import csv
import io
import itertools
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from featurealg.algebra.canonical import check_shape
from featurealg.algebra.labels import Labels
from featurealg.algebra.space import Space, owning_space
from featurealg.formats.files import PathLike, bad_line, filled_lines, line_blocks, write_texts
from featurealg.formats.guard import guarding
from featurealg.formats.label_files import LABEL_SUFFIXES, beside, find_beside, label_lines
from featurealg.formats.spelling import NUMBER, NUMBER_REMEDY, Reading, number_texts, rows_of, spelled
from featurealg.runtime.blocks import Array, map_blocks, slices, thread_count
from featurealg.runtime.errors import FeatureAlgWarning, FormatError

_BLOCK_BYTES = 2**20  # Small enough to be checked within the cache.
_BLOCKS_PER_TABLE = 96  # Many, as pandas sorts each table's labels anew.
_MOST_THREADS = 4  # Each holds a table's text, and several times its size while parsing.
# It shows pandas that there are three columns, and that labels such as 007 are not numbers.
_FIRST_LINE = b"word\tfeature\t0\n"
# Before 3.1, pandas misreads the last digits of a float unless it is asked not to.
_EXACT = {"float_precision": "round_trip"} if np.lib.NumpyVersion(pd.__version__) < "3.1.0" else {}


def _listed(lines: list[str], spaced: bool = False) -> list[str]:
    """Return the labels of a file. A count may follow each: after a tab, or after a space if labels have none."""
    end = re.compile(r"(?a) *\t" if spaced else r"(?a)\s")
    return list(dict.fromkeys(end.split(line, maxsplit=1)[0] for line in lines))


class _Axis:
    """The labels of one axis: those of its file if it has one, and otherwise as they first appear."""

    def __init__(self, path: PathLike, suffix: str) -> None:
        self.file = find_beside(path, suffix)
        self.positions: dict[str, int] = defaultdict(itertools.count().__next__)
        self.unlisted: list[str] = []

    def number(self, column: Any) -> Array:
        """Return the positions of a categorical column's labels."""
        codes, positions = column.codes, np.empty(len(column.categories), np.int32)
        appearing = pd.unique(codes)
        # Files that were joined have a byte-order mark at each seam.
        labels = [label.strip(" ").removeprefix("\ufeff") for label in column.categories[appearing].tolist()]
        positions[appearing] = list(map(self.positions.__getitem__, labels))
        return np.asarray(positions[codes])

    def arranged(self, numbers: Array) -> tuple[list[str], Array]:
        """Return the labels, and the entries' positions among them: -1 for a label that the file lacks."""
        if self.file is None:
            return list(self.positions), numbers
        listed = _listed(label_lines(self.file), any(" " in label for label in self.positions))
        places = dict(zip(listed, itertools.count()))
        self.unlisted = [label for label in self.positions if label not in places]
        return listed, np.array([places.get(label, -1) for label in self.positions], np.int32)[numbers]


def read(path: PathLike, reading: Reading) -> Space:
    axes = [_Axis(path, suffix) for suffix in LABEL_SUFFIXES]
    parts, entries = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))], 0
    for table in _tables(path):
        parts.append((axes[0].number(table[0]), axes[1].number(table[1]), table[2]))
        check_shape(len(axes[0].positions), entries := entries + len(table[2]))
    rows, columns, weights = map(np.concatenate, zip(*parts, strict=True))
    del parts
    (words, rows), (features, columns) = axes[0].arranged(rows), axes[1].arranged(columns)
    for axis in axes:
        if axis.unlisted:
            kept, cause = (rows >= 0) & (columns >= 0), f"{axis.file} does not list {axis.unlisted[0]!r}"
            if not kept.any():
                raise FormatError(f"{path}: no entry is left, as {cause}, among others. Correct or remove that file.")
            message = f"{path}: {entries - kept.sum():,} of {entries:,} entries were left out; {cause}."
            warnings.warn(message, FeatureAlgWarning, stacklevel=3)
            rows, columns, weights = rows[kept], columns[kept], weights[kept]
            break
    if not (words and features):
        raise FormatError(f"{path} is empty. Give a word, a feature and a weight on each line.")
    if not entries:
        message = f"{path} is empty, so every weight is 0. If it is cut off, copy it again."
        warnings.warn(message, FeatureAlgWarning, stacklevel=3)
    matrix = sparse.csr_array((weights, (rows, columns)), shape=(len(words), len(features)))
    return owning_space(matrix, words, features, reading.negative)


def _tables(path: PathLike) -> Iterator[tuple[Any, Any, Array]]:
    blocks, threads = line_blocks(path, _BLOCK_BYTES), min(thread_count(None), _MOST_THREADS)
    while batch := list(itertools.islice(blocks, threads * _BLOCKS_PER_TABLE)):
        shares = slices(len(batch), -(-len(batch) // threads))
        yield from map_blocks(lambda share: _table(path, batch[share]), shares, threads)


def _table(path: PathLike, blocks: list[tuple[int, bytes]]) -> tuple[Any, Any, Array]:
    texts = [block for _, block in blocks]
    # pandas is faster with one kind of separator.
    for separator in [r"\s+"] if any(b" " in text for text in texts) else ["\t", r"\s+"]:
        with suppress(ValueError):
            return _parsed(texts, separator)

    def lines() -> Iterator[tuple[int, bytes]]:
        return itertools.chain.from_iterable(itertools.starmap(filled_lines, blocks))

    if tabbed := all(b"\t" in line for _, line in lines()):  # Then labels may hold spaces.
        with suppress(ValueError):
            return _parsed((b"\n".join(map(bytes.strip, text.split(b"\n"))) for text in texts), "\t")
    # pandas does not say which line it could not read.
    for number, line in lines():
        fields = re.split(rb"[ \t]*\t[ \t]*" if tabbed else rb"[ \t]+", line)
        if len(fields) != 3:
            remedy = "Give a word, a feature and a weight. Labels cannot hold spaces, unless tabs separate all fields."
            raise bad_line(path, number, line, f"expected 3 fields, got {len(fields)}. {remedy}")
        if not re.fullmatch(NUMBER, fields[2]) or not np.isfinite(float(fields[2])):
            raise bad_line(
                path, number, line, f"the weight is not a finite number. {NUMBER_REMEDY} The format has no header."
            )
    raise ValueError("its lines are not a word, a feature and a weight")


def _parsed(texts: Iterable[bytes], separator: str) -> tuple[Any, Any, Array]:
    table = pd.read_csv(
        io.BytesIO(b"".join([_FIRST_LINE, *texts])),
        sep=separator,
        header=None,
        dtype={0: "category", 1: "category", 2: np.float64},
        quoting=csv.QUOTE_NONE,
        na_filter=False,
        low_memory=False,
        **_EXACT,
    )
    if not all(all(map(str.strip, table[at].cat.categories.tolist(), itertools.repeat(" "))) for at in (0, 1)):
        raise ValueError("a label is blank")
    return table[0].array[1:], table[1].array[1:], table[2].to_numpy()[1:]


def write(space: Space, path: PathLike) -> None:
    rule = "labels are not empty, and hold no white space, NUL or byte-order mark"
    words, features = (spelled(path, axis, r"(?a)^$|[\s\0\ufeff]", rule) for axis in (space.words, space.features))

    def entries() -> Iterator[str]:
        if not space.matrix.nnz:  # An empty file would look cut off.
            yield f"{words[0]}\t{features[0]}\t0\n"
        for word, (columns, weights) in zip(words, rows_of(space), strict=True):
            cells = zip(columns, number_texts(weights), strict=True)
            yield "".join([f"{word}\t{features[column]}\t{weight}\n" for column, weight in cells])

    texts: dict[PathLike, Iterable[str]] = {path: entries()}
    texts.update((file, ["\n".join(names), "\n"]) for file, names in changed_label_files(space, path).items())
    write_texts(texts)


def changed_label_files(space: Space, path: PathLike) -> dict[Path, Labels]:
    """Return the label files that a save must write. One that is right already stays, with any counts in it."""

    def is_right(file: Path, labels: Labels) -> bool:
        with suppress(FormatError), guarding(False):
            return file.is_file() and labels == _listed(label_lines(file, warn_if_cut=False))
        return False

    axes = zip(LABEL_SUFFIXES, (space.words, space.features), strict=True)
    return {beside(path, suffix): labels for suffix, labels in axes if not is_right(beside(path, suffix), labels)}
