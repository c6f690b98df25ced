"""What stands in a walker's way, as rounded rectangles on the ground, and distances to those."""

import functools
import math

import numpy as np

from graph_core.motion.arrays import Flags, Floats
from graph_core.runtime.kernels.jit import part, standalone
from graph_core.world.scene.entries import Shape
from graph_core.world.sight import things as t
from graph_core.world.sight.forms import Form, FormBank

BODY_RADIUS = 0.3
CLEARANCE = BODY_RADIUS + 0.05
STEP_HEIGHT = 0.2  # what is lower is walked over

# A footprint is all within ROUNDING of a rectangle, and all of it is within REACH of its centre. Metres, world space.
X, Z, COSINE, SINE, HALF_WIDTH, HALF_DEPTH, ROUNDING, REACH, OWNER = range(9)
NONE: Floats = np.zeros((0, 9))

_BOX, _CYLINDER, _SPHERE, _MESH = (list(Shape).index(shape) for shape in Shape)
_SLICE_CELL = 0.05
_MOST_SLICE_CELLS = 1024  # along a side


def footprints_of(rows: Floats, head_height: float, bank: FormBank) -> Floats:
    """(n, 9) for the parts of the objects in `rows` that lie between a step and a head's height over the ground."""
    rows = t.upright(rows)
    base, stands = rows[:, t.Y] - rows[:, t.GROUND], (rows[:, t.ROLE] == t.Role.OBJECT) & (rows[:, t.CARRIER] == 0)
    rows = rows[stands & (base < head_height) & (base + rows[:, t.SIZE_Y] > STEP_HEIGHT)]
    # The band, as shares of each object's height.
    low, high = (
        (rows[:, t.GROUND] + height - rows[:, t.Y]) / rows[:, t.SIZE_Y] for height in (STEP_HEIGHT, head_height)
    )
    shapes, prints = rows[:, t.SHAPE], np.empty((len(rows), 9))
    widest = np.where(shapes == _SPHERE, np.sqrt(1 - (2 * np.clip(0.5, low, high) - 1) ** 2), 1)
    halves = rows[:, t.SIZE_X : t.SIZE_Z + 1 : 2] * (widest[:, None] / 2)
    prints[:, X], prints[:, Z], prints[:, OWNER] = rows[:, t.X], rows[:, t.Z], rows[:, t.ID]
    angles = np.radians(rows[:, t.HEADING])
    prints[:, COSINE], prints[:, SINE] = np.cos(angles), np.sin(angles)
    prints[:, ROUNDING] = np.where((shapes == _CYLINDER) | (shapes == _SPHERE), halves.min(axis=1), 0)
    prints[:, HALF_WIDTH : HALF_DEPTH + 1] = halves - prints[:, ROUNDING, None]
    if len(meshes := np.flatnonzero(shapes == _MESH)):
        sliced = [_of_mesh(rows[each], prints[each], low[each], high[each], bank) for each in meshes]
        prints = np.concatenate([prints[shapes != _MESH], *sliced])
    prints[:, REACH] = np.hypot(prints[:, HALF_WIDTH], prints[:, HALF_DEPTH]) + prints[:, ROUNDING]
    return prints


def discs(centres: Floats, radius: float) -> Floats:
    prints = np.zeros((len(centres), 9))
    prints[:, :2], prints[:, COSINE], prints[:, ROUNDING : REACH + 1] = centres, 1, radius
    return prints


def _of_mesh(row: Floats, whole: Floats, low: float, high: float, bank: FormBank) -> Floats:
    """A mesh blocks only where its triangles are, so that an arch or a whole room can be walked through."""
    width, height, depth = row[t.SIZE].tolist()
    band = round(max(float(low), 0.0), 3), round(min(float(high), 1.0), 3)
    boxes = _slice(bank.forms[int(row[t.FORM])], width, height, depth, *band)
    prints = np.tile(whole, (len(boxes), 1))
    prints[:, X] += boxes[:, 0] * whole[COSINE] + boxes[:, 1] * whole[SINE]
    prints[:, Z] += boxes[:, 1] * whole[COSINE] - boxes[:, 0] * whole[SINE]
    prints[:, HALF_WIDTH : HALF_DEPTH + 1] = boxes[:, 2:]
    return prints


@functools.lru_cache(maxsize=1024)
def _slice(form: Form, width: float, height: float, depth: float, low: float, high: float) -> Floats:
    """(n, 4) the centres and half sides of rectangles that cover a band of a mesh, in its own frame."""
    size = np.array([width, depth])
    shape = np.clip(np.ceil(size / _SLICE_CELL).astype(int), 1, _MOST_SLICE_CELLS)
    corners = form.levels[0].vertices[form.levels[0].triangles]
    corners = corners[(corners[..., 1].max(axis=1) >= low) & (corners[..., 1].min(axis=1) <= high)]
    covered = np.zeros(shape, bool)
    _cover(np.ascontiguousarray((corners + np.array([0.5, 0, 0.5])) * [shape[0], 1, shape[1]]), low, high, covered)
    # Runs of cells along z, each joined to the same run in the columns beside it.
    boxes, started = [], dict[tuple[int, int], int]()
    for column, cells in enumerate(np.pad(covered, ((0, 1), (1, 1)))):
        runs = {(start, end) for start, end in np.flatnonzero(cells[1:] != cells[:-1]).reshape(-1, 2).tolist()}
        boxes += [(started.pop(run), run[0], column, run[1]) for run in sorted(started.keys() - runs)]
        started |= dict.fromkeys(runs - started.keys(), column)
    ends = np.array(boxes, float).reshape(-1, 2, 2) / shape * size - size / 2
    return np.concatenate([ends.mean(axis=1), (ends[:, 1] - ends[:, 0]) / 2], axis=1)


@standalone
def _cover(corners: Floats, low: float, high: float, covered: Flags) -> None:
    """Mark the cells under the part of each triangle, (T, 3, 3) with x and z in cells, that is in a band of y."""
    for triangle in corners:
        for apex in range(3):
            # Lines from each corner to points along the far side, cut to the band, and walked in half cells.
            a, b, c = triangle[apex], triangle[(apex + 1) % 3], triangle[(apex + 2) % 3]
            lines = int(2 * math.hypot(c[0] - b[0], c[2] - b[2])) + 1
            for line in range(lines + 1 if apex == 0 else 1):
                share = line / lines
                dx = b[0] + (c[0] - b[0]) * share - a[0]
                dy = b[1] + (c[1] - b[1]) * share - a[1]
                dz = b[2] + (c[2] - b[2]) * share - a[2]
                one, other = ((low - a[1]) / dy, (high - a[1]) / dy) if dy != 0 else (0.0, 1.0)
                start, end = max(min(one, other), 0.0), min(max(one, other), 1.0)
                if start > end or (dy == 0 and not low <= a[1] <= high):
                    continue
                steps = int(2 * math.hypot(dx, dz) * (end - start)) + 1
                for step in range(steps + 1):
                    along = start + (end - start) * step / steps
                    column = min(max(int(a[0] + dx * along), 0), covered.shape[0] - 1)
                    covered[column, min(max(int(a[2] + dz * along), 0), covered.shape[1] - 1)] = True


@part
def local(footprint: Floats, x: float, z: float) -> tuple[float, float]:
    x, z = x - footprint[X], z - footprint[Z]
    return x * footprint[COSINE] - z * footprint[SINE], x * footprint[SINE] + z * footprint[COSINE]


@part
def distance(footprint: Floats, x: float, z: float) -> float:
    """From a point to one footprint; 0 or less inside it."""
    u, v = local(footprint, x, z)
    u, v = max(abs(u) - footprint[HALF_WIDTH], 0.0), max(abs(v) - footprint[HALF_DEPTH], 0.0)
    return math.sqrt(u * u + v * v) - footprint[ROUNDING]


@part
def to_segment(x: float, z: float, ax: float, az: float, bx: float, bz: float) -> tuple[float, float]:
    """The distance from a point to a segment, and the share of the way along it at which that is."""
    dx, dz = bx - ax, bz - az
    share = min(max(((x - ax) * dx + (z - az) * dz) / max(dx * dx + dz * dz, 1e-18), 0.0), 1.0)
    return math.sqrt((ax + share * dx - x) ** 2 + (az + share * dz - z) ** 2), share


@part
def gap(footprint: Floats, ax: float, az: float, bx: float, bz: float) -> float:
    """From a segment to one footprint; 0 or less where they meet."""
    (au, av), (bu, bv) = local(footprint, ax, az), local(footprint, bx, bz)
    width, depth = footprint[HALF_WIDTH], footprint[HALF_DEPTH]
    overlap = min(au, bu) <= width and max(au, bu) >= -width and min(av, bv) <= depth and max(av, bv) >= -depth
    if overlap and abs(au * bv - av * bu) <= width * abs(bv - av) + depth * abs(bu - au):
        return -footprint[ROUNDING]
    least = min(distance(footprint, ax, az), distance(footprint, bx, bz))
    for corner in range(4):
        u, v = width if corner & 1 else -width, depth if corner & 2 else -depth
        least = min(least, to_segment(u, v, au, av, bu, bv)[0] - footprint[ROUNDING])
    return least


@part
def room_along(footprints: Floats, ax: float, az: float, bx: float, bz: float, enough: float) -> float:
    """From a segment to the nearest footprint, or `enough` if that is less."""
    x, z, across, along = (ax + bx) / 2, (az + bz) / 2, abs(ax - bx) / 2 + enough, abs(az - bz) / 2 + enough
    for footprint in footprints:
        if abs(footprint[X] - x) < across + footprint[REACH] and abs(footprint[Z] - z) < along + footprint[REACH]:
            enough = min(enough, gap(footprint, ax, az, bx, bz))
    return enough


@standalone
def measure_room(footprints: Floats, starts: Floats, ends: Floats, room: Floats) -> None:
    """Lower each of `room` to the distance from its segment to the nearest footprint."""
    for index in range(len(room)):
        ax, az, bx, bz = starts[index, 0], starts[index, 1], ends[index, 0], ends[index, 1]
        room[index] = room_along(footprints, ax, az, bx, bz, room[index])


def room_around(footprints: Floats, starts: Floats, ends: Floats | None = None, enough: float = 1.0) -> Floats:
    """(n,) metres to the nearest footprint from (n, 2) ground points, or from segments; at most `enough`."""
    starts = np.array(starts, float, order="C")
    room = np.full(len(starts), float(enough))
    measure_room(footprints, starts, starts if ends is None else np.array(ends, float, order="C"), room)
    return room


def within(footprints: Floats, low: Floats, high: Floats) -> Floats:
    """Those that may come within the clearance of a rectangle of ground."""
    reach = footprints[:, REACH, None] + CLEARANCE
    return footprints[((footprints[:, :2] + reach >= low) & (footprints[:, :2] - reach <= high)).all(axis=1)]
