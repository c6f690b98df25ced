"""Grasp sites and joints, drawn on the selected objects and on what hangs on them."""

import numpy as np

from graph_core.motion.arrays import Floats, unit
from graph_core.world.scene.entries import GraspSite, JointKind
from graph_core.world.scene.fittings import Articulation
from graph_core.world.sight import things as t
from viewport import colors
from viewport.lens import Lens
from viewport.overlay import Overlay
from viewport.scene import palette
from viewport.scene.view import SceneView

_MOST = 24  # objects, and sites or states on each; more would be a scribble
_ARROW, _BARB, _LEAST_RADIUS = 44, 8, 26  # pixels
_LABEL_ROOM = (70, 16)  # pixels across and down


def fittings(scene: SceneView, lens: Lens) -> Overlay:
    overlay, stage = Overlay(), scene.world._stage
    rows = [stage.row(name) for name in scene.outlined if name in stage.setup.objects]
    fitted = [(row, stage.catalogue.kinds[int(row[t.KIND])].fittings) for row in rows]
    for row, found in [each for each in fitted if each[1].joint or each[1].grasps][:_MOST]:
        frame, pixel = t.frame(row), lens.pixel_size(row[t.POSITION])
        for site in found.grasps[:_MOST]:
            _site(overlay, lens, site, frame, pixel)
        if found.joint:
            _joint(overlay, lens, found.joint, row, pixel)
    return overlay


def _site(overlay: Overlay, lens: Lens, site: GraspSite, frame: Floats, pixel: float) -> None:
    centre = frame[:3] @ [*site.position, 1]
    if site.axis:
        half = frame[:3, :3] @ unit(np.array(site.axis)) * _ARROW / 2 * pixel
        overlay.lines([[centre - half, centre + half]], palette.GRASP, 1.2, 0.8)
    if site.approach:
        way = frame[:3, :3] @ unit(np.array(site.approach))
        tip, side = centre - way * _BARB * pixel, unit(np.cross(way, lens.axes[2])) * _BARB / 2 * pixel
        back = tip - way * _BARB * pixel
        overlay.lines([[centre - way * _ARROW * pixel, tip], [back + side, tip], [back - side, tip]], palette.GRASP, 2)
    overlay.dots(centre, colors.BACKGROUND, 11)
    overlay.dots(centre, palette.GRASP, 8)
    _label(overlay, lens, centre, site.name or (site.type or "").partition(":")[2], palette.GRASP)


def _joint(overlay: Overlay, lens: Lens, joint: Articulation, row: Floats, pixel: float) -> None:
    """The way that a point of the object goes from limit to limit, with its states, and a hinge's axis."""
    value, axis, point = float(row[t.VALUE]), np.array(joint.axis), row[t.SIZE] * [0, 0.5, 0]
    rest = t.frame(row) @ joint.motion(-value)
    reach = float(np.abs(axis) @ row[t.SIZE]) / 2 + _LEAST_RADIUS * pixel
    if joint.type is JointKind.HINGED:
        hub = joint.pivot + axis * ((point - joint.pivot) @ axis)
        arm = point - hub
        if np.linalg.norm(arm) < _LEAST_RADIUS * pixel:
            outward = unit(arm if np.linalg.norm(arm) > 1e-6 else np.cross(axis, np.eye(3)[np.abs(axis).argmin()]))
            point = hub + outward * (np.abs(outward) @ row[t.SIZE] / 2 + _LEAST_RADIUS / 2 * pixel)
    else:
        hub = point

    def at(local: Floats, turned: float) -> Floats:
        return (rest @ joint.motion(turned))[:3] @ [*local, 1]

    overlay.lines([[at(hub - axis * reach, value), at(hub + axis * reach, value)]], palette.JOINT, 1.2, 0.8)
    most = min(joint.max, joint.min + 360) if joint.type is JointKind.HINGED else joint.max
    overlay.path([at(point, each) for each in np.linspace(joint.min, most, 49)], palette.JOINT, 2.5)
    overlay.lines([[at(hub, value), at(point, value)]], palette.JOINT, 1.5)
    overlay.dots(at(point, value), colors.TEXT, 8)
    # The present state comes first, so that it keeps its label where two are close.
    for name, each in sorted(joint.states.items(), key=lambda state: abs(state[1] - value))[:_MOST]:
        overlay.dots(at(point, each), palette.JOINT, 6)
        _label(overlay, lens, at(point, each), name, palette.JOINT)


def _label(overlay: Overlay, lens: Lens, point: Floats, text: str, color: str) -> None:
    taken = lens.pixels(np.reshape([label.point for label in overlay.labels], (-1, 3)))
    if text and not (np.abs(taken - lens.pixels(point)) < _LABEL_ROOM).all(axis=1).any():
        overlay.label(point, text[:40], color)
