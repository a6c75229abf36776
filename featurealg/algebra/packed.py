"""Labels that stay in the bytes that they were stored as, so that opening a file does not decode millions."""

from typing import Any

import numpy as np

from featurealg.algebra.labels import Labels, Names
from featurealg.runtime.blocks import Array
from featurealg.runtime.lazy import lazy

_MARK = b"\xff"  # It comes before and after each label, and is in no UTF-8 text.
#: Searching the bytes this many times costs less than making a dict.
_SEARCHES = 64


def packed(labels: Labels) -> tuple[Array, Array]:
    """Return labels as bytes, and the positions of the marks between them."""
    text = np.frombuffer(_MARK.join([b"", *map(_encoded, labels), b""]), np.uint8)
    return text, np.flatnonzero(text == _MARK[0])


def _encoded(label: str) -> bytes:
    return label.encode(errors="surrogatepass")


class PackedNames(Names):
    """The labels that `packed` was given."""

    def __init__(self, text: Array, marks: Array) -> None:
        Labels.__init__(self, len(marks) - 1)
        self._text, self._marks = text.tobytes(), marks
        self._found: dict[str, int | None] = {}

    @lazy
    def _names(self) -> tuple[str, ...]:
        return tuple(label.decode(errors="surrogatepass") for label in self._text.split(_MARK)[1:-1])

    def find(self, label: str) -> int | None:
        if len(self._found) >= _SEARCHES or not isinstance(label, str):
            return super().find(label)
        if label not in self._found:
            at = self._text.find(_MARK + _encoded(label) + _MARK)
            self._found[label] = None if at < 0 else int(np.searchsorted(self._marks, at))
        return self._found[label]

    def _at(self, position: int) -> str:
        return self._text[self._marks[position] + 1 : self._marks[position + 1]].decode(errors="surrogatepass")

    def __reduce__(self) -> tuple[Any, ...]:
        return Names, (self._names,)
