"""Scoring pairs of rows: find the features that they share, then call the measure's function.

Shared features always come in column order, however they were found, so a pair's score is the same to the
last bit in `score`, `score_pairs`, `pairwise` and search, on any number of threads, compiled or not.
"""

import threading
import time
from typing import Any, NamedTuple

import numpy as np

from featurealg.algebra.canonical import frozen
from featurealg.measures import factors as f
from featurealg.measures.calling import RANKS, U_RANKS, U_WEIGHTS, V_RANKS, V_WEIGHTS, Tally, addresses
from featurealg.measures.factors import score_sides
from featurealg.measures.plain import score_plain
from featurealg.measures.requests import Request
from featurealg.measures.rows import RowCache, Rows, harmonic_numbers
from featurealg.measures.uncompiled import score_uncompiled
from featurealg.runtime.blocks import Array, map_blocks, slices, thread_count
from featurealg.runtime.jit import Kernel, device, kernel, prefetch

#: Past this width a dense row of slots misses the cache more than merging mispredicts.
_WIDEST_SLOTS = 2**22
_CELLS_PER_THREAD = 100_000
_BLOCKS_PER_THREAD = 16
_CELLS_TIMED = 2**15


class Matcher(NamedTuple):
    """One thread's scratch for finding shared features."""

    slots: Array  # By column: `base` plus its position in the held row. Empty if rows are merged instead.
    state: Array  # The key of the held row, its base, and the next free base.
    in_u: Array
    in_v: Array


def scratch(
    u_longest: int, v_longest: int, width: int, cells: float, request: Request | None = None
) -> tuple[Matcher, f.Workspace]:
    """Return scratch for rows up to these lengths, on work that touches about `cells` non-zeros.

    It serves any measure or, to save memory on very long rows, just `request`.
    """
    most_shared = min(u_longest, v_longest) + 1
    slots = np.zeros(width if width <= min(_WIDEST_SLOTS, 50 * cells) else 0, np.uint32)
    matcher = Matcher(slots, np.array([-1, 1, 1]), np.empty(most_shared, np.uint32), np.empty(most_shared, np.uint32))
    ranks = u_longest if request is None or request.ranked else 0
    listed = np.empty(most_shared + 4, np.uint32)
    tally = Tally(np.zeros((ranks, 3), np.int64), np.zeros(ranks // 64 + 1, np.uint64), listed)
    harmonic, spare = harmonic_numbers(ranks), np.empty((2, 2 * most_shared + max(u_longest, v_longest)))
    return matcher, f.Workspace(tally, harmonic, spare, addresses(tally, harmonic, spare))


def kernels_of(request: Request) -> tuple[Kernel[..., Any], ...]:
    """Return what `request.plan` compiles, to be counted in `Kernel.pays`."""
    return (request.formula.entry,) if request.formula else ()


def uncompiled_seconds(n_pairs: float, cells: float) -> float:
    """Return about how long `score_rows` takes without kernels, for pairs whose rows add up to so many non-zeros."""
    return 2e-4 + 5e-6 * n_pairs + 5e-8 * cells


def compiling_pays(request: Request, n_pairs: float, cells: float) -> bool:
    """Count a job toward compiling `score_rows`, and say if that now pays. Work done in parts tells its size first."""
    return _score_in_order.pays(uncompiled_seconds(n_pairs, cells), _group, *kernels_of(request))


def score_rows(
    premises: RowCache, left: Array, hypotheses: RowCache, right: Array, request: Request, threads: int | None
) -> Array:
    """Return the score of row `left[p]` of `premises` against row `right[p]` of `hypotheses`, for each p."""
    workers, scores = thread_count(threads), np.empty(len(left))
    if not len(left):
        return scores
    if not request.in_kernel:
        return score_plain(premises.matrix, left, hypotheses.matrix, right, request)
    left, right = frozen(left), frozen(right)
    same, width = premises is hypotheses, max(premises.matrix.shape[1], hypotheses.matrix.shape[1])
    u, v = premises.prepare(request, left, workers), hypotheses.prepare(request, right, workers)
    if not compiling_pays(request, len(left), 0):
        lengths = premises.lengths[left], hypotheses.lengths[right]
        if (found := _score_if_small(u, left, v, right, request, width, np.minimum(*lengths))) is not None:
            return found
    # Each pair holds its longer row in the slots and streams the shorter, so pairs are grouped by the longer.
    order, keys = np.empty(len(left), np.int64), np.empty(len(left), np.int32)
    groups = np.zeros(min(len(u.summary) + (0 if same else len(v.summary)), 4 * len(left)) + 1, np.int64)
    u_longest, v_longest, cells = _group(u.indptr, left, v.indptr, right, same, groups, keys, order)
    workers = min(workers, 1 + cells // _CELLS_PER_THREAD)
    n_blocks = max(1 if workers == 1 else workers * _BLOCKS_PER_THREAD, cells >> 26)
    own = threading.local()

    def score_block(block: slice) -> None:
        if not hasattr(own, "scratch"):
            own.scratch = scratch(u_longest, v_longest, width, cells / workers, request)
        matcher, work = own.scratch
        spare = np.empty((2, len(matcher.in_u)), np.uint32)
        _score_in_order(u, left, v, right, same, order[block], request.plan, matcher, spare, work, scores)

    if n_blocks == 1:
        score_block(slice(None))
    else:
        map_blocks(score_block, slices(len(left), len(left) // n_blocks + 1), workers)
    return scores


def _score_if_small(
    u: Rows, left: Array, v: Rows, right: Array, request: Request, width: int, shorter: Array
) -> Array | None:
    """Return the scores without kernels, or None if compiling pays. `shorter` is each pair's lesser length.

    The time depends on the measure and on how much the rows share, by a factor of fifty. So the first pairs are timed.
    """
    costs = np.cumsum(shorter + 30)
    counted = 3 * shorter.sum() + 20 * shorter.max()
    if compiling_pays(request, 0, counted):
        return None
    n, start = int(costs.searchsorted(_CELLS_TIMED)) + 1, time.thread_time()
    first = score_uncompiled(u, left[:n], v, right[:n], request, width)
    seconds = (time.thread_time() - start) * costs[-1] / costs[len(first) - 1]
    uncounted = max(0.0, seconds - uncompiled_seconds(len(left), counted))
    pays = _score_in_order.pays(uncounted, _group, *kernels_of(request))
    if n >= len(left):
        return first
    return None if pays else np.append(first, score_uncompiled(u, left[n:], v, right[n:], request, width))


@device
def _held_row(u_indptr: Array, i: int, v_indptr: Array, j: int, same: bool) -> tuple[bool, int]:
    """Return whether the premise is the longer row, and a number for the longer row."""
    hold_u = u_indptr[i + 1] - u_indptr[i] >= v_indptr[j + 1] - v_indptr[j]
    return hold_u, hold_u * i + (1 - hold_u) * (j if same else j + len(u_indptr) - 1)


@kernel
def _group(
    u_indptr: Array, left: Array, v_indptr: Array, right: Array, same: bool, groups: Array, keys: Array, order: Array
) -> tuple[int, int, int]:
    """Sort the pairs by held row. Return the longest row of each side, and roughly the cells to be read."""
    n_groups, u_longest, v_longest, cells = len(groups) - 1, 0, 0, 0
    for pair in range(len(left)):
        i, j = left[pair], right[pair]
        k, length = u_indptr[i + 1] - u_indptr[i], v_indptr[j + 1] - v_indptr[j]
        u_longest, v_longest = max(u_longest, k), max(v_longest, length)
        cells += 20 + min(k, length) + max(k, length) // 8
        key = _held_row(u_indptr, i, v_indptr, j, same)[1]
        keys[pair] = key if key < n_groups else key % n_groups
    for key in keys:
        groups[key + 1] += 1
    for group in range(n_groups):
        groups[group + 1] += groups[group]
    for pair in range(len(left)):
        order[groups[keys[pair]]] = pair
        groups[keys[pair]] += 1
    return u_longest, v_longest, cells


@kernel(seconds=4)
def _score_in_order(
    u: Rows,
    left: Array,
    v: Rows,
    right: Array,
    same: bool,
    order: Array,
    plan: f.Plan,
    matcher: Matcher,
    spare: Array,
    work: f.Workspace,
    scores: Array,
) -> None:
    # A pair is matched one step before it is scored, so that its shared cells are on their way meanwhile.
    ahead, behind, n = matcher, Matcher(matcher.slots, matcher.state, spare[0], spare[1]), 0
    for at in range(len(order) + 1):
        # Rows lie at random in memory, so each step toward the next ones is asked for ahead of its use.
        if at + 8 < len(order):
            prefetch(left, order[at + 8])
            prefetch(right, order[at + 8])
            prefetch(u.indptr, left[order[at + 4]])
            prefetch(v.indptr, right[order[at + 4]])
            i, j = left[order[at + 1]], right[order[at + 1]]
            hold_u, key = _held_row(u.indptr, i, v.indptr, j, same)
            if hold_u or key != matcher.state[0]:
                _fetch_row(v, j)
            if not hold_u or key != matcher.state[0]:
                _fetch_row(u, i)
        n_behind = n
        if at < len(order):
            i, j = left[order[at]], right[order[at]]
            hold_u, key = _held_row(u.indptr, i, v.indptr, j, same)
            n = _match(u, i, v, j, hold_u, key, plan, ahead)
            prefetch(u.summary, i * u.summary.shape[1])
            prefetch(v.summary, j * v.summary.shape[1])
            _fetch_cells(u.weights, u.indptr[i], 1, ahead.in_u, n if plan.reads & U_WEIGHTS else 0)
            _fetch_cells(v.weights, v.indptr[j], 1, ahead.in_v, n if plan.reads & V_WEIGHTS else 0)
        if at:
            pair = order[at - 1]
            premise = _side(u, left[pair], behind.in_u[:n_behind])
            scores[pair] = score_sides(premise, _side(v, right[pair], behind.in_v[:n_behind]), plan, work)
        if at < len(order) and plan.reads & RANKS:  # Apart from the weights, since too many requests at once stall.
            _fetch_cells(u.ranks, u.indptr[i], 2, ahead.in_u, n if plan.reads & U_RANKS else 0)
            _fetch_cells(v.ranks, v.indptr[j], 2, ahead.in_v, n if plan.reads & V_RANKS else 0)
        ahead, behind = behind, ahead


@device
def _fetch_cells(values: Array, start: int, per_cell: int, positions: Array, n: int) -> None:
    for at in range(n):
        prefetch(values, per_cell * (np.int64(start) + np.int64(positions[at])))


@device
def _fetch_row(rows: Rows, row: int) -> None:
    start = np.int64(rows.indptr[row])
    for cell in range(start, min(start + 512, rows.indptr[row + 1]), 16):
        prefetch(rows.indices, cell)
    # In a counted space the first columns are the most frequent, and so the likeliest to be shared.
    for cell in range(start, min(start + 64, rows.indptr[row + 1]), 16):
        prefetch(rows.weights, cell)
        prefetch(rows.weights, cell + 8)
        prefetch(rows.ranks, 2 * cell)


@device
def score_pair(
    u: Rows,
    i: int,
    v: Rows,
    j: int,
    hold_u: bool,
    key: int,
    plan: f.Plan,
    matcher: Matcher,
    work: f.Workspace,
) -> float:
    """Score row i of u against row j of v. `key` names the held row, which stays in the slots for the next call."""
    n = _match(u, i, v, j, hold_u, key, plan, matcher)
    return score_sides(_side(u, i, matcher.in_u[:n]), _side(v, j, matcher.in_v[:n]), plan, work)


@device
def _match(u: Rows, i: int, v: Rows, j: int, hold_u: bool, key: int, plan: f.Plan, matcher: Matcher) -> int:
    """Write where the shared features are in each row, and count them."""
    if not plan.matched:
        return 0
    of_u, of_v = u.indices[u.indptr[i] : u.indptr[i + 1]], v.indices[v.indptr[j] : v.indptr[j + 1]]
    held, streamed = (of_u, of_v) if hold_u else (of_v, of_u)
    in_held, in_streamed = (matcher.in_u, matcher.in_v) if hold_u else (matcher.in_v, matcher.in_u)
    if len(matcher.slots):
        return _match_by_slots(held, key, streamed, matcher, in_held, in_streamed)
    return _match_by_merge(held, streamed, in_held, in_streamed)


@device
def _side(rows: Rows, row: int, shared: Array) -> f.Side:
    cells = slice(rows.indptr[row], rows.indptr[row + 1])
    return f.Side(rows.weights[cells], rows.ranks[cells], rows.summary[row], rows.optional[row], shared)


@device
def _match_by_slots(
    held: Array, key: int, streamed: Array, matcher: Matcher, in_held: Array, in_streamed: Array
) -> int:
    slots, state = matcher.slots, matcher.state
    if state[0] != key:
        # Each held row writes higher numbers than the last, so the slots need no clearing until those run out.
        if state[2] + len(held) >= 2**32:
            slots[:] = 0
            state[2] = 1
        state[0], state[1], state[2] = key, state[2], state[2] + len(held)
        first = state[1]
        whole = len(held) & ~15
        for line in range(0, whole, 16):
            prefetch(held, line + 512)
            for at in range(16):
                slots[held[np.uint64(line + at)]] = first + line + at
        for at in range(whole, len(held)):
            slots[held[np.uint64(at)]] = first + at
    base, n = np.uint32(state[1]), np.uint64(0)
    for at in range(len(streamed)):
        in_streamed[n] = at
        n += np.uint64(slots[streamed[at]] >= base)
    for at in range(np.int64(n)):
        in_held[at] = slots[streamed[in_streamed[at]]] - base
    return int(np.int64(n))


@device
def _match_by_merge(a: Array, b: Array, in_a: Array, in_b: Array) -> int:
    i = j = n = np.uint64(0)
    while i < np.uint64(len(a)) and j < np.uint64(len(b)):
        first, second = a[i], b[j]
        in_a[n], in_b[n] = i, j
        n += np.uint64(first == second)
        i += np.uint64(first <= second)
        j += np.uint64(second <= first)
    return int(np.int64(n))
