"""What the order of two sentences' words says about them, whatever their parses say."""

from collections.abc import Sequence

from featurealg.sentences import english
from featurealg.sentences.polarity import Marking, Term
from featurealg.sentences.tree import NEGATION, OBJECT, SUBJECT


def is_one_edit(first: Sequence[str], second: Sequence[str]) -> bool:
    """Return whether words were only put in at one place, or a few plain ones put in place of others."""
    first, second = [form for form in first if form], [form for form in second if form]
    shortest, start, end = min(len(first), len(second)), 0, 0
    while start < shortest and first[start] == second[start]:
        start += 1
    while end < shortest - start and first[-1 - end] == second[-1 - end]:
        end += 1
    old, new = first[start : len(first) - end], second[start : len(second) - end]
    if not (old and new):
        changed = set(old or new)
        return bool(shortest) and changed.isdisjoint(english.NEGATIVE) and not changed <= english.GRAMMAR
    return len(old) + len(new) <= 5 and set(old).isdisjoint(new) and english.GRAMMAR.isdisjoint(old + new)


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
