"""What `check` and `audit` share: their options, their documents, their report and their exit status."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.cli.output import check_result_path, note, progress_bar
from featurealg.formats.files import split_suffix, write_texts
from featurealg.formats.guard import check_not_input, writable
from featurealg.runtime.checks import check_choice
from featurealg.runtime.display import printable

#: The exit status on a finding. 1 is for an error, and 2 for wrong usage.
FOUND = 3
ColumnOption = Annotated[str | None, typer.Option("--column", help="The column of a table that holds the texts.")]
IdOption = Annotated[str | None, typer.Option("--id", help="The column that names a table's rows.")]
ReportOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A page (.html), or a table (.csv, .tsv, .json, .jsonl, .parquet)."),
]


def is_page(output: Path | None) -> bool:
    return output is not None and split_suffix(output)[1] in (".html", ".htm")


def check_output(output: Path | None) -> None:
    if output is not None and not is_page(output):
        try:
            check_result_path(output)
        except fa.InputError as error:
            raise type(error)(f"{error} For a page, use .html.") from None


def open_documents(paths: Sequence[str | Path], output: Path | None, reasoner: "fa.Reasoner", **table: Any) -> Any:
    """Return the documents of the arguments, once it is clear that the output will replace none of them."""
    with progress_bar("Indexing") as progress:
        documents = fa.Documents.read(paths, reasoner=reasoner, progress=progress, **table)
    check_not_input(1, "standard output")
    if output is not None:
        writable(output)
    if not len(documents):
        raise fa.FormatError(f"there are no sentences in {', '.join(map(str, paths))}.")
    return documents


def scope_of(documents: "fa.Documents", paths: Sequence[str | Path]) -> str:
    names = ", ".join(map(str, paths[:5])) + (f" and {len(paths) - 5:,} more" if len(paths) > 5 else "")
    return f"{len(documents):,} sentence{'s' * (len(documents) != 1)} in {names}"


def write_page(output: Path, pieces: Iterable[str]) -> None:
    write_texts({output: pieces})


def passage_lines(passages: Sequence[tuple[str, "fa.Passage"]]) -> list[str]:
    """Return a line for each passage, after its role and its place."""
    places = [printable(f"{role} {passage.place}".strip()) for role, passage in passages]
    width = max(map(len, places), default=0)
    return [
        f"  {place:{width}}  {printable(passage.text + (f'  [{passage.heading}]' if passage.heading else ''))}"
        for place, (_, passage) in zip(places, passages, strict=True)
    ]


def failing_kinds(given: list[str] | None, kinds: Sequence[str], groups: Mapping[str, Sequence[str]]) -> set[str]:
    """Return the kinds of finding that `--fail-on` names, alone or by a group's name."""
    names = [name.strip() for value in given or () for name in value.split(",")]
    for name in names:
        check_choice("value of --fail-on", name, [*kinds, *groups])
    return {kind for name in names for kind in groups.get(name, [name])}


def summary(counts: Counter[str], kinds: Sequence[str]) -> str:
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds)


def finish(output: Path | None, counts: Counter[str], failing: set[str]) -> None:
    if output is not None:
        note(f"Wrote {output}.")
    if any(counts[kind] for kind in failing):
        raise typer.Exit(FOUND)
