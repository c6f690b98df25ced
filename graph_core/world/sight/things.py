"""The table in which the world keeps what is in it, and a character what it remembers: a row for each thing."""

import enum
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, Indices
from graph_core.world.scene.entries import Shape
from graph_core.world.scene.fittings import PLAIN, Fittings
from graph_core.world.sight.forms import FormBank
from graph_core.world.vague.words import composed

# Metres and degrees, world space. X, Y and Z are the centre of the base.
ID, ROLE, X, Y, Z, HEADING, SIZE_X, SIZE_Y, SIZE_Z = range(9)
RADIUS = 9  # of a sphere that holds it, around the point that is half its height over X, Y and Z
FORM = 10  # in the catalogue's bank
SKIN = 11  # a character's first skinning matrix, or -1
KIND = 12  # in the catalogue's kinds
SHAPE = 13  # in `entries.Shape`
GROUND = 14  # the ground's height under it
NEAR, FAR = 15, 16
STAMP = 17  # differs between any two states of a thing
# In memory alone.
VELOCITY_X, VELOCITY_Y, VELOCITY_Z, TIME = range(18, 22)
TOLD_X, TOLD_Y, TOLD_Z, TOLD_HEADING = range(22, 26)  # where the last event about it put it
TOLD_PITCH, TOLD_ROLL = 26, 27
# Of objects alone.
PITCH, ROLL = 28, 29  # about its own x after the heading, then about its own z
VALUE = 30  # of its joint, which the pose includes
CARRIER = 31  # the id of the character that carries it, or 0. What is carried is in nobody's way
COLUMNS = 32

POSITION, POSE, SIZE = slice(X, Z + 1), slice(X, HEADING + 1), slice(SIZE_X, SIZE_Z + 1)
GROUND_POINT = slice(X, Z + 1, 2)
VELOCITY, TOLD = slice(VELOCITY_X, VELOCITY_Z + 1), slice(TOLD_X, TOLD_HEADING + 1)
TILT, TOLD_TILT = slice(PITCH, ROLL + 1), slice(TOLD_PITCH, TOLD_ROLL + 1)

_BOX, _CYLINDER, _SPHERE = (list(Shape).index(shape) for shape in (Shape.BOX, Shape.CYLINDER, Shape.SPHERE))
_LEVEL = 1e-9  # degrees; what rounding leaves of no tilt


class Role(enum.IntEnum):
    ABSENT = 0
    OBJECT = 1
    CHARACTER = 2
    REGION = 3


class Kind(NamedTuple):
    """What is known of a thing besides its numbers. It never changes, so a memory can share it with the world."""

    name: str
    tags: tuple[str, ...]
    shape: str  # one of `entries.Shape`, "character" or "region"
    color: str | None
    fittings: Fittings = PLAIN


def frame_at(x: float, y: float, z: float, heading: float, pitch: float = 0.0, roll: float = 0.0) -> Floats:
    """(4, 4) acting on column vectors."""
    heading, pitch, roll = math.radians(heading), math.radians(pitch), math.radians(roll)
    sh, ch, sp, cp, sr, cr = (f(angle) for angle in (heading, pitch, roll) for f in (math.sin, math.cos))
    return np.array(
        [
            [ch * cr + sh * sp * sr, sh * sp * cr - ch * sr, sh * cp, x],
            [cp * sr, cp * cr, -sp, y],
            [ch * sp * sr - sh * cr, sh * sr + ch * sp * cr, ch * cp, z],
            [0, 0, 0, 1],
        ]
    )


def frame(row: Floats) -> Floats:
    """(4, 4) from a thing's own frame, in metres, to the world."""
    return frame_at(*row[POSE].tolist(), *row[TILT].tolist())


def angles_of(matrix: Floats) -> tuple[float, float, float]:
    """The heading, pitch and roll of a rotation or a frame."""
    (xx, xy, xz), (_, _, yz), (zx, zy, zz) = matrix[:3, :3].tolist()
    level = math.hypot(xz, zz)
    # Straight up or down, a heading and a roll are the same turn. The roll makes up for whichever heading is taken.
    heading = math.atan2(xz, zz) if level > 1e-9 else math.atan2(-zx, xx)
    sine, cosine = math.sin(heading), math.cos(heading)
    angles = heading, math.atan2(-yz, level), math.atan2(sine * zy - cosine * xy, cosine * xx - sine * zx)
    first, second, third = (math.degrees(angle) for angle in angles)
    return first + 0.0, second if abs(second) > _LEVEL else 0.0, third if abs(third) > _LEVEL else 0.0


def rotations(rows: Floats) -> Floats:
    """(..., 4) quaternions, world space."""
    halves = np.radians(rows[..., [HEADING, PITCH, ROLL]]).T / 2
    (sh, sp, sr), (ch, cp, cr) = np.sin(halves), np.cos(halves)
    x, y = ch * sp * cr + sh * cp * sr, sh * cp * cr - ch * sp * sr
    return np.array([x, y, ch * cp * sr - sh * sp * cr, ch * cp * cr + sh * sp * sr]).T


def upright(rows: Floats) -> Floats:
    """`rows`, with what is tipped replaced by the level box, of the same heading, that just holds it."""
    if not rows[:, TILT].any():
        return rows
    rows = rows.copy()
    for index in np.flatnonzero(rows[:, TILT].any(axis=1)):
        row = rows[index]
        sides = frame_at(0, 0, 0, 0, *row[TILT])[:3, :3] * row[SIZE]
        row[POSITION] += frame(row)[:3, 1] * row[SIZE_Y] / 2
        if row[SHAPE] == _SPHERE:
            row[SIZE] = np.linalg.norm(sides, axis=1)
        else:
            across = np.linalg.norm(sides[:, ::2], ord=2 if row[SHAPE] == _CYLINDER else 1, axis=1)
            row[SIZE], row[SHAPE] = across + np.abs(sides[:, 1]), _BOX
        row[Y], row[TILT] = row[Y] - row[SIZE_Y] / 2, 0
    return rows


def placement(row: Floats) -> Floats:
    """(4, 4) from the space of a row's form to the world, acting on column vectors."""
    matrix = frame(row)
    matrix[:3, :3] *= row[SIZE]
    return matrix


class Catalogue:
    """What rows refer to. It only grows, so a row that is remembered or restored always makes sense."""

    def __init__(self) -> None:
        self.names = [""]  # by id; 0 is the background
        self.ids: dict[str, int] = {}
        self.kinds: list[Kind] = []
        self.bank = FormBank()
        # By names and tags as rules spell them.
        self._called: dict[str, int] = {}
        self._tagged: dict[str, list[int]] = {}
        self._kinds: dict[Kind, int] = {}
        self._stamps = [0]  # in a list, so that renamed copies go on counting together

    def renamed(self, new_names: Mapping[str, str]) -> "Catalogue":
        """A copy in which every number means what it did. What has gone and had a new name takes the old one."""
        swaps, other = {new: old for old, new in new_names.items()} | dict(new_names), Catalogue()
        other.bank, other._stamps = self.bank, self._stamps
        for name in self.names[1:]:
            other.id_of(swaps.get(name, name))
        for kind in self.kinds:
            other.number_of(kind._replace(name=swaps.get(kind.name, kind.name)))
        return other

    def id_of(self, name: str) -> int:
        if name not in self.ids:
            self.ids[name] = self._called[composed(name)] = len(self.names)
            self.names.append(name)
        return self.ids[name]

    def number_of(self, kind: Kind) -> int:
        if kind not in self._kinds:
            self._kinds[kind] = len(self.kinds)
            for tag in kind.tags:
                self._tagged.setdefault(composed(tag), []).append(len(self.kinds))
            self.kinds.append(kind)
        return self._kinds[kind]

    def matching(self, word: str, rows: Floats) -> Indices:
        """Which of `rows` have that name, or else that tag."""
        word = composed(word)
        if word in self._called and len(named := np.flatnonzero(rows[:, ID] == self._called[word])):
            return named
        if word not in self._tagged:
            return np.zeros(0, np.int64)
        has_tag = np.zeros(len(self.kinds), bool)
        has_tag[self._tagged[word]] = True
        return np.flatnonzero(has_tag[rows[:, KIND].astype(int)])

    @property
    def words(self) -> set[str]:
        """Every name and tag that there has been."""
        return {*self._called, *self._tagged}

    def stamp(self) -> int:
        self._stamps[0] += 1
        return self._stamps[0]
