"""Attachments that a parser gets wrong in known ways, set right by rules of English."""

from featurealg.sentences import english
from featurealg.sentences.tree import Token

_SUBJECTS = ("nsubj", "nsubjpass")
_FINITE = ("VBZ", "VBP", "VBD")


def mended(given: list[Token]) -> list[Token]:
    """Return a parse with its known faults mended."""
    tokens = list(given)
    for at, token in enumerate(given):
        if mend := _BY_RELATION.get(token.relation) or _BY_TAG.get(token.tag):
            mend(tokens, at)
    return tokens


def _hang(tokens: list[Token], at: int, head: int, relation: str) -> None:
    above = head
    while above >= 0 and above != at:
        above = tokens[above].head
    if above != at:  # A word cannot hang on one of its own dependents.
        tokens[at] = tokens[at]._replace(head=head, relation=relation)


def _second_subject(tokens: list[Token], at: int) -> None:
    """In "the judge or the nurse waited", the nurse is a conjunct of the judge."""
    first = tokens[at].head
    if first < 0 or tokens[first].relation not in _SUBJECTS:
        return
    verb = tokens[first].head
    for second in range(at + 1, verb):
        if tokens[second].head == verb and tokens[second].relation in (*_SUBJECTS, "compound"):
            _hang(tokens, second, first, "conj")


def _existential_participle(tokens: list[Token], there: int) -> None:
    """In "there is no man in a hat singing", the man is what there is, and he sings."""
    verb = tokens[there].head
    for at in range(there + 1, len(tokens)):
        if tokens[at].relation in ("nsubj", "npadvmod") and _is_participle_under(tokens[tokens[at].head], verb):
            _hang(tokens, at, verb, "attr")
        if tokens[at].head == verb and tokens[at].relation in ("attr", "nsubj"):
            break
    else:
        return
    for later in range(at + 1, len(tokens)):
        if tokens[later].tag in _FINITE and tokens[later].relation != "relcl":
            return
        if tokens[later].tag == "VBG" and tokens[later].relation in ("acl", "advcl", "xcomp", "ccomp", "dep"):
            return _hang(tokens, later, at, "acl")


def _is_participle_under(token: Token, verb: int) -> bool:
    return (token.tag, token.relation, token.head) == ("VBG", "ccomp", verb)


def _conjoined_participle(tokens: list[Token], at: int) -> None:
    """In "is playing a flute that is old and singing", singing goes with playing."""
    token = tokens[at]
    if token.tag != "VBG" or token.head < 0 or tokens[token.head].tag == "VBG":
        return
    if not any(other.head == at and other.relation in (*_SUBJECTS, "expl") for other in tokens):
        earlier = [place for place in range(at) if tokens[place].tag == "VBG" and tokens[place].relation != "amod"]
        if earlier and tokens[earlier[-1]].relation not in ("auxpass", "compound"):
            _hang(tokens, at, earlier[-1], "conj")


def _that(tokens: list[Token], at: int) -> None:
    """Before a subject, "that" is an object; but in "the rumor that she danced", nobody danced a rumor."""
    token = tokens[at]
    if not at or token.lemma != "that" or token.head < at or token.relation == "det":
        return
    if any(other.head == token.head and other.relation in _SUBJECTS for other in tokens[at + 1 :]):
        if tokens[at - 1].lemma in english.REPORTS:
            tokens[at] = token._replace(tag="IN", relation="mark")
            _hang(tokens, token.head, at - 1, "acl")
        elif token.relation == "nsubj":
            tokens[at] = token._replace(relation="dobj")


def _missing_subject(tokens: list[Token], at: int) -> None:
    """The noun before a verb that has no subject is its subject."""
    verb = tokens[at].head
    if verb > at and tokens[verb].tag[0] == "V" and tokens[at].tag[0] == "N":
        relations = {other.relation for other in tokens if other.head == verb}
        if relations.isdisjoint((*_SUBJECTS, "expl")) and tokens[verb].relation != "amod":
            _hang(tokens, at, verb, "nsubjpass" if "auxpass" in relations else "nsubj")


_BY_RELATION = {
    "cc": _second_subject,
    "npadvmod": _missing_subject,
    "expl": _existential_participle,
    "conj": _conjoined_participle,
}
_BY_TAG = {"WDT": _that, "IN": _that}
