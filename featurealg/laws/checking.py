"""Running laws under Hypothesis."""

import dataclasses
import itertools
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import hypothesis
from hypothesis.errors import Flaky

from featurealg.algebra.space import Space, check_space
from featurealg.laws.cases import WIDEST, Case, Source, sources
from featurealg.laws.catalog import LAWS
from featurealg.laws.law import REFUSALS, Chapter, Law, Named, by_name
from featurealg.laws.operators import operator_laws
from featurealg.laws.properties import measure_laws
from featurealg.laws.report import Report, Result
from featurealg.laws.shrinking import shrunk
from featurealg.runtime.blocks import Progress, map_blocks
from featurealg.runtime.checks import check_integer, did_you_mean
from featurealg.runtime.errors import InputError

#: A law is vacuous if fewer than one case in this many puts it to the test.
_RAREST = 20


def about(*, operator: Any = None, measure: Any = None) -> Mapping[str, Law]:
    """Return, by name, the laws that `check` asks of an operator or of a measure. With neither, return `LAWS`.

    Examples
    --------
    >>> from hypothesis import given
    >>> law = about(operator=lambda u, v: u + u * v)["lifts_inclusion"]
    >>> @given(law.cases())
    ... def test_my_operator(case):
    ...     assert law(*case)
    >>> test_my_operator()
    """
    return _laws_of(_chapter_about(operator, measure))


def _chapter_about(operator: Any, measure: Any) -> Chapter | None:
    if operator is not None and measure is not None:
        raise InputError("the laws are about an operator or about a measure. Check each by itself.")
    if operator is not None:
        return operator_laws(operator)
    return None if measure is None else measure_laws(measure)


def _laws_of(chapter: Chapter | None) -> Mapping[str, Law]:
    return LAWS if chapter is None else Named({law.name: law for law in chapter.laws})


def check(
    space: Space | None = None,
    *,
    operator: Any = None,
    measure: Any = None,
    seed: int = 0,
    examples: int | None = None,
    max_width: int = WIDEST,
    names: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Report:
    """Run the laws, and report on each. A law that fails does not raise.

    Each law gets narrow cases that are rich in ties and empty vectors, weights from 10⁻⁵⁰ to 10⁵⁰, phrases of up to
    70 words, and vectors with thousands of features.

    Parameters
    ----------
    space : Space, optional
        Draw vectors from this space's rows instead. Laws that build tensors cut the rows down to a few columns, and
        laws about corpora and sentences always make their own.
    operator : Operator, callable or str, optional
        Instead of `LAWS`, find which laws this way of composing obeys. A plain function takes Vectors, or one list of
        them, and returns a Vector or a dense or sparse array. For a verb model, the laws of its kind are run.
    measure : Measure, callable or str, optional
        Instead of `LAWS`, find which properties this measure has. To set its options, give a function that calls
        `score`. `slqs` is given made-up entropies.
    seed : int
        The same seed draws the same cases.
    examples : int, optional
        How many cases to draw for each law: by default 50, or 150 for an operator or a measure. More are drawn if few
        of them put it to the test.
    max_width : int
        The width of the wide cases, up to a million. Lower it for a function that is slow on them.
    names : iterable of str, optional
        Run only these laws.
    progress : callable, optional
        Called with the number of laws done and the number in all.

    Returns
    -------
    Report

    Examples
    --------
    >>> check(names=["addition_unites", "sum_entails_its_words"])
    <Report: 1 held, 1 refuted>
    >>> check(operator=lambda u, v: u + u * v, names=["unites", "lifts_inclusion"]).broken
    ['unites']
    >>> print(check(measure="clarke_de", names=["full_on_inclusion"])["full_on_inclusion"])
    full_on_inclusion is broken: u = (2), v = (1) gives 0.5
    """
    if space is not None and not check_space(space).matrix.nnz:
        raise InputError("the space has no features, so it puts no law to the test. Give one with non-zero weights.")
    chapter = _chapter_about(operator, measure)
    known, seed = _laws_of(chapter), check_integer("seed", seed, 0)
    asked = (50 if known is LAWS else 150) if examples is None else check_integer("examples", examples)
    drawn_from = sources(space, max_width)
    chosen = list(known if names is None else dict.fromkeys([names] if isinstance(names, str) else names))
    for name in chosen or [""]:
        if name not in known:
            listed = "`featurealg laws --list` names them." if known is LAWS else f"There are: {', '.join(known)}."
            raise InputError(f"unknown law {name!r}.{did_you_mean(name, known)} {listed}")

    def run(name: str) -> Result:
        if hypothesis.currently_in_test_context():
            # Hypothesis keeps its state by thread, so this leaves the caller's own @given test alone.
            with ThreadPoolExecutor(1) as apart:
                return apart.submit(run, name).result()
        law = known[name]
        if law.refuted:
            return _refute(law)
        for drawn in sorted({asked, 4 * asked, max(4 * asked, 400)}):
            result = _search(law, drawn_from, seed, drawn)
            if result.status == "broken" or (result.ok and 5 * result.nontrivial >= min(asked, 50)):
                break
        return result

    needed = chapter.needed if chapter else ()
    return Report(dict(zip(chosen, map_blocks(run, chosen, 1, progress), strict=True)), needed)


def _named(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _refute(law: Law) -> Result:
    assert law.counterexample is not None
    try:
        held = law(**law.counterexample)
    except Exception as error:  # Raising is not failing as stated.
        return Result(law, "not refuted", 1, 0, law.counterexample, _named(error))
    return Result(law, "not refuted", 1, 1) if held else Result(law, "refuted", 1, 1, law.counterexample)


@dataclasses.dataclass(frozen=True)
class _Trial:
    """One run of a law."""

    case: Case
    held: bool
    antecedent: bool = True
    nontrivial: bool = True
    error: str | None = None

    def fails_like(self, other: "_Trial") -> bool:
        """Say whether both fail, and with the same error but for its numbers, or both with none."""
        mine, theirs = (re.sub(r"[-+.,e\d]+", "", trial.error or "") for trial in (self, other))
        return not self.held and mine == theirs


def _try(law: Law, case: Case, source: Source, *, counted: bool = True) -> _Trial:
    try:
        if law._when is not None and not law._when(*case):
            return _Trial(case, True, False, False)
        held = bool(law._claim(*case))
        if not counted:
            return _Trial(case, held)
        return _Trial(case, held, law._side is None or bool(law._side(*case)), not held or bool(law._matters(*case)))
    except Exception as error:
        if source.may_be_refused and isinstance(error, REFUSALS):
            return _Trial(case, True, False, False)
        return _Trial(case, False, error=_named(error))


def _search(law: Law, drawn_from: list[Source], seed: int, examples: int) -> Result:
    """Run a law on each source's share of the examples, until it breaks."""
    ends = list(itertools.accumulate((source.share for source in drawn_from), initial=0))
    shares = [b - a for a, b in itertools.pairwise(-(-examples * end // ends[-1]) for end in ends)]
    trials: list[_Trial] = []
    failure = None
    for turn, (source, share) in enumerate(zip(drawn_from, shares, strict=True)):
        if share and (failure := _draw(law, source, f"{seed} {law.name} {turn}", share, trials)):
            break
    nontrivial = sum(trial.nontrivial for trial in trials)
    antecedent = sum(trial.antecedent for trial in trials) if law._when or law._side else None
    if failure is None:
        seldom = _RAREST * min(nontrivial, nontrivial if antecedent is None else antecedent) < len(trials)
        return Result(law, "vacuous" if seldom else "holds", len(trials), nontrivial, antecedent=antecedent)
    if source.space is None:  # A space's rows are worth more to their owner as they are.
        failure = _shrink(law, failure, source)
    terms = law._shows(*failure.case) if law._shows and not failure.error else ()
    witness = by_name(law._claim, failure.case)
    return Result(law, "broken", len(trials), nontrivial, witness, failure.error, antecedent, terms)


def _shrink(law: Law, failure: _Trial, source: Source) -> _Trial:
    smallest = failure

    def fails(case: Case) -> bool:
        nonlocal smallest
        trial = _try(law, case, source, counted=False)
        smallest = trial if trial.fails_like(failure) else smallest
        return smallest is trial

    shrunk(failure.case, fails)
    return smallest


class _Broken(Exception):
    pass


def _draw(law: Law, source: Source, seed: str, examples: int, trials: list[_Trial]) -> _Trial | None:
    """Add trials up to the first that fails, and return the smallest failure that Hypothesis finds."""
    failures: list[_Trial] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),  # Not whichever profile the caller's own tests have loaded.
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(law._drawn(source))
    def holds(case: Case) -> None:
        trial = _try(law, case, source, counted=not failures)
        if not failures:
            trials.append(dataclasses.replace(trial, case=()))
        if not trial.held:
            failures.append(trial)
            raise _Broken

    try:
        holds()
    except (_Broken, Flaky):
        return failures[-1]  # Hypothesis ends by running the smallest again.
    return None
