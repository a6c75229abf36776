"""The options that say which word is a kind of which, for every command that asks."""

import functools
import operator
from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.formats.files import split_suffix

TaxonomyOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--taxonomy", help="A table of (narrower, broader) words, or an .obo ontology, to add to WordNet. Repeatable."
    ),
]
TaxonomyColumnsOption = Annotated[
    str | None, typer.Option("--taxonomy-columns", metavar="NARROWER,BROADER", help="The columns of such a table.")
]
NoWordNetOption = Annotated[bool, typer.Option("--no-wordnet", help="Use only the files given with --taxonomy.")]


def open_taxonomy(paths: list[Path] | None, columns: str | None = None, no_wordnet: bool = False) -> "fa.Taxonomy":
    """Return WordNet together with the files. With neither, the taxonomy is empty."""
    tables = [path for path in paths or () if split_suffix(path)[1] != ".obo"]
    if columns is not None and not tables:
        raise fa.InputError("--taxonomy-columns names the columns of a table. Give that with --taxonomy.")
    if columns is not None and columns.count(",") != 1:
        raise fa.InputError(f"--taxonomy-columns takes two names, as in subcategory,category; got {columns!r}.")
    named: dict[str, Any] = (
        dict(zip(("narrower", "broader"), map(str.strip, columns.split(",")), strict=True)) if columns else {}
    )
    own = [fa.Taxonomy.read(path, **(named if path in tables else {})) for path in paths or ()]
    if not own:
        return fa.Taxonomy([]) if no_wordnet else fa.wordnet()
    united = functools.reduce(operator.or_, own)
    return united if no_wordnet else fa.wordnet() | united
