"""A body's measures, for judging what it reaches with ease. The reach stage has the last word on what it can reach."""

from dataclasses import dataclass

import numpy as np

from graph_core.behaviour import grasps
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.frames import UP, Frame, bearing, standing
from graph_core.behaviour.hands.moves import keyed
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.motion.arrays import Flags, Floats
from graph_core.motion.asset import Asset
from graph_core.motion.caching import kept_while_used
from graph_core.motion.retarget.rig import rig_of

LEGS = "reach_legs"  # the reach stage's variable
OUTWARD = {"left": 1.0, "right": -1.0}  # the sign of x on each side

# In lengths of an arm, from the shoulder to what the hand holds.
_EASY, _LONGEST = 0.8, 1.4
_STOOP = 0.55  # what is lower than this under the shoulders is bent down to
_NEAREST = 0.55  # from the body's axis
_WIDEST = 80.0  # degrees from straight ahead
_UPRIGHT = 0.15  # the least that the legs help
_PALM = 1.15  # an arm's length to there, over that to the wrist


@dataclass(frozen=True)
class Build:
    """Metres, standing."""

    shoulder_height: float
    shoulder_width: float  # from the middle
    arm: float

    @classmethod
    def of(cls, actor: Actor) -> "Build":
        return _measured(actor.asset)

    def shoulder(self, side: str) -> Floats:
        """(3,) in the character's own frame."""
        return np.array([OUTWARD[side] * self.shoulder_width, self.shoulder_height, 0.0])

    def strain(self, side: str, points: Floats) -> tuple[Floats, Flags]:
        """How awkward (..., 3) points of the character's own frame are for a hand, and whether it reaches them."""
        line = (points - self.shoulder(side)) / self.arm
        line[..., 1] = np.maximum(line[..., 1], -_STOOP)
        stretch, across = np.linalg.norm(line, axis=-1), bearing(points - 0.6 * self.shoulder(side))
        cramp = np.maximum(_NEAREST - np.hypot(points[..., 0], points[..., 2]) / self.arm, 0)
        strain = 5 * np.maximum(stretch - _EASY, 0) ** 2 + 0.5 * (across / 60) ** 2 + 30 * cramp**2
        return strain, (stretch < _LONGEST) & (np.abs(across) < _WIDEST)

    def legs(self, height: float) -> float:
        """How much they should help a wrist to that height. At a table one bends over, or the knees would be in it."""
        return keyed(((0.3, 1.0), (0.5, _UPRIGHT)), height / self.shoulder_height)

    def trunk(self, stand: Frame) -> Obstacles:
        """From the knees to the shoulders."""
        size = np.array([1.75 * self.shoulder_width, 0.65 * self.shoulder_height, 1.3 * self.shoulder_width])
        return Obstacles.one("", "cylinder", stand.shifted(UP * (self.shoulder_height - size[1] / 2)), size)


def stand_of(actor: Actor) -> Frame:
    return standing(actor.body.position, actor.body.heading)


def shortfall(actor: Actor, side: str, wrist: Frame) -> float:
    """Metres by which a wrist would miss a goal, from where the character stands."""
    legs = actor.get(LEGS)
    actor.set(LEGS, Build.of(actor).legs(wrist.position[1] - actor.body.position[1]))
    metres = grasps.shortfall(actor.body, side, *wrist)
    actor.set(LEGS, legs)
    return metres


@kept_while_used(recent=16)
def _measured(asset: Asset) -> Build:
    rig = rig_of(asset)
    shoulder, elbow, wrist = (rig.body.place(f"left_{role}") for role in ("upper_arm", "lower_arm", "hand"))
    width = np.linalg.norm(shoulder - rig.body.place("right_upper_arm")) / 2
    floor = rig.body.places[list(rig.roles.values()), 1].min()
    arm = np.linalg.norm(elbow - shoulder) + np.linalg.norm(wrist - elbow)
    return Build(float(shoulder[1] - floor), float(width), float(_PALM * arm))
