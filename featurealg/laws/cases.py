"""The cases that laws are run on. Each function makes a strategy of arguments, from a space's rows if given one."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st

from featurealg import strategies
from featurealg.algebra.canonical import look_up
from featurealg.algebra.labels import Labels
from featurealg.algebra.space import Space
from featurealg.algebra.vector import Vector, features_of, reweighted, wrap_vector
from featurealg.runtime.blocks import Array

Case: TypeAlias = tuple[Any, ...]
Cases: TypeAlias = Callable[[Space | None], st.SearchStrategy[Case]]

_EXTREMES = st.sampled_from([1.0, 0.1, 1e-20, 1e20, 1e-160, 1e160, 1e-300, 1e300, 5e-324, 1.7e308])
_SIGNS = st.lists(st.sampled_from([1, -1]), min_size=1, max_size=7)


def words(n: int) -> Cases:
    """Return cases of n unrelated vectors."""
    return lambda space: st.tuples(*[strategies.vectors(space=space)] * n)


def included(space: Space | None) -> st.SearchStrategy[Case]:
    return strategies.included_pairs(space=space)


def dominated(space: Space | None) -> st.SearchStrategy[Case]:
    return strategies.dominated_pairs(space=space)


def extreme(order: str) -> Cases:
    """Return cases of an entailing pair whose weights may be anywhere in float64, unless they are a space's."""
    entailing = strategies.included_pairs if order == "inclusion" else strategies.dominated_pairs
    return lambda space: entailing() | entailing(weights=_EXTREMES) if space is None else entailing(space=space)


def pairs(space: Space | None) -> st.SearchStrategy[Case]:
    """Draw pairs of every sort, so that both sides of an equivalence come up true and false."""
    converse = included(space).map(lambda pair: pair[::-1])
    return st.one_of(words(2)(space), included(space), dominated(space), converse)


def sentence(space: Space | None) -> st.SearchStrategy[Case]:
    return st.tuples(st.lists(strategies.vectors(space=space), min_size=2, max_size=4))


def sentences(order: str, length: int | None = None) -> Cases:
    """Return cases of a premise and a hypothesis, word for word in this order."""
    lengths = st.integers(2, 3) if length is None else length
    return lambda space: strategies.entailing_sentences(lengths, order=order, space=space)


def clauses(space: Space | None) -> st.SearchStrategy[Case]:
    """Draw the subjects and the objects of a verb's occurrences."""
    occurrences = st.lists(words(2)(space), min_size=1, max_size=3)
    return occurrences.map(lambda seen: ([pair[0] for pair in seen], [pair[1] for pair in seen]))


def arguments(space: Space | None) -> st.SearchStrategy[Case]:
    return st.tuples(st.lists(strategies.vectors(space=space), min_size=1, max_size=3))


def one_of(*values: Any) -> Cases:
    return lambda _: st.tuples(st.sampled_from(values))


def joined(*parts: Cases) -> Cases:
    """Return cases that hold the arguments of each part in turn."""
    return lambda space: st.tuples(*(part(space) for part in parts)).map(lambda drawn: sum(drawn, ()))


def changed(cases: Cases, change: Callable[..., Case]) -> Cases:
    return lambda space: cases(space).map(lambda case: change(*case))


def narrow(cases: Cases, most: int = 8, *, keep_width: bool = False) -> Cases:
    """Cut a case down to a few columns, for a law that builds tensors. Inclusion and dominance survive the cut."""

    def cut(*case: Any) -> Case:
        vectors = list(_vectors_in(case))
        if vectors[0].width <= most:
            return case
        columns = _telling_columns(vectors, most)
        if keep_width:
            return _each(case, lambda v: _sparse(_at(v, columns), columns, features_of(v)))
        return _each(case, lambda v: _sparse(_at(v, columns), np.arange(len(columns)), Labels(len(columns))))

    return changed(cases, cut)


def on_grid(cases: Cases) -> Cases:
    """Round weights up to multiples of 2⁻¹⁰, at most 2¹⁰, where no score rounds to 1. Both orders survive."""

    def rounded(v: Vector) -> Vector:
        return reweighted(v, np.ceil(np.minimum(v.weights, 2**10) * 2**10) / 2**10, "rounding")

    return changed(narrow(cases), lambda *case: _each(case, rounded))


def signed(cases: Cases) -> Cases:
    """Turn a case's vectors into dense arrays of whole numbers of either sign, on which arithmetic is exact."""

    def with_signs(case: Case, signs: list[int]) -> Case:
        turns = iter(range(len(list(_vectors_in(case)))))
        return _each(
            case, lambda v: np.ceil(np.minimum(v.to_numpy(), 9)) * np.resize(np.roll(signs, next(turns)), v.width)
        )

    return lambda space: st.builds(with_signs, narrow(cases)(space), _SIGNS)


def filled(*case: Any) -> bool:
    """Say whether every vector of a case, and some vector of each list, has features."""
    return all(_has_features(part) for part in case if isinstance(part, Vector | np.ndarray | list))


def _has_features(part: Any) -> bool:
    if isinstance(part, list):
        return any(map(_has_features, part))
    return bool(part.support) if isinstance(part, Vector) else bool(np.any(part))


def _vectors_in(part: Any) -> Iterator[Vector]:
    if isinstance(part, Vector):
        yield part
    elif isinstance(part, list | tuple):
        for item in part:
            yield from _vectors_in(item)


def _each(case: Case, change: Callable[[Vector], Any]) -> Case:
    return tuple(_changed(part, change) for part in case)


def _changed(part: Any, change: Callable[[Vector], Any]) -> Any:
    if isinstance(part, list | tuple):
        return type(part)(_changed(item, change) for item in part)
    return change(part) if isinstance(part, Vector) else part


def _telling_columns(vectors: list[Vector], most: int) -> Array:
    """Choose columns from those that all the vectors have to those that one has, or column 0 if there are none."""
    columns, sharers = np.unique(np.concatenate([v.support.columns for v in vectors]), return_counts=True)
    if len(columns) <= most:
        return columns if len(columns) else np.zeros(1, np.int64)
    # Most columns have a single sharer, so the picks crowd toward the other end.
    picks = (np.geomspace(1, len(columns), most) - 1).round().astype(np.int64)
    return np.unique(columns[np.argsort(-sharers, kind="stable")][np.maximum(picks, np.arange(most))])


def _at(vector: Vector, columns: Array) -> Array:
    return look_up(vector.support.columns, vector.weights, columns)


def _sparse(weights: Array, columns: Array, features: Labels) -> Vector:
    return wrap_vector(columns[weights > 0], weights[weights > 0], features)
