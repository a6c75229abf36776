"""The scheduler under search and the join: it runs a job's queries in blocks, on threads or on a cluster."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from featurealg.algebra.space import Space, worker_copies
from featurealg.runtime import cluster
from featurealg.runtime.blocks import Array, Progress, map_blocks, thread_count

_BLOCKS_PER_WORKER = 8


class Part(NamedTuple):
    """What some neighboring queries found.

    `load` is their share of the most that one call may do, which bounds its memory and the wait for Ctrl-C.
    """

    queries: slice
    load: float
    found: tuple[Array, ...]


class Job(Protocol):
    """Queries against the inverted index of one space. It is pickled for a cluster, without what it has built."""

    @property
    def indexed(self) -> Space:
        """The space, which a cluster's workers keep between jobs."""

    def __len__(self) -> int:
        """Return the number of queries."""

    def start(self, threads: int) -> int:
        """Build what the blocks share, and return how many blocks would each repay starting a thread.

        With 0, all run on the caller's, as a plain Python measure must: only that thread hears Ctrl-C.
        """

    def part(self, block: slice) -> Part:
        """Answer the first queries of a block: all of them, or as many as make a full load."""


class Scheduler:
    """Runs a job a wave of blocks at a time.

    What a query costs shows only when it runs. So a block may stop early and leave its rest to the next wave, and
    each wave sizes its blocks by the loads of the last.
    """

    def __init__(self, job: Job, threads: int | None, client: Any, progress: Progress | None) -> None:
        self._job, self._client, self._progress = job, client, progress
        self.workers = thread_count(threads)
        if client is None:
            worth = job.start(self.workers)
            self.workers = self.workers if worth else 1
        else:
            sent = cluster.share(client, job.indexed, sent=worker_copies(job.indexed))
            self._shared = cluster.share(client, job, base=sent)
            self.workers = worth = len(self._shared.slots)
        self._per_wave = 1 if self.workers == 1 else self.workers * _BLOCKS_PER_WORKER
        first = min(self._per_wave, math.ceil(worth / self.workers) * self.workers) if worth > 1 else 1
        self._size = math.ceil(len(job) / first)
        self._waiting = deque([slice(0, len(job))] if len(job) else [])
        self._early: dict[int, Part] = {}  # By first query: the parts that came before their turn.
        self._done = 0

    @property
    def finished(self) -> bool:
        return not self._waiting

    def run(self, blocks: Sequence[slice]) -> list[Part]:
        """Return a part of each block."""
        if self._client is None:
            return map_blocks(self._job.part, blocks, self.workers)
        return cluster.map_on_cluster(self._client, type(self._job).part, self._shared, blocks)

    def wave(self) -> list[Part]:
        """Run the next wave, and return the parts that now follow those returned before."""
        blocks: list[slice] = []
        while self._waiting and len(blocks) < self._per_wave:
            rest = self._waiting.popleft()
            blocks.append(slice(rest.start, min(rest.stop, rest.start + self._size)))
            self._put_back(blocks[-1].stop, rest.stop)
        parts = self.run(blocks)
        for block, part in zip(reversed(blocks), reversed(parts), strict=True):
            self._early[block.start] = part
            self._put_back(part.queries.stop, block.stop)
        ready = []
        while self._done in self._early:
            ready.append(self._early.pop(self._done))
            self._done = ready[-1].queries.stop
        if self._progress:
            self._progress(self._done, len(self._job))
        if self.workers > 1 and self._waiting:
            self._resize(parts)
        return ready

    def _put_back(self, start: int, stop: int) -> None:
        if start < stop:
            self._waiting.appendleft(slice(start, stop))

    def _resize(self, parts: list[Part]) -> None:
        """Share out what is left evenly, in blocks that are neither trivial nor likely to stop early."""
        per_load = sum(part.queries.stop - part.queries.start for part in parts) / sum(part.load for part in parts)
        even_share = sum(rest.stop - rest.start for rest in self._waiting) / self._per_wave
        self._size = int(np.clip(even_share, 0.15 * per_load, 0.7 * per_load)) + 1
