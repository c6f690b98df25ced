"""Fitting a grasp to a hand and an object, which fixes the wrist's goal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from graph_core.behaviour.grasps.comfort import discomfort
from graph_core.behaviour.grasps.hand import hand_of
from graph_core.behaviour.grasps.seating import seats, symmetries
from graph_core.behaviour.grasps.solids import Solid
from graph_core.behaviour.grasps.taxonomies import choose_grasp, grasp_named, grasp_names
from graph_core.behaviour.grasps.wrists import Stand, degrees_of, shoulder_of
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.asset import Asset

if TYPE_CHECKING:
    from graph_core.api.character import Character

LEAD_IN = 0.08  # metres of the approach that are kept clear
_CLEAR = 0.003  # metres between the hand and what it should not touch
_COLLIDING = 2000.0  # what a metre inside that costs
_SHORTLIST = 160  # how many of the best grasps are tried against obstacles at a time


@dataclass(frozen=True, eq=False)
class Fit:
    """One hand's hold on one solid, in world space. Rotations are of the hand frame."""

    side: str
    grasp: str
    solid: Solid
    wrist: Floats
    rotation: Floats
    approach: Floats  # (3,) the way that the open hand travels at the last

    @property
    def variables(self) -> dict[str, Any]:
        """Those of the grab stage. They hold for as long as the solid is carried."""
        back = quaternions.inverse(self.rotation)
        values = {
            "grasp": grasp_names().index(self.grasp),
            "held_shape": self.solid.kind,
            "held_size": self.solid.size.tolist(),
            "held_position": quaternions.rotate(back, self.solid.centre - self.wrist).tolist(),
            "held_rotation": degrees_of(quaternions.multiply(back, self.solid.rotation)),
        }
        return {f"{self.side}_{name}": value for name, value in values.items()}

    def carried(self, solid: Solid) -> tuple[Floats, Floats]:
        """The wrist and its rotation, once the solid has been moved there."""
        return _carried(self.solid, solid, self.wrist, self.rotation)


@dataclass(frozen=True, eq=False)
class Candidates:
    """N ways for a hand to hold a solid, in the space that the solid is in."""

    side: str
    grasp: str
    solid: Solid
    wrists: Floats  # (N, 3)
    rotations: Floats  # (N, 4)
    approaches: Floats  # (N, 3)
    costs: Floats  # (N,) 0 for a firm, square grip, and 1.5 more for each finger that finds nothing
    open: Floats  # (N, K, 3) centres of spheres that stand for the hand, in the hand frame
    closed: Floats
    radii: Floats  # (K,)

    def fit(self, index: int) -> Fit:
        return Fit(self.side, self.grasp, self.solid, self.wrists[index], self.rotations[index], self.approaches[index])


def candidate_grasps(
    asset: Asset, side: str, solid: Solid, grasp: str | None = None, approach: ArrayLike | None = None
) -> Candidates:
    """A fingertip comes exactly along `approach`. Other grasps cost the more, the further they come from it."""
    name = grasp or choose_grasp(solid)
    hand, kind = hand_of(asset, side), grasp_named(name)
    wanted = None if approach is None else unit(np.asarray(approach, float))
    turns, way = symmetries(solid.kind, solid.size), None
    if wanted is not None and wanted.any() and kind.hold == "fingertip":
        way = tuple(quaternions.rotate(quaternions.inverse(solid.rotation), wanted).round(6))
        turns = quaternions.IDENTITY[None]
    found = seats(hand, kind, solid.kind, tuple(solid.size), way)
    alike = quaternions.multiply(solid.rotation, turns)[:, None]
    rotations = quaternions.multiply(alike, quaternions.inverse(found.rotations))
    wrists = (solid.centre - quaternions.rotate(rotations, found.centres)).reshape(-1, 3)
    approaches = quaternions.rotate(rotations, found.approaches).reshape(-1, 3)
    costs, opened, closed = (np.concatenate([each] * len(turns)) for each in (found.costs, found.open, found.closed))
    if wanted is not None:
        costs = costs + 40 * (1 - approaches @ wanted)
    return Candidates(
        side, name, solid, wrists, rotations.reshape(-1, 4), approaches, costs, opened, closed, found.radii
    )


def fit_grasp(
    character: "Character",
    side: str,
    solid: Solid,
    grasp: str | None = None,
    *,
    later: Sequence[Solid] = (),
    approach: ArrayLike | None = None,
    support: float | None = None,
    obstacles: Sequence[Solid] = (),
    opposite: Fit | None = None,
    stand: Stand | None = None,
) -> Fit:
    """The firmest grasp that is easy on the wrist, both now and wherever the solid will `later` be.

    The hand keeps above the height `support`, out of `obstacles`, and across from the other hand's `opposite` grasp.
    """
    asset = character._simulation.program.character
    found = candidate_grasps(asset, side, solid, grasp, approach)
    shoulder, heading = shoulder_of(character, side, stand)
    poses = [_carried(solid, each, found.wrists, found.rotations) for each in (solid, *later)]
    costs = found.costs + np.max([discomfort(asset, side, shoulder, heading, *pose) for pose in poses], axis=0)
    if opposite is not None:
        costs += 12 * (1 + found.approaches @ opposite.approach)

    best, least, ranked = 0, np.inf, np.argsort(costs, kind="stable")
    for start in range(0, len(ranked), _SHORTLIST):
        rows = ranked[start : start + _SHORTLIST]
        if costs[rows[0]] >= least:
            break
        depths = np.zeros(len(rows))
        for number, (wrists, rotations) in enumerate(poses):
            points, radii = _swept(found, rows, wrists[rows], rotations[rows])
            gaps = [each.distances(points) for each in obstacles]
            if support is not None and number == 0:
                gaps.append(points[..., 1] - support)
            for gap in gaps:
                depths = np.maximum(depths, (radii + _CLEAR - gap).max(axis=1))
        totals = costs[rows] + _COLLIDING * depths
        if totals.min() < least:
            best, least = int(rows[totals.argmin()]), totals.min()
    return found.fit(best)


def _carried(start: Solid, end: Solid, wrists: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    turn = quaternions.multiply(end.rotation, quaternions.inverse(start.rotation))
    return end.centre + quaternions.rotate(turn, wrists - start.centre), quaternions.multiply(turn, rotations)


def _swept(found: Candidates, rows: np.ndarray, wrists: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """Spheres of the closed hand, the open one, the open one on its way in, and the forearm; and their radii."""
    back = LEAD_IN * quaternions.rotate(quaternions.inverse(found.rotations[rows]), found.approaches[rows])
    forearm = np.tile([0, 0, -3 * found.radii[-1]], (len(rows), 1, 1))
    points = np.hstack([found.closed[rows], found.open[rows], found.open[rows] - back[:, None], forearm])
    radii = np.concatenate([*[found.radii] * 3, found.radii[-1:]])
    return wrists[:, None] + points @ quaternions.matrices(rotations).swapaxes(1, 2), radii
