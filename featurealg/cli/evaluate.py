"""`evaluate`, and `pairs`, which builds something to evaluate on."""

import itertools
from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.algebra.composition import COMPOSITIONS
from featurealg.cli.composition import ClausesOption, HolisticOption, MixVerbOption, PatternOption, open_composition
from featurealg.cli.options import (
    JsonOption,
    NormalizeOption,
    SettingsOption,
    SpaceOption,
    ThreadsOption,
    measure_options,
    open_space,
)
from featurealg.cli.output import note, progress_bar
from featurealg.formats.files import writable, write_bytes
from featurealg.runtime.checks import check_choice, import_extra

_PLOTS = (".png", ".svg", ".pdf")


def evaluate(
    path: Annotated[Path, typer.Argument(metavar="PAIRS", help="Premise, hypothesis and label; - is standard input.")],
    space: SpaceOption = None,
    measure: Annotated[
        list[str] | None,
        typer.Option("--measure", help="One or more, repeated or joined by commas; or all.", show_default="apinc"),
    ] = None,
    compose: Annotated[
        list[str] | None,
        typer.Option(
            "--compose",
            help="One or more of add, multiply, min, max, tensor, verb_only, least_squares, or a verb model such as "
            "projective.",
        ),
    ] = None,
    unknown: Annotated[
        str | None, typer.Option(help="Pairs with an unknown word: skip, last or raise.", show_default="skip")
    ] = None,
    fold: Annotated[str | None, typer.Option(help="The fold to judge, or all.", show_default="test, if any")] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="Add each positive's mirror as a negative.")] = False,
    protocol: Annotated[
        str | None, typer.Option(help="Follow hypernymysuite: detection, direction, wbless, bibless or graded.")
    ] = None,
    normalize: NormalizeOption = None,
    settings: SettingsOption = None,
    clauses: ClausesOption = None,
    pattern: PatternOption = None,
    holistic: HolisticOption = None,
    mix_verb: MixVerbOption = False,
    bootstrap: Annotated[int, typer.Option(help="Resamples for the intervals, or 0 for none.")] = 1000,
    seed: Annotated[int, typer.Option(help="For the resamples and the shuffled controls.")] = 0,
    against: Annotated[
        str | None, typer.Option(help="The system that the others are compared with.", show_default="the first")
    ] = None,
    kind: Annotated[
        str | None, typer.Option("--format", help="table, json, csv or markdown.", show_default="table")
    ] = None,
    json: JsonOption = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the curves in this .png, .svg or .pdf file.")] = None,
    threads: ThreadsOption = None,
) -> None:
    """Judge measures and compositions on labeled pairs, with intervals and baselines."""
    from featurealg import evaluation
    from featurealg.evaluation.plots import plot_report
    from featurealg.evaluation.report import FORMATS

    if json and kind not in (None, "json"):
        raise fa.InputError(f"--json and --format {kind} ask for different output. Give one.")
    kind = kind or ("json" if json else "table")
    check_choice("format", kind, FORMATS)
    if plot:
        check_choice("kind of plot file", plot.suffix.lower(), _PLOTS)
        writable(plot)
        import_extra("matplotlib", "plot")
    table, vectors = evaluation.read_pairs(path), open_space(space)
    measures = [each for name in _names(measure) or ["apinc"] for each in (fa.MEASURES if name == "all" else [name])]
    companions = {"clauses": clauses, "pattern": pattern, "holistic": holistic, "mix_verb": mix_verb}
    options = {"unknown": unknown, **measure_options(settings)}
    with progress_bar("Evaluating") as progress:
        report = evaluation.evaluate(
            vectors,
            table,
            measures,
            compose=_open_compositions(vectors, _names(compose), companions, table.untagged(vectors).pairs),
            protocol=protocol,
            fold=fold,
            reverse=reverse,
            normalize=normalize,
            bootstrap=bootstrap,
            seed=seed,
            threads=threads,
            progress=progress,
            **options,
        )
    try:
        print(report.format(kind, against=against))
    finally:  # The plot is still wanted if the reader, such as `head`, has closed the pipe.
        if plot:
            with write_bytes(plot) as stream:
                plot_report(report).savefig(stream, format=plot.suffix.lower()[1:], dpi=120)


def _names(given: list[str] | None) -> list[str]:
    return [name.strip() for names in given or [] for name in names.split(",")]


def _open_compositions(space: "fa.Space", names: list[str], companions: dict[str, Any], pairs: Any) -> Any:
    """Open each composition with the options that it takes. One that none takes goes to all, and is refused."""

    def takes(name: str | None, option: str) -> bool:
        if name is None or name in COMPOSITIONS:
            return False
        own = {"least_squares": ("holistic", "pattern"), "verb_only": ("clauses", "pattern")}
        return option in own.get(name.replace("-", "_"), ("clauses", "pattern", "mix_verb"))

    phrases, opened = list(itertools.chain.from_iterable(pairs[:100])), {}
    unused = {option for option in companions if not any(takes(name, option) for name in names)}
    for name in names or (None,):
        given = {option: value for option, value in companions.items() if takes(name, option) or option in unused}
        opened[name] = open_composition(space, name, phrases=phrases, **given)
    return opened


def pairs(
    clauses: Annotated[Path, typer.Argument(help="A table of subject, verb, object and count, or a .conllu file.")],
    pattern: Annotated[str, typer.Option(help="sv, vo or svo, which need WordNet; or an, for adjective and noun.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .tsv or .csv file.", show_default="standard output")
    ] = None,
    space: Annotated[Path | None, typer.Option(help="Use only the words of this saved space.")] = None,
    limit: Annotated[int | None, typer.Option(help="The most positives, most frequent first.")] = None,
    min_verb_count: Annotated[int, typer.Option(help="Leave out premises with a rarer verb.")] = 20,
    seed: Annotated[int, typer.Option(help="For the random nouns of the an pattern.")] = 0,
) -> None:
    """Build phrase pairs to evaluate on, each with a negative, from clauses or parsed text."""
    from featurealg import evaluation
    from featurealg.formats.pairs import pairs_text

    check_choice("pattern", pattern, ("sv", "vo", "svo", "an"))
    if output:
        writable(output)
    words = None if space is None else fa.load(space)
    if pattern == "an":
        table = evaluation.adjective_noun_pairs(clauses, vocabulary=words, limit=limit, seed=seed)
    else:
        table = evaluation.wordnet_pairs(clauses, pattern, vocabulary=words, limit=limit, min_verb_count=min_verb_count)
    if output:
        evaluation.write_pairs(table, output)
    else:
        print(pairs_text(table, "\t"))
    advice = "" if pattern == "an" else " Word senses are not told apart, so read them and discard the nonsense."
    note(f"Made {len(table) // 2:,} positives and as many negatives.{advice}")
