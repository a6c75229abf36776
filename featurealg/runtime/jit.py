"""How kernels are compiled, and the few machine instructions that numba does not offer."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from featurealg.runtime.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so they run without numba's reference counts, whose atomic updates on
# shared arrays would make threads wait for one another.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def keep_on_disk(compiled: Any) -> None:
    """Cache what a numba function of this package compiles, if the install or the home folder can hold it."""
    with contextlib.suppress(RuntimeError):
        compiled._cache = KernelCache(compiled.py_func)


def _compile(function: Function, **options: bool) -> Function:
    compiled = numba.njit(**_OPTIONS, **options)(function)
    if not numba.config.DISABLE_JIT:
        keep_on_disk(compiled)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile a function on raw arrays that Python calls. It releases the GIL and cannot allocate."""
    return _compile(function)


def device(function: Function) -> Function:
    """Compile a function that only kernels may call, and inline it there."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def _trailing_zeros(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.uint64(types.uint64), generate


def _count_ones(_context: Any, _word: Any) -> Any:
    return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


def _prefetch(_context: Any, array: Any, _position: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        int32 = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        instruction = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(instruction, [address, int32(0), int32(3), int32(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


#: The position of the lowest set bit of a uint64, or 64.
trailing_zeros: Callable[[Any], Any] = intrinsic(_trailing_zeros)
#: The number of set bits of a uint64.
count_ones: Callable[[Any], int] = intrinsic(_count_ones)
#: Start loading `array.flat[position]` into the cache. A position past the end is harmless.
prefetch: Callable[[Any, Any], None] = intrinsic(_prefetch)
