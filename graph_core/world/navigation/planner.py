"""Finding a path among footprints. It is given nothing else, so what they leave out counts as free."""

import math
from typing import NamedTuple

import numpy as np

from graph_core.motion.arrays import Flags, Floats
from graph_core.world.navigation import footprints as f
from graph_core.world.navigation import search
from graph_core.world.navigation.footprints import CLEARANCE, room_around
from graph_core.world.navigation.search import CELL, MOST_CELLS

BEYOND = 10.0  # metres that a path may go past all that is known, in a scene with no bounds
HORIZON = 100.0  # of a way that is over twice as long and not straight, only this much is planned at a time

_FIRST_MARGIN = 3.0
_GOAL_RINGS = 6  # cells from a goal that is too close to a wall, within which a walker may stop instead
_START_RINGS = 100


class Occupancy(NamedTuple):
    blocked: Flags  # (along x, along z) cells of 0.1 m
    origin: Floats  # (2,) the x and z of the first cell's centre


def occupancy(footprints: Floats, low: Floats, high: Floats) -> Occupancy:
    """The cells whose centres lie in a rectangle of ground."""
    first, last = np.ceil(low / CELL - 0.5), np.floor(high / CELL - 0.5)
    grid = Occupancy(np.zeros(np.maximum(last - first + 1, 1).astype(int), bool), (first + 0.5) * CELL)
    search.block(footprints, grid.origin[0], grid.origin[1], grid.blocked)
    return grid


def length(path: Floats) -> float:
    return float(np.hypot(*np.diff(path, axis=0).T).sum())


def extent(footprints: Floats, points: Floats, margin: float) -> Floats:
    """(2, 2) the least and greatest x and z of footprints and points, and a margin around them."""
    reach = footprints[:, f.REACH, None]
    all_points = np.concatenate([footprints[:, :2] - reach, footprints[:, :2] + reach, points])
    return np.stack([all_points.min(axis=0) - margin, all_points.max(axis=0) + margin])


def plan(footprints: Floats, start: Floats, goal: Floats, bounds: Floats | None = None) -> Floats | None:
    """(n, 2) ground points from `start` to `goal`, or as near to it as a body fits; None if there is no way.

    `bounds` is (2, 2): the least and the greatest x and z.
    """
    ends = np.stack([start, goal])
    if bounds is not None and ((goal < bounds[0]) | (goal > bounds[1])).any():
        return None
    on_the_way, at_goal = room_around(footprints, ends, ends[[1, 1]])
    if on_the_way >= CLEARANCE:
        return ends
    if at_goal <= 0:
        return None
    away = math.dist(start, goal)
    if away > 2 * HORIZON:
        stages = start + (goal - start) * np.arange(HORIZON, 2 * HORIZON)[:, None] / away
        stage = stages[room_around(footprints, stages).argmax()]
        if (path := plan(footprints, start, stage, bounds)) is not None:
            return np.concatenate([path, [goal]])
    limits = extent(footprints, ends, BEYOND) if bounds is None else extent(f.NONE, np.vstack([bounds, start]), 0)
    # The search starts in a small window, which grows until no shorter path could leave it.
    margin, path = _FIRST_MARGIN, None
    while True:
        low, high = np.clip(extent(f.NONE, ends, margin), *limits)
        if np.prod((high - low) / CELL + 1) > MOST_CELLS:
            return path
        path = _plan_within(f.within(footprints, low, high), start, goal, low, high)
        needed = 3 * margin if path is None else math.sqrt(max(length(path) ** 2 - away**2, 0)) / 2
        if needed <= margin or (np.array_equal(low, limits[0]) and np.array_equal(high, limits[1])):
            return path
        margin = needed + 1


def _plan_within(footprints: Floats, start: Floats, goal: Floats, low: Floats, high: Floats) -> Floats | None:
    blocked, origin = occupancy(footprints, low, high)
    first = search.nearest_free(footprints, origin[0], origin[1], blocked, start[0], start[1], _START_RINGS)
    last = search.nearest_free(footprints, origin[0], origin[1], blocked, goal[0], goal[1], _GOAL_RINGS)
    if first < 0 or last < 0:
        return None
    heap = np.empty(blocked.size + 8, np.int64)
    count = search.search(
        blocked, first, last, np.zeros(blocked.size, np.int32), np.zeros(blocked.size, np.uint8), heap
    )
    if not count:
        return None
    cells = origin + CELL * np.stack(np.divmod(heap[:count], blocked.shape[1]), axis=1)
    fits = room_around(footprints, goal[None])[0] >= CLEARANCE
    # Pulling from one end leaves each bend past its corner, so it is pulled from both.
    backward = _tight(footprints, np.vstack([goal, cells, start] if fits else [cells, start]))
    return _tight(footprints, _dense(backward[::-1]))


def _tight(footprints: Floats, points: Floats) -> Floats:
    return points[: search.tighten(footprints, points)].copy()


def _dense(path: Floats) -> Floats:
    """The same path, with a point at least every cell."""
    counts = np.ceil(np.hypot(*np.diff(path, axis=0).T) / CELL).astype(int).clip(1)
    places = np.interp(np.arange(counts.sum() + 1), np.append(0, counts.cumsum()), np.arange(len(path)))
    return np.stack([np.interp(places, np.arange(len(path)), axis) for axis in path.T], axis=1)
