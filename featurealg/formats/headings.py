"""Comparing headings, and telling a header that we do not know from a first row."""

import re
from collections.abc import Callable

from featurealg.formats.cells import Cells, column_of, filled


def name_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: Words for what a column holds. One of them marks a header.
_HEADING_WORDS = name_set(
    "word term lemma token phrase sentence sent text claim statement premise hypothesis query concept label name id "
    "category kind type class tag item feature attribute column col hypernym hyponym hyper hypo broader narrower "
    "ordinate relation score weight "
    "isa synset noun ancestor descendant antecedent consequent paraphrase breed species genus taxon generic"
)
#: These are everyday words as well, so they mark a header only if it has no others.
_EVERYDAY_HEADINGS = name_set(
    "source target src tgt dst left right first second from to x y a b u v p q h one two child parent head tail "
    "subject object specific general narrow broad sub super lower upper family group member instance entity thing "
    "example set element key value input output question answer evidence context conclusion node product department "
    "topic user gene pathway genre part whole sup doc document summary kingdom phylum order"
)
#: Headings of columns that describe a row, and do not say whether it holds.
_REMARK = re.compile(
    r"|unnamed\d*|index\w*|no|nr|num|number|line|row|(?:pair|row|u?u)?i[dx]x?|notes?|comments?|remarks?"
)


def plain_name(heading: str) -> str:
    """Return a heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", heading.lower())


def columns_named(name: str, headings: Cells) -> list[int]:
    """Return the columns of that name, or else those that differ from it only in case or punctuation."""
    exact = [at for at, heading in enumerate(headings) if heading.strip() == name.strip()]
    return exact or [at for at, heading in enumerate(headings) if plain_name(heading) == plain_name(name) != ""]


def is_remark(heading: str) -> bool:
    """Say whether a heading is that of row numbers, ids or notes."""
    return bool(_REMARK.fullmatch(plain_name(heading)))


def _stems(cell: str) -> set[str]:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+", cell)
    return {
        re.sub(r"^(?:sub|super)(?=...)|(?<=ss)es$|(?<=..[^su])s$", "", re.sub("ies$", "y", w.lower())) for w in words
    }


def _is_heading(cell: str, words: frozenset[str]) -> bool:
    stems = _stems(cell) | ({cell.lower()} & words)
    # "Product category" is a heading, while "label show" and "Name it." may be phrases.
    is_phrase = " " in cell and not (cell[0].isupper() or stems <= words | _EVERYDAY_HEADINGS)
    return bool(stems & words) and len(cell.split()) < 4 and not (is_phrase or cell[-1] in ".!?")


def _stands_out(first: Cells, below: list[Cells], marked: Callable[[str], object], least: int) -> list[bool]:
    """Say of each column whether its first cell lacks a mark that all the others have."""
    columns = ((first[at], column_of(below, at)) for at in filled(first))
    return [len(rest) >= least and not marked(top) and all(map(marked, rest)) for top, rest in columns]


def could_be_header(first: Cells, below: list[Cells]) -> bool:
    """Say whether a first row reads as headings, or is written in another way than all the rows below it."""
    cells, below = [cell for cell in first if cell], [row for row in below if row != first]
    # A heading does not recur among the values, nor is it one of a series such as item1, item2.
    values = {_without_digits(cell) for row in below for cell in row}
    own = [cell for cell in cells if _without_digits(cell) not in values or cell.isdigit()]
    if below and any(_is_heading(cell, _HEADING_WORDS) for cell in own):
        return True
    if not below or own != cells:
        return False
    is_toy = all(len(cell) == 1 for cell in cells) and any(len(cell) == 1 for cell in below[0])
    return (
        (not is_toy and all(_is_heading(cell, _EVERYDAY_HEADINGS) for cell in cells))
        or any(prefix + cell.lower() in map(str.lower, cells) for cell in cells for prefix in ("sub", "super"))
        or any(_stands_out(first, below, re.compile(r"\d").search, 3))
        or all(_stands_out(first, below, lambda cell: len(cell.split()) > 2, 1))
        or (" " not in "".join(cells) and all(_stands_out(first, below, lambda cell: cell[-1] in ".!?", 1)))
        or all(_stands_out(first, below, re.compile(r"[^A-Z\d_]+").fullmatch, 2))
    )


def _without_digits(cell: str) -> str:
    return re.sub(r"\d+", "0", cell.lower())
