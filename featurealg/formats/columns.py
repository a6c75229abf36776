"""The one reader of tables. A column is used only if it is recognized, or the user names it."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from featurealg.formats.cells import Batch, Cells, Coded, Source, coded, column_of, merged, read_number
from featurealg.formats.conditions import Where as Where
from featurealg.formats.conditions import conditions_of
from featurealg.formats.delimited import Delimited
from featurealg.formats.files import PathLike
from featurealg.formats.frames import Frame, Parquet, is_parquet
from featurealg.formats.layout import Column as Column
from featurealg.formats.layout import Layout as Layout
from featurealg.formats.layout import find_columns, position_of
from featurealg.formats.text_file import JsonLines, TextFile, open_text_file
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FormatError, InputError
from featurealg.runtime.limits import MAX_NONZEROS, check_limit

_PLAIN = Layout()
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WORD_HEADINGS = (
    "word words term terms candidate candidates | lemma token noun nouns hypernym hyponym category"
    " | item name label text id"
)


@dataclass
class Table:
    """Some rows. `table[role]` is a list of stripped texts, with "" for a blank cell."""

    source: Source
    lines: Array
    #: Encoded text, or an array of numbers.
    columns: dict[str, Any]
    positions: dict[str, int]
    #: The first few cells of each column that is not in use, by its heading.
    unused: dict[str, Cells] = field(default_factory=dict)
    #: The positions of the columns that `where` tests.
    tested: Collection[int] = ()

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def headings(self) -> Cells:
        return self.source.headings or []

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, role: object) -> bool:
        return role in self.columns

    def __getitem__(self, role: str) -> list[str]:
        return list(self.columns[role].tolist())

    def fault(self, row: int, message: str) -> FormatError:
        """Return the error for a row."""
        return self.source.fault(message, int(self.lines[row]))

    def describe(self, role: str) -> str:
        """Name a role's column for a message."""
        at = self.positions[role]
        return f"column {self.headings[at]!r}" if self.headings else f"column {at + 1}"

    def is_tested(self, role: str) -> bool:
        return self.positions[role] in self.tested

    def rename(self, role: str, new: str) -> None:
        self.columns[new], self.positions[new] = self.columns.pop(role), self.positions.pop(role)

    def relabel(self, role: str, meaning: Callable[[str], str | None], remedy: str) -> None:
        """Replace each cell by its meaning."""
        self.columns[role] = coded(self.read(role, meaning, remedy))

    def check_filled(self, *roles: str) -> None:
        for role in roles:
            if "" in self.columns[role].labels:
                message = f"{self.describe(role)} is empty. Fill it, or drop the row."
                raise self.fault(self.columns[role].first_row(""), message)

    def read(self, role: str, meaning: Callable[[str], Any] = str, remedy: str = "", dtype: Any = object) -> Array:
        """Return the meaning of each cell of a column. One whose meaning is None is refused."""
        column = self.columns[role]
        values = list(map(meaning, column.labels))
        if None in values:
            text = column.labels[values.index(None)]
            fault = f"cannot read the {role} {text!r:.60}" if text else f"the row has no {role}"
            raise self.fault(column.first_row(text), f"{fault} in {self.describe(role)}. {remedy}")
        return np.asarray(np.array(values, dtype)[column.codes])


def read_table(table: Any, columns: Sequence[Column], *, where: Where = None, layout: Layout = _PLAIN) -> Table:
    """Read columns from CSV, TSV or JSON Lines, plain or compressed; Parquet; or a frame. "-" is standard input."""
    with _open(table, columns, layout, stream=False) as source:
        reading = _Reading(source, columns, where, layout)
        return reading.joined(reading.batches())


def iter_table(
    table: Any, columns: Sequence[Column], *, where: Where = None, layout: Layout = _PLAIN
) -> Iterator[Table]:
    """Like `read_table`, some rows at a time."""
    with _open(table, columns, layout, stream=True) as source:
        reading = _Reading(source, columns, where, layout)
        yield from (reading.joined([batch]) for batch in reading.batches())


def read_words(path: PathLike, column: str | int | None = None) -> list[str]:
    """Read a word or phrase from each line, or from the column under a heading such as `word`."""
    wanted = [Column("word", column, _WORD_HEADINGS, option="")]
    if is_parquet(path):
        return read_table(path, wanted)["word"]
    with open_text_file(path) as file:
        # Only the first line can be a header: further down, "word" is a word.
        cells = re.split("[\t;,]", next((line for _, line in file.first.lines() if line[:2] != "# "), "").strip())
        if column is not None or file.is_json or wanted[0].find(cells, ()):
            return list(filter(None, read_table(file, wanted)["word"]))
        lines = [(number, line.strip().rstrip(";,")) for number, line in file.lines() if line[:2] != "# "]
    for number, line in lines:
        if "\t" in line:
            raise FormatError(f"{file.name}, line {number}: it has several columns. Head the one of words `word`.")
    return [line[1:-1] if line[0] == line[-1] == '"' != line else line for _, line in lines if line]


@contextmanager
def _open(table: Any, columns: Sequence[Column], layout: Layout, stream: bool) -> Iterator[Source]:
    def of_text(file: TextFile) -> Source:
        return JsonLines(file) if file.is_json else Delimited(file, columns, layout)

    if isinstance(table, TextFile):
        yield of_text(table)
    elif not isinstance(table, str | os.PathLike):
        yield Frame(table)
    elif is_parquet(table):
        yield Parquet(table)
    else:
        with open_text_file(table, stream) as file:
            yield of_text(file)


class _Reading:
    """The columns of one source, and the rows that meet the conditions."""

    def __init__(self, source: Source, columns: Sequence[Column], where: Where, layout: Layout) -> None:
        self._source, self._positions = source, find_columns(source, columns, layout)
        source.points_group_digits |= layout.counts
        self._conditions = [(position_of(source, test.column), test) for test in conditions_of(where)]
        self._numeric = [column.role for column in columns if column.number and column.role in self._positions]
        complete = [c.role for c in columns if c.required] if layout.complete is None else layout.complete
        self._needed = 1 + max((at for role, at in self._positions.items() if role in complete), default=0)

    def batches(self) -> Iterator[Batch]:
        tested = [at for at, _ in self._conditions]
        numbers = [self._positions[role] for role in self._numeric if self._positions[role] not in tested]
        texts = sorted({*self._positions.values(), *tested} - set(numbers))
        seen = kept = 0
        for batch in self._source.batches(texts, numbers, self._needed):
            seen += len(batch.lines)
            if self._conditions:
                batch = batch.take(np.all([test.holds(batch.columns[at]) for at, test in self._conditions], axis=0))
            kept += len(batch.lines)
            yield batch
        if failed := [str(test) for _, test in self._conditions if test.miscased() or (seen and not kept)]:
            fault = "upper and lower case differ in the condition that" if kept else "no row is such that"
            raise InputError(f"{self._source.name}: {fault} {'. And '.join(failed)}.")

    def joined(self, batches: Iterable[Batch]) -> Table:
        source, positions = self._source, self._positions
        parts: dict[str, list[Any]] = {role: [] for role in positions}
        numbers, lines, rows = {role: _Numbers(source) for role in self._numeric}, [np.empty(0, np.int64)], 0
        for batch in batches:
            check_limit(f"{source.name}: its rows", rows := rows + len(batch.lines), MAX_NONZEROS, "Split it.")
            lines.append(batch.lines)
            part = Table(source, batch.lines, {role: batch.columns[at] for role, at in positions.items()}, positions)
            for role, column in part.columns.items():
                parts[role].append(numbers[role].read(part, role) if role in numbers else column)
        for reader in numbers.values():
            reader.check_marks()
        columns = {
            role: np.concatenate([[], *part]) if role in numbers else merged(part) for role, part in parts.items()
        }
        tested = {at for at, _ in self._conditions}
        used = {*positions.values(), *tested}
        unused = {name: column_of(source.head, at) for at, name in enumerate(source.headings or []) if at not in used}
        return Table(source, np.concatenate(lines), columns, positions, unused, tested)


class _Numbers:
    """Reads a column of numbers with a decimal point or comma, and notices one that could mark thousands."""

    def __init__(self, source: Source) -> None:
        self._doubts: dict[str, FormatError] = {}
        self._decimal = set() if source.points_group_digits else {"."}

    def read(self, table: Table, role: str) -> Array:
        column, remedy = table.columns[role], "Write a plain number, such as 1200 or 0.5."
        if not isinstance(column, Coded):
            for row in np.flatnonzero(~np.isfinite(column))[:1].tolist():
                raise table.fault(row, f"the {role} in {table.describe(role)} is {column[row]}. {remedy}")
            return np.asarray(column)
        for mark in {".", ","} - self._decimal:
            marked = [text for text in column.labels if mark in text]
            if not all(map(_GROUPED.fullmatch, marked)):
                self._decimal.add(mark)
            elif marked and mark not in self._doubts:
                self._doubts[mark] = table.fault(
                    column.first_row(text := marked[0]),
                    f"the {mark!r} in the {role} {text!r} could mark thousands or decimals. "
                    f"Write {text.replace(mark, '')} or {text}0.",
                )
        return table.read(role, read_number, remedy, np.float64)

    def check_marks(self) -> None:
        for mark in self._doubts.keys() - self._decimal:
            raise self._doubts[mark]
