"""The two ways in which the top-k kernel sums terms and reads off upper bounds. Only the one in use is compiled."""

import math
from typing import Any, NamedTuple

import numpy as np

from featurealg.measures import bounds_upper as upper
from featurealg.measures import factors as f
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import by_class, device, trailing_zeros
from featurealg.search.quads import FRESH, TAKEN, passes, take_sums
from featurealg.search.upper_bounds import fill_bounds, share, square
from featurealg.search.walks import Steps, walk_one_sum, walk_two_sums

#: The rows whose sums are read at a time.
CHUNK = 512
#: Below this, a float32 product may have underflowed.
_TINY = 1e-30
_ZERO, _ONE = np.float32(0), np.float32(1)


class Shape(NamedTuple):
    """How a factor's sum gives its bound. Each figure is a row's part, by position, plus the query's."""

    shape: int
    xs: Array
    ys: Array
    lowest: Array  # The least of `xs` in each tier.
    x: Array
    y: Array


class Route(NamedTuple):
    """The steps of a block of queries."""

    starts: Array  # By query.
    lists: Array
    terms: Array


class SeparateSums(NamedTuple):
    """A walk for each factor, of which there are one or two. A second with NO_TERM reads the first's sums."""

    route: Route
    factors: int
    shapes: tuple[Shape, Shape]
    forms: tuple[int, int]
    values: tuple[Array, Array]
    second_terms: Array


class PairedSums(NamedTuple):
    """One walk with two sums: of a SHARE, and of a SHARE or a SQUARE. With one factor, its sum is the two together."""

    route: Route
    factors: int
    shapes: tuple[Shape, Shape]
    values: tuple[Array, Array]


class Tallies(NamedTuple):
    """One thread's sums by position, which are fresh between walks, and its scratch for a chunk of them."""

    sums: Array  # One after the other for each factor; or quads.
    taken: Array  # Each factor's sums, and spare terms.
    figures: Array  # Two figures, and the second factor's bounds.
    flags: Array
    flag_words: Array  # The same, eight at a time.
    positions: Array
    bounds: Array


def tallies_for(kind: type, n_positions: int) -> Tallies:
    sums = np.zeros(4 * n_positions + 16 if kind is PairedSums else 2 * n_positions, np.float32)
    if kind is PairedSums:
        sums = sums[-sums.ctypes.data % 64 // 4 :][: 4 * n_positions]  # So that no quad straddles two cache lines.
        sums.reshape(-1, 4)[:] = FRESH
    flags, taken = np.zeros(CHUNK, np.uint8), np.zeros((3, CHUNK), np.float32)
    chunk = np.empty(CHUNK, np.uint32), np.empty(CHUNK)
    return Tallies(sums, taken, np.empty((3, CHUNK)), flags, flags.view(np.uint64), *chunk)


class Reading(NamedTuple):
    """What is the same for all the chunks of one walk."""

    number: int  # The query's.
    factors: int  # Those that were walked. One that was not is taken to be 1.
    credit: float
    margin: float
    lowest: tuple[float, float]  # The least that each factor's x can be.
    plan: f.Plan


@by_class
def walk(how: Any, steps: Steps, first_step: int, factors: int, positions: Array, own: Tallies) -> None:
    """Add up a query's terms."""


@by_class
def read(how: Any, reading: Reading, touched: Array, start: int, size: int, least: float, own: Tallies) -> int:
    """Take the sums of `size` positions: those `touched` or, if there are none, those from `start` on.

    Put those whose bound may reach `least` in `own.positions` and `own.bounds`, and return their number. Of paired
    sums, the first factor's bounds are left in `own.figures[0]`.
    """
    raise NotImplementedError


@walk.register(PairedSums)
def _(how: Any, steps: Steps, first_step: int, factors: int, positions: Array, own: Tallies) -> None:
    walk_two_sums(steps, positions, how.values[0], how.values[1], own.sums)


@walk.register(SeparateSums)
def _(how: Any, steps: Steps, first_step: int, factors: int, positions: Array, own: Tallies) -> None:
    for factor in range(factors):
        if how.forms[factor] != upper.NO_TERM:
            terms = how.second_terms[first_step : first_step + len(steps.terms)] if factor else steps.terms
            sums, mine = own.sums[factor * (len(own.sums) // 2) :], Steps(terms, steps.begins, steps.ends)
            walk_one_sum(how.forms[factor], mine, positions, how.values[factor], own.taken[2], sums)


@read.register(PairedSums)
def _(how: Any, reading: Reading, touched: Array, start: int, size: int, least: float, own: Tallies) -> int:
    first, second, number, margin = how.shapes[0], how.shapes[1], reading.number, reading.margin
    alone, squared, credit = how.factors == 1, second.shape == upper.SQUARE, np.float32(reading.credit)
    # Few rows pass this test on the bare sums, and only those are worth a look at their figures.
    cut = least * reading.lowest[1] * (1.0 if alone else least * reading.lowest[0]) / (margin * margin) ** 2
    mixed, halved, offset = np.float32(alone), np.float32(0.5 * squared), np.float32(credit + second.y[number])
    # If the cut has underflowed, so may a product. Every row then passes that has a sum at all.
    test = (mixed, np.float32(not alone), offset, halved, np.float32(not squared), np.float32(cut))
    test = test if cut > _TINY else (_ONE, _ZERO, credit, _ZERO, _ONE, _ZERO)
    quads, firsts, seconds, n = own.sums, own.taken[0], own.taken[1], 0
    in_bulk = 0 if len(touched) else size - size % TAKEN
    for done in range(0, in_bulk, TAKEN):
        passing = take_sums(quads, start + done, own.taken, done, test)
        while passing:
            own.positions[np.uint64(n)], n = done + np.int64(trailing_zeros(passing)), n + 1
            passing &= passing - np.uint64(1)
    for at in range(in_bulk, size):
        home = quads[4 * (np.int64(touched[at]) if len(touched) else start + at) :]
        firsts[at], seconds[at], own.positions[np.uint64(n)] = home[0], home[1], at
        n += passes(home[0], home[1], test)
        home[0], home[1], home[2], home[3] = FRESH
    for turn in range(n):
        at = own.positions[turn]
        position = np.uint64(touched[at] if len(touched) else start + at)
        total = (seconds[at] + firsts[at] + credit if alone else seconds[at]) * margin
        x = second.xs[position] + second.x[number]
        bound = square(total, x, second.y[number]) if squared else share(total, x)
        if not alone:
            own.figures[0, turn] = share(firsts[at] * margin, first.xs[position] + first.x[number])
            bound = math.sqrt(own.figures[0, turn] * bound)
        own.positions[turn], own.bounds[turn] = position, bound
    return n


@read.register(SeparateSums)
def _(how: Any, reading: Reading, touched: Array, start: int, size: int, least: float, own: Tallies) -> int:
    half, number, credit = len(own.sums) // 2, reading.number, np.float32(reading.credit)
    for factor in range(reading.factors):
        sums, taken = own.sums[factor * half :], own.taken[factor]
        if how.forms[factor] == upper.NO_TERM:
            for at in range(size * factor):
                taken[at] = own.taken[0, at]
        elif len(touched):
            for at in range(size):
                taken[at], sums[touched[at]] = sums[touched[at]], 0
        else:
            sums = sums[start:]
            for at in range(size):
                taken[at], sums[at] = sums[at] + credit, 0
    n, gathered = size, len(touched) > 0 or how.shapes[0].shape == upper.SHARE
    if how.shapes[0].shape == upper.SHARE:
        cut = least * reading.lowest[0] * (least if how.factors == 2 else 1.0) / reading.margin**2
        taken, flags, needed = own.taken[0], own.flags, np.float32(cut if cut > _TINY else 0.0)
        for at in range(size):
            flags[at] = taken[at] > needed
        n = _flagged(size, own)
        for turn in range(n):
            at = own.positions[turn]
            own.taken[0, turn], own.taken[1, turn] = own.taken[0, at], own.taken[1, at]
            own.positions[turn] = touched[at] if len(touched) else start + at
    else:
        positions = own.positions
        for at in range(len(touched)):
            positions[at] = touched[at]
        for at in range(0 if len(touched) else size):
            positions[at] = start + at
    bounds, seconds = own.bounds, own.figures[2]
    for factor in range(reading.factors):
        shape = how.shapes[factor]
        xs, ys = shape.xs[start:], shape.ys[start:]
        if gathered:
            for at in range(n):
                own.figures[0, at], own.figures[1, at] = shape.xs[own.positions[at]], shape.ys[own.positions[at]]
            xs, ys = own.figures[0], own.figures[1]
        sums, out = own.taken[factor, :n], seconds if factor else bounds
        fill_bounds(shape.shape, sums, xs, ys, shape.x[number], shape.y[number], reading.margin, reading.plan, out)
    for at in range(n * (how.factors == 2)):
        bounds[at] = math.sqrt(bounds[at] * (seconds[at] if reading.factors == 2 else 1.0))
    found = False  # Few chunks have any such row, and this loop is vectorized.
    for at in range(n):
        found |= bounds[at] >= least
    return n * found


@device
def _flagged(size: int, own: Tallies) -> int:
    """List in `own.positions` which of the first `size` flags are set, and count them."""
    n = 0
    for word in range((size + 7) >> 3):
        flags = own.flag_words[word]
        while flags:
            at: Any = 8 * word + np.int64(trailing_zeros(flags) >> np.uint64(3))
            flags &= flags - np.uint64(1)
            own.positions[np.uint64(n)] = at
            n += at < size
    return n
