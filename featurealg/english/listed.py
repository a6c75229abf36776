"""A user's own taxonomy, given edge by edge, as a `Hierarchy`."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from featurealg.english.morphology import base_form, base_forms, is_lemma
from featurealg.english.wordnet import continuations


class Listing(NamedTuple):
    """What a user stated. Each pair of `synonyms` is an entry and another word for it."""

    edges: Sequence[tuple[str, str]]
    antonyms: Sequence[tuple[str, str]] = ()
    synonyms: Sequence[tuple[str, str]] = ()

    def plus(self, other: "Listing") -> "Listing":
        """Return both. An entry of one that is only a synonym in the other is the same as what that stands for."""
        both = Listing(*([*mine, *theirs] for mine, theirs in zip(self, other, strict=True)))
        same = [*self._entries_named_in(other), *other._entries_named_in(self)]
        return both._replace(edges=[*both.edges, *same, *((second, first) for first, second in same)])

    def entries(self) -> Iterable[str]:
        yield from (word for pair in (*self.edges, *self.antonyms) for word in pair)
        yield from (entry for entry, _ in self.synonyms)

    def _entries_named_in(self, other: "Listing") -> list[tuple[str, str]]:
        theirs = set(map(entry_key, other.entries())) - set(map(entry_key, self.entries()))
        meanings: dict[str, dict[str, str]] = {}
        for entry, synonym in self.synonyms:
            if entry_key(synonym) in theirs:
                meanings.setdefault(entry_key(synonym), {})[entry] = synonym
        return [pair for named in meanings.values() if len(named) == 1 for pair in named.items()]


def entry_key(word: str) -> str:
    """Return what the spellings of one entry share."""
    word = word if word.isascii() else unicodedata.normalize("NFC", word).replace("’", "'")
    return " ".join(word.casefold().replace("_", " ").split())


class ListedSenses:
    """Each entry has one sense, in any part of speech, and is found in the singular as in the plural."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        spellings: dict[str, str] = {}
        for word in listing.entries():
            spellings.setdefault(entry_key(word), word)
        # An ontology's terms are all distinct, however alike they are spelled.
        terms = {entry_key(entry) for entry, _ in listing.synonyms}
        singulars = {key: base for key, base in _singulars(spellings).items() if not {key, base} <= terms}
        self.names: list[str] = []
        self._lemmas: list[list[str]] = []
        self._numbers: dict[str, list[int]] = {}
        for key, spelling in spellings.items():
            lemma = singulars.get(key, key)
            if lemma not in self._numbers:
                self._numbers[lemma] = [len(self.names)]
                self.names.append(spelling)
                self._lemmas.append([lemma])
            self._numbers[key] = self._numbers[lemma]
        self._parents = self._linked(listing.edges)
        self._children = self._linked((broader, narrower) for narrower, broader in listing.edges)
        self._opposites = self._linked([*listing.antonyms, *((second, first) for first, second in listing.antonyms)])
        self._add_synonyms()
        self._keys = sorted(self._numbers)

    def _linked(self, pairs: Iterable[tuple[str, str]]) -> dict[int, list[int]]:
        links: dict[int, dict[int, None]] = {}
        for source, target in pairs:
            links.setdefault(self._numbers[entry_key(source)][0], {})[self._numbers[entry_key(target)][0]] = None
        return {source: [target for target in targets if target != source] for source, targets in links.items()}

    def _add_synonyms(self) -> None:
        """A synonym may be shared, and then has several senses; it never displaces an entry."""
        entries = set(self._numbers)
        for entry, synonym in self.listing.synonyms:
            sense, key = self._numbers[entry_key(entry)][0], entry_key(synonym)
            if key not in entries and sense not in self._numbers.setdefault(key, []):
                self._numbers[key].append(sense)
                self._lemmas[sense].append(key)

    def __len__(self) -> int:
        return len(self.names)

    def name(self, sense: int) -> str:
        return self.names[sense]

    def word(self, sense: int) -> str:
        name, lemma = self.names[sense], self._lemmas[sense][0]
        return name.replace("_", " ") if entry_key(name) == lemma else lemma  # In the singular.

    def words(self, sense: int) -> Sequence[str]:
        return self._lemmas[sense]

    def category(self, sense: int) -> str:
        return ""

    def senses(self, word: str, pos: str) -> Mapping[int, float]:
        key = entry_key(word)
        if key in self._numbers or not key:
            return self.lemma_senses(key, pos)
        # Without a part of speech, "building" must not be taken for a form of "build".
        bases = base_forms(key, "v") or [base_form(key, "v")] if pos == "v" else [_singular(key)]
        return {sense: 1.0 for base in bases for sense in self._numbers.get(base, ()) if pos in "nv"}

    def lemma_senses(self, lemma: str, pos: str) -> Mapping[int, float]:
        return dict.fromkeys(self._numbers.get(entry_key(lemma), ()), 1.0)

    def name_senses(self, name: str) -> Mapping[int, float]:
        return self.lemma_senses(name, "n")

    def readings(self, word: str) -> Mapping[int, float]:
        return self.senses(word, "")

    def compounds(self, word: str) -> Sequence[str]:
        return continuations(self._keys, entry_key(word))

    def parents(self, sense: int) -> Sequence[int]:
        return self._parents.get(sense, ())

    def children(self, sense: int) -> Sequence[int]:
        return self._children.get(sense, ())

    def opposites(self, sense: int) -> Sequence[int]:
        return self._opposites.get(sense, ())

    def antonyms(self, lemma: str, sense: int) -> Sequence[tuple[str, int]]:
        return [(self._lemmas[other][0], other) for other in self.opposites(sense)]

    def implied(self, sense: int) -> Sequence[int]:
        return ()

    def derived(self, sense: int) -> Sequence[int]:
        return ()

    def attributes(self, sense: int) -> Sequence[int]:
        return ()


def _singulars(spellings: Mapping[str, str]) -> dict[str, str]:
    """Return the singular of each entry that is a plural.

    "Glasses" and "AIDS" are words of their own, and count as plurals only where most of the entries are plurals.
    """
    plain = {key: singular for key in spellings if (singular := _singular(key)) != key}
    in_plurals, in_capitals = 2 * len(plain) >= len(spellings), all(map(str.isupper, spellings.values()))
    # An abbreviation or a code, such as the gene KRAS, has no singular.
    plain = {
        key: singular
        for key, singular in plain.items()
        if not spellings[key].isupper() or is_lemma(singular, "n") or (in_capitals and in_plurals)
    }
    if in_plurals:
        own = (key for key in spellings if key not in plain and (in_capitals or not spellings[key].isupper()))
        plain |= {key: base for key in own if (base := _singular(key, surely=True)) not in spellings}
    return plain


def _singular(key: str, *, surely: bool = False) -> str:
    """Return an entry with its head noun in the singular. Unless `surely`, a lemma of WordNet's stays as it is."""
    before, of, after = key.partition(" of ")
    modifiers, space, head = before.rpartition(" ")
    if not head.isalpha() or (not surely and (is_lemma(key, "n") or any(is_lemma(head, pos) for pos in "na"))):
        return key
    return f"{modifiers}{space}{'person' if head == 'people' else base_form(head, 'n')}{of}{after}"
