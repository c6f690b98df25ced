"""Playing a plan. Its clock stands still while the character looks for something or walks to it."""

from collections.abc import Set
from itertools import islice
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.actions.plan import Behaviour, Hand, Step
from graph_core.behaviour.actor import Actor, Feet
from graph_core.behaviour.hands import composing
from graph_core.behaviour.hands.arm import INSTANT, Arm
from graph_core.behaviour.hands.arms import SIDES, Arms
from graph_core.behaviour.hands.items import Item
from graph_core.behaviour.performing import outlook
from graph_core.behaviour.performing.glances import Sight, focus_of
from graph_core.behaviour.performing.jobs import TOLERANCE, TOLERANCE_DEGREES, SetbackError, Trouble, missing, short_of
from graph_core.behaviour.performing.preparing import Preparation, Start
from graph_core.behaviour.performing.score import Score, leader_of
from graph_core.motion.arrays import Floats

_AHEAD = 2  # steps of each hand that the eyes consider
_NEAR = 1.5  # metres
_WATCH = 0.1  # seconds between checks of the arms for collisions
_MOST_RETRIES = 5  # of reaches for things that move away
_LONGEST_HALT = 5.0  # seconds that it waits for its feet to stop


class _Doing(NamedTuple):
    """A step that a hand has begun."""

    number: int  # in the plan
    place: int  # in the hand's line
    item: Item  # as the step should leave it
    focus: Floats


class Performance:
    def __init__(self, score: Score, walk: bool) -> None:
        self.score, self._walk = score, walk
        self.over = self.touched = self.searching = False
        self.focus: Floats | None = None
        self.clock = 0.0
        self._places = dict.fromkeys(SIDES, 0)  # of each hand's next step, in its line
        self._doing: dict[str, _Doing] = {}
        self._preparing: Preparation | None = None
        self._marked = 0
        self._halting = 0.0
        self._retries = 0
        self._struck: set[tuple[str, str]] = set()
        self._watched = 0.0

    @property
    def sides(self) -> Set[str]:
        return {side for side in SIDES if side in self._doing or self._next(side) is not None}

    def tick(self, actor: Actor, arms: Arms, dt: float) -> None:
        if not self._halting:
            actor.walk(None)
        if not self._begin_due(actor, arms, dt):
            self.clock += dt
        self._look(actor)

    def settle(self, actor: Actor, arms: Arms) -> None:
        for side in SIDES:
            if side in self._doing:
                with self.score.blaming(self._doing[side].number):
                    self._follow_up(actor, arms, arms[side])
        self._release_due(actor, arms)
        self.over = not self.sides and self.clock >= self.score.duration - INSTANT
        self._send_marks(actor)
        if actor.time >= self._watched + _WATCH:
            self._watched = actor.time
            for side, what in sorted({*arms.collisions(actor)} - self._struck):
                self._struck.add((side, what))
                where = self.score.where(self._step(self._doing[side].number)) if side in self._doing else ""
                actor.send("warning", Trouble.ARM_COLLISION.value, f"{where}the {side} arm goes through {what}")

    def halt(self, actor: Actor) -> None:
        self.over = True
        if self._preparing and self._preparing.approach:
            self._preparing.approach.halt(actor)

    def _step(self, index: int) -> Step:
        return self.score.plan.steps[index]

    def _next(self, side: str) -> int | None:
        line = self.score.lines[side]
        return line[self._places[side]] if self._places[side] < len(line) else None

    def _is_free(self, arms: Arms, side: str) -> bool:
        return side not in self._doing and arms[side].ready

    def _begin_due(self, actor: Actor, arms: Arms, dt: float) -> bool:
        """Whether the clock has to wait."""
        while True:
            if self._preparing is None:
                due = [index for side in SIDES if (index := self._startable(arms, side)) is not None]
                due = [index for index in due if self._step(index).start < self.clock + dt - INSTANT]
                if not due:
                    # A hand that was held up doesn't make the others run on without it.
                    return any(self._is_overdue(side, dt) for side in SIDES)
                if self._take_up(actor, arms, min(due), self.clock - self._step(min(due)).start):
                    continue
            if not self._prepare(actor, arms, dt):
                return True

    def _is_overdue(self, side: str, dt: float) -> bool:
        index = self._next(side)
        return index is not None and self._step(index).start < self.clock - 2 * dt - INSTANT

    def _startable(self, arms: Arms, side: str) -> int | None:
        """A hand's next step, if every hand that it takes is free for it."""
        if (index := self._next(side)) is None:
            return None
        step = self._step(index)
        if step.behaviour is Behaviour.FOLLOW:
            leading = self._next(arms.other(arms[side]).side)
            return index if leading is None or self._step(leading).start > step.start + INSTANT else None
        if step.hand is Hand.BOTH and any(self._next(each) != index for each in SIDES):
            return None
        if step.behaviour is Behaviour.RELEASE and step.hand is not Hand.BOTH and arms.follows(arms[side]):
            return index
        return index if all(self._is_free(arms, each) for each in self._sides_of(arms, step)) else None

    def _sides_of(self, arms: Arms, step: Step) -> list[str]:
        """The leader first."""
        arm = arms[leader_of(step)]
        other = arms.other(arm).side
        if step.behaviour in outlook.GETTING:
            joining = None if (index := self._next(other)) is None else self._step(index)
            joins = joining and joining.behaviour is Behaviour.FOLLOW and joining.start <= step.start + INSTANT
        else:
            joins = arms.partner(arm) is not None and step.behaviour is not Behaviour.RELAX
        return [arm.side, other] if joins or step.hand is Hand.BOTH else [arm.side]

    def _take_up(self, actor: Actor, arms: Arms, index: int, late: float) -> bool:
        """Begin a step that needs no preparing, or else start to prepare it. Returns whether it has begun."""
        step = self._step(index)
        sides = self._sides_of(arms, step)
        if step.behaviour not in (Behaviour.RELEASE, Behaviour.RELAX, Behaviour.FOLLOW):
            rest = self.score.action(sides[0], self._places[sides[0]] + 1)
            other = arms.other(arms[sides[0]])
            is_anchored = len(sides) == 1 and other.contact and not other.hold and self._next(other.side) is None
            self._preparing = Preparation(
                self.score, index, sides, rest, self._walk and actor.can_walk and not is_anchored
            )
            return False
        for side in step.hand.sides:
            self._places[side] += 1
            if step.behaviour is Behaviour.RELEASE:
                arms.release(actor, arms[side])
            elif step.behaviour is Behaviour.RELAX and arms[side].move and not arms[side].contact:
                arms[side].begin(actor, composing.relaxing(actor, arms[side], step.end - step.start), late)
        return True

    def _prepare(self, actor: Actor, arms: Arms, dt: float) -> bool:
        """Whether the step has begun."""
        preparing = self._preparing
        assert preparing
        if approach := preparing.approach:
            if approach.phase is None and not self._may_walk(actor, arms, preparing):
                return False
            approach.tick(actor, dt)
            self._halting = INSTANT
        elif actor.feet is not Feet.STILL and self._halting < _LONGEST_HALT:
            self._halting += dt
            return False
        with self.score.blaming(preparing.index):
            starts = preparing.advance(actor, arms, dt)
        if starts is None:
            self.clock = max(self.clock, preparing.step.start)
            return False
        self._preparing = None
        self._begin(actor, arms, preparing.index, starts, min(self.clock - preparing.step.start, 2 * dt))
        return True

    def _may_walk(self, actor: Actor, arms: Arms, preparing: Preparation) -> bool:
        """The other hand first does what can't be done on the move, and then both come in to the body."""
        other = arms.other(arms[preparing.sides[0]])
        if other.side in self._doing:
            return False
        index = self._next(other.side)
        is_occupied = other.contact is not None and len(preparing.sides) == 1
        if is_occupied and index is not None and not outlook.is_carrying(self._step(index)):
            if not self._take_up(actor, arms, index, 0.0):
                hurried, self._preparing = self._preparing, preparing
                assert hurried
                hurried.walk = False
                with self.score.blaming(index):
                    if starts := hurried.advance(actor, arms, 0.0):
                        self._begin(actor, arms, index, starts, 0.0)
            return False
        arms.tuck(actor)
        return all(arm.tucked for arm in arms)

    def _begin(self, actor: Actor, arms: Arms, index: int, starts: list[Start], late: float) -> None:
        step = self._step(index)
        for side, move, item, grip in starts:
            arm = arms[side]
            if grip is None:
                arms.begin(actor, arm, move, late)
            else:
                arms.leader = None
                arm.begin(actor, move, late)
                arm.grip, arm.aim = grip, item.name
            assert arm.grip
            self._doing[side] = _Doing(index, self._places[side], item, item.frame.point(arm.grip.site.middle.position))
        for side in {*step.hand.sides, *(start.side for start in starts)}:
            self._places[side] += 1

    def _follow_up(self, actor: Actor, arms: Arms, arm: Arm) -> None:
        doing, move, handling = self._doing[arm.side], arm.move, actor.handling
        step, name = self._step(doing.number), doing.item.name
        assert move
        item = outlook.subject_of(step, handling.item)
        if step.behaviour in outlook.GETTING:
            known = outlook.subject_of(step, handling.recall)
            is_there = known and known.is_near(doing.item) and (arm.share < 1 or (item and item.is_near(doing.item)))
            if not is_there:
                self._try_again(actor, arms, doing)
            elif arm.share == 1 and item:
                self._close_on(actor, arms, arm, item)
            return
        if item is None:
            raise missing(name)
        if move.values and item.joint:
            # The joint goes as far as the hand truly takes it.
            value = move.value(arm.share)
            gap = arm.wrist(actor).gap(item.at(value).frame.carrying(move.tool_at(arm.share)))[0]
            if gap > TOLERANCE:
                raise short_of(arm.side, name, gap, placing=True)
            handling.set_joint(name, value)
        if arm.share < 1:
            return
        if move.values and move.values[1] != step.to:
            self._take_again(actor, arms, arm)
            return
        if outlook.moves_object(step):
            metres, degrees = item.frame.gap(doing.item.frame)
            if metres > TOLERANCE:
                raise short_of(arm.side, name, metres, placing=True)
            if degrees > TOLERANCE_DEGREES:
                message = f'the {arm.side} wrist can\'t turn "{name}" the last {degrees:.0f}°'
                raise SetbackError(Trouble.OUT_OF_REACH, message, name, arm.side)
        self.touched = True
        del self._doing[arm.side]

    def _close_on(self, actor: Actor, arms: Arms, arm: Arm, item: Item) -> None:
        doing = self._doing[arm.side]
        step, other = self._step(doing.number), arms.other(arm)
        if (metres := arm.miss(actor)[0]) > TOLERANCE:
            raise short_of(arm.side, item.name, metres)
        if actor.handling.carrier(item.name) not in (None, actor.name):
            raise SetbackError(Trouble.HANDS_FULL, f'someone else has taken "{item.name}"', item.name)
        del self._doing[arm.side]
        if arm.side != leader_of(step):
            arms.pass_on(actor, arm, item.name)
            arm.contact, arm.aim, arms.leader = item.name, None, other.side
            return
        place = self._places[arm.side]
        rest = self.score.action(arm.side, place)
        keeps = place + len(rest) == len(self.score.lines[arm.side]) or any(map(outlook.moves_object, rest))
        if keeps and item.movable and step.behaviour is Behaviour.PICK and arm.hold is None:
            arms.pass_on(actor, other, item.name)
            arm.take(actor, item)
        arm.contact, arm.aim, self.touched = item.name, None, True

    def _try_again(self, actor: Actor, arms: Arms, doing: _Doing) -> None:
        """What a hand was reaching for has moved or gone."""
        self._retries += 1
        if self._retries > _MOST_RETRIES:
            raise SetbackError(Trouble.NOT_FOUND, f'"{doing.item.name}" won\'t keep still', doing.item.name)
        for side in [side for side, each in self._doing.items() if each.number == doing.number]:
            self._places[side] = self._doing.pop(side).place
            arms.release(actor, arms[side])
        self.clock = min(self.clock, self._step(doing.number).start)

    def _take_again(self, actor: Actor, arms: Arms, arm: Arm) -> None:
        """A door has gone as far as it can from here. The action starts over, from wherever suits the rest."""
        place = self._places[arm.side] = self._doing.pop(arm.side).place - 1
        arms.release(actor, arm)
        self.clock = min(self.clock, self._step(self.score.lines[arm.side][place]).start)

    def _release_due(self, actor: Actor, arms: Arms) -> None:
        """Letting go takes no time, so it is done in the very tick in which a placing ends."""
        for side in SIDES:
            index = self._startable(arms, side)
            if index is None or self._step(index).behaviour is not Behaviour.RELEASE:
                continue
            if self._step(index).start <= self.clock + INSTANT:
                self._take_up(actor, arms, index, 0.0)

    def _send_marks(self, actor: Actor) -> None:
        """What starts at this very moment is told of once it has begun, for there may be a walk before that."""
        marks = self.score.plan.marks
        while self._marked < len(marks):
            time, name = marks[self._marked]
            is_due = time < self.clock - INSTANT or (time <= self.clock + INSTANT and name.endswith(":end"))
            if not (is_due or self.over):
                break
            actor.send("action", name, time=actor.time - min(max(self.clock - time, 0.0), _WATCH))
            self._marked += 1

    def _look(self, actor: Actor) -> None:
        preparing = self._preparing
        self.searching = bool(preparing and preparing.search)
        if preparing and preparing.focus is not None:
            # On a long way, the eyes are needed for the path.
            is_far = np.linalg.norm((preparing.focus - actor.body.position)[::2]) > _NEAR
            self.focus = None if is_far and actor.feet is Feet.WALKING and not self.searching else preparing.focus
        else:
            sights = [Sight(self._step(doing.number).end, doing.focus) for doing in self._doing.values()]
            coming = [step for side in SIDES for step in islice(self.score.onward(side, self._places[side]), _AHEAD)]
            self.focus = focus_of(actor, self.clock, sights, coming, self.focus)
