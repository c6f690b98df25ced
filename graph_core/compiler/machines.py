"""The state machine instruction, which transitions, one-shots, slots and selectors lower to as well."""

import zlib
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graph_core.compiler.assembler import Assembler
from graph_core.compiler.ops import ZERO, Edge, Feed, Op, Sync
from graph_core.compiler.scalars import Scalar, Values, VariableSpec
from graph_core.motion.matching import best_entry
from graph_core.runtime import records
from graph_core.runtime.program import MachineInfo, RuleInfo
from graph_core.runtime.records import NONE, Ease, Gate, OpKind

MOST_STATES = 1000
MOST_RULES = 10_000
_EVENTS_A_TICK = 6  # starting, ending a transition, leaving, entering, and ending the next at once


class Action(NamedTuple):
    variable: VariableSpec
    values: Values
    rate: float = 0.0  # 0 sets it at once


@dataclass(eq=False)
class State:
    name: str
    pose: Feed
    own: Op | None = None  # what entering restarts, and what times the state, where that isn't all of `pose`
    once: bool = False
    resumes: bool = False
    chance: float = 1.0
    on_enter: Sequence[Action] = ()
    on_leave: Sequence[Action] = ()


@dataclass(eq=False)
class Rule:
    source: int  # NONE for any state
    target: int  # NONE for a random one
    condition: Scalar = ZERO
    duration: float = 0.0
    ease: Ease = Ease.SMOOTH
    gate: Gate = Gate.OPEN
    exit_time: float = 0.0
    marks: Sequence[str | float] = ()  # marker names and phases
    bridge: Feed | None = None
    sync: Sync = Sync.NONE
    inertial: bool = False
    interruptible: bool = True
    reenters: bool = False
    queues: bool = False
    finishes: bool = False  # whether its end is the node's `finished` event

    def operands(self) -> Values:
        return (self.condition,)


@dataclass(eq=False, kw_only=True)
class MachineOp(Op):
    kind = OpKind.MACHINE

    states: Sequence[State]
    rules: Sequence[Rule]
    start: Scalar = ZERO
    snaps: bool = False
    draws_start: bool = False
    repeats: bool = False
    public: bool = False  # whether it sends `entered` and `left`, and answers to `play`
    overlays: bool = False  # whether its states all lie over one base, which then syncs and is timed as if alone
    mask: Mapping[str, float] | None = None  # of the layers by which they do
    inside: Mapping[str, frozenset[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for rule in self.rules:
            if rule.bridge and rule.bridge.op.kind is OpKind.NOTHING:
                rule.bridge = None
        bridges = [rule.bridge for rule in self.rules if rule.bridge]
        self.edges = [Edge(state.pose, self.overlays) for state in self.states] + [Edge(b, once=True) for b in bridges]
        syncs = {rule.sync for rule in self.rules}
        self.sync = next(sync for sync in (Sync.MARKERS, Sync.PHASE, Sync.NONE) if sync in syncs | {Sync.NONE})

    def operands(self) -> Values:
        actions = [action for state in self.states for action in (*state.on_enter, *state.on_leave)]
        return self.start, *(value for action in actions for value in action.values)

    def emit(self, out: Assembler) -> int:
        names = tuple(state.name for state in self.states)
        keys = self._rule_keys(names)
        bridged = [number for number, rule in enumerate(self.rules) if rule.bridge]
        bridge_slots = {number: len(names) + place for place, number in enumerate(bridged)}
        rules = [self._rule(out, rule, bridge_slots.get(number, NONE)) for number, rule in enumerate(self.rules)]
        leaving: dict[int, list[int]] = {}
        for number, rule in enumerate(self.rules):
            if rule.condition is not ZERO:
                leaving.setdefault(rule.source, []).append(number)
        # A rule can ask for inertialization outright, or by restarting the state that it leaves.
        alert = {rule.source for rule in self.rules if rule.inertial or rule.target == NONE}
        alert |= {rule.target for rule in self.rules if rule.reenters}
        slots = [
            self._slot(
                out, state, sorted(leaving.get(number, []) + leaving.get(NONE, [])), bool({number, NONE} & alert)
            )
            for number, state in enumerate(self.states)
        ]
        slots += [self._slot(out, State("", edge.feed, once=True), [], True) for edge in self.edges[len(names) :]]

        info = out.machines[self.node] = MachineInfo(
            node=self.node,
            state=out.state(machine_key(self.node), records.MachineState()),
            route=out.passing([records.Index()] * len(names)),
            states=names,
            slots=(*names, *(keys[number] for number in bridged)),
            rules=tuple(RuleInfo(r.source, r.target, r.reenters, key) for r, key in zip(self.rules, keys, strict=True)),
            public=self.public,
            inside=self.inside,
            resumes=tuple(state.resumes for state in self.states),
        )
        out.events_a_tick += _EVENTS_A_TICK
        return out.add(
            records.Machine(
                state=info.state,
                route=info.route,
                slots=out.add(*slots),
                state_count=len(names),
                rules=out.add(*rules),
                start=out.operand(self.start),
                snaps=self.snaps,
                draws_start=self.draws_start,
                repeats=self.repeats,
                salt=salt_of(self.node),
                mask=out.frames(out.mask(self.mask)),
                leads=not self.overlays,
            )
        )

    def _rule_keys(self, names: tuple[str, ...]) -> list[Hashable]:
        seen: Counter[Hashable] = Counter()
        keys: list[Hashable] = []
        for rule in self.rules:
            ends = tuple(None if end == NONE else names[end] for end in (rule.source, rule.target))
            seen[ends] += 1
            keys.append((*ends, seen[ends]))
        return keys

    def _slot(self, out: Assembler, state: State, rules: list[int], alert: bool) -> records.Slot:
        return records.Slot(
            own=out.op_numbers[state.own or state.pose.op],
            resumes=state.resumes,
            once=state.once,
            alert=alert,
            chance=state.chance,
            rules=out.integers(rules),
            rule_count=len(rules),
            entered=out.label("entered", state.name, self.node) if self.public else NONE,
            left=out.label("left", state.name, self.node) if self.public else NONE,
            on_enter=_actions(out, state.on_enter),
            enter_count=len(state.on_enter),
            on_leave=_actions(out, state.on_leave),
            leave_count=len(state.on_leave),
        )

    def _rule(self, out: Assembler, rule: Rule, bridge: int) -> records.Rule:
        marks, matches = self._marks(out, rule), self._matches(out, rule)
        code, code_count = out.code.get(rule, (0, 0))
        return records.Rule(
            source=rule.source,
            target=rule.target,
            condition=out.operand(rule.condition),
            code=code,
            code_count=code_count,
            duration=rule.duration,
            ease=rule.ease,
            gate=rule.gate,
            exit_time=rule.exit_time,
            marks=out.add(*marks),
            mark_count=len(marks),
            bridge=bridge,
            matches=out.add(*matches),
            match_count=len(matches),
            synced=rule.sync is not Sync.NONE,
            inertial=rule.inertial,
            interruptible=rule.interruptible,
            reenters=rule.reenters,
            queues=rule.queues,
            done=out.label("finished", self.node, self.node) if rule.finishes else NONE,
        )

    def _marks(self, out: Assembler, rule: Rule) -> list[records.Mark]:
        marks = []
        for clip in (self if rule.source == NONE else self.states[rule.source].pose.op).clips() if rule.marks else ():
            times = [marker.time for marker in clip.markers if marker.name in rule.marks]
            times += [phase * clip.duration for phase in rule.marks if not isinstance(phase, str)]
            number = out.op_numbers[clip]
            marks += [records.Mark(number, number, time) for time in times if clip.loop and clip.duration > 0]
        return marks

    def _matches(self, out: Assembler, rule: Rule) -> list[records.Mark]:
        if not rule.bridge:
            return []
        cycles = [clip for clip in self.states[rule.target].pose.op.clips() if clip.loop and clip.duration > 0]
        return [
            records.Mark(out.op_numbers[end], out.op_numbers[cycle], best_entry(end.clip, cycle.clip, out.skeleton)[0])
            for end in rule.bridge.op.clips()
            for cycle in cycles
        ]


def machine_key(node: str) -> Hashable:
    return "machine", node


def salt_of(node: str) -> int:
    """A node's part in its random numbers, the same in every process."""
    return zlib.crc32(node.encode(errors="backslashreplace"))


def _actions(out: Assembler, actions: Sequence[Action]) -> int:
    entries = []
    for variable, values, rate in actions:
        x, y, z = map(out.operand, (*values, ZERO, ZERO)[:3])
        entries.append(records.Action(out.variable_numbers[variable], x, y, z, rate))
    return out.add(*entries)
