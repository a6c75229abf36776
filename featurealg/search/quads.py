"""Adding postings to two sums and a count, as vector operations. LLVM lowers them for any CPU."""

from collections.abc import Callable
from typing import Any

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, instruction

#: A position has four float32: two sums, one more than its hits, and 1.
FRESH = (0.0, 0.0, 1.0, 1.0)


def _adder(n: int) -> Callable[..., Any]:
    """Return the definition of an instruction for one posting, or for eight."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from llvmlite import ir
        from numba.core import cgutils

        width = min(n, 2)  # The quads in one register.
        int32, quad, quads = ir.IntType(32), ir.VectorType(ir.FloatType(), 4), ir.VectorType(ir.FloatType(), 4 * width)

        def pointer(argument: int, at: Any) -> Any:
            array = context.make_array(signature.args[argument])(context, builder, args[argument])
            return builder.gep(array.data, [at])

        def lanes(first: Any, second: Any, chosen: Any) -> Any:
            return builder.shuffle_vector(first, second, ir.VectorType(int32, len(chosen))(list(chosen)))

        def repeated(*values: Any) -> Any:
            one = quad([0] * 4)
            for lane, value in enumerate(values):
                one = builder.insert_element(one, value, int32(lane))
            return lanes(one, one, [0, 1, 2, 3] * width)

        at, (a, b, c, d, hit) = args[4], cgutils.unpack_tuple(builder, args[5])
        fused = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(quads, [quads] * 3), f"llvm.fmuladd.v{4 * width}f32"
        )
        halves, wide = ir.VectorType(ir.IntType(16), n).as_pointer(), ir.VectorType(int32, n)
        p, q = (builder.load(builder.bitcast(pointer(values, at), halves), align=2) for values in (2, 3))
        p, q = (builder.shl(builder.zext(values, wide), wide([16] * n)) for values in (p, q))
        p, q = (builder.bitcast(values, ir.VectorType(ir.FloatType(), n)) for values in (p, q))
        origin = builder.bitcast(pointer(0, at.type(0)), quad.as_pointer())
        for first in range(n // width):
            # Posting i goes with i + 4, which lies in the other half of a register, so no shuffle crosses over.
            chosen = [first, first + 4][:width]
            # The last two lanes are multiplied by 0, so any finite number will do there.
            pairs = [lane for i in chosen for lane in (i & ~1, n + (i & ~1), i | (n > 1), n + (i | (n > 1)))]
            own = [4 * half + 2 * (first % 2) + lane for half in range(width) for lane in (0, 1, 0, 1)]
            posted = lanes(both := lanes(p, q, pairs), both, own)
            added = builder.call(fused, [posted, repeated(b, d), repeated(a, c, hit)])
            positions = (builder.load(pointer(1, builder.add(at, at.type(i)))) for i in chosen)
            homes = [builder.gep(origin, [builder.zext(position, at.type)]) for position in positions]
            parts = [builder.load(home, align=4) for home in homes]
            held = lanes(parts[0], parts[-1], range(4 * width))
            times = lanes(held, held, [4 * i + lane for i in range(width) for lane in (3, 2, 3, 3)])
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


@instruction(_adder(8))
def add_eight(quads: Array, positions: Array, p: Array, q: Array, at: int, terms: tuple[Any, ...]) -> None:
    """The same for that posting and the next seven. No list has a position twice."""
    raise NotImplementedError("only kernels can call this")


#: The rows that `take_sums` reads at once.
TAKEN = 8


def _take_sums(_context: Any, quads: Any, _position: Any, taken: Any, _at: Any, test: Any) -> Any:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    int32, sums, block = ir.IntType(32), ir.VectorType(ir.FloatType(), TAKEN), ir.VectorType(ir.FloatType(), 4 * TAKEN)
    picks = ir.VectorType(int32, TAKEN)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source, target = (context.make_array(signature.args[at])(context, builder, args[at]) for at in (0, 2))
        home = builder.bitcast(builder.gep(source.data, [builder.mul(args[1], args[1].type(4))]), block.as_pointer())
        held = builder.load(home, align=4)
        builder.store(block(list(FRESH) * TAKEN), home, align=4)
        first, second = (builder.shuffle_vector(held, held, picks(list(range(lane, 4 * TAKEN, 4)))) for lane in (0, 1))
        line = cgutils.unpack_tuple(builder, target.shape)[1]
        for values, at in ((first, args[3]), (second, builder.add(args[3], line))):
            builder.store(values, builder.bitcast(builder.gep(target.data, [at]), sums.as_pointer()), align=4)

        def spread(value: Any) -> Any:
            one = builder.insert_element(sums(None), value, int32(0))
            return builder.shuffle_vector(one, one, picks(None))

        mixed, unmixed, offset, squared, unsquared, cut = map(spread, cgutils.unpack_tuple(builder, args[4]))
        total = builder.fadd(builder.fadd(second, builder.fmul(first, mixed)), offset)
        product = builder.fmul(total, builder.fadd(builder.fmul(total, squared), unsquared))
        product = builder.fmul(product, builder.fadd(builder.fmul(first, unmixed), mixed))
        passing = builder.bitcast(builder.fcmp_ordered(">", product, cut), ir.IntType(TAKEN))
        return builder.zext(passing, ir.IntType(64))

    return types.uint64(quads, types.int64, taken, types.int64, test), generate


@instruction(_take_sums)
def take_sums(quads: Array, position: int, taken: Array, at: int, test: tuple[Any, ...]) -> Any:
    """Move the sums of eight positions to the first two lines of `taken`, and return a bit for each that `passes`."""
    raise NotImplementedError("only kernels can call this")


@device
def passes(first: Any, second: Any, test: tuple[Any, ...]) -> Any:
    """Say whether the product of two factors is past a cut. The float32 in `test` say what the factors are."""
    mixed, unmixed, offset, squared, unsquared, cut = test
    total = second + first * mixed + offset
    return total * (total * squared + unsquared) * (first * unmixed + mixed) > cut
