"""<locomotion>: it ends on arrival, so its times are forecasts until then."""

import math
from collections.abc import Sequence

from graph_core.behaviour.actor import Actor, Feet, Point
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.attributes import Attributes, own
from graph_core.behaviour.bml.behaviours.base import HELD_SYNCS, Behaviour, Claim, cannot, no_target, point_in
from graph_core.behaviour.bml.faults import RefusalError, Trouble
from graph_core.behaviour.bml.timing import Shape
from graph_core.behaviour.bml.wishes import Wishes
from graph_core.behaviour.postures import change_seconds
from graph_core.errors import KinetreeError

_RUN = 3.2
PACES = {"WALK": None, "STROLL": 0.8, "RUN": _RUN}  # m/s; a walk is at the character's own
_USUAL_PACE = 1.4
_GAP, _PERSONAL_GAP = 0.6, 0.9  # metres from the outline of a thing, and of a person
_SETTING_OUT, _STOPPING = 0.5, 0.5  # seconds
_SOON = 0.1  # seconds; an arrival is never forecast to be nearer
_MOVED = 0.5  # metres that a target goes before the way to it is found again
_PATIENCE = 30.0  # seconds with no headway


class Locomotion(Behaviour):
    syncs = HELD_SYNCS
    claims = (Claim("feet"),)

    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._target, self._manner = given.text("target"), given.choice("manner", PACES, "WALK")
        self._gap = given.number(own("distance"), _GAP, 0.35, 100) if given.optional(own("distance")) else None
        self._goal: Point = 0.0, 0.0
        self._seen_at: Point | None = None  # where a thing was when the goal was chosen
        self._off = 0.0  # when it has stood up
        self._due: float | None = None  # when it was told to be there
        self._sent = False
        self._headway = math.inf, 0.0  # the least way that has been left, and when

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        way, rising, pace = 5.0, 0.0, PACES[self._manner] or _USUAL_PACE
        if actor:
            self._aim(actor)
            if not (walk and actor.can_walk):
                why = 'its graph has no "speed" and "turn"' if walk else "it was told to keep its feet where they are"
                raise cannot(f'"{actor.name}" can\'t walk: {why}')
            way, rising, pace = math.dist(actor.body.position[::2], self._goal), _rising(actor), self._pace(actor)
        seconds = rising + _SETTING_OUT + way / pace + _STOPPING
        natural = 0.0, rising + _SETTING_OUT, seconds - _STOPPING, seconds
        return Shape(self.syncs, natural, (0, 1, 0), shortest=max(way / _RUN, _SOON))

    def _pace(self, actor: Actor) -> float:
        return (PACES[self._manner] or actor.pace) if self._due is None else _RUN

    def _aim(self, actor: Actor) -> None:
        goal: Point | None
        if thing := actor.thing(self._target):
            if thing.name == actor.name:
                raise cannot(f'"{actor.name}" can\'t be its own target')
            gap = self._gap or (_PERSONAL_GAP if thing.shape == "character" else _GAP)
            self._seen_at, goal = (thing.position[0], thing.position[2]), actor.standing_place(thing.name, gap)
        elif point := point_in(self._target):
            goal = point[0], point[-1]
        elif len(self._target.split()) == 1:
            raise no_target(actor, self._target)
        else:
            try:
                goal = actor.place(self._target)
            except KinetreeError as error:
                raise RefusalError(Trouble.NO_SUCH_TARGET, f'"{self._target}" is no name or place: {error}') from None
        if goal is None:
            raise cannot(f'there is nowhere to stand at "{self._target}"')
        self._goal = goal

    def begin(self, actor: Actor, act: Act, others: Sequence[Act]) -> None:
        if thing := actor.thing(self._target):
            self._target = thing.name
        self._aim(actor)
        self._off = act.times[0] + _rising(actor)
        self._headway = math.inf, self._off
        self._due = act.times[-1] if act.is_pinned("end") else None

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        if act.cancelled:
            return
        if actor.get("stance"):
            wishes.settle({"stance": 0.0})
        thing = actor.thing(self._target) if self._seen_at else None
        if self._seen_at and (thing is None or math.dist(thing.position[::2], self._seen_at) > _MOVED):
            self._aim(actor)
        self._sent = actor.time >= self._off
        if self._sent:
            wishes.feet.go(self._goal, self._pace(actor), self._due)
        else:
            wishes.feet.stay()

    def forecast(self, actor: Actor, act: Act, now: float) -> dict[str, float]:
        feet, left = actor.feet if self._sent else Feet.WALKING, actor.way_left(self._goal)
        if left < self._headway[0] - 0.1:
            self._headway = left, max(now, self._off)
        if feet is Feet.BLOCKED or now > max(self._headway[1], self._due or 0.0) + _PATIENCE:
            raise cannot(f'"{actor.name}" finds no way to "{self._target}"')
        if feet is not Feet.WALKING and left < _MOVED:
            return dict.fromkeys(self.syncs, now) | {"end": max(now, self._due or 0.0)}
        # It brakes over the last stretch, which then takes about twice as long.
        seconds = left / self._pace(actor) + min(_STOPPING, math.sqrt(left))
        end = max(max(now, self._off) + max(seconds, _SOON), self._due or 0.0)
        ready = min(self._off + _SETTING_OUT, end)
        return {"ready": ready, "relax": max(end - _STOPPING, ready), "end": end}


def _rising(actor: Actor) -> float:
    return change_seconds(stance, 0) if (stance := round(actor.get("stance"))) else 0.0
