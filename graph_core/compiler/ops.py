"""The pose instructions that nodes lower to, each with the way that it writes itself into a program."""

import enum
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from graph_core.compiler.assembler import Assembler
from graph_core.compiler.packing import pack_clip
from graph_core.compiler.scalars import Constant, Scalar, Values
from graph_core.document.problems import FieldPath
from graph_core.motion.clip import Moment
from graph_core.motion.prepared import PreparedClip
from graph_core.runtime import records
from graph_core.runtime.program import ClockInfo
from graph_core.runtime.records import NONE, OpKind

ZERO, ONE = Constant(0.0), Constant(1.0)


class Sync(enum.StrEnum):
    PHASE = "phase"
    MARKERS = "markers"
    NONE = "none"


class Feed(NamedTuple):
    """A pose on its way into a node."""

    op: "Op"
    wire: tuple[str, FieldPath] | None = None  # the consumer's address and field, where a designer drew it


@dataclass(eq=False, slots=True)
class Edge:
    feed: Feed
    synced: bool = False
    weight: Scalar = ONE
    once: bool = False  # whether what feeds it is played once: a transition clip, or an action
    place: tuple[float, ...] = (0.0, 0.0)  # in a blend space
    offset: tuple[float, float] | None = None  # from the centre of a directional one
    cadence: float = 0.0
    speed: float = 1.0

    def record(self, out: Assembler) -> records.Edge:
        at, across = self.offset or (self.place[0], 0.0)
        child = out.op_numbers[self.feed.op]
        return records.Edge(child, self.synced, out.operand(self.weight), at, across, self.cadence, self.speed)


@dataclass(eq=False, kw_only=True)
class Op:
    """By itself, the pose of a broken node or a loose input: blends leave it out."""

    kind: ClassVar[OpKind] = OpKind.NOTHING

    node: str  # the address of the node that it came from
    edges: Sequence[Edge] = ()
    sync: Sync = Sync.NONE  # the kind of group that it opens

    def operands(self) -> Values:
        """The numbers that it reads when it is visited."""
        return ()

    def emit(self, out: Assembler) -> int:
        """Write the record of its kind."""
        return NONE

    def below(self) -> Iterator["Op"]:
        """This op and all that feed it, each once, in tree order."""
        seen, waiting = set(), [self]
        while waiting:
            op = waiting.pop()
            if op not in seen:
                seen.add(op)
                yield op
                waiting += [edge.feed.op for edge in reversed(op.edges)]

    def clips(self) -> list["ClipOp"]:
        return [op for op in self.below() if isinstance(op, ClipOp)]


class Cue(NamedTuple):
    name: str
    time: float  # seconds into the cut
    end: float | None = None


@dataclass(eq=False, kw_only=True)
class ClipOp(Op):
    kind = OpKind.CLIP

    key: Hashable
    clip: PreparedClip
    loop: bool
    unlooped: Callable[[], PreparedClip] | None = None  # gives the clip with its seam left open
    speed: Scalar = ONE
    phase: Scalar | None = None
    phase_step: Scalar | None = None
    syncs: bool = True
    group_name: str = ""
    follower: bool = False
    markers: Sequence[Moment] = ()  # in order, in seconds into the cut
    cues: Sequence[Cue] = ()
    announces_end: bool = True
    members: list[tuple[int, tuple[float, ...]]] = field(default_factory=list)  # its groups, each with its times

    @property
    def duration(self) -> float:
        return self.clip.duration if self.clip.duration >= records.SHORTEST_CLIP else 0.0

    @property
    def can_sync(self) -> bool:
        return self.syncs and self.loop and self.phase is None and self.duration > 0

    def operands(self) -> Values:
        return self.speed, self.phase or ZERO, self.phase_step or ZERO

    def emit(self, out: Assembler) -> int:
        clock = out.state(("clock", self.key), records.Clock())
        out.kept.append(packed := pack_clip(self.clip, out.skeleton, out.curves, out.resting))
        out.clocks[self.key] = ClockInfo(self.node, clock, self.duration)
        frames, count = out.frames(packed.frames), len(self.clip.path)
        cues = [self._cue(out, cue, clock) for cue in self.cues]
        first_cue = out.add(*cues)
        out.windows += [first_cue + n * records.Cue.words() for n, cue in enumerate(cues) if cue.end_label != NONE]
        out.events_a_tick += 4 * len(cues) + 1
        members = [records.Member(group, out.numbers(times), len(times) - 1) for group, times in self.members]
        return out.add(
            records.Clip(
                clock=clock,
                duration=self.duration,
                loop=self.loop,
                speed=out.operand(self.speed),
                wired=self.phase is not None,
                phase=out.operand(self.phase or ZERO),
                stepping=self.phase_step is not None,
                phase_step=out.operand(self.phase_step or ZERO),
                follower=self.follower,
                frames=frames,
                frame_count=count,
                smooth=frames + count * out.pose_size if packed.stepped else NONE,
                displaced=packed.displaced,
                path=out.raw(packed.path) if packed.path and self.duration else NONE,
                members=out.add(*members),
                member_count=len(members),
                cues=first_cue,
                cue_count=len(cues),
                finished=out.label("finished", self.node, self.node) if self.announces_end and not self.loop else NONE,
            )
        )

    def _cue(self, out: Assembler, cue: Cue, clock: int) -> records.Cue:
        label = out.label("clip", cue.name, self.node)
        if cue.end is None:
            return records.Cue(cue.time, label, cue.time, NONE, NONE, clock)
        window = out.state(("window", self.key, cue), records.Window())
        return records.Cue(cue.time, label, cue.end, out.label("clip", f"{cue.name}:end", self.node), window, clock)


@dataclass(eq=False, kw_only=True)
class MixOp(Op):
    kind = OpKind.MIX

    def operands(self) -> Values:
        return tuple(edge.weight for edge in self.edges)


@dataclass(eq=False, kw_only=True)
class LayerOp(Op):
    kind = OpKind.LAYER

    weight: Scalar
    mask: Mapping[str, float] | None
    hips: int  # the joint whose weight in the mask is also root motion's
    additive: bool = False
    model_space: bool = False

    def operands(self) -> Values:
        return (self.weight,)

    def emit(self, out: Assembler) -> int:
        mask = out.mask(self.mask)
        return out.add(
            records.Layer(
                weight=out.operand(self.weight),
                mask=out.frames(mask),
                least=mask.min(),
                most=mask.max(),
                root_weight=mask[self.hips],
                additive=self.additive,
                model_space=self.model_space,
            )
        )


@dataclass(eq=False, kw_only=True)
class RetimeOp(Op):
    kind = OpKind.RETIME

    rate: Scalar = ONE
    seek: Scalar = ZERO
    time: Scalar = ZERO
    fade: float = 0.0

    def operands(self) -> Values:
        return self.rate, self.seek, self.time

    def emit(self, out: Assembler) -> int:
        return out.add(
            records.Retime(out.operand(self.rate), out.operand(self.seek), out.operand(self.time), self.fade)
        )


@dataclass(eq=False, kw_only=True)
class InertiaOp(Op):
    kind = OpKind.INERTIA

    jump: Scalar = ZERO
    duration: float = 0.0

    def operands(self) -> Values:
        return (self.jump,)

    def emit(self, out: Assembler) -> int:
        return _emit_inertia(out, self.node, self.jump, self.duration)


@dataclass(eq=False, kw_only=True)
class OutputOp(Op):
    kind = OpKind.OUTPUT

    smooths: bool  # for whatever asks for inertialization with no node on the way to give it

    def emit(self, out: Assembler) -> int:
        return _emit_inertia(out, self.node, ZERO, 0.0) if self.smooths else NONE


def _emit_inertia(out: Assembler, node: str, jump: Scalar, duration: float) -> int:
    # The poses that it remembers mean nothing on another skeleton.
    key = "inertia", node, out.skeleton.joints, out.curves
    state = out.state(key, records.InertiaState())
    memory = out.memory(("poses", key), 4 * out.pose_size + len(out.mask(None)))
    return out.add(records.Inertia(state, memory, out.operand(jump), duration))
