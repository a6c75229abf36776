"""WordNet as a `Hierarchy`. A sense is a synset's number, and is named like "dog.n.01"."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from featurealg.english.wordnet import Entry, WordNet, key_of
from featurealg.english.wordnet_files import PARTS

_SENSE_NAME = re.compile(r"(?P<lemma>.+)\.(?P<pos>[nvasr])\.(?P<rank>\d{1,3})")
_REMEMBERED = 2**16


class WordNetSenses:
    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        remember = functools.lru_cache(_REMEMBERED)
        self._linked, self._senses = functools.cache(wordnet.linked), remember(self._find_senses)
        self._lemma_senses = remember(self._find_lemma_senses)

    def __reduce__(self) -> tuple[Any, ...]:
        return senses_of, (self.wordnet,)

    def __len__(self) -> int:
        return len(self.wordnet)

    def name(self, sense: int) -> str:
        lemma, pos = self.wordnet.lemmas(sense)[0].lower(), self.wordnet.pos(sense)
        return f"{lemma}.{pos}.{list(_usual(self.wordnet.entries(lemma, pos))).index(sense) + 1:02}"

    def word(self, sense: int) -> str:
        return self.wordnet.lemmas(sense)[0].replace("_", " ")

    def words(self, sense: int) -> Sequence[str]:
        return [lemma.replace("_", " ") for lemma in self.wordnet.lemmas(sense)]

    def category(self, sense: int) -> str:
        return self.wordnet.lexname(sense)

    def senses(self, word: str, pos: str) -> Mapping[int, float]:
        return self._senses(word, pos)

    def lemma_senses(self, lemma: str, pos: str) -> Mapping[int, float]:
        return self._lemma_senses(lemma, pos)

    def name_senses(self, name: str) -> Mapping[int, float]:
        capitalized = [entry for entry in self.wordnet.entries(name, "n") if not entry.spelling.islower()]
        if not (name.islower() or name.isupper()):  # "Sam" is no SAM, which is a missile.
            capitalized = [entry for entry in capitalized if entry.spelling == name.replace(" ", "_")]
        # "John" is also a Gospel, but is first of all a man's name.
        if capitalized and self.category(capitalized[0].synset) == "noun.person":
            return {}
        return _usual(entry for entry in capitalized if self._can_be_named(entry.synset))

    def readings(self, word: str) -> Mapping[int, float]:
        if _SENSE_NAME.fullmatch(word):
            return self.senses(word, "")
        weights: dict[int, float] = {}
        for pos in PARTS:
            for base in self._bases(word, pos):
                entries = self.wordnet.entries(base, pos)
                # A name that is spelled like a common noun, as Stephen Crane's is, comes after its senses.
                entries.sort(key=lambda entry: word.islower() and not entry.spelling.islower())
                for sense, weight in _weights(entries).items():
                    weights.setdefault(sense, weight)
        most = max(weights.values(), default=1)
        return {sense: weights[sense] / most for sense in sorted(weights, key=weights.__getitem__, reverse=True)}

    def compounds(self, word: str) -> Sequence[str]:
        return self.wordnet.compounds(word)

    def parents(self, sense: int) -> Sequence[int]:
        return self._linked(sense, "parents")

    def children(self, sense: int) -> Sequence[int]:
        return self._linked(sense, "children")

    def opposites(self, sense: int) -> Sequence[int]:
        return self._linked(sense, "antonyms")

    def antonyms(self, lemma: str, sense: int) -> Sequence[tuple[str, int]]:
        if not self.opposites(sense):
            return []
        return [(word.replace("_", " "), other) for word, other in self.wordnet.linked_words(lemma, sense, "antonyms")]

    def implied(self, sense: int) -> Sequence[int]:
        if self.wordnet.is_satellite(sense):
            return self._linked(sense, "similar")
        if self.category(sense) == "noun.location" and self._linked(sense, "instance_hypernyms"):
            return self._linked(sense, "part_holonyms")  # What is in Paris is in France.
        return self._linked(sense, "entailments")

    def derived(self, sense: int) -> Sequence[int]:
        return self._linked(sense, "derivations")

    def attributes(self, sense: int) -> Sequence[int]:
        if self.wordnet.pos(sense) != "a":
            return []
        heads = self.implied(sense) if self.wordnet.is_satellite(sense) else [sense]
        return [attribute for head in heads for attribute in self._linked(head, "attributes")]

    def _can_be_named(self, sense: int) -> bool:
        """A genus has a capital too, but Rosa and Erica are seldom plants."""
        if self.category(sense) in ("noun.plant", "noun.animal"):
            return bool(self._linked(sense, "instance_hypernyms"))
        return self.category(sense) != "noun.person"

    def _bases(self, word: str, pos: str) -> list[str]:
        # A degree is no mere form: what is richer need not be rich.
        return self.wordnet.morphy(word, pos) if pos in "nv" else [key_of(word)]

    def _find_senses(self, word: str, pos: str) -> Mapping[int, float]:
        if named := _SENSE_NAME.fullmatch(word):
            listed, rank = _usual(self.wordnet.entries(named["lemma"], named["pos"].replace("s", "a"))), named["rank"]
            return dict.fromkeys(list(listed)[int(rank) - 1 : int(rank)], 1)
        found: dict[int, float] = {}
        for part in pos or PARTS:
            for base in self._bases(word, part):
                for sense, usual in _usual(self.wordnet.entries(base, part)).items():
                    found.setdefault(sense, usual)
        return found

    def _find_lemma_senses(self, lemma: str, pos: str) -> Mapping[int, float]:
        found: dict[int, float] = {}
        for part in pos or PARTS:
            entries = self.wordnet.entries(lemma, part)
            common = [entry for entry in entries if entry.spelling.islower()] if lemma.islower() else []
            found |= _usual(common or entries)
        return found


def _weights(entries: Iterable[Entry]) -> dict[int, float]:
    counts = {entry.synset: entry.tagged for entry in entries}
    # Most senses were never tagged, and then only their order tells them apart.
    return {sense: count + 1 / rank for rank, (sense, count) in enumerate(counts.items(), 1)}


def _usual(entries: Iterable[Entry]) -> dict[int, float]:
    weights = _weights(entries)
    most = max(weights.values(), default=1)
    return {sense: weight / most for sense, weight in weights.items()}


@functools.cache
def senses_of(wordnet: WordNet) -> WordNetSenses:
    return WordNetSenses(wordnet)
