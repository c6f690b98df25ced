"""What a program or a BML block can ask of the hands. Each becomes a job once its turn comes."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Protocol

import numpy as np

from graph_core.behaviour.actions.plan import Behaviour, Hand, Plan, Step, Vector
from graph_core.behaviour.activity import Shared
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.arms import SIDES, Arms
from graph_core.behaviour.hands.build import Build, stand_of
from graph_core.behaviour.hands.items import Item
from graph_core.behaviour.performing.jobs import Job, SetbackError, Trouble, missing
from graph_core.behaviour.performing.performance import Performance
from graph_core.behaviour.performing.pointing import Pointing
from graph_core.behaviour.performing.score import Score
from graph_core.behaviour.performing.seeking import Seeking
from graph_core.behaviour.performing.spots import Where, spot_in, spot_under
from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Floats

_REACHING, _PLACING, _TOUCHING = 1.0, 1.3, 0.3  # seconds
_STOOPING = 0.7  # and more for what is on the floor
_BROAD = 0.11  # metres across its narrower side, from which a thing takes both hands
_LONGEST = 3600.0  # seconds of pointing

Point = tuple[float, ...]


class Order(Protocol):
    def checked(self, actor: Actor) -> "Order":
        """With its names looked up. Raises if it makes no sense in this world."""

    def job(self, actor: Actor, arms: Arms, walk: bool) -> Job: ...


@dataclass(frozen=True)
class Play(Shared):
    score: Score

    def checked(self, actor: Actor) -> "Play":
        return self

    def job(self, actor: Actor, arms: Arms, walk: bool) -> Job:
        actor.handling.tell(self.score.names)
        return Performance(self.score, walk)


@dataclass(frozen=True)
class PickUp:
    object: str
    hand: str | None = None

    def checked(self, actor: Actor) -> "PickUp":
        item = _item(actor, self.object)
        if not item.movable and actor.handling.item(item.name):
            raise KinetreeError(
                f'"{item.name}" can\'t be picked up' + ("" if item.joint else '; give it "movable": true')
            )
        return PickUp(item.name, _hand(self.hand))

    def job(self, actor: Actor, arms: Arms, walk: bool) -> Job:
        item, held = actor.handling.recall(self.object), [arm.side for arm in arms if arm.contact == self.object]
        if held and self.hand in (None, held[0] if len(held) == 1 else "both"):
            return _steps([], walk)
        is_bulky = item and not item.sites and item.size[::2].min() > _BROAD and not any(arm.contact for arm in arms)
        hand = self.hand or ("both" if is_bulky else _free_side(actor, arms, item and item.middle))
        return _steps([(Behaviour.PICK, _seconds(actor, _REACHING, item and item.middle))], walk, hand, self.object)


@dataclass(frozen=True)
class PutDown:
    where: str | Point | Where | None = None
    hand: str | None = None

    def checked(self, actor: Actor) -> "PutDown":
        where = Where.read(actor, self.where) if isinstance(self.where, str) else self.where or Where()
        return PutDown(where, _hand(self.hand))

    def job(self, actor: Actor, arms: Arms, walk: bool) -> Job:
        sides = [arms.leader] if arms.leader else Hand(self.hand or "both").sides[::-1]
        arm = next((arms[side] for side in sides if arms[side].hold), None)
        item = actor.handling.item(arm.contact or "") if arm else None
        if arm is None or item is None:
            which = f"the {self.hand} hand holds" if self.hand in SIDES else "the hands hold"
            raise SetbackError(Trouble.NOT_HELD, f"{which} nothing to put down")
        if isinstance(self.where, Where):
            if unseen := self.where.unseen(actor):
                return Seeking(unseen[0], walk, self.job)
            spot = spot_in(actor, arm.side, item, self.where)
        else:
            spot = spot_under(actor, item, np.array(self.where))
        parts = [(Behaviour.PLACE, _seconds(actor, _PLACING, spot)), (Behaviour.RELEASE, 0.0)]
        return _steps(parts, walk, arm.side, item.name, _vector(spot))


@dataclass(frozen=True)
class Touch:
    target: str | Point
    hand: str | None = None

    def checked(self, actor: Actor) -> "Touch":
        target = _item(actor, self.target).name if isinstance(self.target, str) else self.target
        return Touch(target, _hand(self.hand))

    def job(self, actor: Actor, arms: Arms, walk: bool) -> Job:
        name = self.target if isinstance(self.target, str) else None
        item = actor.handling.recall(name) if name else Item.spot(np.array(self.target))
        middle = item and item.middle
        parts = [
            (Behaviour.REACH, _seconds(actor, _REACHING, middle)),
            (Behaviour.PUSH, _TOUCHING),
            (Behaviour.RELEASE, 0.0),
        ]
        hand = self.hand or _free_side(actor, arms, middle)
        return _steps(parts, walk, hand, name, None if name else _vector(self.target))


@dataclass(frozen=True)
class PointAt:
    target: str | Point
    hand: str | None = None
    seconds: float = 2.0

    def checked(self, actor: Actor) -> "PointAt":
        if not isinstance(self.seconds, Real) or isinstance(self.seconds, bool) or not 0 <= self.seconds <= _LONGEST:
            raise KinetreeError(f"pointing lasts from 0 to {_LONGEST:.0f} seconds, not {self.seconds!r:.80}")
        if isinstance(self.target, str) and actor.thing(self.target) is None:
            raise KinetreeError(unknown("object", self.target, actor.names))
        return replace(self, hand=_hand(self.hand))

    def job(self, actor: Actor, arms: Arms, walk: bool) -> Job:
        if isinstance(self.target, str):
            if (thing := actor.thing(self.target)) is None:
                raise missing(self.target)
            target: str | Floats = thing.name
            point = thing.focus
        else:
            target = point = np.array(self.target)
        sides = Hand(self.hand or _free_side(actor, arms, point)).sides
        if full := [arms[side] for side in sides if arms[side].contact]:
            raise SetbackError(Trouble.HANDS_FULL, f'the {full[0].side} hand still holds "{full[0].contact}"')
        return Pointing(target, set(sides), float(self.seconds), walk)


def _hand(given: Any) -> str | None:
    if given is not None and given not in [hand.value for hand in Hand]:
        raise KinetreeError(unknown("hand", given, [hand.value for hand in Hand]))
    return given


def _item(actor: Actor, name: Any) -> Item:
    """By its name or a tag. One that has left the world may still be looked for."""
    handling = actor.handling
    if isinstance(name, str):
        thing = actor.thing(name)
        item = (handling.item(thing.name) if thing else None) or handling.recall(name)
        if item and item.shape not in ("region", "character"):
            return item
    objects = [each for each in actor.names if (found := handling.item(each)) and found.shape != "region"]
    raise KinetreeError(unknown("object", name, objects))


def _free_side(actor: Actor, arms: Arms, point: Floats | None) -> str:
    """The right, unless the left is the nearer to something close by."""
    free = [arm.side for arm in arms if arm.contact is None]
    if not free:
        raise SetbackError(Trouble.HANDS_FULL, "both hands are full")
    local = None if point is None else stand_of(actor).inverse().point(point)
    is_left = local is not None and local[0] > 0.1 * np.hypot(local[0], local[2]) + 0.03
    return free[0] if is_left else free[-1]


def _seconds(actor: Actor, usual: float, point: Floats | None) -> float:
    if point is None:
        return usual
    height = point[1] - actor.handling.heights(point[None, ::2])[0]
    return usual + _STOOPING * float(np.clip(1 - 2 * height / Build.of(actor).shoulder_height, 0, 1))


def _vector(point: Any) -> Vector:
    x, y, z = map(float, point)
    return x, y, z


def _steps(
    parts: list[tuple[Behaviour, float]],
    walk: bool,
    hand: str = "right",
    name: str | None = None,
    point: Vector | None = None,
) -> Performance:
    """Behaviours of one hand, each with its seconds, one after another."""
    times = np.cumsum([0.0, *(seconds for _, seconds in parts)]).tolist()
    steps = (Step(part[0], Hand(hand), times[n], times[n + 1], name, position=point) for n, part in enumerate(parts))
    return Performance(Score(Plan(tuple(steps)), by_hand=True), walk)
