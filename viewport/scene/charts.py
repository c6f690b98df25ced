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
from viewport import colors
from viewport.scene import extent, palette

_SHELTER_SIDE = 384  # pixels
_SHELTER_REACH = 0.22  # metres
_TURNS = np.arange(12) * np.pi / 6
_RING = np.column_stack([np.sin(_TURNS), 0 * _TURNS, np.cos(_TURNS)]) / 2
_FAINT = 0.06  # the membership under which a heatmap lets the ground show


class Chart(NamedTuple):
    picture: Image.Image  # z rises with the row, and x with the column
    window: Floats  # (2, 2) the least and the greatest x and z


def heat_chart(grid: vague.Grid) -> Chart:
    shades = np.dstack([palette.heat_colors(grid.values), 0.94 * np.sqrt(np.clip(grid.values / _FAINT, 0, 1))])
    return Chart(Image.fromarray(np.rint(255 * shades).astype(np.uint8)), np.reshape(grid.window, (2, 2)))


def map_chart(agent: Agent) -> Chart:
    """The cells that its planner takes to be blocked, with a stronger edge."""
    blocked, origin = insight.occupancy(agent)
    padded = np.pad(blocked.T, 1, "edge")
    inner = padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    picture = Image.new("RGBA", blocked.shape, tuple(np.rint(255 * colors.srgb(palette.BLOCKED)).astype(int)))
    picture.putalpha(Image.fromarray((blocked.T * np.where(inner, 120, 200)).astype(np.uint8)))
    return Chart(picture, origin + (np.array([[0, 0], blocked.shape]) - 0.5) * CELL)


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
