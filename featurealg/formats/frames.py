"""Data frames of any library, and Parquet, as tables."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from featurealg.algebra.labels import label_of
from featurealg.algebra.sources import foreign_frame
from featurealg.formats.cells import Batch, Coded, Source
from featurealg.formats.files import PathLike, existing
from featurealg.formats.text_file import HEAD_ROWS
from featurealg.runtime.checks import import_extra
from featurealg.runtime.errors import FormatError, InputError

PARQUET_SUFFIXES = (".parquet", ".pq")


class Frame(Source):
    """A frame, whose rows count from 0."""

    headings: list[str]

    def __init__(self, frame: Any, name: str = "the table") -> None:
        self.name, self._frame = name, foreign_frame(frame)
        if self._frame is None and hasattr(frame, "iloc") and frame.ndim == 2:
            levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
            self._frame = frame.reset_index(levels) if levels else frame
        if self._frame is None:
            hint = " Write pd.DataFrame(table)." if isinstance(frame, Mapping | list) else ""
            raise InputError(
                f"expected a DataFrame, or the path of a CSV, TSV or Parquet file; got a {type(frame).__name__}.{hint}"
            )
        self.headings, first = list(map(str, self._frame.columns)), self._frame.head(HEAD_ROWS)
        rows = first.astype(object).where(first.notna(), "").to_numpy() if hasattr(first, "iloc") else first.rows()
        self.head = [["" if value is None else str(value) for value in row] for row in rows]

    def place(self, line: int | None = None) -> str:
        return self.name if line is None else f"{self.name}, row {line:,} (counting from 0)"

    def batches(self, texts: Sequence[int], numbers: Sequence[int], needed: int) -> Iterator[Batch]:
        columns: dict[int, Any] = {}
        for at in {*texts, *numbers}:
            values = self._series(at)
            is_numeric = at in numbers and values.dtype.kind in "biuf"
            columns[at] = values.to_numpy(np.float64, na_value=np.nan) if is_numeric else self._labels(values, at)
        yield Batch(np.arange(len(values)), columns)

    def _series(self, at: int) -> Any:
        import pandas as pd

        if hasattr(self._frame, "iloc"):
            return self._frame.iloc[:, at]
        column = self._frame[self.headings[at]]
        if column.null_count():  # As floats, long ids would lose digits.
            return pd.Series(column.to_list(), dtype=object)
        return column.to_pandas() if column.implementation.is_pyarrow() else pd.Series(column.to_numpy())

    def _labels(self, values: Any, at: int) -> Coded:
        try:
            codes, distinct = values.factorize()
            labels = [*map(label_of, distinct.to_numpy() if values.dtype.kind == "f" else distinct.tolist()), ""]
        except (TypeError, NotImplementedError, UnicodeDecodeError) as error:
            raise self.fault(
                f"column {self.headings[at]!r} must hold one value in each row ({error}). For lists, use explode first."
            ) from error
        # A gap has the code -1. An Arrow dictionary lists values that no row has, which this drops.
        return Coded(codes, labels).take(slice(None))


def is_parquet(path: PathLike) -> bool:
    """Say whether a path is named as Parquet, as in x.parquet.gzip, or is a folder of such files."""
    found = Path(os.path.expanduser(path))
    if found.is_dir():
        return any(is_parquet(file) for file in found.rglob("*") if file.is_file())
    *_, inner, last = "", "", *map(str.lower, found.suffixes)
    return last in PARQUET_SUFFIXES or (inner in PARQUET_SUFFIXES and last[1:] in _CODECS)


#: These name the compression inside the file.
_CODECS = ("gzip", "gz", "snappy", "zstd", "zst", "brotli", "br", "lz4")


class Parquet(Frame):
    """A Parquet file, or a folder of them with partitions such as `year=2024`. Only the columns in use are read."""

    def __init__(self, path: PathLike) -> None:
        datasets, found = import_extra("pyarrow.dataset", "parquet"), Path(os.path.expanduser(path))
        self.name = str(path)
        with self._damage_reported():
            options = {"format": datasets.ParquetFileFormat(page_checksum_verification=True)}
            self._dataset = datasets.dataset(found if found.is_dir() else existing(path), **options)
            if found.is_dir():
                # Left to guess their types, Arrow would read the partition item=007 as 7.
                parts = (part for file in self._dataset.files for part in existing(file).relative_to(found).parts[:-1])
                keys = dict.fromkeys(part.partition("=")[0] for part in parts if "=" in part)
                schema = import_extra("pyarrow", "parquet").schema([(key, "string") for key in keys])
                self._dataset = datasets.dataset(
                    found, partitioning=datasets.partitioning(schema, flavor="hive"), **options
                )
            super().__init__(self._dataset.head(HEAD_ROWS), self.name)

    def _series(self, at: int) -> Any:
        with self._damage_reported():
            self._frame = foreign_frame(self._dataset.to_table([self.headings[at]]))
            return super()._series(at)

    @contextmanager
    def _damage_reported(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise
        except (import_extra("pyarrow", "parquet").ArrowException, OSError, UnicodeDecodeError) as error:
            raise FormatError(f"{self.name} is damaged or not Parquet ({error}). Copy or make it again.") from error
