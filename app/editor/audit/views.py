"""The parts of the audit's dock, each with its own controls."""

import html

import numpy as np
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.audit.cloud import Cloud, CloudView, clouds_of
from app.editor.audit.heatmap import Heatmap, grid_of
from app.editor.playback import Playback
from app.editor.widgets.plain import Choice, ShortLabel, bar, column, label, row, set_role
from graph_core.audit import report
from graph_core.audit.auditing import Audit
from graph_core.audit.axes import Axis
from graph_core.audit.findings import Finding
from graph_core.audit.survey import TITLES, Limits, Survey
from graph_core.compiler.compilation import Compilation

_NOT_RUN = "Run the audit to see where the feet slide, the joints pop, or the speed is missed."


class Tiles(QtWidgets.QWidget):
    """Each measure's worst figure, with the clips' own. A click on one shows it on the map."""

    chosen = QtCore.Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QtWidgets.QPushButton] = {}
        self.figures: dict[str, tuple[QtWidgets.QLabel, QtWidgets.QLabel]] = {}
        for measure in Limits._fields:
            button = self.buttons[measure] = QtWidgets.QPushButton()
            button.setCheckable(True)
            button.setAutoExclusive(True)
            button.setFixedHeight(62)
            button.setAccessibleName(TITLES[measure])
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(lambda _=False, measure=measure: self.chosen.emit(measure))
            self.figures[measure] = worst, own = ShortLabel(), ShortLabel("hint")
            worst.setFont(theme.font(15, bold=True))
            title, layout = ShortLabel("hint"), column(button, spacing=0)
            title.setText(TITLES[measure].capitalize())
            layout.setContentsMargins(8, 4, 2, 4)
            for each in (title, worst, own):
                layout.addWidget(each)
        row(*self.buttons.values(), on=self).setContentsMargins(6, 6, 6, 6)
        self.buttons["skate"].setChecked(True)

    def show_audit(self, audit: Audit | None) -> None:
        for measure, (worst, own) in self.figures.items():
            reading = audit.survey.readings.get(measure) if audit else None
            if audit is None or reading is None or np.isnan(reading.values).all():
                self.buttons[measure].setEnabled(False)
                worst.setText("\u2013")
                own.setText("" if audit is None else "no foot planted" if reading else "none asked for")
                set_role(worst, "hint")
                continue
            self.buttons[measure].setEnabled(True)
            worst.setText(report.figure(float(np.nanmax(reading.values)), measure))
            asked = measure in ("speed", "turn")
            own.setText("of what is asked" if asked else f"clips {report.figure(reading.sources.max(), measure)}")
            advice = {each.advice for each in (*audit.findings, *audit.notes) if each.measure == measure}
            set_role(worst, "error" if False in advice else "warning" if advice else "")


class MapView(QtWidgets.QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback, self.measure = playback, "skate"
        self._survey: Survey | None = None
        self._names: list[str | None] = [None, None]
        self.heatmap, self.choices = Heatmap(), (Choice(), Choice())
        for number, choice in enumerate(self.choices):
            choice.setAccessibleName(("Across", "Up")[number])
            choice.chosen.connect(lambda name, number=number: self._choose(number, name))
        layout = column(self, spacing=0)
        layout.addWidget(bar(label("Map  ", "heading"), self.choices[0], label("by", "hint"), self.choices[1]))
        layout.addWidget(self.heatmap, 1)

    def show_survey(self, survey: Survey | None) -> None:
        self._survey, names = survey, [axis.name for axis in survey.axes] if survey else []
        if survey and (self._names[0] not in names or self._names[1] not in (*names, None)):
            self._names = [*names, None, None][:2]
        self.show_measure(self.measure)

    def show_measure(self, measure: str) -> None:
        survey, self.measure = self._survey, measure
        options = [(axis.name, axis.name) for axis in survey.axes] if survey else []
        for number, choice in enumerate(self.choices):
            choice.offer(
                options + [("nothing", None)] * number * bool(options), self._names[number] if options else None
            )
            choice.setEnabled(len(options) > number)
        if survey is None or not survey.axes or measure not in survey.readings:
            hint = "This graph has no variable to sweep." if survey and not survey.axes else "Nothing asks for this."
            self.heatmap.show_grid(None, None, hint if survey else _NOT_RUN)
            return
        axes = [axis for name in self._names for axis in survey.axes if axis.name == name]
        self.heatmap.show_grid(survey, grid_of(survey, measure, axes))
        self.follow()

    def follow(self) -> None:
        """Mark where the variables are now."""
        present = [self._value(axis) for axis in self.heatmap.grid.axes] if self.heatmap.grid else []
        if present != self.heatmap.present:
            self.heatmap.present = present
            self.heatmap.update()

    def _value(self, axis: Axis) -> float | None:
        value = self._playback.value(axis.variable)
        return None if value is None else float(np.resize(value, 3)[axis.part or 0])

    def _choose(self, number: int, name: str | None) -> None:
        if name == self._names[1 - number]:
            self._names[1 - number] = self._names[number]
        self._names[number] = name
        self._names = sorted(self._names, key=lambda name: name is None)
        self.show_measure(self.measure)


class ExamplesView(QtWidgets.QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback, self._clouds = playback, dict[str | None, Cloud]()
        self.view, self.choice = CloudView(), Choice()
        self.choice.setAccessibleName("Examples")
        self.choice.chosen.connect(self._show)
        layout = column(self, spacing=0)
        layout.addWidget(bar(label("Examples  ", "heading"), self.choice))
        layout.addWidget(self.view, 1)

    def show_graph(self, compilation: Compilation) -> None:
        self._clouds = {cloud.space: cloud for cloud in clouds_of(compilation)}
        space = self.view.cloud.space if self.view.cloud else None
        self._show(space if space in self._clouds else None)

    def follow(self) -> None:
        """Swell the examples that are playing."""
        view, probe = self.view, self._playback.probe
        if view.cloud:
            weights = {node: round(probe.nodes[node], 2) for node in view.cloud.nodes if node in probe.nodes}
            present = probe.cursors.get(view.cloud.space or "")
            if (weights, present) != (view.weights, view.present):
                view.weights, view.present = weights, present
                view.update()

    def _show(self, space: str | None) -> None:
        self.choice.offer([(name or "all, by velocity", name) for name in self._clouds], space)
        self.view.show_cloud(self._clouds.get(space))
        self.follow()


class FindingsView(QtWidgets.QWidget):
    picked = QtCore.Signal(Finding)

    def __init__(self) -> None:
        super().__init__()
        self.findings: list[Finding] = []
        self.list, self.verdict, self.hint = QtWidgets.QListWidget(), label(), label(role="hint", wrap=True)
        self.list.setItemDelegate(_Paragraphs(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QtWidgets.QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QtWidgets.QListView.ResizeMode.Adjust)
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(lambda item: self.picked.emit(self.findings[self.list.row(item)]))
        self.hint.setMargin(8)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = column(self, spacing=0)
        layout.addWidget(bar(label("Findings", "heading"), None, self.verdict))
        layout.addWidget(self.list, 1)
        layout.addWidget(self.hint, 1)

    def show_audit(self, audit: Audit | None) -> None:
        self.findings = [*audit.findings, *audit.notes] if audit else []
        self.list.clear()
        for finding in self.findings:
            node, headline, cause, moment = map(
                html.escape,
                (
                    finding.node,
                    report.headline(finding),
                    report.cause(finding),
                    report.moment(finding.trial, finding.tick),
                ),
            )
            color = theme.WARNING if finding.advice else theme.ERROR
            self.list.addItem(
                f'<b>{node}</b>&nbsp; <span style="color:{color}">{"note: " * finding.advice}{headline}</span><br>'
                f'{cause}<br><span style="color:{theme.MUTED}">{moment}</span>'
            )
        count = len(audit.findings) if audit else 0
        self.verdict.setText("" if audit is None else f"failed: {count}" if count else "passed")
        set_role(self.verdict, "error" if count else "hint")
        self.hint.setText(
            "Nothing is over its limit."
            if audit
            else "Each finding names a node and a likely cause. A click on one shows its moment in the preview."
        )
        self.list.setVisible(bool(self.findings))
        self.hint.setVisible(not self.findings)


class _Paragraphs(QtWidgets.QStyledItemDelegate):
    """Draws items as wrapped rich text."""

    def __init__(self, view: QtWidgets.QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def _document(self, index: QtCore.QModelIndex | QtCore.QPersistentModelIndex) -> QtGui.QTextDocument:
        document = QtGui.QTextDocument()
        document.setDocumentMargin(7)
        document.setHtml(f'<div style="color:{theme.TEXT}">{index.data()}</div>')
        document.setTextWidth(self._view.width() - 12)
        return document

    def sizeHint(
        self, option: QtWidgets.QStyleOptionViewItem, index: QtCore.QModelIndex | QtCore.QPersistentModelIndex
    ) -> QtCore.QSize:
        return self._document(index).size().toSize()

    def paint(
        self,
        painter: QtGui.QPainter,
        option: QtWidgets.QStyleOptionViewItem,
        index: QtCore.QModelIndex | QtCore.QPersistentModelIndex,
    ) -> None:
        self._view.style().drawPrimitive(
            QtWidgets.QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, self._view
        )
        painter.save()
        painter.setPen(QtGui.QColor(theme.RAISED))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        painter.translate(option.rect.topLeft())
        self._document(index).drawContents(painter)
        painter.restore()
