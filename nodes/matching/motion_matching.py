import math
from typing import Annotated, ClassVar

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import ClipOp, Edge, Feed, Op, RetimeOp
from graph_core.compiler.scalars import Stored
from graph_core.compiler.spaces import LineOp
from graph_core.compiler.stages import StageOp
from graph_core.document.entries import PoseNode
from graph_core.document.fields import Help, Kind, Range, Record, Seconds, Unit, Value
from graph_core.document.problems import FieldError
from graph_core.motion.prepared import Cut

from . import search
from .features import FEATURES, PATH, RATE, Features, features_of, leg_length
from .levelling import levelled

_SHORTEST_LOOP = 0.1  # seconds
_FASTEST = 100.0  # m/s, and tens of degrees a second


class Take(Record, frozen=True, kw_only=True):
    asset: Annotated[str, Kind.ASSET, Help("The file that it is in")]
    clip: Annotated[str | None, Kind.CLIP, Help("Which of that file's clips; the first if left out")] = None
    start: Annotated[Seconds, Help("Where the part to use starts")] = 0.0
    end: Annotated[Seconds | None, Help("Where it ends; at the clip's end if left out")] = None
    loop: Annotated[bool, Help("Whether it is a cycle, which can play for ever")] = False


class MotionMatching(PoseNode, tag="motion_matching", frozen=True, kw_only=True):
    """Move as asked by jumping, a few times a second, to whichever frame of some uncut takes fits best."""

    family: ClassVar[str] = "Sources"

    takes: Annotated[tuple[Take, ...], Help("The motion to choose from")] = ()
    speed: Annotated[Value, Unit("m/s"), Help("How fast to go forward")] = 0.0
    turn: Annotated[Value, Unit("°/s"), Help("How fast to turn to the left")] = 0.0
    strafe: Annotated[Value, Unit("m/s"), Help("How fast to go to the left")] = 0.0
    mirror: Annotated[bool, Help("Use each take's mirror image as well")] = False
    half_life: Annotated[Seconds, Range(0.01, 10), Help("How long it may take to come half-way to a new speed")] = 0.25
    fade: Annotated[Seconds, Range(0.01, 10), Help("How long inertialization hides each jump for")] = 0.25
    stretch: Annotated[float, Range(0, 0.9), Help("By what share it may play slower or faster to hit the speed")] = 0.3
    steering: Annotated[float, Unit("°/s"), Range(0, 1000), Help("The most turn that it may add to a take's")] = 60.0

    def lower(self, program: ProgramBuilder) -> Op | None:
        if not self.takes:
            raise FieldError("takes", "add a take to choose from", unfinished=True)
        clips = [clip for number in range(len(self.takes)) for clip in self._clips(program, number)]
        if not clips:
            return None
        found = [features_of(clip.clip, clip.loop, program.rig) for clip in clips]
        # It starts at the start of the first, which should be the stillest.
        clips, found = zip(*sorted(zip(clips, found, strict=True), key=lambda pair: _haste(pair[1])), strict=True)  # type: ignore[assignment]

        key = "matching", program.node, tuple((clip.key, clip.duration, clip.loop) for clip in clips)
        take, time, jump, haste = (Stored(key, search.Cursor, name) for name in search.Cursor.__struct_fields__)
        edges = [Edge(Feed(clip), place=(number, 0)) for number, clip in enumerate(clips)]
        chosen = LineOp(node=program.node, edges=edges, value=take)
        rate = haste + 1
        played = RetimeOp(
            node=program.node, edges=[Edge(Feed(chosen))], rate=rate, seek=jump, time=time, fade=self.fade
        )

        table, start, width = [], 0, found[0].frames.shape[1]
        for clip, each in zip(clips, found, strict=True):
            choices = each.count - (not clip.loop) * round((search.LAST_SECONDS + search.LEAST_RUN) * RATE)
            boxes = start + each.frames.size
            table.append(search.Take(start, boxes, each.count, max(choices, 1), clip.duration, clip.loop))
            start = boxes + each.boxes.size
        wanted = (self.speed, _FASTEST), (self.turn, 10 * _FASTEST), (self.strafe, _FASTEST)
        return StageOp(
            node=program.node,
            edges=[Edge(Feed(played))],
            move=search.match,
            inputs=[*((program.clamp(value, -most, most),) for value, most in wanted), (take,)],
            settings=search.Settings(
                width, leg_length(program.rig), self.half_life, self.stretch, math.radians(self.steering)
            ),
            table=table,
            numbers=np.concatenate([part.ravel() for each in found for part in (each.frames, each.boxes)]),
            state=search.State(),
            key=key,
            room=width,
        )

    def _clips(self, program: ProgramBuilder, number: int) -> list[ClipOp]:
        """A take that can't be used is reported, and left out."""
        take, clips = self.takes[number], []
        try:
            source = program.source_clip(take.asset, take.clip)
            if source is None:
                return []
            cut = Cut(take.start, source.duration if take.end is None else take.end, take.loop)
            shortest = _SHORTEST_LOOP if take.loop else search.LAST_SECONDS + search.LEAST_RUN
            if cut.end - cut.start < shortest:
                raise FieldError((), f"it lasts {cut.end - cut.start:.2f} s, and must last {shortest:g} s or more")
            for mirror in (False, True)[: 1 + self.mirror]:
                prepared, key = program.prepare(source, cut, take.asset, mirror), (program.node, number, mirror)
                prepared = prepared if take.loop else levelled(prepared, program.rig)
                clips.append(ClipOp(node=program.node, key=key, clip=prepared, loop=take.loop, announces_end=False))
        except FieldError as fault:
            program.report(FieldError(("takes", number, *fault.field), fault.cause))
        return clips


def _haste(features: Features) -> float:
    return float(np.linalg.norm(features.frames[0, FEATURES : FEATURES + PATH]))
