"""Writing a command's rows as CSV, TSV, JSON, JSON Lines or Parquet."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from featurealg.formats.files import PathLike, split_suffix, writable, write_texts
from featurealg.formats.frames import PARQUET_SUFFIXES
from featurealg.formats.guard import staged
from featurealg.formats.tables import csv_lines
from featurealg.runtime.checks import import_extra
from featurealg.runtime.display import to_json
from featurealg.runtime.errors import FormatError

Rows: TypeAlias = Iterable[Sequence[object]]
DELIMITERS = {".csv": ",", ".tsv": "\t"}
_ROWS_PER_GROUP = 2**16


def check_result_path(path: PathLike | None, suffixes: Sequence[str] = (*DELIMITERS, ".jsonl", ".json")) -> None:
    """Raise now if a table could not be written to `path` after long work."""
    if path is None:
        return
    writable(path)
    _, suffix, compression = split_suffix(path)
    if suffix in PARQUET_SUFFIXES and not compression:
        import_extra("pyarrow.parquet", "parquet")
    elif suffix not in suffixes:
        raise FormatError(
            f"{path}: end the name in {', '.join(suffixes)} (perhaps with .gz, .bz2, .xz or .zst) or .parquet."
        )


def flat(rows: Rows) -> Iterator[list[object]]:
    """Yield rows whose lists are joined into one cell each."""
    return ([", ".join(map(str, cell)) if isinstance(cell, list | tuple) else cell for cell in row] for row in rows)


def json_list(header: Sequence[str], rows: Rows) -> Iterator[str]:
    """Yield the pieces of a JSON list, with an object on each line."""
    before = "["
    for row in rows:
        yield f"{before}\n{to_json(dict(zip(header, row, strict=True)))}"
        before = ","
    yield "[]\n" if before == "[" else "\n]\n"


def write_rows(path: PathLike, header: Sequence[str], rows: Rows) -> None:
    """Write rows as they come, in the format that the suffix names."""
    check_result_path(path)
    suffix = split_suffix(path)[1]
    try:
        if suffix in PARQUET_SUFFIXES:
            _write_parquet(path, header, flat(rows))
        elif suffix in DELIMITERS:
            write_texts({path: csv_lines(itertools.chain([header], flat(rows)), DELIMITERS[suffix])})
        else:
            lines = (to_json(dict(zip(header, row, strict=True))) + "\n" for row in rows)
            write_texts({path: lines if suffix == ".jsonl" else json_list(header, rows)})
    except UnicodeEncodeError as error:
        raise not_unicode(path, error) from error


def not_unicode(path: PathLike, error: UnicodeEncodeError) -> FormatError:
    near = error.object[max(0, error.start - 20) : error.end + 20]
    return FormatError(f"{path} cannot hold the label in {near!r}, which is not Unicode text.")


def _write_parquet(path: PathLike, header: Sequence[str], rows: Iterator[list[object]]) -> None:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    groups = iter(lambda: list(itertools.islice(rows, _ROWS_PER_GROUP)), [])
    # A column's type may show only in a later group, so all are gathered first, in Arrow's compact form.
    tables = [arrow.table(list(map(list, zip(*group, strict=True))), names=list(header)) for group in groups]
    empty = arrow.table([[]] * len(header), names=list(header))
    with staged(path) as partial:
        whole = arrow.concat_tables([empty, *tables], promote_options="permissive")
        parquet.write_table(whole, partial, write_page_checksum=True)
