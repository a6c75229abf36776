"""A sentence as a tree of content words, each in a role."""

from collections.abc import Iterator
from enum import Enum, IntEnum
from typing import NamedTuple


class Polarity(IntEnum):
    """Which way a word may move while its sentence stays true. Polarities compose by multiplying."""

    UP = 1
    DOWN = -1
    FLAT = 0


UP, DOWN, FLAT = Polarity.UP, Polarity.DOWN, Polarity.FLAT
ARROWS: dict[int, str] = {UP: "↑", DOWN: "↓", FLAT: "="}


class Kind(Enum):
    """What a node is. The value of a content word is its part of speech, as a taxonomy spells it."""

    NOUN = "n"
    VERB = "v"
    ADJECTIVE = "a"
    ADVERB = "r"
    #: "not", "never" or "rarely".
    NEGATION = "negation"
    #: "and" or "or", which has `parts`.
    JOIN = "join"
    #: The place in a relative clause of the noun that it describes.
    GAP = "gap"

    __hash__ = object.__hash__  # Enum's own is written in Python, and shows in profiles.


class Role(Enum):
    """What a node is to its head. A passive has the roles of its active."""

    ROOT = "root"
    SUBJECT = "subject"
    OBJECT = "object"
    #: A noun after a preposition, which is its `marker`. An owner has the marker "of".
    OBLIQUE = "oblique"
    MODIFIER = "modifier"
    PARTICLE = "particle"
    RELATIVE = "relative"
    #: What is said, wanted or denied.
    COMPLEMENT = "complement"
    #: A clause that is set beside another by its `marker`, such as "if" or "because".
    CLAUSE = "clause"
    #: A word that bears on all that follows it, such as "not" or "might".
    OPERATOR = "operator"

    __hash__ = object.__hash__


NOUN, VERB, ADJECTIVE, ADVERB, NEGATION, JOIN, GAP = Kind
ROOT, SUBJECT, OBJECT, OBLIQUE, MODIFIER, PARTICLE, RELATIVE, COMPLEMENT, CLAUSE, OPERATOR = Role


class Tree(NamedTuple):
    """A word and its dependents. Those of a verb take scope in order: each over the later ones, and over the verb."""

    word: str
    kind: Kind
    role: Role = ROOT
    children: tuple["Tree", ...] = ()
    #: A key of `english.QUANTIFIERS`, for a noun phrase, with its `number` if it counts.
    quantifier: str = ""
    number: float = 0
    marker: str = ""
    #: What a join joins. They share its children.
    parts: tuple["Tree", ...] = ()
    #: The word's place among the tokens of its sentence.
    position: int = -1

    def nodes(self) -> Iterator["Tree"]:
        """Yield this node and all below it."""
        yield self
        for below in self.children + self.parts:
            yield from below.nodes()

    def __str__(self) -> str:
        opening = [self.marker, self.quantifier, f"{self.number:g}" if self.number else ""]
        head = f"({f' {self.word} '.join(map(str, self.parts))})" if self.parts else self.word
        before = [child for child in self.children if _precedes(child, self)]
        after = [child for child in self.children if not _precedes(child, self)]
        text = " ".join(filter(None, [*opening, *map(str, before), head, *map(str, after)]))
        return f"[{text}]" if self.role in (RELATIVE, COMPLEMENT, CLAUSE) else text

    def __repr__(self) -> str:
        return f"<Tree: {self}>"


def _precedes(child: Tree, head: Tree) -> bool:
    return child.role in (SUBJECT, OPERATOR) or child.marker == "if" or (child.role is MODIFIER and head.kind is NOUN)


class Token(NamedTuple):
    """A word of a parse, with a Penn tag and spaCy's name for its relation. The head of a root is -1."""

    text: str
    lemma: str
    tag: str
    relation: str
    head: int
