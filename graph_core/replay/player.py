"""A character that is moved by a timeline, for whatever bakes or films a character."""

from collections import Counter

from graph_core.api.graph import Graph
from graph_core.api.preview import Preview
from graph_core.errors import KinetreeError
from graph_core.replay.inputs import DIFFERS, SKIPPED, Step
from graph_core.replay.reading import Replay
from graph_core.replay.revising import revised, through_graph
from graph_core.replay.timeline import Playhead, Timeline
from graph_core.runtime.simulation import Event

_USUAL_FPS = 60.0


class Player(Preview):
    """`step` takes it along the timeline, whatever steps that has, and it stands still at the end."""

    def __init__(self, timeline: Timeline, one_skeleton: bool = False) -> None:
        """With `one_skeleton` it raises if the joints change, as no motion file could hold that."""
        self.one_skeleton = False
        self.timeline, self._time = timeline, timeline.start
        self._playhead = Playhead(timeline, Preview(Graph()))
        super().__init__(Graph())
        self.step(0)
        self.one_skeleton = one_skeleton

    @property
    def seconds(self) -> float:
        return self.timeline.end - self.timeline.start

    @property
    def fps(self) -> float:
        """That of the steps, where they are all alike."""
        lengths = {given.dt for given in self.timeline.inputs if type(given) is Step and given.dt}
        return round(1 / lengths.pop(), 9) if len(lengths) == 1 else _USUAL_FPS

    def step(self, dt: float) -> list[Event]:
        self.seek(self._time + dt)
        return []

    def seek(self, time: float) -> None:
        self._time = time
        self._playhead.seek(time)
        played = self._playhead.subject
        if self.one_skeleton and played._skeleton.joints != self._skeleton.joints:
            raise KinetreeError(f"by {time - self.timeline.start:.2f} s the character has another skeleton")
        self._compilation, self._simulation = played._compilation, played._simulation
        for fault in played.faults():
            raise KinetreeError(str(fault))

    def troubles(self) -> list[str]:
        """What has not gone as it was recorded, so far."""
        happenings = self.timeline.happenings
        skipped = Counter(each.event.name for each in happenings if each.event.kind == SKIPPED)
        told = [
            f"{count} input{' was' if count == 1 else 's were'} skipped: {cause}" for cause, count in skipped.items()
        ]
        told += [f"its graph has an error: {each}" for each in self._compilation.problems if each.severity == "error"][
            :1
        ]
        if first := next((each for each in happenings if each.event.kind == DIFFERS), None):
            told.append(f"by {first.time:.2f} s the motion is not bit for bit as it was recorded")
        return told


def play(replay: Replay, graph: Graph | None = None) -> Player:
    """Through `graph`, or else through the graph as it was. Raises if that has errors now, as for a lost asset."""
    timeline, then = replay.timeline(), replay.start.compilation
    if graph is not None:
        now = graph._runnable()
        return Player(revised(timeline, 0, through_graph(now.for_scene if then.in_scene else now)))
    lost = [problem for problem in then.problems if problem.severity == "error"]
    if lost and replay.changes:
        raise KinetreeError(f"{replay.name}: its copy of the graph can't be played: {lost[0]}")
    return Player(timeline)
