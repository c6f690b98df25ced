"""The actions that a hold comes to."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from graph_core.behaviour.actions.deriving.holds import Hold, grasp_of
from graph_core.behaviour.actions.deriving.movements import (
    REST,
    SHIFT_HEIGHT,
    TURN_DEGREES,
    TURN_TRAVEL,
    Track,
    turn_of,
)
from graph_core.behaviour.actions.events import Interaction, JointType, Recording
from graph_core.behaviour.actions.plan import PRESS, Hand, Trajectory
from graph_core.document.edits import free_name
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats

REACH = 1000  # milliseconds, for a grasp that has none
SHORTEST = 50

_POINTS_A_SECOND, _MOST_POINTS = 15, 200
_NOTICED_METRES, _NOTICED_DEGREES = 0.004, 0.5
_RIGHT_BY = 0.06  # metres from the base of an object in the air to what it is taken to be fitted to
_ON_TOP = 0.015  # metres between an object's base and the top of what it stands on


class Placed(Protocol):
    """An object of the scene, as it stood when the recording began."""

    @property
    def position(self) -> Floats: ...

    @property
    def rotation(self) -> Floats: ...

    @property
    def size(self) -> Floats: ...

    @property
    def parent(self) -> str | None: ...

    @property
    def joint(self) -> Any: ...


class Component(NamedTuple):
    name: str
    duration: int  # milliseconds, so that times add up exactly
    attributes: dict[str, Any]


@dataclass
class Deed:
    """An action, with its times on the recording's clock in milliseconds."""

    name: str
    hand: Hand
    object: str
    start: int
    grasped: int
    attributes: dict[str, Any]
    duration: int = 0  # from the grasp to the release
    components: list[Component] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.grasped + self.duration


def milliseconds(time: float) -> int:
    return round(time * 1000)


def _tidy(values: Any, digits: int = 4) -> Any:
    return (np.round(values, digits) + 0.0).tolist()


class Classifier:
    def __init__(
        self, recording: Recording, things: Mapping[str, Placed], moved: set[str], warnings: list[str]
    ) -> None:
        self._recorded, self._things, self._warnings = recording.trajectories, things, warnings
        # Only what never moves can tell a place.
        self._supports = {name: thing for name, thing in things.items() if not _follows(name, things, moved)}
        self.trajectories: dict[str, Trajectory] = {}

    def deeds(self, hold: Hold) -> list[Deed]:
        grasp, grasped = grasp_of(hold, self._warnings), milliseconds(hold.grasped)
        start = milliseconds(hold.start) if hold.reaches else grasped - REACH
        attributes = {"graspType": grasp, "reachTrajectory": self._path(hold.reaches, hold.start, hold.grasped)}
        attributes["events"] = " ".join(event.id for event in hold.events)
        deed = Deed("Touch", hold.hand, hold.object, start, grasped, attributes, milliseconds(hold.end) - grasped)
        moves = [move for move in hold.moves if move.joint is hold.moves[0].joint and move.samples]
        if not moves or not (spans := (track := Track(moves)).spans()):
            attributes["graspType"] = None if grasp == PRESS else grasp
            return [deed]
        if track.joint:
            return self._on_joint(deed, track, spans)
        attributes["graspType"] = None if grasp == PRESS else grasp
        deed.name, deed.components = "Manipulate", self._components(deed, moves, track, spans)
        deed.duration = sum(component.duration for component in deed.components)
        return [deed]

    def _on_joint(self, whole: Deed, track: Track, spans: list[tuple[int, int]]) -> list[Deed]:
        """An action for each movement. The hand takes hold anew in the rests between them."""
        deeds: list[Deed] = []
        is_pressed = track.joint is JointType.BUTTON or whole.attributes["graspType"] == PRESS
        for (first, last), settled in zip(spans, _settled(track, spans), strict=True):
            since, until = milliseconds(track.times[first]), milliseconds(track.times[last])
            start = deeds[-1].end if deeds else whole.start
            grasped = max(since, start + SHORTEST) if deeds else whole.grasped
            until = whole.end if settled == len(track.times) - 1 and whole.end - until <= 1000 * REST else until
            attributes = {"graspType": whole.attributes["graspType"]} if deeds else dict(whole.attributes)
            before, after = track.samples[first], track.samples[settled]
            if is_pressed and after.state is not None and after.state != before.state:
                name, attributes["state"] = "ChangeState", after.state
            else:
                name = "Rotate" if track.joint is JointType.HINGED else "Slide"
                attributes["to"] = _tidy(after.value or 0.0, 2 if name == "Rotate" else 5)
                if joint := whole.object in self._things and self._things[whole.object].joint:
                    attributes["to"] = min(max(attributes["to"], joint.min), joint.max)
            if track.joint is JointType.BUTTON and attributes["graspType"] == PRESS:
                attributes["graspType"] = None
            deeds.append(
                Deed(name, whole.hand, whole.object, start, grasped, attributes, max(until - grasped, SHORTEST))
            )
        return deeds

    def _components(
        self, deed: Deed, moves: list[Interaction], track: Track, spans: list[tuple[int, int]]
    ) -> list[Component]:
        components, time, before = list[Component](), deed.grasped, 0
        for (first, last), settled in zip(spans, _settled(track, spans), strict=True):
            since, until = milliseconds(track.times[first]), milliseconds(track.times[last])
            if since - time > 1000 * REST:
                components.append(Component("Pause", since - time, {}))
                time = since
            if (first, last) == spans[-1] and deed.end - until <= 1000 * REST:
                until = deed.end
            duration = max(until - time, SHORTEST)
            components += self._movement(moves, track, (before, first, last, settled), duration)
            time, before = time + duration, settled
        return components + [Component("Pause", deed.end - time, {})] * (deed.end > time)

    def _movement(
        self, moves: list[Interaction], track: Track, marks: tuple[int, ...], duration: int
    ) -> list[Component]:
        """`marks` are the samples at which the last one had settled, and this one starts, stops and has settled."""
        before, first, last, settled = marks
        times, end = (track.times[first], track.times[last]), track.positions[settled]
        path = {"trajectory": self._path(moves, *times)}
        turn, way = turn_of(track.rotations[before : settled + 1]), end - track.positions[before]
        if track.travel(first, last) < TURN_TRAVEL and abs(turn.angle) > TURN_DEGREES:
            axis = _tidy(turn.axis, 3)
            turning = {"angle": _tidy(turn.angle, 1), "axis": None if axis == [0, 1, 0] else axis} | path
            if np.linalg.norm(way) <= _NOTICED_METRES:
                return [Component("Turn", duration, turning)]
            # A turn stays on the spot, so what it drifted by has to be made up, or the object would end elsewhere.
            name, share = "Shift" if abs(way[1]) <= _NOTICED_METRES else "Place", duration // 3
            return [Component("Turn", duration - share, turning), Component(name, share, self._place(end, None))]
        heights = track.positions[first : last + 1, 1]
        if last - first == 1 and path["trajectory"]:
            heights = np.append(
                heights, heights[0] + np.ptp(np.array(self.trajectories[path["trajectory"]].points)[:, 1])
            )
        turned = np.degrees(quaternions.angle(track.rotations[before], track.rotations[settled])) > _NOTICED_DEGREES
        place = self._place(end, track.rotations[settled] if turned else None)
        return [Component("Shift" if np.ptp(heights) < SHIFT_HEIGHT else "Place", duration, place | path)]

    def _place(self, position: Floats, rotation: Floats | None) -> dict[str, Any]:
        """In the frame of the smallest support that it is on, or else of what it is right by, or else the world's."""
        frames: list[tuple[tuple[int, float], str | None, Floats, Floats]] = [
            ((2, 0.0), None, position, quaternions.IDENTITY)
        ]
        for name, thing in self._supports.items():
            back, size = quaternions.inverse(thing.rotation), thing.size
            local = quaternions.rotate(back, position - thing.position)
            if abs(local[1] - size[1]) < _ON_TOP and (2 * np.abs(local[::2]) <= size[::2]).all():
                frames.append(((0, size[0] * size[2]), name, local, back))
            elif (away := math.hypot(*np.maximum(np.abs(local - size * (0, 0.5, 0)) - size / 2, 0))) < _RIGHT_BY:
                frames.append(((1, away), name, local, back))
        _, support, local, back = min(frames, key=lambda frame: frame[0])
        attributes = {"position": _tidy(local), "relativeTo": support}
        if rotation is not None:
            turn = turn_of(np.array([quaternions.IDENTITY, quaternions.multiply(back, rotation)]))
            attributes["orientation"] = [*_tidy(turn.axis), _tidy(turn.angle, 2)]
        return attributes

    def _path(self, events: Sequence[Interaction], start: float, end: float) -> str | None:
        """The id of the wrist's path over a stretch of time, cut from those of the events."""
        within = [each for each in events if each.start < end and each.end > start]
        if not within or any(each.trajectory not in self._recorded for each in within):
            return None
        paths = [self._recorded[each.trajectory or ""].points for each in within]
        times = np.concatenate(
            [np.linspace(each.start, each.end, len(path)) for each, path in zip(within, paths, strict=True)]
        )
        count = min(max(round((end - start) * _POINTS_A_SECOND) + 1, 3), len(times), _MOST_POINTS)
        wanted = np.linspace(start, end, count)
        points = np.column_stack(
            [np.interp(wanted, np.maximum.accumulate(times), axis) for axis in np.concatenate(paths).T]
        )
        name = free_name(within[0].trajectory or "", self.trajectories)
        self.trajectories[name] = Trajectory(tuple(map(tuple, _tidy(points, 3))))
        return name


def _follows(name: str | None, things: Mapping[str, Placed], moved: set[str]) -> bool:
    """Whether it, or what it hangs on, was moved."""
    while name is not None and name not in moved:
        name = things[name].parent if name in things else None
    return name is not None


def _settled(track: Track, spans: list[tuple[int, int]]) -> list[int]:
    """For each movement, a sample in the middle of the rest after it."""
    return [(last + first) // 2 for (_, last), (first, _) in pairwise(spans)] + [len(track.times) - 1]
