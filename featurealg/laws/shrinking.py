"""Making a counterexample small. Hypothesis cannot do that for crowded vectors, which it draws from a seed."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from featurealg.algebra.space import Space
from featurealg.algebra.vector import Vector, features_of
from featurealg.laws.cases import Case, each_vector, keeping_columns, sparse_vector, vectors_in
from featurealg.runtime.blocks import Array

#: Limits on the runs of the law, in all and on cuts of one size in a row, since a user's function may be slow.
_MOST_TRIES, _PATIENCE = 1000, 12


def shrunk(case: Case, fails: Callable[[Case], bool]) -> Case:
    """Return a case that still fails, with as few words, columns and features, and as plain weights, as were found."""
    shrinker = _Shrinker(case, fails)
    for _ in range(3):
        before = shrinker.gains
        shrinker.sweep()
        if shrinker.gains == before:
            break
    return shrinker.case


class _Shrinker:
    def __init__(self, case: Case, fails: Callable[[Case], bool]) -> None:
        self.case, self._fails = case, fails
        self.gains = self._tries = 0

    def sweep(self) -> None:
        self._cut_lists()
        self._cut_spaces()
        if not self._vectors():
            return
        for at in range(len(self._vectors())):
            self._reweigh(at, np.zeros_like)
        if self._vectors()[0].width > _PATIENCE:
            self._level()
        self._cut_columns()
        for at in range(len(self._vectors())):
            self._simplify(at)
        self._rank_weights()
        if self._vectors()[0].width <= _PATIENCE:
            self._sort_columns()

    def _vectors(self) -> list[Vector]:
        return list(vectors_in(self.case))

    def _attempt(self, case: Case) -> bool:
        self._tries += 1
        if self._tries > _MOST_TRIES or not self._fails(case):
            return False
        self.case, self.gains = case, self.gains + 1
        return True

    def _cut(self, count: int, keeping: Callable[[Case, Array], Case], fewest: int = 0) -> None:
        """Drop runs of `count` things, from long runs to single ones. `keeping` makes a case of the others."""
        whole, kept, size = self.case, np.arange(count), count
        while size and self._tries < _MOST_TRIES:
            stop, misses = len(kept), 0
            while stop > 0 and misses < _PATIENCE:
                start = max(0, stop - size)
                rest = np.delete(kept, slice(start, stop))
                if len(rest) >= fewest and self._attempt(keeping(whole, rest)):
                    kept, misses = rest, 0
                else:
                    misses += 1
                stop = start
            size //= 2

    def _cut_lists(self) -> None:
        """Drop words. Lists of one length are taken to be word for word, and are cut alike."""
        for length in sorted({len(part) for part in self.case if _is_phrase(part)}):

            def keeping(case: Case, kept: Array, length: int = length) -> Case:
                return tuple([p[at] for at in kept] if _is_phrase(p) and len(p) == length else p for p in case)

            self._cut(length, keeping)

    def _cut_spaces(self) -> None:
        """Drop a label from every space that has it, first among the words and then among the features."""
        for axis in ("words", "features"):
            labels = [label for part in self.case if isinstance(part, Space) for label in getattr(part, axis)]
            distinct = list(dict.fromkeys(labels))
            self._cut(len(distinct), functools.partial(_keeping_labels, axis, distinct), 1)

    def _level(self) -> None:
        """Give vectors a 1 in every column, so that it matters only how many columns there are."""

        def ones(v: Vector) -> Vector:
            return sparse_vector(np.ones(v.width), np.arange(v.width), features_of(v)) if v.support else v

        for at, vector in enumerate(self._vectors()):
            self._replace(at, ones(vector))

    def _cut_columns(self) -> None:
        used = np.unique(np.concatenate([v.support.columns for v in self._vectors()]))
        if 0 < len(used) < self._vectors()[0].width:
            self._attempt(keeping_columns(self.case, used))
        self._cut(self._vectors()[0].width, keeping_columns, 1)
        # A fault may hang on a feature's rank, and then the features that it can spare are the lighter ones.
        heaviest_first = np.argsort(-self._vectors()[0].to_numpy(), kind="stable")
        if len(heaviest_first) > _PATIENCE:
            self._cut(len(heaviest_first), lambda case, kept: keeping_columns(case, np.sort(heaviest_first[kept])), 1)

    def _sort_columns(self) -> None:
        """Put the heavier columns first, so that a fault has one witness however it was drawn."""
        order = np.lexsort([-v.to_numpy() for v in reversed(self._vectors())])
        if (np.diff(order) < 0).any():
            self._attempt(keeping_columns(self.case, order))

    def _simplify(self, at: int) -> None:
        """Make one vector's weights 1. If it has few, try to drop each, and else to make it 1 or a round number."""
        self._reweigh(at, np.ones_like)
        columns = self._vectors()[at].support.columns
        for column, plain in itertools.product(columns[:_PATIENCE][::-1], (np.zeros_like, np.ones_like)):
            here = self._vectors()[at].support.columns == column
            self._reweigh(at, lambda weights: np.where(here, plain(weights), weights))  # noqa: B023 (called at once)

    def _rank_weights(self) -> None:
        """Replace the weights by 1, 2, 3 and so on in their order, or else round each vector's to one digit."""
        levels = np.unique(np.concatenate([v.weights for v in self._vectors()]))

        def ranked(v: Vector) -> Vector:
            return sparse_vector(np.searchsorted(levels, v.weights) + 1.0, v.support.columns, features_of(v))

        if np.array_equal(levels, np.arange(1, len(levels) + 1)) or self._attempt(each_vector(self.case, ranked)):
            return
        for at in range(len(self._vectors())):
            self._reweigh(at, lambda weights: np.array([float(f"{weight:.0e}") for weight in weights]))

    def _reweigh(self, at: int, change: Callable[[Array], Array]) -> None:
        vector = self._vectors()[at]
        self._replace(at, sparse_vector(change(vector.weights), vector.support.columns, features_of(vector)))

    def _replace(self, at: int, vector: Vector) -> None:
        if vector != self._vectors()[at]:
            places = itertools.count()
            self._attempt(each_vector(self.case, lambda old: vector if next(places) == at else old))


def _keeping_labels(axis: str, labels: list[str], case: Case, kept: Array) -> Case:
    wanted = {labels[at] for at in kept}

    def cut(space: Space) -> Space:
        return space.select(**{axis: [label for label in getattr(space, axis) if label in wanted]})

    return tuple(cut(part) if isinstance(part, Space) else part for part in case)


def _is_phrase(part: Any) -> bool:
    return isinstance(part, list) and all(isinstance(word, Vector) for word in part)
