"""Delivered against asked speed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from graph_core.audit.axes import BY_NAME, COMPONENTS, Space, variables_in
from graph_core.audit.gauging import Figures, Trial
from graph_core.audit.sources import Yardstick, clip_ops, playing_ops
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.ops import Op
from graph_core.compiler.spaces import LineOp, SpaceOp
from graph_core.compiler.stages import StageOp
from graph_core.jobs.orders import Value
from graph_core.motion.arrays import Flags, Floats
from graph_core.runtime.records import VariableKind

_WHOLLY = 0.99  # of the weight
_LEAST = {"sideways": 0.5, "forward": 0.5, "turn": 30.0}  # an error is a share of the whole speed, or of this
_RIM = 0.005  # of a space's extent: how far outside its examples still counts as inside


class Demand(NamedTuple):
    """A variable that asks for one component of velocity, in each of N trials."""

    variable: str
    component: str
    spaces: list[Space]  # that have it as an axis
    node: str  # one that reads it
    asked: Floats
    delivered: Floats
    error: Floats  # per cent; NaN where the trial isn't steady, or plays something that doesn't heed the variable
    inside: Flags  # whether it lies among the examples
    promised: Flags  # inside, and on an axis that the graph declares to be a measured speed

    @property
    def unit(self) -> str:
        return "deg/s" if self.component == "turn" else "m/s"


def find_demands(
    compilation: Compilation,
    spaces: Sequence[Space],
    resting: Mapping[str, Value],
    yardstick: Yardstick,
    trials: Sequence[Trial],
    figures: Figures,
) -> list[Demand]:
    def values(name: str) -> Floats:
        return np.array([trial.run.setting.get(name, resting[name]) for trial in trials], float)

    readers: dict[tuple[str, str], list[tuple[Space, int]]] = {}
    for space in spaces:
        for axis, variable in enumerate(space.variables):
            if variable and (component := space.asks(axis)) and not _is_stick(space, axis, yardstick):
                readers.setdefault((variable, component), []).append((space, axis))
    # A variable of one of the usual names asks as much where it reaches a blend by way of arithmetic, or a stage.
    indirect: dict[tuple[str, str], list[Op]] = {}
    for op in playing_ops(compilation):
        for name in variables_in(op.operands()) & BY_NAME.keys() if isinstance(op, LineOp | SpaceOp | StageOp) else ():
            info = compilation.program.variables[name]
            if (name, BY_NAME[name]) not in readers and info.kind is VariableKind.FLOAT and info.high[0] != 1:
                indirect.setdefault((name, BY_NAME[name]), []).append(op)
    readers |= {key: [] for key in sorted(indirect)}

    # A stage may send the character in any direction, at the speed that is asked for.
    veers = all(component != "sideways" for _, component in readers) and any(
        isinstance(op, StageOp) and op.move for op in playing_ops(compilation)
    )
    # A state that `play` leads to gives the variables orders of its own.
    steady, demands = np.array([trial.steady and not trial.run.orders for trial in trials]), []
    for (variable, component), reading in readers.items():
        asked, delivered = values(variable), figures.velocity[:, COMPONENTS.index(component)]
        across = 0 * asked if component == "turn" else figures.velocity[:, 1 - COMPONENTS.index(component)]
        if component == "forward" and veers:
            delivered, across = np.copysign(np.hypot(delivered, across), asked), 0 * asked
        others = indirect.get((variable, component), [])
        below = {clip for op in others for clip in op.clips()}
        heeding = np.array([clip in below for clip in clip_ops(compilation)], bool)
        measured = np.zeros(len(heeding), bool)
        inside = np.ones(len(trials), bool)
        for space, axis in reading:
            heeding |= space.clips
            measured |= space.clips & (space.measures[axis] is not None)
            known = [n for n, name in enumerate(space.variables) if name]
            points = np.column_stack([values(space.variables[n] or "") for n in known])
            inside &= _within(space.places[:, known], points) | ~figures.heard[:, space.clips].any(axis=1)
        heeds = steady & (figures.weights[:, heeding].sum(axis=1) >= _WHOLLY)
        whole = np.maximum(np.hypot(asked, across), _LEAST[component])
        error = np.where(heeds, 100 * np.abs(delivered - asked) / whole, np.nan)
        promised = heeds & inside & (figures.weights[:, measured].sum(axis=1) >= _WHOLLY)
        if heeds.any():
            reads = [space for space, _ in reading]
            heard = dict(zip(clip_ops(compilation), figures.weights.sum(axis=0), strict=True))
            playing = [op for op in others if any(heard[clip] > 0 for clip in op.clips() if clip.can_sync)]
            node = reads[0].node if reads else (playing or others)[-1].node
            demands.append(Demand(variable, component, reads, node, asked, delivered, error, inside, promised))
    return demands


def _is_stick(space: Space, axis: int, yardstick: Yardstick) -> bool:
    """An axis that ends at 1, over clips that go much faster, is a share of full speed whatever it is called."""
    fastest = np.abs(yardstick.velocity[space.clips, COMPONENTS.index(space.asks(axis) or "")]).max(initial=0)
    return space.measures[axis] is None and np.abs(space.places[:, axis]).max() == 1 and fastest > 1.5


def _within(places: Floats, points: Floats) -> Flags:
    """Whether each of (N, D) points lies in the hull of (P, D) places."""
    from scipy.spatial import ConvexHull

    extent = np.maximum(np.ptp(places, axis=0), 1e-6)
    if places.shape[1] == 1:
        return (points[:, 0] >= places.min() - _RIM * extent[0]) & (points[:, 0] <= places.max() + _RIM * extent[0])
    # Each place becomes a small cross, which gives a hull even to places on one line or plane.
    cross = _RIM * np.concatenate([np.eye(places.shape[1]), -np.eye(places.shape[1])])
    faces = ConvexHull((places[:, None] / extent + cross).reshape(-1, places.shape[1])).equations
    return ((points / extent) @ faces[:, :-1].T + faces[:, -1] <= 0).all(axis=1)
