"""The kernels that Python calls, each compiled for the one signature that it is called with."""

from typing import Any

from numba import float32, float64, int64

from graph_core.runtime.kernels.step import step
from graph_core.runtime.kernels.world import frame_joints, place_joints, turn_joints

__all__ = ["compile_all", "frame_joints", "place_joints", "step", "turn_joints"]


def compile_all() -> None:
    words, floats, rows, poses, chosen = float64[::1], float32[::1], float64[:, ::1], float32[:, ::1], int64[::1]
    reader = (words, rows, poses, floats, chosen, float64[:, :, ::1])
    signatures: list[tuple[Any, tuple[Any, ...]]] = [
        (place_joints, reader),
        (turn_joints, reader),
        (frame_joints, reader),
        (step, (words, floats, rows, poses, words, floats, chosen, float64, int64, int64)),
    ]
    for kernel, signature in signatures:
        kernel.compile(signature)
        kernel.disable_compile()
