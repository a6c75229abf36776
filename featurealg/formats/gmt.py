"""Gene Matrix Transposed: each line has a set's name, its description and its members, with tabs between them."""

import re
import warnings
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from featurealg.algebra.space import Space, owning_space
from featurealg.formats.files import PathLike, bad_line, write_texts
from featurealg.formats.members import members_of, read_members, text_lines
from featurealg.formats.spelling import Reading, first_rows, spelled
from featurealg.runtime.errors import FeatureAlgWarning, FormatError

_LAYOUT = "Each line of a .gmt file has a name, a description and then the members, with tabs between them."
_MEMBER_HEADINGS = ("gene", "genes", "members")
_NO_DESCRIPTION = "na"


class _Line(NamedTuple):
    number: int
    name: str
    description: str


def read(path: PathLike, reading: Reading) -> Space:
    lines: list[_Line] = []

    def sets() -> Iterator[list[str]]:
        for line, members in _parsed(path):
            lines.append(line)
            yield members

    matrix, members = read_members(sets())
    if not members:
        raise FormatError(f"{path} has no members. {_LAYOUT}")
    for doubt in _doubts(lines, members, int(np.diff(matrix.indptr).max())):
        warnings.warn(f"{path}: {doubt}. {_LAYOUT}", FeatureAlgWarning, stacklevel=2)
    names = [line.name for line in lines]
    if kept := first_rows(path, names, [line.number for line in lines], reading.repeats):
        matrix, names = matrix[kept], [names[row] for row in kept]
    return owning_space(matrix, names, members, reading.negative)


def descriptions(path: PathLike) -> dict[str, str]:
    """Return the description of each set, which a Space does not hold."""
    return {line.name: line.description for line, _ in _parsed(path)}


def _parsed(path: PathLike) -> Iterator[tuple[_Line, list[str]]]:
    for number, line in text_lines(path):
        cells = list(map(str.strip, line.split("\t")))
        if '"' in line:
            cells = list(map(_unquoted, cells))
        if len(cells) == 1 or not cells[0]:
            raise bad_line(path, number, line.encode(), f"it has no {'tab' if cells[0] else 'name'}. {_LAYOUT}")
        members = list(filter(None, cells[2:]))  # Spreadsheets pad every line to the longest.
        if number == 1 and len(members) == 1 and members[0].lower() in _MEMBER_HEADINGS and cells[1] != _NO_DESCRIPTION:
            raise bad_line(path, number, line.encode(), "it looks like a header, and a .gmt file has none. Remove it.")
        yield _Line(number, cells[0], cells[1]), members


def _unquoted(cell: str) -> str:
    """Undo the quoting of spreadsheets and R. A CSV reader would let a lone quote in a description swallow members."""
    return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _doubts(lines: list[_Line], members: list[str], longest: int) -> Iterator[str]:
    """Yield the signs that a file, though well formed, was meant in another layout."""
    described = {line.description for line in lines if line.description != line.name}
    if len(doubtful := described.intersection(members)) > max(1, len(described) / 2):
        yield f"most descriptions, such as {min(doubtful)!r}, are also members, but do not count as such"
    if longest == 1 and (several := next(filter(re.compile(r"\w[,; ]+\w").search, members), None)):
        yield f"no set has two members, and {several[:60]!r} looks like several, but counts as one"


def write(space: Space, path: PathLike, descriptions: Mapping[str, str] | None = None) -> None:
    unfit = r'(?s)[\t\r\n\0\ufeff]|\A\s|\s\Z|\A\Z|\A".*"\Z'
    rule = "a cell is not empty or quoted, and has no tab, line end or outer space"
    names, features = (spelled(path, labels, unfit, rule) for labels in (space.words, space.features))
    rows, known = zip(names, members_of(space, features, path), strict=True), descriptions or {}
    write_texts(
        {path: ("\t".join([name, known.get(name, _NO_DESCRIPTION), *members]) + "\n" for name, members in rows)}
    )
