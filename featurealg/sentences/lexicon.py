"""Which word is included in which, by a taxonomy or a space."""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from featurealg.algebra.taxonomy import Taxonomy, hierarchy_of, reachable
from featurealg.sentences import english, vocabulary
from featurealg.sentences.tree import ADJECTIVE, NOUN, VERB, Kind

if TYPE_CHECKING:
    from featurealg.algebra.space import Space

#: The doubt of what is not known to hold. Doubts add up, and a sentence follows if they come to at most 1.
NEVER = math.inf
# The doubt of a sense, for each factor of e by which it is rarer than its word's most common one.
_RARITY = {NOUN: 0.09, VERB: 0.16}
_IMPLIED, _DERIVED, _UNUSUAL = 0.3, 0.4, 0.4
_CACHED = 2**16


class Lexicon:
    """Words as a taxonomy has them, and as a space does where the taxonomy lacks one."""

    def __init__(self, space: "Space | None", taxonomy: Taxonomy | None) -> None:
        self.space, self.taxonomy = space, taxonomy
        self._hierarchy = None if taxonomy is None else hierarchy_of(taxonomy)
        cached: Callable[[Any], Any] = functools.lru_cache(_CACHED)
        self.doubt: Callable[[str, Kind, str, Kind], float] = cached(self._doubt)
        self.opposed: Callable[[str, str, Kind], bool] = cached(self._opposed)
        self.senses: Callable[[str, Kind], dict[int, float]] = cached(self._senses)
        self.is_idiom: Callable[[str, str], bool] = cached(self._is_idiom)
        self._above: Callable[[str, Kind], dict[int, float]] = cached(self._all_above)
        self._opposites: Callable[[str, Kind], set[int]] = cached(self._all_opposites)
        self._ancestors: Callable[[int], dict[int, int]] = cached(self._all_ancestors)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.space, self.taxonomy)

    def includes(self, narrow: str, broad: str, kind: Kind) -> bool:
        """Return whether one word's support lies within another's: in a taxonomy, that of its most common sense."""
        if narrow == broad or (kind is NOUN and broad == english.THING):
            return True
        first, second = self.senses(narrow, kind), self.senses(broad, kind)
        if first and second:  # The senses below a sense lie below another just if it does itself.
            return next(iter(second)) in self._ancestors(next(iter(first)))
        if self.space is None or narrow not in self.space or broad not in self.space:
            return False
        support = self.space[narrow].support
        return bool(support) and support <= self.space[broad].support

    def is_likeness(self, modifier: str, noun: str) -> bool:
        """Return whether two words name only the likeness of an animal, as "stone lion" does."""
        return modifier in vocabulary.MATERIALS and self.includes(noun, "animal", NOUN)

    def _is_idiom(self, modifier: str, noun: str) -> bool:
        """Return whether two words name something that is no kind of the second, as "sea lion" does."""
        entry = f"{modifier} {noun}"
        if not (self.senses(entry, NOUN) and self.senses(noun, NOUN)):
            return False
        below = self._above(entry, NOUN)
        return not any(sense in below for sense, doubt in self.senses(noun, NOUN).items() if doubt < _UNUSUAL)

    def _doubt(self, narrow: str, narrow_kind: Kind, broad: str, broad_kind: Kind) -> float:
        """Return how doubtful it is that one word is included in another, in whichever senses suit best."""
        if broad_kind is NOUN is narrow_kind:
            if broad == english.THING or (broad == english.PERSON and narrow in english.PEOPLE):
                return 0.0
            if narrow in english.PERSONAL or broad in english.PERSONAL:
                return NEVER
        if (narrow, broad) in vocabulary.NOT_KINDS:
            return NEVER
        if narrow_kind is not broad_kind:
            return self._doubt_across_kinds(narrow, narrow_kind, broad, broad_kind)
        if not (self.senses(narrow, narrow_kind) and self.senses(broad, broad_kind)):
            return self._doubt_in_space(narrow, broad)
        return self._doubt_in_taxonomy(narrow, broad, narrow_kind)

    def _doubt_in_taxonomy(self, narrow: str, broad: str, kind: Kind) -> float:
        above, wanted = self._above(narrow, kind), self.senses(broad, kind)
        doubt = _least(above, wanted)
        if 0 < doubt < NEVER and kind is NOUN and self._is_no_person(narrow):
            # Only in a figure of speech is a pig a policeman.
            person = next(iter(self.senses(english.PERSON, NOUN)), None)
            doubt = _least(above, {sense: d for sense, d in wanted.items() if person not in self._ancestors(sense)})
        if doubt == NEVER:
            return NEVER
        if _least(self._above(broad, kind), self.senses(narrow, kind)) < doubt - 0.05:
            return NEVER  # "Animal" is a kind of "dog" only in senses more far-fetched than the converse needs.
        if kind is ADJECTIVE and self.includes(broad, narrow, NOUN):
            return doubt if self.includes(narrow, broad, NOUN) else NEVER  # Only as nouns is scarlet a kind of red.
        return doubt

    def _is_no_person(self, noun: str) -> bool:
        """Return whether a noun is first of all the name of an animal."""
        kinds = [kind for kind in (english.PERSON, "animal", "meat") if self.includes(noun, kind, NOUN)]
        return bool(kinds) and english.PERSON not in kinds and noun not in vocabulary.HUMANS

    def _doubt_across_kinds(self, narrow: str, narrow_kind: Kind, broad: str, broad_kind: Kind) -> float:
        """Return the doubt between "rocky" and "rock", whose first letters agree, as those of derived words do."""
        if self._hierarchy is None or narrow[:3] != broad[:3]:
            return NEVER
        senses = self.senses(narrow, narrow_kind).items()
        derived = {other: doubt for sense, doubt in senses for other in self._hierarchy.derived(sense)}
        return _DERIVED + _least(derived, self.senses(broad, broad_kind))

    def _senses(self, word: str, kind: Kind) -> dict[int, float]:
        if self._hierarchy is None or len(kind.value) > 1:
            return {}
        rarity = _RARITY.get(kind, _RARITY[VERB])
        listed = self._hierarchy.senses(word, kind.value) or self._hierarchy.senses(word.replace("-", " "), kind.value)
        senses = {sense: -rarity * math.log(usual) for sense, usual in listed.items()}
        if senses and word in vocabulary.ALSO_MEANS:
            for sense in list(self._hierarchy.senses(vocabulary.ALSO_MEANS[word], kind.value))[:1]:
                senses[sense] = min(senses.get(sense, NEVER), 0.04)
        return senses

    def _all_ancestors(self, sense: int) -> dict[int, int]:
        assert self._hierarchy is not None
        return reachable(sense, self._hierarchy.parents)

    def _all_above(self, word: str, kind: Kind) -> dict[int, float]:
        assert self._hierarchy is not None
        sources = [(doubt, sense) for sense, doubt in self.senses(word, kind).items()]
        for doubt, sense in sources:
            if doubt < 2 * _IMPLIED:
                sources += [(doubt + _IMPLIED, other) for other in self._hierarchy.implied(sense)]
        above: dict[int, float] = {}
        for doubt, sense in sorted(sources, reverse=True):
            above.update(dict.fromkeys(self._ancestors(sense), doubt))
        return above

    def _opposed(self, first: str, second: str, kind: Kind) -> bool:
        return not self._opposites(first, kind).isdisjoint(self.senses(second, kind))

    def _all_opposites(self, word: str, kind: Kind) -> set[int]:
        if self._hierarchy is None:
            return set()
        senses = [sense for sense, doubt in self.senses(word, kind).items() if doubt < 0.5]
        if kind is ADJECTIVE:
            senses += [other for sense in senses[:1] for other in self._hierarchy.implied(sense)]
        return {other for sense in senses for other in self._hierarchy.opposites(sense)}

    @functools.cached_property
    def _chance(self) -> Callable[[str, str], float]:
        from featurealg.entailer.verdict import starter_entailer
        from featurealg.measures.scoring import score

        space = self.space
        assert space is not None
        if (entailer := starter_entailer(space)) is not None:
            return lambda narrow, broad: float(entailer.predict_proba([(narrow, broad)])[0, 1])
        # The share of the narrower word's weight that is included must be most of it: 0.8 counts as an even chance.
        return lambda narrow, broad: float(score(space[narrow], space[broad], "weeds_prec")) ** 3

    def _doubt_in_space(self, narrow: str, broad: str) -> float:
        if self.space is None or narrow not in self.space or broad not in self.space or not self.space[narrow].support:
            return NEVER
        chance = self._chance(narrow, broad)
        if chance < 0.25 or self._chance(broad, narrow) > chance:
            return NEVER
        return -math.log2(chance)


def _least(first: dict[int, float], second: dict[int, float]) -> float:
    """Return the least total doubt of a sense that both have."""
    return min((first[sense] + doubt for sense, doubt in second.items() if sense in first), default=NEVER)
