"""Fitting a grasp to a hand and an object, which fixes the wrist's goal."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graph_core.behaviour.grasps.hand import hand_of
from graph_core.behaviour.grasps.seating import seats, symmetries
from graph_core.behaviour.grasps.solids import Solid
from graph_core.behaviour.grasps.taxonomies import choose_grasp, grasp_named, grasp_names
from graph_core.behaviour.grasps.wrists import degrees_of
from graph_core.motion import quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.asset import Asset

_OFF_COURSE = 40.0  # what it costs to come square to the way that is asked for


@dataclass(frozen=True, eq=False)
class Fit:
    """One hand's hold on one solid, in the space that the solid is in. Rotations are of the hand frame."""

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
    passing: Floats  # (N, M, 3) the fingertips, along their arcs from one to the other
    passing_radii: Floats  # (M,)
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
    costs, *balls = (
        np.concatenate([each] * len(turns)) for each in (found.costs, found.open, found.closed, found.passing)
    )
    opened, closed, passing = balls
    if wanted is not None:
        costs = costs + _OFF_COURSE * (1 - approaches @ wanted)
    return Candidates(
        side,
        name,
        solid,
        wrists,
        rotations.reshape(-1, 4),
        approaches,
        costs,
        opened,
        closed,
        passing,
        found.passing_radii,
        found.radii,
    )
