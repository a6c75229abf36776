"""Measures that are written as functions. Each is compiled alone, and the kernels call it by its address.

So one cached kernel serves every user's measure, in scoring, search and the join.
"""

import re
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.types import containers, misc
from numba.extending import intrinsic, is_jitted, overload

from featurealg.runtime.blocks import Array
from featurealg.runtime.errors import InputError
from featurealg.runtime.jit import Kernel


class Row(NamedTuple):
    """One side of a pair, as a compiled measure sees it."""

    shared: Array
    weights: Array
    total: float
    shared_ranks: Array


class UnrankedRow(NamedTuple):
    """The same in memory. A function that compiles for it needs no ranks, whose sorting is then saved."""

    shared: Array
    weights: Array
    total: float
    unused: Array


class Compiled(NamedTuple):
    """A measure's machine code."""

    address: int
    ranked: bool
    owner: Any  # The code lives as long as this does.


_FLOATS = types.Array(types.float64, 1, "C", readonly=True)
_ROW, _UNRANKED = (
    containers.NamedTuple([_FLOATS, _FLOATS, types.float64, _FLOATS], kind) for kind in (Row, UnrankedRow)
)
_OPTIONS = {"nogil": True, "error_model": "numpy"}


def _float_of_truth(x: Any) -> Any:
    # numba lacks float(True), which is how one writes a measure that says yes or no.
    return (lambda x: 1.0 if x else 0.0) if isinstance(x, types.Boolean) else None


overload(float, strict=False)(_float_of_truth)


def compile_built_in(function: Callable[..., Any]) -> Compiled:
    """Compile one of this package's functions, or load it from the cache."""
    compiled = Kernel(function, 0.1).dispatcher()
    return _entry(compiled, _ROW if _names_ranks(function) else _UNRANKED)


def compile_users(function: Callable[..., Any], name: str, options: tuple[Any, ...]) -> Compiled:
    """Compile a user's function for these values of its options, with checks of its indices and of its result."""
    inner = numba.njit(boundscheck=True, **_OPTIONS)(_positional(function))
    row = _typed(inner, name, options)
    not_a_number = (
        f"the measure {name} returned NaN, as 0 / 0 does. Return a number for every pair, also where a side is "
        "empty or the two share no feature."
    )

    def checked(u: Row, v: Row) -> float:
        score = np.float64(inner(u, v, *options))
        if score != score:
            raise InputError(not_a_number)
        return score

    return _entry(numba.njit(**_OPTIONS)(checked), row)


def plain_function(function: Any) -> Any:
    """Return the Python function inside one that numba has wrapped."""
    return function.py_func if is_jitted(function) else function


def _positional(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return the function with its keyword-only options positional, as numba 0.61 would pass them out of order."""
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    return FunctionType(code, function.__globals__, closure=function.__closure__)


def _names_ranks(function: Callable[..., Any]) -> bool:
    return "shared_ranks" in function.__code__.co_names


def _typed(inner: Any, name: str, options: tuple[Any, ...]) -> Any:
    """Compile the function, and return the type of row that it needs."""
    for row in (_ROW,) if _names_ranks(inner.py_func) else (_UNRANKED, _ROW):
        try:
            with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
                inner.compile((row, row, *map(numba.typeof, options)))
            break
        except Exception as error:  # numba's errors for what it does not support have no common root.
            if row is _ROW:
                raise InputError(
                    f"numba cannot compile the measure {name}: {_cause(error)}\n"
                    "Use loops, numbers, math and numpy on each side's .shared, .shared_ranks, .weights and .total, "
                    "and put @numba.njit on functions that it calls. Or leave out @measure: a plain function gets "
                    "two Vectors and may do anything, slowly."
                ) from None
    returned = inner.nopython_signatures[-1].return_type
    if not isinstance(returned, types.Float | types.Integer | types.Boolean):
        nothing = "nothing on some path" if isinstance(returned, misc.Optional) else "nothing"
        what = nothing if isinstance(returned, misc.Optional | misc.NoneType) else returned
        raise InputError(f"the measure {name} must return one number, but it returns {what}. End each path with one.")
    return row


def _cause(error: Exception) -> str:
    """Return the first line of numba's complaint, and the line of the user's code that it points to."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    complaint = re.sub(r" of type (Unranked)?Row\(.*", " of a side of the pair", " ".join(lines[:1]))
    place = re.search(r'File "(.+)", line (\d+)', text)
    return complaint + (f" ({place[1]}, line {place[2]})" if place else "")


def _entry(compiled: Any, row: Any) -> Compiled:
    compiled.compile(types.float64(row, row))
    result = compiled.overloads[row, row]
    return Compiled(result.library.get_pointer_to_function(result.fndesc.llvm_func_name), row is _ROW, compiled)


def _call(_context: Any, address: Any, u: Any, v: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def array(start: Any, length: Any) -> Any:
            made, item = context.make_array(_FLOATS)(context, builder), context.get_constant(types.intp, 8)
            data = builder.inttoptr(start, context.get_data_type(types.float64).as_pointer())
            context.populate_array(made, data=data, shape=[length], strides=[item], itemsize=item, meminfo=None)
            return made._getvalue()

        def row(side: Any) -> Any:
            shared, ranks, n, weights, length, total = cgutils.unpack_tuple(builder, side)
            fields = [array(shared, n), array(weights, length), total, array(ranks, n)]
            return context.make_tuple(builder, _ROW, fields)

        convention, arguments = context.call_conv, (_ROW, _ROW)
        function = builder.inttoptr(args[0], convention.get_function_type(types.float64, arguments).as_pointer())
        status, score = convention.call_function(builder, function, types.float64, arguments, [*map(row, args[1:])])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return score

    side = containers.Tuple([types.uintp, types.uintp, types.intp, types.uintp, types.intp, types.float64])
    return types.float64(types.int64, side, side), generate


#: Call the measure at an address. A side is (address of shared, of their ranks, n, address of weights, length, total).
call: Callable[[int, tuple[Any, ...], tuple[Any, ...]], float] = intrinsic(_call)
