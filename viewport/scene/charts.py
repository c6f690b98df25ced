"""Pictures that lie on the ground."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from graph_core.motion.arrays import Floats
from graph_core.world import insight, vague
from graph_core.world.agent import Agent
from graph_core.world.navigation.search import CELL
from graph_core.world.sight import forms
from graph_core.world.sight import things as t
from graph_core.world.stage import Stage
from viewport.scene import extent, palette

_SHELTER_SIDE = 384  # pixels
_SHELTER_REACH = 0.22  # metres
_TURNS = np.arange(12) * np.pi / 6
_RING = np.column_stack([np.sin(_TURNS), 0 * _TURNS, np.cos(_TURNS)]) / 2
_SIGHT_SIDE = 256  # pixels
_SIGHT_ALPHA = 110
_FARTHEST = 40.0  # metres to which the ground in view is shown
_FAINT = 0.06  # the membership under which a heatmap lets the ground show


class Chart(NamedTuple):
    picture: Image.Image  # z rises with the row, and x with the column
    window: Floats  # (2, 2) the least and the greatest x and z


def heat_chart(grid: vague.Grid) -> Chart:
    shades = np.dstack([palette.heat_colors(grid.values), 0.94 * np.sqrt(np.clip(grid.values / _FAINT, 0, 1))])
    return Chart(Image.fromarray(np.rint(255 * shades).astype(np.uint8)), np.reshape(grid.window, (2, 2)))


def map_chart(agent: Agent) -> Chart:
    """The cells that its planner takes to be blocked."""
    blocked, origin = insight.occupancy(agent)
    picture = Image.new("RGBA", blocked.shape, palette.BLOCKED)
    picture.putalpha(Image.fromarray(np.uint8(130) * blocked.T))
    return Chart(picture, origin + (np.array([[0, 0], blocked.shape]) - 0.5) * CELL)


def sight_chart(agent: Agent) -> Chart:
    """The ground that lay in its last view, with no object or hill in the way."""
    stage, camera = agent._stage, insight.camera(agent)
    scale = _SIGHT_SIDE / max(camera.width, camera.height)
    camera = camera._replace(width=max(round(camera.width * scale), 1), height=max(round(camera.height * scale), 1))
    picture = stage.backdrop(camera)
    picture.draw(stage.rows[stage.rows[:, t.ROLE] == t.Role.OBJECT], stage.catalogue.bank)
    reach = np.vstack([camera.eye, camera.frustum()])[:, ::2]
    window = np.clip([reach.min(axis=0), reach.max(axis=0)], camera.eye[::2] - _FARTHEST, camera.eye[::2] + _FARTHEST)
    if stage.bounds is not None:
        window = np.clip(window, *stage.bounds)
    elif stage.land:
        window = np.clip(window, stage.land.vertices[0, 0, ::2], stage.land.vertices[-1, -1, ::2])
    window[1] = np.maximum(window[1], window[0] + CELL)
    xs, zs = np.meshgrid(
        *(window[0] + (np.arange(_SIGHT_SIDE)[:, None] + 0.5) / _SIGHT_SIDE * np.ptp(window, axis=0)).T
    )
    x, y, depth = camera.axes @ (extent.on_ground(stage, np.column_stack([xs.ravel(), zs.ravel()])) - camera.eye).T
    focal = camera.focal / np.maximum(depth, 1e-6)
    columns, rows = camera.width / 2 + x * focal, camera.height / 2 - y * focal
    seen = (depth > 0) & (depth < camera.range) & (columns >= 0) & (columns < camera.width)
    seen &= (rows >= 0) & (rows < camera.height)
    pixels = rows[seen].astype(int), columns[seen].astype(int)
    # One pixel holds a long stretch of distant ground, so the ground itself must be much nearer to hide a point.
    seen[seen] = picture.depths[pixels] * depth[seen] < np.where(picture.image[pixels] == 0, 1.25, 1.01)
    lit = Image.new("RGBA", xs.shape, palette.SIGHT)
    alphas = (_SIGHT_ALPHA * seen * (1 - 0.6 * depth / camera.range)).astype(np.uint8)
    lit.putalpha(Image.fromarray(alphas.reshape(xs.shape)).filter(ImageFilter.BoxBlur(1)))
    return Chart(lit, window)


def shelter(stage: Stage) -> Chart:
    """How much of the sky is hidden by what stands nearby. It seats objects on the ground as no shadow does."""
    rows = stage.rows[
        (stage.rows[:, t.ROLE] == t.Role.OBJECT) & (np.abs(stage.rows[:, t.Y] - stage.rows[:, t.GROUND]) < 0.3)
    ]
    shapes = [stage.catalogue.bank.forms[int(number)] for number in rows[:, t.FORM]]
    boxes, rings = extent.placed(rows, extent.UNIT_BOX[[0, 1, 5, 4]])[..., ::2], extent.placed(rows, _RING)[..., ::2]
    points = boxes.reshape(-1, 2) if len(rows) else np.zeros((1, 2))
    side = float(np.ptp(points, axis=0).max()) * 1.03 + 12 * _SHELTER_REACH
    low, scale = (points.min(axis=0) + points.max(axis=0) - side) / 2, _SHELTER_SIDE / side
    picture = Image.new("L", (_SHELTER_SIDE, _SHELTER_SIDE))
    pen, strengths = ImageDraw.Draw(picture), 255 * np.clip(0.35 + rows[:, t.SIZE_Y] / 1.5, 0, 1)
    # Where a pixel is wider than the effect, it would only smudge.
    for index in np.argsort(strengths).tolist() if scale * _SHELTER_REACH > 0.8 else ():
        if shapes[index].closed:
            outline = boxes[index] if shapes[index] is forms.box() else rings[index]
            pen.polygon(((outline - low) * scale).ravel().tolist(), int(strengths[index]))
    return Chart(picture.filter(ImageFilter.GaussianBlur(_SHELTER_REACH * scale)), np.array([low, low + side]))
