"""WordNet and a user's taxonomy as one `Hierarchy`.

An entry is taken for the sense of WordNet's that fits its neighbors. Chains then run through both: labradoodle, dog,
animal; and poodle, dog, pet. If no sense fits, as in "python is a language", the entry is a new sense of its word.
"""

import functools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from featurealg.algebra.taxonomy import reachable
from featurealg.english.listed import ListedSenses
from featurealg.english.senses import WordNetSenses
from featurealg.english.wordnet_files import PARTS

_REMEMBERED = 2**16
#: A sense that is rarer than this needs a link of WordNet's own to be chosen.
_USUAL = 0.1
#: Most taxonomies are of nouns, so "drink" is taken for one, though it is more often a verb.
_NOUN_BONUS = 0.35
#: So often was an everyday word tagged in WordNet's concordances.
_EVERYDAY = 5
#: Lexicographer files whose things can well be kinds of one another's: a dog is an asset only in a manner of speaking.
_REALMS = {
    "thing": "animal artifact body food location object plant substance",
    "person": "person",
    "happening": "act event phenomenon process state feeling attribute",
}
_REALM_OF = {f"noun.{name}": realm for realm, names in _REALMS.items() for name in names.split()}


class UnitedSenses:
    """WordNet's senses keep their numbers, and the entries that are none of them follow."""

    def __init__(self, base: WordNetSenses, own: ListedSenses) -> None:
        self.base, self.own = base, own
        matches = _Matching(base, own).senses()
        self._new = [entry for entry in range(len(own)) if entry not in matches]
        self._sense_of = matches | {entry: len(base) + at for at, entry in enumerate(self._new)}
        self._entries_at: dict[int, list[int]] = {}
        for entry, sense in self._sense_of.items():
            self._entries_at.setdefault(sense, []).append(entry)
        self._parents = functools.lru_cache(_REMEMBERED)(functools.partial(self._both, base.parents, own.parents))

    def __reduce__(self) -> tuple[Any, ...]:
        return UnitedSenses, (self.base, self.own)

    def __len__(self) -> int:
        return len(self.base) + len(self._new)

    def is_own(self, sense: int) -> bool:
        """Return whether the user listed a sense."""
        return sense in self._entries_at

    def name(self, sense: int) -> str:
        return self.base.name(sense) if sense < len(self.base) else self.own.name(self._entries_at[sense][0])

    def word(self, sense: int) -> str:
        return self.own.word(self._entries_at[sense][0]) if self.is_own(sense) else self.base.word(sense)

    def words(self, sense: int) -> Sequence[str]:
        own = [word for entry in self._entries_at.get(sense, ()) for word in self.own.words(entry)]
        return list(dict.fromkeys([*own, *self._in_base(self.base.words, sense)]))

    def category(self, sense: int) -> str:
        return self.base.category(sense) if sense < len(self.base) else ""

    def senses(self, word: str, pos: str) -> Mapping[int, float]:
        return self._own_first(self.own.senses(word, pos), self.base.senses(word, pos), pos)

    def lemma_senses(self, lemma: str, pos: str) -> Mapping[int, float]:
        return self._own_first(self.own.lemma_senses(lemma, pos), self.base.lemma_senses(lemma, pos), pos)

    def name_senses(self, name: str) -> Mapping[int, float]:
        # That a user lists turkeys says nothing of Turkey.
        named = self.base.name_senses(name)
        own = [entry for entry in self.own.name_senses(name) if not self.category(self._sense_of[entry])]
        own += [entry for entry in self.own.name_senses(name) if self._sense_of[entry] in named]
        return self._own_first(own, named, "n")

    def readings(self, word: str) -> Mapping[int, float]:
        return self._own_first(self.own.readings(word), self.base.readings(word), "")

    def compounds(self, word: str) -> Sequence[str]:
        return list(dict.fromkeys([*self.own.compounds(word), *self.base.compounds(word)]))

    def parents(self, sense: int) -> Sequence[int]:
        return self._parents(sense)

    def children(self, sense: int) -> Sequence[int]:
        return self._both(self.base.children, self.own.children, sense)

    def opposites(self, sense: int) -> Sequence[int]:
        return self._both(self.base.opposites, self.own.opposites, sense)

    def antonyms(self, lemma: str, sense: int) -> Sequence[tuple[str, int]]:
        own = (pair for entry in self._entries_at.get(sense, ()) for pair in self.own.antonyms(lemma, entry))
        theirs = self.base.antonyms(lemma, sense) if sense < len(self.base) else ()
        return list(dict.fromkeys([*((word, self._sense_of[entry]) for word, entry in own), *theirs]))

    def implied(self, sense: int) -> Sequence[int]:
        return self._in_base(self.base.implied, sense)

    def derived(self, sense: int) -> Sequence[int]:
        return self._in_base(self.base.derived, sense)

    def attributes(self, sense: int) -> Sequence[int]:
        return self._in_base(self.base.attributes, sense)

    def _in_base(self, look_up: Callable[[int], Sequence[Any]], sense: int) -> Sequence[Any]:
        return look_up(sense) if sense < len(self.base) else ()

    def _both(
        self, in_base: Callable[[int], Sequence[int]], in_own: Callable[[int], Sequence[int]], sense: int
    ) -> Sequence[int]:
        own = [self._sense_of[other] for entry in self._entries_at.get(sense, ()) for other in in_own(entry)]
        return [other for other in dict.fromkeys([*own, *self._in_base(in_base, sense)]) if other != sense]

    def _own_first(self, entries: Iterable[int], theirs: Mapping[int, float], pos: str) -> Mapping[int, float]:
        own = dict.fromkeys((self._sense_of[entry] for entry in entries), 1.0)
        if not own:
            return theirs
        # An entry that was matched as a noun comes last as a verb, but comes: the user's edges hold in any case.
        first = [sense for sense in own if sense >= len(self.base) or pos in ("", self.base.wordnet.pos(sense))]
        return dict.fromkeys(first, 1.0) | dict(theirs) | own


class _Matching:
    """Which of WordNet's senses each entry is."""

    def __init__(self, base: WordNetSenses, own: ListedSenses) -> None:
        self.base, self.own = base, own
        self._above = functools.cache(lambda sense: reachable(sense, self._broader))
        self._options: dict[int, Mapping[int, float]] = {}
        for entry in range(len(own)):
            if entry not in self._options:
                # Entries that are linked are one part of speech, or "dog is a pet" would make chasing petting.
                linked = reachable(entry, self._neighbors)
                pos = self._part_of_speech(linked)
                self._options |= {other: self._senses(other, pos) for other in linked}

    def senses(self) -> dict[int, int]:
        chosen = {entry: self._choose(entry) for entry, options in self._options.items() if options}
        matches = {entry: sense for entry, sense in chosen.items() if sense is not None}
        # What the user tells apart stays apart, though WordNet has "hurt" and "pain" as one.
        taken = Counter(matches.values())
        return {entry: sense for entry, sense in matches.items() if taken[sense] == 1 or self._owns(entry, sense)}

    def _owns(self, entry: int, sense: int) -> bool:
        return self.base.word(sense).lower() == self.own.words(entry)[0]

    def _broader(self, sense: int) -> Sequence[int]:
        return [*self.base.parents(sense), *(self.base.implied(sense) if self.base.wordnet.is_satellite(sense) else ())]

    def _neighbors(self, entry: int) -> Sequence[int]:
        return [*self.own.parents(entry), *self.own.children(entry), *self.own.opposites(entry)]

    def _senses(self, entry: int, pos: str) -> Mapping[int, float]:
        lemma, written = self.own.words(entry)[0], self.own.word(entry)
        if written.islower():
            return self.base.lemma_senses(lemma, pos)
        if self._is_name(entry, pos):
            named = self.base.name_senses(written)
            above = {
                sense for parent in self.own.parents(entry) for sense in self.base.senses(self.own.word(parent), pos)
            }
            senses = self.base.lemma_senses(lemma.upper(), pos).items()
            return {s: usual for s, usual in senses if s in named or not above.isdisjoint(self._above(s))}
        return self.base.lemma_senses(lemma.upper(), pos)  # Names and common nouns both compete.

    def _is_name(self, entry: int, pos: str) -> bool:
        """Under a parent without one, a capital is meant: Rex is no king. But a spreadsheet also writes "Dog"."""
        lemma, parents = self.own.words(entry)[0], self.own.parents(entry)
        is_everyday = self.base.wordnet.uses(lemma, pos) >= _EVERYDAY and not self.base.name_senses(lemma.title())
        return not (self.own.children(entry) or is_everyday) and any(
            self.own.name(parent).islower() for parent in parents
        )

    def _part_of_speech(self, entries: Iterable[int]) -> str:
        wordnet, votes = self.base.wordnet, dict.fromkeys(PARTS, 0.0)
        for entry in entries:
            lemma = self.own.words(entry)[0]
            uses = {pos: wordnet.uses(lemma, pos) + 1 for pos in PARTS if wordnet.has(lemma, pos)}
            for pos, count in uses.items():
                votes[pos] += 1 + math.sqrt(count / sum(uses.values())) + (_NOUN_BONUS if pos == "n" else 0)
        return max(votes, key=votes.__getitem__)

    def _choose(self, entry: int) -> int | None:
        options = self._options[entry]
        parents, children = (
            {sense: usual for other in others for sense, usual in self._options[other].items()}
            for others in (self._nearest(entry, self.own.parents), self._nearest(entry, self.own.children))
        )
        below = {above for sense in children for above, steps in self._above(sense).items() if steps}
        if confirmed := [s for s in options if s in below or any(a in parents and a != s for a in self._above(s))]:
            return confirmed[0]
        name = self.own.word(entry)
        if not name.islower() and (common := self.base.lemma_senses(name.lower(), self.base.wordnet.pos(min(options)))):
            # Nothing speaks for a famous bearer of the name: a list of Cranes is not about Stephen Crane.
            options = {s: usual for s, usual in common.items() if s in self.base.name_senses(name) or self._is_kind(s)}
        usual = [sense for sense, share in options.items() if share >= _USUAL]
        files = {self.base.category(sense) for sense, share in (parents or children).items() if share >= _USUAL}
        if not files:
            # Among entries that WordNet lacks, "python" and "plant" may be anything. A root may have lesser senses.
            rivals = [sense for sense in usual if self.own.parents(entry) or options[sense] >= 0.5]
            return usual[0] if len(set(map(self.base.category, rivals))) == 1 else None
        if filed := [sense for sense in options if self.base.category(sense) in files]:
            return filed[0] if filed[0] in usual else None
        if not usual or _realm(self.base.category(usual[0])) not in map(_realm, files):
            return None
        # Across files, only an everyday word is sure to be meant in its everyday sense: a dog may be called Rex.
        is_everyday = self.base.wordnet.uses(self.own.words(entry)[0], self.base.wordnet.pos(usual[0])) >= _EVERYDAY
        return usual[0] if is_everyday or (name.islower() and len(options) == 1) else None

    def _is_kind(self, sense: int) -> bool:
        return not self.base.wordnet.linked(sense, "instance_hypernyms")

    def _nearest(self, entry: int, links: Callable[[int], Sequence[int]]) -> list[int]:
        """Return the first entries in a direction that WordNet has."""
        passed = reachable(entry, lambda other: links(other) if other == entry or not self._options[other] else ())
        return [other for other in passed if other != entry and self._options[other]]


def _realm(file: str) -> str:
    """WordNet's few most general nouns, such as "animal" and "food", have a file of their own."""
    return _REALM_OF.get(file, "thing" if file == "noun.Tops" else "idea" if file.startswith("noun") else file[:3])
