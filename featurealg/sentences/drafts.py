"""A sentence's meaning before it is known what may be assumed, and how it is then settled into a formula."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from featurealg.logic.formulas import (
    DOWN,
    FLAT,
    MARK,
    NOUN,
    OPAQUE,
    SAME,
    TRUE,
    UP,
    And,
    Atom,
    Formula,
    Some,
    Symbol,
    Term,
    conjoined,
)

_ANYTHING = Symbol("thing", NOUN)


class Occasion(Enum):
    """When the default mode makes an assumption. `assuming.py` decides."""

    ALWAYS = auto()
    #: Only to say less of what is denied: the phrase may be added under "not", but is never dropped.
    IF_DENIED = auto()
    #: "Three" is "exactly three", in what is given.
    EXACT = auto()
    #: "One" is "a", in what is asked, if no other number is given.
    ONE_IS_A = auto()
    #: What "every" speaks of exists, in what is given.
    EXISTENCE = auto()
    #: An indefinite subject is the same one in both sentences, to find a contradiction.
    ONE_SUBJECT = auto()
    #: What is denied of "a man" is denied of any that the other sentence speaks of, to find a contradiction.
    ANY_SUBJECT = auto()
    #: An adjective such as "small" has one standard for all the nouns that it is said of.
    ONE_STANDARD = auto()
    #: A definite noun phrase is whatever fits it.
    DEFINITE = auto()


class Assumption(NamedTuple):
    occasion: Occasion
    #: What is taken for granted, in the user's words.
    text: str
    #: The words that it is about.
    about: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Either(Formula):
    """One formula if an assumption is made, and else another."""

    assumption: Assumption
    assumed: Formula
    plain: Formula = TRUE

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return (self.assumed, UP), (self.plain, UP)

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return Either(self.assumption, *parts)


@dataclass(frozen=True, slots=True)
class Hedged(Atom):
    """A word with modifiers that may change it. Each is a tag of its symbol, unless it is assumed only to narrow it."""

    hedges: tuple[tuple[Assumption, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Definite(Formula):
    """The body holds of the thing that `name` stands for, and the sentence takes for granted that it fits."""

    variable: Term
    restrictor: Formula
    body: Formula
    name: Term
    #: "the", "the plural", "this" or the like.
    determiner: str

    @property
    def assumption(self) -> Assumption:
        text = f"{self.name} is one that the other sentence speaks of"
        return Assumption(Occasion.DEFINITE, text, (self.name, self.determiner))

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return (self.restrictor, FLAT), (self.body, UP)

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return Definite(self.variable, parts[0], parts[1], self.name, self.determiner)


@dataclass(frozen=True, slots=True)
class Wrapped(Formula):
    body: Formula

    def parts(self) -> Sequence[tuple[Formula, int]]:
        return ((self.body, UP),)

    def rebuilt(self, parts: Sequence[Formula]) -> Formula:
        return replace(self, body=parts[0])


@dataclass(frozen=True, slots=True)
class Aside(Wrapped):
    """What is said in passing, and so is true even if the sentence around it is denied."""


@dataclass(frozen=True, slots=True)
class IfUpward(Wrapped):
    """What is said only at an upward position: "has dogs" needs two, but "has no dogs" rules out one."""


@dataclass(frozen=True, slots=True)
class At(Wrapped):
    situation: Term = ""


class Settled(NamedTuple):
    formula: Formula
    #: Each assumption that was asked about, with the polarity of its place and whether it was made.
    asked: list[tuple[Assumption, int, bool]]
    #: The polarity of each word, by its place.
    polarities: dict[int, int]


def settle(draft: Formula, assumes: Callable[[Assumption, int], bool], *, marks_definites: bool = True) -> Settled:
    """Return the formula of a draft. With `marks_definites`, what is denied of "the dog" is not denied of all."""
    settler = _Settler(assumes, marks_definites)
    formula = settler.settled(draft, {}, "", UP)
    return Settled(conjoined(*settler.asides, formula), settler.asked, settler.polarities)


def never(_: Assumption, __: int) -> bool:
    return False


class _Settler:
    def __init__(self, assumes: Callable[[Assumption, int], bool], marks_definites: bool) -> None:
        self._assumes, self._marks_definites = assumes, marks_definites
        self.asides: list[Formula] = []
        self.asked: list[tuple[Assumption, int, bool]] = []
        self.polarities: dict[int, int] = {}

    def settled(self, draft: Formula, names: dict[Term, Term], at: Term, polarity: int) -> Formula:
        if isinstance(draft, Atom):
            return self._atom(draft, names, at, polarity)
        if isinstance(draft, And):
            return conjoined(*[self.settled(part, names, at, polarity) for part in draft.all])
        if isinstance(draft, Some):
            return Some(draft.variable, self.settled(draft.body, names, at, polarity))
        match draft:
            case Either(assumption, assumed, plain):
                return self.settled(assumed if self._ask(assumption, polarity) else plain, names, at, polarity)
            case Definite(variable, restrictor, body, name, determiner):
                if self._ask(draft.assumption, polarity):
                    mark = Atom(Symbol(determiner.removesuffix(" plural"), MARK), (variable,))
                    marks = [mark] * (polarity == DOWN and self._marks_definites)
                    return self.settled(Some(variable, conjoined(restrictor, *marks, body)), names, at, polarity)
                names, known = names | {variable: name}, set(self.polarities)
                self._say_aside(restrictor, names)
                self.polarities |= dict.fromkeys(self.polarities.keys() - known, FLAT)
                return self.settled(body, names, at, polarity)
            case Aside(body):
                self._say_aside(body, names)
                return TRUE
            case IfUpward(body):
                return self.settled(body, names, at, polarity) if polarity == UP else TRUE
            case At(body, situation):
                return self.settled(body, names, situation, polarity)
        return draft.rebuilt([self.settled(part, names, at, polarity * sign) for part, sign in draft.parts()])

    def _say_aside(self, draft: Formula, names: dict[Term, Term]) -> None:
        if (formula := self.settled(draft, names, "", UP)) not in self.asides:
            self.asides.append(formula)

    def _atom(self, atom: Atom, names: dict[Term, Term], at: Term, polarity: int) -> Formula:
        symbol, args = atom.symbol, tuple([names.get(term, term) for term in atom.args]) if names else atom.args
        if isinstance(atom, Hedged) and atom.hedges:
            tags = [tag for assumption, tag in atom.hedges if not self._ask(assumption, polarity)]
            symbol = symbol._replace(tags=tuple(sorted([*symbol.tags, *tags])))
        for place in atom.places:
            is_flat = symbol.kind == OPAQUE or self.polarities.get(place, polarity) != polarity
            self.polarities[place] = FLAT if is_flat else polarity
        if symbol == _ANYTHING:
            return TRUE
        at = "" if symbol == SAME else at
        if type(atom) is Atom and args == atom.args and at == atom.at:
            return atom
        if type(atom) in (Atom, Hedged):
            return Atom(symbol, args, at, atom.places)
        return replace(atom, args=args, at=at)

    def _ask(self, assumption: Assumption, polarity: int) -> bool:
        is_made = self._assumes(assumption, polarity)
        self.asked.append((assumption, polarity, is_made))
        return is_made
