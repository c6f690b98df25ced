"""One arm: the move that it is making, what it has hold of, and the variables that show both."""

from typing import NamedTuple

import numpy as np

from graph_core.behaviour import grasps
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.build import Build, stand_of
from graph_core.behaviour.hands.frames import HERE, UP, Frame, standing
from graph_core.behaviour.hands.grips import Grip
from graph_core.behaviour.hands.items import Item
from graph_core.behaviour.hands.moves import Load, Move, keyed
from graph_core.behaviour.hands.supports import resting_on

INSTANT = 1e-6  # seconds

_HEADROOM = 0.04  # metres under what is carried
_WARY = 0.3  # metres from a counter at which a carrier starts to lift its load over it
_BROAD = 0.12  # and half the narrower side of what counts as one
_LIFTING = 7.0  # per second
_CROUCHING = 0.3  # the share of a move over which the knees get ready, or recover
_UNMOVED = 1e-6  # metres


class Hold(NamedTuple):
    """A free object in a hand. Of two hands on one object, one has this, and the other follows."""

    offset: Frame  # the object, in the hand frame
    place: Frame  # where the hand last put it
    riders: tuple[tuple[str, Frame], ...]  # what stands on it, in its frame
    origin: Frame | None  # where the job in hand took it from; None if an earlier one did


class Arm:
    def __init__(self, side: str) -> None:
        self.side = side
        self.move: Move | None = None  # None at rest. One that is over keeps the hand where it ended
        self.elapsed = 0.0
        self.goal = HERE  # the wrist's, in the world
        self.weight = self.closure = 0.0
        self.rest = HERE  # where the wrist was before it set out, in the character's own frame
        self.grip: Grip | None = None  # the one that it is making for, has, or has just let go
        self.aim: str | None = None  # the object that it is making for
        self.contact: str | None = None  # the object that it has hold of or touches
        self.hold: Hold | None = None
        self._shaped: Grip | None = None  # the grip that the variables show
        self._lift = 0.0
        self._heights = 0.0, 0.0  # of the wrist over the ground, as its move starts and ends

    @property
    def share(self) -> float:
        """Of its move, done."""
        if self.move is None or self.elapsed >= self.move.seconds - INSTANT:
            return 1.0
        return max(self.elapsed, 0.0) / self.move.seconds

    @property
    def ready(self) -> bool:
        """For another move."""
        return self.move is None or self.move.loose or self.share == 1

    @property
    def tucked(self) -> bool:
        """Whether the body can walk off."""
        return self.move is None or (self.move.local and self.share > 0.7)

    @property
    def rested(self) -> bool:
        """Whether it hangs, or carries its load at the body."""
        return self.move is None or (self.move.local and self.share == 1)

    def wrist(self, actor: Actor) -> Frame:
        """The hand frame, as it truly is."""
        return Frame(*grasps.hand_frame(actor.body, self.side))

    def start(self, actor: Actor) -> Frame:
        """Where its next move sets out from."""
        return self.wrist(actor) if self.move is None else self.goal

    def miss(self, actor: Actor) -> tuple[float, float]:
        """The metres and degrees between the wrist and its goal."""
        return self.wrist(actor).gap(self.goal)

    def legs(self, actor: Actor) -> float:
        """How much they should help. They bend ahead of a hand that goes down, and straighten after it."""
        build, ground = Build.of(actor), actor.body.position[1]
        now = build.legs(self.goal.position[1] - ground)
        first, last = (build.legs(height) for height in self._heights)
        most = max(first, last)
        return max(now, keyed(((0.0, first), (_CROUCHING, most), (1 - _CROUCHING, most), (1.0, last)), self.share))

    def begin(self, actor: Actor, move: Move, elapsed: float = 0.0) -> None:
        if self.move is None:
            self.goal = self.wrist(actor)
            self.rest = stand_of(actor).seeing(self.goal)
        self.move, self.elapsed, self._lift = move, elapsed, 0.0
        ground = actor.body.position[1]
        self._heights = self.goal.position[1] - ground, move.wrist(1.0).position[1] - ground * (not move.local)

    def drive(self, actor: Actor, dt: float) -> None:
        """Ask for the pose of `dt` seconds on."""
        if (move := self.move) is None:
            return
        self.elapsed += dt
        share, side = self.share, self.side
        self.goal, self.weight, self.closure = move.wrist(share), keyed(move.weights, share), keyed(move.grips, share)
        if move.local:
            body = actor.body
            stand = standing(body.position + body.velocity * dt, body.heading + body.root_delta.turn * (dt > 0))
            if move.load:
                wanted = (lift_for(actor, move.load, stand) - move.load.lift) * share
                self._lift += (wanted - self._lift) * (1 - np.exp(-_LIFTING * dt))
            self.goal = stand.carrying(self.goal).shifted(UP * self._lift)
        values = grasps.wrist_variables(side, *self.goal)
        values |= {f"{side}_reach": self.weight, f"{side}_wrist_turned": 1.0, f"{side}_point": 0.0}
        values[f"{side}_grip"] = self.closure
        if self.grip is not None and self.grip is not self._shaped and share >= move.reshape:
            values, self._shaped = values | self.grip.variables, self.grip
            _warn_if_unknown(actor, self.grip.grasp)
        if share == 1 and not self.weight:
            values |= {name: actor.default(name) for name in (f"{side}_wrist_turned", f"{side}_held_shape")}
            self.move = self.grip = self._shaped = None
        for name, value in values.items():
            actor.set(name, value)

    def take(self, actor: Actor, item: Item) -> None:
        """Just as it lies in the hand, with the movable things that stand on it."""
        handling, riders, bearers = actor.handling, {}, [item]
        for bearer in bearers:
            for name in resting_on(bearer, handling.obstacles(bearer.middle, float(np.linalg.norm(bearer.size)))):
                rider = handling.item(name)
                if rider and rider.movable and name not in riders and not handling.carrier(name):
                    riders[name] = item.frame.seeing(rider.frame)
                    bearers.append(rider)
        self.hold = Hold(self.wrist(actor).seeing(item.frame), item.frame, tuple(riders.items()), item.frame)
        for each in bearers:
            handling.take(each.name)

    def carry(self, actor: Actor) -> bool:
        """Take what it holds to where the hand now is. False if someone has taken it away."""
        hold, name, handling = self.hold, self.contact, actor.handling
        if hold is None or name is None:
            return True
        item = handling.item(name)
        if item is None or handling.carrier(name) != actor.name or not _same(item.frame, hold.place):
            return False
        if self.move and self.move.slip:
            hold = hold._replace(offset=self.move.tool_at(self.share).inverse())
        place, riders = self.wrist(actor).carrying(hold.offset), []
        handling.move(name, place)
        for each, offset in hold.riders:
            rider = handling.item(each)
            if rider and _same(rider.frame, hold.place.carrying(offset)):
                handling.move(each, place.carrying(offset))
                riders.append((each, offset))
            else:
                handling.leave(each)
        self.hold = hold._replace(place=place, riders=tuple(riders))
        return True

    def let_go(self, actor: Actor) -> None:
        for name in self.carried:
            actor.handling.leave(name)
        self.hold = self.contact = self.aim = None

    @property
    def carried(self) -> list[str]:
        return [self.contact, *(name for name, _ in self.hold.riders)] if self.hold and self.contact else []


def lift_for(actor: Actor, load: Load, stand: Frame) -> float:
    """Metres by which to raise a load for it to pass over the counters and tables nearby."""
    foot, handling = stand.point(load.foot), actor.handling
    near = handling.obstacles(foot, load.radius + _WARY, carried=False)
    if not len(near.names):
        return 0.0
    nearness = np.clip(2 - 2 * (near.level_distances(foot[None])[0] - load.radius) / _WARY, 0, 1)
    passable = near.tops < stand.position[1] + 0.92 * Build.of(actor).shoulder_height
    passable &= near.extents[:, ::2].min(axis=1) > _BROAD
    return float(((near.tops + _HEADROOM - foot[1]) * nearness * passable).max(initial=0.0))


def _same(one: Frame, other: Frame) -> bool:
    alike = abs(float(one.rotation @ other.rotation))
    return bool(np.abs(one.position - other.position).max() < _UNMOVED and alike > 1 - 1e-9)


def _warn_if_unknown(actor: Actor, grasp: str) -> None:
    details = (stage.details for stage in actor.body._simulation.program.stages.values())
    if any(isinstance(each, grasps.KnownGrasps) and grasp not in each.names for each in details):
        message = f'"{grasp}" was registered after the graph of "{actor.name}" was loaded, so it plays as another'
        actor.send("warning", "unknown_grasp", message)
