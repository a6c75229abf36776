"""A tree's words, each with its polarity and its links to the others."""

from collections.abc import Sequence
from typing import NamedTuple

from featurealg.sentences import english
from featurealg.sentences.tree import (
    ADJECTIVE,
    ARROWS,
    CLAUSE,
    COMPLEMENT,
    DOWN,
    FLAT,
    GAP,
    JOIN,
    MODIFIER,
    NEGATION,
    NOUN,
    OBJECT,
    OBLIQUE,
    OPERATOR,
    RELATIVE,
    SUBJECT,
    UP,
    VERB,
    Role,
    Token,
    Tree,
)


def scope_effect(child: Tree) -> int:
    """Return how a verb's dependent bears on the later ones, and on the verb."""
    if child.kind is NEGATION:
        return DOWN
    if child.quantifier:
        return UP if english.MARKERS.get(child.marker) == DOWN else english.QUANTIFIERS[child.quantifier].clause
    if child.parts and child.role in (SUBJECT, OBJECT, OBLIQUE):
        effects = set(map(scope_effect, child.parts))
        return effects.pop() if len(effects) == 1 else FLAT
    return UP


def head_effect(head: Tree, child: Tree) -> int:
    """Return how a word, with the marker between them, bears on its dependent."""
    effect: int = english.MARKERS.get(child.marker, UP)
    if child.role is COMPLEMENT and _reverses(head, child):
        return -effect
    is_object = child.role is OBJECT or child.marker == "of"
    return -effect if is_object and head.word in english.REVERSE_OBJECT else effect


def _reverses(head: Tree, complement: Tree) -> bool:
    if head.word in english.FACTIVES and complement.marker != "to":
        return False
    return any(word in english.REVERSE_COMPLEMENT for word in _predicates(head))


def _predicates(head: Tree) -> list[str]:
    if head.word != "be":
        return [head.word]
    return [child.word for child in head.children if child.kind is ADJECTIVE or child.role is OBJECT]


def is_factive(head: Tree, complement: Tree) -> bool:
    """Return whether a complement is true even if its verb is negated."""
    return complement.marker in ("", "that") and not english.FACTIVES.isdisjoint(_predicates(head))


def asserts(head: Tree, child: Tree) -> bool:
    """Return whether a dependent clause is true if its head's clause is."""
    if child.role is COMPLEMENT:
        implying = english.CONFIRMING if child.marker == "that" else english.CONFIRMING | english.IMPLICATIVES
        return is_factive(head, child) or not implying.isdisjoint(_predicates(head))
    if child.role is RELATIVE:
        return not child.marker or head.word in english.CONFIRMING  # "The claim that she left" has a marker.
    return child.role is not CLAUSE or child.marker in english.ASSERTING


def is_guard(child: Tree) -> bool:
    """Return whether a dependent keeps its head from being asserted, so that it can neither come nor go."""
    if child.role is MODIFIER:
        return child.word in english.PRIVATIVES or any(map(is_guard, child.parts))
    return child.role is OPERATOR or child.marker in english.CONDITIONS or child.marker == "except"


def ranks(noun: Tree) -> bool:
    """Return whether a noun is picked by rank, as "the first dog" is, which need not be the first animal."""
    return noun.quantifier == "the" and any(child.word in english.RANKING for child in noun.children)


class Link(NamedTuple):
    role: Role
    marker: str
    head: "Term"
    dependent: "Term"


class Term:
    """A word of a sentence, with what its place there says about it."""

    __slots__ = (
        *("above", "asserted", "below", "choice", "force", "form", "hosts", "kind", "negated", "number"),
        *("outer", "polarity", "position", "quantifier", "site", "tree", "union", "word"),
    )

    def __init__(self, tree: Tree, polarity: int, negated: bool, asserted: bool) -> None:
        self.tree, self.word, self.kind, self.position = tree, tree.word, tree.kind, tree.position
        #: The word as it is written, in lowercase.
        self.form = ""
        #: Which way these may move: the word, its determiner, its whole phrase, and what its phrase restricts.
        self.polarity = self.force = self.outer = self.site = polarity
        #: Whether it is in the scope of an odd number of negations, and outside "if", "might", "want" and the like.
        self.negated, self.asserted = negated, asserted
        #: Its determiner with any negation taken out, so that "no" is "some".
        self.quantifier, self.number = "", 0.0
        #: The term or conjuncts that it hangs on, and the links to and from it, which also reach through gaps.
        self.hosts: Sequence[Term] = ()
        self.above: list[Link] = []
        self.below: list[Link] = []
        #: The terms that "or" joins it to, and those that "and" does, itself included.
        self.choice: Sequence[Term] = ()
        self.union: Sequence[Term] = ()

    @property
    def determiner(self) -> str:
        tree = self.tree
        return f"{tree.quantifier} {tree.number:g}" if tree.number else tree.quantifier or "some"


class Marking:
    """The terms of a tree. With `affirming`, they are those of the sentence without the negations that it asserts."""

    def __init__(self, tree: Tree, forms: Sequence[str] = (), affirming: bool = False) -> None:
        #: The words as they are written, with "" for punctuation.
        self.forms = forms
        self.terms: list[Term] = []
        #: How many negations the sentence asserts.
        self.denials = 0
        self._affirming = affirming
        self._walk(tree, UP, False, True, (), ())
        for term in self.terms if forms else ():
            term.form = term.word if term.kind is NOUN and "-" in term.word else forms[term.position]

    def _walk(
        self, tree: Tree, outer: int, negated: bool, asserted: bool, gap: Sequence[Term], shared: Sequence[Link]
    ) -> list[Term]:
        """Add the terms of a phrase, and return its heads. A gap stands for `gap`, and `shared` links lack a head."""
        if tree.kind is GAP:
            return list(gap)
        if tree.kind is VERB or (tree.kind is JOIN and not tree.quantifier):
            return self._clause(tree, outer, negated, asserted, gap, shared)
        polarity = force = outer
        name, number = tree.quantifier, tree.number
        if name:
            quantifier = english.QUANTIFIERS[name]
            if quantifier.denies:
                name, number = quantifier.denies, number + quantifier.shift
                if self._takes_out(outer, asserted):
                    quantifier = english.QUANTIFIERS[name]
                else:
                    force, negated = -outer, not negated
            polarity = FLAT if tree.children and ranks(tree) else outer * quantifier.noun
        if tree.parts:
            heads = self._parts(tree, polarity, negated, asserted, gap, ())
        else:
            heads = [Term(tree, polarity, negated, asserted)]
            self.terms += heads
        for term in heads:
            term.quantifier, term.number, term.force, term.site = name, number, force, outer
        if not tree.parts:
            heads[0].outer = outer
        for child in tree.children:
            inner = polarity * head_effect(tree, child)
            is_said = asserted and polarity == UP and asserts(tree, child)
            source = heads if child.role is RELATIVE else gap
            for dependent in self._walk(child, inner, negated ^ (child.marker == "without"), is_said, source, ()):
                if child.kind is not GAP:
                    dependent.hosts, dependent.site = heads, polarity
                for term in heads:
                    _link(child.role, child.marker, term, dependent)
        return heads

    def _takes_out(self, polarity: int, asserted: bool) -> bool:
        self.denials += asserted and polarity == UP
        return self._affirming and asserted and polarity == UP

    def _parts(
        self, tree: Tree, polarity: int, negated: bool, asserted: bool, gap: Sequence[Term], shared: Sequence[Link]
    ) -> list[Term]:
        is_choice = tree.word == "or"
        asserted &= not is_choice
        heads = [term for part in tree.parts for term in self._walk(part, polarity, negated, asserted, gap, shared)]
        for term in heads:
            if is_choice:
                term.choice = heads
            else:
                term.union = heads
        return heads

    def _clause(
        self, tree: Tree, polarity: int, negated: bool, asserted: bool, gap: Sequence[Term], shared: Sequence[Link]
    ) -> list[Term]:
        verb = Term(tree, polarity, negated, asserted)
        links, own = list(shared), []
        for child in tree.children:
            effect, role = scope_effect(child), child.role
            denies = child.kind is NEGATION or (effect == DOWN and _denies(child))
            if child.kind is NEGATION and self._takes_out(polarity, asserted):
                continue
            if denies and self._affirming and asserted and polarity == UP:
                effect, denies = UP, False
            inner, is_said, inside, controlled = polarity * head_effect(tree, child), asserted, negated, []
            if role is COMPLEMENT or role is CLAUSE:
                is_said = asserted and asserts(tree, child)
                controlled = _controllers(child, links)
                if role is COMPLEMENT and child.marker == "that" and is_factive(tree, child):
                    inner, inside = (UP, False) if asserted else (inner, inside)
            inside ^= child.marker == "without"
            for term in self._walk(child, inner, inside, is_said, gap, controlled):
                links.append(Link(role, child.marker, verb, term))
                if child.kind is not GAP:
                    own.append(term)
            polarity, negated = polarity * effect, negated ^ denies
            asserted = asserted and (child.kind is NEGATION or not is_guard(child))
        if tree.parts:
            heads = self._parts(tree, polarity, negated, asserted, gap, links)
        else:
            heads = [verb]
            self.terms.append(verb)
            verb.polarity = verb.force = polarity
            verb.negated, verb.asserted = negated, asserted
            for link in links:
                _link(link.role, link.marker, verb, link.dependent)
            if verb.word == "be":
                _link_predicates(links)
        for term in own:
            term.hosts, term.site = heads, polarity
        return heads


def _denies(child: Tree) -> bool:
    return bool(english.QUANTIFIERS[child.quantifier].denies) if child.quantifier else all(map(_denies, child.parts))


def _controllers(clause: Tree, links: list[Link]) -> list[Link]:
    """Return who does what a clause without a subject says: the dog, in "the dog wants to bark"."""
    if any(child.role is SUBJECT for child in clause.children):
        return []
    objects = [link._replace(role=SUBJECT) for link in links if link.role is OBJECT]
    subjects = [link for link in links if link.role is SUBJECT]
    return (objects or subjects) if clause.role is COMPLEMENT else (subjects or objects)


def _link(role: Role, marker: str, head: Term, dependent: Term) -> None:
    link = Link(role, marker, head, dependent)
    head.below.append(link)
    dependent.above.append(link)


def _link_predicates(links: list[Link]) -> None:
    """Link what "be" says of its subject to the subject, as if it were a modifier."""
    for subject in links:
        if subject.role is SUBJECT and subject.dependent.kind is NOUN:
            for link in links:
                if link.role is MODIFIER or link.role is OBLIQUE:
                    _link(link.role, link.marker, subject.dependent, link.dependent)


def marked(tokens: Sequence[Token], terms: Sequence[Term]) -> str:
    """Return a sentence with an arrow after each content word: ↑ upward, ↓ downward and = flat."""
    arrows = {term.position: ARROWS[term.polarity] for term in terms if term.tree.role is not OPERATOR}
    if not tokens:
        return " ".join(term.word + ARROWS[term.polarity] for term in terms)
    spaced = (("" if _clings(token.text) else " ") + token.text + arrows.get(at, "") for at, token in enumerate(tokens))
    return "".join(spaced).strip()


def _clings(text: str) -> bool:
    return text in (",", ".", "!", "?", ";", ":", "n't") or (text.startswith("'") and len(text) > 1)
