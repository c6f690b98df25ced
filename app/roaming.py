"""A crowd of any graph in which each goes its own way, for `kinetree render --crowd` and the editor."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from graph_core.api.crowd import Crowd
from graph_core.api.graph import Graph
from graph_core.audit.axes import defaults, find_axes, find_spaces, pulses
from graph_core.motion.arrays import Indices
from graph_core.motion.ground import Ground, HeightField
from graph_core.runtime import readings
from graph_core.runtime.program import MachineInfo
from graph_core.runtime.routes import distances
from viewport.crowd.view import body_size

_SPACING = 1.15  # between neighbours, over the body's size
_WHIM = (2.0, 7.0)  # seconds between changes of mind
_SETTLING = 4.0  # seconds that are played unseen, or all would start alike
_VARIED = 2  # how many variables are away from their defaults, on average
_PULSE_CHANCE = 0.25
_TURN_BACK = 140.0  # degrees a second
_BEAT = 0.1  # seconds; the longest that anyone goes without being looked at
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Roaming:
    """Each changes state, glides variables and fires triggers at random, and turns back at the edge of a round field.

    They walk through each other. Variables that are `held` keep that value.
    """

    def __init__(
        self,
        graph: Graph,
        count: int,
        seed: int = 0,
        held: Mapping[str, Any] | None = None,
        ground: Ground | None = None,
    ) -> None:
        self.crowd = crowd = Crowd(graph, count, seed)
        self._random, self._held = np.random.default_rng(seed % 2**64), dict(held or {})
        size = max(body_size(crowd), 0.01)
        # A sunflower's seeds fill a disc evenly, whatever their number.
        radii = _SPACING * size * np.sqrt(np.arange(count) / math.pi)
        around = _GOLDEN_ANGLE * np.arange(count)
        self._radius = float(radii[-1]) + size
        self.ground = ground
        crowd.ground = ground or HeightField([[0]])  # with none at all, a clip that climbs would walk into the sky
        places = np.column_stack([radii * np.sin(around), np.zeros(count), radii * np.cos(around)])
        crowd.place(places, self._random.uniform(-180, 180, count))
        for name, value in self._held.items():
            crowd.set(name, value)
        crowd.step(0)
        self._waits = self._random.uniform(0, _WHIM[0], count)
        self._study()
        self.step(_SETTLING)

    def use(self, graph: Graph) -> None:
        self.crowd.use(graph)
        self._study()

    def step(self, dt: float) -> None:
        beats = math.ceil(dt / _BEAT - 1e-9)
        for _ in range(beats):
            self._waits -= dt / beats
            if len(due := np.flatnonzero(self._waits <= 0)):
                self._waits[due] = self._random.uniform(*_WHIM, len(due))
                self._decide(due)
            for name, value in self._held.items():
                if name not in self._pulses:
                    self.crowd.set(name, value)
            self._turn_back(dt / beats)
            self.crowd.step(dt / beats)

    def _study(self) -> None:
        compilation = self.crowd._compilation
        self._axes = [
            axis for axis in find_axes(compilation, find_spaces(compilation), self._held) if axis.part is None
        ]
        self._defaults, self._pulses = defaults(compilation), pulses(compilation)
        self._states = {
            node: _round_trips(machine)
            for node, machine in compilation.program.machines.items()
            if machine.public and not machine.inside and compilation.is_swept(node)
        }

    def _decide(self, rows: Indices) -> None:
        crowd, random = self.crowd, self._random
        for axis in self._axes:
            varied = random.random(len(rows)) < _VARIED / len(self._axes)
            values = np.where(varied, random.uniform(axis.low, axis.high, len(rows)), self._defaults[axis.name])
            if axis.flag:
                crowd.set(axis.name, values > 0.5, rows)
            else:
                crowd.go_to(axis.name, values, rows=rows)
        for name, value in self._pulses.items():
            if name not in self._held and len(some := rows[random.random(len(rows)) < _PULSE_CHANCE]):
                crowd.set(name, value, some)
        for node, states in self._states.items():
            if len(free := rows[np.isin(crowd.state(node, rows).name, states)]):
                crowd.play(random.choice([f"{node}/{state}" for state in states], len(free)), free)

    def _turn_back(self, dt: float) -> None:
        crowd = self.crowd
        (x, _, z), (along_x, _, along_z) = crowd.position.T, crowd.velocity.T
        if len(leaving := np.flatnonzero((np.hypot(x, z) > self._radius) & (x * along_x + z * along_z > 0))):
            miss = readings.half_turn(np.degrees(np.arctan2(-x, -z) - np.arctan2(along_x, along_z)))[leaving]
            crowd.place(heading=crowd.heading[leaving] + np.sign(miss) * _TURN_BACK * dt, rows=leaving)


def _round_trips(machine: MachineInfo) -> list[str]:
    """The states that can be reached from the first and lead back to it, so that nobody is told to die."""
    return [machine.states[state] for state in distances(machine, 0) if 0 in distances(machine, state)]
