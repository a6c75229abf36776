"""What counts as a user's pair: two sides, the narrower first."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

import numpy as np

from featurealg.algebra.sources import as_pandas
from featurealg.algebra.space import Space
from featurealg.algebra.support import Support
from featurealg.runtime.errors import InputError

#: These can hold two things, but not as a premise and then a hypothesis.
NO_PAIR = (str, bytes, bytearray, Set, Mapping, Support, Space)
#: Numbered names, such as word2 and word1, are left out: that order is how one asks for the converse.
_BACKWARD = [("hypothesis", "premise"), ("hypernym", "hyponym"), ("broader", "narrower"), ("parent", "child")]
HOW = "pairs must be a list of (premise, hypothesis), as in [('dog', 'animal')]"


def iter_sides(pairs: Any, how: str = HOW) -> Iterator[tuple[Any, Any]]:
    """Yield the two sides of each of a user's pairs, whatever the sides are. The pairs may be an endless stream."""
    pairs = as_pandas(pairs)
    if isinstance(pairs, str | bytes) or not isinstance(pairs, Iterable):
        raise refusal(pairs, how)
    if hasattr(pairs, "columns"):
        check_order(pairs.columns)
        pairs = np.asarray(pairs).tolist()
    for pair in pairs:
        if isinstance(pair, NO_PAIR) or not isinstance(pair, Iterable) or len(sides := tuple(pair)) != 2:
            raise refusal(pair, how)
        if hasattr(pair, "_fields"):
            check_order(pair._fields)
        yield sides[0], sides[1]


def refusal(wrong: Any, how: str = HOW) -> InputError:
    keyed = " Take the two sides out by their keys." if isinstance(wrong, Mapping) else ""
    return InputError(f"{how}: got {wrong!r:.80}.{keyed}")


def is_backward(names: Iterable[str]) -> bool:
    """Return whether the names of two sides say that the hypothesis comes first."""
    return tuple(name.lower() for name in names) in _BACKWARD


def check_order(names: Any) -> None:
    """Refuse two named sides whose names say that the hypothesis comes first."""
    names = [str(name) for name in names]
    if is_backward(names):
        raise InputError(
            f"the pairs have {names[0]!r} before {names[1]!r}, but the premise comes first. Pass "
            f"frame[{names[::-1]}]; or, to take them in this order, frame.to_numpy()."
        )
