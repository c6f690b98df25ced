"""Choosing, of all the ways to take hold of something, the one that suits the place and what is to be done with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from graph_core.behaviour import grasps
from graph_core.behaviour.activity import Shared
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.build import Build, stand_of
from graph_core.behaviour.hands.frames import HERE, UP, Frame, stacked
from graph_core.behaviour.hands.items import Item, Site
from graph_core.behaviour.hands.obstacles import Obstacles
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit

LEAD_IN = 0.45  # hand lengths over which an open hand comes straight in, and backs straight off

_CLEAR = 0.004  # metres between the hand and what it should not touch
_COLLIDING = 1000.0  # what a metre inside that costs
_BATCH = 120  # grasps that are tried against the obstacles at a time
_MOST_BATCHES = 8
_OPPOSITE = 12.0  # what it costs two hands not to face each other
_UNDERHAND = 4.0  # and one to come with its palm up
_SPOT = 0.02  # metres across, of the place on something large that a finger touches
_FOREARM = np.array([[0, 0, -0.25], [0, 0, -0.55]])  # hand lengths, in the hand frame
_FOREARM_RADIUS = 0.16


@dataclass(frozen=True, eq=False)
class Grip(Shared):
    """How one hand holds or touches one object."""

    site: Site
    grasp: str
    wrist: Frame  # the hand frame, in the object's
    lead_in: Floats  # (3,) the open hand's last stretch, in the hand frame
    open: Floats  # (n, 4) balls that stand for the hand, as x, y, z and radius in the hand frame
    closed: Floats
    variables: dict[str, Any]

    @property
    def presses(self) -> bool:
        return self.grasp == grasps.PRESS


def choose_grip(
    actor: Actor,
    side: str,
    item: Item,
    site: Site,
    grasp: str | None,
    later: Sequence[tuple[Frame, Frame]] = (),
    other: Grip | None = None,
) -> Grip:
    """`other` is the other hand's grip on it.

    `later` has where it will be while the hand stays on it, and where it would be if the fingers didn't slip.
    """
    solid = grasps.Solid(site.shape, site.size, *site.middle)
    grasp = grasp or site.grasp or grasps.choose_grasp(solid, site.handle)
    found = grasps.candidate_grasps(actor.asset, side, solid, grasp, site.approach)
    size, build, stand = grasps.hand_of(actor.asset, side).size, Build.of(actor), stand_of(actor)
    places = stacked([item.frame, *(gripped for _, gripped in later)])
    wrists = Frame(places.position[:, None], places.rotation[:, None]).carrying(Frame(found.wrists, found.rotations))
    shoulder = _shoulder(actor, side, wrists.position.mean(axis=1))
    strains = [
        grasps.discomfort(actor.asset, side, origin, actor.body.heading, position, rotation)
        for origin, position, rotation in zip(shoulder, *wrists, strict=True)
    ]
    costs = found.costs + (np.max(strains, axis=0) + np.mean(strains, axis=0)) / 2
    if other is None:
        costs += _UNDERHAND * np.maximum(-wrists.direction(UP)[0, :, 1], 0)
    elif grasp != grasps.PRESS:
        costs += _OPPOSITE * (1 + found.approaches @ other.wrist.direction(unit(other.lead_in)))

    leads = LEAD_IN * size * quaternions.rotate(quaternions.inverse(found.rotations), found.approaches)
    radii = np.concatenate([*[found.radii] * 3, np.full(len(_FOREARM), _FOREARM_RADIUS * size)])
    around = actor.handling.obstacles(item.middle, 2 * build.arm + float(np.linalg.norm(item.size)))
    own = np.isin(around.names, item.family)
    # Whatever else the object is made of goes where it goes. A solid that holds the site is taken to be hollow.
    hollow = around.distances(item.frame.point(site.middle.position)) < 0
    parts, fixed = around.only(own & ~hollow), around.only(~own & ~hollow).joined(build.trunk(stand))
    if np.any(item.size > 1.5 * site.size.max()) and site.approach is not None:
        parts = around.only(own)
    returns = [HERE, *(item.frame.carrying(frame.inverse()) for frame, _ in later)]
    ground = float(actor.handling.heights(item.middle[None, ::2])[0])

    best, least, ranked = 0, np.inf, np.argsort(costs, kind="stable")
    for start in range(0, min(len(ranked), _BATCH * _MOST_BATCHES), _BATCH):
        rows = ranked[start : start + _BATCH]
        if costs[rows[0]] >= least:
            break
        forearm = np.broadcast_to(_FOREARM * size, (len(rows), *_FOREARM.shape))
        balls = np.hstack([found.closed[rows], found.open[rows], found.open[rows] - leads[rows, None], forearm])
        points = Frame(wrists.position[:, rows], wrists.rotation[:, rows]).points(balls)
        depths = (radii + ground - points[..., 1]).max(axis=(0, 2), initial=0.0)
        for each, back in zip(points, returns, strict=True):
            depths = np.max([depths, _depths(each, radii, fixed), _depths(back.points(each), radii, parts)], axis=0)
        totals = costs[rows] + _COLLIDING * depths
        if totals.min() < least:
            best, least = int(rows[totals.argmin()]), totals.min()
    opened, closed = (np.column_stack([each[best], found.radii]) for each in (found.open, found.closed))
    wrist = Frame(found.wrists[best], found.rotations[best])
    return Grip(site, grasp, wrist, leads[best], opened, closed, found.fit(best).variables)


def spot_to_press(actor: Actor, side: str, item: Item, site: Site) -> Site:
    """Where a fingertip goes: along a button's axis, to a site, or else to the nearest easy part of the surface."""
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


def _shoulder(actor: Actor, side: str, wrists: Floats) -> Floats:
    """(n, 3) where it will be for each of (n, 3) wrists: a body bends down to what is low."""
    build = Build.of(actor)
    shoulders = np.tile(stand_of(actor).point(build.shoulder(side)), (len(wrists), 1))
    shoulders[:, 1] = np.minimum(shoulders[:, 1], wrists[:, 1] + 0.7 * build.arm)
    return shoulders


def _depths(points: Floats, radii: Floats, obstacles: Obstacles) -> Floats:
    """(n,) how far the deepest of each hand's (n, k, 3) balls is in."""
    distances = obstacles.around(points, float(radii.max())).distances(points)
    return (radii[:, None] + _CLEAR - distances).max(axis=(1, 2), initial=0.0)
