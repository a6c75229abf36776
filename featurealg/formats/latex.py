"""Tables for LaTeX, with booktabs' rules, in which users' text stays text."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from featurealg.runtime.display import printable

_SIGNS = {sign: rf"\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row, these would be read as arguments of the line break before it.
    "[": "{[}",
    "*": "{*}",
}
_LETTERS = dict(zip("ßæÆœŒøØłŁı", ("ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"), strict=True))
#: The combining accents that LaTeX's default font encoding has.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
#: The Greek letters that look like Latin ones, for which TeX has no command.
_LOOKALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))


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


def latex_text(text: str) -> str:
    """Return text that pdflatex sets with no package.

    It shows what its fonts lack by code point, where XeTeX and LuaTeX get the character itself.
    """
    return "".join(map(_character, printable(unicodedata.normalize("NFC", text))))


def _character(character: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", character))
    if character.isascii():
        return _SIGNS.get(character, character)
    if character in _LETTERS:
        return rf"\{_LETTERS[character]}{{}}"
    if len(marks) <= 1 and set(marks) <= _ACCENTS.keys() and (letter := _letter(base)):
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}" if marks else letter
    return rf"\ifdefined\Uchar {character}\else{{[U+{ord(character):04X}]}}\fi{{}}"


def _letter(base: str) -> str | None:
    if base.isascii():
        return base if base.isalpha() else None
    base = "μ" if base == "µ" else base
    if base in _LOOKALIKES or not ("α" <= base <= "ω" or "Α" <= base <= "Ω"):
        return _LOOKALIKES.get(base)
    name = "varsigma" if base == "ς" else unicodedata.name(base).split()[-1].lower().replace("lamda", "lambda")
    return rf"$\{name.title() if base.isupper() else name}$"


def _row(cells: Iterable[str | Figure]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(cell: str | Figure) -> str:
    if isinstance(cell, str):
        return latex_text(cell)
    value, rest = (re.sub(r"-(?=\d)|<", r"$\g<0>$", part) for part in (cell.value, cell.rest))
    value = "--" if value == "-" else value
    return (rf"\textbf{{{value}}}" if cell.best else value) + (rf" {{\scriptsize {rest.strip()}}}" if rest else "")
