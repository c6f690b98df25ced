"""The height of the ground."""

from typing import Any

from numba.core import types
from numba.extending import intrinsic

from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import Tick, body_of, probe_of, run_of
from graph_core.runtime.records import GroundKind, Run


@part
def sound(t: Tick, count: int) -> bool:
    """Fill in the heights of the first `count` probes. False if Python has to."""
    run = run_of(t)
    run.probes = count
    if run.ground == GroundKind.CALLBACK:
        return count == 0
    for index in range(count):
        probe = probe_of(t, index)
        probe.height = _height(run, probe.x, probe.z) if run.ground == GroundKind.FIELD else body_of(t).y
    return True


@inline
def _height(run: Run, x: float, z: float) -> float:
    column, next_column, across = _cell((x - run.origin_x) / run.spacing, run.columns)
    row, next_row, along = _cell((z - run.origin_z) / run.spacing, run.rows)
    near, far = row * run.columns, next_row * run.columns
    a = _item(run.heights, near + column) * (1 - across) + _item(run.heights, near + next_column) * across
    b = _item(run.heights, far + column) * (1 - across) + _item(run.heights, far + next_column) * across
    return a * (1 - along) + b * along


@inline
def _cell(place: float, count: int) -> tuple[int, int, float]:
    place = min(place, count - 1.0) if place > 0 else 0.0  # which NaN is not
    return int(place), min(int(place) + 1, count - 1), place - int(place)


@intrinsic
def _item(typing_context: Any, address: Any, index: Any) -> Any:
    """Heights come by their address, since one more array would slow every call of the core."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.inttoptr(arguments[0], context.get_value_type(types.float64).as_pointer())
        return builder.load(builder.gep(first, [arguments[1]]))

    return types.float64(types.int64, types.int64), generate
