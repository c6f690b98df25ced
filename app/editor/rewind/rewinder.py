"""Playback's memory: it steps what is running either live, or along what was recorded."""

import time
from collections.abc import Iterable
from typing import Any

from PySide6 import QtCore

from app.editor.session import Session
from graph_core.compiler.compilation import Compilation
from graph_core.document.files import moved
from graph_core.replay.origins import differences
from graph_core.replay.reading import Replay
from graph_core.replay.reel import Reel, Subject
from graph_core.replay.revising import through_graph
from graph_core.replay.timeline import INSTANT, Happening
from graph_core.replay.worlds import HeardWorld, through_scene
from graph_core.runtime.simulation import Event
from graph_core.world.scene.setup import Setup

_SLICE = 0.008  # seconds of playing ahead at a time
_STRIDE = 8  # inputs between looks at the clock

Played = Compilation | Setup


class Rewinder(QtCore.QObject):
    switched = QtCore.Signal()  # it was rewound, revised or brought back to live, or has another reel
    leaving = QtCore.Signal()  # it is about to be rewound: whatever gives inputs on every frame must let go now
    learned = QtCore.Signal()  # more of the events ahead are known
    halted = QtCore.Signal(str)  # playing must pause, for this reason

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.reel: Reel | None = None
        self.replay: Replay | None = None  # the file that the reel holds, until it goes live
        self.stops: set[tuple[str, str]] = set()  # the kinds and names of the events to pause on
        self.behind = False  # whether it has gone live with what was played in the past, and not what is open
        self._parked: Reel | None = None  # a world's, while a node plays alone
        self._recorded: Played | None = None  # what was playing at the reel's end
        self._revised: Played | None = None
        self._renamed: dict[str, str] = {}
        self._ahead = QtCore.QTimer(self, interval=10)
        self._ahead.timeout.connect(self._play_ahead)
        session.renamed.connect(self._note_rename)
        session.replaced.connect(self._forget)

    @property
    def rewound(self) -> bool:
        return self.reel is not None and self.reel.playhead is not None

    @property
    def clock(self) -> float:
        """The running character's or world's own."""
        return clock_of(self.reel.subject) if self.reel else 0.0

    def is_rewinding(self, subject: Subject) -> bool:
        return self.reel is not None and self.reel.subject is subject and self.rewound

    def follow(self, subject: Subject | None) -> None:
        """Call this whenever something else may be running."""
        old = self.reel
        if old and old.subject is subject:
            return
        if old and isinstance(old.subject, HeardWorld):
            old.go_live()
            self._parked = old
        parked = self._parked if self._parked and self._parked.subject is subject else None
        self.reel, self.replay = parked or (None if subject is None else Reel(subject, self._note_branch)), None
        if isinstance(subject, HeardWorld):
            self._parked = None
        if self.reel and (replay := self.session.work.replay):
            self.session.work.replay, self.replay = None, replay
            self.reel.load(replay.timeline())
            self._recorded = self._revised = replay.last.compiled()
            self._renamed = {}
            self._ahead.start()
        self.switched.emit()

    def step(self, dt: float) -> float:
        """Returns the seconds that passed, which are fewer where it had to pause."""
        reel = self.reel
        assert reel
        if reel.playhead is None:
            self._halt_on(reel.subject.step(dt))
            return dt
        start, end = reel.time, reel.timeline.end
        if dt and start >= end - INSTANT:
            self.go_live()
        elif dt:
            reel.seek(start + dt)
            passed = (each for each in reel.timeline.happenings if start + INSTANT < each.time <= reel.time + INSTANT)
            if stop := next((each for each in passed if each.event[:2] in self.stops), None) if self.stops else None:
                reel.seek(stop.time)
                self._halt_on([stop.event])
            elif self.replay and reel.time >= end - INSTANT:
                self.halted.emit("That is the end of the replay. Play again to go on from here.")
        return reel.time - start

    def seek(self, moment: float) -> None:
        if reel := self.reel:
            was = self.rewound, reel.timeline
            if not self.rewound:
                self.leaving.emit()
                self._recorded = self._revised = _played_by(reel.subject)
                self._renamed = {}
            reel.seek(moment)
            if was != (True, reel.timeline):
                self._announce()

    def go_live(self) -> None:
        if self.reel and self.rewound:
            self.reel.go_live()
            self._note_live()

    def revise(self, played: Played) -> bool:
        """While rewound, take up an edit. False if it makes no difference."""
        reel, recorded = self.reel, self._recorded
        assert reel
        if isinstance(played, Compilation) and isinstance(recorded, Compilation) and recorded.in_scene:
            played = played.for_scene
        if _same(played, self._revised):
            return False
        self._revised = played
        if _same(played, recorded):
            reel.revise(None)
        elif isinstance(played, Compilation):
            reel.revise(through_graph(played, dict(self._renamed)))
        else:
            assert isinstance(recorded, Setup)
            reel.revise(through_scene(recorded, played, dict(self._renamed)))
        self._announce()
        return True

    def happenings(self) -> list[Happening]:
        return self.reel.timeline.happenings if self.reel else []

    def _announce(self) -> None:
        self._ahead.start()
        self.switched.emit()

    def _halt_on(self, events: Iterable[Event]) -> None:
        if self.stops and (event := next((each for each in events if each[:2] in self.stops), None)):
            self.halted.emit(f'Paused on {event.kind} "{event.name}"')

    def _play_ahead(self) -> None:
        """Inputs that have not been played yet have no keyframes to scrub to, and no events to list."""
        reel, until = self.reel, time.perf_counter() + _SLICE
        if reel is None or reel.timeline.known == len(reel.timeline.inputs):
            self._ahead.stop()
            return
        timeline, spare = reel.timeline, reel.spare()
        self._ahead.stop()  # so that a fault is raised only once
        while timeline.known < len(timeline.inputs) and time.perf_counter() < until:
            spare.go(min(timeline.known + _STRIDE, len(timeline.inputs)))
        self._ahead.start()
        self.learned.emit()

    def _note_branch(self, dropped: float) -> None:
        if dropped >= 0.05:
            self.session.noted.emit(f"Live from here on. The {dropped:.1f} s that came after are gone.")
        self._note_live()

    def _note_live(self) -> None:
        self.behind = self.reel is not None and not _same(_played_by(self.reel.subject), self._revised)
        self.replay = self._recorded = self._revised = None
        self.switched.emit()

    def _note_rename(self, subject: str, old: str, new: str) -> None:
        if subject == "variable":
            self._renamed = {first: new if last == old else last for first, last in self._renamed.items()} | {old: new}

    def _forget(self) -> None:
        self.reel = self._parked = self.replay = None
        self.stops.clear()
        self.switched.emit()


def clock_of(subject: Any) -> float:
    return subject.time if isinstance(subject, HeardWorld) else float(subject._simulation.bodies["time"][0])


def _played_by(subject: Subject) -> Played:
    return subject._stage.setup if isinstance(subject, HeardWorld) else subject._compilation


def _same(one: Played, other: Played | None) -> bool:
    """Whether they move alike. Laying out the canvas, or saving elsewhere, makes no difference."""
    if one is other or other is None:
        return one is other
    if isinstance(one, Setup) and isinstance(other, Setup):
        return one.document.data == other.document.data and all(
            _same(part.compilation, other.characters[name].compilation) for name, part in one.characters.items()
        )
    ours, theirs = one.document, other.document
    return not differences(theirs, ours if ours.folder == theirs.folder else moved(ours, theirs.folder))
