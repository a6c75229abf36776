"""Clauses, the arguments that verbs were seen with, from a table or from parsed text."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from featurealg.formats.cells import Cells, column_of, filled
from featurealg.formats.columns import Column, Layout, read_table
from featurealg.formats.conllu import is_conllu, parsed_clauses
from featurealg.formats.files import PathLike
from featurealg.formats.headings import is_remark
from featurealg.runtime.errors import FormatError

_ROLES = ("subject", "verb", "object", "count")
_COLUMNS = [Column(role, None, role, role == "verb", "", number=role == "count") for role in _ROLES]
_HINT = (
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
    if is_conllu(path):
        counts.update(Counter(parsed_clauses(path, adjectives, lemmas)))
        remedy = f"It needs dependency labels such as {'amod' if adjectives else 'nsubj and obj'} on tagged words."
    else:
        for words, count in _table_clauses(path):
            counts[words] = counts.get(words, 0) + count
        remedy = _HINT
    if not counts:
        raise FormatError(f"{path} holds no clauses. {remedy}")
    return [Clause(*words, count) for words, count in counts.items()]


def _table_clauses(path: PathLike) -> Iterator[tuple[tuple[str, str, str], float]]:
    table = read_table(
        path, _COLUMNS, layout=Layout(_by_position, _is_counted, complete=_ROLES, counts=True, hint=_HINT)
    )
    table.check_filled("verb")
    missing, others = [role for role in _ROLES if role not in table], [*filter(table.unused.get, table.unused)]
    for other in others if missing else ():
        if not is_remark(other):  # It may be the missing one under another name, so leaving it out could lose data.
            raise table.source.fault(f"there is a column {other!r} but none named {missing[0]}. {_HINT}")
    counts = table.columns["count"] if "count" in table else np.ones(len(table))
    for row in np.flatnonzero(counts < 0)[:1].tolist():
        raise table.fault(row, f"the count is {counts[row]:g}. Write a number from 0 up.")
    words = zip(*(table[role] if role in table else [""] * len(table) for role in _ROLES[:3]), strict=True)
    return zip(words, (int(count) if count.is_integer() else count for count in counts.tolist()), strict=True)


def _is_counted(cells: Cells) -> bool:
    """Say whether cells are a verb alone, or a clause with its count."""
    return len(cells) > 2 and 1 in filled(cells) and (len(filled(cells)) == 1 or "".join(cells[3:4])[:1].isdigit())


def _by_position(rows: list[Cells]) -> tuple[str, ...] | None:
    if len(rows[0]) < 3 or filled(rows[0])[-1] > 3 or all(map(str.isdigit, column_of(rows, 0) or [""])):
        return None
    return _ROLES if column_of(rows, 3) else _ROLES[:3]
