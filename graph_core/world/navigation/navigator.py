"""Keeping a path up to date with what is remembered, and out of other people's way."""

import math
from typing import NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.world.navigation import footprints as f
from graph_core.world.navigation import planner, steering
from graph_core.world.navigation.itinerary import Errand, Point
from graph_core.world.sight import things as t
from graph_core.world.sight.forms import FormBank
from graph_core.world.sight.memory import Forgetfulness, Recollection

SHORTER = 0.95  # a new path must be under this share of a free one's length to replace it
DEADLOCK = 2.0  # seconds

_ASTRAY = 0.5  # metres from the path
_PROGRESS = 0.25  # metres nearer the goal that show there is no deadlock
_RETRY = 1.0  # seconds between tries, while only people are in the way
_NEIGHBOURHOOD = 8.0
_SLACK = 0.02  # a line between two free cells may come this much closer to a corner than they do
_EVERYWHERE = np.array([[-np.inf, -np.inf], [np.inf, np.inf]])
_NOBODY = np.zeros((0, 4))


class Course(NamedTuple):
    """A way to go for a moment, off the path."""

    direction: float  # radians
    speed: float


class Navigator:
    """It sees nothing but a memory. Nothing that it holds is changed in place, so a shallow copy is a snapshot."""

    def __init__(self) -> None:
        self.errand: Errand | None = None
        self.path: Floats | None = None  # (n, 2); None with no errand, or no way
        self.leg = 0
        self.footprints = f.NONE
        self.course: Course | None = None
        self.unreachable = False
        self._mapped: tuple[int, int, bool] | None = None  # the memory's gains and losses, and whether any predicted
        self._altered = self._opened = False  # since the path was last checked
        self._blockers: tuple[int, ...] = ()  # the ids of characters that are planned around
        self._progress = (math.inf, 0.0)  # the least way that has been left, and when
        self._planned: tuple[float, Point] = 0.0, (0.0, 0.0)  # when, and from where

    def forget_map(self) -> None:
        self._mapped = None

    def update_map(
        self, memory: Recollection, policy: Forgetfulness, now: float, height: float, bank: FormBank
    ) -> None:
        rows = memory.rows
        if policy.settings.predict:
            rows = rows[rows[:, t.ROLE] == t.Role.OBJECT]
        predicted = policy.predicted(rows, now)
        mapped, was = (memory.gains, memory.losses, predicted is not rows), self._mapped
        if mapped != was or mapped[2]:
            footprints = f.footprints_of(predicted, height, bank)
            if not np.array_equal(footprints, self.footprints):
                # More obstacles can block a path, but only fewer can open a shorter one.
                self._altered, self._opened = True, self._opened or was is None or was[1:] != (memory.losses, False)
            self.footprints, self._mapped = footprints, mapped

    def stop(self) -> None:
        self.errand, self.path, self.course, self.unreachable, self._blockers = None, None, None, False, ()

    def route(self, errand: Errand, here: Point, rows: Floats, bounds: Floats | None, now: float) -> bool:
        """Plan again if there is cause to. Returns whether it has just found that there is no way."""
        was = self.errand
        is_new = was is None or was.kind is not errand.kind or was.point != errand.point
        if is_new:
            self._progress = math.inf, now
            if was is None or math.dist(was.point, errand.point) > 1:
                self.stop()
        self.errand = errand
        altered, opened, self._altered, self._opened = self._altered, self._opened, False, False
        if self.path is not None and self.course and not is_new:
            # Whoever has left the path heads straight for its next bend. Making for the path would undo the swerve.
            ahead = self.ahead(here)
            if f.room_around(self.footprints, ahead[:1], ahead[1:2])[0] >= f.CLEARANCE and not self._blockers:
                self.path, self.leg = ahead, 0
        if self.path is not None:
            must = is_new or self._is_spoilt(self.path, here, altered)
        else:
            then, there = self._planned
            must = is_new or opened or math.dist(here, there) > _ASTRAY or bool(self._blockers and now >= then + _RETRY)
        if not (must or opened):
            return False
        footprints = self.footprints
        if self._blockers:
            blockers = rows[np.isin(rows[:, t.ID], self._blockers), t.GROUND_POINT]
            footprints = np.concatenate([footprints, f.discs(blockers, f.CLEARANCE)])
        path = planner.plan(footprints, np.array(here), np.array(errand.point), bounds)
        self._planned = now, here
        if must or (path is not None and planner.length(path) < SHORTER * planner.length(self.ahead(here))):
            self.path, self.leg = path, 0
        told, self.unreachable = self.unreachable, self.path is None
        return self.unreachable and not told

    def replan(self) -> None:
        """Drop the path, so that the next `route` makes one."""
        self.path, self._opened = None, True

    def ahead(self, here: Point) -> Floats:
        """(n, 2) what is left of the path, from `here`."""
        return np.zeros((0, 2)) if self.path is None else np.vstack([here, self.path[self.leg + 1 :]])

    def avoid(
        self, wanted: Course, left: float, here: Point, own_id: int, rows: Floats, bounds: Floats | None, now: float
    ) -> Course | None:
        """The course to take instead of the one `wanted`, if someone is in the way. `left` is the way still to go."""
        people = rows[rows[:, t.ROLE] == t.Role.CHARACTER]
        others, culprit = _NOBODY, -1
        if len(people):
            people = people[np.hypot(people[:, t.X] - here[0], people[:, t.Z] - here[1]) < _NEIGHBOURHOOD]
            others = np.ascontiguousarray(people[:, (t.X, t.Z, t.VELOCITY_X, t.VELOCITY_Z)])
            # Someone who passes is soon out of view, and is taken to carry on for a while.
            ages = now - people[:, t.TIME, None]
            others[:, :2] += others[:, 2:] * np.minimum(ages, steering.FORESIGHT)
            others[:, 2:] *= ages < steering.FORESIGHT
            limits = _EVERYWHERE if bounds is None else bounds
            direction, speed, culprit = steering.give_way(others, self.footprints, limits, *here, *wanted, left)
        if culprit < 0 or left < self._progress[0] - _PROGRESS:
            self._progress = left, now
        # The higher id goes round. If that one isn't trying to get anywhere, the lower does after twice as long.
        elif now - self._progress[1] >= DEADLOCK * (1 if own_id > people[culprit, t.ID] else 2):
            close = people[np.hypot(*(others[:, :2] - here).T) < 2 * steering.APART, t.ID]
            self._blockers, self._progress = (int(people[culprit, t.ID]), *map(int, close)), (math.inf, now)
            self.replan()
        return None if culprit < 0 else Course(direction, speed)

    def _is_spoilt(self, path: Floats, here: Point, altered: bool) -> bool:
        (ax, az), (bx, bz) = path[self.leg : self.leg + 2].tolist()
        along = complex(bx - ax, bz - az)
        offset = complex(here[0] - ax, here[1] - az)
        nearest = along * min(max((offset / along).real, 0), 1) if along else 0
        if abs(offset - nearest) > _ASTRAY:
            return True
        if not altered:
            return False
        points = np.vstack([(ax + nearest.real, az + nearest.imag), path[self.leg + 1 :]])
        return bool(f.room_around(self.footprints, points[:-1], points[1:]).min() < f.CLEARANCE - _SLACK)
