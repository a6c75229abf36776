"""A text file or standard input as blocks of whole rows, and JSON Lines as a table."""

import codecs
import io
import itertools
import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

import numpy as np

from featurealg.formats.cells import Batch, Source, coded
from featurealg.formats.files import PathLike, count_bytes, open_bytes, text_blocks, with_lf
from featurealg.runtime.errors import FormatError

_BLOCK_BYTES = 2**21
HEAD_ROWS = 20
_LONGEST_QUOTED_CELL = 2**20


class Block(NamedTuple):
    """Some whole lines, each ending in LF, and the number of the first."""

    line: int
    text: bytes
    #: False if the file stops here without a line end.
    ended: bool = True

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the number and the text of each line that is not blank."""
        numbered = enumerate(map(bytes.decode, io.BytesIO(self.text)), self.line)
        return ((number, line[:-1]) for number, line in numbered if line.strip())


class TextFile:
    """Blocks that can be read once, and the first to look at beforehand. A `stream` is never held whole."""

    def __init__(self, name: str, source: IO[bytes], stream: bool) -> None:
        blocks, self.stream = _blocks(name, source, _BLOCK_BYTES), stream
        self.name, self.first = name, next((block for block in blocks if not block.text.isspace()), Block(1, b""))
        self.blocks = itertools.chain([self.first], blocks)
        self.first_line = next(self.first.lines(), (1, ""))[1].strip()

    @property
    def is_json(self) -> bool:
        """Whether the file begins with a JSON object, or a list of them."""
        return bool(re.match(r'\[$|\[?\s*\{\s*("|$)', self.first_line))

    def lines(self) -> list[tuple[int, str]]:
        return [line for block in self.blocks for line in block.lines()]


@contextmanager
def open_text_file(path: PathLike, stream: bool = False) -> Iterator[TextFile]:
    """Yield a plain or compressed file. "-" is standard input."""
    if str(path) != "-":
        with open_bytes(path) as (source, _):
            yield TextFile(str(path), source, stream)
        return
    try:
        yield TextFile("standard input", sys.stdin.buffer, stream)
    except UnicodeDecodeError as error:
        raise FormatError("standard input is not UTF-8 text. Convert it to UTF-8.") from error


def _blocks(name: str, stream: IO[bytes], size: int) -> Iterator[Block]:
    line, text = 1, b""
    for more in text_blocks(stream, name, size):
        line += count_bytes(text, "\n")
        pieces, room = [more], _LONGEST_QUOTED_CELL
        quotes = b'"' in more and count_bytes(more, '"')
        while quotes % 2 and room > 0 and (rest := stream.readline()):  # A quoted cell goes on past the line's end.
            pieces.append(rest)
            quotes, room = quotes + rest.count(b'"'), room - len(rest)
        text = with_lf(b"".join(pieces))
        # Files that were joined have a byte-order mark at each seam. One byte is far quicker to look for than three.
        if codecs.BOM_UTF8[0] in text:
            text = text.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")
        yield Block(line, text) if text.endswith(b"\n") else Block(line, text + b"\n", False)


class JsonLines(Source):
    """An object on each line. The headings are the keys of all of them or, in a stream, of the first block's."""

    def __init__(self, file: TextFile) -> None:
        self.name = file.name
        self._keys: dict[str, int] = {}
        #: The first line on which a column holds a list or an object.
        self._nested: dict[int, int] = {}
        self._rest = map(self._parse, file.blocks)
        self._parsed = list(itertools.islice(self._rest, 1 if file.stream else None))
        self.headings, (lines, columns) = list(self._keys), self._parsed[0]
        self.line = int(lines[0])
        rows = np.arange(min(HEAD_ROWS, len(lines)))
        self.head = list(map(list, zip(*(column.take(rows).tolist() for column in columns.values()), strict=True)))

    def _parse(self, block: Block) -> Batch:
        records = {line: self._record(line, text) for line, text in block.lines()}
        for key in dict.fromkeys(itertools.chain.from_iterable(records.values())):
            self._keys.setdefault(key, len(self._keys))
        columns = {
            at: coded([self._cell(record.get(key), at, line) for line, record in records.items()])
            for key, at in self._keys.items()
        }
        return Batch(np.fromiter(records, np.int64), columns)

    def _record(self, line: int, text: str) -> dict[str, Any]:
        try:
            return dict(_decode(text).items())
        except (ValueError, AttributeError, RecursionError):
            raise self.fault("this is cut off or not a JSON object. Write one object on each line.", line) from None

    def _cell(self, value: object, at: int, line: int) -> str:
        if isinstance(value, list | dict):
            self._nested.setdefault(at, line)
            return ""
        return "" if value is None or value != value else str(value).strip()

    def batches(self, texts: Sequence[int], numbers: Sequence[int], needed: int) -> Iterator[Batch]:
        wanted = {*texts, *numbers}
        for lines, columns in itertools.chain(self._parsed, self._rest):
            for at in wanted & self._nested.keys():
                key = list(self._keys)[at]
                raise self.fault(f"{key!r} is a list or an object. Give each value a line.", self._nested[at])
            yield Batch(lines, {at: columns.get(at) or coded([""] * len(lines)) for at in wanted})


# Numbers stay as they are written, since they may be labels.
_decode = json.JSONDecoder(parse_int=str, parse_float=str).decode
