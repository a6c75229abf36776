"""What the commands on sets share."""

from pathlib import Path
from typing import Annotated

import typer

import featurealg as fa
from featurealg.cli.output import check_result_path, note, print_json
from featurealg.formats import gmt
from featurealg.formats.files import split_suffix
from featurealg.formats.spaces import check_destination, names_a_space

SetsArgument = Annotated[
    Path,
    typer.Argument(
        help="A .gmt or .dat file; a CSV, TSV or Parquet table with a line for each set and member; "
        "or a stored space or index."
    ),
]
EvidenceOption = Annotated[
    bool, typer.Option("--evidence", help="Add the sizes, the overlap, the missing members and a hypergeometric p.")
]
SetsOrTableOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="A .gmt, .dat, .jsonl or .npz file for the sets; or .csv, .tsv, .json or .parquet for the list.",
        show_default="print the list",
    ),
]


def check_sets_or_table(output: Path | None) -> None:
    """Raise now if `SetsOrTableOption` could not be written after long work."""
    if output is not None and names_a_space(output):
        check_destination(output)
    else:
        check_result_path(output, (".gmt", ".dat", ".jsonl", ".npz", ".csv", ".tsv", ".json"))


def save_sets(space: "fa.Space", output: Path, source: Path) -> None:
    """Save some of the sets of `source`. Between .gmt files the descriptions go along, though no Space holds them."""
    if not len(space) and split_suffix(output)[1] != ".npz":
        raise fa.InputError(f"no set is left, so {output} was not written.")
    if split_suffix(source)[1] == split_suffix(output)[1] == ".gmt":
        gmt.write(space, output, gmt.descriptions(source))
    else:
        fa.save(space, output)


def report_written(output: Path, as_json: bool, **counts: int) -> None:
    """Say how many of what went into a file."""
    if as_json:
        print_json({"path": output, **counts})
    else:
        counted = (f"{count:,} {what.removesuffix('s') if count == 1 else what}" for what, count in counts.items())
        note(f"Wrote {' and '.join(counted)} to {output}.")
