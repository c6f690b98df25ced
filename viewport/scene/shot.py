"""One pass's point of view: the viewport's, the sun's or a character's."""

from typing import NamedTuple

import numpy as np

from graph_core.motion.arrays import Flags, Floats, Indices
from graph_core.world.sight.forms import Form


class Shot(NamedTuple):
    origin: Floats  # (3,) in the world; all that is drawn is relative to it, so that float32 is enough
    matrix: Floats  # (4, 4) from there to clip space
    height: int  # pixels
    coarsest: float = 0.0  # pixels by which a level of detail may move an outline

    def depths(self, centres: Floats) -> Floats:
        """(n,) of (n, 3) world points; 1 for a parallel projection."""
        return (centres - self.origin) @ self.matrix[3, :3] + self.matrix[3, 3]

    def shows(self, centres: Floats, radii: Floats) -> Flags:
        """Which spheres reach within the four sides."""
        sides = self.matrix[3] + np.concatenate([self.matrix[:2], -self.matrix[:2]])
        sides /= np.linalg.norm(sides[:, :3], axis=1, keepdims=True)
        return np.asarray(((centres - self.origin) @ sides[:, :3].T + sides[:, 3] > -radii[:, None]).all(axis=1))

    def levels(self, form: Form, centres: Floats, sizes: Floats) -> Indices:
        """The coarsest level of `form` that will do at each of (n, 3) places, for things of (n,) largest sides."""
        metres = 2 * (self.depths(centres) - np.linalg.norm(self.matrix[3, :3]) * sizes / 2)
        allowed = self.coarsest * metres / (np.linalg.norm(self.matrix[1, :3]) * self.height * sizes)
        return np.searchsorted([level.error for level in form.levels[1:]], allowed)
