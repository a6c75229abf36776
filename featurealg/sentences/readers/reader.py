"""What the readers of nouns, predicates and clauses share: the tree, and an account of the tokens that are read."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from featurealg.english import constructions, words
from featurealg.english.tokens import Token, Tree, text_of
from featurealg.logic.formulas import (
    MARK,
    OPAQUE,
    ROLE,
    SAME,
    TRUE,
    Atom,
    Exceeds,
    Formula,
    Not,
    Or,
    Symbol,
    Term,
    conjoined,
    substituted,
)
from featurealg.sentences.drafts import Assumption, Either, Hedged, Occasion
from featurealg.sentences.lexicon import Lexicon

#: Words that can turn what stands beside them around, so that no phrase with one in it merely narrows its head.
TURNING = (
    words.NEGATIONS
    | words.HEDGES
    | words.CONDITIONALS
    | constructions.phrase_set(
        "until only except but excluding barring other_than apart_from except_for rather_than instead_of instead or "
        "according_to no_longer in_case in_case_of at_most at_least least less ?"
    )
)


class NotUnderstoodError(Exception):
    """A construction is not recognized. The nearest clause, or modifier, is then kept word for word."""


class Phrase(NamedTuple):
    """A noun phrase. `bind` makes a claim out of one about `term`."""

    term: Term
    bind: Callable[[Formula], Formula]
    #: "name", "definite", "kind", "some", "counted" (at least so many), "every", "no", or "other".
    force: str
    lemma: str = ""
    restrictor: Formula | None = None
    is_plural: bool = False
    is_bare: bool = False
    #: Whether "any" means "some" in its scope.
    licenses_any: bool = False

    @property
    def is_particular(self) -> bool:
        return self.force in ("name", "definite")

    def covers(self, term: Term) -> Formula:
        """Return the claim that something is this particular thing, or else one of this kind."""
        if self.is_particular:
            return Atom(SAME, (term, self.term))
        return substituted(self.restrictor or TRUE, {self.term: term})


def as_it_is(formula: Formula) -> Formula:
    return formula


class Context(NamedTuple):
    """What the words around a phrase do to it."""

    #: Whether "any" means "some", as under "not" or "if".
    licenses_any: bool = False
    #: The modal over it, as a key of `valency.MODALITIES`.
    modality: str = ""
    #: What a relative pronoun stands for.
    gap: Term = ""
    #: Whether it lies in a rule, or in any clause but the main one.
    is_embedded: bool = False
    #: What a pronoun can stand for, within a rule: each phrase, and whether it is a subject.
    antecedents: list[tuple[Phrase, bool]] | None = None


@dataclass
class Modified:
    """A word's set, and what its modifiers have made of it so far."""

    symbol: Symbol
    term: Term
    places: tuple[int, ...]
    facts: list[Formula] = field(default_factory=list)
    hedges: list[tuple[Assumption, str]] = field(default_factory=list)

    def change(self, tag: str) -> None:
        """Note a modifier that makes it another set."""
        self.symbol = self.symbol._replace(tags=tuple(sorted([*self.symbol.tags, tag])))

    def formula(self) -> Formula:
        head = self.symbol, (self.term,), "", self.places
        return conjoined(Hedged(*head, tuple(self.hedges)) if self.hedges else Atom(*head), *self.facts)


class Reader:
    def __init__(self, tree: Tree, lexicon: Lexicon) -> None:
        self.tree, self.tokens, self.lexicon, self.context = tree, tree.tokens, lexicon, Context()
        self._numbers = itertools.count()
        last = len(self.tokens) - 1
        #: The tokens that are accounted for. At first, those that mean nothing.
        self.read = {at for at, t in enumerate(self.tokens) if t.word == "," or (at == last and t.word in (".", "!"))}

    def new(self, sort: str) -> Term:
        return f"{sort}{next(self._numbers)}"

    def take(self, at: int) -> Token:
        self.read.add(at)
        return self.tokens[at]

    def take_all(self, places: Iterable[int]) -> str:
        """Account for some tokens as they stand, and return their words."""
        self.read.update(places := list(places))
        return self.tree.words(places)

    def check_read(self, places: Iterable[int]) -> None:
        if not self.read.issuperset(places):
            raise NotUnderstoodError

    def only(self, at: int, relation: str) -> int:
        """Return the one dependent that a word must have in some relation. A parser can give any number."""
        found = self.tree.below(at, relation)
        if len(found) != 1:
            raise NotUnderstoodError
        return found[0]

    def unread(self, at: int) -> list[int]:
        """Return the dependents of a word that are still to be read."""
        return [child for child in self.tree.children[at] if child not in self.read]

    def quoted(self, places: Iterable[int]) -> str:
        return '"' + text_of(self.tokens[at] for at in sorted(places)).strip(" ,.") + '"'

    @contextlib.contextmanager
    def within(self, **changes: Any) -> Iterator[None]:
        outer, self.context = self.context, self.context._replace(**changes)
        try:
            yield
        finally:
            self.context = outer

    def opaque(self, places: Sequence[int], *terms: Term) -> Atom:
        """Return some words as one set that equals only itself."""
        if self.context.gap and self.context.gap not in terms and self._holds_gap(places):
            raise NotUnderstoodError
        return Atom(Symbol(self.take_all(places), OPAQUE), terms, places=tuple(places))

    def _holds_gap(self, places: Sequence[int]) -> bool:
        return any(self.tokens[at].word in words.WH_WORDS | {"that"} for at in places)

    def attempt(self, places: Sequence[int], read: Callable[[], Formula], *terms: Term) -> Formula:
        """Return what some words mean if every one of them is read, and else keep them word for word."""
        before = set(self.read)
        try:
            formula = read()
            self.check_read(places)
        except NotUnderstoodError:
            self.read = before
            return self.opaque(places, *terms)
        return formula

    def hedge(self, head: Modified, places: Sequence[int], read: Callable[[], Formula] | None = None) -> None:
        """Note a modifier that may change its head, but that narrows it if it is added under a denial."""
        if self.context.gap and self._holds_gap(places) and self._opens_relative(places):
            raise NotUnderstoodError
        tag = self.tree.words(places)
        if self.turns(places):
            self.take_all(places)
            return head.change(tag)
        assumption = Assumption(Occasion.IF_DENIED, f"{self.quoted(places)} only narrows {self.quoted(head.places)}")
        formula = self.attempt(places, read, head.term) if read else self.opaque(places, head.term)
        head.hedges.append((assumption, tag))
        head.facts.append(Either(assumption, formula))
        return None

    def _opens_relative(self, places: Sequence[int]) -> bool:
        return any(self.tokens[at].tag in ("WDT", "WP", "WP$") for at in places)

    def turns(self, places: Iterable[int]) -> bool:
        return any(self.tokens[at].word in TURNING for at in places)

    def conjuncts(self, at: int) -> tuple[list[int], str]:
        """Return a word and those that are joined to it, and whether by "and", "but", "or" or "nor"."""
        if not self.tree.below(at, "conj"):
            return [at], ""
        found, joints = [at], []
        for each in found:
            found += self.tree.below(each, "conj")
            joints += self.tree.below(each, "cc")
        return sorted(found), self.connective(joints, self.tree.below(at, "preconj"))

    def connective(self, joints: Sequence[int], openings: Sequence[int] = ()) -> str:
        spelled = {self.take(at).word.replace(",", "and").replace("as well as", "and") for at in joints}
        kinds = {constructions.CONNECTIVES.get(word) for word in spelled}
        opened = {self.take(at).word for at in openings}
        if opened == {"not only"} and spelled == {"but"}:
            self.take_all(at + 1 for at in joints if any(t.word == "also" for t in self.tokens[at + 1 : at + 2]))
            return "and"
        if len(kinds) != 1 or not (kind := kinds.pop()) or (kind == "nor") != (opened == {"neither"}):
            raise NotUnderstoodError
        if opened - {{"and": "both", "or": "either", "nor": "neither"}[kind]}:
            raise NotUnderstoodError
        return "but" if kind == "and" and spelled != {"and"} else kind

    def check_no_free_choice(self, connective: str) -> None:
        """ "You may have tea or wine" allows each, so it does not follow from "you may have tea"."""
        if connective == "or" and self.context.modality.startswith("some") and not self.context.licenses_any:
            raise NotUnderstoodError

    def own_span(self, at: int) -> list[int]:
        """Return a word's phrase without the words that join it to others, or that are joined to it."""
        if not self.tree.below(at, "conj"):
            return self.tree.span(at)
        joins = self.tree.below(at, "conj", "cc", "preconj")
        others = {place for child in joins for place in self.tree.span(child)}
        return [place for place in self.tree.span(at) if place not in others]

    def is_denied_conjunct(self, at: int) -> bool:
        """Take the "not" of "A but not B", on whichever of the two the parser hung it."""
        first = self.own_span(at)[0]
        for place in (first, first - 1):
            is_after_joint = place > 0 and self.tokens[place - 1].word in constructions.CONNECTIVES
            if is_after_joint and self.tokens[place].word == "not" and place not in self.read:
                self.take(place)
                return True
        return False


def joined(connective: str, parts: Sequence[Formula]) -> Formula:
    if connective in ("or", "nor"):
        return Or(tuple(parts)) if connective == "or" else Not(Or(tuple(parts)))
    return conjoined(*parts)


def role(word: str, *terms: Term, places: tuple[int, ...] = ()) -> Atom:
    return Atom(Symbol(word, ROLE), terms, places=places)


def mark(word: str, *terms: Term) -> Atom:
    return Atom(Symbol(word, MARK), terms)


def dated(formula: Formula, term: Term, tense: str) -> Formula:
    """Return a formula in which what is said of a term itself is said in a tense."""
    if not tense:
        return formula
    if isinstance(formula, Atom):
        is_own = formula.args[:1] == (term,) or (isinstance(formula, Exceeds) and term in formula.args)
        if not is_own or (formula.symbol.kind == MARK and formula.symbol != SAME):
            return formula
        word = "was" if formula.symbol.word == "=" else formula.symbol.word
        return replace(
            formula, symbol=formula.symbol._replace(word=word, form=f"{tense} {formula.symbol.form}".strip())
        )
    return formula.rebuilt([dated(part, term, tense) for part, _ in formula.parts()])
