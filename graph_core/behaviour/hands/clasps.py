"""Ways to hold between two flat palms what is too big for either hand to close on."""

from dataclasses import replace

import numpy as np

from graph_core.behaviour import grasps
from graph_core.behaviour.hands.frames import UP, Frame
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset

FLAT = "schlesinger:hook"  # the type whose open hand is flat

_SPAN = 0.6  # hand lengths: the thickest that one hand closes on
_SPINS = np.radians(np.arange(12) * 30)  # of the hand on the surface
_TILTS = np.radians([0, -6, -12])  # of the fingers into it
_AROUND = np.radians(np.arange(16) * 22.5)
_SLIDES = 12
_CLEAR = 0.004  # metres
_PALM = 0.55  # hand lengths from the wrist to what bears on the object


def is_bulky(asset: Asset, side: str, solid: grasps.Solid) -> bool:
    return bool(solid.size.min() > _SPAN * grasps.hand_of(asset, side).size)


def candidate_clasps(asset: Asset, side: str, solid: grasps.Solid, up: Floats) -> grasps.Candidates:
    """The palm lies on any face of a box or side of what is round, and keeps above its underside."""
    size = grasps.hand_of(asset, side).size
    found = grasps.candidate_grasps(asset, side, grasps.Solid("sphere", np.full(3, 0.3 * size)), FLAT)
    normals: Floats = np.vstack([np.eye(3), -np.eye(3)])
    if solid.shape in ("cylinder", "sphere"):
        normals = np.vstack([np.column_stack([np.sin(_AROUND), 0 * _AROUND, np.cos(_AROUND)]), UP, -UP])
    normals = quaternions.rotate(solid.rotation, normals)
    lying = quaternions.multiply(quaternions.between(UP, normals)[:, None], quaternions.about_y(_SPINS))
    tilts = quaternions.from_vectors(np.outer(_TILTS, [1, 0, 0]))
    rotations = quaternions.multiply(lying[:, :, None], tilts).reshape(-1, 4)
    normals = normals.repeat(len(_SPINS) * len(_TILTS), axis=0)
    wrists = solid.centre + normals * (np.linalg.norm(solid.size) + size)
    wrists -= quaternions.rotate(rotations, np.array([0, 0, _PALM * size]))
    underside = solid.centre @ up - np.abs(quaternions.rotate(quaternions.inverse(solid.rotation), up)) @ solid.size / 2
    lowest = (Frame(wrists, rotations).points(found.open[0]) @ up - found.radii).min(axis=1, keepdims=True)
    wrists += up * np.maximum(underside + _CLEAR - lowest, 0)
    for _ in range(_SLIDES):
        gaps = solid.distances(Frame(wrists, rotations).points(found.open[0])) - found.radii
        wrists = wrists - normals * gaps.min(axis=1, keepdims=True)
    hands = np.broadcast_to(found.open[0], (len(wrists), *found.open.shape[1:]))
    costs = (20 * gaps.mean(axis=1) + 1000 * np.abs(gaps.min(axis=1))) / size
    return replace(
        found,
        solid=solid,
        wrists=wrists,
        rotations=rotations,
        approaches=-normals,
        costs=costs - costs.min(),
        open=hands,
        closed=hands,
        passing=hands,
        passing_radii=found.radii,
    )
