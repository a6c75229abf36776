"""Running blocks of work on threads."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from featurealg.runtime.checks import check_integer

Block = TypeVar("Block")
Result = TypeVar("Result")
Array: TypeAlias = NDArray[Any]
#: Called with the work done so far and the work in all.
Progress: TypeAlias = Callable[[int, int], None]


class ForkSafeLock:
    """A lock that a forked child finds free. What it guards must be usable though its holder never finished."""

    def __init__(self) -> None:
        self._locks: dict[int, threading.Lock] = {}

    def __enter__(self) -> None:
        self._own().acquire()

    def __exit__(self, *_: object) -> None:
        self._own().release()

    def _own(self) -> threading.Lock:
        process = os.getpid()
        return self._locks.get(process) or self._locks.setdefault(process, threading.Lock())


def thread_count(threads: int | None) -> int:
    """Return `threads`, or for None the number of cores that this process may use."""
    if type(threads) is int and threads > 0:
        return threads
    if threads is not None:
        return check_integer("threads", threads)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def slices(length: int, size: int) -> list[slice]:
    """Cut `range(length)` into slices of at most `size`."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def slices_by_cost(costs: Array, budget: float) -> list[slice]:
    """Cut items into runs that each cost at most `budget`, or hold a single item."""
    spent = np.cumsum(costs)
    runs, start = [], 0
    while start < len(costs):
        stop = max(start + 1, int(np.searchsorted(spent, spent[start] - costs[start] + budget, "right")))
        runs.append(slice(start, stop))
        start = stop
    return runs


def ranges(starts: Array, lengths: Array) -> Array:
    """Return `range(start, start + length)` for each, one after another."""
    ends = np.cumsum(lengths)
    return np.asarray(np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + lengths, lengths))


def map_blocks(
    work: Callable[[Block], Result],
    blocks: Sequence[Block],
    threads: int | None,
    progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> list[Result]:
    """Return `work(block)` for each block, in order. `stop` is set on the way out, for long work to notice Ctrl-C."""
    workers = min(thread_count(threads), len(blocks))
    # A pool that outlived the call would be dead in a forked child.
    pool = ThreadPoolExecutor(workers) if workers > 1 else None
    results: list[Result] = []
    try:
        futures = [pool.submit(work, block) for block in blocks] if pool else []
        # Not `map`, which would take a StopIteration from the work for the end of the blocks.
        for number, block in enumerate(blocks):
            results.append(futures[number].result() if pool else work(block))
            if progress:
                progress(len(results), len(blocks))
    finally:
        if stop:
            stop.set()
        if pool:
            pool.shutdown(cancel_futures=True)
    return results
