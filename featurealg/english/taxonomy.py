"""Taxonomies as supports: a sense's features are the senses at or below it, so "is a kind of" is `<=`."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from featurealg.algebra.labels import Labels
from featurealg.algebra.sides import iter_sides, refusal
from featurealg.algebra.support import Support, wrap_support
from featurealg.algebra.taxonomy import Hierarchy, reachable
from featurealg.english.listed import ListedSenses, Listing, entry_key
from featurealg.english.senses import WordNetSenses, senses_of
from featurealg.english.union import UnitedSenses
from featurealg.english.wordnet import open_wordnet
from featurealg.formats.files import PathLike, split_suffix
from featurealg.formats.obo import read_obo
from featurealg.runtime.errors import InputError, UnknownWordError


class Taxonomy:
    """Kinds of things, and which is a kind of which.

    `taxonomy[word]` is the `Support` of the senses at or below the word's most common sense. `first | second` knows
    what either does. In `wordnet() | mine`, each of your entries is the sense of WordNet's that fits its neighbors,
    or else a new sense.

    Parameters
    ----------
    edges : iterable of (str, str)
        Pairs of (narrower, broader). An entry may have several words, and case and English plurals are ignored. The
        entries on a cycle are merged: they are synonyms, with equal supports.
    antonyms : iterable of (str, str), optional
        Pairs that cannot both be true of one thing.

    Examples
    --------
    >>> kinds = Taxonomy([("poodle", "dog"), ("dog", "animal"), ("guinea pig", "animal")])
    >>> kinds["poodle"] <= kinds["animal"], kinds["dog"] <= kinds["guinea pig"]
    (True, False)
    >>> kinds["dog"].labels, kinds.broader("poodle")
    (['poodle', 'dog'], ['dog', 'animal'])
    >>> both = wordnet() | Taxonomy([("labradoodle", "dog")])
    >>> both["labradoodle"] <= both["mammal"]
    True
    """

    def __init__(self, edges: Iterable[tuple[str, str]], *, antonyms: Iterable[tuple[str, str]] = ()) -> None:
        self._hold(None, ListedSenses(Listing(_checked(edges, "edges"), _checked(antonyms, "antonyms"))))

    def _hold(self, base: WordNetSenses | None, own: ListedSenses | None) -> Self:
        self._base, self._own = base, own
        hierarchy = own if base is None else base if own is None else UnitedSenses(base, own)
        assert hierarchy is not None
        self._hierarchy: Hierarchy = hierarchy
        return self

    @classmethod
    def _of(cls, base: WordNetSenses | None, own: ListedSenses | None) -> Self:
        return cls.__new__(cls)._hold(base, own)

    @classmethod
    def read(
        cls,
        path: PathLike,
        *,
        narrower: str | int | None = None,
        broader: str | int | None = None,
        where: Any = None,
        true: Any = None,
    ) -> Self:
        """Read a table of pairs, or an ontology whose name ends in `.obo`.

        Of an ontology it takes the `is_a` links of the terms that are not obsolete. A term is found by its name, its
        id and its exact synonyms.

        Parameters
        ----------
        path : path
        narrower, broader : str or int, optional
            A table's columns, by heading or by number from 1, if their headings do not say.
        where : dict, optional
            Read only the rows that have these values in these columns.
        true : list of str, optional
            The values of a column `relation` that mean "is a kind of", if not `is_a`, `hypernym` or the like.
        """
        if split_suffix(path)[1] != ".obo":
            from featurealg.formats.edges import read_edges

            return cls(read_edges(path, narrower=narrower, broader=broader, where=where, true=true))
        if any(option is not None for option in (narrower, broader, where, true)):
            raise InputError(f"{path} is an ontology, and has no columns to name.")
        edges, synonyms = read_obo(path)
        return cls._of(None, ListedSenses(Listing(edges, (), synonyms)))

    def __or__(self, other: "Taxonomy") -> "Taxonomy":
        if not isinstance(other, Taxonomy):
            return NotImplemented
        bases = {base for base in (self._base, other._base) if base is not None}
        if len(bases) > 1:
            raise InputError("two copies of WordNet cannot be united, since they number their senses apart. Take one.")
        owns = [own for own in (self._own, other._own) if own is not None]
        own = ListedSenses(owns[0].listing.plus(owns[1].listing)) if len(owns) > 1 else next(iter(owns), None)
        return Taxonomy._of(next(iter(bases), None), own)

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

    @functools.cached_property
    def _labels(self) -> Labels:
        return _SenseNames(self._hierarchy)

    def __getitem__(self, word: str) -> Support:
        below = reachable(self._senses(word)[0], self._hierarchy.children)
        return wrap_support(np.array(sorted(below)), self._labels)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and bool(self._hierarchy.senses(word, ""))

    def __iter__(self) -> Any:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._hierarchy)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._of, (self._base, self._own)

    def __repr__(self) -> str:
        return f"<Taxonomy: {len(self):,} senses>"


def wordnet(path: PathLike | None = None) -> Taxonomy:
    """Return WordNet as a taxonomy, with its antonyms and multiword entries.

    Parameters
    ----------
    path : path, optional
        The folder that holds `data.noun`, or NLTK's `wordnet.zip`. By default, WordNet 3.0 from inside the package.

    Returns
    -------
    Taxonomy
        A word stands for its most common sense. `senses(word)` names the others, like "dog.n.03".
    """
    return Taxonomy._of(senses_of(open_wordnet(path)), None)


def hierarchy_of(taxonomy: Taxonomy) -> Hierarchy:
    """Return the links of a taxonomy, for the other layers."""
    if not isinstance(taxonomy, Taxonomy):
        raise InputError(f"taxonomy must be fa.Taxonomy(edges) or fa.wordnet(); got a {type(taxonomy).__name__}.")
    return taxonomy._hierarchy


def _checked(pairs: Any, what: str) -> list[tuple[str, str]]:
    if isinstance(pairs, Mapping):
        raise InputError(f"{what} must be pairs of words, not a {type(pairs).__name__}. For a dict, give its items().")
    how = f"{what} must be pairs of words, such as ('dog', 'animal')"
    checked = []
    for pair in iter_sides(pairs, how):
        if not all(isinstance(word, str) and entry_key(word) for word in pair):
            raise refusal(pair, how)
        checked.append((str(pair[0]), str(pair[1])))
    return checked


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
