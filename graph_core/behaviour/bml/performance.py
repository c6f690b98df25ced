"""One block, from its request to its end."""

from collections.abc import Callable, Iterator, Sequence

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml import feedback, scheduling
from graph_core.behaviour.bml.acts import INSTANT, Act
from graph_core.behaviour.bml.behaviours.base import Claim
from graph_core.behaviour.bml.faults import Fault, RefusalError, Trouble
from graph_core.behaviour.bml.reading import Block
from graph_core.behaviour.bml.timing import ABSENT, Shape
from graph_core.behaviour.bml.wishes import Wishes

# The world's time of a sync of another block, or of one of its behaviours.
Lookup = Callable[[str, str | None, str], float | None]

_DRIFT = 0.2  # the share of the time left by which a forecast changes before the block is solved again
_IMMINENT = 0.05  # seconds


class Performance:
    def __init__(self, block: Block, file: str, start: float) -> None:
        self.block, self.file, self.start = block, file, start
        self.acts: dict[str, Act] = {}
        self.started = False
        self.ended: float | None = None
        self.has_feet = False
        self.cued = False  # by a trigger
        self.replanned = False  # since its times were last compared with those that it `told`
        self.told: list[float] = []  # in its last prediction
        self._shapes: dict[str, Shape] = {}
        self._last = start  # when its last act ends

    @property
    def end(self) -> float:
        return self._last if self.ended is None else self.ended

    @property
    def unsure(self) -> bool:
        """Whether its times still hang on a forecast."""
        return any(act.expected and not act.over for act in self.played())

    @property
    def looks_elsewhere(self) -> bool:
        block = self.block
        refs = [ref for request in block.requests.values() for ref in request.pins.values()]
        refs += [ref for constraint in block.constraints for tie in constraint.ties for ref in tie[:2]]
        return any(ref.block or (ref.sync and ref.behaviour not in block.requests) for ref in refs)

    @property
    def parts(self) -> set[str]:
        """Of the body, that it still needs to itself."""
        acts = [act for act in self.acts.values() if not act.over]
        return {claim.part for act in acts if act.behaviour for claim in act.behaviour.claims}

    def played(self) -> Iterator[Act]:
        return (act for act in self.acts.values() if act.behaviour)

    def time_of(self, behaviour: str | None, sync: str) -> float | None:
        if behaviour is None:
            return {"start": self.start, "end": self.end}.get(sync)
        act = self.acts.get(behaviour)
        return act.time_of(sync) if act and sync in act.shape.syncs else None

    def plan(self, actor: Actor | None, walk: bool, lookup: Lookup, earlier: Sequence[Act]) -> None:
        """Give it its acts and their times, and its block whatever faults that shows. Nothing else changes."""
        block, shapes = self.block, self._shapes
        for request in block.requests.values():
            try:
                if request.behaviour:
                    shapes[request.id] = request.behaviour.prepare(actor, walk)
            except RefusalError as refusal:
                block.drop(request, refusal)
        times = scheduling.schedule(block, shapes, self._relative(lookup))
        for name, request in block.requests.items():
            shape = shapes.get(name, ABSENT)
            self.acts[name] = Act(block.id, name, request.behaviour, shape, frozenset(request.pins))
            self.acts[name].times = [self.start + time for time in times[name]]
        self._settle_conflicts(earlier)
        self._retime()

    def postpone(self, start: float) -> None:
        change, self.start, self.replanned = start - self.start, start, True
        for act in self.acts.values():
            act.times = [time + change for time in act.times]
        self._retime()

    def _retime(self) -> None:
        self._last = max((act.times[-1] for act in self.played()), default=self.start)

    def _settle_conflicts(self, earlier: Sequence[Act]) -> None:
        """Earlier blocks win, then what is required, then what is written first."""
        requests, taken = self.block.requests, dict[str, list[tuple[float, float, Act]]]()
        for act in (*earlier, *sorted(self.played(), key=lambda act: not requests[act.name].required)):
            spans = [(claim, *_span(act, claim)) for claim in (act.behaviour.claims if act.behaviour else ())]
            rivals = (
                (claim.part, other)
                for claim, first, last in spans
                for since, until, other in taken.get(claim.part, ())
                if first < until - INSTANT and since < last - INSTANT
            )
            if self.acts.get(act.name) is act and (rival := next(rivals, None)):
                cause = f'"{rival[1].address}" has the {rival[0]} at that time'
                self.block.drop(requests[act.name], RefusalError(Trouble.IMPOSSIBLE_TO_SCHEDULE, cause))
                act.behaviour = None
                continue
            for claim, first, last in spans:
                taken.setdefault(claim.part, []).append((first, last, act))

    def replan(self, lookup: Lookup, now: float) -> None:
        self.replanned = True
        known = {
            name: {
                index: time - self.start for index, time in [*act.expected.items(), *enumerate(act.times[: act.passed])]
            }
            for name, act in self.acts.items()
        }
        facts = scheduling.Facts(max(now - self.start, 0.0), known)
        for name, times in scheduling.reschedule(self.block, self._shapes, self._relative(lookup), facts).items():
            act = self.acts[name]
            act.times[act.passed :] = [self.start + time for time in times[act.passed :]]
        self._retime()

    def _relative(self, lookup: Lookup) -> scheduling.Elsewhere:
        return lambda *names: None if (time := lookup(*names)) is None else time - self.start

    def watch(self, actor: Actor, now: float) -> list[tuple[Act, RefusalError]] | None:
        """Ask how those are getting on whose timing is the world's. None if nothing has changed; else who failed."""
        changed, failed = False, []
        for act in self.acts.values():
            try:
                if not (act.behaviour and act.playing and (told := act.behaviour.forecast(actor, act, now))):
                    continue
            except RefusalError as refusal:
                failed.append((act, refusal))
                continue
            coming = {
                at: max(told[sync], now) for at, sync in enumerate(act.shape.syncs) if at >= act.passed and sync in told
            }
            if any(at not in act.expected or _differs(time, act.times[at], now) for at, time in coming.items()):
                act.expected, changed = coming, True
        return failed if changed or failed else None

    def advance(
        self, actor: Actor, until: float, wishes: Wishes, others: Callable[[], list[Act]]
    ) -> list[tuple[Act, RefusalError]]:
        """Pass the syncs that are due, and gather what those that are playing want. Returns who failed."""
        failed = []
        for act in self.acts.values():
            if act.over:
                continue
            behaviour = act.behaviour
            try:
                while not act.over and act.times[act.passed] <= until + INSTANT:
                    if behaviour and not act.passed:
                        behaviour.begin(actor, act, [each for each in others() if each is not act])
                    if behaviour:
                        name = f"{act.address}:{act.shape.syncs[act.passed]}"
                        feedback.sync_progress(actor, name, act.times[act.passed], self.start)
                    act.pass_sync()
                    if behaviour and act.over:
                        behaviour.finish(actor, wishes)
                if behaviour and act.playing:
                    act.move_on(until)
                    behaviour.play(actor, act, wishes)
            except RefusalError as refusal:
                failed.append((act, refusal))
        return failed

    def fail(self, actor: Actor, act: Act, refusal: RefusalError, now: float) -> Fault:
        """What is tied to the rest of it happens now."""
        request = self.block.requests[act.name]
        self.block.drop(request, refusal)
        fault = self.block.faults[-1]
        feedback.warn(actor, self.block.id, fault, self.file)
        stand_in = self.acts[act.name] = Act(self.block.id, act.name, None, act.shape, frozenset())
        stand_in.times = act.times[: act.passed] + [now] * (len(act.times) - act.passed)
        while not stand_in.over:
            stand_in.pass_sync()
        return fault


def _span(act: Act, claim: Claim) -> tuple[float, float]:
    return act.time_of(claim.first), act.time_of(claim.last)


def _differs(told: float, planned: float, now: float) -> bool:
    """A sync must neither pass early nor wait, however small the difference."""
    left = min(told, planned) - now
    return abs(told - planned) > (_DRIFT * left if left > _IMMINENT else INSTANT)
