"""Ways to compose vectors. The built-in operators and users' own are one kind of record."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, SupportsIndex, overload

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.algebra.elementwise import ELEMENTWISE, check_range, compose_rows
from featurealg.algebra.labels import Labels, ProductLabels
from featurealg.algebra.support import Support, check_product_size
from featurealg.algebra.vector import Vector, as_vector, common_columns, elementwise
from featurealg.runtime.blocks import Array
from featurealg.runtime.checks import check_choice, check_number
from featurealg.runtime.errors import InputError
from featurealg.runtime.functions import (
    Decorated,
    Table,
    call_users,
    check_option_names,
    name_of,
    options_of,
    positional_counts,
)
from featurealg.runtime.snapshots import snapshot

#: Composes the phrases `rows[starts[p]:starts[p + 1]]` of a matrix all at once.
OnRows = Callable[[Matrix, Array, Array], Matrix]


class Operator(Decorated):
    """A way to compose the vectors of a phrase's words. Make one with `@operator`.

    Call it on Vectors, or give it wherever an operator's name is taken. A function of two Vectors is folded from
    the left over longer phrases. `VerbModel` and `LeastSquaresModel` are Operators that are called on words.

    Attributes
    ----------
    name : str
    arity : int or None
        The number of vectors that the function takes; None for any number.
    options : dict
        The function's keyword options, with their present values.
    """

    #: Whether it must know the words, as a verb model does, and not just their vectors.
    _takes_words = False
    _on_rows: OnRows | None = None
    #: Whether rescaling any word only rescales the phrase, so that a long product may be rescaled as it grows.
    _is_product = False
    _built_in = False

    def __init__(self, function: Callable[..., Any], name: str | None = None) -> None:
        counts = positional_counts(function, "an operator")
        if counts.stop <= 1:
            raise InputError(f"the operator {name_of(function)} takes no vectors. Write it as f(u, v) or f(*vectors).")
        super().__init__(function, name)
        self._arity = None if counts.stop == math.inf else int(max(counts.start, min(2, counts.stop - 1)))
        self._fewest = counts.start
        self._options = options_of(function, self._arity)
        check_option_names(f"the operator {self.name}", self._options, ("normalize",))

    @property
    def arity(self) -> int | None:
        return self._arity

    @property
    def options(self) -> dict[str, Any]:
        return dict(self._options)

    def with_options(self, **options: Any) -> "Operator":
        """Return this operator with other values for some of its options.

        Examples
        --------
        >>> OPERATORS["weighted_add"].with_options(alpha=1, beta=2)([1, 0], [1, 1])
        Vector([3.0, 2.0])
        """
        if not options:
            return self
        self._check_known(f"the operator {self.name}", options, self.options)
        return self._renamed(type(self)(functools.partial(self._function, **options), self._base_name), options)

    def __call__(self, *vectors: Any) -> Vector:
        """Compose Vectors or 1-D arrays."""
        words = [as_vector(vector) for vector in vectors]
        if not words:
            raise InputError("there is nothing to compose. Give at least one vector.")
        if self._arity == 2:
            return functools.reduce(self._apply, words)
        if len(words) == self._arity or (self._arity is None and len(words) >= self._fewest):
            return self._apply(*words)
        raise InputError(
            f"the operator {self.name} takes {self._arity or f'at least {self._fewest}'} vectors; got {len(words)}. "
            "Only an operator of two vectors, or of *vectors, composes phrases of any length."
        )

    def _apply(self, *words: Vector) -> Vector:
        result = call_users(f"the operator {self.name}", self._function, *words)
        if isinstance(result, Vector):
            return result
        try:
            vector = Vector(result)
        except InputError as error:
            raise type(error)(
                f"the operator {self.name} must return a Vector, or an array of non-negative weights; "
                f"it returned {type(result).__name__}: {error}"
            ) from None
        if any(word.width != vector.width for word in words):
            return vector
        return Vector._of(vector._columns, vector.weights, *common_columns(words))

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        return (as_operator, (self.name,)) if self._built_in else super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"<Operator {self.name}>"


@overload
def operator(function: Callable[..., Any], /, *, name: str | None = None) -> Operator: ...
@overload
def operator(*, name: str | None = None) -> Callable[[Callable[..., Any]], Operator]: ...
def operator(function: Callable[..., Any] | None = None, /, *, name: str | None = None) -> Any:
    """Make an `Operator` of a function from Vectors to a Vector.

    The function takes two Vectors, and is then folded from the left; or any other fixed number; or `*vectors`.
    Its parameters with defaults are options, which `with_options` sets. A phrase of one word is that word's
    vector, unless the function can take just one. Global names keep the values that they have here.

    Examples
    --------
    >>> @operator
    ... def dilate(u, v):
    ...     return (u @ u) * v + (u @ v) * u
    >>> dilate([1, 0], [1, 1])
    Vector([2.0, 1.0])
    """
    return functools.partial(operator, name=name) if function is None else Operator(snapshot(function), name)


def takes_words(operator: Operator) -> bool:
    """Say whether an operator is called on a list of words, as a verb model is, and not on vectors."""
    return operator._takes_words


def keeps_lone_words(operator: Operator) -> bool:
    """Say whether a phrase of one word is that word's own vector."""
    return operator._built_in or not (operator._takes_words or (operator.arity or operator._fewest) <= 1)


def on_rows(operator: Operator) -> OnRows | None:
    """Return the operator's kernel for many phrases at once, if it has one."""
    return operator._on_rows


def on_vectors(given: Any) -> Operator:
    """Return `as_operator(given)`, if it can do without the words."""
    found = as_operator(given)
    if takes_words(found):
        raise InputError(f"{found!r} composes words, not vectors. Call it on a list of words, or pass it as compose=.")
    return found


def as_operator(given: Any) -> Operator:
    """Return the operator that a name, a function of Vectors or an Operator stands for."""
    if isinstance(given, Operator):
        return given
    if callable(given):
        return Operator(given)
    check_choice("composition", given, OPERATORS)
    return OPERATORS[given]


def _built_in(name: str, function: Callable[..., Vector], *, is_product: bool = False) -> tuple[str, Operator]:
    made = Operator(function, name)
    made._built_in, made._is_product = True, is_product
    made._on_rows = functools.partial(compose_rows, how=name) if name in ELEMENTWISE else None
    return name, made


def _tensor(*words: Vector) -> Vector:
    features: Labels = functools.reduce(ProductLabels, [word._features for word in words])
    size = math.prod(len(word.weights) for word in words)
    check_product_size(size)
    if size == 0:  # The other factors could still be too large to multiply out.
        return Vector._of(np.empty(0, np.int64), np.empty(0), features)
    if len(words) == 1:
        return words[0]
    with np.errstate(all="ignore"):
        weights = functools.reduce(np.multiply.outer, [word.weights for word in words]).ravel()
    check_range(weights, "a tensor product")
    return Vector._of(functools.reduce(Support.product, [word.support for word in words]).columns, weights, features)


def _weighted_add(u: Vector, v: Vector, *, alpha: float = 0.4, beta: float = 0.6) -> Vector:
    """αu + βv (Mitchell and Lapata 2010). By default the later word, in English the head, weighs more."""
    return check_number("alpha", alpha, 0) * u + check_number("beta", beta, 0) * v


def _dilation(u: Vector, v: Vector, *, stretch: float = 2.0) -> Vector:
    """⟨u, u⟩v + (λ − 1)⟨u, v⟩u, which stretches v by λ along u (Mitchell and Lapata 2010)."""
    along = (check_number("stretch", stretch, 1) - 1) * (u @ v)
    return (u @ u) * v + along * u


#: Every built-in operator on vectors, by name.
OPERATORS: Mapping[str, Operator] = Table(
    [
        _built_in("add", lambda *words: elementwise(words, "add")),
        _built_in("multiply", lambda *words: elementwise(words, "multiply"), is_product=True),
        _built_in("min", lambda *words: elementwise(words, "min")),
        _built_in("max", lambda *words: elementwise(words, "max")),
        _built_in("tensor", _tensor, is_product=True),
        _built_in("weighted_add", _weighted_add),
        _built_in("dilation", _dilation),
    ]
)
