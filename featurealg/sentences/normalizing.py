"""Trees that say the same, brought to one form."""

from collections.abc import Sequence

from featurealg.sentences import english
from featurealg.sentences.tree import (
    GAP,
    JOIN,
    MODIFIER,
    NEGATION,
    OBJECT,
    OBLIQUE,
    OPERATOR,
    RELATIVE,
    SUBJECT,
    VERB,
    Role,
    Tree,
)


def unwrapped(tree: Tree) -> Tree:
    """Return "it is not true that dogs bark" and "dogs fail to bark" with their complement as the main clause."""
    *outer, complement = tree.children
    denial = Tree("not", NEGATION, OPERATOR, position=tree.position)
    if tree.word in english.FAILURES and complement.marker == "to":
        outer.append(denial)
    elif tree.word == "be" and (said := [c.word for c in outer if c.role is not OPERATOR])[:1] == ["it"]:
        if len(said) != 2 or said[1] not in english.TRUTH_VALUES:
            return tree
        outer = [child for child in outer if child.role is OPERATOR] + [denial] * (not english.TRUTH_VALUES[said[1]])
    else:
        return tree
    return complement._replace(role=tree.role, marker=tree.marker, children=(*outer, *complement.children))


def with_denials(children: list[Tree], noun: int) -> list[Tree]:
    """Return a noun's dependents with "not in a car" as "that is not in a car"."""
    for at, child in enumerate(children[:-1]):
        if child.kind is NEGATION and child.position > noun:
            said = children[at + 1]
            said = said._replace(role=OBJECT) if said.role is MODIFIER and said.quantifier else said
            if said.role is RELATIVE:
                clause = said._replace(children=(child, *said.children))
            else:
                clause = Tree("be", VERB, RELATIVE, (Tree("", GAP, SUBJECT), child, said), position=child.position)
            return [*children[:at], clause, *with_denials(children[at + 2 :], noun)]
    return children


def flattened(children: list[Tree]) -> tuple[Tree, ...]:
    """Return a noun's dependents with "that is brown" as "brown", and "brown and white" as two."""
    flat: list[Tree] = []
    for child in children:
        if child.role is RELATIVE and child.word == "be" and len(child.children) > 1:
            gap, *said = child.children
            if gap.kind is GAP and all(c.role in (MODIFIER, OBLIQUE) and c.quantifier != "no" for c in said):
                flat += flattened(said)
                continue
        if child.role is MODIFIER and child.kind is JOIN and child.word == "and":
            flat += flattened(list(child.parts))
        else:
            flat.append(child)
    return tuple(flat)


def in_scope_order(children: list[Tree], start: int) -> list[Tree]:
    """Scope follows the order of the words, but a condition comes first, and a phrase before `start` comes last."""
    if len(children) < 2:
        return children
    children = [_framing(child, start) if child.marker == "in" else child for child in children]
    conditions = [child for child in children if child.marker in english.CONDITIONS]
    fronted = [c for c in children if c.role is OBLIQUE and 0 <= c.position < start and c not in conditions]
    if not conditions and not fronted:
        return children
    return [*conditions, *(child for child in children if child not in conditions + fronted), *fronted]


def _framing(place: Tree, start: int) -> Tree:
    """Return "in my dream", and an opening "in the film", as "according to" them."""
    frames = place.word in english.FANCIES or (place.word in english.FICTIONS and place.position < start)
    return place._replace(marker="according to") if frames else place


def existence(thing: Tree, rest: Sequence[Tree], role: Role, marker: str, position: int) -> Tree:
    """Return "there is no dog barking" as "no dog barks"."""
    before = [child for child in rest if child.role is OPERATOR or child.marker in english.CONDITIONS]
    after = [child for child in rest if child not in before]
    said = next((child for child in reversed(thing.children) if child.role is RELATIVE and not child.marker), None)
    gap = next((child for child in said.children if child.kind is GAP), None) if said else None
    if said and gap and gap.role is not OBLIQUE:
        subject = thing._replace(role=gap.role, children=tuple(c for c in thing.children if c is not said))
        children = (*before, subject, *(child for child in said.children if child is not gap), *after)
        return said._replace(role=role, marker=marker, children=children)
    places = [child for child in thing.children if child.role is OBLIQUE and child.marker != "of"][-1:]
    subject = thing._replace(role=SUBJECT, children=tuple(c for c in thing.children if c not in places))
    return Tree("be", VERB, role, (*before, subject, *places, *after), marker=marker, position=position)
