"""CSV, TSV and their kin: finding the separator and the header."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from featurealg.formats.cells import Batch, Cells, Source, filled
from featurealg.formats.layout import Column, Layout, count_named
from featurealg.formats.splitting import Splitter, split_each
from featurealg.formats.text_file import HEAD_ROWS, Block, TextFile

_DELIMITERS = "\t;,"
#: Text is full of these, so they separate columns only under a header.
_RARE_DELIMITERS = "| "
_BLOCKS_PER_BATCH = 32
_MOST_COMMENTS = 1000


class _Row(NamedTuple):
    line: int
    cells: Cells


def _head_lines(block: Block) -> Iterator[tuple[int, str]]:
    wanted = HEAD_ROWS
    for number, line in itertools.islice(block.lines(), _MOST_COMMENTS):
        if wanted and line.strip(_DELIMITERS + ' "'):
            yield number, line
            wanted -= not line.startswith("#")


class Delimited(Source):
    """A table in a text file. Its header is the line that names the columns; lines above it are titles."""

    def __init__(self, file: TextFile, columns: Sequence[Column], layout: Layout) -> None:
        self.name, self.head, self._file, self._layout = file.name, [], file, layout
        self._lines = dict(_head_lines(file.first))
        self._titles: list[_Row] = []
        if not self._lines:
            return
        splits = self._splits(_DELIMITERS)
        if not self._find_header(splits, columns, 1):
            # Words between spaces, above rows that all have commas, are a title.
            narrowest = (min(len(cells) for _, cells in rows[1:] or rows) for rows in splits.values())
            rare = "|" if max(narrowest) > 1 else _RARE_DELIMITERS
            if not self._find_header(self._splits(rare), columns, 2):
                self._take_as_rows(splits)
        self.points_group_digits = self._delimiter == ";"

    def _splits(self, delimiters: str) -> dict[str, list[_Row]]:
        lines, text = self._lines, "\t".join(["", *self._lines.values()])
        return {sign: list(map(_Row, lines, split_each(lines.values(), sign))) for sign in delimiters if sign in text}

    def _find_header(self, splits: dict[str, list[_Row]], columns: Sequence[Column], least: int) -> bool:
        # A comment or a title may name the columns too, so the header itself is preferred.
        found = [
            (cells[0].startswith("#"), len(cells) == 1, line, sign, at)
            for sign, rows in splits.items()
            for at, (line, cells) in enumerate(rows)
            if count_named(columns, cells) >= least
        ]
        if not found:
            return False
        *_, self.line, self._delimiter, at = min(found)
        rows = splits[self._delimiter]
        self.headings, self.head = rows[at].cells, [cells for _, cells in rows[at + 1 :]]
        for line, cells in rows[:at]:
            is_title = cells[0].startswith("#") or cells[0].endswith(":")  # As in "Date:,2024".
            if not is_title and (self._layout.is_row(cells) or filled(cells) == filled(self.headings) != [0]):
                fault = f"this could be a title or a row, as the header is on line {self.line}."
                raise self.fault(f"{fault} Remove it, or move it below the header.", line)
        return True

    def _take_as_rows(self, splits: dict[str, list[_Row]]) -> None:
        is_row = self._layout.is_row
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
            return row.cells[0][:2] == "# " or (lone and (row.cells[0][:1] == "#" or not self._layout.lone_cells))

        titles = list(itertools.takewhile(is_title, rows))
        self._titles = titles if len(titles) < len(rows) else []
        self.line, self.head = rows[len(self._titles)].line, [cells for _, cells in rows[len(self._titles) :]]

    def batches(self, texts: Sequence[int], numbers: Sequence[int], needed: int) -> Iterator[Batch]:
        for line, cells in self._titles:
            if not cells[0].startswith("#"):
                self.warn(f"{' '.join(cells).strip()[:60]!r} is not a row, and was skipped as a title.", line)
        if self.points_group_digits:
            texts, numbers = [*texts, *numbers], []
        width = len(self.headings) if self.headings else 1 + max(0, *filled(self.head[0]), *texts, *numbers)
        splitter = Splitter(self, self._delimiter, width, self._lines[self.line], self._layout.prose)
        body = self._body(self.line + bool(self.headings))
        # pandas is fastest on small pieces, and labels are best encoded in large ones.
        while blocks := list(itertools.islice(body, 1 if self._file.stream else _BLOCKS_PER_BATCH)):
            yield splitter.split(blocks, texts, numbers, needed)

    def _body(self, start: int) -> Iterator[Block]:
        for block in self._file.blocks:
            if (above := start - block.line) > 0:
                block = block._replace(line=start, text=b"".join(block.text.split(b"\n", above)[above:]))
            if block.text:
                yield block
