"""A character's point of view, and the images that are taken from it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Asset
from graph_core.motion.caching import kept_while_used
from graph_core.motion.facing import viewpoint
from graph_core.motion.retarget.rig import rig_of
from graph_core.world.sight import raster
from graph_core.world.sight.forms import LEVELS, FormBank, Packed

NEAR_PLANE = 0.05
NO_MATRICES: Floats = np.zeros((0, 4, 4))


class Camera(NamedTuple):
    eye: Floats  # (3,) metres, world space
    axes: Floats  # (3, 3) rows: right, up and forward, world space
    fov: float  # degrees, from side to side
    width: int
    height: int
    range: float

    @property
    def focal(self) -> float:
        """In pixels."""
        return self.width / 2 / math.tan(math.radians(self.fov) / 2)

    def lens(self) -> Floats:
        lens = np.empty((5, 3))
        lens[raster.EYE], lens[raster.RIGHT : raster.OPTICS] = self.eye, self.axes
        lens[raster.OPTICS] = self.focal, NEAR_PLANE, self.range
        return lens

    def frustum(self, depth: float | None = None) -> Floats:
        """(4, 3) the image's corners at `depth`, or at the far plane, clockwise from the top left; world space."""
        x, y = self.width / 2 / self.focal, self.height / 2 / self.focal
        return self.eye + (depth or self.range) * np.array([[-x, y, 1], [x, y, 1], [x, -y, 1], [-x, -y, 1]]) @ self.axes


class Bodies:
    """Every character's pose at one moment. Pictures that are drawn in a row with it share the work of skinning."""

    def __init__(self, matrices: Floats) -> None:
        self.matrices = matrices  # (K, 4, 4)
        self._packed: Packed | None = None

    def starts(self, packed: Packed) -> Indices:
        """(K + 1, LEVELS) where each body lies in `packed.skins`, by its first matrix, or 0; last, where they end."""
        if packed is not self._packed:
            self._packed, self._starts = packed, np.zeros((len(self.matrices) + 1, LEVELS), np.int32)
        return self._starts


class Picture:
    """An id image with its depths, which more can be drawn into."""

    def __init__(self, lens: Floats, image: Indices, depths: Floats) -> None:
        self.lens, self.image, self.depths = lens, image, depths

    @classmethod
    def blank(cls, camera: Camera, flat_ground: bool = True) -> "Picture":
        shape = camera.height, camera.width
        picture = cls(camera.lens(), np.empty(shape, np.int32), np.empty(shape, np.float32))
        raster.clear(picture.lens, flat_ground, picture.image, picture.depths)
        return picture

    def draw(self, things: Floats, bank: FormBank, bodies: Bodies | Floats = NO_MATRICES, own_id: int = -1) -> None:
        """For a lone picture, `bodies` may be just the skinning matrices."""
        bodies, packed = bodies if isinstance(bodies, Bodies) else Bodies(bodies), bank.packed
        raster.draw(things, own_id, bodies.matrices, bodies.starts(packed), self.lens, *packed, self.image, self.depths)

    def pixels(self, ids: int) -> Indices:
        """(ids,) how many pixels each id has; none for the background."""
        counts = np.zeros(ids, np.int64)
        raster.count_pixels(self.image, counts)
        counts[0] = 0
        return counts


@dataclass(frozen=True, eq=False)
class Head:
    """Where a skeleton's eyes are."""

    joint: int  # -1 where it has no head: then it looks along its heading
    frame: Floats  # (3, 3) columns: right, up and forward, in that joint's frame
    eyes: Floats  # (3,) midway between them, likewise; or from the character's own place
    height: float  # of the whole body, standing

    def pose(self, positions: Floats, rotations: Floats, place: Floats, heading: float) -> tuple[Floats, Floats]:
        """The camera's eye and axes, from the joints in world space. `heading` is in radians."""
        if self.joint >= 0:
            place, turn = positions[self.joint], _matrix(*rotations[self.joint].tolist())
        else:
            turn = quaternions.matrices(quaternions.about_y(heading))
        return place + turn @ self.eyes, (turn @ self.frame).T


@kept_while_used(recent=64)
def head_of(asset: Asset) -> Head:
    rig, facing = rig_of(asset), np.diag([-1.0, 1.0, 1.0])
    if rig.lack or "head" not in rig.roles:
        places = asset.skeleton.positions(asset.skeleton.rest)
        top = max(float(places[:, 1].max()), float(np.ptp(places[:, 1])), 0.3)
        return Head(-1, facing, np.array([0.0, top, 0.0]), top)
    body, joint = rig.body, rig.roles["head"]
    eyes = viewpoint(rig)
    turn = quaternions.matrices(body.axes[joint])
    lowest = body.places[list(rig.roles.values()), 1].min()
    return Head(joint, turn @ facing, turn @ eyes, float(body.place("head")[1] - lowest + 0.22 * body.leg_length))


def _matrix(x: float, y: float, z: float, w: float) -> Floats:
    """`quaternions.matrices` for one rotation, at a tenth of the cost."""
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
    )
