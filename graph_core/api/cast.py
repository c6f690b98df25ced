"""What `Character` and `Crowd` have in common: one simulation, and the verbs that work on any of its rows."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from graph_core.api import slots
from graph_core.api.graph import Graph
from graph_core.compiler.compilation import Compilation
from graph_core.compiler.handed import Handed
from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Mesh
from graph_core.motion.ground import Ground
from graph_core.motion.retarget.rig import joint_roles
from graph_core.motion.skeleton import Skeleton
from graph_core.runtime import live, readings, records, routes
from graph_core.runtime.carrying import carry
from graph_core.runtime.controls import Controls, numbers
from graph_core.runtime.program import column
from graph_core.runtime.simulation import Event, Simulation
from graph_core.runtime.surroundings import Surroundings

LONGEST_STEP = 86_400.0  # seconds
SHORTEST_STEP = 1e-12  # anything less only poses
# A `place` within these counts as motion, as when a game moves the character itself: feet stay locked and tails swing.
_NUDGE, _NUDGE_TURN = 0.5, 45.0  # metres, degrees
_PLACE = slice(records.Body.word("x"), records.Body.word("z") + 1)


class StateInfo(NamedTuple):
    """Where a state machine is. For a crowd, each field is an (N,) array."""

    name: Any
    progress: Any  # through its heaviest clip, 0 to 1
    time_left: Any  # seconds until that clip ends or loops
    transition: Any  # how far the fade or the transition clip into it has come; 1 once it is over


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """All the state of a character or crowd, for `restore`. It has no public parts."""

    _compilation: Compilation
    _lineage: uuid.UUID
    _rows: Floats
    _poses: Floats


# Told of each verb once it has succeeded: its name, the rows that it was for, and its arguments.
Listener = Callable[[str, Indices, tuple[Any, ...]], None]


class Cast:
    _forgiving = False
    _listeners: tuple[Listener, ...] = ()

    def __init__(self, graph: Graph, count: int, seed: int, threads: int) -> None:
        self._compilation = self._compile(_a_graph(graph))
        self._seed = whole_number("seed", seed, -(2**62), 2**62)
        self._controls = Controls()
        self._lineage = uuid.uuid4()  # lets it restore a snapshot from before a change of graph
        self._simulation = Simulation.unposed(
            self._compilation.program, count, threads, Surroundings(None, self._forgiving)
        )
        self._reset(self._simulation.everyone)

    def __getstate__(self) -> dict[str, Any]:
        """A copy is not being recorded."""
        return {**self.__dict__, "_listeners": ()}

    @property
    def joints(self) -> list[str]:
        """Parents come before their children."""
        return list(self._skeleton.joints)

    @property
    def parents(self) -> Indices:
        """(J,) each joint's parent, or -1 for a root."""
        return self._skeleton.parents

    @property
    def roles(self) -> dict[str, str]:
        """The joint that plays each part of a humanoid, such as "left_hand". A part that it lacks is left out."""
        return joint_roles(self._simulation.program.character)

    @property
    def meshes(self) -> tuple[Mesh, ...]:
        return self._simulation.program.character.meshes

    @property
    def ground(self) -> Ground | None:
        """A `HeightField`, or any function from (n, 2) points (x, z) to their (n,) heights. None for level ground.

        Root motion keeps the character on it, and foot IK plants the feet on it.
        """
        return self._simulation.surroundings.ground

    @ground.setter
    def ground(self, ground: Ground | None) -> None:
        if ground is not None and not callable(ground):
            raise KinetreeError(f"the ground is a HeightField, a function or None, not {ground!r:.80}")
        old = self._simulation
        new = Simulation(
            old.program, old.rows.copy(), old.poses.copy(), old.threads, replace(old.surroundings, ground=ground)
        )
        bodies, heights = new.bodies, new.surroundings.heights(readings.places(new)[:, ::2])
        if ground is not None or old.surroundings.ground is not None:
            above = bodies["y"] - bodies["floor"] if old.surroundings.ground is not None else 0
            rises = np.where(bodies["anchored"], 0, heights + above - bodies["y"])
            bodies["y"], bodies["floor"] = bodies["y"] + rises, heights
            bodies["jumps"] += np.abs(rises) > _NUDGE
        _repose(new, new.everyone)
        self._simulation = new
        self._tell("ground", new.everyone, ground)

    def use(self, graph: Graph) -> None:
        """Swap the graph without a restart. Variables, clocks and states carry over by name."""
        self._adopt(self._compile(_a_graph(graph)))

    @staticmethod
    def _compile(graph: Graph) -> Compilation:
        return graph._runnable()

    @property
    def _skeleton(self) -> Skeleton:
        return self._simulation.program.character.skeleton

    def _adopt(self, compilation: Compilation) -> None:
        old = self._simulation
        rows, poses = carry(old.program, old.rows, compilation.program)
        new = Simulation(compilation.program, rows, poses, old.threads, replace(old.surroundings, faults={}))
        _repose(new, new.everyone)
        self._compilation, self._simulation = compilation, new
        self._controls.forget_missing(compilation.program)
        self._tell("use", new.everyone, compilation)

    def _tell(self, verb: str, chosen: Indices, *arguments: Any) -> None:
        for listener in self._listeners:
            listener(verb, chosen, arguments)

    def _set(self, name: str, value: Any, chosen: Indices) -> None:
        self._controls.set(self._simulation, name, value, chosen)
        self._tell("set", chosen, name, value)

    def _go_to(self, name: str, value: Any, rate: Any, chosen: Indices) -> None:
        self._controls.go_to(self._simulation, name, value, rate, chosen)
        self._tell("go_to", chosen, name, value, rate)

    def _bind(self, name: str, owner: Any, attribute: str, chosen: Indices) -> None:
        self._controls.bind(self._simulation, name, owner, attribute, chosen)
        self._tell("bind", chosen, name)

    def _anchor(self, anchored: Any) -> None:
        self._simulation.bodies["anchored"] = anchored
        self._tell("anchor", self._simulation.everyone)

    def _step(self, dt: float, chosen: Indices) -> list[Event]:
        if type(dt) is not float or not SHORTEST_STEP <= dt <= LONGEST_STEP:
            if not isinstance(dt, Real) or isinstance(dt, bool) or not 0 <= dt <= LONGEST_STEP:
                raise KinetreeError(f"a step lasts from 0 to {LONGEST_STEP:.0f} seconds, not {dt!r:.80}")
            dt = float(dt) if dt >= SHORTEST_STEP else 0.0
        if not (self._controls.bindings or self._listeners):
            return self._simulation.step(dt, chosen)
        pulled = self._controls.pull(self._simulation)
        if pulled:
            self._tell("bound", self._simulation.everyone, pulled)
        events = self._simulation.step(dt, chosen)
        self._tell("step", chosen, dt, events)
        self._controls.push(self._simulation, pulled)
        return events

    def _reset(self, chosen: Indices) -> None:
        simulation = self._simulation
        anchored = simulation.bodies["anchored"][chosen]
        simulation.rows[chosen], simulation.poses[chosen] = simulation.program.first_row, 0
        simulation.bodies["seed"][chosen], simulation.bodies["anchored"][chosen] = self._seed + chosen, anchored
        simulation.step(0.0, chosen)
        if simulation.program.followers and simulation.program.machines:
            # A spring starts from what it follows, which may be a state that has only now been chosen.
            for memory in simulation.program.followers:
                column(simulation.rows, memory, records.Memory)["started"][chosen] = 0
            simulation.step(0.0, chosen)
        self._tell("reset", chosen)

    def _place(self, position: Any, heading: Any, chosen: Indices) -> None:
        places = None if position is None else numbers("a position", position, len(chosen), 3)
        headings = None if heading is None else numbers("a heading", heading, len(chosen))[:, 0]
        bodies, surroundings = self._simulation.bodies, self._simulation.surroundings
        far = np.zeros(len(chosen), bool)
        if places is not None:
            if surroundings.ground is not None:
                floors = bodies["floor"][chosen] = surroundings.heights(np.array(places[:, ::2]))
                heights = np.where(bodies["anchored"][chosen], places[:, 1], floors)
                places = np.column_stack([places[:, 0], heights, places[:, 2]])
            far |= np.linalg.norm(places - self._simulation.rows[chosen, _PLACE], axis=1) > _NUDGE
            self._simulation.rows[chosen, _PLACE] = places
        if headings is not None:
            far |= np.abs(readings.half_turn(headings - np.degrees(bodies["heading"][chosen]))) > _NUDGE_TURN
            bodies["heading"][chosen] = np.radians(readings.half_turn(headings))
        bodies["jumps"][chosen] += far
        self._simulation.readings = {}
        if self._listeners:
            self._tell("place", chosen, position, heading)

    def _snapshot(self, chosen: Indices) -> Snapshot:
        return Snapshot(self._compilation, self._lineage, self._simulation.rows[chosen], self._simulation.poses[chosen])

    def _restore(self, snapshot: Snapshot, chosen: Indices) -> None:
        if not isinstance(snapshot, Snapshot):
            raise KinetreeError(f"restore takes what snapshot returned, not {snapshot!r:.80}")
        saved, mine = snapshot._compilation, self._compilation
        same_graph = saved is mine or (
            saved.document.data == mine.document.data
            and saved.program.character.skeleton.joints == mine.program.character.skeleton.joints
        )
        if not same_graph and snapshot._lineage != self._lineage:
            raise KinetreeError("this snapshot is of a character with another graph")
        if len(snapshot._rows) not in (1, len(chosen)):
            raise KinetreeError(f"this snapshot is of {len(snapshot._rows)} characters, not {len(chosen)}")
        if same_graph and saved is not mine and len(chosen) == len(self._simulation.rows):
            self._adopt(saved)
        simulation, rows, poses = self._simulation, snapshot._rows, snapshot._poses
        anchored = simulation.bodies["anchored"][chosen]
        if saved is not self._compilation:
            rows, poses = carry(saved.program, rows, simulation.program)
        simulation.rows[chosen], simulation.poses[chosen], simulation.readings = rows, poses, {}
        simulation.bodies["anchored"][chosen] = anchored
        if saved is not self._compilation:
            _repose(simulation, chosen)
        self._tell("restore", chosen)

    def _play(self, names: Any, chosen: Indices) -> None:
        program = self._simulation.program
        if isinstance(names, str) or not isinstance(names, Sequence | np.ndarray):
            goals = [(*routes.find_state(program, names), chosen)]
        elif len(names) == len(chosen):
            each = np.array([str(name) for name in names])
            goals = [(*routes.find_state(program, str(name)), chosen[each == name]) for name in np.unique(each)]
        else:
            raise KinetreeError(f"play takes one state or {len(chosen)}, not {len(names)}")
        routes.play(self._simulation, goals)
        for machine, state, rows in goals:
            self._tell("play", rows, f"{machine.node}/{machine.states[state]}")

    def _state(self, node: str | None, chosen: Indices) -> StateInfo:
        machine = routes.find_machine(self._simulation.program, node)
        state = column(self._simulation.rows, machine.state, records.MachineState)[chosen]
        return StateInfo(
            np.array(machine.states)[state["state"]], state["progress"], state["time_left"], state["transition"]
        )

    def _override(self, rotations: Any, translations: Any, curves: Any, weight: Any, chosen: Indices) -> None:
        self._hand_live(
            live.checked(self._simulation.program, len(chosen), rotations, translations, curves, weight), chosen
        )

    def _hand_live(self, frame: live.Frame, chosen: Indices) -> None:
        live.write(self._simulation, frame, chosen)
        self._tell("override", chosen, frame)

    def _play_clip(self, wanted: Handed, slot: str | None, chosen: Indices) -> None:
        slot = slots.find_slot(self._compilation, slot)
        compilation, state = slots.hand_over(self._compilation, self._simulation, slot, wanted)
        if compilation is not self._compilation:
            self._adopt(compilation)
        machine = compilation.program.machines[slot]
        routes.play(self._simulation, [(machine, machine.states.index(state), chosen)])
        self._tell("play_clip", chosen, slot, wanted)

    def _stop_clip(self, slot: str | None, chosen: Indices) -> None:
        machine = self._simulation.program.machines[slots.find_slot(self._compilation, slot)]
        routes.play(self._simulation, [(machine, 0, chosen)])
        self._tell("stop_clip", chosen, machine.node)


def _repose(simulation: Simulation, chosen: Indices) -> None:
    """A step of no time that leaves the last step's root delta as it was."""
    bodies, moves = simulation.bodies, ["moved_x", "moved_y", "moved_z", "turned"]
    kept = [bodies[move][chosen] for move in moves]
    simulation.step(0.0, chosen)
    for move, values in zip(moves, kept, strict=True):
        bodies[move][chosen] = values


def whole_number(what: str, value: Any, low: int, high: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or not low <= int(value) <= high:
        raise KinetreeError(f"{what} must be a whole number from {low} to {high}, not {value!r:.80}")
    return int(value)


def _a_graph(graph: object) -> Graph:
    if not isinstance(graph, Graph):
        raise KinetreeError(f"expected a graph from load, not {graph!r:.80}")
    return graph
