"""Where a character's feet meet the ground, measured in the pose that it stands in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.anatomy import Leg
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.caching import kept_while_used
from graph_core.motion.retarget.rig import Rig

_UP, _FORWARD = np.array([0.0, 1.0, 0.0]), np.array([0.0, 0.0, 1.0])
_HEEL, _TOES = 0.35, 0.45  # behind the ankle and beyond the ball, as shares of the way between those
# Leg lengths.
_SHORTEST_FOOT = 0.04
_HIGHEST_SOLE = 0.2


@dataclass(frozen=True, eq=False)
class Sole:
    """Lengths are metres. A paw, and a foot of one joint, has its heel and its ball in one place."""

    name: str  # left_foot, right_fore_foot and so on
    leg: Leg
    # (3,) each, in the ankle's axes.
    heel: Floats
    ball: Floats
    side: Floats  # the unit vector to its left
    # Over the ground, when the foot is flat on it.
    heel_height: float
    ball_height: float
    ankle_height: float
    span: float  # along the ground from the heel to the ball
    toes: float  # from the ball to the front
    leg_length: float  # from the top of the leg to the ground
    place: Floats  # (3,) of the top of the leg, in the character's frame


@dataclass(frozen=True, eq=False)
class Stance:
    soles: tuple[Sole, ...]
    chest_height: float  # metres


@kept_while_used(recent=16)
def stance_of(rig: Rig, legs: tuple[Leg, ...] | None = None) -> Stance:
    """For the given `legs`, or else those of the rig's anatomy."""
    skeleton, anatomy = rig.skeleton, rig.anatomy
    legs = anatomy.legs if legs is None else legs
    upright = bool(legs) and len(legs) <= 2 and not rig.lack
    pose = rig.body.stance if upright else skeleton.rest
    facing = quaternions.inverse(rig.body.facing) if upright else quaternions.IDENTITY
    matrices = skeleton.matrices(pose)
    places = quaternions.rotate(facing, matrices[:, :3, 3] - matrices[anatomy.hips, :3, 3] * [1, 0, 1])
    turns = quaternions.multiply(facing, skeleton.rotations(pose))
    if upright:
        places[:, 1] += rig.ankle_height - places[[leg.ankle for leg in legs], 1].mean()
    elif legs:
        lowest = min(places[leg.ankle if leg.toe is None else leg.toe, 1] for leg in legs)
        if not 0 <= lowest < _HIGHEST_SOLE * (places[legs[0].thigh, 1] - lowest):
            places[:, 1] -= lowest

    soles = []
    for name, leg in zip(_names(legs), legs, strict=True):
        ankle, back = places[leg.ankle], quaternions.inverse(turns[leg.ankle])
        tip = quaternions.rotate(facing, matrices[leg.ankle, :3, :3] @ skeleton.tips.get(leg.ankle, np.zeros(3)))
        ball = ankle + tip if leg.toe is None else places[leg.toe]
        length = max(float(np.linalg.norm(places[leg.thigh] - ankle) + ankle[1]), 1e-3)
        instep = (ball - ankle) * [1, 0, 1]
        flat = len(legs) <= 2 and np.linalg.norm(instep) > _SHORTEST_FOOT * length
        heel = ankle * [1, 0, 1] - _HEEL * instep if flat else ball
        span = float(np.linalg.norm((ball - heel)[::2]))
        side = np.cross(_UP, unit(instep) if flat else _FORWARD)
        vectors = quaternions.rotate(back, np.array([heel - ankle, ball - ankle, side]))
        toes = max(_TOES / (1 + _HEEL) * span, _SHORTEST_FOOT * length)
        heights = (float(point[1]) for point in (heel, ball, ankle))
        soles.append(Sole(name, leg, *vectors, *heights, span, toes, length, places[leg.thigh]))  # type: ignore[call-arg]
    return Stance(tuple(soles), float(places[anatomy.hips if anatomy.chest is None else anatomy.chest, 1]))


def _names(legs: Sequence[Leg]) -> list[str]:
    """The first of each side is its foot, the second its fore foot, and any more are numbered."""
    places = [[other.side for other in legs[:index]].count(leg.side) for index, leg in enumerate(legs)]
    kinds = ["foot", "fore_foot", *(f"foot_{place + 1}" for place in range(2, len(legs)))]
    return [f"{leg.side}_{kinds[place]}" for leg, place in zip(legs, places, strict=True)]
