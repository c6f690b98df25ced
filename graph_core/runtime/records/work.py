"""The records of one thread's scratch."""

import enum

from graph_core.runtime.records.base import InWork


class Stretch(enum.IntEnum):
    """The stretches of a tick. One can be broken off for Python, and taken up again."""

    START = 0
    MOVE = 1
    LAND = 2
    POSE = 3
    OVER = 4


class GroundKind(enum.IntEnum):
    NONE = 0  # level, at the character's own height
    FIELD = 1
    CALLBACK = 2


class Run(InWork):
    """The work buffer's first record."""

    row: int
    done: int  # ticks of all rows, where to resume once the events have been taken
    dt: float
    late: float  # the part of the tick that had passed when the clip in hand started
    last: int  # the tick before this one
    serial: int  # marks the visits and tallies of this tick
    search: int  # marks the ops that a restart has reached
    active: int  # counts
    clips: int
    pending: int
    flows: int
    terms: int
    events: int
    first_event: int  # of this tick
    apart: int  # whether each row has a buffer of its own, so that it can wait for Python
    stretch: int
    cursor: int  # the place among the active ops that the stretch has come to
    hook: int  # the last that was called for that op, or NONE
    stop: int  # what it waits for, or 0. A tick's stops are numbered in the order in which they can come
    free: int  # in the scratch poses
    probes: int  # count
    sine: float  # of the character's heading, where there are stages
    cosine: float
    ground: int
    heights: int  # the address of a height field's
    columns: int
    rows: int
    spacing: float
    origin_x: float
    origin_z: float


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
    readers: int  # how many terms use its finished pose
    fresh: int  # whether a stage's state says nothing of the last tick
    smoothing: int  # what inertialization has to do to its pose
    ahead: float
    kept: float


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
    displaced: int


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
