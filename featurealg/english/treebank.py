"""A parse by another program, in the labels of Universal Dependencies or of spaCy, as one kind of tree."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from featurealg.english import constructions, words
from featurealg.english.morphology import base_form, degree
from featurealg.english.tagging import lemma_of, uses_of
from featurealg.english.tokens import Token, Tree, spelled_alike, text_of, units
from featurealg.formats.conllu import parse_sentences
from featurealg.runtime.errors import FormatError, InputError

_WORD_LINE = re.compile(r"^1\t.*\t.*\t", re.MULTILINE)
_PENN = re.compile(r"NNP?S?|VB[DGNPZ]?|JJ[RS]?|RB[RS]?|PRP\$?|W(DT|P\$?|RB)|P?DT|IN|TO|MD|CD|CC|RP|EX|POS|HYPH")
#: spaCy's name for each of UD's labels that has another. A subtype that is not here or in `_PLAIN` is not understood.
_RELATIONS = {
    **{"root": "ROOT", "obj": "dobj", "iobj": "dative", "obl": "npadvmod", "discourse": "intj", "obl:agent": "agent"},
    **{"nsubj:pass": "nsubjpass", "csubj:pass": "csubjpass", "aux:pass": "auxpass", "acl:relcl": "relcl"},
    **{"nmod:poss": "poss", "compound:prt": "prt", "det:predet": "predet", "cc:preconj": "preconj"},
    **{"obl:tmod": "npadvmod", "obl:npmod": "npadvmod", "obl:unmarked": "npadvmod", "flat:name": "flat"},
}
_TAGS = {
    **{"NOUN": "NN", "PROPN": "NNP", "VERB": "VB", "AUX": "VB", "ADJ": "JJ", "ADV": "RB", "PRON": "PRP"},
    **{"DET": "DT", "ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "NUM": "CD", "PART": "RB", "PUNCT": ".", "SYM": "."},
}
# With no tags at all, a word's relation says what it is.
_TAGS_BY_RELATION = {
    **dict.fromkeys(("ROOT", "ccomp", "xcomp", "advcl", "relcl", "acl", "aux", "auxpass", "cop"), "VB"),
    **dict.fromkeys(("case", "prep", "mark"), "IN"),
    **{"amod": "JJ", "acomp": "JJ", "advmod": "RB", "nummod": "CD", "det": "DT", "punct": "."},
}
_ATTRIBUTES = ["ORTH", "TAG", "DEP", "LEMMA", "POS", "MORPH", "SPACY", "HEAD"]
_COMPLETED = ("NN", "VB", "JJ")
#: What belongs to a noun's own phrase when that is a predicate. The rest belongs to its clause.
_NOMINAL = ("det", "predet", "amod", "compound", "flat", "poss", "nummod", "case", "nmod", "relcl", "acl", "appos")


class Word(NamedTuple):
    """A word as a parser gives it. Any of its texts may be empty, and its head counts from 0."""

    text: str
    is_spaced: bool
    tag: str
    head: int
    relation: str
    lemma: str = ""
    universal_tag: str = ""
    features: str = ""


def is_conllu(text: str) -> bool:
    return "\t" in text and bool(_WORD_LINE.search(text))


def conllu_words(text: str) -> list[list[Word]]:
    """Return the words of each sentence of CoNLL-U."""
    sentences = []
    for sentence in parse_sentences(enumerate(text.split("\n"), 1), "the parse", warn_if_cut=False):
        found = []
        for word in sentence:
            if word.head is None or word.relation == "_":
                raise FormatError(
                    f"its CoNLL-U has no head or relation on line {word.line}. Parse it, or give its text."
                )
            is_spaced, lemma = "SpaceAfter=No" not in word.misc, word.lemma.strip("_")
            found.append(
                Word(word.form, is_spaced, word.own_tag, word.head - 1, word.relation, lemma, word.tag, word.features)
            )
        sentences.append(found)
    return sentences


def doc_words(doc: Any) -> list[list[Word]]:
    """Return the words of each sentence of a spaCy Doc or Span, without white space."""
    doc = doc.as_doc() if hasattr(doc, "as_doc") else doc
    if len(doc) and not doc.has_annotation("DEP"):
        raise InputError("the Doc has no parse. Give its text.")
    # Reading the attributes token by token takes several times as long.
    table, strings = doc.to_array(_ATTRIBUTES).reshape(-1, len(_ATTRIBUTES)), doc.vocab.strings
    rows, steps = table.tolist(), table[:, -1].astype("int64").tolist()
    sentences = []
    for sentence in doc.sents if len(doc) else ():
        kept = [at for at in range(sentence.start, sentence.end) if not strings[rows[at][0]].isspace()]
        places = {old: new for new, old in enumerate(kept)}
        found = []
        for at in kept:
            text, tag, relation, lemma, universal_tag, features = map(strings.__getitem__, rows[at][:6])
            head = at + steps[at]
            if head not in places:
                head = next((above.i for above in doc[at].ancestors if above.i in places), at)
            is_spaced, place = bool(rows[at][6]) or at + 1 not in places, -1 if head == at else places[head]
            found.append(Word(text, is_spaced, tag, place, relation.lower(), lemma, universal_tag, features))
        sentences += [found] if found else []
    return sentences


def tree_of(given: Sequence[Word]) -> Tree:
    """Return the tree of a parse."""
    tokens = spelled_alike([(word.text, word.is_spaced) for word in given])
    tokens = [_annotated(token, word) for token, word in zip(tokens, given, strict=True)]
    for mend in (_with_name_last, _raise_copula, _raise_preposition, _with_conjunction_first):
        for at in range(len(tokens)):
            mend(tokens, at)
    tokens = _merged(tokens, _hyphenated(tokens))
    return Tree(_merged(tokens, list(units(tokens))))


def _annotated(token: Token, given: Word) -> Token:
    word, tag = token.word, given.tag
    relation = _RELATIONS.get(given.relation, given.relation)
    if not _PENN.fullmatch(tag):
        tag = _TAGS.get(given.universal_tag) or _TAGS_BY_RELATION.get(relation, "NN")
        tag = _inflected(word, tag, relation, given) if tag in _COMPLETED else tag
    elif tag in ("JJ", "RB") and "Degree=" in given.features and "Degree=Pos" not in given.features:
        tag = _inflected(word, "JJ", relation, given)
    if (
        word in constructions.RELATIVES
        and relation not in ("det", "mark")
        and (word != "that" or "Rel" in given.features)
    ):
        tag = "WDT"
    return token.parsed(lemma_of(word, tag), tag, relation, given.head)


def _inflected(word: str, tag: str, relation: str, given: Word) -> str:
    """Return the Penn tag of a word that has only a universal one."""
    features, lemma = given.features, given.lemma.lower()
    if tag == "JJ":
        graded = (degree(word) or ("", ""))[1]
        return (
            "JJR" if "=Cmp" in features or graded == "comparative" else "JJS" if "=Sup" in features or graded else tag
        )
    if tag == "NN":
        is_plural = "Number=Plur" in features or (
            "Number=" not in features and lemma != word and _only(word, "NNS", "NN")
        )
        return "NNS" if is_plural else tag
    if word in words.MODALS:
        return "MD"
    if word in words.BE:
        return next(iter(uses_of(word, False)))
    if (lemma or base_form(word, "v")) == word and "Tense=Past" not in features:
        return "VB"
    if word.endswith(("ing", "s")):
        return "VBZ" if word.endswith("s") else "VBG"
    return "VBN" if relation in ("acl", "amod") or "VerbForm=Part" in features else "VBD"


def _only(word: str, tag: str, other: str) -> bool:
    return tag in uses_of(word, False) and other not in uses_of(word, False)


def _hang(tokens: list[Token], at: int, head: int, relation: str | None = None) -> None:
    tokens[at] = tokens[at]._replace(head=head, relation=relation or tokens[at].relation)


def _dependents(tokens: list[Token], head: int) -> list[int]:
    return [at for at, token in enumerate(tokens) if token.head == head]


def _with_name_last(tokens: list[Token], at: int) -> None:
    """UD hangs a name on its first word, and spaCy on its last."""
    first = tokens[at].head
    if tokens[at].relation == "flat" and 0 <= first < at:
        for other in _dependents(tokens, first):
            _hang(tokens, other, at)
        _hang(tokens, at, tokens[first].head, tokens[first].relation)
        _hang(tokens, first, at, "compound")


def _raise_copula(tokens: list[Token], at: int) -> None:
    """UD hangs "is" on its predicate, and spaCy the predicate on "is"."""
    place = tokens[at].head
    if (
        tokens[at].relation != "cop"
        or place < 0
        or any(t.relation == "nsubj:outer" and t.head == place for t in tokens)
    ):
        return
    predicate, is_adjective = tokens[place], tokens[place].tag[0] in "JR"
    clauses = {token.head for token in tokens if token.relation in ("cop", "nsubj", "aux", "auxpass")}
    for other in _dependents(tokens, place):
        token = tokens[other]
        if token.relation == "conj":
            is_own = other not in clauses and not token.tag.startswith("VB")
        elif is_adjective:
            is_degree = (
                token.relation in ("advmod", "npadvmod") and other == place - 1 and token.word not in ("not", "never")
            )
            is_own = other > at and (
                is_degree or (other > place and token.relation in ("npadvmod", "xcomp", "ccomp", "agent"))
            )
        else:
            is_own = other > at and token.relation in _NOMINAL
        if not is_own:
            _hang(tokens, other, at)
    _hang(tokens, at, predicate.head, predicate.relation)
    _hang(tokens, place, at, "acomp" if predicate.tag[0] == "J" else "advmod" if is_adjective else "attr")


def _raise_preposition(tokens: list[Token], at: int) -> None:
    """UD hangs a preposition on its noun, and spaCy the noun on its preposition."""
    place = tokens[at].head
    is_gerund = tokens[at].relation == "mark" and place >= 0 and tokens[place].tag == "VBG" and tokens[at].word != "to"
    if is_gerund and not any(tokens[other].relation in ("aux", "nsubj") for other in _dependents(tokens, place)):
        _hang(tokens, at, tokens[place].head, "prep")
        _hang(tokens, place, at, "pcomp")
    # A preposition after its noun is stranded. It stays, and is not understood.
    if tokens[at].relation != "case" or place < at:
        return
    noun = tokens[place]
    if noun.relation == "pobj":  # The second word of "out of".
        _hang(tokens, at, noun.head, "prep")
    elif noun.relation == "conj" and tokens[noun.head].relation == "pobj":
        _hang(tokens, at, tokens[noun.head].head, "conj")
    else:
        is_passive = any(tokens[other].relation == "auxpass" for other in _dependents(tokens, noun.head))
        is_agent = noun.relation == "agent" or (tokens[at].word == "by" and is_passive)
        _hang(tokens, at, noun.head, "agent" if is_agent else "prep")
    for other in _dependents(tokens, place):
        if other < at:
            _hang(tokens, other, at)
    _hang(tokens, place, at, "pobj")


def _with_conjunction_first(tokens: list[Token], at: int) -> None:
    """UD hangs "or" on the conjunct after it, and spaCy on the one before."""
    conjunct = tokens[at].head
    if tokens[at].relation != "cc" or conjunct < at:
        return
    if tokens[conjunct].relation != "conj" and (above := tokens[conjunct].head) >= 0 and tokens[above].lemma == "be":
        conjunct = above
    if tokens[conjunct].relation == "conj" and tokens[conjunct].head >= 0:
        _hang(tokens, at, tokens[conjunct].head)


def _hyphenated(tokens: list[Token]) -> list[tuple[int, int, Token]]:
    spans, start = [], 0
    while start < len(tokens):
        end = start + 1
        while end + 1 < len(tokens) and tokens[end].word == "-" and tokens[end + 1].word[0].isalnum():
            if tokens[end].tag != "HYPH" and (tokens[end - 1].is_spaced or tokens[end].is_spaced):
                break
            end += 2
        word = "".join(token.word for token in tokens[start:end])
        spans.append((start, end, Token(text_of(tokens[start:end]), word, tokens[end - 1].is_spaced)))
        start = end
    return spans


def _merged(tokens: list[Token], spans: list[tuple[int, int, Token]]) -> list[Token]:
    """Return a parse in which each span is one token, in the place of its highest word."""
    if len(spans) == len(tokens) and not any(token.quantity for _, _, token in spans):
        return tokens
    place = {-1: -1} | {old: new for new, (start, end, _) in enumerate(spans) for old in range(start, end)}
    merged = []
    for start, end, token in spans:
        top = tokens[start if end == start + 1 else min(range(start, end), key=lambda at: _depth(tokens, at))]
        lemma = top.lemma if end == start + 1 else token.word if " " in token.word else lemma_of(token.word, top.tag)
        tag = "CD" if token.quantity else top.tag
        merged.append(token.parsed(lemma, tag, top.relation, place[top.head]))
    for at, token in enumerate(merged):
        if token.word.endswith(" of") and token.word in constructions.DETERMINERS:
            _under_its_noun(merged, at)
    return merged


def _under_its_noun(tokens: list[Token], at: int) -> None:
    """In "a lot of dogs", the dogs are the head."""
    below = _dependents(tokens, at)
    if noun := next((other for other in below if tokens[other].relation == "pobj"), 0):
        for other in below:
            _hang(tokens, other, noun)
        _hang(tokens, noun, tokens[at].head, tokens[at].relation)
        _hang(tokens, at, noun, "predet")


def _depth(tokens: list[Token], at: int) -> int:
    depth = 0
    while (at := tokens[at].head) >= 0:
        depth += 1
    return depth
