"""The records of one character's state."""

from graph_core.runtime.records.base import NONE, InRow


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
    floor: float = 0  # the height of the ground under it
    jumps: int = 0  # counts the times that it was put somewhere else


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
