"""The declarations of a graph's entries: its nodes, variables and assets."""

import enum
import inspect
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

from graph_core.document.fields import (
    Help,
    Kind,
    Literal,
    OptionalJoint,
    Pose,
    Range,
    Record,
    Signal,
    Size,
    Unit,
    Vector,
)

MUTED = "muted"  # a key that a node of any type may have

_INITIALS = ("ik", "ccd")

Height = Annotated[float, Unit("m"), Range(1.0, 2.5)]  # of the mannequin


class Node(Record, frozen=True, kw_only=True, tag_field="type"):
    """A type of node. Its `tag` is its name in files, and its docstring is its help."""

    family: ClassVar[str] = "Other"  # its group in the palette
    outputs: ClassVar[Mapping[str, Signal]] = {}  # a wire that names no port takes the first
    is_port: ClassVar[bool] = False  # whether the sub-graph node around it shows it as an input

    @classmethod
    def type_name(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def title(cls) -> str:
        words = cls.type_name().rpartition(".")[2].capitalize().split("_")
        return " ".join(word.upper() if word[:1].isdigit() or word.lower() in _INITIALS else word for word in words)

    @classmethod
    def help(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    def state_names(self) -> Sequence[str] | None:
        """Those that an expression may compare its `state` with, if it is a machine."""
        return None

    def lower(self, program: Any) -> Any:
        """Add this node's instructions to a `ProgramBuilder`, and return its output."""
        raise NotImplementedError


class PoseNode(Node, frozen=True, kw_only=True):
    outputs: ClassVar[Mapping[str, Signal]] = {"pose": Signal.POSE}


class StageNode(PoseNode, frozen=True, kw_only=True):
    """It changes the pose wired to its `pose`, which it passes on unchanged if it has a problem."""


class ValueNode(Node, frozen=True, kw_only=True):
    family: ClassVar[str] = "Values"
    outputs: ClassVar[Mapping[str, Signal]] = {"value": Signal.ANY}


class VariableType(enum.StrEnum):
    FLOAT = "float"
    BOOL = "bool"
    VECTOR = "vector"
    TRIGGER = "trigger"
    PHASE = "phase"

    @property
    def signal(self) -> Signal:
        return {"vector": Signal.VECTOR, "bool": Signal.BOOL, "trigger": Signal.BOOL}.get(self, Signal.FLOAT)


class Variable(Record, frozen=True, kw_only=True):
    """A value that a program or a slider controls."""

    type: VariableType
    default: Annotated[Literal | None, Kind.LITERAL, Help("Its value at the start; 0 or false if left out")] = None
    min: Annotated[Literal | None, Kind.LITERAL, Help("The least that it can be; for a vector, on each axis")] = None
    max: Annotated[Literal | None, Kind.LITERAL, Help("The most that it can be; for a vector, on each axis")] = None
    rate: Annotated[float, Unit("/s"), Help("How fast it glides; for a phase, its cycles a second")] = 1.0
    fall_back: Annotated[
        Pose,
        Help("A node whose clips start when this leaves its default. It returns to its default when they end"),
    ] = None
    constant: Annotated[bool, Help("It keeps its default, so settings such as a fade can follow it too")] = False


class Comment(Record, frozen=True, kw_only=True):
    """A titled frame on the canvas. It holds whatever lies within it."""

    title: str = ""
    at: Annotated[tuple[float, ...], Kind.NUMBERS, Size(2)]
    size: Annotated[tuple[float, ...], Kind.NUMBERS, Size(2), Range(1, None)]
    color: Annotated[str | None, Kind.COLOR] = None


class PreviewGround(enum.StrEnum):
    FLAT = "flat"
    SLOPE = "slope"
    STAIRS = "stairs"
    HILLS = "hills"


class PreviewEntry(Record, frozen=True, kw_only=True):
    """How the editor shows a graph."""

    ground: PreviewGround = PreviewGround.FLAT


class ControlMode(enum.StrEnum):
    HOLD = "hold"
    TOGGLE = "toggle"
    SET = "set"


class Control(Record, frozen=True, kw_only=True):
    """What some of a player's inputs do, in the editor's play mode."""

    inputs: Annotated[tuple[str, ...], Kind.NAMES, Help("Keys, buttons or sticks, any one of which will do")]
    var: Annotated[str | None, Kind.VARIABLE] = None
    state: Annotated[str | None, Kind.STATE] = None
    value: Annotated[
        Literal | None,
        Kind.LITERAL,
        Help("The variable's value when fully pressed. For move_speed a walk, in m/s; for move_turn the most, in °/s"),
    ] = None
    fast: Annotated[float | None, Unit("m/s"), Help("The speed while Shift or the right trigger is held, in m/s")] = (
        None
    )
    mode: Annotated[
        ControlMode, Help("hold glides there while it is held; toggle until the next press; set jumps there and stays")
    ] = ControlMode.HOLD

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name.strip().lower() for name in self.inputs)


class Up(enum.StrEnum):
    Y = "y"
    Z = "z"


class FaceLink(Record, frozen=True, kw_only=True):
    """What one channel of the face does to a character, at its fullest."""

    channel: Annotated[str, Help("An action unit such as au12 or au12_left, a viseme such as viseme_W, or an emotion")]
    morph: Annotated[str | None, Help("A morph target that it drives")] = None
    weight: Annotated[float, Range(-10, 10), Help("Scales all that this entry does")] = 1.0
    joint: Annotated[OptionalJoint, Help("A joint that it turns or moves")] = None
    rotation: Annotated[
        Vector, Unit("°"), Range(-180, 180), Help("About the standing body's left, up and ahead; X opens a jaw")
    ] = (0.0, 0.0, 0.0)
    translation: Annotated[Vector, Unit("m"), Range(-100, 100), Help("Along the same axes")] = (0.0, 0.0, 0.0)


class AssetEntry(Record, frozen=True, kw_only=True):
    """A motion or model file that the graph uses."""

    file: Annotated[str, Kind.FILE, Help("A path from the graph's folder, or builtin:mannequin")]
    scale: Annotated[float | None, Unit("m"), Range(1e-9, 1e6), Help("Metres per file unit; found if left out")] = None
    up: Annotated[Up | None, Help("The file's up axis; found if left out")] = None
    height: Annotated[Height | None, Help("How tall builtin:mannequin is; 1.75 if left out")] = None
    roles: Annotated[
        dict[str, str] | None, Kind.ROLES, Help('Corrects which joint plays which part of a humanoid; "" for none')
    ] = None
    face: Annotated[
        tuple[FaceLink, ...], Help("Corrects the face: a channel's entries replace all that was found for it")
    ] = ()
