"""The commands that search a space."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import featurealg as fa
from featurealg.cli.composition import ClausesOption, HolisticOption, MixVerbOption, PatternOption, open_composition
from featurealg.cli.importing import name_or_object
from featurealg.cli.options import (
    ComposeOption,
    JsonOption,
    MeasureOption,
    NormalizeOption,
    SchedulerOption,
    SettingsOption,
    SpaceOption,
    ThreadsOption,
    measure_options,
    open_space,
)
from featurealg.cli.output import note, print_json, progress_bar
from featurealg.formats.files import numbered_lines, open_text
from featurealg.runtime.cluster import connect
from featurealg.runtime.display import text_table


def _command(direction: str, summary: str) -> Callable[..., None]:
    def search(
        queries: Annotated[list[str], typer.Argument(metavar="WORD...", help="Words, or phrases in quotes.")],
        space_path: SpaceOption = None,
        measure: MeasureOption = "bal_apinc",
        k: Annotated[int, typer.Option("-k", "--k", "--top", help="Hits for each query.")] = 10,
        among: Annotated[Path | None, typer.Option(help="A file of the only candidates, one on each line.")] = None,
        skip_frequent: Annotated[int, typer.Option(min=0, help="Leave out this many of the most frequent words.")] = 0,
        compose: ComposeOption = None,
        normalize: NormalizeOption = None,
        settings: SettingsOption = None,
        clauses: ClausesOption = None,
        pattern: PatternOption = None,
        holistic: HolisticOption = None,
        mix_verb: MixVerbOption = False,
        threads: ThreadsOption = None,
        scheduler: SchedulerOption = None,
        as_json: JsonOption = False,
    ) -> None:
        space, chosen = open_space(space_path), name_or_object(measure)
        how = {
            "compose": open_composition(space, compose, clauses, pattern, holistic, mix_verb, queries),
            "candidates": None if among is None else _candidates(space, among),
            "skip_frequent": skip_frequent,
            "normalize": normalize,
            **measure_options(settings, chosen),
        }
        find = getattr(fa.Index(space), direction)
        with connect(scheduler) as client, progress_bar("Searching") as progress:
            hits = find(queries, chosen, k=k, threads=threads, client=client, progress=progress, **how)
        found = [list(zip(words, scores, strict=False)) for words, scores in zip(hits.words, hits.scores, strict=True)]
        if as_json:
            results = [
                {"query": query, "hits": [{"word": word, "score": score} for word, score in rows]}
                for query, rows in zip(queries, found, strict=True)
            ]
            print_json({"direction": direction, "measure": measure, "results": results})
        else:
            headers = ([f"{direction} than {query}", measure] for query in queries)
            print("\n\n".join(map(text_table, headers, found)))

    search.__doc__ = summary
    return search


def _candidates(space: "fa.Space", path: Path) -> list[str]:
    with open_text(path) as stream:
        texts = [line.strip() for _, line in numbered_lines(stream, str(path)) if line.strip()]
    labels = {text: " ".join(fa.read_phrase(space, text)) for text in texts}
    unknown = [text for text, label in labels.items() if label not in space]
    if len(unknown) == len(labels):
        raise fa.InputError(f"no line of {path} is a word of the space. Give one candidate on each line.")
    if unknown:
        note(f"{len(unknown):,} of {len(labels):,} candidates are not in the space, such as {unknown[0]!r}.")
    return [label for label in labels.values() if label in space]


broader = _command("broader", "Find the words that a word or phrase entails most.")
narrower = _command("narrower", "Find the words that entail a word or phrase most.")
