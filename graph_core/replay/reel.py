"""The last minute of one running character or world, which can be rewound, revised and gone on from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from graph_core.api.cast import LONGEST_STEP
from graph_core.api.graph import Graph
from graph_core.api.preview import Preview
from graph_core.errors import KinetreeError
from graph_core.replay.inputs import Input, Restore, Step, give
from graph_core.replay.listening import Ear
from graph_core.replay.recorder import Recorder
from graph_core.replay.revising import Revision, revised
from graph_core.replay.timeline import Playhead, Timeline
from graph_core.replay.worlds import HeardWorld, RestoreWorld
from graph_core.runtime.simulation import Event

LAST = 60.0  # seconds
LEAD = 2.0  # seconds before the moment on show at which a revision takes over, so that it has had its effect by then

Subject = Preview | HeardWorld


class Reel:
    """While it is rewound the subject itself is in the past. Any input then drops what came after, and goes live."""

    def __init__(self, subject: Subject, branched: Callable[[float], None]) -> None:
        """`branched` is told how many seconds were dropped."""
        self.subject, self._branched, self._deaf = subject, branched, False
        capture: Callable[[Any], Input] = Restore.of
        if isinstance(subject, HeardWorld):
            capture, subject.hear = RestoreWorld.of, self._hear
        else:
            Ear(subject, 0, self._hear)
        self.timeline = Timeline(capture(subject), capture, LAST)
        self.playhead: Playhead | None = None  # None while live
        self.ghost: Playhead | None = None  # on the timeline as it was, while there is a revision
        self.revised_from = 0.0
        self._revision: Revision | None = None
        self._spare: Playhead | None = None

    @property
    def time(self) -> float:
        return self.playhead.time if self.playhead else self.timeline.end

    def twin(self) -> Any:
        return self.subject.twin() if isinstance(self.subject, HeardWorld) else Preview(Graph())

    def load(self, timeline: Timeline) -> None:
        """Rewound to its start."""
        self.timeline, self.ghost, self._revision = timeline, None, None
        with self._unheard():
            self.playhead = Playhead(timeline, self.subject)
        self.seek(timeline.start)

    def seek(self, time: float) -> None:
        time = min(max(time, self.timeline.start), self.timeline.end)
        with self._unheard():
            if self._revision and self.revised_from > max(time - LEAD / 2, self.timeline.start):
                self._take_over(time)
            self.playhead = self.playhead or Playhead(self.timeline, self.subject, len(self.timeline.inputs))
            self.playhead.seek(time)
        if self.ghost:
            self.ghost.seek(time)

    def revise(self, revision: Revision | None) -> None:
        """While rewound: play the recorded inputs with this change, in place of any earlier one."""
        time, self._revision = self.time, revision
        with self._unheard():
            if revision:
                self.ghost = self.ghost or Playhead(self.timeline, self.twin())
                self._take_over(time)
            elif self.ghost:
                self.timeline, self.ghost = self.ghost.timeline, None
                self.playhead = Playhead(self.timeline, self.subject)
        self.seek(time)

    def go_live(self) -> None:
        if self.playhead:
            with self._unheard():
                self.playhead.go(len(self.timeline.inputs))
            self._leave_past()

    def branch(self) -> None:
        """Go live at the moment on show."""
        if playhead := self.playhead:
            dropped = self.timeline.end - playhead.time
            self.timeline = self.timeline.until(playhead.count)
            for part in playhead.parts:
                self.timeline.record(Step(part), (), None)
            self._leave_past()
            self._branched(dropped)

    def keep(self) -> None:
        """Note a change that was made to the subject by no verb."""
        self._hear(self.timeline.capture(self.subject), ())

    def spare(self) -> Playhead:
        """One for looking at other moments, with a subject of its own."""
        if self._spare is None or self._spare.timeline is not self.timeline:
            self._spare = Playhead(self.timeline, self._spare.subject if self._spare else self.twin())
        return self._spare

    def recorded(self, name: str | None) -> Recorder:
        """All of it, for the lone character or one of the world's by `name`, as if a recorder had been running."""
        twin, recorder = self.twin(), None
        for given in (self.timeline.keyframes[0].state, *self.timeline.inputs):
            give(twin, given)
            character = twin._agents.get(name or "") if isinstance(twin, HeardWorld) else twin
            if character and not recorder:
                recorder = Recorder(character, min(self.timeline.end - self.timeline.start + 1, LONGEST_STEP))
        if recorder is None:
            raise KinetreeError("there is no character whose motion could be saved")
        recorder.stop()
        return recorder

    def _take_over(self, time: float) -> None:
        assert self.ghost
        assert self._revision
        original = self.ghost.timeline
        self.ghost.seek(time)  # or the keyframes of a replay that was just opened might not reach so far
        self.timeline = revised(original, time - LEAD, self._revision)
        self.revised_from = self.timeline.times[self.timeline.known]
        self.playhead = Playhead(self.timeline, self.subject)

    def _leave_past(self) -> None:
        self.playhead = self.ghost = self._revision = self._spare = None

    def _hear(self, given: Input, events: Sequence[Event]) -> None:
        if not self._deaf:
            self.branch()
            self._spare = None  # its place in the timeline, and the graph it holds, may now be forgotten
            self.timeline.record(given, events, self.subject)

    @contextmanager
    def _unheard(self) -> Iterator[None]:
        was, self._deaf = self._deaf, True
        try:
            yield
        finally:
            self._deaf = was
