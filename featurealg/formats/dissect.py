"""DISSECT's sparse format: `word feature weight` lines, with the labels in order in `.rows` and `.cols` files.

As in DISSECT, repeated entries are summed, and those files choose the words and features that are kept.
"""

import csv
import io
import itertools
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from featurealg.algebra.canonical import Negative, check_shape
from featurealg.algebra.space import Space, owning_space
from featurealg.formats.files import PathLike, bad_line, filled_lines, line_blocks, write_texts
from featurealg.formats.spelling import NUMBER, NUMBER_REMEDY, beside, find_beside, number_texts, rows_of, spelled
from featurealg.runtime.blocks import Array, map_blocks, slices, thread_count
from featurealg.runtime.errors import FeatureAlgWarning, FormatError

_BLOCK_BYTES = 2**20  # Small enough to be checked within the cache.
_BLOCKS_PER_TABLE = 96  # Many, as pandas sorts each table's labels anew.
_MOST_THREADS = 4  # Each holds a table's text, and several times its size while parsing.
# It shows pandas that there are three columns, and that labels such as 007 are not numbers.
_FIRST_LINE = b"word feature 0\n"
# Before 3.1, pandas misreads the last digits of a float unless it is asked not to.
_EXACT = {"float_precision": "round_trip"} if np.lib.NumpyVersion(pd.__version__) < "3.1.0" else {}


class _Axis:
    """The labels of one axis: those of its file if it has one, and otherwise as they first appear."""

    def __init__(self, path: PathLike, suffix: str) -> None:
        self.file = find_beside(path, suffix)
        blocks = line_blocks(self.file) if self.file else ()
        listed = dict.fromkeys(line.split()[0].decode() for block in blocks for _, line in filled_lines(*block))
        self.positions: dict[str, int] = defaultdict(
            itertools.count(len(listed)).__next__, zip(listed, itertools.count())
        )
        self.listed = len(listed) if self.file else None

    def number(self, column: Any) -> Array:
        """Return the positions of a categorical column's labels. Those that the file lacks come after the rest."""
        codes, positions = column.codes, np.empty(len(column.categories), np.int32)
        appearing = pd.unique(codes)
        positions[appearing] = list(map(self.positions.__getitem__, column.categories[appearing].tolist()))
        return np.asarray(positions[codes])


def read(path: PathLike, negative: Negative) -> Space:
    axes = _Axis(path, ".rows"), _Axis(path, ".cols")
    parts, entries = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))], 0
    for table in _tables(path):
        parts.append((axes[0].number(table[0]), axes[1].number(table[1]), table[2]))
        check_shape(len(axes[0].positions), entries := entries + len(table[2]))
    rows, columns, weights = map(np.concatenate, zip(*parts, strict=True))
    del parts
    words, features = (list(axis.positions)[: axis.listed] for axis in axes)
    for axis in axes:
        if unlisted := axis.listed is not None and list(axis.positions)[axis.listed :]:
            kept, cause = (rows < len(words)) & (columns < len(features)), f"{axis.file} does not list {unlisted[0]!r}"
            if not kept.any():
                raise FormatError(f"{path}: no entry is left, as {cause}, among others. Correct or remove that file.")
            message = f"{path}: {entries - kept.sum():,} of {entries:,} entries were left out; {cause}."
            warnings.warn(message, FeatureAlgWarning, stacklevel=3)
            rows, columns, weights = rows[kept], columns[kept], weights[kept]
            break
    if not (words and features):
        raise FormatError(f"{path} is empty. Give a word, a feature and a weight on each line.")
    matrix = sparse.csr_array((weights, (rows, columns)), shape=(len(words), len(features)))
    return owning_space(matrix, words, features, negative)


def _tables(path: PathLike) -> Iterator[tuple[Any, Any, Array]]:
    blocks, threads = line_blocks(path, _BLOCK_BYTES), min(thread_count(None), _MOST_THREADS)
    while batch := list(itertools.islice(blocks, threads * _BLOCKS_PER_TABLE)):
        shares = slices(len(batch), -(-len(batch) // threads))
        yield from map_blocks(lambda share: _table(path, batch[share]), shares, threads)


def _table(path: PathLike, blocks: list[tuple[int, bytes]]) -> tuple[Any, Any, Array]:
    try:
        table = pd.read_csv(
            io.BytesIO(b"".join([_FIRST_LINE, *(block for _, block in blocks)])),
            sep=r"\s+",
            header=None,
            dtype={0: "category", 1: "category", 2: np.float64},
            quoting=csv.QUOTE_NONE,
            na_filter=False,
            low_memory=False,
            **_EXACT,
        )
        return table[0].array[1:], table[1].array[1:], table[2].to_numpy()[1:]
    except ValueError:
        pass
    # pandas does not say which line it could not read.
    for number, line in itertools.chain.from_iterable(itertools.starmap(filled_lines, blocks)):
        fields = re.split(rb"[ \t]+", line)
        if len(fields) != 3:
            remedy = "Give a word, a feature and a weight, separated by spaces or tabs. Labels cannot hold spaces."
            raise bad_line(path, number, line, f"expected 3 fields, got {len(fields)}. {remedy}")
        if not re.fullmatch(NUMBER, fields[2]) or not np.isfinite(float(fields[2])):
            raise bad_line(
                path, number, line, f"the weight is not a finite number. {NUMBER_REMEDY} The format has no header."
            )
    raise ValueError("its lines are not a word, a feature and a weight")


def write(space: Space, path: PathLike) -> None:
    rule = "labels are not empty, and hold no white space, NUL or byte-order mark"
    words, features = (spelled(path, axis, r"(?a)^$|[\s\0\ufeff]", rule) for axis in (space.words, space.features))

    def entries() -> Iterator[str]:
        for word, (columns, weights) in zip(words, rows_of(space), strict=True):
            cells = zip(columns, number_texts(weights), strict=True)
            yield "".join([f"{word}\t{features[column]}\t{weight}\n" for column, weight in cells])

    labels = {beside(path, ".rows"): words, beside(path, ".cols"): features}
    write_texts({path: entries(), **{file: ["\n".join(names), "\n"] for file, names in labels.items()}})
