"""Playing some samples of a dataset as a crowd, and writing them with their labels as the bytes of an NPZ file."""

import io
from typing import Any, NamedTuple

import numpy as np

from graph_core.api.crowd import Crowd
from graph_core.api.graph import Graph
from graph_core.datasets.recipes import Recipe
from graph_core.document.document import Json
from graph_core.jobs.orders import perform
from graph_core.motion.contacts import find_contacts
from graph_core.motion.prepared import PreparedClip
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.skeleton import Transforms
from graph_core.motion.soles import stance_of
from graph_core.runtime.program import Program, column
from graph_core.runtime.records import MachineState, VariableKind
from graph_core.runtime.simulation import Event

_SHARD_BYTES = 32 << 20  # that the samples of a shard take while they are made
_MOST_SAMPLES = 256  # in a shard
_FLOATS_A_JOINT = 11


class Shard(NamedTuple):
    recipe: Json
    seed: int
    first: int  # the number of its first sample
    size: int


def sample_bytes(recipe: Recipe, program: Program) -> int:
    legs = len(_leg_joints(program))
    return 4 * _FLOATS_A_JOINT * (recipe.frames * program.plan.joints + (recipe.ticks + 1) * (legs + 1))


def samples_a_shard(recipe: Recipe, program: Program) -> int:
    return min(max(_SHARD_BYTES // sample_bytes(recipe, program), 1), _MOST_SAMPLES)


def labels(program: Program) -> Json:
    """What the columns of a shard's arrays stand for."""
    skeleton = program.character.skeleton
    return {
        "joints": list(skeleton.joints),
        "parents": skeleton.parents.tolist(),
        "feet": [sole.name for sole in stance_of(rig_of(program.character)).soles],
        "variables": [
            f"{name}.{axis}" if len(variable.low) > 1 else name
            for name, variable in sorted(program.variables.items())
            for axis in "xyz"[: len(variable.low)]
        ],
        "machines": [{"node": node, "states": list(each.states)} for node, each in sorted(program.machines.items())],
    }


def bake_shard(graph: Graph, shard: Shard) -> bytes:
    crowd = Crowd(graph, shard.size)
    simulation, program = crowd._simulation, crowd._simulation.program
    recipe, samples = Recipe(shard.recipe, "", program), range(shard.first, shard.first + shard.size)
    runs = [recipe.draw(shard.seed, sample) for sample in samples]
    words = [each.state + axis for _, each in sorted(program.variables.items()) for axis in range(len(each.low))]
    machines = [column(simulation.rows, each.state, MachineState) for _, each in sorted(program.machines.items())]
    feet, arrays = _Feet(program, shard.size, recipe), dict[str, Any]()
    events: list[Event] = []
    for tick, happened in enumerate(perform(crowd, runs, recipe.ticks, recipe.dt)):
        events += happened
        feet.note(tick, crowd)
        frame, between = divmod(tick, recipe.stride)
        if between:
            continue
        states = np.array([np.where(each["started"], each["state"], -1) for each in machines], np.int16)
        for name, values in {
            "positions": crowd.positions,
            "rotations": crowd.rotations,
            "local_rotations": crowd.local_rotations,
            "root_positions": crowd.position,
            "root_headings": crowd.heading,
            "root_velocities": crowd.velocity,
            "variables": simulation.rows[:, words],
            "states": states.reshape(-1, shard.size).T,
        }.items():
            if name not in arrays:
                kind = np.float32 if values.dtype.kind == "f" else values.dtype
                arrays[name] = np.empty((shard.size, recipe.frames, *values.shape[1:]), kind)
            arrays[name][:, frame] = values

    # A trigger is true only inside a tick, where no frame sees it.
    triggers = {name for name, variable in program.variables.items() if variable.kind is VariableKind.TRIGGER}
    for row, run in enumerate(runs):
        pulled = [(0, name) for name in sorted(triggers) if run.setting.get(name)]
        pulled += [(each.tick, each.name) for each in run.orders if each.verb == "set" and each.value is True]
        events += [Event("trigger", name, None, row, tick * recipe.dt) for tick, name in pulled if name in triggers]
    events.sort(key=lambda event: (event.character, round(event.time, 9)))
    arrays |= {
        "samples": np.array(samples, np.int64),
        "times": np.arange(recipe.frames) / recipe.fps,
        "contacts": feet.contacts()[:, :: recipe.stride],
        "event_samples": np.array([shard.first + event.character for event in events], np.int64),
        "event_times": np.array([event.time for event in events], float),
        "event_kinds": np.array([event.kind for event in events], str),
        "event_names": np.array([event.name for event in events], str),
        "event_nodes": np.array([event.node or "" for event in events], str),
    }
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def _leg_joints(program: Program) -> list[int]:
    ankles = [sole.leg.ankle for sole in stance_of(rig_of(program.character)).soles]
    return list(program.character.skeleton.branches_to(ankles)[1]) if ankles else []


class _Feet:
    """Contacts are found in the finished motion, so that they hold for blends and IK as they do for a clip."""

    def __init__(self, program: Program, count: int, recipe: Recipe) -> None:
        self._character, self._joints, self._dt = program.character, _leg_joints(program), recipe.dt
        shape = count, recipe.ticks + 1
        self._tracks = [np.empty((*shape, len(self._joints), width), np.float32) for width in (3, 4, 3)]
        self._path = np.empty((*shape, 4))

    def note(self, tick: int, crowd: Crowd) -> None:
        poses = crowd.local_translations, crowd.local_rotations, crowd.local_scales
        for track, values in zip(self._tracks, poses, strict=True):
            track[:, tick] = values[:, self._joints]
        self._path[:, tick] = np.column_stack([crowd.position, np.radians(crowd.heading)])

    def contacts(self) -> np.ndarray:
        """(N, ticks + 1, feet) whether each is down."""
        skeleton, stance = self._character.skeleton, stance_of(rig_of(self._character))
        count, length = self._path.shape[:2]
        down = np.empty((count, length, len(stance.soles)), bool)
        frames = np.arange(max(length, 2)) % length  # a single pose is held
        whole = Transforms(*(np.zeros((len(frames), len(skeleton.joints), width), np.float32) for width in (3, 4, 3)))
        for row in range(count if stance.soles else 0):
            for track, legs in zip(whole, self._tracks, strict=True):
                track[:, self._joints] = legs[row, frames]
            x, y, z, heading = self._path[row, frames].T
            ground = ((z - z[0]) + 1j * (x - x[0])) * np.exp(-1j * heading[0])
            path = np.column_stack([ground.imag, y - y[0], ground.real, np.unwrap(heading - heading[0])])
            found = find_contacts(PreparedClip((len(frames) - 1) * self._dt, whole, path, {}), skeleton, stance)
            down[row] = np.column_stack([each.down[:length] for each in found.values()])
        return down
