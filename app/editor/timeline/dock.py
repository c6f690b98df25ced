"""The timeline as the window sees it: gestures in; edits, held frames and onion skins out."""

from contextlib import suppress
from functools import partial
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.assets.jobs import Jobs
from app.editor.canvas.inline import InlineLine
from app.editor.playback import Playback
from app.editor.timeline.analysis import AnalysisButtons
from app.editor.timeline.lanes import END_COLOR, START_COLOR
from app.editor.timeline.reading import Pin, Study, read_clip
from app.editor.timeline.view import TimelineView
from app.editor.widgets.plain import ShortLabel, bar, column, label, tool
from graph_core.document.edits import free_name
from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats
from viewport.ghosts import Ghost, placed
from viewport.overlay import Overlay
from viewport.widget import ViewportWidget

_WORDED_WIDTH = 900  # pixels; under this its buttons have icons alone
_OVERLAY = "onion skins"


class TimelineDock(QtWidgets.QDockWidget):
    """It shows the clip node that was selected last. Closed, it works nothing out."""

    def __init__(self, window: QtWidgets.QMainWindow, playback: Playback, viewport: ViewportWidget, jobs: Jobs) -> None:
        super().__init__("Timeline", window)
        self.setObjectName("timeline")
        self.session, self.playback, self.viewport = playback.session, playback, viewport
        self.address: str | None = None
        self._held = False
        self._ends: list[tuple[Floats, Floats]] = []  # the poses at the start and the end
        self._ghost: Ghost | None = None
        self.view = view = TimelineView()
        self.line = InlineLine(view)
        self.switch = QtGui.QAction(theme.icon("chart-timeline"), "Clip timeline", self, checkable=True)
        self.switch.setShortcut("Ctrl+T")
        self.switch.toggled.connect(self._open)

        self.facts = ShortLabel("hint")
        self.analysis = AnalysisButtons(self.session, jobs)
        self.onion = tool(
            "animation-outline", "Show the cut's first and last pose at all times", self._show_ghosts, "Onion skins"
        )
        self.onion.setCheckable(True)
        zoom = tool("fit-to-page-outline", "Frame the cut (F); Home frames the source", partial(view.frame, True))
        close = tool("close", "Close the timeline (Ctrl+T)", self.switch.toggle)
        self.head = bar(label("Timeline  ", "heading"), self.facts, self.analysis, self.onion, zoom, close)
        self.head.layout().setStretch(1, 1)  # type: ignore[union-attr]
        self.setTitleBarWidget(QtWidgets.QWidget())
        column(self.titleBarWidget()).addWidget(self.head)
        self.head.setMinimumWidth(340)
        self.setWidget(QtWidgets.QWidget())
        layout = column(self.widget(), spacing=0)
        layout.addWidget(view, 1)
        window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self)
        window.addAction(self.switch)
        self.hide()

        view.scrubbed.connect(self._hold)
        view.trimmed.connect(self._trim)
        view.pin_moved.connect(self._move_pin)
        view.pin_added.connect(self._add_pin)
        view.pin_opened.connect(self._rename_pin)
        view.pin_removed.connect(self._remove_pin)
        view.released.connect(self._resume)
        view.escaped.connect(self._escape)
        self.session.opened.connect(self._forget)
        self.session.changed.connect(self._refresh)
        self.session.selected.connect(self._let_go)
        self.session.selected.connect(self._refresh)
        playback.switched.connect(self._resume)
        playback.stepped.connect(self._show_ghosts)
        playback.sampled.connect(self._show_head)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        styles = Qt.ToolButtonStyle
        for button in self.head.findChildren(QtWidgets.QToolButton):
            is_worded = button.text() and self.width() >= _WORDED_WIDTH
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon if is_worded else styles.ToolButtonIconOnly)

    def _open(self, shown: bool) -> None:
        self._let_go()
        self.setVisible(shown)
        self._refresh()

    def _forget(self) -> None:
        self.address, self._held = None, False

    def _refresh(self) -> None:
        session, view = self.session, self.view
        candidates = [*session.selection[:1], *filter(None, [self.address])] if self.switch.isChecked() else []
        readings = ((address, read_clip(session.document, address)) for address in candidates)
        address, clip = next((each for each in readings if each[1]), (None, None))
        is_new = address != self.address or (clip and clip.source) != (view.clip and view.clip.source)
        if is_new:
            self._let_go()
        self.address, view.clip, self._ends = address, clip, []
        if is_new:
            view.study = view.chosen = None
            self.line.abandon()
            view.frame()
        text = ""
        if clip:
            _, start, end = clip.excerpt
            text = f"{address}    {start:.2f}\u2013{end:.2f} s"
            with suppress(KinetreeError):  # it doesn't fit the character, as the list of problems says
                view.study = view.study or Study(clip.source)
                self._ends = [clip.source.pose(start), clip.source.pose(end)]
                gap, joint = view.study.seam(start, end)
                text += f"    seam {100 * gap:.1f} cm" * clip.loops + f" at {joint}" * (clip.loops and gap > 5e-4)
        self.facts.setText(text)
        self.analysis.show_clip(address)
        self._show_head()
        self._show_ghosts()

    def _show_head(self) -> None:
        if self.view.clip and not self._held:
            phase, (_, start, end) = self.playback.probe.phases.get(self.address or ""), self.view.clip.excerpt
            self.view.head = None if phase is None else start + phase * (end - start)
        self.view.update()

    def _show_ghosts(self) -> None:
        overlays, preview, clip = self.viewport.view.overlays, self.playback.preview, self.view.clip
        if not (clip and preview and self._ends and (self._held or self.onion.isChecked())):
            if overlays.pop(_OVERLAY, None) is not None:
                self.viewport.update()
            return
        if self._ghost is None or self._ghost.skeleton is not clip.source.character.skeleton:
            self._ghost = Ghost(clip.source.character.skeleton)
        overlay = overlays[_OVERLAY] = Overlay()
        for pose, color in zip(self._ends, (START_COLOR, END_COLOR), strict=True):
            self._ghost.draw(overlay, *placed(*pose, preview.position, preview.heading), color)
        self.viewport.update()

    def _hold(self, time: float) -> None:
        if self.address:
            self._held, self.view.head = True, time
            self.playback.hold(self.address, time)
            self.view.update()

    def _let_go(self) -> None:
        if self._held:
            self._held = False
            self.playback.hold("", None)

    def _resume(self) -> None:
        """While paused, the frame stays on show."""
        if self.playback.playing:
            self._let_go()

    def _escape(self, drag: object) -> None:
        if drag is not None:
            self.session.abandon(drag)
        self._let_go()

    def _trim(self, fields: dict[str, float], shown: float, gesture: object) -> None:
        with self.session.edit(f"Trim {self.address}", gesture) as graph:
            for field, time in fields.items():
                graph.set_field(self.address or "", field, time)
        self._hold(shown)

    def _write(self, label: str, field: str, number: int, entry: dict[str, Any] | None, gesture: object = None) -> None:
        """The list is written whole, as markers may so far have been the source's own."""
        assert self.view.clip and self.address
        entries = list(self.view.clip.lists[field])
        entries[number : number + 1] = [] if entry is None else [entry]
        with self.session.edit(f"{label} {field[:-1]}", gesture) as graph:
            graph.set_field(self.address, field, entries if entries or field == "markers" else None)

    def _change_pin(self, label: str, pin: Pin, fields: dict[str, Any], gesture: object) -> None:
        if self.view.clip and pin.number < len(entries := self.view.clip.lists[pin.field]):
            self._write(label, pin.field, pin.number, entries[pin.number] | fields, gesture)

    def _move_pin(self, pin: Pin, times: dict[str, float], gesture: object) -> None:
        self._change_pin("Move the", pin, times, gesture)
        self._hold(next(iter(times.values())))

    def _add_pin(self, field: str, time: float) -> None:
        """Its name is typed at once, in the same step."""
        assert self.view.clip
        number, gesture = len(self.view.clip.lists[field]), object()
        name = free_name(field[:-1], [pin.name for pin in self.view.clip.pins(field)])
        self._write("Add the", field, number, {"name": name, "time": time}, gesture)
        if self.session.linked is None:
            self._rename_pin(Pin(field, number, name, time, None), gesture)

    def _rename_pin(self, pin: Pin, gesture: object = None) -> None:
        lanes = self.view.lanes
        area = QtCore.QRect(round(lanes.x(pin.time)) + 8, round(lanes.rows[pin.field].y()), 120, 20)
        self.line.open(
            area,
            pin.name,
            lambda name: self._change_pin("Rename the", pin, {"name": name.strip() or pin.name}, gesture),
        )

    def _remove_pin(self, pin: Pin) -> None:
        self.view.chosen = None
        self._write("Remove the", pin.field, pin.number, None)
