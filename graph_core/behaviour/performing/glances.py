"""Eyes that lead the hands."""

from typing import NamedTuple

from graph_core.behaviour.actions.plan import Step
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.performing import outlook
from graph_core.motion.arrays import Floats

# Seconds: before a step starts that they go to it, before it ends that they may leave it, and that they linger.
_LEAD, _LEAVE, _LINGER = 0.45, 0.2, 1.0


class Sight(NamedTuple):
    """Where a hand is going, and when it will be there."""

    end: float
    point: Floats


def focus_of(actor: Actor, clock: float, sights: list[Sight], coming: list[Step], last: Floats | None) -> Floats | None:
    """What a hand will get to soonest. They leave it just before the hand is there."""
    coming = [step for step in coming if step.behaviour in outlook.GETTING or outlook.is_carrying(step)]
    due = [(step.end, _point_of(actor, step)) for step in coming if step.start < clock + _LEAD]
    sights = sights + [Sight(end, point) for end, point in due if point is not None]
    if sights:
        return min(sights, key=lambda sight: (sight.end - _LEAVE <= clock, sight.end)).point
    return last if any(step.start < clock + _LINGER for step in coming) else None


def _point_of(actor: Actor, step: Step) -> Floats | None:
    if (item := outlook.subject_of(step, actor.handling.recall)) is None:
        return None
    if step.behaviour in outlook.GETTING:
        return item.middle
    end = outlook.destination(step, item, actor.handling.recall)
    return None if end is None else end.position
