"""The kernels that Python calls, each compiled for the one signature that it is called with."""

import functools
from collections.abc import Callable
from typing import Any

from numba import float32, float64, int64, none

from graph_core.runtime.kernels.jit import standalone
from graph_core.runtime.kernels.stages import CALL
from graph_core.runtime.kernels.step import step
from graph_core.runtime.kernels.world import frame_joints, place_joints, turn_joints

__all__ = ["address_of", "compile_all", "frame_joints", "place_joints", "step", "turn_joints"]


def compile_all() -> None:
    words, floats, rows, poses, chosen = float64[::1], float32[::1], float64[:, ::1], float32[:, ::1], int64[::1]
    reader = (words, rows, poses, poses, chosen, float64[:, :, ::1])
    signatures: list[tuple[Any, tuple[Any, ...]]] = [
        (place_joints, reader),
        (turn_joints, reader),
        (frame_joints, reader),
        (step, (words, floats, rows, poses, rows, poses, chosen, float64, int64, int64)),
    ]
    for kernel, signature in signatures:
        kernel.compile(signature)
        kernel.disable_compile()


def address_of(hook: Callable[..., None]) -> int:
    """Where the core can call a stage's kernel, which is compiled or loaded on first use."""
    result = _compiled(hook)
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


@functools.cache
def _compiled(hook: Callable[..., None]) -> Any:
    dispatcher: Any = standalone(hook, fused=True)
    dispatcher.compile(none(CALL))
    return dispatcher.overloads[CALL,]
