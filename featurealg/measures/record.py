"""What a measure is. The built-in measures and users' own are one kind of record."""

import copy
import functools
import inspect
import math
import numbers
from collections.abc import Callable, Mapping
from typing import Any, overload

import featurealg
from featurealg.measures.bounds import Bound
from featurealg.measures.calling import WEIGHTS, Formula
from featurealg.runtime.checks import check_integer, check_number
from featurealg.runtime.errors import InputError
from featurealg.runtime.forking import forks_held_off
from featurealg.runtime.functions import Decorated, check_option_names, options_of, positional_counts

UNBOUNDED = (-math.inf, math.inf)
#: The optional parameters of the calls that pass their other keywords on to a measure.
RESERVED = frozenset(
    {"normalize", "threads", "progress", "client", "compose", "unknown"}
    | {"k", "threshold", "candidates", "skip_frequent", "words", "once", "evidence"}
    | {"bootstrap", "fold", "labels", "leave_out", "protocol", "reverse", "scorers", "seed"}
)


class OutOfRangeError(InputError):
    """A user's measure gave a score outside the range that it declares."""


class Measure(Decorated):
    """A way to score u ⊢ v. Higher is always more entailing. Make one with `@measure`.

    Call it as you would `score`, or give it wherever a measure's name is taken.

    Attributes
    ----------
    name, definition : str
    range : tuple of float
        The least and the greatest score.
    """

    #: For a built-in measure, the one formula that serves every value of its options.
    _built_in: Formula | None = None
    #: What lets search and the join skip rows.
    _bounds: tuple[Bound, ...] = ()
    #: Whether it is a plain function, which Python calls on two Vectors.
    _plain = False
    _depends_on_scale = True

    def __init__(
        self,
        function: Callable[..., Any],
        name: str | None = None,
        range: tuple[float, float] = UNBOUNDED,
        symmetric: bool = False,
    ) -> None:
        counts = positional_counts(function, "a measure")
        super().__init__(function, name)
        if not counts.start <= 2 < counts.stop:
            raise InputError(
                f"the measure {self.name} must take a premise and a hypothesis, as in f(u, v). "
                "Give any further parameter a default."
            )
        self._options, self._range, self._symmetric = options_of(function, 2), range, symmetric
        check_option_names(f"the measure {self.name}", self._options, RESERVED)
        self._compiled: dict[str, Formula] = {}

    @property
    def definition(self) -> str:
        """The first line of the function's docstring."""
        return (inspect.getdoc(self._function) or "").partition("\n")[0] if inspect.isfunction(self._function) else ""

    @property
    def range(self) -> tuple[float, float]:
        return self._range

    @property
    def options(self) -> dict[str, Any]:
        """The measure's options, with their present values."""
        return dict(self._options)

    @property
    def depends_on_scale(self) -> bool:
        """Whether rescaling one side, as `normalize` does, can change the score. It is assumed of users' measures."""
        return self._depends_on_scale

    @property
    def symmetric(self) -> bool:
        """Whether swapping the sides is known never to change the score."""
        return self._symmetric

    def with_options(self, **options: Any) -> "Measure":
        """Return this measure with other values for some of its options, and a name that shows them.

        Examples
        --------
        >>> featurealg.MEASURES["neg_skew"].with_options(alpha=0.9).name
        'neg_skew(alpha=0.9)'
        """
        if not options:
            return self
        made = object.__new__(type(self))
        vars(made).update(vars(self), _options=self._checked(copy.deepcopy(options)))
        return self._renamed(made, {option: made._options[option] for option in options})

    def _built_in_name(self) -> str:
        """Return a built-in measure's name in `MEASURES`, whatever its options, and "" for a user's."""
        return self._base_name if self._built_in else ""

    def _with_values(self, options: Mapping[str, Any]) -> Callable[..., Any]:
        return functools.partial(self._function, **options)

    def _checked(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Return all of the options, with these values for some."""
        self._check_known(f"the measure {self.name}", options, self._options)
        chosen = {**self._options, **options}
        if self._built_in:
            if chosen.get("smoothing", 0) != 0:
                check_number("smoothing, unless it is 0,", chosen["smoothing"], 1e-100, 1)
            if "alpha" in chosen:
                check_number("alpha", chosen["alpha"], 1e-100, 1)
            if "top" in chosen:
                check_integer("top", chosen["top"])
        elif not self._plain:
            for option, value in chosen.items():
                if not isinstance(value, numbers.Real | str | None):
                    raise InputError(f"the option {option} of a compiled measure must be a number; got {value!r}.")
        return chosen

    def _formula(self, options: Mapping[str, Any]) -> Formula | None:
        """Return the formula for checked options. A plain function has none."""
        if self._built_in or self._plain:
            return self._built_in
        values = tuple(options.values())
        if (key := repr(values)) not in self._compiled:
            with forks_held_off():
                from featurealg.measures.own import compile_users

                made = compile_users(self._function, self._base_name, values, self._range, OutOfRangeError)
            self._compiled.setdefault(key, made)
        return self._compiled[key]

    def __call__(self, u: Any, v: Any, **options: Any) -> Any:
        return featurealg.score(u, v, self, **options)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_compiled": {}}

    def __reduce_ex__(self, protocol: Any) -> str | tuple[Any, ...]:
        if self._built_in:
            return _built_in_named, (self._base_name, self._settings)
        return super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"<Measure {self.name}{': ' * bool(self.definition)}{self.definition}>"


def _built_in_named(name: str, settings: Mapping[str, Any]) -> Measure:
    return featurealg.MEASURES[name].with_options(**settings)


def built_in_measure(
    function: Callable[..., float],
    bounds: tuple[Bound, ...],
    *,
    reads: int = WEIGHTS,
    range: tuple[float, float] = (0.0, 1.0),
    depends_on_scale: bool = False,
    symmetric: bool = False,
    options: Mapping[str, Any] | None = None,
) -> Measure:
    """Return the record of a device of two `calling.Row`s, and of at most one option, which is a number.

    `reads` is what it needs of the shared features. `options` are further ones, which only `RowCache` reads.
    """
    made = Measure(function, None, range, symmetric)
    made._built_in = Formula(function, reads, *made.options)
    made._bounds, made._depends_on_scale = bounds, depends_on_scale
    made._options.update(options or {})
    return made


def plain_measure(function: Callable[..., Any]) -> Measure:
    """Return the record of a function of two Vectors."""
    made = Measure(function)
    made._plain = True
    return made


@overload
def measure(
    function: Callable[..., Any], /, *, name: str | None = None, range: Any = UNBOUNDED, symmetric: bool = False
) -> Measure: ...
@overload
def measure(
    *, name: str | None = None, range: Any = UNBOUNDED, symmetric: bool = False
) -> Callable[[Callable[..., Any]], Measure]: ...
def measure(
    function: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    range: Any = UNBOUNDED,
    symmetric: bool = False,
) -> Any:
    """Compile a function of a premise and a hypothesis into a `Measure`, with numba.

    Each side has these, all read-only:

    - `shared`: its weights on the features that both sides have, aligned with the other side's;
    - `shared_ranks`: the ranks of those in its whole row, where 1 is heaviest and ties take their mean;
    - `weights`: all of its non-zero weights, and `total`: their sum.

    Further parameters need defaults, and are the measure's options. The function must return a number for every
    pair, empty ones too; as in numpy, x / 0 is infinite. Global values are read once, here.

    Parameters
    ----------
    name : str, optional
        By default, the function's.
    range : (float, float), optional
        The least and the greatest score. Graphs leave out edges at the least, and a score outside is an error.
    symmetric : bool
        A promise that swapping the sides never changes the score.

    Examples
    --------
    >>> @measure
    ... def dice(u, v):
    ...     return 2 * len(u.shared) / max(1, len(u.weights) + len(v.weights))
    >>> dice([3, 1, 0], [1, 0, 1])
    0.5
    """
    if function is None:
        return functools.partial(measure, name=name, range=range, symmetric=symmetric)
    if not inspect.isfunction(getattr(function, "py_func", function)):
        raise InputError(f"@measure compiles a function made by def or lambda; got {function!r}.")
    ends = tuple(range) if isinstance(range, tuple | list) else ()
    if not (len(ends) == 2 and all(isinstance(end, numbers.Real) for end in ends) and ends[0] < ends[1]):
        raise InputError(f"range must be the least and the greatest score, as in (0, 1); got {range!r}.")
    with forks_held_off():
        from featurealg.measures.own import as_it_is_now

        function = as_it_is_now(function)
    made = Measure(function, name, (float(ends[0]), float(ends[1])), bool(symmetric))
    made._formula(made._checked({}))
    return made
