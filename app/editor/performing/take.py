"""Performing the script in the running scene. Its progress is read from the world, and so rewinds with that."""

from bisect import bisect_left, bisect_right

from PySide6 import QtCore

from app.editor.playback import Playback
from graph_core.behaviour.bml.performance import Performance
from graph_core.behaviour.bml.realizer import Realizer
from graph_core.behaviour.scripts import Script
from graph_core.replay.timeline import INSTANT, Happening
from graph_core.world.agent import Agent
from graph_core.world.world import World, WorldSnapshot

_TOLD = ("prediction", "bml", "action", "state", "warning")
_MOST_HEARD = 5000


class Take(QtCore.QObject):
    began = QtCore.Signal()

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self.playback = playback
        self.script: Script | None = None  # the latest
        self.zero = 0.0  # when it began, in the world's time
        self._started = 0.0  # and on the rewinder's timeline
        self._world: World | None = None
        self._name = ""  # of the performer
        self._before: WorldSnapshot | None = None  # the first take since the last reset
        self._moments: list[tuple[float, float]] = []  # the rewinder's time, and the script's
        self._heard: list[Happening] = []
        playback.stepped.connect(self._follow)

    @property
    def agent(self) -> Agent | None:
        """The performer, for as long as its world is the one that runs."""
        world = self.playback.world
        return world.characters.get(self._name) if world and world is self._world else None

    @property
    def can_reset(self) -> bool:
        return self._before is not None and self.playback.world is self._world

    @property
    def block(self) -> Performance | None:
        realizer = self.agent and self.agent._mind.agenda.activities.get(Realizer)
        playing = realizer.performances if isinstance(realizer, Realizer) else []
        return next((each for each in playing if self.script and each.file == self.script.name and not each.cued), None)

    @property
    def clock(self) -> float | None:
        """Seconds of the script's own timing; None unless it is under way."""
        if (agent := self.agent) is None or self.script is None:
            return None
        if block := self.block:
            return max(agent._world.time - block.start, 0.0)
        playing = agent._hands and agent._hands.playing
        return playing[1] if playing and playing[0].name == self.script.name else None

    @property
    def heard(self) -> list[Happening]:
        """Its feedback up to the moment on show."""
        reel = self.playback.rewind.reel
        if reel is None or self.agent is None:
            return []
        # The rewinder forgets what is a minute old.
        listed, since = reel.timeline.happenings, max(self._started, reel.timeline.start) + INSTANT
        recent = listed[bisect_left(listed, since, key=lambda each: each.time) :]
        own = [each for each in recent if each.event.kind in _TOLD and each.event.character in (self._name, None)]
        self._heard = [*(each for each in self._heard if each.time < since), *own][-_MOST_HEARD:]
        return [each for each in self._heard if each.time <= reel.time + INSTANT]

    def play(self, agent: Agent, script: Script, walk: bool) -> None:
        """One that is still under way is started over."""
        if self.clock is not None and agent is self.agent:
            self.reset()
        world, reel = agent._world, self.playback.rewind.reel
        assert reel
        before = self._before if self.can_reset else world.snapshot()
        if agent.performing:
            agent.stop_performing()
        agent._perform(script, walk)
        self._world, self._name, self._before, self.script = world, agent.name, before, script
        self._started, self._moments, self._heard = reel.time, [(reel.time, 0.0)], []
        self.zero = world.time
        self.began.emit()
        self.playback.set_playing(True)

    def stop(self) -> None:
        if agent := self.agent:
            agent.stop_performing()
            self.playback.advance(0)

    def reset(self) -> None:
        """Put everything back as it was before the first take. Edits of the scene are kept."""
        if self.can_reset and (before := self._before):
            self._before, self._moments = None, []
            self.playback.restore(before)

    def seek(self, clock: float) -> None:
        """Rewind to a time of the script that has been played."""
        if self.agent and self._moments:
            index = min(bisect_left(self._moments, clock, key=lambda moment: moment[1]), len(self._moments) - 1)
            self.playback.seek(self._moments[index][0])

    def _follow(self) -> None:
        reel = self.playback.rewind.reel
        if reel is None or self.playback.rewind.rewound or self.agent is None:
            return
        # Going live in the past drops what came after.
        self._started = min(self._started, reel.time)
        del self._moments[bisect_right(self._moments, reel.time, key=lambda moment: moment[0]) :]
        if (clock := self.clock) is not None and self._moments and clock > self._moments[-1][1]:
            self._moments.append((reel.time, clock))
