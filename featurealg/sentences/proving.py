"""The strict reasoner: one tree entails another if they align, each word moving the way that its polarity allows."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from featurealg.sentences import english
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.polarity import asserts, head_effect, is_factive, is_guard, ranks, scope_effect
from featurealg.sentences.steps import Step, added, dropped, replaced
from featurealg.sentences.tree import (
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
#: What takes scope over a verb, the widest first.
Scopes: TypeAlias = tuple[Tree, ...]
NOT = Tree("not", NEGATION, OPERATOR)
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
        holds = holds and (child.quantifier in ("some", "the") or not (child.quantifier or _takes_scope(child)))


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


def _takes_scope(child: Tree) -> bool:
    return child.role in (SUBJECT, OBJECT, OBLIQUE) or (child.role is not MODIFIER and is_guard(child))


def _split(clause: Tree) -> tuple[Scopes, Tree]:
    """Return what takes scope in a clause, and its verb with the rest."""
    scopes: Scopes = ()
    is_plain = True
    for child in clause.children:
        if _takes_scope(child) and child.marker != "without":
            # Under a negation, "the" may be anything from a name to "any", so its noun must not change.
            scopes += (child._replace(quantifier="that") if child.quantifier == "the" and not is_plain else child,)
            is_plain &= scope_effect(child) == UP
    rest = tuple(child for child in clause.children if not _takes_scope(child) or child.marker == "without")
    if clause.parts and rest:  # What conjuncts share restricts each of them.
        return scopes, clause._replace(children=(), parts=tuple(_with(part, rest) for part in clause.parts))
    return scopes, clause._replace(children=rest)


def _with(tree: Tree, children: Scopes) -> Tree:
    return tree._replace(children=(*tree.children, *children))


def _is_fixed(scope: Tree) -> bool:
    """Return whether it names one thing, so that its scope makes no difference."""
    return scope.kind is GAP or scope.quantifier in ("the", "that")


def _plain(scopes: Scopes) -> Scopes:
    """Return scopes with "no" as "not some" and "every" as "not some not", and with double negations canceled."""
    spelled: list[Tree] = []
    for scope in sorted(scopes, key=lambda scope: not _is_fixed(scope)):
        quantifier = english.QUANTIFIERS.get(scope.quantifier)
        parts = [scope]
        if quantifier and quantifier.denies:
            parts = [NOT, scope._replace(quantifier=quantifier.denies, number=scope.number + quantifier.shift)]
        elif quantifier and quantifier.dual:
            parts = [NOT, scope._replace(quantifier=quantifier.dual), NOT]
        for part in parts:
            if spelled and part.word == spelled[-1].word == "not" and part.kind is spelled[-1].kind is NEGATION:
                spelled.pop()
            else:
                spelled.append(part)
    return tuple(spelled)


def _commute(first: Tree, second: Tree) -> bool:
    return _is_fixed(first) or _is_fixed(second) or first.quantifier == second.quantifier in ("some", "every")


def implies(first: str, first_number: float, second: str, second_number: float) -> bool:
    """Return whether one quantifier implies another by logic."""
    if first != second and second not in english.QUANTIFIERS[first].implies:
        return (first == "no" and second == "at most") or (first, second, second_number) == ("some", "at least", 1)
    if second == "at least":
        return first_number >= second_number
    if second == "at most":
        return first_number <= second_number
    return not second_number or first_number == second_number


class _Prover:
    """Proves that a first phrase lies within a second. `way` is DOWN if the first is the hypothesis's."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._comparisons = lexicon, 0

    def within(self, narrow: Tree, broad: Tree, way: int) -> Proof:
        if _is_clause(narrow) != _is_clause(broad):
            return None
        if not _is_clause(narrow):
            return self._described(narrow, broad, way)
        (first, verb), (second, other) = _split(narrow), _split(broad)
        return self._clauses(first, verb, second, other, way)

    def _clauses(self, first: Scopes, verb: Tree, second: Scopes, other: Tree, way: int) -> Proof:
        proof = self._scoped(first, verb, second, other, way)
        if proof is None and (plain := (_plain(first), _plain(second))) != (first, second):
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
            if all(_commute(earlier, scope) for earlier in first[:at]):
                yield self._matched(scope, first[:at] + first[at + 1 :], verb, second[0], second[1:], other, way)
        if narrow := _alternatives(first, verb):
            proofs = (self._clauses(*part, second, other, way) for part in narrow[1])
            yield (_first if narrow[0].word == "and" else _all)(proofs)
        if broad := _alternatives(second, other):
            proofs = (self._clauses(first, verb, *part, way) for part in broad[1])
            yield (_all if broad[0].word == "and" else _first)(proofs)
        if first and _can_go(first[0], first[1:], verb):
            proof = self._scoped(first[1:], verb, second, other, way)
            yield None if proof is None else (_left_out(first[0], way), *proof)
        if not (first or second or narrow or broad):
            yield self._described(verb, other, way)

    def _matched(
        self, scope: Tree, first: Scopes, verb: Tree, like: Tree, second: Scopes, other: Tree, way: int
    ) -> Proof:
        """Prove it by pairing two scopes, and then what they take scope over."""
        if (scope.role, scope.marker) != (like.role, like.marker) or _joins_arguments(scope):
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
        return (
            child.kind is NOUN and child.position + 1 == noun.position and self._lexicon.is_idiom(child.word, noun.word)
        )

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
            proofs = (self.within(_with(part, narrow.children), broad, way) for part in narrow.parts)
            yield (_first if narrow.word == "and" else _all)(proofs)
        if broad.parts:
            proofs = (self.within(narrow, _with(part, broad.children), way) for part in broad.parts)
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


def _alternatives(scopes: Scopes, verb: Tree) -> tuple[Tree, list[tuple[Scopes, Tree]]] | None:
    """Return the "and" or "or" with the widest scope, and the clauses that it joins."""
    if not scopes:
        return (verb, [_split(part) for part in verb.parts]) if verb.parts else None
    join = scopes[0]
    return (join, [((part, *scopes[1:]), verb) for part in join.parts]) if _joins_arguments(join) else None


def _joins_arguments(scope: Tree) -> bool:
    return bool(scope.parts) and not scope.quantifier and scope.role in (SUBJECT, OBJECT, OBLIQUE)


def _can_go(scope: Tree, rest: Scopes, verb: Tree) -> bool:
    """Return whether a clause stays true without an argument: what was done with a knife was done."""
    if (
        scope.quantifier not in ("some", "the")
        and "some" not in english.QUANTIFIERS.get(scope.quantifier, _NONE).implies
    ):
        return False
    if scope_effect(scope) != UP or is_guard(scope) or head_effect(verb, scope) != UP:
        return False
    return all(scope_effect(later) == UP for later in (*rest, *_scopes_within(verb)))


_NONE = english.Quantifier(FLAT, FLAT)


def _scopes_within(verb: Tree) -> Iterator[Tree]:
    for part in verb.parts:
        yield from part.children
        yield from _scopes_within(part)


def _left_out(child: Tree, way: int) -> Step:
    return dropped(child, way) if way == UP else added(child, way)


def _requantified(scope: Tree, like: Tree, way: int) -> Step:
    names = [f"{tree.quantifier} {tree.number:g}" if tree.number else tree.quantifier for tree in (scope, like)]
    old, new = names[::way]
    return replaced(old, new, way)
