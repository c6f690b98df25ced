"""Short vectors of float32 for numba, so that one instruction works on eight joints.

LLVM won't vectorise a loop over ten components by itself, as it can't prove that they don't overlap.
"""

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from graph_core.runtime.kernels.memory import pointer
from graph_core.runtime.records import LANES

Lanes = Any  # inside a kernel: a vector with +, -, * and /

if TYPE_CHECKING:
    _Type = object
else:
    _Type = types.Type


class LanesType(_Type):
    def __init__(self, width: int) -> None:
        self.width = width
        self.vector = ir.VectorType(ir.FloatType(), width)
        types.Type.__init__(self, name=f"Lanes{width}")


@register_model(LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, lanes.vector)


def _arithmetic(symbol: Callable[..., Any], instruction: str) -> None:
    @type_callable(symbol)
    def typing(context: Any) -> Any:
        return lambda a, b: a if isinstance(a, LanesType) and a == b else None

    @lower_builtin(symbol, LanesType, LanesType)
    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=["contract"])


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, signature: Any, arguments: Any, lanes: LanesType) -> Any:
    offset = context.cast(builder, arguments[1], signature.args[1], types.intp)
    first = pointer(context, builder, signature.args[0], arguments[0], offset, lanes.width)
    return builder.bitcast(first, lanes.vector.as_pointer())


def _broadcast(builder: Any, value: Any, lanes: LanesType) -> Any:
    index = ir.IntType(32)
    single = builder.insert_element(lanes.vector(ir.Undefined), value, index(0))
    return builder.shuffle_vector(single, single, ir.VectorType(index, lanes.width)([0] * lanes.width))


def _loader(lanes: LanesType) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, lanes), align=4)

    return intrinsic(lambda context, array, offset: (lanes(array, offset), generate))  # type: ignore[operator]


def _splatter(lanes: LanesType) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _broadcast(builder, context.cast(builder, arguments[0], signature.args[0], types.float32), lanes)

    return intrinsic(lambda context, value: (lanes(value), generate))  # type: ignore[operator]


def _llvm(builder: Any, name: str, lanes: LanesType, arguments: Any) -> Any:
    kind = ir.FunctionType(lanes.vector, [lanes.vector] * len(arguments))
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{lanes.width}f32"), arguments
    )


load, splat = _loader(LanesType(LANES)), _splatter(LanesType(LANES))
load4 = _loader(LanesType(4))
load16, splat16 = _loader(LanesType(16)), _splatter(LanesType(16))


def shuffler(places: Sequence[int]) -> Any:
    """Make `shuffle(a, b)`, which picks these lanes from `a` followed by `b`."""
    lanes: Any = LanesType(len(places))
    mask = ir.VectorType(ir.IntType(32), len(places))(list(places))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.shuffle_vector(*arguments, mask)

    return intrinsic(lambda context, a, b: (lanes(a, a), generate))


@intrinsic
def store(typing_context: Any, array: Any, offset: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments, value), align=4)
        return context.get_dummy_value()

    return types.none(array, offset, value), generate


@intrinsic
def store_moved(typing_context: Any, array: Any, offset: Any, value: Any, by: Any) -> Any:
    """Store each lane plus its number in the tuple `by`, as float64."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.VectorType(ir.DoubleType(), value.width)
        shift = wide(ir.Undefined)
        for place, number in enumerate(cgutils.unpack_tuple(builder, arguments[3])):
            shift = builder.insert_element(shift, number, ir.IntType(32)(place))
        first = pointer(context, builder, array, arguments[0], arguments[1], value.width)
        moved = builder.fadd(builder.fpext(arguments[2], wide), shift)
        builder.store(moved, builder.bitcast(first, wide.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(array, types.intp, value, by), generate


@intrinsic
def multiply_add(typing_context: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded alike wherever it is compiled. In a sum of two products, LLVM may fuse either."""
    return a(a, b, c), lambda context, builder, _, arguments: _llvm(builder, "fmuladd", a, arguments)


@intrinsic
def sqrt(typing_context: Any, value: Any) -> Any:
    return value(value), lambda context, builder, _, arguments: _llvm(builder, "sqrt", value, arguments)


@intrinsic
def copysign(typing_context: Any, size: Any, sign: Any) -> Any:
    return size(size, sign), lambda context, builder, _, arguments: _llvm(builder, "copysign", size, arguments)


@intrinsic
def if_less(typing_context: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments[:2]), *arguments[2:])

    return a(a, b, then, otherwise), generate
