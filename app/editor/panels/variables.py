"""The variables panel: each variable's name, its live control and, folded away, its declaration."""

from functools import partial
from typing import Any

import numpy as np
from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.canvas.dragging import Grip
from app.editor.inspector.form import Faults, Form
from app.editor.inspector.slot import Slot
from app.editor.live import storage_of, value_of
from app.editor.nesting import trail_to
from app.editor.panels.controls import CONTROLS
from app.editor.playback import Playback
from app.editor.session import Session
from app.editor.variables import declare, declare_as_outside, outer_variables, type_of
from app.editor.widgets.area import area_around
from app.editor.widgets.lines import TextLine
from app.editor.widgets.plain import ShortLabel, bar, caption, column, discard, label, row, scroller, tip, tool
from graph_core.document.document import join_address, split_address, value_at
from graph_core.document.entries import Variable, VariableType
from graph_core.document.fields import fields_of

# The fields that mean nothing for a type. They show only where a file has set them.
_IDLE_FIELDS: dict[VariableType | None, tuple[str, ...]] = {
    VariableType.BOOL: ("min", "max", "rate"),
    VariableType.TRIGGER: ("default", "min", "max", "rate", "fall_back", "constant"),
    VariableType.PHASE: ("min", "max", "fall_back", "constant"),
}

_NAME_WIDTHS = 84, 160  # pixels
_MOST_UNFILTERED = 10
_MOST_OFFERED = 24


class VariableRow(QtWidgets.QWidget):
    """Its `name` is an address. A sub-graph's variable drives whichever variable really holds its value."""

    def __init__(self, session: Session, playback: Playback, name: str) -> None:
        super().__init__()
        self.slot, self.playback, self.name = Slot(session, "variable", name), playback, name
        self.type = type_of(self.slot.entry)
        self._default = value_at(self.slot.entry, ("default",))
        self.title = TextLine("name")
        self.title.setFixedWidth(_NAME_WIDTHS[0])
        self._source = {"var": name.removeprefix(join_address(self.slot.scope, ""))}
        self._scope = self.slot.scope
        self._storage: str | None = None
        self.title.show_text(self._source["var"])
        self.title.setToolTip(tip(f"{name}: {self.type or 'no type'}. Click to rename."))
        self.title.entered.connect(lambda new_name: session.rename("variable", name, new_name))
        self.control = CONTROLS[self.type]()
        self.control.driven.connect(self._drive)
        self.control.refused.connect(session.refused)
        self._drag = object()  # a constant's slider edits the graph, one step a drag
        for slider in self.control.findChildren(QtWidgets.QSlider):
            slider.sliderReleased.connect(lambda: setattr(self, "_drag", object()))
        self.glide = tool("chart-bell-curve-cumulative", "Jump to the slider's value, or glide there at the rate")
        self.glide.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.glide.setCheckable(True)
        self.glide.setFixedSize(46, 22)
        self.glide.setText("Jump")
        self.glide.toggled.connect(lambda on: self.glide.setText("Glide" if on else "Jump"))
        self.unfold = tool("tune-variant", "Type, default, bounds and rate")
        self.unfold.setCheckable(True)
        self.unfold.toggled.connect(self.refresh)
        self.unfold.clicked.connect(self._bring_into_view)
        self.remove = tool("delete-outline", "Remove this variable", self._remove)
        self.faults = Faults()
        self.form: Form | None = None  # built when first unfolded

        self.grip = Grip(self._source["var"], theme.SIGNAL_COLORS[self.type.signal] if self.type else theme.MUTED)
        top = row()
        top.addWidget(self.grip, 0, Qt.AlignmentFlag.AlignTop)
        for widget in (self.title, self.control, self.glide, self.unfold, self.remove):
            top.addWidget(widget, widget is self.control, Qt.AlignmentFlag.AlignTop)
        self.control.setMinimumHeight(max(22, self.control.minimumSizeHint().height()))
        self._layout = column(self, spacing=2)
        self._layout.addLayout(top)
        self._layout.addWidget(self.faults)
        self.glide.setVisible(self.control.glides)

    def refresh(self) -> None:
        raw, problems = self.slot.entry, self.slot.session.problems_of("variable", self.name)
        session = self.slot.session
        self._storage = storage_of(session, self._scope, self._source)
        elsewhere = f'It follows "{self._storage}".' if self._storage else "Its sub-graph node gives it its value."
        elsewhere = "A constant: this changes the graph." if self._is_constant else elsewhere
        self.control.setToolTip(tip("" if self._storage == self.name and not self._is_constant else elsewhere))
        self.glide.setEnabled(self._storage is not None and not self._is_constant)
        self.title.setReadOnly(session.linked is not None)
        self.remove.setEnabled(session.linked is None)
        self.control.declare(raw)
        self.faults.show_problems(problems)
        if (default := value_at(raw, ("default",))) != self._default:
            self._default = default
            if default is not None and not problems:
                self.playback.drive(self.name, default)
        if self.unfold.isChecked() and self.form is None:
            self.form = Form(self.slot, fields_of(Variable))
            self.form.setContentsMargins(12, 2, 0, 6)
            self._layout.addWidget(self.form)
        if self.form:
            self.form.setVisible(self.unfold.isChecked())
            self.form.setEnabled(session.linked is None)
            self.form.refresh()
            for field in _IDLE_FIELDS.get(self.type, ()):
                self.form.rows[field].setVisible(value_at(raw, (field,)) is not None)
        self.show_value()

    def show_value(self) -> None:
        value = value_of(self.playback, self._scope, self._source)
        if self._is_constant and not self.slot.session.problems_of("variable", self.name):
            value = value_at(self.slot.entry, ("default",)) or 0
        # The preview takes up a change of type a moment before this row is replaced.
        is_live = value is not None and np.ndim(value) == (self.type is VariableType.VECTOR)
        self.control.setEnabled(is_live and self._storage is not None)
        if is_live:
            self.control.display(value)

    def _bring_into_view(self) -> None:
        if self.unfold.isChecked() and (area := area_around(self)):
            area.show_from_top(self)

    @property
    def _is_constant(self) -> bool:
        return self._storage == self.name and value_at(self.slot.entry, ("constant",)) is True

    def _drive(self, value: Any) -> None:
        if self._is_constant:
            is_dragged = any(slider.isSliderDown() for slider in self.control.findChildren(QtWidgets.QSlider))
            self.slot.inner("default").set(
                np.round(value, 5) if self.type is not VariableType.BOOL else value, self._drag if is_dragged else None
            )
            return
        self.playback.drive(self._storage or self.name, value, self.glide.isChecked())
        self.show_value()

    def _remove(self) -> None:
        with self.slot.session.edit(f"Remove {self.name}") as graph:
            graph.remove_variable(self.name)


class VariablesPanel(QtWidgets.QWidget):
    def __init__(self, session: Session, playback: Playback) -> None:
        super().__init__()
        self.session, self.playback = session, playback
        self.rows: dict[str, VariableRow] = {}
        self._filtered = "", 0  # the scope that the filter was typed in, and how many variables it had
        self.add_menu = QtWidgets.QMenu(self)
        self.add_button = tool("plus", "Add a variable", text="Add")
        self.add_button.clicked.connect(self._open_menu)
        self._hint = label("No variables yet. Add one, then bind a node's input to it in the inspector.", "hint", True)
        self._outside, self._where = label("Of the graphs around it", "hint"), ShortLabel("hint")
        self._where.setMinimumWidth(110)
        content = QtWidgets.QWidget()
        self._rows = column(spacing=4)
        inner = column(content, margin=6)
        inner.addWidget(self._hint)
        inner.addLayout(self._rows)
        inner.addStretch()
        self.scroller = scroller()
        self.scroller.setWidget(content)
        layout = column(self, spacing=0)
        self.filter = QtWidgets.QLineEdit(placeholderText="Filter", clearButtonEnabled=True, maximumWidth=130)
        self.filter.textChanged.connect(self._narrow)
        layout.addWidget(bar(label("Variables", "heading"), self._where, None, self.filter, self.add_button))
        layout.addWidget(self.scroller)
        session.opened.connect(self._clear)
        session.changed.connect(self.refresh)
        playback.sampled.connect(self._show_values)

    def add(self, type: VariableType) -> None:
        with self.session.edit("Add a variable"):
            name = join_address(self.session.scope, declare(self.session, type))
        self.rows[name].title.start_typing()
        self.reveal(name)

    def reveal(self, name: str) -> None:
        if shown := self.rows.get(name):
            # Later, as a new row has no place until the layout has run.
            QtCore.QTimer.singleShot(30, shown, lambda: self.scroller.ensureWidgetVisible(shown, 0, 10))

    def refresh(self) -> None:
        document, scopes = self.session.document, ("", *trail_to(self.session.scope))
        declared = {
            join_address(scope, name): raw
            for scope in reversed(scopes)
            for name, raw in document.section(*document.body_path(scope), "variables").items()
        }
        # A variable that a sub-graph declares again, and shares, has one row.
        holders = {
            name: storage_of(self.session, split_address(name)[0], {"var": split_address(name)[1]}) for name in declared
        }
        firsts = {(split_address(name)[1], holders[name]): name for name in reversed(declared)}
        declared = (
            {name: raw for name, raw in declared.items() if name in firsts.values()}
            if self.session.linked
            else declared
        )
        unfolded = {name for name, each in self.rows.items() if each.unfold.isChecked()}
        for name, each in list(self.rows.items()):
            if name not in declared or each.type is not type_of(declared[name]):
                discard(self.rows.pop(name))
                self._rows.removeWidget(each)
        self._rows.removeWidget(self._outside)
        for index, name in enumerate(declared):
            if name not in self.rows:
                self.rows[name] = VariableRow(self.session, self.playback, name)
                self._rows.insertWidget(index, self.rows[name])
                self.rows[name].show()
                self.rows[name].unfold.setChecked(name in unfolded)
            self.rows[name].refresh()
        inner = [name for name in declared if self.session.scope and name.startswith(self.session.scope + "/")]
        self._rows.insertWidget(len(inner), self._outside)
        self._outside.setVisible(bool(self.session.scope) and len(inner) < len(declared))
        self._where.setText(f" of {split_address(self.session.scope)[1]}" if self.session.scope else "")
        self.add_button.setEnabled(self.session.linked is None)
        self._hint.setVisible(not declared)
        widest = max((self.fontMetrics().horizontalAdvance(split_address(name)[1]) for name in declared), default=0)
        for each in self.rows.values():
            each.title.setFixedWidth(int(np.clip(widest * 1.15 + 12, *_NAME_WIDTHS)))
        self.filter.setVisible(len(declared) > _MOST_UNFILTERED)
        if self._filtered != (self.session.scope, len(declared)):  # or it could hide a variable that was just added
            self._filtered = self.session.scope, len(declared)
            self.filter.clear()

    def _narrow(self, text: str) -> None:
        for name, each in self.rows.items():
            each.setVisible(text.strip().casefold() in split_address(name)[1].casefold())

    def _open_menu(self) -> None:
        self.add_menu.clear()
        for type in VariableType:
            self.add_menu.addAction(type.capitalize(), partial(self.add, type))
        if outer := outer_variables(self.session)[:_MOST_OFFERED]:
            self.add_menu.addSeparator()
            self.add_menu.addAction("Like one outside:").setEnabled(False)
        for name in outer:
            self.add_menu.addAction(caption(name), partial(declare_as_outside, self.session, name))
        self.add_menu.popup(self.add_button.mapToGlobal(self.add_button.rect().bottomLeft()))

    def _clear(self) -> None:
        while self.rows:
            gone = self.rows.popitem()[1]
            discard(gone)
            self._rows.removeWidget(gone)

    def _show_values(self) -> None:
        for each in self.rows.values():
            if not each.isHidden():
                each.show_value()
