"""The join as a job for the scheduler: a filter finds each probe's candidates, and those are scored."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from featurealg.algebra.canonical import Matrix, assemble, is_wide
from featurealg.algebra.space import Space
from featurealg.algebra.support import distinct
from featurealg.formats.triples import Triples
from featurealg.measures.pairs import score_rows
from featurealg.measures.requests import Request
from featurealg.measures.rows import row_cache
from featurealg.runtime.blocks import Array, ForkSafeLock, Progress, map_blocks
from featurealg.runtime.errors import LimitError
from featurealg.runtime.limits import MAX_LINKS
from featurealg.search import prefix_filter
from featurealg.search.engine import Engine
from featurealg.search.overlap import Probes, probes_for
from featurealg.search.prefix_filter import Candidates
from featurealg.search.products import Products
from featurealg.search.scheduling import Part, Scheduler
from featurealg.search.searcher import all_hits, take_rows
from featurealg.search.signatures import SignedLists, fill_lists, sign_lists, sign_rows

#: The first blocks have at least this many non-zeros, or a thousand times as many pairs, to be worth starting.
_SMALLEST_BLOCK = 70_000
#: Under a loose bound, once this many pairs were scored in vain, search takes over the probes that have more than
#: this share of all rows for candidates. Its upper bounds read the weights, and cost far less than a score.
_MOST_VAIN, _CROWDED = 50_000, 0.02
_FILTER_KERNELS = (prefix_filter.keep_passing, sign_rows, fill_lists)


class Joiner:
    """One join: each row of one side probes an index of the other. An empty row is in no pair."""

    def __init__(self, premises: Space, hypotheses: Space, request: Request, least: float, skip_own: bool) -> None:
        self.premises, self.hypotheses, self.request = premises, hypotheses, request
        self._least, self._skip_own = least, skip_own
        self.swapped = any(bound.of_hypothesis for bound in request.bounds[:1])
        self.probing, self.indexed = (hypotheses, premises) if self.swapped else (premises, hypotheses)
        self._engine, self._searched_at_once = Engine(self.indexed), min(1024, 2**21 // max(1, len(self.indexed)) + 1)
        self._filter: Products | tuple[Probes, SignedLists] | None = None
        self._idle: deque[prefix_filter.Scratch] = deque()
        self._n_passed = self._n_vain = 0  # Threads may lose a count, which changes no result.
        self._all_crowded = False
        self._lock = ForkSafeLock()

    def __len__(self) -> int:
        return len(self.probing) if self.probing.matrix.nnz and self.indexed.matrix.nnz else 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.premises, self.hypotheses, self.request, self._least, self._skip_own)

    def blocks(self, threads: int | None, client: Any, progress: Progress | None) -> Iterator[Triples]:
        """Yield the pairs in order, a bounded number at a time. If `swapped`, the order is by hypothesis."""
        scheduler = Scheduler(self, threads, client, progress)
        while not scheduler.finished:
            yield from (Triples(*part.found) for part in scheduler.wave())

    def collect(self, threads: int | None, client: Any, progress: Progress | None, remedy: str) -> Triples:
        """Return all the pairs, by premise and then by hypothesis, unless they are too many to hold."""
        scheduler, parts, found, sampled = Scheduler(self, threads, client, progress), list[Part](), 0, False
        while not scheduler.finished:
            parts += (wave := scheduler.wave())
            found += sum(len(part.found[0]) for part in wave)
            if found > MAX_LINKS:
                raise LimitError(f"the pairs that reach the threshold are past the limit of {MAX_LINKS:,}. {remedy}")
            if not sampled and found > MAX_LINKS / 100 and found / parts[-1].queries.stop > MAX_LINKS / 2 / len(self):
                self._refuse_if_sample_overflows(scheduler, remedy)
                sampled = True
        columns = [[np.empty(0, kind), *(part.found[at] for part in parts)] for at, kind in enumerate("qqd")]
        premises, hypotheses, scores = map_blocks(np.concatenate, columns, scheduler.workers if found > 2**18 else 1)
        del parts, columns
        order = np.argsort(premises, kind="stable") if self.swapped else slice(None)
        return Triples(premises[order], hypotheses[order], scores[order])

    def _refuse_if_sample_overflows(self, scheduler: Scheduler, remedy: str) -> None:
        """Raise if some random rows leave no doubt that the result is past the limit."""
        rows = np.random.default_rng(0).integers(len(self), size=min(128, 16 + 2**21 // len(self.indexed))).tolist()
        parts = scheduler.run([slice(row, row + 1) for row in rows])
        totals = len(self) * np.array([len(part.found[0]) for part in parts], float)
        if totals.mean() - 3 * totals.std() / np.sqrt(len(rows)) > 1.2 * MAX_LINKS:
            about = float(f"{totals.mean():.2g}")
            raise LimitError(f"about {about:,.0f} pairs reach the threshold, past the limit of {MAX_LINKS:,}. {remedy}")

    def start(self, threads: int) -> int:
        if not len(self):
            return 0
        self._built(threads)
        worth = max(self.probing.matrix.nnz, len(self) * len(self.indexed) // 1000) // _SMALLEST_BLOCK
        return max(1, worth) if self.request.in_kernel else 0

    def part(self, block: slice) -> Part:
        built = self._built(1)
        if isinstance(built, Products):
            found = built.candidates(block)
            scores = self._scores(found)[found.scored_as]
            kept = scores >= self._least
            pairs = found.probes[kept].astype(np.int32), found.rows[kept].astype(np.int32), scores[kept]
            done, load = found.stop, found.load
        elif self._all_crowded:
            done = min(block.stop, block.start + self._searched_at_once)
            probes, load = np.arange(block.start, done), (done - block.start) / self._searched_at_once
            pairs = self._searched(probes[row_cache(self.probing).lengths[probes] > 0])
        else:
            done, load, pairs = self._filtered(block, *built)
        return Part(slice(block.start, done), load, (*self._sides(*pairs[:2]), pairs[2]))

    def _built(self, threads: int) -> Products | tuple[Probes, SignedLists]:
        """Return the filter: sparse products for a small join, and else what prefix filtering needs."""
        with self._lock:
            if self._filter is None:
                probing, indexed = _narrowed(self.probing.matrix, self.indexed.matrix)
                probes = probes_for(probing, indexed, self.request, self._least, self._skip_own)
                pays = prefix_filter.find_candidates.pays
                if pays(0, *_FILTER_KERNELS) or pays(
                    (small := Products(probes, probing, indexed)).seconds, *_FILTER_KERNELS
                ):
                    self._filter = probes, sign_lists(indexed, self._engine.postings(threads), threads)
                else:
                    self._filter = small
            return self._filter

    def _filtered(
        self, block: slice, probes: Probes, lists: SignedLists
    ) -> tuple[int, float, tuple[Array, Array, Array]]:
        try:
            own = self._idle.pop()
        except IndexError:
            own = prefix_filter.scratch(row_cache(self.probing).longest, len(self.indexed), self._searched_at_once)
        leaks = self._n_vain > max(_MOST_VAIN, 3 * self._n_passed) and any(b.loose for b in self.request.bounds)
        most = int(_CROWDED * len(self.indexed)) + 32 if leaks and not self.swapped else len(self.indexed)
        found = prefix_filter.candidates(probes, block, lists, most, own)
        scores = self._scores(found)
        n = prefix_filter.keep_passing(own, len(found.rows), scores, self._least)
        pairs = found.probes[:n].copy(), found.rows[:n].copy(), scores.take(found.scored_as[:n])
        if len(found.crowded):
            self._all_crowded = len(found.crowded) > max(16, 0.8 * (found.stop - block.start))
            merged = [np.concatenate(both) for both in zip(pairs, self._searched(found.crowded), strict=True)]
            order = np.argsort(merged[0], kind="stable")
            pairs = merged[0][order], merged[1][order], merged[2][order]
        self._idle.append(own)
        self._n_passed += n
        self._n_vain += int(np.count_nonzero(scores < self._least))
        return found.stop, found.load, pairs

    def _scores(self, found: Candidates) -> Array:
        left, right = self._sides(found.scored_probes, found.scored_rows)
        return score_rows(row_cache(self.premises), left, row_cache(self.hypotheses), right, self.request, 1)

    def _searched(self, probes: Array) -> tuple[Array, Array, Array]:
        own_rows = probes if self._skip_own else np.full(len(probes), -1)
        matrix = take_rows(self.probing.matrix, probes)
        found, rows, scores = all_hits(self._engine, matrix, own_rows, self.request, self._least)
        return probes[found].astype(np.int32), rows.astype(np.int32), scores

    def _sides(self, probes: Array, rows: Array) -> tuple[Array, Array]:
        return (rows, probes) if self.swapped else (probes, rows)


def _narrowed(probing: Matrix, indexed: Matrix) -> tuple[Matrix, Matrix]:
    """Number the columns as the posting lists are. If few have a list, one last column stands for all the others."""
    if not is_wide(indexed):
        return probing, indexed
    used = distinct([indexed.indices])

    def renumbered(matrix: Matrix) -> Matrix:
        at = np.minimum(np.searchsorted(used, matrix.indices), len(used) - 1)
        return assemble(matrix.data, np.where(used[at] == matrix.indices, at, len(used)), matrix.indptr, len(used) + 1)

    others = renumbered(indexed)
    return others if probing is indexed else renumbered(probing), others
