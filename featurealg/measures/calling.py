"""What a measure's function is given, and how a kernel calls it.

Each measure is compiled alone, and kernels call it by its address. So one cached kernel serves every measure, in
scoring, search and the join, and a measure that is not used is never compiled.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import Kernel, device, instruction
from featurealg.runtime.lazy import lazy

# What a function reads of the shared features. The rest is not fetched for it.
U_WEIGHTS, V_WEIGHTS, U_RANKS, V_RANKS = 1, 2, 4, 8
WEIGHTS, RANKS = U_WEIGHTS | V_WEIGHTS, U_RANKS | V_RANKS


class Tally(NamedTuple):
    """Scratch for the hits in each block of tied ranks. `counts` and `marks` are all zero between pairs."""

    counts: Array  # Three for the block that starts at each rank: its hits, their credit and its size.
    marks: Array  # A bit for each block with a hit.
    listed: Array  # Those blocks.


class Row(NamedTuple):
    """One side of a pair, as a built-in measure sees it. Uncompiled, the arrays are memoryviews."""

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


def _view(_context: Any, _address: Any, shape: Any, item: Any) -> Any:
    from numba import types
    from numba.core import cgutils
    from numba.np.arrayobj import populate_array

    flat = isinstance(shape, types.Integer)
    kind = types.Array(item.instance_type, 1 if flat else len(shape), "C")

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        made, cell = context.make_array(kind)(context, builder), context.get_data_type(kind.dtype)
        size = context.get_constant(types.intp, context.get_abi_sizeof(cell))
        lengths = [args[1]] if flat else cgutils.unpack_tuple(builder, args[1])
        strides = [size] if flat else [builder.mul(size, lengths[1]), size]
        data = builder.inttoptr(args[0], cell.as_pointer())
        populate_array(made, data=data, shape=lengths, strides=strides, itemsize=size, meminfo=None)
        return made._getvalue()

    return kind(types.uintp, types.intp if flat else types.UniTuple(types.intp, 2), item), generate


@instruction(_view)
def view(address: int, shape: int | tuple[int, int], item: type) -> Array:
    """Return the array at an address."""
    raise NotImplementedError("only a kernel has addresses")


def argument_types() -> tuple[Any, ...]:
    """Return numba's types for the arguments of an entry.

    They are plain numbers, as an array would be passed as seven. In order: the number of shared features; each side,
    as `_row` takes it; the addresses of the tally's arrays and of the harmonic numbers; the width; and an option.
    """
    from numba import types

    address, size, number = types.uintp, types.intp, types.float64
    side = types.Tuple([size, *[address] * 7, *[number] * 5])
    return size, side, side, types.UniTuple(address, 4), number, number


def _call(_context: Any, _address: Any, _n: Any, _u: Any, _v: Any, _common: Any, _width: Any, _option: Any) -> Any:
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
def call(address: int, n: int, u: Any, v: Any, common: Any, width: float, option: float) -> float:
    """Return the score from the entry at an address. See `argument_types`."""
    raise NotImplementedError("only a kernel has addresses")


@device
def _row(n: int, side: tuple[Any, ...], common: tuple[int, ...], width: float) -> Row:
    length, shared, above, tied, positions, weights, optional, scratch, scale, total, squares, norm, tail = side
    tally = Tally(
        view(common[0], (length, 3), np.int64),
        view(common[1], length // 64 + 1, np.uint64),
        view(common[2], n + 4, np.uint32),
    )
    return Row(
        view(shared, n, np.float64),
        view(above, n, np.int32),
        view(tied, n, np.int32),
        view(positions, n, np.uint32),
        view(weights, length, np.float64),
        scale,
        total,
        squares,
        norm,
        tail,
        view(optional, 2, np.float64),
        width,
        view(scratch, 2 * n + length, np.float64),
        tally,
        view(common[3], (length + 1, 2), np.float64),
    )


class Formula:
    """A device of two Rows, and perhaps of the number named `option`, that `reads` so much of the shared features."""

    def __init__(self, function: Callable[..., float], reads: int, option: str | None = None) -> None:
        def without_option(n: int, u: Any, v: Any, common: Any, width: float, option: float) -> float:
            return function(_row(n, u, common, width), _row(n, v, common, width))

        def with_option(n: int, u: Any, v: Any, common: Any, width: float, option: float) -> float:
            return function(_row(n, u, common, width), _row(n, v, common, width), option)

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
