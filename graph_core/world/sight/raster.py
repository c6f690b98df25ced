"""Drawing ids into an image, with no OpenGL. The depth buffer holds 1 / depth, which is linear across the image."""

import math

import numpy as np

from graph_core.motion.arrays import Floats, Indices
from graph_core.runtime.kernels.jit import inline, part, standalone
from graph_core.world.sight.forms import (
    CLOSED,
    ERROR,
    FIRST_TRIANGLE,
    FIRST_VERTEX,
    INFLUENCES,
    LEVELS,
    TRIANGLE_COUNT,
    VERTEX_COUNT,
)
from graph_core.world.sight.things import (
    FORM,
    HEADING,
    ID,
    PITCH,
    RADIUS,
    ROLE,
    ROLL,
    SIZE_X,
    SIZE_Y,
    SIZE_Z,
    SKIN,
    Role,
    X,
    Y,
    Z,
)

# The rows of a lens, (5, 3). The last holds the focal length in pixels, and the near and far depths.
EYE, RIGHT, UP, FORWARD, OPTICS = range(5)

_COARSEST = 0.2  # pixels by which a level of detail may move an outline
_UNDER_GROUND = 1 - 1e-4  # so that a mat on the ground is not lost in it
_OBJECT, _CHARACTER = int(Role.OBJECT), int(Role.CHARACTER)
# A vertex's cell packs the first column and row at or after it, and whether it is before the near plane.
_ROW_SHIFT, _NEAR_SHIFT = 14, 28
_COLUMN, _ROW = (1 << _ROW_SHIFT) - 1, (1 << _NEAR_SHIFT) - (1 << _ROW_SHIFT)

Point = tuple[float, float, float]


@standalone
def clear(lens: Floats, flat_ground: bool, image: Indices, depths: Floats) -> None:
    """Leave only the far plane, and the plane y = 0 if that is the ground."""
    height, width = image.shape
    focal, farthest = lens[OPTICS, 0], 1 / lens[OPTICS, 2]
    scale = -_UNDER_GROUND / lens[EYE, 1] if flat_ground and lens[EYE, 1] > 0 else 0.0
    across = scale * lens[RIGHT, 1] / focal
    for row in range(height):
        first = scale * (lens[FORWARD, 1] + lens[UP, 1] * (height / 2 - row - 0.5) / focal) + across * (0.5 - width / 2)
        for column in range(width):
            image[row, column] = 0
            depths[row, column] = max(first + across * column, farthest)


@standalone
def count_pixels(image: Indices, counts: Indices) -> None:
    """Add to `counts`, which has a place for each id."""
    for row in range(image.shape[0]):
        held, run = 0, 0
        for column in range(image.shape[1]):
            if image[row, column] != held:
                counts[held] += run
                held, run = image[row, column], 0
            run += 1
        counts[held] += run


@standalone
def draw(
    things: Floats,
    own_id: int,
    matrices: Floats,
    starts: Indices,
    lens: Floats,
    levels: Floats,
    vertices: Floats,
    triangles: Indices,
    joints: Indices,
    weights: Floats,
    placed: Floats,
    cells: Indices,
    sifted: Indices,
    skins: Floats,
    image: Indices,
    depths: Floats,
) -> None:
    """Draw the rows of `things` that are in view. `matrices` and `starts` are those of `Bodies`."""
    height, width = image.shape
    focal, near, far = lens[OPTICS, 0], lens[OPTICS, 1], lens[OPTICS, 2]
    wide, tall = width / 2 / focal, height / 2 / focal
    wide_margin, tall_margin = math.sqrt(1 + wide * wide), math.sqrt(1 + tall * tall)
    for index in range(len(things)):
        thing, radius = things[index], things[index, RADIUS]
        x, y, z = _seen_from(lens, thing[X], thing[Y] + thing[SIZE_Y] / 2, thing[Z])
        if z - radius > far or abs(x) - z * wide > radius * wide_margin or abs(y) - z * tall > radius * tall_margin:
            continue
        if (thing[ROLE] != _OBJECT and thing[ROLE] != _CHARACTER) or thing[ID] == own_id:
            continue
        form, detail = int(thing[FORM]), 0
        largest = 2 * radius if thing[SKIN] >= 0 else max(thing[SIZE_X], thing[SIZE_Y], thing[SIZE_Z])
        allowed = _COARSEST * (z - radius / 2) / focal
        while detail + 1 < LEVELS and levels[form, detail + 1, ERROR] * largest < allowed:
            detail += 1
        level, number = levels[form, detail], int(thing[ID])
        sine, cosine = math.sin(math.radians(thing[HEADING])), math.cos(math.radians(thing[HEADING]))
        first, count, skin = int(level[FIRST_VERTEX]), int(level[VERTEX_COUNT]), int(thing[SKIN])
        if skin < 0:
            source, scale = vertices[first : first + count], (thing[SIZE_X], thing[SIZE_Y], thing[SIZE_Z])
        else:
            # A body is skinned once for all who look at it. What doesn't fit in `skins` uses the room at its start.
            start = starts[skin, detail]
            if start == 0:
                free = max(starts[-1, 0], len(placed))
                if free + count <= len(skins):
                    start = starts[skin, detail] = free
                    starts[-1, 0] = free + count
                _skin(thing, matrices, vertices, joints, weights, first, skins[start : start + count])
            source, scale, sine, cosine = skins[start : start + count], (1.0, 1.0, 1.0), 0.0, 1.0
        is_tipped = thing[PITCH] != 0 or thing[ROLL] != 0
        pitch = roll = (0.0, 1.0)
        if is_tipped:
            pitch = math.sin(math.radians(thing[PITCH])), math.cos(math.radians(thing[PITCH]))
            roll = math.sin(math.radians(thing[ROLL])), math.cos(math.radians(thing[ROLL]))
        for vertex in range(count):
            a, b, c = source[vertex, 0] * scale[0], source[vertex, 1] * scale[1], source[vertex, 2] * scale[2]
            if is_tipped:
                a, b = a * roll[1] - b * roll[0], a * roll[0] + b * roll[1]
                b, c = b * pitch[1] - c * pitch[0], b * pitch[0] + c * pitch[1]
            x, y, z = _seen_from(lens, thing[X] + a * cosine + c * sine, thing[Y] + b, thing[Z] - a * sine + c * cosine)
            column, row, inverse = _projected(x, y, max(z, near), focal, image)
            placed[vertex, 0], placed[vertex, 1], placed[vertex, 2] = column, row, inverse
            placed[vertex, 3], placed[vertex, 4], placed[vertex, 5] = x, y, z
            cells[vertex] = _pixel(column, width) | _pixel(row, height) << _ROW_SHIFT | (z < near) << _NEAR_SHIFT

        # Most triangles of a mesh face away, or fall between the centres of the pixels. They are sifted out with no
        # branch, which would be mispredicted half the time.
        first, closed, count = int(level[FIRST_TRIANGLE]), level[CLOSED] > 0, 0
        for triangle in range(first, first + int(level[TRIANGLE_COUNT])):
            i, j, k = cells[triangles[triangle, 0]], cells[triangles[triangle, 1]], cells[triangles[triangle, 2]]
            spread = (i ^ j) | (i ^ k)
            sifted[count] = triangle
            count += ((spread & _COLUMN != 0) & (spread & _ROW != 0)) | ((i | j | k) >> _NEAR_SHIFT)
        kept = 0
        for at in range(count):
            triangle = sifted[kept] = sifted[at]
            i, j, k = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
            x, y = placed[i, 0], placed[i, 1]
            faces_away = (placed[j, 0] - x) * (placed[k, 1] - y) > (placed[k, 0] - x) * (placed[j, 1] - y)
            kept += (not (closed & faces_away)) | ((cells[i] | cells[j] | cells[k]) >> _NEAR_SHIFT)
        for triangle in sifted[:kept]:
            i, j, k = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
            if (cells[i] | cells[j] | cells[k]) >> _NEAR_SHIFT:
                _fill_clipped(placed, i, j, k, focal, near, closed, number, image, depths)
            else:
                p = placed[i, 0], placed[i, 1], placed[i, 2]
                q = placed[j, 0], placed[j, 1], placed[j, 2]
                _fill(p, q, (placed[k, 0], placed[k, 1], placed[k, 2]), closed, number, image, depths)


@part
def _skin(
    body: Floats, matrices: Floats, vertices: Floats, joints: Indices, weights: Floats, first: int, out: Floats
) -> None:
    """The vertices from `first` on, as posed. They are from the body's own place, where rounding is harmless."""
    for vertex in range(len(out)):
        at, x, y, z = first + vertex, 0.0, 0.0, 0.0
        a, b, c = float(vertices[at, 0]), float(vertices[at, 1]), float(vertices[at, 2])
        for slot in range(INFLUENCES):
            if weights[at, slot] > 0:
                m, share = matrices[int(body[SKIN]) + joints[at, slot]], weights[at, slot]
                x += share * (m[0, 0] * a + m[0, 1] * b + m[0, 2] * c + m[0, 3] - body[X])
                y += share * (m[1, 0] * a + m[1, 1] * b + m[1, 2] * c + m[1, 3] - body[Y])
                z += share * (m[2, 0] * a + m[2, 1] * b + m[2, 2] * c + m[2, 3] - body[Z])
        out[vertex, 0], out[vertex, 1], out[vertex, 2] = x, y, z


@inline
def _seen_from(lens: Floats, x: float, y: float, z: float) -> Point:
    x, y, z = x - lens[EYE, 0], y - lens[EYE, 1], z - lens[EYE, 2]
    return (
        x * lens[RIGHT, 0] + y * lens[RIGHT, 1] + z * lens[RIGHT, 2],
        x * lens[UP, 0] + y * lens[UP, 1] + z * lens[UP, 2],
        x * lens[FORWARD, 0] + y * lens[FORWARD, 1] + z * lens[FORWARD, 2],
    )


@inline
def _projected(x: float, y: float, z: float, focal: float, image: Indices) -> Point:
    """Column, row and 1 / depth. The centres of pixels are at whole numbers."""
    inverse = 1 / z
    return (image.shape[1] - 1) / 2 + x * focal * inverse, (image.shape[0] - 1) / 2 - y * focal * inverse, inverse


@part
def _fill_clipped(
    placed: Floats,
    i: int,
    j: int,
    k: int,
    focal: float,
    near: float,
    closed: bool,
    number: int,
    image: Indices,
    depths: Floats,
) -> None:
    """Fill the part of a triangle that is beyond the near plane, as a fan."""
    corners, first, last = 0, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    for turn in range(6):
        if turn % 2 == 0:
            if placed[i, 5] < near:
                continue
            corner = placed[i, 0], placed[i, 1], placed[i, 2]
        else:
            inner, outer = (i, j) if placed[i, 5] >= near else (j, i)
            i, j, k = j, k, i
            if not placed[outer, 5] < near <= placed[inner, 5]:
                continue
            share = (placed[inner, 5] - near) / (placed[inner, 5] - placed[outer, 5])
            x = placed[inner, 3] + share * (placed[outer, 3] - placed[inner, 3])
            y = placed[inner, 4] + share * (placed[outer, 4] - placed[inner, 4])
            corner = _projected(x, y, near, focal, image)
        if corners == 0:
            first = corner
        elif corners > 1:
            _fill(first, last, corner, closed, number, image, depths)
        corners, last = corners + 1, corner


@part
def _fill(p: Point, q: Point, r: Point, closed: bool, number: int, image: Indices, depths: Floats) -> None:
    area = (q[0] - p[0]) * (r[1] - p[1]) - (r[0] - p[0]) * (q[1] - p[1])
    if not abs(area) > 0 or (closed and area > 0):
        return
    across = ((q[2] - p[2]) * (r[1] - p[1]) - (r[2] - p[2]) * (q[1] - p[1])) / area
    down = ((r[2] - p[2]) * (q[0] - p[0]) - (q[2] - p[2]) * (r[0] - p[0])) / area
    # Every edge is walked from its top, so that the two triangles that share it leave no crack.
    if p[1] > q[1]:
        p, q = q, p
    if q[1] > r[1]:
        q, r = r, q
    if p[1] > q[1]:
        p, q = q, p
    height, width = image.shape
    long, upper, lower = (r[0] - p[0]) / (r[1] - p[1]), (q[0] - p[0]) / (q[1] - p[1]), (r[0] - q[0]) / (r[1] - q[1])
    for row in range(_pixel(p[1], height), _pixel(r[1], height)):
        one = p[0] + (row - p[1]) * long
        other = p[0] + (row - p[1]) * upper if row < q[1] else q[0] + (row - q[1]) * lower
        start, end = _pixel(min(one, other), width), _pixel(max(one, other), width)
        inverse, slope = np.float32(p[2] + (row - p[1]) * down + (start - p[0]) * across), np.float32(across)
        ids, held = image[row, start:end], depths[row, start:end]
        for column in range(end - start):
            depth = inverse + slope * np.float32(column)
            if depth >= held[column]:
                ids[column], held[column] = number, depth


@inline
def _pixel(place: float, count: int) -> int:
    """The first pixel at or after `place`, from 0 to `count`."""
    return int(np.ceil(min(place if place > 0 else 0.0, float(count))))
