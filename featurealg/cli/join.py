"""The command that lists the pairs of sets that reach a threshold."""

from pathlib import Path
from typing import Annotated, Any

import typer

from featurealg.cli import options as o
from featurealg.cli.importing import name_or_object
from featurealg.cli.output import check_result_path, progress_bar, write_result
from featurealg.cli.sets import EvidenceOption, SetsArgument, report_written
from featurealg.formats.sets import is_long_table
from featurealg.runtime.cluster import connect
from featurealg.search import joining


def join(
    sets: SetsArgument,
    threshold: Annotated[float, typer.Option(help="The least score of a pair.")],
    broader: Annotated[
        Path | None, typer.Argument(help="A second file, of the hypotheses.", show_default="the same file")
    ] = None,
    measure: o.MeasureOption = joining.DEFAULT_MEASURE,
    evidence: EvidenceOption = False,
    once: Annotated[bool, typer.Option("--once", help="Under a symmetric measure, list each pair once.")] = False,
    output: o.OutputOption = None,
    as_json: o.JsonOption = False,
    normalize: o.NormalizeOption = None,
    settings: o.SettingsOption = None,
    threads: o.ThreadsOption = None,
    scheduler: o.SchedulerOption = None,
    row: o.RowColumn = None,
    feature: o.FeatureColumn = None,
    weight: o.WeightColumn = None,
    where: o.WhereOption = None,
    repeats: o.RepeatsOption = "once",
    negative: o.NegativeOption = "raise",
) -> None:
    """Find which sets lie within which: every pair that reaches a threshold."""
    chosen = name_or_object(measure)
    how = {"measure": chosen, "threshold": threshold, "normalize": normalize, **o.measure_options(settings, chosen)}
    # Reading may take long, so what can be checked is checked first.
    joining.check_threshold(chosen, threshold)
    if once:
        joining.check_once(chosen, broader is not None)
    check_result_path(output)
    columns: dict[str, Any] = {"row": row, "feature": feature, "weight": weight, "where": where, "repeats": repeats}
    paths = [sets] if broader is None else [sets, broader]
    # Where a table is joined with a space, the options are the table's.
    tables = [path for path in paths if is_long_table(path, columns_named=any((row, feature, weight, where)))]
    read = (o.open_sets(path, negative=negative, **(columns if path in (tables or paths) else {})) for path in paths)
    spaces = next(read), next(read, None)
    with connect(scheduler) as client, progress_bar("Joining") as progress:
        how |= {"once": once, "threads": threads, "client": client, "progress": progress}
        if output is not None:
            written = joining.join_to_file(output, *spaces, evidence=evidence, **how)
        else:
            links = joining.join(*spaces, **how)
    if output is not None:
        report_written(output, as_json, pairs=written)
    else:
        write_result(joining.link_columns(evidence), joining.link_rows(links, evidence), None, as_json)
