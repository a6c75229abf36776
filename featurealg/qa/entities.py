"""The phrases of a sentence that are of the type that a question asks for."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from featurealg.english.words import word_set
from featurealg.qa.asking import Asked
from featurealg.qa.components import Sentence
from featurealg.qa.lexicon import Lexicon
from featurealg.qa.questions import Entity

FINE, COARSE = 1.0, 0.5
# The kinds are those of TrecQA (BBN's) and of spaCy (OntoNotes'), and those that `_entities` adds.
_COARSE_KINDS = {
    "HUM": word_set("PERSON ORGANIZATION ORG NAME"),
    "LOC": word_set("GPE LOCATION LOC FAC NATIONALITY NORP PLACE"),
    "NUM": word_set("DATE TIME CARDINAL ORDINAL MONEY PERCENT QUANTITY NUMBER YEAR"),
    "ENTY": word_set(
        "PRODUCT WORK_OF_ART EVENT LAW LANGUAGE SUBSTANCE DISEASE ANIMAL PLANT GAME NATIONALITY NORP NAME"
    ),
    "ABBR": word_set("ORGANIZATION ORG NAME"),
    "DESC": word_set(""),
}
_FINE_KINDS = {
    label: word_set(kinds)
    for labels, kinds in {
        "HUM:ind": "PERSON",
        "HUM:gr ABBR:exp": "ORGANIZATION ORG",
        "ABBR:abb": "ACRONYM",
        "HUM:title HUM:desc": "PER_DESC",
        "LOC:city LOC:state": "GPE",
        "LOC:country": "GPE NATIONALITY NORP",
        "LOC:mount": "LOCATION LOC",
        "LOC:other": "GPE LOCATION LOC FAC",
        "NUM:date": "YEAR",
        "NUM:count NUM:code": "CARDINAL",
        "NUM:money": "MONEY",
        "NUM:perc": "PERCENT",
        "NUM:ord": "ORDINAL",
        "NUM:period": "DURATION",
        "NUM:dist NUM:speed NUM:temp NUM:volsize NUM:weight": "QUANTITY",
        "NUM:other": "CARDINAL QUANTITY PERCENT",
        "ENTY:animal": "ANIMAL",
        "ENTY:plant": "PLANT",
        "ENTY:cremat": "WORK_OF_ART",
        "ENTY:dismed": "DISEASE",
        "ENTY:event": "EVENT",
        "ENTY:food ENTY:substance": "SUBSTANCE",
        "ENTY:lang": "LANGUAGE",
        "ENTY:product ENTY:veh": "PRODUCT",
        "ENTY:religion": "NATIONALITY NORP",
        "ENTY:sport": "GAME",
    }.items()
    for label in labels.split()
}
_DATE = re.compile(
    r"\b(?:1\d|20)\d\ds?\b|(?:\d|th|st|nd|rd)\W+centur|\b(?:B\.?C|A\.?D|ago)\b"
    r"|\b(?:Jan(?:uary)?|Feb(?:ruary)?|March|April|May|June|July|Aug(?:ust)?|(?:Sept|Nov|Dec)(?:ember)?|Oct(?:ober)?)\b"
)
_DURATION = re.compile(r"(?:second|minute|hour|day|week|month|year|decade)s\b|-(?:day|week|month|year)|^\d\d?$")
_LASTING = re.compile(r"\w+-(?:hour|day|week|month|year)")
_QUOTES = word_set("`` '' \" “ ”")
_LONGEST_TITLE = 8


class Answer(NamedTuple):
    """Words that could be the answer. `fit` is FINE or COARSE, by the class of the question's type that they match."""

    start: int
    stop: int
    fit: float
    lemmas: frozenset[str]


def possible_answers(sentence: Sentence, question: Asked, lexicon: Lexicon) -> list[Answer]:
    """Return the entities of the wanted type, and the kinds of the focus noun, that the question does not name."""
    wanted, asked, noun = question.wanted, question.lemmas, question.focus[0].lemma if question.focus else ""
    fine, coarse = _FINE_KINDS.get(wanted.fine, ()), _COARSE_KINDS[wanted.coarse]
    spans = [(e.start, e.stop, FINE if e.kind in fine else COARSE * (e.kind in coarse)) for e in _entities(sentence)]
    if noun and wanted.coarse != "NUM":
        for at, terms in enumerate(sentence.terms):
            if sentence.parse.tags[at][:1] in "NJ" and any(noun in lexicon.kinds(term.lemma) for term in terms):
                spans.append((at, at + 1, FINE))
        # A name beside the focus noun says which one it is, as in "the submarine Kursk".
        beside = (at + step for at in sentence.places.get(noun, ()) for step in (-1, 1))
        tags = sentence.parse.tags
        spans += [(at, at + 1, FINE) for at in beside if 0 < at < len(tags) and tags[at].startswith("NNP")]
    answers = []
    for start, stop, fit in spans:
        lemmas = frozenset(term.lemma for terms in sentence.terms[start:stop] for term in terms)
        # "Richard Nixon" is no answer to a question about Nixon, but "120 seats" is one to "how many seats".
        if fit and lemmas - asked and (wanted.coarse in ("NUM", "ABBR") or not (lemmas - {noun}) & asked):
            answers.append(Answer(start, stop, fit, lemmas - asked))
    return answers


def _entities(sentence: Sentence) -> Iterator[Entity]:
    """Yield the parse's entities, with dates told from durations, and the names and numbers that it missed."""
    tokens, tags, _, _, entities = sentence.parse
    covered: set[int] = set()
    for entity in entities:
        yield entity
        covered.update(range(entity.start, entity.stop))
        if entity.kind in ("DATE", "TIME", "CARDINAL"):
            text = " ".join(tokens[entity.start : entity.stop])
            if _DATE.search(text):
                yield entity._replace(kind="YEAR")
            elif entity.kind != "CARDINAL" and _DURATION.search(text):
                yield entity._replace(kind="DURATION")
    quotes = [at for at, token in enumerate(tokens) if token in _QUOTES]
    for start, stop in itertools.pairwise(quotes):
        inside = [token for token in tokens[start + 1 : stop] if token.isalpha()]
        if 0 < len(inside) <= _LONGEST_TITLE and inside[0].istitle() and inside[-1].istitle():
            yield Entity(start + 1, stop, "WORK_OF_ART")
    for at, tag in enumerate(tags):
        if _LASTING.fullmatch(tokens[at]):
            yield Entity(at, at + 1, "DURATION")
        if len(tokens[at]) > 1 and tokens[at].isupper():
            yield Entity(at, at + 1, "ACRONYM")
        if at not in covered and tag == "CD":
            yield Entity(at, at + 1, "YEAR" if _DATE.search(tokens[at]) else "NUMBER")
        elif tag.startswith("NNP") and at not in covered:
            yield Entity(at, at + 1, "NAME")
        if tag.startswith("NNP") and at and tokens[at - 1] in ("in", "at", "near") and not _DATE.match(tokens[at]):
            yield Entity(at, at + 1, "PLACE")
