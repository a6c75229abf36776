"""Finite worlds, and what is true in them."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from featurealg.algebra.labels import make_labels
from featurealg.algebra.support import Support, wrap_support
from featurealg.logic.formulas import (
    EVENT,
    MARK,
    ROLE,
    SAME,
    SITUATION,
    THING,
    Amount,
    And,
    Atom,
    Count,
    Every,
    Exceeds,
    Formula,
    Most,
    Not,
    Or,
    Some,
    Symbol,
    Term,
    atoms,
    is_name,
)
from featurealg.logic.intervals import Number, spelled
from featurealg.logic.notation import symbol_text
from featurealg.runtime.errors import UnknownWordError

#: A symbol and some members of a world, each as its number.
Fact: TypeAlias = tuple[Symbol, tuple[int, ...]]
_SORT_NAMES = {THING: "thing", EVENT: "event", SITUATION: "situation"}


class World:
    """A few things and events, and the sets that they are in. A reasoner gives one as a counterexample.

    `world[word]` is the `Support` of the members in a word's set. It prints as a list of facts: no other is true in it.
    """

    def __init__(
        self, sorts: Sequence[str], names: Mapping[Term, int], facts: Iterable[Fact], values: Mapping[Fact, Number]
    ) -> None:
        self._sorts, self._names, self._facts, self._values = tuple(sorts), dict(names), set(facts), dict(values)
        self._members: dict[str, list[int]] = defaultdict(list)
        called = []
        for member, sort in enumerate(sorts):
            self._members[sort].append(member)
            own = [term[1:-1] for term, named in names.items() if named == member]
            called.append(" = ".join(own) or f"{_SORT_NAMES[sort]} {len(self._members[sort])}")
        self._labels = make_labels(called, len(called), "features")

    @property
    def members(self) -> list[str]:
        """What each thing and event is called."""
        return list(self._labels)

    def __getitem__(self, word: str) -> Support:
        if not isinstance(word, str):
            raise UnknownWordError(f"a world is asked for a word; got {word!r:.80}.")
        return self._support({args[0] for symbol, args in self._facts if symbol.word == word and len(args) == 1})

    def verifies(self, formula: Formula) -> bool:
        """Return whether a formula is true here. Nothing is true of a name that the world lacks."""
        return self._holds(formula, self._names)

    def pared(self, formulas: Sequence[Formula]) -> "World":
        """Return this world without the facts and members that some formulas, all true here, do not need."""
        world = World(self._sorts, self._names, self._facts, self._values)
        about: dict[Symbol, list[Formula]] = defaultdict(list)
        for formula in formulas:
            for symbol in {atom.symbol for atom in atoms([formula])}:
                about[symbol].append(formula)
        before = None
        while before != len(world._facts):
            before = len(world._facts)
            for fact in sorted(world._facts):
                world._facts.remove(fact)
                if not all(map(world.verifies, about[fact[0]])):
                    world._facts.add(fact)
        kept = sorted({*self._names.values(), *(member for _, args in world._facts for member in args)})
        smaller = world._of_only(kept)
        return smaller if all(map(smaller.verifies, formulas)) else world

    def _of_only(self, kept: list[int]) -> "World":
        number = {member: at for at, member in enumerate(kept)}

        def renumbered(fact: Fact) -> Fact:
            return fact[0], tuple(number[member] for member in fact[1])

        return World(
            [self._sorts[member] for member in kept],
            {term: number[member] for term, member in self._names.items()},
            map(renumbered, self._facts),
            {renumbered(fact): value for fact, value in self._values.items() if number.keys() >= set(fact[1])},
        )

    def _holds(self, formula: Formula, given: Mapping[Term, int]) -> bool:
        match formula:
            case Atom(symbol):
                args = tuple(given.get(term, -1) if is_name(term) else given[term] for term in formula.terms)
                if isinstance(formula, Amount):
                    return (symbol, args) in self._values and formula.range.holds(self._values[symbol, args])
                if isinstance(formula, Exceeds):
                    return self._values.get((symbol, args[:1] + args[2:]), 0) > self._values.get((symbol, args[1:]), 0)
                return args[0] == args[1] >= 0 if symbol == SAME else (symbol, args) in self._facts
            case Not(body):
                return not self._holds(body, given)
            case And(parts):
                return all(self._holds(part, given) for part in parts)
            case Or(parts):
                return any(self._holds(part, given) for part in parts)
            case Some(variable, body):
                return any(self._holds(body, {**given, variable: member}) for member in self._members[variable[0]])
            case Count(variable, body, size):
                return len(self._set(variable, body, given)) >= size.low[0]
            case Most(variable, restrictor, body):
                whole = self._set(variable, restrictor, given)
                return 2 * len(whole & self._set(variable, body, given)) > len(whole)
            case Every((), restrictor, body):
                return not self._holds(restrictor, given) or self._holds(body, given)
            case Every((*outer, last), restrictor, body):
                choices = itertools.product(*(self._members[variable[0]] for variable in outer))
                cases = ({**given, **dict(zip(outer, chosen, strict=True))} for chosen in choices)
                return all(self._set(last, restrictor, case) <= self._set(last, body, case) for case in cases)
        raise TypeError(f"{type(formula).__name__} is not true or false in a world.")

    def _set(self, variable: Term, body: Formula, given: Mapping[Term, int]) -> Support:
        return self._support(m for m in self._members[variable[0]] if self._holds(body, {**given, variable: m}))

    def _support(self, members: Iterable[int]) -> Support:
        return wrap_support(np.array(sorted(members), np.int32), self._labels)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, World) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        said: list[list[str]] = [[] for _ in self._sorts]
        order = sorted(self._facts, key=lambda fact: (fact[0].kind in (ROLE, MARK), fact[0].word != "subject", fact))
        for symbol, args in order:
            if args:
                said[args[0]].append(self._text(symbol_text(symbol), args[1:], symbol.kind == ROLE))
        for (symbol, args), value in sorted(self._values.items()):
            said[args[0]].append(self._text(f"{symbol_text(symbol)} {spelled(value)}", args[1:], False))
        mentioned = {member for _, args in self._facts for member in args}
        shown = [(member, facts) for member, facts in enumerate(said) if facts or member not in mentioned]
        lines = [f"{self._labels[member]}: {', '.join(facts) or 'nothing is true of it'}" for member, facts in shown]
        return "\n".join(lines) or "there is nothing"

    def _text(self, word: str, others: tuple[int, ...], is_role: bool) -> str:
        places = ["in " * (self._sorts[m] == SITUATION and (at > 0 or not is_role)) for at, m in enumerate(others)]
        return " ".join([word, *(place + self._labels[m] for place, m in zip(places, others, strict=True))])

    def __repr__(self) -> str:
        return f"<World: {'; '.join(str(self).splitlines())}>"
