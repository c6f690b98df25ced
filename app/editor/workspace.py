"""The canvas or a machine's chart, whichever is on show, under the breadcrumbs that lead back from it."""

from functools import partial
from pathlib import Path

from PySide6 import QtCore, QtWidgets
from PySide6.QtCore import Qt

from app.editor.canvas.actions import CanvasActions
from app.editor.canvas.activity import value_line
from app.editor.canvas.canvas import Canvas
from app.editor.canvas.finding import findable
from app.editor.canvas.search import SearchPopup
from app.editor.chart.chart import Chart
from app.editor.nesting import is_clip, is_machine, is_subgraph, node_at, trail_to
from app.editor.offers import Offer
from app.editor.playback import Playback
from app.editor.session import Session
from app.editor.subgraphs import start_empty, take_in_visited
from app.editor.widgets.plain import ShortLabel, bar, caption, column, discard, label, row, tip, tool
from graph_core.document.document import split_address, value_at
from graph_core.document.problems import Problem

_MOST_CRUMBS = 4


class Breadcrumbs(QtWidgets.QWidget):
    """It takes no room at the top graph."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.crumbs: list[QtWidgets.QToolButton] = []
        self._names: list[str] = []
        self._holder = QtWidgets.QWidget()
        self._row = row(on=self._holder)
        self._row.setSpacing(0)
        self._file = ShortLabel("warning")
        self.open_file = tool("open-in-new", "Close this graph and edit that file", text="Open its file")
        self.inline = tool(
            "import", "Copy the file and its assets into this graph", partial(take_in_visited, session), "Make inline"
        )
        self.notice = bar(self._file, self.open_file, self.inline)
        layout = column(self, spacing=1)
        layout.setContentsMargins(0, 1, 0, 0)
        self.up = tool("arrow-up-left", "Go back out (Esc)", session.leave)
        layout.addWidget(bar(self.up, self._holder, None))
        layout.addWidget(self.notice)
        session.changed.connect(self._refresh)

    def _refresh(self) -> None:
        session = self.session
        self.setVisible(bool(session.trail))
        self.notice.setVisible(session.linked is not None)
        self._file.setText(f"Read-only: {Path(session.linked or '').name}")
        self._file.setToolTip(tip(session.linked or ""))
        names = [session.name, *(split_address(address)[1] for address in session.trail)]
        if names == self._names:
            return
        self._names, self.crumbs = names, []
        for old in self._holder.children():
            if isinstance(old, QtWidgets.QWidget):
                discard(old)
        for depth, name in enumerate(names):
            hidden = 0 < depth <= len(names) - _MOST_CRUMBS
            if hidden and depth > 1:
                continue
            crumb = tool("chevron-right", name, partial(session.leave, depth))
            crumb.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            crumb.setText(
                "…"
                if hidden
                else caption(
                    self.fontMetrics().elidedText(
                        name, Qt.TextElideMode.ElideRight, 400 // min(len(names), _MOST_CRUMBS)
                    )
                )
            )
            crumb.setProperty("role", "here" if depth == len(names) - 1 else "")
            if depth:
                self._row.addWidget(label("\u203a", "hint"))
            self._row.addWidget(crumb)
            self.crumbs.append(crumb)


class Workspace(QtWidgets.QWidget):
    rename_asked = QtCore.Signal()
    clip_opened = QtCore.Signal()  # the selected clip node is wanted on the timeline

    def __init__(self, session: Session, playback: Playback, canvas: Canvas) -> None:
        super().__init__()
        self.session, self.canvas, self.chart = session, canvas, Chart(session, playback)
        self.playback, self.canvas_actions = playback, CanvasActions(canvas, playback)
        self.breadcrumbs = Breadcrumbs(session)
        self.finder = SearchPopup(self, "Find a node, a clip, a variable…", names=False)
        self._previewed = ShortLabel("warning")
        self.end_preview = tool("close", "Play the whole graph again (Esc)", lambda: playback.set_solo(None), "End")
        self.preview_notice = bar(self._previewed, self.end_preview)
        self.preview_notice.hide()
        self.views = canvas.viewer, self.chart.view
        self._stack = QtWidgets.QStackedLayout()
        layout = column(self, spacing=0)
        layout.addWidget(self.breadcrumbs)
        layout.addLayout(self._stack, 1)
        layout.addWidget(self.preview_notice)
        self.setFocusProxy(canvas.viewer)
        for view in self.views:
            self._stack.addWidget(view)
            view.escaped.connect(self._escape)
        canvas.node_opened.connect(self._double_click)
        playback.switched.connect(self._show_preview)
        playback.sampled.connect(self._show_previewed_value)
        session.changed.connect(self._show_preview)
        self.chart.node_asked.connect(self._go_to_pose)
        session.changed.connect(self._refresh)

    @property
    def front(self) -> Canvas | Chart:
        return self.chart if self.session.machine else self.canvas

    def enter_selection(self) -> None:
        if self.session.machine:
            self.chart.enter_selection()
        elif len(self.session.selection) == 1:
            self._enter(self.session.selection[0])

    def rename_selection(self) -> None:
        if comments := self._lone_comment():
            self.canvas.arranging.retitle(self.canvas.drawing.comments[comments[0]])
        else:
            self.rename_asked.emit()

    @property
    def has_comment_selected(self) -> bool:
        return bool(self._lone_comment())

    def frame_selection(self) -> None:
        self.front.frame_selection()

    def open_finder(self) -> None:
        every = list(findable(self.session.graph._document))
        self.finder.open(QtCore.QPoint(self.width(), self._stack.geometry().top()), every, self._go_to_found)

    def go_to_problem(self, problem: Problem) -> None:
        """To its node, wherever that lies; in a machine, to its state or transition."""
        address = problem.node or ""
        self.session.show_trail(trail_to(split_address(address)[0]))
        field, index, *_ = *problem.field, None, None
        if is_machine(node_at(self.session.document, address)) and isinstance(field, str) and isinstance(index, int):
            self.session.enter(address)
            self.session.select_parts([(field, index)])
        else:
            self.canvas.go_to(address)

    def _refresh(self) -> None:
        view = self.views[self.session.machine is not None]
        if view is not self._stack.currentWidget():
            self._stack.setCurrentWidget(view)
            self.setFocusProxy(view)
            view.setFocus()

    def _enter(self, address: str) -> bool:
        """False for a node that holds nothing to go into."""
        raw = node_at(self.session.document, address)
        if is_subgraph(raw) and value_at(raw, ("file",)) is None and value_at(raw, ("graph",)) is None:
            start_empty(self.session, address)
        if opens := is_machine(raw) or is_subgraph(raw):
            self.session.enter(address)
        elif opens := is_clip(raw) and self.session.selection == (address,):
            self.clip_opened.emit()
        return opens

    def _lone_comment(self) -> list[str]:
        comments = self.canvas.drawing.selected_comments
        return comments if len(comments) == 1 and not (self.session.selection or self.session.machine) else []

    def _go_to_found(self, found: Offer) -> None:
        comment = found.fields.get("comment")
        self.session.show_trail(trail_to(split_address(found.name)[0] if comment is None else found.name))
        if comment is None:
            self.canvas.go_to(found.name)
        else:
            self.canvas.drawing.select([], [comment])
            self.canvas.frame_selection()
        self.canvas.viewer.setFocus()

    def _escape(self) -> None:
        self.playback.set_solo(None) if self.playback.solo else self.session.leave()

    def _show_preview(self) -> None:
        self.canvas.drawing.show_previewed(self.playback.solo)
        self.preview_notice.setVisible(self.playback.solo is not None)
        self._show_previewed_value()

    def _show_previewed_value(self) -> None:
        if solo := self.playback.solo:
            value = value_line(self.playback.probe.values.get(solo))
            self._previewed.setText(f'Previewing "{solo}" {value or "alone"}')

    def _double_click(self, address: str) -> None:
        if not self._enter(address):
            self.rename_asked.emit()

    def _go_to_pose(self, address: str) -> None:
        if not self._enter(address):
            self.canvas.go_to(address)
