"""What comes before a step can begin: finding its objects, going to them, and working out the moves."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graph_core.behaviour import grasps
from graph_core.behaviour.actions.plan import Behaviour, Step
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands import composing
from graph_core.behaviour.hands.approach import Approach, Phase
from graph_core.behaviour.hands.arm import Arm
from graph_core.behaviour.hands.arms import Arms
from graph_core.behaviour.hands.build import Build, shortfall, stand_of
from graph_core.behaviour.hands.frames import Frame
from graph_core.behaviour.hands.grips import Grip, Task, choose_grip
from graph_core.behaviour.hands.items import Item, Site
from graph_core.behaviour.hands.moves import Move
from graph_core.behaviour.hands.presses import spot_to_press
from graph_core.behaviour.hands.search import Search, sees
from graph_core.behaviour.hands.standpoints import Need, Standpoint, standpoint_for, within_reach
from graph_core.behaviour.hands.swings import need_at, stages_of
from graph_core.behaviour.performing import outlook
from graph_core.behaviour.performing.jobs import TOLERANCE, SetbackError, Trouble, missing, short_of
from graph_core.behaviour.performing.score import Score, leader_of
from graph_core.motion.angles import wrapped
from graph_core.motion.arrays import Floats

_MOST_WALKS = 4  # for one step
_WORTH_A_STEP = 0.003  # metres of shortfall
_SAME_PLACE, _SAME_HEADING = 0.04, 12.0
_FORESIGHT = 40  # steps
_FINGERS = np.array([0.0, 0.0, 1.0])


class Start(NamedTuple):
    """A move that is ready to begin."""

    side: str
    move: Move
    item: Item  # as the move should leave it
    grip: Grip | None = None  # that a reach ends in


class Preparation:
    def __init__(self, score: Score, index: int, sides: Sequence[str], rest: list[Step], walk: bool) -> None:
        """`sides` has the leader first. `rest` is what the leader will do next, before it lets go."""
        self._score, self.index, self.sides, self._rest, self.walk = score, index, sides, rest, walk
        self.search: Search | None = None
        self._approach: Approach | None = None
        self._found: set[str] = set()
        self._shunned: list[Standpoint] = []
        self._walks = 0
        self._first: Item | None = None  # the object before any walking, which a `place` may count from
        self._focus: Floats | None = None

    @property
    def step(self) -> Step:
        return self._score.plan.steps[self.index]

    @property
    def approach(self) -> Approach | None:
        """The walk that it waits for, which its owner ticks once the hands allow."""
        approach = self.search.approach if self.search else self._approach
        return approach if approach and not approach.over else None

    @property
    def focus(self) -> Floats | None:
        return self.search.focus if self.search else self._focus

    def advance(self, actor: Actor, arms: Arms, dt: float) -> list[Start] | None:
        """The moves, once they can begin."""
        if self._approach:
            if not self._approach.over:
                return None
            if self._approach.phase is Phase.BLOCKED:
                self._shunned.append(self._approach.standpoint)
            self._approach, self._found = None, set()
        if not self._has_found_all(actor, arms, dt):
            return None
        step, arm = self.step, arms[self.sides[0]]
        if step.behaviour in outlook.GETTING:
            return self._get(actor, arms)
        if arm.contact is None or arm.grip is None or (outlook.moves_object(step) and arm.hold is None):
            raise SetbackError(
                Trouble.NOT_HELD, f'the {arm.side} hand doesn\'t hold "{step.object}"', step.object or ""
            )
        if (item := outlook.subject_of(step, actor.handling.item)) is None:
            raise missing(step.object or "")
        if outlook.is_carrying(step):
            return self._carry(actor, arms, item)
        if outlook.works_joint(step) and item.joint:
            step = replace(step, to=self._furthest(actor, arm, item))
        if motion := outlook.motion_of(step, item, arm.grip.site, actor.handling.recall):
            slip = motion.slip if len(self.sides) == 1 else None
            move = composing.working(arm, item, motion.path, self._seconds, slip, step.to)
            self._insist(actor, self._wrists(arms, move.wrist(1.0)), item, placing=True)
            return [Start(arm.side, move, motion.after)]
        return [Start(arm.side, composing.staying(arm, self._seconds), item)]

    @property
    def _seconds(self) -> float:
        return self.step.end - self.step.start

    def _furthest(self, actor: Actor, arm: Arm, item: Item) -> float:
        """The value that a joint is taken to for now. One hand may let go part of the way, for the feet to move."""
        step, line = self.step, self._score.lines[arm.side]
        assert arm.grip
        assert step.to is not None
        before = self._score.plan.steps[line[line.index(self.index) - 1]]
        if not self.walk or len(self.sides) > 1 or before.behaviour not in outlook.GETTING:
            return step.to
        value, site, tool = None, arm.grip.site, composing.tool_of(arm, item)
        for stage in stages_of(item, site, step.to):
            assert stage.joint
            motion = outlook.motion_of(replace(step, to=stage.joint.value), item, site, actor.handling.recall)
            assert motion
            is_easy = value is None or within_reach(actor, need_at(actor, arm.side, stage, site))
            if not is_easy or shortfall(actor, arm.side, motion.gripped.carrying(tool)) > _WORTH_A_STEP:
                break
            value = stage.joint.value
        return step.to if value is None else value

    def _has_found_all(self, actor: Actor, arms: Arms, dt: float) -> bool:
        step = self.step
        name = step.object if step.behaviour in outlook.GETTING else outlook.reference_of(step)
        if name is None or name in self._found or any(name in arm.carried for arm in arms):
            return True
        if self.search is None:
            known, true = actor.handling.recall(name), actor.handling.item(name)
            # A look would only confirm a memory that is right, so a script keeps its times.
            if known and true and known.is_near(true) and (not self._score.by_hand or sees(actor, name)):
                return True
            self.search = Search(name, self.walk)
        self.search.tick(actor, dt)
        if not self.search.over:
            return False
        if self.approach:
            self.approach.halt(actor)
        if not self.search.found:
            raise missing(name)
        self.search, self._found = None, {name}
        return False

    def _get(self, actor: Actor, arms: Arms) -> list[Start] | None:
        step, handling = self.step, actor.handling
        if (item := outlook.subject_of(step, handling.recall)) is None:
            self._found = set()
            return None
        for side in self.sides:
            if arms[side].hold and arms[side].contact != item.name:
                message = f'the {side} hand still holds "{arms[side].contact}"'
                raise SetbackError(Trouble.HANDS_FULL, message, item.name, side)
        if (carrier := handling.carrier(item.name)) not in (None, actor.name):
            raise SetbackError(Trouble.HANDS_FULL, f'"{carrier}" holds "{item.name}"', item.name)
        needs = [Need(side, item.frame.point(_site(actor, side, step, item).middle.position)) for side in self.sides]
        needs = [need._replace(tied=True) for need in needs] + self._needs_after(actor)
        tied = list(itertools.takewhile(lambda need: need.tied, needs))
        if not all(within_reach(actor, need) for need in tied) and self._set_out(actor, needs, item):
            return None
        grips: dict[str, Grip] = {}
        for side in self.sides:
            other = arms.other(arms[side])
            opposite = grips.get(other.side) or (other.grip if other.contact == item.name else None)
            held = arms[side].grip if arms[side].hold else None
            grips[side] = held or self._grip(actor, side, item, opposite)
        wrists = {side: item.frame.carrying(grip.wrist) for side, grip in grips.items()}
        if max(_shortfalls(actor, wrists).values()) > _WORTH_A_STEP and self._set_out(actor, needs, item):
            return None
        self._insist(actor, wrists, item)
        recorded = self._score.recorded(step)
        return [
            Start(side, composing.staying(arms[side], self._seconds), item, grip)
            if arms[side].hold
            else Start(side, composing.reaching(actor, arms[side], item, grip, self._seconds, recorded), item, grip)
            for side, grip in grips.items()
        ]

    def _grip(self, actor: Actor, side: str, item: Item, opposite: Grip | None) -> Grip:
        step, site = self.step, _site(actor, side, self.step, item)
        later, near = [], 2 * Build.of(actor).arm
        for _, _, motion in outlook.foresee(self._rest[:_FORESIGHT], actor.handling.recall, lambda *_: site):
            if motion and np.linalg.norm((motion.after.middle - actor.body.position)[::2]) > near and self.walk:
                break
            later += [(motion.after.frame, motion.gripped)] if motion else []
        grasp = grasps.PRESS if _presses(step) else step.grasp
        return choose_grip(actor, Task(side, item, site, grasp, later, opposite, len(self.sides) > 1))

    def _carry(self, actor: Actor, arms: Arms, item: Item) -> list[Start] | None:
        arm, self._first = arms[self.sides[0]], self._first or item
        end = outlook.destination(self.step, item if self._score.by_hand else self._first, actor.handling.recall)
        if end is None or arm.grip is None:
            self._found = set()
            return None
        site, after = arm.grip.site, item._replace(frame=end)
        wrist = end.carrying(composing.tool_of(arm, item))
        is_free = self._score.by_hand or site.is_round(end.inverse().direction((0, 1, 0)))
        fingers = None if is_free or len(self.sides) > 1 else wrist.direction(_FINGERS)
        needs = [Need(side, end.point(site.middle.position), True, fingers) for side in self.sides]
        needs += self._needs_after(actor, after)
        if not within_reach(actor, needs[0]) and self._set_out(actor, needs, None):
            return None
        move = composing.carrying(actor, arm, item, end, self._seconds, self._score.recorded(self.step))
        wrists = self._wrists(arms, move.wrist(1.0))
        if max(_shortfalls(actor, wrists).values()) > _WORTH_A_STEP and self._set_out(actor, needs, None):
            return None
        self._insist(actor, wrists, item, placing=True)
        return [Start(arm.side, move, after)]

    def _needs_after(self, actor: Actor, moved: Item | None = None) -> list[Need]:
        """Where the hands must be for the steps to come. Those that allow no walk before them are tied."""
        if not self.walk:
            return []

        def locate(name: str) -> Item | None:
            return moved if moved and name == moved.name else actor.handling.recall(name)

        def site_of(step: Step, item: Item) -> Site:
            return item.site_for(leader_of(step), step.site or self.step.site, actor.body.position)

        own = self._rest[:_FORESIGHT]
        coming = self._score.plan.steps[self.index + 1 : self.index + _FORESIGHT]
        steps = own + [step for step in coming if step not in own]
        needs, tied = [], True
        for number, (step, item, motion) in enumerate(outlook.foresee(steps, locate, site_of)):
            tied = tied and number < len(own) and not outlook.is_carrying(step)
            if outlook.works_joint(step) and item.joint and step.to is not None:
                site = site_of(step, item)
                stages = stages_of(item, site, step.to)
                needs += [need_at(actor, leader_of(step), each, site, tied) for each in stages[0 if tied else -1 :]]
            elif motion or step.behaviour in outlook.GETTING:
                frame = motion.after.frame if motion else item.frame
                needs.append(Need(leader_of(step), frame.point(site_of(step, item).middle.position), tied))
        return needs

    def _set_out(self, actor: Actor, needs: list[Need], seeing: Item | None) -> bool:
        """Whether there is a better place to stand, and leave to go there."""
        if not self.walk:
            return False
        there = None
        if self._walks < _MOST_WALKS:
            there = standpoint_for(actor, needs, self._shunned, seeing.name if seeing else None)
        if self._shunned and (there is None or not _serves(actor, there, needs[0])):
            name = self.step.object or ""
            raise SetbackError(Trouble.UNREACHABLE, "there is no way to where the hand has to be", name)
        if there is None:
            return False
        away = float(np.hypot(*(actor.body.position[::2] - there[:2])))
        if away < _SAME_PLACE and abs(wrapped(there.heading - actor.body.heading)) < _SAME_HEADING:
            return False
        self._approach, self._walks, self._focus = Approach(there), self._walks + 1, needs[0].point
        return True

    def _wrists(self, arms: Arms, leading: Frame) -> dict[str, Frame]:
        arm: Arm = arms[self.sides[0]]
        return {side: leading.carrying(arm.goal.seeing(arms[side].goal)) for side in self.sides}

    @staticmethod
    def _insist(actor: Actor, wrists: dict[str, Frame], item: Item, placing: bool = False) -> None:
        for side, metres in _shortfalls(actor, wrists).items():
            if metres > TOLERANCE:
                raise short_of(side, item.name, metres, placing)


def _presses(step: Step) -> bool:
    return step.grasp == grasps.PRESS or (step.behaviour is Behaviour.REACH and step.grasp is None)


def _site(actor: Actor, side: str, step: Step, item: Item) -> Site:
    site = item.site_for(side, step.site, stand_of(actor).point(Build.of(actor).shoulder(side)))
    return spot_to_press(actor, side, item, site) if _presses(step) else site


def _shortfalls(actor: Actor, wrists: dict[str, Frame]) -> dict[str, float]:
    return {side: shortfall(actor, side, wrist) for side, wrist in wrists.items()}


def _serves(actor: Actor, there: Standpoint, need: Need) -> bool:
    return bool(np.hypot(*(need.point[::2] - there[:2])) < 1.5 * Build.of(actor).arm)
