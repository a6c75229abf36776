"""The command that counts a corpus."""

from pathlib import Path
from typing import Annotated

import typer

import featurealg as fa
from featurealg.algebra.weighting import check_association
from featurealg.cli.options import JsonOption, SchedulerOption, ThreadsOption
from featurealg.cli.output import progress_bar
from featurealg.cli.spaces import write_space
from featurealg.corpus.counting import SOURCES
from featurealg.formats.spaces import check_destination
from featurealg.runtime.checks import check_choice, check_integer
from featurealg.runtime.cluster import connect
from featurealg.runtime.errors import InputError


def build(
    files: Annotated[list[Path], typer.Argument(help="UTF-8 text or .conllu, plain or compressed.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The space to write, such as space.npz.")],
    window: Annotated[int, typer.Option(min=1, help="Words of context on each side.")] = 5,
    min_count: Annotated[int, typer.Option(min=1, help="Drop rarer words.")] = 5,
    lemmatize: Annotated[str | None, typer.Option(metavar="LANGUAGE", help="Count lemmas: en, de, ...")] = None,
    weighting: Annotated[
        str | None, typer.Option(help="ppmi, lmi or counts. The default is ppmi, and for patterns counts.")
    ] = None,
    smoothing: Annotated[float, typer.Option(help="Raise the contexts' counts to this power, such as 0.75.")] = 1,
    shift: Annotated[float, typer.Option(help="Subtract this number's logarithm from each PMI.")] = 1,
    contexts: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KIND|N",
            help=f"What to count: {', '.join(SOURCES)}. A number keeps that many, the most frequent. Repeatable.",
        ),
    ] = None,
    pattern: Annotated[
        list[str] | None,
        typer.Option(metavar="TEMPLATE", help="Count this pattern, such as 'Y such as X'. Repeatable."),
    ] = None,
    skip_contexts: Annotated[int, typer.Option(min=0, help="Leave out this many of the most frequent.")] = 0,
    min_weight: Annotated[float, typer.Option(min=0, help="Drop lower weights.")] = 0,
    top: Annotated[int | None, typer.Option(min=1, help="Keep each word's heaviest features only.")] = None,
    normalize: Annotated[str | None, typer.Option(help="Scale each row: l1 or l2.")] = None,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count a corpus, weight it, and save the space."""
    source, most_contexts = _read_contexts(contexts or [])
    weighting = ("counts" if source == "patterns" else "ppmi") if weighting is None else weighting
    check_choice("weighting", weighting, ("ppmi", "lmi", "counts"))
    check_association(smoothing, shift)
    if weighting == "counts" and (smoothing, shift) != (1, 1):
        raise InputError("--smoothing and --shift do nothing to counts. Add --weighting ppmi.")
    check_choice("norm", normalize or "l2", ("l1", "l2"))
    check_destination(output)
    with connect(scheduler) as client, progress_bar("Counting") as progress:
        space = fa.count(
            files,
            contexts=source,
            window=window,
            patterns=pattern or None,
            min_count=min_count,
            lemmatize=lemmatize,
            threads=threads,
            client=client,
            progress=progress,
        )
    if weighting != "counts":
        space = (fa.ppmi if weighting == "ppmi" else fa.lmi)(space, smoothing=smoothing, shift=shift)
    if most_contexts or skip_contexts:
        space = fa.top_contexts(space, most_contexts or space.shape[1], skip=skip_contexts)
    if min_weight or top:
        space = fa.prune(space, min_weight=min_weight, top=top)
    write_space(fa.normalize(space, normalize) if normalize else space, output, as_json)


def _read_contexts(values: list[str]) -> tuple[str, int | None]:
    """Return the source of the contexts, and how many to keep."""
    sources, most = set(), None
    for value in values:
        try:
            most = int(value)
        except ValueError:
            check_choice("contexts", value, SOURCES)
            sources.add(value)
    if len(sources) > 1:
        raise InputError(f"--contexts names both {' and '.join(sorted(sources))}. Build a space for each.")
    return next(iter(sources), "window"), None if most is None else check_integer("--contexts", most)
