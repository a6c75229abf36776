"""Senses and the links between them, in any language. `english.taxonomy` has the taxonomies themselves."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Protocol


class Hierarchy(Protocol):
    """Senses, numbered from 0, and the links between them. A part of speech is "n", "v", "a", "r", or "" for any.

    A word's senses come the most common first, each with how usual it is: 1 for the most common of its part of speech.
    """

    def __len__(self) -> int: ...

    def name(self, sense: int) -> str:
        """Return a name that no other sense has, such as "dog.n.01"."""

    def word(self, sense: int) -> str:
        """Return the plain word for a sense, such as "dog"."""

    def words(self, sense: int) -> Sequence[str]:
        """Return all the synonyms that have a sense."""

    def category(self, sense: int) -> str:
        """Return WordNet's lexicographer file, such as "noun.animal", or "" for a sense that is not WordNet's."""

    def senses(self, word: str, pos: str) -> Mapping[int, float]:
        """Return the senses of a word, which may be a plural or a form of a verb, or the sense of that name."""

    def lemma_senses(self, lemma: str, pos: str) -> Mapping[int, float]:
        """Return the senses of exactly this lemma. In lowercase, it is no proper name unless it has no other sense."""

    def name_senses(self, name: str) -> Mapping[int, float]:
        """Return the senses of a proper name as it is written. A person's name has none: anyone may bear it."""

    def readings(self, word: str) -> Mapping[int, float]:
        """Return the senses of a word out of context: how usual each is among those of every part of speech."""

    def compounds(self, word: str) -> Sequence[str]:
        """Return, in lowercase, the entries that start with a word and go on after it with anything but a letter."""

    def parents(self, sense: int) -> Sequence[int]: ...

    def children(self, sense: int) -> Sequence[int]: ...

    def opposites(self, sense: int) -> Sequence[int]:
        """Return the senses that hold an antonym of any of this one's words."""

    def antonyms(self, lemma: str, sense: int) -> Sequence[tuple[str, int]]:
        """Return the opposites of one word in this sense, each with its own sense."""

    def implied(self, sense: int) -> Sequence[int]:
        """Return what a sense implies without being a kind of it, as snoring does sleeping."""

    def derived(self, sense: int) -> Sequence[int]:
        """Return the same idea in other parts of speech."""

    def attributes(self, sense: int) -> Sequence[int]:
        """Return what an adjective is a value of, as "tall" is of stature."""


def reachable(sense: int, links: Callable[[int], Sequence[int]]) -> dict[int, int]:
    """Return a sense and all that its links lead to, each with the least number of steps, the nearest first."""
    steps, queue = {sense: 0}, [sense]
    for source in queue:
        for target in links(source):
            if target not in steps:
                steps[target] = steps[source] + 1
                queue.append(target)
    return steps


def chain(sense: int, goals: Container[int], links: Callable[[int], Sequence[int]]) -> list[int] | None:
    """Return a shortest path from a sense to any of the goals, with both its ends, or None if there is none."""
    previous, queue = {sense: sense}, [sense]
    for source in queue:
        if source in goals:
            path = [source]
            while path[-1] != sense:
                path.append(previous[path[-1]])
            return path[::-1]
        for target in links(source):
            if target not in previous:
                previous[target] = source
                queue.append(target)
    return None
