"""Forking while another thread imports or compiles. The child would wait for good on that thread's locks."""

import contextlib
import functools
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

_LONGEST_IMPORT_SECONDS = 30
_importing: list[int] = []
_held = threading.local()


@contextlib.contextmanager
def forks_held_off() -> Iterator[None]:
    """Make another thread's fork wait for this block, and from now on for numba's compiler.

    That takes a hook on the whole process, so a program with no other thread is spared it.
    """
    _importing.append(threading.get_ident())
    try:
        if threading.active_count() > 1:
            _install_hook()
        yield
    finally:
        _importing.remove(threading.get_ident())


def importer(load: Callable[[str], Any], namespace: dict[str, Any]) -> Callable[[str], Any]:
    """Return a package's `__getattr__` that keeps what it loads, and that a fork waits for."""

    def get(name: str) -> Any:
        with forks_held_off():
            return namespace.setdefault(name, load(name))

    return get


@functools.cache
def _install_hook() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_wait_for_other_threads, after_in_parent=_release, after_in_child=_release)


def _wait_for_other_threads() -> None:
    deadline = time.monotonic() + _LONGEST_IMPORT_SECONDS
    while set(_importing) - {threading.get_ident()} and time.monotonic() < deadline:
        time.sleep(0.001)
    lock = getattr(sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None)
    if lock and "lock" not in vars(_held):  # Two threads may both have installed the hook.
        lock.acquire()
        _held.lock = lock


def _release() -> None:
    if lock := vars(_held).pop("lock", None):
        lock.release()
