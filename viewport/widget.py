"""The viewport as a Qt widget, steered by the mouse."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QOpenGLContext,
    QPainter,
    QShowEvent,
    QSurfaceFormat,
    QWheelEvent,
)
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from viewport import colors
from viewport.figure import Figure
from viewport.lens import Lens
from viewport.tools import Tool
from viewport.view import View

if TYPE_CHECKING:
    from viewport.renderer import Renderer

_ORBIT = 0.4  # degrees a pixel
_ZOOM = 1.15  # for each notch of the wheel
_NOTCH = 120
_NO_CONTEXT = "OpenGL 3.3 is needed, but this display gives no such context"


def surface_format() -> QSurfaceFormat:
    """OpenGL 3.3 core. On macOS it must also be made the default before the application is."""
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    return wanted


def _lettering(text: str, size: int) -> NDArray[np.uint8]:
    """In the application's font, which falls back on others for any script."""
    font = QFont()
    font.setPixelSize(size)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    width, height = QFontMetrics(font).horizontalAdvance(text) + round(0.7 * size), round(1.5 * size)
    picture = QImage(width, height, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.black)
    with QPainter(picture) as painter:
        painter.setFont(font)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, text)
    return np.array(picture.constBits(), np.uint8).reshape(height, width, 4)[..., 1]


class _Switch:
    """A flag of the widget's View. Setting it repaints."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, widget: "ViewportWidget | None", owner: type) -> Any:
        return self if widget is None else getattr(widget.view, self._name)

    def __set__(self, widget: "ViewportWidget", on: bool) -> None:
        setattr(widget.view, self._name, bool(on))
        widget.update()


class ViewportWidget(QOpenGLWidget):
    """Left-drag orbits; middle-, right- or shift-drag pans; the wheel zooms; a double click or F frames.

    A left press goes first to the view's tools, and Escape takes back the drag that it began.
    """

    escaped = Signal()  # Escape was pressed, with no drag to take back

    follow = _Switch()
    show_skeleton = _Switch()
    show_trail = _Switch()
    show_grid = _Switch()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.view = View()
        self._renderer: Renderer | None = None
        self._pointer = QPointF()
        self._hovering = False
        self._held: Tool | None = None  # the one that took the press
        self.setMouseTracking(True)
        self.setFormat(surface_format())
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(120, 90)

        self._notice = QLabel(self)
        self._notice.setTextFormat(Qt.TextFormat.PlainText)
        self._notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._notice.setWordWrap(True)
        self._notice.setStyleSheet(f"background: {colors.BACKGROUND}; color: {colors.CENTRE_BONE}; padding: 16px")
        self._notice.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._notice)

    @property
    def failure(self) -> str:
        """Why nothing can be drawn, as shown in the widget; empty while all is well."""
        return self._notice.text()

    @property
    def lens(self) -> Lens:
        return Lens(self.view.camera, self.width(), self.height())

    def show_figure(self, figure: Figure | None, dt: float) -> None:
        """Show the next pose, `dt` simulated seconds after the last; or, for None, the empty ground."""
        self.view.show(figure, dt)
        self.update()

    def embeddable(self) -> QWidget:
        """What to put in a window: itself, or with no OpenGL only its notice, or the whole window is black."""
        context = QOpenGLContext()
        context.setFormat(surface_format())
        if context.create():
            return self
        self._explain(_NO_CONTEXT)
        return self._notice

    def frame(self) -> None:
        self.view.frame((self.width(), self.height()))
        self.update()

    def clear_trail(self) -> None:
        self.view.trail.clear()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(700, 450)

    def initializeGL(self) -> None:
        # Qt calls this again with a new context whenever the widget moves to another window.
        self._renderer = None
        try:
            from viewport.renderer import Renderer

            self._renderer = Renderer(_lettering)
        # PyOpenGL reports a missing library or function with several unrelated kinds of exception.
        except Exception as error:
            self._explain(str(error))
        else:
            self._explain("")
            self.context().aboutToBeDestroyed.connect(self._release, Qt.ConnectionType.DirectConnection)

    def paintGL(self) -> None:
        ratio = self.devicePixelRatioF()
        size = self.size() * ratio
        if self._renderer and not size.isEmpty():
            self._hover()  # things move under a pointer that is still
            if self.view.scene:
                self.view.scene.pointer = np.array(self._pointer.toTuple()) if self._hovering else None
            self._renderer.draw(self.view, size.width(), size.height(), ratio)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, self._check_context)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer, self._hovering = event.position(), event.buttons() == Qt.MouseButton.LeftButton
        if self._hovering and (tool := self._hover()):
            self._held = tool
            tool.press(self.lens, np.array(self._pointer.toTuple()))
        self._hovering = False

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == Qt.MouseButton.NoButton:
            held, self._held, self._hovering = self._held, None, True
            if held:
                held.release(cancelled=False)
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovering = False
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._pointer = event.position() - self._pointer, event.position()
        self._hovering = event.buttons() == Qt.MouseButton.NoButton
        if self._held:
            self._held.drag(np.array(self._pointer.toTuple()))
        elif self._hovering:
            self._hover()
        elif event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.view.camera.orbit(-moved.x() * _ORBIT, moved.y() * _ORBIT)
        else:
            side = min(self.width(), self.height())
            self.view.camera.pan(moved.x() / side, -moved.y() / side)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self._held is None:
            self.frame()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.view.camera.zoom(_ZOOM ** (event.angleDelta().y() / _NOTCH))
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F and event.modifiers() == Qt.KeyboardModifier.NoModifier:
            self.frame()
        elif event.key() == Qt.Key.Key_Escape and self._held:
            # The rest of the drag goes to a tool that does nothing, or it would orbit.
            held, self._held = self._held, Tool()
            held.release(cancelled=True)
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._held:
            event.accept()  # an undo, say, in the middle of a drag
            return True
        return super().event(event)

    def _hover(self) -> Tool | None:
        """The tool that is held, or else the one under the pointer."""
        found, lens = self._held, self.lens
        for tool in () if found else self.view.tools:
            if tool.hover(lens, np.array(self._pointer.toTuple()) if self._hovering and not found else None):
                found = tool
        return found

    def _release(self) -> None:
        if self._renderer:
            self.makeCurrent()
            self._renderer.release()
            self._renderer = None
            self.doneCurrent()

    def _check_context(self) -> None:
        if self.isVisible() and not self.isValid():
            self._explain(_NO_CONTEXT)

    def _explain(self, cause: str) -> None:
        self._notice.setText(cause and f"The character can't be drawn: {cause}.\nEditing and saving still work.")
        self._notice.setVisible(bool(cause))
