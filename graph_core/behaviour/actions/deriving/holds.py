"""Matching a recording's events into holds: a reach, a grasp, any displacements and a release."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from graph_core.behaviour.actions.events import EventType, HandShape, Interaction
from graph_core.behaviour.actions.plan import Hand
from graph_core.behaviour.actions.problems import seconds

JITTER = 0.1  # seconds within which letting go and grasping again is a sensor's slip
_LONGEST_GAP = 2.0
_INSTANT = 1e-6


@dataclass
class Hold:
    hand: Hand
    object: str
    reaches: list[Interaction]
    grasps: list[Interaction]
    moves: list[Interaction] = field(default_factory=list)
    release: Interaction | None = None
    others: list[Interaction] = field(default_factory=list)  # those of a second hand

    @property
    def start(self) -> float:
        return min(event.start for event in (*self.reaches, self.grasps[0]))

    @property
    def grasped(self) -> float:
        return min([self.grasps[0].end, *(move.start for move in self.moves[:1])])

    @property
    def end(self) -> float:
        return max([self.grasped, *(move.end for move in self.moves), *([self.release.start] if self.release else [])])

    @property
    def events(self) -> list[Interaction]:
        return [*self.reaches, self.grasps[0], *self.moves, *([self.release] if self.release else []), *self.others]


def holds_of(events: Iterable[Interaction], warnings: list[str]) -> list[Hold]:
    """In order of grasping. Two hands that hold one object together make one hold."""
    ordered, left_over = sorted(events, key=lambda event: event.start), dict[str, list[Interaction]]()
    holds = [hold for hand in Hand for hold in _matched([each for each in ordered if each.hand is hand], left_over)]
    for cause, strays in left_over.items():
        named = [f"{each.id} ({each.type} of {each.object} at {seconds(each.start)})" for each in strays[:5]]
        warnings.append(f"{cause}: {', '.join(named)}" + f" and {len(strays) - 5} more" * (len(strays) > 5))
    return _joined(sorted(holds, key=lambda hold: hold.grasped))


def _matched(events: list[Interaction], left_over: dict[str, list[Interaction]]) -> list[Hold]:
    """Of one hand."""
    holds: list[Hold] = []
    reaches: list[Interaction] = []

    def note(cause: str, *strays: Interaction) -> None:
        for each in strays:
            left_over.setdefault(cause, []).append(each)

    for event in _in_turn(events):
        last = holds[-1] if holds and holds[-1].object == event.object else None
        is_held = last is not None and last.release is None
        if event.type is EventType.REACH:
            reaches.append(event)
        elif event.type is not EventType.GRASP:
            if not (last and is_held):
                note("left out, as nothing had been grasped", event)
            elif event.type is EventType.DISPLACE:
                last.moves.append(event)
            else:
                last.release = event
        elif last and (last.release is None or event.start - last.release.start <= JITTER + _INSTANT):
            last.grasps.append(event)
            last.release, reaches = None, []
        else:
            count, time = len(reaches), event.start
            while count and reaches[count - 1].object == event.object and time - reaches[count - 1].end <= _LONGEST_GAP:
                count, time = count - 1, reaches[count - 1].start
            note("left out, as no grasp followed", *reaches[:count])
            holds.append(Hold(event.hand, event.object, reaches[count:], [event]))
            reaches = []
    note("left out, as no grasp followed", *reaches)
    note("given a reach of its own, as it had none", *(hold.grasps[0] for hold in holds if not hold.reaches))
    note(
        "let go after its last movement, as it had no release", *(hold.grasps[0] for hold in holds if not hold.release)
    )
    return holds


def _in_turn(events: list[Interaction]) -> list[Interaction]:
    """Those of one moment in the order in which they can have happened, however the file lists them."""
    moments: list[list[Interaction]] = []
    for event in events:
        if moments and event.start - moments[-1][0].start <= _INSTANT:
            moments[-1].append(event)
        else:
            moments.append([event])
    ordered, held, kinds = list[Interaction](), None, list(EventType)
    for moment in moments:
        # What is in the hand is finished with before anything is taken.
        moment.sort(
            key=lambda each: (
                each.object != held or each.type in kinds[:2] or each.duration > 0,
                kinds.index(each.type),
            )
        )
        for event in moment:
            held = event.object if event.type is EventType.GRASP else None if event.type is EventType.RELEASE else held
        ordered += moment
    return ordered


def _joined(holds: list[Hold]) -> list[Hold]:
    """Both hands share a hold if the second has taken hold before half of the first's is over."""
    joined: list[Hold] = []
    latest: dict[str, Hold] = {}
    for hold in holds:
        first = latest.get(hold.object)
        if (
            first
            and {first.hand, hold.hand} == {Hand.LEFT, Hand.RIGHT}
            and 2 * hold.grasped <= first.grasped + first.end + _INSTANT
        ):
            # Each hand may have reported the same movement.
            longer, shorter = sorted((first, hold), key=lambda each: -sum(move.duration for move in each.moves))
            since, until = (longer.moves[0].start, longer.moves[-1].end) if longer.moves else (0.0, 0.0)
            own = [move for move in shorter.moves if move.end <= since or move.start >= until]
            moves = sorted([*longer.moves, *own], key=lambda move: move.start)
            release, every = max(first, hold, key=lambda each: each.end).release, [*first.events, *hold.events]
            first.hand, first.moves, first.release = Hand.BOTH, moves, release
            kept = {event.id for event in first.events}
            first.others = [event for event in every if event.id not in kept]
        else:
            joined.append(hold)
            latest[hold.object] = hold
    return joined


def grasp_of(hold: Hold, warnings: list[str]) -> str | None:
    """As the recording names it, or else as the hand's shape shows."""
    from graph_core.behaviour.grasps import grasp_names

    for event in hold.grasps:
        if event.grasp:
            wanted = event.grasp.casefold()
            if found := [
                name for name in grasp_names() if wanted in (name.casefold(), name.casefold().partition(":")[2])
            ]:
                return found[0]
            warnings.append(f'{event.id}: no grasp type "{event.grasp}"; it is left out')
    return next((classified(event.shape) for event in hold.grasps if event.shape), None)


def classified(shape: HandShape) -> str:
    """The type of grasp that comes nearest. Each digit stops where it meets the object, between open and closed."""
    from graph_core.behaviour.grasps.taxonomies import grasp_named, grasp_names

    def distance(name: str) -> float:
        grasp = grasp_named(name)
        seen, first, last = (
            np.array([each[digit] for digit in shape], float) for each in (shape, grasp.open, grasp.closed)
        )
        way = last - first
        along, lengths = ((seen - first) * way).sum(axis=1), np.maximum(np.square(way).sum(axis=1), 1e-9)
        # Halfway to what they have in common, or a pointing hand would be a fist with one finger stopped early.
        shares = (along / lengths + along.sum() / lengths.sum()) / 2
        return float(np.square(seen - first - shares.clip(0, 1)[:, None] * way).sum())

    return min(grasp_names(), key=distance)
