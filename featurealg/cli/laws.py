"""The command that runs the laws."""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import featurealg as fa
from featurealg.cli.importing import import_object, name_or_object, names_object
from featurealg.cli.options import JsonOption
from featurealg.cli.output import print_json, progress_bar
from featurealg.runtime.blocks import Progress
from featurealg.runtime.checks import check_choice
from featurealg.runtime.display import text_table

if TYPE_CHECKING:
    from featurealg.laws import Law


def laws(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LAW]...", help="Run only these laws: names, or your own as FILE.py:NAME."),
    ] = None,
    space: Annotated[
        Path | None, typer.Option(help="Draw vectors from this saved space's rows.", show_default="generated vectors")
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(help="Instead, find the properties of a measure: a name, or FILE.py:NAME."),
    ] = None,
    operator: Annotated[
        list[str] | None,
        typer.Option(help="Instead, find the laws of an operator. With --measure, find how its scores lift."),
    ] = None,
    table: Annotated[
        bool,
        typer.Option(
            "--table",
            help="Show the strongest bound on a phrase's score for each measure and operator: all that are built in, "
            "or those given, repeated or joined by commas.",
        ),
    ] = False,
    kind: Annotated[
        str | None, typer.Option("--format", help="For --table: text, markdown, latex or csv.", show_default="text")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed draws the same cases.")] = 0,
    examples: Annotated[
        int | None,
        typer.Option(min=1, help="Cases to draw for each law.", show_default="50; 150 with --measure or --operator"),
    ] = None,
    only_list: Annotated[bool, typer.Option("--list", help="List every law without running any.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Check the laws of composition. Exits with 0 if true laws hold and refuted claims fail as stated."""
    from featurealg.laws import LAWS

    measures, operators = _subjects(measure), _subjects(operator)
    if kind and (as_json or not table):
        raise fa.InputError("--format lays out --table. Add --table and leave out --json, or leave out --format.")
    if only_list:
        if names or measures or operators or table:
            given = "the names" if names else "--table" if table else "--measure and --operator"
            raise fa.InputError(f"--list lists every law. Leave out {given}, or leave out --list to run them.")
        _list(LAWS.values(), as_json)
    elif table:
        if names or space:
            raise fa.InputError("--table is about all vectors and two laws. Leave out --space and the laws' names.")
        _tabulate(measures, operators, "json" if as_json else kind or "text", seed, examples)
    elif len(measures) > 1 or len(operators) > 1:
        raise fa.InputError("a report is about one measure and one operator. For several, add --table.")
    else:
        subject = {"measure": next(iter(measures.values()), None), "operator": next(iter(operators.values()), None)}
        _check(space, subject | _chosen(names or []), as_json, seed, examples)


def _subjects(given: list[str] | None) -> dict[str, Any]:
    """Return measures or operators by name. One's own is called as in its module, unless two would then be the same."""
    texts = [text.strip() for texts in given or [] for text in texts.split(",")]
    short = [text.rpartition(":")[2] for text in texts]
    return {
        name if short.count(name) == 1 else text: name_or_object(text) for name, text in zip(short, texts, strict=True)
    }


def _chosen(names: list[str]) -> dict[str, Any]:
    from featurealg.laws import LAWS, Law

    if not any(map(names_object, names)):
        return {"names": names or None}
    for name in names:
        if not names_object(name):
            check_choice("law", name, LAWS)
    found = [import_object(name) if names_object(name) else LAWS[name] for name in names]
    for name, each in zip(names, found, strict=True):
        if not isinstance(each, Law):
            raise fa.InputError(f"{name} is not a law. Put @laws.law above its def.")
    return {"laws": found}


@contextlib.contextmanager
def _running() -> Iterator[Progress | None]:
    from hypothesis.configuration import set_hypothesis_home_dir

    with tempfile.TemporaryDirectory() as scratch, progress_bar("Checking laws") as progress:
        set_hypothesis_home_dir(scratch)  # Or it would leave a folder of its own in the user's.
        try:
            yield progress
        finally:
            set_hypothesis_home_dir(None)


def _check(space: Path | None, chosen: dict[str, Any], as_json: bool, seed: int, examples: int | None) -> None:
    from featurealg.laws import check
    from featurealg.laws.report import plain

    rows_of = None if space is None else fa.load(space)
    with _running() as progress:
        report = check(rows_of, seed=seed, examples=examples, progress=progress, **chosen)
    if as_json:
        results = [
            _fields(r.law)
            | plain({name: value for name, value in vars(r).items() if name != "law"})
            | {"drawn": r.drawn}
            for r in report.values()
        ]
        print_json({"ok": report.ok, "seed": seed, "laws": results})
    else:
        print(report)
    raise typer.Exit(0 if report.ok else 1)


def _tabulate(measures: dict[str, Any], operators: dict[str, Any], kind: str, seed: int, examples: int | None) -> None:
    from featurealg.laws.tabulating import FORMATS, format_table, table

    check_choice("format", kind, (*FORMATS, "json"))
    with _running() as progress:
        frame = table(measures or None, operators or None, seed=seed, examples=examples, progress=progress)
    if kind == "json":
        print_json({"seed": seed, "table": frame.to_dict("index")})
    else:
        print(format_table(frame, kind))


def _list(known: Iterable["Law"], as_json: bool) -> None:
    from featurealg.laws.report import plain, with_preconditions

    if as_json:
        print_json([_fields(law) | {"counterexample": plain(law.counterexample)} for law in known])
        return

    def formula(law: "Law") -> str:
        return with_preconditions(law) + (f"  (see {law.true_form})" if law.refuted else "")

    rows = [(law.name, "false" if law.refuted else "true", law.source, formula(law)) for law in known]
    print(text_table(("law", "verdict", "paper", "formula"), rows))


def _fields(law: "Law") -> dict[str, Any]:
    return {name: getattr(law, name) for name in ("name", "formula", "preconditions", "source", "refuted", "true_form")}
