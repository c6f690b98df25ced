"""Keeping the script read against the scene, and what can be done with it there. It has no widgets."""

import time
from collections.abc import Callable

from PySide6 import QtCore

from app.editor.examples import script_for
from app.editor.performing import rehearsal
from app.editor.performing.demonstration import Demonstration
from app.editor.performing.files import ScriptFiles
from app.editor.performing.framing import frame_figure, frame_work
from app.editor.performing.markup import root_of
from app.editor.performing.reading import Reading, read
from app.editor.performing.sheet import Draft
from app.editor.performing.take import Take
from app.editor.performing.vocabulary import Setting
from app.editor.scene.staging import Staging
from graph_core.behaviour.actions.reading import ROOTS
from graph_core.errors import KinetreeError
from graph_core.world.agent import Agent

_DELAY = 300  # milliseconds from the last key to a check
_PATIENCE = 3  # times as long as checks take, if that is longer
_DEMONSTRATED = "Recorded.xml"


class Directing(QtCore.QObject):
    read = QtCore.Signal()  # there is a new `reading`
    wanted = QtCore.Signal()  # the script belongs with what has just been opened

    def __init__(self, staging: Staging, files: ScriptFiles) -> None:
        super().__init__(staging)
        self.staging, self.files, self.sheet = staging, files, files.sheet
        self.session, self.playback = staging.session, staging.playback
        self.take, self.demonstration = Take(self.playback), Demonstration(staging)
        self.reading = Reading([], [])
        self.walk = True
        self._costs = 0.0, 0.0  # seconds, of the last two checks
        self.watched = False  # whether anyone sees the reading; or else it is not kept up
        self._waiting: Callable[[], object] | None = None  # for the scene to run
        self._framing: Callable[[], object] | None = None  # likewise
        self._is_new = False  # whether the script has yet to be read in a scene
        self._is_shown = False  # whether it is that of the demonstration that is being recorded
        self._is_writing = False  # whether that is what is replacing the last one
        self.timer = QtCore.QTimer(self, singleShot=True, interval=_DELAY)
        self.timer.timeout.connect(self.check)
        for signal in (self.sheet.changed, self.session.changed, self.playback.restarted):
            signal.connect(self.check_soon)
        self.sheet.replaced.connect(self._note_script)
        self.playback.restarted.connect(self._carry_on, QtCore.Qt.ConnectionType.QueuedConnection)
        self.demonstration.derived.connect(self._write_down)

    @property
    def agent(self) -> Agent | None:
        world = self.playback.world
        return world.characters.get(self.session.character or "") if world else None

    @property
    def setting(self) -> Setting:
        return Setting.of(self.playback.world, self.playback.preview, self.session.character)

    def set_walk(self, walk: bool) -> None:
        self.walk = walk
        self.check_soon()

    def check_soon(self) -> None:
        if self.watched:
            self.timer.start()

    def check(self) -> Reading:
        self.timer.stop()
        began, world = time.perf_counter(), self.playback.world
        self.reading = read(self.sheet.script, world, self.agent, self.walk)
        if self._is_new and world:
            self._is_new = False
            if (named := self.reading.character) in world.characters and named != self.session.character:
                self.session.show_character(named)
                return self.check()
        self._costs = self._costs[1], time.perf_counter() - began
        self.timer.setInterval(max(_DELAY, round(1000 * _PATIENCE * min(self._costs))))
        self.read.emit()
        return self.reading

    def play(self) -> None:
        if self.demonstration.recording or not self._performer(self.play):
            return
        try:
            self.require(self.check().playable)
            assert self.agent
            self.take.play(self.agent, self.sheet.script, self.walk)
        except KinetreeError as error:
            self.session.refused.emit(str(error))

    def require(self, holds: object, otherwise: str = "There is nothing in the script to perform.") -> None:
        """Raises with the script's first problem, unless it `holds`."""
        if not holds:
            faults = sorted(self.reading.faults, key=lambda fault: fault.severity != "error")
            raise KinetreeError(f"Line {faults[0].line}: {faults[0].cause}" if faults else otherwise)

    def reset(self) -> None:
        self.take.reset()
        self.check_soon()

    def record(self) -> None:
        if self.demonstration.recording or not (agent := self._performer(self.record)):
            return
        if self.files.may_discard():
            if agent.performing:
                agent.stop_performing()
            self._is_shown = False
            self.demonstration.begin(agent._world)
            # The panel takes room from the viewport as it comes up.
            self.wanted.emit()
            QtCore.QCoreApplication.sendPostedEvents(None, QtCore.QEvent.Type.LayoutRequest)
            frame_work(self.staging, agent)

    def set_scene(self) -> None:
        """Around the graph that is open by itself."""
        if self.session.scene is None:
            self.session.take_up(rehearsal.around(self.session.work, self.session.is_blank))
            self.wanted.emit()
            self.session.noted.emit("The graph now plays in a small scene, with its changes and its undo.")
            self._frame_soon(frame_figure)

    def accompany(self) -> None:
        """Other work has been opened. Its sample takes the place of any script but the user's own."""
        self._waiting, self._framing, sample = None, None, script_for(self.session.name.lower())
        is_own = self.sheet.modified or self.sheet.path
        if sample and not is_own:
            self.files.open(sample, as_copy=True)
            if root_of(self.sheet.text) in ROOTS:
                self._frame_soon(frame_work)
        elif self.session.scene and is_own:
            self.wanted.emit()

    def _frame_soon(self, frame: Callable[[Staging, Agent], None]) -> None:
        """After the scene's own first framing, and once the panels have been laid out."""

        def aim() -> None:
            if agent := self.agent:
                frame(self.staging, agent)

        self._framing = lambda: QtCore.QTimer.singleShot(0, self, aim)

    def _performer(self, again: Callable[[], object]) -> Agent | None:
        """None if there is nobody yet. If somebody is on the way, `again` is called then."""
        self.set_scene()
        if self.playback.solo:
            self.playback.set_solo(None)
        if self.agent is None and self.playback.warming:
            self._waiting = again
        elif self.agent is None:
            self.session.refused.emit("There is nobody to perform. Add a character to the scene.")
        return self.agent

    def _carry_on(self) -> None:
        if self.agent:
            due, self._framing, self._waiting = (self._framing, self._waiting), None, None
            for each in filter(None, due):
                each()

    def _note_script(self) -> None:
        self._is_new = True
        if not self._is_writing:
            self.demonstration.end()

    def _write_down(self, text: str) -> None:
        if self._is_shown:
            self.sheet.rewrite(text)
        else:
            self._is_writing = True
            self.sheet.take_up(Draft(text, _DEMONSTRATED), unsaved=True)
            self._is_writing, self._is_shown = False, True
        self.check()
