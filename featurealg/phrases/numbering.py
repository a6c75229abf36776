"""The one door for users' pairs."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.space import Space
from featurealg.algebra.support import Support, check_positions
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

#: These can hold two things, but not as a premise and then a hypothesis.
_NO_PAIR = (str, bytes, bytearray, Set, Mapping, Support, Space)
#: Numbered names, such as word2 and word1, are left out: that order is how one asks for the converse.
_BACKWARD = [("hypothesis", "premise"), ("hypernym", "hyponym"), ("broader", "narrower")]
_HOW = "pairs must be a list of (premise, hypothesis), as in [('dog', 'animal')]"


class Pairs(NamedTuple):
    """Pairs as positions in a list of distinct texts or, if that is None, as rows of the space."""

    texts: list[str | int] | None
    left: Array
    right: Array


def number_pairs(space: Space, pairs: Any) -> Pairs:
    """Check a user's pairs, and number their distinct texts."""
    if isinstance(pairs, Pairs):
        return pairs
    if hasattr(pairs, "__array__"):
        _check_order(getattr(pairs, "columns", ()))
        if np.ma.is_masked(pairs):
            raise InputError("the array of pairs has masked entries. Leave those pairs out.")
        pairs = np.asarray(pairs)
        if pairs.size and pairs.shape[1:] != (2,) and (pairs.ndim, pairs.dtype) != (1, object):
            raise InputError(f"an array of pairs has shape (n, 2); got {pairs.shape}.")
        if pairs.dtype.kind not in "UOT":
            rows = check_positions(pairs, len(space)).reshape(-1, 2)
            return Pairs(None, rows[:, 0].copy(), rows[:, 1].copy())
        pairs = pairs.tolist()
    numbers: dict[str | int, int] = defaultdict(itertools.count().__next__)
    try:
        pairs = list(pairs)
        kinds = set(map(type, pairs))
        if not set(map(len, pairs)) <= {2} or any(issubclass(kind, _NO_PAIR) for kind in kinds):
            raise _refusal(next(pair for pair in pairs if isinstance(pair, _NO_PAIR) or len(pair) != 2))
        sides = np.fromiter(map(numbers.__getitem__, itertools.chain.from_iterable(pairs)), np.int64)
    except TypeError as error:
        raise InputError(f"{_HOW}: {error}.") from None
    for kind in kinds:
        _check_order(getattr(kind, "_fields", ()))
    for kind in set(map(type, numbers)):
        if kind is bool or not issubclass(kind, str | int | np.integer):
            wrong = next(text for text in numbers if type(text) is kind)
            raise InputError(f"each side of a pair is a string or a number of a row; got {wrong!r:.80}.")
    return Pairs(list(numbers), sides[::2].copy(), sides[1::2].copy())


def iter_sides(pairs: Any) -> Iterator[tuple[Any, Any]]:
    """Yield the two sides of each of a user's pairs, whatever the sides are. The pairs may be an endless stream."""
    if isinstance(pairs, str | bytes) or not isinstance(pairs, Iterable):
        raise _refusal(pairs)
    if hasattr(pairs, "columns"):
        _check_order(pairs.columns)
        pairs = np.asarray(pairs).tolist()
    for pair in pairs:
        if isinstance(pair, _NO_PAIR) or not isinstance(pair, Iterable) or len(sides := tuple(pair)) != 2:
            raise _refusal(pair)
        if hasattr(pair, "_fields"):
            _check_order(pair._fields)
        yield sides[0], sides[1]


def _refusal(wrong: Any) -> InputError:
    keyed = " Take the two sides out by their keys." if isinstance(wrong, Mapping) else ""
    return InputError(f"{_HOW}: got {wrong!r:.80}.{keyed}")


def _check_order(names: Any) -> None:
    """Refuse two named sides whose names say that the hypothesis comes first."""
    names = [str(name) for name in names]
    if tuple(name.lower() for name in names) in _BACKWARD:
        raise InputError(
            f"the pairs have {names[0]!r} before {names[1]!r}, but the premise comes first. Pass "
            f"frame[{names[::-1]}]; or, to score them in this order, frame.to_numpy()."
        )
