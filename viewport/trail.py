"""The path that a character has taken."""

import numpy as np

from graph_core.motion.arrays import Floats

LONGEST = 600  # segments
_FADE = 60  # segments over which the oldest end fades away
_CORNERS = [0, 1, 2, 2, 1, 3]


class Trail:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._laid: Floats = np.empty((0, 2, 3))
        self._loose: Floats = np.empty((0, 2, 3))  # the stretch up to the character, too short to lay yet

    @property
    def segments(self) -> Floats:
        """(N, 2, 3) starts and ends in world space, oldest first."""
        return np.concatenate([self._laid, self._loose])

    def lift(self) -> None:
        """Leave a gap before the next point."""
        self._loose = np.empty((0, 2, 3))

    def extend(self, point: Floats, spacing: float) -> None:
        start = self._loose[0, 0] if len(self._loose) else point
        if np.linalg.norm(point - start) >= spacing:
            self._laid = np.concatenate([self._laid[-(LONGEST - 2) :], [[start, point]]])
            start = point
        self._loose = np.array([[start, point]])

    def ribbon(self, origin: Floats, half_width: float) -> Floats:
        """(6N, 5) corners of flat triangles: x, y, z relative to `origin`, then side (-1 or 1) and opacity."""
        segments = self.segments
        along = segments[:, 1] - segments[:, 0]
        across = np.stack([along[:, 2], np.zeros(len(along)), -along[:, 0]], axis=1)
        across *= half_width / np.maximum(np.linalg.norm(across, axis=1, keepdims=True), 1e-12)
        # A segment starts on the edge where the one before it ended, so that bends have no cracks.
        joined = np.flatnonzero((segments[1:, 0] == segments[:-1, 1]).all(axis=1))
        edges = np.stack([across, across], axis=1)
        edges[joined + 1, 0] = across[joined]
        sides = np.array([-1.0, 1.0])
        quads = np.empty((len(segments), 2, 2, 5))
        quads[..., :3] = (segments - origin)[:, :, None] + edges[:, :, None] * sides[:, None]
        quads[..., 3] = sides
        quads[..., 4] = np.minimum((LONGEST - len(segments) + np.arange(len(segments))) / _FADE, 1)[:, None, None]
        return quads.reshape(-1, 4, 5)[:, _CORNERS].reshape(-1, 5)
