"""Tables for LaTeX, with booktabs' rules, in which users' text stays text."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from featurealg.formats.tables import latex_text
from featurealg.runtime.display import printable


class Figure(NamedTuple):
    """A cell that we made of numbers: the figure itself, what follows it, and whether it is its column's best."""

    value: str
    rest: str = ""
    best: bool = False

    def __str__(self) -> str:
        return self.value + self.rest


class Table(NamedTuple):
    """Rows of users' text and figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Figure]]


def latex_tables(comments: Iterable[str], tables: Iterable[Table]) -> str:
    """Return comment lines, and a tabular. Neighboring tables with as many columns are panels of one."""
    lines = [f"% {printable(comment)}" for comment in comments]
    for width, panels in itertools.groupby(tables, lambda table: len(table.header)):
        lines.append(rf"\begin{{tabular}}{{l{'c' * (width - 1)}}}")
        for at, (header, rows) in enumerate(panels):
            lines += [r"\midrule" if at else r"\toprule", _row(header), r"\midrule", *map(_row, rows)]
        lines += [r"\bottomrule", r"\end{tabular}", ""]
    return "\n".join(lines).rstrip()


def _row(cells: Iterable[str | Figure]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(cell: str | Figure) -> str:
    if isinstance(cell, str):
        return latex_text(cell)
    value, rest = (re.sub(r"-(?=\d)|<", r"$\g<0>$", part) for part in (cell.value, cell.rest))
    value = "--" if value == "-" else value
    return (rf"\textbf{{{value}}}" if cell.best else value) + (rf" {{\scriptsize {rest.strip()}}}" if rest else "")
