"""What the face and the blink share: a change in the face's channels, carried through to morph targets and joints.

The channels are curves of the pose, and the pose that comes in already shows its own. So a stage works out their new
values and adds only the difference, and such stages can follow one another in any order.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from graph_core.compiler.builder import ProgramBuilder
from graph_core.motion import quaternions
from graph_core.motion.face.channels import RIVALS
from graph_core.motion.face.rig import Link
from graph_core.motion.facing import facing_axes
from graph_core.runtime.kit import joints
from graph_core.runtime.kit import vectors as v
from graph_core.runtime.kit.call import Call, clamp, curve, inline, set_curve, view
from graph_core.runtime.records import Hook, InProgram, InWork

_ROOM = len(Hook)


class _Counts(InProgram):
    """The channels are the stage's first curves, and the morph targets the rest."""

    channels: int
    curves: int
    own: int  # where in the table the stage's own records start; before them come these:
    rivals: int
    morphs: int
    joints: int


class _Rival(InProgram):
    held: int
    by: int


class _Morph(InProgram):
    channel: int
    curve: int
    weight: float


class _Joint(InProgram):
    channel: int
    joint: int
    turn_x: float  # a rotation vector in the joint's frame
    turn_y: float
    turn_z: float
    move_x: float  # in its parent's
    move_y: float
    move_z: float


class _Total(InWork):
    value: float


_counts_at, _rival_at, _morph_at = view(_Counts), view(_Rival), view(_Morph)
_joint_at, _total_at = view(_Joint), view(_Total)
_RIVAL_WORDS, _MORPH_WORDS = _Rival.words(), _Morph.words()


class Showing:
    """The tables that show some channels on the character."""

    def __init__(self, program: ProgramBuilder, channels: Iterable[str]) -> None:
        named = dict.fromkeys(channels)
        # What is already in the pose has to give way too, and may hold these back.
        named |= {name: None for pair in RIVALS if named.keys() & set(pair) for name in pair}
        self.places = {name: place for place, name in enumerate(named)}
        self._program, rig = program, program.face
        self._links = [link for name in named for link in rig.get(name, ())]

    def parts(self, own: Iterable[InProgram], read: Iterable[str] = ()) -> dict[str, Any]:
        """Fields of a `StageOp` whose table ends with the stage's `own` records. It can `read` more curves."""
        places, curves = self.places, dict(self.places)
        rivals = [_Rival(places[held], places[by]) for held, by in RIVALS if held in places and by in places]
        morphs = [
            _Morph(places[link.channel], curves.setdefault(link.morph, len(curves)), link.weight)
            for link in self._links
            if link.morph and link.morph != link.channel
        ]
        moves = [self._joint(link) for link in self._links if link.joint]
        table = [*rivals, *morphs, *moves]
        words = sum(entry.words() for entry in table)
        return {
            "settings": _Counts(len(places), len(curves), words, len(rivals), len(morphs), len(moves)),
            "table": [*table, *own],
            "curves": [*curves, *read],
            "room": len(curves) * _Total.words(),
            "blended": False,
        }

    def _joint(self, link: Link) -> _Joint:
        skeleton, joint = self._program.character.skeleton, self._program.joint((), str(link.joint))
        axes, parent = facing_axes(self._program.character), skeleton.parents[joint]
        turn = quaternions.rotate(axes[joint], np.radians(link.rotation) * link.weight)
        move = np.array(link.translation) * link.weight
        if parent >= 0 and move.any():
            scale = np.linalg.norm(skeleton.matrices(skeleton.rest)[parent, :3, :3], axis=0)
            move = quaternions.rotate(axes[parent], move) / np.maximum(scale, v.TINY)
        return _Joint(self.places[link.channel], joint, *turn, *move)


@inline
def own_table(s: Call) -> int:
    return s.stage.table + _counts_at(s, s.stage.settings).own


@inline
def own_curve(s: Call, index: int) -> float:
    return curve(s, _counts_at(s, s.stage.settings).curves + index)


@inline
def begin(s: Call) -> None:
    for place in range(_counts_at(s, s.stage.settings).curves):
        _total_at(s, s.stage.hooks + _ROOM, place).value = 0.0


@inline
def add(s: Call, place: int, amount: float) -> None:
    _total_at(s, s.stage.hooks + _ROOM, place).value += amount


@inline
def show(s: Call) -> None:
    """Change the pose by all that has been added since `begin`."""
    counts, totals, at = _counts_at(s, s.stage.settings), s.stage.hooks + _ROOM, s.stage.table
    for place in range(counts.channels):
        total = _total_at(s, totals, place)
        total.value = clamp(curve(s, place) + total.value * s.visit.amount, 0.0, 1.0)
    for index in range(counts.rivals):
        rival = _rival_at(s, at, index)
        total = _total_at(s, totals, rival.held)
        total.value = min(total.value, 1 - _total_at(s, totals, rival.by).value)
    for place in range(counts.channels):
        total, before = _total_at(s, totals, place), curve(s, place)
        set_curve(s, place, total.value)
        total.value -= before

    at += counts.rivals * _RIVAL_WORDS
    for index in range(counts.morphs):
        morph = _morph_at(s, at, index)
        change = morph.weight * _total_at(s, totals, morph.channel).value
        if morph.curve < counts.channels:
            set_curve(s, morph.curve, clamp(curve(s, morph.curve) + change, 0.0, 1.0))
        else:
            add(s, morph.curve, change)
    for place in range(counts.channels, counts.curves):
        change = _total_at(s, totals, place).value
        if change != 0:
            set_curve(s, place, clamp(curve(s, place) + change, 0.0, 1.0))

    at += counts.morphs * _MORPH_WORDS
    for index in range(counts.joints):
        link = _joint_at(s, at, index)
        joint, change = link.joint, _total_at(s, totals, link.channel).value
        if change != 0:
            turn = v.from_rotation_vector(v.times((link.turn_x, link.turn_y, link.turn_z), change))
            move = v.times((link.move_x, link.move_y, link.move_z), change)
            joints.set_rotation(s, joint, v.product(joints.rotation(s, joint), turn))
            joints.set_translation(s, joint, v.plus(joints.translation(s, joint), move))
