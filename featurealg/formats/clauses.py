"""Clauses, the arguments that verbs were seen with, from a table or from parsed text."""

import csv
import itertools
import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from featurealg.formats.files import PathLike, existing, numbered_lines, open_text, split_suffix
from featurealg.runtime.errors import FormatError

_COLUMNS = ("subject", "verb", "object", "count")
_LAYOUT = (
    "A clause table has the columns subject, verb, object and count, with an empty cell for a missing argument; "
    "parsed text goes in a file named .conllu."
)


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
        be compressed. A header names the table's columns, in any order; without one they are in the order above.
        Without a count column, each row counts once.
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
    if split_suffix(existing(path))[1] in (".conllu", ".conll"):
        from featurealg.formats.conllu import parsed_clauses

        counts.update(Counter(parsed_clauses(path, adjectives, lemmas)))
        remedy = f"It needs dependency labels such as {'amod' if adjectives else 'nsubj and obj'} on tagged words."
    else:
        for words, count in _table_clauses(path):
            counts[words] = counts.get(words, 0) + count
        remedy = _LAYOUT
    if not counts:
        raise FormatError(f"{path} holds no clauses. {remedy}")
    return [Clause(*words, count) for words, count in counts.items()]


def _table_clauses(path: PathLike) -> Iterator[tuple[tuple[str, str, str], float]]:
    rows = _rows(path)
    for number, first in itertools.islice(rows, 1):
        names = [cell.lower() for cell in first]
        if "verb" in names and not {"subject", "object", "count"}.isdisjoint(names):
            _check_header(names, f"{path}, line {number}")
        elif len(first) in (3, 4):
            names, rows = list(_COLUMNS[: len(first)]), itertools.chain([(number, first)], rows)
        else:
            raise FormatError(f"{path}, line {number} is neither a header nor a clause. {_LAYOUT}")
        # A column that is absent is read from a cell added to each row.
        subject, verb, object_, count = (names.index(name) if name in names else -1 for name in _COLUMNS)
        for number, cells in rows:
            if len(cells) != len(names):
                raise FormatError(f"{path}, line {number} has {len(cells)} cells, not {len(names)}. {_LAYOUT}")
            if cells == first and cells[verb].lower() == "verb":  # The header again, in files joined end to end.
                continue
            cells = [*cells, ""]
            if not cells[verb]:
                raise FormatError(f"{path}, line {number} has no verb. {_LAYOUT}")
            yield (cells[subject], cells[verb], cells[object_]), 1 if count < 0 else _count(cells[count], path, number)


def _check_header(names: list[str], place: str) -> None:
    for name in _COLUMNS:
        if names.count(name) > 1:
            raise FormatError(f"{place}: two columns are named {name}. Keep one.")
    missing, others = [name for name in _COLUMNS if name not in names], set(names) - {*_COLUMNS, ""}
    if missing and others:  # It may be the missing one under another name, so leaving it out could lose data.
        raise FormatError(f"{place}: there is a column {min(others)!r} but none named {missing[0]}. {_LAYOUT}")


def _rows(path: PathLike) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and cells of each row that is not blank."""
    delimiter = ""
    with open_text(path) as stream:
        for number, line in numbered_lines(stream, path):
            if not line.strip():
                continue
            delimiter = delimiter or max("\t,;", key=line.count)
            try:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
            except csv.Error as error:
                raise FormatError(
                    f'{path}, line {number}: {error}. Quote a cell whole, and write a quotation mark in it as "".'
                ) from None
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield number, cells


def _count(text: str, path: PathLike, line: int) -> float:
    try:
        count = float(text)
    except ValueError:
        count = math.nan
    if not 0 <= count < math.inf:
        raise FormatError(f"{path}, line {line}: the count is {text!r}. Write a plain number from 0 up, as in 1200.")
    return int(count) if count.is_integer() else count
