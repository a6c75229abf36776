"""CSV, TSV and their kin. `pandas.read_csv` splits the cells; this finds the header, and checks what pandas lets by."""

import csv
import functools
import io
import itertools
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from featurealg.formats.cells import Batch, Cells, Coded, Source, coded, filled
from featurealg.formats.tables import plain_cell
from featurealg.formats.text_file import HEAD_ROWS, Block, TextFile
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import FeatureAlgWarning

_DELIMITERS = "\t;,"
#: Text is full of these, so they separate columns only under a header.
_RARE_DELIMITERS = "| "
_BLOCKS_PER_BATCH = 32
_MOST_COMMENTS = 1000
_MOST_SPACED_COLUMNS = 64
_QUOTE_REMEDY = 'Close the quote, or write a " that is part of the text as "" within quotes.'
_SPARE_SPACES = re.compile(rb"(?m)^ +| +(?= |$)")


class _Row(NamedTuple):
    line: int
    cells: Cells


def _split(
    pieces: list[bytes], delimiter: str, quoted: bool, width: int, texts: Sequence[int], numbers: Sequence[int] = ()
) -> dict[int, Any]:
    """Return some columns of some lines: encoded text, or an array for one of `numbers` that holds nothing else."""
    import pandas as pd

    # A first row sets the width and makes pandas infer text, which is three times as fast as dtype=str.
    lead = delimiter.join("0" if at in numbers else "text" for at in range(width)).encode() + b"\n"
    exact = {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}
    frame = pd.concat(
        pd.read_csv(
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
        for text in pieces
    )
    return {
        at: cells.to_numpy(np.float64)
        if cells.dtype.kind in "iuf"
        else coded(cells.astype(str) if at in numbers else cells)
        for at, cells in frame.items()
    }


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


def _split_head(lines: dict[int, str], delimiter: str) -> list[_Row]:
    """Split each line alone, whatever its quotes. Comments and titles are no part of the table."""
    texts = [f"{line}\n".encode() for line in lines.values()]
    texts = [_SPARE_SPACES.sub(b"", text) if delimiter == " " else text for text in texts]
    texts = [text if _misquoted(text, delimiter) is None else text.replace(b'"', b"") for text in texts]
    widths = np.array([text.count(delimiter.encode()) + 1 for text in texts])
    width = min(widths.max(), _MOST_SPACED_COLUMNS) if delimiter == " " else widths.max()
    columns = _split([b"".join(texts)], delimiter, True, width, range(width))
    widths -= _counts(columns, len(texts), delimiter)
    rows = zip(lines, zip(*(column.tolist() for column in columns.values()), strict=True), widths, strict=True)
    return [_Row(line, [plain_cell(cell.strip()) for cell in cells[:width]]) for line, cells, width in rows]


def _head_lines(block: Block) -> Iterator[tuple[int, str]]:
    wanted = HEAD_ROWS
    for number, line in itertools.islice(block.lines(), _MOST_COMMENTS):
        if wanted and line.strip(_DELIMITERS + ' "'):
            yield number, line
            wanted -= not line.startswith("#")


class Delimited(Source):
    """A table in a text file.

    Parameters
    ----------
    file : TextFile
    recognized : callable
        Says how many columns some cells name, or 0 if they are not the header.
    is_row : callable
        Says whether some cells are surely a row, and so neither a title nor a header.
    prose : bool
        Whether cells are raw sentences. Then any quotation mark within one shows that those between tabs are text.
    lone_cells : bool
        Whether a row may have just one cell.
    """

    def __init__(
        self,
        file: TextFile,
        recognized: Callable[[Cells], int],
        is_row: Callable[[Cells], bool],
        prose: bool,
        lone_cells: bool,
    ) -> None:
        self.name, self._file, self._prose, self._quoting = file.name, file, prose, True
        self.head, self._titles, self._delimiter, self._start, self.width = [], [], "\t", 1, 1
        self._lines = dict(_head_lines(file.first))
        if not self._lines:
            return
        text = "".join(self._lines.values())
        splits = {sign: _split_head(self._lines, sign) for sign in _DELIMITERS if sign in text or sign == "\t"}
        if not self._find_header(splits, recognized, is_row):
            # Words between spaces, above rows that all have commas, are a title.
            rare = "|" if any(len(rows[-1].cells) > 1 for rows in splits.values()) else _RARE_DELIMITERS
            others = {sign: _split_head(self._lines, sign) for sign in rare if sign in text}
            if not self._find_header(others, lambda cells: recognized(cells) > 1, is_row):
                self._take_as_rows(splits, is_row, lone_cells)
        self.points_group_digits = self._delimiter == ";"

    def _find_header(
        self, splits: dict[str, list[_Row]], recognized: Callable[[Cells], int], is_row: Callable[[Cells], bool]
    ) -> bool:
        # A comment or a title may name the columns too, so the header itself is preferred.
        found = [
            (cells[0].startswith("#"), len(cells) == 1, line, sign, at)
            for sign, rows in splits.items()
            for at, (line, cells) in enumerate(rows)
            if recognized(cells) and not is_row(cells)
        ]
        if not found:
            return False
        *_, self.line, self._delimiter, at = min(found)
        rows = splits[self._delimiter]
        self.headings, self.head = rows[at].cells, [cells for _, cells in rows[at + 1 :]]
        self._start, self.width = self.line + 1, len(self.headings)
        for line, cells in rows[:at]:
            is_title = cells[0].startswith("#") or cells[0].endswith(":")  # As in "Date:,2024".
            if not is_title and self.width > 1 and (is_row(cells) or filled(cells) == filled(self.headings)):
                raise self.fault(
                    f"this could be a title or a row, as the header is on line {self.line}. "
                    "Remove it, or move it below the header.",
                    line,
                )
        return True

    def _take_as_rows(self, splits: dict[str, list[_Row]], is_row: Callable[[Cells], bool], lone_cells: bool) -> None:
        fits = {
            sign: (sum(is_row(c) for _, c in rows), sum(len(filled(c)) > 1 for _, c in rows if c[0][:1] != "#"))
            for sign, rows in splits.items()
        }
        best = [sign for sign in fits if fits[sign] == max(fits.values())]
        self._delimiter, rows = best[0], splits[best[0]]
        if best == [";", ","]:  # A tab is never part of a phrase, but these can be.
            raise self.fault("the columns could be separated by commas or by semicolons. Add a header.", rows[0].line)

        def is_title(row: _Row) -> bool:
            lone = len(filled(row.cells)) < 2 and not is_row(row.cells)
            return row.cells[0].startswith("# ") or (lone and (row.cells[0].startswith("#") or not lone_cells))

        titles = list(itertools.takewhile(is_title, rows))
        self._titles = titles if len(titles) < len(rows) else []
        self.head = [cells for _, cells in rows[len(self._titles) :]]
        self.line = self._start = rows[len(self._titles)].line
        self.width = max(filled(self.head[0]), default=0) + 1

    def batches(self, texts: Sequence[int], numbers: Sequence[int], needed: int) -> Iterator[Batch]:
        for line, cells in self._titles:
            if not cells[0].startswith("#"):
                self._warn(f"{' '.join(cells).strip()[:60]!r} is not a row, and was skipped as a title.", line)
        if self.points_group_digits:
            texts, numbers = [*texts, *numbers], []
        self.width = max(self.width, 1 + max(*texts, *numbers, 0))
        body = self._body()
        # pandas is fastest on small pieces, and labels are best encoded in large ones.
        while blocks := list(itertools.islice(body, 1 if self._file.stream else _BLOCKS_PER_BATCH)):
            yield self._batch(blocks, texts, numbers, needed)

    def _body(self) -> Iterator[Block]:
        for line, text, ended in self._file.blocks:
            text = (
                text if line >= self._start else b"".join(text.split(b"\n", self._start - line)[self._start - line :])
            )
            if text:
                yield Block(
                    max(line, self._start), _SPARE_SPACES.sub(b"", text) if self._delimiter == " " else text, ended
                )

    def _batch(self, blocks: list[Block], texts: Sequence[int], numbers: Sequence[int], needed: int) -> Batch:
        delimiter, width, pieces = self._delimiter, self.width, [block.text for block in blocks]
        quoted = sum(map(self._has_quoting, blocks)) > 0 and self._quoting
        columns = _split(pieces, delimiter, quoted, width, range(width) if quoted else texts, numbers)

        # pandas pads short rows, cuts long ones and numbers none, so the separators are counted here.
        widths = np.concatenate([_separators_per_line(piece, delimiter) for piece in pieces]) + 1
        lines, heights = np.arange(len(widths)) + blocks[0].line, np.ones(len(widths), np.int8)
        if quoted:
            rows = next(len(column.codes if isinstance(column, Coded) else column) for column in columns.values())
            if rows < len(lines):
                heights = 1 + _counts(columns, rows, "\n")
                starts = heights.cumsum() - heights
                lines, widths = lines[starts], np.add.reduceat(widths - 1, starts) + 1
            widths -= _counts(columns, rows, delimiter)

        split_lines = functools.cache(lambda block: block.text.decode().split("\n"))

        def written(row: int) -> str:
            block = next(block for block in reversed(blocks) if block.line <= lines[row])
            return "\n".join(split_lines(block)[(first := lines[row] - block.line) : first + heights[row]])

        for row in np.flatnonzero(heights > 1).tolist():
            cells = {at: column.labels[column.codes[row]] for at, column in columns.items() if at not in numbers}
            if widths[row] < width or any(itertools.starmap(self._swallows_a_row, cells.items())):
                raise self.fault(f"a quote runs on into the next row. {_QUOTE_REMEDY}", lines[row])
        escaped = any(b"'" in piece for piece in pieces)
        columns = {at: _cleaned(columns[at], escaped) for at in (*texts, *numbers)}
        kept = self._real_rows(columns, len(lines), written)
        for row in np.flatnonzero(kept & ((widths < needed) | (widths > width))).tolist():
            self._check_width(written(row), int(widths[row]), lines[row])
        if not blocks[-1].ended and kept[-1] and widths[-1] < width:
            self._warn("the last row is short and has no line end, so the file may be cut off.", lines[-1])
        return Batch(lines, columns).take(kept)

    def _has_quoting(self, block: Block) -> bool:
        """Quotation marks between tabs are a spreadsheet's quoting only if they are all placed as such."""
        line, text, _ = block
        if not (self._quoting and b'"' in text):
            return False
        if (at := _misquoted(text, self._delimiter, self._prose)) is not None:
            if self._delimiter != "\t":
                line += text.count(b"\n", 0, at)
                raise self.fault(f"a cell begins with a quote, and does not end with it. {_QUOTE_REMEDY}", line)
            self._quoting = False
        return self._quoting

    def _swallows_a_row(self, at: int, cell: str) -> bool:
        """Say whether a cell's first line would finish one row, and its last line begin another."""
        # Prose has a space after its commas, and rows seldom have.
        spaced = f"{self._delimiter} " in self._lines[self.line]
        separators = re.compile(re.escape(self._delimiter) + ("" if spaced else r"(?!\s)")).findall
        first, *others = cell.split("\n")
        return bool(others) and 0 < self.width - 1 == len(separators(first)) + at == len(
            separators(first) + separators(others[-1])
        )

    def _real_rows(self, columns: dict[int, Any], count: int, written: Callable[[int], str]) -> Array:
        """Return a mask that leaves out blank rows, and the repeats of the header in files that were joined."""
        doubtful = np.ones(count, bool)
        for at, column in columns.items():
            if not isinstance(column, Coded) or not doubtful.any():
                return np.ones(count, bool)
            doubtful &= column.among({"", *(self.headings or [])[at : at + 1]})
        unquoted = str.maketrans("", "", ' "\t\xa0' + self._delimiter)
        skipped = {"", self._lines[self.line].translate(unquoted) if self.headings else ""}
        rows = np.flatnonzero(doubtful)
        doubtful[rows] = [written(row).translate(unquoted) in skipped for row in rows.tolist()]
        return ~doubtful

    def _check_width(self, written: str, cells: int, line: int) -> None:
        delimiter, width = self._delimiter, self.width
        if cells < width:
            raise self.fault(
                f"the row is short: it has {cells} cells, not {width}, separated by {delimiter!r}; "
                f"got {written[:60]!r}.",
                line,
            )
        # A last column such as HyperLex's SCORES.. goes on to the end of the line.
        open_ended = "".join(self.headings or []).endswith("..")
        if not open_ended and "".join(written.split(delimiter)[width - cells :]).replace('""', "").strip():
            raise self.fault(
                f"the row has {cells} cells, not {width}. Put quotes around text with {delimiter!r}.", line
            )

    def _warn(self, message: str, line: int) -> None:
        warnings.warn(f"{self.place(line)}: {message}", FeatureAlgWarning, stacklevel=2)


def _cleaned(column: Any, escaped: bool) -> Any:
    if not isinstance(column, Coded):
        return column
    labels = map(str.strip, column.labels)
    return Coded(column.codes, list(map(plain_cell, labels) if escaped else labels))
