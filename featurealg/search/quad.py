"""A posting's part in two sums and a count, as one vector operation. LLVM lowers it for whatever CPU it runs on."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

#: A place has four float32: two sums, one more than its hits, and 1.
FRESH = (0.0, 0.0, 1.0, 1.0)


def _add_to_quad(_context: Any, quads: Any, _place: Any, _p: Any, _q: Any, terms: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        int32, quad = ir.IntType(32), ir.VectorType(ir.FloatType(), 4)

        def vector(kind: Any, lanes: dict[int, Any]) -> Any:
            result = kind([0] * kind.count)
            for lane, value in lanes.items():
                result = builder.insert_element(result, value, int32(lane))
            return result

        a, b, c, d, hit = cgutils.unpack_tuple(builder, args[4])
        fused = cgutils.get_or_insert_function(builder.module, ir.FunctionType(quad, [quad] * 3), "llvm.fmuladd.v4f32")
        posted = builder.bitcast(vector(ir.VectorType(ir.IntType(16), 8), {1: args[2], 3: args[3]}), quad)
        added = builder.call(fused, [posted, vector(quad, {0: b, 1: d}), vector(quad, {0: a, 1: c, 2: hit})])
        data = context.make_array(quads)(context, builder, args[0]).data
        home = builder.gep(builder.bitcast(data, quad.as_pointer()), [args[1]])
        held = builder.load(home, align=4)
        times = builder.shuffle_vector(held, held, ir.VectorType(int32, 4)([3, 2, 3, 3]))
        builder.store(builder.call(fused, [added, times, held]), home, align=4)
        return context.get_dummy_value()

    return types.void(quads, types.int64, types.uint16, types.uint16, terms), generate


#: Given the quads, a place, two posted values p and q, and the float32 (a, b, c, d, hit):
#: add a + b p to the first sum, (c + d q) (hits + 1) to the second, and `hit` to the hits.
add_to_quad: Callable[[Any, Any, Any, Any, Any], None] = intrinsic(_add_to_quad)
