"""Bringing several spaces onto the same features."""

from collections.abc import Iterable
from typing import TypeVar

from featurealg.algebra import matching, parts
from featurealg.algebra.labels import Labels, shared_features
from featurealg.algebra.space import Space, as_space, check_space, wrap_space
from featurealg.algebra.vector import Vector
from featurealg.runtime.errors import InputError

First = TypeVar("First", Space, Vector)
Second = TypeVar("Second", Space, Vector)


def align(a: First, b: Second) -> tuple[First, Second]:
    """Return two Spaces or Vectors over the union of their features, so that they can be scored against each other.

    The features of `a` come first. Words, weights and recipes are unchanged.

    Examples
    --------
    >>> a, b = align(Space.from_dict({"dog": ["bark", "fur"]}), Space.from_dict({"cat": ["purr", "fur"]}))
    >>> b.features, b["cat"].to_numpy().tolist()
    (['bark', 'fur', 'purr'], [0.0, 1.0, 1.0])
    """
    given = [as_space(side) if isinstance(side, Vector) else check_space(side) for side in (a, b)]
    first, second = (wrap_space(*side) for side in parts.aligned([space._parts() for space in given]))
    return first[0] if isinstance(a, Vector) else first, second[0] if isinstance(b, Vector) else second


def concat(spaces: Iterable[Space]) -> Space:
    """Return one space with the rows of each, in order, over the union of their features.

    A word may be in only one of them. If none has named words, the rows are numbered anew.

    Examples
    --------
    >>> concat([Space.from_dict({"dog": ["bark", "fur"]}), Space.from_dict({"cat": ["purr", "fur"]})]).words
    ['dog', 'cat']
    """
    listed = [] if isinstance(spaces, Space) or not isinstance(spaces, Iterable) else list(spaces)
    if not listed:
        raise InputError("concat takes a list of one or more Spaces, as in concat([a, b]).")
    return wrap_space(*parts.stacked([check_space(space)._parts() for space in listed]))


def onto_features(space: Space, features: Labels) -> Space:
    """Return a space over `features` followed by those that only it has. Unnamed columns match by position."""
    if not (features.named and space.features.named):
        return wrap_space(*space._parts()._replace(features=shared_features(features, space.features)))
    columns = matching.union([features, space.features], "features")
    return wrap_space(*parts.widened(space._parts(), columns.places[1], columns.labels))
