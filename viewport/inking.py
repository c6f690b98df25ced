"""Draws overlays with OpenGL."""

from collections.abc import Iterable

import numpy as np
from OpenGL import GL

from viewport import colors
from viewport.gpu import Geometry, Program, Stencil
from viewport.lens import Lens
from viewport.lettering import Lettering
from viewport.overlay import Label, Overlay

_TEXT_SIZE = 11  # pixels
_LONGEST_LABEL = 80
_LABELS_KEPT = 512


class Inker:
    def __init__(self, screen: Geometry, lettering: Lettering) -> None:
        self._screen, self._lettering = screen, lettering
        self._strokes, self._label = Program("strokes"), Program("screen", "label")
        self._geometry = Geometry((4, 4, 4))
        self._stencils: dict[tuple[str, int], Stencil] = {}

    def draw(self, overlays: Iterable[Overlay], lens: Lens, pixel_ratio: float) -> None:
        """Blending must be on, for premultiplied alpha."""
        shown = list(filter(None, overlays))
        if not shown:
            return
        self._geometry.fill(np.concatenate([overlay.vertices(lens) for overlay in shown]))
        self._strokes.use(pixel_ratio=pixel_ratio)
        self._geometry.draw()
        for overlay in shown:
            for label in overlay.labels:
                self._write(label, lens, pixel_ratio)
        GL.glViewport(0, 0, *np.rint(lens.size * pixel_ratio).astype(int).tolist())

    def release(self) -> None:
        for owned in (self._strokes, self._label, self._geometry):
            owned.release()
        for stencil in self._stencils.values():
            stencil.release()

    def _write(self, label: Label, lens: Lens, pixel_ratio: float) -> None:
        pixel = lens.pixels(label.point)
        if not ((pixel >= 0) & (pixel <= lens.size)).all():
            return
        key = " ".join(label.text[:_LONGEST_LABEL].split()), round(_TEXT_SIZE * pixel_ratio)
        stencil = self._stencils.pop(key) if key in self._stencils else Stencil(self._lettering(*key))
        self._stencils[key] = stencil  # last, as the most recently used
        if len(self._stencils) > _LABELS_KEPT:
            self._stencils.pop(next(iter(self._stencils))).release()
        (x, y), (right, bottom) = (pixel + label.offset) * pixel_ratio, lens.size * pixel_ratio
        width, height = stencil.size
        GL.glViewport(round(min(x, right - width)), round(bottom - y - height / 2), width, height)
        stencil.bind(0)
        self._label.use(letters=0, color=colors.srgb(label.color))
        self._screen.draw()
