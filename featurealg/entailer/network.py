"""A small network that learns which kinds of word entail which, from the words' own vectors.

Match scores say how two vectors overlap, but not what they are about: "guitar" lies nearly as far within "animal" as
"eagle" does. The network reads each word's vector, reduced by a singular value decomposition and then
shifted in training.
"""

from dataclasses import dataclass

import numpy as np

from featurealg.algebra.space import Space
from featurealg.entailer.descent import descend, inputs
from featurealg.entailer.matches import Sides
from featurealg.learning.models import check_shapes
from featurealg.runtime.blocks import Array, slices

#: Coordinates and first-layer weights are whole numbers of these steps. They compress well, and their sums are exact,
#: so a pair's score does not depend on its place in a matrix product.
_COORDINATE_STEP, _WEIGHT_STEP = 2**-2, 2**-9
#: The log-odds that a word entails itself, and the bound on all others.
_SURE = 6.0
_PAIRS_PER_BLOCK = 2**13


@dataclass(frozen=True, eq=False)
class WordNetwork:
    """One hidden layer of rectified units over the coordinates of two words and their products."""

    coordinates: Array
    hidden_weights: Array
    hidden_intercepts: Array
    weights: Array
    intercept: Array

    def __post_init__(self) -> None:
        (words, dimensions), units = self.coordinates.shape, self.weights.size
        shapes = ((words, dimensions), (3 * dimensions, units), (units,), (units,), (1,))
        check_shapes(*zip(vars(self).values(), shapes, strict=True))

    def score_words(self, u: Array, v: Array) -> Array:
        """Return the log-odds that each row of `u` entails that of `v`."""
        scores, layer = np.empty(len(u)), self.hidden_weights * _WEIGHT_STEP
        for block in slices(len(u), _PAIRS_PER_BLOCK):
            hidden = inputs(self.coordinates[np.column_stack([u[block], v[block]])] * _COORDINATE_STEP) @ layer
            scores[block] = (np.maximum(hidden + self.hidden_intercepts, 0) * self.weights).sum(axis=1)
        return np.where(u == v, _SURE, np.clip(scores + self.intercept, -_SURE, _SURE))

    def score(self, sides: Sides) -> Array:
        """Return each pair's weakest link, since every word of a hypothesis must follow from the premise.

        It must follow from the word in its place if the phrases are of one length, and otherwise from any word.
        """
        (rows, starts), lengths = sides.phrases, sides.phrases.lengths
        wanted = sides.phrases.take(sides.right)
        pair = np.repeat(np.arange(len(sides.right)), wanted.lengths)
        offered, place = lengths[sides.left[pair]], np.arange(len(pair)) - wanted.starts[pair]
        aligned = offered == wanted.lengths[pair]
        counts = np.where(aligned, 1, offered)
        firsts = np.cumsum(counts) - counts
        at = np.repeat(starts[sides.left[pair]] + place * aligned - firsts, counts) + np.arange(counts.sum())
        links = self.score_words(rows[at], np.repeat(wanted.rows, counts))
        return np.minimum.reduceat(np.maximum.reduceat(links, firsts), wanted.starts[:-1])


def reduce_words(space: Space, dimensions: int) -> Array:
    """Return each word's coordinates along the space's main directions, with a mean square of 1."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    # A tensor product's space is too wide for a dense matrix of its features.
    used = space.select(None, np.unique(space.matrix.indices)).matrix
    left, values, _ = randomized_svd(normalize(used), dimensions, random_state=0)
    reduced = normalize(left * np.sqrt(values) * (space.support_sizes > 0)[:, None]) * np.sqrt(len(values))
    return np.asarray(reduced, np.float32)


def fit_network(coordinates: Array, u: Array, v: Array, positive: Array) -> WordNetwork:
    """Fit on pairs of rows, of both classes."""
    (first, *rest), shifted = descend(coordinates, np.column_stack([u, v]), positive)
    steps = np.clip(np.round(shifted / _COORDINATE_STEP), -127, 127).astype(np.int8)
    return WordNetwork(steps, np.round(first / _WEIGHT_STEP).astype(np.int16), *rest)
