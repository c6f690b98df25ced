"""Rigid placements. Each may be a stack of them, over any leading axes."""

from typing import Any, NamedTuple

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, frozen

UP = frozen(np.array([0.0, 1.0, 0.0]))
NOWHERE = frozen(np.zeros(3))


class Frame(NamedTuple):
    position: Floats  # (..., 3) metres
    rotation: Floats = quaternions.IDENTITY  # (..., 4)

    def carrying(self, inner: "Frame") -> "Frame":
        """Where `inner`, which is given in this frame, is in the outer one."""
        return Frame(self.point(inner.position), quaternions.multiply(self.rotation, inner.rotation))

    def seeing(self, outer: "Frame") -> "Frame":
        """`outer`, in this frame."""
        return self.inverse().carrying(outer)

    def inverse(self) -> "Frame":
        back = quaternions.inverse(self.rotation)
        return Frame(-quaternions.rotate(back, self.position), back)

    def point(self, inner: Any) -> Floats:
        return self.position + self.direction(inner)

    def direction(self, inner: Any) -> Floats:
        return quaternions.rotate(self.rotation, np.asarray(inner, float))

    def points(self, inner: Floats) -> Floats:
        """(..., n, 3) where (..., n, 3) points are, for each frame of the stack."""
        return self.position[..., None, :] + inner @ quaternions.matrices(self.rotation).swapaxes(-1, -2)

    def shifted(self, by: Floats) -> "Frame":
        return Frame(self.position + by, self.rotation)

    def turned(self, by: Floats, pivot: Floats) -> "Frame":
        """`by` is an axis times radians; it and `pivot` are in the outer frame."""
        turn = quaternions.from_vectors(by)
        return Frame(pivot + quaternions.rotate(turn, self.position - pivot), quaternions.multiply(turn, self.rotation))

    def gap(self, other: "Frame") -> tuple[float, float]:
        """Metres and degrees between two single frames."""
        angle = quaternions.angle(self.rotation, other.rotation)
        return float(np.linalg.norm(self.position - other.position)), float(np.degrees(angle))


HERE = Frame(NOWHERE)


def standing(position: Floats, heading: Any) -> Frame:
    """A character's own frame. `heading` is in degrees."""
    return Frame(position, quaternions.about_y(np.radians(heading)))


def stacked(frames: list[Frame]) -> Frame:
    return Frame(np.array([each.position for each in frames]), np.array([each.rotation for each in frames]))


def bearing(toward: Floats) -> Any:
    """The heading of (..., 3) directions, in degrees."""
    return np.degrees(np.arctan2(toward[..., 0], toward[..., 2]))
