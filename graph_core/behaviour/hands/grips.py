"""Choosing, of all the ways to take hold of something, the one that suits the place and what is to be done with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from graph_core.behaviour import grasps
from graph_core.behaviour.activity import Shared
from graph_core.behaviour.actor import Actor
from graph_core.behaviour.hands.build import OUTWARD, Build, stand_of
from graph_core.behaviour.hands.clasps import candidate_clasps, is_bulky
from graph_core.behaviour.hands.frames import HERE, UP, Frame, stacked
from graph_core.behaviour.hands.items import Item, Site
from graph_core.behaviour.hands.supports import underside
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit

LEAD_IN = 0.45  # hand lengths over which an open hand comes straight in, and backs straight off

_CLEAR = 0.004  # metres between the hand and what it should not touch
_COLLIDING = 1000.0  # what a metre inside that costs
_BATCH = 120  # grasps that are tried against the obstacles at a time
_MOST_BATCHES = 8
_OPPOSITE = 12.0  # what it costs two hands not to face each other
_UNDERHAND = 4.0  # and one to come with its palm up
_TOO_DEEP = 0.008  # metres
_FALLBACKS = ("schlesinger:palmar", "schlesinger:spherical", "schlesinger:cylindrical")
_STOOPED = 0.7  # arm lengths, at most, from a wrist up to its shoulder
_FOREARM = np.array([[0, 0, -0.25], [0, 0, -0.5], [0, 0, -0.75]])  # hand lengths, in the hand frame
_FOREARM_RADIUS = 0.16


@dataclass(frozen=True, eq=False)
class Grip(Shared):
    """How one hand holds or touches one object."""

    site: Site
    grasp: str
    wrist: Frame  # the hand frame, in the object's
    lead_in: Floats  # (3,) the open hand's last stretch, in the hand frame
    open: Floats  # (n, 4) balls that stand for the hand, as x, y, z and radius in the hand frame
    closed: Floats  # with the start of the forearm
    variables: dict[str, Any]


class Task(NamedTuple):
    """What one hand is to take hold of, and for what."""

    side: str
    item: Item
    site: Site
    grasp: str | None = None  # None leaves it to the site, and else to its shape
    # Where the object will be while the hand stays on it, and where it would be if the fingers didn't slip.
    later: Sequence[tuple[Frame, Frame]] = ()
    other: Grip | None = None  # the other hand's, on the same object
    paired: bool = False  # whether two hands come in from either side


def choose_grip(actor: Actor, task: Task) -> Grip:
    """A type that nobody has asked for gives way to another, if it would put the hand in the table."""
    side, site, asset = task.side, task.site, actor.asset
    solid, named = grasps.Solid(site.shape, site.size, *site.middle), task.grasp or site.grasp
    types: list[str | None] = [named or grasps.choose_grasp(solid, site.handle)]
    if task.paired and named != grasps.PRESS:
        types = [None] if is_bulky(asset, side, solid) else [*types, None]
    types += [] if named or task.paired else [each for each in _FALLBACKS if each not in types]
    judge, verdicts = _Judge(actor, task), []
    for each in types:
        if each is None:
            found = candidate_clasps(asset, side, solid, task.item.frame.inverse().direction(UP))
        else:
            found = grasps.candidate_grasps(asset, side, solid, each, site.approach)
        verdicts.append(judge.best(found))
        if verdicts[-1].depth < _TOO_DEEP:
            return verdicts[-1].grip
    return min(verdicts, key=lambda verdict: verdict.cost).grip


class _Verdict(NamedTuple):
    grip: Grip
    cost: float
    depth: float  # metres by which it is too near to something


class _Judge:
    def __init__(self, actor: Actor, task: Task) -> None:
        self._actor, self._task, self._size = actor, task, grasps.hand_of(actor.asset, task.side).size
        item, site, build = task.item, task.site, Build.of(actor)
        self._places = stacked([item.frame, *(gripped for _, gripped in task.later)])
        self._returns = [HERE, *(item.frame.carrying(frame.inverse()) for frame, _ in task.later)]
        around = actor.handling.obstacles(item.middle, 2 * build.arm + float(np.linalg.norm(item.size)))
        own = np.isin(around.names, item.family)
        # Its other parts go where it goes. Something else that the site is inside is taken to be hollow.
        inside = around.distances(item.frame.point(site.middle.position)) < 0
        self._parts = around.only(own & (~inside | (task.grasp == grasps.PRESS)))
        self._fixed = around.only(~own & ~inside).joined(build.trunk(stand_of(actor)))
        self._floor = float(actor.handling.heights(item.middle[None, ::2])[0])
        if item.movable and not (task.later or item.sites) and task.grasp != grasps.PRESS:
            # It may be put down in the middle of a table, so no finger goes under it, even where it overhangs now.
            self._floor = float(underside(item)[1])

    def best(self, found: grasps.Candidates) -> _Verdict:
        places, size = self._places, self._size
        wrists = Frame(places.position[:, None], places.rotation[:, None]).carrying(
            Frame(found.wrists, found.rotations)
        )
        costs = found.costs + self._awkwardness(found, wrists)
        leads = LEAD_IN * size * quaternions.rotate(quaternions.inverse(found.rotations), found.approaches)
        radii = np.concatenate(
            [*[found.radii] * 3, found.passing_radii, np.full(len(_FOREARM), _FOREARM_RADIUS * size)]
        )
        best, least, depth, ranked = 0, np.inf, 0.0, np.argsort(costs, kind="stable")
        for start in range(0, min(len(ranked), _BATCH * _MOST_BATCHES), _BATCH):
            rows = ranked[start : start + _BATCH]
            if costs[rows[0]] >= least:
                break
            forearm = np.broadcast_to(_FOREARM * size, (len(rows), *_FOREARM.shape))
            opened, closed = found.open[rows], found.closed[rows]
            balls = np.hstack([closed, opened, opened - leads[rows, None], found.passing[rows], forearm])
            depths = self._depths(Frame(wrists.position[:, rows], wrists.rotation[:, rows]).points(balls), radii)
            totals = costs[rows] + _COLLIDING * depths
            if totals.min() < least:
                best, least, depth = int(rows[totals.argmin()]), totals.min(), depths[totals.argmin()]
        opened, closed = (np.column_stack([each[best], found.radii]) for each in (found.open, found.closed))
        closed = np.vstack([closed, np.column_stack([_FOREARM * size, radii[-len(_FOREARM) :]])])
        wrist, variables = Frame(found.wrists[best], found.rotations[best]), found.fit(best).variables
        return _Verdict(Grip(self._task.site, found.grasp, wrist, leads[best], opened, closed, variables), least, depth)

    def _awkwardness(self, found: grasps.Candidates, wrists: Frame) -> Floats:
        """(n,) for (places, n) wrists."""
        actor, task, build, stand = self._actor, self._task, Build.of(self._actor), stand_of(self._actor)
        strains = []
        for position, rotation in zip(*wrists, strict=True):
            # A body bends down to what is low.
            shoulder = stand.point(build.shoulder(task.side))
            shoulder[1] = min(shoulder[1], position[:, 1].mean() + _STOOPED * build.arm)
            strains.append(grasps.discomfort(actor.asset, task.side, shoulder, actor.body.heading, position, rotation))
        costs = (np.max(strains, axis=0) + np.mean(strains, axis=0)) / 2
        if task.other is None:
            costs += _UNDERHAND * np.maximum(-wrists.direction(UP)[0, :, 1], 0)
        elif task.grasp != grasps.PRESS:
            costs += _OPPOSITE * (1 + found.approaches @ task.other.wrist.direction(unit(task.other.lead_in)))
        if task.paired and task.grasp != grasps.PRESS:
            inward = task.item.frame.inverse().direction(stand.direction((-OUTWARD[task.side], 0, 0)))
            costs += _OPPOSITE * (1 - found.approaches @ inward)
        return costs

    def _depths(self, points: Floats, radii: Floats) -> Floats:
        """(n,) how far in the deepest of each hand's (places, n, balls, 3) points is."""
        depths = (radii + self._floor - points[..., 1]).max(axis=(0, 2), initial=0.0)
        for placed, back in zip(points, self._returns, strict=True):
            for each, obstacles in ((placed, self._fixed), (back.points(placed), self._parts)):
                distances = obstacles.around(each, float(radii.max())).distances(each)
                depths = np.maximum(depths, (radii[:, None] + _CLEAR - distances).max(axis=(1, 2), initial=0.0))
        return depths
