"""Handles in the viewport, by which things are dragged."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from graph_core.motion.arrays import Floats
from viewport import colors
from viewport.grips import MOVE, Grip, Knob, Placement
from viewport.lens import Lens
from viewport.overlay import Overlay
from viewport.tools import Tool

_SLOP = 3  # pixels that a click may wander without being a drag


@dataclass(frozen=True, eq=False)
class Gizmo:
    key: Hashable  # the same from frame to frame
    placement: Placement
    # Told the new placement, and a token that the moves of one drag share. With none, the gizmo is only a mark.
    moved: Callable[[Placement, object], None] | None = None
    label: str = ""
    color: str = colors.ACCENT  # of its knob and its label
    grips: Sequence[Grip] = MOVE
    carried: bool = False  # goes along with what the camera follows, which therefore need not wait for a drag


@dataclass(eq=False)
class _Drag:
    """All as it was at the press, so that nothing but the pointer moves the gizmo."""

    gizmo: Gizmo
    grip: Grip
    lens: Lens
    pressed: Floats
    begun: bool = False


class Gizmos(Tool):
    """Replace `shown` as often as things move. A drag goes on reporting to the gizmo on which it began."""

    def __init__(self) -> None:
        self.shown: Sequence[Gizmo] = ()
        self.hovered: tuple[Hashable, Grip] | None = None
        self._drag: _Drag | None = None

    def hover(self, lens: Lens, pointer: Floats | None) -> bool:
        touched = [
            (rank, gizmo.key, grip)
            for gizmo in self.shown
            if pointer is not None and gizmo.moved
            for rank, grip in enumerate(gizmo.grips)
            if grip.touches(gizmo.placement, lens, pointer)
        ]
        self.hovered = min(touched, key=lambda each: each[0])[1:] if touched else None
        return self.hovered is not None

    def press(self, lens: Lens, pointer: Floats) -> None:
        # What was hovered may have gone since, as when the press itself changed the selection.
        for gizmo in self.shown:
            if self.hovered and gizmo.key == self.hovered[0]:
                self._drag, self.holds_camera = _Drag(gizmo, self.hovered[1], lens, pointer), not gizmo.carried
                return

    def drag(self, pointer: Floats) -> None:
        drag = self._drag
        if drag and drag.gizmo.moved and (drag.begun or np.linalg.norm(pointer - drag.pressed) >= _SLOP):
            drag.begun = True
            if placement := drag.grip.dragged(drag.gizmo.placement, drag.lens, drag.pressed, pointer):
                drag.gizmo.moved(placement, drag)

    def release(self, cancelled: bool) -> None:
        drag, self._drag, self.holds_camera = self._drag, None, False
        if cancelled and drag and drag.begun and drag.gizmo.moved:
            drag.gizmo.moved(drag.gizmo.placement, drag)

    def draw(self, overlay: Overlay, lens: Lens) -> None:
        for gizmo in self.shown:
            at = gizmo.placement
            if gizmo.label:
                overlay.label(at.position, gizmo.label, gizmo.color if gizmo.moved else colors.MUTED, (8, 26))
            if gizmo.moved is None:
                overlay.dots(at.position, colors.MUTED, 12)
                overlay.dots(at.position, colors.BACKGROUND, 7)
                continue
            for grip in reversed(gizmo.grips):
                own = gizmo.color if isinstance(grip, Knob) else grip.color
                grip.draw(overlay, at, lens, colors.HOVERED if self.hovered == (gizmo.key, grip) else own)
