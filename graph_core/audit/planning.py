"""The trials of an audit: settings that are held, changes of each variable, and each transition."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from graph_core.api.crowd import Crowd
from graph_core.api.graph import Graph
from graph_core.audit.axes import Axis, defaults, is_varied, pulses
from graph_core.audit.gauging import Figures, Trial
from graph_core.audit.sources import TICK, playing_ops
from graph_core.compiler.machines import MachineOp
from graph_core.compiler.ops import Op
from graph_core.jobs.orders import Order, Run, Value, perform
from graph_core.motion.arrays import Floats
from graph_core.runtime.program import column
from graph_core.runtime.records import NONE, Gate, MachineState

# Ticks.
_SETTLING = 30
_STRIDE = 64  # orders are spread over this long, to meet a gait at different phases
_CUT_IN = 20
_LONGEST_GLIDE = 360
_LONGEST_WAIT = 1200
_SHORTEST_TAIL, _LONGEST_TAIL = 60, 480

_CHANGES, _TAKES = 12, 4  # trials of each change of a variable, and of each transition
_MOST_PAIRS = 400  # of triggers
_PROBES, _CLIMB = 32, 0.01  # settings that are tried for a climb, and the metres that make one
_EDGE = 0.04  # settings are drawn this far past each limit and clamped, so that the limits themselves are tried
_GOLDEN = (5**0.5 - 1) / 2


class Crossing(NamedTuple):
    """A transition out of one state. One from any state makes several."""

    machine: int
    rule: int
    source: int


class Home(NamedTuple):
    """How to come to rest in a state."""

    orders: tuple[Order, ...] = ()
    ticks: int = 0


class Planner:
    def __init__(self, graph: Graph, axes: Sequence[Axis], held: Mapping[str, Value]) -> None:
        self._graph, self._axes, self._held = graph, axes, dict(held)
        compilation = graph._runnable()
        self._program, self._resting = compilation.program, defaults(compilation)
        self._pulses = {name: value for name, value in pulses(compilation).items() if name not in held}
        ops = {op.node: op for op in playing_ops(compilation) if isinstance(op, MachineOp)}
        self.machines = [ops[node] for node in self._program.machines]
        self._homes, self._still_homes = self._find_homes()

    def settings(self, count: int, seconds: float) -> list[Trial]:
        """Spread evenly over the axes, and over the states that only `play` reaches."""
        is_few = all(axis.flag for axis in self._axes) and 2 ** len(self._axes) * len(self._homes) <= count
        if is_few:
            corners = np.arange(2 ** len(self._axes))[:, None] >> np.arange(len(self._axes)) & 1
            pairs = [(home, self._setting(corner)) for home in self._homes for corner in corners]
        else:
            shares = _spread(count, len(self._axes))
            pairs = [(self._homes[n * len(self._homes) // count], self._setting(s)) for n, s in enumerate(shares)]
        pairs += [(home, self._held) for home in self._still_homes]
        length, trials = max(round(seconds / TICK), 1), []
        for seed, (home, setting) in enumerate(pairs):
            first = home.ticks + _SETTLING
            trials.append(Trial(Run(setting, home.orders, seed), first, first + length, steady=True))
        return trials

    def climbing(self) -> list[str]:
        """The variable, if any, that takes the character up or down a slope: only level ground is measured."""
        settings = [self._setting(shares) for shares in _spread(_PROBES, len(self._axes))]

        def reach(without: str | None) -> Floats:
            crowd = Crowd(self._graph, len(settings))
            runs = [Run({name: each[name] for name in each if name != without}) for each in settings]
            deque(perform(crowd, runs, 2 * _STRIDE, TICK), 0)
            return np.abs(crowd.position).max(axis=0)

        names = dict.fromkeys(axis.variable for axis in self._axes)
        if not names or reach(None)[1] < _CLIMB:
            return []
        # Stopping the character stops its climb too, so of several, take the one that leaves it going furthest.
        level = {name: max(x, z) for name in names for x, y, z in [reach(name)] if y < _CLIMB}
        return sorted(level, key=level.__getitem__)[-1:]

    def changes(self) -> list[Trial]:
        """Each variable from end to end and back at its own rate, each trigger, and all the variables at once."""
        trials, flags = [], np.array([axis.flag for axis in self._axes], bool)
        tail = max([_SHORTEST_TAIL, *(_SHORTEST_TAIL + self._longest(op) for op in self.machines)])
        count = _CHANGES if self._axes else _TAKES
        for home in self._homes:
            points = iter(_spread(count * (2 * len(self._axes) + len(self._pulses) + 4), len(self._axes)))
            moves: list[tuple[dict[str, Value], dict[str, Value]]] = []
            for _ in range(count):
                for axis in range(len(self._axes)):
                    for side in (0, 1):
                        shares, this = next(points), np.arange(len(self._axes)) == axis
                        start, end = (self._setting(np.where(this, at, shares)) for at in (side, 1 - side))
                        moves.append((start, end))
                moves += [(self._setting(next(points)), {name: value}) for name, value in self._pulses.items()]
                if len(self._axes) > 1:
                    moves += [(self._setting(next(points)), self._setting(1 - next(points))) for _ in range(2)]
            for seed, (start, end) in enumerate(moves):
                at = home.ticks + 2 * _SETTLING + int(seed * _GOLDEN % 1 * _STRIDE)
                glides = [
                    self._change(at, name, start.get(name), end[name]) for name in end if end[name] != start.get(name)
                ]
                orders = (*home.orders, *(order for order, _ in glides))
                length = max((ticks for _, ticks in glides), default=0) + min(tail, _LONGEST_TAIL)
                trials.append(Trial(Run(start, orders, seed), at, at + length))
            # An action is cut into by each trigger, its own too, and by each flag.
            seconds = [*self._pulses.items(), *((axis.variable, True) for axis in self._axes if axis.flag)]
            pairs = list(islice(product(self._pulses.items(), seconds), _MOST_PAIRS))
            for seed, (shares, pair) in enumerate(zip(_spread(len(pairs), len(self._axes)), pairs, strict=True)):
                start, at = self._setting(np.where(flags, 0, shares)), home.ticks + 2 * _SETTLING
                orders = (*home.orders, *(Order(at + n * _CUT_IN, "set", *each) for n, each in enumerate(pair)))
                trials.append(Trial(Run(start, orders, seed), at, at + _CUT_IN + min(tail, _LONGEST_TAIL)))
        return trials

    def crossings(self) -> list[Crossing]:
        return [
            Crossing(index, number, source)
            for index, machine in enumerate(self.machines)
            for number, rule in enumerate(machine.rules)
            for source in (range(len(machine.states)) if rule.source == NONE else [rule.source])
            if source != rule.target or rule.reenters
            if machine.public or _is_plain(machine, number)
        ]

    def transitions(self, trials: Sequence[Trial], figures: Figures) -> list[Trial]:
        """Trials that force the transitions which those so far didn't bring about."""
        done = taken(trials, figures)
        wanted = [each for each in self.crossings() if each not in done and self.machines[each.machine].public]
        wanted = [each for each in wanted if self.machines[each.machine].rules[each.rule].target != NONE]
        starts: dict[tuple[int, int], Mapping[str, Value]] = {}
        for machine, _, source in wanted:
            # Where a condition leads out of the state, it takes the right setting to stay in it.
            resting = np.flatnonzero(figures.states[:, machine] == source).tolist()
            steady = (trials[n].run.setting for n in resting if trials[n].steady and not trials[n].run.orders)
            starts[machine, source] = next(steady, self._held) if source else self._held
        homes, forced = self._rehearse(starts), []
        for machine, number, source in wanted:
            if (home := homes.get((machine, source))) is None:
                continue
            op = self.machines[machine]
            rule = op.rules[number]
            wait = 0 if rule.gate is Gate.OPEN else max(rule.exit_time, 1) * _ticks(op.states[source].pose.op)
            length = int(min(wait, _LONGEST_WAIT)) + min(self._length(op, number), _LONGEST_WAIT) + _SHORTEST_TAIL
            for take in range(_TAKES):
                at = home.ticks + 2 + take * _STRIDE // _TAKES
                run = Run(starts[machine, source], (*home.orders, Order(at, "take", op.node, number)), take)
                forced.append(Trial(run, at, at + length))
        return forced

    def _setting(self, shares: Floats) -> dict[str, Value]:
        setting: dict[str, Any] = dict(self._held)
        for axis, share in zip(self._axes, shares.tolist(), strict=True):
            value = share >= 0.5 if axis.flag else float(f"{axis.low + share * (axis.high - axis.low):.4g}")
            if axis.part is None:
                setting[axis.variable] = value
            else:
                whole = setting.get(axis.variable, self._resting[axis.variable])
                setting[axis.variable] = (*whole[: axis.part], value, *whole[axis.part + 1 :])
        return setting

    def _change(self, tick: int, name: str, start: Value | None, end: Value) -> tuple[Order, int]:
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
            entered = {rule.target for rule in machine.rules if not _is_constant_false(rule.condition)} | {0}
            shown = {state.pose.op for number, state in enumerate(machine.states) if number in entered}
            for number, state in enumerate(machine.states if machine.public else ()):
                if state.pose.op not in shown:
                    poses.setdefault(state.pose.op, (index, number))
        homes = self._rehearse(dict.fromkeys(poses.values(), self._held))
        reached = [(is_varied(op), homes[state]) for op, state in poses.items() if state in homes]
        return [Home(), *(home for varied, home in reached if varied)], [home for varied, home in reached if not varied]

    def _rehearse(self, starts: Mapping[tuple[int, int], Mapping[str, Value]]) -> dict[tuple[int, int], Home]:
        """How long `play` takes to each (machine, state) from a setting. One that it never comes to is left out."""
        if not starts:
            return {}
        infos = list(self._program.machines.values())
        runs = [
            Run(setting, (Order(0, "play", f"{infos[machine].node}/{infos[machine].states[state]}"),))
            for (machine, state), setting in starts.items()
        ]
        crowd, homes = Crowd(self._graph, len(runs)), {}
        waiting = dict(enumerate(starts))
        states = [column(crowd._simulation.rows, info.state, MachineState) for info in infos]
        seen: dict[int, int] = {}
        for tick, events in enumerate(perform(crowd, runs, _LONGEST_WAIT, TICK)):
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

    def _length(self, machine: MachineOp, number: int) -> int:
        """Ticks until a transition is over, with whatever it plays once."""
        rule = machine.rules[number]
        action = machine.states[rule.target].own if rule.target != NONE else None
        once = rule.bridge.op if rule.bridge else action
        return round(rule.duration / TICK) + (_ticks(once) if once else 0)

    def _longest(self, machine: MachineOp) -> int:
        unaided = [number for number, rule in enumerate(machine.rules) if not _is_constant_false(rule.condition)]
        return max((self._length(machine, number) for number in unaided), default=0)


def taken(trials: Sequence[Trial], figures: Figures) -> set[Crossing]:
    """The transitions that began while a trial was being measured."""
    changes = figures.changes
    measured = changes["tick"] > np.array([trial.first for trial in trials], int)[changes["trial"]]
    return set(map(Crossing._make, changes[measured][["machine", "rule", "source"]].tolist()))


def _is_plain(machine: MachineOp, number: int) -> bool:
    """Whether variables can bring it about: a one-shot's abort and retrigger, and a slot's clips, are left aside."""
    rule = machine.rules[number]
    return not _is_constant_false(rule.condition) and not rule.reenters and rule.source != NONE


def _is_constant_false(condition: object) -> bool:
    return getattr(condition, "value", None) == 0


def _ticks(op: Op) -> int:
    return round(max((clip.duration for clip in op.clips()), default=0) / TICK)


def _spread(count: int, dimensions: int) -> Floats:
    """(count, dimensions) in [0, 1], even in every projection: Roberts's additive recurrence."""
    root = 2.0
    for _ in range(40):
        root = (1 + root) ** (1 / (dimensions + 1))
    points = (0.5 + np.arange(count)[:, None] * root ** -np.arange(1.0, dimensions + 1)) % 1
    return np.clip(points * (1 + 2 * _EDGE) - _EDGE, 0, 1)
