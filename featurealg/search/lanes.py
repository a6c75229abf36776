"""A vector operation that numba would not find by itself. LLVM lowers it for whatever CPU it runs on."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

#: The rows that one word of a bitmap covers.
LANES = 64


def _add_bitmaps(_context: Any, tallies: Any, bitmaps: Any, starts: Any, gains: Any, _tile: Any, _least: Any) -> Any:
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


#: For each f, add `gains[f]` to those of the 64 `tallies` of a `tile` whose bit is set in `bitmaps[starts[f] + tile]`.
#: Return a bit for each tally that is then at least `least`. If none is, set the 64 to zero.
add_bitmaps: Callable[[Any, Any, Any, Any, Any, Any], Any] = intrinsic(_add_bitmaps)
