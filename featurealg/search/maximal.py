"""Maximal sets: for each row, the first row that has all of its features.

A superset must have the row's rarest feature, so it is on that feature's posting list. The rows that share a rarest
feature are answered together, from one copy of the list's signatures that stays in the cache. A signature is a
128-bit Bloom filter, and rules out nearly every candidate unread. Where many rows ask, the copy is bit-sliced, so that
one operation tests 64 candidates. Inclusion is transitive, so a row's first superset is itself maximal, and no row
waits for the answer of another.

Here a row's *rank* is its place in the order given, and a feature's *rarity* its place by falling frequency.
"""

from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.canonical import Matrix
from featurealg.runtime.blocks import Array, Progress, map_blocks, slices, slices_by_cost
from featurealg.runtime.jit import device, kernel, prefetch, trailing_zeros

#: A block has the signatures of 64 groups of 8 entries: first the low words, then the high. Sliced, it has 8 words
#: for each bit, which fill one line of the cache.
_GROUP, _BLOCK = 8, 512
#: Slicing a list repays if so many rows ask of it, and it is so long.
_MANY, _LONG = 32, 128
#: Signatures tested in one call of the kernel: a tenth of a second, after which Ctrl-C is noticed.
_MOST_TESTS = 2**28
#: The words of a row's record: two of its signature; a second signature, for candidates that pass the first; and its
#: key, which has the number of larger rows above a 32-bit hash of its features.
_LOW, _HIGH, _SECOND, _KEY = range(4)


class _Sets(NamedTuple):
    indptr: Array
    indices: Array
    order: Array


class _Postings(NamedTuple):
    """A list for each rarity. An entry is twice a rank, plus 1 on the list of that row's rarest feature."""

    starts: Array
    entries: Array
    records: Array


class _Scratch(NamedTuple):
    """A list's signatures, in blocks; the bits of one signature; and a hash table of places on the list."""

    blocks: Array
    bits: Array
    table: Array


def first_supersets(matrix: Matrix, order: Array, threads: int, progress: Progress | None) -> Array:
    """Return, by rank, the rank of each row's first superset, which may be itself. `order` has the largest first."""
    sets = _Sets(matrix.indptr.view(np.uint32), matrix.indices.view(np.uint32), order)
    counts = column_counts(matrix)
    by_rarity = np.argsort(-counts, kind="stable")
    rarities, lengths = np.empty(len(counts), np.uint32), counts[by_rarity]
    rarities[by_rarity] = np.arange(len(counts))
    starts = np.append(0, np.cumsum(lengths))
    postings = _Postings(starts, np.empty(matrix.nnz, np.uint32), np.empty((len(order), 4), np.int64))
    n_asking, steps = np.zeros(len(counts), np.int64), 4 * matrix.nnz
    # Uncompiled, it works on Python's integers, which are quicker than numpy's but have no sign bit.
    unsigned = postings._replace(records=postings.records.view(np.uint64))
    _post.for_steps(steps)(sets, rarities, unsigned, starts.astype(np.uint32), n_asking)

    tests = n_asking * lengths // 2
    scan, firsts = _scan.for_steps(steps + int(tests.sum())), np.empty(len(order), np.int64)
    costs = tests + 16 * lengths

    def answer(lists: slice) -> None:
        longest = int(lengths[lists.start])
        blocks, table = np.zeros((longest // _BLOCK + 1, 2 * _BLOCK), np.int64), np.full(4 * longest + 4, -1, np.int32)
        scratch = _Scratch(blocks, np.empty(128, np.uint8), table)
        scan(sets, postings, n_asking, lists.start, lists.stop, scratch, firsts)

    budget = np.clip(costs.sum() // (4 * threads) if threads > 1 else _MOST_TESTS, _MOST_TESTS // 64, _MOST_TESTS)
    map_blocks(answer, slices_by_cost(costs, budget), threads, progress)
    return firsts


def column_counts(matrix: Matrix) -> Array:
    """Return the number of rows that have each feature. `bincount` copies its input, so it gets a part at a time."""
    width = matrix.shape[1]
    parts = (np.bincount(matrix.indices[some], minlength=width) for some in slices(matrix.nnz, max(2**18, 4 * width)))
    return sum(parts, np.zeros(width, np.int64))


@kernel(seconds=0.5)
def _post(sets: _Sets, rarities: Array, postings: _Postings, ends: Array, n_asking: Array) -> None:
    """Fill the posting lists and the records, and count the rows of which each feature is the rarest."""
    indptr, indices, order = sets
    entries, records, n_larger, last_size = postings.entries, postings.records, 0, 0
    for rank in range(len(order)):
        if rank + 16 < len(order):
            prefetch(indptr, order[rank + 16])
            prefetch(indices, np.int64(indptr[order[rank + 8]]))
        features = indices[indptr[order[rank]] : indptr[order[rank] + 1]]
        low = high = second = hashed = rarest = 0
        for feature in features:
            rarity = int(rarities[feature])
            end = int(ends[rarity])
            entries[end], ends[rarity] = 2 * rank, end + 1
            bit, upper = 1 << (rarity & 63), rarity >> 6 & 1
            low, high = low | bit & upper - 1, high | bit & -upper
            second |= 1 << ((rarity ^ rarity >> 7) & 63)
            hashed, rarest = (hashed * 1_000_003 + rarity) & 0xFF_FFFF_FFFF, max(rarest, rarity)
        entries[ends[rarest] - 1] += 1
        n_asking[rarest] += 1
        if len(features) != last_size:
            n_larger, last_size = rank, len(features)
        record = records[rank]
        record[_LOW], record[_HIGH], record[_SECOND] = low, high, second
        record[_KEY] = n_larger << 32 | (hashed ^ hashed >> 20) & 0xFFFF_FFFF


@kernel(seconds=1.5)
def _scan(
    sets: _Sets, postings: _Postings, n_asking: Array, first: int, stop: int, scratch: _Scratch, firsts: Array
) -> None:
    """Answer the rows whose rarest feature is one of a run."""
    records, blocks, bits, table = postings.records, scratch.blocks, scratch.bits, scratch.table
    for rarity in range(first, stop):
        start, length = postings.starts[rarity], postings.starts[rarity + 1] - postings.starts[rarity]
        entries, sliced = postings.entries[start:], n_asking[rarity] >= _MANY and length >= _LONG
        n_copied, n_larger, mask = 0, 0, 1
        while mask < 2 * n_asking[rarity]:
            mask = 2 * mask + 1
        for at in range(length if n_asking[rarity] else 0):
            if not entries[at] & 1:
                continue
            # Copying ahead brings in this row's record too. But the few short rows that ask of a frequent feature
            # are answered at the head of its long list.
            while n_copied <= min(at, 64 * n_asking[rarity]):
                n_copied = _copy_block(entries, records, n_copied, length, sliced, blocks)
            rank = entries[at] >> 1
            record = records[rank]
            while entries[n_larger] >> 1 < record[_KEY] >> 32:
                n_larger += 1

            # A superset of the same size is an equal row. Hashing finds it, or records of one length would take
            # quadratic time. What the table holds of other sizes and lists lies before n_larger, and counts as free.
            slot, found = record[_KEY] & mask, -1
            while found < 0 and table[slot] >= start + n_larger:
                other = entries[table[slot] - start] >> 1
                if records[other, _KEY] == record[_KEY] and _includes(sets, other, rank):
                    found = firsts[other]
                slot = slot + 1 & mask
            if found < 0:
                table[slot] = start + at

            asked, head = bits[: _list_bits(record, bits) if sliced else 0], 0
            while found < 0 and head < n_larger:
                if head == n_copied:
                    n_copied = _copy_block(entries, records, head, length, sliced, blocks)
                passing = _passing(blocks[head // _BLOCK], min(_BLOCK, n_larger - head), record, asked)
                while passing and found < 0:
                    group = head + _GROUP * np.int64(trailing_zeros(np.uint64(passing)))
                    found = _first_including(sets, records, entries[group : min(group + _GROUP, n_larger)], rank)
                    passing &= passing - 1
                head += _BLOCK
            firsts[rank] = rank if found < 0 else found


@device
def _copy_block(entries: Array, records: Array, head: int, length: int, sliced: bool, blocks: Array) -> int:
    """Copy the signatures of a block of entries from `head`, and return the next head."""
    block = blocks[head // _BLOCK]
    for at in range(min(_BLOCK, length - head)):
        if head + at + 32 < len(entries):
            prefetch(records, 4 * np.int64(entries[head + at + 32] >> 1))
        record = records[entries[head + at] >> 1]
        block[at], block[_BLOCK + at] = record[_LOW], record[_HIGH]
    # Every eighth word makes a square of 64 by 64 bits. Swapping ever smaller corners transposes them all at once.
    side, low_bits = 32 if sliced else 0, np.int64(2**32 - 1)
    while side:
        span = side * _GROUP
        for square in range(0, 2 * _BLOCK, 2 * span):
            upper, lower = block[square : square + span], block[square + span : square + 2 * span]
            for at in range(span):
                swapped = (upper[at] >> side ^ lower[at]) & low_bits
                upper[at] ^= swapped << side
                lower[at] ^= swapped
        side //= 2
        low_bits ^= low_bits << side
    return head + _BLOCK


@device
def _list_bits(record: Array, bits: Array) -> int:
    """List the bits of a signature, and return their number."""
    n_bits = 0
    for half in range(2):
        word = record[_LOW + half]
        while word:
            bits[n_bits] = 64 * half + np.int64(trailing_zeros(np.uint64(word)))
            n_bits, word = n_bits + 1, word & word - 1
    return n_bits


@device
def _passing(block: Array, n_entries: int, record: Array, asked: Array) -> np.int64:
    """Return a bit for each group in which a signature includes a record's. A sliced block is `asked` by its bits."""
    passing = np.int64(0)
    if not len(asked):
        low, high = record[_LOW], record[_HIGH]
        for at in range(n_entries):
            passing |= np.int64(low & ~block[at] | high & ~block[_BLOCK + at] == 0) << (at >> 3)
        return passing
    a = b = c = d = e = f = g = h = np.int64(-1)  # Spelled out, they stay in registers.
    for bit in asked:
        line = block[_GROUP * np.int64(bit) :]
        a, b, c, d = a & line[0], b & line[1], c & line[2], d & line[3]
        e, f, g, h = e & line[4], f & line[5], g & line[6], h & line[7]
    return np.int64((a | b | c | d | e | f | g | h) & ~(np.int64(-2) << (n_entries - 1 >> 3)))


@device
def _first_including(sets: _Sets, records: Array, entries: Array, rank: int) -> int:
    """Return the rank of the first of some entries whose row includes a row, or -1."""
    own = records[rank]
    for entry in entries:
        other = records[entry >> 1]
        lacked = own[_LOW] & ~other[_LOW] | own[_HIGH] & ~other[_HIGH] | own[_SECOND] & ~other[_SECOND]
        if not lacked and _includes(sets, entry >> 1, rank):
            return int(entry >> 1)
    return -1


@device
def _includes(sets: _Sets, larger: int, smaller: int) -> bool:
    """Say whether the row of one rank has every feature of the row of another."""
    indptr, indices, order = sets
    at, stop = np.int64(indptr[order[larger]]), np.int64(indptr[order[larger] + 1])
    for feature in indices[indptr[order[smaller]] : indptr[order[smaller] + 1]]:
        at = seek(indices, at, stop, feature)
        if at == stop or indices[at] != feature:
            return False
    return True


@device
def seek(indices: Array, at: Any, stop: Any, feature: int) -> Any:
    """Return the first place from `at` to `stop` whose feature is not below `feature`, by galloping."""
    step = 8
    while at + step < stop and indices[at + step] < feature:
        at, step = at + step, 2 * step
    while step > 8:
        step //= 2
        if at + step < stop and indices[at + step] < feature:
            at += step
    while at < stop and indices[at] < feature:
        at += 1
    return at
