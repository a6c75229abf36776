"""Adding up the counts of a transcript, in batches of bounded memory and time."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from featurealg.algebra.canonical import Matrix, check_shape
from featurealg.algebra.labels import Labels, Names
from featurealg.corpus.reading import deal
from featurealg.corpus.transcript import Transcript
from featurealg.runtime.blocks import Array, Progress, slices, slices_by_cost
from featurealg.runtime.limits import check_limit

#: Words on one side that can be a word's context. The work grows as the square of this.
MAX_WINDOW_WORDS = 20_000
_BATCH_TOKENS = 2**22
#: Pairs of tokens in one batch, which cannot hear Ctrl-C.
_BATCH_PAIRS = 2**28
_SENTENCE_END = np.array([-1], np.int32)


@dataclass
class Tally(ABC):
    """How one source of contexts counts a batch. It is sent to Dask's workers."""

    codes: dict[str, int]  # By token.
    other: int  # The code of every other token.
    shape: tuple[int, int]
    reach: int  # Tokens further apart than this do not bear on one another.

    @abstractmethod
    def count(self, codes: Array) -> Matrix:
        """Return the counts of whole sentences, each of which ends in -1."""

    def finish(self, counts: Matrix, words: Names, min_count: int) -> tuple[Matrix, Labels]:
        """Return the sum of all batches as a canonical matrix, with its features."""
        return counts, words


def accumulate(transcript: Transcript, tally: Tally, threads: int = 1, progress: Progress | None = None) -> Matrix:
    """Return the sum of `tally.count` over a transcript."""
    repeated: list[Array] = []
    blocks = transcript.replay(lambda token: tally.codes.get(token, tally.other), progress)
    pieces = _pieces(_sentences(blocks, tally.reach, repeated), tally.reach)
    total = functools.reduce(add_counts, deal([pieces], functools.partial(_sum_batches, tally), threads))
    return total - _sum_batches(tally, _pieces(repeated, tally.reach)) if repeated else total


def add_counts(first: Matrix, second: Matrix) -> Matrix:
    """Return the sum of two matrices of counts."""
    check_shape(first.shape[0], first.nnz + second.nnz)
    return first + second if first.nnz and second.nnz else first if first.nnz else second


def _sentences(blocks: Iterator[Array], reach: int, repeated: list[Array]) -> Iterator[Array]:
    """Cut blocks anew at sentence ends.

    A long sentence is cut into parts that overlap by `reach`, so that no context is lost. What the parts share is
    then counted twice, so it is added to `repeated`.
    """
    rest, size = _SENTENCE_END[:0], max(_BATCH_PAIRS // min(reach, MAX_WINDOW_WORDS), 1)
    for fresh in (block[part] for block in blocks for part in slices(len(block), size)):
        block = np.concatenate([rest, fresh])
        ends = np.flatnonzero(block < 0)
        longest = int(np.diff(ends, prepend=-1, append=len(block)).max()) - 1
        remedy = "End each sentence with a full stop or a line end, or give a narrower window."
        check_limit("the words in one window", min(longest, reach), MAX_WINDOW_WORDS, remedy)
        whole = ends[-1] + 1 if len(ends) else 0
        if len(block) - whole <= reach:
            block, rest = block[:whole], block[whole:]
        else:
            block, rest = np.append(block, _SENTENCE_END), block[-reach:]
            repeated.append(np.append(rest, _SENTENCE_END))
        yield block


def _pieces(blocks: Iterable[Array], reach: int) -> Generator[tuple[Array, int], None, None]:
    """Yield runs of sentences that fit in a batch, each with the pairs of tokens in it."""
    for block in blocks:
        bounds = np.append(0, np.flatnonzero(block < 0) + 1)
        pairs = np.diff(bounds) * np.minimum(np.diff(bounds), reach)
        for run in slices_by_cost(pairs, _BATCH_PAIRS):
            yield block[bounds[run.start] : bounds[run.stop]], int(pairs[run].sum())


def _sum_batches(tally: Tally, pieces: Iterator[tuple[Array, int]]) -> Matrix:
    """Batches grow with the total, so that adding to it stays cheap."""
    total: Matrix = sparse.csr_array(tally.shape)
    batch, tokens, pairs = [], 0, 0
    for piece, cost in pieces:
        batch.append(piece)
        tokens, pairs = tokens + len(piece), pairs + cost
        if tokens >= max(_BATCH_TOKENS, min(total.nnz // 2, 2**26)) or pairs >= _BATCH_PAIRS:
            total = add_counts(total, tally.count(np.concatenate(batch)))
            batch, tokens, pairs = [], 0, 0
    return add_counts(total, tally.count(np.concatenate(batch))) if batch else total
