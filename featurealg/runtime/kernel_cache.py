"""Compiled kernels on disk. A stale, damaged or unwritable file costs a compile, and nothing else.

numba's own cache watches only the kernel's file, though helpers from other files are compiled into the kernel,
and it trusts whatever it reads.
"""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize
from numba.core.runtime import rtsys

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (featurealg[\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_DIGEST_BYTES = hashlib.sha256().digest_size


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """One file for each signature, with no index for two processes to race over."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._module = function.__module__
        self._stem = f"{function.__module__.rpartition('.')[2]}.{function.__qualname__}"

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = hashlib.sha256(repr((signature, codegen.magic_tuple(), sys.version_info[:2])).encode())
        return Path(self.cache_path, f"{self._stem}-{key.hexdigest()[:16]}.nbc")

    def _seal(self, payload: bytes) -> bytes:
        """Return a digest that matches only if the sources, numba and the stored bytes are all unchanged."""
        return hashlib.sha256(source_digest(self._module) + numba.__version__.encode() + payload).digest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all that it can compile, a third of a command's time. Machine code needs only this.
        rtsys.initialize(context)
        with contextlib.suppress(OSError):
            stored = self._path(signature, context.codegen()).read_bytes()
            if stored[:_DIGEST_BYTES] == self._seal(stored[_DIGEST_BYTES:]):
                return self._impl.rebuild(context, pickle.loads(stored[_DIGEST_BYTES:]))
        logging.getLogger("featurealg.compiling").info("compiling %s", self._stem)
        return None

    def _save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._impl.check_cachable(compiled):
            return
        payload = serialize.dumps(self._impl.reduce(compiled))
        with contextlib.suppress(OSError), tempfile.TemporaryDirectory(dir=self.cache_path) as scratch:
            Path(scratch, "kernel").write_bytes(self._seal(payload) + payload)
            os.replace(Path(scratch, "kernel"), self._path(signature, compiled.codegen))


@functools.cache
def source_digest(module: str) -> bytes:
    """Return a digest of a module's source, and of all of the package that it imports, however indirectly."""
    digests: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in digests:
            digests[name], imported = _read(name)
            waiting += imported
    return hashlib.sha256(b"".join(sorted(digests.values()))).digest()


@functools.cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """Return the digest of one module, and the modules that it imports at its top."""
    source = _ROOT.joinpath(*module.split(".")).with_suffix(".py").read_bytes()
    imported = []
    for origin, names in _IMPORT.findall(source):
        if _ROOT.joinpath(*origin.decode().split(".")).is_dir():
            named = (f"{origin.decode()}.{name}" for name in re.findall(r"\w+", names.decode()))
            imported += [name for name in named if name in sys.modules]
        else:
            imported.append(origin.decode())
    return hashlib.sha256(module.encode() + source).digest(), imported
