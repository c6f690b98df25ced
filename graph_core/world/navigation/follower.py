"""Turning a path into a speed and a rate of turn that the graph can give."""

import math
from typing import NamedTuple

import numpy as np

from graph_core.motion.angles import wrapped_radians
from graph_core.world.navigation import steering
from graph_core.world.navigation.footprints import CLEARANCE, room_around
from graph_core.world.navigation.itinerary import Errand
from graph_core.world.navigation.limits import Limits
from graph_core.world.navigation.navigator import Navigator
from graph_core.world.navigation.steering import ACCELERATION, BRAKING, LOOKAHEAD

ARRIVAL = 0.15  # metres

_THERE = 0.06  # it walks on to here, unless it would have to turn for that
_PIVOT_FROM, _PIVOT_TO = math.radians(60), math.radians(20)
_FACE_FROM, _FACE_TO = math.radians(5), math.radians(1)
_TURN_GAIN = 3.0  # per second
_TURN_ACCELERATION = 300.0  # degrees a second, each second
_STEERAGE = 0.6  # m/s; slower than this, it turns as if it were this fast
_CREEP = 0.1
_DAWDLE = 0.3  # m/s; rather than walk slower to keep a time, it sets out later


class Pose(NamedTuple):
    x: float
    z: float
    heading: float  # radians


class Follower:
    """A shallow copy is a snapshot."""

    def __init__(self) -> None:
        self.speed = self.turn = 0.0  # as last asked of the graph
        self.driving = False  # until it has come to rest; otherwise the variables are the program's
        self._pivoting = False

    def survey(
        self, navigator: Navigator, errand: Errand, pose: Pose, limits: Limits, now: float
    ) -> tuple[float, float, float, float, float]:
        """The direction to the aim, how far that is, the metres left, the speed wanted, and the top safe speed."""
        assert navigator.path is not None
        right, left = limits.turns_at(self.speed)
        quickest = math.radians(min(left, -right))
        navigator.leg, _, left, x, z, top = steering.aim(
            navigator.path, navigator.leg, navigator.footprints, *pose, self.speed, quickest
        )
        pace = errand.pace if errand.deadline is None else self._timely(errand, left, errand.deadline - now)
        speed = min(pace, limits.fastest, math.sqrt(errand.onward**2 + 2 * BRAKING * left))
        return math.atan2(x - pose.x, z - pose.z), math.hypot(x - pose.x, z - pose.z), left, speed, top

    def follow(self, navigator: Navigator, errand: Errand, pose: Pose, limits: Limits, now: float, dt: float) -> bool:
        """Steer along the navigator's path for one tick. Returns whether it has arrived."""
        direction, look, left, speed, top = self.survey(navigator, errand, pose, limits, now)
        bearing = wrapped_radians(direction - pose.heading)
        if left < _THERE or (left < ARRIVAL and (errand.onward or abs(bearing) > _PIVOT_TO or not self.speed)):
            self._ease(errand.onward and self.speed, 0.0, limits, dt)
            self._pivoting = False
            return True
        if navigator.course:
            bearing, look = wrapped_radians(navigator.course.direction - pose.heading), LOOKAHEAD
            speed = min(speed, navigator.course.speed)
        self._pivoting = abs(bearing) > (_PIVOT_TO if self._pivoting else _PIVOT_FROM)
        if self._pivoting:
            may_turn = self._can_swing(navigator, pose, math.radians(limits.left if bearing > 0 else limits.right))
            self._ease(0.0, math.degrees(bearing) * _TURN_GAIN * may_turn, limits, dt)
            return False
        curvature = math.degrees(2 * math.sin(bearing) / max(look, ARRIVAL))
        speed = min(speed, max(top, _CREEP if abs(bearing) < _FACE_FROM else 0.0))
        speed = min(speed, limits.fastest_round(curvature))
        self._ease(speed, curvature * max(self.speed, _STEERAGE), limits, dt)
        return False

    def stand(self, facing: float | None, pose: Pose, limits: Limits, dt: float) -> None:
        """Come to rest, turned to `facing`, in radians."""
        bearing = 0.0 if facing is None else wrapped_radians(facing - pose.heading)
        self._pivoting = abs(bearing) > (_FACE_TO if self._pivoting else _FACE_FROM)
        if self.driving or self._pivoting:
            was = self.speed, self.turn
            self._ease(0.0, math.degrees(bearing) * _TURN_GAIN * self._pivoting, limits, dt)
            self.driving = self._pivoting or (self.speed, self.turn) != was

    def _can_swing(self, navigator: Navigator, pose: Pose, rate: float) -> bool:
        """Whether it would come to a stop clear of everything, turning at `rate` radians a second as it brakes."""
        if self.speed <= _CREEP:
            return True
        seconds = self.speed / ACCELERATION
        way, chord = self.speed * seconds / 2, pose.heading + rate * seconds / 3
        points = np.array([pose[:2], (pose.x + way * math.sin(chord), pose.z + way * math.cos(chord))])
        here, there = room_around(navigator.footprints, points, enough=CLEARANCE)
        return bool(there >= here)

    def _ease(self, speed: float, turn: float, limits: Limits, dt: float) -> None:
        faster, sharper = ACCELERATION * dt, _TURN_ACCELERATION * dt
        self.speed = min(max(min(max(speed, self.speed - faster), self.speed + faster), limits.slowest), limits.fastest)
        right, left = limits.turns_at(self.speed)
        self.turn = min(max(min(max(turn, self.turn - sharper), self.turn + sharper), right), left)
        self.driving = True

    def _timely(self, errand: Errand, left: float, seconds: float) -> float:
        """The steady speed that, with braking at the end, takes `seconds` over the way that is left."""
        if seconds <= 0:
            return errand.pace
        excess = left - errand.onward * seconds
        if excess <= 0:
            speed = left / seconds
        elif (room := seconds * seconds - 2 * excess / BRAKING) >= 0:
            speed = errand.onward + BRAKING * (seconds - math.sqrt(room))
        else:
            speed = errand.pace
        return 0.0 if speed < _DAWDLE and self.speed < speed / 2 else min(speed, errand.pace)
