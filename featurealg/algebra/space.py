"""A labeled matrix of word vectors."""

import copy
import functools
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, Self, TypeVar, cast

import numpy as np
from scipy import sparse

from featurealg.algebra import parts, sources
from featurealg.algebra.canonical import Matrix, Negative, as_numeric, assemble, frozen, is_wide, owned_csr, tidy
from featurealg.algebra.elementwise import in_rounds
from featurealg.algebra.labels import ExtendedNames, Labels, Names, label_of, make_labels
from featurealg.algebra.operators import on_vectors
from featurealg.algebra.provenance import CorpusStatistics, Recipe
from featurealg.algebra.statistics import count_statistics
from featurealg.algebra.support import check_positions
from featurealg.algebra.vector import Vector, common_columns, stack
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import did_you_mean
from featurealg.runtime.display import printable
from featurealg.runtime.errors import InputError, UnknownWordError

Kept = TypeVar("Kept")
Read = TypeVar("Read", bound="Space")


class Space:
    """An immutable matrix of non-negative weights, with a row for each word.

    `space["dog"]` and `space[3]` are Vectors; `in`, `len` and iteration are over the words.

    `a | b` has the greater weight of each cell, over the words and features of either side; `a & b` has the
    lesser, over those of both. Two spaces are matched by label. A result keeps the parts of the recipe, and the
    statistics, on which both sides agree.

    Parameters
    ----------
    matrix : scipy sparse or dense array of shape (words, features)
        It is copied and never changed. Duplicate entries are summed and stored zeros dropped.
    words, features : sequence of str, optional
        Unique labels. Without them, position 7 is called "7"; but a DataFrame names its own features.
    negative : {"raise", "clip", "split"}
        "clip" drops negative weights. "split" turns each feature f into f+ and f-.

    Examples
    --------
    >>> space = Space([[2, 0, 1], [3, 1, 1]], ["dog", "animal"], ["bark", "purr", "fur"])
    >>> space["dog"].support <= space["animal"].support
    True
    """

    __slots__ = ("_caches", "_context_entropy", "_features", "_matrix", "_recipe", "_statistics", "_words")

    def __init__(
        self,
        matrix: Any,
        words: Iterable[str] | None = None,
        features: Iterable[str] | None = None,
        *,
        negative: Negative = "raise",
    ) -> None:
        matrix = sources.as_pandas(matrix)
        self._adopt(owned_csr(matrix), words, sources.named_columns(matrix) if features is None else features, negative)

    def _adopt(
        self, matrix: Matrix, words: Iterable[str] | None, features: Iterable[str] | None, negative: Negative
    ) -> Self:
        row_labels = make_labels(words, matrix.shape[0], "words")
        column_labels = make_labels(features, matrix.shape[1], "features")
        matrix = tidy(matrix, row_labels, negative)
        if negative == "split":
            signed = (name + sign for name in column_labels for sign in "+-")
            column_labels = Names(signed) if column_labels.named else Labels(matrix.shape[1])
        return self._fill(matrix, row_labels, column_labels, Recipe(), None)

    def _fill(
        self,
        matrix: Matrix,
        words: Labels,
        features: Labels,
        recipe: Recipe,
        statistics: CorpusStatistics | None,
        context_entropy: Array | None = None,
    ) -> Self:
        self._matrix, self._words, self._features = matrix, words, features
        self._recipe, self._statistics = recipe, statistics
        if recipe.respelled:
            words.formerly = features.formerly = {new: old for old, new in recipe.respelled}
        # Composed phrases have no statistics of their own, but their columns are those of the words.
        self._context_entropy = statistics.context_entropy if statistics else context_entropy
        self._caches: dict[Callable[[Space], Any], Any] = {}
        return self

    @classmethod
    def _owning(
        cls,
        matrix: Matrix,
        words: Iterable[str] | None,
        features: Iterable[str] | None,
        negative: Negative = "raise",
    ) -> Self:
        """Check and tidy a well-formed CSR matrix that nobody else holds, without a copy."""
        return cls.__new__(cls)._adopt(matrix, words, features, negative)

    @classmethod
    def _of(
        cls,
        matrix: Matrix,
        words: Labels,
        features: Labels,
        recipe: Recipe = Recipe(),  # noqa: B008 (frozen)
        statistics: CorpusStatistics | None = None,
        context_entropy: Array | None = None,
    ) -> Self:
        """Wrap a matrix that is already canonical."""
        matrix = assemble(matrix.data, matrix.indices, matrix.indptr, matrix.shape[1])
        return cls.__new__(cls)._fill(matrix, words, features, recipe, statistics, context_entropy)

    def _after(self, step: str, matrix: Matrix) -> "Space":
        """Return this space with new weights, and `step` added to its recipe."""
        return self._of(*self._parts()._replace(matrix=matrix, recipe=parts.after(self._recipe, step)))

    @classmethod
    def from_dict(
        cls, rows: Mapping[str, Mapping[str, float] | Iterable[str]], *, negative: Negative = "raise"
    ) -> Self:
        """Make a space from each word's map of features to weights, or its tags, which weigh 1 each.

        Examples
        --------
        >>> Space.from_dict({"dog": {"bark": 2, "fur": 1}, "cat": ["fur", "purr"]}).features
        ['bark', 'fur', 'purr']
        """
        return cls._owning(*sources.read_dict(rows), negative)

    @classmethod
    def from_frame(cls, frame: Any, *, negative: Negative = "raise") -> Self:
        """Make a space from a dense or sparse frame of any library. Its index and columns, as text, are the labels."""
        return cls(*sources.read_frame(frame), negative=negative)

    @classmethod
    def from_long(
        cls,
        table: Any,
        row: str | int | None = None,
        feature: str | int | None = None,
        weight: str | int | None = None,
        *,
        where: Mapping[str, Any] | Iterable[str] | None = None,
        repeats: Literal["once", "add"] = "once",
        negative: Negative = "raise",
    ) -> Self:
        """Make a space from a table with a line for each row and feature.

        Parameters
        ----------
        table : DataFrame of any library, or path of a CSV, TSV, JSON Lines or Parquet file
        row, feature : str or int, optional
            The headings of the columns of labels; or their numbers, from 1, in a file without a header. Labels keep
            the order in which they first appear. In a text file they stay as written, so "007" is not "7".
            Unless you name them, they are `item` and `tag`, or the only two columns of a file without a header;
            and a further column of numbers or of yes and no is refused.
        weight : str or int, optional
            The column of weights. Those of repeated lines add up.
        where : mapping, or list of str, optional
            The lines to read, as in `{"aspect": "P"}` or `["qualifier!=NOT"]`.
        repeats : {"once", "add"}
            Without weights, whether a repeated line counts once or each time.

        Examples
        --------
        >>> import pandas as pd
        >>> Space.from_long(pd.DataFrame({"item": ["dog", "dog", "cat"], "tag": ["bark", "fur", "fur"]})).shape
        (2, 2)
        """
        from featurealg.formats.long import read_long

        cells = read_long(table, row, feature, weight, where=where, repeats=repeats, negative=negative)
        return read_from(cls._owning(*cells, negative), table)

    def to_long(self, path: str | os.PathLike[str] | None = None) -> Any:
        """Return a DataFrame with the columns row, feature and weight; or write those to a CSV, TSV or Parquet file.

        There is a line for each non-zero, and so none for an empty row.
        """
        from featurealg.formats import long

        if path is None:
            return long.long_frame(self._matrix, self._words, self._features)
        long.write_long(self._matrix, self._words, self._features, path)
        return None

    @classmethod
    def from_vectorizer(cls, vectorizer: Any, documents: Iterable[Any], words: Iterable[str] | None = None) -> Self:
        """Make a space with a row for each document, from a scikit-learn vectorizer.

        A fitted vectorizer is used as it is; an unfitted one is fitted on the documents. The keys of a mapping
        of documents name the rows.
        """
        return cls(*sources.read_documents(vectorizer, documents, words))

    @classmethod
    def from_counts(
        cls,
        counts: Any,
        words: Iterable[str] | None = None,
        features: Iterable[str] | None = None,
        *,
        frequency: Any = None,
        recipe: Recipe | None = None,
    ) -> Self:
        """Make a space of co-occurrence counts, with the `statistics` that slqs and the baselines need.

        Parameters
        ----------
        counts : matrix or Space
            Raw counts, before any weighting. A Space brings its own labels.
        words, features : sequence of str, optional
        frequency : array of shape (words,), optional
            How often each word occurs; by default, the sum of its row.
        recipe : Recipe, optional
            How the corpus was read, so that typed phrases are read alike.

        Examples
        --------
        >>> Space.from_counts([[3, 1], [0, 2]], ["dog", "cat"]).statistics.frequency.tolist()
        [4.0, 2.0]
        """
        if isinstance(counts, Space):
            words, features = (
                counts.words if words is None else words,
                counts.features if features is None else features,
            )
            counts, recipe = counts.matrix, recipe or counts.recipe
        if not isinstance(recipe, Recipe | None):
            raise InputError(f"recipe must be a Recipe, as in Recipe('words', 'en'); got {recipe!r}.")
        space = cls(counts, words, features)
        if frequency is not None:
            frequency = np.array(as_numeric(frequency), np.float64)
            if frequency.shape != (len(space),) or not np.all((frequency >= 0) & (frequency < np.inf)):
                raise InputError(f"frequency needs a finite, non-negative value for each of {len(space):,} words.")
        statistics = count_statistics(space._matrix, frequency)
        return cls._of(space._matrix, space._words, space._features, recipe or Recipe(), statistics)

    @property
    def matrix(self) -> Matrix:
        """The weights as a read-only `csr_array`: float64, sorted, without duplicates or stored zeros."""
        return copy.copy(self._matrix)

    @property
    def words(self) -> Labels:
        """The labels of the rows, a sequence of strings."""
        return self._words

    @property
    def features(self) -> Labels:
        """The labels of the columns, a sequence of strings."""
        return self._features

    @property
    def shape(self) -> tuple[int, int]:
        """The number of words and of features."""
        return len(self._words), len(self._features)

    @property
    def recipe(self) -> Recipe:
        """How the space was made."""
        return self._recipe

    @property
    def statistics(self) -> CorpusStatistics | None:
        """Frequencies and entropies from the raw counts, or None if the space was not counted."""
        return self._statistics

    @property
    def support_sizes(self) -> Array:
        """The number of features of each row."""
        return np.asarray(np.diff(self._matrix.indptr), np.int64)

    def row(self, word: str | int) -> int:
        """Return the row number of a word. An integer is already a row."""
        return _position(self._words, word, "word")

    def select(self, words: Iterable[str | int] | None = None, features: Iterable[str | int] | None = None) -> "Space":
        """Return the space of some words and features, by label or number, in the order given."""
        matrix, row_labels, column_labels = self._matrix, self._words, self._features
        rows: Array | slice = slice(None)
        columns: Array | slice = slice(None)
        if words is not None:
            rows = positions(self._words, words, "word")
            row_labels = _taken(self._words, rows, "words")
            matrix = matrix[rows]
        if features is not None:
            columns = positions(self._features, features, "feature")
            column_labels = _taken(self._features, columns, "features")
            matrix = _take_columns(matrix, columns)
        statistics = self._statistics and self._statistics._take(rows, columns)
        entropy = None if self._context_entropy is None else frozen(self._context_entropy[columns])
        return self._of(matrix, row_labels, column_labels, self._recipe, statistics, entropy)

    def without(self, other: "Space") -> "Space":
        """Return each word's weights on the features that the same word lacks in `other`, matched by label.

        Examples
        --------
        >>> a = Space.from_dict({"dog": {"bark": 2, "fur": 1}, "cat": {"fur": 3}})
        >>> a.without(Space.from_dict({"dog": ["fur"]})).matrix.toarray().tolist()
        [[2.0, 0.0], [0.0, 3.0]]
        """
        return self._of(*parts.difference(self._parts(), check_space(other)._parts()))

    @property
    def T(self) -> "Space":
        """The space with a row for each feature, whose features are the words that have it."""
        return self._of(*parts.transposed(self._parts()))

    def group(self, groups: Mapping[Any, str | Iterable[str]], how: str | Callable[..., Any] = "max") -> "Space":
        """Return a row for each group, composed of its words in the order given.

        Parameters
        ----------
        groups : mapping
            From a word to its group, or to a list of groups. Words that it leaves out are left out.
        how : str, Operator or function of Vectors
            As in `compose`. Under "max" or "add" each word entails its group; under "min" the group entails it.

        Examples
        --------
        >>> space = Space.from_dict({"dog": {"bark": 2, "fur": 1}, "cat": {"fur": 3}})
        >>> space.group({"dog": "pet", "cat": "pet"}, "max")["pet"].top()
        [('fur', 3.0), ('bark', 2.0)]
        """
        operator, members = on_vectors(how), parts.members_by_group(groups)
        rows = positions(self._words, [word for words in members.values() for word in words], "word")
        starts = np.cumsum([0, *map(len, members.values())])
        features, entropy = self._features, self._context_entropy
        if operator._on_rows or not members:
            matrix = in_rounds(operator._on_rows, self._matrix, rows, starts) if members else self._matrix[:0]
        else:
            vectors = [operator(*map(self.__getitem__, group)) for group in np.split(rows, starts[1:-1])]
            (features, entropy), matrix = common_columns(vectors), stack(vectors)
        recipe = parts.after(self._recipe, f"group({operator.name})")
        return self._of(matrix, Names(members), features, recipe, None, entropy)

    def _parts(self) -> parts.Parts:
        known = (self._recipe, self._statistics, self._context_entropy)
        return parts.Parts(self._matrix, self._words, self._features, *known)

    def __or__(self, other: "Space") -> "Space":
        return self._of(*parts.union(self._parts(), other._parts())) if isinstance(other, Space) else NotImplemented

    def __and__(self, other: "Space") -> "Space":
        if not isinstance(other, Space):
            return NotImplemented
        return self._of(*parts.intersection(self._parts(), other._parts()))

    def __getitem__(self, word: str | int) -> Vector:
        row = self.row(word)
        cells = slice(self._matrix.indptr[row], self._matrix.indptr[row + 1])
        return Vector._of(self._matrix.indices[cells], self._matrix.data[cells], self._features, self._context_entropy)

    def __contains__(self, word: object) -> bool:
        return word in self._words

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, tuple(self._parts())

    def __repr__(self) -> str:
        steps = f"; {printable(', '.join(self._recipe.steps))}" if self._recipe.steps else ""
        return f"<Space of {len(self):,} words x {self.shape[1]:,} features, {self._matrix.nnz:,} non-zeros{steps}>"


# The other layers' ways in. They are not methods, so that they stay out of the public class.
wrap_space = Space._of
owning_space = Space._owning


def entropy_of(source: Space | Vector) -> Array | None:
    """Return the entropy of each column, if the weights derive from a counted space."""
    return source._context_entropy


def per_space(make: Callable[[Space], Kept]) -> Callable[[Space], Kept]:
    """Keep a function's result as long as its space lives. It is only a cache: copies start without it."""

    @functools.wraps(make)
    def kept(space: Space) -> Kept:
        caches = space._caches
        # Without a lock, which a fork could leave held. Threads that race all get the first result.
        return cast(Kept, caches[make] if make in caches else caches.setdefault(make, make(space)))

    return kept


@per_space
def fingerprint(space: Space) -> str:
    """Return a digest of the labels and weights, by which a fitted model knows its space."""
    counted = {new: old for old, new in space.recipe.respelled}  # A corrected label names the same row as before.
    axes = (space.words, space.features)
    labels = [[counted.get(name, name) for name in axis] if axis.named else len(axis) for axis in axes]
    digest, matrix = hashlib.sha256(json.dumps(labels).encode()), space.matrix
    for array in (matrix.indptr, matrix.indices, matrix.data):
        digest.update(array.astype(array.dtype.newbyteorder("<"), copy=False))
    return digest.hexdigest()


@per_space
def source_files(_: Space) -> set[str]:
    """Return the record of the file that a space was read from, which its results must not replace."""
    return set()


def read_from(space: Read, path: object) -> Read:
    """Return a space, after noting its source if that is a file."""
    if isinstance(path, str | os.PathLike):
        source_files(space).add(os.path.abspath(os.path.expanduser(path)))
    return space


@per_space
def worker_copies(_: Space) -> dict[str, Any]:
    """Return the record of which Dask workers hold the space, for `cluster.share`."""
    return {}


def as_space(matrix: Any) -> Space:
    """Return a Space, a Vector, a list of Vectors or a 2-D array as a Space."""
    if isinstance(matrix, Space):
        return matrix
    vectors = [matrix] if isinstance(matrix, Vector) else matrix
    if not (isinstance(vectors, list | tuple) and vectors and all(isinstance(v, Vector) for v in vectors)):
        return Space(matrix)
    features, entropy = common_columns(vectors)
    return wrap_space(stack(vectors), Labels(len(vectors)), features, context_entropy=entropy)


def as_vector_of(space: Space, members: Iterable[Any]) -> Vector:
    """Return a set of features as a Vector of ones, over the features of a space and then any that it lacks."""
    names = sorted(set(map(label_of, members)))
    places = [space.features.find(name) for name in names]
    unseen = [name for name, place in zip(names, places, strict=True) if place is None]
    if names and names == unseen:
        raise unknown_label(space.features, unseen[0], "feature")
    if unseen and not space.features.named:
        raise InputError(f"the features of this space are numbers below {space.shape[1]:,}; got {unseen[0]!r}.")
    features = ExtendedNames(space.features, unseen) if unseen else space.features
    columns = [*sorted(place for place in places if place is not None), *range(space.shape[1], len(features))]
    entropy = None if unseen else space._context_entropy
    return Vector._of(np.array(columns, np.int64), np.ones(len(columns)), features, entropy)


def check_space(space: object) -> Space:
    """Return `space`, or say how to make one."""
    if not isinstance(space, Space):
        raise InputError(f"expected a Space, got a {type(space).__name__}. Use Space(matrix) or load(path).")
    return space


def positions(labels: Labels, keys: Iterable[str | int], what: str) -> Array:
    """Return the positions of several labels or numbers along an axis."""
    if isinstance(keys, str):
        raise InputError(f"expected a list of {what}s, got the string {keys!r}. Write [{keys!r}].")
    if isinstance(keys, np.ndarray) and keys.dtype.kind in "iu":
        return check_positions(keys, len(labels), "row" if what == "word" else "column")
    return np.array([_position(labels, key, what) for key in keys], np.int64)


def _position(labels: Labels, key: str | int, what: str) -> int:
    if isinstance(key, int | np.integer):
        return int(check_positions(key, len(labels), "row" if what == "word" else "column"))
    if not isinstance(key, str):
        raise InputError(f"a {what} is a string or a number; got {key!r}.")
    position = labels.find(key)
    if position is None:
        raise unknown_label(labels, key, what)
    return position


def unknown_label(labels: Labels, label: str, what: str = "word") -> UnknownWordError:
    """Return the error for a label that an axis lacks, with near spellings."""
    # Comparing spellings is slow, so only the first labels, which are the most frequent, are offered.
    near = did_you_mean(label, labels[:100_000]) if isinstance(labels, Names) else ""
    return UnknownWordError(f"unknown {what} {label!r}.{near or ' Check the spelling, or use a space that has it.'}")


def _taken(labels: Labels, chosen: Array, what: str) -> Labels:
    taken = labels.take(chosen.tolist())
    # Positions in ascending order cannot repeat, which spares a slow check.
    return taken if np.all(np.diff(chosen) > 0) else make_labels(list(taken), len(chosen), what)


def _take_columns(matrix: Matrix, columns: Array) -> Matrix:
    if is_wide(matrix):  # scipy would allocate an array as wide as the space.
        seen, compact = np.unique(np.concatenate([matrix.indices, columns]), return_inverse=True)
        arrays = (matrix.data, compact[: matrix.nnz], matrix.indptr)
        matrix, columns = sparse.csr_array(arrays, shape=(matrix.shape[0], len(seen))), compact[matrix.nnz :]
    taken = matrix[:, columns]
    taken.sort_indices()
    return taken
