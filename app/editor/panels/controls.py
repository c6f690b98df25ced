"""The live control of each type of variable. Using one drives the preview, and is no edit."""

from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor.widgets.lines import NumberBox
from app.editor.widgets.plain import column, label, push, row
from graph_core.document.conversion import is_number
from graph_core.document.document import value_at
from graph_core.document.entries import VariableType

_STEPS = 1000
_REACH = 5.0  # of a slider whose variable has no bound on that side


class Slider(QtWidgets.QSlider):
    """Its handle comes to the pointer, and it lets the wheel scroll the panel."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal, maximum=_STEPS, singleStep=_STEPS // 100, pageStep=_STEPS // 10)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(22)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        if self.isSliderDown():
            half_handle = 6
            self.setValue(round(_STEPS * (event.position().x() - half_handle) / (self.width() - 2 * half_handle)))

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QtGui.QWheelEvent) -> None:
        event.ignore()


class Control(QtWidgets.QWidget):
    """By itself, what a variable of no known type gets: nothing to move."""

    driven = QtCore.Signal(object)
    refused = QtCore.Signal(str)
    glides = False

    def declare(self, raw: Any) -> None:
        """Take up the variable's declaration, which may be malformed."""

    def display(self, value: Any) -> None:
        """Show the live value."""


class FloatControl(Control):
    glides = True

    def __init__(self) -> None:
        super().__init__()
        self.low, self.high = 0.0, 1.0
        self.slider, self.box = Slider(), NumberBox()
        self.box.setFixedWidth(50)
        self.slider.valueChanged.connect(self._slide)
        self.box.edited.connect(self._type)
        self.box.refused.connect(self.refused)
        row(self.slider, self.box, on=self)

    def declare(self, raw: Any) -> None:
        low, high, default = (value_at(raw, (name,)) for name in ("min", "max", "default"))
        self.set_range(low, high, default, signed=False)

    def set_range(self, low: Any, high: Any, default: Any, signed: bool) -> None:
        centre = default if is_number(default) else 0
        reach = max(_REACH, 2 * abs(centre))
        self.low = low if is_number(low) else -reach if signed or centre < 0 else 0
        self.high = high if is_number(high) else max(self.low, 0) + reach
        if self.high <= self.low and not is_number(low):
            self.low = self.high - reach

    def display(self, value: Any) -> None:
        self.box.show_number(round(float(value), 2))
        if not self.slider.isSliderDown() and self.high > self.low:
            with QtCore.QSignalBlocker(self.slider):
                self.slider.setValue(round(_STEPS * min(max((value - self.low) / (self.high - self.low), 0), 1)))

    def _slide(self, position: int) -> None:
        self.driven.emit(self.low + (self.high - self.low) * position / _STEPS)

    def _type(self, value: float | None) -> None:
        if value is not None:
            self.driven.emit(value)


class PhaseControl(FloatControl):
    glides = False

    def declare(self, raw: Any) -> None:
        self.low, self.high = 0.0, 1 - 1 / _STEPS


class VectorControl(Control):
    glides = True

    def __init__(self) -> None:
        super().__init__()
        self.axes = [FloatControl() for _ in "xyz"]
        self._aim: list[float] | None = None  # where it was last sent, so that one axis's glide can't halt another's
        self._value = [0.0, 0.0, 0.0]
        layout = column(self, spacing=1)
        for index, axis in enumerate(self.axes):
            layout.addLayout(row(label("xyz"[index], "hint"), axis))
            axis.driven.connect(lambda value, index=index: self._drive(index, value))
            axis.refused.connect(self.refused)

    def declare(self, raw: Any) -> None:
        fields = [value_at(raw, (name,)) for name in ("min", "max", "default")]
        for index, axis in enumerate(self.axes):
            low, high, default = (value_at(each, (index,)) if isinstance(each, list) else each for each in fields)
            axis.set_range(low, high, default, signed=True)

    def display(self, value: Any) -> None:
        was, self._value = self._value, [float(number) for number in value]
        self._aim = None if self._value == was else self._aim
        for axis, number in zip(self.axes, self._value, strict=True):
            axis.display(number)

    def _drive(self, index: int, value: float) -> None:
        self._aim = list(self._aim or self._value)
        self._aim[index] = value
        self.driven.emit(tuple(self._aim))


class BoolControl(Control):
    def __init__(self) -> None:
        super().__init__()
        self.box = QtWidgets.QCheckBox()
        self.box.clicked.connect(lambda: self.driven.emit(self.box.isChecked()))
        row(self.box, None, on=self)

    def display(self, value: Any) -> None:
        self.box.setChecked(bool(value))


class TriggerControl(Control):
    def __init__(self) -> None:
        super().__init__()
        self.button = push("Fire", "True for the next tick", lambda: self.driven.emit(True))
        row(self.button, None, on=self)


CONTROLS: dict[VariableType | None, type[Control]] = {
    VariableType.FLOAT: FloatControl,
    VariableType.BOOL: BoolControl,
    VariableType.VECTOR: VectorControl,
    VariableType.TRIGGER: TriggerControl,
    VariableType.PHASE: PhaseControl,
    None: Control,
}
