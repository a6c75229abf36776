"""Taxonomies as supports: a sense's features are the senses at or below it, so "is a kind of" is `<=`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol, Self

import numpy as np

from featurealg.algebra.labels import Labels, Names
from featurealg.algebra.sides import iter_sides, refusal
from featurealg.algebra.support import Support, wrap_support
from featurealg.runtime.errors import InputError, UnknownWordError


class Hierarchy(Protocol):
    """Senses, numbered from 0, and the links between them. A part of speech is "n", "v", "a", "r", or "" for any."""

    def __len__(self) -> int: ...

    def name(self, sense: int) -> str: ...

    def senses(self, word: str, pos: str) -> Mapping[int, float]:
        """Return a word's senses, the most common first, each with how usual it is: 1 for the most common."""

    def parents(self, sense: int) -> Sequence[int]: ...

    def children(self, sense: int) -> Sequence[int]: ...

    def opposites(self, sense: int) -> Sequence[int]: ...

    def implied(self, sense: int) -> Sequence[int]:
        """Return what a sense implies without being a kind of it, as snoring does sleeping."""

    def derived(self, sense: int) -> Sequence[int]:
        """Return the same idea in other parts of speech."""


class Taxonomy:
    """Kinds of things, and which is a kind of which.

    `taxonomy[word]` is the `Support` of the senses at or below the word's most common sense.

    Parameters
    ----------
    edges : iterable of (str, str)
        Pairs of (narrower, broader). An entry may have several words, and case is ignored. The entries on a cycle are
        merged: they are synonyms, with equal supports.
    antonyms : iterable of (str, str), optional
        Pairs that cannot both be true of one thing.

    Examples
    --------
    >>> kinds = Taxonomy([("poodle", "dog"), ("dog", "animal"), ("guinea pig", "animal")])
    >>> kinds["poodle"] <= kinds["animal"], kinds["dog"] <= kinds["guinea pig"]
    (True, False)
    >>> kinds["dog"].labels, kinds.broader("poodle")
    (['poodle', 'dog'], ['dog', 'animal'])
    """

    def __init__(self, edges: Iterable[tuple[str, str]], *, antonyms: Iterable[tuple[str, str]] = ()) -> None:
        listed = _Edges(_checked(edges, "edges"), _checked(antonyms, "antonyms"))
        self._hierarchy: Hierarchy = listed
        self._labels: Labels = listed.names

    @classmethod
    def _of(cls, hierarchy: Hierarchy) -> Self:
        taxonomy = cls.__new__(cls)
        taxonomy._hierarchy, taxonomy._labels = hierarchy, _SenseNames(hierarchy)
        return taxonomy

    def senses(self, word: str) -> list[str]:
        """Return the names of a word's senses, nouns first and the most common first. Each can be looked up."""
        return [self._hierarchy.name(sense) for sense in self._senses(word)]

    def broader(self, word: str) -> list[str]:
        """Return the senses above a word's most common one, the nearest first."""
        above = reachable(self._senses(word)[0], self._hierarchy.parents)
        return [self._hierarchy.name(sense) for sense, steps in above.items() if steps]

    def antonyms(self, word: str) -> list[str]:
        """Return the opposites of any of a word's senses."""
        opposites = (other for sense in self._senses(word) for other in self._hierarchy.opposites(sense))
        return [self._hierarchy.name(sense) for sense in dict.fromkeys(opposites)]

    def _senses(self, word: str) -> list[int]:
        if word not in self:
            raise UnknownWordError(f"{word!r} is not in the taxonomy.")
        return list(self._hierarchy.senses(word, ""))

    def __getitem__(self, word: str) -> Support:
        below = reachable(self._senses(word)[0], self._hierarchy.children)
        return wrap_support(np.array(sorted(below)), self._labels)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and bool(self._hierarchy.senses(word, ""))

    def __iter__(self) -> Any:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._hierarchy)

    def __repr__(self) -> str:
        return f"<Taxonomy: {len(self):,} senses>"


#: Make a taxonomy of a hierarchy that is read on demand, for the other layers.
wrap_taxonomy = Taxonomy._of


def hierarchy_of(taxonomy: Taxonomy) -> Hierarchy:
    """Return the links of a taxonomy, for the other layers."""
    if not isinstance(taxonomy, Taxonomy):
        raise InputError(f"taxonomy must be fa.Taxonomy(edges) or fa.wordnet(); got a {type(taxonomy).__name__}.")
    return taxonomy._hierarchy


def reachable(sense: int, links: Callable[[int], Sequence[int]]) -> dict[int, int]:
    """Return a sense and all that its links lead to, each with the least number of steps, the nearest first."""
    steps, queue = {sense: 0}, [sense]
    for source in queue:
        for target in links(source):
            if target not in steps:
                steps[target] = steps[source] + 1
                queue.append(target)
    return steps


def _checked(pairs: Any, what: str) -> list[tuple[str, str]]:
    if isinstance(pairs, Mapping):
        raise InputError(f"{what} must be pairs of words, not a {type(pairs).__name__}. For a dict, give its items().")
    how = f"{what} must be pairs of words, such as ('dog', 'animal')"
    checked = []
    for pair in iter_sides(pairs, how):
        if not all(isinstance(word, str) and _key(word) for word in pair):
            raise refusal(pair, how)
        checked.append((str(pair[0]), str(pair[1])))
    return checked


def _key(word: str) -> str:
    return " ".join(word.casefold().replace("_", " ").split())


class _Edges:
    """A hierarchy given edge by edge, in which each entry has one sense."""

    def __init__(self, edges: list[tuple[str, str]], antonyms: list[tuple[str, str]]) -> None:
        spellings: dict[str, str] = {}
        for pair in (*edges, *antonyms):
            for word in pair:
                spellings.setdefault(_key(word), word)
        self.names = Names(spellings.values())
        self._numbers = {key: number for number, key in enumerate(spellings)}
        self._parents = self._linked(edges)
        self._children = self._linked((broader, narrower) for narrower, broader in edges)
        self._opposites = self._linked([*antonyms, *((second, first) for first, second in antonyms)])

    def _linked(self, pairs: Iterable[tuple[str, str]]) -> dict[int, list[int]]:
        links = defaultdict(list)
        for source, target in pairs:
            links[self._numbers[_key(source)]].append(self._numbers[_key(target)])
        return dict(links)

    def __len__(self) -> int:
        return len(self.names)

    def name(self, sense: int) -> str:
        return self.names[sense]

    def senses(self, word: str, pos: str) -> Mapping[int, float]:
        number = self._numbers.get(_key(word))
        return {} if number is None else {number: 1.0}

    def parents(self, sense: int) -> Sequence[int]:
        return self._parents.get(sense, ())

    def children(self, sense: int) -> Sequence[int]:
        return self._children.get(sense, ())

    def opposites(self, sense: int) -> Sequence[int]:
        return self._opposites.get(sense, ())

    def implied(self, sense: int) -> Sequence[int]:
        return ()

    def derived(self, sense: int) -> Sequence[int]:
        return ()


class _SenseNames(Labels):
    """The names of senses, each spelled when it is asked for."""

    named = True

    def __init__(self, hierarchy: Hierarchy) -> None:
        super().__init__(len(hierarchy))
        self._hierarchy = hierarchy

    def find(self, label: str) -> int | None:
        return next(iter(self._hierarchy.senses(label, "")), None)

    def _at(self, position: int) -> str:
        return self._hierarchy.name(position)

    def _same(self, other: Labels) -> bool:
        return (isinstance(other, _SenseNames) and other._hierarchy is self._hierarchy) or super()._same(other)
