"""Tables for other programs to show: CSV and Markdown, in which users' text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from types import SimpleNamespace

from featurealg.runtime.display import cell_text, printable


def spreadsheet_cell(value: object) -> object:
    """Return a cell that a spreadsheet will not take for a formula, and "" for no value."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None or value != value else value


def csv_table(header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """Return CSV with numbers at full precision, without a final line end."""
    lines: list[str] = []
    # Only with its own line end, CRLF, does the writer quote a cell that holds a lone CR.
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter)
    writer.writerows(map(spreadsheet_cell, row) for row in (header, *rows))
    return "\n".join(line.removesuffix("\r\n") for line in lines)


def markdown_text(text: str) -> str:
    """Return text with its markup escaped. An underscore within a word, or an interval's brackets, are not markup."""
    return re.sub(r"[\\`*|<>&~$]|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a pipe table."""
    lines = [[markdown_text(cell_text(cell)) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
