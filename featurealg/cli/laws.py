"""The command that runs the laws."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import featurealg as fa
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
    seed: Annotated[int, typer.Option(min=0, help="The same seed draws the same cases.")] = 0,
    examples: Annotated[int, typer.Option(min=1, help="Cases to draw for each law.")] = 50,
    only_list: Annotated[bool, typer.Option("--list", help="List every law without running any.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Check the laws of composition. Exits with 0 if true laws hold and refuted claims fail as stated."""
    from hypothesis.configuration import set_hypothesis_home_dir

    from featurealg.laws import LAWS, check
    from featurealg.laws.report import plain, with_preconditions

    if only_list:
        if names:
            raise fa.InputError("--list lists every law. Leave out the names, or leave out --list to run them.")
        if as_json:
            print_json([_fields(law) | {"counterexample": plain(law.counterexample)} for law in LAWS.values()])
        else:
            rows = [
                (n, "false" if law.refuted else "true", law.source, with_preconditions(law)) for n, law in LAWS.items()
            ]
            print(text_table(("law", "verdict", "paper", "formula"), rows))
        return
    rows_of = None if space is None else fa.load(space)
    with tempfile.TemporaryDirectory() as scratch, progress_bar("Checking laws") as progress:
        set_hypothesis_home_dir(scratch)  # Or it would leave a folder of its own in the user's.
        try:
            report = check(rows_of, seed=seed, examples=examples, names=names or None, progress=progress)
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


def _fields(law: "Law") -> dict[str, Any]:
    return {name: getattr(law, name) for name in ("name", "formula", "preconditions", "source", "refuted", "true_form")}
