"""What a law is, and the chapters in which laws are stated."""

import inspect
import pickle
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np
from hypothesis import strategies as st

from featurealg.algebra.space import Space
from featurealg.laws.cases import Case, Cases, Source, filled, shapes_of, sources
from featurealg.laws.small import Batch, batches
from featurealg.runtime.errors import InputError, LimitError, NumericalError
from featurealg.runtime.functions import Table

Claim: TypeAlias = Callable[..., object]
#: Gives the values that a claim compares, to show beside a counterexample.
Terms: TypeAlias = Callable[..., tuple[Any, ...]]
#: What the library raises for weights that it cannot multiply, or a product that it cannot hold.
REFUSALS = (NumericalError, LimitError)
#: The most runs of a law on one grid of small cases. The catalog's laws are many, and most are proved, so get fewer.
_BUDGET, _CATALOG_BUDGET = 800, 100


@dataclass(frozen=True, eq=False)
class Law:
    """A claim that can be run. Call it with the arguments of one case to learn whether it holds there.

    Attributes
    ----------
    name, formula : str
    preconditions : str
        What the claim assumes. Weights are non-negative unless it says otherwise.
    source : str
        The equation or section of Kartsaklis and Sadrzadeh (2016) that it is about, or "" for none.
    refuted : bool
        Whether the claim is false.
    counterexample : mapping or None
        For a refuted claim, arguments on which it fails.
    true_form : str or None
        For a refuted claim, the name of the law that holds in its place.

    Notes
    -----
    A law can be pickled. If its function cannot be, as a lambda cannot, it keeps its attributes but no longer runs.

    Examples
    --------
    >>> from featurealg.laws import LAWS
    >>> law = LAWS["sum_entails_its_words"]
    >>> law.refuted, law(**law.counterexample), law.true_form
    (True, False, 'sum_entails_noun_if_adjective_does')
    """

    name: str
    formula: str
    preconditions: str = field(repr=False)
    source: str = field(repr=False)
    _claim: Claim = field(repr=False)
    _cases: Cases | None = field(default=None, repr=False)
    #: Whether a case puts the claim to the test, as one whose vectors are empty does not.
    _matters: Claim = field(default=filled, repr=False)
    counterexample: Mapping[str, Any] | None = None
    true_form: str | None = field(default=None, repr=False)
    #: The antecedent. Where it is false, the law holds and the claim is not run.
    _when: Claim | None = field(default=None, repr=False)
    #: One side of an equivalence, which is counted as its antecedent.
    _side: Claim | None = field(default=None, repr=False)
    _shows: Terms | None = field(default=None, repr=False)
    _chapter: "Chapter | None" = field(default=None, repr=False)
    #: Lists its small cases, in place of the shapes of `_cases`.
    _small: Callable[[], Iterable[Batch]] | None = field(default=None, repr=False)
    #: Searches for the cases in which an inequality has least to spare.
    _near_tight: Callable[[], Iterable[Batch]] | None = field(default=None, repr=False)
    #: Whether any vector may be cut down, as it may not if the strategy alone keeps some precondition.
    _may_be_cut: bool = field(default=True, repr=False)

    @property
    def refuted(self) -> bool:
        return self.counterexample is not None

    def __call__(self, *arguments: Any, **named: Any) -> bool:
        if named:
            bound = inspect.signature(self._claim).bind(*arguments, **named)
            bound.apply_defaults()
            arguments = bound.args
        return bool((self._when is not None and not self._when(*arguments)) or self._claim(*arguments))

    def cases(self, space: Space | None = None) -> st.SearchStrategy[Case]:
        """Return a strategy for the tuples of arguments that `check` draws, to run this law in a test of your own.

        A refuted claim has the one case that refutes it.

        Examples
        --------
        >>> from hypothesis import given
        >>> from featurealg.laws import LAWS
        >>> law = LAWS["max_lifts_inclusion"]
        >>> @given(law.cases())
        ... def test_the_law(case):
        ...     assert law(*case)
        >>> test_the_law()
        """
        if self.counterexample is not None:
            return st.just(tuple(self.counterexample.values()))
        return st.one_of([self._drawn(source).filter(self._can_run) for source in sources(space)])

    def _drawn(self, source: Source) -> st.SearchStrategy[Case]:
        return (self._cases or _lost)(source)

    def _batches(self) -> Iterable[Batch]:
        if self._small is not None:
            return self._small()
        return batches(shapes_of(self._cases), self._chapter.budget if self._chapter else _BUDGET)

    def _can_run(self, case: Case) -> bool:
        try:
            self(*case)
        except Exception as error:
            return not isinstance(error, REFUSALS)
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        # A law is made of closures, so it goes as the way to state it again.
        if self._chapter is not None and self._chapter.can_be_pickled():
            return Chapter.law_named, (self._chapter, self.name)
        return Law, (self.name, self.formula, self.preconditions, self.source, _lost)

    def __deepcopy__(self, _: object) -> Self:
        return self


def _lost(*_: Any, **__: Any) -> Any:
    raise InputError(
        "this law was pickled without the function that it is about. "
        "Define that function at the top level of a module, or state the law again with laws.about."
    )


class Named(Table[Any]):
    """A table that can be compared though it holds arrays."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return self.keys() == other.keys() and all(_equal(value, other[name]) for name, value in self.items())

    def __ne__(self, other: object) -> bool:
        return not self == other


def _equal(a: Any, b: Any) -> bool:
    return np.array_equal(a, b) if isinstance(a, np.ndarray) else bool(a == b)


def by_name(claim: Claim, case: Case) -> Mapping[str, Any]:
    """Return a case as the claim's arguments, without optional ones that are empty."""
    signature = inspect.signature(claim)
    optional = {name for name, parameter in signature.parameters.items() if parameter.default is not parameter.empty}
    given = signature.bind(*case).arguments.items()
    return Named({name: value for name, value in given if not (name in optional and value in (None, []))})


class Chapter:
    """The laws of one subject, in the order stated.

    `origin` is the function that states them and its arguments, for a chapter that is not one of the catalog's.
    """

    def __init__(self, title: str, origin: tuple[Callable[..., "Chapter"], tuple[Any, ...]] | None = None) -> None:
        self.title = title
        self.laws: list[Law] = []
        #: Where nothing obeys all the laws: groups of names, such that a sound subject obeys one of each.
        self.needed: tuple[tuple[str, ...], ...] = ()
        self._origin = origin or (_titled, (title,))
        self.budget = _CATALOG_BUDGET if origin is None else _BUDGET
        if origin is None:
            _CATALOGED[title] = self

    def law(
        self,
        formula: str,
        source: str,
        on: Cases,
        *,
        given: str = "",
        when: Claim | None = None,
        side: Claim | None = None,
        matters: Claim = filled,
        shows: Terms | None = None,
        name: str = "",
        small: Callable[[], Iterable[Batch]] | None = None,
        near_tight: Callable[[], Iterable[Batch]] | None = None,
        may_be_cut: bool = True,
    ) -> Callable[[Claim], Law]:
        """State a true law. `on` draws cases that meet its preconditions, and most often its antecedent.

        `when` is the antecedent of an implication, and `side` one side of an equivalence.
        """

        def state(claim: Claim) -> Law:
            extras: dict[str, Any] = {"_when": when, "_side": side, "_shows": shows, "_chapter": self}
            extras |= {"_small": small, "_near_tight": near_tight, "_may_be_cut": may_be_cut}
            return self._add(Law(name or claim.__name__, formula, given, source, claim, on, matters, **extras))

        return state

    def refuted(
        self, formula: str, source: str, by: Case, *, instead: Law, given: str = "", name: str = ""
    ) -> Callable[[Claim], Law]:
        """State a false claim, with the case that refutes it and the law that holds instead."""

        def state(claim: Claim) -> Law:
            extras: dict[str, Any] = {"counterexample": by_name(claim, by), "true_form": instead.name, "_chapter": self}
            return self._add(Law(name or claim.__name__, formula, given, source, claim, **extras))

        return state

    def law_named(self, name: str) -> Law:
        return next(law for law in self.laws if law.name == name)

    def can_be_pickled(self) -> bool:
        try:
            pickle.dumps(self._origin)
            if self._origin[0] is chapter_at:
                return chapter_at(*self._origin[1]) is self
        except (pickle.PicklingError, AttributeError, ImportError, TypeError, ValueError):
            return False
        return True

    def _add(self, law: Law) -> Law:
        self.laws.append(law)
        return law

    def __reduce__(self) -> tuple[Any, ...]:
        return self._origin


_CATALOGED: dict[str, Chapter] = {}


def chapter_at(path: str) -> Chapter:
    """Find the chapter of a user's law, which stands in its module under its function's name."""
    chapter: Chapter = pkgutil.resolve_name(path)._chapter
    return chapter


def _titled(title: str) -> Chapter:
    return _CATALOGED[title]
