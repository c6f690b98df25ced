"""Touching, picking up and putting down. The hands take the time that they need; the stroke is the contact."""

from collections.abc import Sequence
from typing import Any

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.attributes import Attributes
from graph_core.behaviour.bml.behaviours.base import MODES, Behaviour, cannot, need, no_target, point_in
from graph_core.behaviour.bml.faults import RefusalError, Trouble
from graph_core.behaviour.bml.timing import Shape
from graph_core.behaviour.bml.wishes import Wishes
from graph_core.behaviour.performing import Hands, Progress, orders
from graph_core.errors import KinetreeError

_NATURAL = (0.0, 1.2, 2.0)
_SOON = 0.2  # seconds; what has not yet happened is never forecast to be nearer


class _Handling(Behaviour):
    syncs = ("start", "stroke", "end")
    _takes_points, _takes_places = True, False

    def __init__(self, given: Attributes) -> None:
        super().__init__(given)
        self._target = (given.optional("target") or "") if self._takes_places else given.text("target")
        sides = MODES.get(given.choice("mode", MODES, ""), ())
        self._hand = "both" if len(sides) == 2 else next(iter(sides), None)
        self._ticket, self._walk = -1, True

    def _order(self, target: Any) -> orders.Order:
        raise NotImplementedError

    def _resolved(self, actor: Actor) -> str | tuple[float, ...] | None:
        if thing := actor.thing(self._target):
            return thing.name
        if self._target == "" and self._takes_places:
            return None
        if (point := point_in(self._target)) and len(point) == 3 and self._takes_points:
            return point
        if not self._takes_places:
            raise no_target(actor, self._target)
        return self._target

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        need(actor, "reach", "left_reach", "right_reach")
        try:
            if actor:
                self._order(self._resolved(actor)).checked(actor)
        except KinetreeError as error:
            trouble = Trouble.NO_SUCH_TARGET if self._takes_places else Trouble.CANNOT_CREATE_BEHAVIOR
            raise RefusalError(trouble, str(error)) from None
        self._walk = walk
        return Shape(self.syncs, _NATURAL, rigid=True)

    def begin(self, actor: Actor, act: Act, others: Sequence[Act]) -> None:
        try:
            self._ticket = actor.activity(Hands).order(actor, self._order(self._resolved(actor)), self._walk)
        except KinetreeError as error:
            raise cannot(str(error)) from None

    def forecast(self, actor: Actor, act: Act, now: float) -> dict[str, float]:
        hands, (_, stroke, end) = actor.activity(Hands), act.times
        progress = hands.progress(self._ticket)
        if progress is Progress.FAILED:
            raise cannot(hands.failure(self._ticket))
        if progress is Progress.DONE:
            return {"stroke": now, "end": now}
        if not act.has_passed("stroke"):
            stroke = now if progress is Progress.CONTACT else max(stroke, now + _SOON)
            end = stroke + _NATURAL[2] - _NATURAL[1]
        return {"stroke": stroke, "end": max(end, now + _SOON)}

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        """The hands write their own variables."""

    def cancel(self, actor: Actor) -> None:
        actor.activity(Hands).cancel(self._ticket)


class Touch(_Handling):
    def _order(self, target: Any) -> orders.Order:
        return orders.Touch(target, self._hand)


class PickUp(_Handling):
    _takes_points = False

    def _order(self, target: Any) -> orders.Order:
        return orders.PickUp(target, self._hand)


class PutDown(_Handling):
    _takes_places = True

    def _order(self, target: Any) -> orders.Order:
        return orders.PutDown(target, self._hand)
