"""Long tables, with a line for each row, feature and weight: DataFrames, CSV, TSV and Parquet."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, Negative, per_cell
from featurealg.algebra.labels import Labels
from featurealg.formats.delimited import columns_named, plain_name
from featurealg.formats.files import PathLike, existing, split_suffix
from featurealg.formats.triples import PARQUET_SUFFIXES, Triples, check_table_path, triples_frame, write_triples
from featurealg.runtime.blocks import Array, slices
from featurealg.runtime.checks import did_you_mean, import_extra
from featurealg.runtime.errors import FeatureAlgWarning, FormatError, InputError, NegativeWeightError

COLUMNS = ("row", "feature", "weight")
_WEIGHTS = {"weight", "weights", "count", "counts"}
_CELLS_PER_BATCH = 2**18


class _Axis(NamedTuple):
    """A column of labels: the distinct ones, and which of them each line has."""

    codes: Array
    labels: list[str]


class _Lines(NamedTuple):
    """A table's columns, and how to name one of its lines in an error."""

    rows: _Axis
    features: _Axis
    weights: Array | None
    place: Callable[[int], str]


def read_long(
    table: Any, row: str, feature: str, weight: str | None, *, negative: Negative = "raise"
) -> tuple[Matrix, list[str], list[str]]:
    """Return a table's matrix, words and features. Labels keep the order in which they first appear."""
    names = [row, feature] if weight is None else [row, feature, weight]
    if len(set(map(str, names))) < len(names):
        raise InputError(f"the row, the feature and the weight must be different columns; got {names}.")
    if not isinstance(table, str | os.PathLike):
        rows, features, weights, place = _from_frame(_as_frame(table), "the table", names)
    elif split_suffix(table)[1] in PARQUET_SUFFIXES:
        rows, features, weights, place = _from_frame(_read_parquet(table, names), str(table), names)
    else:
        rows, features, weights, place = _from_text(table, list(map(str, names)))
    if weights is None:
        weights = np.ones(len(rows.codes))
    else:
        _check_weights(weights, names[2], negative, place)
    matrix = sparse.csr_array((weights, (rows.codes, features.codes)), shape=(len(rows.labels), len(features.labels)))
    return matrix, rows.labels, features.labels


def long_frame(matrix: Matrix, words: Labels, features: Labels) -> Any:
    """Return a DataFrame with a line for each non-zero."""
    return triples_frame(COLUMNS, words, features, _cells(matrix))


def write_long(matrix: Matrix, words: Labels, features: Labels, path: PathLike) -> None:
    """Write a line for each non-zero, to a file that `read_long` reads back the same."""
    check_table_path(path)
    cells = _cells(matrix)
    if split_suffix(path)[1] not in PARQUET_SUFFIXES:
        for labels, used in ((words, cells.firsts), (features, cells.seconds)):
            for label in map(labels.__getitem__, np.unique(used).tolist()):
                if label.splitlines() != [label] or label != label.strip() or "\0" in label or "\ufeff" in label:
                    raise FormatError(f"{path} cannot hold the label {label!r} as it is. Rename it, or use .parquet.")
    batches = (Triples(*(column[some] for column in cells)) for some in slices(matrix.nnz, _CELLS_PER_BATCH))
    write_triples(path, COLUMNS, words, features, batches)


def _cells(matrix: Matrix) -> Triples:
    return Triples(per_cell(matrix, np.arange(matrix.shape[0], dtype=np.int32)), matrix.indices, matrix.data)


def _find_columns(source: str, names: Sequence[Any], headings: Sequence[Any]) -> list[int]:
    found = [columns_named(str(name), list(map(str, headings))) for name in names]
    for role, name, places in zip(COLUMNS, names, found, strict=False):
        if len(places) > 1:
            raise FormatError(f"{source} has {len(places)} columns named {name!r}. Rename all but one.")
        if not places:
            listed = ", ".join(repr(str(heading)[:40]) for heading in headings[:30])
            raise FormatError(
                f"{source} has no column {name!r}.{did_you_mean(name, map(str, headings))} "
                f"Its columns are: {listed or 'none'}. Name one of them as the {role}."
            )
    _warn_of_unused_weights(source, names, headings)
    return [places[0] for places in found]


def _warn_of_unused_weights(source: str, names: Sequence[Any], headings: Sequence[Any]) -> None:
    unused = {plain_name(str(heading)): heading for heading in headings} if len(names) < 3 else {}
    for plain in sorted(unused.keys() & _WEIGHTS - {plain_name(str(name)) for name in names})[:1]:
        message = f"{source}: the column {unused[plain]!r} is not used, so each line weighs 1. Name it as the weight."
        warnings.warn(message, FeatureAlgWarning, stacklevel=2)


def _check_weights(weights: Array, name: str, negative: Negative, place: Callable[[int], str]) -> None:
    """Check each line before repeats are added, which could hide a negative weight."""
    for at in np.flatnonzero(~np.isfinite(weights))[:1].tolist():
        raise FormatError(f"{place(at)}: the weight in column {name!r} is {weights[at]}. Give a finite number.")
    for at in np.flatnonzero(weights < 0)[:1].tolist() if negative == "raise" else ():
        raise NegativeWeightError(
            f"{place(at)}: the weight in column {name!r} is negative ({weights[at]:g}). negative='clip' "
            "(--negative clip) drops negative weights, and 'split' gives each sign its own feature."
        )


def _from_text(path: PathLike, names: list[str]) -> _Lines:
    from featurealg.formats.columns import read_columns

    texts, numbers, lines, source, headings = read_columns(path, names[:2], names[2:])
    _warn_of_unused_weights(source, names, headings)
    for name, (codes, labels) in zip(names, texts, strict=False):
        if "" in labels:
            line = lines[np.argmax(codes == labels.index(""))]
            raise FormatError(f"{source}, line {line}: column {name!r} is empty. Fill it, or drop the line.")
    return _Lines(
        _Axis(*texts[0]), _Axis(*texts[1]), next(iter(numbers), None), lambda at: f"{source}, line {lines[at]}"
    )


def _read_parquet(path: PathLike, names: Sequence[str]) -> Any:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    with open(existing(path), "rb") as stream:
        try:
            file = parquet.ParquetFile(stream, page_checksum_verification=True)
            headings = file.schema_arrow.names
            wanted = [headings[at] for at in _find_columns(str(path), names, headings)]
            return file.read(wanted).to_pandas(ignore_metadata=True)
        except (arrow.ArrowException, OSError, UnicodeDecodeError) as error:
            raise FormatError(f"{path} is damaged or not Parquet ({error}). Copy or make it again.") from error


def _as_frame(table: Any) -> Any:
    import pandas as pd

    frame = table.to_pandas() if hasattr(table, "to_pandas") else table
    if not isinstance(frame, pd.DataFrame):
        hint = " Write pd.DataFrame(table)." if isinstance(table, Mapping | list) else ""
        raise InputError(
            f"expected a DataFrame, or the path of a CSV, TSV or Parquet file; got a {type(table).__name__}.{hint}"
        )
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame


def _from_frame(frame: Any, source: str, names: Sequence[str]) -> _Lines:
    def place(at: int) -> str:
        return f"{source}, row {at:,} (counting from 0)"

    row, feature, *weight = (frame.iloc[:, at] for at in _find_columns(source, names, list(frame.columns)))
    weights = _numbers(weight[0], source) if weight else None
    return _Lines(_factorized(row, place), _factorized(feature, place), weights, place)


def _numbers(column: Any, source: str) -> Array:
    fault = f"{source}: the weights in column {column.name!r} must be real numbers"
    if column.dtype.kind in "cmM":
        raise FormatError(f"{fault}; got {column.dtype}.")
    try:
        return np.asarray(column.astype(object if column.dtype.kind == "O" else np.float64), np.float64)
    except (ValueError, TypeError, OverflowError) as error:
        raise FormatError(f"{fault} ({error}).") from error


def _factorized(column: Any, place: Callable[[int], str]) -> _Axis:
    try:
        codes, values = column.factorize()
        texts = [value.decode() if isinstance(value, bytes) else str(value) for value in values.tolist()]
    except (TypeError, NotImplementedError, UnicodeDecodeError) as error:
        raise FormatError(
            f"column {column.name!r} must hold one label in each row ({error}). For lists, use explode first."
        ) from error
    for at in np.flatnonzero(codes < 0)[:1].tolist():
        raise FormatError(
            f"{place(at)}: column {column.name!r} has no value. Drop such rows; or, if pandas took a label such as "
            "NA for a gap, give from_long the file's path."
        )
    labels: dict[str, int] = {}  # The number 7 and the text "7" are one label.
    merged = np.array([labels.setdefault(text, len(labels)) for text in texts], np.int32)
    return _Axis(merged[codes], list(labels))
