"""Matching two axes by label, and moving a matrix onto the result."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, assemble, keep_cells
from featurealg.algebra.labels import ExtendedNames, Labels, Names, same_axis
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError
from featurealg.runtime.limits import MAX_MATCHED_LABELS, check_limit


class Matched(NamedTuple):
    """A common axis, and the place on it of each position of each operand.

    A place is -1 if the axis lacks that label. None stands for "each position stays", which needs no array as long
    as a very wide axis.
    """

    labels: Labels
    places: list[Array | None]


def union(axes: Sequence[Labels], what: str) -> Matched:
    """Return the labels of the first axis, followed by the new ones of each other axis."""
    if _by_position(axes):
        return Matched(max(axes, key=len), [None] * len(axes))
    _check_named(axes, what)
    first = axes[0]
    new: dict[str, int] = {}
    places: list[Array | None] = [None]
    for axis in axes[1:]:
        found = _places(axis, first)
        unseen = np.flatnonzero(found < 0)
        found[unseen] = [new.setdefault(label, len(first) + len(new)) for label in axis.take(unseen.tolist())]
        places.append(found)
    return Matched(ExtendedNames(first, new) if new else first, places)


def intersection(first: Labels, second: Labels, what: str) -> Matched:
    """Return the labels that both axes have, in the order of the first."""
    if _by_position([first, second]):
        return Matched(min(first, second, key=len), [None, None])
    _check_named([first, second], what)
    common = Names(label for label in first if label in second)
    return Matched(common, [_places(first, common), _places(second, common)])


def only_first(first: Labels, second: Labels, what: str) -> Matched:
    """Return the first axis as it is."""
    if _by_position([first, second]):
        return Matched(first, [None, None])
    _check_named([first, second], what)
    return Matched(first, [None, _places(second, first)])


def check_overlap(first: Labels, second: Labels) -> None:
    """Raise if two spaces share no feature: their labels are then more likely spelled differently than unrelated."""
    fewer, more = sorted((first, second), key=len)
    if len(fewer) and not _by_position([first, second]) and not any(label in more for label in fewer):
        shown = (", ".join(map(repr, labels[:5])) for labels in (first, second))
        raise InputError(
            f"the two sides share no feature. One has {next(shown)}; the other has {next(shown)}. "
            "Check that the right columns are the features, and that both spell them alike."
        )


def _by_position(axes: Sequence[Labels]) -> bool:
    return not any(axis.named for axis in axes) or all(axis.named and same_axis(axis, axes[0]) for axis in axes)


def _check_named(axes: Sequence[Labels], what: str) -> None:
    for axis in axes:
        if not isinstance(axis, Names):
            check_limit(f"{what} to spell out and match", len(axis), MAX_MATCHED_LABELS, "Select fewer of them.")
    # Selecting from an unnamed axis gives names such as "7", and those do match it.
    if any(len(axis) and not axis.named for axis in axes):
        for name in (label for axis in axes if axis.named for label in axis if not label.isdecimal()):
            raise InputError(
                f"spaces are matched by label, but one has {what} such as {name!r} and another has only numbers. "
                "Give both labels, with Space(matrix, words, features); or, to match by position, neither."
            )


def _places(axis: Labels, target: Labels) -> Array:
    return np.array([-1 if place is None else place for place in map(target.find, axis)], np.int64)


def moved(matrix: Matrix, rows: Array | None, columns: Array | None, shape: tuple[int, int]) -> Matrix:
    """Return a canonical matrix of `shape` with each row and column in its new place, or dropped if it has none."""
    if rows is None:
        matrix = matrix[: shape[0]] if shape[0] < matrix.shape[0] else matrix
        indptr = np.pad(matrix.indptr, (0, shape[0] - matrix.shape[0]), "edge")
    else:
        order = np.argsort(rows)[np.count_nonzero(rows < 0) :]
        matrix = matrix if np.array_equal(order, np.arange(len(rows))) else matrix[order]
        lengths = np.zeros(shape[0] + 1, np.int64)
        lengths[rows[order] + 1] = np.diff(matrix.indptr)
        indptr = np.cumsum(lengths)
    indices = matrix.indices if columns is None else columns.astype(np.int32)[matrix.indices]
    result = assemble(matrix.data, indices, indptr, max(shape[1], matrix.shape[1]))
    if shape[1] < matrix.shape[1] if columns is None else columns.min(initial=0) < 0:
        result = keep_cells(result, (indices >= 0) & (indices < shape[1]))
    result = assemble(result.data, result.indices, result.indptr, shape[1])
    return result if columns is None or np.all(np.diff(columns[columns >= 0]) > 0) else _sorted(result)


def _sorted(matrix: Matrix) -> Matrix:
    unsorted = sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), shape=matrix.shape)
    # Transposing twice sorts in linear time, but takes an array as long as the matrix is wide.
    done = unsorted.sorted_indices() if matrix.nnz < matrix.shape[1] else unsorted.tocsc().tocsr()
    return assemble(done.data, done.indices, done.indptr, matrix.shape[1])


def merged_figures(matched: Matched, figures: Sequence[Array]) -> Array | None:
    """Return the operands' figures for each label of the common axis, or None if they disagree on any."""
    merged = np.full(len(matched.labels), np.nan)
    for places, own in zip(matched.places, figures, strict=True):
        places = np.arange(min(len(own), len(merged))) if places is None else places
        places, own = places[places >= 0], own[: len(places)][places >= 0]
        if np.any((merged[places] != own) & ~np.isnan(merged[places])):
            return None
        merged[places] = own
    return merged
