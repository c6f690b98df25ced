"""Writing a run as CSV tables, for analysis."""

import csv
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from graph_core.errors import KinetreeError
from graph_core.runtime.simulation import Event
from graph_core.storage import replacing
from graph_core.world import insight
from graph_core.world.agent import Agent
from graph_core.world.navigation.planner import length
from graph_core.world.world import World

TABLES = {
    "paths": ("x", "y", "z", "heading", "speed", "goal_x", "goal_z", "way_left"),
    "sightings": ("object", "pixels"),
    "memory": ("event", "object", "x", "y", "z", "heading"),
    "rules": ("rule", "effector", "strength", "target_x", "target_z"),
    "events": ("kind", "name", "node"),
}
_MEMORY_EVENTS = ("added", "moved", "invalidated", "forgotten")


class Logbook:
    """Every row starts with the time and the character."""

    def __init__(self, world: World, writers: dict[str, Any]) -> None:
        self._world, self._writers = world, writers
        self._logged: dict[tuple[str, str], object] = {}  # the last look and evaluation of each character
        for name, agent in world.characters.items():
            for thing in agent.memory:
                self._remembered(Event("known", thing, None, name, world.time))  # type: ignore[arg-type]

    def places(self) -> None:
        """A row for each character, as it is now."""
        for name, agent in self._world.characters.items():
            errand, way = agent._mind.navigator.errand, insight.path(agent)
            speed = math.hypot(*agent.velocity[::2])
            left = length(way) if len(way) else None
            goal = errand.point if errand else (None, None)
            self._write("paths", self._world.time, name, *agent.position, agent.heading, speed, *goal, left)

    def tick(self, events: list[Event], start: float) -> None:
        """What came of one tick, which began at `start`."""
        for event in events:
            if event.kind in _MEMORY_EVENTS:
                self._remembered(event)
            else:
                self._write("events", event.time, event.character, event.kind, event.name, event.node)
        for name, agent in self._world.characters.items():
            if self._is_new(name, "sightings", agent._mind.senses.camera):
                for thing, pixels in agent.vision.visible.items():
                    self._write("sightings", start, name, thing, pixels)
            if self._is_new(name, "rules", agent._mind.evaluation):
                self._rules(agent, start)

    def _is_new(self, character: str, table: str, latest: object) -> bool:
        before, self._logged[character, table] = self._logged.get((character, table)), latest
        return latest is not before

    def _rules(self, agent: Agent, time: float) -> None:
        if evaluation := agent._mind.evaluation:
            for rule, truth in zip(evaluation.rules.rules, evaluation.truths, strict=True):
                order = evaluation.orders.get(rule.effector)
                target = order.target if order else (None, None)
                self._write("rules", time, agent.name, rule.label, rule.effector, float(truth), *target)

    def _remembered(self, event: Event) -> None:
        record = self._world.characters[str(event.character)].memory.get(event.name)
        pose = [None] * 4 if record is None else [*record.position, record.heading]
        self._write("memory", event.time, event.character, event.kind, event.name, *pose)

    def _write(self, table: str, *values: Any) -> None:
        self._writers[table].writerow(map(_cell, values))


@contextmanager
def logbook(world: World, folder: Path) -> Iterator[Logbook]:
    """The tables take the place of any in `folder` only once the block has ended well."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise KinetreeError(f"{folder}: can't be made a folder: {getattr(error, 'strerror', None) or error}") from None
    with ExitStack() as files:
        writers = {}
        for table, columns in TABLES.items():
            scratch = files.enter_context(replacing(folder / f"{table}.csv"))
            text = files.enter_context(scratch.open("w", encoding="utf-8", errors="backslashreplace", newline=""))
            writers[table] = csv.writer(text)
            writers[table].writerow(("time", "character", *columns))
        yield Logbook(world, writers)


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{round(value, 4) + 0.0:.4f}"
    # A spreadsheet would run a name that starts like a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
