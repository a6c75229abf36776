"""The command that counts a corpus."""

from pathlib import Path
from typing import Annotated

import typer

import featurealg as fa
from featurealg.cli.options import JsonOption, SchedulerOption, ThreadsOption
from featurealg.cli.output import progress_bar
from featurealg.cli.spaces import write_space
from featurealg.formats.spaces import check_destination
from featurealg.runtime.checks import check_choice
from featurealg.runtime.cluster import connect


def build(
    files: Annotated[list[Path], typer.Argument(help="UTF-8 text, plain or compressed.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The space to write, such as space.npz.")],
    window: Annotated[int, typer.Option(min=1, help="Words of context on each side.")] = 5,
    min_count: Annotated[int, typer.Option(min=1, help="Drop rarer words.")] = 5,
    lemmatize: Annotated[str | None, typer.Option(metavar="LANGUAGE", help="Count lemmas: en, de, ...")] = None,
    weighting: Annotated[str, typer.Option(help="ppmi, lmi or counts.")] = "ppmi",
    contexts: Annotated[int | None, typer.Option(min=1, help="Keep this many of the most frequent contexts.")] = None,
    skip_contexts: Annotated[int, typer.Option(min=0, help="Leave out this many of the most frequent.")] = 0,
    min_weight: Annotated[float, typer.Option(min=0, help="Drop lower weights.")] = 0,
    top: Annotated[int | None, typer.Option(min=1, help="Keep each word's heaviest features only.")] = None,
    normalize: Annotated[str | None, typer.Option(help="Scale each row: l1 or l2.")] = None,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count a corpus, weight it, and save the space."""
    check_choice("weighting", weighting, ("ppmi", "lmi", "counts"))
    check_choice("norm", normalize or "l2", ("l1", "l2"))
    check_destination(output)
    with connect(scheduler) as client, progress_bar("Counting") as progress:
        space = fa.count(
            files,
            window=window,
            min_count=min_count,
            lemmatize=lemmatize,
            threads=threads,
            client=client,
            progress=progress,
        )
    if weighting != "counts":
        space = fa.ppmi(space) if weighting == "ppmi" else fa.lmi(space)
    if contexts or skip_contexts:
        space = fa.top_contexts(space, contexts or space.shape[1], skip=skip_contexts)
    if min_weight or top:
        space = fa.prune(space, min_weight=min_weight, top=top)
    write_space(fa.normalize(space, normalize) if normalize else space, output, as_json)
