"""The one reader of tables: it finds the separator and the header, and `csv.reader` splits the rows.

Each kind of table says only how its header and its rows are recognized.
"""

import csv
import io
import itertools
import json
import math
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, TypeAlias

from featurealg.formats.files import PathLike, open_text
from featurealg.runtime.errors import FeatureAlgWarning, FormatError
from featurealg.runtime.limits import MAX_LINE_BYTES, check_limit

Cells: TypeAlias = list[str]
_DELIMITERS = "\t;,"
#: Text is full of these, so they separate columns only under a header.
_RARE_DELIMITERS = "| "
_BLOCK_CHARACTERS = 2**18
#: The layout is worked out from this many lines that are neither blank nor comments.
_HEAD_LINES = 20
_MOST_COMMENTS = 1000
# With both a tab and a line end inside, it is more likely a quotation that runs over two rows.
_QUOTED_CELL = re.compile(r'(?<![^\t\n]) *+(?:(?:"[^"\t]*")++|(?:"[^"\n]*")++)(?=[\t\n])')
_OPENING_QUOTE = re.compile(r'(?<![^\t\n]) *+"')
_QUOTE_REMEDY = 'Close the quote, or write a " that is part of the text as "" within quotes.'


class Row(NamedTuple):
    """The cells of a row, and the number of the line on which it begins."""

    line: int
    cells: Cells


class Block(NamedTuple):
    """Some whole lines of a file, each ending in LF, and the number of the first."""

    line: int
    text: str
    #: The number of the last line, if the file ends there without a line end.
    unended: int = 0


def plain_name(heading: str) -> str:
    """Return a column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", heading.lower())


def columns_named(name: str, headings: Cells) -> list[int]:
    """Return the columns of that name, or else those that differ from it only in case or punctuation."""
    exact = [at for at, heading in enumerate(headings) if heading.strip() == name.strip()]
    return exact or [at for at, heading in enumerate(headings) if plain_name(heading) == plain_name(name) != ""]


def filled(cells: Cells) -> list[int]:
    """Return the positions of the cells that are not blank."""
    return [at for at, cell in enumerate(cells) if cell.strip()]


def read_number(text: str) -> float | None:
    """Return the finite number that a cell holds, with a decimal point or comma, or else None."""
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


@contextmanager
def open_blocks(path: PathLike) -> Iterator[tuple[str, Iterator[Block]]]:
    """Yield a name for messages, and the blocks of a plain or compressed file. "-" is standard input."""
    if str(path) != "-":
        with open_text(path) as stream:
            yield str(path), _blocks(str(path), stream)
        return
    piped = io.TextIOWrapper(sys.stdin.buffer, "utf-8")
    try:
        yield "standard input", _blocks("standard input", piped)
    except UnicodeDecodeError as error:
        raise FormatError("standard input is not UTF-8 text. Convert it to UTF-8.") from error
    finally:
        piped.detach()


def _blocks(name: str, stream: IO[str]) -> Iterator[Block]:
    line = 1
    while text := stream.read(_BLOCK_CHARACTERS):
        pieces, quotes, room = [text], text.count('"'), csv.field_size_limit()
        # Finish the line, and any quoted cell that goes on past it.
        while (len(pieces) == 1 or (quotes % 2 and room > 0)) and (rest := stream.readline(MAX_LINE_BYTES + 1)):
            check_limit(f"{name}: the length of one line", len(rest), MAX_LINE_BYTES, "Break it into lines.")
            pieces.append(rest)
            quotes, room = quotes + rest.count('"'), room - len(rest)
        # Files that were joined have a byte-order mark at each seam.
        text = "".join(pieces).removeprefix("\ufeff").replace("\n\ufeff", "\n")
        if "\0" in text:
            raise FormatError(f"{name} is not UTF-8 text, as it holds NUL bytes. Save it as CSV in UTF-8.")
        first, line = line, line + text.count("\n")
        yield Block(first, text) if text.endswith("\n") else Block(first, text + "\n", line)


def lines_of(blocks: Iterable[Block]) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that is not blank."""
    for first, text, _ in blocks:
        yield from ((number, line) for number, line in enumerate(text.split("\n"), first) if line.strip())


class Table:
    """A table whose layout is known, and whose rows can be read once.

    Parameters
    ----------
    name, blocks
        From `open_blocks`.
    is_header : callable
        Given a row's cells and some rows below it, it says whether that is the header.
    is_row : callable, optional
        Says whether cells look like a row of this kind. Without a header, that helps to choose the separator.

    Attributes
    ----------
    header : Row or None
    titles : list of Row
        What is skipped above the header, but for comments.
    head : list of Row
        The first few rows, as they are in the file.
    quoting : bool
        False once quotation marks have shown themselves to be text.
    prose : bool
        Set it if cells are sentences. Then any quotation mark within a cell shows that, and not only one at its start.
    width : int
        The cells in each row. A caller that knows better may set it before the rows are read.
    """

    prose = False

    def __init__(
        self,
        name: str,
        blocks: Iterator[Block],
        is_header: Callable[[Cells, list[Cells]], bool],
        is_row: Callable[[Cells], bool] = lambda _: False,
    ) -> None:
        self.name, self.quoting = name, True
        self._blocks, preview = itertools.tee(blocks)
        lines = (line for line in lines_of(preview) if line[1].strip(_DELIMITERS + ' "'))
        head = dict(_first_lines(lines))
        splits = {sign: self._split_each(head, sign) for sign in _DELIMITERS + _RARE_DELIMITERS}
        self.delimiter, at = _find_header(splits, is_header) or (self._choose_delimiter(splits, is_row), None)
        rows = splits[self.delimiter]
        self.header = None if at is None else rows[at]
        if at is None:
            self.titles, self.head = [], self._without_titles(rows, is_row)
            self.width = max((filled(cells)[-1] + 1 for _, cells in self.head), default=0)
            self._start = self.head[0].line if self.head else 1
        else:
            self.titles = [row for row in rows[:at] if not head[row.line].startswith("#")]
            self.head, self.width = rows[at + 1 :], len(rows[at].cells)
            self._start = rows[at].line + 1
            self._check_titles(rows[at])
        spaced = f"{self.delimiter} " in head.get(rows[at or 0].line, "") if rows else False
        #: Prose has a space after its commas, and rows seldom have.
        self._separators = re.compile(re.escape(self.delimiter) + ("" if spaced else r"(?!\s)"))

    def fault(self, line: int, message: str) -> FormatError:
        """Return the error for a line."""
        return FormatError(f"{self.name}, line {line}: {message}")

    def warn(self, line: int, message: str) -> None:
        """Warn of a line."""
        warnings.warn(f"{self.name}, line {line}: {message}", FeatureAlgWarning, stacklevel=3)

    def _split_each(self, head: dict[int, str], delimiter: str) -> list[Row]:
        try:
            rows = [Row(at, next(_reader([line], delimiter))) for at, line in head.items()]
        except csv.Error as error:
            raise FormatError(f"{self.name} is not a table ({error}). Give one row on each line.") from error
        return [row for row in rows if filled(row.cells)]

    def _choose_delimiter(self, splits: dict[str, list[Row]], is_row: Callable[[Cells], bool]) -> str:
        fits = {
            sign: (sum(is_row(c) for _, c in splits[sign]), sum(len(filled(c)) > 1 for _, c in splits[sign]))
            for sign in _DELIMITERS
        }
        best = [sign for sign in _DELIMITERS if fits[sign] == max(fits.values())]
        if best == [";", ","]:  # A tab is never part of a phrase, but these can be.
            raise self.fault(
                splits[","][0].line, "the columns could be separated by commas or by semicolons. Add a header."
            )
        return best[0]

    def _without_titles(self, rows: list[Row], is_row: Callable[[Cells], bool]) -> list[Row]:
        def is_title(row: Row) -> bool:
            return (len(filled(row.cells)) < 2 or row.cells[0].startswith("# ")) and not is_row(row.cells)

        titles = list(itertools.takewhile(is_title, rows))
        if len(titles) == len(rows):
            return rows
        for line, cells in titles:
            self.warn(line, f"{' '.join(cells).strip()[:60]!r} is not a row, and was skipped as a title.")
        return rows[len(titles) :]

    def _check_titles(self, header: Row) -> None:
        for line, cells in self.titles:
            if filled(cells) == filled(header.cells) and not cells[0].rstrip().endswith(":"):  # As in "Date:,2024".
                raise self.fault(
                    line,
                    f"this could be a title or a row, as the header is on line {header.line}. "
                    "Remove it, or move it below the header.",
                )

    def rows(self, needed: int | None = None, blocks: Iterable[Block] | None = None) -> Iterator[tuple[int, Cells]]:
        """Yield each row's line and its `width` cells, leaving out blank rows and repeats of the header.

        A row with fewer than `needed` cells, by default `width`, is refused. Other short rows are padded.
        `blocks` are some of `body`, if not all are to be read.
        """
        needed = self.width if needed is None else needed
        return itertools.chain.from_iterable(self._split(block, needed) for block in blocks or self.body())

    def body(self) -> Iterator[Block]:
        """Yield the text below the header."""
        for block in self._blocks:
            if (above := self._start - block.line) > 0:
                block = block._replace(line=self._start, text="".join(block.text.split("\n", above)[above:]))
            if block.text:
                yield block

    def _split(self, block: Block, needed: int) -> Iterator[tuple[int, Cells]]:
        # Quotation marks between tabs are a spreadsheet's quoting only if they are placed as such.
        if self.quoting and self.delimiter == "\t" and '"' in block.text:
            rest = _QUOTED_CELL.sub("", block.text)
            self.quoting = not ('"' in rest if self.prose else _OPENING_QUOTE.search(rest))
        quoting = csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE
        reader = _reader(io.StringIO(block.text), self.delimiter, strict=True, quoting=quoting)
        first = line = block.line
        width, header = self.width, self.header and self.header.cells  # Files that were joined repeat it.
        try:
            for cells in reader:
                start, line = line, first + reader.line_num
                if cells and (cells[0].strip() or "".join(cells).strip()) and cells != header:
                    if line > start + 1 and any(map(self._swallows_a_row, cells)):
                        raise self.fault(start, f"a quote runs on into the next row. {_QUOTE_REMEDY}")
                    yield start, cells if len(cells) == width else self._fitted(Row(start, cells), needed, block)
        except csv.Error as error:
            raise self.fault(line, f"cannot split the row ({error}). {_QUOTE_REMEDY}") from error

    def _fitted(self, row: Row, needed: int, block: Block) -> Cells:
        (line, cells), width = row, self.width
        if len(cells) < needed:
            raise self.fault(
                line,
                f"the row is short: it has {len(cells)} cells, not {width}, separated by {self.delimiter!r}; "
                f"got {self.delimiter.join(cells)[:60]!r}.",
            )
        if len(cells) < width and line == block.unended:
            self.warn(line, "the last row is short and has no line end, so the file may be cut off.")
        # A last column such as HyperLex's SCORES.. goes on to the end of the line.
        if "".join(cells[width:]).strip() and not (self.header and "".join(self.header.cells).strip().endswith("..")):
            raise self.fault(
                line, f"the row has {len(cells)} cells, not {width}. Put quotes around text with {self.delimiter!r}."
            )
        return (cells + [""] * width)[:width]

    def _swallows_a_row(self, cell: str) -> bool:
        return "\n" in cell and len(self._separators.findall(cell)) >= self.width - 1


class JsonTable(Table):
    """JSON Lines as a table. The keys of the first few objects are its header."""

    def __init__(self, name: str, blocks: Iterator[Block]) -> None:
        self.name, self.delimiter, self.titles, self._start = name, "", [], 1
        self._blocks, preview = itertools.tee(blocks)
        records = {line: self._record(line, text) for line, text in itertools.islice(lines_of(preview), _HEAD_LINES)}
        self._first = records
        self._keys = list(dict.fromkeys(itertools.chain.from_iterable(records.values())))
        self.header, self.width = Row(min(records), self._keys), len(self._keys)
        self.head = [Row(line, self._cells(record)) for line, record in records.items()]

    def _record(self, line: int, text: str) -> dict[str, object]:
        try:
            return dict(json.loads(text, parse_int=str, parse_float=str).items())
        except (ValueError, AttributeError, RecursionError):
            raise self.fault(line, "this is cut off or not a JSON object. Write one object on each line.") from None

    def lists_in(self, position: int) -> Iterator[int]:
        """Yield those of the first lines whose value in a column is a list or an object."""
        return (
            line for line, record in self._first.items() if isinstance(record.get(self._keys[position]), list | dict)
        )

    def _cells(self, record: dict[str, object]) -> Cells:
        return ["" if value is None else str(value) for value in map(record.get, self._keys)]

    def _split(self, block: Block, needed: int) -> Iterator[tuple[int, Cells]]:
        return ((line, self._cells(self._record(line, text))) for line, text in lines_of([block]))


def first_line(blocks: Iterator[Block]) -> tuple[str, Iterator[Block]]:
    """Return the first line that is not blank, stripped, and all the blocks again."""
    blocks, preview = itertools.tee(blocks)
    return next(lines_of(preview), (0, ""))[1].strip(), blocks


def is_json(line: str) -> bool:
    """Say whether a file's first line begins a JSON object, or a list of them."""
    return bool(re.match(r'\[$|\[?\s*\{\s*("|$)', line))


@contextmanager
def open_table(
    path: PathLike, is_header: Callable[[Cells, list[Cells]], bool], is_row: Callable[[Cells], bool] = lambda _: False
) -> Iterator[Table]:
    """Yield the table in a file of any name, plain or compressed, or of JSON Lines. "-" is standard input."""
    with open_blocks(path) as (name, blocks):
        first, blocks = first_line(blocks)
        yield JsonTable(name, blocks) if is_json(first) else Table(name, blocks, is_header, is_row)


def _reader(lines: Iterable[str], delimiter: str, **options: Any) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **options)


def _first_lines(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    wanted = _HEAD_LINES
    for number, line in itertools.islice(lines, _MOST_COMMENTS):
        yield number, line
        if not (wanted := wanted - (not line.startswith("#"))):
            return


def _find_header(
    splits: dict[str, list[Row]], is_header: Callable[[Cells, list[Cells]], bool]
) -> tuple[str, int] | None:
    """Return the separator and the header's place among the rows."""
    for delimiter, rows in splits.items():
        for at, (line, cells) in enumerate(rows):
            below = [row.cells for row in rows[at + 1 : at + _HEAD_LINES]]
            if not is_header(cells, below) or (cells[0][:1] == "#" and below and is_header(below[0], below[1:])):
                continue
            # Words between spaces, above rows that all have commas, are a title.
            widths = ([len(row.cells) for row in splits[sign] if row.line > line] for sign in _DELIMITERS)
            if delimiter in _DELIMITERS or all(min(found, default=1) == 1 for found in widths):
                return delimiter, at
    return None
