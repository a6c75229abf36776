"""WordNet 3's database files, read on demand. Debian's copy lacks `lexnames`, without which NLTK cannot open it."""

import bisect
import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from featurealg.formats.archive import damage_reported
from featurealg.formats.files import PathLike
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import MissingDependencyError

_FOLDERS = ("/usr/share/wordnet", "/usr/local/WordNet-3.0/dict", "/usr/share/wordnet-3.0/dict")
_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# The digit that stands for the part of speech in a sense key. 5 is a satellite adjective.
_KEY_PARTS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_POINTERS = {
    "hypernyms": ("@",),
    "instance_hypernyms": ("@i",),
    "hyponyms": ("~",),
    "instance_hyponyms": ("~i",),
    "antonyms": ("!",),
    "meronyms": ("%p", "%m", "%s"),
    "holonyms": ("#p", "#m", "#s"),
    "causes": (">",),
    "entailments": ("*",),
    "derivations": ("+", "\\"),
    "attributes": ("=",),
}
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
# morphy(7WN)'s rules of detachment, as suffix>ending.
_DETACHMENTS = {
    "n": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    "v": "s> ies>y es>e es> ed>e ed> ing>e ing>",
    "a": "er> est> er>e est>e",
    "r": "",
}


@dataclass(frozen=True)
class Synset:
    """A set of synonyms. `lemmas` keep their capitals, with "_" for a space; `lexname` is like "noun.animal"."""

    pos: str
    offset: int
    lemmas: tuple[str, ...] = field(compare=False)
    lexname: str = field(compare=False)
    gloss: str = field(compare=False, repr=False)
    #: Each pointer's symbol, the offset and part of speech of its target, and the numbers of the lemmas that it links.
    pointers: tuple[tuple[str, ...], ...] = field(compare=False, repr=False)


class WordNet:
    """The database in a folder. A part of speech is "n", "v", "a" or "r"; words may have capitals and spaces."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self._bytes = functools.cache(lambda name: (self.folder / name).read_bytes())
        self._lines = functools.cache(lambda name: (self.folder / name).read_bytes().splitlines())
        self._synset = functools.cache(self._read_synset)

    def __reduce__(self) -> tuple[Any, ...]:
        return open_wordnet, (self.folder,)

    def synsets(self, lemma: str, pos: str) -> list[Synset]:
        """Return the senses of a base form, the most common first."""
        check_choice("part of speech", pos, _PARTS)
        with damage_reported(self.folder):
            entries = self._entries(f"index.{_PARTS[pos]}", f"{_key(lemma)} ")
            return [self._synset(pos, int(offset)) for entry in entries for offset in entry[-int(entry[2]) :]]

    def related(self, synset: Synset, relation: str) -> list[Synset]:
        """Return the synsets one step away.

        `relation` is hypernyms, instance_hypernyms, hyponyms, instance_hyponyms, antonyms, meronyms, holonyms,
        causes, entailments, derivations (with pertainyms) or attributes.
        """
        check_choice("relation", relation, _POINTERS)
        targets = (pointer for pointer in synset.pointers if pointer[0] in _POINTERS[relation])
        return list(dict.fromkeys(self._target(pointer) for pointer in targets))

    def related_lemmas(self, lemma: str, synset: Synset, relation: str) -> list[str]:
        """Like `related`, for one lemma of the synset: antonyms and derivations link words, not whole synsets."""
        check_choice("relation", relation, _POINTERS)
        sources = {0, *(number for number, name in enumerate(synset.lemmas, 1) if name.lower() == _key(lemma))}
        found: list[str] = []
        for pointer in synset.pointers:
            if pointer[0] in _POINTERS[relation] and int(pointer[3][:2], 16) in sources:
                lemmas, number = self._target(pointer).lemmas, int(pointer[3][2:], 16)
                found += lemmas[number - 1 : number] if number else lemmas
        return list(dict.fromkeys(found))

    def ancestors(self, synset: Synset) -> dict[Synset, int]:
        """Return every hypernym, of instances too, with its least distance, the nearest first."""
        distances, queue = {synset: 0}, [synset]
        for child in queue:
            for parent in self.related(child, "hypernyms") + self.related(child, "instance_hypernyms"):
                if parent not in distances:
                    distances[parent] = distances[child] + 1
                    queue.append(parent)
        del distances[synset]
        return distances

    def tagged_counts(self, lemma: str, pos: str) -> list[int]:
        """Return how often each of `synsets(lemma, pos)` was tagged in WordNet's concordances."""
        counts = [0] * len(self.synsets(lemma, pos))
        with damage_reported(self.folder):
            for key, sense, count in self._entries("cntlist.rev", f"{_key(lemma)}%"):
                if _KEY_PARTS[key.partition("%")[2][0]] == pos and 0 < int(sense) <= len(counts):
                    counts[int(sense) - 1] += int(count)
        return counts

    def morphy(self, word: str, pos: str) -> list[str]:
        """Return the base forms of a word that WordNet has, starting with the word itself if it is one."""
        check_choice("part of speech", pos, _PARTS)
        word = _key(word)
        bases = [base for entry in self._entries(f"{_PARTS[pos]}.exc", f"{word} ") for base in entry[1:]]
        rules = (rule.split(">") for rule in _DETACHMENTS[pos].split())
        bases = bases or [word.removesuffix(suffix) + ending for suffix, ending in rules if word.endswith(suffix)]
        index = f"index.{_PARTS[pos]}"
        return [base for base in dict.fromkeys([word, *bases]) if any(self._entries(index, f"{base} "))]

    def _entries(self, name: str, prefix: str) -> Iterator[list[str]]:
        """Yield the fields of the lines of a sorted file that start with `prefix`."""
        if prefix.startswith(" "):  # Such lines are the license.
            return
        lines, start = self._lines(name), prefix.encode(errors="replace")
        at = bisect.bisect_left(lines, start)
        while at < len(lines) and lines[at].startswith(start):
            yield lines[at].decode().split()
            at += 1

    def _target(self, pointer: tuple[str, ...]) -> Synset:
        return self._synset(pointer[2].replace("s", "a"), int(pointer[1]))

    def _read_synset(self, pos: str, offset: int) -> Synset:
        name = f"data.{_PARTS[pos]}"
        with damage_reported(self.folder / name):
            data = self._bytes(name)
            entry, _, gloss = data[offset : data.index(b"\n", offset)].decode().partition("|")
            fields = entry.split()
            if int(fields[0]) != offset:
                raise ValueError(f"no synset starts at byte {offset}")
            end = 4 + 2 * int(fields[3], 16)
            # An adjective may carry a marker of its position, as in "outback(a)".
            lemmas = tuple(word.partition("(")[0] for word in fields[4:end:2])
            pointers = tuple(tuple(fields[at : at + 4]) for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4))
            return Synset(pos, offset, lemmas, _LEXICOGRAPHER_FILES[int(fields[1])], gloss.strip(), pointers)


def _key(word: str) -> str:
    return word.lower().replace(" ", "_")


_shared = functools.cache(WordNet)


def find_wordnet(folder: PathLike | None = None) -> WordNet | None:
    """Return the WordNet in `folder`, or else in $WNSEARCHDIR, or else where it is usually installed; or None."""
    named = folder or os.environ.get("WNSEARCHDIR")
    places = (Path(place).expanduser() for place in ([named] if named else _FOLDERS))
    return next((_shared(place.resolve()) for place in places if (place / "data.noun").is_file()), None)


def open_wordnet(folder: PathLike | None = None) -> WordNet:
    """Like `find_wordnet`, but say how to install WordNet if it is not there."""
    wordnet = find_wordnet(folder)
    if wordnet is None:
        raise MissingDependencyError(
            f"this needs WordNet, which is not in {folder or os.environ.get('WNSEARCHDIR') or _FOLDERS[0]}. "
            "Run `apt-get install wordnet-base`, or set WNSEARCHDIR to the folder that holds data.noun."
        )
    return wordnet
