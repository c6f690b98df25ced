"""The Script panel: the text and its problems, the buttons that perform it, and its timeline, feedback and heights."""

from functools import partial

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.performing.commands import ScriptCommands
from app.editor.performing.directing import Directing
from app.editor.performing.files import ScriptFiles
from app.editor.performing.heights import Heights
from app.editor.performing.notes import Notes, of_event, of_fault
from app.editor.performing.reading import block_lanes, lines_by_id, subjects_by_id
from app.editor.performing.strokes import Way
from app.editor.performing.text import ScriptText
from app.editor.performing.timeline import Timeline
from app.editor.scene.panels import Tabs
from app.editor.scene.staging import Staging
from app.editor.widgets.plain import Choice, ShortLabel, action_button, bar, column, label, row, tip, tool
from graph_core.behaviour.actions.plan import Hand
from graph_core.errors import KinetreeError

_WAYS = {
    Way.CARRY: ("hand-back-right-outline", "Carry: pick it up, and set it on what the pointer is over"),
    Way.SLIDE: ("cursor-move", "Slide: keep it level"),
    Way.LIFT: ("arrow-up-down", "Lift or lower it (or hold Shift)"),
    Way.TURN: ("rotate-360", "Turn it about the vertical (or hold Ctrl)"),
    Way.TILT: ("rotate-right", "Tilt it, as for pouring"),
    Way.TOUCH: ("gesture-tap", "Touch anything, and move nothing"),
}
_HANDS = [("Right hand", Hand.RIGHT), ("Left hand", Hand.LEFT), ("Both hands", Hand.BOTH)]
_SHOW = "Drag things in the viewport, work knobs, sliders and doors, and click buttons. Stop puts them back."
_MOST_FAULTS = 100  # listed; all are marked
_FAULTS_HEIGHT = 84  # pixels


class ScriptPanel(QtWidgets.QWidget):
    wanted = QtCore.Signal()  # it should be brought on show

    def __init__(self, window: QtWidgets.QWidget, staging: Staging, files: ScriptFiles) -> None:
        super().__init__()
        directing = self.directing = Directing(staging, files)
        self.sheet, self.take, self.session = files.sheet, directing.take, staging.session
        self.text = ScriptText(self.sheet, lambda: directing.setting)
        self.commands = ScriptCommands(window, directing, self.text)
        self.name, self.faults, self.timeline, self.heights = ShortLabel("heading"), Notes(), Timeline(), Heights()
        self.feedback = Notes("Sync points, actions and warnings are listed here as the script is performed.")
        self.pages = Tabs(
            ("Timeline", "chart-timeline", "When each behaviour, or each hand, does what"),
            ("Feedback", "message-text-outline", "What happened in the last performance"),
            ("Heights", "human-male-height", "The ergonomics check: who can't reach what"),
        )
        self.hand, self.ways = Choice(), {way: tool(*look, partial(self._use, way)) for way, look in _WAYS.items()}
        self.transport, self.recording = self._transport(), self._recording_strip()
        self._lines: dict[str, int] = {}  # of the ids in the script that was last performed
        self._subjects: dict[str, str] = {}
        self._warned = 0
        self._lay_out()

        for source in (self.faults, self.feedback, self.timeline, self.heights.notes):
            source.line_picked.connect(self.text.go_to_line)
        for signal in (self.commands.used, self.sheet.replaced, directing.wanted):
            signal.connect(self.wanted)
        for signal in (self.sheet.replaced, self.session.replaced):
            signal.connect(self.heights.clear)
        self.sheet.replaced.connect(self._begin_script)
        self.sheet.changed.connect(self._show_name)
        self.sheet.document.contentsChange.connect(lambda *_: self.heights.outdate())
        self.text.cursorPositionChanged.connect(lambda: self.timeline.show_line(self.text.line))
        self.timeline.scrubbed.connect(self.take.seek)
        self.pages.owner.chosen.connect(self.session.show_character)
        self.heights.asked.connect(self._check_heights)
        self.hand.chosen.connect(partial(setattr, directing.demonstration, "hand"))
        self.session.changed.connect(self._offer_characters)
        self.take.began.connect(self._begin_take)
        directing.read.connect(self._show_reading)
        directing.playback.stepped.connect(self._show_playhead)
        directing.playback.sampled.connect(self._show_take)
        directing.demonstration.switched.connect(self._show_recording)
        directing.demonstration.derived.connect(self.commands.refresh)
        for show in (self._show_name, self._show_reading, self._show_recording):
            show()

    def watch(self, watched: bool) -> None:
        """Behind another panel, or closed, it does no work."""
        self.directing.watched = watched
        self.directing.check_soon()

    def stop(self) -> None:
        self.directing.timer.stop()
        self.heights.cancel()

    def hideEvent(self, event: QtGui.QHideEvent) -> None:
        if (dock := self.parentWidget()) and dock.isHidden() and not event.spontaneous():
            QtCore.QTimer.singleShot(0, self, lambda: self.directing.demonstration.end() if dock.isHidden() else None)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        is_wide = self.width() > 2 * self.height()
        self._split.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)
        self._fit_faults()

    def _lay_out(self) -> None:
        commands, upper, lower = self.commands, QtWidgets.QWidget(), QtWidgets.QWidget()
        new, insert = (action_button(menu.menuAction(), with_text=True) for menu in (commands.new, commands.insert))
        commands.new.menuAction().setIconText("New")
        more = tool("dots-vertical", "Save as, save the plan, derive from events")
        more.setMenu(commands.more)
        for button in (new, insert, more):
            button.setPopupMode(button.ToolButtonPopupMode.InstantPopup)
        head = bar(self.name, insert, new, action_button(commands.open), action_button(commands.save), more)
        head.layout().setStretch(0, 1)  # type: ignore[union-attr]
        for tab, page in zip(self.pages.holders.values(), (self.timeline, self.feedback, self.heights), strict=True):
            tab.addWidget(page)
        self.pages.tabs["Timeline"].setChecked(True)
        self.pages.owner.setToolTip(tip("Who performs"))
        self.pages.owner.setFixedWidth(96)
        self._split = QtWidgets.QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=3)
        for holder, parts in ((upper, (self.text, self.faults)), (lower, (self.transport, self.recording, self.pages))):
            layout = column(holder, spacing=0)
            for part in parts:
                layout.addWidget(part, part in (self.text, self.pages))
            self._split.addWidget(holder)
        self._split.setSizes([560, 440])
        layout = column(self, spacing=0)
        layout.addWidget(head)
        layout.addWidget(self._split, 1)

    def _transport(self) -> QtWidgets.QWidget:
        commands = self.commands
        commands.walk.setIconText("Walk")
        self.play, walk, self.record = (
            action_button(each, True) for each in (commands.play, commands.walk, commands.record)
        )
        return bar(self.play, action_button(commands.stop), action_button(commands.reset), walk, None, self.record)

    def _recording_strip(self) -> QtWidgets.QWidget:
        self.hand.offer(_HANDS, Hand.RIGHT)
        self.hand.setFixedWidth(96)
        self.hand.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for button in self.ways.values():
            button.setCheckable(True)
            button.setAutoExclusive(True)
            button.setIconSize(QtCore.QSize(18, 18))
        self.ways[Way.CARRY].setChecked(True)
        strip = QtWidgets.QWidget()
        layout = column(strip, spacing=4)
        layout.setContentsMargins(8, 4, 6, 6)
        layout.addLayout(row(self.hand, *self.ways.values(), None, action_button(self.commands.take_back)))
        layout.addWidget(label(_SHOW, "hint", wrap=True))
        return strip

    def _use(self, way: Way) -> None:
        self.directing.demonstration.way = way

    def _begin_script(self) -> None:
        self.timeline.show_lanes([], self.timeline.hint)
        self.timeline.fit()
        self.text.show_faults([])
        self.text.moveCursor(QtGui.QTextCursor.MoveOperation.Start)

    def _show_name(self) -> None:
        self.name.setText(self.sheet.draft.name + " •" * self.sheet.modified)
        self.name.setToolTip(tip(self.sheet.draft.path or "Not in a file of your own yet"))

    def _offer_characters(self) -> None:
        scene = self.session.scene
        names = [(name[:60], name) for name in (scene.setup.characters if scene else ())]
        self.pages.owner.offer(names or [("Nobody" if scene else "This graph", None)], self.session.character)
        self.heights.outdate()

    def _show_reading(self) -> None:
        reading = self.directing.reading
        self.text.show_faults(reading.faults)
        self.faults.show_notes([of_fault(fault) for fault in reading.faults[:_MOST_FAULTS]])
        self.faults.setVisible(bool(reading.faults))
        self._fit_faults()
        hint = "Mend what is marked above, to see the timeline." if reading.faults else ""
        if reading.faults and not reading.lanes and self.timeline.lanes:
            self.timeline.fade()
        else:
            self.timeline.show_lanes(reading.lanes, hint or "A lane for each behaviour, or each hand, will be here.")
        self._show_playhead()

    def _fit_faults(self) -> None:
        self.faults.doItemsLayout()
        last = self.faults.item(self.faults.count() - 1)
        needed = self.faults.visualItemRect(last).bottom() + self.faults.verticalScrollBar().value() + 2 if last else 0
        self.faults.setFixedHeight(min(needed, _FAULTS_HEIGHT))

    def _begin_take(self) -> None:
        self._lines, self._subjects, self._warned = lines_by_id(self.sheet.text), subjects_by_id(self.sheet.text), 0

    @property
    def _is_current(self) -> bool:
        """Whether what was performed is what is written."""
        return self.take.script is not None and self.take.script.source == self.sheet.text

    def _show_playhead(self) -> None:
        if self.directing.watched:
            clock = self.take.clock if self._is_current else None
            self.timeline.show_playhead(clock)
            bars = () if clock is None else (each for lane in self.timeline.lanes for each in lane.bars)
            self.text.show_playing({each.line for each in bars if clock is not None and each.start <= clock < each.end})

    def _show_take(self) -> None:
        self.commands.refresh()
        heard = self.take.heard
        if not self.directing.watched:
            return
        if self._is_current and (block := self.take.block):  # whose walks take as long as they take
            self.timeline.show_lanes(block_lanes(block, self._subjects))
        file = self.take.script.name if self.take.script else ""
        notes = [of_event(each.event, self.take.zero, file, self._lines) for each in heard]
        self.feedback.show_notes(notes)
        warnings, tab = [note for note in notes if note.severity], self.pages.tabs["Feedback"]
        if len(warnings) > self._warned:
            self.session.refused.emit(warnings[-1].text)
        if tab.property("warns") != bool(warnings):
            tab.setProperty("warns", bool(warnings))
            tab.setIcon(theme.icon("alert", theme.WARNING) if warnings else theme.icon("message-text-outline"))
        self._warned = max(self._warned, len(warnings))

    def _show_recording(self) -> None:
        recording = self.directing.demonstration.recording
        self.recording.setVisible(recording)
        self.text.setReadOnly(recording)
        self.commands.refresh()
        self.directing.check_soon()

    def _check_heights(self) -> None:
        directing, session = self.directing, self.session
        try:
            directing.require(directing.check().plan, "Heights are checked for an action script or a plan.")
            if session.scene is None or session.character is None:
                raise KinetreeError("Heights are checked in a scene, on one of its characters.")
            if directing.playback.warming:  # a thread would compile them again, and hold up the window
                raise KinetreeError("The scene's kernels are still being compiled. Check once it is running.")
            self.heights.start(session.scene, session.character, self.sheet.script, directing.walk)
        except KinetreeError as error:
            session.refused.emit(str(error))
