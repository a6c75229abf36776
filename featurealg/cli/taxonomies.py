"""The options that say which word is a kind of which, for every command that asks."""

import functools
import operator
from pathlib import Path
from typing import Annotated

import typer

import featurealg as fa

TaxonomyOption = Annotated[
    list[Path] | None,
    typer.Option("--taxonomy", help="A table of (narrower, broader) words, or an .obo ontology, to add to WordNet."),
]
TaxonomyColumnsOption = Annotated[
    str | None, typer.Option("--taxonomy-columns", metavar="NARROWER,BROADER", help="The columns of such a table.")
]
NoWordNetOption = Annotated[bool, typer.Option("--no-wordnet", help="Use only the files given with --taxonomy.")]


def open_taxonomy(paths: list[Path] | None, columns: str | None = None, no_wordnet: bool = False) -> "fa.Taxonomy":
    """Return WordNet together with the files. With neither, the taxonomy is empty."""
    if columns is not None and not paths:
        raise fa.InputError("--taxonomy-columns names the columns of a file. Give that with --taxonomy.")
    own = [fa.Taxonomy.read(path) for path in paths or ()]
    if not own:
        return fa.Taxonomy([]) if no_wordnet else fa.wordnet()
    united = functools.reduce(operator.or_, own)
    return united if no_wordnet else fa.wordnet() | united
