"""What every kind of table hands over: its headings, and some of its columns, a batch of rows at a time."""

import itertools
import math
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FeatureAlgWarning, FormatError

Cells: TypeAlias = list[str]


class Coded(NamedTuple):
    """A dictionary-encoded column: row i holds `labels[codes[i]]`. A blank cell is "".

    Every label is used, and they are in the order of first appearance. Within a batch, one may be listed twice.
    """

    codes: Array
    labels: list[str]

    def take(self, rows: Array | slice) -> "Coded":
        """Return some rows, with only the labels that they use."""
        import pandas as pd

        codes, used = pd.factorize(self.codes[rows])
        return Coded(codes, [self.labels[code] for code in used.tolist()])

    def among(self, wanted: Collection[str]) -> Array:
        """Return a mask of the rows that hold one of these labels."""
        if not any(label in self.labels for label in wanted):
            return np.zeros(len(self.codes), bool)
        return np.asarray(np.array([label in wanted for label in self.labels])[self.codes])

    def first_row(self, label: str) -> int:
        return int(np.argmax(self.among([label])))

    def tolist(self) -> list[str]:
        return list(map(self.labels.__getitem__, self.codes.tolist()))


def coded(values: Any) -> Coded:
    """Encode an array, a Series or a list."""
    import pandas as pd

    codes, distinct = pd.factorize(np.array(values, object) if isinstance(values, list) else values)
    return Coded(codes.astype(np.int32), np.asarray(distinct).tolist())


def merged(parts: Sequence[Coded]) -> Coded:
    """Return the parts of a column as one, in which no label is listed twice."""
    if len(parts) == 1 and len(set(parts[0].labels)) == len(parts[0].labels):
        return parts[0]
    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    codes = [np.fromiter(map(numbers.__getitem__, part.labels), np.int32)[part.codes] for part in parts]
    return Coded(np.concatenate([np.empty(0, np.int32), *codes]), list(numbers))


class Batch(NamedTuple):
    """The line of each row, and columns by their position. One that is all numbers may come as an array."""

    lines: Array
    columns: dict[int, Any]

    def take(self, mask: Array) -> "Batch":
        if mask.all():
            return self
        rows = np.flatnonzero(mask)
        return Batch(self.lines[rows], {at: column.take(rows) for at, column in self.columns.items()})


class Source:
    """A table whose layout is known, and whose rows can be read once."""

    name: str
    #: None if it has no header that is recognized.
    headings: Cells | None = None
    #: The line of the header, or else of the first row.
    line = 1
    #: The first few rows.
    head: list[Cells]
    #: Whether 1.500 may be fifteen hundred.
    points_group_digits = False

    def batches(self, texts: Sequence[int], numbers: Sequence[int], needed: int) -> Iterator[Batch]:
        """Yield some columns. A row with fewer than `needed` cells is refused, and other short rows are padded."""
        raise NotImplementedError

    def place(self, line: int | None = None) -> str:
        """Name a line for a message; by default, the first."""
        return f"{self.name}, line {self.line if line is None else line}"

    def fault(self, message: str, line: int | None = None) -> FormatError:
        return FormatError(f"{self.place(line)}: {message}")

    def warn(self, message: str, line: int | None = None) -> None:
        warnings.warn(f"{self.place(line)}: {message}", FeatureAlgWarning, stacklevel=3)


def filled(cells: Cells) -> list[int]:
    """Return the positions of the cells that are not blank."""
    return [at for at, cell in enumerate(cells) if cell]


def column_of(rows: Sequence[Cells], at: int) -> Cells:
    """Return the cells of one column that are not blank."""
    return [cell for cells in rows for cell in cells[at : at + 1] if cell]


def read_number(text: str) -> float | None:
    """Return the finite number that a cell holds, with a decimal point or comma, or else None."""
    try:
        value = math.nan if "_" in text else float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
