"""The compiled arithmetic. It is one file, because numba's cache misses a change to a callee in another.

A table is (things, COLUMNS). `shapes` is a table with a row for each slot. A zone is an ellipse, as the six numbers
(x, z, ux, uz, vx, vz) that take a ground point to the unit disc. Points are two (n,) arrays, x and z, in metres.
"""

import math
from typing import Any

from graph_core.runtime.kernels.jit import inline, part, standalone
from graph_core.world.vague.syntax import (
    AND,
    BEHIND,
    FIRST_NAME,
    LEFT,
    ME,
    NEAR,
    NEAREST,
    NO_SLOT,
    NOT,
    OBSERVER,
    OPERATION,
    OR,
    REFERENCE,
    RIGHT,
    SUBJECT,
    VERY,
)
from graph_core.world.vague.things import (
    COLUMNS,
    DEPTH,
    FAR_AT,
    HEADING,
    ID,
    KIND,
    NEAR_AT,
    SHORTEST_SIDE,
    WIDTH,
    Floats,
    Kind,
    Rows,
    X,
    Z,
)

CHUNK = 256  # points that go through the code together
CLEARANCE = 0.35  # metres between a usable target and an obstacle
GOOD_ENOUGH = 0.9  # of the best free membership
OFF_CENTRE = 0.25  # metres

_REGION, _CHARACTER = float(Kind.REGION), float(Kind.CHARACTER)
_COARSE = 61
_TINY = 1e-9  # metres; under this, rounding decides which side a point is on
_Frame = tuple[float, float, float, float, float, float]


@inline
def _sides(table: Floats, row: int) -> tuple[float, float]:
    if table[row, KIND] == _CHARACTER:
        return 1.0, 1.0
    return max(table[row, WIDTH], SHORTEST_SIDE), max(table[row, DEPTH], SHORTEST_SIDE)


@inline
def _forward(table: Floats, row: int) -> tuple[float, float]:
    angle = math.radians(table[row, HEADING])
    return math.sin(angle), math.cos(angle)


@part
def _frame(shapes: Floats, operation: int, reference: int, observer: int) -> _Frame:
    """The centre, and the two axes that take an offset from it to the prototype's u and v."""
    x, z = shapes[reference, X], shapes[reference, Z]
    fx, fz = _forward(shapes, reference)
    ax, az = fx, fz
    leftward = 1.0
    if observer != NO_SLOT:
        leftward = -1.0  # the observer faces the other way
        ax, az = shapes[observer, X] - x, shapes[observer, Z] - z
        distance = math.sqrt(ax * ax + az * az)
        if distance < _TINY:
            ax, az = _forward(shapes, observer)
            distance = -1.0
        ax, az = ax / distance, az / distance
    if operation == BEHIND:
        ax, az = -ax, -az
    elif operation == LEFT:
        ax, az = leftward * az, -leftward * ax
    elif operation == RIGHT:
        ax, az = -leftward * az, leftward * ax
    width, depth = _sides(shapes, reference)
    along, across = abs(ax * fx + az * fz), abs(ax * fz - az * fx)
    u, v = width * along + depth * across, width * across + depth * along
    return x, z, az / u, -ax / u, ax / v, az / v


@part
def _run(code: Rows, shapes: Floats, subjects: Floats, xs: Floats, zs: Floats, count: int, stack: Floats) -> None:
    """Leave the first `count` points' memberships in `stack[0]`. A condition's one point comes from `subjects`."""
    top = -1
    for line in range(len(code)):
        operation, reference = code[line, OPERATION], code[line, REFERENCE]
        if operation == NOT:
            for i in range(count):
                stack[top, i] = 1 - stack[top, i]
        elif operation == VERY:
            for i in range(count):
                stack[top, i] *= stack[top, i]
        elif operation == AND:
            top -= 1
            for i in range(count):
                stack[top, i] = min(stack[top, i], stack[top + 1, i])
        elif operation == OR:
            top -= 1
            for i in range(count):
                stack[top, i] = max(stack[top, i], stack[top + 1, i])
        else:
            top += 1
            x, z, ux, uz, vx, vz = _frame(shapes, operation, reference, code[line, OBSERVER])
            if code[line, SUBJECT] != NO_SLOT:
                xs[0], zs[0] = subjects[code[line, SUBJECT], X], subjects[code[line, SUBJECT], Z]
            far = shapes[reference, FAR_AT]
            slope = 1 / (far - shapes[reference, NEAR_AT])
            # Two loops with no branch in them, so that each is vectorised.
            for i in range(count if operation == NEAR else 0):
                u, v = (xs[i] - x) * ux + (zs[i] - z) * uz, (xs[i] - x) * vx + (zs[i] - z) * vz
                value = (far - math.sqrt(u * u + v * v)) * slope
                stack[top, i] = min(value, 1.0) if value > 0 else 0.0
            for i in range(0 if operation == NEAR else count):
                u, v = (xs[i] - x) * ux + (zs[i] - z) * uz, (xs[i] - x) * vx + (zs[i] - z) * vz
                aside = max(abs(u) - 0.5, 0.0)
                value = v / math.sqrt(aside * aside + v * v)
                stack[top, i] = value if (v > _TINY) & (value > 0) else 0.0


@inline
def _within(zones: Floats, count: int, x: float, z: float) -> bool:
    for zone in range(count):
        cx, cz, ux, uz, vx, vz = zones[zone]
        if ((x - cx) * ux + (z - cz) * uz) ** 2 + ((x - cx) * vx + (z - cz) * vz) ** 2 <= 1:
            return True
    return False


@standalone
def compose(
    code: Rows, shapes: Floats, bounds: Floats, truth: float, xs: Floats, zs: Floats, stack: Floats, values: Floats
) -> None:
    """Raise `values` to a place's membership times `truth`: within the zones `bounds`, or everywhere if it has none."""
    for first in range(0, len(xs), CHUNK):
        count = min(CHUNK, len(xs) - first)
        _run(code, shapes, shapes, xs[first:], zs[first:], count, stack)
        for i in range(count):
            value, at = truth * stack[0, i], first + i
            if value > values[at] and (len(bounds) == 0 or _within(bounds, len(bounds), xs[at], zs[at])):
                values[at] = value


@standalone
def best_match(
    code: Rows, table: Floats, matches: Rows, counts: Rows, shapes: Floats, subjects: Floats, stack: Floats
) -> float:
    """A condition's highest truth over every choice of a row for each name. That choice is left in `shapes`.

    `matches` holds the names' rows end to end, `counts` of them each. The last two rows of `stack` are scratch.
    """
    choices = 1
    for count in counts:
        choices *= count
    best, chosen = -1.0, 0
    for attempt in range(choices + 1):
        rest, end = attempt if attempt < choices else chosen, len(matches)
        for name in range(len(counts) - 1, -1, -1):
            end -= counts[name]
            row, slot = matches[end + rest % counts[name]], FIRST_NAME + name
            rest //= counts[name]
            for column in range(COLUMNS):
                shapes[slot, column] = table[row, column]
            subjects[slot, X], subjects[slot, Z] = table[row, X], table[row, Z]
        if attempt < choices:
            _run(code, shapes, subjects, stack[-2], stack[-1], 1, stack)
            if stack[0, 0] > best + _TINY:
                best, chosen = stack[0, 0], attempt
    return best


@inline
def _is_solid(table: Floats, known: Any, row: int, me: float) -> bool:
    return known[row] and table[row, KIND] != _REGION and table[row, ID] != me


@inline
def _radius(table: Floats, row: int) -> float:
    """Of a circle that holds the rectangle."""
    width, depth = _sides(table, row)
    return (width + depth) / 2


@part
def _closest(table: Floats, row: int, x: float, z: float) -> tuple[float, float, float]:
    """The point of a thing's rectangle that is closest to (x, z), and how far that is."""
    fx, fz = _forward(table, row)
    width, depth = _sides(table, row)
    dx, dz = x - table[row, X], z - table[row, Z]
    left = min(max(dx * fz - dz * fx, -width / 2), width / 2)
    ahead = min(max(dx * fx + dz * fz, -depth / 2), depth / 2)
    px, pz = table[row, X] + left * fz + ahead * fx, table[row, Z] - left * fx + ahead * fz
    return px, pz, math.sqrt((px - x) ** 2 + (pz - z) ** 2)


@standalone
def find_nearest(
    table: Floats, known: Any, skipped: Floats, dead_ahead: bool, shapes: Floats, subjects: Floats
) -> bool:
    """Put the nearest thing whose id is not `skipped` in its slot, with the point at which it is tested."""
    x, z = shapes[ME, X], shapes[ME, Z]
    found, least, px, pz = -1, math.inf, 0.0, 0.0
    for row in range(len(table)):
        if not _is_solid(table, known, row, shapes[ME, ID]):
            continue
        if (table[row, X] - x) ** 2 + (table[row, Z] - z) ** 2 > (least + _radius(table, row) + _TINY) ** 2:
            continue
        qx, qz, distance = _closest(table, row, x, z)
        better = distance < least - _TINY or (
            found >= 0 and distance < least + _TINY and table[row, ID] < table[found, ID]
        )
        for other in skipped:
            better = better and other != table[row, ID]
        if better:
            found, least, px, pz = row, distance, qx, qz
    if found < 0:
        return False
    fx, fz = _forward(shapes, ME)
    left = (px - x) * fz - (pz - z) * fx
    if dead_ahead and (px - x) * fx + (pz - z) * fz > _TINY and abs(left) < OFF_CENTRE:
        side = (table[found, X] - x) * fz - (table[found, Z] - z) * fx
        shift = (OFF_CENTRE if side > -_TINY else -OFF_CENTRE) - left
        px, pz = px + shift * fz, pz - shift * fx
    for column in range(COLUMNS):
        shapes[NEAREST, column] = table[found, column]
    subjects[NEAREST, X], subjects[NEAREST, Z] = px, pz
    return True


@standalone
def list_cells(zones: Floats, cell: float, xs: Floats, zs: Floats) -> int:
    """Write the centre of each world-aligned cell that is in any of the zones, once, and count them."""
    count = 0
    for zone in range(len(zones)):
        cx, cz, ux, uz, vx, vz = zones[zone]
        square, skew, scale = ux * ux + vx * vx, ux * uz + vx * vz, abs(ux * vz - uz * vx)
        reach = math.sqrt(square) / scale
        for row in range(math.ceil((cz - reach) / cell - 0.5), math.floor((cz + reach) / cell - 0.5) + 1):
            z = (row + 0.5) * cell
            middle = cx - skew * (z - cz) / square
            half = math.sqrt(max(square - (scale * (z - cz)) ** 2, 0.0)) / square
            for column in range(math.ceil((middle - half) / cell - 0.5), math.floor((middle + half) / cell - 0.5) + 1):
                x = (column + 0.5) * cell
                if count < len(xs) and not _within(zones, zone, x, z):
                    xs[count], zs[count] = x, z
                    count += 1
    return count


@standalone
def weigh(xs: Floats, zs: Floats, values: Floats) -> tuple[float, float, float]:
    """The centroid's x and z, and the highest value."""
    total = x = z = peak = 0.0
    for i in range(len(values)):
        total += values[i]
        x += values[i] * xs[i]
        z += values[i] * zs[i]
        peak = max(peak, values[i])
    return x / total, z / total, peak


@part
def _is_free(table: Floats, solids: Rows, x: float, z: float) -> bool:
    for row in solids:
        close = (table[row, X] - x) ** 2 + (table[row, Z] - z) ** 2 < (_radius(table, row) + CLEARANCE) ** 2
        if close and _closest(table, row, x, z)[2] < CLEARANCE - _TINY:
            return False
    return True


@standalone
def best_free_cell(
    table: Floats, known: Any, me: Floats, xs: Floats, zs: Floats, values: Floats, least: float, solids: Rows
) -> int:
    """Of the free points that are nearly the best, the closest to the agent; -1 if none has the value `least`.

    `solids` is scratch, as long as the table.
    """
    west, east, south, north = math.inf, -math.inf, math.inf, -math.inf
    for i in range(len(xs)):
        west, east, south, north = min(west, xs[i]), max(east, xs[i]), min(south, zs[i]), max(north, zs[i])
    count = 0
    for row in range(len(table)):
        reach, x, z = _radius(table, row) + CLEARANCE, table[row, X], table[row, Z]
        if (
            _is_solid(table, known, row, me[ID])
            and west - reach < x < east + reach
            and south - reach < z < north + reach
        ):
            solids[count] = row
            count += 1
    best = 0.0
    for step in (_COARSE, 1):  # a coarse pass finds a high value early, and so spares most cells the test
        for i in range(0, len(xs), step):
            if values[i] > best and _is_free(table, solids[:count], xs[i], zs[i]):
                best = values[i]
    found, closest = -1, math.inf
    for i in range(len(xs) if best >= least else 0):
        distance = (xs[i] - me[X]) ** 2 + (zs[i] - me[Z]) ** 2
        if values[i] >= GOOD_ENOUGH * best and distance < closest and _is_free(table, solids[:count], xs[i], zs[i]):
            found, closest = i, distance
    return found
