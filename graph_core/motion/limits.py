"""How far joints can turn, and what a person's can."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.caching import kept_while_used
from graph_core.motion.retarget.rig import Rig
from graph_core.motion.retarget.roles import FINGERS, SPINE, finger_roles
from graph_core.motion.retarget.stance import FORWARD, LEFT, UP


@dataclass(frozen=True, eq=False)
class Limit:
    """A joint's local rotation is `centre`, times a swing or a bend, times a twist about `bone`. Angles are degrees."""

    centre: Floats  # (4,)
    bone: Floats  # (3,) unit, in the joint's own frame, as is `hinge`
    swing: float = 180.0
    twist: tuple[float, float] = (-180.0, 180.0)
    hinge: Floats | None = None  # if it has one, it bends about that and doesn't swing
    bend: tuple[float, float] = (-180.0, 180.0)


@dataclass(frozen=True, eq=False)
class Chain:
    """Joints that a node turns, parents first, and the limits of those that have any."""

    joints: tuple[int, ...]
    limits: Mapping[int, Limit] = field(default_factory=dict)


class Sway(Chain):
    """A chain that is turned with no thought for the limbs on it, which a constraint after it can put back."""


_NO_TURN = np.zeros(3)
# For the left side in a T-pose: the bone, the cone's half angle, the twist each way, and the turn to the cone's middle.
# They are rounded up from clinical ranges of motion, so that captured motion fits within them.
_BALLS = {
    **dict.fromkeys(SPINE, (UP, 30, 25, _NO_TURN)),
    "neck": (UP, 45, 45, _NO_TURN),
    "head": (UP, 40, 45, _NO_TURN),
    "left_shoulder": (LEFT, 30, 20, _NO_TURN),
    "left_upper_arm": (LEFT, 110, 100, -35 * UP),
    "left_hand": (LEFT, 80, 90, _NO_TURN),
    "left_upper_leg": (-UP, 85, 50, -45 * LEFT),
    "left_foot": (FORWARD, 55, 35, _NO_TURN),
    "left_toes": (FORWARD, 60, 10, _NO_TURN),
    **{finger_roles("left", finger)[0]: (LEFT, 60, 15, -30 * FORWARD) for finger in FINGERS},
    **dict.fromkeys(finger_roles("left", "thumb"), (LEFT, 70, 30, _NO_TURN)),
}
# The bone, the hinge, how far it bends, and the twist each way.
_HINGES = {
    "left_lower_arm": (LEFT, -UP, 150, 100),
    "left_lower_leg": (-UP, LEFT, 155, 20),
    **{role: (LEFT, -FORWARD, 100, 0) for finger in FINGERS[1:] for role in finger_roles("left", finger)[1:]},
}
_MIRROR = np.array([-1, 1, 1])


@kept_while_used(recent=8)
def humanoid_limits(rig: Rig) -> Chain:
    """Of every joint that has a role, but for the hips, jaw and eyes. None unless it is a humanoid."""
    limits: dict[int, Limit] = {}
    if rig.lack:
        return Chain(())
    centres = rig.body.t_pose().rotations
    for role, joint in rig.roles.items():
        left, axes = role.replace("right", "left"), rig.body.axes[joint]
        # A mirror reverses a direction across it, and a turn about the other two.
        along, about = (1, 1) if left == role else (_MIRROR, -_MIRROR)
        if left in _BALLS:
            bone, swing, twist, middle = _BALLS[left]
            turn = quaternions.from_vectors(quaternions.rotate(axes, np.radians(middle * about)))
            centre = quaternions.multiply(centres[joint], turn)
            limits[joint] = Limit(centre, quaternions.rotate(axes, bone * along), swing, (-twist, twist))
        elif left in _HINGES:
            bone, hinge, bend, twist = _HINGES[left]
            bone, hinge = quaternions.rotate(axes, np.array([bone * along, hinge * about]))
            limits[joint] = Limit(centres[joint], bone, 0, (-twist, twist), hinge, (0, bend))
    return Chain(tuple(sorted(limits)), limits)
