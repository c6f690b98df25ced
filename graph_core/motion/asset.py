"""What one motion or model file holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from graph_core.motion.arrays import Floats, Indices, frozen
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton

UpAxis = Literal["y", "z"]


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in the bind pose. A vertex is drawn at `sum(weights[k] * skinning_matrices[joints[k]]) @ vertex`."""

    name: str
    vertices: Floats  # (V, 3) float32, metres
    normals: Floats  # (V, 3) float32
    triangles: Indices  # (T, 3) uint32, anticlockwise from outside
    joints: Indices  # (V, 4) int32, rows of the character's skinning matrices
    weights: Floats  # (V, 4) float32, each row sums to 1
    colors: Floats  # (V, 3) float32, linear RGB

    def __post_init__(self) -> None:
        for array in (self.vertices, self.normals, self.triangles, self.joints, self.weights, self.colors):
            frozen(array)


class Skin(NamedTuple):
    """What the skinning matrices are made from. A joint has more than one row if meshes are bound to it differently."""

    joints: Indices  # (K,) the first J are the skeleton's joints in order
    inverse_binds: Floats  # (K, 4, 4) from the space of the meshes to the joint's


@dataclass(frozen=True, eq=False)
class Asset:
    """A skeleton with its clips and meshes, in metres and Y up."""

    skeleton: Skeleton
    clips: Mapping[str, Clip]
    meshes: tuple[Mesh, ...] = ()
    scale: float = 1.0  # metres per file unit, as given or as found
    up: UpAxis = "y"  # the file's up axis, as given or as found
    skin: Skin | None = None  # None where the meshes are bound in the rest pose

    def __repr__(self) -> str:
        return f"<Asset of {len(self.joints)} joints, with clips {list(self.clips)}>"

    @property
    def joints(self) -> list[str]:
        return list(self.skeleton.joints)
