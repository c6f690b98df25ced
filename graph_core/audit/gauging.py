"""Playing trials as a crowd, and taking `motion.measures` of each, tick by tick so that no motion is kept."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np

from graph_core.api.crowd import Crowd
from graph_core.api.graph import Graph
from graph_core.audit.sources import TICK, Yardstick, machine_ops
from graph_core.compiler.machines import MachineOp
from graph_core.jobs.orders import Run, perform
from graph_core.motion.arrays import Flags, Floats, Indices
from graph_core.motion.measures import _LEAST_JOLT, _PLANTED
from graph_core.runtime.records import NONE, Clock, MachineState
from graph_core.runtime.simulation import Simulation

_LINGER = 0.8  # of the skate so far that a tick keeps, so that the worst moment is a slide and not one odd frame
CHANGE = np.dtype([(name, np.int32) for name in ("trial", "tick", "machine", "rule", "source")])


class Trial(NamedTuple):
    run: Run
    first: int  # the tick from which it is measured
    last: int
    steady: bool = False  # whether nothing is ordered while it is measured


class Peak(NamedTuple):
    """(N,) each."""

    value: Floats
    tick: Indices
    joint: Indices


@dataclass(frozen=True, eq=False)
class Figures:
    """For N trials, C clocks and M machines."""

    skate: Peak  # mean cm/s, or NaN, with the tick of the worst slide
    pop: Peak
    depth: Peak  # cm
    velocity: Floats  # (N, 3) as in `Yardstick`
    heard: Flags  # (N, C) whether it moved any joint, which it may do under a mask with no weight
    weights: Floats  # (N, C) mean
    states: Indices  # (N, M) at the end
    changes: np.ndarray  # `CHANGE`: every transition that was taken, before `first` too

    @classmethod
    def joined(cls, parts: Sequence["Figures"]) -> "Figures":
        whole: dict[str, Any] = {}
        for name in (field.name for field in fields(cls)):
            each = [getattr(part, name) for part in parts]
            is_peak = isinstance(each[0], Peak)
            whole[name] = Peak(*map(np.concatenate, zip(*each, strict=True))) if is_peak else np.concatenate(each)
        firsts = np.cumsum([0, *(len(part.heard) for part in parts[:-1])])
        whole["changes"]["trial"] += np.repeat(firsts, [len(part.changes) for part in parts])
        return cls(**whole)


def gauge(graph: Graph, task: tuple[Yardstick, Sequence[Trial]]) -> Figures:
    yardstick, trials = task
    crowd = Crowd(graph, len(trials))
    simulation = crowd._simulation
    first, last = np.array([(trial.first, trial.last) for trial in trials]).T
    skate, pop, depth = _Skate(yardstick, len(trials)), _Pop(yardstick, len(trials)), _peak(len(trials))
    machines = _Machines(simulation, machine_ops(crowd._compilation))
    clocks = np.array([clock.state for clock in simulation.program.clocks.values()], int)
    heard, weights = np.zeros((len(trials), len(clocks)), bool), np.zeros((len(trials), len(clocks)))
    velocity, attention = np.zeros((len(trials), 3)), np.zeros(len(trials))

    for tick, _ in enumerate(perform(crowd, [trial.run for trial in trials], int(last.max()), TICK)):
        machines.note(tick, tick <= last)
        if tick < first.min() - 1:
            continue
        bodies, positions, counts = simulation.bodies, crowd.positions, (first < tick) & (tick <= last)
        playing = simulation.rows[:, clocks + Clock.word("posed")].view(np.int64) == bodies["posed"][:, None]
        heard |= playing & counts[:, None]
        weights += np.where(playing & counts[:, None], simulation.rows[:, clocks + Clock.word("share")], 0)
        skate.note(tick, positions, counts)
        pop.note(tick, positions, bodies, playing, counts)
        _raise(depth, tick, -100 * positions[..., 1], counts)
        # Speed swings within a stride. Tapering the ends makes up for a trial that is no whole number of strides.
        taper = counts * np.sin(np.pi * (tick - first - 0.5) / (last - first)) ** 2
        # As seen half-way through the tick: from its end, a fast turn would seem to drift outward.
        ground = (bodies["velocity_z"] + 1j * bodies["velocity_x"]) * np.exp(0.5j * bodies["turned"])
        moves = np.column_stack([ground.imag, ground.real, np.degrees(bodies["turned"]) / TICK])
        velocity += taper[:, None] * moves
        attention += taper

    weights /= (last - first)[:, None]
    velocity /= attention[:, None]
    return Figures(
        skate.result(), pop.peak, depth, velocity, heard, weights.astype(np.float32), machines.states, machines.result()
    )


def _peak(count: int) -> Peak:
    return Peak(np.zeros(count), np.zeros(count, int), np.zeros(count, int))


def _raise(peak: Peak, tick: int, values: Floats, counts: Flags) -> None:
    """`values` is (N, J)."""
    largest = values.max(axis=1)
    rows = np.flatnonzero(counts & (largest > peak.value))
    peak.value[rows], peak.tick[rows], peak.joint[rows] = largest[rows], tick, values[rows].argmax(axis=1)


class _Skate:
    def __init__(self, yardstick: Yardstick, count: int) -> None:
        self._build, self._worst = yardstick.build, _peak(count)
        self._sum, self._frames, self._lately = np.zeros((3, count))
        self._before: Floats | None = None

    def note(self, tick: int, positions: Floats, counts: Flags) -> None:
        before, self._before = self._before, positions[:, self._build.feet]
        if before is None or not self._build.feet:
            return
        moves = self._before - before
        planted = before[..., 1] <= self._build.standing + _PLANTED
        speeds = np.where(planted, np.hypot(moves[..., 0], moves[..., 2]), np.inf)
        counted = counts & planted.any(axis=1)
        slowest = np.where(counted, speeds.min(axis=1) * (100 / TICK), 0)
        self._sum += slowest
        self._frames += counted
        self._lately = _LINGER * self._lately + slowest
        worst, rows = self._worst, np.flatnonzero(counted & (self._lately > self._worst.value))
        worst.value[rows], worst.tick[rows] = self._lately[rows], tick
        worst.joint[rows] = np.array(self._build.feet)[speeds[rows].argmin(axis=1)]

    def result(self) -> Peak:
        mean = np.divide(self._sum, self._frames, out=np.full(len(self._sum), np.nan), where=self._frames > 0)
        return self._worst._replace(value=mean)


class _Pop:
    def __init__(self, yardstick: Yardstick, count: int) -> None:
        self.peak, self._jolts, self._least = _peak(count), yardstick.jolts, _LEAST_JOLT * yardstick.build.height
        self._frames: list[tuple[Floats, Flags]] = []
        self._heard = np.zeros((count, len(self._jolts)), bool)
        self._allowed = np.full((count, self._jolts.shape[1]), self._least, np.float32)

    def note(self, tick: int, positions: Floats, bodies: np.ndarray, playing: Flags, counts: Flags) -> None:
        x, y, z = ((positions[..., n] - bodies[axis][:, None]).astype(np.float32) for n, axis in enumerate("xyz"))
        sine, cosine = (part(bodies["heading"])[:, None].astype(np.float32) for part in (np.sin, np.cos))
        self._frames = [*self._frames[-2:], (np.stack([cosine * x - sine * z, y, sine * x + cosine * z]), playing)]
        if len(self._frames) < 3:
            return
        (a, was), (b, then), (c, _) = self._frames
        heard = was | then | playing
        rows = np.flatnonzero((heard != self._heard).any(axis=1))
        self._allowed[rows], self._heard = self._least, heard
        for clip in np.flatnonzero(heard[rows].any(axis=0)):
            these = rows[heard[rows, clip]]
            self._allowed[these] = np.maximum(self._allowed[these], self._jolts[clip])
        _raise(self.peak, tick - 1, np.sqrt(np.square((a - b) + (c - b)).sum(axis=0)) / self._allowed, counts)


class _Machines:
    def __init__(self, simulation: Simulation, machines: list[MachineOp]) -> None:
        self._rows, self._machines = simulation.rows.view(np.int64), machines
        self._starts = np.array([machine.state for machine in simulation.program.machines.values()], int)
        self.states = self._rules = np.zeros((len(self._rows), len(self._machines)), np.int64)
        self._changes: list[tuple[int, ...]] = []

    def note(self, tick: int, running: Flags) -> None:
        states, rules = (self._rows[:, self._starts + MachineState.word(word)] for word in ("state", "rule"))
        changed = running[:, None] & ((states != self.states) | ((rules != self._rules) & (rules != NONE)))
        for row, machine in np.argwhere(changed).tolist() if tick else ():
            source, target, rule = self.states[row, machine], states[row, machine], rules[row, machine]
            # One with no fade is over within its tick, and several such between two states can't be told apart.
            cuts = (
                number
                for number, each in enumerate(self._machines[machine].rules)
                if each.source in (source, NONE) and each.target in (target, NONE) and each.duration < 2 * TICK
            )
            self._changes += [(row, tick, machine, number, source) for number in (cuts if rule == NONE else [rule])]
        self.states, self._rules = np.where(running[:, None], states, self.states), rules

    def result(self) -> np.ndarray:
        return np.array(self._changes, CHANGE)
