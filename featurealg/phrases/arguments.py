"""Each verb's arguments as rows of a space, from a user's clauses."""

import copy
import itertools
import numbers
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.space import Space
from featurealg.corpus.splitting import fold_case
from featurealg.formats.clauses import read_clauses
from featurealg.phrases.patterns import Pattern
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

_SHAPE = 'A clause is (subject, verb, object, count), with "" for a missing argument and a count from 0 up.'


class Slot(NamedTuple):
    """The words that fill one role of a verb: the distinct rows, and which of them each clause has."""

    rows: Array
    of_clause: Array

    def totals(self, per_clause: Array) -> Array:
        """Sum a value for each clause to one for each distinct row."""
        return np.bincount(self.of_clause, per_clause, len(self.rows))


class Arguments:
    """The clauses that a pattern can use, grouped by verb. A clause whose argument has no vector is left out."""

    def __init__(self, space: Space, clauses: Any, pattern: Pattern) -> None:
        if isinstance(clauses, str | os.PathLike):
            clauses = read_clauses(clauses, adjectives=pattern.name == "an")
        subjects, verbs, objects, counts = _columns(clauses)
        sides = {"sv": [subjects], "svo": [subjects, objects]}.get(pattern.name, [objects])
        spelled = {word: _spelling(space, word) for word in set(itertools.chain(verbs, *sides))}
        verbs = list(map(spelled.__getitem__, verbs))
        found = {word: space.words.find(spelling) if word else None for word, spelling in spelled.items()}
        row_of = {word: -1 if row is None else row for word, row in found.items()}
        rows = np.array([list(map(row_of.__getitem__, side)) for side in sides], np.int64)
        usable = (rows >= 0).all(axis=0) & (counts > 0)
        if pattern.name == "an":
            usable &= np.array([not subject for subject in subjects], bool)
        if not usable.any():
            raise InputError(
                f"none of the {len(verbs):,} clauses gives its {pattern.roles[pattern.head]} a "
                f"{' and '.join(pattern.split(pattern.roles)[1])} in the space, so no verb has arguments. "
                "Check the pattern, and that the clauses spell words as the space does."
            )
        numbered: dict[str, int] = defaultdict(itertools.count().__next__)
        verb_of = np.fromiter(map(numbered.__getitem__, itertools.compress(verbs, usable.tolist())), np.int64)
        order = np.flatnonzero(usable)[np.argsort(verb_of, kind="stable")]
        self.pattern, self.verbs = pattern, dict(numbered)
        self.rows, self.counts = rows[:, order], counts[order]
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(verb_of))])

    def of(self, verb: str) -> tuple[list[Slot], Array]:
        """Return a verb's slots, in the order of the pattern, and the count of each of its clauses."""
        if verb not in self.verbs:
            raise self.pattern.no_arguments(verb, self.verbs, "clause")
        clauses = slice(*self._starts[self.verbs[verb] : self.verbs[verb] + 2])
        return [Slot(*np.unique(rows, return_inverse=True)) for rows in self.rows[:, clauses]], self.counts[clauses]

    def by_verb(self) -> dict[str, Array]:
        """Return each verb's part of `rows`."""
        starts = self._starts.tolist()
        return {verb: self.rows[:, starts[at] : starts[at + 1]] for verb, at in self.verbs.items()}

    def keeping(self, masks: Mapping[str, Array]) -> "Arguments":
        """Return the clauses that a mask for each part of `by_verb` keeps. A verb may be left with none."""
        fewer, kept = copy.copy(self), np.concatenate([masks[verb] for verb in self.verbs])
        sizes = {verb: size for verb in self.verbs if (size := np.count_nonzero(masks[verb]))}
        fewer.verbs, fewer._starts = {verb: at for at, verb in enumerate(sizes)}, np.cumsum([0, *sizes.values()])
        fewer.rows, fewer.counts = self.rows[:, kept], self.counts[kept]
        return fewer


def _spelling(space: Space, word: str) -> str:
    """Return a word in the case and Unicode form that a counted space's corpus was read in."""
    return word if space.recipe.tokenizer is None or word in space else fold_case(word)


def _columns(clauses: Any) -> tuple[list[str], list[str], list[str], Array]:
    if hasattr(clauses, "itertuples"):
        named = ["subject", "verb", "object", "count"]
        frame = clauses[named] if set(named) <= set(clauses.columns) else clauses
        clauses = frame.astype(object).where(frame.notna(), "").itertuples(index=False, name=None)
    if not isinstance(clauses, Iterable):
        raise InputError(f"clauses are a list or the path of a file; got {clauses!r}. {_SHAPE}")
    clauses = list(clauses)
    try:
        subjects, verbs, objects, counts = ([clause[at] for clause in clauses] for at in range(4))
        # Checking the types that occur, and not each clause, keeps a large table quick.
        words_fit = all(issubclass(kind, str) for kind in set(map(type, itertools.chain(subjects, verbs, objects))))
        counts_fit = all(issubclass(kind, numbers.Real) for kind in set(map(type, counts)))
        if words_fit and counts_fit and set(map(len, clauses)) <= {4} and all(verbs):
            weights = np.array(counts, np.float64)
            if np.all((weights >= 0) & (weights < np.inf)):
                return subjects, verbs, objects, weights
    except (TypeError, LookupError, OverflowError):
        pass
    at = next(at for at, clause in enumerate(clauses) if not _is_clause(clause))
    raise InputError(f"clause {at} is {clauses[at]!r}. {_SHAPE}")


def _is_clause(clause: Any) -> bool:
    try:
        *words, count = (clause[at] for at in range(4))
        fits = len(clause) == 4 and all(isinstance(word, str) for word in words) and isinstance(count, numbers.Real)
        return bool(fits and words[1] and 0 <= float(count) < np.inf)
    except (TypeError, LookupError, OverflowError):
        return False
