"""Users' own nodes: a plain class becomes a declaration like any other, and a stage that calls it on a batch."""

import enum
import inspect
import re
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NewType, TypeVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from graph_core.api.poses import Pose
from graph_core.compiler.builder import ProgramBuilder
from graph_core.compiler.ops import Op
from graph_core.document import fields
from graph_core.document.conversion import faults_in
from graph_core.document.entries import Node, StageNode
from graph_core.document.fields import Handle, Help, Kind, Range, Signal, Unit
from graph_core.document.library import node_types, register
from graph_core.document.problems import FieldError
from graph_core.errors import KinetreeError, listing
from graph_core.motion.arrays import Floats
from graph_core.runtime import records
from graph_core.runtime.batch import Batch
from graph_core.runtime.program import InPython

Joint = NewType("Joint", str)
"""Annotates a field that names a joint or a role. The node is given its index."""

_Class = TypeVar("_Class", bound=type)

_NAME = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)+")
_LARGEST_STATE = 100_000  # numbers, for one character
_HINTS: dict[Any, Any] = {
    float: fields.Value,
    bool: Annotated[fields.Value, Signal.BOOL],
    tuple: fields.VectorValue,
    str: str,
    Joint: fields.Joint,
}
_KEPT = {"type", "pose", "weight", "mask", *dir(StageNode)}


@dataclass(frozen=True)
class _Field:
    default: Any
    notes: tuple[object, ...] = ()


@dataclass(frozen=True, eq=False)
class _State:
    initial: Floats
    per_joint: bool


def field(
    default: Any = msgspec.NODEFAULT,
    *,
    help: str = "",
    unit: str = "",
    low: float | None = None,
    high: float | None = None,
    handle: bool = False,
) -> Any:
    """Describe a field of a node. A number is clamped to `low` and `high`; a `handle` is a world point to drag."""
    return _Field(default, (Help(help), Unit(unit), Range(low, high), *[Handle()] * handle))


def state(initial: ArrayLike = 0.0, *, per_joint: bool = False) -> Any:
    """Declare numbers that each character keeps from tick to tick. They are in its snapshots."""
    try:
        values = np.array(initial, float)
    except (TypeError, ValueError):
        values = np.array(np.nan)
    if not np.isfinite(values).all():
        raise KinetreeError(f"a state starts as a number or an array of them, not {initial!r:.80}")
    return _State(values, per_joint)


def node(name: str, *, leaf: bool = False, curves: Sequence[str] = ()) -> Callable[[_Class], _Class]:
    """Make a class a type of node, whose `name` in files is such as "studio.tremble". See docs/own-nodes.md.

    A `leaf` takes no pose, and starts from a standing one. `curves` are those that it adds to the pose.
    """
    if not isinstance(name, str) or not _NAME.fullmatch(name) or name != name.lower():
        # No built-in name has a dot, so no later release can take a user's.
        raise KinetreeError(
            f'a node needs a lower-case name with a prefix, as in @node("studio.tremble"), not {name!r:.80}'
        )
    if isinstance(curves, str) or not all(isinstance(curve, str) for curve in curves):
        raise KinetreeError(f"{name}: curves should be a list of names, not {curves!r:.80}")

    def decorate(cls: _Class) -> _Class:
        origin = f"{cls.__module__}.{cls.__qualname__}"
        if (rival := getattr(node_types().get(name), "origin", origin)) != origin:
            raise KinetreeError(f"{origin}: the node type {name} is already given by {rival}")
        try:
            register(_declare(cls, name, origin, leaf, tuple(curves)))
        except FieldError as fault:
            raise KinetreeError(f"{origin}: {fault.field[0]}: {fault.cause}") from None
        return cls

    return decorate


def _declare(cls: type, name: str, origin: str, leaf: bool, curves: tuple[str, ...]) -> type[Node]:
    if not hasattr(cls, "run") and not hasattr(cls, "move"):
        raise FieldError("run", "a node needs this method, as in `def run(self, pose, dt)`")
    members = dict(inspect.getmembers(cls))
    states = {key: value for key, value in members.items() if isinstance(value, _State)}
    hints = {
        key: hint
        for key, hint in typing.get_type_hints(cls).items()
        if key not in states and typing.get_origin(hint) is not typing.ClassVar
    }
    if strays := [key for key, value in members.items() if isinstance(value, _Field) and key not in hints]:
        raise FieldError(strays[0], "a field needs a type, as in `angle: float = field(10)`")
    own = [_field(key, hint, members.get(key, msgspec.NODEFAULT)) for key, hint in hints.items()]
    mask = Annotated[fields.Mask, Help("How much of its effect shows on each joint; all of it if left out")]
    common = [] if leaf else [("weight", fields.Weight, 1.0), ("mask", mask, None)]

    def lower(self: Any, program: ProgramBuilder) -> Op:
        return _lower(self, program, cls, list(hints), states, curves)

    declared: Any = msgspec.defstruct(
        cls.__name__,
        [*([] if leaf else [("pose", fields.Pose)]), *own, *common],
        bases=(StageNode,),
        tag=name,
        frozen=True,
        kw_only=True,
        namespace={"__doc__": cls.__doc__ or "", "family": "Plug-ins", "origin": origin, "lower": lower},
    )
    for described in fields.fields_of(declared):
        if described.default is None:
            continue
        for fault in faults_in(described, described.default, (described.name,)):
            raise FieldError(fault.field, f"its default is wrong: {fault.cause}")
        if isinstance(described.default, list) != (described.signal is Signal.VECTOR):
            raise FieldError(described.name, f"its default is not a {described.signal}")
    return declared


def _field(name: str, hint: Any, given: Any) -> tuple[str, Any, Any]:
    if name in _KEPT:
        raise FieldError(name, "Kinetree has a use for this name; choose another")
    given = given if isinstance(given, _Field) else _Field(given)
    choices = typing.get_args(hint) if typing.get_origin(hint) is typing.Literal else ()
    if choices and all(isinstance(choice, str) for choice in choices):
        declared = typing.cast(Any, enum.StrEnum)(name, {f"choice_{n}": each for n, each in enumerate(choices)})
    elif (declared := _HINTS.get(typing.get_origin(hint) or hint)) is None:
        kinds = listing(["float", "bool", "tuple", "str", "Literal", "Joint"])
        raise FieldError(name, f"a field is one of {kinds}, not {getattr(hint, '__name__', hint)}")
    default = tuple(given.default) if isinstance(given.default, list) else given.default
    return name, Annotated[(declared, *given.notes)] if given.notes else declared, default


def _lower(
    node: Any, program: ProgramBuilder, cls: type, names: list[str], states: dict[str, _State], curves: tuple[str, ...]
) -> Op:
    settings, wired, inputs = {}, {}, []
    for described in fields.fields_of(node.__class__):
        name, value = described.name, getattr(node, described.name)
        if name not in names:
            continue
        if described.signal is None:
            settings[name] = program.joint(name, value) if described.kind is Kind.JOINT else str(value)
            continue
        values = program.values(value)
        if (described.low, described.high) != (None, None):
            low, high = -np.inf if described.low is None else described.low, described.high
            values = tuple(each.clamp(low, np.inf if high is None else high) for each in values)
        wired[name] = described.signal
        inputs.append(values)
    joints = len(program.character.skeleton.joints)
    shapes = {name: (joints,) * each.per_joint + each.initial.shape for name, each in states.items()}
    if sum(np.prod(shape) for shape in shapes.values()) > _LARGEST_STATE:
        raise FieldError((), f"its state is over the limit of {_LARGEST_STATE} numbers")
    initial = [value for name, each in states.items() for value in np.broadcast_to(each.initial, shapes[name]).flat]
    caller = _Caller(cls, settings, wired, shapes)
    return program.stage(
        getattr(node, "pose", None),
        getattr(node, "weight", 1.0),
        getattr(node, "mask", None),
        pose=InPython(caller.run) if hasattr(cls, "run") else None,
        move=InPython(caller.move) if hasattr(cls, "move") else None,
        inputs=inputs,
        states=[records.Value(float(value)) for value in initial],
        key=(type(node).type_name(), tuple(shapes.items())),
        curves=curves,
    )


@dataclass(frozen=True, eq=False)
class _Caller:
    cls: Any
    settings: dict[str, Any]
    wired: dict[str, Signal]  # in the order of the stage's inputs
    shapes: dict[str, tuple[int, ...]]  # of the states, in order

    def run(self, batch: Batch) -> None:
        instance = self._instance(batch)
        instance.run(Pose(batch), batch.dt)
        self._keep(instance, batch)

    def move(self, batch: Batch) -> None:
        instance, motion, seconds = self._instance(batch), batch.motion, batch.tick_length
        result = instance.move(motion[:, :3] / seconds, np.degrees(motion[:, 3]) / seconds, batch.dt)
        if not isinstance(result, tuple) or len(result) != 2:
            raise KinetreeError(f"move should return a velocity and a turn, not {result!r:.80}")
        motion[:, :3], motion[:, 3] = np.multiply(result[0], seconds), np.radians(result[1]) * seconds
        self._keep(instance, batch)

    def _instance(self, batch: Batch) -> Any:
        instance = object.__new__(self.cls)
        values = dict(self.settings)
        for place, (name, signal) in enumerate(self.wired.items()):
            given = batch.input(place)
            values[name] = (
                given if signal is Signal.VECTOR else given[:, 0] != 0 if signal is Signal.BOOL else given[:, 0]
            )
        vars(instance).update(values | self._states(batch))
        return instance

    def _keep(self, instance: Any, batch: Batch) -> None:
        for name, kept in self._states(batch).items():
            try:
                kept[:] = getattr(instance, name)
            except (TypeError, ValueError):
                found = np.shape(getattr(instance, name))
                raise KinetreeError(
                    f'its state "{name}" should be numbers of shape {kept.shape}, not {found}'
                ) from None

    def _states(self, batch: Batch) -> dict[str, Floats]:
        """Views of the batch's."""
        states, start = {}, 0
        for name, shape in self.shapes.items():
            end = start + int(np.prod(shape))
            states[name], start = batch.state[:, start:end].reshape(len(batch.rows), *shape), end
        return states
