"""The options that commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa

SpaceOption = Annotated[Path | None, typer.Option("--space", help="A saved space.", show_default="the starter")]
MeasureOption = Annotated[
    str,
    typer.Option("--measure", help="An inclusion measure, such as apinc or weeds_prec; or your own, as FILE.py:NAME."),
]
ComposeOption = Annotated[
    str | None,
    typer.Option(
        "--compose",
        help="How to compose phrases: add, multiply, min, max, tensor, weighted_add, dilation; or verb_only, "
        "least_squares or a verb model such as projective or kronecker; or your own, as FILE.py:NAME.",
    ),
]
NormalizeOption = Annotated[str | None, typer.Option("--normalize", help="Scale both sides first: l1 or l2.")]
SettingsOption = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="An option of the measure, such as alpha=0.9."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, at full precision.")]
ThreadsOption = Annotated[int | None, typer.Option("--threads", show_default="every core")]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on the Dask scheduler at this address."),
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A .csv, .tsv, .jsonl, .json or .parquet file.", show_default="print them"),
]


def _column(flag: str, holds: str, default: str | bool = False) -> Any:
    help_text = f"The column of {holds}: its heading or, without a header, its number from 1."
    return typer.Option(flag, metavar="COLUMN", help=help_text, show_default=default, rich_help_panel=_TABLES)


_TABLES = "Reading a table"
WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        "--where", metavar="COLUMN=VALUE", help="Read only such rows; != leaves them out.", rich_help_panel=_TABLES
    ),
]
PremiseColumn = Annotated[str | None, _column("--premise", "premises")]
HypothesisColumn = Annotated[str | None, _column("--hypothesis", "hypotheses")]
LabelColumn = Annotated[str | None, _column("--label", "labels")]
TrueOption = Annotated[
    str | None,
    typer.Option("--true", metavar="NAME,...", help="The relations whose pairs are true.", rich_help_panel=_TABLES),
]
LabelsOption = Annotated[
    str | None,
    typer.Option(
        "--labels",
        metavar="NAME,...",
        help="What 0, 1, 2 stand for, as in entailment,neutral,contradiction.",
        rich_help_panel=_TABLES,
    ),
]
RowColumn = Annotated[str | None, _column("--row", "the sets' names", "item")]
FeatureColumn = Annotated[str | None, _column("--feature", "their members", "tag")]
WeightColumn = Annotated[str | None, _column("--weight", "weights")]
RepeatsOption = Annotated[
    str, typer.Option("--repeats", help="A repeated line without a weight: once, or add.", rich_help_panel=_TABLES)
]
NegativeOption = Annotated[
    str, typer.Option("--negative", help="For negative weights: raise, clip or split.", rich_help_panel=_TABLES)
]


def open_sets(
    path: Path,
    *,
    row: str | None = None,
    feature: str | None = None,
    weight: str | None = None,
    where: list[str] | None = None,
    repeats: Any = "once",
    negative: Any = "raise",
) -> "fa.Space":
    """Return the rows of a saved space or index, or of a long table."""
    from featurealg.formats.sets import read_sets

    return read_sets(path, row=row, feature=feature, weight=weight, where=where, repeats=repeats, negative=negative)


def open_space(path: Path | None) -> "fa.Space":
    """Return the space of `--space`."""
    return fa.starter() if path is None else fa.load(path)


def measure_options(settings: list[str] | None, *own: Any) -> dict[str, Any]:
    """Return the measure's options from each `--option NAME=VALUE`. `own` are measures that may be the user's."""
    from featurealg.measures.table import as_measure

    measures = [*fa.MEASURES.values(), *(as_measure(measure) for measure in own if not isinstance(measure, str))]
    known = sorted({name for measure in measures for name in measure.options} - {"context_entropy"})
    options: dict[str, Any] = {}
    for setting in settings or []:
        name, _, value = setting.partition("=")
        if name not in known:
            raise fa.InputError(f"unknown option {name!r}. The measures' options are: {', '.join(known)}.")
        try:
            options[name] = int(value) if value.isdecimal() else float(value)
        except ValueError:
            raise fa.InputError(f"--option takes NAME=NUMBER, as in alpha=0.9; got {setting!r}.") from None
    return options
