"""WordNet's words, synsets and relations: the copy inside the package, or another."""

import bisect
import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from featurealg.algebra.taxonomy import reachable
from featurealg.english.wordnet_files import PARTS, POINTERS, locate, read_arrays
from featurealg.formats.files import PathLike
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice

PACKAGED = Path(__file__).parents[1] / "data" / "wordnet.npz"
_NOUN_FILES = (
    "Tops act animal artifact attribute body cognition communication event feeling food group location motive "
    "object person phenomenon plant possession process quantity relation shape state substance time"
)
_VERB_FILES = (
    "body change cognition communication competition consumption contact creation emotion motion perception "
    "possession social stative weather"
)
_LEXICOGRAPHER_FILES = (
    *("adj.all", "adj.pert", "adv.all"),
    *(f"noun.{name}" for name in _NOUN_FILES.split()),
    *(f"verb.{name}" for name in _VERB_FILES.split()),
    "adj.ppl",
)
#: morphy(7WN)'s rules of detachment: each suffix, and the ending that takes its place.
DETACHMENTS = {
    pos: [tuple(rule.split(">")) for rule in rules.split()]
    for pos, rules in {
        "n": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
        "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
        "a": "er> est> er>e est>e",
        "r": "",
    }.items()
}
_RELATIONS = {name: frozenset([number]) for number, name in enumerate(POINTERS)}
_RELATIONS |= {
    "holonyms": _RELATIONS["part_holonyms"] | _RELATIONS["other_holonyms"],
    "parents": _RELATIONS["hypernyms"] | _RELATIONS["instance_hypernyms"],
    "children": _RELATIONS["hyponyms"] | _RELATIONS["instance_hyponyms"],
}


class Entry(NamedTuple):
    """One sense of a word: its synset's number, the word as that spells it, and how often it was tagged so."""

    synset: int
    spelling: str
    tagged: int


class Synset(NamedTuple):
    """A set of synonyms. `lemmas` keep their capitals, with "_" for a space; `lexname` is like "noun.animal"."""

    number: int
    pos: str
    lemmas: tuple[str, ...]
    lexname: str


class WordNet:
    """The database. A part of speech is "n", "v", "a" or "r"; words may have capitals and spaces.

    The methods on synsets' numbers are for many look-ups; those on `Synset` records are the handier.
    """

    def __init__(self, arrays: Mapping[str, Array], folder: Path | None) -> None:
        self.folder, self._arrays = folder, arrays
        self._text = arrays["words"].tobytes().decode()
        self._keys = self._text.lower().split("\n")
        self._types = arrays["types"].tobytes().decode()
        # Unlike an array, a memoryview gives Python's own integers, several times faster.
        self._synsets, self._tagged, self._files = (arrays[name].data for name in ("synsets", "tagged", "files"))
        self._link_starts = _starts(arrays["link_counts"]).data
        self._links = [arrays[name].data for name in ("relations", "targets", "linked_words")]

    @classmethod
    def packaged(cls) -> Self:
        with np.load(PACKAGED) as stored:
            return cls(dict(stored), None)

    def __reduce__(self) -> tuple[Any, ...]:
        return open_wordnet, (self.folder,)

    def __len__(self) -> int:
        return len(self._types)

    def __repr__(self) -> str:
        return f"<WordNet: {len(self):,} synsets>"

    def entries(self, lemma: str, pos: str) -> list[Entry]:
        """Return the senses of a base form, the most common first. One synset may spell it in two ways."""
        return [Entry(self._synsets[at], self._spellings[at], self._tagged[at]) for at in self._rows(lemma, pos)]

    def has(self, lemma: str, pos: str) -> bool:
        return bool(self._rows(lemma, pos))

    def compounds(self, word: str) -> list[str]:
        return [key.replace("_", " ") for key in continuations(self._keys, key_of(word))]

    def pos(self, synset: int) -> str:
        return self._types[synset].replace("s", "a")

    def is_satellite(self, synset: int) -> bool:
        """Return whether an adjective is a shade of another, as "huge" is of "large"."""
        return self._types[synset] == "s"

    def lexname(self, synset: int) -> str:
        return _LEXICOGRAPHER_FILES[self._files[synset]]

    def lemmas(self, synset: int) -> tuple[str, ...]:
        members, starts = self._members
        return tuple(self._spellings[at] for at in members[starts[synset] : starts[synset + 1]])

    def linked(self, synset: int, relation: str) -> list[int]:
        """Return the synsets one step away. `relation` is a key of `POINTERS`, or holonyms, parents or children."""
        wanted, (relations, targets, _) = _RELATIONS[relation], self._links
        links = range(self._link_starts[synset], self._link_starts[synset + 1])
        return list(dict.fromkeys([targets[at] for at in links if relations[at] in wanted]))

    def linked_words(self, lemma: str, synset: int, relation: str) -> list[tuple[str, int]]:
        """Like `linked`, for one lemma of the synset: antonyms and derivations link words, not whole synsets."""
        wanted, (relations, targets, words) = _RELATIONS[relation], self._links
        sources = {0, *(place for place, name in enumerate(self.lemmas(synset), 1) if name.lower() == key_of(lemma))}
        found: list[tuple[str, int]] = []
        for at in range(self._link_starts[synset], self._link_starts[synset + 1]):
            source, place = divmod(words[at], 256)  # Places count from 1, and 0 stands for every word.
            if relations[at] in wanted and source in sources:
                lemmas = self.lemmas(targets[at])
                found += [(word, targets[at]) for word in (lemmas[place - 1 : place] if place else lemmas)]
        return list(dict.fromkeys(found))

    def synset(self, number: int) -> Synset:
        return Synset(number, self.pos(number), self.lemmas(number), self.lexname(number))

    def synsets(self, lemma: str, pos: str) -> list[Synset]:
        """Return the senses of a base form, the most common first."""
        return list(map(self.synset, dict.fromkeys(self._synsets[at] for at in self._rows(lemma, pos))))

    def related(self, synset: Synset, relation: str) -> list[Synset]:
        check_choice("relation", relation, _RELATIONS)
        return list(map(self.synset, self.linked(synset.number, relation)))

    def related_lemmas(self, lemma: str, synset: Synset, relation: str) -> list[str]:
        check_choice("relation", relation, _RELATIONS)
        return list(dict.fromkeys(word for word, _ in self.linked_words(lemma, synset.number, relation)))

    def ancestors(self, synset: Synset) -> dict[Synset, int]:
        """Return every hypernym, of instances too, with its least distance, the nearest first."""
        above = reachable(synset.number, lambda n: self.linked(n, "hypernyms") + self.linked(n, "instance_hypernyms"))
        return {self.synset(number): steps for number, steps in above.items() if steps}

    def tagged_counts(self, lemma: str, pos: str) -> list[int]:
        """Return how often each of `synsets(lemma, pos)` was tagged in WordNet's concordances."""
        return list({self._synsets[at]: self._tagged[at] for at in self._rows(lemma, pos)}.values())

    def uses(self, lemma: str, pos: str) -> int:
        """Return how often a lemma was tagged as this part of speech, also in senses that were since redrawn."""
        return sum({self._synsets[at]: int(self._arrays["uses"][at]) for at in self._rows(lemma, pos)}.values())

    def morphy(self, word: str, pos: str) -> list[str]:
        """Return the base forms of a word that WordNet has, starting with the word itself if it is one."""
        word = key_of(word)
        # WordNet's own program spares these nouns, or "boss" would be a form of "Bos" and "us" of "u".
        spared = pos == "n" and (word.endswith("ss") or len(word) <= 2) and not self.exceptions(word, pos)
        bases = [word] if spared else [word, *self.detached(word, pos)]
        if "_" in word and pos == "v":  # "gave up"
            verb, _, rest = word.partition("_")
            bases += [f"{base}_{rest}" for base in self.detached(verb, pos)]
        elif "_" in word and pos == "n":  # "field mice"
            rest, _, noun = word.rpartition("_")
            bases += [f"{rest}_{base}" for base in self.exceptions(noun, pos)]
        return [base for base in dict.fromkeys(bases) if self.has(base, pos)]

    def detached(self, word: str, pos: str) -> list[str]:
        """Return what the exceptions, or else the rules, make of a word. These need not be words."""
        check_choice("part of speech", pos, PARTS)
        regular = [word.removesuffix(suffix) + ending for suffix, ending in DETACHMENTS[pos] if word.endswith(suffix)]
        return self.exceptions(word, pos) or regular

    def exceptions(self, word: str, pos: str) -> list[str]:
        """Return the base forms of an irregular word."""
        return self._exceptions.get((pos, word), [])

    def _rows(self, lemma: str, pos: str) -> list[int]:
        if pos not in PARTS:
            check_choice("part of speech", pos, PARTS)
        key, types = key_of(lemma), "as" if pos == "a" else pos
        start = bisect.bisect_left(self._keys, key)
        rows = range(start, bisect.bisect_right(self._keys, key, start))
        return [at for at in rows if self._types[self._synsets[at]] in types]

    @functools.cached_property
    def _spellings(self) -> list[str]:
        return self._text.split("\n")

    @functools.cached_property
    def _members(self) -> tuple[memoryview, memoryview]:
        """The entries in the order of their synsets, and where each synset's start."""
        synsets = self._arrays["synsets"]
        starts, members = _starts(np.bincount(synsets, minlength=len(self))), np.empty_like(synsets)
        members[starts[synsets] + self._arrays["places"]] = np.arange(len(synsets))
        return members.data, starts.data

    @functools.cached_property
    def _exceptions(self) -> dict[tuple[str, str], list[str]]:
        found: dict[tuple[str, str], list[str]] = {}
        for pos, form, *bases in map(str.split, self._arrays["exceptions"].tobytes().decode().splitlines()):
            found.setdefault((pos, form), []).extend(bases)
        return found


def key_of(word: str) -> str:
    """Return a word as WordNet's index has it."""
    return word.lower().replace(" ", "_")


def continuations(keys: list[str], word: str) -> list[str]:
    """Return the distinct keys of a sorted list that go on after a word with anything but a letter."""
    start = bisect.bisect_right(keys, word)
    longer = keys[start : bisect.bisect_left(keys, f"{word}\U0010ffff", start)] if word else []
    return [key for key in dict.fromkeys(longer) if not key[len(word)].isalpha()]


def _starts(counts: Array) -> Array:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


@functools.cache
def _opened(place: Path | None) -> WordNet:
    return WordNet.packaged() if place is None else WordNet(read_arrays(place), place)


def open_wordnet(folder: PathLike | None = None) -> WordNet:
    """Return the WordNet 3.0 inside the package, or the copy in a folder or zip, which takes seconds to read."""
    return _opened(None if folder is None else locate(folder))
