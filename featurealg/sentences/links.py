"""Whether two words are related in one sentence as their partners are in the other."""

from collections.abc import Iterator

from featurealg.sentences import english
from featurealg.sentences.polarity import Link, Term
from featurealg.sentences.steps import FAULT, SERIOUS, SLIGHT
from featurealg.sentences.tree import (
    CLAUSE,
    COMPLEMENT,
    MODIFIER,
    NOUN,
    OBJECT,
    OBLIQUE,
    OPERATOR,
    PARTICLE,
    SUBJECT,
    VERB,
)

_SHARES = english.PORTIONS | english.COLLECTIVES | english.PARTS


def link_doubt(wanted: Link, head: Term, dependent: Term) -> tuple[float, str]:
    """Return the doubt that `head` and `dependent` are linked as `wanted` is, and any opposite preposition."""
    direct = [link for link in dependent.above if link.head is head]
    if head is dependent or any(link.role is wanted.role and link.marker == wanted.marker for link in direct):
        return 0.0, ""
    doubt = _DOUBTS[wanted.role](wanted, head, dependent, direct) if wanted.role in _DOUBTS else 0.0
    if doubt >= SERIOUS:
        for link in dependent.above:
            if frozenset((link.marker, wanted.marker)) in english.OPPOSITE_MARKERS and _is_near(link.head, head):
                return doubt, link.marker
    return doubt, ""


def _argument_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float:
    if any(link.role in (SUBJECT, OBJECT) for link in direct):
        return 0.0 if head.word in english.SYMMETRIC and head.word != "be" else FAULT
    if any(link.dependent is head and link.role is MODIFIER for link in dependent.below):
        # A barking dog barks, and a sliced onion has been sliced.
        return 0.0 if head.form.endswith("ing") == (wanted.role is SUBJECT) and head.form != head.word else FAULT
    if head.kind is not VERB:  # A verb that was read as a noun.
        return SLIGHT if head.form == wanted.head.form and _is_near(head, dependent) else FAULT
    rivals = [link.dependent for link in head.below if link.role is wanted.role]
    if not rivals and wanted.role is OBJECT and direct and direct[0].role is OBLIQUE and head.word != "be":
        if _has_particle(wanted.head, direct[0].marker):
            return 0.0
        return SERIOUS if direct[0].marker in english.GOVERNED else FAULT  # "Rides on a horse" and "rides a horse".
    if wanted.role is SUBJECT and wanted.dependent.union and any(link.marker == "with" for link in dependent.above):
        return SERIOUS  # If she dances with him, he and she dance.
    for link in dependent.above:
        if link.head in rivals and link.marker == english.NAMELY:
            return SLIGHT
        if link.head in rivals and (link.role is MODIFIER or link.marker == "of") and wanted.role is OBJECT:
            is_portion = link.head.word in _SHARES
            return SLIGHT if is_portion or head.negated or link.head.word in english.PRIVATIVES else _kind_doubt(link)
        if link.head in rivals and link.role is MODIFIER:
            return _kind_doubt(link)
    if wanted.role is SUBJECT and any(link.marker == "by" for link in _obliques_near(dependent, head)) and not rivals:
        return SLIGHT  # The agent of a passive, hung on the noun before it.
    if wanted.role is SUBJECT and head.form.endswith("ing") and _follows(head, dependent):
        return SLIGHT
    if not rivals and wanted.role is OBJECT and any(link.head in head.union for link in dependent.above):
        return SLIGHT  # "Peels and cuts an onion".
    return FAULT


def _has_particle(verb: Term, word: str) -> bool:
    """Return whether a verb has the "off" of "jumps off a wall" as its own, as a parser may have it."""
    return any(link.role is PARTICLE and link.dependent.word == word for link in verb.below)


def _kind_doubt(link: Link) -> float:
    """A toy car is a toy, but a dog trainer is no dog."""
    return (
        SLIGHT if link.role is MODIFIER and link.dependent.word in english.PRIVATIVES | english.COLLECTIVES else FAULT
    )


def _follows(participle: Term, subject: Term) -> bool:
    """Return whether a participle trails the clause of a subject, so that it may be said of that subject."""
    role = participle.tree.role
    if (
        role is COMPLEMENT
        or participle.tree.marker
        or any(child.role is SUBJECT and child.position >= 0 for child in participle.tree.children)
    ):
        return False
    host = participle.hosts[0] if participle.hosts else participle
    if host.kind is NOUN and host.tree.marker not in english.SETTINGS:
        return False
    return any(
        term is subject or any(link.dependent is subject and link.role is SUBJECT for link in term.below)
        for term in _ancestors(participle)
    )


def _ancestors(term: Term) -> Iterator[Term]:
    while term.hosts:
        term = term.hosts[0]
        yield term


def _obliques_near(dependent: Term, head: Term) -> list[Link]:
    return [link for link in dependent.above if link.role is OBLIQUE and _is_near(link.head, head)]


def _oblique_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float:
    doubts = [
        _marker_doubt(link, wanted) + (0 if link.head is head else 0.1)
        for link in dependent.above
        if _is_near(link.head, head)
        or (wanted.head.tree.role is SUBJECT and not _leads(wanted.head) and head in _subjects_of(link.head))
    ]
    for share in (link.head for link in dependent.above if link.head.word in _SHARES and link.marker in ("", "of")):
        doubts += [SLIGHT for link in share.above if link.marker == wanted.marker and _is_near(link.head, head)]
    if wanted.marker == "of" and any(link.dependent is head and link.role is MODIFIER for link in dependent.below):
        doubts.append(SERIOUS)  # "A slice of onion" and "sliced onion".
    return min(doubts, default=FAULT)


def _marker_doubt(link: Link, wanted: Link) -> float:
    marker = wanted.marker
    if link.role is OBLIQUE:
        if link.marker == marker:
            return 0.0
        if english.WEAKER_MARKERS.get(link.marker) == marker:
            return SLIGHT
        return SERIOUS if any({link.marker, marker} <= alike for alike in english.ALIKE_MARKERS) else FAULT
    if link.role is OBJECT:
        if _has_particle(link.head, marker):
            return 0.0
        if marker in english.SAID_BY_MARKER.get(link.head.word, ()):
            return SLIGHT
        return SERIOUS if _may_govern(link.head, wanted) and marker in english.GOVERNED else FAULT
    if link.role is SUBJECT:
        return SLIGHT if marker == "by" or (marker == "of" and link.head.word == "have") else FAULT
    return SLIGHT if link.role is MODIFIER and marker in ("of", "for", "with", "in", "by") else FAULT


def _may_govern(verb: Term, wanted: Link) -> bool:
    """Return whether a verb's object may be the noun that `wanted` links, as in "watches it" and "looks at it"."""
    if verb.word == wanted.head.word:
        return True
    is_alone = not any(link.role is OBJECT for link in wanted.head.below)
    return is_alone and wanted.marker == "at" and wanted.head.kind is VERB and verb.word != "be"


def _is_near(first: Term, second: Term) -> bool:
    """Return whether a phrase that hangs on one term could as well be read as hanging on the other."""
    if first is second:
        return True
    if first.kind is NOUN is second.kind and _leads(first) != _leads(second):
        subject, other = (first, second) if _leads(first) else (second, first)
        return subject in _ancestors(other)
    return (
        not _verbs_of(first).isdisjoint(_verbs_of(second)) or first in _ancestors(second) or second in _ancestors(first)
    )


def _subjects_of(term: Term) -> list[Term]:
    return [link.dependent for verb in _verbs_of(term) for link in verb.below if link.role is SUBJECT]


def _leads(term: Term) -> bool:
    return term.tree.role in (SUBJECT, OBJECT) and bool(term.hosts) and term.position < term.hosts[0].position


def _verbs_of(term: Term) -> set[Term]:
    """Return the verb of a term's clause, and the others with the same subject."""
    while term.kind is not VERB and term.hosts:
        term = term.hosts[0]
    subjects = [link.dependent for link in term.below if link.role is SUBJECT]
    return {term, *(link.head for subject in subjects for link in subject.above if link.role is SUBJECT)}


def _modifier_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float:
    if direct:
        return 0.0 if direct[0].marker in ("", "of") else SLIGHT if direct[0].marker not in english.MARKERS else FAULT
    for link in dependent.below:
        if link.dependent is head:  # "A dog barks" and "a barking dog"; but a house boat is no boat house.
            return FAULT if link.role is MODIFIER and head.kind is NOUN is dependent.kind else SLIGHT
    hosts = [link.head for link in dependent.above]
    if head.kind is not NOUN:
        return SLIGHT if not hosts or any(_is_near(host, head) for host in hosts) else FAULT
    for host in hosts:
        # The parts of a compound hang on one another in any order.
        if (host.tree.role is MODIFIER and head in _ancestors(host)) or (
            head.tree.role is MODIFIER and host in _ancestors(head)
        ):
            return 0.1
        if host.word in english.LIGHT and head in _ancestors(host):  # "A dog of large size".
            return SLIGHT
        if host.kind is VERB and dependent.kind is not NOUN and any(link.head is host for link in head.above):
            return SLIGHT
        if host in head.union and 0 < head.position - host.position < 3:  # "Old men and women".
            return SLIGHT
    return FAULT


def _clause_doubt(wanted: Link, head: Term, dependent: Term, direct: list[Link]) -> float:
    markers = {wanted.marker, *(link.marker for link in direct)}
    if markers <= {"", "that", "to", "while", "as", "with"} and (
        direct or (wanted.role is CLAUSE and wanted.marker != "to")
    ):
        return 0.0
    return SLIGHT if markers == {""} and _is_near(head, dependent) and dependent.asserted else FAULT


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
