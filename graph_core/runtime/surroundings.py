"""What a simulation is given from outside its graph."""

from dataclasses import dataclass, field

import numpy as np

from graph_core.errors import KinetreeError, explain
from graph_core.motion.arrays import Floats
from graph_core.motion.ground import FURTHEST, Ground


@dataclass(frozen=True, eq=False)
class Surroundings:
    ground: Ground | None = None
    forgiving: bool = False  # whether a stage that raises is passed over, and noted in `faults`
    faults: dict[tuple[str, int], str] = field(default_factory=dict)  # by node and hook, of the last step

    def heights(self, points: Floats) -> Floats:
        """(n,) of the ground at (n, 2) points (x, z)."""
        if self.ground is None:
            return np.zeros(len(points))
        try:
            heights = np.broadcast_to(np.asarray(self.ground(points), float), len(points))
        except Exception as error:
            raise KinetreeError(
                f"the ground failed to give a height for each of {len(points)} points: {explain(error)}"
            ) from error
        if not (sound := np.abs(heights) <= FURTHEST).all():
            (x, z), height = points[sound.argmin()], heights[sound.argmin()]
            raise KinetreeError(f"the ground gave a height of {height:g} at ({x:g}, {z:g})")
        return heights
