"""Hips, legs and sides, found from a skeleton's shape and its motion. Names settle only what the shape can't."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from graph_core.motion.arrays import Floats, unit
from graph_core.motion.clip import Clip
from graph_core.motion.retarget.naming import roles_by_name
from graph_core.motion.retarget.roles import LEG, SIDES, sided
from graph_core.motion.shape import Pair, Shape, Side, mirrored_pairs


class Leg(NamedTuple):
    side: Side
    thigh: int
    ankle: int
    toe: int | None
    knee: int | None  # None in a leg of two joints, whose second is taken for its ankle


@dataclass(frozen=True)
class Anatomy:
    hips: int  # where the legs meet; the first root of a thing with no legs
    legs: tuple[Leg, ...] = ()  # none; or left, right; or those as hind legs, then the fore left and right
    chest: int | None = None  # a joint up the spine
    leg_length: float = 0.0  # metres from the hips to the toe, along the bones

    @property
    def foot_joints(self) -> list[int]:
        """The ankles and toes."""
        return [joint for leg in self.legs for joint in (leg.ankle, leg.toe) if joint is not None]


@lru_cache(maxsize=128)
def find_anatomy(clip: Clip) -> Anatomy:
    shape = Shape(clip)
    return with_roles(_from_shape(shape), shape, roles_by_name(shape))


def with_roles(found: Anatomy, shape: Shape, roles: Mapping[str, int]) -> Anatomy:
    """`found`, unless `roles` give two whole legs that it lacks, as where the feet hang from a root bone."""
    legs = []
    for side in SIDES:
        thigh, knee, ankle, toe = (roles.get(role) for role in sided(side, LEG))
        if thigh is None or knee is None or ankle is None:
            return found
        legs.append(Leg(side, thigh, ankle, toe, knee))
    forks = set(shape.skeleton.lineage(legs[0].thigh)) & set(shape.skeleton.lineage(legs[1].thigh))
    if not forks or {leg.ankle for leg in legs} <= {leg.ankle for leg in found.legs}:
        return found
    hips = max(forks)
    chain = [hips, *(roles[role] for role in sided("left", LEG) if role in roles)]
    length = sum(shape.distance(*bone) for bone in pairwise(chain))
    return Anatomy(hips, tuple(legs), roles.get("neck", roles.get("head")), length) if length > 0 else found


def _from_shape(shape: Shape) -> Anatomy:
    pairs = mirrored_pairs(shape)
    hind = _leg_pair(shape, pairs)
    if hind is None:
        return Anatomy(hips=0)
    others = [pair for pair in pairs if pair.fork != hind.fork]
    # A pair that forks under the legs, at a root bone, is their IK controls.
    others = [pair for pair in others if not _is_underfoot(shape, pair.fork, hind)]
    fore = next((pair for pair in others if _stand_together(shape, hind, pair)), None)

    across = _across(shape, hind)
    leftward = across * _handedness(shape, hind, fore, across)
    legs = [leg for pair in (hind, fore) if pair for leg in _legs(shape, pair, leftward)]
    return Anatomy(hind.fork, tuple(legs), others[0].fork if others else _up_the_spine(shape, hind), hind.length)


def _is_underfoot(shape: Shape, joint: int, legs: Pair) -> bool:
    if joint not in shape.skeleton.lineage(legs.fork):
        return False
    hips, feet = shape.positions[:, legs.fork], shape.positions[:, [limb[-1] for limb in legs.limbs]].mean(axis=1)
    return bool(np.mean(np.sum((shape.positions[:, joint] - hips) * (feet - hips), axis=-1)) > 0)


def _up_the_spine(shape: Shape, legs: Pair) -> int | None:
    tops = {joint for limb in legs.limbs for joint in shape.skeleton.lineage(limb[0])}
    spine = next((shape.limb(child) for child in shape.children[legs.fork] if child not in tops), [])
    return spine[:2][-1] if spine else None


def _leg_pair(shape: Shape, pairs: list[Pair]) -> Pair | None:
    """The first pair that hangs down, at rest or in the clip. Failing that, a body with arms too is lying down."""
    for pair in pairs:
        if shape.drop(pair, shape.at_rest) > 0.5 or np.median(shape.drop(pair, shape.positions)) > 0.5:
            return pair if pair is pairs[0] or _reaches_lower(shape, pair, pairs[0]) else pairs[0]
    return pairs[0] if len(pairs) > 1 else None


def _reaches_lower(shape: Shape, pair: Pair, other: Pair) -> bool:
    heights = [np.median(shape.positions[:, [limb[-1] for limb in each.limbs], 1]) for each in (pair, other)]
    return bool(heights[0] < heights[1] - 0.2 * pair.length)


def _stand_together(shape: Shape, hind: Pair, fore: Pair) -> bool:
    """Whether the rest pose is on all fours. The clip can't tell, since a person may crawl."""
    heights = [shape.at_rest[[limb[-1] for limb in pair.limbs], 1].mean() for pair in (hind, fore)]
    hanging = all(shape.drop(pair, shape.at_rest) > 0.5 for pair in (hind, fore))
    return bool(hanging and abs(heights[0] - heights[1]) < 0.15 * hind.length)


def _across(shape: Shape, pair: Pair) -> Floats:
    """(F, 3) unit vectors from the top of the second limb to the top of the first."""
    return unit(shape.positions[:, pair.limbs[0][0]] - shape.positions[:, pair.limbs[1][0]])


def _handedness(shape: Shape, hind: Pair, fore: Pair | None, across: Floats) -> float:
    """1 if `across` points to the body's left, else -1."""
    if fore:
        clue = unit(np.cross([0, 1, 0], shape.positions[:, fore.fork] - shape.positions[:, hind.fork]))
    else:
        clue = _hinges(shape, hind.limbs[0]) + _hinges(shape, hind.limbs[1])
    agreement = np.mean(np.sum(clue * across, axis=-1))
    if abs(agreement) < 0.3:
        agreement = np.mean(np.sum(shape.matrices[:, hind.fork, :3, 0] * across, axis=-1))
    return 1.0 if agreement >= 0 else -1.0


def _hinges(shape: Shape, limb: list[int]) -> Floats:
    """(F, 3) toward the left, whatever the posture: a knee bends backward, and a foot points forward."""
    place = shape.ankle_place(limb)
    top, knee, ankle = (shape.positions[:, limb[index]] for index in (0, max(place - 1, 0), place))
    if place + 1 < len(limb):
        foot = shape.positions[:, limb[place + 1]] - ankle
    else:
        foot = shape.matrices[:, limb[place], :3, :3] @ shape.skeleton.tips.get(limb[place], np.zeros(3))
    shin = unit(ankle - knee)
    return np.cross(unit(knee - top), shin) + 2 * np.cross(unit(foot), shin)


def _legs(shape: Shape, pair: Pair, leftward: Floats) -> list[Leg]:
    limbs = pair.limbs if np.sum(_across(shape, pair) * leftward) >= 0 else pair.limbs[::-1]
    legs = []
    for side, limb in zip(SIDES, limbs, strict=True):
        place = shape.ankle_place(limb)
        ankle, *beyond = limb[place:]
        along = np.cumsum(shape.bones[limb[1 : place + 1]])
        knee = limb[1 + int(np.argmin(np.abs(along[:-1] - along[-1] / 2)))] if place > 1 else None
        legs.append(Leg(side, limb[0], ankle, beyond[0] if beyond else None, knee))
    return legs
