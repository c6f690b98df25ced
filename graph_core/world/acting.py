"""A character and its world, as behaviours meet them. `behaviour/actor.py` says what each member means."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from graph_core.api.character import Character
from graph_core.behaviour.activity import Activity, Report
from graph_core.behaviour.actor import Feet, Point, Thing
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Asset
from graph_core.motion.clip import Clip
from graph_core.runtime.controls import as_given
from graph_core.runtime.program import Program
from graph_core.world import vague
from graph_core.world.arguments import place_of
from graph_core.world.holding import Holding
from graph_core.world.mind import Lead
from graph_core.world.navigation import footprints as f
from graph_core.world.navigation import planner
from graph_core.world.reasoning import FACE_HEIGHT
from graph_core.world.sight import things as t

if TYPE_CHECKING:
    from graph_core.world.agent import Agent

_Activity = TypeVar("_Activity", bound=Activity)
_AROUND = np.stack([np.sin(angles := np.linspace(0, math.tau, 48, endpoint=False)), np.cos(angles)], axis=1)
_FURTHER = (0.0, 0.15, 0.3, 0.6, 1.0, 1.5)  # metres added to a gap, where there is no room at it


class Acting:
    """It holds no state but what it has looked up in the agent's program."""

    def __init__(self, agent: "Agent") -> None:
        self._agent, self.handling = agent, Holding(agent)

    def use(self, program: Program) -> None:
        self._program = program
        self._variables, self._machines = _by_last_name(program.variables), _by_last_name(program.machines)
        self._joints: dict[str, int] | None = None
        self._words: tuple[tuple[str, ...], Any] = (), np.zeros((0, 3), int)  # of the variables last asked for

    @property
    def name(self) -> str:
        return self._agent.name

    @property
    def time(self) -> float:
        return self._agent._world._time

    @property
    def body(self) -> Character:
        return self._agent

    @property
    def asset(self) -> Asset:
        return self._program.character

    @property
    def height(self) -> float:
        return self._agent._head.height

    @property
    def eyes(self) -> Floats:
        return self._agent._camera().eye

    def joint(self, role: str) -> tuple[Floats, Floats] | None:
        agent = self._agent
        if self._joints is None:
            numbers = {joint: number for number, joint in enumerate(agent.joints)}
            self._joints = {each: numbers[joint] for each, joint in agent.roles.items()}
        number = self._joints.get(role)
        return None if number is None else (agent.positions[number], agent.rotations[number])

    def activity(self, kind: type[_Activity]) -> _Activity:
        return self._agent._mind.agenda.of(kind)

    @property
    def activities(self) -> list[Activity]:
        return list(self._agent._mind.agenda.activities.values())

    def send(
        self,
        kind: str,
        name: str,
        message: str = "",
        *,
        node: str | None = None,
        time: float | None = None,
        feedback: str | None = None,
    ) -> None:
        report = Report(kind, name, node, self.name, self.time if time is None else time)  # type: ignore[arg-type]
        report._message, report._feedback = message, feedback
        self._agent._mind.agenda.events.append(report)

    def has(self, variable: str) -> bool:
        return variable in self._variables

    def get(self, variable: str, otherwise: Any = 0.0) -> Any:
        return self._agent.get(self._variables[variable]) if variable in self._variables else otherwise

    def numbers(self, variables: tuple[str, ...]) -> Floats:
        if self._agent._controls.bindings:
            return np.array([np.resize(self.get(name), 3) for name in variables], float).reshape(-1, 3)
        if variables != self._words[0]:
            found = [self._program.variables.get(self._variables.get(name, "")) for name in variables]
            words = [info.state + axis % len(info.low) if info else 0 for info in found for axis in range(3)]
            self._words = variables, np.array(words, int).reshape(-1, 3)
        return self._agent._simulation.rows.take(self._words[1])

    def default(self, variable: str) -> Any:
        if (address := self._variables.get(variable)) is None:
            return 0.0
        info = self._program.variables[address]
        first = as_given(info, self._program.first_row[None, info.state : info.state + len(info.low)])[0]
        return self._agent._mind.part.conduct.variables.get(address, first if first.ndim else first.item())

    def set(self, variable: str, value: Any) -> None:
        if variable in self._variables:
            self._agent.set(self._variables[variable], float(value) if isinstance(value, np.floating) else value)

    def states(self, machine: str) -> tuple[str, ...]:
        return tuple(self._program.machines[self._machines[machine]].states) if machine in self._machines else ()

    def state(self, machine: str) -> str | None:
        return self._agent.state(self._machines[machine]).name if machine in self._machines else None

    def play(self, machine: str, state: str) -> None:
        if state in self.states(machine):
            self._agent.play(f"{self._machines[machine]}/{state}")

    def has_slot(self, slot: str) -> bool:
        return self._machines.get(slot) in self._agent._compilation.slots

    def play_clip(self, clip: Clip, slot: str, **options: Any) -> None:
        if self.has_slot(slot):
            self._agent.play_clip(clip, self._machines[slot], **options)

    def stop_clip(self, slot: str) -> None:
        if self.has_slot(slot):
            self._agent.stop_clip(self._machines[slot])

    @property
    def names(self) -> list[str]:
        setup = self._agent._stage.setup
        return [*setup.objects, *setup.regions, *setup.characters]

    def thing(self, name: str) -> Thing | None:
        world, stage = self._agent._world, self._agent._stage
        if name not in stage.setup.objects and name not in stage.setup.regions and name not in world._agents:
            rows = world._knowledge().rows
            rows = rows[stage.catalogue.matching(name, rows)]
            if not len(rows := rows[rows[:, t.ID] != self._agent.id]):
                return None
            nearest = np.linalg.norm(rows[:, t.POSITION] - self._agent.position, axis=1).argmin()
            name = stage.catalogue.names[int(rows[nearest, t.ID])]
        if other := world._agents.get(name):
            size = np.array([2 * f.BODY_RADIUS, other._head.height, 2 * f.BODY_RADIUS])
            return Thing(name, "character", other.position, other.heading, size, other._acting.eyes)
        return self._thing(stage.rows[stage.catalogue.ids[name] - 1])

    def remembered(self, name: str) -> Thing | None:
        row = self._agent._mind.senses.row_of(self._agent._stage.catalogue.ids.get(name, 0))
        return None if row is None else self._thing(row)

    def pixels(self, name: str) -> int:
        return self._agent.vision.visible.get(name, 0)

    def place(self, text: str) -> Point | None:
        agent = self._agent
        grid = vague.place_grid(place_of(text, agent._stage), agent._world._knowledge(), agent._me(), bounded=True)
        if grid.centroid is None:
            return None
        cells = np.argwhere(grid.values >= 0.5 * grid.values.max())
        points = np.array(grid.origin) + (cells[:, ::-1] + 0.5) * grid.cell
        if (free := self._are_free(points)).any():
            points = points[free]
        x, z = points[np.hypot(*(points - grid.centroid).T).argmin()].tolist()
        return x, z

    def standing_place(self, name: str, gap: float) -> Point | None:
        if (thing := self.thing(name)) is None:
            return None
        centre, half, turn = thing.position[::2], thing.size[::2] / 2, math.radians(thing.heading)
        if thing.shape == "region":
            return float(centre[0]), float(centre[1])
        outline = _AROUND * half
        if thing.shape in ("box", "mesh"):
            outline = outline / np.abs(_AROUND).max(axis=1, keepdims=True)
        axes = np.array([[math.cos(turn), -math.sin(turn)], [math.sin(turn), math.cos(turn)]])
        here = self._agent.position[::2]
        for further in _FURTHER:
            points = centre + (outline + _AROUND * (gap + further)) @ axes
            if len(points := points[self._are_free(points)]):
                x, z = points[np.hypot(*(points - here).T).argmin()].tolist()
                return x, z
        return None

    @property
    def can_walk(self) -> bool:
        return self._agent._limits is not None

    @property
    def feet(self) -> Feet:
        mind = self._agent._mind
        lead, errand = mind.lead, mind.navigator.errand
        if lead and lead.point is not None:
            is_blocked = mind.navigator.unreachable and errand is not None and errand.point == lead.point
            return Feet.BLOCKED if is_blocked or not self.can_walk else Feet.WALKING
        if mind.is_walking:
            return Feet.WALKING
        return Feet.TURNING if self.can_walk and mind.is_turning(self._agent._pose()) else Feet.STILL

    @property
    def pace(self) -> float:
        return self._agent._mind.itinerary.pace

    def way_left(self, point: Point) -> float:
        navigator, here = self._agent._mind.navigator, self._agent._pose()[:2]
        if navigator.path is None or navigator.errand is None or navigator.errand.point != point:
            return math.dist(here, point)
        return planner.length(navigator.ahead(here))

    def walk(
        self,
        point: Point | None,
        heading: float | None = None,
        pace: float | None = None,
        due: float | None = None,
        tentative: bool = False,
    ) -> None:
        mind = self._agent._mind
        there = None if point is None else (float(point[0]), float(point[1]))
        facing = None if heading is None else math.radians(heading)
        mind.follow(Lead(there, facing, pace or self.pace, due, tentative), self.time)

    def release(self) -> None:
        self._agent._mind.follow(None, self.time)

    def _thing(self, row: Floats) -> Thing:
        kind, position, size = self._agent._stage.catalogue.kinds[int(row[t.KIND])], row[t.POSITION], row[t.SIZE]
        focus = position.copy()
        focus[1] += size.item(1) * (FACE_HEIGHT if row.item(t.ROLE) == t.Role.CHARACTER else 0.5)
        return Thing(kind.name, kind.shape, position.copy(), float(row[t.HEADING]), size.copy(), focus)

    def _are_free(self, points: Floats) -> Any:
        """Of objects and of other people, as they truly are."""
        agent, stage = self._agent, self._agent._stage
        others = np.array([each.position[::2] for each in agent._world._agents.values() if each is not agent])
        obstacles = np.concatenate([stage.footprints(agent._mind.height), f.discs(others.reshape(-1, 2), f.CLEARANCE)])
        free = f.room_around(obstacles, np.ascontiguousarray(points), enough=2 * f.CLEARANCE) >= 1.1 * f.CLEARANCE
        if stage.bounds is not None:
            free &= ((points >= stage.bounds[0]) & (points <= stage.bounds[1])).all(axis=1)
        return free


def _by_last_name(addresses: Iterable[str]) -> dict[str, str]:
    """Where names are shared, the outermost has it. A whole address is a name too."""
    ordered = sorted(addresses, key=lambda address: -address.count("/"))
    return {address.rpartition("/")[2]: address for address in ordered} | {address: address for address in ordered}
