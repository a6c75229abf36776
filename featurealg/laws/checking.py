"""Running laws under Hypothesis."""

from collections.abc import Iterable
from typing import Any

import hypothesis
from hypothesis.errors import Flaky

from featurealg.algebra.space import Space, check_space
from featurealg.laws.cases import Case
from featurealg.laws.catalog import LAWS
from featurealg.laws.law import Law, by_name
from featurealg.laws.operators import operator_laws
from featurealg.laws.report import Report, Result
from featurealg.runtime.blocks import Progress, map_blocks
from featurealg.runtime.checks import check_integer, did_you_mean
from featurealg.runtime.errors import InputError, LimitError, NumericalError


def check(
    space: Space | None = None,
    *,
    operator: Any = None,
    seed: int = 0,
    examples: int = 50,
    names: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Report:
    """Run the laws, and report on each. A law that fails does not raise.

    Parameters
    ----------
    space : Space, optional
        Draw vectors from this space's rows. Laws that build tensors cut the rows down to a few columns, and holistic
        laws always count small corpora of their own.
    operator : callable or str, optional
        Instead of `LAWS`, find which laws this way of composing obeys. It takes two Vectors, or one list of them, and
        returns a Vector or a dense or sparse array. It may also be a name that `compose` takes.
    seed : int
        The same seed draws the same cases.
    examples : int
        How many cases to draw for each law. More are drawn if few of them put it to the test.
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
    """
    if space is not None and not check_space(space).matrix.nnz:
        raise InputError("the space has no features, so it puts no law to the test. Give one with non-zero weights.")
    seed, examples = check_integer("seed", seed, 0), check_integer("examples", examples)
    known = LAWS if operator is None else {law.name: law for law in operator_laws(operator)}
    chosen = list(known if names is None else dict.fromkeys([names] if isinstance(names, str) else names))
    for name in chosen or [""]:
        if name not in known:
            listed = "`featurealg laws --list` names them." if operator is None else f"There are: {', '.join(known)}."
            raise InputError(f"unknown law {name!r}.{did_you_mean(name, known)} {listed}")

    def run(name: str) -> Result:
        law = known[name]
        if law.refuted:
            return _refute(law)
        for drawn in (examples, 4 * examples, max(4 * examples, 800)):
            result = _search(law, space, seed, drawn)
            exhausted = result.cases < drawn
            if result.status == "broken" or exhausted or 5 * result.nontrivial >= min(examples, 50):
                break
        return result

    return Report(dict(zip(chosen, map_blocks(run, chosen, 1, progress), strict=True)), operator is not None)


def _named(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _refute(law: Law) -> Result:
    assert law.counterexample is not None
    try:
        held = law(**law.counterexample)
    except Exception as error:  # Raising is not failing as stated.
        return Result(law, "not refuted", 1, 0, law.counterexample, _named(error))
    return Result(law, "not refuted", 1, 1) if held else Result(law, "refuted", 1, 1, law.counterexample)


class _Broken(Exception):
    pass


def _search(law: Law, space: Space | None, seed: int, examples: int) -> Result:
    assert law._cases is not None
    mattered: list[bool] = []
    failures: list[tuple[Case, str | None]] = []

    @hypothesis.seed(f"{seed} {law.name}")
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
    @hypothesis.given(law._cases(space))
    def holds(case: Case) -> None:
        shrinking, fault = bool(failures), None
        try:
            held = law(*case)
            matters = not held or (not shrinking and bool(law._matters(*case)))
        except Exception as error:
            # Real weights may be too large or too small to multiply, and refusing them breaks no law.
            held = space is not None and isinstance(error, NumericalError | LimitError)
            matters, fault = not held, _named(error)
        if not shrinking:
            mattered.append(matters)
        if not held:
            failures.append((case, fault))
            raise _Broken

    try:
        holds()
    except (_Broken, Flaky):
        case, fault = failures[-1]  # Hypothesis ends by running the smallest again.
        return Result(law, "broken", len(mattered), sum(mattered), by_name(law._claim, case), fault)
    return Result(law, "holds" if any(mattered) else "vacuous", len(mattered), sum(mattered))
