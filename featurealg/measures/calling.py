"""What a measure's function is given, and how a kernel calls it.

Each measure is compiled alone, and kernels call it by its address. So one cached kernel serves every measure, in
scoring, search and the join, and a measure that is not used is never compiled.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from featurealg.measures.views import picked, view
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import Kernel, device, instruction
from featurealg.runtime.lazy import lazy

# A row's summary. `Row` says what these are.
SCALE, TOTAL, SQUARES, L1, L2, TAIL = range(6)
#: In place of L1 or L2, for no normalizing.
RAW = -1

# What a function reads of the shared features. The rest is not fetched for it.
U_WEIGHTS, V_WEIGHTS, U_RANKS, V_RANKS = 1, 2, 4, 8
WEIGHTS, RANKS = U_WEIGHTS | V_WEIGHTS, U_RANKS | V_RANKS


class Tally(NamedTuple):
    """Scratch for the hits in each block of tied ranks. `counts` and `marks` are all zero between pairs."""

    counts: Array  # Three for the block that starts at each rank: its hits, their credit and its size.
    marks: Array  # A bit for each block with a hit.
    listed: Array  # Those blocks.


class Row(NamedTuple):
    """One side of a pair, as a built-in measure sees it. Of its arrays, use only `len` and indexing."""

    shared: Array  # Its weights on the features that both sides have, in column order.
    above: Array  # For each of those, how many of the row's weights are heavier,
    tied: Array  # and how many are equal, itself included;
    positions: Array  # and where it is in `weights`.
    weights: Array
    scale: float  # A power of two that brings the weights near 1, so that their sums stay in range.
    total: float  # This and the next two are of the scaled weights.
    squares: float
    norm: float  # What to divide them by to normalize, or 0 if that was not asked for.
    tail: float  # H_D - H_k
    optional: Array  # What `RowCache` works out from the measure's options.
    width: float
    scratch: Array  # Room for `shared` twice and `weights` once.
    tally: Tally
    harmonic: Array  # From `harmonic_numbers`.


def argument_types() -> tuple[Any, ...]:
    """Return numba's types for the arguments of an entry. They are numbers, as an array would be passed as seven.

    In order: the number of shared features; each side, as `_row` takes it; the address of the `addresses` of a
    thread's scratch; which figure of a summary is the norm; the width; and an option.
    """
    from numba import types

    side = types.UniTuple(types.intp, 7)
    return types.intp, side, side, types.intp, types.intp, types.float64, types.float64


def addresses(tally: Tally, harmonic: Array, scratch: Array) -> Array:
    """Return where an entry finds these arrays, which must be kept alive. `scratch` has a line for each side."""
    return np.array([each.__array_interface__["data"][0] for each in (*tally, harmonic, *scratch)], np.int64)


def _call(
    _context: Any, _address: Any, _n: Any, _u: Any, _v: Any, _work: Any, _norm: Any, _d: Any, _option: Any
) -> Any:
    from numba import types

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        convention = context.call_conv
        pointer = convention.get_function_type(types.float64, argument_types()).as_pointer()
        function = builder.inttoptr(args[0], pointer)
        status, score = convention.call_function(builder, function, types.float64, argument_types(), args[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return score

    return types.float64(types.int64, *argument_types()), generate


@instruction(_call)
def call(address: int, n: int, u: Any, v: Any, work: int, norm: int, width: float, option: float) -> float:
    """Return the score from the entry at an address. See `argument_types`."""
    raise NotImplementedError("only a kernel has addresses")


@device
def _row(n: int, side: tuple[int, ...], line: int, work: int, norm: int, width: float) -> Row:
    length, rank_bytes, positions, weights, ranks, summary, optional = side
    at, figures = view(work, 6, np.int64), view(summary, 6, np.float64)
    counts, marks = view(at[0], (length, 3), np.int64), view(at[1], (length + 63) >> 6, np.uint64)
    # A cell's two ranks have 16 bits each, and are read as one number, or 32.
    narrow, mask = rank_bytes == 2, (1 << 8 * rank_bytes) - 1
    return Row(
        picked(n, positions, weights, 8, 0, 0, np.float64),
        picked(n, positions, ranks, 2 * rank_bytes, 0, mask, np.int64),
        picked(n, positions, ranks if narrow else ranks + 4, 2 * rank_bytes, 16 if narrow else 0, mask, np.int64),
        view(positions, n, np.uint32),
        view(weights, length, np.float64),
        figures[SCALE],
        figures[TOTAL],
        figures[SQUARES],
        0.0 if norm == RAW else figures[norm],
        figures[TAIL],
        view(optional, 2, np.float64),
        width,
        view(at[4 + line], 2 * n + length, np.float64),
        Tally(counts, marks, view(at[2], n + 4, np.uint32)),
        view(at[3], (length + 1, 2), np.float64),
    )


class Formula:
    """A device of two Rows, and perhaps of the number named `option`, that `reads` so much of the shared features."""

    def __init__(self, function: Callable[..., float], reads: int, option: str | None = None) -> None:
        def without_option(n: int, u: Any, v: Any, work: int, norm: int, width: float, option: float) -> float:
            return function(_row(n, u, 0, work, norm, width), _row(n, v, 1, work, norm, width))

        def with_option(n: int, u: Any, v: Any, work: int, norm: int, width: float, option: float) -> float:
            return function(_row(n, u, 0, work, norm, width), _row(n, v, 1, work, norm, width), option)

        entry = with_option if option else without_option
        # The cache and the linker know a kernel by these names.
        entry.__module__, entry.__qualname__ = function.__module__, f"{function.__qualname__}_entry"
        self.function, self.reads, self.option, self.entry = function, reads, option, Kernel(entry, 0.8)

    @lazy
    def address(self) -> int:
        """Where `call` finds the entry, for as long as this object lives. Reading it compiles the function."""
        dispatcher = self.entry.dispatcher()
        from numba import types

        dispatcher.compile(types.float64(*argument_types()))
        compiled = dispatcher.overloads[argument_types()]
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
