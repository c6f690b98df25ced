"""From the ops that the nodes lowered to, to a program. What doesn't feed the output is left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from graph_core.compiler import packing
from graph_core.compiler.assembler import WORD, Assembler
from graph_core.compiler.frames import FrameStore
from graph_core.compiler.groups import find_groups
from graph_core.compiler.machines import MachineOp, Rule
from graph_core.compiler.ops import ZERO, ClipOp, Edge, Feed, InertiaOp, Op, OutputOp, RetimeOp
from graph_core.compiler.scalars import Computed, Scalar, VariableSpec
from graph_core.compiler.stages import StageOp
from graph_core.document.problems import FieldPath, Problem
from graph_core.motion.asset import Asset
from graph_core.runtime import records
from graph_core.runtime.program import Program, VariableInfo
from graph_core.runtime.records import NONE, OpKind, VariableKind

_EVENT_ROOM = 1024  # how many events gather before a kernel hands them over
_LONGEST_HEAD = 256  # words
_DEEPEST_MACHINE = 100
_MOST_FLOWS = 4  # out of a blend space, which may give one edge several


@dataclass(frozen=True, eq=False)
class Linked:
    program: Program
    op_numbers: Mapping[object, int]
    wires: Mapping[int, tuple[str, FieldPath]]  # by the offset of the edge
    instructions: Mapping[Scalar, int]  # each one's operand
    store: FrameStore  # for compiling the next edit with
    kept: Sequence[object]


def link(
    name: str,
    output: Feed,
    character: Asset,
    fall_backs: Mapping[VariableSpec, Op | None],
    problems: list[Problem],
    store: FrameStore,
) -> Linked:
    """`fall_backs` has every variable."""
    ops = _with_output(output)
    _unloop(ops)
    clips = [op for op in ops if isinstance(op, ClipOp)]
    stages = [op for op in ops if isinstance(op, StageOp)]
    for stage in stages:
        for clip in stage.clips() if stage.analyse else ():
            clip.clip = stage.analyse(clip.clip)  # type: ignore[misc]
    curves = tuple(sorted({name for op in clips for name in op.clip.curves}.union(*(op.curves for op in stages))))
    restless = {v for v, op in fall_backs.items() if op or v.kind in (VariableKind.PHASE, VariableKind.TRIGGER)}
    variables = sorted(fall_backs, key=lambda variable: variable not in restless)
    out = Assembler(character, curves, variables, store)
    out.op_numbers = {op: number for number, op in enumerate(ops)}
    rest = out.frames(packing.pack_rest_and_stance(character, out.resting))
    reports = any(op.kind is OpKind.INERTIA or _may_jump(op) for op in ops)
    plan = records.Plan(
        joints=len(character.skeleton.joints),
        blocks=out.blocks,
        pose_size=out.pose_size,
        mask_size=len(out.mask(None)),
        whole=out.frames(out.mask(None)),
        parents=out.raw(packing.parent_words(character.skeleton)),
        lineages=out.raw(packing.lineage_words(character.skeleton)) if stages else NONE,
        rest=rest,
        stance=rest + out.pose_size,
        variables=out.add(*[_variable(out, variable, fall_backs[variable]) for variable in variables]),
        variable_count=len(variables),
        restless_count=len(restless),
        remembers=reports or any(op.remembers for op in stages),
        reports=reports,
        staged=bool(stages),
    )
    instructions = _write_instructions(out, ops, plan)
    _note_nesting(ops, problems)
    wires = _write_ops(out, ops, plan, problems)
    problems += [problem for stage in stages for problem in stage.unheard(out)]
    plan.windows, plan.window_count = out.integers(out.windows), len(out.windows)
    work_words = _lay_out_work(ops, plan, len(out.work), out.events_a_tick)
    out.words[: len(plan.pack())] = plan.pack()

    finished = sum(op.kind >= OpKind.OUTPUT for op in ops) + records.SPARE_POSES
    program = Program(
        name=name,
        character=character,
        curves=curves,
        plan=plan,
        words=np.frombuffer(out.words).copy(),
        frames=store.array(),
        first_row=np.frombuffer(out.row).copy(),
        first_work=np.array(out.work),
        work_words=work_words,
        scratch_floats=max(finished * out.pose_size, (plan.joints + records.LANES) * records.MATRIX),
        labels=tuple(out.labels),
        variables={
            v.name: VariableInfo(v.name, v.kind, out.states[v.key].start, v.rate, v.low, v.high) for v in fall_backs
        },
        clocks=out.clocks,
        machines=out.machines,
        stages=out.stages,
        followers=tuple(word for value, word in instructions.items() if isinstance(value, Computed) and value.key),
        states=out.states,
    )
    return Linked(program, out.op_numbers, wires, instructions, store.for_next(sum(out.frame_sizes.values())), out.kept)


def _with_output(output: Feed) -> list[Op]:
    """The ops in tree order, except that each comes after all that it feeds."""
    finished: list[Op] = []
    seen, waiting = {output.op}, [(output.op, list(output.op.edges))]
    while waiting:
        edges = waiting[-1][1]
        if not edges:
            finished.append(waiting.pop()[0])
        elif (child := edges.pop().feed.op) not in seen:
            seen.add(child)
            waiting.append((child, list(child.edges)))
    ops: list[Op] = []
    jumpy: set[Op] = set()
    for op in finished:
        below = bool(jumpy) and any(edge.feed.op in jumpy for edge in op.edges)
        if below and isinstance(op, StageOp):
            # Smoothing comes first, or it would pull a hand off its target, and a planted foot would see the jump.
            feed = op.edges[0].feed
            ops.append(InertiaOp(node=op.node, edges=[Edge(Feed(feed.op), synced=True)]))
            op.edges[0].feed = feed._replace(op=ops[-1])
        elif _may_jump(op) or (below and op.kind is not OpKind.INERTIA):
            jumpy.add(op)
        ops.append(op)
    return [OutputOp(node="", edges=[Edge(output)], smooths=output.op in jumpy), *reversed(ops)]


def _may_jump(op: Op) -> bool:
    """Whether it may ask for inertialization."""
    return isinstance(op, MachineOp) or (isinstance(op, RetimeOp) and op.fade > 0)


def _unloop(ops: Sequence[Op]) -> None:
    """A clip that is only ever played once doesn't loop, whatever it says: a closed seam would bend its ending."""
    endless = {ops[0]}
    for op in ops:
        if isinstance(op, ClipOp) and op not in endless and op.loop and op.unlooped:
            op.clip, op.loop = op.unlooped(), False
        # A machine's states, and what lies under a layer, go on for as long as they are needed.
        holds = isinstance(op, MachineOp) and not op.draws_start
        for number, edge in enumerate(op.edges):
            if not edge.once and (op in endless or holds or (op.kind is OpKind.LAYER and number == 0)):
                endless.add(edge.feed.op)


def _variable(out: Assembler, variable: VariableSpec, fall_back: Op | None) -> records.Variable:
    x, y, z = (*variable.default, 0.0, 0.0)[:3]
    axes = [records.Axis(*axis) for axis in zip(variable.default, variable.low, variable.high, strict=True)]
    plays = fall_back is not None and fall_back in out.op_numbers
    clips = [out.op_numbers[clip] for clip in fall_back.clips() if not clip.loop] if fall_back and plays else []
    return records.Variable(
        state=out.state(variable.key, records.VariableState(x, y, z)),
        kind=variable.kind,
        rate=variable.rate,
        axes=out.add(*axes, *[records.Axis(0, 0, 0)] * (3 - len(axes))),
        arrived=out.label("arrived", variable.name, None),
        fall_back=out.op_numbers[fall_back] if plays else NONE,
        fall_back_clips=out.integers(clips),
        fall_back_count=len(clips),
    )


def _write_instructions(out: Assembler, ops: Sequence[Op], plan: records.Plan) -> dict[Scalar, int]:
    """An instruction that one op or rule alone needs runs only with it. The rest make up the prologue."""
    readers: list[Op | Rule] = [*ops, *(rule for op in ops if isinstance(op, MachineOp) for rule in op.rules)]
    owners: dict[Computed, object] = {}
    waiting: list[tuple[Scalar, object]] = [(value, reader) for reader in readers for value in reader.operands()]
    while waiting:
        value, reader = waiting.pop()
        if isinstance(value, Computed):
            owner = reader if value.key is None and owners.get(value, reader) is reader else None
            if value not in owners or owners[value] is not owner:
                owners[value] = owner
                waiting += [(operand, owner) for operand in value.operands]

    blocks: dict[object, list[Computed]] = {None: []}
    for value in sorted(owners, key=lambda value: value.serial):
        blocks.setdefault(owners[value], []).append(value)
    instructions: list[records.Instruction] = []
    for owner, values in blocks.items():
        out.code[owner] = len(instructions), len(values)
        for value in values:
            a, b, c = map(out.operand, (*value.operands, ZERO, ZERO)[:3])
            table = out.add(*(records.Key(*key) for key in value.keys)) if value.keys else value.salt
            instructions.append(records.Instruction(value.code, out.operand(value), a, b, c, table, len(value.keys)))
    plan.instructions, plan.prologue = out.add(*instructions), len(blocks[None])
    return {value: out.operand(value) for value in owners}


def _note_nesting(ops: Sequence[Op], problems: list[Problem]) -> None:
    """Tell each machine which states of the nearest public machines above hold it, for `play`."""
    if not any(isinstance(op, MachineOp) and op.public for op in ops):
        return
    holders: dict[Op, set[tuple[str, int] | None]] = {op: set() for op in ops}
    holders[ops[0]].add(None)
    depths: dict[str, int] = {}
    for op in ops:
        here = holders.pop(op)
        if isinstance(op, MachineOp) and None not in here:
            pairs = sorted(filter(None, here))
            op.inside = {node: frozenset(state for other, state in pairs if other == node) for node, _ in pairs}
            depths[op.node] = 1 + max((depths.get(node, 0) for node in op.inside), default=0)
            if op.public and depths[op.node] == _DEEPEST_MACHINE + 1:
                problems.append(Problem(f"it lies inside more than {_DEEPEST_MACHINE} machines", "node", op.node))
        for number, edge in enumerate(op.edges):
            holds = isinstance(op, MachineOp) and op.public and number < len(op.states)
            holders[edge.feed.op] |= {(op.node, number)} if holds else here


def _write_ops(
    out: Assembler, ops: Sequence[Op], plan: records.Plan, problems: list[Problem]
) -> dict[int, tuple[str, FieldPath]]:
    groups, opened = find_groups(ops, problems)
    plan.groups = out.integers([out.state(group.key, records.GroupState()) for group in groups])
    numbers = {group: number for number, group in enumerate(groups)}
    # Machines first, so that the state that every tick touches lies together at the start of the row.
    data = {op: op.emit(out) for op in ops if op.kind is OpKind.MACHINE}
    plan.head = min(len(out.row) // WORD + records.InertiaState.words(), _LONGEST_HEAD)
    data |= {op: op.emit(out) for op in ops if op.kind not in (OpKind.MACHINE, OpKind.STAGE)}
    data |= {op: op.emit(out) for op in ops if op.kind is OpKind.STAGE}
    wires: dict[int, tuple[str, FieldPath]] = {}
    table, edge_words = [], records.Edge.words()
    for op in ops:
        edges = out.add(*[edge.record(out) for edge in op.edges])
        wires |= {edges + n * edge_words: edge.feed.wire for n, edge in enumerate(op.edges) if edge.feed.wire}
        group = opened.get(op)
        code = out.code.get(op, (0, 0))
        sync = (numbers[group], group.named) if group else (NONE, False)
        table.append(records.Op(op.kind, data[op], edges, len(op.edges), *code, *sync))
    plan.ops = out.add(*table)
    return wires


def _lay_out_work(ops: Sequence[Op], plan: records.Plan, size: int, events_a_tick: int) -> int:
    """Give each table of the work buffer room for the most that a tick can put in it."""
    reach: dict[Op, int] = {}
    terms = 0
    for op in reversed(ops):
        below = [reach[edge.feed.op] for edge in op.edges]
        reach[op] = min(sum(below), len(ops)) if OpKind.CLIP < op.kind < OpKind.OUTPUT else 1
        terms += sum(below) if op.kind >= OpKind.OUTPUT else 0
    plan.event_limit = _EVENT_ROOM
    tables: dict[str, tuple[type[records.Record], int]] = {
        "visits": (records.Visit, len(ops)),
        "active": (records.Entry, len(ops)),
        "clips": (records.Entry, len(ops)),
        "pending": (records.Entry, len(ops)),
        "flows": (records.Flow, sum(max(len(op.edges), _MOST_FLOWS) for op in ops if op.edges)),
        "tallies": (records.Tally, len(ops)),
        "terms": (records.Term, terms),
        "probes": (records.Probe, max([1, *(op.probes for op in ops if isinstance(op, StageOp))])),
        "events": (records.Event, _EVENT_ROOM + events_a_tick),  # last, as a lane leaves most of it off
    }
    for name, (record, count) in tables.items():
        setattr(plan, name, size)
        size += record.words() * count
    return size
