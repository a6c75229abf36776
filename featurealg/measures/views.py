"""Views of memory by its address, for compiled measures. They cost no copy, and have no form in Python."""

import functools
import operator
from typing import Any

from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import instruction


def _view(_context: Any, _address: Any, shape: Any, item: Any) -> Any:
    from numba import types
    from numba.core import cgutils

    flat = isinstance(shape, types.Integer)
    kind = types.Array(item.instance_type, 1 if flat else len(shape), "C")

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        made, cell = context.make_array(kind)(context, builder), context.get_data_type(kind.dtype)
        size = context.get_constant(types.intp, context.get_abi_sizeof(cell))
        lengths = [args[1]] if flat else cgutils.unpack_tuple(builder, args[1])
        strides = [size] if flat else [builder.mul(size, lengths[1]), size]
        data = builder.inttoptr(args[0], cell.as_pointer())
        context.populate_array(made, data=data, shape=lengths, strides=strides, itemsize=size, meminfo=None)
        return made._getvalue()

    return kind(types.uintp, types.intp if flat else types.UniTuple(types.intp, 2), item), generate


@instruction(_view)
def view(address: int, shape: int | tuple[int, int], item: type) -> Array:
    """Return the array, of one or two axes, at an address."""
    raise NotImplementedError("only a kernel has addresses")


def _picked(
    context: Any, _n: Any, _positions: Any, _address: Any, _stride: Any, _shift: Any, _mask: Any, item: Any
) -> Any:
    from numba import types

    kind = _picked_type()(item.instance_type)
    context.refresh()

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        made = context.get_value_type(kind)(None)
        for field, value in enumerate(args[:-1]):
            made = builder.insert_value(made, value, field)
        return made

    return kind(*[types.intp] * 6, item), generate


@instruction(_picked)
def picked(n: int, positions: int, address: int, stride: int, shift: int, mask: int, item: type) -> Array:
    """Return a sequence of the items at `address + stride * p`, for each of the n uint32 p at `positions`.

    An item is a float64, or an int64 that is read from 32 bits, shifted right and masked. It has `len` and indexing.
    """
    raise NotImplementedError("only a kernel has addresses")


@functools.cache
def _picked_type() -> Any:
    from llvmlite import ir
    from numba import extending, types

    fields = ("n", "positions", "address", "stride", "shift", "mask")
    word, half = ir.IntType(64), ir.IntType(32)

    class Picked(types.Type):  # type: ignore[misc]
        def __init__(self, item: Any) -> None:
            self.item = item
            super().__init__(f"Picked({item})")

    @extending.register_model(Picked)
    class Model(extending.models.StructModel):  # type: ignore[misc]
        def __init__(self, manager: Any, kind: Any) -> None:
            super().__init__(manager, kind, [(field, types.intp) for field in fields])

    def length(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.extract_value(args[0], 0)

    def item_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _, positions, address, stride, shift, mask = (builder.extract_value(args[0], at) for at in range(len(fields)))
        at = context.cast(builder, args[1], signature.args[1], types.intp)
        position = builder.zext(builder.load(builder.gep(builder.inttoptr(positions, half.as_pointer()), [at])), word)
        cell = builder.gep(builder.inttoptr(address, ir.IntType(8).as_pointer()), [builder.mul(position, stride)])
        if signature.return_type == types.float64:
            return builder.load(builder.bitcast(cell, ir.DoubleType().as_pointer()))
        bits = builder.zext(builder.load(builder.bitcast(cell, half.as_pointer()), align=2), word)
        return builder.and_(builder.lshr(bits, shift), mask)

    extending.type_callable(len)(lambda _: lambda values: types.intp if isinstance(values, Picked) else None)
    extending.type_callable(operator.getitem)(
        lambda _: lambda values, at: values.item if isinstance(values, Picked) else None
    )
    extending.lower_builtin(len, Picked)(length)
    extending.lower_builtin(operator.getitem, Picked, types.Integer)(item_at)
    return Picked
