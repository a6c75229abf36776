"""What the order of two sentences' words says about them, whatever their parses say."""

from collections.abc import Sequence
from typing import NamedTuple

from featurealg.sentences import english
from featurealg.sentences.polarity import Marking, Term
from featurealg.sentences.tree import NEGATION, OBJECT, SUBJECT


class Edit(NamedTuple):
    """How many words two sentences share at their start, and how many at their end."""

    start: int
    end: int
    replaces: bool


def one_edit(first: Sequence[str], second: Sequence[str]) -> Edit | None:
    """Return the edit if words were only put in at one place, or a few plain ones put in place of others."""
    shortest, start, end = min(len(first), len(second)), 0, 0
    while start < shortest and first[start] == second[start]:
        start += 1
    while end < shortest - start and first[-1 - end] == second[-1 - end]:
        end += 1
    old, new = first[start : len(first) - end], second[start : len(second) - end]
    if old and new:
        is_plain = len(old) + len(new) <= 5 and set(old).isdisjoint(new) and english.GRAMMAR.isdisjoint([*old, *new])
    else:
        changed = set(old or new)
        is_plain = changed.isdisjoint(english.NEGATIVE) and not (changed and changed <= english.GRAMMAR)
    return Edit(start, end, bool(old and new)) if is_plain and shortest else None


def says_the_same(first: Sequence[str], second: Sequence[str]) -> bool:
    """Return whether two sentences have the same words, but for negations and what carries them."""
    bare = [[form for form in forms if form not in english.SCAFFOLDING] for forms in (first, second)]
    return bool(bare[0]) and bare[0] == bare[1]


def in_one_order(pairs: Sequence[tuple[Term, Term]], premise: Marking, hypothesis: Marking) -> bool:
    """Return whether paired words come in one order, with the same prepositions and conjunctions between them."""
    if not (premise.forms and hypothesis.forms):
        return False
    content = [pair for pair in pairs if pair[0].word != "be" and pair[0].kind is not NEGATION]
    places = sorted({(first.position, second.position) for first, second in content})
    old, new = -1, -1
    for first, second in places:
        if first <= old or second <= new:
            return False
        if not _same_joints(premise, old + 1, first, hypothesis, new + 1, second):
            return False
        old, new = first, second
    return not any(_changes_voice(*pair) for pair in content)


def _same_joints(premise: Marking, start: int, end: int, hypothesis: Marking, other_start: int, other_end: int) -> bool:
    gaps = premise.forms[start:end], hypothesis.forms[other_start:other_end]
    if gaps[0] == gaps[1]:
        return True
    first, second = ([form for form in gap if form in english.JOINTS] for gap in gaps)
    return first == second


def _changes_voice(first: Term, second: Term) -> bool:
    roles = {first.tree.role, second.tree.role}
    return roles == {SUBJECT, OBJECT} and first.hosts[0].form.endswith("ing") + second.hosts[0].form.endswith("ing") < 2
