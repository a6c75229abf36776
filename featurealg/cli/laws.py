"""The command that runs the laws."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import featurealg as fa
from featurealg.cli.importing import name_or_object
from featurealg.cli.options import JsonOption
from featurealg.cli.output import print_json, progress_bar
from featurealg.runtime.display import text_table

if TYPE_CHECKING:
    from featurealg.laws import Law


def laws(
    names: Annotated[list[str] | None, typer.Argument(metavar="[LAW]...", help="Run only these laws.")] = None,
    space: Annotated[
        Path | None, typer.Option(help="Draw vectors from this saved space's rows.", show_default="generated vectors")
    ] = None,
    measure: Annotated[
        str | None, typer.Option(help="Instead, find the properties of a measure: a name, or FILE.py:NAME.")
    ] = None,
    operator: Annotated[
        str | None, typer.Option(help="Instead, find the laws of an operator: a name, or FILE.py:NAME.")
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
    from hypothesis.configuration import set_hypothesis_home_dir

    from featurealg.laws import LAWS, check
    from featurealg.laws.report import plain

    if only_list:
        if names or measure or operator:
            given = "the names" if names else "--measure and --operator"
            raise fa.InputError(f"--list lists every law. Leave out {given}, or leave out --list to run them.")
        _list(LAWS.values(), as_json)
        return
    rows_of = None if space is None else fa.load(space)
    with tempfile.TemporaryDirectory() as scratch, progress_bar("Checking laws") as progress:
        set_hypothesis_home_dir(scratch)  # Or it would leave a folder of its own in the user's.
        try:
            report = check(
                rows_of,
                measure=_subject(measure),
                operator=_subject(operator),
                seed=seed,
                examples=examples,
                names=names or None,
                progress=progress,
            )
        finally:
            set_hypothesis_home_dir(None)
    if as_json:
        results = [
            _fields(r.law) | plain({name: value for name, value in vars(r).items() if name != "law"})
            for r in report.values()
        ]
        print_json({"ok": report.ok, "seed": seed, "laws": results})
    else:
        print(report)
    raise typer.Exit(0 if report.ok else 1)


def _subject(given: str | None) -> Any:
    return given and name_or_object(given)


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
