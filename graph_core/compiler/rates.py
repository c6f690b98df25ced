"""The rates of travel that a graph says it can deliver, for whoever steers it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from graph_core.compiler.machines import MachineOp
from graph_core.compiler.ops import ClipOp, MixOp, Op, RetimeOp
from graph_core.compiler.spaces import steady
from graph_core.motion.matching import mean_velocity


class Rates(NamedTuple):
    speed: float  # m/s forward
    turn: float  # degrees a second to the left
    strafe: float  # m/s to the left


@dataclass(eq=False, kw_only=True)
class RatesOp(MixOp):
    """It passes its one edge on."""

    corners: tuple[Rates, ...]  # empty where they are to be measured


class Offer(NamedTuple):
    corners: tuple[Rates, ...]  # all that lies between them is feasible
    states: Mapping[str, frozenset[int]]  # it holds while each of these machines is in one of those states


def offers(ops: Iterable[Op]) -> list[Offer]:
    """`ops` has consumers first. What lies under an offer makes none of its own."""
    found = []
    reached: dict[Op, dict[str, frozenset[int]]] = {}
    for index, op in enumerate(ops):
        if (states := reached.pop(op, None) if index else {}) is None:
            continue
        if isinstance(op, RatesOp):
            found.append(Offer(op.corners or measured(op), states))
            continue
        for number, edge in enumerate(op.edges):
            here = states | {op.node: frozenset([number])} if isinstance(op, MachineOp) else states
            known = reached.get(edge.feed.op, here)
            reached[edge.feed.op] = {node: known[node] | here[node] for node in known.keys() & here.keys()}
    return [offer for offer in found if offer.corners]


def measured(top: Op) -> tuple[Rates, ...]:
    """The mean rates of each loop under `top`, in its own moving frame, at the pace that it is played."""
    corners, seen, waiting = [], set(), [(top, 1.0)]
    while waiting:
        if (entry := waiting.pop()) not in seen:
            seen.add(entry)
            op, pace = entry
            if isinstance(op, ClipOp) and op.loop:
                strafe, speed, turn = (rate * pace * steady(op.speed) for rate in mean_velocity(op.clip))
                corners.append(Rates(speed, turn, strafe))
            pace *= steady(op.rate) if isinstance(op, RetimeOp) else 1
            waiting += [(edge.feed.op, pace) for edge in op.edges]
    return tuple(corners)
