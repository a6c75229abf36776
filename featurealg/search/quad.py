"""Postings' parts in two sums and a count, as vector operations. LLVM lowers them for whatever CPU it runs on."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

#: A place has four float32: two sums, one more than its hits, and 1.
FRESH = (0.0, 0.0, 1.0, 1.0)
_FLOAT, _INT16, _INT32 = ir.FloatType(), ir.IntType(16), ir.IntType(32)


def _adder(n: int) -> Callable[..., None]:
    """Return an instruction that takes the quads, a list's places, p and q, a position and terms.

    The terms are the float32 (a, b, c, d, hit). For `n` postings from that position on, one or two, it adds a + b p
    to the first sum, (c + d q) (hits + 1) to the second, and `hit` to the hits. No list has a place twice.
    """
    quad, quads = ir.VectorType(_FLOAT, 4), ir.VectorType(_FLOAT, 4 * n)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def pointer(argument: int, at: Any) -> Any:
            return builder.gep(
                context.make_array(signature.args[argument])(context, builder, args[argument]).data, [at]
            )

        def lanes(first: Any, second: Any, chosen: Any) -> Any:
            return builder.shuffle_vector(first, second, ir.VectorType(_INT32, len(chosen))(list(chosen)))

        def repeated(*values: Any) -> Any:
            one = quad([0] * 4)
            for lane, value in enumerate(values):
                one = builder.insert_element(one, value, _INT32(lane))
            return lanes(one, one, [0, 1, 2, 3] * n)

        at, (a, b, c, d, hit) = args[4], cgutils.unpack_tuple(builder, args[5])
        fused = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(quads, [quads] * 3), f"llvm.fmuladd.v{4 * n}f32"
        )
        halves = ir.VectorType(_INT16, n).as_pointer()
        p, q = (builder.load(builder.bitcast(pointer(values, at), halves), align=2) for values in (2, 3))
        both = lanes(p, q, range(2 * n))
        posted = lanes(
            both, both.type([0] * 2 * n), [lane for i in range(n) for lane in (2 * n, i, 2 * n, n + i, *[2 * n] * 4)]
        )
        added = builder.call(fused, [builder.bitcast(posted, quads), repeated(b, d), repeated(a, c, hit)])

        origin = builder.bitcast(pointer(0, at.type(0)), quad.as_pointer())
        places = (builder.load(pointer(1, builder.add(at, at.type(i)))) for i in range(n))
        homes = [builder.gep(origin, [builder.zext(place, at.type)]) for place in places]
        parts = [builder.load(home, align=4) for home in homes]
        held = lanes(parts[0], parts[-1], range(4 * n))
        times = lanes(held, held, [4 * i + lane for i in range(n) for lane in (3, 2, 3, 3)])
        summed = builder.call(fused, [added, times, held])
        for i, home in enumerate(homes):
            builder.store(lanes(summed, summed, range(4 * i, 4 * i + 4)), home, align=4)
        return context.get_dummy_value()

    def typed(_context: Any, sums: Any, places: Any, p: Any, q: Any, _at: Any, terms: Any) -> Any:
        return types.void(sums, places, p, q, types.int64, terms), generate

    return intrinsic(typed)  # type: ignore[no-any-return]


add_one, add_two = _adder(1), _adder(2)
