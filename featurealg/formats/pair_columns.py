"""Which column of a file of pairs holds what, and how labels are spelled."""

import re
from collections.abc import Mapping
from typing import Any

from featurealg.formats.delimited import Cells, Table, filled, plain_name, read_number

CLASSES = ("entailment", "neutral", "contradiction")


def _inverted(names: Mapping[Any, str]) -> dict[str, Any]:
    return {name: meaning for meaning, spellings in names.items() for name in spellings.split()}


# Pairs such as "left, right" are left out, as they are likelier to be a file's first words than its header.
_ROLES: dict[str, str] = _inverted(
    {
        "premise": "premise word1 phrase1 sentence1 term1 text1 w1 hyponym narrower lhs",
        "hypothesis": "hypothesis word2 phrase2 sentence2 term2 text2 w2 hypernym broader rhs",
        "label": "label gold goldlabel entails entailment",
        "score": "score rating grade",
        "fold": "fold split",
        "relation": "relation",
        "pair": "pair",
        "pos": "pos",
    }
)
#: The first column with one of these names takes a role that is still free.
_SPARE_ROLES: dict[str, str] = _inverted(
    {
        "premise": "sentencea texta worda premises",
        "hypothesis": "sentenceb textb wordb hypotheses",
        "label": "labels goldlabels entailmentjudgment entailmentlabel",
        "score": "avgscore",
        "fold": "semevalset",
        "relation": "genre phenomenon type",
    }
)
_LABELS: dict[str, int] = _inverted(
    {
        1: "true t yes y entails entailment positive wahr vrai verdadero",
        0: "false f no n not_entailment non-entailment negative falsch faux falso",
    }
)
_DOUBTFUL_HEADERS = ("source target", "left right", "child parent", "x y", "a b", "first second", "from to")


def read_label(text: str) -> int | None:
    """Return 1 for entailment, 0 for none, -1 for the converse, or None if the text is no such label."""
    number = read_number(text)  # A spreadsheet may write 1 as 1.00 or 1E+00.
    return int(number) if number is not None and number in (1, 0, -1) else _LABELS.get(text.strip().lower())


def _is_label(text: str) -> bool:
    return read_label(text) is not None or text.strip().lower() in CLASSES


def is_labeled(cells: Cells) -> bool:
    """Say whether cells could be a pair with its label after it or before it."""
    return len(cells) > 2 and (_is_label(cells[2]) or _is_label(cells[0]))


def _roles(cells: Cells, below: list[Cells]) -> list[str | None]:
    """Return the role of each column, if these cells are a header."""
    names = list(map(plain_name, cells))
    roles = list(map(_ROLES.get, names))
    for at, role in enumerate(map(_SPARE_ROLES.get, names)):
        if role and role not in roles:
            roles[at] = role
    third_is_label = len(cells) > 2 and _is_label(cells[2])
    if not {"premise", "hypothesis"} <= set(roles):
        # Any two names will do in front of a column that is plainly a header's.
        if roles[:3] in ([None, None, "label"], [None, None, "score"]) and not third_is_label:
            roles[:2] = "premise", "hypothesis"
    elif third_is_label and roles[2] is None and not {"label", "score"} & set(roles):
        if names[2] != "y" or {cell.strip().lower() for row in below for cell in row[2:3]} & {"y", "n"}:
            return []  # The words "premise" and "hypothesis" as a labeled pair.
        roles[2] = "label"
    return roles


def is_header(cells: Cells, below: list[Cells]) -> bool:
    """Say whether cells name the two sides of a pair."""
    return {"premise", "hypothesis"} <= set(_roles(cells, below))


def find_columns(table: Table) -> dict[str, int]:
    """Return the position of each role that the table has."""
    rows = [cells for _, cells in table.head]
    if table.header is None:
        return _by_position(table, rows) if rows else {"premise": 0, "hypothesis": 1}
    line, names = table.header
    if not is_header(names, rows):
        raise table.fault(line, f"expected a premise and a hypothesis, or sentence1 and sentence2; got {names!r:.80}.")
    columns: dict[str, int] = {}
    for at, role in enumerate(_roles(names, rows)):
        if role and columns.setdefault(role, at) != at:
            first = names[columns[role]]
            raise table.fault(line, f"both {first!r} and {names[at]!r} could be the {role} column. Rename one.")
    return columns


def _by_position(table: Table, rows: list[Cells]) -> dict[str, int]:
    line, margin = table.head[0].line, min(filled(cells)[0] for cells in rows)
    if table.width < margin + 2:
        raise table.fault(
            line,
            "the row is short: it needs a premise and a hypothesis, separated by a tab, a comma or a semicolon. "
            "Spaces will do only under a header.",
        )
    firsts, thirds = ([cells[at] for cells in rows if at < len(cells)] for at in (margin, margin + 2))
    roles = ["premise", "hypothesis", "label", "relation"]
    # Where there are labels, a first row that lacks its own must not make the file look unlabeled.
    if not any(map(_is_label, thirds)):
        table.width = filled(rows[0])[-1] + 1
    if table.width > margin + 2 and all(map(_is_label, firsts)) and not all(map(_is_label, filter(str.strip, thirds))):
        roles = ["label", "premise", "hypothesis", "relation"]
    if _lacks_a_side([cells[margin : table.width] for cells in rows]):
        raise table.fault(
            line,
            "the row is short: the second column holds labels or scores, so a side of each pair is missing. "
            f"If those are words, add the header premise{table.delimiter}hypothesis.",
        )
    if table.width == margin + 2 and (first := " ".join(map(plain_name, rows[0][margin:]))) in _DOUBTFUL_HEADERS:
        table.warn(line, f"{first!r} was read as a pair. If it is a header, name the columns premise and hypothesis.")
    return dict(zip(roles, range(margin, table.width), strict=False))


def _lacks_a_side(rows: list[Cells]) -> bool:
    """Say whether two columns are a text and its label or score. Two columns of numbers could be a pair's."""
    if len(rows) < 2 or any(len(cells) != 2 for cells in rows):
        return False
    if _ROLES.get(plain_name(rows[0][1])) in ("label", "score"):
        return all(read_label(last) is not None or read_number(last) is not None for _, last in rows[1:])
    return all(not first.isdigit() and read_label(last) is not None for first, last in rows)


def warn_of_unused(table: Table, columns: Mapping[str, int]) -> None:
    """Name each column that looks like labels, by its name or its first values, and is not read as them."""
    labeled = "label" in columns
    used = {at for role, at in columns.items() if labeled or role != "relation"}
    for at in sorted(set(range(table.width)) - used):
        name = table.header.cells[at].strip() if table.header else ""
        values = [cell for _, cells in table.head for cell in cells[at : at + 1] if cell.strip()]
        # HyperLex and SNLI have each annotator's judgment beside the gold one.
        if (
            not values
            or name.endswith("..")
            or (labeled and re.fullmatch(r"label\d|annotatorlabels", plain_name(name)))
        ):
            continue
        if all(map(_is_label, values)) or re.search("label|gold", name.lower()):
            remedy = "The labels come from another." if labeled else "If it holds them, name it label."
            column = f"the column {name!r}" if name else f"column {at + 1}"
            table.warn((table.header or table.head[0]).line, f"{column} looks like labels, and is not used. {remedy}")
