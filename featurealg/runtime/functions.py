"""Reading users' functions, and the base of the records that wrap them."""

import functools
import inspect
import math
import pickle
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple, NoReturn, Self, TypeVar

from featurealg.runtime.checks import did_you_mean
from featurealg.runtime.errors import InputError

Record = TypeVar("Record")
_LONGEST_SHOWN = 40
_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


class Counts(NamedTuple):
    """The numbers of positional arguments that a function takes, from `start` to before `stop`."""

    start: int
    stop: float


class Decorated:
    """A named record that stands in a function's place."""

    def __init__(self, function: Callable[..., Any], name: str | None) -> None:
        if name is not None and not (isinstance(name, str) and name):
            raise InputError(f"a name must be a string; got {name!r}.")
        self._function, self._name = function, name or name_of(function)
        self._base_name = self._name
        self._settings: dict[str, Any] = {}

    @property
    def name(self) -> str:
        return self._name

    def _renamed(self, made: Self, settings: Mapping[str, Any]) -> Self:
        """Return a copy of this record, under a name that shows the options set on either."""
        made._settings = {**self._settings, **settings}
        shown = ", ".join(f"{option}={_shown(value)}" for option, value in made._settings.items())
        made._name = f"{self._base_name}({shown})"
        return made

    @staticmethod
    def _check_known(what: str, given: Iterable[str], known: Collection[str]) -> None:
        for option in given:
            if option not in known:
                takes = f"It takes: {', '.join(known)}." if known else "It takes none; leave the option out."
                raise InputError(f"{what} has no option {option!r}.{did_you_mean(option, known)} {takes}")

    def __getstate__(self) -> dict[str, Any]:
        # pickle looks a function up by its name, which this record has taken.
        import cloudpickle

        return {**vars(self), "_function": cloudpickle.dumps(self._function)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _function=pickle.loads(state["_function"]))


class Table(dict[str, Record]):
    """Records by name. It is read-only, and unlike a mapping proxy it can be pickled."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("this table is read-only. Pass your own measure or operator itself, in place of a name.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


def _shown(value: Any) -> str:
    """Return an option's value as a name shows it. One too long for that is told from others by a checksum."""
    value = value.tolist() if hasattr(value, "tolist") else value
    text = name_of(value) if callable(value) else repr(value)
    return text if len(text) <= _LONGEST_SHOWN else f"<{zlib.crc32(text.encode(errors='replace')):08x}>"


def check_option_names(what: str, options: Iterable[str], reserved: Collection[str]) -> None:
    """Raise for an option that could not be set by a keyword, since some call would take that for its own."""
    for option in options:
        if option in reserved:
            raise InputError(
                f"{what} has an option named {option!r}, and so have calls that take it, which would keep the value "
                f"for themselves. Rename it, for example to {option}_."
            )


def call_users(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a user's function. As in a generator, StopIteration becomes an error that no loop takes for its end."""
    try:
        return function(*arguments)
    except StopIteration as error:
        raise RuntimeError(f"{name} raised StopIteration.") from error


def name_of(function: Callable[..., Any]) -> str:
    """Return what to call a function in a table or a message."""
    function = function.func if isinstance(function, functools.partial) else function
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def positional_counts(function: Any, what: str) -> Counts:
    """Return how many positional arguments a function takes. One that does not say is taken to want two."""
    if not callable(function):
        raise InputError(f"{what} is made of a function; got {function!r}.")
    parameters = _parameters(function)
    if parameters is None:
        return Counts(2, 3)
    positional = [parameter for parameter in parameters if parameter.kind in _POSITIONAL]
    unlimited = any(parameter.kind == parameter.VAR_POSITIONAL for parameter in parameters)
    required = sum(parameter.default is parameter.empty for parameter in positional)
    return Counts(required, math.inf if unlimited else len(positional) + 1)


def options_of(function: Callable[..., Any], arguments: int | None) -> dict[str, Any]:
    """Return the parameters that have defaults and are not among the first `arguments`, with those defaults."""
    later = (_parameters(function) or [])[arguments or 0 :]
    named = (inspect.Parameter.KEYWORD_ONLY, *([] if arguments is None else [inspect.Parameter.POSITIONAL_OR_KEYWORD]))
    return {each.name: each.default for each in later if each.kind in named and each.default is not each.empty}


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter] | None:
    try:
        return list(inspect.signature(function).parameters.values())
    except ValueError:  # Some built-in functions do not say.
        return None
