"""The lines and labels of a scene: goals, waypoints, a frustum, a path, ghosts' edges and a heatmap's points."""

import itertools

import numpy as np

from graph_core.motion.arrays import Floats
from graph_core.world import insight
from graph_core.world.agent import Agent
from graph_core.world.sight import forms
from graph_core.world.sight import things as t
from graph_core.world.stage import Stage
from viewport import colors
from viewport.lens import Lens
from viewport.overlay import Overlay
from viewport.scene import extent, palette
from viewport.scene.fittings import fittings
from viewport.scene.heat import Heat
from viewport.scene.recall import Recall, vividness
from viewport.scene.view import Insight, SceneView

_CROWD = 12  # with more characters than this, only the chosen and the selected have names and goals
_FRUSTUM_EDGE = 1.2  # metres; the ground that it sees shows the rest, which would reach out of most pictures
_TURNS = np.linspace(0, 2 * np.pi, 33)
_CIRCLE = np.column_stack([np.sin(_TURNS), np.cos(_TURNS)])
_EDGES = [pair for pair in itertools.combinations(range(8), 2) if (pair[0] ^ pair[1]).bit_count() == 1]
_LABEL_ROOM = (120, 20)  # pixels across and down
_DASH = 0.16  # metres
_MOST_STOPS = 400  # along one stretch of a line on the ground


def marks(scene: SceneView, lens: Lens, remembered: Recall | None) -> list[Overlay]:
    """In the order of drawing, so that no name hides a heatmap's points."""
    overlay, topmost, world, chosen = Overlay(), Overlay(), scene.world, scene.agent
    stage = world._stage
    _regions(overlay, stage, scene)
    for agent in world._agents.values():
        if len(world._agents) <= _CROWD or agent is chosen or agent.name in scene.selected:
            color = agent._mind.part.entry.color or colors.TEXT
            if Insight.GOALS in scene.shown:
                _goals(overlay, agent, color, timed=agent is chosen or agent.name in scene.selected)
            if Insight.NAMES in scene.shown:
                top = np.array([agent.position[0], extent.body_box(agent)[:, 1].max(), agent.position[2]])
                overlay.label(top, agent.name, colors.TEXT, (-3.0 * min(len(agent.name), 40) - 4, -9))
    if remembered:
        _ghosts(overlay, stage, remembered, lens)
    if chosen and Insight.FRUSTUM in scene.shown:
        _frustum(overlay, chosen)
    if chosen and Insight.PATH in scene.shown and len(way := insight.path(chosen)) > 1:
        # Its ribbon is on the ground. These dots show where that is hidden.
        overlay.dots(_draped(stage, way, 9 * lens.pixel_size(chosen.position)), "#dbe8ff", 2.2, 0.9)
    if heat := scene.heat:
        _heat_points(topmost, stage, heat)
        if scene.pointer is not None and (value := scene.heat_at(lens, scene.pointer)) is not None:
            topmost.label(lens.eye + lens.ray(scene.pointer) * 50 * lens.near, f"{value:.2f}", offset=(12, -12))
    return [overlay, fittings(scene, lens), topmost]


def ribbon(agent: Agent, width: float) -> Floats:
    """(3n, 5) triangles along its path, on the ground: a world point, its side from -1 to 1, and its opacity."""
    if len(way := insight.path(agent)) < 2:
        return np.zeros((0, 5))
    line = _draped(agent._stage, way)[:, ::2]
    along = np.diff(line, axis=0)
    along *= width / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-9)
    ends, sides = np.array([0, 0, 1, 1, 0, 1]), np.array([-1.0, 1, -1, -1, 1, 1])
    # The ink takes the middle half of the width, and each piece runs on a little to close the bends.
    spots = np.stack([line[:-1] - along / 4, line[1:] + along / 4], axis=1)[:, ends]
    points = extent.on_ground(agent._stage, spots + sides[:, None] * (along[:, None, ::-1] * [-1, 1]))
    return np.column_stack([points + np.array([0, width / 4, 0]), np.resize(sides, len(points)), np.ones(len(points))])


def _draped(stage: Stage, points: Floats, step: float | None = None) -> Floats:
    """(m, 3) along (n, 2) ground points, with a point every `step` metres, or as often as a terrain needs."""
    if step := step or (stage.land.field.spacing / 3 if stage.land else None):
        counts = np.ceil(np.hypot(*np.diff(points, axis=0).T) / step).astype(int).clip(1, _MOST_STOPS)
        along = np.interp(np.arange(counts.sum() + 1), np.append(0, counts.cumsum()), np.arange(len(points)))
        points = np.column_stack([np.interp(along, np.arange(len(points)), axis) for axis in points.T])
    return extent.on_ground(stage, points)


def _regions(overlay: Overlay, stage: Stage, scene: SceneView) -> None:
    """One with no colour has only its outline."""
    for row, corners in zip(stage.regions, extent.placed(stage.regions, extent.UNIT_BOX[[0, 1, 5, 4, 0]]), strict=True):
        kind = stage.catalogue.kinds[int(row[t.KIND])]
        if kind.name in scene.selected:
            overlay.path(_draped(stage, corners[:, ::2]), palette.SELECTED, 2.5)
        elif kind.color is None:
            overlay.path(_draped(stage, corners[:, ::2]), colors.MUTED, 1.2, 0.7)
            if Insight.NAMES in scene.shown and len(stage.regions) <= _CROWD:
                overlay.label(extent.on_ground(stage, row[t.GROUND_POINT])[0], kind.name, colors.MUTED, (0, 0))


def _goals(overlay: Overlay, agent: Agent, color: str, timed: bool) -> None:
    stage, plans = agent._stage, agent._mind.itinerary
    if plans.goal is not None:
        foot = extent.on_ground(stage, np.array(plans.goal))[0]
        overlay.path(extent.on_ground(stage, foot[::2] + 0.3 * _CIRCLE), color, 2)
        overlay.path([foot, foot + np.array([0, 1.2, 0])], colors.TEXT, 2)
        overlay.triangles(foot + np.array([[0, 1.2, 0], [0, 0.8, 0], [0.5, 1.0, -0.3]]), color, 1)
    if not plans.waypoints:
        return
    stops = np.array([each.position[::2] for each in plans.waypoints])
    if len(stops) > 1:
        dashes = _draped(stage, np.vstack([stops, stops[:1]]) if plans.loop else stops, _DASH)
        overlay.lines(dashes[: len(dashes) // 2 * 2], color, 1.5, 0.8)
    for at in np.unique(stops, axis=0, return_index=True)[1].tolist():
        overlay.path(extent.on_ground(stage, stops[at] + 0.15 * _CIRCLE[::2]), color, 2)
        if timed and len(stops) <= 4 * _CROWD:
            overlay.label(extent.on_ground(stage, stops[at])[0], f"{plans.waypoints[at].time:g} s", offset=(8, 10))


def _ghosts(overlay: Overlay, stage: Stage, remembered: Recall, lens: Lens) -> None:
    rows = remembered.ghosts
    rings = np.column_stack([_CIRCLE[:, 0] / 2, 0 * _TURNS, _CIRCLE[:, 1] / 2])
    # The freshest, where there are too many to read.
    for at in np.argsort(remembered.ages, kind="stable")[: 4 * _CROWD].tolist():
        row, age = rows[at, None], float(remembered.ages[at])
        form, alpha = stage.catalogue.bank.forms[int(row[0, t.FORM])], float(vividness(remembered.ages[at]))
        if form is forms.box():
            overlay.lines(extent.placed(row, extent.UNIT_BOX)[0, _EDGES], palette.GHOST, 1.2, alpha)
        for height in {forms.cylinder(): (0, 1), forms.sphere(): (0.5,)}.get(form, ()):
            overlay.path(extent.placed(row, rings + np.array([0, height, 0]))[0], palette.GHOST, 1.2, alpha)
        top = extent.placed(row, np.array([[0.0, 1, 0]]))[0, 0]
        taken = lens.pixels(np.reshape([label.point for label in overlay.labels], (-1, 3)))
        if not (np.abs(taken - lens.pixels(top)) < _LABEL_ROOM).all(axis=1).any():
            name = stage.catalogue.kinds[int(row[0, t.KIND])].name
            overlay.label(top, f"{name[:40]}, {age:.0f} s ago", palette.GHOST)


def _frustum(overlay: Overlay, agent: Agent) -> None:
    # The image is up to a tenth of a second old, but a frustum that trailed the head would look loose.
    camera = agent._camera()
    depth = _FRUSTUM_EDGE / float(np.linalg.norm(camera.frustum(1.0)[0] - camera.eye))
    rim = camera.frustum(min(camera.range, depth))[[0, 1, 2, 3, 0]]
    overlay.fan(camera.eye, rim, palette.SIGHT, 0.1)
    overlay.path(rim, palette.SIGHT, 1.3, 0.9)
    overlay.lines(np.stack(np.broadcast_arrays(camera.eye, rim[:4]), axis=1), palette.SIGHT, 1.1, 0.7)


def _heat_points(overlay: Overlay, stage: Stage, heat: Heat) -> None:
    if heat.grid is None or heat.grid.centroid is None:
        return
    points = extent.on_ground(stage, np.array([heat.grid.centroid, *([heat.target] if heat.target else [])]))
    if heat.repaired:
        overlay.path(points, palette.CENTROID, 1.2, 0.8)
    for color, width in ((colors.BACKGROUND, 15), (palette.CENTROID, 12), (colors.BACKGROUND, 7)):
        overlay.dots(points[0], color, width)
    if heat.target:
        overlay.dots(points[1], colors.BACKGROUND, 12 if heat.repaired else 7)
        overlay.dots(points[1], palette.TARGET, 9 if heat.repaired else 7)
