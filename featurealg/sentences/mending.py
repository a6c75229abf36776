"""Attachments that a parser gets wrong in known ways, set right by rules of English."""

from collections.abc import Callable

from featurealg.sentences import english
from featurealg.sentences.morphology import base
from featurealg.sentences.tree import Token

_SUBJECTS = ("nsubj", "nsubjpass")
_CLAUSES = ("relcl", "acl")
_FINITE = ("VBZ", "VBP", "VBD")


def mended(given: list[Token]) -> list[Token]:
    """Return a parse with its known faults mended."""
    tokens = list(given)
    for at, token in enumerate(given):
        for mend in _BY_RELATION.get(token.relation, ()):
            if tokens[at].relation == token.relation:  # An earlier rule may have moved the word.
                mend(tokens, at)
        if token.tag in _BY_TAG:
            _BY_TAG[token.tag](tokens, at)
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


def _listed_subject(tokens: list[Token], at: int) -> None:
    """In "a man, a woman and a girl walk", the woman is a conjunct of the man."""
    verb = tokens[at].head
    if tokens[at + 1 : at + 2] and tokens[at + 1].text == ",":
        for second in range(at + 2, verb):
            if (tokens[second].head, tokens[second].relation) in ((verb, "nsubj"), (at, "appos")) and _below(
                tokens, second, "cc"
            ):
                return _hang(tokens, second, at, "conj")


def _below(tokens: list[Token], head: int, *relations: str) -> list[int]:
    return [at for at, token in enumerate(tokens) if token.head == head and token.relation in relations]


def _apposition(tokens: list[Token], at: int) -> None:
    """Another name for a noun is set off from it."""
    if not any(token.text in ",(" for token in tokens[tokens[at].head : at]):
        tokens[at] = tokens[at]._replace(relation="npadvmod")


def _passive_adjective(tokens: list[Token], by: int) -> None:
    """In "is being drunk by a cat", "drunk" has an agent, and so is a verb."""
    at = tokens[by].head
    if at < 0 or tokens[at].tag != "JJ" or (lemma := base(tokens[at].lemma, "verb")) == tokens[at].lemma:
        return
    tokens[at] = tokens[at]._replace(tag="VBN", lemma=lemma)
    if tokens[at].relation == "acomp" and tokens[tokens[at].head].lemma == "be":
        _promote(tokens, at, "auxpass", range(len(tokens)))


def _promote(tokens: list[Token], at: int, relation: str, places: range) -> None:
    """Give a word the place of its head, with the dependents among `places`, and hang the head on it."""
    head = tokens[at].head
    tokens[at] = tokens[at]._replace(head=tokens[head].head, relation=tokens[head].relation)
    for other in places:
        if tokens[other].head == head and other != at:
            tokens[other] = tokens[other]._replace(head=at)
    tokens[head] = tokens[head]._replace(head=at, relation=relation)


def _participle_as_noun(tokens: list[Token], at: int) -> None:
    """In "holds a box made of wood", the box is what is held."""
    if at and tokens[at].relation in ("dobj", "pobj", "attr") and tokens[at - 1][2:] == ("NN", "compound", at):
        _promote(tokens, at - 1, "acl", range(at))


def _small_clause(tokens: list[Token], at: int) -> None:
    """Who sees a dog running sees a dog."""
    verb, subjects = tokens[at].head, _below(tokens, at, "nsubj")
    if not subjects or not 0 <= verb < subjects[0] or tokens[verb].lemma not in english.MEETINGS:
        return
    is_participle = tokens[at].tag == "VBG" or (tokens[at].tag == "VBN" and _below(tokens, at, "agent"))
    if is_participle and not _below(tokens, at, "aux", "auxpass", "mark"):
        _hang(tokens, subjects[0], verb, "dobj")
        _hang(tokens, at, subjects[0], "acl")


def _inverted_condition(tokens: list[Token], at: int) -> None:
    """Outside a question, "had she left" is "if she had left"."""
    verb = tokens[at].head
    if tokens[at].text.lower() not in english.INVERTED or tokens[-1].text == "?" or verb < 0:
        return
    is_inverted = any(at < subject < verb for subject in _below(tokens, verb, *_SUBJECTS, "expl"))
    if is_inverted and not any(
        token.lemma in english.NEGATIVE or token.lemma in ("only", "so") for token in tokens[:at][:1]
    ):
        tokens[at] = tokens[at]._replace(lemma="if", relation="mark")
        if tokens[verb].head < 0 and (main := [other for other in _below(tokens, verb, "ccomp") if other < at]):
            _promote(tokens, main[0], "advcl", range(at))
        elif tokens[verb].head >= 0 and tokens[verb].relation != "conj":
            tokens[verb] = tokens[verb]._replace(relation="advcl")


def _as_long_as(tokens: list[Token], at: int) -> None:
    """Before a clause, "as long as" is "if"."""
    *before, last = ["", *(token.lemma for token in tokens[max(at - 3, 0) : at + 1])]
    if last == "as" and before[-2:] in (["as", "long"], ["so", "long"]) and before[-3] not in ("for", "be"):
        tokens[at] = tokens[at]._replace(lemma="if")
        for silent in (at - 2, at - 1):
            tokens[silent] = tokens[silent]._replace(relation="case")


def _swallowed_verb(tokens: list[Token], at: int) -> None:
    """In "a girl with red hair is smiling" and "there is no girl with red hair smiling", the hair does not smile."""
    preposition, subjects = tokens[at].head, _below(tokens, at, "nsubj")
    root = next((place for place, token in enumerate(tokens) if token.head < 0), at)
    if not subjects or not root < preposition or tokens[preposition].lemma not in ("with", "in", "on"):
        return
    if tokens[root].tag[0] == "N" and _below(tokens, at, "aux"):
        tokens[at] = tokens[at]._replace(head=-1, relation="ROOT")
        _hang(tokens, root, at, "nsubj")
    elif _below(tokens, root, "expl") and all(token.tag != "VBG" for token in tokens[:at]):
        _hang(tokens, at, next(iter(_below(tokens, root, "attr")), root), "acl")
    else:
        return
    _hang(tokens, subjects[0], preposition, "pobj")


def _swallowed_by_relative(tokens: list[Token], at: int) -> None:
    """In "a pilot that is helping a nurse is leaving", it is the pilot who leaves."""
    relative = tokens[at].head
    noun = tokens[relative].head if relative >= 0 else -1
    if noun < 0 or tokens[noun].head >= 0 or tokens[noun].tag[0] != "N" or tokens[relative].relation not in _CLAUSES:
        return
    if any(tokens[aux].tag in _FINITE for aux in _below(tokens, at, "aux")) and not _below(tokens, at, "mark"):
        for subject in _below(tokens, at, "nsubj"):
            _hang(tokens, subject, relative, "dobj")
        for that in _below(tokens, relative, "mark"):
            tokens[that] = tokens[that]._replace(tag="WDT", relation="dobj")
        tokens[at] = tokens[at]._replace(head=-1, relation="ROOT")
        _hang(tokens, noun, at, "nsubj")


def _imagined(tokens: list[Token], at: int) -> None:
    """Who imagines a dog running imagines that it runs."""
    noun = tokens[at].head
    if tokens[at].tag == "VBG" and noun >= 0 and tokens[noun].relation == "dobj":
        verb = tokens[noun].head
        if verb >= 0 and tokens[verb].lemma in english.IMAGININGS:
            _hang(tokens, at, verb, "ccomp")
            _hang(tokens, noun, at, "nsubj")


_BY_RELATION: dict[str, list[Callable[[list[Token], int], None]]] = {
    "acl": [_imagined],
    "agent": [_passive_adjective],
    "appos": [_apposition],
    "aux": [_inverted_condition],
    "cc": [_second_subject],
    "ccomp": [_swallowed_by_relative, _small_clause],
    "conj": [_conjoined_participle],
    "expl": [_existential_participle],
    "mark": [_as_long_as],
    "npadvmod": [_missing_subject],
    "nsubj": [_listed_subject],
    "pcomp": [_swallowed_verb],
    "xcomp": [_swallowed_by_relative],
}
_BY_TAG = {"WDT": _that, "IN": _that, "VBN": _participle_as_noun}
