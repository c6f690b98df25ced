"""What a program reads from a simulation, in the API's units, each with a first axis of N."""

from typing import Any, NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.runtime import records
from graph_core.runtime.simulation import Simulation


class RootDelta(NamedTuple):
    travel: Floats  # metres, in the frame that the character had before the step: (3,), or (N, 3) for a crowd
    turn: Any  # degrees


def places(simulation: Simulation) -> Floats:
    return _vectors(simulation, "")


def skinning_matrices(simulation: Simulation) -> Floats:
    world = simulation.read("frame_joints", 16).reshape(len(simulation.rows), -1, 4, 4)
    joints, inverse_binds = simulation.program.skin
    return world[:, joints] @ inverse_binds


def curves(simulation: Simulation) -> dict[str, Floats]:
    program = simulation.program
    values = simulation.poses[:, program.plan.blocks * records.BLOCK :]
    return {name: values[:, index].astype(float) for index, name in enumerate(program.curves)}


def weights(simulation: Simulation) -> dict[str, Floats]:
    clocks = list(simulation.program.clocks.values())
    starts = np.array([clock.state for clock in clocks], int)
    shares = simulation.rows[:, starts + records.Clock.word("share")]
    current = (
        simulation.rows[:, starts + records.Clock.word("posed")].view(np.int64) == simulation.bodies["posed"][:, None]
    )
    shares = np.where(current & (shares >= records.FAINTEST - 1e-9), shares, 0)
    weights: dict[str, Floats] = {}
    for index in np.flatnonzero(shares.any(axis=0)).tolist():
        weights[clocks[index].node] = weights.get(clocks[index].node, 0) + shares[:, index]
    return weights


def _vectors(simulation: Simulation, prefix: str) -> Floats:
    first = records.Body.word(prefix + "x")
    return simulation.rows[:, first : first + 3].copy()


def headings(simulation: Simulation) -> Floats:
    return half_turn(np.degrees(simulation.bodies["heading"]))


def velocities(simulation: Simulation) -> Floats:
    velocity, heading = _vectors(simulation, "velocity_"), simulation.bodies["heading"]
    ground = (velocity[:, 2] + 1j * velocity[:, 0]) * np.exp(1j * heading)
    velocity[:, 0], velocity[:, 2] = ground.imag, ground.real
    return velocity


def root_deltas(simulation: Simulation) -> RootDelta:
    return RootDelta(_vectors(simulation, "moved_"), np.degrees(simulation.bodies["turned"]))


def half_turn(degrees: Floats) -> Floats:
    """Into (-180, 180], leaving untouched what is there already."""
    return np.where((degrees > -180) & (degrees <= 180), degrees, 180 - (180 - degrees) % 360 % 360)
