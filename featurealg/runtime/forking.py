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
#: Held from the start of a fork to its end, so that no import begins in between.
_forking = threading.RLock()
_held = threading.local()


def guard_forks() -> None:
    """From now on, make a fork wait for numba's compiler and for `forks_held_off`.

    That takes a hook on the whole process, so a program with no other thread is spared it.
    """
    if threading.active_count() > 1:
        _install_hook()


@contextlib.contextmanager
def forks_held_off() -> Iterator[None]:
    """Make another thread's fork wait for this block. Do not enter it from within numba's compiler."""
    guard_forks()
    with contextlib.nullcontext() if threading.get_ident() in _importing else _forking:
        _importing.append(threading.get_ident())
    try:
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
    if "locks" in vars(_held):  # Two threads have both installed the hook.
        return
    _forking.acquire()
    _held.locks = [_forking]
    deadline = time.monotonic() + _LONGEST_IMPORT_SECONDS
    while set(_importing) - {threading.get_ident()} and time.monotonic() < deadline:
        time.sleep(0.001)
    if lock := getattr(sys.modules.get("numba.core.compiler_lock"), "global_compiler_lock", None):
        lock.acquire()
        _held.locks.append(lock)


def _release() -> None:
    for lock in vars(_held).pop("locks", ()):
        lock.release()
