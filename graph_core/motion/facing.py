"""Which way each joint faces, whatever its own axes."""

from dataclasses import dataclass

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, frozen
from graph_core.motion.asset import Asset
from graph_core.motion.caching import kept_while_used
from graph_core.motion.limits import Chain
from graph_core.motion.preparation import standing_pose
from graph_core.motion.retarget.rig import Rig, rig_of

_EYES_FROM_HEAD = np.array([0.0, 0.06, 0.08])  # in leg lengths, for a head with no eye joints


@dataclass(frozen=True, eq=False, kw_only=True)
class Gaze(Chain):
    """A chain whose last joint looks."""

    frame: Floats  # (4,) of the first joint's parent, from `facing_axes`; the limits are about its +Z
    forward: Floats  # (3,) in the last joint's frame, as is `eyes`
    eyes: Floats
    yaw: float  # degrees each way
    pitch: float


@kept_while_used(recent=8)
def facing_axes(character: Asset) -> Floats:
    """(J, 4) rotations that take the standing body's left, up and ahead (X, Y, Z) into each joint's own frame."""
    rig = rig_of(character)
    if rig.lack:
        return frozen(quaternions.inverse(character.skeleton.rotations(standing_pose(character))))
    return frozen(rig.body.axes.copy())


def eye_offset(rig: Rig, joint: int) -> Floats:
    """(3,) midway between the eyes that hang from `joint`, in its frame; its origin if none do."""
    eyes = [rig.roles.get(role) for role in ("left_eye", "right_eye")]
    own = [eye for eye in eyes if eye is not None and rig.skeleton.parents[eye] == joint]
    return rig.skeleton.rest.translations[own].mean(axis=0) if own else np.zeros(3)


def viewpoint(rig: Rig) -> Floats:
    """(3,) from a humanoid's head joint to the point that it sees from: to its left, up and ahead, in metres."""
    body = rig.body
    if "left_eye" in rig.roles and "right_eye" in rig.roles:
        return body.offset(rig.roles["head"], (body.place("left_eye") + body.place("right_eye")) / 2)
    return _EYES_FROM_HEAD * body.leg_length
