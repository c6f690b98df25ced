"""Where the eyes and the head turn. The gaze stage does the easing, so a target is simply switched on and off."""

import re
from collections.abc import Sequence

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.attributes import Attributes
from graph_core.behaviour.bml.behaviours.base import (
    HELD_SYNCS,
    SHIFT_SYNCS,
    STROKE_SYNCS,
    Behaviour,
    Claim,
    Target,
    bearing,
    need,
)
from graph_core.behaviour.bml.timing import Shape, held, shift
from graph_core.behaviour.bml.wishes import Values, Wishes

# The stage's number for each, and the seconds that it takes to get there.
INFLUENCES = {
    "EYES": (0, 0.2),
    "HEAD": (1, 0.7),
    "NECK": (1, 0.7),
    "SHOULDER": (2, 0.8),
    "WAIST": (3, 0.9),
    "WHOLE": (3, 1.6),
}
DIRECTIONS = ("RIGHT", "UPRIGHT", "UP", "UPLEFT", "LEFT", "DOWNLEFT", "DOWN", "DOWNRIGHT")  # 45 degrees apart
_POLAR = re.compile(r"(?ai:POLAR)(?:\s+([-+]?\d{1,3}(?:\.\d*)?))?")
_AWAY = 0.5  # seconds
_SLOWEST, _FASTEST = 0.25, 3.0


def _offset(given: Attributes) -> tuple[float, float]:
    """Its size, and its direction in degrees from the right through up."""
    angle = given.number("offsetAngle", 0.0, -180, 180)
    # The standard gives POLAR no second angle. SmartBody's requests write one after it.
    if polar := _POLAR.fullmatch(given.optional("offsetDirection") or ""):
        return angle, 90 - float(polar[1] or 0)
    direction = given.choice("offsetDirection", (*DIRECTIONS, "POLAR", "NONE"), "RIGHT")
    return (0.0, 0.0) if direction == "NONE" else (angle, 45.0 * DIRECTIONS.index(direction))


class Gaze(Behaviour):
    syncs = HELD_SYNCS
    claims = (Claim("gaze", "ready", "relax"),)

    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._target = self._read_target(given)
        self._influence = given.choice("influence", INFLUENCES, "HEAD")
        self._angle, self._direction = _offset(given)
        self._turns = False

    def _read_target(self, given: Attributes) -> Target | None:
        return Target(given.text("target"))

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        if self._target:
            self._target.check(actor)
        need(actor, "gaze", "gaze_weight", "gaze_target")
        self._turns = self._influence == "WHOLE" and walk
        return self._shape(INFLUENCES[self._influence][1])

    def _shape(self, onset: float) -> Shape:
        return held(self.syncs, onset, _AWAY, max(2.0, onset + _AWAY + 0.5))

    def begin(self, actor: Actor, act: Act, others: Sequence[Act]) -> None:
        if self._target:
            self._target.fix(actor)

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        if act.cancelled or (self.syncs is HELD_SYNCS and act.has_passed("relax")):
            return
        speed = act.shape.natural[1] / max(act.times[1] - act.times[0], 1e-3)
        values = self.values(actor) | {"gaze_speed": min(max(speed, _SLOWEST), _FASTEST)}
        wishes.choose("gaze", act, values, resting=self.syncs is SHIFT_SYNCS)
        if self._turns and self._target:
            wishes.feet.face(actor.body.heading + bearing(actor, self._target.focus(actor)))

    def values(self, actor: Actor) -> Values:
        if self._target is None:
            return {}
        return {
            "gaze_weight": 1.0,
            "gaze_target": self._target.focus(actor),
            "gaze_influence": float(INFLUENCES[self._influence][0]),
            "gaze_offset_angle": abs(self._angle),
            "gaze_offset_direction": (self._direction + 180 * (self._angle < 0)) % 360,
        }


class GazeShift(Gaze):
    """With no target, it ends the last one."""

    syncs = SHIFT_SYNCS
    claims = (Claim("resting gaze"),)

    def _read_target(self, given: Attributes) -> Target | None:
        return Target(text) if (text := given.optional("target")) else None

    def _shape(self, onset: float) -> Shape:
        return shift(onset)

    def finish(self, actor: Actor, wishes: Wishes) -> None:
        wishes.rest.aims["gaze"] = self.values


class HeadDirectionShift(Behaviour):
    """With no target, it ends the last one."""

    syncs = STROKE_SYNCS
    claims = (Claim("head direction"),)

    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._target = Target(text) if (text := given.optional("target")) else None

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        if self._target:
            self._target.check(actor)
        need(actor, "gaze", "head_weight", "head_target")
        return Shape(self.syncs, (0.0, 0.1, 0.1, 0.35, 0.6, 0.6, 0.7), yields=True)

    def begin(self, actor: Actor, act: Act, others: Sequence[Act]) -> None:
        if self._target:
            self._target.fix(actor)

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        if not act.cancelled:
            wishes.choose("head direction", act, self.values(actor))

    def values(self, actor: Actor) -> Values:
        return {"head_weight": 1.0, "head_target": self._target.focus(actor)} if self._target else {}

    def finish(self, actor: Actor, wishes: Wishes) -> None:
        wishes.rest.aims["head direction"] = self.values
