"""Giving every sync point of a block its time. The whole block is solved at once, so references may point forward.

Ties are kept exactly. Within them each behaviour gets its natural timing, and everything is as early as it can be.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from graph_core.behaviour.bml.faults import Fault, RefusalError, Trouble
from graph_core.behaviour.bml.network import ZERO, Network
from graph_core.behaviour.bml.reading import Block, Request
from graph_core.behaviour.bml.timing import ABSENT, Ref, Shape, Tie
from graph_core.errors import unknown

Times = dict[str, list[float]]  # for each behaviour, each sync's seconds from the start of the block
# Seconds from the start of this block, of a block's sync or of one of its behaviours'. None if there is no such point.
Elsewhere = Callable[[str, str | None, str], float | None]

_WORDS = {"at": "at", "after": "no sooner than"}


class Facts(NamedTuple):
    """What is settled in a block that is under way. Its ties are then kept as nearly as they still can be."""

    now: float
    known: Mapping[str, Mapping[int, float]]  # by behaviour, and the sync's place in its shape


def schedule(block: Block, shapes: dict[str, Shape], elsewhere: Elsewhere) -> Times:
    """What can't be met is dropped from `block` and from `shapes`, and added to the block's faults."""
    while True:
        # Most blocks squeeze nothing. Lengths that are settled before the ties don't each push all that follows.
        solver = _Solver(block, shapes, elsewhere, None)
        if solver.tie_at_natural_lengths():
            return solver.relax()
        solver = _Solver(block, shapes, elsewhere, None)
        if solver.tie():
            return solver.relax()


def reschedule(block: Block, shapes: dict[str, Shape], elsewhere: Elsewhere, facts: Facts) -> Times:
    solver = _Solver(block, shapes, elsewhere, facts)
    solver.tie()
    return solver.relax()


def _impossible(cause: str) -> RefusalError:
    return RefusalError(Trouble.IMPOSSIBLE_TO_SCHEDULE, cause)


class _Solver:
    def __init__(self, block: Block, shapes: dict[str, Shape], elsewhere: Elsewhere, facts: Facts | None) -> None:
        self._block, self._given, self._elsewhere, self._facts = block, shapes, elsewhere, facts
        self._shapes = {name: shapes.get(name, ABSENT) for name in block.requests}
        self._order, self._circular = _leaders_first(block)
        self._network = Network()
        self._points = {name: self._lay_out(name, shape) for name, shape in self._shapes.items()}
        self._pinned = {name: {0, len(points) - 1} for name, points in self._points.items()}
        for name, known in facts.known.items() if facts else ():
            self._pinned[name] |= set(known)
        self._end = self._network.point()
        for points in self._points.values():
            self._network.prefer(points[-1], self._end, 0.0)

    def tie(self) -> bool:
        """Whether all held. If not, what failed is dropped, and this solver is spoilt."""
        block, played = self._block, self._given
        faults, absent = len(block.faults), [each for each in block.requests.values() if each.id not in played]
        for required in (True, False):
            for request in [block.requests[name] for name in self._order if block.requests[name].required == required]:
                try:
                    with self._network.all_or_nothing():
                        for tie in _ties_of(request) if request.id in played else ():
                            self._keep(tie, f'{tie.second.sync}="{tie.first.text}"', request)
                except RefusalError as refusal:
                    block.drop(request, refusal)
                    del played[request.id]
            for constraint in [each for each in block.constraints if each.required == required]:
                try:
                    with self._network.all_or_nothing():
                        for tie in constraint.ties:
                            self._keep(tie, f'"{tie.second.text}" {_WORDS[tie.relation]} "{tie.first.text}"', None)
                except RefusalError as refusal:
                    block.faults.append(Fault(refusal.trouble, constraint.id, constraint.line, refusal.cause, required))
                    block.constraints.remove(constraint)
        for tie in (tie for request in absent for tie in _ties_of(request)):
            self._keep_if_free(tie)
        return len(block.faults) == faults

    def tie_at_natural_lengths(self) -> bool:
        """Whether every tie holds with only those stretched that are tied twice. Nothing is dropped."""
        requests = self._block.requests
        for name, request in requests.items():
            shape, points = self._shapes[name], self._points[name]
            if not self._stretch(request):
                for (first, second), (since, until) in zip(pairwise(points), pairwise(shape.natural), strict=True):
                    self._network.prefer_gap(first, second, until - since)
        ties = [
            (tie, requests[name]) for name in self._order if name in self._given for tie in _ties_of(requests[name])
        ]
        try:
            for tie, owner in [*ties, *((tie, None) for each in self._block.constraints for tie in each.ties)]:
                self._keep(tie, "", owner)
        except RefusalError:
            return False
        absent = (request for name, request in requests.items() if name not in self._given)
        return all(self._keep_if_free(tie) for request in absent for tie in _ties_of(request))

    def relax(self) -> Times:
        """Spend the freedom that the ties have left."""
        network, requests = self._network, self._block.requests
        following = {name: self._stretch(request) for name, request in requests.items()}
        for name in sorted(requests, key=lambda name: (bool(following[name]), self._shapes[name].yields)):
            shape, points = self._shapes[name], self._points[name]
            for first, last in pairwise(sorted(self._pinned[name])):
                if first in following[name]:
                    network.prefer(points[first], points[last], shape.hurried(first, last))
                else:
                    network.prefer_gap(points[first], points[last], shape.natural[last] - shape.natural[first])
                    self._spread(name, first, last)
        for name in self._circular:
            self._move_naturally(name, following[name])
        for name in self._order:
            for first, last in pairwise(sorted(self._pinned[name])):
                if first in following[name]:
                    self._spread(name, first, last)
        return {name: [network.times[point] for point in points] for name, points in self._points.items()}

    def _lay_out(self, name: str, shape: Shape) -> list[int]:
        network, now = self._network, self._facts.now if self._facts else 0.0
        known = self._facts.known.get(name, {}) if self._facts else {}
        points = [network.point(known.get(index, now)) for index in range(len(shape.syncs))]
        for index, time in known.items():
            network.prefer(points[index], ZERO, -time)
        for index, (first, second) in enumerate(pairwise(points)):
            network.prefer(first, second, 0.0)
            if shape.rigid:
                network.prefer_gap(first, second, shape.natural[index + 1] - shape.natural[index])
        network.prefer(points[0], points[-1], 0.0 if shape.rigid else shape.shortest)
        return points

    def _keep(self, tie: Tie, what: str, owner: Request | None) -> None:
        network = self._network
        try:
            (first, before), (second, after) = self._point(tie.first), self._point(tie.second)
        except RefusalError as refusal:
            if self._facts:
                return
            raise _impossible(f"{what}: {refusal.cause}") from None
        # A rigid behaviour that is tied at two points stretches what it is tied to.
        for ref in (tie.second, tie.first) if owner is None or self._shapes[owner.id].rigid else (tie.second,):
            if ref.block is None and ref.behaviour in self._points:
                self._pinned[ref.behaviour].add(self._index(ref))
        if self._facts:
            (network.prefer_gap if tie.relation == "at" else network.prefer)(first, second, before - after)
        elif not (network.require_gap if tie.relation == "at" else network.require)(first, second, before - after):
            raise _impossible(f"{what} can't be met: {self._why(tie, owner)}")

    def _keep_if_free(self, tie: Tie) -> bool:
        """For a behaviour that isn't played, whose ties must never be the cause of a warning. False if it clashes."""
        try:
            (first, before), (second, after) = self._point(tie.first), self._point(tie.second)
        except RefusalError:
            return True
        return self._network.require(first, second, before - after)

    def _why(self, tie: Tie, owner: Request | None) -> str:
        if owner and owner.id in self._circular:
            return "the references go round in a circle"
        if tie.first.sync and self._point(tie.first)[0] == ZERO and self._point(tie.first)[1] < 0:
            return "that is before this block starts"
        for ref in (tie.second, tie.first):
            if (shape := self._given.get(ref.behaviour or "")) and shape.rigid and ref.block is None:
                return f'"{ref.behaviour}" lasts {shape.natural[-1]:.2f} s, no more or less, and starts at 0 or later'
        least = self._shapes[owner.id].shortest if owner else 0
        return "sync points keep their order and none is before 0" + f", and it needs {least:.2g} s" * bool(least)

    def _point(self, ref: Ref) -> tuple[int, float]:
        """A point of the network, and the seconds after it."""
        if ref.sync is None or ref.behaviour is None:
            return ZERO, ref.offset
        if ref.block is None and ref.behaviour in self._points:
            return self._points[ref.behaviour][self._index(ref)], ref.offset
        if ref.block is None and ref.behaviour == self._block.id and ref.sync in ("start", "end"):
            return ZERO if ref.sync == "start" else self._end, ref.offset
        if (time := self._elsewhere(ref.block or ref.behaviour, ref.block and ref.behaviour, ref.sync)) is not None:
            return ZERO, time + ref.offset
        if ref.block is None:
            raise _impossible("there is " + unknown("behaviour", ref.behaviour, self._points))
        raise _impossible("no earlier block has that sync point")

    def _index(self, ref: Ref) -> int:
        shape = self._shapes[ref.behaviour or ""]
        if shape is ABSENT:
            return int(ref.sync == "end")
        if ref.sync not in shape.syncs:
            raise _impossible(f'"{ref.behaviour}" has ' + unknown("sync point", ref.sync, shape.syncs))
        return shape.syncs.index(ref.sync)

    def _stretch(self, request: Request) -> range:
        """The phases between its first and last attribute, which take what time they are left."""
        syncs = self._shapes[request.id].syncs
        pins = [index for index, sync in enumerate(syncs) if sync in request.pins]
        return range(pins[0], pins[-1]) if pins else range(0)

    def _spread(self, name: str, first: int, last: int) -> None:
        network, points = self._network, self._points[name]
        seconds = network.times[points[last]] - network.times[points[first]]
        network.prefer_gap(points[first], points[last], seconds)
        for index, length in enumerate(self._shapes[name].phases(first, last, seconds)[:-1], first):
            network.prefer_gap(points[index], points[index + 1], length)

    def _move_naturally(self, name: str, phases: range) -> None:
        """For one that ends on something which waits for it, as a gaze may on the speech that starts at its `ready`."""
        shape, points = self._shapes[name], self._points[name]
        for index in phases:
            if not (shape.holds and shape.holds[index]):
                self._network.prefer(points[index], points[index + 1], shape.natural[index + 1] - shape.natural[index])


def _ties_of(request: Request) -> Iterator[Tie]:
    for sync, ref in request.pins.items():
        yield Tie(ref, Ref(None, request.id, sync, 0.0, f"{request.id}:{sync}"), "at")


def _leaders_first(block: Block) -> tuple[list[str], list[str]]:
    """The behaviours, each after those that it refers to; and those in or behind a circle, which come last."""
    waits = {
        name: {ref.behaviour for ref in request.pins.values() if ref.block is None} & block.requests.keys() - {name}
        for name, request in block.requests.items()
    }
    followers: dict[str | None, list[str]] = {}
    for name, leaders in waits.items():
        for leader in leaders:
            followers.setdefault(leader, []).append(name)
    order = [name for name, leaders in waits.items() if not leaders]
    for leader in order:
        for name in followers.get(leader, ()):
            waits[name].remove(leader)
            order += [] if waits[name] else [name]
    circular = [name for name, leaders in waits.items() if leaders]
    return order + circular, circular
