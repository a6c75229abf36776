"""Writing a space, and the command that converts one."""

from pathlib import Path
from typing import Annotated

import typer

import featurealg as fa
from featurealg.cli.options import JsonOption
from featurealg.cli.output import note, print_json
from featurealg.formats.spaces import check_destination


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN")],
    output: Annotated[Path, typer.Argument(metavar="OUT")],
    negative: Annotated[str, typer.Option(help="For signed weights: raise, clip or split.")] = "raise",
    repeats: Annotated[str, typer.Option(help="For a word on several lines: raise, or keep the first.")] = "raise",
    as_json: JsonOption = False,
) -> None:
    """Convert a space between formats: .npz, .sm, .vec or GloVe's .txt, .mtx or .mm, and .jsonl."""
    check_destination(output)
    write_space(fa.load(source, negative=negative, repeats=repeats), output, as_json)  # type: ignore[arg-type]


def write_space(space: "fa.Space", path: Path, as_json: bool) -> None:
    """Save a space, and say what was written."""
    fa.save(space, path)
    (words, features), nonzeros = space.shape, space.matrix.nnz
    if as_json:
        print_json({"path": path, "words": words, "features": features, "nonzeros": nonzeros})
    else:
        note(f"Wrote {path}: {words:,} words, {features:,} features, {nonzeros:,} non-zeros.")
