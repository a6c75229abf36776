"""Scoring under a plain Python function, which is given two Vectors for each pair."""

import functools
import numbers
from collections.abc import Callable

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.vector import Vector, wrap_vector
from featurealg.algebra.weighting import normalize
from featurealg.measures.requests import Request
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError
from featurealg.runtime.functions import call_users


def score_plain(premises: Matrix, left: Array, hypotheses: Matrix, right: Array, request: Request) -> Array:
    """Return the score of row `left[p]` of `premises` against row `right[p]` of `hypotheses`, for each p."""
    name, scores = request.measure.name, np.empty(len(left))
    function = request.measure._with_values(request.options)
    premise, hypothesis = _vectors(premises, request), _vectors(hypotheses, request)
    for at, (i, j) in enumerate(zip(left.tolist(), right.tolist(), strict=True)):
        try:
            score = call_users(f"the measure {name}", function, premise(i), hypothesis(j))
        except AttributeError as error:
            if isinstance(error.obj, Vector) and error.name in ("shared", "shared_ranks", "total"):
                raise InputError(
                    f"the measure {name} is a plain function, so it gets Vectors, which have no .{error.name}. "
                    "Put @featurealg.measure above it."
                ) from error
            raise
        if not isinstance(score, numbers.Real | np.bool_) or score != score:
            raise InputError(
                f"the measure {name} must return one number, but it returned {score!r:.60}. Return a float for every "
                "pair, also where a side is empty or the two share no feature."
            )
        scores[at] = score
    return scores


def _vectors(matrix: Matrix, request: Request) -> Callable[[int], Vector]:
    @functools.lru_cache(1024)
    def vector_of(row: int) -> Vector:
        cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
        vector = wrap_vector(matrix.indices[cells], matrix.data[cells], request.features)
        return normalize(vector, request.normalize) if request.normalize else vector

    return vector_of
