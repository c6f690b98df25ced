"""Recordings as JSON files."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec

from graph_core.behaviour.actions.events import EventType, Interaction, JointType, Recording, Sample
from graph_core.behaviour.actions.plan import Hand, Trajectory
from graph_core.document.conversion import convert, is_number
from graph_core.document.document import VERSION, header_faults, value_at
from graph_core.document.fields import Kind, Range, Record, Size
from graph_core.document.files import document_of, read_json, write_json
from graph_core.document.problems import FieldError, field_label
from graph_core.document.spelling import respell_as
from graph_core.errors import KinetreeError, unknown

FORMAT = "kinetree.events"
MOST_EVENTS = 50_000

_RAW = "raw"  # a sensor's own data, which is passed over: a key of the file or of an event, or an event's type
_KEYS = ("format", "version", "events", "trajectories", _RAW)
_LARGEST = 100_000.0  # as in a script
_MOST_SHOWN = 20

_Number = Annotated[float, Range(-_LARGEST, _LARGEST)]
_Time = Annotated[float, Range(0, _LARGEST)]
_Four = Annotated[tuple[float, ...] | None, Kind.NUMBERS, Size(4)]


class _Pose(Record, frozen=True, kw_only=True):
    position: Annotated[tuple[float, ...] | None, Kind.NUMBERS, Size(3), Range(-_LARGEST, _LARGEST)] = None
    rotation: _Four = None
    value: _Number | None = None
    state: str | None = None


class _Sample(_Pose, frozen=True, kw_only=True):
    time: _Time


class _Shape(Record, frozen=True, kw_only=True):
    thumb: _Four = None
    index: _Four = None
    middle: _Four = None
    ring: _Four = None
    little: _Four = None


class _Event(Record, frozen=True, kw_only=True):
    id: str | None = None
    type: EventType
    hand: Hand
    object: str
    start: _Time
    duration: _Time = 0.0
    first: _Pose | None = msgspec.field(default=None, name="from")
    to: _Pose | None = None
    samples: tuple[_Sample, ...] = ()
    joint: JointType | None = None
    grasp: str | None = None
    shape: _Shape | None = None
    trajectory: str | None = None


def read_recording(path: Path) -> Recording:
    """Raises with all that is wrong."""
    data = {key.lower() if key.lower() in _KEYS else key: value for key, value in read_json(path).items()}
    document = document_of(respell_as(FORMAT, data, {}, {}), path, FORMAT)
    faults = list(header_faults(document, _KEYS, ("trajectories",)))
    raws, events = data.get("events"), dict[str, Interaction]()
    if not isinstance(raws, list) or len(raws) > MOST_EVENTS:
        raws, faults = [], [*faults, FieldError("events", f"expected a list of up to {MOST_EVENTS:,} events")]
    paths = document.section("trajectories")
    for index, raw in enumerate(raws):
        event, found = _event(respell_as(FORMAT, {"event": raw}, {"event": _Event}, {})["event"], f"e{index + 1}")
        if event and events.setdefault(event.id, event) is not event:
            found.append(FieldError("id", f'another event has the id "{event.id}"'))
        if event and paths and event.trajectory is not None and event.trajectory not in paths:
            found.append(FieldError("trajectory", unknown("trajectory", event.trajectory, paths)))
        faults += [FieldError(("events", index, *fault.field), fault.cause) for fault in found]
        if len(faults) > _MOST_SHOWN:
            break
    wanted = "expected a list of two or more points, each [x, y, z]"
    faults += [FieldError(("trajectories", name), wanted) for name, points in paths.items() if not _is_path(points)]
    if faults:
        told = [f"{path}: {field_label(fault.field)}: {fault.cause}" for fault in faults[:_MOST_SHOWN]]
        raise KinetreeError("\n".join(told + ["and more"] * (len(faults) > _MOST_SHOWN)))
    trajectories = {name: Trajectory(tuple(map(tuple, points))) for name, points in paths.items()}
    return Recording(tuple(events.values()), trajectories)


def write_recording(recording: Recording, path: Path) -> None:
    paths = {name: [list(map(float, point)) for point in each.points] for name, each in recording.trajectories.items()}
    data = {"format": FORMAT, "version": VERSION, "events": list(map(_json_of, recording.events))}
    write_json(data | ({"trajectories": paths} if paths else {}), _KEYS, path)


def _event(raw: Any, default_id: str) -> tuple[Interaction | None, list[FieldError]]:
    if isinstance(raw, dict):
        if str(raw.get("type")).lower() == _RAW:
            return None, []
        raw = {key: str(each) if key == "id" and type(each) is int else each for key, each in raw.items()}
        raw = {key: each for key, each in raw.items() if key.lower() != _RAW}
    entry, faults = convert(_Event, raw)
    if entry is None or (faults := faults + list(_faults(entry))):
        return None, faults
    timed = [(entry.start, entry.first), *((each.time, each) for each in entry.samples)]
    samples: list[Sample] = []
    for time, pose in [*timed, (entry.start + entry.duration, entry.to)]:
        if pose:
            # A rotation that is left out is that of the sample before.
            rotation = pose.rotation or (samples[-1].rotation if samples else (0.0, 0.0, 0.0, 1.0))
            samples.append(Sample(time, pose.position or (0.0, 0.0, 0.0), rotation, pose.value, pose.state))  # type: ignore[arg-type]
    shape = entry.shape and {digit: each for digit, each in msgspec.structs.asdict(entry.shape).items() if each}
    head = entry.id or default_id, entry.type, entry.hand, entry.object, entry.start, entry.duration
    return Interaction(*head, tuple(samples), entry.joint, entry.grasp, shape or None, entry.trajectory), []


def _faults(entry: _Event) -> Iterator[FieldError]:
    for key in ("id", "object", "trajectory"):
        if (name := getattr(entry, key)) is not None and not (name.strip() and name.isprintable()):
            yield FieldError(key, "expected a name, with no hidden characters")
    poses: dict[Any, _Pose] = {(key,): pose for key, pose in (("from", entry.first), ("to", entry.to)) if pose}
    poses |= {("samples", index): pose for index, pose in enumerate(entry.samples)}
    is_move, needed = entry.type is EventType.DISPLACE, "value" if entry.joint else "position"
    if is_move and len(poses) < 2:
        yield FieldError((), 'a displacement needs "from" and "to", or two or more "samples"')
    for path, pose in poses.items():
        if pose.rotation and not 0.9 < math.hypot(*pose.rotation) < 1.1:
            yield FieldError((*path, "rotation"), "expected a quaternion of length 1, as x, y, z, w")
        if is_move and getattr(pose, needed) is None:
            hint = '; if a joint moved, give the event its "joint"' if pose.value is not None else ""
            yield FieldError((*path, needed), f"this is needed, and is missing{hint}")
    time = entry.start
    for index, sample in enumerate(entry.samples):
        if not time - 1e-3 <= sample.time <= entry.start + entry.duration + 1e-3:
            yield FieldError(
                ("samples", index, "time"), "samples are in order of time, from the event's start to its end"
            )
            break
        time = sample.time


def _is_path(points: Any) -> bool:
    def is_point(point: Any) -> bool:
        return isinstance(point, list) and len(point) == 3 and all(is_number(x) and abs(x) <= _LARGEST for x in point)

    return isinstance(points, list) and value_at(points, (1,)) is not None and all(map(is_point, points))


def _json_of(event: Interaction) -> dict[str, Any]:
    samples = [
        {"time": float(time), "position": list(map(float, position)), "rotation": list(map(float, rotation))}
        | ({} if value is None else {"value": float(value)})
        | ({} if state is None else {"state": state})
        for time, position, rotation, value, state in event.samples
    ]
    shape = {digit: list(map(float, angles)) for digit, angles in (event.shape or {}).items()} or None
    return {
        key: each
        for key, each in (vars(event) | {"samples": samples or None, "shape": shape}).items()
        if each is not None
    }
