"""Choosing the rows of a table by their values: `where=` and `--where`."""

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from featurealg.algebra.labels import label_of
from featurealg.formats.cells import Coded
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError

#: A mapping from a column to its value or values; or texts such as "aspect=P" and "qualifier!=NOT".
Where: TypeAlias = Mapping[Any, Any] | str | Iterable[str] | None
_SHOWN = 10


@dataclass
class Condition:
    """The values that a column must have, or must not."""

    column: str
    wanted: bool
    values: set[str] = field(default_factory=set)
    _seen: dict[str, None] = field(default_factory=dict)

    def holds(self, cells: Coded) -> Array:
        folded = {value.casefold() for value in self.values}
        near = (label for label in cells.labels if label.casefold() in folded)
        self._seen |= dict.fromkeys(itertools.chain(near, cells.labels[: max(0, _SHOWN - len(self._seen))]))
        return cells.among(self.values) if self.wanted else ~cells.among(self.values)

    def miscased(self) -> bool:
        """Say whether a value was met only in another case. Such a slip would let every row through, or none."""
        return not {value.casefold() for value in self.values - self._seen.keys()}.isdisjoint(
            label.casefold() for label in self._seen
        )

    def __str__(self) -> str:
        values, seen = (", ".join(map(repr, labels)) for labels in (sorted(self.values), list(self._seen)[:_SHOWN]))
        return f"{self.column!r} is {'' if self.wanted else 'not '}{values}; it has values such as {seen}"


def conditions_of(where: Where) -> list[Condition]:
    """Return what must all hold of a row. Several values of one column are alternatives."""
    found: dict[tuple[str, bool], Condition] = {}

    def add(column: str, wanted: bool, values: Iterable[object]) -> None:
        condition = found.setdefault((column, wanted), Condition(column, wanted))
        condition.values |= {"" if value is None else label_of(value) for value in values}

    if isinstance(where, Mapping):
        for column, value in where.items():
            add(str(column), True, value if isinstance(value, Iterable) and not isinstance(value, str) else [value])
    elif where is not None:
        for text in where if isinstance(where, Iterable) and not isinstance(where, str) else [where]:
            if not (parts := isinstance(text, str) and re.fullmatch(r"(?s)([^=]+?)(!=|==?)(.*)", text)):
                raise InputError(f'a condition is "COLUMN=VALUE" or "COLUMN!=VALUE"; got {text!r:.60}.')
            add(parts[1].strip(), parts[2] != "!=", [parts[3].strip()])
    return list(found.values())
