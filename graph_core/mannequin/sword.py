"""The built-in prop. Its origin is the middle of its grip, its blade points along +Z, and its edges face along X."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.asset import Asset, Mesh
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton, Transforms

Color = tuple[float, float, float]  # linear RGB
_STEEL, _EDGE, _FULLER = (0.46, 0.51, 0.58), (0.85, 0.88, 0.92), (0.17, 0.2, 0.25)
_BRASS, _LEATHER = (0.62, 0.38, 0.07), (0.11, 0.03, 0.016)

_TURN = np.linspace(0, 2 * np.pi, 13)
_ROUND = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
# A quarter of the blade's section, from the edge to the groove in its middle, with the colour of each facet.
_FACETS = (((1, 0), (0.68, 0.62), _EDGE), ((0.68, 0.62), (0.24, 1), _STEEL), ((0.24, 1), (0, 0.55), _FULLER))
# Each station is a z, and the half width and half thickness there, in metres.
_BLADE = ((0.075, 0.026, 0.005), (0.13, 0.023, 0.005), (0.66, 0.019, 0.004), (0.73, 0.013, 0.003), (0.8, 0.0003, 2e-4))


@cache
def sword() -> Asset:
    rest = Transforms(np.zeros((1, 3)), np.array([quaternions.IDENTITY]), np.ones((1, 3)))
    skeleton = Skeleton(("sword",), np.array([-1]), rest, {0: np.array([0, 0, _BLADE[-1][0]])})
    sheets = [*_blade(), _guard(), _grip(), _pommel()]
    starts = np.cumsum([0, *(len(points) for points, *_ in sheets)])
    vertices, normals, colors = (np.concatenate([sheet[part] for sheet in sheets]) for part in range(3))
    triangles = np.concatenate([sheet[3] + start for sheet, start in zip(sheets, starts, strict=False)])
    mesh = Mesh(
        name="sword",
        vertices=vertices.astype(np.float32),
        normals=normals.astype(np.float32),
        triangles=triangles.astype(np.uint32),
        joints=np.zeros((len(vertices), 4), np.int32),
        weights=np.tile(np.array([1, 0, 0, 0], np.float32), (len(vertices), 1)),
        colors=colors.astype(np.float32),
    )
    return Asset(skeleton, {"rest": Clip("rest", skeleton, 1.0, posing.repeated(rest, 1))}, (mesh,))


_Sheet = tuple[Floats, Floats, Floats, np.ndarray]  # vertices, normals, colours and triangles


def _blade() -> list[_Sheet]:
    """Each facet is a sheet of its own, so that the ridges between them are crisp."""
    return [
        _sheet(_swept(np.array([start, end])[:: x * y] * (x, y), _BLADE), color)
        for x in (1, -1)
        for y in (1, -1)
        for start, end, color in _FACETS
    ]


def _guard() -> _Sheet:
    half = [(0.0, 0.013), (0.025, 0.012), (0.045, 0.008), (0.08, 0.007), (0.092, 0.011), (0.101, 0.009), (0.105, 1e-4)]
    stations = [(-along, size, size) for along, size in half[:0:-1]] + [(along, size, size) for along, size in half]
    y, z, x = np.moveaxis(_swept(_ROUND, stations), -1, 0)
    return _sheet(np.stack([x, 1.15 * y, 0.07 + z + 2.2 * x * x], axis=-1), _BRASS)


def _grip() -> _Sheet:
    alongs = np.linspace(-0.08, 0.065, 25)
    sizes = 0.0155 - 0.5 * alongs**2 + 0.0012 * (np.arange(len(alongs)) % 3 == 0)  # the turns of its binding
    return _sheet(_swept(_ROUND, list(zip(alongs, sizes, 0.8 * sizes, strict=True))), _LEATHER)


def _pommel() -> _Sheet:
    angles = np.linspace(0.01, np.pi - 0.01, 9)
    stations = zip(-0.098 - 0.023 * np.cos(angles), 0.024 * np.sin(angles), 0.015 * np.sin(angles), strict=True)
    return _sheet(_swept(_ROUND, list(stations)), _BRASS)


def _swept(section: Floats, stations: Sequence[tuple[float, float, float]]) -> Floats:
    """(stations, points, 3) from a (points, 2) section that runs anticlockwise about +Z."""
    return np.array([[(x * width, y * depth, along) for x, y in section] for along, width, depth in stations])


def _sheet(grid: Floats, color: Color) -> _Sheet:
    along, around = np.array(np.gradient(grid, axis=(0, 1)))
    if np.allclose(grid[:, 0], grid[:, -1]):
        around[:, 0] = around[:, -1] = grid[:, 1] - grid[:, -2]
    numbers = np.arange(grid[..., 0].size).reshape(grid.shape[:2])
    a, b, c, d = numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, 1:], numbers[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    normals = unit(np.cross(unit(around), unit(along))).reshape(-1, 3)
    return grid.reshape(-1, 3), normals, np.tile(color, (numbers.size, 1)), triangles
