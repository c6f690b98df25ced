"""The records of one thread's scratch."""

from graph_core.runtime.records.base import InWork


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
