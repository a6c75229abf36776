"""Users' pairs, as numbers of their distinct texts."""

import itertools
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.sides import HOW, NO_PAIR, check_order, refusal
from featurealg.algebra.sources import as_pandas
from featurealg.algebra.space import Space
from featurealg.algebra.support import check_positions
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError


class Pairs(NamedTuple):
    """Pairs as positions in a list of distinct texts or, if that is None, as rows of the space."""

    texts: list[str | int] | None
    left: Array
    right: Array


def number_pairs(space: Space, pairs: Any) -> Pairs:
    """Check a user's pairs, and number their distinct texts."""
    if isinstance(pairs, Pairs):
        return pairs
    pairs = as_pandas(pairs)
    if hasattr(pairs, "__array__"):
        check_order(getattr(pairs, "columns", ()))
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
        if not set(map(len, pairs)) <= {2} or any(issubclass(kind, NO_PAIR) for kind in kinds):
            raise refusal(next(pair for pair in pairs if isinstance(pair, NO_PAIR) or len(pair) != 2))
        sides = np.fromiter(map(numbers.__getitem__, itertools.chain.from_iterable(pairs)), np.int64)
    except TypeError as error:
        raise InputError(f"{HOW}: {error}.") from None
    for kind in kinds:
        check_order(getattr(kind, "_fields", ()))
    for kind in set(map(type, numbers)):
        if kind is bool or not issubclass(kind, str | int | np.integer):
            wrong = next(text for text in numbers if type(text) is kind)
            raise InputError(f"each side of a pair is a string or a number of a row; got {wrong!r:.80}.")
    return Pairs(list(numbers), sides[::2].copy(), sides[1::2].copy())
