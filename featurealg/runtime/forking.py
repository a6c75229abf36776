"""Forking while another thread imports or compiles. The child would wait for good on that thread's locks."""

import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

_LONGEST_IMPORT_SECONDS = 30
_importing: list[int] = []
_held = threading.local()


def importer(load: Callable[[str], Any], namespace: dict[str, Any]) -> Callable[[str], Any]:
    """Return a package's `__getattr__` that keeps what it loads, and that a fork waits for."""

    def get(name: str) -> Any:
        _importing.append(threading.get_ident())
        try:
            return namespace.setdefault(name, load(name))
        finally:
            _importing.remove(threading.get_ident())

    return get


def _wait_for_other_threads() -> None:
    deadline = time.monotonic() + _LONGEST_IMPORT_SECONDS
    while set(_importing) - {threading.get_ident()} and time.monotonic() < deadline:
        time.sleep(0.001)
    _held.lock = getattr(sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None)
    if _held.lock:
        _held.lock.acquire()


def _release() -> None:
    if lock := vars(_held).pop("lock", None):
        lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_wait_for_other_threads, after_in_parent=_release, after_in_child=_release)
