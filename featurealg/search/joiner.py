"""Running a join in parts of bounded size, on threads or on a cluster."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, is_wide
from featurealg.algebra.space import Space, worker_copies
from featurealg.algebra.support import distinct
from featurealg.formats.triples import Triples
from featurealg.measures import factors as f
from featurealg.measures.pairs import score_rows
from featurealg.measures.requests import Request
from featurealg.measures.rows import row_cache
from featurealg.runtime import cluster
from featurealg.runtime.blocks import Array, ForkSafeLock, Progress, map_blocks, thread_count
from featurealg.runtime.errors import LimitError
from featurealg.runtime.limits import MAX_LINKS
from featurealg.search import sifting
from featurealg.search.demands import alike_rows, demand, hypotheses_probe
from featurealg.search.searcher import Searcher
from featurealg.search.sieve import Sets, Sieve, build_sieve

_BLOCKS_PER_WORKER = 8
#: The first blocks have at least this many non-zeros, or a thousand times as many pairs, to be worth starting.
_SMALLEST_BLOCK = 70_000
#: Search takes over if more than this share of all pairs is scored in vain, and the pairs repay starting it.
_MOST_VAIN, _FEWEST_TO_SEARCH = 0.02, 10**7


class Part(NamedTuple):
    """The pairs of a run of probes, and how much of a full load that run was."""

    probes: slice
    load: float
    premises: Array
    hypotheses: Array
    scores: Array


class Joiner:
    """One join: each row of one side probes an index of the other, which is built on first use."""

    def __init__(self, premises: Space, hypotheses: Space, request: Request, least: float, skip_own: bool) -> None:
        self.premises, self.hypotheses, self.request = premises, hypotheses, request
        self._least, self._skip_own = least, skip_own
        self.swapped = hypotheses_probe(request.plan)
        self.probing, self.indexed = (hypotheses, premises) if self.swapped else (premises, hypotheses)
        self._built: tuple[sifting.Probes, Sieve] | None = None
        self._idle: deque[sifting.Scratch] = deque()
        self._searcher, self._searched_at_once = Searcher(self.indexed), 2**21 // max(1, len(self.indexed)) + 1
        self._n_sifted = self._n_vain = 0  # Threads may lose a count, which changes no result.
        self._lock = ForkSafeLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.premises, self.hypotheses, self.request, self._least, self._skip_own)

    def blocks(self, threads: int | None, client: Any, progress: Progress | None) -> Iterator[Triples]:
        """Yield the pairs in order, a bounded number at a time. If `swapped`, the order is by hypothesis."""
        for part in parts_in_order(self, crew_for(self, threads, client), progress):
            yield Triples(part.premises, part.hypotheses, part.scores)

    def collect(self, threads: int | None, client: Any, progress: Progress | None, remedy: str) -> Triples:
        """Return all the pairs, by premise and then by hypothesis, unless they are too many to hold."""
        crew = crew_for(self, threads, client)
        parts, found, sampled = list[Part](), 0, False
        for part in parts_in_order(self, crew, progress):
            parts.append(part)
            found += len(part.scores)
            if found > MAX_LINKS:
                raise LimitError(f"the pairs that reach the threshold are past the limit of {MAX_LINKS:,}. {remedy}")
            if not sampled and found > MAX_LINKS / 100 and found / part.probes.stop > MAX_LINKS / 2 / len(self.probing):
                self._refuse_if_sample_overflows(crew, remedy)
                sampled = True
        columns = (
            [np.empty(0, np.int64), *(part.premises for part in parts)],
            [np.empty(0, np.int64), *(part.hypotheses for part in parts)],
            [np.empty(0), *(part.scores for part in parts)],
        )
        premises, hypotheses, scores = map_blocks(np.concatenate, columns, crew.size if found > 2**18 else 1)
        del parts, columns
        order = np.argsort(premises, kind="stable") if self.swapped else slice(None)
        return Triples(premises[order], hypotheses[order], scores[order])

    def _refuse_if_sample_overflows(self, crew: "Crew", remedy: str) -> None:
        """Raise if some random rows leave no doubt that the result is past the limit."""
        n = len(self.probing)
        rows = np.random.default_rng(0).integers(n, size=min(128, 16 + 2**21 // len(self.indexed))).tolist()
        totals = n * np.array([len(part.scores) for part in crew.run([slice(row, row + 1) for row in rows])], float)
        if totals.mean() - 3 * totals.std() / np.sqrt(len(rows)) > 1.2 * MAX_LINKS:
            about = float(f"{totals.mean():.2g}")
            raise LimitError(f"about {about:,.0f} pairs reach the threshold, past the limit of {MAX_LINKS:,}. {remedy}")

    def build(self, threads: int) -> tuple[sifting.Probes, Sieve]:
        """Return the two sides as the kernel takes them."""
        with self._lock:
            if self._built is None:
                probing, indexed = _narrowed(self.probing.matrix, self.indexed.matrix)
                gains, shares = demand(probing, indexed, self.request.plan, self._least)
                alike = alike_rows(probing, indexed, self.request.plan)
                probes = sifting.Probes(_sets(probing), gains, np.asarray(shares), self._skip_own, alike)
                self._built = probes, build_sieve(_sets(indexed), indexed.shape[1], threads)
            return self._built

    def part(self, block: slice) -> Part:
        """Join the first probes of a block: all of them, or as many as make a full load."""
        if self._sieve_leaks():
            rows = np.arange(block.start, min(block.stop, block.start + self._searched_at_once))
            # Search takes no empty query, so the block ends before one.
            rows = rows[np.logical_and.accumulate(row_cache(self.probing).lengths[rows] > 0)]
            return self._searched(rows) if len(rows) else self._sifted(slice(block.start, block.start + 1))
        return self._sifted(block)

    def _sieve_leaks(self) -> bool:
        """Say whether so many pairs were scored in vain that search's ceilings, which read weights, are quicker."""
        large = len(self.probing) * len(self.indexed) > _FEWEST_TO_SEARCH
        # Search leaves out empty rows. Under these factors they do not pass 0.
        loose = self.request.uses(f.APINC, f.LIN, f.COSINE, f.SLQS) and self._least > 0
        return large and loose and self._n_vain > _MOST_VAIN * self._n_sifted * len(self.indexed)

    def _searched(self, rows: Array) -> Part:
        own_rows = rows if self._skip_own else np.full(len(rows), -1)
        found, hits, scores = self._searcher.at_least(self.probing.matrix[rows], own_rows, self.request, self._least, 1)
        done, load = slice(int(rows[0]), int(rows[-1]) + 1), len(rows) / self._searched_at_once
        return Part(done, load, rows[found].astype(np.int32), hits.astype(np.int32), scores)

    def _sifted(self, block: slice) -> Part:
        probes, sieve = self.build(1)
        try:
            own = self._idle.pop()
        except IndexError:
            own = sifting.scratch(row_cache(self.probing).longest, len(self.indexed))
        stop, n_found, n_asked, load = sifting.sift(probes, block.start, block.stop, sieve, own)
        left, right = self._sides(own.asked, n_asked)
        scores = score_rows(row_cache(self.premises), left, row_cache(self.hypotheses), right, self.request, 1)
        n_kept = sifting.keep_passing(own, n_found, scores, self._least)
        premises, hypotheses = (side.copy() for side in self._sides(own.found, n_kept))
        part = Part(slice(block.start, stop), load, premises, hypotheses, scores.take(own.stand_ins[:n_kept]))
        self._idle.append(own)
        self._n_sifted += stop - block.start
        self._n_vain += int(np.count_nonzero(scores < self._least))
        return part

    def _sides(self, pairs: sifting.Pairs, n: int) -> tuple[Array, Array]:
        return (pairs.rows[:n], pairs.probes[:n]) if self.swapped else (pairs.probes[:n], pairs.rows[:n])


class Crew(NamedTuple):
    """What runs blocks of a join, and how many at once."""

    run: Callable[[Sequence[slice]], list[Part]]
    size: int


def crew_for(joiner: Joiner, threads: int | None, client: Any) -> Crew:
    """Return threads that work on `joiner`, or a Dask cluster that has a copy of it."""
    workers = thread_count(threads)
    # A plain function holds the GIL, and need not be safe on threads.
    workers = workers if joiner.request.in_kernel else 1
    if client is None:
        joiner.build(workers)
        return Crew(lambda blocks: map_blocks(joiner.part, blocks, workers), workers)
    sent = cluster.share(client, joiner.indexed, sent=worker_copies(joiner.indexed))
    shared = cluster.share(client, joiner, base=sent)
    return Crew(lambda blocks: cluster.map_on_cluster(client, Joiner.part, shared, blocks), len(shared.slots))


def parts_in_order(joiner: Joiner, crew: Crew, progress: Progress | None) -> Iterator[Part]:
    """Yield the whole join, a wave of blocks at a time.

    What a probe costs shows only when it runs. So a block may stop early and leave its rest to the next wave, and
    each wave sizes its blocks by the loads of the last.
    """
    n, done = len(joiner.probing), 0
    n_blocks = 1 if crew.size == 1 else crew.size * _BLOCKS_PER_WORKER
    worth = max(joiner.probing.matrix.nnz, n * len(joiner.indexed) // 1000) // _SMALLEST_BLOCK
    n_first = min(n_blocks, math.ceil(worth / crew.size) * crew.size) or 1
    size, waiting, finished = n // n_first + 1, deque([slice(0, n)] * (n > 0)), dict[int, Part]()
    while waiting:
        blocks: list[slice] = []
        while waiting and len(blocks) < n_blocks:
            rest = waiting.popleft()
            blocks.append(slice(rest.start, min(rest.stop, rest.start + size)))
            waiting.extendleft([slice(blocks[-1].stop, rest.stop)] * (blocks[-1].stop < rest.stop))
        parts = crew.run(blocks)
        for block, part in zip(reversed(blocks), reversed(parts), strict=True):
            finished[block.start] = part
            waiting.extendleft([slice(part.probes.stop, block.stop)] * (part.probes.stop < block.stop))
        while done in finished:
            yield (part := finished.pop(done))
            done = part.probes.stop
        if progress:
            progress(done, n)
        if crew.size > 1:
            per_load = sum(part.probes.stop - part.probes.start for part in parts) / sum(part.load for part in parts)
            even_share = sum(rest.stop - rest.start for rest in waiting) / n_blocks
            size = int(np.clip(even_share, 0.15 * per_load, 0.7 * per_load)) + 1


def _sets(matrix: Matrix) -> Sets:
    return Sets(matrix.indptr, matrix.indices.view(np.uint32))


def _narrowed(*matrices: Matrix) -> list[Matrix]:
    """Return the matrices without the columns that none uses, if those are far too many for arrays by feature."""
    if not all(map(is_wide, matrices)):
        return list(matrices)
    used = distinct([matrix.indices for matrix in matrices])
    return [assemble(m.data, np.searchsorted(used, m.indices), m.indptr, len(used)) for m in matrices]
