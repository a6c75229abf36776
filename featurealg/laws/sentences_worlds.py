"""What a drawn sentence says of a small world, worked out from its structure and without the reasoner."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from featurealg.english.taxonomy import Taxonomy
from featurealg.logic.formulas import ADJECTIVE, EVENT, NOUN, ONE_OF_SEVERAL, ROLE, THING, VERB, Symbol, name
from featurealg.logic.worlds import Fact, World
from featurealg.sentences.drawing import ADJECTIVES, NAMES, NOUNS, SORTS, TRANSITIVE, Clause, Drawn, Noun, Verb

Things: TypeAlias = frozenset[int]
THINGS = frozenset(range(4))
_WORLDS = 48
#: When each determiner holds of its noun's set and that of the rest of its clause.
HOLDS: dict[str, Callable[[Things, Things], bool]] = {
    "some": lambda a, b: bool(a & b),
    "every": lambda a, b: a <= b,
    "all": lambda a, b: a <= b,
    "": lambda a, b: a <= b,
    "no": lambda a, b: not a & b,
    "most": lambda a, b: len(a & b) > len(a - b),
    "several": lambda a, b: len(a & b) >= 2,
    "two": lambda a, b: len(a & b) >= 2,
    "at least two": lambda a, b: len(a & b) >= 2,
    "at most one": lambda a, b: len(a & b) <= 1,
    "exactly two": lambda a, b: len(a & b) == 2,
    "fewer than three": lambda a, b: len(a & b) < 3,
}


class SmallWorld(NamedTuple):
    """The set of each word. A transitive verb's holds pairs, each as one number. The names are of things 0 and 1."""

    sets: dict[str, Things]

    def verifies(self, sentence: Drawn, is_exact: bool = False) -> bool:
        """With `is_exact`, a bare "two" is "exactly two" wherever that says more."""
        return all(self._holds(clause, is_exact) for clause in sentence.clauses)

    def admits(self, assumption: str, sentences: Sequence[Drawn]) -> bool:
        """Return whether a judgment's assumption is true here. One that is not known is taken to say nothing."""
        for noun in (noun for sentence in sentences for clause in sentence.clauses for noun in _nouns(clause)):
            words = Drawn(Clause(noun._replace(determiner="every" * (not noun.is_plural)), Verb("bark")))
            text = words.lower().removeprefix("every ").rsplit(" ", 1)[0]
            if assumption.lower() == f'there is such a thing as "{text}"' and not self._set(noun):
                return False
        return not assumption.startswith("both sentences speak of the same") or self._has_one_case(
            sentences[-1].clauses[0]
        )

    def _has_one_case(self, clause: Clause) -> bool:
        """Return whether a rule applies to something, and the subject's set is just what it speaks of."""
        if clause.condition:
            condition = clause.condition
            return (
                bool(self._doers(condition.verb, False))
                if clause.subject.word == "it"
                else self._holds(condition, False)
            )
        if clause.subject.word in NAMES:
            return True
        return len(self._set(clause.subject)) == 1 + (clause.subject.determiner[-3:] == "two")

    def with_events(self) -> World:
        """Return the same world as the reasoner's meanings have it, with an event for each thing that is done."""
        facts: list[Fact] = [(ONE_OF_SEVERAL, (thing,)) for thing in THINGS]
        events = itertools.count(len(THINGS))
        for word, members in self.sets.items():
            for member in members:
                if word in NOUNS + ADJECTIVES:
                    facts.append((Symbol(word, NOUN if word in NOUNS else ADJECTIVE), (member,)))
                    continue
                event, is_pair = next(events), word in TRANSITIVE
                roles = divmod(member, len(THINGS)) if is_pair else (member,)
                facts.append((Symbol(word, VERB, "transitive" * is_pair), (event,)))
                facts += [
                    (Symbol(role, ROLE), (event, x)) for role, x in zip(("subject", "object"), roles, strict=False)
                ]
        sorts = [THING] * len(THINGS) + [EVENT] * (next(events) - len(THINGS))
        return World(sorts, {name(text): thing for thing, text in enumerate(NAMES)}, facts, {})

    def _holds(self, clause: Clause, is_exact: bool) -> bool:
        said = self._doers(clause.verb, is_exact and clause.subject.determiner not in _NOT_UPWARD)
        if clause.condition is None:
            return self._quantifies(clause.subject, said, is_exact)
        if clause.subject.word == "it":
            return self._doers(clause.condition.verb, False) <= said
        return not self._holds(clause.condition, False) or self._quantifies(clause.subject, said, is_exact)

    def _quantifies(self, noun: Noun, said: Things, is_exact: bool) -> bool:
        if noun.word in NAMES:
            return NAMES.index(noun.word) in said
        return HOLDS["exactly two" if is_exact and noun.determiner == "two" else noun.determiner](self._set(noun), said)

    def _set(self, noun: Noun) -> Things:
        things = self.sets[noun.word] & self.sets.get(noun.adjective, THINGS)
        return things & self._doers(noun.relative, False) if noun.relative else things

    def _doers(self, verb: Verb, is_exact: bool) -> Things:
        doers = self.sets[verb.word]
        if other := verb.other:
            pairs = [divmod(pair, len(THINGS))[:: -1 if verb.is_passive else 1] for pair in doers]
            partners = {x: frozenset(second for first, second in pairs if first == x) for x in THINGS}
            doers = frozenset(
                x for x in THINGS if self._quantifies(other, partners[x], is_exact and not verb.is_denied)
            )
        doers = THINGS - doers if verb.is_denied else doers
        if verb.more:
            second = self._doers(verb.more[1], is_exact)
            return doers & second if verb.more[0] == "and" else doers | second
        return doers


_NOT_UPWARD = ("no", "at most one", "fewer than three", "exactly two")


def _nouns(clause: Clause) -> Iterator[Noun]:
    verbs = [clause.verb, *(clause.verb.more[1:] if clause.verb.more else ())]
    return (noun for noun in (clause.subject, *(verb.other for verb in verbs)) if noun and noun.word in NOUNS)


class Worlds(NamedTuple):
    """Some dozens of worlds, from a seed."""

    seed: int

    def respecting(self, taxonomy: Taxonomy) -> list[SmallWorld]:
        """Return worlds in which each word's set lies within those of its broader words."""
        below = {
            word: [other for other in sort if taxonomy[other] <= taxonomy[word]] for sort in SORTS for word in sort
        }
        generator, worlds = random.Random(self.seed), []
        for _ in range(_WORLDS):
            own = {}
            for word in below:
                share, size = generator.choice((0, 0.2, 0.5, 0.8)), len(THINGS) ** (1 + (word in TRANSITIVE))
                own[word] = frozenset(member for member in range(size) if generator.random() < share)
            worlds.append(SmallWorld({word: frozenset().union(*map(own.get, below[word])) for word in below}))  # type: ignore[arg-type]
        return worlds
