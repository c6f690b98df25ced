"""Putting timed actions into units and parts, so that they play when they were recorded."""

from dataclasses import dataclass

from graph_core.behaviour.actions.deriving.deeds import SHORTEST, Deed
from graph_core.behaviour.actions.plan import Hand
from graph_core.behaviour.actions.problems import seconds

GAP = 2000  # milliseconds
RELAX = 800


@dataclass
class Unit:
    deeds: list[Deed]
    relax: int = RELAX

    @property
    def hand(self) -> Hand:
        return self.deeds[0].hand

    @property
    def end(self) -> int:
        return self.deeds[-1].end + self.relax


def arranged(deeds: list[Deed], warnings: list[str]) -> list[list[Unit]]:
    """Parts, each of units that run in parallel. The deeds' times are changed where a script couldn't have them."""
    parts: list[list[Unit]] = []
    latest: dict[str, Unit] = {}  # by side
    freed: dict[str, int] = {}  # by object
    delay, busy = 0, 0
    for deed in sorted(deeds, key=lambda deed: deed.grasped):
        units = [latest[side] for side in deed.hand.sides if side in latest]
        free = max([freed.get(deed.object, 0), *(unit.deeds[-1].end for unit in units)])
        if (late := free + SHORTEST - deed.grasped - delay) > 0:
            delay += late
            if late > SHORTEST:
                when = f'the grasp of "{deed.object}" at {seconds(deed.grasped / 1000)}'
                warnings.append(
                    f"{when} is put off by {seconds(late / 1000)}, with all after it: its hand or its object was busy"
                )
        deed.grasped += delay
        deed.start = min(max(deed.start + delay, free), deed.grasped - SHORTEST)
        if not parts or deed.start - busy > GAP:
            parts.append([])
        own = units[0] if units and units[0] is units[-1] and units[0].hand is deed.hand else None
        if own and own.deeds[-1].end == free and deed.start - free <= GAP:
            # Within a unit there is no waiting, so the reach takes up the slack and the grasp keeps its time.
            deed.start = free
            own.deeds.append(deed)
        else:
            for unit in units:
                unit.relax = min(unit.relax, deed.start - unit.deeds[-1].end)
            parts[-1].append(own := Unit([deed]))
            latest |= dict.fromkeys(deed.hand.sides, own)
        freed[deed.object], busy = deed.end, max(busy, deed.end)
    return _apart(parts)


def _apart(parts: list[list[Unit]]) -> list[list[Unit]]:
    """A long reach can start before the part that its grasp is in. Then that part is one with those it reaches into."""
    kept: list[tuple[int, list[Unit]]] = []
    for part in parts:
        start, end = min(unit.deeds[0].start for unit in part), max(unit.end for unit in part)
        while kept and start < kept[-1][0]:
            ended, earlier = kept.pop()
            part, end = earlier + part, max(end, ended)
        kept.append((end, part))
    return [part for _, part in kept]
