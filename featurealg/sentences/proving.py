"""The strict reasoner: one tree entails another if they align, each word moving the way that its polarity allows."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from featurealg.sentences import english
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.polarity import asserts, head_effect, is_factive, is_guard, ranks
from featurealg.sentences.scopes import (
    NOT,
    Scopes,
    alternatives,
    can_go,
    commute,
    implies,
    joins_arguments,
    spelled_out,
    split_clause,
    takes_scope,
    with_children,
)
from featurealg.sentences.steps import Step, added, dropped, replaced
from featurealg.sentences.tree import (
    CLAUSE,
    COMPLEMENT,
    DOWN,
    FLAT,
    GAP,
    JOIN,
    NEGATION,
    NOUN,
    OBJECT,
    OBLIQUE,
    PARTICLE,
    RELATIVE,
    ROOT,
    SUBJECT,
    UP,
    VERB,
    Tree,
)

#: The steps of a proof, or None if there is none.
Proof: TypeAlias = tuple[Step, ...] | None
# The search is exponential in the worst case, so it gives up after this many comparisons.
_MOST_COMPARISONS = 20_000


def prove(premise: Tree, hypothesis: Tree, lexicon: Lexicon) -> Proof:
    """Return a proof that the premise entails the hypothesis."""
    if premise == hypothesis:
        return ()
    prover = _Prover(lexicon)
    if hypothesis.word == "and" and hypothesis.parts and not hypothesis.children:
        return _all(prove(premise, part, lexicon) for part in hypothesis.parts)
    return _first(prover.within(fact, hypothesis, UP) for fact in _facts(premise))


def refute(premise: Tree, hypothesis: Tree, lexicon: Lexicon) -> Proof:
    """Return a proof that one of two sentences entails the negation of the other."""
    if not (_is_clause(premise) and _is_clause(hypothesis)):
        return None
    prover = _Prover(lexicon)
    pairs = [(first, second) for first in _facts(premise) for second in _facts(hypothesis)]
    return _first(
        prover.within(first, second._replace(children=(NOT, *second.children)), UP)
        for first, second in (*pairs, *(pair[::-1] for pair in pairs))
        if _is_clause(first) and _is_clause(second)
    )


def _first(proofs: Iterable[Proof]) -> Proof:
    return next((proof for proof in proofs if proof is not None), None)


def _all(proofs: Iterable[Proof]) -> Proof:
    steps: tuple[Step, ...] = ()
    for proof in proofs:
        if proof is None:
            return None
        steps += proof
    return steps


def _is_clause(tree: Tree) -> bool:
    return tree.kind is VERB or (tree.kind is JOIN and not tree.quantifier and _is_clause(tree.parts[0]))


def _facts(tree: Tree) -> Iterator[Tree]:
    """Yield a sentence, and the clauses within it that are true if it is."""
    yield tree
    if not _is_clause(tree):
        return
    if tree.word == "and" and not tree.children:
        for part in tree.parts:
            yield from _facts(part)
    holds = True  # Whether all that takes scope so far says that there is something.
    for child in tree.children:
        if child.role in (COMPLEMENT, CLAUSE) and any(c.role in (SUBJECT, OBJECT) for c in child.children):
            is_true = asserts(tree, child) if holds else child.role is COMPLEMENT and is_factive(tree, child)
            if is_true and (child.marker or any(c.role is SUBJECT for c in child.children)):
                yield from _facts(child._replace(role=ROOT, marker=""))
        if holds and child.quantifier in ("some", "the") and child.marker not in english.MARKERS:
            yield from _said_of(child) if head_effect(tree, child) == UP else ()
        holds = holds and (child.quantifier in ("some", "the") or not (child.quantifier or takes_scope(child)))


def _said_of(noun: Tree) -> Iterator[Tree]:
    """Yield "a dog barks" for "a dog that barks"."""
    for clause in noun.children:
        if clause.role is RELATIVE and not clause.marker:
            gap = next((child for child in clause.children if child.kind is GAP), None)
            if gap is not None:
                rest = tuple(child for child in noun.children if child is not clause)
                filler = noun._replace(role=gap.role, marker=gap.marker, children=rest)
                others = (child for child in clause.children if child is not gap)
                yield from _facts(clause._replace(role=ROOT, children=(filler, *others)))


class _Prover:
    """Proves that a first phrase lies within a second. `way` is DOWN if the first is the hypothesis's."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._comparisons = lexicon, 0

    def within(self, narrow: Tree, broad: Tree, way: int) -> Proof:
        if _is_clause(narrow) != _is_clause(broad):
            return None
        if not _is_clause(narrow):
            return self._described(narrow, broad, way)
        (first, verb), (second, other) = split_clause(narrow), split_clause(broad)
        return self._clauses(first, verb, second, other, way)

    def _clauses(self, first: Scopes, verb: Tree, second: Scopes, other: Tree, way: int) -> Proof:
        proof = self._scoped(first, verb, second, other, way)
        if proof is None and (plain := (spelled_out(first), spelled_out(second))) != (first, second):
            return self._scoped(plain[0], verb, plain[1], other, way)
        return proof

    def _moved(self, prove: Callable[[bool], Proof], polarity: int) -> Proof:
        """Prove what a polarity asks for: an inclusion, its converse, or both."""
        if polarity == FLAT:
            return _all(map(prove, (False, True)))
        return prove(polarity == DOWN)

    def _related(self, first: Tree, second: Tree, polarity: int, way: int) -> Proof:
        return self._moved(
            lambda back: self.within(second, first, -way) if back else self.within(first, second, way), polarity
        )

    def _scoped(self, first: Scopes, verb: Tree, second: Scopes, other: Tree, way: int) -> Proof:
        self._comparisons += 1
        if self._comparisons > _MOST_COMPARISONS:
            return None
        return _first(self._scoped_proofs(first, verb, second, other, way))

    def _scoped_proofs(self, first: Scopes, verb: Tree, second: Scopes, other: Tree, way: int) -> Iterator[Proof]:
        for at, scope in enumerate(first if second else ()):
            if all(commute(earlier, scope) for earlier in first[:at]):
                yield self._matched(scope, first[:at] + first[at + 1 :], verb, second[0], second[1:], other, way)
        if narrow := alternatives(first, verb):
            proofs = (self._clauses(*part, second, other, way) for part in narrow[1])
            yield (_first if narrow[0].word == "and" else _all)(proofs)
        if broad := alternatives(second, other):
            proofs = (self._clauses(first, verb, *part, way) for part in broad[1])
            yield (_all if broad[0].word == "and" else _first)(proofs)
        if first and can_go(first[0], first[1:], verb):
            proof = self._scoped(first[1:], verb, second, other, way)
            yield None if proof is None else (_left_out(first[0], way), *proof)
        if not (first or second or narrow or broad):
            yield self._described(verb, other, way)

    def _matched(
        self, scope: Tree, first: Scopes, verb: Tree, like: Tree, second: Scopes, other: Tree, way: int
    ) -> Proof:
        """Prove it by pairing two scopes, and then what they take scope over."""
        if (scope.role, scope.marker) != (like.role, like.marker) or joins_arguments(scope):
            return None
        effect = head_effect(verb, scope)
        if effect != head_effect(other, like) or bool(scope.quantifier) != bool(like.quantifier):
            return None

        def rest(polarity: int) -> Proof:
            return self._moved(
                lambda back: (
                    self._scoped(second, other, first, verb, -way)
                    if back
                    else self._scoped(first, verb, second, other, way)
                ),
                polarity,
            )

        if scope.kind is NEGATION:
            weaker = english.WEAKER_NEGATIONS.get(scope.word, frozenset())
            return rest(DOWN) if like.word == scope.word or like.word in weaker else None
        if not scope.quantifier:  # A gap, a modal or a condition.
            own = self._related(scope, like, effect, way)
            return None if own is None else _all((own, rest(UP)))
        source, target = (scope, like) if effect == UP else (like, scope)
        if not implies(source.quantifier, source.number, target.quantifier, target.number):
            return None
        if effect == FLAT and scope.quantifier != like.quantifier:
            return None
        changed = (
            ()
            if (scope.quantifier, scope.number) == (like.quantifier, like.number)
            else (_requantified(scope, like, way),)
        )
        for name in dict.fromkeys((like.quantifier, scope.quantifier)):
            quantifier = english.QUANTIFIERS[name]
            polarity = FLAT if name == "the" and (way, effect) != (UP, UP) else effect * quantifier.noun
            noun = self._related(scope, like, FLAT if ranks(like) else polarity, way)
            if noun is not None and (proof := rest(quantifier.clause)) is not None:
                return changed + noun + proof
        return None

    def _described(self, narrow: Tree, broad: Tree, way: int) -> Proof:
        """Compare two words with their modifiers, each of which is an intersection."""
        self._comparisons += 1
        if self._comparisons > _MOST_COMPARISONS:
            return None
        if narrow.parts or broad.parts:
            return _first(self._joined(narrow, broad, way))
        if narrow.kind is not broad.kind:
            return None
        word = self._word(narrow, broad, way)
        if word is None:
            return None
        steps, used = word, set()
        for wanted in broad.children:
            for at, child in enumerate(narrow.children):
                if (proof := self._modifier(narrow, child, broad, wanted, way)) is not None:
                    steps += proof
                    used.add(at)
                    break
            else:
                return None
        spare = [child for at, child in enumerate(narrow.children) if at not in used]
        if any(is_guard(child) or child.role is PARTICLE or self._makes_idiom(child, narrow) for child in spare):
            return None
        return steps + tuple(_left_out(child, way) for child in spare)

    def _makes_idiom(self, child: Tree, noun: Tree) -> bool:
        if self._lexicon.is_likeness(child.word, noun.word):
            return True
        is_compound = child.kind is NOUN and child.position + 1 == noun.position
        return is_compound and self._lexicon.is_idiom(child.word, noun.word)

    def _word(self, narrow: Tree, broad: Tree, way: int) -> Proof:
        if narrow.word == broad.word:
            return ()
        guarded = any(child.role in (PARTICLE, COMPLEMENT) for child in narrow.children)
        if guarded or broad.word == "be" or not self._lexicon.includes(narrow.word, broad.word, narrow.kind):
            return None
        old, new = (narrow.word, broad.word)[::way]
        return (replaced(old, new, way),)

    def _joined(self, narrow: Tree, broad: Tree, way: int) -> Iterator[Proof]:
        if narrow.parts:
            proofs = (self.within(with_children(part, narrow.children), broad, way) for part in narrow.parts)
            yield (_first if narrow.word == "and" else _all)(proofs)
        if broad.parts:
            proofs = (self.within(narrow, with_children(part, broad.children), way) for part in broad.parts)
            yield (_all if broad.word == "and" else _first)(proofs)

    def _modifier(self, head: Tree, child: Tree, other: Tree, wanted: Tree, way: int) -> Proof:
        markers = {child.marker, wanted.marker}
        if child.role is not wanted.role or (len(markers) > 1 and (child.role, markers) != (COMPLEMENT, {"", "that"})):
            return None
        effect = head_effect(head, child)
        if effect != head_effect(other, wanted):
            return None
        if child.role in (OBLIQUE, OBJECT, SUBJECT):  # "With a hat" is a clause whose verb is "with".
            first, second = (Tree("", VERB, children=(tree._replace(marker=""),)) for tree in (child, wanted))
            return self._related(first, second, effect, way)
        if child.kind is NEGATION or is_guard(child):
            effect = FLAT
        if any(c.kind is NEGATION for c in head.children):
            effect = FLAT
        return self._related(child, wanted, effect, way)


def _left_out(child: Tree, way: int) -> Step:
    return dropped(child, way) if way == UP else added(child, way)


def _requantified(scope: Tree, like: Tree, way: int) -> Step:
    names = [f"{tree.quantifier} {tree.number:g}" if tree.number else tree.quantifier for tree in (scope, like)]
    old, new = names[::way]
    return replaced(old, new, way)
