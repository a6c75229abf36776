"""Clauses, the arguments that verbs were seen with, from a table or from parsed text."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from featurealg.formats.conllu import is_conllu, parsed_clauses
from featurealg.formats.delimited import Cells, Table, filled, open_table
from featurealg.formats.files import PathLike, existing
from featurealg.runtime.errors import FormatError

_COLUMNS = ("subject", "verb", "object", "count")
_LAYOUT = (
    "A clause table has the columns subject, verb, object and count, with an empty cell for a missing argument; "
    "parsed text goes in a file named .conllu."
)
_GROUPED = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class Clause(NamedTuple):
    """A verb with its arguments, "" for a missing one, and how often they were seen together."""

    subject: str
    verb: str
    object: str
    count: float  # type: ignore[assignment]  # It hides tuple.count.


def read_clauses(path: PathLike, *, adjectives: bool = False, lemmas: bool = True) -> list[Clause]:
    """Read the (subject, verb, object, count) clauses that a `VerbModel` is fitted on.

    Parameters
    ----------
    path : path
        CoNLL-U if it is named .conllu or .conll, and otherwise a table with tabs, commas or semicolons. Either may
        be compressed. A header, which may have titles above it, names the table's columns in any order; without one
        they are in the order above. Without a count column, each row counts once.
    adjectives : bool
        From CoNLL-U, read ("", adjective, noun, count) instead of verbs.
    lemmas : bool
        From CoNLL-U, take lemmas rather than word forms. Both are lowercased.

    Returns
    -------
    list of (subject, verb, object, count)
        Named tuples, with "" for a missing argument. Repeats are summed.

    Notes
    -----
    In CoNLL-U, arguments are nouns and proper nouns. The subject of a passive is its object, and its agent is its
    subject. The labels may be those of Universal Dependencies or of spaCy's English models.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "clauses.csv")
    ...     _ = path.write_text("subject,verb,object,count\\ndog,bark,,3\\n")
    ...     read_clauses(path)
    [Clause(subject='dog', verb='bark', object='', count=3)]
    """
    counts: dict[tuple[str, str, str], float] = {}
    if is_conllu(existing(path)):
        counts.update(Counter(parsed_clauses(path, adjectives, lemmas)))
        remedy = f"It needs dependency labels such as {'amod' if adjectives else 'nsubj and obj'} on tagged words."
    else:
        with open_table(path, _is_header, lambda cells: len(cells) > 2 and 1 in filled(cells)) as table:
            for words, count in _table_clauses(table):
                counts[words] = counts.get(words, 0) + count
        remedy = _LAYOUT
    if not counts:
        raise FormatError(f"{path} holds no clauses. {remedy}")
    return [Clause(*words, count) for words, count in counts.items()]


def _table_clauses(table: Table) -> Iterator[tuple[tuple[str, str, str], float]]:
    names = _names(table)
    table.width = len(names)
    # A column that is absent is read from a cell added to each row.
    subject, verb, object_, count = (names.index(name) if name in names else -1 for name in _COLUMNS)
    ambiguous, has_decimals = None, False
    for line, row in table.rows():
        cells = [*map(str.strip, row), ""]
        if not cells[verb]:
            raise table.fault(line, f"the row has no verb. Remove it if it is a title or a total. {_LAYOUT}")
        if cells[verb].lower() == "verb" and _is_header(cells):  # Files that were joined may spell it differently.
            continue
        if "." in cells[count]:
            if _GROUPED.fullmatch(cells[count]):
                ambiguous = ambiguous or (line, cells[count])
            else:
                has_decimals = True
        yield (cells[subject], cells[verb], cells[object_]), 1 if count < 0 else _count(table, line, cells[count])
    if ambiguous and not has_decimals:
        line, text = ambiguous
        raise table.fault(
            line,
            f"the point in the count {text!r} could mark thousands or decimals. "
            f"Write {text.replace('.', '')} or {text}0.",
        )


def _is_header(cells: Cells, _below: object = None) -> bool:
    names = {cell.strip().lower() for cell in cells}
    return "verb" in names and not names.isdisjoint(("subject", "object", "count"))


def _names(table: Table) -> list[str]:
    """Return the names of the columns."""
    if table.header is None:
        for line, cells in table.head[:1]:
            if len(cells) < 3 or filled(cells)[-1] > 3:
                raise table.fault(line, f"this is neither a header nor a clause. {_LAYOUT}")
        return list(_COLUMNS[: 4 if table.width > 3 else 3])
    line, cells = table.header
    names = [cell.strip().lower() for cell in cells[: filled(cells)[-1] + 1]]
    for name in _COLUMNS:
        if names.count(name) > 1:
            raise table.fault(line, f"two columns are named {name}. Keep one.")
    missing, others = [name for name in _COLUMNS if name not in names], set(names) - {*_COLUMNS, ""}
    if missing and others:  # It may be the missing one under another name, so leaving it out could lose data.
        raise table.fault(line, f"there is a column {min(others)!r} but none named {missing[0]}. {_LAYOUT}")
    if any(_could_be_clause(title.cells, names) for title in table.titles):
        raise table.fault(line, "this is a header, with clauses above it. Move it to the top.")
    return names


def _could_be_clause(cells: Cells, names: list[str]) -> bool:
    named = dict(zip(names, map(str.strip, cells), strict=False))
    return len(cells) >= len(names) and bool(named["verb"]) and named.get("count", "1")[:1].isdigit()


def _count(table: Table, line: int, text: str) -> float:
    try:
        count = float(text)
    except ValueError:
        count = math.nan
    if not 0 <= count < math.inf:
        raise table.fault(line, f"the count is {text!r}. Write a plain number from 0 up, as in 1200.")
    return int(count) if count.is_integer() else count
