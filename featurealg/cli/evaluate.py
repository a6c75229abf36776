"""`evaluate`, and `pairs`, which builds something to evaluate on."""

import itertools
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer

import featurealg as fa
from featurealg.algebra.composition import COMPOSITIONS
from featurealg.cli.composition import ClausesOption, HolisticOption, MixVerbOption, open_composition
from featurealg.cli.importing import import_object, names_object
from featurealg.cli.options import (
    HypothesisColumn,
    JsonOption,
    LabelColumn,
    LabelsOption,
    NormalizeOption,
    PremiseColumn,
    ThreadsOption,
    TrueOption,
    WhereOption,
    measure_options,
    open_space,
)
from featurealg.cli.output import note, progress_bar
from featurealg.formats.files import write_bytes, write_text
from featurealg.runtime.checks import check_choice, import_extra

_PLOTS = (".png", ".svg", ".pdf")
_STARTER = Path("starter")


def evaluate(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PAIRS",
            help="Gold sets of premise, hypothesis and label; or MED, SICK or SNLI. - is standard input.",
        ),
    ],
    space: Annotated[
        list[Path] | None,
        typer.Option("--space", help="A saved space, or starter. Repeat it to compare.", show_default="the starter"),
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            "--measure",
            help="One or more, repeated or joined by commas; all; or your own, as FILE.py:NAME.",
            show_default="apinc",
        ),
    ] = None,
    compose: Annotated[
        list[str] | None,
        typer.Option(
            "--compose",
            help=f"One or more of {', '.join(COMPOSITIONS)}, verb_only, least_squares, a verb model such as "
            "projective, or your own, as FILE.py:NAME.",
        ),
    ] = None,
    scorer: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE.py:NAME", help="Add your own estimator, or function from pairs to scores."),
    ] = None,
    entailer: Annotated[Path | None, typer.Option(help="Add a saved entailer, fitted on the first space.")] = None,
    learner: Annotated[
        list[str] | None,
        typer.Option(help="Add an entailer fitted on each train or val fold: logistic, svm, graph or summary."),
    ] = None,
    leave_out: Annotated[
        str | None, typer.Option(help="Fit models again without the judged pairs, phrases or words.")
    ] = None,
    unknown: Annotated[
        str | None, typer.Option(help="Pairs with an unknown word: skip, last or raise.", show_default="skip")
    ] = None,
    fold: Annotated[str | None, typer.Option(help="The fold to judge, or all.", show_default="test, if any")] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="Add each positive's mirror as a negative.")] = False,
    protocol: Annotated[
        list[str] | None,
        typer.Option(
            help="hypernymysuite's detection, direction, wbless, bibless or graded; or sentences. "
            "One for all gold sets, or one for each."
        ),
    ] = None,
    normalize: NormalizeOption = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--option", metavar="NAME=VALUE", help="An option of the measures. alpha=0.5,0.9 is a sweep."),
    ] = None,
    clauses: ClausesOption = None,
    pattern: Annotated[
        list[str] | None,
        typer.Option(help="For a model: sv, vo, svo or an. One for all gold sets, or one for each."),
    ] = None,
    holistic: HolisticOption = None,
    mix_verb: MixVerbOption = False,
    bootstrap: Annotated[int, typer.Option(help="Resamples for the intervals, or 0 for none.")] = 1000,
    seed: Annotated[int, typer.Option(help="For the resamples and the shuffled controls.")] = 0,
    against: Annotated[
        str | None, typer.Option(help="The system that the others are compared with.", show_default="the first")
    ] = None,
    metric: Annotated[
        str | None, typer.Option(help="The figure on which they are compared.", show_default="the first")
    ] = None,
    grid: Annotated[
        bool, typer.Option("--grid", help="Show only that figure, in a grid of composition by measure.")
    ] = False,
    kind: Annotated[
        str | None, typer.Option("--format", help="text, markdown, latex, csv or json.", show_default="text")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the table here.", show_default="standard output")
    ] = None,
    json: JsonOption = False,
    plot: Annotated[Path | None, typer.Option(help="Draw estimates and curves in a .png, .svg or .pdf.")] = None,
    premise: PremiseColumn = None,
    hypothesis: HypothesisColumn = None,
    label: LabelColumn = None,
    true: TrueOption = None,
    labels: LabelsOption = None,
    where: WhereOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Judge measures, compositions and learned systems on labeled pairs, with intervals, p-values and baselines."""
    from featurealg import evaluation
    from featurealg.evaluation.report import FORMATS

    if json and kind not in (None, "json"):
        raise fa.InputError(f"--json and --format {kind} ask for different output. Give one.")
    kind = kind or ("json" if json else "text")
    check_choice("format", kind, FORMATS)
    if grid and kind == "json":
        raise fa.InputError("JSON has every figure, and no grid. Leave out --grid, or give --format csv.")
    if plot:
        check_choice("kind of plot file", plot.suffix.lower(), _PLOTS)
        if output and output.resolve() == plot.resolve():
            raise fa.InputError(f"--output and --plot both name {plot}. Give each its own file.")
        import_extra("matplotlib", "plot")
    columns: dict[str, Any] = {"premise": premise, "hypothesis": hypothesis, "label": label}
    tables = _opened(paths, lambda path: evaluation.read_pairs(path, **columns, where=where, true=true, labels=labels))
    protocols, patterns = _for_each(tables, "--protocol", protocol), _for_each(tables, "--pattern", pattern)
    spaces = _opened(space or [_STARTER], _open_space)
    companions = {"clauses": clauses, "holistic": holistic, "mix_verb": mix_verb}
    compositions = _open_compositions(spaces, tables, _names(compose), companions, patterns)
    scorers = _own(_names(scorer))
    scorers |= {name: {key: fa.Entailer(each, name) for key, each in spaces.items()} for name in _names(learner)}
    if entailer:
        scorers["entailer"] = fa.Entailer.load(entailer, next(iter(spaces.values())))
    options = {
        "unknown": unknown,
        "leave_out": leave_out or ("pairs" if learner else None),
        **_swept(settings or [], list(_measures(_names(measure)).values())),
    }

    with progress_bar("Evaluating") as progress:
        report = evaluation.evaluate(
            spaces.get(None, spaces),
            tables.get(None, tables),
            _measures(_names(measure) or ["apinc"]),
            compose=compositions,
            scorers=scorers,
            protocol=protocols,
            fold=fold,
            reverse=reverse,
            normalize=normalize,
            bootstrap=bootstrap,
            seed=seed,
            threads=threads,
            progress=progress,
            **options,
        )
    text = report.format(kind, against=against, metric=metric, grid=grid)
    try:
        if output:
            with write_text(output) as file:
                file.write(text + "\n")
        else:
            print(text)
    finally:  # The plot is still wanted if the reader, such as `head`, has closed the pipe.
        if plot:
            with write_bytes(plot) as stream:
                evaluation.plot_report(report, metric=metric).savefig(stream, format=plot.suffix.lower()[1:], dpi=120)


def _names(given: list[str] | None) -> list[str]:
    return [name.strip() for names in given or [] for name in names.split(",")]


def _swept(settings: list[str], measures: list[Any]) -> dict[str, Any]:
    """Return each option's value, or a list if it has several, repeated or joined by commas."""
    values: dict[str, list[Any]] = {}
    for name, _, texts in (setting.partition("=") for setting in settings):
        for text in texts.split(","):
            values.setdefault(name, []).append(measure_options([f"{name}={text.strip()}"], *measures)[name])
    return {name: given if len(given) > 1 else given[0] for name, given in values.items()}


def _for_each(tables: Collection[Any], option: str, given: list[str] | None) -> dict[Any, Any]:
    """Return each gold set's value of an option, which is given once for all or once for each."""
    values: list[str | None] = [name or None for name in _names(given)] or [None]
    if len(tables) == 1 or len(values) == 1:
        return dict.fromkeys(tables, values[-1])
    if len(values) != len(tables):
        raise fa.InputError(
            f"{option} has {len(values)} values for {len(tables)} gold sets. Give one, or one for each."
        )
    return dict(zip(tables, values, strict=True))


def _opened(paths: list[Path], read: Callable[[Path], Any]) -> dict[Any, Any]:
    """Read files, by name. One that is alone has the name None."""
    from featurealg.evaluation.arguments import names_of_files

    return dict(zip(names_of_files(paths) if len(paths) > 1 else [None], map(read, paths), strict=True))


def _open_space(path: Path) -> "fa.Space":
    return open_space(None if path == _STARTER and not path.is_file() else path)


def _own(texts: list[str]) -> dict[str, Any]:
    """Import users' objects. Each is called by its name in its module, unless two would then be the same."""
    short = [text.rpartition(":")[2] for text in texts]
    return {
        name if short.count(name) == 1 else text: import_object(text) for name, text in zip(short, texts, strict=True)
    }


def _measures(names: list[str]) -> dict[str, Any]:
    measures: dict[str, Any] = {}
    for name in names:
        if names_object(name):
            measures |= _own([name])
        else:
            measures |= {each: each for each in (fa.MEASURES if name == "all" else [name])}
    return measures


def _open_compositions(
    spaces: dict[Any, Any],
    tables: dict[Any, Any],
    names: list[str],
    companions: dict[str, Any],
    patterns: dict[Any, Any],
) -> dict[Any, Any]:
    """Open each composition for each gold set and space, with the options that it takes.

    An option that none takes goes to all, and is refused.
    """
    from featurealg.phrases.verbs import KINDS, needs_clauses

    def takes(name: str | None, option: str) -> bool:
        if name is None or name in COMPOSITIONS or names_object(name):
            return False
        if name not in KINDS:
            return option in ("holistic", "pattern")
        return option in ("clauses", "pattern") or (option == "mix_verb" and needs_clauses(name))

    def opened(name: str | None, gold: Any, space: "fa.Space") -> Any:
        given = {**companions, "pattern": patterns[gold]}
        given = {key: v for key, v in given.items() if takes(name, key) or not any(takes(n, key) for n in kinds)}
        phrases = list(itertools.chain.from_iterable(tables[gold].untagged(space).pairs[:100]))
        return open_composition(space, name, phrases=phrases, **given)

    kinds, compositions = [name.replace("-", "_") for name in names], dict[Any, Any]()
    for name, kind in zip(names, kinds, strict=True) if names else [(None, None)]:
        if name and names_object(name):
            compositions |= _own([name])
            continue
        # A model that is for svo alone leaves its cells blank under the other patterns.
        defined = [gold for gold in tables if patterns[gold] in KINDS.get(kind or "", ())] or list(tables)
        compositions[name] = {gold: {k: opened(kind, gold, space) for k, space in spaces.items()} for gold in defined}
    return compositions


def pairs(
    clauses: Annotated[Path, typer.Argument(help="A table of subject, verb, object and count, or a .conllu file.")],
    pattern: Annotated[str, typer.Option(help="sv, vo or svo, paired through WordNet; or an, for adjective and noun.")],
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
