"""Hill climbing toward a case that breaks an inequality, for failures that are both rare and not small.

apinc under max keeps the product bound on every small case, and breaks it in about 1 random case of 4,000. Nudging a
case wherever that narrows the margin finds such a one in a few thousand steps.
"""

from collections.abc import Callable, Iterator

import numpy as np

from featurealg.algebra.labels import Labels
from featurealg.algebra.vector import Vector
from featurealg.laws.cases import sparse_vector
from featurealg.laws.notation import Words
from featurealg.runtime.blocks import Array

_CLIMBERS, _STEPS, _WIDTH = 40, 80, 5
#: After this many steps, the quarter with the widest margins start again from the quarter with the narrowest.
_ROUND = 20
_ROUNDING = 1e-9


def climb(size: int, margins: Callable[[list[Words]], Array]) -> Iterator[tuple[list[Words], Array]]:
    """Yield cases of `size` vectors with their margins, step by step. A margin below 0 is a failure.

    The steps are always the same, so what is found does not depend on the user's seed.
    """
    random = np.random.default_rng(0)
    cases = [[_first(random) for _ in range(size)] for _ in range(_CLIMBERS)]
    current = np.full(_CLIMBERS, np.inf)
    for step in range(1, _STEPS + 1):
        tried = [_nudged(case, random) for case in cases]
        found = margins(tried)
        yield tried, found
        # Exact ties, as between equal phrases, are a plateau that leads nowhere.
        found = np.where(np.abs(found) < _ROUNDING, 1, found)
        cases = [new if better else old for old, new, better in zip(cases, tried, found <= current, strict=True)]
        current = np.fmin(found, current)
        if step % _ROUND == 0:
            order = np.argsort(current, kind="stable")
            kept = np.append(order[: -_CLIMBERS // 4], order[: _CLIMBERS // 4])
            cases, current = [cases[at] for at in kept], current[kept]


def _first(random: np.random.Generator) -> Vector:
    return _vector(2.0 ** random.integers(-3, 4, _WIDTH) * (random.random(_WIDTH) < 0.7))


def _nudged(case: Words, random: np.random.Generator) -> Words:
    """Change one vector: drop a feature, set a weight, rescale it, or shuffle its columns."""
    at, column, move = int(random.integers(len(case))), random.integers(_WIDTH), random.random()
    weights = case[at].to_numpy()
    if move < 0.6:
        weights[column] = 0 if move < 0.18 else weights.max() * 2.0 ** random.integers(-3, 2)
    elif move < 0.85:
        weights *= 2.0 ** random.integers(-4, 5)
    else:
        random.shuffle(weights)
    return [*case[:at], _vector(weights), *case[at + 1 :]]


def _vector(weights: Array) -> Vector:
    weights[0] += not weights.any()
    return sparse_vector(np.where(weights > 0, weights.clip(2**-10, 2**10), 0), np.arange(_WIDTH), Labels(_WIDTH))
