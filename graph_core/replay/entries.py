"""What a replay file holds. Graphs, clips and grounds are listed once, and named elsewhere by their place from 0."""

import base64
import math
import zlib
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from graph_core.errors import KinetreeError
from graph_core.motion.arrays import Floats
from graph_core.replay import inputs
from graph_core.replay.inputs import Input, Value
from graph_core.storage import MEGABYTE

FORMAT = "kinetree.replay"
VERSION = 1
MOST_INPUTS = 5_000_000
MOST_GRAPHS = 10_000
MOST_ARRAYS = 1024 * MEGABYTE  # in all, once they are read

Number = Annotated[int, msgspec.Meta(ge=0)]


class Entry(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Array(Entry):
    """Little-endian floats, deflated and in base64, so that every bit comes back."""

    shape: Annotated[list[Number], msgspec.Meta(max_length=3)]
    bits: Literal[32, 64]
    data: str

    @classmethod
    def of(cls, array: Floats) -> "Array":
        bits: Literal[32, 64] = 32 if array.dtype == np.float32 else 64
        content = zlib.compress(np.asarray(array, f"<f{bits // 8}").tobytes())
        return cls(list(array.shape), bits, base64.b64encode(content).decode())

    @property
    def size(self) -> int:
        """Bytes, once it is read."""
        return math.prod(self.shape) * self.bits // 8

    def read(self) -> Floats:
        """The caller sees first that it is not too large."""
        size = self.size
        try:
            inflater = zlib.decompressobj()
            content = inflater.decompress(base64.b64decode(self.data), size + 1)
            if not inflater.eof or len(content) != size:
                raise ValueError
            return np.frombuffer(content, f"<f{self.bits // 8}").reshape(self.shape).copy()
        except (ValueError, zlib.error):
            raise KinetreeError("an array is damaged") from None


class GraphEntry(Entry):
    copy: dict[str, Any]  # its paths lead from the folder of `file`, or with none from the replay's
    file: str | None = None
    uses: dict[str, str] = {}  # the digest of each asset and linked graph, by its path from that folder


class ClipEntry(Entry):
    name: str
    parents: list[tuple[str, str | None]]  # each joint and its parent, in the order of the arrays
    rest: tuple[Array, Array, Array]
    frame_time: Annotated[float, msgspec.Meta(gt=0)]
    frames: tuple[Array, Array, Array]
    tips: dict[str, tuple[float, float, float]] = {}
    curves: dict[str, Array] = {}
    markers: list[tuple[str, float]] = []
    stepped: list[tuple[bool, bool, bool]] | None = None
    stepped_curves: list[str] = []


class GroundEntry(Entry):
    """One of the preview's by name, or a height field. A function has `samples` too: every height that it gave."""

    name: str | None = None
    heights: Array | None = None
    spacing: float = 1.0
    origin: tuple[float, float] = (0.0, 0.0)
    samples: Array | None = None  # (n, 3) x, z and height


class HandedEntry(Entry):
    clip: Number
    start: float = 0.0
    end: float | None = None
    loop: bool = False
    speed: float = 1.0
    fade: float | None = None
    state: str = ""


class Playing(Entry):
    graph: Number = 0
    slots: dict[str, list[HandedEntry]] = {}
    in_scene: bool = False


class Exact(Entry):
    """A row as one release lays it out for one graph. Where `layout` no longer matches, it is passed over."""

    layout: str
    row: Array
    pose: Array
    digest: str  # of the other three


class StateEntry(Playing):
    seed: int = 0
    ground: Number | None = None
    position: tuple[float, float, float] = (0.0, 0.0, 0.0)
    heading: float = 0.0
    apply_root_motion: bool = True
    variables: dict[str, Value | bool] = {}
    glides: dict[str, tuple[Value, float]] = {}  # a goal and a rate
    states: dict[str, str] = {}  # by machine
    exact: Exact | None = None


class Steps(Input, tag="step"):
    dt: Annotated[float, msgspec.Meta(ge=0)]
    count: Annotated[int, msgspec.Meta(ge=1)] = 1


class PlayClipEntry(Input, tag="play_clip"):
    slot: str
    handed: HandedEntry


class GroundChange(Input, tag="ground"):
    ground: Number | None


class UseEntry(Input, tag="use"):
    playing: Playing


class RestoreEntry(Input, tag="restore"):
    state: StateEntry


PlainInput = (
    inputs.Set
    | inputs.GoTo
    | inputs.Bound
    | inputs.Sense
    | inputs.Play
    | inputs.StopClip
    | inputs.Override
    | inputs.Place
    | inputs.Reset
    | inputs.ApplyRootMotion
    | inputs.Check
)


class ReplayEntry(Entry):
    format: str
    version: int
    graphs: Annotated[list[GraphEntry], msgspec.Meta(min_length=1, max_length=MOST_GRAPHS)]
    start: StateEntry
    inputs: list[PlainInput | Steps | PlayClipEntry | GroundChange | UseEntry | RestoreEntry]
    clips: list[ClipEntry] = []
    grounds: list[GroundEntry] = []

    def arrays(self) -> Iterator[Array]:
        for clip in self.clips:
            yield from (*clip.rest, *clip.frames, *clip.curves.values())
        for ground in self.grounds:
            yield from filter(None, (ground.heights, ground.samples))
        for state in (self.start, *(given.state for given in self.inputs if type(given) is RestoreEntry)):
            yield from (state.exact.row, state.exact.pose) if state.exact else ()
