"""What a law is, and the decorators that state one."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, TypeAlias

from featurealg.laws.cases import Cases, filled

Claim: TypeAlias = Callable[..., object]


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

    @property
    def refuted(self) -> bool:
        return self.counterexample is not None

    def __call__(self, *arguments: Any, **named: Any) -> bool:
        return bool(self._claim(*arguments, **named))


def by_name(claim: Claim, case: tuple[Any, ...]) -> Mapping[str, Any]:
    """Return a case as the claim's arguments."""
    return MappingProxyType(dict(inspect.signature(claim).bind(*case).arguments))


class Chapter:
    """The laws of one subject, in the order stated."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.laws: list[Law] = []

    def law(
        self, formula: str, source: str, on: Cases, *, given: str = "", matters: Claim = filled, name: str = ""
    ) -> Callable[[Claim], Law]:
        """State a true law. `on` draws cases that meet its preconditions by construction."""
        return lambda claim: self._add(Law(name or claim.__name__, formula, given, source, claim, on, matters))

    def refuted(
        self, formula: str, source: str, by: tuple[Any, ...], *, instead: Law, given: str = "", name: str = ""
    ) -> Callable[[Claim], Law]:
        """State a false claim, with the case that refutes it and the law that holds instead."""

        def state(claim: Claim) -> Law:
            case, called = by_name(claim, by), name or claim.__name__
            return self._add(Law(called, formula, given, source, claim, counterexample=case, true_form=instead.name))

        return state

    def _add(self, law: Law) -> Law:
        self.laws.append(law)
        return law
