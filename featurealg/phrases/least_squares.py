"""Verb matrices fitted to holistic vectors by ridge regression, which stays in dual form."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy import linalg

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.elementwise import check_range
from featurealg.algebra.labels import shared_features
from featurealg.algebra.space import Space, check_space
from featurealg.algebra.vector import Vector
from featurealg.phrases.patterns import PatternModel, check_pattern
from featurealg.phrases.rowsums import RowSums, remembered
from featurealg.runtime.blocks import Array, slices
from featurealg.runtime.checks import check_number
from featurealg.runtime.errors import InputError
from featurealg.runtime.lazy import lazy
from featurealg.runtime.limits import MAX_PHRASES_PER_VERB, check_limit

_NAME = "the least-squares model"
_CACHE_BYTES = 8 * MAX_PHRASES_PER_VERB**2 + 2**20
_CELLS_PER_BLOCK = 2**22
#: A result this small, next to the terms that it came from, is what rounding left of a zero.
_NOISE = 1e-12


class LeastSquaresModel(PatternModel):
    """Compose a phrase with a matrix for its verb, fitted to map arguments to holistic vectors.

    With the verb's arguments as the rows of X and the phrases' holistic vectors as the rows of Y, the matrix is
    W = YᵀX(XᵀX + λI)⁻¹. It is never built: a phrase is Yᵀ(XXᵀ + λI)⁻¹Xx, with negative weights clipped to 0. No law
    of features holds for it. Each verb is fitted when it is first used.

    Parameters
    ----------
    space : Space
    holistic : Space
        A row for each phrase, labeled like "dog bark", as from `count_phrases`. Phrases of another length, or whose
        argument is not in the space, are left out. A verb may have 8,000 phrases.
    pattern : {"sv", "vo", "an"}
    ridge : float
        λ. At 0 the pseudo-inverse is used.

    Attributes
    ----------
    pattern, ridge
        As given.

    Raises
    ------
    UnknownWordError
        When called, if the argument has no vector or the verb has no holistic phrases.

    Examples
    --------
    >>> space = Space([[1, 0], [0, 1], [1, 1]], ["dog", "cat", "pet"])
    >>> holistic = Space([[4, 0], [2, 6]], ["dog sleep", "cat sleep"])
    >>> LeastSquaresModel(space, holistic, pattern="sv", ridge=0)(["pet", "sleep"])
    Vector([6.0, 6.0])
    """

    def __init__(self, space: Space, holistic: Space, *, pattern: str, ridge: float = 1.0) -> None:
        self._space, self._holistic = check_space(space), check_space(holistic)
        self._pattern = check_pattern(pattern, "least_squares", ("sv", "vo", "an"))
        self._ridge = check_number("ridge", ridge, 0)
        shared_features(space.features, holistic.features)
        examples = defaultdict(list)
        for phrase, words in enumerate(map(str.split, holistic.words)):
            if len(words) == 2:
                verb, [noun] = self._pattern.split(words)
                if noun in space:
                    examples[verb].append((space.row(noun), phrase))
        if not examples:
            raise InputError(
                f"none of the holistic rows, {holistic.words!r}, is labeled '{' '.join(self._pattern.roles)}' with "
                "an argument that is in the space. Count two-word phrases with count_phrases, and check the pattern."
            )
        #: For each verb, its arguments' rows above their phrases' rows.
        self._examples = {verb: np.array(pairs, np.int64).T.copy() for verb, pairs in examples.items()}

    @property
    def name(self) -> str:
        return "least_squares"

    @property
    def ridge(self) -> float:
        return self._ridge

    def __call__(self, words: Iterable[str]) -> Vector:
        """Return the vector of a phrase, whose words are in the order of the pattern."""
        verb, [noun] = self._pattern.parse(self._space, words)
        row = self._space.row(noun)
        if verb not in self._examples:
            raise self._pattern.no_arguments(verb, self._examples, "holistic phrase")
        nouns, phrases = self._examples[verb]
        remedy = "Count the phrases with a higher min_count."
        check_limit(f"holistic phrases of {verb!r}", len(nouns), MAX_PHRASES_PER_VERB, remedy)
        inputs, outputs, inverse_of = self._fitted
        with np.errstate(all="ignore"):
            shares = inverse_of(verb) @ inputs.dots(nouns, row)
            shares[np.abs(shares) < _NOISE * np.abs(shares).max()] = 0
            gains, losses = (outputs.sum(phrases, np.maximum(sign * shares, 0)) for sign in (1, -1))
            return outputs.vector(np.where(gains - losses < _NOISE * gains, 0, gains - losses), _NAME)

    @lazy
    def _fitted(self) -> "_Fitted":
        inputs, examples, ridge = RowSums(self._space), self._examples, self._ridge
        inverse_of = remembered(lambda verb: _ridge_inverse(inputs.matrix[examples[verb][0]], ridge), _CACHE_BYTES)
        return _Fitted(inputs, RowSums(self._holistic), inverse_of)

    def _training_rows(self) -> Mapping[str, Array]:
        return {verb: examples[:1] for verb, examples in self._examples.items()}

    def _keep(self, kept: Mapping[str, Array]) -> None:
        self._examples = {verb: self._examples[verb][:, mask] for verb, mask in kept.items() if mask.any()}

    def __repr__(self) -> str:
        heads = f"{len(self._examples):,} {self._pattern.roles[self._pattern.head]}s"
        return f"<LeastSquaresModel {self.pattern}, ridge={self._ridge:g}, {heads}>"


class _Fitted(NamedTuple):
    inputs: RowSums
    outputs: RowSums
    inverse_of: Callable[[str], Array]


def _ridge_inverse(rows: Matrix, ridge: float) -> Array:
    """Return (XXᵀ + λI)⁻¹, or the pseudo-inverse where λ is too small to make it regular."""
    gram = _gram(rows)
    check_range(gram.diagonal()[np.diff(rows.indptr) > 0], _NAME)
    regular = ridge > 1e-10 * gram.trace()
    gram[np.diag_indices_from(gram)] += ridge
    return np.asarray(linalg.inv(gram, overwrite_a=True) if regular else linalg.pinvh(gram))


def _gram(rows: Matrix) -> Array:
    """Return XXᵀ. Columns that many rows have are multiplied as dense blocks, which is several times faster."""
    n, by_column = rows.shape[0], rows.tocsc()
    heights = np.diff(by_column.indptr)
    common, rare = by_column[:, heights * 16 > n], by_column[:, heights * 16 <= n]
    gram: Array = (rare.tocsr() @ rare.T).toarray()
    for block in slices(common.shape[1], _CELLS_PER_BLOCK // n):
        dense = common[:, block].toarray()
        gram += dense @ dense.T
    return gram
