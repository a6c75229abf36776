"""Base forms, by the tables of spaCy's model. Each word is looked up once, where its lemmatizer works on each token."""

import functools
from typing import NamedTuple

from featurealg.english.spacy_model import pipeline

_INFLECTED = {
    **dict.fromkeys(("NNS", "NNPS"), "noun"),
    **dict.fromkeys(("VBZ", "VBD", "VBG", "VBN", "VBP"), "verb"),
}


class _Tables(NamedTuple):
    known: frozenset[str]
    exceptions: dict[str, list[str]]
    #: Each suffix, and what takes its place.
    rules: list[list[str]]


@functools.cache
def _tables(pos: str) -> _Tables:
    lookups = pipeline().get_pipe("lemmatizer").lookups
    index, exceptions, rules = (lookups.get_table(f"lemma_{name}")[pos] for name in ("index", "exc", "rules"))
    return _Tables(frozenset(index), exceptions, rules)


def lemma_of(text: str, tag: str) -> str:
    return base(text.lower(), _INFLECTED[tag]) if tag in _INFLECTED else text.lower()


def is_known(word: str, pos: str) -> bool:
    """Return whether a word is the base form of a "noun", a "verb" or an "adj"."""
    return word in _tables(pos).known


@functools.lru_cache(2**16)
def base(word: str, pos: str) -> str:
    """Return the base form of an inflected "noun" or "verb"."""
    known, exceptions, rules = _tables(pos)
    if word in exceptions:
        return exceptions[word][0]
    if pos == "verb" and word.endswith("ing") and word[:-3] in known and not _doubles(word[:-3]):
        return word[:-3]  # "Singing" is not from "singe", though "hoping" is from "hope".
    bases = [word.removesuffix(suffix) + ending for suffix, ending in rules if word.endswith(suffix)]
    if word.endswith("ss"):
        return word
    unknown = word if word in known or not word.endswith("s") else word[:-1]
    return next((form for form in bases if form in known), unknown) or word


def _doubles(verb: str) -> bool:
    return len(verb) > 2 and verb[-1] not in "aeiouwxy" and verb[-2] in "aeiou" and verb[-3] not in "aeiou"
