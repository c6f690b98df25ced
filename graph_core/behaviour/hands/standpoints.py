"""Where to stand: to work on things, or to see one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.build import Build, stand_of
from graph_core.behaviour.hands.frames import UP, Frame, bearing, standing
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.motion.angles import wrapped
from graph_core.motion.arrays import Flags, Floats

FEWEST_PIXELS = 4  # of a thing, for it to count as seen
ROOM = 0.315  # metres from a body's axis to the counter that it works at; it bumps at 0.3

_WALKING_ROOM = 0.36
_BUMP, _SWEPT_ROOM = 0.302, 0.37  # from a door that swings by: at the least, and as it aims to stand
_WALLED = 200.0  # what it costs to have a wall between the body and the hand
_DETOUR, _SQUEEZE = 30.0, 0.27  # and to work a door from its far side; half the gap that counts as shut
_LOWEST_WALL = 0.7  # metres from foot to top; a hand finds its way round a smaller thing
_CELL = 0.03  # metres between the places that are tried
_TURNS = np.array([-40.0, -20, 0, 20, 40])  # degrees from facing the first need
_SLACK = 0.3  # metres beyond the nearest free place, for something that none is within reach of
_MOST_NEEDS = 16
_UNSERVED = 1.5  # what it costs to have to walk again
_REGRIP = 3.0  # and to leave a stage of a door's swing for later
_PER_METRE, _FOLLOWING = 0.12, 2.5  # and to walk; at a door
_ELSEWHERE = 0.4  # metres from a standpoint that was no good
_MOST_VIEWS = 5
_RINGS = (0.5, 0.75, 1.0, 1.5)  # metres round a thing. The wider are for one in the middle of a table
_AROUND = np.radians(np.arange(12) * 30)


class Need(NamedTuple):
    """A point that a hand will have to be at."""

    side: str
    point: Floats  # (3,)
    tied: bool = False  # whether the feet must stay where they were for the last one
    fingers: Floats | None = None  # (3,) the way that they will have to point
    swept: Obstacles | None = None  # what the hand moves, as it will then be, for the body to keep clear of


class Standpoint(NamedTuple):
    x: float
    z: float
    heading: float


def within_reach(actor: Actor, need: Need) -> bool:
    """From where it stands, with no contortion."""
    build, stand = Build.of(actor), stand_of(actor)
    if not build.strain(need.side, stand.inverse().point(need.point))[1]:
        return False
    return bool(_is_clear(build, need, stand, _BUMP) and not _is_walled(actor, need, stand.position[None])[0])


def standpoint_for(
    actor: Actor, needs: Sequence[Need], shunned: Sequence[Standpoint] = (), seeing: str | None = None
) -> Standpoint | None:
    """The free place that serves the first need best, and as many of the next as it can, with a view of `seeing`."""
    build, first = Build.of(actor), needs[0].point[::2]
    for span, cell in ((1.5 * build.arm, _CELL), (6 * build.arm, 3 * _CELL)):
        offsets = np.arange(-span, span, cell)
        points = first + np.stack(np.meshgrid(offsets, offsets), axis=-1).reshape(-1, 2)
        free = actor.handling.room(points) >= ROOM
        for each in shunned:
            free &= np.hypot(*(points - each[:2]).T) > _ELSEWHERE
        if len(points := points[free]):
            break
    else:
        return None
    away = np.hypot(*(points - first).T)
    points = points[away < max(1.3 * build.arm, away.min() + _SLACK)]
    places = np.column_stack([points[:, 0], actor.handling.heights(points), points[:, 1]])
    headings = bearing(needs[0].point - places) + _TURNS[:, None]
    costs = _work(build, needs[:_MOST_NEEDS], places, headings) + _askew(actor, points, headings)
    costs += _WALLED * _is_walled(actor, needs[0], places)
    per_metre = _PER_METRE
    if any(need.tied and need.swept for need in needs):
        # It follows a door from where it is, for the way round to its other side may be long.
        costs += _DETOUR * _is_beyond(actor, needs[0], places)
        per_metre = _FOLLOWING if np.hypot(*(first - actor.body.position[::2])) < 2 * build.arm else _PER_METRE
    costs += per_metre * np.hypot(*(points - actor.body.position[::2]).T)
    headings, costs = np.choose(costs.argmin(axis=0), headings), costs.min(axis=0)
    chosen = int(costs.argmin())
    for _ in range(_MOST_VIEWS if seeing else 0):
        if np.isfinite(costs[index := int(costs.argmin())]) and _promises_view(actor, seeing or "", places[index]):
            chosen = index
            break
        costs[np.hypot(*(points - points[index]).T) < _ELSEWHERE] = np.inf
    x, z = points[chosen].tolist()
    return Standpoint(x, z, float(wrapped(headings[chosen])))


def viewpoint_for(actor: Actor, name: str, middle: Floats, shunned: Sequence[Standpoint]) -> Standpoint | None:
    """The nearest free one of twelve places round a remembered thing, from which it expects to see it."""
    for radius in _RINGS:
        points = middle[::2] + radius * np.column_stack([np.sin(_AROUND), np.cos(_AROUND)])
        points = points[actor.handling.room(points) >= _WALKING_ROOM]
        for x, z in sorted(points.tolist(), key=lambda point: float(np.hypot(*(point - actor.body.position[::2])))):
            place = np.array([x, actor.handling.heights(np.array([[x, z]]))[0], z])
            is_new = all(np.hypot(x - each.x, z - each.z) > _ELSEWHERE / 2 for each in shunned)
            if is_new and _promises_view(actor, name, place):
                return Standpoint(x, z, float(bearing(middle - place)))
    return None


def _promises_view(actor: Actor, name: str, place: Floats) -> bool:
    return actor.handling.imagine(name, place + UP * 0.93 * actor.height) >= FEWEST_PIXELS


def _is_clear(build: Build, need: Need, stands: Frame, room: float) -> Flags:
    """For each of (...) stands, whether what the hand moves keeps off the body and out of the arm's way."""
    if need.swept is None:
        return np.array(True)
    shoulders = stands.point(build.shoulder(need.side))
    is_between = need.swept.crossed(shoulders.reshape(-1, 3), need.point).reshape(shoulders.shape[:-1])
    rooms = need.swept.level_distances(stands.position.reshape(-1, 3)).min(axis=1)
    return (rooms.reshape(stands.position.shape[:-1]) >= room) & ~is_between


def _walls(actor: Actor, point: Floats) -> Obstacles:
    """What it remembers near a point that is too high to reach over, and too low to reach under."""
    build = Build.of(actor)
    near = actor.handling.obstacles(point, 2 * build.arm, remembered=True, carried=False)
    shoulders = actor.handling.heights(point[None, ::2])[0] + build.shoulder_height
    heights = 2 * near.extents[:, 1]
    return near.only((near.tops > shoulders) & (near.tops - heights < point[1]) & (heights > _LOWEST_WALL))


def _is_beyond(actor: Actor, need: Need, places: Floats) -> Flags:
    """(n,) whether each place is on the other side of a wall by the need, or of a gap too narrow to pass."""
    walls, level = _walls(actor, need.point), UP * (need.point[1] - actor.body.position[1])
    return walls._replace(halves=walls.halves + _SQUEEZE).crossed(places + level, actor.body.position + level)


def _is_walled(actor: Actor, need: Need, places: Floats) -> Flags:
    """(n,) whether there is a wall between each place and the need."""
    walls, shoulders = _walls(actor, need.point), places + UP * Build.of(actor).shoulder_height
    walls = walls if need.swept is None else walls.without(*need.swept.names)
    return walls.crossed(shoulders, need.point)


def _work(build: Build, needs: Sequence[Need], places: Floats, headings: Floats) -> Floats:
    """(turns, n) how hard the needs are from each place and heading, until one of them is out of reach."""
    stands = standing(places, headings)
    back = stands.inverse()
    costs, serving, pressing = np.zeros(headings.shape), np.ones(headings.shape, bool), True
    so_far = serving.copy()
    for number, need in enumerate(needs):
        strain, within = build.strain(need.side, back.point(need.point))
        if need.fingers is not None:
            strain += np.hypot(*need.fingers[::2]) * (wrapped(bearing(need.fingers) - headings) / 60) ** 2
        within &= _is_clear(build, need, stands, _SWEPT_ROOM)
        if pressing := pressing and (need.tied or not number):
            so_far &= within
            is_final = need.swept is None  # a door can be taken up again from elsewhere
            costs += 2 * strain + 10 * ~so_far if is_final else np.where(so_far, np.minimum(strain, _REGRIP), _REGRIP)
        else:
            serving &= within
            costs += 0.9**number * np.where(serving, np.minimum(strain, _UNSERVED), _UNSERVED)
    return costs


def _askew(actor: Actor, points: Floats, headings: Floats) -> Floats:
    """One stands square to a counter."""
    room = actor.handling.room
    x, z = (room(points - step) - room(points + step) for step in _CELL * np.eye(2))
    return 0.3 * (1 - np.cos(np.radians(headings) - np.arctan2(x, z))) * np.hypot(x, z) / (2 * _CELL)
