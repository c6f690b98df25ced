"""The records of a program's state machines."""

import enum

from graph_core.runtime.records.base import InProgram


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
    once: int  # whether it is a transition clip or an action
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
    ENDED = 3  # on the tick after it has
    MARKS = 4  # at the next of `marks`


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
    done: int  # label sent when the state that it leaves is over, or NONE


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
