"""The kernels that Python calls, each compiled for the one signature that it is called with."""

import functools
from collections.abc import Callable
from typing import Any

from numba import float32, float64, int64, none

from graph_core.runtime.kernels.jit import standalone
from graph_core.runtime.kernels.stages import CALL
from graph_core.runtime.kernels.step import step
from graph_core.runtime.kernels.world import frame_joints, place_joints, turn_joints

_WORDS, _FLOATS, _ROWS, _POSES, _CHOSEN = float64[::1], float32[::1], float64[:, ::1], float32[:, ::1], int64[::1]
_JOINTS = float64[:, :, ::1]
_READERS = {"place_joints": place_joints, "turn_joints": turn_joints, "frame_joints": frame_joints}


@functools.cache
def stepper() -> Callable[..., int]:
    """`step`. It takes its arrays on trust, as checking their types costs a third of a character's tick."""
    return _entry(step, _WORDS, _FLOATS, _ROWS, _POSES, _ROWS, _POSES, _JOINTS, _CHOSEN, float64, int64, int64)


@functools.cache
def reader(name: str) -> Callable[..., None]:
    """One of the kernels that work in world space, likewise."""
    return _entry(_READERS[name], _WORDS, _ROWS, _POSES, _POSES, _CHOSEN, _JOINTS)


def compile_all() -> None:
    for name in _READERS:
        reader(name)
    stepper()


def _entry(kernel: Any, *signature: Any) -> Any:
    """The compiled function itself, without numba's dispatch."""
    return kernel.compile(signature)


def address_of(hook: Callable[..., None]) -> int:
    """Where the core can call a stage's kernel, which is compiled or loaded on first use."""
    result = _compiled(hook)
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


@functools.cache
def _compiled(hook: Callable[..., None]) -> Any:
    dispatcher: Any = standalone(hook, fused=True)
    dispatcher.compile(none(CALL))
    return dispatcher.overloads[CALL,]
