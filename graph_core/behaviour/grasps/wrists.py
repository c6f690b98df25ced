"""Where a character's wrist is, how it is told to go elsewhere, and whether it can."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from graph_core.behaviour.grasps.hand import hand_of
from graph_core.errors import KinetreeError
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.runtime import readings
from graph_core.runtime.controls import Controls
from graph_core.runtime.simulation import Simulation

if TYPE_CHECKING:
    from graph_core.api.character import Character

Stand = tuple[ArrayLike, float]  # a position (x, y, z) and a heading


def degrees_of(rotation: Floats) -> list[float]:
    """Pitch, heading and roll, as nodes take a rotation."""
    matrix = quaternions.matrices(np.asarray(rotation, float))
    pitch = np.arctan2(-matrix[1, 2], np.hypot(matrix[0, 2], matrix[2, 2]))
    heading = np.arctan2(matrix[0, 2], matrix[2, 2])
    # The roll is whatever is left, so that it makes up for a heading that is lost when it points straight down.
    left = np.array([np.cos(heading), 0, -np.sin(heading)])
    roll = np.arctan2(-left @ matrix[:, 1], left @ matrix[:, 0])
    return np.degrees([pitch, heading, roll]).tolist()


def hand_frame(character: "Character", side: str) -> tuple[Floats, Floats]:
    """The wrist's position and the hand frame's rotation, in world space."""
    hand = hand_of(character._simulation.program.character, side)
    return character.positions[hand.wrist], quaternions.multiply(character.rotations[hand.wrist], hand.axes)


def wrist_variables(side: str, wrist: ArrayLike, rotation: Floats) -> dict[str, Any]:
    """Those of the reach stage that put the hand frame there."""
    return {f"{side}_reach_target": np.asarray(wrist, float).tolist(), f"{side}_wrist_rotation": degrees_of(rotation)}


def shortfall(
    character: "Character", side: str, wrist: ArrayLike, rotation: Floats | None = None, stand: Stand | None = None
) -> float:
    """Metres by which the wrist would miss that goal, from the character's present posture and with its feet still.

    Its own reach stage is tried on a copy, with the other arm at rest.
    """
    real = character._simulation
    copy = Simulation(real.program, real.rows.copy(), real.poses.copy(), 1, real.surroundings)
    names = {name.rpartition("/")[2]: name for name in reversed(list(real.program.variables))}
    if f"{side}_reach_miss" not in real.program.curves or not {f"{side}_reach", f"{side}_reach_target"} <= names.keys():
        raise KinetreeError(f"{real.program.name} has no reach stage for a {side} arm")
    if stand is not None:
        copy.bodies["x"], copy.bodies["y"], copy.bodies["z"] = np.asarray(stand[0], float)
        copy.bodies["heading"] = np.radians(stand[1])
    copy.bodies["velocity_x"] = copy.bodies["velocity_z"] = 0
    values: dict[str, Any] = {"left_reach": 0, "right_reach": 0, f"{side}_reach": 1, f"{side}_point": 0}
    values |= wrist_variables(side, wrist, quaternions.IDENTITY if rotation is None else rotation)
    values[f"{side}_wrist_turned"] = rotation is not None
    for name in values.keys() & names.keys():
        Controls().set(copy, names[name], values[name], copy.everyone)
    copy.step(0.0, copy.everyone)
    return float(readings.curves(copy)[f"{side}_reach_miss"][0])
