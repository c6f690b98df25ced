"""The weights of blend spaces."""

import math

from graph_core.runtime.kernels.flows import add_flow
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import Tick, cell_at, corner_at, edge_at, flow_of, line_at, read, space_at
from graph_core.runtime.records import NONE, Cell, Corner, Edge, Op, Space, Visit

_SLACK = 1e-9  # how far under 0 a weight may be, for a point that lies on a cell's side
_IN_LINE = 1e-3  # the square of an angle, in radians, within which points go the same way and needn't be balanced
_LEAST_KEPT = 0.1  # of a point's weight, when they are
_MOST_HASTE = 1.5


@inline
def weigh_line(t: Tick, op: Op, visit: Visit) -> None:
    value = read(t, line_at(t, op.data).value)
    low, high = 0, op.edge_count - 1
    while high - low > 1:
        middle = (low + high) >> 1
        if edge_at(t, op.edges, middle).at <= value:
            low = middle
        else:
            high = middle
    start, end = edge_at(t, op.edges, low).at, edge_at(t, op.edges, high).at
    weight = 0.0 if value <= start else 1.0 if value >= end else (value - start) / (end - start)
    if weight < 1:
        add_flow(t, op, visit, low, 1 - weight)
    if weight > 0:
        add_flow(t, op, visit, high, weight)
    if edge_at(t, op.edges, low).cadence > 0:
        _correct_for_cadence(t, visit)


@part
def weigh_space(t: Tick, op: Op, visit: Visit) -> None:
    """Take the nearest cell onto which the point projects. Simplices come first, so most searches end early."""
    space = space_at(t, op.data)
    x, y, z = read(t, space.x), read(t, space.y), read(t, space.z)
    nearest, least = 0, 1e300
    for index in range(space.cell_count):
        distance = _distance(t, cell_at(t, space.cells, index), x, y, z)
        if distance < least:
            nearest, least = index, distance
            if distance < 1e-20:
                break
    cell = cell_at(t, space.cells, nearest)
    for index in range(cell.corner_count):
        corner = corner_at(t, cell.corners, index)
        weight = _weight(corner, x, y, z)
        if weight > _SLACK:
            add_flow(t, op, visit, corner.edge, weight)
    if space.centre != NONE:
        _draw_to_centre(t, op, visit, space)
    _correct_for_cadence(t, visit)


@inline
def _weight(corner: Corner, x: float, y: float, z: float) -> float:
    return corner.slope_x * x + corner.slope_y * y + corner.slope_z * z + corner.level


@inline
def _distance(t: Tick, cell: Cell, x: float, y: float, z: float) -> float:
    """Squared, to the cell; or infinity where the projection falls outside it."""
    gap_x, gap_y, gap_z = x, y, z
    for index in range(cell.corner_count):
        corner = corner_at(t, cell.corners, index)
        weight = _weight(corner, x, y, z)
        if weight < -_SLACK:
            return 1e300
        gap_x -= weight * corner.x
        gap_y -= weight * corner.y
        gap_z -= weight * corner.z
    return gap_x * gap_x + gap_y * gap_y + gap_z * gap_z


@inline
def _draw_to_centre(t: Tick, op: Op, visit: Visit, space: Space) -> None:
    """The cells have chosen the direction. Where their points lie further out than was asked, the centre makes up."""
    distance, reach = read(t, space.distance), _mean_offset(t, visit)[1]
    wanted = min(distance, reach)
    if space.keeps_speed:
        _correct_direction(t, visit, read(t, space.x), reach)
    speed, reach = _mean_offset(t, visit)
    outer = min(distance / (reach + _SLACK), 1.0)
    # Two velocities in different directions average to a slower one, so they play faster, within reason.
    haste = min((wanted + _SLACK) / (outer * speed + _SLACK), _MOST_HASTE) if space.keeps_speed else 1.0
    for index in range(visit.flows, visit.flows + visit.flow_count):
        flow = flow_of(t, index)
        flow.weight = flow.influence = flow.weight * outer
        flow.dt *= haste
    add_flow(t, op, visit, space.centre, 1 - outer)


@part
def _mean_offset(t: Tick, visit: Visit) -> tuple[float, float]:
    """From the centre: the length of the points' weighted mean, and the weighted mean of their lengths."""
    x = y = reach = 0.0
    for index in range(visit.flows, visit.flows + visit.flow_count):
        flow = flow_of(t, index)
        edge = edge_at(t, flow.edge)
        x, y = x + flow.weight * edge.at, y + flow.weight * edge.across
        reach += flow.weight * math.sqrt(edge.at * edge.at + edge.across * edge.across)
    return math.sqrt(x * x + y * y), reach


@inline
def _correct_direction(t: Tick, visit: Visit, angle: float, reach: float) -> None:
    """A walk pulls harder than a slower side step. Move weight across the direction asked for until they cancel."""
    sine, cosine = math.sin(angle), math.cos(angle)
    drift, leverage, total = 0.0, _IN_LINE * reach + _SLACK, 0.0
    for index in range(visit.flows, visit.flows + visit.flow_count):
        flow = flow_of(t, index)
        aside, share = _aside(edge_at(t, flow.edge), sine, cosine)
        drift, leverage = drift + flow.weight * aside, leverage + flow.weight * aside * share
    for index in range(visit.flows, visit.flows + visit.flow_count):
        flow = flow_of(t, index)
        flow.weight *= max(1 - drift / leverage * _aside(edge_at(t, flow.edge), sine, cosine)[1], _LEAST_KEPT)
        total += flow.weight
    for index in range(visit.flows, visit.flows + visit.flow_count):
        flow_of(t, index).weight /= total


@inline
def _aside(edge: Edge, sine: float, cosine: float) -> tuple[float, float]:
    """How far a point lies to one side of a direction, and that over its distance from the centre."""
    aside = edge.at * cosine - edge.across * sine
    return aside, aside / (math.sqrt(edge.at * edge.at + edge.across * edge.across) + _SLACK)


@part
def _correct_for_cadence(t: Tick, visit: Visit) -> None:
    """Make synced cycles deliver the weighted mean of their velocities.

    In sync, the velocity is sum(w * stride) * sum(w * speed) / sum(w * duration). With each w scaled by its cadence
    the durations cancel, and scaling time makes up for the speeds.
    """
    total = cadence = speed = paced_speed = 0.0
    for index in range(visit.flows, visit.flows + visit.flow_count):
        flow = flow_of(t, index)
        edge = edge_at(t, flow.edge)
        if edge.cadence > 0:
            total += flow.weight
            cadence += flow.weight * edge.cadence
            speed += flow.weight * edge.speed
            paced_speed += flow.weight * edge.cadence * edge.speed
    for index in range(visit.flows, visit.flows + visit.flow_count):
        flow = flow_of(t, index)
        edge = edge_at(t, flow.edge)
        if edge.cadence > 0 and total > 0:
            flow.weight = flow.influence = flow.weight * edge.cadence * total / cadence
            flow.dt *= speed * cadence / (total * paced_speed)
