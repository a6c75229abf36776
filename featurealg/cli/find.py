"""The command that lists the sets that fit a query."""

from typing import Annotated

import typer

from featurealg.cli import options as o
from featurealg.cli.output import note, print_json, print_rows, write_result
from featurealg.cli.sets import SetsArgument, SetsOrTableOption, check_sets_or_table, report_written, save_sets
from featurealg.formats.files import split_suffix, write_texts
from featurealg.formats.spaces import names_a_space
from featurealg.runtime.display import to_json
from featurealg.search import finding


def find(
    sets: SetsArgument,
    query: Annotated[str, typer.Argument(help="Members joined by &, |, ! and brackets, as in 'TP53 & MDM2 & !ATM'.")],
    output: SetsOrTableOption = None,
    as_json: o.JsonOption = False,
    row: o.RowColumn = None,
    feature: o.FeatureColumn = None,
    weight: o.WeightColumn = None,
    where: o.WhereOption = None,
    repeats: o.RepeatsOption = "once",
    negative: o.NegativeOption = "raise",
) -> None:
    """List the sets that have some members and lack others."""
    finding.parse(query)
    check_sets_or_table(output)
    space = o.open_sets(sets, row=row, feature=feature, weight=weight, where=where, repeats=repeats, negative=negative)
    labels = finding.find(space, query)
    if output is not None:
        if names_a_space(output):
            save_sets(space.select(labels), output, sets)
        elif split_suffix(output)[1] == ".json":
            write_texts({output: [to_json(labels, indent=2), "\n"]})
        else:
            write_result(["row"], zip(labels), output, as_json)
        report_written(output, as_json, sets=len(labels))
    elif as_json:
        print_json(labels)
    elif labels:
        print_rows(zip(labels))
    else:
        note(f"None of the {len(space):,} sets fits.")
