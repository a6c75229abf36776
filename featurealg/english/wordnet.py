"""WordNet 3's database files, read on demand. Debian's copy lacks `lexnames`, without which NLTK cannot open it."""

import bisect
import functools
import os
import re
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from featurealg.algebra.taxonomy import Taxonomy, wrap_taxonomy
from featurealg.formats.archive import damage_reported
from featurealg.formats.files import PathLike
from featurealg.runtime.checks import check_choice
from featurealg.runtime.errors import FormatError, MissingDependencyError

_FOLDERS = ("/usr/share/wordnet", "/usr/local/WordNet-3.0/dict", "/usr/share/wordnet-3.0/dict")
_NLTK_FOLDERS = (
    "~/nltk_data",
    *(f"{sys.prefix}/{under}nltk_data" for under in ("", "share/", "lib/")),
    *(f"/usr/{under}/nltk_data" for under in ("share", "local/share", "lib", "local/lib")),
    *([os.path.join(os.environ["APPDATA"], "nltk_data")] if "APPDATA" in os.environ else []),
)
# Where the database may lie within a folder that is named.
_WITHIN = ("", "dict", "corpora/wordnet", "corpora/wordnet.zip")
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
    """The database in a folder or zip. A part of speech is "n", "v", "a" or "r"; words may have capitals and spaces."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self._bytes = functools.cache(self._read)
        self._lines = functools.cache(lambda name: self._read(name).splitlines())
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
        return self._tagged_counts(lemma, pos, len(self.synsets(lemma, pos)))

    def _tagged_counts(self, lemma: str, pos: str, senses: int) -> list[int]:
        counts = [0] * senses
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

    def _read(self, name: str) -> bytes:
        with damage_reported(self.folder):
            if self.folder.is_dir():
                return (self.folder / name).read_bytes()
            with zipfile.ZipFile(self.folder) as archive:
                members = {member.rpartition("/")[2]: member for member in archive.namelist()}
                return archive.read(members[name])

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


class _Senses:
    """WordNet as a `Hierarchy`. Senses are numbered in the order of the data files, and named like "dog.n.01"."""

    def __init__(self, database: WordNet) -> None:
        self._database = database
        self._offsets: list[int] = []
        self._spans: dict[str, tuple[int, int]] = {}
        for pos, part in _PARTS.items():
            data = np.frombuffer(database._bytes(f"data.{part}"), np.uint8)
            starts = np.concatenate([[0], np.flatnonzero(data[:-1] == ord("\n")) + 1])
            first = len(self._offsets)
            self._offsets += starts[data[starts] != ord(" ")].tolist()  # The license's lines start with a space.
            self._spans[pos] = first, len(self._offsets)
        self._parts, self._ends = list(self._spans), [end for _, end in self._spans.values()]
        self.parents = functools.cache(functools.partial(self._linked, symbols=_ABOVE))

    def __reduce__(self) -> tuple[Any, ...]:
        return _senses_of, (self._database,)

    def __len__(self) -> int:
        return len(self._offsets)

    def name(self, sense: int) -> str:
        synset = self._database._synset(self._pos(sense), self._offsets[sense])
        rank = self._database.synsets(synset.lemmas[0], synset.pos).index(synset) + 1
        return f"{synset.lemmas[0].lower()}.{synset.pos}.{rank:02}"

    def senses(self, word: str, pos: str) -> Mapping[int, float]:
        if named := _SENSE_NAME.fullmatch(word):
            rank = int(named["rank"])
            return dict.fromkeys(list(self._listed(named["lemma"], named["pos"].replace("s", "a")))[rank - 1 : rank], 1)
        found: dict[int, float] = {}
        for part in pos or _PARTS:
            for base in self._database.morphy(word, part):
                found |= {sense: usual for sense, usual in self._listed(base, part).items() if sense not in found}
        return found

    def children(self, sense: int) -> Sequence[int]:
        return self._linked(sense, _BELOW)

    def opposites(self, sense: int) -> Sequence[int]:
        return self._linked(sense, _OPPOSITE)

    def implied(self, sense: int) -> Sequence[int]:
        line = self._line(sense)
        if line.split(None, 3)[2] == b"s":  # A shade of an adjective, as "huge" is of "large".
            return self._linked(sense, _SIMILAR)
        if line.split(None, 2)[1] == _PLACES and b" @i " in line:  # What is in Paris is in France.
            return self._linked(sense, _PART_OF)
        return self._linked(sense, _ENTAILED)

    def derived(self, sense: int) -> Sequence[int]:
        return self._linked(sense, _DERIVED)

    def _listed(self, lemma: str, pos: str) -> dict[int, float]:
        with damage_reported(self._database.folder):
            entries = self._database._entries(f"index.{_PARTS[pos]}", f"{_key(lemma)} ")
            senses = [self._number(pos, int(offset)) for entry in entries for offset in entry[-int(entry[2]) :]]
        counts = self._database._tagged_counts(lemma, pos, len(senses)) if len(senses) > 1 else [0] * len(senses)
        # Most senses were never tagged, and then only their order tells them apart.
        weights = [count + 1 / rank for rank, count in enumerate(counts, 1)]
        most = max(weights, default=1)
        return {sense: weight / most for sense, weight in zip(senses, weights, strict=True)}

    def _pos(self, sense: int) -> str:
        return self._parts[bisect.bisect_right(self._ends, sense)]

    def _number(self, pos: str, offset: int) -> int:
        sense = bisect.bisect_left(self._offsets, offset, *self._spans[pos])
        if sense == len(self._offsets) or self._offsets[sense] != offset:
            raise FormatError(f"{self._database.folder} is damaged: no synset starts at byte {offset}. Reinstall it.")
        return sense

    def _line(self, sense: int) -> bytes:
        data, start = self._database._bytes(f"data.{_PARTS[self._pos(sense)]}"), self._offsets[sense]
        return data[start : data.find(b"|", start)]

    def _linked(self, sense: int, symbols: re.Pattern[bytes]) -> Sequence[int]:
        targets = symbols.findall(self._line(sense))
        return [self._number(pos.decode().replace("s", "a"), int(offset)) for offset, pos in targets]


def _pointers(*symbols: str) -> re.Pattern[bytes]:
    return re.compile(rf" (?:{'|'.join(map(re.escape, symbols))}) (\d{{8}}) ([nvasr]) ".encode())


_ABOVE = _pointers(*_POINTERS["hypernyms"], *_POINTERS["instance_hypernyms"])
_BELOW = _pointers(*_POINTERS["hyponyms"], *_POINTERS["instance_hyponyms"])
_OPPOSITE, _ENTAILED, _DERIVED = (_pointers(*_POINTERS[name]) for name in ("antonyms", "entailments", "derivations"))
_SIMILAR, _PART_OF = _pointers("&"), _pointers("#p")
_PLACES = b"%02d" % _LEXICOGRAPHER_FILES.index("noun.location")
_SENSE_NAME = re.compile(r"(?P<lemma>.+)\.(?P<pos>[nvasr])\.(?P<rank>\d{1,3})")


@functools.cache
def _senses_of(database: WordNet) -> _Senses:
    return _Senses(database)


def wordnet(path: PathLike | None = None) -> Taxonomy:
    """Return WordNet as a taxonomy, with its antonyms and multiword entries. It is read on demand.

    Parameters
    ----------
    path : path, optional
        The folder that holds `data.noun`, or NLTK's `wordnet.zip`. By default it is $WNSEARCHDIR, or else Debian's
        copy (`apt-get install wordnet-base`), or else NLTK's (`python -m nltk.downloader wordnet`).

    Returns
    -------
    Taxonomy
        A word stands for its most common sense. `senses(word)` names the others, like "dog.n.03".
    """
    return wrap_taxonomy(_senses_of(open_wordnet(path)))


def _key(word: str) -> str:
    return word.lower().replace(" ", "_")


_shared = functools.cache(WordNet)


def find_wordnet(folder: PathLike | None = None) -> WordNet | None:
    """Return the WordNet in `folder`, or else in $WNSEARCHDIR, or else where it is usually installed; or None."""
    named = folder or os.environ.get("WNSEARCHDIR")
    nltk_folders = (*filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep)), *_NLTK_FOLDERS)
    roots = [named] if named else [*_FOLDERS, *nltk_folders]
    places = (Path(root).expanduser() / within for root in roots for within in _WITHIN)
    return next((_shared(place.resolve()) for place in places if _holds_wordnet(place)), None)


def _holds_wordnet(place: Path) -> bool:
    return os.path.isfile(place / "data.noun") or (place.suffix == ".zip" and os.path.isfile(place))


def open_wordnet(folder: PathLike | None = None) -> WordNet:
    """Like `find_wordnet`, but say how to install WordNet if it is not there."""
    wordnet = find_wordnet(folder)
    if wordnet is None:
        raise MissingDependencyError(
            f"this needs WordNet, which is not in {folder or os.environ.get('WNSEARCHDIR') or _FOLDERS[0]}. "
            "Run `apt-get install wordnet-base` or `python -m nltk.downloader wordnet`, or set WNSEARCHDIR to the "
            "folder that holds data.noun."
        )
    return wordnet
