"""A sentence in CoNLL-U, with the labels of Universal Dependencies or of spaCy, as tokens with spaCy's."""

import re

from featurealg.corpus.tokens import lemmatizer
from featurealg.formats.conllu import Word, parse_sentences
from featurealg.runtime.errors import FormatError
from featurealg.sentences.tree import Token

_WORD_LINE = re.compile(r"^1\t.*\t.*\t", re.MULTILINE)
_RELATIONS = {
    "root": "ROOT",
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "csubj:pass": "csubjpass",
    "aux:pass": "auxpass",
    "acl:relcl": "relcl",
    "nmod:poss": "poss",
    "compound:prt": "prt",
    "det:predet": "predet",
    "cc:preconj": "preconj",
    "obl": "npadvmod",
    "flat": "compound",
    "discourse": "intj",
}
_TAGS = {
    **{"NOUN": "NN", "PROPN": "NNP", "VERB": "VB", "AUX": "VB", "ADJ": "JJ", "ADV": "RB", "PRON": "PRP"},
    **{"DET": "DT", "ADP": "IN", "SCONJ": "IN", "CCONJ": "CC", "NUM": "CD", "PART": "RB", "PUNCT": "."},
}
# With no tags at all, a word's relation says what it is.
_TAGS_BY_RELATION = {
    **dict.fromkeys(("ROOT", "ccomp", "xcomp", "advcl", "relcl", "acl", "aux", "auxpass", "cop"), "VB"),
    **dict.fromkeys(("case", "prep", "agent", "mark"), "IN"),
    **{"amod": "JJ", "acomp": "JJ", "advmod": "RB", "nummod": "CD", "det": "DT"},
}
_PENN = re.compile(r"(NNP?S?|VB[DGNPZ]?|JJ[RS]?|RB[RS]?|PRP\$?|W(DT|P\$?|RB)|P?DT|IN|TO|MD|CD|CC|RP|EX|POS)")
# What belongs to the clause of a predicate with "be", and not to the predicate's own phrase.
_CLAUSAL = ("nsubj", "csubj", "expl", "aux", "mark", "advcl", "punct", "cc", "parataxis", "ccomp")


def is_conllu(text: str) -> bool:
    return "\t" in text and bool(_WORD_LINE.search(text))


def read_conllu(text: str) -> list[Token]:
    """Return the tokens of one sentence."""
    sentences = list(parse_sentences(enumerate(text.split("\n"), 1), "the parse", warn_if_cut=False))
    if len(sentences) != 1:
        raise FormatError(f"it holds {len(sentences)} sentences of CoNLL-U. Give one.")
    tokens = [_token(word) for word in sentences[0]]
    for at in range(len(tokens)):
        _raise_copula(tokens, at)
    for at in range(len(tokens)):
        _raise_preposition(tokens, at)
    return [_with_conjunction_first(tokens, at) for at in range(len(tokens))]


def _token(word: Word) -> Token:
    if word.head is None or word.relation == "_":
        raise FormatError(f"its CoNLL-U has no head or no relation on line {word.line}. Parse it, or give its text.")
    text, label, tag = word.form, word.relation, word.own_tag
    plain = label.partition(":")[0]
    relation = _RELATIONS.get(label) or _RELATIONS.get(plain, plain)
    lemma = lemmatizer("en")(text.lower()) if word.lemma == "_" else word.lemma.lower()
    if not _PENN.fullmatch(tag):
        tag = _TAGS.get(word.tag) or _TAGS_BY_RELATION.get(relation, "NN")
        if tag == "VB" and relation in ("acl", "conj") and lemma != text.lower() and not text.endswith("s"):
            tag = "VBG" if text.endswith("ing") else "VBN"
        elif lemma in ("who", "whom", "which", "whose") or (lemma == "that" and relation not in ("det", "mark")):
            tag = "WP"
    return Token(text, lemma, tag, "obl:agent" if label == "obl:agent" else relation, word.head - 1)


def _raise_copula(tokens: list[Token], at: int) -> None:
    """UD hangs "is" on its predicate, and spaCy the predicate on "is"."""
    copula = tokens[at]
    if copula.relation != "cop" or copula.head < 0:
        return
    place, predicate = copula.head, tokens[copula.head]
    clauses = {token.head for token in tokens if token.relation in ("cop", "nsubj", "aux", "auxpass")}
    for other, token in enumerate(tokens):
        is_clause = token.relation == "conj" and (other in clauses or token.tag.startswith("VB"))
        is_outside = token.relation in _CLAUSAL or token.lemma in ("not", "never") or other < at or is_clause
        if token.head == place and is_outside:
            tokens[other] = token._replace(head=at)
    tokens[at] = copula._replace(relation=predicate.relation, head=predicate.head)
    tokens[place] = predicate._replace(relation="acomp" if predicate.tag[0] in "JR" else "attr", head=at)


def _raise_preposition(tokens: list[Token], at: int) -> None:
    """UD hangs a preposition on its noun, and spaCy the noun on its preposition."""
    marker = tokens[at]
    if marker.relation != "case" or not 0 <= marker.head != at or marker.head < at:
        return
    place, noun = marker.head, tokens[marker.head]
    if noun.relation == "pobj":  # The second word of "out of".
        tokens[at] = marker._replace(relation="prep", head=noun.head)
    elif noun.relation == "conj" and tokens[noun.head].relation == "pobj":
        tokens[at] = marker._replace(relation="conj", head=tokens[noun.head].head)
    else:
        tokens[at] = marker._replace(relation="agent" if noun.relation == "obl:agent" else "prep", head=noun.head)
    last = max((other for other, t in enumerate(tokens) if t.head == at and t.relation == "fixed"), default=at)
    if last != at:
        tokens[last] = tokens[last]._replace(relation="prep")
    tokens[place] = noun._replace(relation="pobj", head=last)


def _with_conjunction_first(tokens: list[Token], at: int) -> Token:
    """UD hangs "or" on the conjunct after it, and spaCy on the one before."""
    token = tokens[at]
    if token.relation != "cc" or token.head < at:
        return token
    conjunct = tokens[token.head]
    while conjunct.relation != "conj" and conjunct.head >= 0:
        conjunct = tokens[conjunct.head]
    return token._replace(head=conjunct.head) if conjunct.head >= 0 else token
