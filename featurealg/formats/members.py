"""What the files with a set on each line share. They list members, and hold no weights."""

import array
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, check_shape
from featurealg.algebra.space import Space
from featurealg.formats.files import PathLike
from featurealg.formats.spelling import rows_of
from featurealg.runtime.errors import FormatError


def read_members(sets: Iterable[list[bytes]]) -> tuple[Matrix, list[str]]:
    """Return a matrix with a row of ones for each set, and the members in the order in which they first appear."""
    numbers: dict[bytes, int] = defaultdict(itertools.count().__next__)
    columns, indptr, number_of = array.array("i"), array.array("q", [0]), numbers.__getitem__
    for members in sets:
        columns.extend(map(number_of, members))
        indptr.append(len(columns))
    check_shape(len(indptr) - 1, len(columns))
    cells = np.ones(len(columns)), np.asarray(columns), np.asarray(indptr).astype(np.int32)
    matrix = sparse.csr_array(cells, shape=(len(indptr) - 1, len(numbers)))
    matrix.sum_duplicates()
    matrix.data[:] = 1  # A repeated member counts once.
    return matrix, [member.decode() for member in numbers]


def members_of(space: Space, features: list[str], path: PathLike) -> Iterator[list[str]]:
    """Return the members of each row, unless writing only those would lose weights."""
    for weight in space.matrix.data[space.matrix.data != 1][:1]:
        raise FormatError(
            f"{path}: this format holds sets, and the space has weights, such as {weight:g}. Save it as .npz or "
            ".jsonl, or drop the weights with Space(space.matrix > 0, space.words, space.features)."
        )
    return ([features[column] for column in columns] for columns, _ in rows_of(space))
