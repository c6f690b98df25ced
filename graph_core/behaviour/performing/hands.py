"""A character's hands: the jobs that they have been given, one after another, and what they hold in between."""

import enum
from collections.abc import Set
from typing import TYPE_CHECKING, Any

from graph_core.behaviour.actions.reading import read_plan
from graph_core.behaviour.activity import Activity
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.arms import SIDES, Arms
from graph_core.behaviour.performing.jobs import Failure, Job, SetbackError, Trouble
from graph_core.behaviour.performing.orders import Order, Play
from graph_core.behaviour.performing.performance import Performance
from graph_core.behaviour.performing.score import Score
from graph_core.errors import KinetreeError

if TYPE_CHECKING:
    from graph_core.behaviour.scripts import Script

_ARMLESS = 'to handle things it needs arms, and a graph with the reach stage, such as "builtin:humanoid"'
_KEPT = 32  # how many of the last jobs' outcomes
_GAZE = ("gaze_weight", "gaze_target", "gaze_influence")
_HEAD, _WAIST = 1.0, 3.0


class Progress(enum.Enum):
    WAITING = enum.auto()
    CONTACT = enum.auto()  # it has grasped, set down, touched or pointed
    DONE = enum.auto()
    FAILED = enum.auto()


class Hands(Activity):
    def __init__(self) -> None:
        self.arms = Arms()
        self._queue: dict[int, tuple[Order, bool]] = {}  # by ticket
        self._ticket, self._issued = (
            -1,
            0,
        )  # the one in hand, until the arms have come back; and how many there have been
        self._job: Job | None = None
        self._is_cancelled = False
        self._failures: dict[int, Failure] = {}
        self._gaze: dict[str, Any] | None = None  # as it was before the eyes were taken

    @property
    def busy(self) -> bool:
        return self._ticket >= 0 or bool(self._queue)

    @property
    def busy_sides(self) -> Set[str]:
        return {arm.side for arm in self.arms if arm.move} | {*(self._job.sides if self._job else ())}

    @property
    def holding(self) -> dict[str, str]:
        """The free object in each hand that has one."""
        arms = self.arms
        return {arm.side: arm.contact for arm in arms if arm.contact and arms[arms.leader or arm.side].hold}

    @property
    def playing(self) -> tuple[Score, float] | None:
        """The script that is under way, and the seconds of its plan that are done."""
        job = self._job
        return (job.score, job.clock) if isinstance(job, Performance) and not job.score.by_hand else None

    def order(self, actor: Actor, order: Order, walk: bool) -> int:
        """Queue it, and return a ticket to ask after it by. One that raises has changed nothing."""
        if not _can_reach(actor):
            raise KinetreeError(f'character "{actor.name}": {_ARMLESS}')
        self._queue[self._issued] = order.checked(actor), walk
        self._issued += 1
        return self._issued - 1

    def progress(self, ticket: int) -> Progress:
        if ticket in self._failures:
            return Progress.FAILED
        if ticket == self._ticket:
            return Progress.CONTACT if self._job is None or self._job.touched else Progress.WAITING
        return Progress.WAITING if ticket in self._queue else Progress.DONE

    @property
    def last_failure(self) -> Failure | None:
        """That of the latest order, if it has failed."""
        return self._failures.get(self._issued - 1)

    def failure(self, ticket: int) -> str:
        return self._failures[ticket].message

    def cancel(self, ticket: int) -> None:
        self._queue.pop(ticket, None)
        self._is_cancelled = self._is_cancelled or (ticket == self._ticket and self._job is not None)

    def call_off(self, actor: Actor) -> None:
        self._queue.clear()
        self.cancel(self._ticket)

    def tick(self, actor: Actor, dt: float) -> None:
        if (self.busy or self.busy_sides) and not _can_reach(actor):
            # Its graph has been changed under it. The world sets down what it held.
            self.arms = Arms()
            self._queue.clear()
            self._fail(actor, Failure(Trouble.OUT_OF_REACH, _ARMLESS))
            self._job = None
        try:
            if self._is_cancelled:
                self._give_up(actor)
            if dt and self._job is None and self._queue:
                self._ticket = next(iter(self._queue))
                order, walk = self._queue.pop(self._ticket)
                actor.release()
                self.arms.keep()
                self._job = order.job(actor, self.arms, walk)
            if dt and self._job:
                self._job.tick(actor, self.arms, dt)
        except SetbackError as error:
            self._fail(actor, error.failure)
        if self._job is None and not self._queue:
            self.arms.tuck(actor)
        self.arms.drive(actor, dt)
        self._look(actor)

    def settle(self, actor: Actor) -> None:
        try:
            for arm in self.arms:
                if not arm.carry(actor):
                    name = arm.contact or ""
                    self.arms.release(actor, arm)
                    if self._job and arm.side in self._job.sides:
                        raise SetbackError(Trouble.NOT_HELD, f'"{name}" was taken out of the {arm.side} hand', name)
            if self._job:
                self._job.settle(actor, self.arms)
                self._job = None if self._job.over else self._job
        except SetbackError as error:
            self._fail(actor, error.failure)
        if self._ticket >= 0 and self._job is None and all(arm.rested for arm in self.arms):
            self._ticket = -1
            if not self._queue:
                actor.release()
                self._look(actor)

    def _fail(self, actor: Actor, failure: Failure) -> None:
        self._failures = dict([*self._failures.items(), (self._ticket, failure)][-_KEPT:])
        actor.send("warning", failure.trouble.value, failure.message)
        self._give_up(actor)

    def _give_up(self, actor: Actor) -> None:
        if self._job:
            self._job.halt(actor)
            self._job = None if self._job.over else self._job
        self._is_cancelled = False
        self.arms.give_up(actor)

    def _look(self, actor: Actor) -> None:
        job = self._job
        if job and job.focus is not None:
            self._gaze = self._gaze or {name: actor.get(name) for name in _GAZE}
            for name, value in zip(_GAZE, (1.0, job.focus, _WAIST if job.searching else _HEAD), strict=True):
                actor.set(name, value)
        elif self._gaze and not (job is None and self._queue):
            for name, value in self._gaze.items():
                actor.set(name, value)
            self._gaze = None


def _can_reach(actor: Actor) -> bool:
    return all(actor.has(f"{side}_reach") and actor.joint(f"{side}_hand") for side in SIDES)


def perform(actor: Actor, script: "Script", walk: bool) -> None:
    """Queue an action script or a saved plan. One that raises has changed nothing."""
    plan = read_plan(script.source, actor.handling.things, script.name)
    actor.activity(Hands).order(actor, Play(Score(plan, script.name)), walk)
