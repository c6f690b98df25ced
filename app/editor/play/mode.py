"""Play mode in the window: it takes the viewport's keys and buttons, and hands them to the driver."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QEvent, Qt

from app.editor import theme
from app.editor.panels.stage import Stage
from app.editor.play.driver import Driver
from app.editor.play.gamepad import Gamepad
from app.editor.play.proposal import proposed_controls
from app.editor.widgets.plain import action_button, label
from graph_core.document.controls import KEYS, MOVES, read_controls
from graph_core.document.document import CONTROLS, Document
from graph_core.document.entries import Control
from graph_core.errors import KinetreeError
from graph_core.world.agent import Agent

_KEYS = {int(getattr(Qt.Key, f"Key_{name.capitalize()}")): name for name in KEYS}
_KEYS |= {int(Qt.Key.Key_Return): "enter", int(Qt.Key.Key_Backtab): "tab"}
_BUTTONS = {
    Qt.MouseButton.LeftButton: "mouse_left",
    Qt.MouseButton.MiddleButton: "mouse_middle",
    Qt.MouseButton.RightButton: "mouse_right",
}
_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_ORBIT = 0.4  # degrees a pixel
_STICK_ORBIT = 150.0  # degrees a second
_CHASING_DISTANCE = 7.0  # metres, of a scene's camera
_MOST_IN_LEGEND = 18


class PlayMode(QtCore.QObject):
    def __init__(self, stage: Stage, scene_follows: QtGui.QAction) -> None:
        super().__init__(stage)
        self._viewport, self._playback, self._session = stage.viewport, stage.playback, stage.playback.session
        self._stage = stage
        self._follows = stage.switches["follow"], scene_follows
        self.driver: Driver | None = None
        self._driven: Document | None = None
        self._controls: list[Control] = []
        self._was_held = False  # whether a scene's character was being held still before
        self._down: dict[object, str] = {}  # by the key itself, since Shift changes what it is called
        self._pointer: QtCore.QPointF | None = None
        self.gamepad = Gamepad(self)
        self.switch = QtGui.QAction(theme.icon("gamepad-variant-outline"), "Play mode", self, checkable=True)
        self.switch.setShortcut("F5")
        self.switch.setToolTip("Drive the character with keys, mouse or gamepad (F5)")
        self.switch.toggled.connect(self._switch)
        self.legend = label(role="banner", wrap=True)
        self.legend.setMargin(5)
        self.legend.hide()
        stage.rows.insertWidget(stage.rows.indexOf(stage.transport), self.legend)
        buttons = stage.transport.layout()
        assert isinstance(buttons, QtWidgets.QHBoxLayout)
        buttons.insertWidget(len(stage.transport_actions), action_button(self.switch))
        self._viewport.installEventFilter(self)
        self.gamepad.changed.connect(self._press)
        self.gamepad.changed.connect(self._describe)
        self._playback.stepped.connect(self._steer)
        self._playback.restarted.connect(self._drop_driver)
        self._playback.rewind.leaving.connect(lambda: self.switch.setChecked(False))
        self._session.replaced.connect(self.stop)

    @property
    def held(self) -> dict[str, float]:
        return self.gamepad.held | dict.fromkeys(self._down.values(), 1.0)

    def stop(self) -> None:
        self.switch.setChecked(False)

    def eventFilter(self, watched: QtCore.QObject, event: QEvent) -> bool:
        if not self.switch.isChecked():
            return False
        if isinstance(event, QtGui.QKeyEvent):
            return self._take_key(event)
        if isinstance(event, QtGui.QMouseEvent):
            return self._take_mouse(event)
        if event.type() == QEvent.Type.FocusOut:
            self._down.clear()  # their releases will go elsewhere
            self._press()
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._describe()
        return event.type() == QEvent.Type.ContextMenu

    def _take_key(self, event: QtGui.QKeyEvent) -> bool:
        key, name = event.nativeScanCode() or event.key(), _KEYS.get(event.key())
        if event.type() == QEvent.Type.KeyRelease:
            if not event.isAutoRepeat() and self._down.pop(key, ""):
                self._press()
            return False
        if event.modifiers() & _COMMAND_KEYS or not (name or event.key() == Qt.Key.Key_Escape):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        elif name is None:
            self.stop()
        elif not event.isAutoRepeat():
            self._down[key] = name
            self._press()
        return True

    def _take_mouse(self, event: QtGui.QMouseEvent) -> bool:
        moved, self._pointer = event.position() - (self._pointer or event.position()), event.position()
        if event.type() == QEvent.Type.MouseMove:
            if event.buttons():
                self._viewport.view.camera.orbit(-moved.x() * _ORBIT, moved.y() * _ORBIT)
                self._viewport.update()
            else:
                self._point(event.position())
        elif name := _BUTTONS.get(event.button()):
            self._down.pop(name, None)
            if event.type() != QEvent.Type.MouseButtonRelease:
                self._down[name] = name
            self._press()
        return True

    def _switch(self, on: bool) -> None:
        self._down.clear()
        self.legend.setVisible(on)
        self._stage.handles.set_shown(not on and self._stage.gizmos.isChecked())  # the mouse is the player's
        if not on:
            self.gamepad.stop()
            self._drop_driver()
            self._playback.switched.emit()  # a scene's character is no longer held
            return
        session = self._session
        if session.scene:
            self._choose_visitor()
        if self._viewport.failure or not self._take_driver():
            self.stop()
            session.refused.emit(self._viewport.failure or "There is no character to drive yet.")
            return
        self._follows[session.scene is not None].setChecked(True)
        if session.scene:
            camera = self._viewport.view.camera
            camera.zoom(max(camera.distance / _CHASING_DISTANCE, 1))
        self.gamepad.start()
        self._playback.set_playing(True)
        self._viewport.setFocus()
        self._describe()

    def _choose_visitor(self) -> None:
        """Unless a character is selected, it is the one that stands for the player."""
        session = self._session
        parts = session.scene.setup.characters if session.scene else {}
        players = [name for name, part in parts.items() if {"visitor", "avatar", "player"} & {name, *part.entry.tags}]
        if players and not any(item.name in parts for item in session.items):
            session.show_character(players[0])

    def _take_driver(self) -> Driver | None:
        """The present one, or a new one if the graph or the character is another."""
        character, document = self._playback.preview, self._session.graph._document
        if character is None or not self.switch.isChecked():
            self._drop_driver()
        elif not (self.driver and self.driver.fits(character) and document is self._driven):
            if not (self.driver and self.driver.character is character):
                self._drop_driver()
                if isinstance(character, Agent):
                    self._was_held = character._held
                    character._hold(True)
            self._driven = document
            if document.at((CONTROLS,)) is None:
                document = document.setting((CONTROLS,), proposed_controls(self._session.graph))
            self._controls = list(read_controls(document)[0].values())
            self.driver = Driver(character, document, self._controls)
            self._describe()
        return self.driver

    def _drop_driver(self) -> None:
        driver, self.driver = self.driver, None
        if driver and self._playback.rewind.rewound:  # where any verb would drop the recorded future
            if isinstance(driver.character, Agent):
                driver.character._held = self._was_held
            return
        if driver and driver.fits(driver.character):
            with self._telling():
                driver.let_go()
        if driver and isinstance(driver.character, Agent):
            driver.character._hold(self._was_held)

    @contextmanager
    def _telling(self) -> Iterator[None]:
        try:
            yield
        except KinetreeError as error:
            self._session.refused.emit(str(error))

    def _press(self) -> None:
        if driver := self._take_driver():
            with self._telling():
                driver.press(self.held)

    def _point(self, pixel: QtCore.QPointF) -> None:
        if driver := self._take_driver():
            point = self._viewport.lens.meet(pixel.toTuple(), driver.character.position, np.array([0.0, 1.0, 0.0]))
            if point is not None:
                driver.point(point)

    def _steer(self, dt: float) -> None:
        if dt and self.switch.isChecked() and (driver := self._take_driver()):
            held, camera = self.held, self._viewport.view.camera
            if not (driver.uses("pad_right_x") or driver.uses("pad_right_y")):
                turn = -_STICK_ORBIT * dt / self._playback.speed
                camera.orbit(turn * held.get("pad_right_x", 0.0), turn * held.get("pad_right_y", 0.0) / 2)
            driver.steer(held, camera.yaw + 180, dt)

    def _describe(self) -> None:
        moves = {control.input_names[0] for control in self._controls} & MOVES.keys()
        parts = ["WASD move", "Shift run"] * bool(moves)
        parts += ["right-drag look and face" if "move_turn" in moves else "drag look"]
        for control in self._controls:
            if (name := control.input_names[0]) not in MOVES:
                key = {"mouse_left": "click", "pointer": "point"}.get(name, name.replace("_", " ").capitalize())
                target = f"{control.var or control.state:.24}".replace("_", " ")
                is_shared = sum(each.var == control.var for each in self._controls) > 1
                value = f" {control.value:g}" if is_shared and isinstance(control.value, float) else ""
                parts.append(f"{key} {target}{value}")
        if not self._controls:
            parts = ["Nothing is mapped: see Playback > Controls"]
        if QtWidgets.QApplication.focusWidget() is not self._viewport:
            parts = ["Click the character to use the keys"]
        words = [*parts[:_MOST_IN_LEGEND], "Esc leave"]
        self.legend.setText(" · ".join([*(each.replace(" ", "\u00a0") for each in words), self.gamepad.status]))
