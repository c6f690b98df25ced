"""How hard on an arm a pose of its hand is."""

import numpy as np

from graph_core.behaviour.grasps.hand import hand_of
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.asset import Asset
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.retarget.roles import ARM, sided

# Degrees that each cost 1: bending the wrist toward the palm or the back, bending it sideways, and twisting the
# forearm. They count from the easiest pose, in which the wrist is a little back and the palm a little down.
_FLEXION, _DEVIATION, _TWIST = np.radians([42, 24, 65])
_EASIEST_FLEXION, _EASIEST_TWIST = np.radians([-12, 25])
_ELBOWS = np.array([[0.25, -1, -0.3], [0.9, -0.6, -0.3]])  # where one may point: outward, up and forward
_RAISING = np.array([[0.0], [0.7]])  # and what that costs
_STRETCH = 0.3  # arm lengths beyond its reach that cost 1


def discomfort(asset: Asset, side: str, shoulder: Floats, heading: float, wrists: Floats, rotations: Floats) -> Floats:
    """(N,) for (N, 3) wrists and (N, 4) hand frames, in world space. Under 1 is easy, and over 4 a strain."""
    thumbward, body = hand_of(asset, side).thumbward, rig_of(asset).body
    upper, lower = np.linalg.norm(np.diff([body.place(role) for role in sided(side, ARM[1:])], axis=0), axis=1)
    line, size = wrists - shoulder, upper + lower
    distance, along = np.linalg.norm(line, axis=-1), unit(line)
    span = np.clip(distance, 0.3 * size, 0.96 * size)[:, None]
    poles = quaternions.rotate(quaternions.about_y(np.radians(heading)), _ELBOWS * [-thumbward, 1, 1])[:, None]
    outward = unit(np.cross(along, np.cross(poles, along)))
    ahead = np.clip((span**2 + lower**2 - upper**2) / (2 * span * lower), -1, 1)
    aside = np.sqrt(1 - ahead**2)
    # An untwisted forearm has the thumb on the inside of the elbow's bend.
    forearm, inside = along * ahead - outward * aside, -along * aside - outward * ahead
    forearm, inside = (quaternions.rotate(quaternions.inverse(rotations), each) for each in (forearm, inside))
    flexion, deviation = np.arctan2(forearm[..., 1], forearm[..., 2]), np.arcsin(np.clip(forearm[..., 0], -1, 1))
    inside = quaternions.rotate(quaternions.between(forearm, np.array([0.0, 0.0, 1.0])), inside)
    twist = np.arctan2(inside[..., 1], thumbward * inside[..., 0])
    strains = [(flexion - _EASIEST_FLEXION) / _FLEXION, deviation / _DEVIATION, (twist - _EASIEST_TWIST) / _TWIST]
    beyond = np.maximum(distance / size - 1, 0) / _STRETCH
    return (np.square(strains).sum(axis=0) + _RAISING).min(axis=0) + beyond
