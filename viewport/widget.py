"""The viewport as a Qt widget, steered by the mouse."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent, QSurfaceFormat, QWheelEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from viewport import colors
from viewport.figure import Figure
from viewport.view import View

if TYPE_CHECKING:
    from viewport.renderer import Renderer

_ORBIT = 0.4  # degrees a pixel
_ZOOM = 1.15  # for each notch of the wheel
_NOTCH = 120


def surface_format() -> QSurfaceFormat:
    """OpenGL 3.3 core. On macOS it must also be made the default before the application is."""
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    return wanted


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
    """Left-drag orbits; middle-, right- or shift-drag pans; the wheel zooms; a double click or F frames."""

    follow = _Switch()
    show_skeleton = _Switch()
    show_trail = _Switch()
    show_grid = _Switch()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.view = View()
        self._renderer: Renderer | None = None
        self._pointer = QPointF()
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

    def show_figure(self, figure: Figure | None, dt: float) -> None:
        """Show the next pose, `dt` simulated seconds after the last; or, for None, the empty ground."""
        self.view.show(figure, dt)
        self.update()

    def frame(self) -> None:
        self.view.frame()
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

            self._renderer = Renderer()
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
            self._renderer.draw(self.view, size.width(), size.height(), ratio)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, self._check_context)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._pointer = event.position() - self._pointer, event.position()
        if event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.view.camera.orbit(-moved.x() * _ORBIT, moved.y() * _ORBIT)
        elif event.buttons() != Qt.MouseButton.NoButton:
            side = min(self.width(), self.height())
            self.view.camera.pan(moved.x() / side, -moved.y() / side)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.frame()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.view.camera.zoom(_ZOOM ** (event.angleDelta().y() / _NOTCH))
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F and event.modifiers() == Qt.KeyboardModifier.NoModifier:
            self.frame()
        else:
            super().keyPressEvent(event)

    def _release(self) -> None:
        if self._renderer:
            self.makeCurrent()
            self._renderer.release()
            self._renderer = None
            self.doneCurrent()

    def _check_context(self) -> None:
        if self.isVisible() and not self.isValid():
            self._explain("OpenGL 3.3 is needed, but this display gives no such context")

    def _explain(self, cause: str) -> None:
        self._notice.setText(cause and f"The character can't be drawn: {cause}.\nEditing and saving still work.")
        self._notice.setVisible(bool(cause))
