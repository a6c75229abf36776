"""Handing kernels to numba. Importing this imports numba, so only `Kernel.dispatcher` does.

The cache, the pipelines and the instructions use names that numba does not document, so its version is bounded.
"""

import pickle
import sys
from collections.abc import Callable
from typing import Any

import numba
from numba.core import caching, compiler, serialize
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import intrinsic, overload

from featurealg.runtime import kernel_cache
from featurealg.runtime.forking import guard_forks
from featurealg.runtime.pipelines import DeviceCompiler, KernelCompiler

# Kernels never allocate, so they run without numba's reference counts, whose atomic updates on
# shared arrays would make threads wait for one another.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INLINED = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True, "pipeline_class": DeviceCompiler}


def dispatcher(function: Callable[..., Any], name: str, before_compiling: Callable[[], None]) -> Any:
    """Return a function that loads or compiles a kernel for the types that it is called with."""
    made = numba.njit(pipeline_class=KernelCompiler, **_OPTIONS)(function)
    made._cache = _Cache(name, function.__module__, before_compiling)
    return made


def declare_device(function: Callable[..., Any], body: Callable[..., Any]) -> None:
    overload(function, jit_options=_INLINED, strict=False)(lambda *_, **__: body)


def declare_variants(generic: Any) -> None:
    overload(generic, jit_options=_INLINED, strict=False)(lambda *given: generic.dispatch(given[0].instance_class))


def declare_instruction(function: Any, definition: Callable[..., Any]) -> None:
    made, context = intrinsic(definition), cpu_target.typing_context
    context.refresh()
    function._numba_type_ = context.resolve_value_type(made)


class _Cache(caching.NullCache):  # type: ignore[misc]
    """numba asks this before it compiles a kernel, and tells it afterwards."""

    def __init__(self, name: str, module: str, before_compiling: Callable[[], None]) -> None:
        self._name, self._module, self._before_compiling = name, module, before_compiling

    def load_overload(self, signature: Any, context: Any) -> Any:
        guard_forks()
        if payload := kernel_cache.read(self._name, self._module, _variant(signature, context.codegen())):
            # numba's own cache would first import all that it can compile. Machine code needs only this.
            rtsys.initialize(context)
            return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        self._before_compiling()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Dynamic globals are addresses in this process.
        if kernel_cache.stem(self._name, self._module) and not compiled.library.has_dynamic_globals:
            payload = serialize.dumps(compiled._reduce())
            kernel_cache.write(self._name, self._module, _variant(signature, compiled.codegen), payload)


def _variant(signature: Any, codegen: Any) -> str:
    settings = numba.__version__, numba.config.BOUNDSCHECK, sys.version_info[:2]
    return repr((signature, codegen.magic_tuple(), settings))
