"""The hook that the core calls in place of one that isn't loaded yet."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from graph_core.runtime.kernels.memory import address_at, run_of
from graph_core.runtime.kernels.stages import Call, _call
from graph_core.runtime.records import NO_HOOK


def stand_in(s: Call) -> None:
    """The word before a stage's hooks has a C function, which gives the address of the hook at a place."""
    address = _fetch(address_at(s, s.stage.hooks - 1).value, s.stage.hooks + run_of(s).hook)
    if address != NO_HOOK:
        _call(address, s)


@intrinsic
def _fetch(typing_context: Any, function: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = context.get_value_type(types.int64)
        return builder.call(builder.inttoptr(arguments[0], ir.FunctionType(word, [word]).as_pointer()), [arguments[1]])

    return types.int64(types.int64, types.int64), generate
