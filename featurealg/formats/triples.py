"""Writing tables of two labels and a number: a space's cells, or the pairs of a join."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.labels import Labels
from featurealg.formats.files import PathLike, split_suffix, writable, write_text
from featurealg.formats.frames import PARQUET_SUFFIXES, Parquet, is_parquet
from featurealg.formats.guard import is_guarding, staged
from featurealg.formats.results import DELIMITERS, check_result_path, not_unicode
from featurealg.formats.tables import csv_lines
from featurealg.formats.text_file import open_text_file
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import import_extra
from featurealg.runtime.errors import FormatError


class Triples(NamedTuple):
    """Positions on two axes, and a number for each pair of them."""

    firsts: Array
    seconds: Array
    values: Array


def triples_frame(header: Sequence[str], firsts: Labels, seconds: Labels, triples: Triples) -> Any:
    """Return a DataFrame with the labels spelled out."""
    import pandas as pd

    labels = (_spelled(triples.firsts, firsts.__getitem__), _spelled(triples.seconds, seconds.__getitem__))
    columns = (*(pd.Series(names, dtype=str).array.take(places) for names, places in labels), triples.values)
    return pd.DataFrame(dict(zip(header, columns, strict=True)))


def check_table_path(path: PathLike) -> None:
    """Raise unless `write_triples` can write to `path`."""
    check_result_path(path, list(DELIMITERS))


def _check_same_kind(path: PathLike, header: Sequence[str]) -> None:
    """Raise if `path` holds another kind of table, which may be the source of the rows. A command knows its sources."""
    if is_guarding() or not writable(path).exists():
        return
    try:
        if is_parquet(path):
            first = Parquet(path).headings
        else:
            with open_text_file(path) as file:
                first = max((re.split("[\t,;|]", line) for _, line in file.first.lines()), key=lambda c: len(c) > 1)
    except ValueError:  # It is empty or damaged.
        return
    if len(first) > 1 and first[:2] != list(header[:2]):
        raise FormatError(f"{path} holds another kind of table, and would be lost. Choose another name, or remove it.")


def write_triples(
    path: PathLike, header: Sequence[str], firsts: Labels, seconds: Labels, batches: Iterable[Triples]
) -> int:
    """Write batches as they come to a CSV, TSV or Parquet file, and return the number of rows."""
    check_table_path(path)
    _check_same_kind(path, header)
    write = _write_parquet if split_suffix(path)[1] in PARQUET_SUFFIXES else _write_text
    try:
        return write(path, header, firsts, seconds, (batch for batch in batches if len(batch.values)))
    except UnicodeEncodeError as error:
        raise not_unicode(path, error) from error


def _spelled(keys: Array, spell: Callable[[Any], str]) -> tuple[list[str], Array]:
    """Return the text of each distinct key, and which of those each key is."""
    distinct, places = np.unique(keys, return_inverse=True)
    return list(map(spell, distinct.tolist())), places


def _write_text(
    path: PathLike, header: Sequence[str], firsts: Labels, seconds: Labels, batches: Iterable[Triples]
) -> int:
    delimiter, n_rows = DELIMITERS[split_suffix(path)[1]], 0

    def cells_of(labels: Labels) -> Callable[[int], str]:
        return functools.cache(lambda position: next(csv_lines([(labels[position], "")], delimiter))[:-1])

    spellers = (cells_of(firsts), cells_of(seconds), "{!r}\n".format)
    with write_text(path) as stream:
        stream.writelines(csv_lines([header], delimiter))
        for batch in batches:
            spelled = itertools.starmap(_spelled, zip(batch, spellers, strict=True))
            cells = np.stack([np.array(texts, object)[places] for texts, places in spelled], axis=1)
            stream.write("".join(cells.ravel().tolist()))
            n_rows += len(cells)
    return n_rows


def _write_parquet(
    path: PathLike, header: Sequence[str], firsts: Labels, seconds: Labels, batches: Iterable[Triples]
) -> int:
    arrow, parquet, n_rows = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet"), 0
    schema = arrow.schema(zip(header, (arrow.string(), arrow.string(), arrow.float64()), strict=True))
    with staged(path) as partial, parquet.ParquetWriter(partial, schema, write_page_checksum=True) as writer:
        for batch in batches:
            labels = (_spelled(batch.firsts, firsts.__getitem__), _spelled(batch.seconds, seconds.__getitem__))
            columns = [arrow.array(names, arrow.string()).take(places) for names, places in labels]
            writer.write_table(arrow.table([*columns, batch.values], schema=schema))
            n_rows += len(batch.values)
    return n_rows
