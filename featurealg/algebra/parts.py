"""Set operations on the parts of whole spaces, and what the result still knows of its corpus."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra import matching
from featurealg.algebra.canonical import Matrix, assemble, check_shape, frozen
from featurealg.algebra.labels import Labels, make_labels
from featurealg.algebra.matching import Matched, merged_figures, moved
from featurealg.algebra.provenance import CorpusStatistics, Recipe
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

_PER_WORD = ("frequency", "entropy", "generality")
_PER_FEATURE = ("context_entropy", "context_total")


class Parts(NamedTuple):
    """All that a space holds, caches aside."""

    matrix: Matrix
    words: Labels
    features: Labels
    recipe: Recipe
    statistics: CorpusStatistics | None
    context_entropy: Array | None


def union(a: Parts, b: Parts) -> Parts:
    """Return the greater weight of each cell, over the words and features of either side."""
    rows, columns = matching.union([a.words, b.words], "words"), matching.union([a.features, b.features], "features")
    first, second = _on_common_axes([a, b], rows, columns)
    check_shape(len(rows.labels), first.nnz + second.nnz)
    return _combined(first.maximum(second), [a, b], rows, columns, "union")


def intersection(a: Parts, b: Parts) -> Parts:
    """Return the lesser weight of each cell, over the words and features of both sides."""
    rows = matching.intersection(a.words, b.words, "words")
    columns = matching.intersection(a.features, b.features, "features")
    first, second = _on_common_axes([a, b], rows, columns)
    return _combined(first.minimum(second), [a, b], rows, columns, "intersection")


def difference(a: Parts, b: Parts) -> Parts:
    """Return the cells of `a` that `b` lacks. Like pruning, this leaves the statistics as they are."""
    rows = matching.only_first(a.words, b.words, "words")
    columns = matching.only_first(a.features, b.features, "features")
    return a._replace(matrix=cells_without(*_on_common_axes([a, b], rows, columns)), recipe=after(a.recipe, "without"))


def cells_without(first: Matrix, second: Matrix) -> Matrix:
    """Return the cells of one canonical matrix where another of the same shape has none."""
    blocked = assemble(np.ones(second.nnz), second.indices, second.indptr, second.shape[1])
    return first - first.multiply(blocked)  # x - x is exactly 0, which scipy does not store.


def stacked(spaces: Sequence[Parts]) -> Parts:
    """Return the rows of each space in turn, over the features of any."""
    columns = matching.union([space.features for space in spaces], "features")
    starts = np.cumsum([0, *(len(space.words) for space in spaces)])
    check_shape(starts[-1], sum(space.matrix.nnz for space in spaces))
    names = [word for space in spaces for word in space.words] if any(space.words.named for space in spaces) else None
    if names and len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise InputError(f"the word {repeated!r} is in two of the spaces. Rename it, or merge its rows with a | b.")
    words = make_labels(names, int(starts[-1]), "words")
    blocks = [
        moved(space.matrix, None, places, (len(space.words), len(columns.labels)))
        for space, places in zip(spaces, columns.places, strict=True)
    ]
    matrix = assemble(
        np.concatenate([block.data for block in blocks]),
        np.concatenate([block.indices for block in blocks]),
        np.cumsum(np.concatenate([[0], *(np.diff(block.indptr) for block in blocks)])),
        len(columns.labels),
    )
    rows = Matched(words, [np.arange(start, stop) for start, stop in itertools.pairwise(starts)])
    return _combined(matrix, spaces, rows, columns, None)


def aligned(spaces: Sequence[Parts]) -> list[Parts]:
    """Return each space over the features of any."""
    columns = matching.union([space.features for space in spaces], "features")
    # Between two spaces, slqs takes every column's entropy from one of them.
    borrowed = None
    for space, places in zip(spaces, columns.places, strict=True):
        borrowed = _spread(space.context_entropy, places, columns.labels, borrowed)
    return [
        widened(space, places, columns.labels, borrowed) for space, places in zip(spaces, columns.places, strict=True)
    ]


def widened(space: Parts, places: Array | None, features: Labels, other_entropy: Array | None = None) -> Parts:
    """Return a space over more features, which its corpus is taken never to have seen."""
    entropy, statistics = space.context_entropy, space.statistics
    if entropy is not None:
        entropy = _spread(entropy, places, features, other_entropy)
    if statistics:
        totals = _spread(statistics.context_total, places, features, None)
        statistics = dataclasses.replace(statistics, context_entropy=entropy, context_total=totals)  # type: ignore[arg-type]
    matrix = moved(space.matrix, None, places, (len(space.words), len(features)))
    return Parts(matrix, space.words, features, space.recipe, statistics, entropy)


def transposed(space: Parts) -> Parts:
    """Return the space with its words and features exchanged."""
    check_shape(len(space.features), space.matrix.nnz)
    known = space.statistics
    # Window counts are symmetric, so their figures are true of both axes.
    symmetric = known and space.words == space.features and np.array_equal(known.entropy, known.context_entropy)
    steps = space.recipe.steps
    recipe = dataclasses.replace(space.recipe, steps=steps[:-1] if steps[-1:] == ("T",) else (*steps, "T"))
    entropy = known.entropy if known else None
    return Parts(space.matrix.T.tocsr(), space.features, space.words, recipe, known if symmetric else None, entropy)


def members_by_group(groups: Any) -> dict[str, list[str | int]]:
    """Turn a user's map from each word to its group, or to several, into each group's words."""
    if not hasattr(groups, "items"):
        raise InputError(f"groups must map each word to its group, as in {{'dog': 'pet'}}; got {groups!r:.80}.")
    members: dict[str, list[str | int]] = {}
    for word, named in groups.items():
        several = isinstance(named, Iterable) and not isinstance(named, str | bytes | Mapping)
        for group in (sorted(named, key=str) if isinstance(named, set | frozenset) else named) if several else [named]:
            if not isinstance(group, str):
                raise InputError(f"the group of {word!r} is {group!r}. Name groups by strings, or leave the word out.")
            members.setdefault(group, []).append(word)
    return members


def after(recipe: Recipe, step: str) -> Recipe:
    """Return a recipe with one more step."""
    return dataclasses.replace(recipe, steps=(*recipe.steps, step))


def _spread(figures: Array | None, places: Array | None, features: Labels, elsewhere: Array | None) -> Array | None:
    if figures is None:
        return elsewhere
    spread = np.zeros(len(features)) if elsewhere is None else elsewhere.copy()
    spread[slice(len(figures)) if places is None else places] = figures
    return frozen(spread)


def _on_common_axes(spaces: Sequence[Parts], rows: Matched, columns: Matched) -> list[Matrix]:
    shape = (len(rows.labels), len(columns.labels))
    places = zip(spaces, rows.places, columns.places, strict=True)
    return [moved(space.matrix, row_places, column_places, shape) for space, row_places, column_places in places]


def _combined(matrix: Matrix, spaces: Sequence[Parts], rows: Matched, columns: Matched, step: str | None) -> Parts:
    """Keep each entry of the recipe and each kind of figure on which the operands agree."""
    recipes = [dataclasses.asdict(space.recipe) for space in spaces]
    recipe = Recipe(**{key: value for key, value in recipes[0].items() if all(r[key] == value for r in recipes)})
    entropies = [space.context_entropy for space in spaces if space.context_entropy is not None]
    entropy = merged_figures(columns, entropies) if len(entropies) == len(spaces) else None
    statistics = None
    if all(space.statistics for space in spaces):
        figures: dict[str, Any] = {
            name: merged_figures(axis, [getattr(space.statistics, name) for space in spaces])
            for axis, names in ((rows, _PER_WORD), (columns, _PER_FEATURE))
            for name in names
        }
        statistics = None if any(found is None for found in figures.values()) else CorpusStatistics(**figures)
    recipe = after(recipe, step) if step else recipe
    return Parts(matrix, rows.labels, columns.labels, recipe, statistics, None if entropy is None else frozen(entropy))
