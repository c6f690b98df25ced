"""A chain of joints and its limits, drawn on an overlay."""

import math

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.facing import Gaze
from graph_core.motion.limits import Chain, Limit
from viewport import colors
from viewport.figure import Figure
from viewport.overlay import Overlay

_SWING, _BEND, _TWIST = "#4fc3f7", "#7fd18a", "#e884b8"
_MOST_LIMITS = 48  # that are drawn
_SIDES = 32


def draw_chain(overlay: Overlay, chain: Chain, figure: Figure, size: float) -> None:
    """For a body that is `size` metres across."""
    points = figure.positions[list(chain.joints)]
    if isinstance(chain, Gaze):
        _draw_gaze(overlay, chain, figure, 0.2 * size)
    lengths = dict(zip(chain.joints, np.linalg.norm(np.diff(points, axis=0), axis=1), strict=False))
    for joint, limit in list(chain.limits.items())[:_MOST_LIMITS]:
        radius = min(max(0.5 * lengths.get(joint, 0), 0.035 * size), 0.08 * size)
        _draw_limit(overlay, limit, figure, joint, radius)
    _draw_bones(overlay, points, np.stack([points[:-1], points[1:]], axis=1))


def draw_branch(overlay: Overlay, root: int, figure: Figure) -> None:
    """A joint and all that hang from it."""
    parents, joints = figure.skeleton.parents, {root}
    for joint, parent in enumerate(parents.tolist()):
        if parent in joints:
            joints.add(joint)
    points, below = figure.positions, sorted(joints - {root})
    _draw_bones(overlay, points[sorted(joints)], np.stack([points[parents[below]], points[below]], axis=1))


def _draw_bones(overlay: Overlay, points: Floats, bones: Floats) -> None:
    overlay.lines(bones, colors.BACKGROUND, 5, 0.7)
    overlay.lines(bones, colors.ACCENT, 2.5)
    overlay.dots(points, colors.BACKGROUND, 9, 0.7)
    overlay.dots(points, colors.ACCENT, 6.5)


def _draw_limit(overlay: Overlay, limit: Limit, figure: Figure, joint: int, radius: float) -> None:
    place, rotation = figure.positions[joint], figure.rotations[joint]
    centre, across = quaternions.multiply(_above(figure, joint), limit.centre), _across(limit.bone)
    if limit.hinge is not None:
        rim = quaternions.rotate(centre, _swept(limit.bone, limit.hinge, *limit.bend))
        _draw_sector(overlay, place, place + radius * rim, _BEND)
    elif limit.swing < 180:
        leaning = _swept(limit.bone, across, 0, limit.swing)[-1]
        rim = place + radius * quaternions.rotate(centre, _swept(leaning, limit.bone, 0, 360))
        overlay.fan(place, rim, _SWING, 0.2)
        overlay.path(rim, _SWING)
        overlay.lines([(place, point) for point in rim[:-1:4]], _SWING, 1, 0.45)
    if 0 < limit.twist[1] - limit.twist[0] < 360:
        # The range stays put about the bone, and a needle turns in it with the joint.
        own = quaternions.multiply(quaternions.inverse(centre), rotation)
        twist = math.degrees(2 * math.atan2(own[:3] @ limit.bone, own[3]))
        arc = _swept(across, limit.bone, limit.twist[0] - twist, limit.twist[1] - twist)
        hub = place + 1.15 * radius * quaternions.rotate(rotation, limit.bone)
        _draw_sector(overlay, hub, hub + 0.45 * radius * quaternions.rotate(rotation, arc), _TWIST)
        overlay.lines([hub, hub + 0.6 * radius * quaternions.rotate(rotation, across)], _TWIST, 2)


def _draw_gaze(overlay: Overlay, gaze: Gaze, figure: Figure, radius: float) -> None:
    """The line of sight, and the window that it can pass through."""
    rotation = figure.rotations[gaze.joints[-1]]
    eyes = figure.positions[gaze.joints[-1]] + quaternions.rotate(rotation, gaze.eyes)
    along, ends = np.linspace(-1, 1, _SIDES // 2), np.ones(_SIDES // 2)
    yaw = math.radians(gaze.yaw) * np.concatenate([along, ends, -along, -ends])
    pitch = math.radians(gaze.pitch) * np.concatenate([-ends, along, ends, -along])
    window = np.stack([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)], axis=1)
    rim = eyes + radius * quaternions.rotate(quaternions.multiply(_above(figure, gaze.joints[0]), gaze.frame), window)
    overlay.fan(eyes, rim, _SWING, 0.12)
    overlay.path(rim, _SWING)
    overlay.lines([(eyes, corner) for corner in rim[:: len(along)]], _SWING, 1, 0.45)
    overlay.lines([eyes, eyes + 2 * radius * quaternions.rotate(rotation, gaze.forward)], colors.ACCENT)


def _draw_sector(overlay: Overlay, hub: Floats, arc: Floats, color: str) -> None:
    overlay.fan(hub, arc, color, 0.3)
    overlay.path([hub, *arc, hub], color, 1.3)


def _above(figure: Figure, joint: int) -> Floats:
    """(4,) the rotation, in the world, of a joint's parent or else of the character."""
    parent = figure.skeleton.parents[joint]
    return figure.rotations[parent] if parent >= 0 else quaternions.about_y(math.radians(figure.heading))


def _swept(vector: Floats, axis: Floats, low: float, high: float) -> Floats:
    """(n, 3) a vector turned about a unit axis, through a range of degrees."""
    angles = np.radians(np.linspace(low, high, _SIDES + 1))
    return quaternions.rotate(quaternions.from_vectors(angles[:, None] * axis), vector)


def _across(direction: Floats) -> Floats:
    return unit(np.cross(direction, np.eye(3)[np.abs(direction).argmin()]))
