"""Labels and rows as text: what the text formats share."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from featurealg.algebra.canonical import Negative
from featurealg.algebra.labels import Labels
from featurealg.algebra.space import Space
from featurealg.formats.files import PathLike
from featurealg.runtime.errors import FormatError
from featurealg.runtime.limits import MAX_ROWS, check_limit

#: A decimal number, as a regular expression over bytes.
NUMBER = rb"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+|(?i:inf(?:inity)?+|nan))"
NUMBER_REMEDY = "Numbers have a decimal point, and no commas."
_SURROGATE = "[\ud800-\udfff]"
Repeats: TypeAlias = Literal["raise", "first"]


class Reading(NamedTuple):
    """The options of `load`."""

    negative: Negative
    repeats: Repeats


def first_rows(path: PathLike, words: list[str], lines: Sequence[int], repeats: Repeats) -> list[int] | None:
    """Return the row in which each word first stands, or None if no word is repeated."""
    if len(set(words)) == len(words):
        return None
    first: dict[str, int] = {}
    for row, word in enumerate(words):
        if first.setdefault(word, row) != row and repeats == "raise":
            raise FormatError(
                f"{path}, line {lines[row]}: {word!r} is repeated from line {lines[first[word]]}. Remove one, or keep "
                'the first of each with load(..., repeats="first") or `featurealg convert --repeats first`.'
            )
    return list(first.values())


def spelled(path: PathLike, labels: Labels, unfit: str = _SURROGATE, rule: str = "") -> list[str]:
    """Return the labels of an axis, unless one matches `unfit` and so breaks the format's `rule`."""
    check_limit(f"{path}: labels to write", len(labels), MAX_ROWS, "Save the space as .npz.")
    names = list(labels)
    for pattern, reason in {unfit: rule, _SURROGATE: "it is not valid Unicode"}.items():
        for name in filter(re.compile(pattern).search, names):
            raise FormatError(
                f"{path}: this format cannot hold the label {name!r}, as {reason}. Rename it, or save as .npz."
            )
    return names


def rows_of(space: Space) -> Iterator[tuple[list[int], list[float]]]:
    """Yield each row's columns and weights."""
    matrix = space.matrix
    for start, stop in zip(matrix.indptr[:-1], matrix.indptr[1:], strict=True):
        yield matrix.indices[start:stop].tolist(), matrix.data[start:stop].tolist()


def number_texts(weights: list[float]) -> list[str]:
    """Return the shortest texts that read back as the same floats, with counts as whole numbers."""
    return [repr(weight).removesuffix(".0") for weight in weights]


def miscounted(path: PathLike, promised: int, found: int) -> FormatError:
    """Return the error for a file that is not as long as its header says."""
    return FormatError(
        f"{path}: its header promises {promised:,} lines of numbers, and it holds {found:,}. "
        "If it is cut off, copy it again; otherwise correct the header."
    )
