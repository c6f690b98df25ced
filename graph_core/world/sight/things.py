"""The table in which the world keeps what is in it, and a character what it remembers: a row for each thing."""

import enum
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, Indices
from graph_core.world.sight.forms import FormBank
from graph_core.world.vague.words import composed

# Metres and degrees, world space. X, Y and Z are the centre of the base.
ID, ROLE, X, Y, Z, HEADING, SIZE_X, SIZE_Y, SIZE_Z = range(9)
RADIUS = 9  # of a sphere that holds it, around the middle of its height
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
COLUMNS = 26

POSITION, POSE, SIZE = slice(X, Z + 1), slice(X, HEADING + 1), slice(SIZE_X, SIZE_Z + 1)
GROUND_POINT = slice(X, Z + 1, 2)
VELOCITY, TOLD = slice(VELOCITY_X, VELOCITY_Z + 1), slice(TOLD_X, TOLD_HEADING + 1)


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


def placement(row: Floats) -> Floats:
    """(4, 4) from the space of a row's form to the world, acting on column vectors."""
    matrix = np.eye(4)
    matrix[:3, :3] = quaternions.matrices(quaternions.about_y(np.radians(row[HEADING]))) * row[SIZE]
    matrix[:3, 3] = row[POSITION]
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
