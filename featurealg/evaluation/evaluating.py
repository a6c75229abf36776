"""Evaluating measures, compositions and other systems on labeled pairs."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from featurealg.algebra.space import Space
from featurealg.evaluation import arguments
from featurealg.evaluation.contest import Contest, Request
from featurealg.evaluation.leakage import UNITS
from featurealg.evaluation.report import Report, Reports
from featurealg.runtime.blocks import Progress
from featurealg.runtime.checks import check_choice, check_integer
from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import MAX_RESAMPLES, check_limit

UNKNOWN_POLICIES = ("skip", "last", "raise")


def evaluate(
    space: Space | Mapping[str, Space] | Sequence[Space],
    pairs: Any,
    measure: Any = "apinc",
    *,
    labels: Any = None,
    compose: Any = None,
    scorers: Any = None,
    protocol: str | Mapping[str, str] | None = None,
    unknown: Literal["skip", "last", "raise"] | None = None,
    fold: str | None = None,
    reverse: bool = False,
    leave_out: Literal["pairs", "phrases", "words"] | None = None,
    normalize: str | None = None,
    bootstrap: int = 1000,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Any:
    """Judge each measure under each composition, beside the frequency and support-size baselines.

    Parameters
    ----------
    space : Space, or dict of name to Space
        With several, a system is called "ppmi/add/apinc".
    pairs : path, PairTable, or pairs as in `score_pairs`; or a list of paths, or dict of name to any of these
        Pairs with no labels or grades are taken as positives, and their mirrors as the negatives. Sentences that are
        labeled neutral or contradiction, as in MED, SICK and SNLI, are judged by the `Reasoner`. To name a file's
        columns, true relations or numbered labels, open it with `read_pairs`.
    measure : str, Measure or function; or a list or dict of them
        `Measure.with_options` enters one measure under several settings.
    labels : array of bool, optional
        Whether each premise entails its hypothesis.
    compose : str, Operator or function; or a list or dict of them
        As in `score_pairs`.
    scorers : list, or dict of names, optional
        More systems: estimators with `decision_function`, or functions from a list of pairs to their scores.
    protocol : {"detection", "direction", "wbless", "bibless", "graded", "sentences"}, optional
        The first five compute the one figure that hypernymysuite does, on nouns only and with its policy for unknown
        words. "sentences" is for sentences that are labeled only true or false.
    unknown : {"skip", "last", "raise"}
        Pairs with an unknown word are left out (the default), ranked below all others, or an error.
    fold : str, optional
        The fold to judge, or "all". By default "test" if there is one. F1 needs a "val" or "train" fold as well.
    reverse : bool
        Add each positive's mirror as a negative.
    leave_out : {"pairs", "phrases", "words"}, optional
        By default, the pairs that an estimator was fitted on are left out and counted, and a verb model forgets the
        judged phrases. With this, a copy of each is fitted without these parts of the judged pairs. An
        estimator that does not know its `training_pairs` is fitted on the gold set's "train" or "val" fold.
    bootstrap : int
        The number of resamples, or 0 for no intervals. A pair, its mirror and its repeats are one observation.
    seed : int
        For the resamples and the shuffled controls.
    normalize, threads, progress, **options
        As in `score_pairs`. An option goes to each measure that has it, and a list of its values is a sweep.

    Returns
    -------
    Report, or Reports for a list or dict of gold sets

    Notes
    -----
    A protocol, composition or scorer may differ between gold sets or spaces. In its place give a dict by their names,
    as in `compose={"projective": {"sv": one_model, "vo": another}}`.

    Examples
    --------
    >>> space = Space([[1, 0, 0], [0, 1, 0], [1, 1, 1]], ["dog", "cat", "animal"])
    >>> report = evaluate(space, [("dog", "animal"), ("cat", "animal")], ["weeds_prec", "cosine"])
    >>> report["weeds_prec"]["auc"].value, report["cosine"]["auc"].value
    (1.0, 0.5)
    """
    scorings = arguments.scorings(measure, normalize, options)
    own = arguments.named("scorers", () if scorers is None else scorers, arguments.name_of)
    if not scorings and not own:
        raise InputError("unknown measure: the list is empty. Give a measure, or scorers.")
    check_limit("resamples", check_integer("bootstrap", bootstrap, 0), MAX_RESAMPLES, "A few thousand are enough.")
    if unknown is not None:
        check_choice("value of unknown", unknown, UNKNOWN_POLICIES)
    if leave_out is not None:
        check_choice("value of leave_out", leave_out, UNITS)
    spaces, tables = arguments.named_spaces(space), arguments.gold_sets(pairs, labels)
    request = Request(
        spaces=spaces,
        gold_names=list(tables),
        scorings=scorings,
        compositions=arguments.named("compositions", compose, arguments.name_of) or {None: None},
        scorers=own,
        protocol=protocol,
        unknown=unknown,
        fold=fold,
        reverse=reverse,
        leave_out=leave_out,
        normalize=normalize,
        options=options,
        bootstrap=int(bootstrap),
        seed=check_integer("seed", seed, 0),
        threads=threads,
    )
    contests = list(map(Contest, tables, tables.values(), itertools.repeat(request)))
    if leave_out and not any(contest.has_fitted_systems for contest in contests):
        raise InputError("nothing here is fitted, so nothing can be left out. Add a verb model or an estimator.")
    numbers, stages = itertools.count(), sum(contest.stages for contest in contests)

    def next_stage() -> Progress:
        start = 1000 * next(numbers)
        return lambda done, total: progress(start + 1000 * done // max(total, 1), 1000 * stages) if progress else None

    reports: dict[Any, Report] = {}
    for contest in contests:
        reports[contest.name] = contest.run(next_stage)
    return reports[None] if None in reports else Reports(reports)
