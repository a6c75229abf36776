"""Results as text: JSON and aligned tables."""

import itertools
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np


def to_json(value: object, indent: int | None = None) -> str:
    """Return strict JSON at full precision. Infinities become "Infinity" and "-Infinity", and NaN null."""
    return json.dumps(_plain(value), indent=indent, allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def printable(text: str) -> str:
    """Return text with its control characters spelled out, so that a label cannot steer a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def cell_text(value: object) -> str:
    """Return a table cell: four significant digits for a float, and "-" for no value."""
    if value is None or value != value:
        return "-"
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or 0.01 <= abs(value) < 1e6 else f"{value:.4g}"
    return f"{value:,}" if type(value) is int else printable(str(value))


def text_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return aligned columns, with numbers to the right. Nothing is wrapped or cut, and labels are not markup."""
    return "\n".join(table_lines(header, rows))


def table_lines(header: Sequence[str], rows: Iterable[Sequence[object]], sample: int | None = None) -> Iterator[str]:
    """Yield the lines of `text_table`, with columns as wide as the first `sample` rows need."""
    from rich.cells import cell_len

    rest = iter(rows)
    body = [list(row) for row in itertools.islice(rest, sample)]
    numeric = [any(isinstance(row[at], int | float | np.number) for row in body) for at in range(len(header))]
    widths = [max(cell_len(cell_text(row[at])) for row in (header, *body)) for at in range(len(header))]

    def padded(cell: str, width: int, right: bool) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if right else cell + space

    for row in itertools.chain([header], body, rest):
        yield "  ".join(map(padded, map(cell_text, row), widths, numeric)).rstrip()
