"""Gestures, pointing and reaching: what an arm does to a timetable."""

from collections.abc import Sequence

from graph_core.behaviour import gestures
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act, smooth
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
from graph_core.behaviour.bml.timing import Shape
from graph_core.behaviour.bml.wishes import Wishes
from graph_core.errors import unknown

_HOLDS = (0.0, 0.25, 0.0, 0.0, 0.75, 0.0)  # before the stroke and after it
_TYPICAL = (0.0, 0.4, 0.45, 0.6, 0.75, 0.9, 1.4)  # for a gesture that is checked with no character
_POINTING = (0.0, 0.42, 0.45, 0.75, 0.85, 1.6, 2.4)
_AHEAD = 10.0  # degrees to the left, within which the right hand points
_MISS = 0.01  # metres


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
        for side in self.sides:
            wishes.gesture(side, act, gesture.values(side, act.clock, times))


class Pointing(_Arms):
    _points = 1.0

    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._target = Target(given.text("target"))

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        self._target.check(actor)
        need(actor, "reach", "left_reach", "right_reach")
        return Shape(self.syncs, _POINTING, (0, 0, 0, 0, 1, 0))

    def begin(self, actor: Actor, act: Act, others: Sequence[Act]) -> None:
        self._target.fix(actor)
        self._choose(actor, act, others, "left" if bearing(actor, self._target.focus(actor)) > _AHEAD else "right")

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        out = smooth(act.natural_time / _POINTING[self.syncs.index("stroke")])
        weight = out * smooth(1 - act.share("relax", "end")) * act.gain
        for side in self.sides:
            wishes.reach(side, weight, self._target.focus(actor), self._points)


class Reach(Pointing):
    """The wrist is at the target from the stroke until it relaxes."""

    _points = 0.0
    _missed = False

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        super().play(actor, act, wishes)
        if act.has_passed("strokeEnd") and not (self._missed or act.has_passed("relax") or act.cancelled):
            curves = actor.body.curves
            if (miss := max(curves.get(f"{side}_reach_miss", 0.0) for side in self.sides)) > _MISS:
                self._missed = True
                message = f'"{self._target.text}" is {miss:.2f} m too far to reach'
                actor.send("warning", "out_of_reach", message, node=act.address)
