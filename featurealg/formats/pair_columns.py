"""Which column of a file of pairs holds what, and how labels are spelled."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from featurealg.formats.cells import Cells, column_of, filled, read_number

#: A list of names, or one text with commas between them.
NameList: TypeAlias = str | Iterable[str] | None
CLASSES = ("entailment", "neutral", "contradiction")
HEADINGS = {
    "premise": "premise word1 phrase1 sentence1 term1 text1 w1 hyponym narrower lhs"
    " | sentencea texta worda premises narrow",
    "hypothesis": "hypothesis word2 phrase2 sentence2 term2 text2 w2 hypernym broader rhs"
    " | sentenceb textb wordb hypotheses broad",
    "label": "label gold goldlabel entails entailment | labels goldlabels entailmentjudgment entailmentlabel | y",
    "score": "score rating grade | avgscore",
    "fold": "fold split | semevalset",
    "relation": "relation | genre | phenomenon | type",
    "pair": "pair",
    "pos": "pos",
}
_TRUE = "true t yes y entails entailment positive wahr vrai verdadero"
_FALSE = "false f no n not_entailment non-entailment negative falsch faux falso"
_LABELS = dict.fromkeys(_TRUE.split(), 1) | dict.fromkeys(_FALSE.split(), 0)
_ID = re.compile(r"[A-Za-z]*[-_:]?[\d.-]+")


def name_list(names: NameList) -> list[str]:
    """Return the names that an option lists."""
    return [
        name.strip() for text in ([names] if isinstance(names, str) else names or ()) for name in str(text).split(",")
    ]


def read_label(text: str) -> int | None:
    """Return 1 for entailment, 0 for none, -1 for the converse, or None if the text is no such label."""
    number = read_number(text)  # A spreadsheet may write 1 as 1.00 or 1E+00.
    return int(number) if number is not None and number in (1, 0, -1) else _LABELS.get(text.strip().lower())


def is_label(text: str) -> bool:
    return read_label(text) is not None or text.lower() in CLASSES


def is_judgment(text: str) -> bool:
    """Say whether a cell could be a label or a score."""
    return is_label(text) or read_number(text) is not None or text == "-"


def are_truth_values(cells: Cells) -> bool:
    """Say whether a column's first cells each say yes or no."""
    return bool(cells) and all(is_label(cell) or cell.lower() in ("not", "present", "absent") for cell in cells)


def is_labeled(cells: Cells) -> bool:
    """Say whether cells are surely a pair and its label. These few labels could be headings."""
    return len(cells) > 2 and is_label(cells[2]) and cells[2].lower() not in ("y", "n", "entails", "entailment")


def roles_by_position(rows: list[Cells], *, relations: bool = False, classes: int = 0) -> Sequence[str] | None:
    """Return the roles in a file without a header, if its columns look as the manual says.

    With `relations` the third column may name them, and with `classes` a label may be a number below that.
    """
    margin = min(min(filled(cells), default=0) for cells in rows)
    first, second, third = (column_of(rows, margin + at) for at in range(3))
    if not third or is_judgment(third[0]):
        roles, sides = ["premise", "hypothesis", "label", "relation"], (first, second)
    elif all(is_label(cell) or cell in map(str, range(classes)) for cell in first):
        roles, sides = ["label", "premise", "hypothesis", "relation"], (second, third)
    elif relations:
        roles, sides = ["premise", "hypothesis", "relation"], (first, second)
    else:
        return None
    width = max(max(filled(cells), default=0) for cells in rows) + 1
    return ([""] * margin + roles)[:width] if _are_alike(*sides) else None


def _are_alike(first: Cells, second: Cells) -> bool:
    """Say whether two columns could be the sides of pairs, and not a text beside its id, label or score."""

    def is_code(cells: Cells) -> bool:
        if len(cells) == 1:
            return read_number(cells[0]) is not None
        return all(map(is_judgment, cells)) or all(map(_ID.fullmatch, cells))

    def names_sentences(names: Cells, texts: Cells) -> bool:
        return all(" " not in name and name[-1] not in ".!?" for name in names) and all(
            len(text.split()) > 2 and text[-1] in ".!?" for text in texts
        )

    if not (first and second) or is_code(first) != is_code(second):
        return False
    return not (names_sentences(first, second) or names_sentences(second, first))
