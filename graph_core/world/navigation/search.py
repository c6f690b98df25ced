"""The kernels of the planner: blocking cells, A*, and pulling a path tight. Cell (i, j) is at x = i, z = j."""

import math

from graph_core.motion.arrays import Flags, Floats, Indices
from graph_core.runtime.kernels.jit import part, standalone
from graph_core.world.navigation import footprints as f
from graph_core.world.navigation.footprints import CLEARANCE, distance, room_along

CELL = 0.1
MOST_CELLS = 1 << 24

_STRAIGHT, _DIAGONAL = 70, 99  # whole numbers, so that ties are exact; 99 / 70 is the root of 2 to five digits
_STEPS_I, _STEPS_J = (0, 1, 0, -1, 1, 1, -1, -1), (1, 0, -1, 0, 1, -1, -1, 1)
_CLOSED = 8  # the bit of `came` above the step that led to the cell
_CELL_BITS, _TIE_BITS = 24, 12


@standalone
def block(footprints: Floats, left: float, back: float, blocked: Flags) -> None:
    """Mark the cells whose centres are within the clearance of a footprint. The first is at (left, back)."""
    for each in footprints:
        cosine, sine, rim = abs(each[f.COSINE]), abs(each[f.SINE]), each[f.ROUNDING] + CLEARANCE
        across = each[f.HALF_WIDTH] * cosine + each[f.HALF_DEPTH] * sine + rim
        along = each[f.HALF_WIDTH] * sine + each[f.HALF_DEPTH] * cosine + rim
        x, z = each[f.X] - left, each[f.Z] - back
        for i in range(max(int((x - across) / CELL), 0), min(int((x + across) / CELL) + 1, blocked.shape[0])):
            for j in range(max(int((z - along) / CELL), 0), min(int((z + along) / CELL) + 1, blocked.shape[1])):
                if distance(each, left + i * CELL, back + j * CELL) < CLEARANCE - 1e-9:
                    blocked[i, j] = True


@standalone
def nearest_free(footprints: Floats, left: float, back: float, blocked: Flags, x: float, z: float, rings: int) -> int:
    """The number of the free cell nearest to a point, with no wall between the two; or -1."""
    is_inside = room_along(footprints, x, z, x, z, CLEARANCE) <= 0
    middle_i, middle_j = int((x - left) / CELL + 0.5), int((z - back) / CELL + 0.5)
    best, least = -1, math.inf
    for ring in range(rings + 1):
        if (ring - 1) * CELL > least:
            break
        for i in range(max(middle_i - ring, 0), min(middle_i + ring + 1, blocked.shape[0])):
            for j in range(middle_j - ring, middle_j + ring + 1, 1 if abs(i - middle_i) == ring else 2 * ring):
                at_x, at_z = left + i * CELL, back + j * CELL
                away = math.hypot(at_x - x, at_z - z)
                is_free = 0 <= j < blocked.shape[1] and not blocked[i, j]
                if is_free and away < least and (is_inside or room_along(footprints, x, z, at_x, at_z, CELL) > 0):
                    best, least = i * blocked.shape[1] + j, away
    return best


@standalone
def search(blocked: Flags, start: int, goal: int, costs: Indices, came: Indices, heap: Indices) -> int:
    """A* with no cutting of corners. `costs` and `came` start as zeros.

    Returns how many cells the path has, or 0 for none, and leaves them in `heap` from the goal back.
    """
    width, depth = blocked.shape
    goal_i, goal_j = goal // depth, goal % depth
    heap[0], size, costs[start] = start, 1, 1
    while size:
        cell = heap[0] & (MOST_CELLS - 1)
        size = _pop(heap, size)
        if came[cell] & _CLOSED:
            continue
        came[cell] |= _CLOSED
        if cell == goal:
            heap[0], size = cell, 1
            while cell != start:
                step = came[cell] & (_CLOSED - 1)
                cell -= _STEPS_I[step] * depth + _STEPS_J[step]
                heap[size], size = cell, size + 1
            return size
        i, j = cell // depth, cell % depth
        for step in range(8):
            to_i, to_j = i + _STEPS_I[step], j + _STEPS_J[step]
            if not (0 <= to_i < width and 0 <= to_j < depth) or blocked[to_i, to_j]:
                continue
            to, cost = to_i * depth + to_j, costs[cell] + (_STRAIGHT if step < 4 else _DIAGONAL)
            if blocked[i, to_j] or blocked[to_i, j] or 0 < costs[to] <= cost or size == len(heap):
                continue
            costs[to], came[to] = cost, step
            across, along = abs(to_i - goal_i), abs(to_j - goal_j)
            guess = _STRAIGHT * max(across, along) + (_DIAGONAL - _STRAIGHT) * min(across, along)
            # Of equal totals, the cell nearest the goal comes first, and then the lowest.
            tie = min(guess // _STRAIGHT, (1 << _TIE_BITS) - 1)
            size = _push(heap, size, ((cost + guess) << _TIE_BITS | tie) << _CELL_BITS | to)
    return 0


@part
def _push(heap: Indices, size: int, key: int) -> int:
    at = size
    while at and heap[(at - 1) // 2] > key:
        heap[at], at = heap[(at - 1) // 2], (at - 1) // 2
    heap[at] = key
    return size + 1


@part
def _pop(heap: Indices, size: int) -> int:
    size -= 1
    at, key = 0, heap[size]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and heap[child + 1] < heap[child]:
            child += 1
        if key <= heap[child]:
            break
        heap[at], at = heap[child], child
    heap[at] = key
    return size


@standalone
def tighten(footprints: Floats, points: Floats) -> int:
    """Keep, at the start of `points`, only those that can't be skipped by a free line. Returns how many."""
    kept = 1
    for index in range(2, len(points)):
        ax, az = points[kept - 1, 0], points[kept - 1, 1]
        if room_along(footprints, ax, az, points[index, 0], points[index, 1], CLEARANCE) < CLEARANCE - 1e-6:
            points[kept, 0], points[kept, 1], kept = points[index - 1, 0], points[index - 1, 1], kept + 1
    points[kept, 0], points[kept, 1] = points[-1, 0], points[-1, 1]
    return kept + 1
