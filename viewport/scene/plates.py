"""Lays the insets and the legend over a picture."""

from collections.abc import Callable

import numpy as np
from OpenGL import GL
from PIL import Image

from graph_core.motion.caching import Same
from graph_core.world import insight
from viewport.gpu import Geometry, Program
from viewport.lens import Lens
from viewport.lettering import Lettering
from viewport.scene import panels
from viewport.scene.gpu import Sprite
from viewport.scene.latest import Latest
from viewport.scene.view import Insight, SceneView

_INSETS_HEIGHT = 260  # pixels that they need for a list of a useful length
_NARROWEST = 480  # pixels of a picture that has room for a key beside the legend


class _Plate(Sprite):
    def __init__(self) -> None:
        super().__init__()
        self._latest = Latest[None]()

    def show(self, state: object, paint: Callable[[], Image.Image]) -> None:
        self._latest.of(state, lambda: self.fill(paint().transpose(Image.Transpose.FLIP_TOP_BOTTOM)))
        self.bind(0)


class Plates:
    def __init__(self, screen: Geometry, lettering: Lettering) -> None:
        self._screen, self._lettering = screen, lettering
        self._program, self._insets, self._legend, self._key = (
            Program("screen", "overlay"),
            _Plate(),
            _Plate(),
            _Plate(),
        )

    def draw(self, scene: SceneView, lens: Lens, ratio: float) -> None:
        """Blending must be on, for premultiplied alpha."""
        size, agent, margin = (float(lens.size[0]), float(lens.size[1])), scene.agent, round(panels.MARGIN * ratio)
        right, top = np.rint(lens.size * ratio).astype(int).tolist()
        taken, floor = panels.width_taken(scene.shown, size) if agent else 0, margin
        self._program.use(layer=0)
        if heat := scene.heat:
            words = heat.title, heat.note, heat.fault, heat.grid is None, heat.target is None, heat.repaired
            self._legend.show((words, taken, ratio), lambda: panels.legend(heat, taken, ratio, self._lettering))
            floor += self._lay(self._legend, margin, floor) + margin
        if agent and (keyed := scene.shown & panels.KEYS.keys()):
            self._key.show((keyed, ratio), lambda: panels.key(keyed, ratio, self._lettering))
            if top - floor - self._key.size[1] >= (_INSETS_HEIGHT * ratio if taken else margin):
                floor += self._lay(self._key, margin, floor) + margin
            elif size[0] >= _NARROWEST:
                self._lay(self._key, right - margin - self._key.size[0], margin)
        if agent and taken:
            both = {Insight.VISION: agent.vision._senses.image, Insight.EXPECTED: insight.expected_image(agent)}
            images, names = {kind: both[kind] for kind in both if kind in scene.shown}, agent._stage.catalogue.names
            layout = size, (top - floor - margin) / ratio, ratio
            state = agent, layout, [(kind, Same(image)) for kind, image in images.items()]
            self._insets.show(state, lambda: panels.insets(agent.name, images, names, *layout, self._lettering))
            self._lay(self._insets, margin, top - margin - self._insets.size[1])
        GL.glViewport(0, 0, right, top)

    def release(self) -> None:
        for owned in (self._program, self._insets, self._legend, self._key):
            owned.release()

    def _lay(self, plate: _Plate, left: int, bottom: int) -> int:
        """Draw the plate that was shown last, and return its height."""
        GL.glViewport(left, bottom, *plate.size)
        self._screen.draw()
        return plate.size[1]
