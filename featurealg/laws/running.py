"""Running one law: on every small case, and then on cases that Hypothesis draws."""

import contextlib
import dataclasses
import functools
import itertools
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import hypothesis
from hypothesis.errors import Flaky
from hypothesis.strategies import SearchStrategy

from featurealg.laws.cases import SMALL, Case, Cases, Source, shapes_of
from featurealg.laws.record import REFUSALS, Law, by_name
from featurealg.laws.report import Result
from featurealg.laws.shrinking import shrunk
from featurealg.laws.small import Batch, extent

#: A law is vacuous if fewer than one case in this many puts it to the test.
_RAREST = 20
#: Before a law is called vacuous, at least this many cases are drawn.
_LAST_TRY = 400


@dataclasses.dataclass(frozen=True)
class _Trial:
    """One run of a law."""

    case: Case
    source: Source
    held: bool
    antecedent: bool = True
    nontrivial: bool = True
    error: str | None = None

    def fails_like(self, other: "_Trial") -> bool:
        """Say whether both fail, and with the same error but for its numbers, or both with none."""
        mine, theirs = (re.sub(r"[-+.,e\d]+", "", trial.error or "") for trial in (self, other))
        return not self.held and mine == theirs


@dataclasses.dataclass
class _Tally:
    """What came of one sort of case, up to the first that failed."""

    cases: int = 0
    antecedent: int = 0
    nontrivial: int = 0
    failure: _Trial | None = None

    def count(self, cases: int, antecedent: int, nontrivial: int) -> None:
        self.cases += cases
        self.antecedent += antecedent
        self.nontrivial += nontrivial

    def add(self, trial: _Trial) -> None:
        self.count(1, trial.antecedent, trial.nontrivial)
        self.failure = None if trial.held else trial

    @property
    def tests_the_law(self) -> bool:
        return _RAREST * min(self.nontrivial, self.antecedent) >= max(self.cases, 1)


def run_law(law: Law, sources: list[Source], seed: int, examples: int) -> Result:
    """Run a law until it breaks. Where the vectors are to be a space's rows, no small cases are made up."""
    if hypothesis.currently_in_test_context():
        # Hypothesis keeps its state by thread, so this leaves the caller's own @given test alone.
        with ThreadPoolExecutor(1) as apart:
            return apart.submit(run_law, law, sources, seed, examples).result()
    if law.refuted:
        return _refute(law)
    made_up = sources[0].space is None
    small, done = _run_batches(law, law._batches() if made_up else ())
    tight, _ = _run_batches(law, law._near_tight() if law._near_tight and made_up and not small.failure else ())
    failure = small.failure or tight.failure
    drawn = _Tally() if failure else _draw_enough(law, sources, seed, examples, small.tests_the_law)
    tallies = (small, tight, drawn)
    result = Result(
        law,
        "holds" if any(tally.tests_the_law for tally in tallies) else "vacuous",
        sum(tally.cases for tally in tallies),
        sum(tally.nontrivial for tally in tallies),
        antecedent=sum(tally.antecedent for tally in tallies) if law._when or law._side else None,
        small=small.cases,
        exhausted="" if small.failure else extent(done),
    )
    if (failure := failure or drawn.failure) is None:
        return result
    if law._may_be_cut and failure.source.space is None:  # A space's rows are worth more to their owner as they are.
        failure = _shrink(law, failure)
    terms = law._shows(*failure.case) if law._shows and not failure.error else ()
    witness = by_name(law._claim, failure.case)
    return dataclasses.replace(result, status="broken", counterexample=witness, error=failure.error, terms=terms)


def _named(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _refute(law: Law) -> Result:
    assert law.counterexample is not None
    try:
        held = law(**law.counterexample)
    except Exception as error:  # Raising is not failing as stated.
        return Result(law, "not refuted", 1, 0, law.counterexample, _named(error))
    return Result(law, "not refuted", 1, 1) if held else Result(law, "refuted", 1, 1, law.counterexample)


def _try(law: Law, case: Case, source: Source, *, counted: bool = True) -> _Trial:
    try:
        if law._when is not None and not law._when(*case):
            return _Trial(case, source, True, False, False)
        held = bool(law._claim(*case))
        if not counted:
            return _Trial(case, source, held)
        antecedent = law._side is None or bool(law._side(*case))
        return _Trial(case, source, held, antecedent, not held or bool(law._matters(*case)))
    except Exception as error:
        if source.may_be_refused and isinstance(error, REFUSALS):
            return _Trial(case, source, True, False, False)
        return _Trial(case, source, False, error=_named(error))


def _run_batches(law: Law, batches: Iterable[Batch]) -> tuple[_Tally, list[Batch]]:
    """Try cases up to the first that fails, and also return the batches that were finished."""
    tally, done = _Tally(), list[Batch]()
    for batch in batches:
        tally.count(batch.cleared, batch.antecedent, batch.nontrivial)
        for case in batch.cases:
            tally.add(_try(law, case, SMALL))
            if tally.failure:
                return tally, done
        done.append(batch)
    return tally, done


def _draw_enough(law: Law, sources: list[Source], seed: int, examples: int, is_tested: bool) -> _Tally:
    """Draw the examples, and then more if too few of them put the law to the test."""
    for count in sorted({examples, 4 * examples, max(4 * examples, _LAST_TRY)}):
        ends = list(itertools.accumulate((source.share for source in sources), initial=0))
        shares = [b - a for a, b in itertools.pairwise(-(-count * end // ends[-1]) for end in ends)]
        tally = _Tally()
        for turn, (source, share) in enumerate(zip(sources, shares, strict=True)):
            if share and not tally.failure:
                _draw(law, source, f"{seed} {law.name} {turn}", share, tally)
        if tally.failure or ((is_tested or tally.tests_the_law) and 5 * tally.nontrivial >= min(examples, 50)):
            break
    return tally


class _Broken(Exception):
    pass


def _draw(law: Law, source: Source, seed: str, examples: int, tally: _Tally) -> None:
    """Add trials up to the first that fails."""
    if source.space is None and law._may_be_cut and law._cases and shapes_of(law._cases):
        # On made-up vectors our own shrinker is faster, and Hypothesis cannot shrink crowded ones at all.
        for case in _generated(law._cases, source, seed, examples):
            if not tally.failure:
                tally.add(_try(law, case, source))
        return

    def holds(case: Case) -> None:
        trial = _try(law, case, source, counted=not tally.failure)
        if not tally.failure:
            tally.add(trial)
        if not trial.held:
            tally.failure = trial  # Hypothesis ends by running the smallest again.
            raise _Broken

    with contextlib.suppress(_Broken, Flaky):
        _for_each(law._drawn(source), seed, examples, holds)


@functools.lru_cache(12)  # Two laws' worth, which every measure in a column of the table is run on.
def _generated(cases: Cases, source: Source, seed: str, examples: int) -> list[Case]:
    drawn: list[Case] = []
    _for_each(cases(source), seed, examples, drawn.append)
    return drawn


def _for_each(strategy: SearchStrategy[Case], seed: str, examples: int, test: Callable[[Case], None]) -> None:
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
    @hypothesis.given(strategy)
    def run(case: Case) -> None:
        test(case)

    run()


def _shrink(law: Law, failure: _Trial) -> _Trial:
    smallest = failure

    def fails(case: Case) -> bool:
        nonlocal smallest
        trial = _try(law, case, failure.source, counted=False)
        smallest = trial if trial.fails_like(failure) else smallest
        return smallest is trial

    shrunk(failure.case, fails)
    return smallest
