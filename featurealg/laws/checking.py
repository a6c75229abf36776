"""Choosing the laws to run, and reporting on them."""

from collections.abc import Iterable, Mapping
from typing import Any

from featurealg.algebra.space import Space, check_space
from featurealg.laws.cases import WIDEST, sources
from featurealg.laws.catalog import LAWS
from featurealg.laws.graded import graded_laws
from featurealg.laws.operators import operator_laws
from featurealg.laws.properties import measure_laws
from featurealg.laws.record import Chapter, Law, Named
from featurealg.laws.report import Report
from featurealg.laws.running import run_law
from featurealg.runtime.blocks import Progress, map_blocks
from featurealg.runtime.checks import check_integer, did_you_mean
from featurealg.runtime.errors import InputError


def about(*, operator: Any = None, measure: Any = None) -> Mapping[str, Law]:
    """Return, by name, the laws that `check` asks of an operator, a measure or both. With neither, return `LAWS`.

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
        return graded_laws(measure, operator)
    if operator is not None:
        return operator_laws(operator)
    return None if measure is None else measure_laws(measure)


def _laws_of(chapter: Chapter | None) -> Mapping[str, Law]:
    return LAWS if chapter is None else Named({law.name: law for law in chapter.laws})


def _own_laws(given: Any) -> Mapping[str, Law]:
    listed = given.values() if isinstance(given, Mapping) else given if isinstance(given, Iterable) else [given]
    found: dict[str, Law] = {}
    for law in [given] if isinstance(given, str) else listed:
        if not isinstance(law, Law):
            raise InputError(f"laws takes what @laws.law makes; got {law!r:.80}. For a built-in law, give names=.")
        if found.setdefault(law.name, law) is not law:
            raise InputError(f"two laws are called {law.name!r}. Rename one of the functions.")
    if not found:
        raise InputError("the list of laws is empty. Give at least one.")
    return found


def check(
    space: Space | None = None,
    *,
    operator: Any = None,
    measure: Any = None,
    laws: Law | Iterable[Law] | None = None,
    seed: int = 0,
    examples: int | None = None,
    max_width: int = WIDEST,
    names: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Report:
    """Run the laws, and report on each. A law that fails does not raise.

    Each law first gets every small case, whatever the seed. Then cases are drawn: narrow ones that are rich in ties and
    empty vectors, weights from 10⁻⁵⁰ to 10⁵⁰, phrases of up to 70 words, and vectors with thousands of features.

    Parameters
    ----------
    space : Space, optional
        Draw vectors from this space's rows instead. Laws that build tensors cut the rows down to a few columns, and
        laws about corpora and sentences always make their own.
    operator : Operator, callable or str, optional
        Instead of `LAWS`, find which laws this way of composing obeys. A plain function takes Vectors, or one list of
        them, and returns a Vector or a dense or sparse array. For a verb model, the laws of its kind are run.
    measure : Measure, callable or str, optional
        Instead of `LAWS`, find which properties this measure has. `with_options` sets its options, and `slqs` is
        given made-up entropies. With an operator too, find what the words' scores guarantee of a phrase's.
    laws : Law or iterable of Law, optional
        Instead of `LAWS`, run these, such as your own from `@law`.
    seed : int
        The same seed draws the same cases.
    examples : int, optional
        How many cases to draw for each law: by default 50, or 150 for any but `LAWS`. More are drawn if few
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
    >>> check(operator=lambda u, v: u + u * v, names=["unites", "lies_between"], examples=5).broken
    ['unites']
    >>> print(check(measure="clarke_de", names=["full_on_inclusion"])["full_on_inclusion"])
    full_on_inclusion is broken: u = (2), v = (1) gives 0.5
    >>> check(measure="containment", operator="add", names="lifts_by_minimum")["lifts_by_minimum"].terms
    (0.3333333333333333, 0.5)
    """
    if isinstance(space, Law):
        raise InputError(f"the first argument is a space. Write check(laws={space.name}).")
    if laws is not None and not (operator is measure is None):
        raise InputError("your own laws name their own measure and operator. Leave out those, or laws.")
    if space is not None and not check_space(space).matrix.nnz:
        raise InputError("the space has no features, so it puts no law to the test. Give one with non-zero weights.")
    chapter = _chapter_about(operator, measure)
    known, seed = _laws_of(chapter) if laws is None else _own_laws(laws), check_integer("seed", seed, 0)
    asked = (50 if known is LAWS else 150) if examples is None else check_integer("examples", examples)
    drawn_from = sources(space, max_width)
    chosen = list(known if names is None else dict.fromkeys([names] if isinstance(names, str) else names))
    for name in chosen or [""]:
        if name not in known:
            listed = "`featurealg laws --list` names them." if known is LAWS else f"There are: {', '.join(known)}."
            raise InputError(f"unknown law {name!r}.{did_you_mean(name, known)} {listed}")

    results = map_blocks(lambda name: run_law(known[name], drawn_from, seed, asked), chosen, 1, progress)
    return Report(dict(zip(chosen, results, strict=True)), chapter.needed if chapter else ())
