from dataclasses import replace
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import ClipOp, Feed, Op, Sync
from graph_core.compiler.scalars import Constant
from graph_core.compiler.spaces import Measure, blend_space, steady
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Pose, Range, Unit, Value
from graph_core.document.problems import FieldError
from graph_core.errors import KinetreeError
from graph_core.motion.caching import kept_while_used
from graph_core.motion.matching import mean_velocity
from graph_core.motion.prepared import Warp
from graph_core.motion.shelf import shelved
from graph_core.motion.warping import warp_cycle
from graph_core.runtime.records import OpKind

# Each as a share of the walk's own: the stride, and the cadence. People change both, about equally.
_PACES = ((0.0, 0.9), (0.5, 0.85), (1.0, 1.0), (1.1, 1.25))
_SLOWEST = 0.05  # m/s, under which a clip goes nowhere
_AXES = Measure.FORWARD, Measure.TURN, Measure.SIDEWAYS

_warped = kept_while_used(recent=64)(shelved(warp_cycle))


class PlaceSteps(PoseNode, tag="place_steps", frozen=True, kw_only=True):
    """Walk at any pace and round any bend with one walk, by placing its footprints along the way. It never stands."""

    family: ClassVar[str] = "Procedural"

    walk: Annotated[Pose, Help("A clip node: one cycle straight ahead")]
    left: Annotated[Pose, Help("A clip node: one cycle of side steps to the left")] = None
    right: Annotated[Pose, Help("The same to the right, such as that clip mirrored")] = None
    speed: Annotated[Value, Unit("m/s"), Help("Forward, up to 1.375 times the walk's own")] = 0.0
    turn: Annotated[Value, Unit("°/s"), Help("To the left")] = 0.0
    strafe: Annotated[Value, Unit("m/s"), Help("To the left")] = 0.0
    sharpest: Annotated[float, Unit("°/s"), Range(10, 180), Help("The fastest that it turns")] = 75.0
    clearance: Annotated[float, Unit("m"), Range(0, 0.5), Help("Of a foot over the ground, in mid-swing")] = 0.05

    def lower(self, program: ProgramBuilder) -> Op:
        feeds = {"walk": program.pose(self.walk), "left": program.pose(self.left), "right": program.pose(self.right)}
        if feeds["walk"].op.kind is OpKind.NOTHING:
            return feeds["walk"].op
        gaits = []
        for field, feed in feeds.items():
            if feed.op.kind is not OpKind.NOTHING:
                try:
                    gaits += [feed._replace(op=gait) for gait in self._gaits(program, field, feed)]
                except KinetreeError as error:
                    raise FieldError(field, str(error)) from None
        point = tuple(map(program.number, (self.speed, self.turn, self.strafe)))
        return blend_space(program.node, point, [((0.0, 0.0, 0.0), gait) for gait in gaits], Sync.MARKERS, _AXES)

    def _gaits(self, program: ProgramBuilder, field: str, feed: Feed) -> list[ClipOp]:
        source = feed.op
        if not (isinstance(source, ClipOp) and source.can_sync):
            raise KinetreeError("it takes a clip node that loops and syncs, with nothing in between")
        sideways, forward, _ = mean_velocity(source.clip)
        rate, along = steady(source.speed), {"walk": forward, "left": sideways, "right": -sideways}[field]
        if min(along, rate) < _SLOWEST:
            way = "forward" if field == "walk" else f"to the {field}"
            raise KinetreeError(f'"{source.node}" should go {way}, and does so at {along * rate + 0.0:.2f} m/s')
        warps = [(Warp((sideways, 0.0), 0.0), rate)]
        if field == "walk":
            warps = [
                (Warp((0.0, stride * forward), side * self.sharpest / (cadence * rate)), cadence * rate)
                for stride, cadence in _PACES
                for side in (-1, 0, 1)
            ]
        skeleton, anatomy = program.character.skeleton, program.rig.anatomy
        return [
            replace(
                source,
                key=(program.node, field, number),
                clip=_warped(source.clip, skeleton, anatomy, warp._replace(clearance=self.clearance)),
                unlooped=None,
                speed=Constant(speed),
                members=[],
            )
            for number, (warp, speed) in enumerate(warps)
        ]
