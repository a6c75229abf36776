"""Which column of a table plays which role, and what to say when that cannot be told."""

import itertools
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from featurealg.formats.cells import Cells, Source
from featurealg.formats.headings import columns_named, could_be_header, plain_name
from featurealg.runtime.checks import did_you_mean
from featurealg.runtime.errors import FormatError, InputError


class Column(NamedTuple):
    """A column that a reader wants.

    Attributes
    ----------
    role : str
    given : str or int, optional
        The user's name for it; or its number, from 1, in a file without a header.
    known : str
        The headings that are recognized, lowercase and without punctuation. Those after a `|` count only if none
        before it is there.
    required : bool
    option : str, optional
        The option that names it, if that is not the role; "" if there is none. With its dashes and its value, it is
        one that names several columns.
    number : bool
        Whether it holds numbers.
    """

    role: str
    given: str | int | None = None
    known: str = ""
    required: bool = True
    option: str | None = None
    number: bool = False

    def find(self, headings: Cells, taken: Collection[int]) -> list[int]:
        if self.given is not None:
            return columns_named(str(self.given), headings)
        names = {at: plain_name(heading) for at, heading in enumerate(headings) if at not in taken}
        found = ([at for at in names if names[at] in tier.split()] for tier in self.known.split("|"))
        return next(filter(None, found), [])


class Layout(NamedTuple):
    """What else is known of a kind of table.

    Attributes
    ----------
    by_position : callable
        Given the first rows of a file without a header, it returns the role of each column, or None if it cannot tell.
    is_row : callable
        Says whether some cells are surely a row, and so neither a title nor a header of unknown names.
    complete : collection of str, optional
        The roles for which every row must have a cell, if only a blank one. By default, the required ones.
    prose : bool
        Whether cells are raw sentences, in which a quotation mark is likely text.
    lone_cells : bool
        Whether a row may have just one cell, which is then no title.
    counts : bool
        Whether its numbers are mostly whole, so that 1.500 could be fifteen hundred.
    hint : str
        How else to give the columns, for errors.
    """

    by_position: Callable[[list[Cells]], Sequence[str] | None] = lambda _: None
    is_row: Callable[[Cells], bool] = lambda _: False
    complete: Collection[str] | None = None
    prose: bool = False
    lone_cells: bool = False
    counts: bool = False
    hint: str = ""


def count_named(columns: Sequence[Column], cells: Cells) -> int:
    """Return how many of the columns some cells name, or 0 if they cannot be the header."""
    found = _matches(columns, cells)
    is_header = not _numbers(columns) and all(found[c.role] for c in columns if c.required or c.given is not None)
    return is_header * sum(map(bool, found.values()))


def find_columns(source: Source, columns: Sequence[Column], layout: Layout) -> dict[str, int]:
    """Return the position of each role that a table has."""
    hint = f" {layout.hint}".rstrip()
    if source.headings is not None:
        positions = _by_heading(source, source.headings, columns, hint)
    elif source.head:
        positions = _by_position(source, columns, layout, hint)
    else:
        raise FormatError(f"{source.name} is empty. It needs {_roles([c for c in columns if c.required])}.")
    for first, second in itertools.combinations(positions, 2):
        if positions[first] == positions[second]:
            raise InputError(f"the {first} and the {second} must be different columns.")
    return positions


def position_of(source: Source, name: str) -> int:
    """Return the position of the column that a condition names."""
    if source.headings is not None:
        return _by_heading(source, source.headings, [Column("", name)], "")[""]
    if not (name.isdecimal() and 0 < int(name) <= max(map(len, source.head))):
        raise source.fault(f"there is no header to find {name!r} in. Give the column's number, from 1.")
    return int(name) - 1


def _roles(columns: Sequence[Column]) -> str:
    return " and ".join(f"the {column.role}" for column in columns)


def _numbers(columns: Sequence[Column]) -> dict[str, int]:
    """Return the positions of the columns, if the user gave them all by number."""
    given = {column.role: str(column.given) for column in columns if column.given is not None}
    by_number = all(re.fullmatch(r"[1-9]\d?", name) for name in given.values())
    return {role: int(name) - 1 for role, name in given.items()} if by_number else {}


def _matches(columns: Sequence[Column], headings: Cells) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for column in sorted(columns, key=lambda column: column.given is None):
        found[column.role] = column.find(headings, set(itertools.chain.from_iterable(found.values())))
    return found


def _shown(cells: Cells) -> str:
    return ", ".join(repr(cell[:40]) for cell in cells[:30]) or "nothing"


def _remedy(columns: Sequence[Column]) -> str:
    """Say how to name some columns."""
    options = [column.role if column.option is None else column.option for column in columns]
    if not all(options):
        return f"add a header with {' and '.join(column.known.split()[0] for column in columns)}"
    if options[0].startswith("--"):
        return f"give {options[0]} (in Python, {', '.join(column.role + '=' for column in columns)})"
    flags = " ".join(f"--{option} COLUMN" for option in options)
    return f"give {flags} (in Python, {', '.join(option.replace('-', '_') + '=' for option in options)})"


def _by_heading(source: Source, headings: Cells, columns: Sequence[Column], hint: str) -> dict[str, int]:
    found = _matches(columns, headings)
    missing = [column for column in columns if not found[column.role] and (column.required or column.given is not None)]
    for column in missing:
        if column.given is not None:
            raise source.fault(
                f"no column is named {column.given!r}.{did_you_mean(column.given, headings)} "
                f"The columns are {_shown(headings)}."
            )
    if missing:
        fault = f"cannot tell which column is {_roles(missing)} among {_shown(headings)}"
        raise source.fault(f"{fault}. To say, {_remedy(missing)}.{hint}")
    for column in columns:
        if len(names := [headings[at] for at in found[column.role]]) > 1:
            if names[0] == names[1]:
                raise source.fault(f"two columns are named {names[0]!r}. Rename one.")
            remedy = "Rename one" if column.option == "" else f"To choose, {_remedy([column])}"
            raise source.fault(f"both {names[0]!r} and {names[1]!r} could be the {column.role} column. {remedy}.")
    return {role: places[0] for role, places in found.items() if places}


def unsure_of_header(source: Source, columns: Sequence[Column], hint: str = "") -> FormatError:
    """Return the error for a file whose first line is neither a header that we know nor plainly a row."""
    required = [column for column in columns if column.required]
    numbers = "" if required[0].option == "" else ", by heading or, if this line is a row, by number from 1"
    return source.fault(
        f"cannot tell which column is {_roles(required)}: the table begins {_shown(source.head[0])}. "
        f"To say, {_remedy(required)}{numbers}.{hint}"
    )


def _by_position(source: Source, columns: Sequence[Column], layout: Layout, hint: str) -> dict[str, int]:
    first, *below = source.head
    doubtful = not layout.is_row(first) and could_be_header(first, below)
    if numbers := _numbers(columns):
        width = max(map(len, source.head))
        for column in columns:
            if column.required and column.role not in numbers:
                raise unsure_of_header(source, columns, hint)
            if numbers.get(column.role, 0) >= width:
                raise source.fault(f"there is no column {column.given}: the table begins {_shown(first)}.")
        if doubtful:
            source.warn(f"{_shown(first)} is read as a row. If it is a header, give its headings.")
        return numbers
    if any(column.given is not None for column in columns):
        return _by_heading(source, first, columns, hint)
    named = _matches([column for column in columns if column.required], first)
    doubtful |= any(named.values()) and not layout.is_row(first)
    if doubtful or (roles := layout.by_position(source.head)) is None:
        raise unsure_of_header(source, columns, hint)
    return {role: at for at, role in enumerate(roles) if role in {column.role for column in columns}}
