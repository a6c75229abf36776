"""What a sentence says of a finite world, worked out with supports. It owes nothing to the table of polarities."""

import functools
import operator
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from featurealg.algebra.labels import Labels
from featurealg.algebra.support import Support, wrap_support
from featurealg.algebra.taxonomy import Taxonomy
from featurealg.sentences.drawing import FAKE, SORTS, TRANSITIVE
from featurealg.sentences.tree import CLAUSE, GAP, NEGATION, OBJECT, OPERATOR, RELATIVE, SUBJECT, Role, Tree

_WORLDS = 24
#: When each quantifier holds of its noun A, the rest of its clause B, and its number n.
HOLDS: dict[str, Callable[[Support, Support, float], object]] = {
    "some": lambda A, B, n: A & B,
    "several": lambda A, B, n: len(A & B) >= 2,
    "many": lambda A, B, n: len(A & B) >= 3,
    "few": lambda A, B, n: len(A & B) < 3,
    "every": lambda A, B, n: A <= B,
    "no": lambda A, B, n: not A & B,
    "only": lambda A, B, n: B <= A,
    "most": lambda A, B, n: len(A & B) > len(A - B),
    "both": lambda A, B, n: len(A) == 2 and A <= B,
    "neither": lambda A, B, n: len(A) == 2 and not A & B,
    "at least": lambda A, B, n: len(A & B) >= n,
    "at most": lambda A, B, n: len(A & B) <= n,
    "exactly": lambda A, B, n: len(A & B) == n,
}


class World:
    """A few things. A noun, adjective or verb is a support over them, and a transitive verb over their pairs."""

    def __init__(self, kinds: dict[str, list[str]], chance: random.Random) -> None:
        self._size = size = chance.choice([1, 2, 3, 3, 4])
        self._things = Labels(size)
        self._meanings: dict[str, Support] = {}
        for sort in SORTS:
            columns = Labels(size * size) if sort is TRANSITIVE else self._things
            own = {word: _some_of(len(columns), chance) for word in sort}
            for word in sort:  # A word is true of whatever a word below it is true of.
                true_of = sorted({column for kind in kinds[word] for column in own[kind]})
                self._meanings[word] = wrap_support(np.array(true_of, int), columns)

    def verifies(self, sentence: Tree) -> bool:
        return self._clause(sentence.children, sentence, {}, None)

    def _where(self, holds: Callable[[int], bool]) -> Support:
        return wrap_support(np.array([thing for thing in range(self._size) if holds(thing)], int), self._things)

    def _clause(self, scopes: Sequence[Tree], verb: Tree, roles: dict[Role, int], gap: int | None) -> bool:
        if not scopes:
            if verb.parts:
                return _joined(verb, (self._clause(part.children, part, roles, gap) for part in verb.parts))
            column = roles[SUBJECT] * self._size + roles[OBJECT] if verb.word in TRANSITIVE else roles[SUBJECT]
            return column in self._meanings[verb.word]
        first, *rest = scopes
        if first.kind is NEGATION:
            return not self._clause(rest, verb, roles, gap)
        if first.role is OPERATOR:  # Anything might be so.
            return True
        if first.role is CLAUSE:
            return not self.verifies(first) or self._clause(rest, verb, roles, gap)
        if first.kind is GAP and gap is not None:
            return self._clause(rest, verb, {**roles, first.role: gap}, gap)
        if not first.quantifier:
            return _joined(first, (self._clause([part, *rest], verb, roles, gap) for part in first.parts))
        scope = self._where(lambda thing: self._clause(rest, verb, {**roles, first.role: thing}, gap))
        return bool(HOLDS[first.quantifier](self._noun(first), scope, first.number))

    def _noun(self, noun: Tree) -> Support:
        things = _union([self._noun(part) for part in noun.parts]) if noun.parts else self._meanings[noun.word]
        for child in noun.children:
            if child.role is RELATIVE:
                things &= self._where(functools.partial(self._clause, child.children, child, {}))
            elif child != FAKE:
                things &= self._meanings[child.word]
        if FAKE in noun.children:  # A fake is another thing, which only looks like the one next to it.
            return self._where(lambda thing: (thing + 1) % self._size in things)
        return things


def _some_of(width: int, chance: random.Random) -> list[int]:
    share = chance.choice([0.0, 0.2, 0.3, 0.6])
    return [at for at in range(width) if chance.random() < share]


def _union(supports: list[Support]) -> Support:
    return functools.reduce(operator.or_, supports)


def _joined(join: Tree, truths: Iterator[bool]) -> bool:
    return all(truths) if join.word == "and" else any(truths)


class Worlds(NamedTuple):
    """Several worlds from one seed, since in any one of them most premises are false."""

    seed: int

    def respecting(self, taxonomy: Taxonomy) -> Iterator[World]:
        chance = random.Random(self.seed)
        kinds = {word: taxonomy[word].labels for sort in SORTS for word in sort}
        return (World(kinds, chance) for _ in range(_WORLDS))
