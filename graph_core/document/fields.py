"""The vocabulary in which nodes declare their fields, and the descriptions that are read back from it.

One declaration gives a node's ports, inspector, validation and reference page.
"""

import enum
import functools
import types
import typing
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec


class Kind(enum.Enum):
    """What a field holds, which decides how it is checked and edited."""

    POSE = "pose"  # a wire from a pose node
    VALUE = "value"  # a literal, a variable, an expression, or a wire from a value node
    NUMBER = "number"
    FLAG = "flag"
    TEXT = "text"
    CHOICE = "choice"  # one of `choices`
    CHOICES = "choices"  # a list of any of `choices`
    NUMBERS = "numbers"  # a list of `size` numbers
    LITERAL = "literal"  # a number, a flag or a vector
    LIST = "list"  # a list of records, each with the fields in `items`
    RECORD = "record"  # one record, with the fields in `items`
    NAMES = "names"  # a list of texts
    TABLE = "table"  # {name: number}
    LITERALS = "literals"  # {name: number, flag or vector}
    GRID = "grid"  # a list of equally long lists of numbers
    COLOR = "color"  # "#rrggbb", in sRGB
    MASK = "mask"  # {joint: weight}
    ROLES = "roles"  # {role: joint, or "" for none}
    JOINT = "joint"  # the name of one of the character's joints, or of a role
    JOINTS = "joints"  # a list of those
    LIMITS = "limits"  # {joint: a record with the fields in `items`}
    ASSET = "asset"  # the name of one of the graph's assets
    CLIP = "clip"  # the name of a clip in the asset that the field beside it names
    VARIABLE = "variable"  # the name of one of the graph's variables
    STATE = "state"  # the name of one of this machine's states
    FILE = "file"  # a path, relative to the graph's file
    GRAPH = "graph"  # a graph inside the node, with nodes, an output and variables of its own
    INPUTS = "inputs"  # {name: value or wire} for that inner graph


class Signal(enum.StrEnum):
    """What a wire carries."""

    POSE = "pose"
    FLOAT = "float"
    BOOL = "bool"
    VECTOR = "vector"
    ANY = "value"  # a float, a bool or a vector, known only once it is compiled

    def feeds(self, input_signal: "Signal") -> bool:
        """A bool counts as 0 or 1, and a number as true unless it is 0. Vectors and poses convert to nothing."""
        pair = {self, input_signal}
        if Signal.POSE in pair:
            return self is input_signal
        return Signal.ANY in pair or (self is Signal.VECTOR) == (input_signal is Signal.VECTOR)


class Ref(msgspec.Struct, frozen=True):
    """Where an input comes from: exactly one of `var`, `expr` and `node`."""

    var: str | None = None
    expr: str | None = None
    node: str | None = None
    port: str | None = None
    via: tuple[tuple[float, float], ...] = ()  # the reroute points of a wire, on the canvas


@dataclass(frozen=True)
class Help:
    text: str


@dataclass(frozen=True)
class Unit:
    symbol: str


@dataclass(frozen=True)
class Range:
    """A setting outside it is an error. A value input is clamped to it instead, as a wire can carry anything."""

    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Handle:
    """A point that can be dragged in the viewport. It is in the world, unless the node's `space` is "character"."""


@dataclass(frozen=True)
class Size:
    count: int


Literal = float | bool | tuple[float, float, float]

Pose = Annotated[Ref | None, Kind.POSE, Signal.POSE]
Value = Annotated[Literal | Ref, Kind.VALUE, Signal.FLOAT]
OptionalValue = Annotated[Literal | Ref | None, Kind.VALUE, Signal.FLOAT]
Condition = Annotated[Literal | Ref | None, Kind.VALUE, Signal.BOOL]
AnyValue = Annotated[Literal | Ref, Kind.VALUE, Signal.ANY]
OptionalAnyValue = Annotated[Literal | Ref | None, Kind.VALUE, Signal.ANY]
Seconds = Annotated[float, Unit("s"), Range(0, None)]
Vector = Annotated[tuple[float, ...], Kind.NUMBERS, Size(3)]
VectorValue = Annotated[Literal | Ref, Kind.VALUE, Signal.VECTOR]
OptionalVectorValue = Annotated[Literal | Ref | None, Kind.VALUE, Signal.VECTOR]
Joint = Annotated[str, Kind.JOINT]
OptionalJoint = Annotated[str | None, Kind.JOINT]
Joints = Annotated[tuple[str, ...] | None, Kind.JOINTS]
Weight = Annotated[Value, Range(0, 1), Help("How much of its effect shows")]
Mask = Annotated[dict[str, float] | None, Kind.MASK]


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """A group of declared fields: a node, a variable, an asset, or one entry of a list in them."""


@dataclass(frozen=True)
class Field:
    name: str  # as in the file
    kind: Kind
    required: bool
    default: Any  # as JSON; None where it is required, or where leaving it out has a meaning of its own
    help: str = ""
    unit: str = ""
    low: float | None = None
    high: float | None = None
    signal: Signal | None = None  # what its port takes, for POSE and VALUE
    choices: tuple[str, ...] = ()
    size: int = 0
    items: tuple["Field", ...] = ()
    handle: bool = False


@functools.cache
def fields_of(record: type[Record]) -> tuple[Field, ...]:
    hints = typing.get_type_hints(record, include_extras=True)
    return tuple(_describe(info, hints[info.name]) for info in msgspec.structs.fields(record))


def _describe(info: msgspec.structs.FieldInfo, hint: Any) -> Field:
    base, notes = _unwrap(hint)
    note: dict[type, Any] = {type(each): each for each in notes}
    origin = typing.get_origin(base)
    element = typing.get_args(base)[0] if origin is tuple else typing.get_args(base)[1] if origin is dict else base
    is_choice = isinstance(element, enum.EnumType)
    is_record = isinstance(element, type) and issubclass(element, Record)
    if Kind in note:
        kind = note[Kind]
    elif is_choice:
        kind = Kind.CHOICE if element is base else Kind.CHOICES
    elif is_record:
        kind = Kind.RECORD if element is base else Kind.LIST
    else:
        kind = {float: Kind.NUMBER, bool: Kind.FLAG, str: Kind.TEXT}[base]
    bounds = note.get(Range, Range())
    return Field(
        name=info.encode_name,
        kind=kind,
        required=info.required,
        default=None if info.required else msgspec.json.decode(msgspec.json.encode(info.default)),
        help=note.get(Help, Help("")).text,
        unit=note.get(Unit, Unit("")).symbol,
        low=bounds.low,
        high=bounds.high,
        signal=note.get(Signal),
        choices=tuple(member.value for member in element) if is_choice else (),
        handle=Handle in note,
        size=note.get(Size, Size(0)).count,
        items=fields_of(element) if is_record else (),
    )


def _unwrap(hint: Any) -> tuple[Any, list[object]]:
    """Peel `Annotated` and `| None` off a type. Outer notes come last, so that they win."""
    if typing.get_origin(hint) is Annotated:
        inner, *outer_notes = typing.get_args(hint)
        base, notes = _unwrap(inner)
        return base, notes + outer_notes
    if typing.get_origin(hint) in (typing.Union, types.UnionType):
        members = [member for member in typing.get_args(hint) if member is not type(None)]
        if len(members) == 1:
            return _unwrap(members[0])
    return hint, []
