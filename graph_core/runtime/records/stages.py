"""The records of stages: the ops whose work is done by a function outside the core."""

import enum

from graph_core.runtime.records.base import InProgram, InRow, InWork


class Hook(enum.IntEnum):
    """The moments of a tick at which a stage can be called, in order."""

    MOVE = 0  # before the character has moved, to change root motion
    ASK = 1  # with its input's pose, to say where it needs the height of the ground
    POSE = 2  # to change that pose


NO_HOOK, IN_PYTHON = 0, -1  # in place of a hook's address
MOST_OPS = 1 << 24
_HOOKS = len(Hook)


def stop_number(stretch: int, op: int, hook: int) -> int:
    """Above 0, and rising through a tick, whose stretches each go from the last op to the first."""
    return (stretch * MOST_OPS + MOST_OPS - 1 - op) * _HOOKS + hook


def stop_place(stop: int) -> tuple[int, int]:
    """The op and the hook."""
    return MOST_OPS - 1 - stop // _HOOKS % MOST_OPS, stop % _HOOKS


class Stage(InProgram):
    layer: int  # its weight and its mask
    blended: int  # whether the core applies those; else the stage does
    moves: int  # whether it has a MOVE hook
    hooks: int  # in the work buffer: an Address for each Hook
    status: int
    inputs: int  # three operands for each
    settings: int  # the stage's own records: one, and then a table
    table: int
    table_count: int
    state: int  # in the row, likewise
    states: int
    curves: int  # where each of its curves lies in a pose
    ears: int
    ear_count: int
    probe_count: int


class Ear(InProgram):
    """One of the events that a stage listens for, and a label that it may be sent with."""

    event: int
    label: int


class StageStatus(InRow):
    stamp: int = 0
    jumps: int = 0  # as the body counted them then


class Address(InWork):
    value: int


class Probe(InWork):
    """A point of the ground, in world space."""

    x: float
    z: float
    height: float
