"""WordNet 3's text files, as arrays. Debian's copy lacks `lexnames`, without which NLTK cannot open it."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from featurealg.formats.archive import damage_reported
from featurealg.formats.files import PathLike
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import MissingDependencyError

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
#: The symbols of each relation. The stored arrays number the relations in this order.
POINTERS = {
    "hypernyms": ("@",),
    "instance_hypernyms": ("@i",),
    "hyponyms": ("~",),
    "instance_hyponyms": ("~i",),
    "antonyms": ("!",),
    "meronyms": ("%p", "%m", "%s"),
    "part_holonyms": ("#p",),
    "other_holonyms": ("#m", "#s"),
    "causes": (">",),
    "entailments": ("*",),
    "derivations": ("+", "\\"),
    "attributes": ("=",),
    "similar": ("&",),
}
_RELATION_OF = {symbol: number for number, symbols in enumerate(POINTERS.values()) for symbol in symbols}
#: Where the database may lie within a folder that is named.
_WITHIN = ("", "dict", "corpora/wordnet", "corpora/wordnet.zip")
#: A sense key writes the type of a synset as a digit. "s" is a satellite adjective.
_KEY_DIGITS = {"n": "1", "v": "2", "a": "3", "r": "4", "s": "5"}
#: An adjective may carry a marker of its position, as in "outback(a)".
_MARKER = re.compile(r"\((?:a|p|ip)\)")


class _Line(NamedTuple):
    """A synset as a data file has it. A pointer is its symbol, its target's offset and type, and the words it links."""

    type: str
    file: int
    words: list[str]
    ids: list[int]
    pointers: list[list[str]]


def locate(path: PathLike) -> Path:
    """Return the folder or zip, at or within `path`, that holds the database."""
    for place in (Path(path).expanduser() / within for within in _WITHIN):
        if os.path.isfile(place / "data.noun") or (place.suffix == ".zip" and os.path.isfile(place)):
            return place.resolve()
    raise MissingDependencyError(
        f"WordNet is not in {path}. Give the folder that holds data.noun (Debian's wordnet-base installs one) or "
        "NLTK's wordnet.zip. With no path, the copy inside featurealg is used."
    )


def read_arrays(place: Path) -> dict[str, Array]:
    """Return all of the database but its glosses and verb frames.

    Synsets are numbered in the order of the data files. An entry is one word in one synset; the entries are sorted
    by lemma, part of speech and sense number.
    """
    numbers: dict[tuple[str, str], int] = {}
    synsets: list[_Line] = []
    for pos, part in PARTS.items():
        with damage_reported(place / f"data.{part}"):
            for fields in _rows(place, f"data.{part}"):
                numbers[pos, fields[0]] = len(synsets)
                synsets.append(_synset(fields))
    with damage_reported(place):
        links = [
            [
                (_RELATION_OF[symbol], numbers[pos.replace("s", "a"), offset], int(words, 16))
                for symbol, offset, pos, words in synset.pointers
                if symbol in _RELATION_OF
            ]
            for synset in synsets
        ]
        relations, targets, linked_words = np.array([link for own in links for link in own], int).reshape(-1, 3).T
        exceptions = ((pos, *row) for pos, part in PARTS.items() for row in _rows(place, f"{part}.exc"))
        return {
            **_entries(place, synsets, numbers),
            "types": _text((synset.type for synset in synsets), ""),
            "files": np.array([synset.file for synset in synsets], np.uint8),
            "link_counts": np.array(list(map(len, links)), np.uint16),
            "relations": relations.astype(np.uint8),
            "targets": targets.astype(np.int32),
            "linked_words": linked_words.astype(np.uint16),
            "exceptions": _text(map(" ".join, exceptions)),
        }


def _entries(place: Path, synsets: list[_Line], numbers: dict[tuple[str, str], int]) -> dict[str, Array]:
    # The sense numbers in cntlist.rev are those of an older WordNet, so only its keys say which sense was counted.
    by_key: dict[str, int] = {}
    by_number: dict[tuple[str, str, int], int] = {}
    for key, listed, count in _rows(place, "cntlist.rev"):
        by_key[_MARKER.sub("", key)] = int(count)
        lemma, _, rest = key.partition("%")
        sense = lemma, "nvara"[int(rest[0]) - 1], int(listed)
        by_number[sense] = by_number.get(sense, 0) + int(count)
    entries = []
    for order, (pos, part) in enumerate(PARTS.items()):
        for lemma, _, senses, *fields in _rows(place, f"index.{part}"):
            for rank, offset in enumerate(fields[-int(senses) :], 1):
                synset = synsets[number := numbers[pos, offset]]
                places = [at for at, word in enumerate(synset.words) if word.lower() == lemma]
                keys = {_sense_key(synset, at, synsets, numbers) for at in places}
                counts = sum(by_key.get(key, 0) for key in keys), by_number.get((lemma, pos, rank), 0)
                entries += [(lemma, order, rank, number, at, *counts) for at in places]
    entries.sort()
    _, _, _, entry_synsets, entry_places, tagged, uses = zip(*entries, strict=True)
    if len(entries) != sum(len(synset.words) for synset in synsets):
        raise ValueError("its index and data files do not list the same words")
    return {
        "words": _text(synsets[number].words[at] for number, at in zip(entry_synsets, entry_places, strict=True)),
        "synsets": np.array(entry_synsets, np.int32),
        "places": np.array(entry_places, np.uint8),
        "tagged": np.array(tagged, np.uint16),
        "uses": np.array(uses, np.uint16),
    }


def _sense_key(synset: _Line, at: int, synsets: list[_Line], numbers: dict[tuple[str, str], int]) -> str:
    head = ":"
    if synset.type == "s":
        first = next(synsets[numbers["a", pointer[1]]] for pointer in synset.pointers if pointer[0] == "&")
        head = f"{first.words[0].lower()}:{first.ids[0]:02}"
    return f"{synset.words[at].lower()}%{_KEY_DIGITS[synset.type]}:{synset.file:02}:{synset.ids[at]:02}:{head}"


def _synset(fields: list[str]) -> _Line:
    end = 4 + 2 * int(fields[3], 16)
    words = [_MARKER.sub("", word) for word in fields[4:end:2]]
    pointers = [fields[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
    return _Line(fields[2], int(fields[1]), words, [int(number, 16) for number in fields[5:end:2]], pointers)


def _rows(place: Path, name: str) -> Iterator[list[str]]:
    if place.is_dir():
        content = (place / name).read_bytes()
    else:
        with zipfile.ZipFile(place) as archive:
            content = archive.read({member.rpartition("/")[2]: member for member in archive.namelist()}[name])
    # The license's lines start with a space, and a gloss follows a bar.
    return (line.partition("|")[0].split() for line in content.decode().splitlines() if line[:1].strip())


def _text(parts: Iterable[str], separator: str = "\n") -> Array:
    return np.frombuffer(separator.join(parts).encode(), np.uint8)
