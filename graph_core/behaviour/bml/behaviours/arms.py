"""Gestures, pointing and reaching: what an arm does to a timetable."""

import math
from collections.abc import Sequence

from graph_core.behaviour import gestures
from graph_core.behaviour.actor import Actor, Feet
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.attributes import Attributes
from graph_core.behaviour.bml.behaviours.base import (
    MODES,
    STROKE_SYNCS,
    Behaviour,
    Claim,
    Target,
    bearing,
    cannot,
    need,
)
from graph_core.behaviour.bml.limbs import OUTWARD, Reaching, around
from graph_core.behaviour.bml.timing import Shape
from graph_core.behaviour.bml.wishes import Wishes
from graph_core.behaviour.postures import STANCES
from graph_core.errors import unknown
from graph_core.motion.arrays import Floats
from graph_core.motion.easing import eased

_HOLDS = (0.0, 0.25, 0.0, 0.0, 0.75, 0.0)  # before the stroke and after it
_TYPICAL = (0.0, 0.4, 0.45, 0.6, 0.75, 0.9, 1.4)  # for a gesture that is checked with no character
_POINTING = (0.0, 0.42, 0.45, 0.75, 0.85, 1.6, 2.4)
_AHEAD = 10.0  # degrees to the left, within which the right hand points
_MISS = 0.01  # metres
# Bearings in degrees, toward an arm's own side.
_WIDEST = -95.0, 150.0  # at which it can point
_EASY = -40.0, 80.0  # to which the feet bring a target that is beyond those
_SIDEWAYS = 30.0  # midway between the widest
_OVERLAP = 30.0  # by which a target goes on round the back before the arm swings over to meet it
_SWING = 0.8  # seconds


class _Arms(Behaviour):
    syncs = STROKE_SYNCS
    moves_arms = True

    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._take(MODES.get(given.choice("mode", MODES, ""), ()))

    def _take(self, sides: tuple[str, ...]) -> None:
        self.sides = sides  # none until it starts, if no mode was given
        self.claims = tuple(Claim(f"{side} arm", "strokeStart", "strokeEnd") for side in sides)

    def _choose(self, actor: Actor, act: Act, others: Sequence[Act], nearer: str | None) -> None:
        """A hand that is free. Pointing with the `nearer` one matters more than letting a gesture finish."""
        busy = {side for activity in actor.activities for side in activity.busy_sides}

        def cost(side: str) -> tuple[bool, ...]:
            rivals = [each for each in others if isinstance(each.behaviour, _Arms) and side in each.behaviour.sides]
            clashes = any(act.overlaps(each, "strokeStart", "strokeEnd") for each in rivals)
            meets = any(act.overlaps(each, "start", "end") for each in rivals)
            return side in busy, clashes, nearer not in (side, None), meets

        self._take(self.sides or (min(("right", "left"), key=cost),))
        if taken := [side for side in self.sides if side in busy]:
            raise cannot(f"its {taken[0]} hand is busy")


class Gesture(_Arms):
    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._lexeme = given.text("lexeme")

    def _gesture(self, actor: Actor) -> gestures.Gesture:
        need(actor, "animation", "left_gesture", "right_gesture")
        known = gestures.repertoire(actor.body)
        if self._lexeme.upper() not in known:
            raise cannot("there is " + unknown("gesture", self._lexeme, known))
        return known[self._lexeme.upper()]

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        natural = tuple(self._gesture(actor).times[sync] for sync in self.syncs) if actor else _TYPICAL
        return Shape(self.syncs, natural, _HOLDS, slowest=1.6)

    def begin(self, actor: Actor, act: Act, others: Sequence[Act]) -> None:
        self._choose(actor, act, others, None)

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        gesture, times = self._gesture(actor), dict(zip(self.syncs, act.times, strict=True))
        stoop = {"gesture_stoop": float(actor.get("stance") == STANCES["CROUCHING"])}
        for side in self.sides:
            wishes.arm(side).gestures[act] = gesture.values(side, act.clock, times) | stoop


class Reach(_Arms):
    """The wrist is at the target from the stroke until it relaxes."""

    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._target = Target(given.text("target"))
        self._bearings: dict[str, float] = {}  # toward each arm's own side
        self._missed = False

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        self._target.check(actor)
        need(actor, "reach", "left_reach", "right_reach")
        self._walk = walk
        return Shape(self.syncs, _POINTING, (0, 0, 0, 0, 1, 0))

    def begin(self, actor: Actor, act: Act, others: Sequence[Act]) -> None:
        self._target.fix(actor)
        self._choose(actor, act, others, "left" if bearing(actor, self._target.focus(actor)) > _AHEAD else "right")
        self._bearings = dict.fromkeys(self.sides, _SIDEWAYS)

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        out = eased(act.natural_time / _POINTING[self.syncs.index("stroke")])
        weight = out * eased(1 - act.share("relax", "end")) * act.gain
        focus = self._target.focus(actor)
        angle = bearing(actor, focus)
        for side, was in self._bearings.items():
            followed = was + math.remainder(angle * OUTWARD[side] - was, 360)
            self._bearings[side] = followed if abs(followed - _SIDEWAYS) < 180 + _OVERLAP else angle * OUTWARD[side]
            wishes.arm(side).reaches.append(self._aim(actor, act, side, weight, focus))
        if not (self._missed or act.cancelled) and (cause := self._miss(actor, act)):
            self._missed = True
            actor.send("warning", "out_of_reach", f'"{self._target.text}" is {cause}', node=act.address)

    def _aim(self, actor: Actor, act: Act, side: str, weight: float, focus: Floats) -> Reaching:
        return Reaching(act, weight, focus, self._bearings[side] * OUTWARD[side], 0.0)

    def _miss(self, actor: Actor, act: Act) -> str | None:
        if act.has_passed("strokeEnd") and not act.has_passed("relax"):
            curves = actor.body.curves
            there = [side for side in self.sides if actor.get(f"{side}_reach") == 1]
            if (miss := max((curves.get(f"{side}_reach_miss", 0.0) for side in there), default=0.0)) > _MISS:
                return f"{miss:.2f} m too far to reach"
        return None


class Pointing(Reach):
    """One that stands still turns for a target behind it. Any other points as far round as the arm goes."""

    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._heading: float | None = None
        self._aimed = False
        self._held: dict[str, float] = {}  # each arm's bearing, swing aside
        self._swings: dict[str, tuple[float, float]] = {}  # from how many degrees away, and since when

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        super().play(actor, act, wishes)
        if act.cancelled or act.has_passed("relax") or not self._walk:
            return
        for side, angle in self._bearings.items():
            if self._heading is None and angle != _within(angle, _WIDEST) and actor.feet is Feet.STILL:
                self._heading = actor.body.heading + (angle - _within(angle, _EASY)) * OUTWARD[side]
        if self._heading is not None:
            wishes.feet.face_if_free(self._heading)

    def _aim(self, actor: Actor, act: Act, side: str, weight: float, focus: Floats) -> Reaching:
        angle = self._bearings[side]
        held = _within(angle, _WIDEST)
        if abs(leap := self._held.get(side, held) - held) > _WIDEST[1]:
            self._swings[side] = leap, actor.time
        self._held[side], (leap, since) = held, self._swings.get(side, (0.0, 0.0))
        if (held := held + leap * eased(1 - (actor.time - since) / _SWING)) != angle:
            focus = around(actor, held * OUTWARD[side], math.dist(focus[::2], actor.body.position[::2]), focus[1])
        self._aimed |= held == angle and act.has_passed("stroke")
        return Reaching(act, weight, focus, held * OUTWARD[side], 1.0)

    def _miss(self, actor: Actor, act: Act) -> str | None:
        return "too far behind to point at" if act.has_passed("relax") and not self._aimed else None


def _within(angle: float, limits: tuple[float, float]) -> float:
    return min(max(angle, limits[0]), limits[1])
