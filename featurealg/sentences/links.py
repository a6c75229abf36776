"""Whether two words are related in one sentence as their partners are in the other."""

from featurealg.sentences import english
from featurealg.sentences.polarity import Link, Term
from featurealg.sentences.tree import (
    CLAUSE,
    COMPLEMENT,
    MODIFIER,
    NOUN,
    OBJECT,
    OBLIQUE,
    OPERATOR,
    PARTICLE,
    RELATIVE,
    SUBJECT,
    VERB,
)

#: A doubt that rules a pair out.
FAULT = 2.0
_SLIGHT, _SERIOUS = 0.3, 0.6


def link_doubt(wanted: Link, head: Term, dependent: Term) -> float | None:
    """Return the doubt that `head` and `dependent` are linked as `wanted` is, or None if they are in the opposite way."""
    direct = [link for link in dependent.above if link.head is head]
    if any(link.role is wanted.role and link.marker == wanted.marker for link in direct) or head is dependent:
        return 0.0
    return _DOUBTS.get(wanted.role, _no_doubt)(wanted, head, dependent, direct)


def _no_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float:
    return 0.0


def _argument_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float:
    if any(link.role in (SUBJECT, OBJECT) for link in direct):
        return 0.0 if head.word in english.SYMMETRIC and head.word != "be" else FAULT
    if head.kind is not VERB:  # A verb that was read as a noun, or as an adjective.
        return _SLIGHT if direct or any(link.dependent is head for link in dependent.below) else _SERIOUS
    rivals = [link.dependent for link in head.below if link.role is wanted.role]
    if direct and (wanted.role is OBJECT or direct[0].marker == "by") and not rivals:
        return _SLIGHT  # "Rides on a horse" and "rides a horse".
    for link in dependent.above:
        if link.head in rivals and (link.role is MODIFIER or (link.marker == "of" and wanted.role is OBJECT)):
            return _SLIGHT  # "Eats a bowl of cereal" and "eats cereal".
    if rivals:
        return FAULT
    if any(link.dependent is head and link.role is MODIFIER for link in dependent.below):
        return 0.0  # "A barking dog" and "a dog barks".
    if wanted.role is OBJECT and any(link.head in head.union and link.role is OBJECT for link in dependent.above):
        return _SLIGHT  # "Peels and cuts an onion".
    return FAULT if any(link.role in (SUBJECT, OBJECT, OBLIQUE) for link in dependent.above) else _SERIOUS


def _oblique_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float | None:
    doubts = []
    for link in dependent.above:
        if link.head is head or _is_near(link.head, head):
            if frozenset((link.marker, wanted.marker)) in english.OPPOSITE_MARKERS:
                return None
            doubts.append(_marker_doubt(link, wanted.marker) + (0 if link.head is head else 0.1))
    if wanted.marker == "of" and any(link.dependent is head and link.role is not SUBJECT for link in dependent.below):
        doubts.append(_SERIOUS if not any(link.marker == "of" for link in dependent.below) else FAULT)
    return min(doubts, default=FAULT)


def _marker_doubt(link: Link, marker: str) -> float:
    if link.role is OBLIQUE:
        if link.marker == marker:
            return 0.0
        return _SERIOUS if link.marker in english.PLACES and marker in english.PLACES else FAULT
    if link.role is OBJECT:
        return _SLIGHT if marker in english.SAID_BY_MARKER.get(link.head.word, ()) else _SERIOUS
    if link.role is SUBJECT:
        return _SLIGHT if marker in ("by", "of") else FAULT
    return _SLIGHT


def _is_near(first: Term, second: Term) -> bool:
    """Return whether a phrase that hangs on one term could as well be read as hanging on the other."""
    if first.kind is NOUN is second.kind and (_is_subject(first) != _is_subject(second)):
        subject, other = (first, second) if _is_subject(first) else (second, first)
        return _lies_under(other, subject)
    return (
        not _verbs_of(first).isdisjoint(_verbs_of(second)) or _lies_under(first, second) or _lies_under(second, first)
    )


def _is_subject(term: Term) -> bool:
    return term.tree.role in (SUBJECT, OBJECT) and term.parent is not None and term.position < term.parent.position


def _lies_under(term: Term | None, above: Term) -> bool:
    while term is not None and term is not above:
        term = term.parent
    return term is above


def _verbs_of(term: Term) -> set[Term]:
    """Return the verb of a term's clause, and the others with the same subject."""
    while term.kind is not VERB and term.parent is not None:
        term = term.parent
    subjects = [link.dependent for link in term.below if link.role is SUBJECT]
    return {term, *(link.head for subject in subjects for link in subject.above if link.role is SUBJECT)}


def _modifier_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float:
    if direct or any(link.dependent is head and link.role is not MODIFIER for link in dependent.below):
        return 0.0 if dependent.kind is not NOUN or not direct or direct[0].marker in ("", "of") else _SLIGHT
    if any(link.dependent is head for link in dependent.below):
        return _SERIOUS if head.kind is not NOUN or dependent.kind is not NOUN else FAULT
    hosts = [link.head for link in dependent.above]
    if head.kind is not NOUN:
        return _SLIGHT if not hosts or any(_is_near(host, head) for host in hosts) else FAULT
    for host in hosts:  # The parts of a compound hang on one another in any order.
        if host.tree.role is MODIFIER and _lies_under(host, head):
            return 0.1
        if head.tree.role is MODIFIER and _lies_under(head, host):
            return 0.1
        if host.kind is VERB and any(link.head is host for link in head.above) and dependent.kind is not NOUN:
            return _SLIGHT
        if host in head.union and host.position < head.position and head.position - host.position < 3:
            return _SLIGHT
    return FAULT


def _clause_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float:
    markers = {wanted.marker, *(link.marker for link in direct)}
    if markers <= {"", "that", "to", "while", "as"} and (direct or wanted.role is CLAUSE):
        return 0.0
    return _SLIGHT if markers <= {""} and _is_near(head, dependent) and dependent.asserted else FAULT


def _operator_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float:
    return 0.0 if direct or dependent.word in english.NEGATIONS else FAULT


_DOUBTS = {
    SUBJECT: _argument_doubt,
    OBJECT: _argument_doubt,
    OBLIQUE: _oblique_doubt,
    MODIFIER: _modifier_doubt,
    COMPLEMENT: _clause_doubt,
    CLAUSE: _clause_doubt,
    OPERATOR: _operator_doubt,
}
