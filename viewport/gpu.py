"""Thin owners of OpenGL objects. Each needs its context to be current, from its making to its `release`."""

import ctypes
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike
from OpenGL import GL

from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats, Indices
from graph_core.motion.asset import Texture

_VECTOR_SETTERS = {
    GL.GL_FLOAT: (GL.glUniform1fv, 1),
    GL.GL_FLOAT_VEC2: (GL.glUniform2fv, 2),
    GL.GL_FLOAT_VEC3: (GL.glUniform3fv, 3),
    GL.GL_FLOAT_VEC4: (GL.glUniform4fv, 4),
}
_WRAPS = {"repeat": GL.GL_REPEAT, "clamp": GL.GL_CLAMP_TO_EDGE, "mirror": GL.GL_MIRRORED_REPEAT}
_MATRIX_SETTERS = {GL.GL_FLOAT_MAT3: GL.glUniformMatrix3fv, GL.GL_FLOAT_MAT4: GL.glUniformMatrix4fv}


class Program:
    """The shaders in the named files of `shaders/`, joined. VERTEX or FRAGMENT is defined for each stage."""

    def __init__(self, *names: str) -> None:
        source = "\n".join((files("viewport") / "shaders" / f"{name}.glsl").read_text("utf-8") for name in names)
        self._id = GL.glCreateProgram()
        for stage, kind in (("VERTEX", GL.GL_VERTEX_SHADER), ("FRAGMENT", GL.GL_FRAGMENT_SHADER)):
            shader = GL.glCreateShader(kind)
            GL.glShaderSource(shader, f"#version 330 core\n#define {stage}\n{source}")
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                raise KinetreeError(f"OpenGL refused the {names[-1]} shader: {GL.glGetShaderInfoLog(shader)!r}")
            GL.glAttachShader(self._id, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self._id)
        if not GL.glGetProgramiv(self._id, GL.GL_LINK_STATUS):
            raise KinetreeError(f"OpenGL refused the {names[-1]} shader: {GL.glGetProgramInfoLog(self._id)!r}")
        self._uniforms = {}
        for index in range(GL.glGetProgramiv(self._id, GL.GL_ACTIVE_UNIFORMS)):
            name, _, kind = GL.glGetActiveUniform(self._id, index)
            name = bytes(name).rstrip(b"\0").decode().removesuffix("[0]")
            self._uniforms[name] = (GL.glGetUniformLocation(self._id, name), int(kind))

    def use(self, **uniforms: ArrayLike) -> None:
        """Make it current. A sampler's value is its texture unit."""
        GL.glUseProgram(self._id)
        for name, value in uniforms.items():
            location, kind = self._uniforms[name]
            numbers = np.ascontiguousarray(value, dtype=np.float32)
            if kind in _VECTOR_SETTERS:
                setter, width = _VECTOR_SETTERS[kind]
                setter(location, numbers.size // width, numbers)
            elif kind in _MATRIX_SETTERS:
                _MATRIX_SETTERS[kind](location, 1, True, numbers)
            else:
                GL.glUniform1i(location, int(numbers.item()))

    def release(self) -> None:
        GL.glDeleteProgram(self._id)


class Geometry:
    """Triangles whose vertices are rows of floats, split into attributes of the given widths."""

    def __init__(self, widths: Sequence[int]) -> None:
        self._array = GL.glGenVertexArrays(1)
        self._vertices, self._indices = GL.glGenBuffers(2)
        self._count = 0
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._vertices)
        for location, width in enumerate(widths):
            start = ctypes.c_void_p(4 * sum(widths[:location]))
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, width, GL.GL_FLOAT, False, 4 * sum(widths), start)

    def fill(self, vertices: Floats, triangles: Indices | None = None) -> None:
        """Without `triangles`, each three vertices make one."""
        indices = np.arange(len(vertices)) if triangles is None else triangles
        self._count = indices.size
        GL.glBindVertexArray(self._array)
        _upload(GL.GL_ARRAY_BUFFER, self._vertices, np.ascontiguousarray(vertices, dtype=np.float32))
        _upload(GL.GL_ELEMENT_ARRAY_BUFFER, self._indices, np.ascontiguousarray(indices, dtype=np.uint32))

    def draw(self, as_lines: bool = False, copies: int = 1) -> None:
        GL.glBindVertexArray(self._array)
        kind = GL.GL_LINES if as_lines else GL.GL_TRIANGLES
        GL.glDrawElementsInstanced(kind, self._count, GL.GL_UNSIGNED_INT, None, copies)

    def release(self) -> None:
        GL.glDeleteVertexArrays(1, [self._array])
        GL.glDeleteBuffers(2, [self._vertices, self._indices])


class Table:
    """Rows of four floats that a shader fetches by number. OpenGL promises room for 65,536."""

    def __init__(self) -> None:
        self._buffer = GL.glGenBuffers(1)
        self._texture = GL.glGenTextures(1)

    def fill(self, rows: Floats) -> None:
        _upload(GL.GL_TEXTURE_BUFFER, self._buffer, np.ascontiguousarray(rows, dtype=np.float32))

    def bind(self, unit: int) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_BUFFER, self._texture)
        GL.glTexBuffer(GL.GL_TEXTURE_BUFFER, GL.GL_RGBA32F, self._buffer)

    def release(self) -> None:
        GL.glDeleteTextures(1, [self._texture])
        GL.glDeleteBuffers(1, [self._buffer])


class Image:
    """A mesh's texture, which a shader reads as linear RGB and alpha. With none, it is white."""

    def __init__(self, texture: Texture | None) -> None:
        pixels = texture.pixels() if texture else np.full((1, 1, 4), 255, np.uint8)
        step = -(-max(pixels.shape[:2]) // int(GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE)))
        pixels = np.ascontiguousarray(pixels[::step, ::step])
        height, width, _ = pixels.shape
        self._texture = GL.glGenTextures(1)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_SRGB8_ALPHA8, width, height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels
        )
        GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
        # The figure is supersampled, so one level is enough.
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_NEAREST)
        if texture:
            GL.glTexParameteri(
                GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAG_FILTER, GL.GL_LINEAR if texture.smooth else GL.GL_NEAREST
            )
            for setting, wrap in zip((GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T), texture.wrap, strict=True):
                GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, _WRAPS[wrap])

    def bind(self, unit: int) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)

    def release(self) -> None:
        GL.glDeleteTextures(1, [self._texture])


class Stencil:
    """A (height, width) picture of one channel, for a shader to read pixel for pixel."""

    def __init__(self, coverage: np.ndarray) -> None:
        self.size = coverage.shape[::-1]
        self._texture = GL.glGenTextures(1)
        self.bind(0)
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        pixels = np.ascontiguousarray(coverage)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_R8, *self.size, 0, GL.GL_RED, GL.GL_UNSIGNED_BYTE, pixels)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_NEAREST)

    def bind(self, unit: int) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)

    def release(self) -> None:
        GL.glDeleteTextures(1, [self._texture])


class Target:
    """A framebuffer of textures: colour, depth or both. Shaders read its colour, or else compare with its depth."""

    def __init__(self, width: int, height: int, *, color: bool = False, depth: bool = False) -> None:
        self.size = (width, height)
        self.id = GL.glGenFramebuffers(1)
        self._textures: list[int] = []
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        if color:
            self._attach(GL.GL_COLOR_ATTACHMENT0, GL.GL_RGBA8, GL.GL_RGBA)
        else:
            GL.glDrawBuffer(GL.GL_NONE)
            GL.glReadBuffer(GL.GL_NONE)
        if depth:
            self._attach(GL.GL_DEPTH_ATTACHMENT, GL.GL_DEPTH_COMPONENT32F, GL.GL_DEPTH_COMPONENT)
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)

    def bind(self, unit: int) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._textures[0])

    def release(self) -> None:
        GL.glDeleteFramebuffers(1, [self.id])
        GL.glDeleteTextures(len(self._textures), self._textures)

    def _attach(self, attachment: int, layout: int, channels: int) -> None:
        texture = GL.glGenTextures(1)
        self._textures.append(texture)
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, layout, *self.size, 0, channels, GL.GL_FLOAT, None)
        for setting in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, GL.GL_LINEAR)
        for setting in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, GL.GL_CLAMP_TO_EDGE)
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, attachment, GL.GL_TEXTURE_2D, texture, 0)


def _upload(kind: int, buffer: int, array: np.ndarray) -> None:
    GL.glBindBuffer(kind, buffer)
    GL.glBufferData(kind, array.nbytes, array if array.size else None, GL.GL_DYNAMIC_DRAW)
