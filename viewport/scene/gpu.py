"""The OpenGL objects that only a scene needs. Each needs its context to be current, as in `viewport.gpu`."""

import ctypes

import numpy as np
from OpenGL import GL
from PIL import Image

from graph_core.motion.arrays import Floats
from viewport.gpu import Geometry

_FIRST_INSTANCED = 3


class Instances(Geometry):
    """Vertices of a point, a normal and a colour, drawn once for each row of four fours."""

    def __init__(self) -> None:
        super().__init__((3, 3, 3))
        self._rows = GL.glGenBuffers(1)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._rows)
        for part in range(4):
            GL.glEnableVertexAttribArray(_FIRST_INSTANCED + part)
            GL.glVertexAttribPointer(_FIRST_INSTANCED + part, 4, GL.GL_FLOAT, False, 64, ctypes.c_void_p(16 * part))
            GL.glVertexAttribDivisor(_FIRST_INSTANCED + part, 1)

    def draw_each(self, rows: Floats) -> None:
        GL.glBindVertexArray(self._array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._rows)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, np.ascontiguousarray(rows, np.float32), GL.GL_STREAM_DRAW)
        self.draw(copies=len(rows))

    def release(self) -> None:
        super().release()
        GL.glDeleteBuffers(1, [self._rows])


class Sprite:
    """An RGBA picture that can be replaced. Shaders read it with premultiplied alpha, its first row at 0."""

    def __init__(self) -> None:
        self._texture = GL.glGenTextures(1)
        self.bind(0)
        for setting in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, GL.GL_LINEAR)
        for setting in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, GL.GL_CLAMP_TO_EDGE)
        self.size = (0, 0)

    def fill(self, picture: Image.Image) -> None:
        self.bind(0)
        self.size, pixels = picture.size, picture.convert("RGBA").convert("RGBa").tobytes()
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, *self.size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)

    def bind(self, unit: int) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)

    def release(self) -> None:
        GL.glDeleteTextures(1, [self._texture])
