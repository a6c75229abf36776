"""A taxonomy's edges, from a file of pairs."""

from featurealg.algebra.sides import is_backward
from featurealg.formats.delimited import Table, open_table, plain_name
from featurealg.formats.files import PathLike
from featurealg.formats.pair_columns import CLASSES, find_columns, is_header, is_labeled, read_label
from featurealg.formats.pairs import pair_rows
from featurealg.runtime.errors import FormatError


def read_edges(path: PathLike) -> list[tuple[str, str]]:
    """Return the (narrower, broader) pairs of a file: all of them or, if it has labels, the true ones."""
    with open_table(path, is_header, is_labeled) as table:
        columns = find_columns(table)
        sides = columns["premise"], columns["hypothesis"]
        for line, cells in [table.header] if table.header else table.head[:1]:
            if is_backward(plain_name(cells[at]) for at in sides if at < len(cells)):
                raise table.fault(line, "the broader word comes first. Name the columns broader and narrower.")
        if "score" in columns and "label" not in columns:
            raise FormatError(f"{table.name} has scores but no labels, so it does not say which pairs are edges.")
        edges = [
            (narrower, broader)
            for line, narrower, broader, cells in pair_rows(table, *sides)
            if "label" not in columns or _is_true(table, line, cells[columns["label"]])
        ]
    if not edges:
        raise FormatError(f"{table.name} holds no true pairs. Give a narrower and a broader word on each line.")
    return edges


def _is_true(table: Table, line: int, label: str) -> bool:
    sign = read_label(label)
    if sign is None and label.strip().lower() not in CLASSES:
        raise table.fault(line, f"cannot read the label {label.strip()!r}. Write true or false.")
    return sign == 1
