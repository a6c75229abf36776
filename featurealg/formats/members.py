"""What the files with a set on each line share. They list members, and hold no weights."""

import array
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, check_shape
from featurealg.algebra.space import Space
from featurealg.formats.files import PathLike, line_blocks
from featurealg.formats.spelling import rows_of
from featurealg.runtime.errors import FormatError


def text_lines(path: PathLike) -> Iterator[tuple[int, str]]:
    """Yield each line of a plain or compressed file that is not blank, with its number."""
    for first, block in line_blocks(path, warn_if_cut=False):
        yield from ((number, line) for number, line in enumerate(block.decode().split("\n"), first) if line.strip())


def read_members(sets: Iterable[list[str]]) -> tuple[Matrix, list[str]]:
    """Return a matrix with a row of ones for each set, and the members in the order in which they first appear."""
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    columns, indptr, number_of = array.array("i"), array.array("q", [0]), numbers.__getitem__
    for members in sets:
        columns.extend(map(number_of, members))
        indptr.append(len(columns))
    check_shape(len(indptr) - 1, len(columns))
    cells = np.ones(len(columns)), np.asarray(columns), np.asarray(indptr).astype(np.int32)
    matrix = sparse.csr_array(cells, shape=(len(indptr) - 1, len(numbers)))
    matrix.sum_duplicates()
    matrix.data[:] = 1  # A repeated member counts once.
    return matrix, list(numbers)


def members_of(space: Space, features: list[str], path: PathLike) -> Iterator[list[str]]:
    """Return the members of each row, unless writing only those would lose weights."""
    for weight in space.matrix.data[space.matrix.data != 1][:1]:
        raise FormatError(
            f"{path}: this format holds sets, and the space has weights, such as {weight:g}. Save it as .npz or "
            ".jsonl, or drop the weights with Space(space.matrix > 0, space.words, space.features)."
        )
    return ([features[column] for column in columns] for columns, _ in rows_of(space))
