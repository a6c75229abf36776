"""The terms by which sentences are indexed: lemmas and multiword entries, found without a parser."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from featurealg.algebra.taxonomy import Hierarchy, reachable
from featurealg.english.morphology import base_form, base_forms, degree
from featurealg.english.words import FUNCTION_WORDS, word_set

# Letters part from digits, so that "IL-6" matches "IL6" and "200ms" matches "200 ms".
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_CLITIC = re.compile(r"(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b")
#: "ca", "wo" and "sha" are what is left of "can't", "won't" and "shan't".
_STOP_WORDS = FUNCTION_WORDS | word_set("ca wo sha more only exactly thing things such very always ever")
#: Words that give an amount, and so may differ between two sentences that are logically related.
_AMOUNTS = word_set(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen "
    "half quarter percent ms millisecond s sec second min minute h hr hour day week month year mg g kg milligram gram "
    "kilogram ton lb pound oz ounce mm cm m km millimeter centimeter meter metre kilometer inch foot mile ml l "
    "milliliter liter litre byte kb mb gb tb kilobyte megabyte gigabyte terabyte dollar cent euro"
)
#: Less usual senses would relate nearly every word to every other.
_LEAST_USUAL = 0.1
_REMEMBERED = 2**17
#: Multiword entries with their tokens, by the first letters of the second token, whose ending may change.
_Entries: TypeAlias = dict[str, list[tuple[str, list[str]]]]


def tokens_of(text: str) -> list[str]:
    text = text.casefold()
    return _TOKEN.findall(_CLITIC.sub("", text) if "'" in text or "’" in text else text)


@functools.lru_cache(_REMEMBERED)
def term_of(token: str) -> str:
    """Return one form for all those of a word, whatever its part of speech; or "" for a function word.

    >>> [term_of(token) for token in ("mice", "logged", "logs", "taller", "wumpuses", "the")]
    ['mouse', 'log', 'log', 'tall', 'wumpus', '']
    """
    if token in _STOP_WORDS:
        return ""
    if len(token) < 3 or not token.isalpha():
        return token.replace(",", "")
    if token.endswith(("er", "est")) and not base_forms(token, "n") and (graded := degree(token)):
        return graded[0]
    if token.endswith("uses") and not (base_forms(token, "n") or base_forms(token, "v")):
        return token[:-2]
    word = base_form(token, "v" if token[-1] == "s" and not base_forms(token, "n") else "n")
    return base_form(word, "v")


def is_multiword(term: str) -> bool:
    return not _TOKEN.fullmatch(term)


def is_amount(term: str) -> bool:
    return term[0].isdigit() or term in _AMOUNTS


class Vocabulary:
    """The terms of some texts, numbered, and which of them a taxonomy relates."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self.numbers: dict[str, int] = {}
        #: The number of each word as it was written, or -1 for a function word.
        self._written: dict[str, int] = {}
        self._entries: dict[str, _Entries] = {}
        self._closures: dict[int, frozenset[int]] = {}

    def add(self, text: str) -> list[int]:
        """Return the numbers of a text's terms, with repeats."""
        tokens, written = tokens_of(text), self._written
        tokens += [entry for entry, _ in self.multiwords(tokens)]
        for token in tokens:
            if token not in written:
                term = token if is_multiword(token) else term_of(token)
                written[token] = self.numbers.setdefault(term, len(self.numbers)) if term else -1
        return [number for number in map(written.__getitem__, tokens) if number >= 0]

    def multiwords(self, tokens: Sequence[str]) -> list[tuple[str, Sequence[str]]]:
        """Return the taxonomy's entries of several words that stand in a text, each with its tokens."""
        found = []
        for at, token in enumerate(tokens[:-1]):
            if token not in self._entries:
                self._entries[token] = self._entries_from(token)
            if seconds := self._entries[token]:
                for entry, parts in seconds.get(tokens[at + 1][:3], ()):
                    here = tokens[at : at + len(parts)]
                    if here == parts or (here[-1][:3] == parts[-1][:3] and _lemmas(here) == _lemmas(parts)):
                        found.append((entry, here))
        return found

    def _entries_from(self, token: str) -> _Entries:
        found: _Entries = {}
        for first in sorted({token, term_of(token) or token}):
            for entry in self._hierarchy.compounds(first):
                if len(parts := tokens_of(entry)) > 1 and not _STOP_WORDS.issuperset(parts):
                    found.setdefault(parts[1][:3], []).append((entry, parts))
        return found

    def relatives(self, word: str) -> list[int]:
        """Return the terms that are synonyms or opposites of a word, broader or narrower."""
        at, below = self._by_sense
        senses = self._senses(word)
        narrower = (number for sense in senses for number in below.get(sense, ()))
        return list({*narrower, *(number for sense in self._above(senses) for number in at.get(sense, ()))})

    def kinds(self) -> list[tuple[int, int]]:
        """Return each pair of a term and another that is broader, or its synonym or opposite."""
        at, below = self._by_sense
        return list({(term, kind) for sense, kinds in at.items() for term in below[sense] for kind in kinds})

    @functools.cached_property
    def _by_sense(self) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
        """The terms that have each sense, and those that lie at or below it."""
        senses_of = defaultdict[int, set[int]](set)
        for word, number in self._written.items():
            if number >= 0 and not word[0].isdigit():
                senses_of[number].update(self._senses(word))
        at, below = defaultdict(list), defaultdict(list)
        for number, senses in senses_of.items():
            for sense in senses:
                at[sense].append(number)
            for sense in self._above(senses):
                below[sense].append(number)
        return dict(at), dict(below)

    def _senses(self, word: str) -> list[int]:
        senses = self._hierarchy.senses(word, "")
        if word.endswith(("er", "est")) and (graded := degree(word)):
            senses = {**self._hierarchy.senses(graded[0], "a"), **senses}
        return [sense for sense, usual in senses.items() if usual >= _LEAST_USUAL]

    def _above(self, senses: Iterable[int]) -> set[int]:
        """Return senses with all that they are kinds of or imply, and their opposites."""
        found = set[int]()
        for sense in senses:
            if sense not in self._closures:
                above = reachable(sense, self._parents)
                self._closures[sense] = frozenset([*above, *self._hierarchy.opposites(sense)])
            found |= self._closures[sense]
        return found

    def _parents(self, sense: int) -> Sequence[int]:
        return [*self._hierarchy.parents(sense), *self._hierarchy.implied(sense)]


def _lemmas(tokens: Sequence[str]) -> list[str]:
    return [term_of(token) or token for token in tokens]
