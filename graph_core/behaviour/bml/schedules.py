"""A block's timing as plain data, without playing it."""

from typing import NamedTuple

from graph_core.behaviour.bml.performance import Performance
from graph_core.behaviour.bml.reading import Block


class Scheduled(NamedTuple):
    id: str
    element: str  # such as "gesture"
    line: int
    required: bool
    times: dict[str, float]  # of each sync, in order; seconds from the start of the block


class Complaint(NamedTuple):
    type: str  # the standard's name for it
    id: str  # of a behaviour or a constraint; "" for the block
    line: int
    message: str


class Schedule(NamedTuple):
    id: str
    start: float  # in the world's seconds
    duration: float
    behaviours: list[Scheduled]  # those that would be played
    warnings: list[Complaint]
    refused: bool


def schedule_of(performance: Performance) -> Schedule:
    block = performance.block
    behaviours = []
    for act in () if block.refused else performance.played():
        request, times = block.requests[act.name], [time - performance.start for time in act.times]
        syncs = dict(zip(act.shape.syncs, times, strict=True))
        behaviours.append(Scheduled(act.name, request.element, request.line, request.required, syncs))
    warnings = [
        Complaint(fault.trouble.value, fault.subject, fault.line, fault.message(performance.file))
        for fault in sorted(block.faults, key=lambda fault: fault.line)
    ]
    duration = 0.0 if block.refused else performance.end - performance.start
    return Schedule(block.id, performance.start, duration, behaviours, warnings, block.refused)


def schedule_alone(block: Block, file: str) -> Schedule:
    return schedule_of(planned_alone(block, file))


def planned_alone(block: Block, file: str) -> Performance:
    """With no character and no scene: targets and gestures are taken on trust, and so are other blocks."""
    performance = Performance(block, file, 0.0)
    if not block.refused:
        performance.plan(None, True, lambda other, behaviour, sync: None if behaviour is None else _LATER, ())
    return performance


_LATER = 60.0  # seconds; where a sync of another block is taken to be
