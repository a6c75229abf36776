"""Named columns of a long table, as arrays. pandas parses the stretches of text in which every line is a full row."""

import csv
import io
import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from featurealg.formats.delimited import Block, JsonTable, Table, columns_named, filled, open_table, read_number
from featurealg.formats.files import PathLike
from featurealg.formats.tables import plain_cell
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FormatError
from featurealg.runtime.limits import MAX_NONZEROS, check_limit

_BLOCKS_PER_PARSE = 16
_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class Coded(NamedTuple):
    """A column of text: row i holds `labels[codes[i]]`. Labels are stripped, and in the order of first appearance."""

    codes: Array
    labels: list[str]


class Columns(NamedTuple):
    """The columns that were asked for, in that order, and the line of each row."""

    texts: list[Coded]
    numbers: list[Array]
    lines: Array
    source: str
    headings: list[str]


def read_columns(path: PathLike, texts: Sequence[str], numbers: Sequence[str] = ()) -> Columns:
    """Read columns by their names in the header. A blank text is the label "", and a blank number is refused."""
    names = [*texts, *numbers]
    with open_table(path, lambda cells, _: all(columns_named(name, cells) for name in names)) as table:
        positions = [_position(table, name, names) for name in names]
        labels: list[dict[str, int]] = [defaultdict(itertools.count().__next__) for _ in texts]
        readers = [_Numbers(table, name) for name in numbers]
        parts, rows = [[np.empty(0, np.int32)] * len(texts) + [np.empty(0)] * len(numbers) + [np.empty(0, np.int64)]], 0
        for lines, columns in _stretches(table, positions):
            check_limit(f"{table.name}: its rows", rows := rows + len(lines), MAX_NONZEROS, "Split it.")
            coded = [
                np.array([known[plain_cell(text)] for text in column.labels], np.int32)[column.codes]
                for known, column in zip(labels, columns, strict=False)
            ]
            read = [reader.read(lines, column) for reader, column in zip(readers, columns[len(texts) :], strict=True)]
            parts.append([*coded, *read, lines])
        for reader in readers:
            reader.check_marks()
    *arrays, lines = map(np.concatenate, zip(*parts, strict=True))
    found = [Coded(codes, list(known)) for codes, known in zip(arrays, labels, strict=False)]
    for name, column in zip(texts, found, strict=True):
        _warn_of_twins(table, name, column, lines)
    return Columns(found, arrays[len(texts) :], lines, table.name, table.header.cells if table.header else [])


def _warn_of_twins(table: Table, name: str, column: Coded, lines: Array) -> None:
    """Labels are compared exactly, so name two that nobody could tell apart."""
    odd = (label for label in column.labels if "\xa0" in label or not unicodedata.is_normalized("NFC", label))
    twins = {unicodedata.normalize("NFC", label).replace("\xa0", " "): label for label in odd}
    if twins and (usual := next(filter(twins.__contains__, column.labels), None)):
        line = lines[np.argmax(column.codes == column.labels.index(twins[usual]))]
        table.warn(line, f"the {name} {twins[usual]!a} looks like {usual!a}, but is another label. Spell both alike.")


def _position(table: Table, name: str, names: list[str]) -> int:
    if table.header is None and not table.head:
        raise FormatError(f"{table.name} is empty. Give a header with {', '.join(names)}, and rows below it.")
    line, cells = table.header or max(table.head, key=lambda row: len(filled(row.cells)))
    matches = columns_named(name, cells)
    if table.header is None or not matches:
        missing = next((other for other in names if not columns_named(other, cells)), name)
        shown = ", ".join(repr(cell.strip()[:40]) for cell in cells[:20])
        raise table.fault(line, f"no column is named {missing!r}. Name one of {shown}, or add a header.")
    if len(matches) > 1:
        raise table.fault(line, f"two columns are named {name!r}. Rename one.")
    for line in table.lists_in(matches[0]) if isinstance(table, JsonTable) else ():
        raise table.fault(line, f"the {name} is a list or an object. Give each value a line of its own.")
    return matches[0]


def _coded(cells: Array) -> Coded:
    codes, distinct = pd.factorize(cells)
    return Coded(codes, list(map(str.strip, distinct)))


def _stretches(table: Table, positions: list[int]) -> Iterator[tuple[Array, list[Coded]]]:
    """Yield the lines and the columns of some rows at a time. Labels may repeat, once they are stripped."""
    body = table.body()
    while blocks := list(itertools.islice(body, _BLOCKS_PER_PARSE)):
        if columns := _parsed(table, blocks, positions):
            yield blocks[0].line + np.arange(len(columns[0].codes)), columns
            continue
        lines: list[int] = []
        cells: list[list[str]] = [[] for _ in positions]
        for line, row in table.rows(max(positions) + 1, blocks):
            lines.append(line)
            for column, at in zip(cells, positions, strict=True):
                column.append(row[at])
        yield np.array(lines, np.int64), [_coded(np.array(column, object)) for column in cells]


def _parsed(table: Table, blocks: list[Block], positions: list[int]) -> list[Coded] | None:
    """Return the columns if pandas reads them just as `Table.rows` would."""
    text = "".join(block.text for block in blocks).encode()
    if not (table.header and table.delimiter not in ("", " ") and _is_regular(np.frombuffer(text, np.uint8), table)):
        return None
    frame = pd.read_csv(
        io.BytesIO(text),
        sep=table.delimiter,
        header=None,
        usecols=set(positions),
        dtype=object,
        quoting=csv.QUOTE_MINIMAL if table.quoting else csv.QUOTE_NONE,
        na_filter=False,
        skip_blank_lines=False,
        low_memory=False,
    )
    columns = [_coded(frame[at].to_numpy()) for at in positions]
    # Such a row may be blank, or a repeat of the header.
    for skipped in ([""] * len(positions), [table.header.cells[at].strip() for at in positions]):
        if all(text in column.labels for column, text in zip(columns, skipped, strict=True)):
            same = [(np.array(c.labels, object) == text)[c.codes] for c, text in zip(columns, skipped, strict=True)]
            if np.all(same, axis=0).any():
                return None
    return columns


def _is_regular(text: Array, table: Table) -> bool:
    """Say whether each line has `width` cells, with quotes only around whole cells. pandas checks neither."""
    ends = text == ord("\n")
    breaks = np.flatnonzero(ends | (text == ord(table.delimiter)))
    quotes = np.flatnonzero(text == ord('"')) if table.quoting else breaks[:0]
    if len(quotes):
        outside = np.concatenate([text[quotes[::2] - 1], text[quotes[1::2] + 1]])
        if len(quotes) % 2 or not np.isin(outside, list(f'"\n{table.delimiter}'.encode())).all():
            return False
        breaks = breaks[np.searchsorted(quotes, breaks) % 2 == 0]
    last_cells = breaks[table.width - 1 :: table.width]
    return table.width > 1 and len(breaks) == table.width * np.count_nonzero(ends) and bool(ends[last_cells].all())


class _Numbers:
    """Reads a column of numbers with a decimal point or comma, and notices one that could mark thousands."""

    def __init__(self, table: Table, name: str) -> None:
        self._table, self._name = table, name
        self._doubtful: dict[str, tuple[int, str]] = {}
        # Where commas do not separate the cells of CSV, they may be decimal, and points may group digits.
        self._decimal = set() if table.delimiter == ";" else {"."}

    def read(self, lines: Array, column: Coded) -> Array:
        def line_of(text: str) -> int:
            return int(lines[np.argmax(column.codes == column.labels.index(text))])

        texts, joined = column.labels, "".join(column.labels)
        for mark in {mark for mark in ".," if mark in joined} - self._decimal:
            marked = [text for text in texts if mark in text]
            self._doubtful.setdefault(mark, (line_of(marked[0]), marked[0]))
            if not all(map(_GROUPED.fullmatch, marked)):
                self._decimal.add(mark)
        values = np.array(list(map(read_number, texts)), np.float64)
        for at in np.flatnonzero(np.isnan(values)):
            remedy = "Write a plain number, such as 1200 or 0.5."
            raise self._table.fault(line_of(texts[at]), f"the {self._name} is {texts[at]!r}. {remedy}")
        return np.asarray(values[column.codes])

    def check_marks(self) -> None:
        for mark, (line, text) in self._doubtful.items():
            if mark not in self._decimal:
                raise self._table.fault(
                    line,
                    f"the {mark!r} in the {self._name} {text!r} could mark thousands or decimals. "
                    f"Write {text.replace(mark, '')} or {text}0.",
                )
