"""How a taxonomy relates two words out of context, where either may be meant in any of its senses."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from featurealg.algebra.taxonomy import Hierarchy, chain, reachable
from featurealg.english.morphology import base_forms, degree, is_lemma
from featurealg.english.senses_in_use import KINDS, OPPOSITES, SENSES, SYNONYMS
from featurealg.english.words import FUNCTION_WORDS

ENTAILING = ("narrower", "broader", "equivalent")
#: Up to this doubt a link stands alone. These constants were chosen on the validation folds of the word sets.
CLEAR = 5.0
#: Up to this doubt it counts if a corpus agrees.
POSSIBLE = 6.8
#: What a sense's doubt counts for. A sword is an arm more readily than a dog is a sausage, and rare synonyms are mostly
#: accidents.
_AS_NARROWER, _AS_BROADER, _AS_SYNONYM = 1.3, 0.8, 1.5
#: A word as common as "follow" has many everyday senses that the counts missed.
_RAREST_BROADER = 6.0
#: What is added to the doubt of each kind of link.
_SYNONYMS, _IMPLIED, _SISTERS, _COUSINS, _INDIRECT_OPPOSITES = 0.2, 1.5, 1.0, 2.5, 0.5
#: What is added to a sense in which a thing's name is said of a person: a pig is a policeman only as an insult.
_FIGURATIVE = 6.0
#: What is added to the senses of a common noun that is written as a person's name, as "John" is.
_CAPITALIZED = 5.0
_THINGS = ("noun.animal", "noun.plant", "noun.food", "noun.artifact", "noun.body")


class Link(NamedTuple):
    """A relation of the first word to the second.

    Its `doubt` is 0 between the commonest senses, and grows by 1 for each factor of e by which they are rarer.
    """

    relation: str
    doubt: float
    chain: str


class Word(NamedTuple):
    """A word as it was typed, and the doubt of each of its senses."""

    text: str
    doubts: Mapping[int, float]


def read_word(hierarchy: Hierarchy, text: str, *, capital_is_meant: bool = False) -> Word:
    """Return a word with its senses, of which it has none if the taxonomy lacks it."""
    spellings = (text.lower(), text.lower().replace("-", " "), text.lower().replace(" ", "-"))
    lower, readings = next(((word, found) for word in spellings if (found := hierarchy.readings(word))), ("", {}))
    doubts = {sense: -math.log(usual) for sense, usual in readings.items()}
    files = {sense: hierarchy.category(sense) for sense in doubts}
    if next((file for file in files.values() if file.startswith("noun")), "") in _THINGS:
        doubts |= {sense: doubts[sense] + _FIGURATIVE for sense, file in files.items() if file == "noun.person"}
    if doubts and lower in SENSES:
        doubts |= dict.fromkeys(hierarchy.senses(SENSES[lower], ""), 0.0)
    if capital_is_meant and not text.islower():
        if named := hierarchy.name_senses(text):
            return Word(text, {sense: -math.log(usual) for sense, usual in named.items()})
        if bearers := [sense for sense in doubts if text in hierarchy.words(sense)]:
            doubts = {sense: doubt + _CAPITALIZED for sense, doubt in doubts.items()} | {bearers[0]: 0.0}
    return Word(text, doubts)


def links(hierarchy: Hierarchy, first: Word, second: Word) -> list[Link]:
    """Return the least doubtful link of each relation that the words can have, the likeliest first.

    The relations are narrower, broader, equivalent, opposites and sisters.
    """
    if _are_listed_opposites(first.text, second.text) and _holds_wordnet(hierarchy):
        return [Link("opposites", 0.0, f"{first.text} ↔ {second.text}")]
    if degree_of(first.text) or degree_of(second.text):
        return _between_degrees(hierarchy, first, second)
    found = _Search(hierarchy, first, second).links()
    is_linked = bool(found) and found[0].relation in ENTAILING and found[0].doubt <= CLEAR
    in_use = [] if is_linked else _in_everyday_use(first.text, second.text)
    return in_use if in_use and _holds_wordnet(hierarchy) else found


def _in_everyday_use(first: str, second: str) -> list[Link]:
    """Return the link between two nouns that everyday use has, where WordNet has none."""
    for one, other in itertools.product(base_forms(first.lower(), "n"), base_forms(second.lower(), "n")):
        if one != other and SYNONYMS.get((one, "n"), one) == SYNONYMS.get((other, "n"), other):
            return [Link("equivalent", 0.0, f"{first} = {second}, in everyday use")]
        if KINDS.get((one, "n")) == other:
            return [Link("narrower", 0.0, f"{first} → {second}, in everyday use")]
        if KINDS.get((other, "n")) == one:
            return [Link("broader", 0.0, f"{second} → {first}, in everyday use")]
    return []


def _are_listed_opposites(first: str, second: str) -> bool:
    forms = [{word.lower(), *base_forms(word, "n"), *base_forms(word, "v")} for word in (first, second)]
    return any(frozenset(pair) in OPPOSITES for pair in itertools.product(*forms))


def _holds_wordnet(hierarchy: Hierarchy) -> bool:
    return any(map(hierarchy.category, hierarchy.senses("entity.n.01", "n")))


def degree_of(word: str) -> tuple[str, str] | None:
    """Return `degree(word)`, unless the word is one of its own, as "liver", "cleaner" and "more" are."""
    if word.lower() in ("better", "best", "worse", "worst"):
        return degree(word)
    found = degree(word) if word.isalpha() and word.lower() not in FUNCTION_WORDS else None
    return found if found and not (is_lemma(word, "n") or is_lemma(word, "v")) else None


def _between_degrees(hierarchy: Hierarchy, first: Word, second: Word) -> list[Link]:
    """What is richer need not be rich, but is not poorer; and what is bigger is larger."""
    (one, how), (other, other_how) = (degree(word.text) or (word.text, "") for word in (first, second))
    plain = [word._replace(doubts=read_word(hierarchy, base).doubts) for word, base in ((first, one), (second, other))]
    kept = ("opposites", "equivalent") if how == other_how else ("opposites",)
    return [link for link in _Search(hierarchy, *plain).links() if link.relation in kept]


class _Search:
    def __init__(self, hierarchy: Hierarchy, first: Word, second: Word) -> None:
        self.hierarchy, self.first, self.second = hierarchy, first, second
        self._above = functools.cache(lambda sense: reachable(sense, hierarchy.parents))

    def links(self) -> list[Link]:
        opposites = [*self._opposites(self.first, self.second), *self._opposites(self.second, self.first)]
        found = {
            "opposites": min(opposites, default=None),
            "narrower": min(self._kinds(self.first, self.second), default=None),
            "broader": min(self._kinds(self.second, self.first), default=None),
            "equivalent": min(self._synonyms(), default=None),
            "sisters": min(self._sisters(), default=None),
        }
        ranked = sorted((Link(name, *best) for name, best in found.items() if best), key=lambda link: link.doubt)
        return [link for link in ranked if link.doubt <= POSSIBLE]

    def _pairs(self, one: Word, other: Word) -> Iterator[tuple[int, int, float]]:
        for sense, doubt in one.doubts.items():
            yield from ((sense, s, doubt + d) for s, d in other.doubts.items() if doubt + d <= POSSIBLE)

    def _synonyms(self) -> Iterator[tuple[float, str]]:
        for one, other, doubt in self._pairs(self.first, self.second):
            if one in self._above(other) and other in self._above(one):  # A cycle in a user's taxonomy, too.
                yield (
                    doubt * _AS_SYNONYM + _SYNONYMS,
                    f"{self.first.text} = {self._shown(self.second, other, self.first)}",
                )

    def _kinds(self, narrow: Word, broad: Word) -> Iterator[tuple[float, str]]:
        for one, other in itertools.product(narrow.doubts, broad.doubts):
            doubt = _AS_NARROWER * narrow.doubts[one] + _AS_BROADER * min(broad.doubts[other], _RAREST_BROADER)
            if doubt > POSSIBLE or one in self._above(other):
                continue
            # A place implies what it is part of, but Paris is no France.
            implied = () if self.hierarchy.category(one).startswith("noun") else self.hierarchy.implied(one)
            if other in self._above(one) or other in implied:
                between = (chain(one, {other}, self.hierarchy.parents) or [])[1:-1]
                words = [self._shown(narrow, one), *map(self.hierarchy.word, between), self._shown(broad, other)]
                yield doubt + (0 if other in self._above(one) else _IMPLIED), " → ".join(words)

    def _opposites(self, word: Word, other_word: Word) -> Iterator[tuple[float, str]]:
        shown = f"{self.first.text} ↔ {self.second.text}"
        for one, other, doubt in self._pairs(word, other_word):
            if other in self.hierarchy.opposites(one):
                # Words that are opposites in any sense are remembered as such, and no rare sense makes them one.
                yield doubt / 4 - 0.5, shown
            elif any(
                not set(self.hierarchy.opposites(head)).isdisjoint(self._heads(other)) for head in self._heads(one)
            ):
                yield doubt + _INDIRECT_OPPOSITES, shown

    def _heads(self, sense: int) -> Sequence[int]:
        """Return a sense and those whose opposites it shares: "huge" is a shade of "large", and to soar is to rise."""
        category = self.hierarchy.category(sense)
        if category.startswith("verb"):
            return [sense, *self.hierarchy.parents(sense)]
        return [sense, *self.hierarchy.implied(sense)] if category.startswith("adj") else [sense]

    def _sisters(self) -> Iterator[tuple[float, str]]:
        for one, other, doubt in self._pairs(self.first, self.second):
            above, other_above = self._above(one), self._above(other)
            if one in other_above or other in above:
                continue
            for shared in above.keys() & other_above.keys():
                steps = max(above[shared], other_above[shared])
                # The trees of verbs and of the most general nouns are so flat that cousins have little in common.
                file = self.hierarchy.category(shared)
                if steps == 1 or (steps == 2 and file.startswith("noun") and file != "noun.Tops"):
                    up, down = ((chain(s, {shared}, self.hierarchy.parents) or [])[1:] for s in (one, other))
                    words = " → ".join([self._shown(self.first, one), *map(self.hierarchy.word, up)])
                    back = " ← ".join([*map(self.hierarchy.word, down[-2::-1]), self._shown(self.second, other)])
                    yield doubt + (_SISTERS if steps == 1 else _COUSINS), f"{words} ← {back}"

    def _shown(self, word: Word, sense: int, beside: Word | None = None) -> str:
        """Return a word, and a synonym that tells which sense is meant if that is not its commonest."""
        typed = (word.text.lower(), (beside or word).text.lower())
        synonym = next((w for w in self.hierarchy.words(sense) if not any(t.startswith(w.lower()) for t in typed)), "")
        return f"{word.text} ({synonym})" if synonym and word.doubts[sense] > 1 else word.text
