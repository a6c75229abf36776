"""Kernels: loops on raw arrays, which numba compiles once that is worth the wait.

Importing numba takes longer than most small jobs, and compiling far longer, so nothing here imports it. A caller
asks `Kernel.pays`, and until then does the work another way that gives the same bits.
"""

import contextlib
import functools
import logging
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, Generic, ParamSpec, TypeVar, cast, overload

import numpy as np

from featurealg.runtime import kernel_cache
from featurealg.runtime.checks import check_choice
from featurealg.runtime.forking import forks_held_off

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_POLICIES = ("auto", "always", "never")
_policies: list[str] = []
# Rough CPU seconds. Only their ratios matter, so they hold on any machine.
_IMPORT_SECONDS, _FIRST_COMPILE_SECONDS, _LOAD_SECONDS, _STEP_SECONDS = 0.4, 0.8, 0.02, 1e-6
#: The share of a compile that is charged to this process. Later ones find the result on disk.
_CHARGED = 0.5
#: What numba has yet to be told of: the name of a function in `compiler`, and its arguments.
_undeclared: list[tuple[str, tuple[Any, ...]]] = []
_NOTICE = "Compiling, since this job is large. The result is kept; `featurealg compile` does it ahead of time."
_announced = False


@contextlib.contextmanager
def compiling(when: str) -> Iterator[None]:
    """Make `Kernel.pays` say yes "always" or "never", on every thread, whatever FEATUREALG_COMPILE says."""
    check_choice("time to compile", when, _POLICIES)
    _policies.append(when)
    try:
        yield
    finally:
        _policies.pop()


def _announce(name: str) -> None:
    """Log each compile, and tell a person at a terminal or in a notebook of the first, unless they asked for it."""
    global _announced
    logging.getLogger("featurealg.compiling").info("compiling %s", name)
    with contextlib.suppress(AttributeError, OSError, ValueError):  # There may be no standard error.
        if not (_announced or _policies[-1:] == ["always"]) and (sys.stderr.isatty() or "ipykernel" in sys.modules):
            _announced = True
            print(_NOTICE, file=sys.stderr, flush=True)


def _policy() -> str:
    if _policies:
        return _policies[-1]
    disabled = os.environ.get("NUMBA_DISABLE_JIT") not in (None, "", "0")
    policy = os.environ.get("FEATUREALG_COMPILE") or ("never" if disabled else "auto")
    check_choice("value of FEATUREALG_COMPILE", policy, _POLICIES)
    return policy


class Kernel(Generic[Arguments, Result]):
    """A function that is compiled at its first call. It releases the GIL and cannot allocate."""

    def __init__(self, function: Callable[Arguments, Result], seconds: float) -> None:
        functools.update_wrapper(self, function)
        self.function, self.name = function, f"{function.__module__}.{function.__qualname__}"
        self._seconds, self._spent = seconds, 0.0
        self._dispatcher: Any = None
        self._stored: bool | None = None

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return cast(Result, (self._dispatcher or self.dispatcher())(*args, **kwargs))

    def dispatcher(self) -> Any:
        """Return numba's form of the function."""
        if self._dispatcher is None:
            with forks_held_off():
                from featurealg.runtime import compiler

                # Of two threads' the first is kept, since machine code lives only as long as its dispatcher.
                made = compiler.dispatcher(self.function, self.name, self._before_compiling)
                self._dispatcher = vars(self).setdefault("_first_made", made)
        return self._dispatcher

    def _before_compiling(self) -> None:
        from featurealg.runtime import compiler

        _announce(self.name)
        while _undeclared:
            how, arguments = _undeclared.pop()
            getattr(compiler, how)(*arguments)

    def pays(self, seconds: float, *others: "Kernel[..., Any]") -> bool:
        """Say whether to use this kernel, and `others` with it, for a job that takes `seconds` without them.

        Jobs add up, and the answer turns to yes when they have cost as much as getting the machine code would. So
        one small job never waits for it, and a loop of small jobs loses no more than that wait.
        """
        needed: tuple[Kernel[..., Any], ...] = (self, *others)
        lacking = [each for each in needed if each._dispatcher is None]
        if not (lacking or _policies):
            return True
        if (policy := _policy()) != "auto":
            return policy == "always"
        whole = sum(each._seconds for each in lacking)
        for each in lacking:
            each._spent += seconds * each._seconds / whole
        spent = sum(each._spent for each in lacking)
        price = _LOAD_SECONDS * len(lacking) + _IMPORT_SECONDS * ("numba" not in sys.modules)
        if spent < price:  # Without a look at the disk.
            return False
        if to_compile := sum(each._seconds for each in lacking if not each._is_stored()):
            price += _CHARGED * (to_compile + _FIRST_COMPILE_SECONDS * ("numba.np.arraymath" not in sys.modules))
        return spent >= price

    def for_steps(self, steps: float) -> Callable[Arguments, Result]:
        """Return the kernel if it pays for a job of so many turns of its inner loop, and else the same in Python."""
        return self if self.pays(_STEP_SECONDS * (steps + 20)) else np.errstate(all="ignore")(self.function)

    def _is_stored(self) -> bool:
        if self._stored is None:
            self._stored = kernel_cache.holds(self.name, self.function.__module__)
        return self._stored

    def __reduce__(self) -> str:
        return self.function.__qualname__


@overload
def kernel(function: Callable[Arguments, Result], /) -> Kernel[Arguments, Result]: ...
@overload
def kernel(*, seconds: float) -> Callable[[Callable[Arguments, Result]], Kernel[Arguments, Result]]: ...
def kernel(function: Any = None, /, *, seconds: float = 0.5) -> Any:
    """Make a `Kernel` of a function that takes about `seconds` to compile."""
    return functools.partial(Kernel, seconds=seconds) if function is None else Kernel(function, seconds)


def device(function: Function) -> Function:
    """Let kernels call a function, and inline it there. To Python it stays what it was."""
    _undeclared.append(("declare_device", (function, function)))
    return function


def compiled_as(twin: Callable[..., Any]) -> Callable[[Function], Function]:
    """Make a device that Python runs as written, and kernels as `twin`, which must give the same bits."""

    def declare(function: Function) -> Function:
        _undeclared.append(("declare_device", (function, twin)))
        return function

    return declare


def by_class(function: Callable[..., Result]) -> "functools._SingleDispatchCallable[Result]":
    """Make a `functools.singledispatch` device. A kernel compiles only the variant for its named tuple's class.

    Register the variants in a module that the kernel's imports, so that the cache sees them change.
    """
    generic = functools.singledispatch(function)
    _undeclared.append(("declare_variants", (generic,)))
    return generic


def instruction(definition: Callable[..., Any]) -> Callable[[Function], Function]:
    """Make a device that Python runs as written, and kernels as the LLVM code of a numba intrinsic's `definition`."""

    def declare(function: Function) -> Function:
        _undeclared.append(("declare_instruction", (function, definition)))
        return function

    return declare


def _trailing_zeros(_context: Any, _word: Any) -> Any:
    from numba import types

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.uint64(types.uint64), generate


@instruction(_trailing_zeros)
def trailing_zeros(word: Any) -> Any:
    """Return the position of the lowest set bit of a uint64, or 64."""
    return np.uint64((int(word) & -int(word)).bit_length() - 1 if word else 64)


def _count_ones(_context: Any, _word: Any) -> Any:
    from numba import types

    return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@instruction(_count_ones)
def count_ones(word: Any) -> int:
    """Return the number of set bits of a uint64."""
    return int(word).bit_count()


def _prefetch(_context: Any, array: Any, _position: Any) -> Any:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        int32 = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(call, [address, int32(0), int32(3), int32(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


@instruction(_prefetch)
def prefetch(array: Any, position: Any) -> None:
    """Start loading `array.flat[position]` into the cache. A position past the end is harmless."""
