"""The room that a scene's things take up, and a camera that shows it."""

import itertools
from collections.abc import Collection

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.world.agent import Agent
from graph_core.world.sight import things as t
from graph_core.world.stage import Stage
from graph_core.world.world import World
from viewport.camera import Camera, axes_from
from viewport.lens import Lens

UNIT_BOX = np.array(list(itertools.product((-0.5, 0.5), (0.0, 1.0), (-0.5, 0.5))))
YAW, PITCH = 24.0, 34.0  # degrees, of a first look at a scene

_FILL = 0.95
_CROWDED = 12  # objects
_DEGREES_A_SHARE = 52.0  # of pitch, where the sides of the objects add up to the area that they stand in
_STEEPEST = 62.0
_NEAREST_RADIUS = 0.3
_LEAST_RADIUS = 1.6  # metres; closer than this, a small thing is seen without its surroundings


def placed(rows: Floats, points: Floats) -> Floats:
    """(rows, n, 3) in the world, of (n, 3) points in the space of each row's form."""
    turns = quaternions.matrices(t.rotations(rows))
    return (points * rows[:, None, t.SIZE]) @ turns.swapaxes(1, 2) + rows[:, None, t.POSITION]


def on_ground(stage: Stage, points: Floats) -> Floats:
    """(n, 3) of (n, 2) ground points."""
    flat = np.asarray(points, float).reshape(-1, 2)
    return np.column_stack([flat[:, 0], stage.heights(flat), flat[:, 1]])


def body_box(agent: Agent) -> Floats:
    """(8, 3) corners around a character as it is posed."""
    joints, flesh = agent.positions, 0.15 * agent._head.height
    return _box(joints.min(axis=0) - flesh, joints.max(axis=0) + flesh)


def fixed_corners(stage: Stage) -> Floats:
    """(n, 3) around the objects, the regions and the terrain."""
    parts = [placed(stage.rows[stage.rows[:, t.ROLE] == t.Role.OBJECT], UNIT_BOX).reshape(-1, 3)]
    parts.append(on_ground(stage, placed(stage.regions, UNIT_BOX)[..., ::2]))
    if stage.land:
        strides = np.maximum(np.array(stage.land.vertices.shape[:2]) // 16, 1)
        parts += [stage.land.vertices[:: strides[0], :: strides[1]].reshape(-1, 3), stage.land.vertices[-1, -1:]]
    return np.concatenate(parts)


def corners(world: World, names: Collection[str] = ()) -> Floats:
    """(n, 3) around the things with those names; if there are none, around everything, goals and waypoints too."""
    stage, setup = world._stage, world._stage.setup
    fixed = [stage.catalogue.ids[name] - 1 for name in names if name in setup.objects or name in setup.regions]
    chosen = [body_box(world._agents[name]) for name in names if name in world._agents]
    if fixed or chosen:
        return np.concatenate([*placed(stage.rows[fixed], UNIT_BOX), *chosen])
    parts = [fixed_corners(stage)]
    for agent in world._agents.values():
        plans = agent._mind.itinerary
        stops = [each.position[::2] for each in plans.waypoints] + ([plans.goal] if plans.goal else [])
        parts += [body_box(agent), *(body_box(agent) - agent.position + at for at in on_ground(stage, np.array(stops)))]
    points = np.concatenate(parts)
    return points if len(points) else UNIT_BOX * [6, 0, 6]


def surroundings(points: Floats) -> float:
    """Metres to show around (n, 3) points. What would fit on a table is looked at from as close as a table is."""
    return float(np.clip(1.5 * np.linalg.norm(np.ptp(points, axis=0)), _NEAREST_RADIUS, _LEAST_RADIUS))


def fit(
    camera: Camera, points: Floats, size: tuple[float, float], taken: float = 0.0, least_radius: float = _LEAST_RADIUS
) -> None:
    """Fill a picture of `size` with (n, 3) points, from the present direction, but for `taken` pixels at its left."""
    low, high = points.min(axis=0), points.max(axis=0)
    centre, axes = (low + high) / 2, camera.axes
    seen, spread = (points - centre) @ axes.T, np.array(camera.spread(size[0] / size[1]))
    # Each side of the picture is a plane through the eye, which is pushed in until it touches a point.
    most, least = _FILL * spread, -_FILL * spread
    least[0] += 2 * spread[0] * min(taken / size[0], 0.4)
    upper, lower = (seen[:, :2] + most * seen[:, 2:]).max(axis=0), (seen[:, :2] + least * seen[:, 2:]).min(axis=0)
    camera.look_at(centre, least_radius)
    back = max(float(((upper - lower) / (most - least)).max()), camera.distance)
    aside = (upper + lower - (most + least) * back) / 2
    camera.look_at(centre + aside @ axes[:2], least_radius * back / camera.distance)


def clear_pitch(world: World, yaw: float) -> float:
    """Degrees from which to see a scene whose direction is `yaw`: steeper, the more of its ground is hidden."""
    stage = world._stage
    rows = stage.rows[stage.rows[:, t.ROLE] == t.Role.OBJECT]
    if len(rows) < _CROWDED:
        return PITCH
    points = placed(rows, UNIT_BOX)
    across = np.ptp(points @ axes_from(yaw, 0)[0], axis=1)
    hidden = (across * rows[:, t.SIZE_Y]).sum() / np.ptp(points[..., ::2].reshape(-1, 2), axis=0).prod()
    return float(np.clip(_DEGREES_A_SHARE * hidden, PITCH, _STEEPEST))


def screen_box(points: Floats, lens: Lens) -> Floats:
    """(2, 2) the least and greatest pixels that may show (n, 3) points."""
    pixels = lens.pixels(points)
    if np.isnan(pixels).any():
        return np.array([[0, 0], lens.size])
    return np.array([pixels.min(axis=0), pixels.max(axis=0)])


def _box(low: Floats, high: Floats) -> Floats:
    return low + (UNIT_BOX + np.array([0.5, 0, 0.5])) * (high - low)
