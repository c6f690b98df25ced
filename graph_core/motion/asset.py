"""What one motion or model file holds."""

import io
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from graph_core.motion.arrays import Flags, Floats, Indices, frozen
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton

UpAxis = Literal["y", "z"]
AlphaMode = Literal["opaque", "mask", "blend"]
Wrap = Literal["repeat", "clamp", "mirror"]


@dataclass(frozen=True, eq=False)
class Texture:
    """An sRGB picture whose colour and alpha multiply a mesh's own."""

    image: bytes = field(repr=False)  # a PNG or JPEG file
    media_type: Literal["image/png", "image/jpeg"]
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")  # along u and v
    smooth: bool = True  # False where magnified pixels should stay square

    def pixels(self) -> np.ndarray:
        """(height, width, 4) uint8 RGBA, top row first."""
        # A game that draws nothing shouldn't wait for Pillow to load.
        from PIL import Image

        return np.asarray(Image.open(io.BytesIO(self.image)).convert("RGBA"))


class Morph(NamedTuple):
    """Offsets that are added before skinning, times the value of a curve."""

    curve: str  # a key of `Character.curves`
    vertices: Floats  # (V, 3) float32, metres
    normals: Floats | None = None  # (V, 3) float32
    default: float = 0.0  # the weight where there is no such curve
    colors: Floats | None = None  # (V, 3) float32, linear RGB, as for a blush


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in the bind pose. A vertex is drawn at `sum(weights[k] * skinning_matrices[joints[k]]) @ vertex`."""

    name: str
    vertices: Floats  # (V, 3) float32, metres
    normals: Floats  # (V, 3) float32
    triangles: Indices  # (T, 3) uint32, anticlockwise from outside
    joints: Indices  # (V, W) int32, rows of the character's skinning matrices; W is a multiple of 4
    weights: Floats  # (V, W) float32, each row sums to 1
    colors: Floats  # (V, 3) float32, linear RGB: the material's base colour times the vertex's own
    uvs: Floats | None = None  # (V, 2) float32; (0, 0) is the texture's top left
    texture: Texture | None = None  # only with `uvs`
    opacities: Floats | None = None  # (V,) float32; None is 1 throughout
    alpha_mode: AlphaMode = "opaque"  # alpha is ignored, cuts holes where under `alpha_cutoff`, or shows through
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    morphs: tuple[Morph, ...] = ()
    undyed: Flags | None = None  # (V,) those that keep their colour when a scene gives the character one

    def __post_init__(self) -> None:
        offsets = (array for morph in self.morphs for array in (morph.vertices, morph.normals, morph.colors))
        shape = self.vertices, self.normals, self.triangles, self.joints, self.weights
        for array in (*shape, self.colors, self.uvs, self.opacities, self.undyed, *offsets):
            if array is not None:
                frozen(array)


class LazyClips(Mapping[str, Clip]):
    """Clips that are each made once, when first asked for, on any thread. It pickles if its makers do.

    An alias finds a clip by another name, but is not listed.
    """

    def __init__(self, makers: Mapping[str, Callable[[], Clip]], aliases: Mapping[str, str] | None = None) -> None:
        self._makers = dict(makers)
        self._aliases = {alias: name for alias, name in (aliases or {}).items() if alias not in makers}
        self._made: dict[str, Clip] = {}
        self._lock = threading.Lock()

    def __getitem__(self, name: str) -> Clip:
        name = self._aliases.get(name, name)
        if name not in self._made:
            with self._lock:
                if name not in self._made:
                    self._made[name] = self._makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._makers or name in self._aliases

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __getstate__(self) -> dict[str, Any]:
        return {"_makers": self._makers, "_aliases": self._aliases, "_made": dict(self._made)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.Lock())


class Skin(NamedTuple):
    """What the skinning matrices are made from. A joint has more than one row if meshes are bound to it differently."""

    joints: Indices  # (K,) the first J are the skeleton's joints in order
    inverse_binds: Floats  # (K, 4, 4) from the space of the meshes to the joint's


@dataclass(frozen=True, eq=False)
class Asset:
    """A skeleton with its clips and meshes, in metres and Y up."""

    skeleton: Skeleton
    clips: Mapping[str, Clip]  # the first is the default; each may be made only when it is asked for
    meshes: tuple[Mesh, ...] = ()
    scale: float = 1.0  # metres per file unit, as given or as found
    up: UpAxis = "y"  # the file's up axis, as given or as found
    skin: Skin | None = None  # None where the meshes are bound in the rest pose
    warnings: tuple[str, ...] = ()  # what was left out or looks wrong, each naming the file
    files: tuple[Path, ...] = ()  # all that it was read from, the file that was named first; a missing texture too
    likely_scale: float | None = None  # where its size is implausible, the `scale` that would mend that
    expressions: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # VRM's: {name: {curve: weight}}

    def __repr__(self) -> str:
        return f"<Asset of {len(self.joints)} joints, with clips {list(self.clips)}>"

    @property
    def joints(self) -> list[str]:
        return list(self.skeleton.joints)
