"""Where to stand: to work on things, or to see one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.build import Build, stand_of
from graph_core.behaviour.hands.frames import UP, bearing, standing, wrapped
from graph_core.motion.arrays import Floats

FEWEST_PIXELS = 4  # of a thing, for it to count as seen
ROOM = 0.315  # metres from a body's axis to the counter that it works at; it bumps at 0.3

_WALKING_ROOM = 0.36
_CELL = 0.03  # metres between the places that are tried
_TURNS = np.array([-40.0, -20, 0, 20, 40])  # degrees from facing the first need
_SLACK = 0.3  # metres beyond the nearest free place, for something that none is within reach of
_MOST_NEEDS = 12
_UNSERVED = 1.5  # what it costs to have to walk again
_PER_METRE = 0.12  # and to walk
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


class Standpoint(NamedTuple):
    x: float
    z: float
    heading: float


def within_reach(actor: Actor, need: Need) -> bool:
    """From where it stands, with no contortion."""
    return bool(Build.of(actor).strain(need.side, stand_of(actor).inverse().point(need.point))[1])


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
    costs += _PER_METRE * np.hypot(*(points - actor.body.position[::2]).T)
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


def _work(build: Build, needs: Sequence[Need], places: Floats, headings: Floats) -> Floats:
    """(turns, n) how hard the needs are from each place and heading, until one of them is out of reach."""
    back = standing(places, headings).inverse()
    costs, serving, pressing = np.zeros(headings.shape), np.ones(headings.shape, bool), True
    for number, need in enumerate(needs):
        strain, within = build.strain(need.side, back.point(need.point))
        if need.fingers is not None:
            strain += np.hypot(*need.fingers[::2]) * (wrapped(bearing(need.fingers) - headings) / 60) ** 2
        if pressing := pressing and (need.tied or not number):
            costs += 2 * strain + 10 * ~within
        else:
            serving &= within
            costs += 0.9**number * np.where(serving, np.minimum(strain, _UNSERVED), _UNSERVED)
    return costs


def _askew(actor: Actor, points: Floats, headings: Floats) -> Floats:
    """One stands square to a counter."""
    room = actor.handling.room
    x, z = (room(points - step) - room(points + step) for step in _CELL * np.eye(2))
    return 0.3 * (1 - np.cos(np.radians(headings) - np.arctan2(x, z))) * np.hypot(x, z) / (2 * _CELL)
