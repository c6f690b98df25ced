"""A character's two arms, which may work as one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands import composing
from graph_core.behaviour.hands.arm import Arm
from graph_core.behaviour.hands.build import LEGS
from graph_core.behaviour.hands.moves import Move
from graph_core.behaviour.hands.supports import TOUCHING, fall

SIDES = ("left", "right")

_INSIDE = 0.004  # metres that an arm's bone is within a thing before that counts
_ALONG = np.linspace(0, 1, 5)[:, None]
_CROSSED = 0.025  # of the body's height, between the bones of two forearms that go through each other


class Arms:
    def __init__(self) -> None:
        self._arms = {side: Arm(side) for side in SIDES}
        self.leader: str | None = None  # of two hands on one object: the one whose moves the other copies

    def __getitem__(self, side: str) -> Arm:
        return self._arms[side]

    def __iter__(self) -> Iterator[Arm]:
        return iter(self._arms.values())

    def other(self, arm: Arm) -> Arm:
        return self._arms[SIDES[1 - SIDES.index(arm.side)]]

    def partner(self, arm: Arm) -> Arm | None:
        """The arm that follows this one."""
        return self.other(arm) if self.leader == arm.side else None

    def follows(self, arm: Arm) -> bool:
        return self.leader not in (None, arm.side)

    def begin(self, actor: Actor, arm: Arm, move: Move, elapsed: float = 0.0) -> None:
        if partner := self.partner(arm):
            tool = move.tool.carrying(arm.goal.seeing(partner.goal))
            partner.begin(actor, replace(move, tool=tool, values=None, loose=True), elapsed)
        arm.begin(actor, move, elapsed)

    def drive(self, actor: Actor, dt: float) -> None:
        """Ask for the pose of `dt` seconds on."""
        if moving := [arm for arm in self if arm.move]:
            for arm in moving:
                arm.drive(actor, dt)
            actor.set(LEGS, max((arm.legs(actor) for arm in moving if arm.move), default=actor.default(LEGS)))

    def release(self, actor: Actor, arm: Arm) -> None:
        """A leader's follower lets go with it."""
        for each in (arm, self.partner(arm)):
            if each is not None and (each.contact is not None or each.aim is not None):
                each.let_go(actor)
                each.begin(actor, composing.opening(each))
                self.leader = None

    def pass_on(self, actor: Actor, giver: Arm, name: str) -> None:
        """Have one hand give up an object that the other is to hold. It stays on it only if it is to follow."""
        if giver.hold and giver.contact == name:
            giver.let_go(actor)
            if giver.move and giver.move.local:
                giver.begin(actor, composing.relaxing(actor, giver))
        elif giver.hold and name in giver.carried:
            giver.hold = giver.hold._replace(riders=tuple(each for each in giver.hold.riders if each[0] != name))

    def keep(self) -> None:
        """What they hold now is not the next job's to give up."""
        for arm in self:
            arm.hold = arm.hold and arm.hold._replace(origin=None)

    def give_up(self, actor: Actor) -> None:
        """Let go of all but what would fall, and what an earlier job picked up."""
        for arm in self:
            if not self.follows(arm) and not (arm.hold and (arm.hold.origin is None or self._would_fall(actor, arm))):
                self.release(actor, arm)

    def tuck(self, actor: Actor) -> None:
        """Bring loads in to the body and empty hands to rest, unless they are there or on their way."""
        for arm in self:
            if arm.move is None or arm.move.local or self.follows(arm):
                continue
            if arm.hold and arm.contact and (item := actor.handling.item(arm.contact)):
                self.begin(actor, arm, composing.tucking(actor, arm, item, self.partner(arm)))
            else:
                partner = self.partner(arm)
                self.release(actor, arm)
                for each in filter(None, (arm, partner)):
                    each.begin(actor, composing.relaxing(actor, each))

    def collisions(self, actor: Actor) -> Iterator[tuple[str, str]]:
        """Each side whose arm, on its way to or with something, goes through a thing or the other arm; and its name."""
        bones = {arm.side: _bones(actor, arm.side) for arm in self if arm.move and not arm.move.local}
        for side, points in bones.items():
            arm, near = self[side], actor.handling.obstacles(points[len(_ALONG)], 0.25 * actor.height)
            item = actor.handling.item(arm.contact or arm.aim or "")
            depths = -near.distances(np.vstack([points, item.middle if item else points[0]]))
            # A solid that the shoulder or the object itself is inside stands for something hollow.
            struck = (depths[:-1].max(axis=0) > _INSIDE) & (depths[0] < 0) & (depths[-1] < 0)
            yield from ((side, f'"{name}"') for name in near.names[struck].tolist())
        if len(bones) == 2:
            left, right = (bones[side][len(_ALONG) :] for side in SIDES)
            if np.linalg.norm(left[:, None] - right, axis=-1).min() < _CROSSED * actor.height:
                yield "left", "the right arm"

    @staticmethod
    def _would_fall(actor: Actor, arm: Arm) -> bool:
        assert arm.hold and arm.hold.origin
        if (item := actor.handling.item(arm.contact or "")) is None or item.frame.gap(arm.hold.origin)[0] < TOUCHING:
            return False
        ground = float(actor.handling.heights(item.middle[None, ::2])[0])
        return abs(fall(item, actor.handling.obstacles(item.middle, 1.0, carried=False), ground)) > TOUCHING


def _bones(actor: Actor, side: str) -> np.ndarray:
    """(10, 3) points from the shoulder to the elbow, and from there to the wrist."""
    joints = [actor.joint(f"{side}_{role}") for role in ("upper_arm", "lower_arm", "hand")]
    shoulder, elbow, wrist = (joint[0] for joint in joints if joint)
    return np.vstack([shoulder + (elbow - shoulder) * _ALONG, elbow + (wrist - elbow) * _ALONG])
