"""What the pointer can work in a viewport, ahead of the camera."""

from collections.abc import Callable, Sequence

import numpy as np

from graph_core.motion.arrays import Floats
from viewport import colors
from viewport.lens import Lens
from viewport.overlay import Overlay

_PICKING_REACH = 18  # pixels


class Tool:
    """By itself it lets everything pass. A `pointer` is a (2,) pixel."""

    holds_camera = False  # whether the camera must stop following for now

    def hover(self, lens: Lens, pointer: Floats | None) -> bool:
        """Whether a press there would be its own. None when the pointer is elsewhere, or another tool's."""
        return False

    def press(self, lens: Lens, pointer: Floats) -> None:
        """Follows a `hover` that was true. Then come any number of `drag`, and one `release`."""

    def drag(self, pointer: Floats) -> None:
        pass

    def release(self, cancelled: bool) -> None:
        pass

    def draw(self, overlay: Overlay, lens: Lens) -> None:
        pass


class PointPicker(Tool):
    """Offers named points, such as joints, and tells `picked` the number of the one that is clicked."""

    def __init__(self, picked: Callable[[int], None]) -> None:
        self.points: Floats = np.empty((0, 3))
        self.names: Sequence[str] = ()
        self.hovered: int | None = None
        self._picked = picked

    def hover(self, lens: Lens, pointer: Floats | None) -> bool:
        self.hovered = None
        if pointer is not None and len(self.points):
            away = np.nan_to_num(np.linalg.norm(lens.pixels(self.points) - pointer, axis=1), nan=np.inf)
            self.hovered = int(away.argmin()) if away.min() < _PICKING_REACH else None
        return self.hovered is not None

    def release(self, cancelled: bool) -> None:
        if self.hovered is not None and not cancelled:
            self._picked(self.hovered)

    def draw(self, overlay: Overlay, lens: Lens) -> None:
        if len(self.points):
            overlay.dots(self.points, colors.BACKGROUND, 7.5, 0.8)
            overlay.dots(self.points, colors.TEXT, 5)
        if self.hovered is not None and self.hovered < len(self.points):
            overlay.dots(self.points[self.hovered], colors.HOVERED, 11)
            overlay.label(self.points[self.hovered], self.names[self.hovered], colors.HOVERED)
