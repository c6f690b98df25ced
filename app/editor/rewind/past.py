"""What the viewport and the traces show of a past moment: the seconds that led up to it, and the ghost."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from PySide6 import QtCore, QtGui

from app.editor.panels.stage import Stage
from app.editor.panels.traces import SECONDS, TracesPanel
from app.editor.rewind.rewinder import clock_of
from app.editor.rewind.scrubber import GHOST_COLOR
from graph_core.api.preview import Preview
from graph_core.replay.worlds import HeardWorld
from viewport.ghosts import Ghost
from viewport.overlay import Overlay

_OVERLAY = "recorded motion"
_SAMPLES = 90
_SETTLING = 80  # milliseconds after the last jump, since playing the seconds before it is too slow for every one
_BESIDE = 0.36  # of the character's size
_ALIKE = 1e-3  # metres


class Past(QtCore.QObject):
    def __init__(self, stage: Stage, traces: TracesPanel, beside: QtGui.QAction) -> None:
        super().__init__(stage)
        self.playback, self.rewind, self.viewport = stage.playback, stage.playback.rewind, stage.viewport
        self._traces, self._beside = traces, beside
        self._ghosts: dict[str | None, Ghost] = {}
        self.settling = QtCore.QTimer(self, singleShot=True, interval=_SETTLING)
        self.settling.timeout.connect(self._retrace)
        self.playback.jumped.connect(self._jump)
        self.playback.session.opened.connect(self._change_character)
        for signal in (self.playback.stepped, self.rewind.switched, beside.toggled):
            signal.connect(self._show_ghosts)

    def _change_character(self) -> None:
        if self.rewind.rewound:
            self.settling.start()

    def _jump(self) -> None:
        view = self.viewport.view
        self._traces.frozen = True
        self.settling.start()
        view.trail.clear()
        if view.subject and view.follow and not view.scene:
            view.camera.jump_to(view.subject.body, view.subject.bounds)

    def _retrace(self) -> None:
        reel, traces, trail = self.rewind.reel, self._traces, self.viewport.view.trail
        traces.frozen = False
        traces.clear()
        if reel is None or self.playback.preview is None:
            return
        spare, last = reel.spare(), 0.0
        spare.go(reel.timeline.keyframe_before(reel.timeline.count_at(reel.time - SECONDS)).count)
        trail.clear()
        for moment in np.linspace(max(reel.time - SECONDS, reel.timeline.start), reel.time, _SAMPLES)[:-1]:
            spare.go(reel.timeline.count_at(moment))
            if character := dict(_characters(spare.subject)).get(self._shown):
                if (now := clock_of(spare.subject)) < last:  # it was restarted
                    traces.clear()
                    trail.clear()
                traces.record(last := now, character, character.probe())
                trail.extend(character.position, 0.05)
        self.playback.sampled.emit()
        self.viewport.update()

    @property
    def _shown(self) -> str | None:
        return self.playback.session.character if self.playback.world else None

    def _show_ghosts(self) -> None:
        reel, view = self.rewind.reel, self.viewport.view
        if reel is None or reel.ghost is None:
            if view.overlays.pop(_OVERLAY, None) is not None:
                self._ghosts = {}
                self.viewport.update()
            return
        overlay = view.overlays[_OVERLAY] = Overlay()
        living = dict(_characters(reel.subject))
        for name, old in _characters(reel.ghost.subject):
            positions, new = old.positions, living.get(name)
            if new and name != self._shown and _alike(positions, new.positions):
                continue
            if name not in self._ghosts or self._ghosts[name].skeleton is not old._skeleton:
                self._ghosts[name] = Ghost(old._skeleton)
            if new and self._beside.isChecked():
                aside = _BESIDE * self._ghosts[name]._size * view.camera.axes[0]
                positions = positions - old.position + new.position + aside
            self._ghosts[name].draw(overlay, positions, old.rotations, GHOST_COLOR, 0.35)
            if name == self._shown:
                overlay.label(positions[positions[:, 1].argmin()], "before", GHOST_COLOR)
        self.viewport.update()


def _characters(subject: Any) -> Iterator[tuple[str | None, Preview]]:
    yield from subject._agents.items() if isinstance(subject, HeardWorld) else [(None, subject)]


def _alike(one: np.ndarray, other: np.ndarray) -> bool:
    return one.shape == other.shape and np.abs(one - other).max() < _ALIKE
