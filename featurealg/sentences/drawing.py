"""Hypothesis strategies for sentences, as trees that a Reasoner judges without a parser."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hypothesis import strategies as st

from featurealg.algebra.taxonomy import Taxonomy
from featurealg.sentences.scopes import NOT
from featurealg.sentences.tree import (
    ADJECTIVE,
    ADVERB,
    CLAUSE,
    GAP,
    JOIN,
    MODIFIER,
    NOUN,
    OBJECT,
    OPERATOR,
    RELATIVE,
    ROOT,
    SUBJECT,
    VERB,
    Role,
    Tree,
)

NOUNS, ADJECTIVES, INTRANSITIVE, TRANSITIVE = ("dog", "cat", "pet"), ("big", "old"), ("run", "move"), ("chase", "see")
SORTS = (NOUNS, ADJECTIVES, INTRANSITIVE, TRANSITIVE)
FAKE, MIGHT = Tree("fake", ADJECTIVE, MODIFIER), Tree("might", ADVERB, OPERATOR)
_COUNTING = [(name, number) for name in ("at least", "at most", "exactly") for number in (1, 2)]
_PLAIN = ["some", "every", "no", "most", "some", "every", "no", "several", "many", "few", "both", "neither", "only"]
_QUANTIFIERS = st.sampled_from([(name, 0) for name in _PLAIN] + _COUNTING)
_EDGES = [edge for sort in SORTS for edge in itertools.permutations(sort, 2)]
_CONNECTIVES = st.sampled_from(["or", "and"])


class SentencePair(NamedTuple):
    taxonomy: Taxonomy
    premise: Tree
    hypothesis: Tree


@st.composite
def sentence_pairs(draw: st.DrawFn) -> SentencePair:
    """Draw (taxonomy, premise, hypothesis), where the hypothesis is the premise after one or two edits.

    The sentences nest quantifiers, "not", "and", "or", "if", "might", "fake", adjectives, passives and relative
    clauses. A Reasoner takes them as they are, and `str` spells them out.
    """
    premise = hypothesis = draw(sentences())
    for _ in range(draw(st.sampled_from([1, 1, 1, 2]))):
        hypothesis = draw(_edited(hypothesis))
    if draw(st.booleans()):
        premise, hypothesis = hypothesis, premise
    return SentencePair(draw(taxonomies()), premise, hypothesis)


@st.composite
def taxonomies(draw: st.DrawFn) -> Taxonomy:
    """Draw a taxonomy of the words of `sentences`. It may have cycles."""
    chains = [draw(st.permutations(sort)) for sort in SORTS]
    edges = [edge for chain in chains for edge in itertools.pairwise(chain)]
    if draw(st.integers(0, 3)) == 3:  # One edge goes, and another comes, which may close a cycle.
        edges[draw(st.integers(0, len(edges) - 1))] = draw(st.sampled_from(_EDGES))
    return Taxonomy([*((word, word) for sort in SORTS for word in sort), *edges])


@st.composite
def sentences(draw: st.DrawFn, upward: bool = False) -> Tree:
    """Draw a sentence. With `upward`, its only quantifier is "some", and nothing in it reverses."""
    grammar = _Grammar(draw, upward)
    clause = grammar.clause(grammar.noun_phrase(SUBJECT, 1), 1)
    if grammar.now_and_then(6) and not upward:
        condition = grammar.clause(grammar.noun_phrase(SUBJECT, 0), 0)._replace(role=CLAUSE, marker="if")
        return clause._replace(children=(condition, *clause.children))
    return clause


class _Grammar:
    def __init__(self, draw: st.DrawFn, upward: bool = False) -> None:
        self._draw, self._upward = draw, upward

    def now_and_then(self, times: int) -> bool:
        return self._draw(st.integers(1, times)) == times

    def word(self, sort: Sequence[str]) -> str:
        return self._draw(st.sampled_from(sort))

    def clause(self, subject: Tree, depth: int) -> Tree:
        operators = [NOT] * (self.now_and_then(4) and not self._upward) + [MIGHT] * self.now_and_then(12)
        if depth and self.now_and_then(6):
            parts = self.predicate(0), self.predicate(0)
            return Tree(self._draw(_CONNECTIVES), JOIN, ROOT, (subject, *operators), parts=parts)
        verb = self.predicate(depth)
        if verb.children and self.now_and_then(4):  # A passive, whose object comes first.
            return verb._replace(children=(_as(subject, OBJECT), *operators, _as(verb.children[0], SUBJECT)))
        return verb._replace(children=(subject, *operators, *verb.children))

    def predicate(self, depth: int) -> Tree:
        if self.now_and_then(2):
            return Tree(self.word(TRANSITIVE), VERB, ROOT, (self.noun_phrase(OBJECT, depth - 1),))
        return Tree(self.word(INTRANSITIVE), VERB)

    def noun_phrase(self, role: Role, depth: int) -> Tree:
        if depth > 0 and self.now_and_then(10):
            return Tree(
                self._draw(_CONNECTIVES), JOIN, role, parts=(self.noun_phrase(role, 0), self.noun_phrase(role, 0))
            )
        name, number = ("some", 0) if self._upward else self._draw(_QUANTIFIERS)
        if self.now_and_then(10):
            parts = tuple(Tree(self.word(NOUNS), NOUN, role) for _ in range(2))
            return Tree("or", JOIN, role, (), name, number, parts=parts)
        modifiers = tuple(self.modifier(depth) for _ in range(self.now_and_then(2)))
        return Tree(self.word(NOUNS), NOUN, role, modifiers, name, number)

    def modifier(self, depth: int) -> Tree:
        if depth > 0 and self.now_and_then(2):
            return self.clause(Tree("", GAP, SUBJECT), 0)._replace(role=RELATIVE)
        return FAKE if self.now_and_then(6) else Tree(self.word(ADJECTIVES), ADJECTIVE, MODIFIER)


def _as(phrase: Tree, role: Role) -> Tree:
    return phrase._replace(role=role, parts=tuple(_as(part, role) for part in phrase.parts))


def substituted(tree: Tree, old: Tree, new: Tree) -> Tree:
    """Return a tree with another node in the place of one."""
    if tree is old:
        return new
    children, parts = (tuple(substituted(below, old, new) for below in side) for side in (tree.children, tree.parts))
    return tree._replace(children=children, parts=parts)


def sort_of(word: str) -> Sequence[str]:
    """Return the words that could stand in a word's place."""
    return next((sort for sort in SORTS if word in sort), ())


@st.composite
def _edited(draw: st.DrawFn, tree: Tree) -> Tree:
    options = [(node, edit) for node in tree.nodes() for edit in _edits(node)]
    node, edit = options[draw(st.integers(0, min(len(options), 99) - 1))]
    return substituted(tree, node, draw(edit) if isinstance(edit, st.SearchStrategy) else edit)


def _edits(node: Tree) -> Iterator[Any]:
    """Yield what may take a node's place, as trees or strategies."""
    children = node.children
    yield from (node._replace(word=word) for word in sort_of(node.word) if word != node.word)
    if node.quantifier:
        yield _QUANTIFIERS.map(lambda pair: node._replace(quantifier=pair[0], number=pair[1]))
    if node.kind is NOUN:
        adjectives = [Tree(word, ADJECTIVE, MODIFIER) for word in ADJECTIVES]
        yield st.sampled_from([node._replace(children=(*children, modifier)) for modifier in adjectives])
        yield node._replace(children=(*children, FAKE))
    for at, child in enumerate(children):
        if child.role not in (SUBJECT, OBJECT):
            yield node._replace(children=children[:at] + children[at + 1 :])
    if node.parts:
        yield node._replace(word="and" if node.word == "or" and not node.quantifier else "or")
        part = node.parts[0]
        quantifier = {"quantifier": node.quantifier, "number": node.number} if node.quantifier else {}
        yield part._replace(role=node.role, marker=node.marker, children=children + part.children, **quantifier)  # type: ignore[arg-type]
    arguments = [at for at, child in enumerate(children) if child.role in (SUBJECT, OBJECT)]
    if node.kind is VERB or (node.kind is JOIN and node.parts[0].kind is VERB):
        for at in {*arguments, *(at + 1 for at in arguments)}:
            yield node._replace(children=(*children[:at], NOT, *children[at:]))
    if len(arguments) == 2:
        first, second = (children[at] for at in arguments)
        for old, new in ((second, first), (_as(first, second.role), _as(second, first.role))):
            places = dict(zip(arguments, (old, new), strict=True))  # The other voice, and the roles swapped.
            yield node._replace(children=tuple(places.get(at, child) for at, child in enumerate(children)))
