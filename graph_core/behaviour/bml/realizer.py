"""A character's blocks: composing them, and playing them tick by tick."""

from functools import partial

from graph_core.behaviour.activity import Activity, Shared
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml import feedback
from graph_core.behaviour.bml.acts import INSTANT, Act
from graph_core.behaviour.bml.behaviours.speech import Speech
from graph_core.behaviour.bml.faults import Fault, RefusalError, Trouble
from graph_core.behaviour.bml.performance import Performance
from graph_core.behaviour.bml.reading import Block
from graph_core.behaviour.bml.wishes import Wishes
from graph_core.behaviour.speech import Speaking

MOST_BLOCKS = 1000  # playing and waiting

_NEWS = 0.01  # seconds by which a time has to move for a new prediction
_REMEMBERED = 32  # blocks that have ended, for later ones to refer to


class _Past(Shared):
    def __init__(self, performance: Performance) -> None:
        self.id, self.time_of = performance.block.id, performance.time_of


class Realizer(Activity):
    def __init__(self) -> None:
        self.performances: list[Performance] = []  # in the order in which they came
        self._past: list[_Past] = []
        self._fading: list[Act] = []
        self._wishes = Wishes()

    @property
    def busy(self) -> bool:
        return bool(self.performances or self._fading)

    @property
    def needs_arms(self) -> bool:
        behaviours = (act.behaviour for each in self.performances if each.started for act in each.played())
        return any(behaviour and behaviour.moves_arms for behaviour in behaviours)

    @property
    def speaking(self) -> Speaking | None:
        for act in self._acts():
            if act.playing and isinstance(act.behaviour, Speech):
                return act.behaviour.speaking(act)
        return None

    def plan(self, actor: Actor, block: Block, file: str, walk: bool) -> Performance:
        """What `request` would play. Nothing changes."""
        earlier = [] if block.composition == "REPLACE" else self.performances
        start = max([actor.time, *(each.end for each in earlier if block.composition == "APPEND")])
        performance = Performance(block, file, start)
        if len(earlier) >= MOST_BLOCKS:
            cause = f"{MOST_BLOCKS:,} blocks are playing or waiting already"
            block.faults.append(Fault(Trouble.IMPOSSIBLE_TO_SCHEDULE, "", 1, cause, True))
        if not block.refused:
            rivals = [act for each in earlier if each.end > start and not each.cued for act in each.played()]
            performance.plan(actor, walk, partial(self._time_of, None), rivals)
        return performance

    def request(self, actor: Actor, block: Block, file: str, walk: bool, cued: bool) -> None:
        """A block that is refused leaves earlier ones alone, even if it was to replace them."""
        performance = self.plan(actor, block, file, walk)
        for fault in sorted(block.faults, key=lambda fault: fault.line):
            feedback.warn(actor, block.id, fault, file)
        if block.refused:
            return
        for each in list(self.performances):
            gives_way = block.composition == "MERGE" and each.cued and each.parts & performance.parts
            if block.composition == "REPLACE" or gives_way:
                self._end(actor, each, actor.time)
        performance.cued = cued
        self.performances.append(performance)
        self._predict(actor, performance)

    def call_off(self, actor: Actor) -> None:
        for performance in list(self.performances):
            self._end(actor, performance, actor.time)

    def tick(self, actor: Actor, dt: float) -> None:
        wishes = self._wishes
        if not self.busy and wishes.idle:
            return
        now, until = actor.time, actor.time + dt
        free, moved = now, False  # when all the blocks so far will have ended, and whether any of their times changed
        for performance in list(self.performances):
            waits = not performance.started and performance.block.composition == "APPEND"
            if waits and abs(performance.start - free) > INSTANT:
                self._postpone(performance, free, now)
                moved = True
            elif moved and performance.looks_elsewhere:
                self._replan(performance, now)
            if performance.start <= until + INSTANT:
                moved |= self._play(actor, performance, now, until)
            free = max(free, performance.end)
        self._fading = [act for act in self._fading if act.fade(dt) and self._linger(actor, act)]
        hands_busy = any(each.busy for each in actor.activities if each is not self)
        wishes.apply(actor, hands_busy)
        wishes.feet.apply(actor, any(each.has_feet for each in self.performances), hands_busy)

    def _play(self, actor: Actor, performance: Performance, now: float, until: float) -> bool:
        """Returns whether its times have changed."""
        if not performance.started:
            performance.started = True
            feedback.block_progress(actor, f"{performance.block.id}:start", performance.start)
        failed = performance.watch(actor, now)
        moved = failed is not None
        if moved:
            self._carry_on(actor, performance, failed or [], now)
        if performance.ended is None:
            asked = self._wishes.feet.asked
            if failed := performance.advance(actor, until, self._wishes, self._acts):
                self._carry_on(actor, performance, failed, until)
                moved = True
            performance.has_feet |= self._wishes.feet.asked > asked
        if (
            performance.ended is None
            and performance.end <= until + INSTANT
            and all(act.over for act in performance.played())
        ):
            self._end(actor, performance, max(performance.end, performance.start, now))
        if performance.replanned and performance.ended is None and not performance.unsure:
            self._predict(actor, performance)
        return moved

    def _carry_on(
        self, actor: Actor, performance: Performance, failed: list[tuple[Act, RefusalError]], now: float
    ) -> None:
        faults = [performance.fail(actor, act, refusal, now) for act, refusal in failed]
        for act, _ in failed:
            self._cut(actor, act)
        if any(fault.fatal for fault in faults):
            self._end(actor, performance, now)
        else:
            self._replan(performance, now)

    def _replan(self, performance: Performance, now: float) -> None:
        performance.replan(partial(self._time_of, performance), now)

    def _postpone(self, performance: Performance, start: float, now: float) -> None:
        performance.postpone(start)
        if performance.looks_elsewhere:
            self._replan(performance, now)

    def _end(self, actor: Actor, performance: Performance, time: float) -> None:
        for act in performance.played():
            self._cut(actor, act)
        performance.ended = time
        self.performances.remove(performance)
        self._past = [*self._past[1 - _REMEMBERED :], _Past(performance)]
        feedback.block_progress(actor, f"{performance.block.id}:end", time)

    def _cut(self, actor: Actor, act: Act) -> None:
        if act.playing and act.behaviour:
            act.behaviour.cancel(actor)
            act.cut()
            self._fading.append(act)

    def _linger(self, actor: Actor, act: Act) -> bool:
        try:
            assert act.behaviour
            act.behaviour.play(actor, act, self._wishes)
        except RefusalError:
            return False
        return True

    def _acts(self) -> list[Act]:
        return [act for each in self.performances for act in each.played() if not act.over]

    def _time_of(self, asker: Performance | None, block: str, behaviour: str | None, sync: str) -> float | None:
        """Of the latest block with that id that came before the `asker`."""
        earlier = self.performances[: self.performances.index(asker)] if asker else self.performances
        lookups = [each.time_of for each in self._past if each.id == block]
        lookups += [each.time_of for each in earlier if each.block.id == block]
        return lookups[-1](behaviour, sync) if lookups else None

    def _predict(self, actor: Actor, performance: Performance) -> None:
        """Unless it would only say again what it has told."""
        times = [performance.start, *(time for act in performance.played() for time in act.times)]
        told, performance.replanned = performance.told, False
        if len(told) == len(times) and all(abs(was - time) < _NEWS for was, time in zip(told, times, strict=True)):
            return
        performance.told = times
        acts = [(performance.block.requests[act.name].element, act) for act in performance.played()]
        feedback.predict(actor, performance.block.id, performance.start, performance.end, acts)
