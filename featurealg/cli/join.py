"""The command that joins long tables."""

import functools
from pathlib import Path
from typing import Annotated, cast

import typer

import featurealg as fa
from featurealg.algebra.canonical import Negative
from featurealg.cli.importing import name_or_object
from featurealg.cli.options import (
    MeasureOption,
    NormalizeOption,
    SchedulerOption,
    SettingsOption,
    ThreadsOption,
    measure_options,
)
from featurealg.cli.output import note, print_rows, progress_bar
from featurealg.formats.triples import check_table_path
from featurealg.runtime.cluster import connect
from featurealg.search import joining


def join(
    table: Annotated[Path, typer.Argument(help="A CSV, TSV or Parquet file with a line for each row and feature.")],
    threshold: Annotated[float, typer.Option(help="The least score of a pair.")],
    broader: Annotated[
        Path | None, typer.Argument(help="A second table, of the hypotheses.", show_default="the same table")
    ] = None,
    row: Annotated[str, typer.Option(help="The column that names the sets.")] = "item",
    feature: Annotated[str, typer.Option(help="The column of their members.")] = "tag",
    weight: Annotated[str | None, typer.Option(help="A column of weights.", show_default="1 for each line")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv, .tsv or .parquet file.", show_default="print them")
    ] = None,
    measure: MeasureOption = "weeds_prec",
    normalize: NormalizeOption = None,
    settings: SettingsOption = None,
    negative: Annotated[str, typer.Option(help="For negative weights: raise, clip or split.")] = "raise",
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Find which sets of a long table lie within which: every pair that reaches a threshold."""
    chosen = name_or_object(measure)
    how = {"measure": chosen, "threshold": threshold, "normalize": normalize, **measure_options(settings, chosen)}
    # Reading may take long, so what can be checked is checked first.
    joining.check_threshold(chosen, threshold)
    if output is not None:
        check_table_path(output)
    read = functools.partial(
        fa.Space.from_long, row=row, feature=feature, weight=weight, negative=cast(Negative, negative)
    )
    spaces = read(table), None if broader is None else read(broader)
    with connect(scheduler) as client, progress_bar("Joining") as progress:
        how |= {"threads": threads, "client": client, "progress": progress}
        if output is not None:
            written = joining.join_to_file(output, *spaces, **how)
        else:
            links = joining.join(*spaces, **how)
    if output is not None:
        note(f"Wrote {written:,} pairs to {output}.")
    else:
        print_rows([joining.COLUMNS])
        print_rows(links)
