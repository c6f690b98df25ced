"""Running the open graph or scene against the wall clock."""

import dataclasses
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6 import QtCore

from app.editor.compiling import Compiler
from app.editor.rewind.rewinder import Rewinder
from app.editor.session import Session
from app.editor.solo import Solo
from graph_core.api.graph import Graph
from graph_core.api.preview import Preview, Probe
from graph_core.document.problems import Problem
from graph_core.errors import KinetreeError
from graph_core.motion.clip import Clip
from graph_core.motion.ground import Ground
from graph_core.replay.worlds import HeardWorld
from graph_core.world.scene.setup import Setup
from graph_core.world.world import WorldSnapshot

FRAME = 1 / 60
_LONGEST_STEP = 0.1  # seconds; after a stall the motion resumes, and doesn't leap
_IDLE_INTERVAL = 0.5  # seconds between looks at the compiler, while paused
_SAMPLE_INTERVAL = 0.05  # seconds between updates of wires, sliders and traces
_FAULT_LINGERS = 0.5  # simulated seconds, so that one that comes and goes can be read
_SILENCE = Probe(*({} for _ in dataclasses.fields(Probe)))


class Playback(QtCore.QObject):
    stepped = QtCore.Signal(float)  # there is a new pose, this many simulated seconds after the last
    sampled = QtCore.Signal()  # there is a new `probe`
    restarted = QtCore.Signal()
    jumped = QtCore.Signal()  # the pose just shown is of another moment, and doesn't follow from the last
    switched = QtCore.Signal()  # `playing` or `solo` changed, or a wait for the compiler began or ended

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.preview: Preview | None = None  # the character whose graph is on show, once the kernels are compiled
        self.world: HeardWorld | None = None  # a scene's; None while one of its clips plays alone
        self._waiting: HeardWorld | None = None  # the same, meanwhile
        self.probe = _SILENCE
        self.playing = True
        self.speed = 1.0
        self.time = 0.0
        self._solo = Solo(session)
        self._carried: dict[str, Any] = {}  # values of variables that are being renamed
        self._last_tick = self._last_sample = time.perf_counter()
        self.ground: Ground | None = None
        self.compiler = Compiler()
        self.rewind = Rewinder(session)
        self.rewind.halted.connect(self._halt)
        self._faults: dict[str, tuple[Problem, float]] = {}  # by node, with the time when it last raised
        self._timer = QtCore.QTimer(self, interval=round(1000 * FRAME))
        self._timer.setTimerType(QtCore.Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        session.replaced.connect(self._drop_world)
        session.opened.connect(self._drop_preview)
        session.changed.connect(self._take_up)
        session.selected.connect(self._follow_selection)
        session.renamed.connect(self._carry)

    @property
    def solo(self) -> str | None:
        """The node that plays alone."""
        return self._solo.address

    @property
    def warming(self) -> bool:
        return bool(self.compiler.message)

    @property
    def running(self) -> HeardWorld | Preview | None:
        """What time moves on. Both kinds have `step`, `snapshot` and `restore`."""
        return self.world or self.preview

    def stop(self) -> None:
        self._timer.stop()
        self.compiler.stop()

    def set_playing(self, playing: bool) -> None:
        self.playing = playing
        self._pace_timer()
        self._last_tick = time.perf_counter()
        self.switched.emit()
        self.sampled.emit()

    def step_frame(self) -> None:
        self.set_playing(False)
        self.advance(FRAME)

    def seek(self, moment: float) -> None:
        """Pause at a moment of the rewinder's timeline."""
        if self.playing:
            self.set_playing(False)
        self.rewind.seek(moment)
        self._show_jump()

    def go_live(self) -> None:
        self.rewind.go_live()
        self._show_jump()
        self.set_playing(True)

    def restart(self) -> None:
        if self.rewind.rewound:
            self.rewind.seek(0.0)
            self._show_jump()
        elif self.world:
            self._drop_world()
            self._take_up()
        elif self.preview:
            self.preview.reset()
            self.time = 0.0
            self.restarted.emit()
            self.advance(0)

    def restore(self, snapshot: WorldSnapshot) -> None:
        """Go on from an earlier state of the world, with the scene as it has been edited since."""
        if self.world:
            self.world.restore(snapshot)
            self._take_up()
            self.restarted.emit()

    def set_ground(self, ground: Ground | None) -> None:
        self.ground = ground
        if self.preview and not self.world:
            self.preview.ground = ground
            self.advance(0)

    def set_solo(self, address: str | None, pinned: bool = False) -> None:
        """Unless it is `pinned`, it moves on to whichever clip is selected, and ends with any other selection."""
        self._solo.address, self._solo.pinned = address, pinned
        self._take_up()
        self.switched.emit()

    def set_audition(self, node: dict[str, Any] | None) -> None:
        self._solo.auditioned = node
        self._take_up()

    def hold(self, address: str, source_time: float | None) -> None:
        """Show one frame of a clip node's source in place of the graph, or with None go back to the graph."""
        self._solo.held = None if source_time is None else (address, source_time)
        self._take_up()

    def value(self, name: str) -> Any:
        """A variable's present value, or None if it isn't running."""
        try:
            return self.preview.get(name) if self.preview else None
        except KinetreeError:
            return None

    def drive(self, name: str, value: Any, glide: bool = False) -> None:
        """Paused, there is no time to glide in, so it jumps."""
        if self.preview and self.value(name) is not None:
            (self.preview.go_to if glide and self.playing else self.preview.set)(name, value)
            if not self.playing:
                self.advance(0)

    def play_state(self, machine: str, state: str) -> None:
        self._order(machine, lambda preview: preview.play(f"{machine}/{state}"))

    def try_clip(self, slot: str, clip: Clip | None, loop: bool = False) -> None:
        """None stops the one that is playing."""
        self._order(slot, lambda preview: preview.play_clip(clip, slot, loop=loop) if clip else preview.stop_clip(slot))

    def _order(self, node: str, give: Callable[[Preview], None]) -> None:
        try:
            if self.preview is None or node not in self.preview._compilation.program.machines:
                raise KinetreeError(f'"{node}" is not running: it must feed the output, and have no error')
            give(self.preview)
        except KinetreeError as error:
            self.session.refused.emit(str(error))
        self.advance(0)

    def advance(self, dt: float) -> None:
        if self.running is None or self.rewind.reel is None:
            return
        if self.rewind.behind:
            self.rewind.behind = False
            self._take_up()
        self._show(self.rewind.step(dt))

    def _show_jump(self) -> None:
        if self.rewind.reel:
            self._show(0.0)
            self.jumped.emit()

    def _halt(self, reason: str) -> None:
        self.playing = False
        self.switched.emit()
        self.session.noted.emit(reason)

    def _show(self, dt: float) -> None:
        if self.world:  # at another moment it may have other characters
            self.preview = self.session.posed = self.world.characters.get(self.session.character or "")
        self.time = self.rewind.clock
        self.stepped.emit(dt)
        self._note_faults(self.preview.faults() if self.preview else [], dt)
        if not self.playing or dt == 0 or time.perf_counter() - self._last_sample >= _SAMPLE_INTERVAL:
            self._sample()

    def _sample(self) -> None:
        self._last_sample = time.perf_counter()
        self.probe = self.preview.probe() if self.preview else _SILENCE
        self.sampled.emit()

    def _note_faults(self, raised: list[Problem], dt: float) -> None:
        """While it plays a fault keeps its first words, which might otherwise change with every frame."""
        kept = {node: each for node, each in self._faults.items() if dt and self.time - each[1] < _FAULT_LINGERS}
        self._faults = kept | {each.name: (kept.get(each.name, (each,))[0], self.time) for each in raised}
        if (faults := [problem for problem, _ in self._faults.values()]) != self.session.faults:
            self.session.faults = faults
            self.session.faulted.emit()

    def _pace_timer(self) -> None:
        interval = round(1000 * (FRAME if self.playing else _IDLE_INTERVAL))
        if interval != self._timer.interval():
            self._timer.setInterval(interval)

    def _tick(self) -> None:
        self._pace_timer()
        now = time.perf_counter()
        elapsed, self._last_tick = now - self._last_tick, now
        if self.compiler.has_just_finished():
            self._take_up()
            self.switched.emit()
        elif self.playing and not self._solo.held:
            self.advance(min(elapsed, _LONGEST_STEP) * self.speed)

    def _drop_world(self) -> None:
        self.world = self._waiting = None

    def _drop_preview(self) -> None:
        self.preview = self.session.posed = self._solo.address = self._solo.held = None
        self._faults, self.session.faults = {}, []

    def _take_up(self) -> None:
        if self.warming:
            return
        self._follow_selection()
        graph = self._solo.graph()
        scene = self.session.scene if graph is self.session.graph else None
        if self._timer.isActive():  # or nothing would see the compiler finish
            self.compiler.prepare_scene(scene.setup) if scene else self.compiler.prepare(graph._compilation().program)
        if self.warming:
            self.switched.emit()  # what was playing plays on meanwhile
            return
        before, program = self.running, self.preview and self.preview._compilation.program
        self._play_scene(scene.setup) if scene else self._play_alone(graph)
        self.session.posed = self.preview
        self.rewind.follow(self.running)
        if self.running is not before:
            self.time = self.rewind.clock
            self.restarted.emit()
            self.switched.emit()
        if self.rewind.rewound:
            self._carried.clear()
            revised = self.rewind.revise(scene.setup if scene else graph._compilation())
            self._show_jump() if revised else self._show(0.0)
            return
        while self._carried:
            self.drive(*self._carried.popitem())
        if self.preview and self.preview is before and self.preview._compilation.program is program:
            self._sample()  # a node was only moved or added, so the pose stands
        else:
            self.advance(0)

    def _play_scene(self, setup: Setup) -> None:
        world = self.world = self.world or self._waiting or HeardWorld(setup)
        if setup is not world._stage.setup and not self.rewind.is_rewinding(world):
            world._use(setup)
            if not self.playing:
                world._refresh()
        self.preview, self._waiting = world.characters.get(self.session.character or ""), None

    def _play_alone(self, graph: Graph) -> None:
        if self.world:
            self._waiting, self.world, self.preview = self.world, None, None
        if self.preview is None:
            self.preview = Preview(graph)
            self.preview.ground = self.ground
        elif not self.rewind.is_rewinding(self.preview):
            self.preview.use(graph)

    def _follow_selection(self) -> None:
        if (address := self._solo.after_selection()) != self.solo:
            self.set_solo(address)

    def _carry(self, subject: str, old: str, new: str) -> None:
        if subject == "node":
            self._solo.follow_rename(old, new)
        if subject == "variable" and (value := self.value(old)) is not None:
            self._carried[new] = np.asarray(value).tolist()
