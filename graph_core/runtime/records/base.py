"""What every record is made of, and the constants that both sides agree on."""

import enum
import functools
import struct
from typing import ClassVar

import msgspec
import numpy as np

NONE = -1
FAINTEST = 0.001  # a sub-tree with less weight is dropped
INSTANT = 1e-9  # seconds; a moment this close to a tick's end belongs to that tick
SHORTEST_CLIP = 1e-3  # seconds; anything shorter is a still pose
CUT = 1e-9  # seconds of inertialization that stand for a deliberate jump, which is left unsmoothed
FASTEST = 1000.0  # times real time; it bounds the loops that one tick can cross

# A pose is float32 in blocks of 8 joints, [block][component][8], and then its curves in blocks of 8.
LANES = 8
TRANSLATION, ROTATION, SCALE, COMPONENTS = 0, 3, 7, 10
BLOCK = COMPONENTS * LANES
SPARE_POSES = 3  # at the start of the scratch poses, for the inputs of the layer in hand
MATRIX = 16  # floats of scratch for each joint, for its world transform


class Home(enum.IntEnum):
    PROGRAM = 0
    ROW = 1
    WORK = 2


class Record(msgspec.Struct):
    """Fields of one word each."""

    home: ClassVar[Home]

    @classmethod
    def words(cls) -> int:
        return len(cls.__struct_fields__)

    @classmethod
    def word(cls, field: str) -> int:
        return cls.__struct_fields__.index(field)

    @classmethod
    def dtype(cls) -> np.dtype:
        return _layout(cls)[0]

    def pack(self) -> bytes:
        return _layout(type(self))[1].pack(*msgspec.structs.astuple(self))


@functools.cache
def _layout(record: type[Record]) -> tuple[np.dtype, struct.Struct]:
    codes = {field.name: "d" if field.type is float else "q" for field in msgspec.structs.fields(record)}
    return np.dtype(list(codes.items()), align=True), struct.Struct("=" + "".join(codes.values()))


class InProgram(Record):
    home: ClassVar[Home] = Home.PROGRAM


class InRow(Record):
    home: ClassVar[Home] = Home.ROW


class InWork(Record):
    home: ClassVar[Home] = Home.WORK
