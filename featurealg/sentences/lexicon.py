"""Which word lies within which, by a taxonomy or a space, and what must be assumed for that."""

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from featurealg.algebra.taxonomy import chain, reachable
from featurealg.english import constructions, senses_in_use, valency, words
from featurealg.english.nouns import has_likenesses, is_color
from featurealg.english.taxonomy import Taxonomy, hierarchy_of, wordnet
from featurealg.logic.formulas import ADJECTIVE, ADVERB, NOUN, SCALE, VERB, Symbol

if TYPE_CHECKING:
    from featurealg.algebra.space import Space

#: How usual the two senses must be, as a product of their shares of their words' most common ones.
_LEAST_USUAL = {NOUN: 0.04, VERB: 0.05, ADJECTIVE: 0.1, ADVERB: 0.5}
#: A noun for a thing may have a much rarer sense if the other word has its commonest: a quarter may be a coin.
_LEAST_USUAL_OF_THINGS = 0.004
#: The share of a word's weight that must lie within another's, in a space.
_LEAST_INCLUDED = 0.8
_THINGS = ("noun.artifact", "noun.food", "noun.possession", "noun.animal", "noun.plant")
_REMEMBERED = 2**16
#: The form of a noun that is not used in its commonest sense: a loan shark is a shark, but no fish.
OTHER_SENSE = "in another sense"


class Inclusion(NamedTuple):
    """Why one word lies within another."""

    #: The words from the one to the other, or nothing if a space says so.
    chain: tuple[str, ...]
    #: What it takes for granted, or "".
    assumption: str = ""


class Lexicon:
    """Words as a taxonomy has them, and as a space does where the taxonomy lacks one."""

    def __init__(self, space: "Space | None", taxonomy: Taxonomy | None) -> None:
        self.space, self.taxonomy = space, taxonomy
        self._own = None if taxonomy is None else hierarchy_of(taxonomy)
        # What English words are is WordNet's to say, whatever says which is a kind of which.
        self._english = hierarchy_of(wordnet())
        remember: Callable[[Any], Any] = functools.lru_cache(_REMEMBERED)
        self.inclusion: Callable[[str, str, str], Inclusion | None] = remember(self._inclusion)
        self.are_opposites: Callable[[str, str, str], bool] = remember(self._are_opposites)
        self.can_be: Callable[[str, str], bool] = remember(self._can_be)
        self._above: Callable[[int], Mapping[int, int]] = remember(self._all_above)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, (self.space, self.taxonomy)

    def link(self, narrow: Symbol, broad: Symbol) -> Inclusion | None:
        # After "in the picture" a word still has its kinds; after "fake" it does not.
        is_plain = all(tag.split()[0] in constructions.PREPOSITIONS for tag in narrow.tags) and (
            not narrow.tags or narrow.kind != ADJECTIVE
        )
        if narrow.kind != broad.kind or narrow.tags != broad.tags or not is_plain:
            return None
        if broad.form == OTHER_SENSE and not narrow.form:
            return self.inclusion(narrow.word, broad.word, NOUN)
        if narrow.form == OTHER_SENSE:
            return Inclusion((narrow.word,)) if narrow.word == broad.word and not broad.form else None
        if narrow.form != broad.form:
            has_no_object = (
                narrow.form == f"{broad.form} transitive".strip() and broad.word in valency.OBJECT_IS_OPTIONAL
            )
            if not has_no_object:
                return None
            if narrow.word == broad.word:
                return Inclusion((narrow.word,))
        return self.inclusion(narrow.word, broad.word, narrow.kind) if narrow.kind in _LEAST_USUAL else None

    def are_tied(self, first: Symbol, second: Symbol) -> bool:
        """Return whether one of two words lies within the other, or is its opposite."""
        return bool(self.link(first, second) or self.link(second, first) or self.opposed(first, second))

    def opposed(self, first: Symbol, second: Symbol) -> bool:
        if first.kind != second.kind or first[2:] != second[2:] or first.kind not in (ADJECTIVE, SCALE):
            return False
        return self.are_opposites(first.word, second.word, ADJECTIVE)

    def is_entry(self, entry: str, head: str, has_adjective: bool) -> bool:
        """Return whether some words are read as one, as "guinea pig" and "hot dog" are, but not "old man"."""
        own = self._senses(entry, NOUN)
        if own and self._own and not self._own.category(next(iter(own))):
            return True
        if entry.split()[0] in valency.NOT_YET | words.NON_SUBSECTIVE and self.can_be(head, "person"):
            return False
        listed = list(self._english.lemma_senses(entry, NOUN))
        if not listed or not has_adjective or entry in senses_in_use.IDIOMS:
            return bool(listed) or entry in senses_in_use.IDIOMS
        # WordNet's "white horse" is a wave, and its "cold water" is disparagement.
        is_thing = self._english.category(listed[0]) in ("noun.artifact", "noun.food", "noun.animal", "noun.plant")
        is_literal = entry.split()[0].endswith("ed") or (is_color(entry.split()[0]) and self.can_be(head, "animal"))
        return is_thing and not is_literal and not self._can_be(entry, head, every_sense=True)

    def is_likeness(self, modifier: str, noun: str) -> bool:
        """Return whether two words name only the likeness of a thing, as "stone lion" does."""
        return modifier in words.MATERIALS and (has_likenesses(noun) or self.can_be(noun, "vehicle"))

    def is_kind_of_its_head(self, entry: str, head: str) -> bool:
        return entry not in senses_in_use.IDIOMS and self._can_be(entry, head, every_sense=True)

    def keeps_its_head(self, entry: str, head: str) -> bool:
        """Return whether a compound is a kind of its head's commonest sense."""
        first = next(iter(self._english.lemma_senses(head, NOUN)), None)
        return any(
            first in reachable(sense, self._english.parents) for sense in self._english.lemma_senses(entry, NOUN)
        )

    def is_listed_name(self, name: str) -> bool:
        return bool(self._english.name_senses(name))

    def names_one(self, name: str, noun: str) -> bool:
        """Return whether the taxonomy has a name, such as "Paris", as one of a kind."""
        named = list(self._own.name_senses(name))[:1] if self._own else []
        return any(not self._above(sense).keys().isdisjoint(self._usual(noun, NOUN, 0.2)) for sense in named)

    def _can_be(self, word: str, kind: str, every_sense: bool = False) -> bool:
        kinds = self._english.lemma_senses(kind, NOUN)
        senses = list(self._english.lemma_senses(word, NOUN))[: None if every_sense else 1]
        return any(not kinds.keys().isdisjoint(reachable(sense, self._english.parents)) for sense in senses)

    def _senses(self, word: str, pos: str) -> Mapping[int, float]:
        if self._own is None:
            return {}
        return self._own.lemma_senses(word, pos) or self._own.lemma_senses(word.replace("-", " "), pos)

    def _usual(self, word: str, pos: str, least: float) -> list[int]:
        return [sense for sense, usual in self._senses(word, pos).items() if usual >= least]

    def _all_above(self, sense: int) -> Mapping[int, int]:
        return reachable(sense, self._parents)

    def _parents(self, sense: int) -> list[int]:
        assert self._own is not None
        is_shade = self._own.category(sense).startswith("adj")  # "Huge" is a shade of "large".
        return [*self._own.parents(sense), *(self._own.implied(sense) if is_shade else ())]

    def _inclusion(self, narrow: str, broad: str, pos: str) -> Inclusion | None:
        lower, upper = self._senses(narrow, pos), self._senses(broad, pos)
        if not lower or not upper or self._own is None:
            return self._in_space(narrow, broad)
        first, top = next(iter(lower)), next(iter(upper))
        is_idiom = narrow in senses_in_use.IDIOMS and (broad == narrow.split()[-1] or narrow == "red herring")
        if self._own.category(first) and (is_idiom or (narrow, broad) in senses_in_use.NOT_KINDS):
            return None
        return self._by_senses(narrow, broad, pos) or (
            self._in_everyday_use(narrow, broad, pos) if self._own.category(first) and self._own.category(top) else None
        )

    def _in_everyday_use(self, narrow: str, broad: str, pos: str) -> Inclusion | None:
        lower, upper = senses_in_use.KINDS.get((narrow, pos), narrow), senses_in_use.SYNONYMS.get((broad, pos), broad)
        if (lower, upper) == (narrow, broad) or (lower, upper) in senses_in_use.NOT_KINDS:
            return None
        if lower != upper and not (found := self._by_senses(lower, upper, pos)):
            return None
        if lower != upper and found and found.assumption:
            return None
        word, other = (narrow, lower) if lower != narrow else (broad, upper)
        return Inclusion(
            tuple(dict.fromkeys((narrow, lower, upper, broad))), f'"{word}" has its everyday sense of "{other}"'
        )

    def _by_senses(self, narrow: str, broad: str, pos: str) -> Inclusion | None:
        assert self._own is not None
        lower, upper = self._senses(narrow, pos), self._senses(broad, pos)
        first, top = next(iter(lower)), next(iter(upper))
        if pos == ADJECTIVE and self.can_be(broad, narrow) and not self.can_be(narrow, broad):
            return None  # Only as nouns is scarlet a kind of red.
        is_plain = top in self._above(first)
        usual, start, goal = (1.0, first, top) if is_plain else self._best(lower, upper)
        is_thing = pos == NOUN and (start == first or goal == top) and self._own.category(max(goal, 0)) in _THINGS
        least = _LEAST_USUAL_OF_THINGS if is_thing else _LEAST_USUAL[pos]
        if not is_plain and (usual < least or not self._is_literal(start, first, goal, top)):
            return None
        if not is_plain and self._best(upper, lower)[0] > usual:
            return None  # "Animal" is a kind of "dog" only in senses more far-fetched than the converse needs.
        between = [self._own.word(sense) for sense in (chain(start, {goal}, self._parents) or [])[1:-1]]
        rare = [f'"{word}"' for word, is_rare in ((narrow, start != first), (broad, goal != top)) if is_rare]
        assumption = f"{' and '.join(rare)} {'has' if len(rare) == 1 else 'each have'} a less common sense" * bool(rare)
        return Inclusion((narrow, *between, broad), assumption)

    def _best(self, lower: Mapping[int, float], upper: Mapping[int, float]) -> tuple[float, int, int]:
        pairs = (
            (a * b, low, high) for low, a in lower.items() for high, b in upper.items() if high in self._above(low)
        )
        return max(pairs, default=(0.0, -1, -1))

    def _is_literal(self, start: int, first: int, goal: int, top: int) -> bool:
        """Only in a figure of speech is a pig a policeman; and a crane that lifts is no bird."""
        assert self._own is not None
        category = self._own.category
        moved = [(category(used), category(usual)) for used, usual in ((start, first), (goal, top))]
        is_person = any(used == "noun.person" and usual not in (used, "noun.Tops") for used, usual in moved)
        return not is_person and set(moved[0]) != {"noun.animal", "noun.artifact"}

    def _are_opposites(self, first: str, second: str, pos: str) -> bool:
        if self._own is None:
            return False
        others = self._usual(second, pos, 0.1)
        return any(other in others for sense in self._usual(first, pos, 0.1) for other in self._own.opposites(sense))

    def _in_space(self, narrow: str, broad: str) -> Inclusion | None:
        space = self.space
        if space is None or narrow not in space or broad not in space or not space[narrow].support:
            return None
        if space[narrow].support <= space[broad].support:
            return Inclusion(())
        from featurealg.measures.scoring import score

        share = float(score(space[narrow], space[broad], "weeds_prec"))
        if share < _LEAST_INCLUDED or score(space[broad], space[narrow], "weeds_prec") > share:
            return None
        return Inclusion((), f'"{narrow}" lies within "{broad}", as {share:.0%} of its weight does in the space')
