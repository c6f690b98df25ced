"""The parts of a glTF 2.0 document that are read. Anything else in it is passed over."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from graph_core.formats.model.contents import LARGEST_NUMBER, FaultError

_Item = TypeVar("_Item")

Count = Annotated[int, msgspec.Meta(ge=0, le=1 << 53)]
Number = Annotated[float, msgspec.Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Pair = tuple[Number, Number]
Triple = tuple[Number, Number, Number]
Quad = tuple[Number, Number, Number, Number]


class _Object(msgspec.Struct, rename="camel", gc=False):
    pass


class Version(_Object):
    version: str
    min_version: str = "2.0"


class Header(_Object):
    """What says whether the rest can be read at all."""

    asset: Version
    extensions_required: list[str] = []


class Buffer(_Object):
    byte_length: Count
    uri: str | None = None


class BufferView(_Object):
    buffer: Count
    byte_length: Count
    byte_offset: Count = 0
    byte_stride: Annotated[int, msgspec.Meta(ge=0, le=252)] = 0


class SparseValues(_Object):
    buffer_view: Count
    byte_offset: Count = 0


class SparseIndices(_Object):
    buffer_view: Count
    component_type: int
    byte_offset: Count = 0

    def __post_init__(self) -> None:
        _check_component_type(self.component_type, (5121, 5123, 5125))


class Sparse(_Object):
    count: Count
    indices: SparseIndices
    values: SparseValues


class Accessor(_Object):
    component_type: int
    count: Count
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Count | None = None
    byte_offset: Count = 0
    normalized: bool = False
    sparse: Sparse | None = None

    def __post_init__(self) -> None:
        _check_component_type(self.component_type, (5120, 5121, 5122, 5123, 5125, 5126))


class Node(_Object):
    name: str | None = None
    children: list[Count] = []
    matrix: Annotated[list[Number], msgspec.Meta(min_length=16, max_length=16)] | None = None
    translation: Triple = (0, 0, 0)
    rotation: Quad = (0, 0, 0, 1)
    scale: Triple = (1, 1, 1)
    mesh: Count | None = None
    skin: Count | None = None
    weights: list[Number] | None = None


class Scene(_Object):
    nodes: list[Count] = []


class Skin(_Object):
    joints: Annotated[list[Count], msgspec.Meta(min_length=1)]
    inverse_bind_matrices: Count | None = None


class Primitive(_Object):
    attributes: dict[str, Count]
    indices: Count | None = None
    material: int | None = None  # early VRM exporters write -1 for none
    mode: Annotated[int, msgspec.Meta(ge=0, le=6)] = 4
    targets: list[dict[str, Any]] = []
    extras: Any = None


class Mesh(_Object):
    primitives: list[Primitive]
    name: str | None = None
    weights: list[Number] = []
    extras: Any = None


class TextureTransform(_Object):
    offset: Pair = (0, 0)
    rotation: Number = 0
    scale: Pair = (1, 1)
    tex_coord: Count | None = None


class TextureUseExtensions(_Object):
    transform: TextureTransform = msgspec.field(default_factory=TextureTransform, name="KHR_texture_transform")


class TextureUse(_Object):
    index: Count
    tex_coord: Count = 0
    extensions: TextureUseExtensions = msgspec.field(default_factory=TextureUseExtensions)


class Metallic(_Object):
    color: Quad = msgspec.field(default=(1, 1, 1, 1), name="baseColorFactor")
    texture: TextureUse | None = msgspec.field(default=None, name="baseColorTexture")


class Glossy(_Object):
    color: Quad = msgspec.field(default=(1, 1, 1, 1), name="diffuseFactor")
    texture: TextureUse | None = msgspec.field(default=None, name="diffuseTexture")


class MaterialExtensions(_Object):
    glossy: Glossy | None = msgspec.field(default=None, name="KHR_materials_pbrSpecularGlossiness")


class Material(_Object):
    pbr_metallic_roughness: Metallic = msgspec.field(default_factory=Metallic)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: Number = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = msgspec.field(default_factory=MaterialExtensions)


class TextureSource(_Object):
    source: Count | None = None


class TextureExtensions(_Object):
    webp: TextureSource = msgspec.field(default_factory=TextureSource, name="EXT_texture_webp")


class Texture(_Object):
    source: Count | None = None
    sampler: Count | None = None
    extensions: TextureExtensions = msgspec.field(default_factory=TextureExtensions)


class Sampler(_Object):
    mag_filter: int = 9729
    wrap_s: int = 10497
    wrap_t: int = 10497


class Image(_Object):
    uri: str | None = None
    buffer_view: Count | None = None


class ChannelTarget(_Object):
    path: str
    node: Count | None = None


class Channel(_Object):
    sampler: Count
    target: ChannelTarget


class Keys(_Object):
    input: Count
    output: Count
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"] = "LINEAR"


class Animation(_Object):
    channels: list[Channel] = []
    samplers: list[Keys] = []
    name: str | None = None


class Document(_Object):
    scene: Count = 0
    scenes: list[Scene] = []
    nodes: list[Node] = []
    skins: list[Skin] = []
    meshes: list[Mesh] = []
    materials: list[Material] = []
    textures: list[Texture] = []
    samplers: list[Sampler] = []
    images: list[Image] = []
    animations: list[Animation] = []
    accessors: list[Accessor] = []
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
    extensions: msgspec.Raw = msgspec.Raw()  # read apart, so that a fault in one spoils nothing else


def pick(items: Sequence[_Item], index: int, kind: str, place: str) -> _Item:
    """The item that `place` refers to."""
    if index >= len(items):
        raise FaultError(f"{place} refers to {kind} {index}, but there are only {len(items)}")
    return items[index]


def _check_component_type(code: int, allowed: tuple[int, ...]) -> None:
    """A `Literal` would refuse 5126.0, which glTF allows."""
    if code not in allowed:
        raise ValueError(f"componentType {code} is none of {', '.join(map(str, allowed))}")
