"""Clauses, the arguments that verbs were seen with, from a table or from parsed text."""

import csv
import itertools
import math
import re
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
#: The layout is worked out from this many lines that are not blank.
_HEAD_LINES = 20
_GROUPED = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_Row = tuple[int, list[str]]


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
    head = list(itertools.islice(rows, _HEAD_LINES))
    names, start = _layout(head, path)
    # A column that is absent is read from a cell added to each row.
    subject, verb, object_, count = (names.index(name) if name in names else -1 for name in _COLUMNS)
    ambiguous, has_decimals = None, False
    for number, cells in itertools.chain(head[start:], rows):
        if len(cells) < len(names) or any(cells[len(names) :]):
            raise FormatError(f"{path}, line {number} has {len(cells)} cells, not {len(names)}. {_LAYOUT}")
        if not cells[verb]:
            raise FormatError(f"{path}, line {number} has no verb. Remove it if it is a title or a total. {_LAYOUT}")
        if cells[verb].lower() == "verb" and _is_header(cells):  # Files joined end to end repeat it.
            continue
        cells.append("")
        if "." in cells[count]:
            if _GROUPED.fullmatch(cells[count]):
                ambiguous = ambiguous or (number, cells[count])
            else:
                has_decimals = True
        yield (cells[subject], cells[verb], cells[object_]), 1 if count < 0 else _count(cells[count], path, number)
    if ambiguous and not has_decimals:
        number, text = ambiguous
        raise FormatError(
            f"{path}, line {number}: the point in the count {text!r} could mark thousands or decimals. "
            f"Write {text.replace('.', '')} or {text}0."
        )


def _layout(head: list[_Row], path: PathLike) -> tuple[list[str], int]:
    """Return the names of the columns, and how many rows come before the first clause."""
    for at, (number, cells) in enumerate(head):
        if _is_header(cells):
            names = [cell.lower() for cell in _trimmed(cells)]
            _check_header(names, f"{path}, line {number}")
            titles = [row for _, row in head[:at] if not _could_be_clause(row, names)]
            if len(titles) < at:
                raise FormatError(f"{path}, line {number} is a header, with clauses above it. Move it to the top.")
            return names, at + 1
    if head and (len(head[0][1]) < 3 or len(_trimmed(head[0][1])) > 4):
        raise FormatError(f"{path}, line {head[0][0]} is neither a header nor a clause. {_LAYOUT}")
    return list(_COLUMNS if any(len(_trimmed(cells)) == 4 for _, cells in head) else _COLUMNS[:3]), 0


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max(at for at, cell in enumerate(cells) if cell) + 1]


def _is_header(cells: list[str]) -> bool:
    names = {cell.lower() for cell in cells}
    return "verb" in names and not names.isdisjoint(("subject", "object", "count"))


def _could_be_clause(cells: list[str], names: list[str]) -> bool:
    named = dict(zip(names, cells, strict=False))
    return len(cells) >= len(names) and bool(named["verb"]) and named.get("count", "1")[:1].isdigit()


def _check_header(names: list[str], place: str) -> None:
    for name in _COLUMNS:
        if names.count(name) > 1:
            raise FormatError(f"{place}: two columns are named {name}. Keep one.")
    missing, others = [name for name in _COLUMNS if name not in names], set(names) - {*_COLUMNS, ""}
    if missing and others:  # It may be the missing one under another name, so leaving it out could lose data.
        raise FormatError(f"{place}: there is a column {min(others)!r} but none named {missing[0]}. {_LAYOUT}")


def _rows(path: PathLike) -> Iterator[_Row]:
    """Yield the line number and cells of each row that is not blank."""
    with open_text(path) as stream:
        lines = ((number, line) for number, line in numbered_lines(stream, path) if line.strip())
        head = list(itertools.islice(lines, _HEAD_LINES))
        delimiter = max("\t;,", key="".join(line for _, line in head).count)
        for number, line in itertools.chain(head, lines):
            try:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
            except csv.Error as error:
                raise FormatError(
                    f'{path}, line {number}: {error}. Quote a cell whole, on one line, with "" for a quotation mark.'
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
