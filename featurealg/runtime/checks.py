"""Checks of plain arguments, with messages that say what to do."""

import difflib
import importlib
import numbers
from collections.abc import Collection, Iterable
from typing import Any

from featurealg.runtime.errors import InputError, MissingDependencyError


def did_you_mean(given: object, known: Iterable[str]) -> str:
    """Return a sentence that offers near spellings, or "" if there are none."""
    typed, spellings = str(given).lower(), {word.lower(): word for word in reversed(list(known))}
    # difflib ranks swapped letters poorly, and they are the commonest slip.
    swapped = [word for word in reversed(spellings) if word[:1] == typed[:1] and sorted(word) == sorted(typed)]
    close = sorted(swapped, key=typed.__ne__) + difflib.get_close_matches(typed, spellings, n=3, cutoff=0.7)
    near = [spellings[word] for word in dict.fromkeys(close)][:3]
    return f" Did you mean {' or '.join(map(repr, near))}?" if near else ""


def check_choice(what: str, given: object, choices: Collection[str]) -> None:
    """Raise unless `given` is one of `choices`."""
    if not isinstance(given, str) or given not in choices:
        raise InputError(f"unknown {what} {given!r}.{did_you_mean(given, choices)} Choose from: {', '.join(choices)}.")


def check_integer(name: str, given: object, least: int = 1) -> int:
    """Return `given` as an int, if it is a whole number of at least `least`."""
    if isinstance(given, bool) or not isinstance(given, numbers.Integral) or int(given) < least:
        raise InputError(f"{name} must be a whole number, at least {least}; got {given!r}.")
    return int(given)


def check_number(name: str, given: object, least: float, most: float = float("inf")) -> float:
    """Return `given` as a float, if it is finite and lies from `least` to `most`."""
    value = float(given) if isinstance(given, numbers.Real) else float("nan")
    if not least <= value <= most or abs(value) == float("inf"):
        raise InputError(f"{name} must be a finite number from {least:g} to {most:g}; got {given!r}.")
    return value


def import_extra(module: str, extra: str) -> Any:
    """Import an optional package, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingDependencyError(
            f"this needs {module.partition('.')[0]}, which is not installed. "
            f'In the featurealg checkout, run: pip install ".[{extra}]"'
        ) from error
