"""One character."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from graph_core.api import slots
from graph_core.api.cast import LONGEST_STEP, SHORTEST_STEP, Cast, Snapshot, StateInfo
from graph_core.api.graph import Graph
from graph_core.motion.arrays import Floats
from graph_core.motion.clip import Clip
from graph_core.runtime import readings, records
from graph_core.runtime.controls import LARGEST, RATE
from graph_core.runtime.props import Prop, props
from graph_core.runtime.simulation import Event

_FLOAT, _VECTOR = records.VariableKind.FLOAT, records.VariableKind.VECTOR
_NUMBERS = float, int
_HEADING = records.Body.word("heading")


def _plain_vector(value: Any) -> list[float] | None:
    """Three finite numbers, if that is plainly what it is."""
    axes = value.tolist() if type(value) is np.ndarray else value
    if type(axes) not in (list, tuple) or len(axes) != 3:
        return None
    return axes if all(isinstance(each, _NUMBERS) and -LARGEST < each < LARGEST for each in axes) else None


class Character(Cast):
    """A graph, running. It starts at the origin with heading 0, posed at time 0.

    An array that it returns is never changed by a later call. Those of joints are read-only.
    """

    def __init__(self, graph: Graph, seed: int = 0) -> None:
        super().__init__(graph, 1, seed, 1)

    def step(self, dt: float) -> list[Event]:
        """Move on by `dt` seconds, and return what happened, in order. `step(0)` only poses."""
        simulation = self._simulation
        heard = self._controls.bindings or self._listeners
        if not heard and type(dt) is float and SHORTEST_STEP <= dt <= LONGEST_STEP:
            return simulation.step(dt, simulation.everyone)
        return self._step(dt, simulation.everyone)

    def get(self, name: str) -> Any:
        """A float, a bool, or a vector's (3,) array."""
        variable = self._simulation.program.variables.get(name) if type(name) is str else None
        if variable and variable.kind is _FLOAT and not self._controls.bindings:
            return self._simulation.rows.item(0, variable.state)
        value = self._controls.get(self._simulation, name, self._simulation.everyone)[0]
        return value if value.ndim else value.item()

    def set(self, name: str, value: Any) -> None:
        """Jump to a value, within the variable's limits. The pose shows it after the next step."""
        simulation = self._simulation
        variable = simulation.program.variables.get(name) if type(name) is str else None
        # A game sets plain floats on every frame, and arrays would cost it several times what the step does.
        if variable is None or self._controls.bindings:
            return self._set(name, value, simulation.everyone)
        if variable.kind is _FLOAT and isinstance(value, _NUMBERS) and -LARGEST < value < LARGEST:
            simulation.rows[0, variable.state] = min(max(value, variable.low[0]), variable.high[0])
        elif variable.kind is _VECTOR and (axes := _plain_vector(value)):
            held = map(min, map(max, axes, variable.low), variable.high)
            simulation.rows[0, variable.state : variable.state + 3] = tuple(held)
        else:
            return self._set(name, value, simulation.everyone)
        simulation.rows[0, variable.state + RATE] = 0.0
        if self._listeners:
            self._tell("set", simulation.everyone, name, value)

    def go_to(self, name: str, value: Any, rate: float | None = None) -> None:
        """Glide to a value at `rate` units a second, or at the variable's own rate. Sends `arrived` at the end."""
        self._go_to(name, value, rate, self._simulation.everyone)

    def bind(self, name: str, owner: Any, attribute: str) -> None:
        """Make a variable follow an attribute of `owner`, or a key if that is a dict. `set` and `go_to` write to it."""
        self._bind(name, owner, attribute, self._simulation.everyone)

    def unbind(self, name: str) -> None:
        self._controls.unbind(self._simulation, name, self._simulation.everyone)

    def play(self, state: str) -> None:
        """Travel to a state by the fewest transitions, whatever their conditions. `machine/state` where ambiguous."""
        self._play(state, self._simulation.everyone)

    def state(self, machine: str | None = None) -> StateInfo:
        """The current state of a machine; by default, of the outermost."""
        return StateInfo(*(values[0].item() for values in self._state(machine, self._simulation.everyone)))

    def play_clip(
        self,
        clip: Clip,
        slot: str | None = None,
        *,
        start: float = 0.0,
        end: float | None = None,
        loop: bool = False,
        speed: float = 1.0,
        fade: float | None = None,
    ) -> None:
        """Play any clip through a `slot` node, which need not be named if it is the only one."""
        self._play_clip(slots.request(clip, start, end, loop, speed, fade), slot, self._simulation.everyone)

    def stop_clip(self, slot: str | None = None) -> None:
        self._stop_clip(slot, self._simulation.everyone)

    def override(
        self,
        rotations: Mapping[str, Any] | None = None,
        translations: Mapping[str, Any] | None = None,
        curves: Mapping[str, Any] | None = None,
        *,
        weight: Any = 1.0,
    ) -> None:
        """Hand the graph's `override` nodes local values by joint or role, and curves, in place of the last ones.

        They hold until the next call; one with nothing lets go. `weight` is one for all, or a dict by the same names.
        """
        self._override(rotations, translations, curves, weight, self._simulation.everyone)

    def place(self, position: Any = None, heading: float | None = None) -> None:
        """Move there at once. No velocity comes of it, and what is left out stays as it is.

        A character that has a `ground` is put on it, unless `apply_root_motion` is off.
        """
        self._place(position, heading, self._simulation.everyone)

    def reset(self) -> None:
        """Go back to how it was made. Bindings stay."""
        self._reset(self._simulation.everyone)

    def snapshot(self) -> Snapshot:
        return self._snapshot(self._simulation.everyone)

    def restore(self, snapshot: Snapshot) -> None:
        self._restore(snapshot, self._simulation.everyone)

    @property
    def positions(self) -> Floats:
        """(J, 3) metres, world space."""
        return self._simulation.positions()[0]

    @property
    def rotations(self) -> Floats:
        """(J, 4) quaternions x, y, z, w, world space."""
        return self._simulation.read("turn_joints", 4)[0]

    @property
    def local_translations(self) -> Floats:
        """(J, 3) metres, from each joint's parent; a root's is from the character."""
        return self._simulation.local(records.TRANSLATION, 3)[0]

    @property
    def local_rotations(self) -> Floats:
        return self._simulation.local(records.ROTATION, 4)[0]

    @property
    def local_scales(self) -> Floats:
        return self._simulation.local(records.SCALE, 3)[0]

    @property
    def skinning_matrices(self) -> Floats:
        """(J, 4, 4) from the space of `meshes` to the world, acting on column vectors."""
        return readings.skinning_matrices(self._simulation)[0]

    @property
    def curves(self) -> dict[str, float]:
        return {name: float(values[0]) for name, values in readings.curves(self._simulation).items()}

    @property
    def weights(self) -> dict[str, float]:
        """Each clip's share of the pose, by node id, taking no account of masks. Silent clips are left out."""
        return {name: float(values[0]) for name, values in readings.weights(self._simulation).items()}

    @property
    def props(self) -> dict[str, Prop]:
        """What each `socket` node carries, by node id: its `position`, `rotation`, `matrix`, `held` and `meshes`."""
        return {
            node: Prop(prop.position[0], prop.rotation[0], bool(prop.held[0]), prop.meshes)
            for node, prop in props(self._simulation).items()
        }

    @property
    def position(self) -> Floats:
        """(3,) metres, world space."""
        return readings.places(self._simulation)[0]

    @property
    def heading(self) -> float:
        """Degrees from +Z toward +X, in (-180, 180]."""
        degrees = math.degrees(self._simulation.rows.item(0, _HEADING))
        return degrees if -180 < degrees <= 180 else float(readings.headings(self._simulation)[0])

    @property
    def velocity(self) -> Floats:
        """(3,) m/s, world space: root motion over the last tick."""
        return readings.velocities(self._simulation)[0]

    @property
    def root_delta(self) -> readings.RootDelta:
        """The last step's `travel` and `turn`, in the character's own frame."""
        travel, turn = readings.root_deltas(self._simulation)
        return readings.RootDelta(travel[0], float(turn[0]))

    @property
    def apply_root_motion(self) -> bool:
        """False leaves `position` and `heading` to the program, which can read `root_delta`."""
        return not self._simulation.bodies["anchored"][0]

    @apply_root_motion.setter
    def apply_root_motion(self, value: bool) -> None:
        self._anchor(not value)
