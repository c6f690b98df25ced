"""Blend spaces of one, two and three dimensions."""

import enum
import itertools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from graph_core.compiler.assembler import Assembler
from graph_core.compiler.cells import Geometry, Place, free_geometry, polar_geometry
from graph_core.compiler.ops import ZERO, ClipOp, Edge, Feed, MixOp, Op, RetimeOp, Sync
from graph_core.compiler.scalars import Constant, Scalar, Values, compute, length
from graph_core.compiler.stages import StageOp
from graph_core.document.problems import FieldError
from graph_core.motion.matching import mean_velocity
from graph_core.runtime import records
from graph_core.runtime.records import NONE, Code, OpKind

MOST_POINTS = 1024
_NEAR_CENTRE = 0.05  # of a directional space's reach; a measured idle is never exactly still
_SAME_PLACE = 1e-6  # of the space's extent


class Measure(enum.StrEnum):
    """What an axis stands for."""

    NONE = "none"
    SIDEWAYS = "sideways"  # m/s to the left
    FORWARD = "forward"
    TURN = "turn"  # degrees a second to the left


@dataclass(eq=False, kw_only=True)
class LineOp(Op):
    """Its edges are in rising order of place."""

    kind = OpKind.LINE

    value: Scalar

    def operands(self) -> Values:
        return (self.value,)

    def emit(self, out: Assembler) -> int:
        return out.add(records.Line(out.operand(self.value)))


@dataclass(eq=False, kw_only=True)
class SpaceOp(Op):
    kind = OpKind.SPACE

    point: Values
    geometry: Geometry
    distance: Scalar | None = None  # from the centre of a directional space, which is its last edge
    keeps_speed: bool = False

    def operands(self) -> Values:
        return *self.point, self.distance or ZERO

    def emit(self, out: Assembler) -> int:
        cells = [records.Cell(out.raw(packed), corners) for packed, corners in self.geometry.cells]
        x, y, z = map(out.operand, (*self.point, ZERO)[:3])
        centre, distance = NONE if self.distance is None else len(self.edges) - 1, out.operand(self.distance or ZERO)
        return out.add(records.Space(x, y, z, out.add(*cells), len(cells), centre, distance, self.keeps_speed))


def blend_space(
    node: str,
    point: Values,
    examples: Sequence[tuple[Place, Feed]],
    sync: Sync,
    measures: Sequence[Measure],
    directional: bool = False,
) -> Op:
    """Weigh `examples` by where `point` lies among them. Those that are unwired or broken are left out."""
    if not 0 < len(examples) <= MOST_POINTS:
        raise FieldError(
            "points", f"a blend space needs from 1 to {MOST_POINTS} points, and has {len(examples)}", not examples
        )
    measured = any(measure is not Measure.NONE for measure in measures)
    edges = [Edge(feed, sync is not Sync.NONE, place=place) for place, feed in examples]
    for edge in edges if measured else ():
        _measure(edge, measures, sync)
    _refuse_twins(edges, measured)
    edges = [edge for edge in edges if edge.feed.op.kind is not OpKind.NOTHING]
    if not edges:
        return Op(node=node)
    if len(point) == 1:
        return LineOp(node=node, edges=sorted(edges, key=lambda edge: edge.place), sync=sync, value=point[0])
    if directional and len(edges) > 1:
        return _directional(node, point, edges, sync, set(measures) == {Measure.SIDEWAYS, Measure.FORWARD})
    geometry = free_geometry(tuple(edge.place for edge in edges))
    return SpaceOp(node=node, edges=edges, sync=sync, point=point, geometry=geometry)


def _directional(node: str, point: Values, edges: list[Edge], sync: Sync, keeps_speed: bool) -> Op:
    """The centre is the point at or near (0, 0); with none there, it is an even mix of the innermost."""
    centre = min(edges, key=lambda edge: math.hypot(*edge.place))
    centred = math.hypot(*centre.place) < _NEAR_CENTRE * max(math.hypot(*edge.place) for edge in edges)
    x, y = centre.place if centred else (0.0, 0.0)
    around = [edge for edge in edges if not (centred and edge is centre)]
    places = tuple((edge.place[0] - x, edge.place[1] - y) for edge in around)
    for edge, place in zip(around, places, strict=True):
        edge.offset = place
    geometry, innermost = polar_geometry(places)
    if not centred:
        shares = [Edge(Feed(around[n].feed.op), centre.synced, Constant(1 / len(innermost))) for n in innermost]
        centre = Edge(Feed(MixOp(node=node, edges=shares, sync=sync)), centre.synced)
    offset = point[0] - x, point[1] - y
    distance, reach = length(offset), max(math.hypot(*place) for place in places)
    polar = compute(Code.ANGLE, *offset), compute(Code.MIN, distance / reach, 1)
    return SpaceOp(
        node=node,
        edges=[*around, centre],
        sync=sync,
        point=polar,
        geometry=geometry,
        distance=distance,
        keeps_speed=keeps_speed,
    )


def _measure(edge: Edge, measures: Sequence[Measure], sync: Sync) -> None:
    """Put one clip where it really moves, and note the cadence by which the kernel corrects its weight."""
    op, rate = edge.feed.op, 1.0
    while op.kind in (OpKind.RETIME, OpKind.INERTIA, OpKind.LAYER) or (isinstance(op, StageOp) and not op.move):
        rate *= steady(op.rate) if isinstance(op, RetimeOp) else 1
        op = op.edges[0].feed.op
    if isinstance(op, ClipOp):
        velocity = dict(zip(list(Measure)[1:], mean_velocity(op.clip), strict=True))
        edge.place = tuple(
            at if measure is Measure.NONE else velocity[measure] * rate * steady(op.speed)
            for at, measure in zip(edge.place, measures, strict=True)
        )
    cycles = [clip for clip in op.clips() if clip.can_sync and rate * steady(clip.speed) > 0]
    if cycles and sync is not Sync.NONE:
        edge.speed = rate * statistics.fmean(steady(clip.speed) for clip in cycles)
        edge.cadence = edge.speed / statistics.fmean(clip.duration / _cycles(clip, sync) for clip in cycles)


def steady(rate: Scalar) -> float:
    return rate.value if isinstance(rate, Constant) else 1.0


def _cycles(clip: ClipOp, sync: Sync) -> int:
    names = [marker.name for marker in clip.markers]
    return min(map(names.count, names)) if names and sync is Sync.MARKERS else 1


def _refuse_twins(edges: Sequence[Edge], measured: bool) -> None:
    places = [edge.place for edge in edges]
    near = _SAME_PLACE * math.dist(map(min, zip(*places, strict=True)), map(max, zip(*places, strict=True)))
    order = sorted(range(len(places)), key=places.__getitem__)
    for rank, first in enumerate(order):
        for second in itertools.islice(order, rank + 1, None):
            if places[second][0] - places[first][0] > near:
                break
            if math.dist(places[first], places[second]) <= near:
                a, b = sorted((first, second))
                both = " and ".join(f"point {n}" + _source(edges[n]) for n in (a, b))
                where = ", ".join(f"{at:g}" for at in places[a]) + (" as measured" if measured else "")
                raise FieldError(("points", b, "at"), f"{both} are both at {where}; move one")


def _source(edge: Edge) -> str:
    return f' ("{edge.feed.op.node}")' if edge.feed.op.node else ""
