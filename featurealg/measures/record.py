"""What a measure is. The built-in measures and users' own are one kind of record."""

import functools
import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, overload

import featurealg
from featurealg.measures import factors as f
from featurealg.measures.compiled import Compiled, compile_built_in, compile_users, plain_function
from featurealg.runtime.errors import InputError
from featurealg.runtime.functions import Decorated, name_of, options_of, positional_counts

UNBOUNDED = (-math.inf, math.inf)


class Formula(NamedTuple):
    """How a score is worked out: by one of the kernels' factors, or as the geometric mean of two.

    The factors FUNCTION and COUNTS are the measure's compiled function. With no factor, Python calls it on Vectors.
    """

    factors: tuple[int, ...]
    built_in: bool = False


class Measure(Decorated):
    """A way to score u ⊢ v. Higher is always more entailing. Make one with `@measure`.

    Call it as you would `score`, or give it wherever a measure's name is taken.

    Attributes
    ----------
    name, definition : str
    range : tuple of float
        The least and the greatest score.
    """

    def __init__(
        self,
        name: str | None,
        definition: str,
        formula: Formula,
        range: tuple[float, float],
        function: Any = None,
        options: Mapping[str, Any] | None = None,
        depends_on_scale: bool = True,
    ) -> None:
        super().__init__(function, name)
        self._definition, self._formula, self._range = definition, formula, range
        self._options, self._depends_on_scale = dict(options or {}), depends_on_scale
        self._compiled: dict[str, Compiled] = {}

    @property
    def definition(self) -> str:
        return self._definition

    @property
    def range(self) -> tuple[float, float]:
        return self._range

    @property
    def options(self) -> dict[str, Any]:
        """The measure's options, with their defaults."""
        return dict(self._options)

    @property
    def depends_on_scale(self) -> bool:
        """Whether rescaling one side, as `normalize` does, can change the score. It is assumed of users' measures."""
        return self._depends_on_scale

    def _in_python(self, options: Mapping[str, Any]) -> Callable[..., Any]:
        return functools.partial(self._function, **options)

    def _machine_code(self, options: Mapping[str, Any]) -> Compiled:
        values = tuple(options.values())
        if (key := repr(values)) not in self._compiled:
            for option, value in options.items():
                if not isinstance(value, numbers.Real | str | None):
                    raise InputError(f"the option {option} of a compiled measure must be a number; got {value!r}.")
            built_in = self._formula.built_in
            code = compile_built_in(self._function) if built_in else compile_users(self._function, self.name, values)
            self._compiled.setdefault(key, code)
        return self._compiled[key]

    def __call__(self, u: Any, v: Any, **options: Any) -> Any:
        return featurealg.score(u, v, self, **options)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_compiled": {}}

    def __reduce_ex__(self, protocol: Any) -> str | tuple[Any, ...]:
        return (_built_in_named, (self.name,)) if self._formula.built_in else super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"<Measure {self.name}{': ' * bool(self.definition)}{self.definition}>"


def _built_in_named(name: str) -> Measure:
    return featurealg.MEASURES[name]


@overload
def measure(function: Callable[..., Any], /, *, name: str | None = None, range: Any = UNBOUNDED) -> Measure: ...
@overload
def measure(*, name: str | None = None, range: Any = UNBOUNDED) -> Callable[[Callable[..., Any]], Measure]: ...
def measure(function: Callable[..., Any] | None = None, /, *, name: str | None = None, range: Any = UNBOUNDED) -> Any:
    """Compile a function of a premise and a hypothesis into a `Measure`, with numba.

    Each side has these, all read-only:

    - `shared`: its weights on the features that both sides have, aligned with the other side's;
    - `shared_ranks`: the ranks of those in its whole row, where 1 is heaviest and ties take their mean;
    - `weights`: all of its non-zero weights, and `total`: their sum.

    Further parameters need defaults, and are the measure's options. The function must return a number for every
    pair, empty ones too; as in numpy, x / 0 is infinite. Global values are read once, when it is compiled.

    Parameters
    ----------
    name : str, optional
        By default, the function's.
    range : (float, float), optional
        The least and the greatest score. Graphs leave out edges at the least, and the laws check both.

    Examples
    --------
    >>> @measure
    ... def dice(u, v):
    ...     return 2 * len(u.shared) / max(1, len(u.weights) + len(v.weights))
    >>> dice([3, 1, 0], [1, 0, 1])
    0.5
    """
    if function is None:
        return functools.partial(measure, name=name, range=range)
    function = plain_function(function)
    if not inspect.isfunction(function):
        raise InputError(f"@measure compiles a function made by def or lambda; got {function!r}.")
    ends = tuple(range) if isinstance(range, tuple | list) else ()
    if not (len(ends) == 2 and all(isinstance(end, numbers.Real) for end in ends) and ends[0] < ends[1]):
        raise InputError(f"range must be the least and the greatest score, as in (0, 1); got {range!r}.")
    made = of_function(function, Formula((f.FUNCTION,)), name, (float(ends[0]), float(ends[1])))
    made._machine_code(made.options)
    return made


def of_function(
    function: Callable[..., Any], formula: Formula, name: str | None = None, range: tuple[float, float] = UNBOUNDED
) -> Measure:
    """Return the record of a function. The first line of its docstring is the definition."""
    counts = positional_counts(function, "a measure")
    if not counts.start <= 2 < counts.stop:
        raise InputError(
            f"the measure {name or name_of(function)} must take a premise and a hypothesis, as in f(u, v). "
            "Give any further parameter a default."
        )
    definition = (inspect.getdoc(function) or "").partition("\n")[0] if inspect.isfunction(function) else ""
    return Measure(name, definition, formula, range, function, options_of(function, 2), f.COUNTS not in formula.factors)
