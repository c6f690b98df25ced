"""The records of a program: its plan, its instructions and its ops."""

import enum

from graph_core.runtime.records.base import InProgram


class Plan(InProgram):
    """The program's first record: its sizes, and where its tables and those of the work buffer lie."""

    joints: int = 0
    blocks: int = 0
    pose_size: int = 0  # floats
    mask_size: int = 0
    whole: int = 0  # in the frames: the mask of every joint
    output: int = 0  # in a character's pose
    parents: int = 0
    lineages: int = 0  # where there are stages: J + 1 bounds in this table, then each joint's line from its root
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
    remembers: int = 0  # whether an op may keep something of a pose, so that every tick must be posed
    reports: int = 0  # whether an op may ask for inertialization, or need to know the leading clip under it
    head: int = 0  # how many words at the start of a row most ticks touch
    visits: int = 0
    active: int = 0
    clips: int = 0
    pending: int = 0
    flows: int = 0
    terms: int = 0
    tallies: int = 0
    events: int = 0
    probes: int = 0
    staged: int = 0  # whether any op is a stage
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
    STAGE = enum.auto()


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
    displaced: int  # bit b % 64 is set if a translation or a scale of block b ever differs from the rest pose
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
