"""A character in a world."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from graph_core.api.cast import Snapshot
from graph_core.api.graph import Graph
from graph_core.api.preview import Preview
from graph_core.behaviour import scripts
from graph_core.behaviour.bml.realizer import Realizer
from graph_core.behaviour.bml.schedules import Schedule
from graph_core.behaviour.performing import Hands
from graph_core.behaviour.performing.orders import Order
from graph_core.behaviour.speech import Speaking
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.percepts import questions_of
from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats
from graph_core.runtime import records
from graph_core.runtime.simulation import Event
from graph_core.world import vague
from graph_core.world.acting import Acting
from graph_core.world.answers import Moment
from graph_core.world.arguments import ground_point, place_of
from graph_core.world.mind import Mind, Notice
from graph_core.world.navigation.follower import Pose
from graph_core.world.navigation.limits import Gaits, Limits
from graph_core.world.scene.conduct import CANNOT_STEER, EVERYTHING, can_steer
from graph_core.world.scene.setup import Part
from graph_core.world.sight import things as t
from graph_core.world.sight.camera import Camera, head_of
from graph_core.world.sight.forms import body_form
from graph_core.world.stage import Stage
from graph_core.world.verbs import HandVerbs
from graph_core.world.views import Memory, Vision

if TYPE_CHECKING:
    from graph_core.world.world import World

_X, _Y, _Z, _HEADING = map(records.Body.word, ("x", "y", "z", "heading"))
_WIDTH, _DEPTH = 0.2, 0.14  # of a remembered body, as shares of its standing height
_FLESH = 0.2  # how far its skin may lie beyond its joints, likewise


@dataclass(frozen=True, eq=False, repr=False)
class AgentSnapshot:
    """All the state of a character in a world, for `restore`. It has no public parts."""

    _body: Snapshot
    _mind: Mind
    _born: float
    _anchored: bool
    _catalogue: t.Catalogue


class Agent(Preview, HandVerbs):
    """A `Character` that sees, remembers and walks. The world's `step` moves it."""

    def __init__(self, world: "World", name: str, part: Part, seed: int) -> None:
        self._world, self._name = world, name
        self._untold: list[str] = []  # names and tags that it is yet to be told of
        self._held = False  # whether its errands wait, and leave `speed` and `turn` to the program
        self._height = part.entry.height
        self._acting = Acting(self)
        super().__init__(part.graph, seed)
        self._begin(part)

    @property
    def name(self) -> str:
        return self._name

    @property
    def id(self) -> int:
        """What its pixels hold in another's image."""
        return self._mind.id

    @property
    def vision(self) -> Vision:
        return Vision(self)

    @property
    def memory(self) -> Memory:
        return Memory(self)

    def membership(self, place: str, points: Any) -> Floats:
        """(n,) at ground points (x, z), from its memory; 0 for what it doesn't remember."""
        phrase = place_of(place, self._stage)
        return vague.membership(phrase, points, self._mind.knowledge(self._stage), self._me())

    def walk_to(self, goal: Any) -> None:
        """Find a way to [x, y, z] or [x, z] from memory. The world then sends `arrived`, or warns `unreachable`."""
        point = ground_point("a goal", goal)
        if self._limits is None:
            raise KinetreeError(f'character "{self._name}": {CANNOT_STEER}')
        self._head_for(point)

    def stop(self) -> None:
        """Give up the goal, and come to rest unless waypoints or rules move it."""
        self._head_for(None)

    def perform(self, script: str | bytes | Path, walk: bool = True) -> None:
        """Start a BML block or an action script, from its text or its `Path`. `walk=False` keeps its feet in place.

        An invalid action script raises. Bad BML only sends warnings, with the world's next step.
        """
        self._perform(scripts.Script.of(script), bool(walk))

    def stop_performing(self) -> None:
        """Give up every block, script and order, playing or waiting."""
        for activity in self._acting.activities:
            activity.call_off(self._acting)
        self._tell("mind", self._simulation.everyone)

    @property
    def performing(self) -> bool:
        """Whether anything that it was asked to perform has yet to end."""
        return self._mind.agenda.busy

    @property
    def speaking(self) -> Speaking | None:
        """The `utterance` that it is in the middle of, and the world's time of its `start`."""
        realizer = self._mind.agenda.activities.get(Realizer)
        return realizer.speaking if isinstance(realizer, Realizer) else None

    def schedule(self, script: str | bytes | Path, walk: bool = True) -> Schedule:
        """The times and the warnings that a BML block would get if it were performed now. Nothing is played."""
        return scripts.schedule(self._acting, scripts.Script.of(script), bool(walk))

    def use(self, graph: Graph) -> None:
        if isinstance(graph, Graph):
            graph._runnable()
        super().use(graph)

    def reset(self) -> None:
        """Go back to how the scene starts it, with its memory emptied."""
        super().reset()
        self._begin(self._mind.part)
        self._world._inform()

    def snapshot(self) -> AgentSnapshot:  # type: ignore[override]
        anchored = not self.apply_root_motion
        return AgentSnapshot(super().snapshot(), self._mind.copy(), self._born, anchored, self._stage.catalogue)

    def restore(self, snapshot: AgentSnapshot) -> None:  # type: ignore[override]
        is_mine = isinstance(snapshot, AgentSnapshot) and snapshot._catalogue is self._stage.catalogue
        if not is_mine or snapshot._mind.name != self._name:
            raise KinetreeError(f'character "{self._name}": restore takes what its own snapshot returned')
        part = self._mind.part
        self._return_to(snapshot)
        self._take(part)

    def __repr__(self) -> str:
        return f"<character {self._name!r} at {self.position.round(3).tolist()}>"

    @property
    def _stage(self) -> Stage:
        return self._world._stage

    def _begin(self, part: Part) -> None:
        entry, now = part.entry, self._world._time
        self._born = now
        self._mind = Mind(self._name, self._stage.catalogue.ids[self._name], part, 0.0)
        self._fit()
        self.place(entry.position, entry.heading)
        if self._limits:
            # A graph's own default may be a walk.
            self.set("speed", 0.0)
            self.set("turn", 0.0)
        self._take(part, fresh=True)
        self.step(0)

    def _take(self, part: Part, fresh: bool = False) -> None:
        """Take up what differs in an edited entry, and carry on with the rest."""
        mind, entry, now = self._mind, part.entry, self._world._time
        before, was, mind.part = mind.part, mind.part.entry, part
        self._height = entry.height
        if part.compilation is not before.compilation:
            self._adopt(part.compilation)
        if self.ground is not self._stage.ground:
            self.ground = self._stage.ground
        if not fresh and entry is was and part.compilation is before.compilation:
            return
        if entry.position != was.position or entry.heading != was.heading:
            moved, turned = entry.position != was.position, entry.heading != was.heading
            self.place(entry.position if moved else None, entry.heading if turned else None)
        for name, value in part.conduct.variables.items():
            if (fresh or value != before.conduct.variables.get(name)) and name in self._compilation.program.variables:
                self.set(name, value)
        if (entry.vision, entry.forgetting) != (was.vision, was.forgetting):
            mind.senses.adjust(entry.vision, entry.forgetting)
            mind.senses.due = now
        mind.itinerary.pace, mind.due = entry.pace, now
        if fresh or entry.goal != was.goal:
            self._head_for(entry.goal and (entry.goal[0], entry.goal[2]))  # type: ignore[arg-type]
        if fresh or (part.conduct.waypoints, entry.loop) != (before.conduct.waypoints, was.loop):
            mind.itinerary.schedule(part.conduct.waypoints, entry.loop, self._born, now, self._pose()[:2])
            mind.navigator.stop()
        self._untold = [word for word in entry.knows if fresh or word not in was.knows]

    def _learn(self) -> None:
        """Remember what its entry newly says that it knows. Every character's row must be written."""
        rows, catalogue = self._stage.rows, self._stage.catalogue
        rows = rows[np.isin(rows[:, t.ROLE], (t.Role.OBJECT, t.Role.CHARACTER)) & (rows[:, t.ID] != self.id)]
        told = [catalogue.matching(word, rows) if word != EVERYTHING else np.arange(len(rows)) for word in self._untold]
        self._mind.senses.learn(rows[np.unique(np.concatenate(told))], self._world._time, catalogue)
        self._untold = []

    def _perform(self, script: scripts.Script, walk: bool) -> None:
        scripts.perform(self._acting, script, walk)
        self._tell("perform", self._simulation.everyone, script, walk)

    def _order(self, order: Order, walk: bool) -> None:
        self._acting.activity(Hands).order(self._acting, order, bool(walk))
        self._tell("mind", self._simulation.everyone)

    def _head_for(self, goal: tuple[float, float] | None) -> None:
        mind = self._mind
        # A program may give the same goal on every frame.
        if goal != mind.itinerary.goal:
            mind.itinerary.goal, mind.due = goal, self._world._time
        if mind.navigator.unreachable:
            mind.navigator.stop()

    def _compile(self, graph: Graph) -> Compilation:  # type: ignore[override]
        return graph._compilation().at_height(self._height).for_scene

    def _adopt(self, compilation: Compilation) -> None:
        super()._adopt(compilation.for_scene)
        self._fit()

    def _fit(self) -> None:
        """Read off what the world needs to know of its graph."""
        program = self._compilation.program
        self._head, self._form = head_of(program.character), body_form(program.character)
        self._questions = questions_of(program)
        self._acting.use(program)
        if self._mind.height != (height := round(self._head.height, 2)):
            self._mind.height = height
            self._mind.navigator.forget_map()
        self._gaits = Gaits(self._compilation) if can_steer(program.variables) else None

    @property
    def _limits(self) -> Limits | None:
        """None for a graph that can't be steered."""
        return self._gaits.limits(self._simulation.rows[0]) if self._gaits else None

    def _return_to(self, snapshot: AgentSnapshot) -> None:
        if snapshot._body._compilation is not self._compilation:
            self._adopt(snapshot._body._compilation)
        self._restore(snapshot._body, self._simulation.everyone)
        self._mind, self._born, self._untold = snapshot._mind.copy(), snapshot._born, []

    def _pose(self) -> Pose:
        row = self._simulation.rows[0]
        return Pose(row.item(_X), row.item(_Z), row.item(_HEADING))

    def _me(self) -> vague.Thing:
        return self._mind.me(self._pose(), self._simulation.rows.item(0, _Y))

    def _camera(self) -> Camera:
        """From its head as that is now."""
        place = self._simulation.rows[0, _X : _Z + 1]
        return self._mind.senses.camera_at(
            *self._head.pose(self.positions, self.rotations, place, self._pose().heading)
        )

    def _describe(self, row: Floats, first_matrix: int) -> None:
        """Write its row of the world's table."""
        entry, catalogue, height, joints = (
            self._mind.part.entry,
            self._stage.catalogue,
            self._head.height,
            self.positions,
        )
        place = self.position
        tall = max(joints[:, 1].max() - place[1] + 0.07 * height, 0.1 * height)
        row[t.ID : t.SIZE_Z + 1] = (
            self.id,
            t.Role.CHARACTER,
            *place,
            self.heading,
            _WIDTH * height,
            tall,
            _DEPTH * height,
        )
        place[1] += tall / 2
        row[t.RADIUS] = math.sqrt(np.square(joints - place).sum(axis=1).max()) + _FLESH * height
        row[t.FORM], row[t.SKIN] = catalogue.bank.number_of(self._form), first_matrix
        row[t.KIND] = catalogue.number_of(t.Kind(self._name, entry.tags, "character", entry.color))
        row[t.GROUND], row[t.NEAR], row[t.FAR], row[t.STAMP] = row[t.Y], entry.near, entry.far, catalogue.stamp()

    def _decide(self, now: float) -> list[Event]:
        self._take_over()
        base = self._simulation.rows.item(0, _Y)
        return self._act_on(self._mind.decide(self._stage, self._pose(), base, self._limits, now), now)

    def _moment(self) -> Moment:
        return Moment(self._mind, self._stage, self._pose(), self._simulation.rows.item(0, _Y), self._world._time)

    def _answer(self) -> None:
        """Write the inputs of its graph's perception nodes."""
        if self._questions:
            self._moment().write(self._questions, self._simulation.rows[0])

    def _drive(self, pose: Pose, now: float, dt: float) -> list[Event]:
        mind, follower = self._mind, self._mind.follower
        if self._held or self._gaits is None:
            return []
        if not (follower.driving or mind.navigator.errand or mind.facing is not None):
            return []
        self._take_over()
        notices = mind.drive(pose, self._gaits.limits(self._simulation.rows[0]), now, dt)
        if follower.driving:
            self.set("speed", follower.speed)
            self.set("turn", follower.turn)
        return self._act_on(notices, now) if notices else []

    def _hold(self, held: bool) -> None:
        """Stand still, though seeing and deciding as ever; or carry on."""
        self._held, self._mind.follower.driving = held, False
        self._tell("mind", self._simulation.everyone)
        if self._limits:
            self.set("speed", 0.0)
            self.set("turn", 0.0)

    def _take_over(self) -> None:
        """Start from the speed and turn that a program left."""
        follower = self._mind.follower
        if not follower.driving and self._gaits:
            follower.speed, follower.turn = self.get("speed"), self.get("turn")

    def _act_on(self, notices: list[Notice], now: float) -> list[Event]:
        variables, cued, self._mind.cued = self._compilation.program.variables, self._mind.cued, None
        for kind, name in notices:
            if kind == "trigger" and name in variables and variables[name].kind is records.VariableKind.TRIGGER:
                self.set(name, True)
        try:
            if cued:
                scripts.perform(self._acting, cued.script, walk=True, cued=True)
        except KinetreeError as error:
            self._acting.send("warning", "bad_script", str(error))
        return [Event(kind, name, None, self._name, now) for kind, name in notices]  # type: ignore[arg-type]
