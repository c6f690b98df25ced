"""The records that the compiler writes and the kernels read.

There are three buffers of 8-byte words. The *program* never changes and is shared. A *row* is all that changes in
one character. The *work* buffer is one thread's scratch. A field that refers to a record holds its offset in words.

An *operand* is where a number is read from: a word of the row if it is 0 or more, else word `-operand` of the work
buffer, which starts out holding the constants and takes the results that need not outlive a tick.
"""

import enum
import functools
import struct
from typing import ClassVar

import msgspec
import numpy as np

NONE = -1
FAINTEST = 0.001  # a sub-tree with less weight is dropped
INSTANT = 1e-9  # seconds; a moment this close to a tick's end belongs to that tick
SHORTEST_CLIP = 1e-3  # seconds; anything shorter is a still pose
CUT = 1e-9  # seconds of inertialization that stand for a deliberate jump, which is left unsmoothed
FASTEST = 1000.0  # times real time; it bounds the loops that one tick can cross

# A pose is float32 in blocks of 8 joints, [block][component][8], and then its curves in blocks of 8.
LANES = 8
TRANSLATION, ROTATION, SCALE, COMPONENTS = 0, 3, 7, 10
BLOCK = COMPONENTS * LANES
SPARE_POSES = 3  # at the start of the scratch poses, for the inputs of the layer in hand
MATRIX = 16  # floats of scratch for each joint, for its world transform


class Home(enum.IntEnum):
    PROGRAM = 0
    ROW = 1
    WORK = 2


class Record(msgspec.Struct):
    """Fields of one word each."""

    home: ClassVar[Home]

    @classmethod
    def words(cls) -> int:
        return len(cls.__struct_fields__)

    @classmethod
    def word(cls, field: str) -> int:
        return cls.__struct_fields__.index(field)

    @classmethod
    def dtype(cls) -> np.dtype:
        return _layout(cls)[0]

    def pack(self) -> bytes:
        return _layout(type(self))[1].pack(*msgspec.structs.astuple(self))


@functools.cache
def _layout(record: type[Record]) -> tuple[np.dtype, struct.Struct]:
    codes = {field.name: "d" if field.type is float else "q" for field in msgspec.structs.fields(record)}
    return np.dtype(list(codes.items()), align=True), struct.Struct("=" + "".join(codes.values()))


class InProgram(Record):
    home: ClassVar[Home] = Home.PROGRAM


class InRow(Record):
    home: ClassVar[Home] = Home.ROW


class InWork(Record):
    home: ClassVar[Home] = Home.WORK


# The program


class Plan(InProgram):
    """The program's first record: its sizes, and where its tables and those of the work buffer lie."""

    joints: int = 0
    blocks: int = 0
    pose_size: int = 0  # floats
    mask_size: int = 0
    whole: int = 0  # in the frames: the mask of every joint
    output: int = 0  # in a character's pose
    parents: int = 0
    rest: int = 0  # in the frames
    stance: int = 0  # in the frames; shown where nothing plays
    ops: int = 0  # consumers come before what feeds them, and the output is first
    instructions: int = 0
    prologue: int = 0  # how many instructions, from the first, run on every tick
    variables: int = 0
    variable_count: int = 0
    restless_count: int = 0  # how many variables, from the first, change without being told to
    windows: int = 0  # offsets of the cues that are windows
    window_count: int = 0
    groups: int = 0  # the row offset of each sync group's state
    remembers: int = 0  # whether an op may keep poses, so that every tick must be posed and timed
    head: int = 0  # how many words at the start of a row most ticks touch
    visits: int = 0
    active: int = 0
    clips: int = 0
    pending: int = 0
    flows: int = 0
    terms: int = 0
    tallies: int = 0
    events: int = 0
    event_limit: int = 0  # with more events than this waiting, another tick's may not fit


class Number(InProgram):
    value: float


class Integer(InProgram):
    value: int


class Code(enum.IntEnum):
    """What an instruction computes from its operands a, b and c."""

    ADD = enum.auto()
    SUBTRACT = enum.auto()
    MULTIPLY = enum.auto()
    DIVIDE = enum.auto()  # 0 where b is 0
    MODULO = enum.auto()  # with the sign of b; 0 where b is 0
    MIN = enum.auto()
    MAX = enum.auto()
    CLAMP = enum.auto()
    ABS = enum.auto()
    FLOOR = enum.auto()
    SQRT = enum.auto()  # 0 under 0
    SINE = enum.auto()  # radians
    ANGLE = enum.auto()  # atan2(a, b)
    LESS = enum.auto()
    LESS_OR_EQUAL = enum.auto()
    EQUAL = enum.auto()
    CHOOSE = enum.auto()  # b if a, else c
    CURVE = enum.auto()  # a through the keys in `table`; eased between them if b
    # These keep a `Memory`, and run on every tick.
    SPRING = enum.auto()  # follows a, with a half-life of b
    NOISE = enum.auto()  # from 0 to 1, at a hertz; `table` is its salt
    CHANGED = enum.auto()  # whether a has moved by more than b since the last tick
    THRESHOLD = enum.auto()  # turns on when a reaches c, and off when it falls under b


class Instruction(InProgram):
    code: int
    out: int  # operand
    a: int
    b: int
    c: int
    table: int
    count: int


class Key(InProgram):
    at: float
    value: float


class VariableKind(enum.IntEnum):
    FLOAT = 0
    BOOL = 1
    VECTOR = 2
    TRIGGER = 3
    PHASE = 4


class Variable(InProgram):
    state: int
    kind: int
    rate: float
    axes: int  # three Axis records
    arrived: int  # label
    fall_back: int  # op, or NONE
    fall_back_clips: int  # ops of the clips under it that end
    fall_back_count: int


class Axis(InProgram):
    default: float
    low: float
    high: float


class OpKind(enum.IntEnum):
    NOTHING = enum.auto()  # what a broken node or a loose input gives
    CLIP = enum.auto()
    # These share their weight out among their inputs.
    MIX = enum.auto()
    LINE = enum.auto()
    SPACE = enum.auto()
    MACHINE = enum.auto()
    RETIME = enum.auto()
    # These, from OUTPUT on, need each input as a finished pose.
    OUTPUT = enum.auto()  # its data is an Inertia, if anything may ask for that
    LAYER = enum.auto()
    INERTIA = enum.auto()


class Op(InProgram):
    kind: int
    data: int  # the record of its kind
    edges: int
    edge_count: int
    code: int  # the instructions that it alone needs, run when it is visited
    code_count: int
    group: int  # the sync group that it opens, or NONE
    pinned: int  # whether that is a named group, which holds even under another


class Edge(InProgram):
    child: int  # op
    synced: int  # whether the sync group passes down it
    weight: int  # operand, for MIX
    at: float  # its place on a line; or, with `across`, from the centre of a directional space
    across: float
    cadence: float  # cycles a second of a synced child whose speed is measured, else 0
    speed: float  # that child's time scale


class Clip(InProgram):
    clock: int
    duration: float
    loop: int
    speed: int  # operand
    wired: int  # whether `phase` replaces its clock
    phase: int  # operand
    stepping: int  # whether `phase_step` says how far that phase moved on this tick
    phase_step: int  # operand
    follower: int
    frames: int  # in the frames
    frame_count: int
    smooth: int  # in the frames: a pose of 1 for interpolated tracks and 0 for stepped ones, or NONE
    path: int  # a Place for each frame, or NONE if it stays put
    members: int
    member_count: int
    cues: int
    cue_count: int
    finished: int  # label


class Place(InProgram):
    x: float
    y: float
    z: float
    heading: float


class Member(InProgram):
    """A clip's part in one sync group: `count` + 1 rising times that bound its segments over one loop."""

    group: int
    times: int
    count: int


class Cue(InProgram):
    time: float
    label: int
    end: float
    end_label: int  # NONE unless it is a window
    window: int  # in the row
    clock: int


class Line(InProgram):
    value: int  # operand


class Space(InProgram):
    x: int  # operands
    y: int
    z: int
    cells: int
    cell_count: int
    centre: int  # for a directional space, where x is an angle: the edge that takes over near (0, 0). Else NONE
    distance: int  # operand: from that centre
    keeps_speed: int  # whether time is scaled to make that distance the speed


class Cell(InProgram):
    """A simplex of a blend space, or a face, edge or corner of its hull."""

    corners: int
    corner_count: int


class Corner(InProgram):
    """A point p, projected onto the cell, gives this corner the weight `slope . p + level`."""

    edge: int
    x: float
    y: float
    z: float
    slope_x: float
    slope_y: float
    slope_z: float
    level: float


class Layer(InProgram):
    """Its edges are the base, the top, and perhaps a reference."""

    weight: int  # operand
    mask: int  # in the frames: a weight for each joint, in blocks, then for each curve
    least: float  # of the mask's weights
    most: float
    root_weight: float
    additive: int
    model_space: int


class Retime(InProgram):
    rate: int  # operands
    seek: int
    time: int
    fade: float


class Inertia(InProgram):
    state: int
    memory: int  # in the row, counted in float32s: four poses and a mask
    jump: int  # operand: asks for smoothing, as its inputs can
    duration: float


class Machine(InProgram):
    """Its slots are its states, then its transition clips. Each has the edge of the same index."""

    state: int
    route: int  # in the row: for each state, the rule that leads toward the goal
    slots: int
    state_count: int
    rules: int
    start: int  # operand
    snaps: int  # whether it goes straight to `start` on coming back from silence
    draws_start: int  # whether it starts in a random state
    repeats: int  # whether a draw may give the same state twice running
    salt: int
    mask: int  # in the frames: the joints in which its states can differ
    leads: int  # whether its shown slot, rather than its heaviest input, times it for the machines above


class Slot(InProgram):
    own: int  # the op that entering restarts, and that times it
    resumes: int
    alert: int  # whether leaving it may ask for inertialization even with no fade to interrupt
    chance: float
    rules: int  # indices of the rules that leave it, by priority
    rule_count: int
    entered: int  # labels, or NONE
    left: int
    on_enter: int
    enter_count: int
    on_leave: int
    leave_count: int


class Ease(enum.IntEnum):
    SMOOTH = 0
    LINEAR = 1
    EASE_IN = 2
    EASE_OUT = 3


class Gate(enum.IntEnum):
    """When a rule whose condition holds may be taken."""

    OPEN = 0
    EXIT_TIME = 1  # once the state has played `exit_time` times over
    ENDING = 2  # so that the fade ends as the state does
    MARKS = 3  # at the next of `marks`


class Rule(InProgram):
    source: int  # state, or NONE for any
    target: int  # state, or NONE for a random one
    condition: int  # operand
    code: int
    code_count: int
    duration: float
    ease: int
    gate: int
    exit_time: float
    marks: int
    mark_count: int
    bridge: int  # the slot of its transition clip, or NONE
    matches: int  # where each cycle of the target best fits the end of each clip of the bridge
    match_count: int
    synced: int
    inertial: int
    interruptible: int
    reenters: int
    queues: int  # whether its condition is counted while the gate is shut, to be acted on later
    done: int  # label sent when it ends, or NONE


class Mark(InProgram):
    """A time in the clip `op`, which applies while the clip `lead` leads."""

    lead: int
    op: int
    time: float


class Action(InProgram):
    variable: int  # index
    x: int  # operands
    y: int
    z: int
    rate: float  # 0 sets it at once


# A row


class Body(InRow):
    """The row's first record."""

    x: float = 0
    y: float = 0
    z: float = 0
    heading: float = 0  # radians
    velocity_x: float = 0  # in the character's frame
    velocity_y: float = 0
    velocity_z: float = 0
    moved_x: float = 0  # over the last step, in the frame that the character had before it
    moved_y: float = 0
    moved_z: float = 0
    turned: float = 0
    time: float = 0
    tick: int = 1  # a `stamp` elsewhere is the last tick on which that part played; 0 for never
    posed: int = 0  # counts ticks and steps of no time
    seed: int = 0
    anchored: int = 0  # whether root motion is only reported
    gliding: int = 0  # whether any variable may be
    windows_open: int = 0  # whether any may be


class Value(InRow):
    value: float = 0


class Index(InRow):
    value: int = NONE


class VariableState(InRow):
    x: float = 0
    y: float = 0
    z: float = 0
    goal_x: float = 0
    goal_y: float = 0
    goal_z: float = 0
    rate: float = 0  # of the glide in progress, or 0
    step: float = 0  # how far a phase moved on this tick
    armed: int = 0  # whether it has started the clips that it falls back after


class Memory(InRow):
    value: float = 0
    first: float = 0
    second: float = 0
    started: int = 0


class Clock(InRow):
    time: float = 0  # seconds into the cut
    placed: int = 0  # whether `time` has been chosen; a clip in reverse starts from its end
    started: int = 0  # whether it has moved, so that an event at its first moment has fired
    ended: int = 0
    late: float = 0  # the part of the tick `entered` that had passed when its state was entered
    entered: int = 0
    stamp: int = 0
    share: float = 0
    posed: int = 0  # when `share` was written


class Window(InRow):
    open: int = 0


class GroupState(InRow):
    segment: int = 0
    fraction: float = 0
    placed: int = 0
    started: int = 0
    stamp: int = 0
    led: int = 0  # the last tick on which a member that is no follower played


class InertiaState(InRow):
    stamp: int = 0
    history: int = 0  # how many of the last two poses are known
    newest: int = 0  # which of the two is the later
    interval: float = 0  # seconds between them
    elapsed: float = 0
    duration: float = 0  # 0 when there is nothing to smooth
    just_asked: int = 0
    velocity_x: float = 0  # the root's, on the last tick
    velocity_y: float = 0
    velocity_z: float = 0
    velocity_turn: float = 0
    offset_x: float = 0
    offset_y: float = 0
    offset_z: float = 0
    offset_turn: float = 0


class MachineState(InRow):
    stamp: int = 0
    started: int = 0
    state: int = 0
    shown: int = 0  # the slot that is playing or fading in: the state, or a transition clip on the way to it
    fading: int = NONE  # the slot that is fading out
    rule: int = NONE  # the transition in progress
    elapsed: float = 0  # of the fade
    duration: float = 0
    start_weight: float = 0
    bridged: float = 0  # how far the transition had come when this fade began
    goal: int = NONE  # the state that `play` asked for
    ordered: int = 0  # whether that order has yet to take its first transition
    queued: int = 0
    draws: int = 0
    timed: int = 0  # whether the four fields below describe the shown slot
    lead: int = NONE  # the op of its heaviest clip
    cycles: float = 0  # how many times over it has played
    period: float = 1  # seconds that it takes to play once
    phase: float = 0
    # What expressions and programs read.
    index: float = 0
    progress: float = 0
    time_left: float = 0
    transition: float = 0  # how far the transition in progress has come, 0 to 1


# The work buffer


class Run(InWork):
    """The work buffer's first record."""

    row: int
    done: int  # ticks of all rows, where to resume once the events have been taken
    dt: float
    last: int  # the tick before this one
    serial: int  # marks the visits and tallies of this tick
    search: int  # marks the ops that a restart has reached
    active: int  # counts
    clips: int
    pending: int
    flows: int
    terms: int
    events: int


class Result(InWork):
    value: float


class Entry(InWork):
    op: int


class Visit(InWork):
    """One op on this tick."""

    serial: int
    search: int
    next_found: int
    live: int
    gain: float  # its weight at the joint where it counts most, summed over the paths to it
    heaviest: float  # the gain of the path that `dt` and `group` came by
    dt: float
    group: int
    keep: int  # whether it plays however faint it is
    heard: int  # whether any path wants its events
    flows: int
    flow_count: int
    local: float  # its weight in the flat blend being gathered
    share: float  # its weight as `weights` reports it
    amount: float  # a layer's weight
    speed: float  # a clip's
    time: float
    advance: float  # seconds of the clip that it moved
    member: int
    next_member: int
    x: float  # root motion
    y: float
    z: float
    turn: float
    pose: int  # where its finished pose lies in the scratch poses
    lead: int  # the op of the heaviest clip under it
    request: float  # seconds of inertialization that it asks for
    mask: int  # in the frames: the joints that it asks for
    alert: int  # whether it may ask on the next tick


class Flow(InWork):
    """One edge that carries weight on this tick."""

    edge: int
    child: int
    weight: float
    influence: float  # as `weight`, at the joint where it counts most
    dt: float
    group: int
    keep: int
    heard: int
    terms: int  # its flat blend, under an op that needs a finished pose
    term_count: int


class Term(InWork):
    op: int
    weight: float
    finished: int  # whether `before` is in the scratch poses, not in the frames
    before: int
    after: int
    fraction: float
    smooth: int


class Tally(InWork):
    """One sync group on this tick."""

    serial: int
    first: int  # its playing clips, linked by `next_member`
    leader: int
    moved: int
    segment: int  # where it was before it moved
    fraction: float
    fresh: int


class Event(InWork):
    row: int
    label: int
    time: float
    interval: float
    count: int
