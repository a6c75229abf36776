"""What takes scope in a clause, and how it may be reordered or left out."""

from collections.abc import Iterator
from typing import TypeAlias

from featurealg.sentences import english
from featurealg.sentences.polarity import head_effect, is_guard, scope_effect
from featurealg.sentences.tree import (
    FLAT,
    GAP,
    MODIFIER,
    NEGATION,
    OBJECT,
    OBLIQUE,
    OPERATOR,
    SUBJECT,
    UP,
    Tree,
)

#: What takes scope over a verb, the widest first.
Scopes: TypeAlias = tuple[Tree, ...]
NOT = Tree("not", NEGATION, OPERATOR)
_NONE = english.Quantifier(FLAT, FLAT)


def takes_scope(child: Tree) -> bool:
    return child.role in (SUBJECT, OBJECT, OBLIQUE) or (child.role is not MODIFIER and is_guard(child))


def split_clause(clause: Tree) -> tuple[Scopes, Tree]:
    """Return what takes scope in a clause, and its verb with the rest."""
    scopes: Scopes = ()
    is_plain = True
    for child in clause.children:
        if takes_scope(child) and child.marker != "without":
            # Under a negation, "the" may be anything from a name to "any", so its noun must not change.
            scopes += (child._replace(quantifier="that") if child.quantifier == "the" and not is_plain else child,)
            is_plain &= scope_effect(child) == UP
    rest = tuple(child for child in clause.children if not takes_scope(child) or child.marker == "without")
    if clause.parts and rest:  # What conjuncts share restricts each of them.
        return scopes, clause._replace(children=(), parts=tuple(with_children(part, rest) for part in clause.parts))
    return scopes, clause._replace(children=rest)


def with_children(tree: Tree, children: Scopes) -> Tree:
    return tree._replace(children=(*tree.children, *children))


def _is_fixed(scope: Tree) -> bool:
    """Return whether it names one thing, so that its scope makes no difference."""
    return scope.kind is GAP or scope.quantifier in ("the", "that")


def spelled_out(scopes: Scopes) -> Scopes:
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


def commute(first: Tree, second: Tree) -> bool:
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


def alternatives(scopes: Scopes, verb: Tree) -> tuple[Tree, list[tuple[Scopes, Tree]]] | None:
    """Return the "and" or "or" with the widest scope, and the clauses that it joins."""
    if not scopes:
        return (verb, [split_clause(part) for part in verb.parts]) if verb.parts else None
    join = scopes[0]
    return (join, [((part, *scopes[1:]), verb) for part in join.parts]) if joins_arguments(join) else None


def joins_arguments(scope: Tree) -> bool:
    return bool(scope.parts) and not scope.quantifier and scope.role in (SUBJECT, OBJECT, OBLIQUE)


def can_go(scope: Tree, rest: Scopes, verb: Tree) -> bool:
    """Return whether a clause stays true without an argument: what was done with a knife was done."""
    if (
        scope.quantifier not in ("some", "the")
        and "some" not in english.QUANTIFIERS.get(scope.quantifier, _NONE).implies
    ):
        return False
    if scope_effect(scope) != UP or is_guard(scope) or head_effect(verb, scope) != UP:
        return False
    return all(scope_effect(later) == UP for later in (*rest, *_scopes_within(verb)))


def _scopes_within(verb: Tree) -> Iterator[Tree]:
    for part in verb.parts:
        yield from part.children
        yield from _scopes_within(part)
