"""The scrub bar under the viewport, and its commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6 import QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor import theme
from app.editor.playback import FRAME, Playback
from app.editor.rewind.scrubber import Scrubber
from app.editor.widgets.plain import action_button, bar, column, label, set_role, tip
from graph_core.replay.inputs import DIFFERS


class ScrubBar(QtWidgets.QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.playback, self.rewind = playback, playback.rewind
        self.scrubber = Scrubber()
        self.back = self._action("Back one frame", "step-backward", ",", partial(self._skip_frames, -1))
        self.earlier = self._action("Back one second", "rewind", "[", partial(self._skip, -1))
        self.later = self._action("On one second", "fast-forward", "]", partial(self._skip, 1))
        self.live = self._action("Back to live", "skip-forward", "Ctrl+End", playback.go_live)
        self.live.setIconText("Live")
        self.branch = self._action("Go live from here, and drop what came after", "source-branch", "", self._branch)
        self.beside = QtGui.QAction("Keep the ghost beside the character", self, checkable=True, checked=True)
        self.beside.setIcon(theme.icon("ghost-outline"))
        self.beside.setToolTip(tip("The ghost is the motion before the edit. Off, it goes where that really went."))
        self.offset = label(role="hint")
        self.offset.setFixedWidth(50)
        self.offset.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.note = label(role="hint", wrap=True)
        self.note.setMargin(4)
        self.live_button, self.branch_button = action_button(self.live, with_text=True), action_button(self.branch)
        self.ghost_button = action_button(self.beside)
        self.strip = bar(self.scrubber, self.offset, self.ghost_button, self.branch_button, self.live_button)
        layout = column(self, spacing=0)
        layout.addWidget(self.note)
        layout.addWidget(self.strip)

        self.scrubber.sought.connect(playback.seek)
        self.scrubber.wheeled.connect(self._skip_frames)
        for signal in (playback.sampled, self.rewind.switched, self.rewind.learned):
            signal.connect(self.refresh)
        self.refresh()

    @property
    def commands(self) -> list[QtGui.QAction]:
        return [self.back, self.earlier, self.later, self.live, self.branch, self.beside]

    def refresh(self) -> None:
        reel, scrubber, rewound = self.rewind.reel, self.scrubber, self.rewind.rewound
        ghost = reel is not None and reel.ghost is not None
        if reel:
            scrubber.start, scrubber.end, scrubber.time = reel.timeline.start, reel.timeline.end, reel.time
        scrubber.revised_from = reel.revised_from if reel and ghost else None
        scrubber.live, scrubber.happenings = not rewound, self.rewind.happenings()
        scrubber.setEnabled(reel is not None)
        scrubber.update()
        ago = scrubber.end - scrubber.time
        self.offset.setText(f"\u2212{ago:.2f} s" if rewound else f"{scrubber.end - scrubber.start:.0f} s")
        for action in (self.live, self.branch, self.later):
            action.setEnabled(rewound)
        self.beside.setEnabled(ghost)
        self._show_note()

    def _show_note(self) -> None:
        replay = self.rewind.replay
        self.note.setVisible(replay is not None)
        if replay:
            differs = any(each.event.kind == DIFFERS for each in self.rewind.happenings())
            doubts = "; ".join([*replay.changes, *["the motion is not bit for bit as it was recorded"] * differs])
            self.note.setText(f"Replaying {Path(replay.name).name}" + f": {doubts[:240]}." * bool(doubts))
            set_role(self.note, "warning" if doubts else "hint")

    def _action(self, text: str, icon: str, keys: str, run: Callable[[], None]) -> QtGui.QAction:
        action = QtGui.QAction(theme.icon(icon), text, self)
        action.setShortcut(keys)
        action.setToolTip(text + f" ({keys})" * bool(keys))
        action.triggered.connect(lambda: run())
        return action

    def _skip(self, seconds: float) -> None:
        if reel := self.rewind.reel:
            self.playback.seek(reel.time + seconds)

    def _skip_frames(self, frames: int) -> None:
        if self.rewind.rewound or frames < 0:
            self._skip(frames * FRAME)

    def _branch(self) -> None:
        if reel := self.rewind.reel:
            reel.branch()
            self.playback.advance(0)
