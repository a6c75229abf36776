"""Two vector operations that numba would not find by itself. LLVM lowers them for whatever CPU it runs on."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

#: The rows that one word of a bitmap covers.
LANES = 64


def _count_ones(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.uint64), generate


def _add_bitmaps(_context: Any, tallies: Any, bitmaps: Any, starts: Any, gains: Any, _tile: Any, _least: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, words, offsets, amounts = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], args[:4], strict=True)
        )
        int32 = ir.IntType(32)
        vector = ir.VectorType(int32, LANES)

        def spread(value: Any) -> Any:
            first = builder.insert_element(vector(None), value, int32(0))
            return builder.shuffle_vector(first, first, vector(None))

        home = builder.gep(builder.bitcast(sums.data, vector.as_pointer()), [args[4]])
        column = builder.gep(words.data, [args[4]])
        held = cgutils.alloca_once_value(builder, builder.load(home, align=4))
        with cgutils.for_range(builder, offsets.nitems) as loop:
            offset, gain = (builder.load(builder.gep(array.data, [loop.index])) for array in (offsets, amounts))
            has = builder.bitcast(builder.load(builder.gep(column, [offset])), ir.VectorType(ir.IntType(1), LANES))
            before = builder.load(held)
            builder.store(builder.select(has, builder.add(before, spread(gain)), before), held)
        builder.store(builder.load(held), home, align=4)
        return builder.bitcast(builder.icmp_signed(">=", builder.load(held), spread(args[5])), ir.IntType(LANES))

    return types.uint64(tallies, bitmaps, starts, gains, types.int64, types.int32), generate


#: The number of set bits of a uint64.
count_ones: Callable[[Any], int] = intrinsic(_count_ones)
#: For each f, add `gains[f]` to those of the 64 `tallies` of a `tile` whose bit is set in `bitmaps[starts[f] + tile]`.
#: Return a bit for each tally that is then at least `least`. Tallies and gains are int32.
add_bitmaps: Callable[[Any, Any, Any, Any, Any, Any], Any] = intrinsic(_add_bitmaps)
