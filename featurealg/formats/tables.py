"""Tables for other programs to show: CSV and Markdown, in which users' text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace

from featurealg.runtime.display import cell_text, printable

# Text that begins with apostrophes before such a sign gets one more, so that taking one off is never wrong.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def spreadsheet_cell(value: object) -> object:
    """Return a cell that a spreadsheet will not take for a formula, and "" for no value."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return "" if value is None or value != value else value


def plain_cell(text: str) -> str:
    """Undo `spreadsheet_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_lines(rows: Iterable[Sequence[object]], delimiter: str = ",") -> Iterator[str]:
    """Yield each row as a line of CSV, with numbers at full precision."""
    # Only with its own line end, CRLF, does the writer quote a cell that holds a lone CR.
    line_of = csv.writer(SimpleNamespace(write=str), delimiter=delimiter).writerow
    return (line_of(map(spreadsheet_cell, row))[:-2] + "\n" for row in rows)


def csv_table(header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """Return CSV without a final line end."""
    return "".join(csv_lines((header, *rows), delimiter))[:-1]


def markdown_text(text: str) -> str:
    """Return text with its markup escaped. An underscore within a word, or an interval's brackets, are not markup."""
    return re.sub(r"[\\`*|<>&~$]|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a pipe table."""
    lines = [[markdown_text(cell_text(cell)) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
