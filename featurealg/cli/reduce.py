"""The command that drops the sets that others cover."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
import typer

from featurealg.cli import options as o
from featurealg.cli.output import note, progress_bar, write_result
from featurealg.cli.sets import (
    EvidenceOption,
    SetsArgument,
    SetsOrTableOption,
    check_sets_or_table,
    report_written,
    save_sets,
)
from featurealg.formats.spaces import names_a_space
from featurealg.runtime.checks import check_number
from featurealg.runtime.errors import InputError
from featurealg.search import reducing
from featurealg.search.evidence import Evidence, evidence_rows


def reduce(
    sets: SetsArgument,
    threshold: Annotated[
        float, typer.Option(help="The share of a set that its keeper must hold. Below 1, near-duplicates go too.")
    ] = 1.0,
    evidence: EvidenceOption = False,
    output: SetsOrTableOption = None,
    as_json: o.JsonOption = False,
    threads: o.ThreadsOption = None,
    row: o.RowColumn = None,
    feature: o.FeatureColumn = None,
    weight: o.WeightColumn = None,
    where: o.WhereOption = None,
    repeats: o.RepeatsOption = "once",
    negative: o.NegativeOption = "raise",
) -> None:
    """Keep the sets that no kept set covers, and list each set's keeper."""
    check_number("the threshold", threshold, 0, 1)
    check_sets_or_table(output)
    if evidence and output is not None and names_a_space(output):
        raise InputError(f"{output} would hold the sets, and has no place for --evidence. Write a .csv, or print it.")
    space = o.open_sets(sets, row=row, feature=feature, weight=weight, where=where, repeats=repeats, negative=negative)
    with progress_bar("Reducing") as progress:
        kept = reducing.reduce(space, threshold, threads=threads, progress=progress)
    if output is not None and names_a_space(output):
        save_sets(kept.space, output, sets)
        report_written(output, as_json, sets=len(kept.space))
    else:
        written = write_result(reducing.COLUMNS + Evidence._fields * evidence, _rows(kept, evidence), output, as_json)
        if output is not None:
            report_written(output, as_json, keepers=written)
    note(f"Kept {len(kept.space):,} of {len(space):,} sets.")


def _rows(kept: reducing.Reduction, evidence: bool) -> Iterator[tuple[Any, ...]]:
    space = kept.source
    rows = zip(space.words, space.words.take(kept.keepers.tolist()), kept.stays.tolist(), strict=True)
    if not evidence:
        return rows
    return map(tuple.__add__, rows, evidence_rows(space, space, np.arange(len(space)), kept.keepers))
