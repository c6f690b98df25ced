"""Where a character has been told to go: a goal, and timed waypoints."""

import math
from typing import NamedTuple

from graph_core.world.scene.entries import Arrival, Waypoint

Point = tuple[float, float]

_HURRY = 1.5  # how much faster than its timetable a late walker goes
_EARLY = 0.5  # seconds before its time at which a waypoint on the way may be passed


class Errand(NamedTuple):
    kind: Arrival
    point: Point  # x and z
    pace: float  # m/s at most
    deadline: float | None = None  # when to arrive
    onward: float = 0.0  # m/s at which to pass through


class Itinerary:
    """A goal comes before the waypoints, which carry on after it. A shallow copy is a snapshot."""

    def __init__(self) -> None:
        self.goal: Point | None = None
        self.pace = 1.4
        self.waypoints: tuple[Waypoint, ...] = ()
        self.loop = False
        self.index = 0  # of the waypoint that it is making for, or waiting at
        self.facing: float | None = None  # degrees, while it waits
        self._start = 0.0  # of this round
        self._from: Point = (0.0, 0.0)
        self._reached = False

    def schedule(self, waypoints: tuple[Waypoint, ...], loop: bool, born: float, now: float, here: Point) -> None:
        """Take up a timetable that started at `born`, from the first waypoint that is still to come."""
        self.waypoints, self.loop = waypoints, loop and bool(waypoints) and waypoints[-1].time > 0
        self._start = now - (now - born) % waypoints[-1].time if self.loop else born
        self.index = min(sum(self._start + each.time < now for each in waypoints), max(len(waypoints) - 1, 0))
        self._from, self._reached, self.facing = here, False, None

    def errand(self, now: float) -> Errand | None:
        if self.goal is not None:
            return Errand(Arrival.WALK_TO, self.goal, self.pace)
        if self.index == len(self.waypoints):
            return None
        errand = self._leg()
        if not self._reached:
            return errand
        if now < (errand.deadline or 0.0) - (_EARLY if errand.onward else 1e-6):
            return None
        self.index, self._from, self._reached = self.index + 1, errand.point, False
        if self.index == len(self.waypoints) and self.loop:
            self.index, self._start = 0, self._start + self.waypoints[-1].time
        return self.errand(now)

    def finish(self, kind: Arrival) -> None:
        if kind is Arrival.WALK_TO:
            self.goal, self.facing = None, None
        elif kind is Arrival.WAYPOINT:
            waypoint, self._reached = self.waypoints[self.index], True
            if waypoint.heading is not None or _ground(waypoint) != self._from:
                self.facing = waypoint.heading

    def _leg(self) -> Errand:
        waypoints, index = self.waypoints, self.index
        point, time = _ground(waypoints[index]), waypoints[index].time
        way, seconds = math.dist(self._from, point), time - (waypoints[index - 1].time if index else 0)
        pace, onward = max(self.pace, _HURRY * way / seconds if seconds else 0), 0.0
        if way > 0 and (index + 1 < len(waypoints) or self.loop):
            following = waypoints[(index + 1) % len(waypoints)]
            seconds = following.time - (time if index + 1 < len(waypoints) else 0)
            (ax, az), (bx, bz), (cx, cz) = self._from, point, _ground(following)
            # The part of the next leg's velocity that carries straight on.
            onward = max((bx - ax) * (cx - bx) + (bz - az) * (cz - bz), 0) / way / seconds if seconds else 0.0
        return Errand(Arrival.WAYPOINT, point, pace, self._start + time, min(onward, pace))


def _ground(waypoint: Waypoint) -> Point:
    return waypoint.position[0], waypoint.position[2]
