"""Long tables, with a line for each row, feature and weight: DataFrames, CSV, TSV and Parquet."""

import itertools
import unicodedata
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, Negative, per_cell
from featurealg.algebra.labels import Labels
from featurealg.formats.cells import Cells, Coded, column_of, read_number
from featurealg.formats.columns import Column, Layout, Table, Where, read_table
from featurealg.formats.files import PathLike, split_suffix
from featurealg.formats.frames import PARQUET_SUFFIXES
from featurealg.formats.headings import is_remark, plain_name
from featurealg.formats.layout import unsure_of_header
from featurealg.formats.pair_columns import are_truth_values
from featurealg.formats.triples import Triples, check_table_path, triples_frame, write_triples
from featurealg.runtime.blocks import slices
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import FormatError, NegativeWeightError

COLUMNS = ("row", "feature", "weight")
Repeats: TypeAlias = Literal["once", "add"]
_CELLS_PER_BATCH = 2**18


def read_long(
    source: Any,
    row: str | int | None,
    feature: str | int | None,
    weight: str | int | None,
    *,
    where: Where,
    repeats: Repeats,
    negative: Negative,
) -> tuple[Matrix, list[str], list[str]]:
    """Return a table's matrix, words and features. Labels keep the order in which they first appear."""
    check_choice("value of repeats", repeats, ("once", "add"))
    named = row is not None or feature is not None
    columns = [
        Column("row", row, "item | row"),
        Column("feature", feature, "tag | feature"),
        Column("weight", weight, "" if named else "weight", required=False, number=True),
    ]
    table = read_table(source, columns, where=where, layout=Layout(_by_position))
    table.check_filled("row", "feature")
    rows, features = table.columns["row"], table.columns["feature"]
    if not named and not table.headings and not _begins_with_data(rows, features):
        raise unsure_of_header(table.source, columns)
    if not named and weight is None:
        _check_nothing_weighs(table)
    for role in ("row", "feature"):
        _warn_of_twins(table, role)
    weights = table.columns.get("weight", np.ones(len(table)))
    # Each line is checked before repeats are added, which could hide a negative weight.
    for at in np.flatnonzero(weights < 0)[:1].tolist() if negative == "raise" else ():
        raise NegativeWeightError(
            f"{table.source.place(table.lines[at])}: the weight in {table.describe('weight')} is negative "
            f"({weights[at]:g}). negative='clip' (--negative clip) drops negative weights, and 'split' gives each "
            "sign its own feature."
        )
    matrix = sparse.csr_array((weights, (rows.codes, features.codes)), shape=(len(rows.labels), len(features.labels)))
    if "weight" not in table and repeats == "once":
        matrix.data[:] = 1
    return matrix, rows.labels, features.labels


def _by_position(rows: list[Cells]) -> tuple[str, ...] | None:
    return COLUMNS[:2] if column_of(rows, 1) and not any(any(cells[2:]) for cells in rows) else None


def _begins_with_data(*columns: Coded) -> bool:
    """Say whether the first line is like the others: it names a label that they do, or holds only ids."""
    recurs = any(np.count_nonzero(column.codes == 0) > 1 for column in columns)
    return recurs or len(columns[0].codes) < 2 or all(any(map(str.isdigit, column.labels[0])) for column in columns)


def _check_nothing_weighs(table: Table) -> None:
    """Refuse a column that may be a quantity, or say whether the row has the feature at all. Ours is known."""
    if list(map(plain_name, table.headings)) == list(COLUMNS):
        return
    doubtful = [name for name, cells in table.unused.items() if len(table) and _may_weigh(name, cells)]
    for name in [table.headings[table.positions["weight"]]] if "weight" in table else doubtful:
        row, feature = (table.headings[table.positions[role]] for role in ("row", "feature"))
        raise table.source.fault(
            f"the columns are {', '.join(map(repr, table.headings[:30]))}, and {name!r} may say how much a line "
            f"counts. To use it, give --weight {name} or --where {name}=VALUE; "
            f"to ignore it, --row {row} --feature {feature} (in Python, weight=, where=, row= and feature=)."
        )


def _may_weigh(heading: str, cells: Cells) -> bool:
    """Say whether a column may hold amounts or qualifiers. Of one that begins blank, nothing is known."""
    known = [cell for cell in cells if cell.lower() not in ("na", "n/a", "nan", "null", "none", "-")]
    numbers = sum(read_number(cell.strip("%$€£ ")) is not None for cell in known)
    qualifies = plain_name(heading) in ("status", "state", "qualifier", "polarity", "flag") or are_truth_values(known)
    return not is_remark(heading) and (qualifies or 2 * numbers >= len(known))


def _warn_of_twins(table: Table, role: str) -> None:
    """Labels are compared exactly, so name two that nobody could tell apart."""
    column = table.columns[role]
    others = itertools.filterfalse(str.isascii, column.labels)
    odd = (label for label in others if "\xa0" in label or not unicodedata.is_normalized("NFC", label))
    twins = {unicodedata.normalize("NFC", label).replace("\xa0", " "): label for label in odd}
    if twins and (usual := next(filter(twins.__contains__, column.labels), None)):
        message = f"the {role} {twins[usual]!a} looks like {usual!a}, but is another label. Spell both alike."
        table.source.warn(message, table.lines[column.first_row(twins[usual])])


def long_frame(matrix: Matrix, words: Labels, features: Labels) -> Any:
    """Return a DataFrame with a line for each non-zero."""
    return triples_frame(COLUMNS, words, features, _cells(matrix))


def write_long(matrix: Matrix, words: Labels, features: Labels, path: PathLike) -> None:
    """Write a line for each non-zero, to a file that `read_long` reads back the same."""
    check_table_path(path)
    cells = _cells(matrix)
    as_text = split_suffix(path)[1] not in PARQUET_SUFFIXES
    for labels, used in ((words, cells.firsts), (features, cells.seconds)):
        for label in map(labels.__getitem__, np.unique(used).tolist()):
            unfit = label.splitlines() != [label] or label != label.strip() or "\0" in label or "\ufeff" in label
            if not label or (as_text and unfit):
                raise FormatError(f"{path} cannot hold the label {label!r} as it is. Rename it, or save as .npz.")
    batches = (Triples(*(column[some] for column in cells)) for some in slices(matrix.nnz, _CELLS_PER_BATCH))
    write_triples(path, COLUMNS, words, features, batches)


def _cells(matrix: Matrix) -> Triples:
    return Triples(per_cell(matrix, np.arange(matrix.shape[0], dtype=np.int32)), matrix.indices, matrix.data)
