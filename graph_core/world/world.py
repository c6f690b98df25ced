"""A scene, running."""

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from graph_core.api.cast import LONGEST_STEP, whole_number
from graph_core.api.graph import File
from graph_core.document.problems import Problem
from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Floats
from graph_core.runtime.controls import numbers
from graph_core.runtime.simulation import LONGEST_TICK, Event
from graph_core.world import mind, vague
from graph_core.world.agent import Agent, AgentSnapshot
from graph_core.world.arguments import joint_value, place_of, position_of, rotation_of
from graph_core.world.holding import let_fall
from graph_core.world.navigation import steering
from graph_core.world.reasoning import Knowledge
from graph_core.world.scene.renaming import renamed_between
from graph_core.world.scene.scene import Scene
from graph_core.world.scene.setup import Setup, refuse
from graph_core.world.sight import things as t
from graph_core.world.sight.camera import NO_MATRICES, Bodies
from graph_core.world.sight.memory import Change
from graph_core.world.sight.senses import Senses
from graph_core.world.stage import Stage
from graph_core.world.views import Named, WorldObject

_INSTANT = 1e-6  # seconds; far more than a sum of ticks drifts by


@dataclass(frozen=True, eq=False, repr=False)
class WorldSnapshot:
    """All the state of a world, for `restore`. It has no public parts."""

    _stage: Stage
    _time: float
    _seed: int
    _made: int
    _agents: dict[str, AgentSnapshot]
    _owner: object


class World:
    """Each tick, characters look, remember, decide, behave and steer; then their graphs step; then they collide."""

    def __init__(self, setup: Setup, seed: int = 0) -> None:
        self._seed = whole_number("seed", seed, -(2**61), 2**61)
        self._time = 0.0
        self._mark = object()  # by which it knows its own snapshots
        self._made = 0  # characters so far; each has the world's seed plus the number before it
        self._agents: dict[str, Agent] = {}
        self._departed: dict[str, Agent] = {}  # kept, so that a restore brings back the very object a program holds
        self._stage = Stage(setup, t.Catalogue())
        self._recast({})

    @property
    def time(self) -> float:
        """Simulated seconds since the start."""
        return self._time

    @property
    def problems(self) -> list[Problem]:
        return list(self._stage.setup.problems)

    @property
    def objects(self) -> Mapping[str, WorldObject]:
        return Named("object", lambda: self._stage.setup.objects, lambda name: WorldObject(self, name))

    @property
    def regions(self) -> Mapping[str, WorldObject]:
        return Named("region", lambda: self._stage.setup.regions, lambda name: WorldObject(self, name))

    @property
    def characters(self) -> Mapping[str, Agent]:
        return Named("character", lambda: self._agents, lambda name: self._agents[name])

    def step(self, dt: float) -> list[Event]:
        """Move on by `dt` seconds, in ticks of at most 1/60 s, and return what happened, in order."""
        if not isinstance(dt, Real) or isinstance(dt, bool) or not 0 <= dt <= LONGEST_STEP:
            raise KinetreeError(f"a step lasts from 0 to {LONGEST_STEP:.0f} seconds, not {dt!r:.80}")
        ticks = max(math.ceil(dt / LONGEST_TICK), 1)
        return [event for _ in range(ticks) for event in self._tick(float(dt) / ticks)]

    def move(self, name: str, position: Any = None, heading: float | None = None, rotation: Any = None) -> None:
        """Put an object, a region or a character there at once. Nobody knows until they see it.

        All is in world space. Only an object takes a `rotation`, a quaternion, and what hangs on it goes with it.
        """
        setup = self._stage.setup
        if not isinstance(name, str) or not (name in setup.objects or name in setup.regions or name in self._agents):
            raise KinetreeError(unknown("object", name, [*setup.objects, *setup.regions, *self._agents]))
        place = None if position is None else position_of("a position", position)
        turn = None if heading is None else numbers("a heading", heading, 1).item()
        if rotation is not None and (turn is not None or name not in setup.objects):
            raise KinetreeError("a rotation is for an object, and takes the place of a heading")
        if name in self._agents:
            self._agents[name].place(place, turn)
        else:
            self._stage = self._stage.moved(name, place, turn, None if rotation is None else rotation_of(rotation))

    def set_joint(self, name: str, value: float | str) -> None:
        """Put an object's joint at a value or a named state. The next step tells of a change of state."""
        self._stage = self._stage.articulated(name, joint_value(name, value, self._stage))

    def add(self, name: str, /, **fields: Any) -> None:
        """Add an object, whose `fields` are as in a scene file."""
        scene = self._draft()
        scene.add("objects", name, **fields)
        known = self._stage.setup.problems
        own = [each for each in scene.problems if each.subject == "object" and (each.name == name or each not in known)]
        refuse(own)
        self._use(scene.setup)

    def remove(self, name: str) -> None:
        """Take away an object, a region or a character. It is remembered until it is missed."""
        scene = self._draft()
        scene.remove(name)
        self._use(scene.setup)

    def membership(self, place: str, points: Any) -> Floats:
        """(n,) at ground points (x, z), from the true scene."""
        return vague.membership(place_of(place, self._stage), points, self._knowledge())

    def save(self, file: File) -> None:
        """Write the scene, with its objects and regions where they are now, and its characters as they start."""
        scene, paths = self._draft(), self._stage.setup.part_paths
        for name, field, value in self._stage.changes():
            scene._set((*(paths.get(name) or scene.path_of(name)), *field), value)
        scene.save(file)

    def snapshot(self) -> WorldSnapshot:
        agents = {name: agent.snapshot() for name, agent in self._agents.items()}
        return WorldSnapshot(self._stage, self._time, self._seed, self._made, agents, self._mark)

    def restore(self, snapshot: WorldSnapshot) -> None:
        """Go back, or forward, to a snapshot. What was moved, added or removed since is undone too."""
        if not isinstance(snapshot, WorldSnapshot):
            raise KinetreeError(f"restore takes what a world's snapshot returned, not {snapshot!r:.80}")
        saved, mine = snapshot._stage, self._stage
        if saved.catalogue.bank is not mine.catalogue.bank and not saved.setup.document.same_as(mine.setup.document):
            raise KinetreeError("this snapshot is of a world with another scene")
        if snapshot._owner is not self._mark:
            saved = saved._copy()  # characters' rows are written in place, and its owner may be on another thread
        self._stage, self._time, self._seed, self._made = saved, snapshot._time, snapshot._seed, snapshot._made
        self._departed |= self._agents
        self._agents = {}
        for name, state in snapshot._agents.items():
            agent = self._departed.pop(name, None) or Agent(self, name, state._mind.part, 0)
            agent.apply_root_motion = not state._anchored
            if agent.ground is not saved.ground:
                agent.ground = saved.ground
            agent._return_to(state)
            self._agents[name] = agent

    def _use(self, setup: Setup) -> None:
        """Take up an edited scene with no restart. Only what differs from the last one changes."""
        if setup is not self._stage.setup:
            earlier, renamed = self._stage, renamed_between(self._stage.setup, setup)
            self._stage = Stage(setup, earlier.catalogue.renamed(renamed) if renamed else earlier.catalogue, earlier)
            self._recast(renamed)
            if setup.bounds != earlier.setup.bounds:
                for agent in self._agents.values():
                    agent._mind.navigator.replan()

    def _refresh(self) -> list[Event]:
        """Have everyone look and decide with no time passing, as after an edit to a paused world."""
        for agent in self._agents.values():
            agent._mind.due = agent._mind.senses.due = self._time
        return self._tick(0.0)

    def _draft(self) -> Scene:
        setup = self._stage.setup
        return Scene(setup.document, setup.name, setup.sources)

    def _recast(self, renamed: Mapping[str, str]) -> None:
        agents, self._agents = {renamed.get(name, name): agent for name, agent in self._agents.items()}, {}
        for name, part in self._stage.setup.characters.items():
            if name in agents:
                agent = self._agents[name] = agents.pop(name)
                agent._name = agent._mind.name = name
                agent._take(part)
                agent._untold = [word for word in agent._untold if word not in renamed.values()]
            else:
                self._agents[name] = Agent(self, name, part, self._seed + self._made)
                self._made += 1
        self._departed |= agents
        self._inform()

    def _inform(self) -> None:
        """Give characters their prior knowledge."""
        if learners := [agent for agent in self._agents.values() if agent._untold]:
            self._describe_characters()
            for agent in learners:
                agent._learn()

    def _knowledge(self) -> Knowledge:
        """The true scene, as the rule language takes it."""
        self._describe_characters()
        rows = self._stage.rows
        return Knowledge(rows[rows[:, t.ROLE] != t.Role.ABSENT], self._stage.catalogue)

    def _describe_characters(self) -> Floats:
        """Write every character's row of the stage, and return their skinning matrices, (K, 4, 4)."""
        matrices, count = [NO_MATRICES], 0
        for agent in self._agents.values():
            agent._describe(self._stage.rows[agent.id - 1], count)
            matrices.append(agent.skinning_matrices)
            count += len(matrices[-1])
        return np.concatenate(matrices)

    def _tick(self, dt: float) -> list[Event]:
        now, agents = self._time, list(self._agents.values())
        lookers = [agent for agent in agents if agent._mind.senses.due <= now + _INSTANT]
        events, informed = self._sense(lookers), dict.fromkeys(lookers)
        for agent in agents:
            if agent._mind.due <= now + _INSTANT:
                agent._mind.due = _next_beat(now, mind.RATE)
                events += agent._decide(now)
                informed[agent] = None
        for agent in informed:
            agent._answer()
        for agent in agents:
            agent._mind.agenda.tick(agent._acting, dt)
        poses = [agent._pose() for agent in agents]
        played: list[Event] = []
        for agent, pose in zip(agents, poses, strict=True):
            if dt:
                events += agent._drive(pose, now, dt)
            for event in agent.step(dt):
                played.append(event._replace(character=agent._name, time=event.time + agent._born))  # type: ignore[arg-type]
        self._time += dt
        felt = self._collide(agents, np.array(poses)[:, :2].copy()) if agents and dt else []
        for agent in agents:
            agent._mind.agenda.settle(agent._acting)
            played += agent._mind.agenda.take_events()
        self._stage = let_fall(self._stage, agents)
        if news := self._stage.news:
            played += [Event("state", each, None, None, self._time) for each in news]  # type: ignore[arg-type]
            self._stage = self._stage.told()
        played.sort(key=lambda event: round(event.time, 9))
        return events + played + felt

    def _sense(self, lookers: list[Agent]) -> list[Event]:
        if not lookers:
            return []
        events = []
        bodies = Bodies(self._describe_characters() if len(self._agents) > 1 else NO_MATRICES)
        for agent in lookers:
            senses = agent._mind.senses
            senses.due = _next_beat(self._time, senses.settings.rate)
            events += self._tell(agent, self._look(agent, senses, bodies))
        return events

    def _look(self, agent: Agent, senses: Senses, bodies: Bodies) -> list[Change]:
        stage, camera = self._stage, agent._camera()
        return senses.look(camera, stage.backdrop(camera), stage.rows, bodies, agent.id, self._time, stage.catalogue)

    def _preview(self, agent: Agent) -> Senses:
        """What a look would give now. The character remembers nothing of it."""
        senses = copy.copy(agent._mind.senses)
        self._look(agent, senses, Bodies(self._describe_characters()))
        return senses

    def _collide(self, agents: list[Agent], before: Floats) -> list[Event]:
        stepped = np.array([agent._pose()[:2] for agent in agents])
        after, bumped, events = stepped.copy(), np.zeros(len(agents), np.int64), []
        steering.separate(before, after, np.array([agent._mind.id for agent in agents]), bumped)
        heights = [agent._mind.height for agent in agents]
        for height in dict.fromkeys(heights):
            chosen = np.array([index for index, each in enumerate(heights) if each == height])
            steering.collide(self._stage.footprints(height), chosen, before, after, bumped)
        for index in bumped.nonzero()[0].tolist():
            agent, (x, z) = agents[index], after[index]
            if (after[index] != stepped[index]).any():
                agent.place([x, agent.position[1], z])
            events += self._feel(agent, int(bumped[index]))
        return events

    def _feel(self, agent: Agent, number: int) -> list[Event]:
        """What a character bumps into, it remembers."""
        stage, senses = self._stage, agent._mind.senses
        row, record = stage.rows[number - 1], senses.row_of(number)
        if other := self._agents.get(stage.catalogue.names[number]):
            if record is not None and record[t.TIME] >= senses.memory.looked:
                return []
            other._describe(row, 0)
        elif record is not None and record[t.STAMP] == row[t.STAMP]:
            return []
        return self._tell(agent, senses.learn(row[None].copy(), self._time, stage.catalogue))

    def _tell(self, agent: Agent, changes: list[Change]) -> list[Event]:
        names = self._stage.catalogue.names
        return [Event(kind, names[number], None, agent._name, self._time) for number, kind in changes]  # type: ignore[arg-type]


def _next_beat(now: float, rate: float) -> float:
    return (math.floor((now + _INSTANT) * rate) + 1) / rate
