"""numba's compiler, less the work that kernels do not need, which is about a third of its time.

By default every function is optimized and made into machine code by itself, and then again within each caller, and a
kernel once more within the wrapper that Python calls. Here that happens once, when the kernel is whole.
"""

import copy
import gc
from typing import Any

from numba.core import codegen, compiler


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.blocks and function.name.startswith("_ZN7cpython"):  # The wrapper, which only unpacks.
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        # numba would first run passes that serve to prune reference counts, and kernels have none.
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _DeviceLibrary(_KernelLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        # Collecting takes a tenth of the time, and frees little. No fork sees it off: forks wait for the compiler.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class DeviceCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx = copy.copy(self.state.targetctx)
        self.state.library = _DeviceLibrary(context.codegen(), function.__qualname__)
        context.get_executable = _never_called
        return super().compile_extra(function)


def _never_called(library: Any, *_: Any) -> Any:
    """Stand in for a device's entry from Python. numba files the device under it, and wants a new built-in method."""
    library._ensure_finalized()
    return [].copy
