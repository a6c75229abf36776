"""The means of the plain grammar: phrases with costs, and rules that run once at each place."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from featurealg.english import constructions as closed
from featurealg.english.tagging import uses_of
from featurealg.english.tokens import Token

_JOINING = {",", *closed.CONNECTIVES}


class Piece(NamedTuple):
    """A phrase that ends before the token `end`: its head, and the phrases that hang on that."""

    end: int
    cost: float
    at: int
    tag: str
    lemma: str
    dependents: tuple[tuple[str, "Piece"], ...] = ()
    #: Its number, or the number that it asks of its subject: "one", "many", or "" for either.
    number: str = ""
    has_gap: bool = False
    relations: frozenset[str] = frozenset()

    def taking(self, relation: str, other: "Piece", cost: float = 0) -> "Piece":
        dependents = (*self.dependents, (relation, other))
        end, total = max(self.end, other.end), self.cost + other.cost + cost
        return Piece(
            end,
            total,
            self.at,
            self.tag,
            self.lemma,
            dependents,
            self.number,
            self.has_gap,
            self.relations | {relation},
        )

    def has(self, *relations: str) -> bool:
        return not self.relations.isdisjoint(relations)


Pieces: TypeAlias = list[Piece]


def rule(find: Callable[..., Iterable[Piece]]) -> Callable[..., Pieces]:
    """Make a rule run once at each place, and keep the cheapest of the phrases that are alike from outside."""

    @functools.wraps(find)
    def remembered(self: "Chart", *arguments: Any) -> Pieces:
        if arguments[0] >= len(self.tokens):
            return []
        key = find, arguments
        if (found := self.found.get(key)) is None:
            found = self.found[key] = _cheapest(find(self, *arguments))
        return found

    return remembered


def _cheapest(pieces: Iterable[Piece]) -> Pieces:
    if len(pieces := list(pieces)) < 2:
        return pieces
    best: dict[tuple[Any, ...], Piece] = {}
    for piece in pieces:
        key = piece.end, piece.tag, piece.number, piece.has_gap
        if key not in best or piece.cost < best[key].cost:
            best[key] = piece
    return list(best.values())


def extended(pieces: Iterable[Piece], step: Callable[[Piece], Iterable[Piece]]) -> Iterator[Piece]:
    """Yield the pieces, and all that any number of steps makes of them."""
    while pieces := _cheapest(pieces):
        yield from pieces
        pieces = [longer for piece in pieces for longer in step(piece)]


def agrees(first: str, second: str) -> bool:
    return not first or not second or first == second


class Chart:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.found = tokens, dict[Any, Pieces]()
        self.spelled = [*(token.word for token in tokens), "", "", ""]
        self.uses = [{} if token.quantity else uses_of(token.word, at == 0) for at, token in enumerate(tokens)]

    def knows_every_word(self) -> bool:
        return all(
            uses or token.quantity or token.word in closed.RESERVED or token.word in (",", "'")
            for token, uses in zip(self.tokens, self.uses, strict=True)
        )

    def word(self, at: int, choices: Any, tag: str) -> Pieces:
        return [Piece(at + 1, 0, at, tag, self.spelled[at])] if self.spelled[at] in choices else []

    def tagged(self, at: int, *tags: str) -> Pieces:
        uses = self.uses[at] if at < len(self.uses) else {}
        return [Piece(at + 1, uses[tag].cost, at, tag, uses[tag].lemma) for tag in tags if tag in uses]

    def quantity(self, at: int) -> Pieces:
        return [Piece(at + 1, 0, at, "CD", self.spelled[at])] if self.spelled[at] and self.tokens[at].quantity else []

    def unit(self, at: int) -> str:
        quantity = self.tokens[at].quantity
        return quantity.unit if quantity else ""

    def past_comma(self, at: int) -> int:
        return at + (self.spelled[at] == ",")

    def coordinated(self, at: int, conjunct: Callable[[int], Pieces], cost: float) -> Iterator[Piece]:
        """Yield one phrase, or a list such as "A, B and C", "either A or B" or "A but not B"."""
        opening = self.word(at, ("either", "neither", "both"), "CC")
        firsts = conjunct(at)
        yield from firsts
        if not opening and not any(self.spelled[first.end] in _JOINING for first in firsts):
            return
        firsts = firsts + [each.taking("preconj", word, -0.2) for word in opening for each in conjunct(at + 1)]
        for first in extended(firsts, lambda piece: self._listed(piece, conjunct)):
            for word in self.word(self.past_comma(first.end), closed.CONNECTIVES, "CC"):
                joined = first.taking("cc", word)
                for last in conjunct(word.end):
                    is_noun_too = last.tag[0] == "V" and not last.dependents and "NN" in self.uses[last.at]
                    yield joined.taking("conj", last, cost + is_noun_too * first.has("dobj"))
                    for again in self.word(self.past_comma(last.end), (word.lemma,), "CC"):
                        for more in conjunct(again.end):
                            yield joined.taking("conj", last).taking("cc", again).taking("conj", more, 2 * cost)
                for denial in self.word(word.end, ("not",), "RB"):
                    for last in conjunct(denial.end):
                        yield joined.taking("conj", last.taking("neg", denial), cost)

    def _listed(self, piece: Piece, conjunct: Callable[[int], Pieces]) -> Pieces:
        return [piece.taking("conj", each, 0.2) for each in conjunct(piece.end + 1) if self.spelled[piece.end] == ","]
