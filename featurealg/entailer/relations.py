"""How two of the starter's words are related, from the entailer's scores, the patterns and their likeliest kinds.

The hypernym ranker's answers are stored for every word, so that a verdict needs no search. A stored model's weights
refer to the columns of `Kinds.compare`: a change to them needs a new format version.
"""

import dataclasses
import difflib
from dataclasses import dataclass
from typing import Self

import numpy as np

from featurealg.algebra.space import Space, fingerprint
from featurealg.formats.archive import damage_reported, load_archive, save_archive
from featurealg.formats.files import PathLike
from featurealg.formats.spaces import DATA
from featurealg.learning.models import check_shapes
from featurealg.runtime.blocks import Array

RELATIONS = ("narrower", "broader", "equivalent", "sisters", "unrelated")
#: Where each relation goes when the sides are swapped.
MIRROR = np.array([1, 0, 2, 3, 4])
SHIPPED = DATA / "relations.npz"
#: The first columns of `Kinds.compare`, by the names that they have as evidence.
SHOWN = ("patterns", "likely kinds")


@dataclass(frozen=True, eq=False)
class Kinds:
    """A row for each word: its most stated kinds with their counts, and its likeliest with their probabilities."""

    stated: Array
    counts: Array
    likely: Array
    percents: Array

    def _of(self, row: int) -> tuple[dict[int, float], dict[int, float]]:
        stated = zip(self.stated[row].tolist(), self.counts[row].tolist(), strict=True)
        likely = zip(self.likely[row].tolist(), self.percents[row].tolist(), strict=True)
        return {kind: count for kind, count in stated if count}, {kind: p / 100 for kind, p in likely if p}

    def compare(self, space: Space, u: int, v: int) -> list[float]:
        """Return the columns for one order of a pair."""
        (stated, likely), (other_stated, other_likely) = self._of(u), self._of(v)
        return [
            np.log1p(stated.get(v, 0)),
            likely.get(v, 0) ** 0.5,
            _covered(stated, other_stated),
            _covered(likely, other_likely),
            max((min(p, other_likely.get(kind, 0)) for kind, p in likely.items()), default=0),
            sum(p * self._of(kind)[1].get(v, 0) for kind, p in likely.items()) ** 0.5,
            max(likely.values(), default=0),
            np.log1p(np.count_nonzero((self.likely == v) & (self.percents > 10))),
            np.log1p(space.support_sizes[v]),
            difflib.SequenceMatcher(None, space.words[u], space.words[v]).ratio(),
        ]

    def shown(self, u: int, v: int) -> list[float]:
        """Return the columns of `SHOWN` as a count and a probability."""
        return [float(kinds.get(v, 0)) for kinds in self._of(u)]


def _covered(first: dict[int, float], second: dict[int, float]) -> float:
    """Return `clarke_de` of two words' kinds."""
    return sum(min(weight, second.get(kind, 0)) for kind, weight in first.items()) / (sum(first.values()) or 1)


@dataclass(frozen=True, eq=False)
class RelationNetwork:
    """One hidden layer of rectified units over both orders of a pair, and an output for each relation."""

    hidden_weights: Array
    hidden_intercepts: Array
    weights: Array
    intercepts: Array

    def __post_init__(self) -> None:
        (width, units), n = self.hidden_weights.shape, len(RELATIONS)
        check_shapes(*zip(vars(self).values(), ((width, units), (units,), (units, n), (n,)), strict=True))

    def probabilities(self, ahead: Array, back: Array) -> Array:
        """Return those of `RELATIONS`, for a row or a table of each order. Swapping the two mirrors the result."""

        def logits(first: Array, second: Array) -> Array:
            hidden = np.concatenate([first, second], axis=-1) @ self.hidden_weights + self.hidden_intercepts
            return np.asarray(np.maximum(hidden, 0) @ self.weights + self.intercepts)

        mean = (logits(ahead, back) + logits(back, ahead)[..., MIRROR]) / 2
        odds = np.exp(mean - mean.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


@dataclass(frozen=True, eq=False)
class RelationModel:
    kinds: Kinds
    network: RelationNetwork

    def save(self, path: PathLike, space: Space) -> None:
        arrays = vars(self.kinds) | vars(self.network)
        save_archive(path, "relation model", {"space": fingerprint(space)}, arrays, compress=True)

    @classmethod
    def load(cls, path: PathLike, space: Space) -> Self:
        header, arrays = load_archive(path, "relation model")
        with damage_reported(path):
            if header["space"] != fingerprint(space):
                raise ValueError("it was made for another space")
            kinds, network = ([arrays[f.name] for f in dataclasses.fields(part)] for part in (Kinds, RelationNetwork))
            return cls(Kinds(*kinds), RelationNetwork(*network))


def columns(space: Space, kinds: Kinds, pairs: Array, scores: Array) -> Array:
    """Return the network's columns for pairs of rows, given the entailer's main scores of them."""
    return np.hstack([[kinds.compare(space, u, v) for u, v in pairs.tolist()], scores])
