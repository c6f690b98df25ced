"""Between a batch's model spaces and the world that an engine works in."""

from collections.abc import Callable

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, Indices
from graph_core.physics.engines import Tick
from graph_core.physics.frames import Placed
from graph_core.runtime.batch import Batch

SHORTEST_TICK = 1e-4  # seconds; over less, rounding would pass for speed


class Moment:
    """Where some of a batch's rows are on this tick. Parts in the world are (n, P, 7): a position, then a rotation."""

    def __init__(self, batch: Batch, rows: Indices, strength: Floats) -> None:
        bodies, self._surroundings = batch.bodies[rows], batch.surroundings
        self.origin = np.column_stack([bodies["x"], bodies["y"], bodies["z"]])
        self.heading = quaternions.about_y(bodies["heading"])
        self.dt, self.strength = batch.dt[rows], strength[rows]
        self.stepping = (self.dt >= SHORTEST_TICK) & (batch.tick_length > 0)

    def to_world(self, placed: Placed) -> Floats:
        heading = self.heading[:, None]
        positions = self.origin[:, None] + quaternions.rotate(heading, placed.positions)
        return np.concatenate([positions, quaternions.multiply(heading, placed.rotations)], axis=-1)

    def to_model(self, parts: Floats) -> tuple[Floats, Floats]:
        back = quaternions.inverse(self.heading)[:, None]
        return quaternions.rotate(back, parts[..., :3] - self.origin[:, None]), quaternions.multiply(
            back, parts[..., 3:]
        )

    def ground(self, row: int) -> Callable[[Floats], Floats]:
        if self._surroundings.ground is None:
            return lambda points: np.full(len(points), self.origin[row, 1])
        return self._surroundings.heights

    def tick(self, row: int, now: Floats, last: Floats, forces: Floats) -> Tick:
        poses = [each.copy() for parts in (now, last) for each in (parts[:, :3], parts[:, 3:])]
        positions, rotations, last_positions, last_rotations = poses
        dt, strength = float(self.dt[row]), float(self.strength[row])
        return Tick(dt, positions, rotations, last_positions, last_rotations, strength, forces, self.ground(row))
