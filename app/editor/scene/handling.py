"""The pointer in a scene's viewport: it selects things, drags them by their bodies, and works their gizmo."""

import enum
from collections.abc import Sequence

import numpy as np
from PySide6 import QtCore, QtGui
from PySide6.QtCore import Qt

from app.editor.playback import Playback
from app.editor.scene.items import GOAL, Item, parts_of, whole_of
from app.editor.scene.moving import Move, placement_of
from graph_core.motion.arrays import Floats
from graph_core.world.sight import things as t
from viewport import shaping
from viewport.gizmos import Gizmo, Gizmos
from viewport.grips import Grip, Placement
from viewport.lens import Lens
from viewport.scene.insights import Insight
from viewport.widget import ViewportWidget

_SLOP = 4  # pixels that a click may wander
_MARK = 12  # pixels around a goal or a waypoint
_BODY = shaping.Trunk(reach=np.inf)  # for a thing that has been found under the pointer already


class Mode(enum.Enum):
    MOVE = "Move"
    TURN = "Turn"
    RESIZE = "Resize"


class _Gizmos(Gizmos):
    def __init__(self, handling: "Handling") -> None:
        super().__init__()
        self._handling = handling

    def press(self, lens: Lens, pointer: Floats) -> None:
        self.hover(lens, pointer)  # again, in case a dialog took the last drag's release
        super().press(lens, pointer)
        if self.hovered and isinstance(item := self.hovered[0], Item):
            self._handling.begin(item)

    def release(self, cancelled: bool) -> None:
        super().release(cancelled=False)
        self._handling.end(cancelled)


class Handling(QtCore.QObject):
    menu_asked = QtCore.Signal(QtCore.QPoint)  # in the viewport

    def __init__(self, playback: Playback, viewport: ViewportWidget) -> None:
        super().__init__(viewport)
        self.playback, self.session, self.viewport = playback, playback.session, viewport
        self.mode = Mode.MOVE
        self._suspended = False
        self.gizmos, self._bodies = _Gizmos(self), _Gizmos(self)
        self._move: Move | None = None
        self._steadied: list[str] = []  # characters that stand still for the length of a drag
        self._pressed: QtCore.QPointF | None = None  # until the pointer wanders
        self._before: Sequence[Item] = ()  # what was selected at the last press
        viewport.view.tools += [self.gizmos, self._bodies]
        viewport.installEventFilter(self)
        viewport.escaped.connect(lambda: self.session.pick([]) if self.session.items else None)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.refresh()

    def suspend(self, suspended: bool) -> None:
        """Leave the pointer to another tool, and the scene as it is."""
        self._suspended = suspended
        self.refresh()

    def refresh(self) -> None:
        items = () if self._suspended else self.session.items
        self.gizmos.shown = self._gizmo(items[-1], self._grips(items[-1])) if items else []
        self.viewport.update()

    def item_at(self, pixel: Floats) -> Item | None:
        """A character comes before a goal or a waypoint, and those before what they lie on or behind."""
        view, scene, lens = self.viewport.view.scene, self.session.scene, self.viewport.lens
        if view is None or scene is None:
            return None
        name, characters = view.pick(lens, pixel), view.world.characters
        if name not in characters and Insight.GOALS in view.shown:
            for item in (item for each in characters for item in parts_of(scene, each)):
                at = placement_of(scene, view.world, item)
                if at and np.linalg.norm(lens.pixels(at.position) - pixel) < _MARK:
                    return item
        if name is None:
            return None
        return Item(name if Item(name) in self.session.items else whole_of(scene, name))

    def _clicked_at(self, pixel: Floats) -> Item | None:
        """A click selects a whole object, and one more the part of it that is there."""
        item, view, scene = self.item_at(pixel), self.viewport.view.scene, self.session.scene
        if (
            item
            and view
            and scene
            and not item.part
            and item.name in {whole_of(scene, each.name) for each in self._before}
        ):
            return Item(view.pick(self.viewport.lens, pixel) or item.name)
        return item

    def begin(self, item: Item) -> None:
        """The character on show stays so, as one drags another about in order to see what it makes of that."""
        if item not in self.session.items or not self.session.inspects_scene:
            self.session.pick(self.session.items if item in self.session.items else [item], keep_character=True)
        if world := self.playback.world:
            self._move = Move(self.session, world, item, self.session.items)

    def end(self, cancelled: bool) -> None:
        move, self._move, self._bodies.shown = self._move, None, []
        if move and cancelled:
            move.cancel()
        world = self.playback.world
        while self._steadied:
            if world and (agent := world.characters.get(self._steadied[-1])):
                agent._hold(False)
            self._steadied.pop()
        self.playback.advance(0)

    def eventFilter(self, watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if self.playback.world is None or self._suspended or not isinstance(event, QtGui.QMouseEvent):
            return False
        kinds, pixel = QtCore.QEvent.Type, np.array(event.position().toTuple())
        if event.type() in (kinds.MouseButtonPress, kinds.MouseButtonDblClick):
            self._pressed, self._before = event.position(), self.session.items
            plain = not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            if event.buttons() == Qt.MouseButton.LeftButton:
                self._bodies.shown = self._body_at(pixel) if plain else []
        elif self._pressed is not None and (event.position() - self._pressed).manhattanLength() > _SLOP:
            self._pressed = None
        elif self._pressed is not None and event.type() == kinds.MouseButtonRelease:
            self._pressed = None
            on_trunk = self.gizmos.hovered is not None and self.gizmos.hovered[1] is shaping.TRUNK
            if on_trunk or self.viewport._held in (None, self._bodies):
                is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
                self._click(event, self._clicked_at(pixel) if is_plain else self.item_at(pixel))
        return False

    def _click(self, event: QtGui.QMouseEvent, item: Item | None) -> None:
        items = self.session.items
        if event.button() == Qt.MouseButton.RightButton:
            # The floor is right-clicked in order to put something there.
            if item and item not in items and not (self.playback.world and item.name in self.playback.world.regions):
                self.session.pick([item], keep_character=True)
            self.menu_asked.emit(event.position().toPoint())
        elif event.button() == Qt.MouseButton.LeftButton and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.session.pick([each for each in items if each != item] + ([item] if item and item not in items else []))
        elif event.button() == Qt.MouseButton.LeftButton:
            self.session.pick([item] if item else [])

    def _body_at(self, pixel: Floats) -> list[Gizmo]:
        """A drag on a floor, or on a wall that isn't selected, is left to the camera: little else may be in sight."""
        item, world = self.item_at(pixel), self.playback.world
        if item is None or world is None or item.name in world.regions:
            return []
        if item.name in world.objects and "static" in world.objects[item.name].tags and item not in self.session.items:
            return []
        return self._gizmo(item, [_BODY])

    def _grips(self, item: Item) -> Sequence[Grip]:
        world = self.playback.world
        if world is None or item.part == GOAL:
            return shaping.SLIDE
        if item.part or item.name in world.characters:
            return (shaping.PUCK, shaping.TRUNK, shaping.RING)
        solid = item.name in world.objects
        if self.mode is Mode.RESIZE and solid and world._stage.row(item.name)[t.TILT].any():
            return ()  # the handles are level; the inspector can resize it
        return {
            Mode.MOVE: (*shaping.SLIDE, *[shaping.LIFT] * solid),
            Mode.TURN: (shaping.RING,),
            Mode.RESIZE: (*shaping.SIDES, *[shaping.TOP] * solid),
        }[self.mode]

    def _gizmo(self, item: Item, grips: Sequence[Grip]) -> list[Gizmo]:
        world, scene = self.playback.world, self.session.scene
        if not (world and scene and (at := placement_of(scene, world, item))):
            return []
        return [Gizmo(item, at, lambda end, _: self._drag(at, end), grips=grips)]

    def _drag(self, start: Placement, end: Placement) -> None:
        if (world := self.playback.world) and self._move:
            for agent in filter(None, map(world.characters.get, self._move.characters)):
                if not agent._held:
                    agent._hold(True)
                    self._steadied.append(agent.name)
            self._move.to(start, end)
