"""Showing a task with the pointer. Only the running world is touched, never the scene, and it is put back after."""

import time

import numpy as np
from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import Qt

from app.editor.performing.pacing import Shown, paced
from app.editor.performing.strokes import Stroke, Way, put, sample_of, stroke_for
from app.editor.scene.staging import Staging
from graph_core.behaviour.actions.deriving.drags import recording_of
from graph_core.behaviour.actions.deriving.script import derive
from graph_core.behaviour.actions.events import JointType, Sample
from graph_core.behaviour.actions.plan import Hand
from graph_core.motion.arrays import Floats
from graph_core.world.views import Record
from graph_core.world.world import World, WorldSnapshot
from viewport import colors
from viewport.lens import Lens
from viewport.overlay import Overlay
from viewport.scene import extent, picking
from viewport.scene.insights import Insight
from viewport.tools import Tool

_SLOP = 4  # pixels that a click may wander
_IN_THE_WAY = (Insight.VISION, Insight.EXPECTED, Insight.GHOSTS, Insight.PATH, Insight.NAMES)
_HAND_COLORS = {Hand.LEFT: colors.LEFT_BONE, Hand.RIGHT: colors.RIGHT_BONE, Hand.BOTH: colors.ACCENT}
_JOINT_VERBS = {"button": "Press", "hinged": "Turn", "sliding": "Slide"}
_KEYED = {Qt.KeyboardModifier.ShiftModifier: Way.LIFT, Qt.KeyboardModifier.ControlModifier: Way.TURN}


class Demonstration(QtCore.QObject, Tool):
    switched = QtCore.Signal()  # it began or ended
    derived = QtCore.Signal(str)  # the script of all that has been shown so far

    def __init__(self, staging: Staging) -> None:
        super().__init__(staging)
        self._staging, self._playback, self._viewport = staging, staging.playback, staging.viewport
        self.hand, self.way = Hand.RIGHT, Way.CARRY
        self.shown: list[Shown] = []
        self.clock = time.monotonic
        self._begun: tuple[World, WorldSnapshot] | None = None
        self._things: dict[str, Record] = {}  # as they were at the start
        self._hidden: list[Insight] = []
        self._hovered: str | None = None
        self._looked: tuple[object, str | None] = None, None  # what the last pick depended on, and what it found
        self._stroke: Stroke | None = None
        self._way, self._samples, self._moved = self.way, list[Sample](), False
        self._playback.switched.connect(self._check_world)

    @property
    def recording(self) -> bool:
        return self._begun is not None

    def begin(self, world: World) -> None:
        stage, staging = world._stage, self._staging
        self._begun, self.shown = (world, world.snapshot()), []
        self._things = {name: Record(stage.row(name).copy(), stage.catalogue) for name in world.objects}
        self._hidden = [each for each in _IN_THE_WAY if staging.switches[each].isChecked()]
        staging.session.pick([])
        self._take_pointer(True)

    def end(self) -> None:
        if begun := self._begun:
            self._begun = self._stroke = self._hovered = None
            if begun[0] is self._playback.world:
                self._playback.restore(begun[1])
            self._take_pointer(False)

    def take_back(self) -> None:
        if self._begun and self.shown and not self._stroke:
            last = self.shown.pop()
            if last.object in self._begun[0].objects:
                put(self._begun[0], last.object, last.samples[0])
            self._tell()

    def eventFilter(self, watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        """Undo takes back a stroke, and not an edit of the scene."""
        if not (isinstance(event, QtGui.QKeyEvent) and event.matches(QtGui.QKeySequence.StandardKey.Undo)):
            return False
        if event.type() == QtCore.QEvent.Type.KeyPress:
            self.take_back()
        event.accept()
        return True

    def hover(self, lens: Lens, pointer: Floats | None) -> bool:
        self._hovered = None
        if self._begun and pointer is not None:
            world = self._begun[0]
            sight = (*pointer, *lens.eye, *lens.axes[2], *lens.size, world._stage)
            if sight != self._looked[0]:
                self._looked = sight, picking.object_at(world, lens, pointer)
            self._hovered = self._handled(world, self._looked[1])
        return self._hovered is not None

    def press(self, lens: Lens, pointer: Floats) -> None:
        if self._begun and (name := self._hovered):
            world, self._way, self._moved = self._begun[0], self._wanted, False
            self._stroke = stroke_for(world, name, self._way, lens, pointer)
            self._samples = [sample_of(world, name, self.clock())]

    def drag(self, pointer: Floats) -> None:
        if stroke := self._stroke:
            self._moved |= bool(np.abs(pointer - stroke.pressed).sum() > _SLOP)
            if self._moved:
                stroke.drag(pointer)
                self._note(stroke)

    def release(self, cancelled: bool) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke and cancelled:
            put(stroke.world, stroke.name, self._samples[0])
            self._viewport.update()
        elif stroke:
            stroke.finish(self._moved)
            self._note(stroke)
            joint = stroke.world.objects[stroke.name].joint
            kind = JointType(joint.type.value) if joint else None
            self.shown.append(Shown(stroke.name, self.hand, self._way, kind, self._samples))
            self._tell()

    def draw(self, overlay: Overlay, lens: Lens) -> None:
        if not self._begun:
            return
        world = self._begun[0]
        paths = [(each.samples, each.hand) for each in self.shown] + [(self._samples, self.hand)] * bool(self._stroke)
        for samples, hand in paths:
            if len(samples) > 1:
                overlay.path([each.position for each in samples], _HAND_COLORS[hand], 2, 0.7)
        if (name := self._stroke.name if self._stroke else self._hovered) and name in world.objects:
            thing, way = world.objects[name], self._way if self._stroke else self._wanted
            verb = _JOINT_VERBS[thing.joint.type.value] if thing.joint and way is not Way.TOUCH else way.value
            value = f": {thing.value:.3g}{thing.joint.unit}" if thing.joint and self._moved and self._stroke else ""
            middle = extent.corners(world, [name]).mean(axis=0)
            overlay.dots(middle, _HAND_COLORS[self.hand], 8)
            overlay.label(middle, f"{verb} {name:.40}{value}", colors.HOVERED, (14, -20))

    @property
    def _wanted(self) -> Way:
        return _KEYED.get(QtWidgets.QApplication.keyboardModifiers(), self.way)

    def _handled(self, world: World, name: str | None) -> str | None:
        """What a hand would take there: the part itself, or what that hangs on, such as a handle's door."""
        touched = name if self._wanted is Way.TOUCH else None
        while name and world.objects[name].kind == "fixed":
            name = world.objects[name].parent
        return name or touched

    def _note(self, stroke: Stroke) -> None:
        sample = sample_of(stroke.world, stroke.name, self.clock())
        if sample[1:] != self._samples[-1][1:]:
            self._samples.append(sample)
        self._viewport.update()

    def _tell(self) -> None:
        self._viewport.update()
        self.derived.emit(derive(recording_of(paced(self.shown)), self._things, links=False).text)

    def _take_pointer(self, taken: bool) -> None:
        tools = self._viewport.view.tools
        tools.insert(0, self) if taken else tools.remove(self)
        self._viewport.installEventFilter(self) if taken else self._viewport.removeEventFilter(self)
        self._staging.handling.suspend(taken)
        for insight in self._hidden:
            self._staging.switches[insight].setChecked(not taken)
        self.switched.emit()

    def _check_world(self) -> None:
        if self._begun and self._begun[0] is not self._playback.world:
            self.end()
