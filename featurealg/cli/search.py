"""The commands that search a space."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.cli import options as o
from featurealg.cli.composition import ClausesOption, HolisticOption, MixVerbOption, PatternOption, open_composition
from featurealg.cli.importing import name_or_object
from featurealg.cli.output import check_result_path, note, print_json, progress_bar, write_result
from featurealg.formats.columns import read_words
from featurealg.formats.sets import is_index
from featurealg.runtime.cluster import connect
from featurealg.runtime.display import text_table
from featurealg.search.hits import skipped_note

_SpaceOption = Annotated[
    Path | None,
    typer.Option(
        "--space",
        help="A stored space or index; a .gmt or .dat file; or a table with a line for each set and member.",
        show_default="the starter",
    ),
]
_SkipOption = Annotated[
    int | None,
    typer.Option(
        min=0,
        help="Leave out this many of the most frequent words.",
        show_default="in broader, those of a text that contain nearly everything",
    ),
]


def _command(direction: str, summary: str) -> Callable[..., None]:
    def search(
        queries: Annotated[list[str], typer.Argument(metavar="WORD...", help="Rows' labels, or phrases in quotes.")],
        space_path: _SpaceOption = None,
        measure: o.MeasureOption = "bal_apinc",
        k: Annotated[int, typer.Option("-k", "--k", "--top", help="Hits for each query.")] = 10,
        as_set: Annotated[bool, typer.Option("--set", help="The arguments are the members of one new set.")] = False,
        among: Annotated[Path | None, typer.Option(help="A file of the only candidates, one on each line.")] = None,
        skip_frequent: _SkipOption = None,
        output: o.OutputOption = None,
        as_json: o.JsonOption = False,
        compose: o.ComposeOption = None,
        normalize: o.NormalizeOption = None,
        settings: o.SettingsOption = None,
        row: o.RowColumn = None,
        feature: o.FeatureColumn = None,
        weight: o.WeightColumn = None,
        where: o.WhereOption = None,
        repeats: o.RepeatsOption = "once",
        negative: o.NegativeOption = "raise",
        clauses: ClausesOption = None,
        pattern: PatternOption = None,
        holistic: HolisticOption = None,
        mix_verb: MixVerbOption = False,
        threads: o.ThreadsOption = None,
        scheduler: o.SchedulerOption = None,
    ) -> None:
        check_result_path(output)
        if as_set and compose:
            raise fa.InputError("--set takes features, and --compose is for phrases. Give one of the two.")
        index = _open_index(space_path, repeats, negative, row=row, feature=feature, weight=weight, where=where)
        space, chosen = index.space, name_or_object(measure)
        how = {
            "compose": open_composition(space, compose, clauses, pattern, holistic, mix_verb, queries),
            "candidates": None if among is None else _candidates(space, among),
            "skip_frequent": skip_frequent,
            "normalize": normalize,
            **o.measure_options(settings, chosen),
        }
        asked, names = (set(queries), [f"{{{', '.join(queries)}}}"]) if as_set else (queries, queries)
        with connect(scheduler) as client, progress_bar("Searching") as progress:
            hits = getattr(index, direction)(
                asked, chosen, k=k, threads=threads, client=client, progress=progress, **how
            )
        if as_set and (unseen := [member for member in queries if member not in space.features]):
            note(f"{len(unseen):,} of the {len(queries):,} members are in no row, such as {unseen[0]!r}.")
        _report(hits, names, direction, measure, output, as_json)
        if hits.skipped and skip_frequent is None:
            note(f"{skipped_note(hits.skipped)} --skip-frequent 0 keeps them.")

    search.__doc__ = summary
    return search


def _open_index(path: Path | None, repeats: str, negative: str, **columns: Any) -> "fa.Index":
    given = [name for name, value in columns.items() if value] + ["repeats"] * (repeats != "once")
    if path is None:
        if given:
            raise fa.InputError(f"--{given[0]} is for a long table. Name one with --space.")
        return fa.Index(fa.starter())
    if is_index(path) and not given:
        return fa.Index.load(path)
    return fa.Index(o.open_sets(path, repeats=repeats, negative=negative, **columns))


def _candidates(space: "fa.Space", path: Path) -> list[str]:
    labels = {text: text if text in space else " ".join(fa.read_phrase(space, text)) for text in read_words(path)}
    unknown = [text for text, label in labels.items() if label not in space]
    if len(unknown) == len(labels):
        raise fa.InputError(f"no line of {path} is a word of the space. Give one candidate on each line.")
    if unknown:
        note(f"{len(unknown):,} of {len(labels):,} candidates are not in the space, such as {unknown[0]!r}.")
    return [label for label in labels.values() if label in space]


def _report(
    hits: "fa.Hits", queries: list[str], direction: str, measure: str, output: Path | None, as_json: bool
) -> None:
    found = [
        list(zip(words, scores, strict=False)) for words, scores in zip(hits.words, hits.scores.tolist(), strict=True)
    ]
    if output is not None:
        lines = (
            (query, rank, *hit) for query, rows in zip(queries, found, strict=True) for rank, hit in enumerate(rows, 1)
        )
        count = write_result(["query", "rank", "word", "score"], lines, output, as_json)
        if as_json:
            print_json({"path": output, "hits": count, "skipped": hits.skipped})
        else:
            note(f"Wrote {count:,} {'hit' if count == 1 else 'hits'} to {output}.")
    elif as_json:
        results = [
            {"query": query, "hits": [{"word": word, "score": score} for word, score in rows]}
            for query, rows in zip(queries, found, strict=True)
        ]
        print_json({"direction": direction, "measure": measure, "results": results, "skipped": hits.skipped})
    else:
        headers = ([f"{direction} than {query}", measure] for query in queries)
        print("\n\n".join(map(text_table, headers, found)))


broader = _command("broader", "Find the rows that a word, phrase or set entails most.")
narrower = _command("narrower", "Find the rows that entail a word, phrase or set most.")
