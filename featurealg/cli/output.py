"""Results to standard output, and progress to standard error."""

import itertools
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from featurealg.formats.results import Rows, flat, json_list, write_rows
from featurealg.formats.results import check_result_path as check_result_path
from featurealg.formats.tables import csv_lines
from featurealg.runtime.blocks import Progress
from featurealg.runtime.display import printable, table_lines, to_json

_ROWS_TO_ALIGN = 1000


def print_json(value: object) -> None:
    """Print one JSON document."""
    print(to_json(value, indent=2))


def print_rows(rows: Iterable[Sequence[object]]) -> None:
    """Print rows with tabs between their cells, for a program or a terminal to read. Users' text stays text."""
    if sys.stdout.isatty():
        rows = ([printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    sys.stdout.writelines(csv_lines(rows, "\t"))
    sys.stdout.flush()


def write_result(header: Sequence[str], rows: Rows, output: Path | None, as_json: bool) -> int:
    """Write rows as they come, and return their number: to a file, or as JSON, a terminal's table or TSV."""
    count = itertools.count()
    rows = (row for row, _ in zip(rows, count, strict=False))
    if output is not None:
        write_rows(output, header, rows)
    elif as_json:
        sys.stdout.writelines(json_list(header, rows))
    elif sys.stdout.isatty():
        sys.stdout.writelines(f"{line}\n" for line in table_lines(header, flat(rows), _ROWS_TO_ALIGN))
    else:
        first = list(itertools.islice(rows, 1))  # An early error should leave no header behind.
        print_rows(itertools.chain([header], flat(itertools.chain(first, rows))))
    return next(count)


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """Yield a progress callback, whose total may be 0 if unknown. It draws a bar on a terminal, or lines in a log."""
    if not sys.stderr.isatty():
        yield _log_lines(description)
        return
    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def _log_lines(description: str) -> Progress:
    shown, last = 0, time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal shown, last
        if not total and time.monotonic() > last + 10:
            last = time.monotonic()
            note(f"{description}: {done:,} done")
        elif total and 10 * done // total > shown and time.monotonic() > last + 2:
            shown, last = 10 * done // total, time.monotonic()
            note(f"{description}: {done / total:.0%}")

    return report
