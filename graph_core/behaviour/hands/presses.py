"""Where a fingertip goes."""

import numpy as np

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.build import Build, stand_of
from graph_core.behaviour.hands.frames import UP, Frame
from graph_core.behaviour.hands.items import Item, Site
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.motion.arrays import Floats, unit

_SPOT = 0.02  # metres across, of the place on something large that a finger touches


def spot_to_press(actor: Actor, side: str, item: Item, site: Site) -> Site:
    """Along a button's axis, to a site, or else to the nearest easy part of the surface."""
    if item.joint and item.joint.pressed and site.approach is None:
        return site._replace(approach=item.joint.axis)
    if site.approach is not None or site.size.max() < 3 * _SPOT:
        return site
    build, stand = Build.of(actor), stand_of(actor)
    easy = stand.point(build.shoulder(side) * (1, 0.85, 1) + (0, 0, 0.6 * build.arm))
    outline = Obstacles.one("", site.shape, item.frame.carrying(site.middle), site.size)
    if outline.distances(easy)[0] < _SPOT:
        easy = stand.point(build.shoulder(side))
    # It keeps a little in from the edges, where a finger would slip off.
    core = outline._replace(halves=np.maximum(outline.halves - _SPOT, outline.halves / 2))
    point = easy - _normal(core, easy) * core.distances(easy)[0]
    for _ in range(3):
        normal = _normal(outline, point + 1e-3 * (unit(easy - point) + 0.5 * UP))
        point = point - normal * outline.distances(point)[0]
    middle = item.frame.seeing(Frame(point - normal * _SPOT / 2))
    return Site("sphere", np.full(3, _SPOT), middle, approach=item.frame.inverse().direction(-normal))


def _normal(solid: Obstacles, point: Floats) -> Floats:
    steps = 1e-5 * np.eye(3)
    return unit(solid.distances(point + steps)[:, 0] - solid.distances(point - steps)[:, 0])
