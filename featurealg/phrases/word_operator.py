"""Operators that must know the words of a phrase, and not just their vectors."""

from collections.abc import Callable, Iterable
from typing import Any

from featurealg.algebra.operators import Operator
from featurealg.algebra.vector import Vector, as_vector
from featurealg.runtime.functions import call_users, name_of


class WordOperator(Operator):
    """An operator that is called on a list of words."""

    _takes_words = True

    def __init__(self, function: Callable[[list[str]], Any]) -> None:
        self._function, self._name = function, name_of(function)

    @property
    def pattern(self) -> str | None:
        return getattr(self._function, "pattern", None)

    @property
    def arity(self) -> int | None:
        return None

    @property
    def options(self) -> dict[str, Any]:
        return {}

    def __call__(self, words: Iterable[str]) -> Vector:
        return as_vector(call_users(f"the operator {self.name}", self._function, words))
