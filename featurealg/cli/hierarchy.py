"""The command that shows which sets lie directly within which."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from featurealg.cli import options as o
from featurealg.cli.importing import name_or_object
from featurealg.cli.output import check_result_path, note, progress_bar, write_result
from featurealg.cli.sets import SetsArgument, report_written
from featurealg.formats.files import split_suffix, write_bytes, write_texts
from featurealg.runtime.checks import check_choice, import_extra
from featurealg.runtime.display import to_json
from featurealg.runtime.errors import InputError
from featurealg.search import joining
from featurealg.search.graph import EntailmentGraph
from featurealg.search.hierarchy import reduced_graph

Format = Literal["tree", "table", "json", "graphml", "dot"]
_SUFFIXES: dict[str, Format] = {
    ".txt": "tree",
    ".json": "json",
    ".graphml": "graphml",
    ".dot": "dot",
    ".gv": "dot",
    **dict.fromkeys((".csv", ".tsv", ".jsonl"), "table"),
}
_PICTURES = (".png", ".svg", ".pdf")


def hierarchy(
    sets: SetsArgument,
    threshold: Annotated[float, typer.Option(help="The least score of an edge.")] = 1.0,
    measure: o.MeasureOption = joining.DEFAULT_MEASURE,
    around: Annotated[str | None, typer.Option(metavar="SET", help="Only this set and all above and below it.")] = None,
    form: Annotated[Format | None, typer.Option("--format", show_default="tree, or by the suffix of -o")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A .txt, .json, .graphml or .dot file, or edges as .csv, .tsv or .parquet."
        ),
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw what is near --around, as .png, .svg or .pdf.")] = None,
    as_json: o.JsonOption = False,
    settings: o.SettingsOption = None,
    threads: o.ThreadsOption = None,
    row: o.RowColumn = None,
    feature: o.FeatureColumn = None,
    weight: o.WeightColumn = None,
    where: o.WhereOption = None,
    repeats: o.RepeatsOption = "once",
    negative: o.NegativeOption = "raise",
) -> None:
    """Show which sets lie directly within which, as a tree, a table or a graph."""
    chosen = name_or_object(measure)
    joining.check_threshold(chosen, threshold)
    options, form = o.measure_options(settings, chosen), _chosen_format(form, output, as_json)
    if plot is not None:
        if around is None:
            raise InputError("--plot draws one set's surroundings, so name it with --around. For all, write a .dot.")
        check_choice("suffix of a picture", plot.suffix.lower(), _PICTURES)
        import_extra("matplotlib", "plot")
    space = o.open_sets(sets, row=row, feature=feature, weight=weight, where=where, repeats=repeats, negative=negative)
    if around is not None:
        space.row(around)  # A slip should not wait for the join.
    with progress_bar("Joining") as progress:
        graph = reduced_graph(space, chosen, threshold, threads, progress, **options)
    if around is not None:
        graph = graph.around(around)
        if plot is not None:
            _draw(graph, around, plot)
    if form == "table":
        write_result(joining.COLUMNS, graph.edges, output, as_json=False)
        if n_merged := sum(len(members) - 1 for members in graph.members):
            note(f"Sets merged into an earlier one, which only the other formats name: {n_merged:,}.")
    elif output is None:
        sys.stdout.write(_TEXTS[form](graph) or "")
    else:
        write_texts({output: [_TEXTS[form](graph) or ""]})
    if output is not None:
        report_written(output, as_json, nodes=len(graph.members), edges=graph.matrix.nnz)


def _chosen_format(form: Format | None, output: Path | None, as_json: bool) -> Format:
    if output is None:
        if as_json and form not in (None, "json"):
            raise InputError(f"--json and --format {form} disagree. Give one of them.")
        return form or ("json" if as_json else "tree")
    if form in (None, "table"):
        check_result_path(output, [suffix for suffix, named in _SUFFIXES.items() if form in (None, named)])
    return form or _SUFFIXES.get(split_suffix(output)[1], "table")


def _as_json(graph: EntailmentGraph) -> str:
    nodes = [{"name": members[0], "members": members} for members in graph.members]
    edges = [dict(zip(joining.COLUMNS, edge, strict=True)) for edge in graph.edges]
    return to_json({"roots": graph.roots, "nodes": nodes, "edges": edges}, indent=2) + "\n"


_TEXTS: dict[str, Callable[[EntailmentGraph], str | None]] = {
    "tree": EntailmentGraph.to_text,
    "json": _as_json,
    "graphml": EntailmentGraph.to_graphml,
    "dot": EntailmentGraph.to_dot,
}


def _draw(graph: EntailmentGraph, word: str, path: Path) -> None:
    figure = graph.plot(word).figure
    with write_bytes(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150)
    import_extra("matplotlib.pyplot", "plot").close(figure)
