"""Passing weight from an op down to its inputs."""

from graph_core.runtime.kernels.jit import inline
from graph_core.runtime.kernels.memory import Tick, edge_at, flow_of, pending_of, run_of
from graph_core.runtime.records import NONE, Edge, Flow, Op, Visit

_EDGE_WORDS = Edge.words()


@inline
def add_flow(t: Tick, op: Op, visit: Visit, number: int, weight: float) -> Flow:
    """Give the op's edge `number` a part of its weight, with its own time and sync group."""
    run, edge = run_of(t), edge_at(t, op.edges, number)
    flow = flow_of(t, run.flows)
    run.flows += 1
    visit.flow_count += 1
    flow.edge, flow.child, flow.weight, flow.influence = op.edges + number * _EDGE_WORDS, edge.child, weight, weight
    flow.dt, flow.keep, flow.heard = visit.dt, 0, visit.heard
    flow.group = NONE if not edge.synced else op.group if op.pinned or visit.group == NONE else visit.group
    return flow


@inline
def enqueue(t: Tick, index: int) -> None:
    """Ops come off the queue in the program's order, so that all the paths to one are summed before it is taken."""
    run = run_of(t)
    place = run.pending
    while place > 0 and pending_of(t, place - 1).op < index:
        pending_of(t, place).op = pending_of(t, place - 1).op
        place -= 1
    pending_of(t, place).op = index
    run.pending += 1


@inline
def dequeue(t: Tick) -> int:
    run = run_of(t)
    run.pending -= 1
    return pending_of(t, run.pending).op
