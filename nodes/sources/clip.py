import enum
import functools
from typing import Annotated, ClassVar

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import ClipOp, Cue, Op
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Kind, OptionalValue, Range, Record, Seconds, Unit, Value, Vector
from graph_core.document.problems import FieldError
from graph_core.motion.clip import Moment
from graph_core.motion.prepared import Cut, Warp
from graph_core.motion.retarget.words import other_side

_ROUNDING = 1e-3  # seconds; times typed to three decimals still count as on a cut's ends


class RootMotion(enum.StrEnum):
    TRAVEL = "travel"
    TURN = "turn"
    HEIGHT = "height"


class Marker(Record, frozen=True, kw_only=True):
    name: str
    time: Annotated[Seconds, Help("In the source clip")]


class Event(Record, frozen=True, kw_only=True):
    name: str
    time: Annotated[Seconds, Help("In the source clip")]
    end: Annotated[Seconds | None, Help("Makes it a window: name:end is sent here, or when the clip is cut short")] = (
        None
    )


class Clip(PoseNode, tag="clip", frozen=True, kw_only=True):
    """Play a stretch of an asset's motion."""

    family: ClassVar[str] = "Sources"

    asset: Annotated[str, Kind.ASSET, Help("The asset that holds the motion")]
    clip: Annotated[str | None, Kind.CLIP, Help("Which of its clips; the first if left out")] = None
    start: Annotated[Seconds, Help("Where the cut starts in the source clip")] = 0.0
    end: Annotated[Seconds | None, Help("Where the cut ends; at the clip's end if left out")] = None
    loop: Annotated[bool, Help("Start again at the end, rather than hold the last pose")] = True
    close_seam: Annotated[bool, Help("Ease a loop's end onto its start")] = True
    speed: Annotated[Value, Help("1 is as recorded, 0 holds still, and under 0 plays backwards")] = 1.0
    phase: Annotated[
        OptionalValue, Range(0, 1), Help("Replaces its own clock: from 0 to 1 is once through the cut")
    ] = None
    sync: Annotated[bool, Help("Off, it keeps its own clock under a synced blend, as suits a still idle")] = True
    sync_group: Annotated[str | None, Help("Keeps it in step with every clip that names the same group")] = None
    follower: Annotated[bool, Help("Takes its group's phase without a say in the pace")] = False
    markers: Annotated[
        tuple[Marker, ...] | None, Help("Moments that marker sync lines up by name; the clip's own if left out")
    ] = None
    events: Annotated[tuple[Event, ...], Help("Moments that are sent to the program as they are crossed")] = ()
    root_motion: Annotated[tuple[RootMotion, ...], Help("What is taken out of the pose to move the character")] = (
        RootMotion.TRAVEL,
        RootMotion.TURN,
    )
    velocity: Annotated[
        Vector | None, Unit("m/s"), Help("In the character's frame, with z forward; measured if left out")
    ] = None
    warp_velocity: Annotated[
        Vector | None, Unit("m/s"), Help("Moves a cycle's footprints so that it goes at this velocity; y is ignored")
    ] = None
    warp_strafe: Annotated[
        float, Unit("m/s"), Help("Moves a cycle's footprints so that it also goes this fast to the left")
    ] = 0.0
    warp_turn: Annotated[
        float | None, Unit("°/s"), Range(-360, 360), Help("Bends a cycle's steps round a circle, to the left")
    ] = None
    warp_lift: Annotated[
        float, Unit("m"), Range(0, None), Help("Raises a cycle's feet as they swing, so that none skims in a blend")
    ] = 0.0
    mirror: Annotated[bool, Help("Exchange left and right: in the pose, in the travel, and in every name")] = False

    def lower(self, program: ProgramBuilder) -> Op | None:
        source = program.source_clip(self.asset, self.clip)
        if source is None:
            return None
        end = source.duration if self.end is None else self.end
        if self.start > end:
            raise FieldError("start", f"{self.start:g} s is after the end, {end:g} s")
        cut = self._cut(end)
        prepared = program.prepare(source, cut, self.asset, self.mirror)
        markers = self._markers(source.markers if self.markers is None else self.markers, prepared.duration)
        if self.markers is None and not source.markers:
            markers = prepared.footfalls
        if self.markers and not markers:
            program.warn(("markers",), "they are all outside the cut; their times count from the source clip's start")
        return ClipOp(
            node=program.node,
            key=program.node,
            clip=prepared,
            loop=self.loop,
            unlooped=program.unlooped(source, cut, self.asset, self.mirror),
            speed=program.number(self.speed),
            phase=None if self.phase is None else program.number(self.phase),
            phase_step=program.phase_step(self.phase),
            syncs=self.sync,
            group_name=self.sync_group or "",
            follower=self.follower,
            markers=markers,
            cues=self._cues(program, prepared.duration),
        )

    def _cut(self, end: float) -> Cut:
        side, taken = -1 if self.mirror else 1, frozenset(self.root_motion)
        velocity = None if self.velocity is None else (side * self.velocity[0], self.velocity[1], self.velocity[2])
        course = None if self.warp_velocity is None else (side * self.warp_velocity[0], self.warp_velocity[2])
        turn = None if self.warp_turn is None else side * self.warp_turn
        warp = Warp(course, turn, self.warp_lift, side * self.warp_strafe)
        if warp != Warp() and not (self.loop and {RootMotion.TRAVEL, RootMotion.TURN} <= taken):
            field = "root_motion" if self.loop else "loop"
            raise FieldError(field, 'only a clip that loops, with "travel" and "turn" in its root_motion, is warped')
        return Cut(self.start, end, self.loop, self.close_seam, taken, velocity, None if warp == Warp() else warp)

    def _sided(self, name: str) -> str:
        return other_side(name) if self.mirror else name

    def _within(self, time: float, duration: float) -> float | None:
        """A time in the source as one in the cut, if it falls there."""
        inside = -_ROUNDING <= time - self.start <= duration + _ROUNDING
        return min(max(time - self.start, 0.0), duration) if inside else None

    @functools.lru_cache(maxsize=4096)  # noqa: B019 (nodes are small values, and every edit lowers them all again)
    def _markers(self, markers: tuple[Moment | Marker, ...], duration: float) -> tuple[Moment, ...]:
        """A marker at a loop's end is one at its start. Of those at one moment, the first stands."""
        times = [(self._within(marker.time, duration), self._sided(marker.name)) for marker in markers]
        inside = [
            Moment(name, 0.0 if time > duration - _ROUNDING else time) for time, name in times if time is not None
        ]
        kept: list[Moment] = []
        for marker in sorted(inside, key=lambda marker: marker.time):
            if not kept or marker.time - kept[-1].time > _ROUNDING:
                kept.append(marker)
        return tuple(kept)

    def _cues(self, program: ProgramBuilder, duration: float) -> list[Cue]:
        cues = []
        for index, event in enumerate(self.events):
            if event.end is not None and event.end < event.time:
                raise FieldError(("events", index, "end"), f"{event.end:g} s is before its time, {event.time:g} s")
            if (time := self._within(event.time, duration)) is None:
                program.warn(("events", index, "time"), f'"{event.name}" is outside the cut, and will never be sent')
            else:
                end = None if event.end is None else min(max(event.end - self.start, 0), duration)
                cues.append(Cue(self._sided(event.name), time, end))
        # At the loop point, the old loop's last events come before the new one's first.
        return sorted(cues, key=lambda cue: not (self.loop and cue.time >= duration))
