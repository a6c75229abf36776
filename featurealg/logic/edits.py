"""Proof by natural logic: sets are broadened at upward positions, and narrowed at downward ones.

Each denial is used at most once on a branch, so this does not chain rules. That is left to the solver.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from featurealg.logic.boxes import Box
from featurealg.logic.formulas import ADJECTIVE, SAME, WORDS, Amount, Atom, Symbol, Term, is_name, sort_of

#: The most atoms that one search may try to match.
_MOST_STEPS = 3000
_Values: TypeAlias = dict[Term, Term]


class Knowledge(Protocol):
    """What is known of words."""

    def includes(self, narrow: Symbol, broad: Symbol) -> bool: ...

    def excludes(self, first: Symbol, second: Symbol) -> bool: ...


class Link(NamedTuple):
    """An atom that a proof had, and one that it gave or, if `opposed`, ruled out. A source is its box's number."""

    fact: Atom
    fact_source: int
    goal: Atom
    goal_source: int
    opposed: bool = False


class TooHardError(Exception):
    """The search reached its limit."""


class _Fact(NamedTuple):
    atom: Atom
    terms: tuple[Term, ...]
    source: int


class _Denial(NamedTuple):
    box: Box
    values: _Values
    source: int


def refute(boxes: Sequence[Box], knowledge: Knowledge) -> list[Link] | None:
    """Return the links by which some boxes cannot all hold, or None if none are found."""
    return _Search(knowledge).refute([_Denial(box, {}, source) for source, box in enumerate(boxes)], [], [])


class _Search:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._steps, self._numbers = knowledge, 0, itertools.count()

    def refute(self, supposed: list[_Denial], facts: list[_Fact], denials: list[_Denial]) -> list[Link] | None:
        known = len(facts)
        for box, outer, source in supposed:
            values = outer | {variable: f"{variable[0]}!{next(self._numbers)}" for variable in box.variables}
            facts = facts + [_Fact(atom, tuple([values.get(t, t) for t in atom.terms]), source) for atom in box.atoms]
            denials = [_Denial(denied, values, source) for denied in box.denials] + denials
        if clash := self._clash(facts, known):
            return [clash]
        for at, denial in enumerate(denials):
            if (links := self._prove(denial, facts, denials[:at] + denials[at + 1 :])) is not None:
                return links
        return None

    def _clash(self, facts: list[_Fact], known: int) -> Link | None:
        for at, (atom, terms, source) in enumerate(facts[known:], known):
            if not isinstance(atom, Amount) and atom.symbol.kind != ADJECTIVE:
                continue
            for other, other_terms, other_source in facts[:at]:
                if terms != other_terms:
                    continue
                if isinstance(atom, Amount) and isinstance(other, Amount):
                    is_clash = atom.symbol == other.symbol and not atom.range.meets(other.range)
                else:
                    is_clash = other.symbol.kind == ADJECTIVE and self._knowledge.excludes(other.symbol, atom.symbol)
                if is_clash:
                    return Link(other, other_source, atom, source, opposed=True)
        return None

    def _prove(self, goal: _Denial, facts: list[_Fact], denials: list[_Denial]) -> list[Link] | None:
        box, outer, source = goal
        options = []
        for atom in box.atoms:
            fitting = [fact for fact in facts if self._gives(fact.atom, atom)]
            if atom.symbol == SAME:
                fitting += [_Fact(atom, (term, term), source) for term in _terms(facts, atom.args)]
            if not fitting:
                return None
            options.append((atom, fitting))
        options.sort(key=lambda option: len(option[1]))
        for matched, links in self._matches(options, outer, source):
            loose = [variable for variable in box.variables if variable not in matched]
            choices = [[term for term in _terms(facts, ()) if sort_of(term) == variable[0]] for variable in loose]
            for chosen in itertools.product(*choices):
                values, all_links = matched | dict(zip(loose, chosen, strict=True)), links
                for denied in box.denials:
                    self._count_step()
                    if (more := self.refute([_Denial(denied, values, source)], facts, denials)) is None:
                        break
                    all_links = all_links + more
                else:
                    return all_links
        return None

    def _matches(
        self, options: list[tuple[Atom, list[_Fact]]], values: _Values, source: int
    ) -> Iterator[tuple[_Values, list[Link]]]:
        if not options:
            yield values, []
            return
        atom, fitting = options[0]
        for fact in fitting:
            self._count_step()
            if (extended := _unified(atom.terms, fact.terms, values)) is not None:
                for matched, links in self._matches(options[1:], extended, source):
                    yield matched, [Link(fact.atom, fact.source, atom, source), *links]

    def _gives(self, fact: Atom, goal: Atom) -> bool:
        had, wanted = fact.symbol, goal.symbol
        if had.kind != wanted.kind or type(fact) is not type(goal) or bool(fact.at) != bool(goal.at):
            return False
        if isinstance(fact, Amount) and isinstance(goal, Amount):
            return had == wanted and fact.range.within(goal.range)
        return had == wanted or (had.kind in WORDS and self._knowledge.includes(had, wanted))

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooHardError


def _terms(facts: list[_Fact], more: tuple[Term, ...]) -> list[Term]:
    return list(dict.fromkeys([*(term for fact in facts for term in fact.terms), *filter(is_name, more)]))


def _unified(pattern: tuple[Term, ...], terms: tuple[Term, ...], values: _Values) -> _Values | None:
    if len(pattern) != len(terms):
        return None
    for wanted, term in zip(pattern, terms, strict=True):
        if is_name(wanted) or wanted in values:
            if values.get(wanted, wanted) != term:
                return None
        elif sort_of(term) != wanted[0]:
            return None
        else:
            values = values | {wanted: term}
    return values
