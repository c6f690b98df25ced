"""Pieces of a scene's ground as triangles."""

import numpy as np

from graph_core.motion.arrays import Floats, Indices, unit
from graph_core.world.sight.forms import grid_triangles
from graph_core.world.stage import Land

_MOST_CELLS = 256  # along a side of a terrain; a finer one is drawn from every second or fourth height


def relief(land: Land | None, low: Floats, high: Floats) -> tuple[Floats, Indices]:
    """(V, 6) world points with their normals, and triangles that cover a rectangle from (2,) `low` to `high`.

    Any two pieces of a terrain have the very same triangles where they overlap.
    """
    if land is None:
        corners = [[x, 0, z, 0, 1, 0] for z in (low[1], high[1]) for x in (low[0], high[0])]
        return np.array(corners), grid_triangles(2, 2)
    lines = land.vertices[0, :, 0], land.vertices[:, 0, 2]
    xs, zs = np.meshgrid(
        *(_stops(line, land.field.spacing, *ends) for line, *ends in zip(lines, low, high, strict=True))
    )
    points, step = np.column_stack([xs.ravel(), zs.ravel()]), land.field.spacing
    slopes = [(land.field(points - aside) - land.field(points + aside)) / (2 * step) for aside in np.eye(2) * step]
    normals = unit(np.column_stack([slopes[0], np.ones(len(points)), slopes[1]]))
    return np.column_stack([points[:, 0], land.field(points), points[:, 1], normals]), grid_triangles(*xs.shape)


def _stops(line: Floats, spacing: float, low: float, high: float) -> Floats:
    """The grid's lines from just before `low` to just after `high`. Beyond its edges they spread out."""
    inner = np.append(line[: -1 : -(-(len(line) - 1) // _MOST_CELLS)], line[-1])
    outer = spacing * 2.0 ** np.arange(28)
    stops = np.concatenate([line[0] - outer[::-1], inner, line[-1] + outer])
    return stops[max(np.searchsorted(stops, low, "right") - 1, 0) : np.searchsorted(stops, high) + 1]
