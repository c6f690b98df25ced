"""Several behaviours on one arm: which of them shows, and how the arm goes from one to the next."""

import math
from typing import Any, NamedTuple

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.motion.arrays import Floats
from graph_core.motion.easing import eased

OUTWARD = {"left": 1.0, "right": -1.0}  # the sign of a bearing to that side

_HANDOVER = 0.4  # seconds after its stroke, in which a reach comes to give way to a later gesture


class Reaching(NamedTuple):
    act: Act
    weight: float
    target: Floats
    bearing: float  # of the target, in degrees to the left; past 180 where the arm gets there that way round
    points: float


class Arm:
    """What is wanted of it on one tick."""

    def __init__(self, side: str) -> None:
        self.side = side
        self.gestures: dict[Act, dict[str, Any]] = {}
        self.reaches: list[Reaching] = []

    def values(self, actor: Actor) -> dict[str, Any]:
        return (self._linked() if self.gestures else {}) | (self._blended(actor) if self.reaches else {})

    def _linked(self) -> dict[str, Any]:
        """It goes from one gesture to the next where the first has sunk as far as the second has risen.

        It doesn't drop in between, and the animation stage smooths the change.
        """
        playing = self.gestures
        shown = max(playing, key=_prominence) if len(playing) > 1 else next(iter(playing))
        return playing[shown] | {f"{self.side}_gesture_weight": min(sum(map(self._weight, playing)), 1.0)}

    def _weight(self, gesture: Act) -> float:
        return float(self.gestures[gesture][f"{self.side}_gesture_weight"]) * gesture.gain

    def _left_to(self, reach: Act) -> float:
        """The reach stage comes after the gestures, and would hide one that is made while it holds."""
        done = reach.time_of("strokeEnd")
        later = sum(self._weight(each) for each in self.gestures if each.time_of("stroke") > done)
        return 1 - min(later, 1.0) * eased((reach.clock - done) / _HANDOVER)

    def _blended(self, actor: Actor) -> dict[str, Any]:
        """From one target to the next without coming back to rest, and round the body rather than through it."""
        reaches, side = self.reaches, self.side
        weights = [each.weight * (self._left_to(each.act) if self.gestures else 1) for each in reaches]
        target, points = reaches[0].target, reaches[0].points
        if len(reaches) > 1:
            here = actor.body.position
            ways = [(each.bearing, math.dist(each.target[::2], here[::2]), each.target[1]) for each in reaches]
            shares = np.array(weights) + 1e-9
            bearing, distance, height = np.average(ways, axis=0, weights=shares)
            target = around(actor, bearing, distance, height)
            points = float(np.average([each.points for each in reaches], weights=shares))
        return {f"{side}_reach": min(sum(weights), 1.0), f"{side}_reach_target": target, f"{side}_point": points}


def around(actor: Actor, bearing: float, distance: float, height: float) -> Floats:
    """The point of the world at that bearing from the character, and that far from it on the ground."""
    (x, _, z), angle = actor.body.position, math.radians(actor.body.heading + bearing)
    return np.array([x + distance * math.sin(angle), height, z + distance * math.cos(angle)])


def _prominence(act: Act) -> tuple[float, bool]:
    height = min(act.share("start", "ready"), 1 - act.share("relax", "end")) * act.gain
    striking = act.has_passed("strokeStart") and not (act.has_passed("strokeEnd") or act.cancelled)
    return height + striking, not act.has_passed("strokeEnd")
