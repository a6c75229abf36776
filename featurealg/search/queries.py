"""Reading a search's queries and candidates. What could mean two things is refused."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.labels import Names, label_of
from featurealg.algebra.matching import check_overlap
from featurealg.algebra.sets import onto_features
from featurealg.algebra.sources import as_pandas
from featurealg.algebra.space import Space, as_vector_of, positions
from featurealg.algebra.support import Support
from featurealg.algebra.vector import Vector, features_of, wrap_vector
from featurealg.measures.scoring import as_rows
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

_NEW_SET = "For a new set of features, give set(features)"


class Queries(NamedTuple):
    """Queries as rows of a space. Its features are those of the space that is searched, and then any others."""

    space: Space
    rows: Array
    own_rows: Array  # The row that each leaves out of its hits, or -1.
    names: Sequence[str] | None
    unseen: bool = False  # Whether there are other features.


def read_queries(space: Space, given: Any, from_texts: Callable[[list[Any]], Queries]) -> Queries:
    """Return what a user gave as queries for `space`, none of them empty. `from_texts` reads strings and numbers."""
    listed = _plain(space, as_pandas(given))
    if isinstance(listed, list) and all(isinstance(query, str | int | np.integer) for query in listed):
        queries = from_texts(listed)
    elif isinstance(listed, list) and any(isinstance(query, Set) for query in listed):
        queries = _from_sets(space, listed)
    else:
        queries = _from_vectors(space, as_rows(listed)[0])
    indptr = queries.space.matrix.indptr
    for at in np.flatnonzero(indptr[queries.rows] == indptr[queries.rows + 1])[:1]:
        raise InputError(
            f"the query {f'number {at}' if queries.names is None else repr(queries.names[at])} is empty: with no "
            "features it lies within every row. Leave it out or, for a phrase, compose by 'add'."
        )
    return queries


def _plain(space: Space, given: Any) -> Any:
    """Return a list of words and row numbers, a list of sets, or something that `as_rows` takes."""
    if isinstance(given, str | int | np.integer | Support) or _is_set(given):
        given = [given]
    if isinstance(given, Mapping):
        raise InputError(
            f"a dict could be words or features. For words, give list(queries). {_NEW_SET}; "
            "for weights or several named sets, Space.from_dict(queries)."
        )
    if hasattr(given, "to_numpy") and hasattr(given, "axes"):
        given = _from_pandas(space, given)
    if isinstance(given, np.ndarray) and given.ndim == 1 and given.dtype.kind in "biuUOT":
        given = given.tolist()
    if isinstance(given, Space | Vector) or hasattr(given, "ndim") or not isinstance(given, Iterable):
        return given
    listed = [_unit_vector(query) if isinstance(query, Support) else query for query in given]
    kinds = set(map(type, listed))
    if kinds and kinds <= {bool, np.bool_}:
        if len(listed) != space.shape[1] or len(listed) == len(space):
            raise InputError(
                "true and false could pick rows or features. For rows, give np.flatnonzero(mask). "
                "For one set of features, give Vector(mask)."
            )
        return np.array(listed)
    if all(issubclass(kind, int | np.integer) for kind in kinds) and _looks_dense(listed, space.shape[1]):
        raise InputError(
            f"these {len(listed):,} whole numbers could be rows, or the weights of one query. "
            "For rows, give their words: [space.words[row] for row in rows]. For one query, give Vector(weights)."
        )
    if listed and (isinstance(listed[0], Mapping) or _is_words(listed[0])):
        raise InputError(f"a query is a {type(listed[0]).__name__}. For a phrase, give one string. {_NEW_SET}.")
    return listed


def _is_set(given: object) -> bool:
    """A dict's keys are a Set too, but they have an order, and are words. A set of sets is several queries."""
    return isinstance(given, set | frozenset) and not any(isinstance(member, frozenset) for member in given)


def _is_words(query: object) -> bool:
    return isinstance(query, list | tuple) and any(isinstance(item, str) for item in query)


def _looks_dense(numbers: list[Any], width: int) -> bool:
    """Say whether numbers are as many as the features, and would ask for the first row or two again and again."""
    return len(numbers) == width > 2 and (numbers.count(0) > 1 or (0 in numbers and set(numbers) <= {0, 1}))


def _from_pandas(space: Space, given: Any) -> Any:
    """Return weights that have labels as a Space, and anything else as an array."""
    labeled = space.features.named and given.axes[-1].dtype.kind not in "iu"
    if labeled and given.ndim == 2:
        rows = given if given.index.is_unique else given.reset_index(drop=True)
        return Space.from_frame(rows)
    if given.ndim == 1 and given.dtype.kind in "fiu" and labeled:
        return Space.from_frame(given.to_frame().T)
    values = given.to_numpy()
    return Vector(values) if values.shape == space.shape[1:] and values.dtype.kind in "fiu" else values


def _unit_vector(support: Support) -> Vector:
    return wrap_vector(support.columns, np.ones(len(support)), features_of(support))


def _from_vectors(space: Space, vectors: Space) -> Queries:
    by_label = isinstance(vectors.features, Names) and isinstance(space.features, Names)
    if by_label:
        check_overlap(space.features, vectors.features)
    matched, n = onto_features(vectors, space.features) if by_label else vectors, len(vectors)
    unseen = by_label and matched.shape[1] > space.shape[1]
    return Queries(matched, np.arange(n), np.full(n, -1), vectors.words if vectors.words.named else None, unseen)


def _from_sets(space: Space, sets: list[Any]) -> Queries:
    """Return Python sets of features as queries. Where the features have no labels, they are column numbers."""
    if not all(isinstance(members, Set) for members in sets):
        raise InputError("some queries are sets of features and some are not. Search for each kind in its own call.")
    labels = [sorted(map(label_of, members)) for members in sets]
    every = [label for members in labels for label in members]
    if space.features.named and every and all(label in space and label not in space.features for label in every):
        raise InputError(
            f"a set is one query, made of features, but {every[0]!r} is a row. For rows, give sorted(queries)."
        )
    if len(sets) == 1 or not space.features.named:  # This way an unknown member gets suggestions.
        return _from_vectors(space, as_rows([as_vector_of(space, members) for members in labels])[0])
    rows = Space.from_dict({str(at): set(members) for at, members in enumerate(labels)})
    return _from_vectors(space, rows)._replace(names=None)


def from_labels(space: Space, labels: list[Any]) -> Queries:
    """Return rows of the space as queries, given by their labels or numbers."""
    numbered = labels and not any(isinstance(label, str) for label in labels)
    rows = positions(space.words, np.array(labels) if numbered else labels, "word").astype(np.int64)
    return Queries(space, rows, rows, [space.words[row] for row in rows.tolist()])


def read_candidates(space: Space, given: Any) -> Array:
    """Return whether each row is among the words, rows or mask that a user gave."""
    if isinstance(given, Support | Vector):
        raise InputError(f"a {type(given).__name__} holds features, and candidates are rows. Give words, or a mask.")
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"candidates must be a list of words or rows, or a mask; got {given!r}. Write [{given!r}].")
    listed = (
        given
        if hasattr(given, "dtype")
        else list(given.values() if isinstance(given, Mapping) and _is_flags(given) else given)
    )
    values = np.asarray(listed)
    # As rows, so many zeros and ones would be repeats.
    repeats = values.shape == (len(space),) and values.dtype.kind in "iuf" and len(np.unique(values)) < len(space)
    if values.dtype != bool and not (repeats and np.isin(values, (0, 1)).all()):
        allowed = np.zeros(len(space), bool)
        allowed[positions(space.words, values if values.dtype.kind in "iu" else listed, "word")] = True
        return allowed
    keys = given if isinstance(given, Mapping) else getattr(given, "axes", [()])[0]
    if len(keys) and all(isinstance(key, str) for key in keys):  # A mask that names its rows.
        return read_candidates(space, [key for key, kept in zip(keys, values, strict=True) if kept])
    if values.shape != (len(space),):
        raise InputError(f"a mask of candidates needs shape {(len(space),)}; got {values.shape}.")
    if len(keys) and list(keys) != list(range(len(space))):
        raise InputError(
            "the mask's index is not the rows in order, so it could go by position or by index. "
            "Give mask.to_numpy() for the one, or mask.index[mask] for the other."
        )
    return values.astype(bool)


def _is_flags(given: Mapping[Any, Any]) -> bool:
    return all(isinstance(value, bool | np.bool_) for value in given.values())
