"""What made one joint's pose: the clips, the nodes on the way, and the stages that changed it after."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graph_core.api.character import Character
from graph_core.compiler.ops import ClipOp, LayerOp, Op
from graph_core.motion.arrays import Floats
from graph_core.motion.masks import joint_weights
from graph_core.runtime import records
from graph_core.runtime.program import column
from graph_core.runtime.simulation import Simulation

_FAINTEST = 1e-6
_LEAST_TURN, _LEAST_MOVE = 0.05, 5e-5  # degrees, metres

_Parts = list[tuple[int, float, bool]]  # each input's op, its part, and whether that is added


class Share(NamedTuple):
    node: str
    share: float  # of the joint's own rotation and translation, before any `Change`
    added: bool = False  # whether it is laid on by an additive layer, and so is over and above the others' 1
    clip: str = ""  # the name of a clip that was handed to a slot


class Change(NamedTuple):
    node: str  # empty for the smoothing at the output
    turned: float  # degrees, from its parent
    moved: float  # metres, in the world, whichever joints were turned to move it


class Credits(NamedTuple):
    clips: list[Share]  # the heaviest first
    nodes: list[Share]  # those that are mixing, from the output down: what passes a blend, or what a layer lays on
    changes: list[Change]  # in the order in which they are made


def credits(character: Character, joint: int) -> Credits:
    posed = _posed(character._simulation)
    ops: dict[int, Op] = {number: op for op, number in character._compilation.linked.op_numbers.items()}  # type: ignore[misc]
    handed = {each.state: each.clip.name for clips in character._compilation.handed.values() for each in clips}
    clips: dict[tuple[str, bool, str], float] = defaultdict(float)
    nodes: dict[tuple[str, bool], float] = {}
    laid: dict[tuple[str, bool], float] = defaultdict(float)
    active = _active(posed)
    for op, added, share, parts in _shares(posed, ops, active, joint):
        if isinstance(op, ClipOp):
            clips[op.node, added, handed.get(op.key[-1], "") if isinstance(op.key, tuple) else ""] += share
        elif len(parts) > 1 and isinstance(op, LayerOp):
            key = op.node, added or op.additive
            laid[key] += share * parts[1][1]
            nodes[key] = laid[key]
        elif len(parts) > 1:
            nodes.setdefault((op.node, added), share)
    return Credits(
        sorted((Share(node, share, *rest) for (node, *rest), share in clips.items()), key=lambda each: -each.share),  # type: ignore[arg-type]
        [Share(node, share, added) for (node, added), share in nodes.items()],
        list(_changes(character._simulation, [(number, ops[number].node) for number in reversed(active)], joint)),
    )


def _posed(live: Simulation, words: Floats | None = None, rows: Floats | None = None) -> Simulation:
    program = live.program if words is None else replace(live.program, words=words)
    rows = live.rows if rows is None else rows
    copy = Simulation(program, rows.copy(), live.poses.copy(), 1, replace(live.surroundings, faults={}))
    copy.step(0.0, copy.everyone)
    return copy


def _active(posed: Simulation) -> list[int]:
    """The ops that play, consumers first."""
    scratch = posed.scratches[0]
    return scratch.table(records.Entry, posed.program.plan.active, scratch.runs["active"][0])[0]["op"].tolist()


def _shares(
    posed: Simulation, ops: dict[int, Op], active: list[int], joint: int
) -> Iterator[tuple[Op, bool, float, _Parts]]:
    """Each op that counts for the joint: whether it is added, its share, and how it parts that among its inputs."""
    scratch, plan, playing = posed.scratches[0], posed.program.plan, set(active)
    visits = scratch.table(records.Visit, plan.visits, len(ops))[0]
    flows = scratch.table(records.Flow, plan.flows, scratch.runs["flows"][0])[0]
    shares: dict[tuple[int, bool], float] = defaultdict(float, {(0, False): 1.0})
    for number in active:
        op, visit = ops[number], visits[number]
        inputs = flows[["child", "weight"]][visit["flows"] :][: visit["flow_count"]].tolist()
        if isinstance(op, LayerOp) and len(inputs) > 1:
            mask = 1.0 if op.mask is None else joint_weights(posed.program.character.skeleton, op.mask)[joint]
            top = float(visit["amount"] * mask)
            parts = [(inputs[0][0], 1.0 if op.additive else 1 - top, False), (inputs[1][0], top, op.additive)]
        else:
            # A layer with one input has all of it, whatever its weight.
            heard = [(child, weight if len(inputs) > 1 else 1.0) for child, weight in inputs if child in playing]
            total = sum(weight for _, weight in heard) or 1.0
            parts = [(child, weight / total, False) for child, weight in heard]
        for added in (False, True):
            if (share := shares[number, added]) > _FAINTEST:
                yield op, added, share, parts
                for child, part, adds in parts:
                    shares[child, added or adds] += share * part


def _changes(live: Simulation, upward: list[tuple[int, str]], joint: int) -> Iterator[Change]:
    """Measured: with every stage and all smoothing switched off, and then each switched on again in its turn."""
    program = live.program
    # One more word at the end of the row gives a zero for a stage's weight to read.
    words, rows, zero = program.words.copy(), np.append(live.rows, [[0.0]], axis=1), live.rows.shape[1]
    inertias = {
        key[1]: part.start for key, part in program.states.items() if type(key) is tuple and key[0] == "inertia"
    }
    switches: list[tuple[str, np.ndarray, float]] = []
    for number, node in upward:
        if stage := program.stages.get(number):
            switch, off = column(words[None], stage.record.layer, records.Layer)["weight"], zero
        elif node in inertias:
            switch, off = column(rows, inertias.pop(node), records.InertiaState)["duration"], 0
        else:
            continue
        if switch[0] != off:
            switches.append((node, switch, switch[0]))
            switch[0] = off
    if not switches:
        return
    before = _placed(_posed(live, words, rows), joint)
    for node, switch, on in switches:
        switch[0] = on
        after = _placed(_posed(live, words, rows), joint)
        chord = min(np.linalg.norm(after[0] - before[0]), np.linalg.norm(after[0] + before[0]))
        turned, moved = math.degrees(4 * math.asin(min(chord / 2, 1))), float(np.linalg.norm(after[1] - before[1]))
        if turned > _LEAST_TURN or moved > _LEAST_MOVE:
            yield Change(node, turned, moved)
        before = after


def _placed(posed: Simulation, joint: int) -> tuple[Floats, Floats]:
    """A joint's local rotation and its place in the world."""
    return posed.local(records.ROTATION, 4)[0, joint], posed.read("place_joints", 3)[0, joint]
