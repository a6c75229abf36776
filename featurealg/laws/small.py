"""Bounded exhaustive testing: every case of a few columns and a few weights, the smallest first.

A failure that shows in 6 random cases of 10,000 is missed by any affordable draw, but most have a witness this small.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from featurealg.algebra.labels import Labels
from featurealg.algebra.vector import Vector, wrap_vector

Case: TypeAlias = tuple[Any, ...]
_T = TypeVar("_T")
_WEIGHTS = ((0, 1), (0, 1, 2), (0, 1, 2, 3))
_WIDEST = 4


class Grid(NamedTuple):
    """All the vectors of one width whose weights come from a short list."""

    width: int
    weights: tuple[int, ...]

    @property
    def vectors(self) -> list[Vector]:
        return [_vector(row) for row in itertools.product(self.weights, repeat=self.width)]


#: For cases that have no vectors, or were not listed.
NO_GRID = Grid(0, ())


class Shape(NamedTuple):
    """How a law's cases are made of a number of vectors."""

    vectors: int
    build: Callable[[Sequence[Vector]], Iterable[Case]]
    #: How many runs of the claim one choice of vectors costs.
    cost: float = 1
    #: The length of its phrases, if it has any.
    words: int | None = None


class Batch(NamedTuple):
    """All the cases on one grid. Those that were screened as arrays and found to hold are only counted."""

    grid: Grid
    words: int | None
    cases: Iterable[Case]
    cleared: int = 0
    antecedent: int = 0
    nontrivial: int = 0


_ON_A_GRID: set[int] = set()


@functools.cache
def _vector(row: tuple[int, ...]) -> Vector:
    weights = np.array(row, np.float64)
    vector = wrap_vector(np.flatnonzero(weights), weights[weights > 0], Labels(len(row)))
    _ON_A_GRID.add(id(vector))  # The cache keeps it alive, so its id is never another's.
    return vector


def remembering(function: Callable[..., _T]) -> Callable[..., _T]:
    """Remember a function's values on the grids' vectors, which law after law asks for."""
    known: dict[tuple[int, ...], _T] = {}

    def recalled(*vectors: Vector) -> _T:
        key = tuple(map(id, vectors))
        if not _ON_A_GRID.issuperset(key):
            return function(*vectors)
        if key not in known:
            known[key] = function(*vectors)
        return known[key]

    return recalled


def joined(shapes: Sequence[Shape]) -> Shape:
    """Return the shape whose cases hold the arguments of each in turn."""
    ends = list(itertools.pairwise(itertools.accumulate((shape.vectors for shape in shapes), initial=0)))

    def build(vectors: Sequence[Vector]) -> Iterator[Case]:
        parts = (shape.build(vectors[start:stop]) for shape, (start, stop) in zip(shapes, ends, strict=True))
        return (sum(chosen, ()) for chosen in itertools.product(*parts))

    words = next((shape.words for shape in shapes if shape.words), None)
    return Shape(ends[-1][1], build, math.prod(shape.cost for shape in shapes), words)


def batches(shapes: Sequence[Shape], budget: int) -> Iterator[Batch]:
    """Yield each grid on which a shape costs at most `budget` runs. Shapes after the first get a third of that."""
    for number, shape in enumerate(shapes):
        if not shape.vectors:
            yield Batch(NO_GRID, None, shape.build(()))
            continue
        for width, weights in itertools.product(range(1, _WIDEST + 1), _WEIGHTS):
            if len(weights) ** (width * shape.vectors) * shape.cost <= budget / (3 if number else 1):
                yield Batch(Grid(width, weights), shape.words, _cases(shape, Grid(width, weights)))


def _cases(shape: Shape, grid: Grid) -> Iterator[Case]:
    vectors, heaviest = grid.vectors, grid.weights[-1]
    # A case without the heaviest weight was on the grid before this one.
    new = {id(vector) for vector in vectors if heaviest == 1 or heaviest in vector.weights}
    for chosen in itertools.product(vectors, repeat=shape.vectors):
        if not new.isdisjoint(map(id, chosen)):
            yield from shape.build(chosen)


def extent(done: Iterable[Batch]) -> str:
    """Say which cases some finished batches cover, as in "weights {0, 1} to width 4, {0, 1, 2} to width 3"."""
    widest: dict[int | None, dict[tuple[int, ...], int]] = {}
    for batch in done:
        widest.setdefault(batch.words, {})[batch.grid.weights] = batch.grid.width
    parts = []
    for words, widths in widest.items():
        grids = ", ".join(f"{{{', '.join(map(str, weights))}}} to width {width}" for weights, width in widths.items())
        length = f"{words} word{'s' * (words != 1)}, " if words else ""
        parts.append("all that there are" if () in widths else f"{length}weights {grids}")
    return "; ".join(parts)
