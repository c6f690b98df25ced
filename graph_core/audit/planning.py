"""The trials of an audit: settings that are held, and changes of each variable."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import compress, islice, product
from typing import Any, NamedTuple

import numpy as np

from graph_core.api.crowd import Crowd
from graph_core.api.graph import Graph
from graph_core.audit.axes import Axis, defaults, is_varied, pulses
from graph_core.audit.gauging import Trial
from graph_core.audit.sources import TICK, machine_ops
from graph_core.compiler.machines import MachineOp
from graph_core.compiler.ops import Op
from graph_core.jobs.orders import Order, Run, Value, perform
from graph_core.motion.arrays import Floats
from graph_core.runtime.program import column
from graph_core.runtime.records import NONE, MachineState

# Ticks.
_SETTLING = 30
STRIDE = 64  # orders are spread over this long, to meet a gait at different phases
_CUT_IN = 20
_LONGEST_GLIDE = 360
LONGEST_WAIT = 1200
SHORTEST_TAIL, _LONGEST_TAIL = 60, 480

_CHANGES, TAKES = 12, 4  # trials of each change of a variable, and of each transition
_MOST_PAIRS = 400  # of triggers
_PROBES, _CLIMB = 32, 0.01  # settings that are tried for a climb, and the metres that make one
_EDGE = 0.04  # settings are drawn this far past each limit and clamped, so that the limits themselves are tried
_GOLDEN = (5**0.5 - 1) / 2


class Home(NamedTuple):
    """How to come to rest in a state."""

    orders: tuple[Order, ...] = ()
    ticks: int = 0


class Planner:
    def __init__(self, graph: Graph, axes: Sequence[Axis], held: Mapping[str, Value]) -> None:
        self.graph, self.axes, self.held = graph, axes, dict(held)
        compilation = graph._runnable()
        self._program, self._resting = compilation.program, defaults(compilation)
        self.pulses = {name: value for name, value in pulses(compilation).items() if name not in held}
        self.movable = {*self.pulses, *(axis.variable for axis in axes)}
        self.machines = machine_ops(compilation)
        self.swept = [compilation.is_swept(machine.node) for machine in self.machines]
        self._homes, self._still_homes = self._find_homes()

    def settings(self, count: int, seconds: float) -> list[Trial]:
        """Spread evenly over the axes, and over the states that only `play` reaches."""
        is_few = all(axis.flag for axis in self.axes) and 2 ** len(self.axes) * len(self._homes) <= count
        if is_few:
            corners = np.arange(2 ** len(self.axes))[:, None] >> np.arange(len(self.axes)) & 1
            pairs = [(home, self.setting(corner)) for home in self._homes for corner in corners]
        else:
            lone = self._lone_settings(count // 10)
            points = spread(count - len(lone), len(self.axes))
            pairs = [(self._homes[0], setting) for setting in lone]
            pairs += [(self._homes[n * len(self._homes) // len(points)], self.setting(s)) for n, s in enumerate(points)]
        pairs += [(home, self.held) for home in self._still_homes]
        length, trials = max(round(seconds / TICK), 1), []
        for seed, (home, setting) in enumerate(pairs):
            first = home.ticks + _SETTLING
            trials.append(Trial(Run(setting, home.orders, seed), first, first + length, steady=True))
        return trials

    def climbing(self) -> list[str]:
        """The variable, if any, that takes the character up or down a slope: only level ground is measured."""
        settings = [self.setting(shares) for shares in spread(_PROBES, len(self.axes))]

        def reach(without: str | None) -> Floats:
            crowd = Crowd(self.graph, len(settings))
            runs = [Run({name: each[name] for name in each if name != without}) for each in settings]
            deque(perform(crowd, runs, 2 * STRIDE, TICK), 0)
            return np.abs(crowd.position).max(axis=0)

        names = dict.fromkeys(axis.variable for axis in self.axes)
        if not names or reach(None)[1] < _CLIMB:
            return []
        # Stopping the character stops its climb too, so of several, take the one that leaves it going furthest.
        level = {name: max(x, z) for name in names for x, y, z in [reach(name)] if y < _CLIMB}
        return sorted(level, key=level.__getitem__)[-1:]

    def changes(self) -> list[Trial]:
        """Each variable from end to end and back at its own rate, each trigger, and all the variables at once."""
        trials, flags = [], np.array([axis.flag for axis in self.axes], bool)
        tail = max([SHORTEST_TAIL, *(SHORTEST_TAIL + self._longest(op) for op in compress(self.machines, self.swept))])
        count = _CHANGES if self.axes else TAKES
        for home in self._homes:
            points = iter(spread(count * (2 * len(self.axes) + len(self.pulses) + 4), len(self.axes)))
            moves: list[tuple[dict[str, Value], dict[str, Value]]] = []
            for _ in range(count):
                for axis in range(len(self.axes)):
                    for side in (0, 1):
                        shares, this = next(points), np.arange(len(self.axes)) == axis
                        start, end = (self.setting(np.where(this, at, shares)) for at in (side, 1 - side))
                        moves.append((start, end))
                moves += [(self.setting(next(points)), {name: value}) for name, value in self.pulses.items()]
                if len(self.axes) > 1:
                    moves += [(self.setting(next(points)), self.setting(1 - next(points))) for _ in range(2)]
            for seed, (start, end) in enumerate(moves):
                at = home.ticks + 2 * _SETTLING + int(seed * _GOLDEN % 1 * STRIDE)
                glides = [
                    self.change(at, name, start.get(name), end[name]) for name in end if end[name] != start.get(name)
                ]
                orders = (*home.orders, *(order for order, _ in glides))
                length = max((ticks for _, ticks in glides), default=0) + min(tail, _LONGEST_TAIL)
                trials.append(Trial(Run(start, orders, seed), at, at + length))
            # An action is cut into by each trigger, its own too, and by each flag.
            seconds = [*self.pulses.items(), *((axis.variable, True) for axis in self.axes if axis.flag)]
            pairs = list(islice(product(self.pulses.items(), seconds), _MOST_PAIRS))
            for seed, (shares, pair) in enumerate(zip(spread(len(pairs), len(self.axes)), pairs, strict=True)):
                start, at = self.setting(np.where(flags, 0, shares)), home.ticks + 2 * _SETTLING
                orders = (*home.orders, *(Order(at + n * _CUT_IN, "set", *each) for n, each in enumerate(pair)))
                trials.append(Trial(Run(start, orders, seed), at, at + _CUT_IN + min(tail, _LONGEST_TAIL)))
        return trials

    def setting(self, shares: Floats) -> dict[str, Value]:
        setting: dict[str, Any] = dict(self.held)
        for axis, share in zip(self.axes, shares.tolist(), strict=True):
            value = share >= 0.5 if axis.flag else _tidy(axis, share)
            if axis.part is None:
                setting[axis.variable] = value
            else:
                whole = setting.get(axis.variable, self._resting[axis.variable])
                setting[axis.variable] = (*whole[: axis.part], value, *whole[axis.part + 1 :])
        return setting

    def _lone_settings(self, count: int) -> list[dict[str, Value]]:
        """At rest, at the defaults, and with one axis away from those: a spread over many axes never comes to them."""
        if not count or not self.axes:
            return []
        values = [np.resize(self._resting[axis.variable], 3)[axis.part or 0] for axis in self.axes]
        low, high = np.array([(axis.low, axis.high) for axis in self.axes]).T
        still, usual = (np.clip((at - low) / (high - low), 0, 1) for at in (0, np.array(values)))
        rows = [still, usual]
        for (share,), axis in product(spread(count // len(self.axes), 1), range(len(self.axes))):
            rows.append(np.where(np.arange(len(usual)) == axis, share, usual))
        return [self.setting(shares) for shares in rows[:count]]

    def change(self, tick: int, name: str, start: Value | None, end: Value) -> tuple[Order, int]:
        """The order, and the ticks that it takes."""
        if start is None or isinstance(end, bool):
            return Order(tick, "set", name, end), 0
        distance = float(np.linalg.norm(np.subtract(end, start)))
        rate = max(self._program.variables[name].rate, distance / (_LONGEST_GLIDE * TICK))
        return Order(tick, "go_to", name, end, rate), round(distance / rate / TICK)

    def _find_homes(self) -> tuple[list[Home], list[Home]]:
        """The states that hold a pose of their own and that no condition enters: those that vary, and the rest."""
        poses: dict[Op, tuple[int, int]] = {}
        for index, machine in enumerate(self.machines):
            entered = {rule.target for rule in machine.rules if not is_never(rule.condition)} | {0}
            shown = {state.pose.op for number, state in enumerate(machine.states) if number in entered}
            for number, state in enumerate(machine.states if machine.public and self.swept[index] else ()):
                if state.pose.op not in shown:
                    poses.setdefault(state.pose.op, (index, number))
        homes = self.rehearse(dict.fromkeys(poses.values(), self.held))
        reached = [(is_varied(op), homes[state]) for op, state in poses.items() if state in homes]
        return [Home(), *(home for varied, home in reached if varied)], [home for varied, home in reached if not varied]

    def rehearse(self, starts: Mapping[tuple[int, int], Mapping[str, Value]]) -> dict[tuple[int, int], Home]:
        """How long `play` takes to each (machine, state) from a setting. One that it never comes to is left out."""
        if not starts:
            return {}
        infos = list(self._program.machines.values())
        runs = [
            Run(setting, (Order(0, "play", f"{infos[machine].node}/{infos[machine].states[state]}"),))
            for (machine, state), setting in starts.items()
        ]
        crowd, homes = Crowd(self.graph, len(runs)), {}
        waiting = dict(enumerate(starts))
        states = [column(crowd._simulation.rows, info.state, MachineState) for info in infos]
        seen: dict[int, int] = {}
        for tick, events in enumerate(perform(crowd, runs, LONGEST_WAIT, TICK)):
            for event in events:
                if event.kind == "warning":
                    waiting.pop(event.character, None)
            for row, (machine, state) in list(waiting.items()):
                now = states[machine][row]
                there = now["started"] and now["state"] == state
                if there:
                    seen.setdefault(row, tick)
                # A state that is left before its fade is over counts from when it was entered.
                if (there and now["rule"] == NONE) or (row in seen and not there):
                    homes[waiting.pop(row)] = Home(runs[row].orders, tick if there else max(seen[row] - 2, 0))
            if not waiting:
                break
        return homes

    def _longest(self, machine: MachineOp) -> int:
        unaided = [number for number, rule in enumerate(machine.rules) if not is_never(rule.condition)]
        return max((length_of(machine, number) for number in unaided), default=0)


def length_of(machine: MachineOp, number: int) -> int:
    """Ticks until a transition is over, with whatever it plays once."""
    rule = machine.rules[number]
    action = machine.states[rule.target].own if rule.target != NONE else None
    once = rule.bridge.op if rule.bridge else action
    return round(rule.duration / TICK) + (ticks_of(once) if once else 0)


def _tidy(axis: Axis, share: float) -> float:
    """A value that is short to type, to a ten-thousandth of its range."""
    span = axis.high - axis.low
    return min(max(round(axis.low + share * span, 4 - math.ceil(math.log10(span))) + 0.0, axis.low), axis.high)


def is_never(condition: object) -> bool:
    return getattr(condition, "value", None) == 0


def ticks_of(op: Op) -> int:
    return round(max((clip.duration for clip in op.clips()), default=0) / TICK)


def spread(count: int, dimensions: int) -> Floats:
    """(count, dimensions) in [0, 1], even in every projection: Roberts's additive recurrence."""
    root = 2.0
    for _ in range(40):
        root = (1 + root) ** (1 / (dimensions + 1))
    points = (0.5 + np.arange(count)[:, None] * root ** -np.arange(1.0, dimensions + 1)) % 1
    return np.clip(points * (1 + 2 * _EDGE) - _EDGE, 0, 1)
