"""Scoring vectors and matrices."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from featurealg.algebra.canonical import as_numeric
from featurealg.algebra.labels import shared_features
from featurealg.algebra.sources import by_name, named_columns
from featurealg.algebra.space import Space, as_space, entropy_of
from featurealg.algebra.vector import Vector
from featurealg.measures.pairs import compiling_pays, score_rows
from featurealg.measures.requests import Request, make_request
from featurealg.measures.rows import row_cache
from featurealg.measures.table import MeasureLike
from featurealg.runtime.blocks import Array, Progress, map_blocks, slices
from featurealg.runtime.errors import EmptyPremiseWarning, InputError
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit

_TILE = 256


def score(
    u: Any,
    v: Any,
    measure: MeasureLike = "apinc",
    *,
    normalize: str | None = None,
    threads: int | None = None,
    **options: Any,
) -> Any:
    """Score how far u entails v. Higher is more entailing.

    Parameters
    ----------
    u, v : Vector or 1-D array; or Space or matrix of shape (n, D)
        The premise, which is the narrower side, and the hypothesis. Matrices are scored row by row, and
        a single vector against every row of a matrix.
    measure : str, Measure or callable
        A name in `MEASURES`; your own, from `@measure`; or a plain function of two Vectors, which is slow.
    normalize : {"l1", "l2"}, optional
        Scale both sides to unit length first.
    threads : int, optional
        By default, every core that the process may use.
    **options
        The measure's own: `smoothing`, `alpha`, or `top` and `context_entropy`.

    Returns
    -------
    float, or array of shape (n,)

    Examples
    --------
    >>> score([3, 1, 0], [1, 0, 1], "weeds_prec")
    0.75
    """
    (premises, one_u), (hypotheses, one_v) = map(as_rows, by_name(u, v))
    request = request_for(premises, hypotheses, measure, normalize, options)
    if not (one_u or one_v) and len(premises) != len(hypotheses):
        raise InputError(
            f"row by row needs as many premises as hypotheses; got {len(premises):,} and {len(hypotheses):,}. "
            "For every row against every row, use pairwise."
        )
    rows = np.arange(len(hypotheses) if one_u else len(premises))
    left, right = rows * (not one_u), rows * (not one_v)
    scores = score_rows(row_cache(premises), left, row_cache(hypotheses), right, request, threads)
    if one_u and one_v:
        return float(scores[0])
    warn_of_empty_premises(int(np.count_nonzero(row_cache(premises).lengths[left] == 0)), len(left))
    return scores


def pairwise(
    U: Any,
    V: Any,
    measure: MeasureLike = "apinc",
    *,
    normalize: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Array:
    """Score every row of U, as premise, against every row of V.

    `U` and `V` are Spaces, matrices or lists of Vectors; the other arguments are those of `score`.
    `progress` is called with the work done and the work in all. The result has shape (len(U), len(V)), and
    at most 250 million cells.

    Examples
    --------
    >>> pairwise([[1, 0], [1, 1]], [[1, 0], [1, 1]], "inclusion").tolist()
    [[1.0, 1.0], [0.0, 1.0]]
    """
    U, V = by_name(U, V)
    premises = as_rows(U)[0]
    hypotheses = premises if V is U else as_rows(V)[0]
    request = request_for(premises, hypotheses, measure, normalize, options)
    remedy = "To find each row's best matches, search with Index(space).broader or .narrower."
    check_limit("scores in a pairwise result", len(premises) * len(hypotheses), MAX_DENSE_CELLS, remedy)
    scores = np.empty((len(premises), len(hypotheses)))
    u, v = row_cache(premises), row_cache(hypotheses)
    for cache in (u, v):
        cache.prepare(request, None, threads)
    if request.in_kernel:
        compiling_pays(request, scores.size, u.matrix.nnz * len(hypotheses) + v.matrix.nnz * len(premises))

    def score_tile(tile: tuple[slice, slice]) -> None:
        left, right = np.mgrid[tile]
        scores[tile] = score_rows(u, left.ravel(), v, right.ravel(), request, 1).reshape(left.shape)

    height = max(1, min(_TILE, len(premises)))
    tiles = [
        (rows, columns)
        for rows in slices(len(premises), height)
        for columns in slices(len(hypotheses), _TILE**2 // height)
    ]
    map_blocks(score_tile, tiles, threads if request.in_kernel else 1, progress)
    warn_of_empty_premises(int(np.count_nonzero(u.lengths == 0)), len(premises))
    return scores


def as_rows(values: Any) -> tuple[Space, bool]:
    """Return vectors or a matrix as a Space, and whether it was one vector."""
    listed = isinstance(values, list | tuple) and values and isinstance(values[0], Vector)
    if not (isinstance(values, Space | Vector) or listed):
        array, features = as_numeric(values), named_columns(values)
        values = Vector(array, features) if array.ndim == 1 else Space(array, None, features)
    return as_space(values), isinstance(values, Vector)


def request_for(
    premises: Space, hypotheses: Space, measure: MeasureLike, normalize: str | None, options: Mapping[str, Any]
) -> Request:
    """Check that two sides can be compared, and how."""
    features = shared_features(premises.features, hypotheses.features)
    entropy = entropy_of(hypotheses) if entropy_of(premises) is None else entropy_of(premises)
    return make_request(measure, normalize, options, features, entropy)


def warn_of_empty_premises(empty: int, total: int) -> None:
    """Warn once, at the user's call, if any premise had no features."""
    if empty:
        message = (
            f"{empty:,} of {total:,} premises are empty. An empty vector lies within every other, so its score is "
            "no evidence. Products of rare words are often empty; adding never is."
        )
        warnings.warn(message, EmptyPremiseWarning, stacklevel=3)
