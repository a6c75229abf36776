"""What the commands on sentences share: the reasoner's options, and how a judgment is shown."""

import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.cli.output import note, print_rows, progress_bar, write_result
from featurealg.runtime.display import printable

StrictOption = Annotated[bool, typer.Option("--strict", help="Make no assumption: say only what follows by logic.")]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="A cross-encoder, by hub name or folder, for what logic leaves open."),
]
_GROUNDS = {
    "proof": "by proof",
    "counterexample": "by a counterexample",
    "model": "by a model, with no proof",
    "none": "no grounds were found",
    "unread": "unread",
}
_COLUMNS = ("premise", "hypothesis", "label", "score", "steps", "basis", "used", "assumptions")


def open_reasoner(
    space_path: Path | None, taxonomy: "fa.Taxonomy", strict: bool, model: str | None = None
) -> "fa.Reasoner":
    return fa.Reasoner(
        None if space_path is None else fa.load(space_path), taxonomy=taxonomy, strict=strict, model=model
    )


def judgment_keys(judgment: "fa.Judgment") -> dict[str, Any]:
    """Return a judgment, ready for JSON."""
    return {
        "label": judgment.label,
        "score": judgment.score,
        "steps": judgment.steps,
        "basis": judgment.basis,
        "used": judgment.used,
        "assumptions": judgment.assumptions,
        "world": judgment.world and str(judgment.world).splitlines(),
        "premise_marked": judgment.premise,
        "hypothesis_marked": judgment.hypothesis,
    }


def judgment_lines(judgment: "fa.Judgment") -> list[str]:
    """Return a judgment as lines of text: the answer, the polarities, and the grounds."""
    lines = [f"Verdict: {judgment.label} ({_GROUNDS[judgment.basis]})", ""]
    if judgment.premise and judgment.hypothesis:
        lines += [f"premise     {judgment.premise}", f"hypothesis  {judgment.hypothesis}", ""]
    if judgment.world:
        lines += ["The hypothesis fails, though the premise holds, in a world where just this is true:"]
        lines += [f"  {line}" for line in str(judgment.world).splitlines()]
    else:
        lines += [f"{at}. {step}" for at, step in enumerate(judgment.steps, 1)]
    if judgment.assumptions:
        lines += ["", "Assuming that:", *(f"- {assumption}" for assumption in judgment.assumptions)]
    return list(map(printable, lines))


def judge_file(reasoner: "fa.Reasoner", path: Path, as_json: bool, output: Path | None = None, **columns: Any) -> None:
    """Write each pair of a file with its judgment, as the pairs are read. `columns` go to `iter_pairs`."""
    from featurealg.formats.pairs import iter_pairs

    pairs, ahead = itertools.tee((row.premise, row.hypothesis) for row in iter_pairs(path, keep_empty=True, **columns))
    bases: Counter[str] = Counter()

    def judged() -> Iterator[dict[str, Any]]:
        with progress_bar("Judging") as progress:
            for pair, judgment in zip(pairs, reasoner.judge_all(ahead, progress=progress), strict=True):
                bases[judgment.basis] += 1
                yield {"premise": pair[0], "hypothesis": pair[1], **judgment_keys(judgment)}
        if not bases:
            raise fa.FormatError(f"{path} holds no pairs. Give a premise and a hypothesis on each line.")

    if as_json and output is None:
        header = (*_COLUMNS, "world", "premise_marked", "hypothesis_marked")
        write_result(header, ([row[key] for key in header] for row in judged()), None, True)
    else:
        rows = (
            ["; ".join(row[key]) if isinstance(row[key], tuple) else row[key] for key in _COLUMNS] for row in judged()
        )
        if output is None:
            print_rows(rows)
        else:
            write_result(_COLUMNS, rows, output, as_json)
    if bases["unread"]:
        note(f"{bases['unread']:,} of {bases.total():,} pairs could not be read. Their basis is unread.")
