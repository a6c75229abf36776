"""Adding postings to two sums and a count, as vector operations. LLVM lowers them for any CPU."""

from collections.abc import Callable
from typing import Any

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import instruction

#: A position has four float32: two sums, one more than its hits, and 1.
FRESH = (0.0, 0.0, 1.0, 1.0)


def _adder(n: int) -> Callable[..., Any]:
    """Return the definition of an instruction for `n` postings."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from llvmlite import ir
        from numba.core import cgutils

        int32, quad, quads = ir.IntType(32), ir.VectorType(ir.FloatType(), 4), ir.VectorType(ir.FloatType(), 4 * n)

        def pointer(argument: int, at: Any) -> Any:
            array = context.make_array(signature.args[argument])(context, builder, args[argument])
            return builder.gep(array.data, [at])

        def lanes(first: Any, second: Any, chosen: Any) -> Any:
            return builder.shuffle_vector(first, second, ir.VectorType(int32, len(chosen))(list(chosen)))

        def repeated(*values: Any) -> Any:
            one = quad([0] * 4)
            for lane, value in enumerate(values):
                one = builder.insert_element(one, value, int32(lane))
            return lanes(one, one, [0, 1, 2, 3] * n)

        at, (a, b, c, d, hit) = args[4], cgutils.unpack_tuple(builder, args[5])
        fused = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(quads, [quads] * 3), f"llvm.fmuladd.v{4 * n}f32"
        )
        halves = ir.VectorType(ir.IntType(16), n).as_pointer()
        p, q = (builder.load(builder.bitcast(pointer(values, at), halves), align=2) for values in (2, 3))
        both = lanes(p, q, range(2 * n))
        posted = lanes(
            both, both.type([0] * 2 * n), [lane for i in range(n) for lane in (2 * n, i, 2 * n, n + i, *[2 * n] * 4)]
        )
        added = builder.call(fused, [builder.bitcast(posted, quads), repeated(b, d), repeated(a, c, hit)])

        origin = builder.bitcast(pointer(0, at.type(0)), quad.as_pointer())
        positions = (builder.load(pointer(1, builder.add(at, at.type(i)))) for i in range(n))
        homes = [builder.gep(origin, [builder.zext(position, at.type)]) for position in positions]
        parts = [builder.load(home, align=4) for home in homes]
        held = lanes(parts[0], parts[-1], range(4 * n))
        times = lanes(held, held, [4 * i + lane for i in range(n) for lane in (3, 2, 3, 3)])
        summed = builder.call(fused, [added, times, held])
        for i, home in enumerate(homes):
            builder.store(lanes(summed, summed, range(4 * i, 4 * i + 4)), home, align=4)
        return context.get_dummy_value()

    def typed(_context: Any, sums: Any, positions: Any, p: Any, q: Any, _at: Any, terms: Any) -> Any:
        from numba import types

        return types.void(sums, positions, p, q, types.int64, terms), generate

    return typed


@instruction(_adder(1))
def add_one(quads: Array, positions: Array, p: Array, q: Array, at: int, terms: tuple[Any, ...]) -> None:
    """For the posting `at`, add a + b p to its first sum, (c + d q) (hits + 1) to its second, and `hit` to its hits.

    The terms are the float32 (a, b, c, d, hit).
    """
    raise NotImplementedError("only kernels can call this")


@instruction(_adder(2))
def add_two(quads: Array, positions: Array, p: Array, q: Array, at: int, terms: tuple[Any, ...]) -> None:
    """The same for that posting and the next. No list has a position twice."""
    raise NotImplementedError("only kernels can call this")
