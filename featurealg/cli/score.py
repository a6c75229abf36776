"""The command that scores a file of pairs."""

import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from featurealg.cli.composition import ClausesOption, HolisticOption, MixVerbOption, PatternOption, open_composition
from featurealg.cli.importing import name_or_object
from featurealg.cli.options import (
    ComposeOption,
    HypothesisColumn,
    JsonOption,
    MeasureOption,
    NormalizeOption,
    OutputOption,
    PremiseColumn,
    SchedulerOption,
    SettingsOption,
    SpaceOption,
    ThreadsOption,
    WhereOption,
    measure_options,
    open_space,
)
from featurealg.cli.output import check_result_path, note, print_rows, progress_bar, write_result
from featurealg.formats.pairs import iter_pairs, multiword_terms, pair_batches
from featurealg.phrases.scoring import Scoring, score_and_size
from featurealg.runtime.blocks import Progress
from featurealg.runtime.cluster import connect
from featurealg.runtime.errors import FormatError

_PAIRS_PER_BATCH = 2**15
_COLUMNS = ("premise", "hypothesis", "status", "score")


def score(
    path: Annotated[Path, typer.Argument(metavar="PAIRS", help="A premise and a hypothesis on each line; - is stdin.")],
    space_path: SpaceOption = None,
    measure: MeasureOption = "apinc",
    compose: ComposeOption = None,
    normalize: NormalizeOption = None,
    settings: SettingsOption = None,
    clauses: ClausesOption = None,
    pattern: PatternOption = None,
    holistic: HolisticOption = None,
    mix_verb: MixVerbOption = False,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
    premise: PremiseColumn = None,
    hypothesis: HypothesisColumn = None,
    where: WhereOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score pairs as they are read. Each row has the premise, the hypothesis, a status and the score.

    The status is ok, unknown (a word has no vector; the score is nan) or empty (the premise has no features).
    """
    check_result_path(output)
    rows = iter_pairs(path, premise=premise, hypothesis=hypothesis, where=where)
    if not (head := list(itertools.islice(rows, 1))):
        raise FormatError(f"{path} holds no pairs. Give a premise and a hypothesis on each line.")
    space = open_space(space_path)
    batches = pair_batches(itertools.chain(head, rows), _PAIRS_PER_BATCH, space)
    first = next(batches)
    phrases = itertools.chain.from_iterable(first[1][:100])
    composition = open_composition(space, compose, clauses, pattern, holistic, mix_verb, phrases)
    chosen = name_or_object(measure)
    how = Scoring(chosen, composition, "nan", normalize, measure_options(settings, chosen))
    seen: Counter[str] = Counter()

    def scored_rows(client: Any, progress: Progress) -> Iterator[tuple[str, str, str, float]]:
        for batch, pairs in itertools.chain([first], batches):
            # The first batch shows whether the file is of words or of phrases.
            known = ~multiword_terms(pairs, space, 0 if composition is not None else 1 if seen else 0.5)
            scored = score_and_size(space, list(itertools.compress(pairs, known)), how, threads, client)
            scores, empty = np.full(len(pairs), np.nan), np.zeros(len(pairs), bool)
            scores[known], empty[known] = scored.scores, scored.empty_premises
            statuses = np.select([np.isnan(scores), empty], ["unknown", "empty"], "ok").tolist()
            results = zip(batch, statuses, scores.tolist(), strict=True)
            yield from ((row.premise, row.hypothesis, status, value) for row, status, value in results)
            seen.update(statuses)
            progress(seen.total(), 0)

    with connect(scheduler) as client, progress_bar("Scoring") as progress:
        lines = scored_rows(client, progress)
        if output or as_json:
            write_result(_COLUMNS, lines, output, as_json)
        else:
            print_rows((u, v, status, "nan" if status == "unknown" else value) for u, v, status, value in lines)
    if seen["unknown"]:
        note(f"{seen['unknown']:,} of {seen.total():,} pairs hold a word that the space lacks, and have no score.")
    if seen["empty"]:
        note(f"{seen['empty']:,} of {seen.total():,} premises are empty, so their scores are no evidence.")
