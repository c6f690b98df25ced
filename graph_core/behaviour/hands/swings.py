"""Doors and drawers: the room that they take as they move, and how far one goes with the feet where they are."""

import math

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.items import Item, Site
from graph_core.behaviour.hands.standpoints import Need

_STRIDE, _MOST_STAGES = 0.08, 10  # metres that the hand travels from one stage to the next
_SMALL = 0.2  # metres. What has no longer side is in no body's way


def stages_of(item: Item, site: Site, value: float) -> list[Item]:
    """The object along the way to a value of its joint, which the last has."""
    assert item.joint
    shift, turn, pivot = item.travel(value)
    metres = np.linalg.norm(shift + np.cross(turn, item.frame.point(site.middle.position) - pivot))
    count = min(max(math.ceil(metres / _STRIDE), 1), _MOST_STAGES)
    return [item.at(each) for each in np.linspace(item.joint.value, value, count + 1)[1:].tolist()]


def need_at(actor: Actor, side: str, stage: Item, site: Site, tied: bool = True) -> Need:
    outline = stage.outline
    is_overhead = outline.tops[0] - 2 * outline.extents[0, 1] > actor.body.position[1] + actor.height
    is_in_the_way = stage.size.max() >= _SMALL and not is_overhead
    return Need(side, stage.frame.point(site.middle.position), tied, swept=outline if is_in_the_way else None)
