"""Formulas about sets of things, of events and of situations.

A term is a variable, whose first letter is its sort, or a name in quotes. A noun is a set of things, a verb a set of
events, and a role a set of pairs. What must, may or is said to be so holds `at` a situation.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from featurealg.logic.intervals import Interval

Term: TypeAlias = str
THING, EVENT, SITUATION, GROUP = "x", "e", "s", "g"
#: Which way a set may move while its sentence stays true. Polarities compose by multiplying.
UP, DOWN, FLAT = 1, -1, 0
#: The kinds of symbol. Those of words are their parts of speech, as a taxonomy spells them.
NOUN, VERB, ADJECTIVE, ADVERB = "n", "v", "a", "r"
ROLE, MARK, SCALE, OPAQUE = "role", "mark", "scale", "opaque"
WORDS = (NOUN, VERB, ADJECTIVE, ADVERB)


def name(text: str) -> Term:
    """Return the term of the thing that is so called."""
    return f'"{text}"'


def is_name(term: Term) -> bool:
    return term[0] == '"'


def sort_of(term: Term) -> str:
    return THING if term[0] == '"' else term[0]


class Symbol(NamedTuple):
    """What a set is called. One word lies within another only in the same `form`, and never if it has `tags`."""

    word: str
    kind: str
    #: Such as its tense, and whether it has an object.
    form: str = ""
    #: The words that change it in a way that is not understood, as "fake" does "gun".
    tags: tuple[str, ...] = ()


#: The relation of each thing to itself.
SAME = Symbol("=", MARK)
#: What a plural says of each of its members.
ONE_OF_SEVERAL = Symbol("one of several", MARK)


@dataclass(frozen=True, slots=True)
class Formula:
    """Something that is true or false in a world."""

    def parts(self) -> Sequence[tuple["Formula", int]]:
        """Return the formulas within, each with its polarity."""
        return ()

    def rebuilt(self, parts: Sequence["Formula"]) -> "Formula":
        """Return the same with other parts."""
        return self


@dataclass(frozen=True, slots=True)
class Atom(Formula):
    """The terms are in the symbol's set."""

    symbol: Symbol
    args: tuple[Term, ...]
    at: Term = ""
    #: The places of the words that it was read from.
    places: tuple[int, ...] = field(default=(), compare=False)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (*self.args, self.at) if self.at else self.args


@dataclass(frozen=True, slots=True)
class Amount(Atom):
    """The term's value on the symbol's scale lies in a range."""

    range: Interval = Interval()  # noqa: RUF009


@dataclass(frozen=True, slots=True)
class Exceeds(Atom):
    """The first term is higher than the second on the symbol's scale."""


@dataclass(frozen=True, slots=True)
class Not(Formula):
    body: Formula

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return ((self.body, DOWN),)

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return Not(*parts)


@dataclass(frozen=True, slots=True)
class And(Formula):
    all: tuple[Formula, ...]

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return [(part, UP) for part in self.all]

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return conjoined(*parts)


@dataclass(frozen=True, slots=True)
class Or(Formula):
    any: tuple[Formula, ...]

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return [(part, UP) for part in self.any]

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return Or(tuple(parts))


@dataclass(frozen=True, slots=True)
class Some(Formula):
    """The set of the body is not empty."""

    variable: Term
    body: Formula

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return ((self.body, UP),)

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return Some(self.variable, *parts)


@dataclass(frozen=True, slots=True)
class Count(Formula):
    """Some part of the body's set has a size in the range, which starts at 1 or more.

    A `vague` count, such as "many", is known only to be in its range.
    """

    variable: Term
    body: Formula
    size: Interval
    vague: tuple[str, ...] = ()
    places: tuple[int, ...] = field(default=(), compare=False)

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return ((self.body, UP),)

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return Count(self.variable, parts[0], self.size, self.vague, self.places)


@dataclass(frozen=True, slots=True)
class Every(Formula):
    """The restrictor's set lies within the body's. With no variable, this is "if"."""

    variables: tuple[Term, ...]
    restrictor: Formula
    body: Formula

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return (self.restrictor, DOWN), (self.body, UP)

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return Every(self.variables, *parts)


@dataclass(frozen=True, slots=True)
class Most(Formula):
    """More than half of the restrictor's set lies within the body's. `called` tells one restrictor from another."""

    variable: Term
    restrictor: Formula
    body: Formula
    called: str

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return (self.restrictor, FLAT), (self.body, UP)

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return Most(self.variable, parts[0], parts[1], self.called)


TRUE = And(())


def conjoined(*parts: Formula) -> Formula:
    flat: list[Formula] = []
    for part in parts:
        flat += part.all if isinstance(part, And) else (part,)
    return flat[0] if len(flat) == 1 else And(tuple(flat))


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.all if isinstance(formula, And) else (formula,)


def walk(formula: Formula, polarity: int = UP) -> Iterator[tuple[Formula, int]]:
    """Yield a formula and all within it, from left to right, each with its polarity."""
    waiting = [(formula, polarity)]
    while waiting:
        formula, polarity = waiting.pop()
        yield formula, polarity
        if parts := formula.parts():
            waiting += [(part, polarity * sign) for part, sign in reversed(parts)]


def atoms(formulas: Iterable[Formula]) -> list[Atom]:
    found, waiting = [], list(formulas)[::-1]
    while waiting:
        if isinstance(formula := waiting.pop(), Atom):
            found.append(formula)
        else:
            waiting += formula.all[::-1] if isinstance(formula, And) else [part for part, _ in formula.parts()[::-1]]
    return found


def with_atoms(formula: Formula, change: Callable[[Atom], Formula]) -> Formula:
    """Return a formula with each atom changed."""
    if isinstance(formula, Atom):
        return change(formula)
    return formula.rebuilt([with_atoms(part, change) for part, _ in formula.parts()])


def substituted(formula: Formula, terms: Mapping[Term, Term]) -> Formula:
    """Return a formula with other terms in the place of some free ones."""

    def change(atom: Atom) -> Atom:
        if terms.keys().isdisjoint(atom.args):
            return atom
        return replace(atom, args=tuple(terms.get(term, term) for term in atom.args))

    return with_atoms(formula, change)


def bound_by(formula: Formula) -> tuple[Term, ...]:
    """Return the variables that a formula itself binds."""
    if isinstance(formula, Every):
        return formula.variables
    variable = getattr(formula, "variable", "")
    return (variable,) if variable else ()


def free_variables(formula: Formula) -> set[Term]:
    found: set[Term] = set()
    waiting: list[tuple[Formula, tuple[Term, ...]]] = [(formula, ())]
    for each, bound in waiting:
        if isinstance(each, Atom):
            found.update([term for term in each.terms if term not in bound and not is_name(term)])
        else:
            bound += bound_by(each)
            waiting += [(part, bound) for part, _ in each.parts()]
    return found
