"""Base colours and their textures. A texture that can't be had is a warning."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from graph_core.formats.gltf import schema
from graph_core.formats.gltf.accessors import Accessors
from graph_core.formats.gltf.container import resolve
from graph_core.formats.gltf.schema import pick
from graph_core.formats.model.contents import FaultError
from graph_core.formats.model.pictures import MOST_PICTURE_BYTES, read_texture
from graph_core.motion.arrays import Floats
from graph_core.motion.asset import Texture, Wrap

_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_NEAREST = 9728


class Textures:
    def __init__(self, document: schema.Document, data: Accessors, folder: Path, warnings: list[str]) -> None:
        self._document, self._data, self._folder, self._warnings = document, data, folder, warnings
        self._textures: dict[int, Texture | None] = {}
        self._pictures: dict[int, Texture | None] = {}

    def get(self, index: int, place: str) -> Texture | None:
        if index not in self._textures:
            self._textures[index] = self._texture(pick(self._document.textures, index, "texture", place), index)
        return self._textures[index]

    def _texture(self, texture: schema.Texture, index: int) -> Texture | None:
        place = f"texture {index}"
        source = texture.extensions.webp.source if texture.source is None else texture.source
        if source is None:
            self._warnings.append(f"{place} is left out: it has no image in a format that is read")
            return None
        if source not in self._pictures:
            self._pictures[source] = self._picture(pick(self._document.images, source, "image", place), source)
        picture = self._pictures[source]
        if picture is None or texture.sampler is None:
            return picture
        sampler = pick(self._document.samplers, texture.sampler, "sampler", place)
        wrap = _WRAPS.get(sampler.wrap_s, "repeat"), _WRAPS.get(sampler.wrap_t, "repeat")
        return replace(picture, wrap=wrap, smooth=sampler.mag_filter != _NEAREST)

    def _picture(self, image: schema.Image, index: int) -> Texture | None:
        stored = b"" if image.buffer_view is None else bytes(self._data.view(image.buffer_view, f"image {index}"))
        self._data.spend(len(stored), f"image {index}")
        try:
            data = resolve(image.uri, self._folder, self._data.files, MOST_PICTURE_BYTES) if image.uri else stored
            return read_texture(data)
        except FaultError as fault:
            self._warnings.append(f"the texture in image {index} is left out: {fault}")
            return None


def uv_attribute(use: schema.TextureUse | None) -> str:
    if use is None:
        return "TEXCOORD_0"
    chosen = use.extensions.transform.tex_coord
    return f"TEXCOORD_{use.tex_coord if chosen is None else chosen}"


def transformed_uvs(uvs: Floats, use: schema.TextureUse | None) -> Floats:
    """(V, 2) with the texture's scale, turn and offset worked in."""
    if use is None:
        return uvs
    transform = use.extensions.transform
    cosine, sine = math.cos(transform.rotation), math.sin(transform.rotation)
    return ((uvs * transform.scale) @ [[cosine, -sine], [sine, cosine]] + transform.offset).astype(np.float32)
