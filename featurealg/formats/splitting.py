"""Splitting lines into cells, by `pandas.read_csv`, and refusing the faults that it lets by."""

import csv
import dataclasses
import functools
import io
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from featurealg.formats.cells import Batch, Cells, Coded, Source, coded
from featurealg.formats.files import count_bytes
from featurealg.formats.tables import plain_cell
from featurealg.formats.text_file import Block
from featurealg.runtime.blocks import Array, map_blocks

_QUOTE_REMEDY = 'Close the quote, or write a " that is part of the text as "" within quotes.'
_SPARE_SPACES = re.compile(rb"(?m)^ +| +(?= |$)")
_MOST_COLUMNS = 1024
_MOST_SPACED_COLUMNS = 64


def _split(
    pieces: list[bytes], delimiter: str, quoted: bool, width: int, texts: Sequence[int], numbers: Sequence[int] = ()
) -> dict[int, Any]:
    """Return some columns of some lines: encoded text, or an array for one of `numbers` that holds nothing else."""
    import pandas as pd

    # A first row sets the width and makes pandas infer text, which is three times as fast as dtype=str.
    lead = delimiter.join("0" if at in numbers else "text" for at in range(width)).encode() + b"\n"
    exact = {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}

    def read(text: bytes) -> Any:
        return pd.read_csv(
            io.BytesIO(lead + text),
            sep=delimiter,
            header=None,
            usecols=sorted({*texts, *numbers}),
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=quoted and b" " in text,
            low_memory=False,
            **exact,
        ).iloc[1:]

    frame = pd.concat(map_blocks(read, pieces, None))
    numeric = {at: cells.to_numpy(np.float64) for at, cells in frame.items() if cells.dtype.kind in "iuf"}
    others = frame.drop(columns=list(numeric)).astype(dict.fromkeys(set(numbers) - numeric.keys(), str))
    return numeric | {at: coded(cells) for at, cells in others.items()}


def _separators_per_line(text: bytes, delimiter: str) -> Array:
    data = np.frombuffer(text, np.uint8)
    breaks = data[np.flatnonzero((data == ord("\n")) | (data == ord(delimiter)))]
    return (np.diff(np.flatnonzero(breaks == ord("\n")), prepend=-1) - 1).astype(np.int32)


def _counts(columns: dict[int, Any], rows: int, sign: str) -> Array:
    """Return how often a character stands within the cells of each row."""
    total = np.zeros(rows, np.int64)
    for column in columns.values():
        if isinstance(column, Coded) and sign in "".join(column.labels):
            total += np.array([label.count(sign) for label in column.labels])[column.codes]
    return total


def _misquoted(text: bytes, delimiter: str, prose: bool = False) -> int | None:
    """Return where the first cell begins that opens a quote and does not end with it. pandas would read on."""
    data = np.frombuffer(text, np.uint8)
    quotes, ends = np.flatnonzero(data == ord('"')), np.isin(np.arange(256), list(f'"\n{delimiter}'.encode()))
    tidy = len(quotes) % 2 == 0 and ends[data[quotes[::2] - 1]].all() and ends[data[quotes[1::2] + 1]].all()
    if tidy and delimiter != "\t":
        return None
    # With both a tab and a line end inside, it is more likely a quotation that runs over two rows.
    quoted = r'(?:"[^"\t]*")++|(?:"[^"\n]*")++' if delimiter == "\t" else r'(?:"[^"]*+")++'
    bare = rf'[^"{delimiter}\n]*+' if prose and delimiter == "\t" else rf'(?!")[^{delimiter}\n]*+'
    padding = "" if delimiter == " " else " *+"
    cells = re.match(rf"(?:{padding}(?:(?:{quoted}){padding}|{bare})[{delimiter}\n])*+".encode(), text)
    return cells.end() if cells and cells.end() < len(text) else None


def split_each(lines: Iterable[str], delimiter: str) -> list[Cells]:
    """Split each of a few lines alone, whatever its quotes, as comments and titles must be."""
    texts = [_tidied(f"{line}\n".encode(), delimiter) for line in lines]
    texts = [text if _misquoted(text, delimiter) is None else text.replace(b'"', b"") for text in texts]
    quoted = re.compile(f'(?<![^{delimiter}]) *(?:"[^"]*")+'.encode())
    widths = [quoted.sub(b"", text).count(delimiter.encode()) + 1 for text in texts]
    width = min(max(widths), _MOST_SPACED_COLUMNS if delimiter == " " else _MOST_COLUMNS)
    columns = [column.tolist() for column in _split([b"".join(texts)], delimiter, True, width, range(width)).values()]
    return [[plain_cell(column[row].strip()) for column in columns[:width]] for row, width in enumerate(widths)]


def _tidied(text: bytes, delimiter: str) -> bytes:
    return _SPARE_SPACES.sub(b"", text) if delimiter == " " else text


@dataclasses.dataclass
class Splitter:
    """Splits the body of a table whose rows have `width` cells."""

    source: Source
    delimiter: str
    width: int
    #: The header as it is written, or else the first row.
    first_line: str
    prose: bool
    #: False once quotation marks have shown themselves to be text.
    quoting: bool = True

    def split(self, blocks: list[Block], texts: Sequence[int], numbers: Sequence[int], needed: int) -> Batch:
        """Return some columns of consecutive blocks, as `Source.batches` does."""
        blocks = [block._replace(text=_tidied(block.text, self.delimiter)) for block in blocks]
        delimiter, width, pieces = self.delimiter, self.width, [block.text for block in blocks]
        quoted = sum(map(self._has_quoting, blocks)) > 0 and self.quoting
        columns = _split(pieces, delimiter, quoted, width, range(width) if quoted else texts, numbers)

        # pandas pads short rows, cuts long ones and numbers none, so the separators are counted here.
        rows = next(len(column.codes if isinstance(column, Coded) else column) for column in columns.values())
        lines, heights = np.arange(blocks[0].line, blocks[0].line + rows), np.ones(rows, np.int8)
        last = columns.get(width - 1)
        # If every last cell is filled, no row is short, and then the total shows whether any is long.
        none_short = not quoted and last is not None and not (isinstance(last, Coded) and "" in last.labels)
        if none_short and sum(count_bytes(piece, delimiter) for piece in pieces) == rows * (width - 1):
            widths = np.full(rows, width, np.int32)
        else:
            widths = np.concatenate([_separators_per_line(piece, delimiter) for piece in pieces]) + 1
        if rows < len(widths):
            heights = 1 + _counts(columns, rows, "\n")
            starts = heights.cumsum() - heights
            lines, widths = blocks[0].line + starts, np.add.reduceat(widths - 1, starts) + 1
        if quoted:
            widths -= _counts(columns, rows, delimiter)

        split_lines = functools.cache(lambda block: block.text.decode().split("\n"))

        def written(row: int) -> str:
            block = next(block for block in reversed(blocks) if block.line <= lines[row])
            return "\n".join(split_lines(block)[(first := lines[row] - block.line) : first + heights[row]])

        for row in np.flatnonzero(heights > 1).tolist():
            cells = {at: column.labels[column.codes[row]] for at, column in columns.items() if at not in numbers}
            if widths[row] < width or any(itertools.starmap(self._swallows_a_row, cells.items())):
                raise self.source.fault(f"a quote runs on into the next row. {_QUOTE_REMEDY}", lines[row])
        escaped = any(b"'" in piece for piece in pieces)
        columns = {at: _cleaned(columns[at], escaped) for at in (*texts, *numbers)}
        kept = self._real_rows(columns, len(lines), written)
        for row in np.flatnonzero(kept & ((widths < needed) | (widths > width))).tolist():
            self._check_width(written(row), int(widths[row]), lines[row])
        if not blocks[-1].ended and kept[-1] and widths[-1] < width:
            self.source.warn("the last row is short and has no line end, so the file may be cut off.", lines[-1])
        return Batch(lines, columns).take(kept)

    def _has_quoting(self, block: Block) -> bool:
        """Quotation marks between tabs are a spreadsheet's quoting only if they are all placed as such."""
        line, text, _ = block
        if not (self.quoting and b'"' in text):
            return False
        if (at := _misquoted(text, self.delimiter, self.prose)) is not None:
            if self.delimiter != "\t":
                line += text.count(b"\n", 0, at)
                raise self.source.fault(f"a cell begins with a quote, and does not end with it. {_QUOTE_REMEDY}", line)
            self.quoting = False
        return self.quoting

    def _swallows_a_row(self, at: int, cell: str) -> bool:
        """Say whether a cell's first line would finish one row, and its last line begin another."""
        # Prose has a space after its commas, and rows seldom have.
        spaced = f"{self.delimiter} " in self.first_line
        separators = re.compile(re.escape(self.delimiter) + ("" if spaced else r"(?!\s)")).findall
        first, *others = cell.split("\n")
        if not others or self.width == 1:
            return False
        return len(separators(first)) == self.width - 1 - at and len(separators(others[-1])) == at

    def _real_rows(self, columns: dict[int, Any], count: int, written: Callable[[int], str]) -> Array:
        """Return a mask that leaves out blank rows, and the repeats of the header in files that were joined."""
        doubtful = np.ones(count, bool)
        for at, column in columns.items():
            if not isinstance(column, Coded) or not doubtful.any():
                return np.ones(count, bool)
            doubtful &= column.among({"", *(self.source.headings or [])[at : at + 1]})
        unquoted = str.maketrans("", "", ' "\t\xa0' + self.delimiter)
        skipped = {"", self.first_line.translate(unquoted) if self.source.headings else ""}
        rows = np.flatnonzero(doubtful)
        doubtful[rows] = [written(row).translate(unquoted) in skipped for row in rows.tolist()]
        return ~doubtful

    def _check_width(self, written: str, cells: int, line: int) -> None:
        delimiter, width = self.delimiter, self.width
        if cells < width:
            raise self.source.fault(
                f"the row is short: it has {cells} cells, not {width}, separated by {delimiter!r}; "
                f"got {written[:60]!r}.",
                line,
            )
        # A last column such as HyperLex's SCORES.. goes on to the end of the line.
        open_ended = "".join(self.source.headings or []).endswith("..")
        if not open_ended and "".join(written.split(delimiter)[width - cells :]).replace('""', "").strip():
            raise self.source.fault(
                f"the row has {cells} cells, not {width}. Put quotes around text with {delimiter!r}.", line
            )


def _cleaned(column: Any, escaped: bool) -> Any:
    if not isinstance(column, Coded):
        return column
    labels = map(str.strip, column.labels)
    return Coded(column.codes, list(map(plain_cell, labels) if escaped else labels))
