"""Adding bitmaps to tallies, a vector operation that numba would not find by itself. LLVM lowers it for any CPU."""

from typing import Any

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import instruction

#: The rows that one word of a bitmap covers.
LANES = 64


def _add_bitmaps(_context: Any, tallies: Any, bitmaps: Any, starts: Any, gains: Any, _tile: Any, _least: Any) -> Any:
    from llvmlite import ir
    from numba.core import cgutils, types

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, words, offsets, amounts = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], args[:4], strict=True)
        )
        lane = context.get_data_type(tallies.dtype)
        vector, places = ir.VectorType(lane, LANES), ir.VectorType(ir.IntType(32), LANES)

        def spread(value: Any) -> Any:
            first = builder.insert_element(vector(None), builder.trunc(value, lane), places.element(0))
            return builder.shuffle_vector(first, first, places(None))

        home = builder.gep(builder.bitcast(sums.data, vector.as_pointer()), [args[4]])
        column = builder.gep(words.data, [args[4]])
        held = cgutils.alloca_once_value(builder, builder.load(home, align=1))
        with cgutils.for_range(builder, offsets.nitems) as loop:
            offset, gain = (builder.load(builder.gep(array.data, [loop.index])) for array in (offsets, amounts))
            has = builder.bitcast(builder.load(builder.gep(column, [offset])), ir.VectorType(ir.IntType(1), LANES))
            before = builder.load(held)
            builder.store(builder.select(has, builder.add(before, spread(gain)), before), held)
        after = builder.load(held)
        reached = builder.bitcast(builder.icmp_signed(">=", after, spread(args[5])), ir.IntType(LANES))
        builder.store(builder.select(cgutils.is_not_null(builder, reached), after, vector(None)), home, align=1)
        return reached

    return types.uint64(tallies, bitmaps, starts, gains, types.int64, types.int64), generate


@instruction(_add_bitmaps)
def add_bitmaps(tallies: Array, bitmaps: Array, starts: Array, gains: Array, tile: int, least: int) -> Any:
    """For each f, add `gains[f]` to those of a tile's 64 tallies whose bit is set in `bitmaps[starts[f] + tile]`.

    Return a bit for each tally that is then at least `least`. If none is, set the 64 to zero.
    """
    raise NotImplementedError("only kernels can call this")
