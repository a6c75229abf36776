"""Names of rows and columns. Unnamed and product axes are never spelled out, as they can pass 10^10."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, overload

import numpy as np

from featurealg.runtime.errors import InputError
from featurealg.runtime.lazy import lazy
from featurealg.runtime.limits import MAX_WIDTH, check_limit


class Labels(Sequence[str]):
    """An immutable sequence of unique strings. This base class names position 7 "7"."""

    named = False
    #: Each corrected label's former spelling, by which older copies of this axis know it.
    formerly: Mapping[str, str] | None = None

    def __init__(self, length: int) -> None:
        self._length = length

    def find(self, label: str) -> int | None:
        """Return the position of a label, or None."""
        position = int(label) if label.isdecimal() and len(label) < 20 else self._length
        return position if position < self._length and str(position) == label else None

    def take(self, positions: Iterable[int]) -> "Labels":
        """Return the labels at some positions."""
        return Names(map(str if type(self) is Labels else self._at, positions))

    def _at(self, position: int) -> str:
        return str(position)

    def _same(self, other: "Labels") -> bool:
        return not (self.named or other.named) or all(a == b for a, b in zip(self, other, strict=True))

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, key: int) -> str: ...
    @overload
    def __getitem__(self, key: slice) -> list[str]: ...
    def __getitem__(self, key: int | slice) -> str | list[str]:
        chosen = range(self._length)[key]
        return self._at(chosen) if isinstance(chosen, int) else [self._at(position) for position in chosen]

    def __contains__(self, label: object) -> bool:
        return isinstance(label, str) and self.find(label) is not None

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        position = self.find(value) if isinstance(value, str) else None
        if position is None or position not in range(self._length)[start:stop]:
            raise InputError(f"{value!r} is not among these labels.")
        return position

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence) or isinstance(other, str):
            return NotImplemented
        if len(other) != len(self):
            return False
        return self is other or (self._same(other) if isinstance(other, Labels) else list(self) == list(other))

    def __repr__(self) -> str:
        return repr(self[:]) if len(self) <= 10 else f"{repr(self[:8])[:-1]}, ... {len(self):,} in all]"


class Names(Labels):
    """Labels given one by one."""

    named = True

    def __init__(self, names: Iterable[str]) -> None:
        self._names = tuple(names)
        super().__init__(len(self._names))

    @lazy
    def positions(self) -> dict[str, int]:
        return dict(zip(self._names, range(len(self._names)), strict=True))

    def find(self, label: str) -> int | None:
        return self.positions.get(label)

    def _at(self, position: int) -> str:
        return self._names[position]

    def take(self, positions: Iterable[int]) -> Labels:
        return Names(map(self._names.__getitem__ if type(self) is Names else self._at, positions))

    def _same(self, other: Labels) -> bool:
        return self._names == other._names if isinstance(other, Names) else super()._same(other)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)


class ExtendedNames(Names):
    """Some labels followed by a few more. The first, which may be many, are not copied until all are needed."""

    def __init__(self, first: Labels, more: Iterable[str]) -> None:
        # Flat, so that a long run of unions does not nest.
        self._first, self._more = Names(first) if isinstance(first, ExtendedNames) else first, Names(more)
        self._length = len(first) + len(self._more)

    @lazy
    def _names(self) -> tuple[str, ...]:
        return (*self._first, *self._more)

    def _at(self, position: int) -> str:
        return self._first._at(position) if position < len(self._first) else self._more._at(position - len(self._first))

    def __reduce__(self) -> tuple[Any, ...]:
        return Names, (self._names,)


class ProductLabels(Labels):
    """The columns of a tensor product: the pair (i, j) is column i * len(second) + j, named "i⊗j"."""

    def __init__(self, first: Labels, second: Labels) -> None:
        width = len(first) * len(second)
        check_limit("the width of a tensor product", width, MAX_WIDTH, "Keep fewer contexts or words.")
        super().__init__(width)
        self.first, self.second = first, second
        self.named = first.named or second.named

    def find(self, label: str) -> int | None:
        for cut in (at for at, character in enumerate(label) if character == "⊗"):
            i, j = self.first.find(label[:cut]), self.second.find(label[cut + 1 :])
            if i is not None and j is not None:
                return i * len(self.second) + j
        return None

    def _at(self, position: int) -> str:
        i, j = divmod(position, len(self.second))
        return f"{self.first[i]}⊗{self.second[j]}"

    def factors(self) -> list[Labels]:
        """Return the axes, however the product was bracketed."""
        return [
            axis
            for side in (self.first, self.second)
            for axis in (side.factors() if isinstance(side, ProductLabels) else [side])
        ]

    def _same(self, other: Labels) -> bool:
        return self.factors() == other.factors() if isinstance(other, ProductLabels) else super()._same(other)


def label_of(value: Any) -> str:
    """Return a value of a frame as a label. 1.0 is "1", since pandas turns ids into floats wherever one is missing."""
    if isinstance(value, float | np.floating | Decimal) and math.isfinite(value) and value == int(value):
        return str(int(value))
    return value.decode() if isinstance(value, bytes) else str(value)


def make_labels(given: Iterable[str] | None, length: int, what: str) -> Labels:
    """Check a user's labels for an axis of `length` positions."""
    if given is None:
        return Labels(length)
    if isinstance(given, Labels):
        labels = given
    elif isinstance(given, str | bytes | set | frozenset) or not isinstance(given, Iterable):
        raise InputError(f"{what} must be a list of strings in order, not a {type(given).__name__}.")
    else:
        names = list(given)
        if set(map(type, names)) - {str}:
            for name in names:
                if not isinstance(name, str):
                    raise InputError(f"{what} must be strings, but one is {name!r}. Convert them with str.")
            names = [str(name) for name in names]
        labels = Names(names)
        if len(labels.positions) < len(names):
            name, times = Counter(names).most_common(1)[0]
            raise InputError(
                f"{what} must be unique, but {name!r} is repeated ({times} times). Rename or merge the duplicates."
            )
    if len(labels) != length:
        raise InputError(f"there are {len(labels):,} {what} but the matrix needs {length:,}. Give one for each.")
    return labels


def same_axis(first: Labels, second: Labels) -> bool:
    """Say whether two axes have the same labels in the same order, corrections of spelling aside."""
    if first == second:
        return True
    formerly = first.formerly or second.formerly
    if not formerly or len(first) != len(second):
        return False
    return all(a == b or formerly.get(a) == b or formerly.get(b) == a for a, b in zip(first, second, strict=True))


def shared_features(first: Labels, second: Labels) -> Labels:
    """Return the columns that two operands have in common, or raise if they are of different spaces."""
    if len(first) != len(second):
        raise InputError(
            f"unequal widths: {len(first):,} and {len(second):,}. Both sides must come from one space; "
            "with tensor composition they must also have the same number of words."
        )
    if first.named and second.named and not same_axis(first, second):
        at, (ours, theirs) = next(
            (at, pair) for at, pair in enumerate(zip(first, second, strict=True)) if pair[0] != pair[1]
        )
        raise InputError(
            f"the two sides have different features: column {at} is {ours!r} in one and {theirs!r} in the other. "
            "Take both from one space, or bring them onto the same features with align(a, b)."
        )
    return first if first.named or not second.named else second
