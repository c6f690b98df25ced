"""Reading where sockets' props are."""

from typing import Any, NamedTuple

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Mesh
from graph_core.runtime import records
from graph_core.runtime.program import column
from graph_core.runtime.simulation import Simulation


class Prop(NamedTuple):
    """What a socket carries. For a crowd, all but `meshes` have a first axis of N."""

    position: Floats  # (3,) metres, world space
    rotation: Floats  # (4,)
    held: Any  # whether it is on the socket's own joint
    meshes: tuple[Mesh, ...]  # rigid, in the prop's own frame

    @property
    def matrix(self) -> Floats:
        """(4, 4) from the space of `meshes` to the world, acting on column vectors."""
        matrix = np.zeros((*self.position.shape[:-1], 4, 4))
        matrix[..., :3, :3], matrix[..., :3, 3] = quaternions.matrices(self.rotation), self.position
        matrix[..., 3, 3] = 1
        return matrix


class Carried(NamedTuple):
    """The `details` of a stage that has a prop."""

    meshes: tuple[Mesh, ...]
    # The first of its state: `held`, an `anchor` joint or NONE for the world, then a position and a rotation from that.
    record: type[records.InRow]


def props(simulation: Simulation) -> dict[str, Prop]:
    """A prop on a joint follows the finished pose, whatever has been done to that after its socket."""
    found = {}
    for stage in simulation.program.stages.values():
        if isinstance(stage.details, Carried):
            shown = column(simulation.rows, stage.state.start, stage.details.record)
            place = simulation.rows[:, stage.state.start + stage.details.record.word("x") :]
            position, rotation = place[:, :3].copy(), place[:, 3:7].copy()
            if len(rows := np.flatnonzero(shown["anchor"] != records.NONE)):
                joints = rows, shown["anchor"][rows]
                origins, turns = simulation.read("place_joints", 3)[joints], simulation.read("turn_joints", 4)[joints]
                position[rows] = origins + quaternions.rotate(turns, position[rows])
                rotation[rows] = quaternions.multiply(turns, rotation[rows])
            found[stage.node] = Prop(position, rotation, shown["held"] != 0, stage.details.meshes)
    return found
