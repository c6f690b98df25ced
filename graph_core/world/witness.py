"""Writing down what a character's hands are seen to do, as the events that a script is derived from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graph_core.behaviour.actions.events import EventType, Interaction, JointType, Recording, Sample
from graph_core.behaviour.actions.plan import Hand, Trajectory
from graph_core.behaviour.hands.arms import SIDES
from graph_core.motion.arrays import Floats
from graph_core.world.agent import Agent

_RATE = 30  # points of a wrist's path a second
_STILL = 1e-4  # what a position, a quaternion or a joint's value changes by while a hand only rests on it


@dataclass
class _Stretch:
    """Of one hand's reach for an object, or of its time on it."""

    name: str
    is_on: bool
    times: list[float] = field(default_factory=list)
    wrists: list[Floats] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    hand: Hand | None = None  # None for one that only follows the other


class Witness:
    """It knows nothing of a script: only which hand is on what, and where the wrists and the objects are."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._events: list[Interaction] = []
        self._trajectories: dict[str, Trajectory] = {}
        self._stretches: dict[str, _Stretch] = {}
        self._last = self._wrists()

    def watch(self) -> None:
        """Call it after each step of the world."""
        hands, world = self._agent._hands, self._agent._world
        then, was = self._last
        now, wrists = self._last = self._wrists()
        for arm in hands.arms if hands else ():
            side, name, is_on = arm.side, arm.contact or arm.aim, arm.contact is not None
            if stretch := self._stretches.get(side):
                self._extend(stretch, now, wrists[side])
            if stretch and (stretch.name, stretch.is_on) == (name, is_on):
                continue
            assert hands
            hand = Hand(side) if hands.arms.leader is None else Hand.BOTH if hands.arms.leader == side else None
            if stretch:
                stretch.hand = stretch.hand if stretch.is_on else hand
                self._close(self._stretches.pop(side))
            if name and name in world.objects:
                stretch = self._stretches[side] = _Stretch(name, is_on, hand=hand)
                if not is_on:
                    self._extend(stretch, then, was[side])
                self._extend(stretch, now, wrists[side])
                if is_on and hand and arm.grip:
                    self._add(EventType.GRASP, hand, name, now, grasp=arm.grip.grasp)

    @property
    def recording(self) -> Recording:
        """What is over so far."""
        return Recording(tuple(sorted(self._events, key=lambda event: event.start)), dict(self._trajectories))

    def _wrists(self) -> tuple[float, dict[str, Floats]]:
        joints = {side: self._agent._acting.joint(f"{side}_hand") for side in SIDES}
        return self._agent._world.time, {side: joint[0] for side, joint in joints.items() if joint}

    def _extend(self, stretch: _Stretch, time: float, wrist: Floats) -> None:
        stretch.times.append(time)
        stretch.wrists.append(wrist)
        if stretch.is_on and (thing := self._agent._world.objects.get(stretch.name)):
            position, rotation = tuple(thing.position.tolist()), tuple(thing.rotation.tolist())
            stretch.samples.append(Sample(time, position, rotation, thing.value, thing.state))

    def _close(self, stretch: _Stretch) -> None:
        if (hand := stretch.hand) is None:
            return
        name, start, end = stretch.name, stretch.times[0], stretch.times[-1]
        if not stretch.is_on:
            self._add(EventType.REACH, hand, name, start, duration=end - start, trajectory=self._path(stretch))
            return
        states = np.array([(*each.position, *each.rotation, each.value or 0.0) for each in stretch.samples])
        if len(states) and np.ptp(states, axis=0).max() > _STILL:
            thing = self._agent._world.objects.get(name)
            joint = JointType(thing.joint.type.value) if thing and thing.joint else None
            moved = {"samples": tuple(stretch.samples), "joint": joint, "trajectory": self._path(stretch)}
            self._add(EventType.DISPLACE, hand, name, start, duration=end - start, **moved)
        self._add(EventType.RELEASE, hand, name, end)

    def _path(self, stretch: _Stretch) -> str:
        start, end, key = stretch.times[0], stretch.times[-1], f"path_{len(self._trajectories) + 1}"
        times = np.linspace(start, end, max(round((end - start) * _RATE), 1) + 1)
        points = np.column_stack([np.interp(times, stretch.times, axis) for axis in np.transpose(stretch.wrists)])
        self._trajectories[key] = Trajectory(tuple(map(tuple, points.tolist())))
        return key

    def _add(self, kind: EventType, hand: Hand, name: str, start: float, **rest: Any) -> None:
        self._events.append(Interaction(f"{kind.value}_{len(self._events) + 1}", kind, hand, name, start, **rest))
