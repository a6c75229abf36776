"""Writing a space, and the command that converts one."""

from pathlib import Path
from typing import Annotated

import typer

import featurealg as fa
from featurealg.cli.options import (
    FeatureColumn,
    JsonOption,
    NegativeOption,
    RowColumn,
    WeightColumn,
    WhereOption,
    open_sets,
)
from featurealg.cli.output import note, print_json
from featurealg.formats.files import split_suffix
from featurealg.formats.frames import PARQUET_SUFFIXES
from featurealg.formats.results import DELIMITERS
from featurealg.formats.spaces import check_destination
from featurealg.formats.triples import check_table_path


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN")],
    output: Annotated[Path, typer.Argument(metavar="OUT")],
    row: RowColumn = None,
    feature: FeatureColumn = None,
    weight: WeightColumn = None,
    where: WhereOption = None,
    negative: NegativeOption = "raise",
    repeats: Annotated[
        str, typer.Option(help="A long table's repeated line: once or add. A space's repeated word: raise or first.")
    ] = "once",
    as_json: JsonOption = False,
) -> None:
    """Convert between .npz, .sm, .vec or GloVe's .txt, .mtx, .jsonl, .gmt, .dat and long tables (.csv, .parquet)."""
    (check_table_path if _names_a_table(output) else check_destination)(output)
    space = open_sets(source, row=row, feature=feature, weight=weight, where=where, repeats=repeats, negative=negative)
    write_space(space, output, as_json)


def _names_a_table(path: Path) -> bool:
    return split_suffix(path)[1] in (*DELIMITERS, *PARQUET_SUFFIXES)


def write_space(space: "fa.Space", path: Path, as_json: bool) -> None:
    """Save a space, and say what was written."""
    if _names_a_table(path):
        space.to_long(path)
    else:
        fa.save(space, path)
    (words, features), nonzeros = space.shape, space.matrix.nnz
    if as_json:
        print_json({"path": path, "words": words, "features": features, "nonzeros": nonzeros})
    else:
        note(f"Wrote {path}: {words:,} words, {features:,} features, {nonzeros:,} non-zeros.")
