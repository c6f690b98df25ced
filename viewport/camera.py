"""A camera that orbits a subject and keeps up with it."""

import math

import numpy as np

from graph_core.motion.arrays import Floats
from viewport.body import Body, Bounds

_FIELD = math.radians(32)  # across the picture's shorter side
_MARGIN = 1.3  # the half of the picture's shorter side, over the subject's radius
_SLACK = np.array([0.2, 0.08, 0.2])  # how far the subject may stray from the target, over its radius
_HEADROOM = 1.1  # how far above or below the target it may reach, over its radius
_CHASE = 3.0  # rad/s, of the critically damped spring that follows along the ground
_SETTLE = 0.35  # seconds, for changes of height and of distance
_OUTGROWN = 0.97  # how much of a suddenly longer pose is made room for at once, before easing does the rest
_PITCH_LIMIT = 89.0
_OVER_SLOPES = 25.0  # degrees of pitch
_ZOOM_RANGE = (0.03, 60.0)


class Camera:
    """Matrices are relative to `target`, so that float32 is enough however far from the origin that is."""

    def __init__(self) -> None:
        self.yaw = 50.0  # degrees about +Y; at 0 the camera looks at the front of a character with heading 0
        self.pitch = 13.0  # degrees above the horizon
        self.radius = 0.9  # metres, of the subject
        self.floor = 0.0  # the height of the ground about the subject
        self._zoom = 1.0
        self._anchor = np.array([0.0, 0.9, 0.0])
        self._velocity = np.zeros(3)
        self._pan = np.zeros(3)
        self._lag = np.zeros(3)  # how far it has fallen behind while it was held

    @property
    def target(self) -> Floats:
        """(3,) the world point at the middle of the picture."""
        return self._anchor + self._pan + self._lag

    @property
    def distance(self) -> float:
        return self._zoom * self.radius * _MARGIN / math.tan(_FIELD / 2)

    @property
    def axes(self) -> Floats:
        """(3, 3) whose rows point right, up and back, in world space."""
        return axes_from(self.yaw, self.pitch)

    @property
    def eye(self) -> Floats:
        """(3,) relative to the target."""
        return self.axes[2] * self.distance

    def spread(self, aspect: float) -> tuple[float, float]:
        """Half the picture's width and height, one metre in front of the eye."""
        shorter = math.tan(_FIELD / 2)
        return shorter * max(aspect, 1), shorter * max(1 / aspect, 1)

    def matrix(self, aspect: float) -> Floats:
        """(4, 4) from points relative to the target to clip space. There is no far plane."""
        view = np.eye(4)
        view[:3, :3] = self.axes
        view[2, 3] = -self.distance
        across, up = self.spread(aspect)
        near = self.distance / 50
        return np.array([[1 / across, 0, 0, 0], [0, 1 / up, 0, 0], [0, 0, -1, -2 * near], [0, 0, -1, 0]]) @ view

    def orbit(self, yaw: float, pitch: float) -> None:
        self.yaw = (self.yaw + yaw) % 360
        self.pitch = min(max(self.pitch + pitch, -_PITCH_LIMIT), _PITCH_LIMIT)

    def look_over_slopes(self) -> None:
        """From lower down, a flight of stairs would hide the feet that are on it."""
        self.pitch = max(self.pitch, _OVER_SLOPES)

    def pan(self, right: float, up: float) -> None:
        """Slide the scene by shares of the picture's shorter side."""
        side = 2 * self.distance * math.tan(_FIELD / 2)
        self._pan = self._pan - side * (right * self.axes[0] + up * self.axes[1])

    def zoom(self, factor: float) -> None:
        """Come `factor` times closer."""
        self._zoom = min(max(self._zoom / factor, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])

    def frame(self, body: Body, bounds: Bounds) -> None:
        """Show the whole subject, from the present direction."""
        self.radius = _radius(body, bounds)
        self._zoom = 1.0
        self._pan = np.zeros(3)
        self.jump_to(body, bounds)

    def look_at(self, point: Floats, radius: float) -> None:
        """Show a sphere, from the present direction."""
        self.radius, self._zoom, self._anchor = radius, 1.0, point
        self._pan, self._velocity, self._lag = np.zeros((3, 3))

    def close_in(self, point: Floats, radius: float) -> None:
        """Show a sphere by panning and zooming, so that the subject is still followed."""
        self._pan, self._zoom = point - self._anchor - self._lag, radius / self.radius

    def jump_to(self, body: Body, bounds: Bounds) -> None:
        self._anchor = self._goal(body, bounds)
        self._velocity, self._lag = np.zeros(3), np.zeros(3)

    def hold(self, target: Floats, radius: float) -> None:
        """Take back a move. Following then makes up the distance gently."""
        self._lag, self.radius = target - self._anchor - self._pan, radius

    def follow(self, body: Body, bounds: Bounds, dt: float) -> None:
        """Move with the subject for `dt` seconds. At a steady speed it stays in the middle."""
        ease = 1 - math.exp(-dt / _SETTLE)
        self._lag = self._lag * (1 - ease)
        self.radius += ease * max(_radius(body, bounds) - self.radius, 0)
        self.radius = max(self.radius, _OUTGROWN * float((bounds.high - bounds.low).max()) / 2)
        goal = self._goal(body, bounds)
        # A tracker of both place and velocity: one of place alone would trail a runner by metres.
        decay = math.exp(-_CHASE * dt)
        miss = goal - (self._anchor + self._velocity * dt)
        left = miss * decay**2
        left[1] = miss[1] * (1 - ease)
        excess = max(float(np.linalg.norm(left / _SLACK)) / self.radius, 1)
        if dt > 0:
            dragged = left - left / excess
            self._velocity = self._velocity + (miss * (1 - decay) ** 2 + dragged * (1 - decay**2)) / dt
            self._velocity[1] = 0
        self._anchor = goal - left / excess

    def _goal(self, body: Body, bounds: Bounds) -> Floats:
        # The height is fixed while the body stays in the picture, so that the camera doesn't bob with each step.
        reach = max(self.radius * _HEADROOM, (bounds.high[1] - bounds.low[1]) / 2)
        height = min(max(self.floor + body.height / 2, bounds.high[1] - reach), bounds.low[1] + reach)
        return np.array([bounds.middle[0], height, bounds.middle[2]])


def axes_from(yaw: float, pitch: float) -> Floats:
    """(3, 3) rows pointing right, up and back for an eye in that direction, given in degrees."""
    around, above = math.radians(yaw), math.radians(pitch)
    sin_yaw, cos_yaw, sin_pitch, cos_pitch = math.sin(around), math.cos(around), math.sin(above), math.cos(above)
    return np.array(
        [
            [cos_yaw, 0, -sin_yaw],
            [-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch],
            [sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch],
        ]
    )


def _radius(body: Body, bounds: Bounds) -> float:
    return max(body.size / 2, 0.85 * bounds.radius)
