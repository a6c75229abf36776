"""Compiling a user's measure. Importing this imports numba.

It is compiled on a small job too, since numba and Python differ in overflow, in x / 0 and in the order of a sum.
"""

import math
import re
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.extending import is_jitted, overload

from featurealg.measures import calling
from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError
from featurealg.runtime.jit import compiled_as, device
from featurealg.runtime.snapshots import snapshot


class Row(NamedTuple):
    """One side of a pair, as a user's measure sees it."""

    shared: Array
    weights: Array
    total: float
    shared_ranks: Array | None  # A function that compiles with None here needs no ranks, whose sorting is then saved.


_FLOATS = types.Array(types.float64, 1, "C", readonly=True)
_RANKED, _UNRANKED = (types.NamedTuple([_FLOATS, _FLOATS, types.float64, last], Row) for last in (_FLOATS, types.none))
_OPTIONS = {"nogil": True, "error_model": "numpy"}
#: A score may pass an end of its range by this share of it, or of 1, through rounding. It is then that end.
_ROUNDING = 1e-9


def _float_of_truth(x: Any) -> Any:
    # numba lacks float(True), which is how one writes a measure that says yes or no.
    return (lambda x: 1.0 if x else 0.0) if isinstance(x, types.Boolean) else None


overload(float, strict=False)(_float_of_truth)


def as_it_is_now(function: Any) -> Any:
    """Return a copy of a function that keeps today's values of all that it reads, as compiling it would."""

    def keep(value: Any, again: Callable[[Any], Any]) -> Any:
        if isinstance(value, np.ndarray):
            return value.copy()
        if is_jitted(value):  # A helper reads values too, and its indices must be checked as well.
            declared = None if value._can_compile else value.nopython_signatures
            options = {**value.targetoptions, "boundscheck": True}
            return numba.jit(declared, locals=value.locals, **options)(again(value.py_func))
        return value

    return snapshot(function.py_func if is_jitted(function) else function, keep)


def compile_users(
    function: Callable[..., Any], name: str, options: tuple[Any, ...], ends: tuple[float, float], out_of_range: type
) -> calling.Formula:
    """Compile a user's function for these values of its options, with checks of its indices and of its result."""
    inner = numba.njit(boundscheck=True, **_OPTIONS)(_positional(function))
    ranked = _typed(inner, name, options) is _RANKED
    row, (least, most) = Row if ranked else _unranked_row, ends
    low, high = (end + side * _ROUNDING * max(1, abs(end)) for end, side in ((least, -1), (most, 1)))
    not_a_number = (
        f"the measure {name} returned NaN, as 0 / 0 does. Return a number for every pair, also where a side is "
        "empty or the two share no feature."
    )
    too_low, too_high = (
        f"the measure {name} returned a score {where} its declared range, ({least:g}, {most:g}). Widen or leave out "
        "range=, or mend the function."
        for where in ("below", "above")
    )

    # Flat arguments, since numba takes far longer to find the type of a tuple.
    @numba.njit(types.float64(*2 * [_FLOATS, _FLOATS, types.float64, _FLOATS]), **_OPTIONS)  # type: ignore[untyped-decorator]
    def checked(a: Array, b: Array, c: float, d: Array, w: Array, x: Array, y: float, z: Array) -> float:
        score = np.float64(inner(row(a, b, c, d), row(w, x, y, z), *options))
        if math.isnan(score):
            raise InputError(not_a_number)
        if score < low:
            raise out_of_range(too_low)
        if score > high:
            raise out_of_range(too_high)
        return min(most, max(least, score))

    @device
    def users_measure(u: calling.Row, v: calling.Row) -> float:
        return checked(*_shown(u, ranked), *_shown(v, ranked))  # type: ignore[no-any-return]

    return calling.Formula(users_measure, calling.WEIGHTS | calling.RANKS * ranked)


@numba.njit(inline="always")  # type: ignore[untyped-decorator]
def _unranked_row(shared: Array, weights: Array, total: float, _: Array) -> Row:
    return Row(shared, weights, total, None)


@compiled_as(lambda values: values)
def _array(values: Any) -> Array:
    return np.asarray(values)


@device
def _shown(u: calling.Row, ranked: bool) -> tuple[Array, Array, float, Array]:
    """Return the fields of a user's Row."""
    n = len(u.shared)
    ranks, shared, weights = u.scratch[:n], u.scratch[n : 2 * n], u.scratch[2 * n : 2 * n + len(u.weights)]
    for at in range(n * ranked):
        ranks[at] = u.above[at] + (u.tied[at] + 1) / 2
    if not u.norm:
        for at in range(n):
            shared[at] = u.shared[at]
        return _array(shared), _array(u.weights), u.total / u.scale, _array(ranks)
    total = 0.0
    for at in range(len(weights)):
        weights[at] = u.weights[at] * u.scale / u.norm
        total += weights[at]
    for at in range(n):
        shared[at] = weights[u.positions[at]]
    return _array(shared), _array(weights), total, _array(ranks)


def _positional(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the function with its keyword-only options positional, so that numba takes them in the order given."""
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    return FunctionType(code, function.__globals__, closure=function.__closure__)


def _typed(inner: Any, name: str, options: tuple[Any, ...]) -> Any:
    """Compile the function, and return the type of row that it needs."""
    for row in (_RANKED,) if "shared_ranks" in inner.py_func.__code__.co_names else (_UNRANKED, _RANKED):
        try:
            with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
                inner.compile((row, row, *map(numba.typeof, options)))
            break
        except Exception as error:  # numba's errors for what it does not support have no common root.
            if row is _RANKED:
                raise InputError(
                    f"numba cannot compile the measure {name}: {_cause(error)}\n"
                    "Use loops, numbers, math and numpy on each side's .shared, .shared_ranks, .weights and .total, "
                    "and put @numba.njit on functions that it calls. Or leave out @measure: a plain function gets "
                    "two Vectors and may do anything, slowly."
                ) from None
    returned = inner.nopython_signatures[-1].return_type
    if not isinstance(returned, types.Float | types.Integer | types.Boolean):
        nothing = "nothing on some path" if isinstance(returned, types.Optional) else "nothing"
        what = nothing if isinstance(returned, types.Optional | types.NoneType) else returned
        raise InputError(f"the measure {name} must return one number, but it returns {what}. End each path with one.")
    return row


def _cause(error: Exception) -> str:
    """Return the first line of numba's complaint, and the line of the user's code that it points to."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    complaint = re.sub(r" of type Row\(.*", " of a side of the pair", " ".join(lines[:1]))
    place = re.search(r'File "(.+)", line (\d+)', text)
    return complaint + (f" ({place[1]}, line {place[2]})" if place else "")
