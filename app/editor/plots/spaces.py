"""A blend space as the compiler laid it out: where its points stand, and the lines between them."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from app.editor import theme
from app.editor.chart.reading import entries
from app.editor.plots.plot import Dot
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.ops import ClipOp, Op
from graph_core.compiler.spaces import Measure, SpaceOp
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at
from graph_core.runtime.records import OpKind

_UNITS = {Measure.SIDEWAYS: "m/s left", Measure.FORWARD: "m/s forward", Measure.TURN: "°/s left"}


class Axis(NamedTuple):
    input: str  # the fields that hold its value and its measure
    measure: str

    def unit(self, raw: Any) -> str:
        """Empty unless it is measured."""
        return next((unit for measure, unit in _UNITS.items() if measure == value_at(raw, (self.measure,))), "")


_X, _Y, _Z = (Axis(name, f"{name}_measure") for name in "xyz")
AXES = {"blend_1d": (Axis("value", "measure"),), "blend_2d": (_X, _Y), "blend_3d": (_X, _Y, _Z)}


def is_directional(raw: Any) -> bool:
    return value_at(raw, ("mode",)) == "directional"


def dots_of(raw: Any, address: str, compilation: Compilation) -> list[Dot]:
    """One for each point. Those that the compiler left out stand where the file has them."""
    axes, op = AXES[raw["type"]], compilation.outputs.get(address)
    edges = {edge.feed.wire: edge for edge in op.edges} if isinstance(op, Op) else {}
    faulty = {each.field[:2] for each in compilation.problems if each.node == address and each.severity == "error"}
    dots = []
    for index, point in enumerate(entries(raw, "points")):
        at, pose = value_at(point, ("at",)), value_at(point, ("pose", "node"))
        numbers = [value_at(at, (axis,)) for axis in range(len(axes))] if isinstance(at, list) else [at] * len(axes)
        edge = edges.get((address, ("points", index, "pose")))
        place = edge.place if edge else tuple(float(number) if is_number(number) else 0.0 for number in numbers)
        held = tuple(bool(edge and axis.unit(raw) and _is_one_clip(edge.feed.op)) for axis in axes)
        color = theme.ERROR if ("points", index) in faulty else theme.TEXT if edge else theme.MUTED
        dots.append(Dot(place, pose if isinstance(pose, str) else "no pose", held, color))
    return dots


def lines_of(raw: Any, op: object, dots: list[Dot]) -> list[np.ndarray]:
    """The edges of its triangles or tetrahedra; for a directional space, a ring and a spoke through each point."""
    places = np.array([dot.place for dot in dots])
    if not dots or places.shape[1] == 1:
        return [np.sort(places, axis=0)] if dots else []
    if is_directional(raw):
        distances, turn = np.hypot(*places.T), np.linspace(0, math.tau, 49)
        reach = distances.max() or 1
        rings = [
            reach * share * np.column_stack([np.sin(turn), np.cos(turn)]) for share in _distinct(distances / reach)
        ]
        angles = _distinct(np.arctan2(*places[distances > 0.05 * reach].T) + 2 * math.tau)
        return [*rings, *(np.array([[0, 0], [reach * math.sin(each), reach * math.cos(each)]]) for each in angles)]
    if not isinstance(op, SpaceOp):
        return []
    sides = {side for simplex in op.geometry.simplices for side in itertools.combinations(simplex, 2)}
    return [op.geometry.corners[list(side), : places.shape[1]] for side in sorted(sides)]


def _distinct(numbers: np.ndarray) -> list[float]:
    """Leaving out those too near 0 or each other to be told apart in a plot."""
    kept = [0.0]
    for number in np.sort(numbers).tolist():
        kept += [number] * (number - kept[-1] > 0.04)
    return kept[1:]


def _is_one_clip(op: Op) -> bool:
    while op.kind in (OpKind.RETIME, OpKind.INERTIA, OpKind.LAYER):
        op = op.edges[0].feed.op
    return isinstance(op, ClipOp)
