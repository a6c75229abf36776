"""`entailer fit` and `entailer predict`."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

import featurealg as fa
from featurealg.cli.options import (
    HypothesisColumn,
    JsonOption,
    LabelColumn,
    PremiseColumn,
    SpaceOption,
    ThreadsOption,
    TrueOption,
    WhereOption,
    open_space,
)
from featurealg.cli.output import note, print_json, print_rows
from featurealg.formats.files import split_suffix
from featurealg.formats.pairs import PairTable, iter_pairs, pair_batches, read_pairs
from featurealg.runtime.checks import check_choice
from featurealg.runtime.display import to_json

app = typer.Typer(help="Learn entailment from labeled pairs, and apply it.", no_args_is_help=True)
_PAIRS_PER_BLOCK = 2**15


@app.command()
def fit(
    files: Annotated[list[Path], typer.Argument(metavar="PAIRS...", help="Premise, hypothesis and label.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The entailer to write, such as entailer.npz.")],
    space: SpaceOption = None,
    learner: Annotated[str, typer.Option(help="logistic, svm, graph or summary.")] = "logistic",
    unlabeled: Annotated[Path | None, typer.Option(help="More pairs, for graph and summary to learn from.")] = None,
    dimensions: Annotated[
        int | None, typer.Option(help="Also learn from the words' vectors, in this many dimensions, such as 128.")
    ] = None,
    fold: Annotated[str | None, typer.Option(help="The fold to fit on, or all.", show_default="all but test")] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="Add each positive's mirror as a negative.")] = False,
    unknown: Annotated[str, typer.Option(help="Pairs with an unknown word: skip or raise.")] = "skip",
    premise: PremiseColumn = None,
    hypothesis: HypothesisColumn = None,
    label: LabelColumn = None,
    true: TrueOption = None,
    where: WhereOption = None,
    threads: ThreadsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit an entailer and save it. Use it with `entailer predict` or `entails --entailer`."""
    from featurealg.entailer.reading import look_up

    check_choice("value of --unknown", unknown, ("skip", "raise"))
    if unlabeled and learner not in ("graph", "summary"):
        raise fa.InputError(f"the learner {learner} makes no use of --unlabeled. Add --learner graph or summary.")
    if split_suffix(output)[1:] != (".npz", ""):
        raise fa.InputError(f"{output}: an entailer is saved as a zip archive, so end its name with .npz.")
    entailer = fa.Entailer(open_space(space), learner, dimensions=dimensions, threads=threads)
    read = functools.partial(read_pairs, premise=premise, hypothesis=hypothesis)
    tables = [
        _training_rows(read(file, label=label, true=true, where=where).untagged(entailer.space), fold) for file in files
    ]
    pairs = [pair for table in tables for pair in table.pairs]
    labels = [bool(label) for table in tables for label in np.asarray(table.labels)]
    if reverse:
        given = set(pairs)
        mirrors = [(v, u) for (u, v), label in zip(pairs, labels, strict=True) if label and (v, u) not in given]
        pairs, labels = pairs + mirrors, labels + [False] * len(mirrors)
    extra = read(unlabeled).untagged(entailer.space) if unlabeled else PairTable([])
    if unknown == "raise":
        for table in (*tables, extra):
            _check_known(entailer.space, table.source, table.pairs, np.atleast_1d(np.asarray(table.lines)))
    entailer.fit(pairs, labels, extra.pairs, unknown="nan").save(output)
    used = np.array(labels)[look_up(entailer.space, pairs, "nan").known]
    if as_json:
        print_json({"path": output, "learner": learner, "pairs": len(used), "entailing": used.sum()})
    else:
        note(f"Wrote {output}: {learner}, fitted on {len(used):,} labeled pairs, of which {used.sum():,} entail.")


def _training_rows(table: PairTable, fold: str | None) -> PairTable:
    if table.labels is None:
        table.true_pairs()  # It names the option, if a column may hold the labels.
        raise fa.InputError(f"{table.source} has no labels. Add a third column of true and false.")
    if fold == "all" or (fold is None and table.folds is None):
        return table
    folds = np.full(len(table), "") if table.folds is None else table.folds
    chosen = folds != "test" if fold is None else folds == fold.lower()
    if not chosen.any():
        wanted, held = f"in fold {fold!r}" if fold else "outside the test fold", ", ".join(sorted(set(folds)))
        raise fa.InputError(f"{table.source} has no pairs {wanted}. Its folds: {held or 'none'}. Try --fold all.")
    return table.take(chosen)


def _check_known(space: "fa.Space", source: object, pairs: Sequence[Any], lines: Iterable[int]) -> None:
    from featurealg.entailer.reading import look_up

    known = look_up(space, pairs, "nan").known
    for pair, line in itertools.compress(zip(pairs, lines, strict=False), ~known):
        try:
            look_up(space, [pair])
        except fa.UnknownWordError as error:
            raise fa.UnknownWordError(f"{source}, line {line}: {error}") from None


@app.command()
def predict(
    path: Annotated[Path, typer.Argument(metavar="PAIRS", help="Premise and hypothesis; - is standard input.")],
    entailer: Annotated[
        Path | None, typer.Option("--entailer", help="From `entailer fit`.", show_default="the starter's")
    ] = None,
    space: SpaceOption = None,
    unknown: Annotated[str, typer.Option(help="Pairs with an unknown word: nan or raise.")] = "nan",
    premise: PremiseColumn = None,
    hypothesis: HypothesisColumn = None,
    where: WhereOption = None,
    threads: ThreadsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object on each line.")] = False,
) -> None:
    """Print each pair with the probability that the premise entails the hypothesis."""
    from featurealg.entailer.blind_spots import ADVICE
    from featurealg.entailer.corpus_verdict import starter_entailer
    from featurealg.entailer.entailer import judge_pairs
    from featurealg.entailer.evidence import probability

    check_choice("value of --unknown", unknown, ("nan", "raise"))
    opened = open_space(space)
    model = starter_entailer(opened) if entailer is None else fa.Entailer.load(entailer, opened)
    if model is None:
        raise fa.InputError(f"{space} has no entailer of its own. Make one with `entailer fit`, and give --entailer.")
    rows = iter_pairs(path, premise=premise, hypothesis=hypothesis, where=where)
    model.threads, n_unknown, n_unseen = threads, 0, 0
    for block, read in pair_batches(rows, _PAIRS_PER_BLOCK, opened):
        pairs = [(row.premise, row.hypothesis) for row in block]
        if unknown == "raise":
            _check_known(opened, path, read, (row.line for row in block))
        log_odds, reasons = judge_pairs(model, read, "nan")
        n_unseen += int(np.count_nonzero(reasons))
        n_unknown += int(np.count_nonzero(np.isnan(log_odds) & ~reasons.astype(bool)))
        results = zip(pairs, probability(log_odds).tolist(), reasons, strict=True)
        if as_json:
            for (u, v), chance, reason in results:
                why = {"reason": reason} if reason else {}
                print(to_json({"premise": u, "hypothesis": v, "probability": chance, **why}))
        else:
            print_rows((u, v, f"{chance:.6g}") for (u, v), chance, _ in results)
    if n_unknown:
        note(
            f"warning: pairs with an unknown word have no probability: {n_unknown:,}. --unknown raise names the first."
        )
    if n_unseen:
        note(
            f"warning: pairs that turn on grammar have no probability: {n_unseen:,}. --json gives each reason. "
            f"{ADVICE} So does `featurealg entails`."
        )
