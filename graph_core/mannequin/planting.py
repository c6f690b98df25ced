"""Holds feet and hands on the ground by two-bone IK, and hands them smoothly back to their keys."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from graph_core.mannequin.anatomy import X, Y
from graph_core.mannequin.curves import settle
from graph_core.mannequin.skeleton import FINGERS, INDEX, PARENTS, PLACES, SIDES
from graph_core.motion.arrays import Flags, Floats, unit
from graph_core.motion.quaternions import IDENTITY, about_y, from_vectors, inverse, multiply, rotate, slerp, to_vectors

# A knee or elbow straighter than this would snap, as its angle then changes without bound with its reach.
_LEAST_BEND = np.radians(4)
_DIP_SECONDS = 0.05
_CUSHION = 0.02  # metres over which a knee or elbow slows as it meets the ground
# The share of its keyed speed that a limb sheds before it lands. Shedding all of it takes a whip of the knee.
_SOFT_LANDING = 0.3


class Limb(NamedTuple):
    upper: str
    lower: str
    end: str
    digits: tuple[str, ...]  # these stay flat while the heel is up
    hinge: Floats  # the axis that `lower` flexes about
    outward: float  # 1 on the left, -1 on the right
    flat: Floats  # the rotation that lays `end` on the ground, pointing ahead
    height: float  # of `end` when flat
    heel: Floats  # the two pivots of a roll, from `end` when flat
    ball: Floats
    girth: float  # the height of a knee or elbow that rests on the ground

    @property
    def bones(self) -> tuple[Floats, Floats]:
        return PLACES[self.lower] - PLACES[self.upper], PLACES[self.end] - PLACES[self.lower]


def _limbs(side: str, outward: float) -> tuple[Limb, Limb]:
    foot, toes, hand = f"{side}_foot", f"{side}_toes", f"{side}_hand"
    ankle = PLACES[foot]
    leg = (f"{side}_upper_leg", f"{side}_lower_leg", foot, (toes,))
    arm = (f"{side}_upper_arm", f"{side}_lower_arm", hand, tuple(f"{side}_{finger}_1" for finger in FINGERS))
    return (
        Limb(*leg, X, outward, IDENTITY, ankle[1], np.array([0, -ankle[1], -0.045]), PLACES[toes] - ankle, 0.062),
        Limb(
            *arm,
            -outward * Y,
            outward,
            about_y(-outward * np.pi / 2),
            0.024,
            -0.024 * Y,
            np.array([0, 0, 0.093]),
            0.046,
        ),
    )


LIMBS = {limb.end: limb for side, outward in zip(SIDES, (1, -1), strict=True) for limb in _limbs(side, outward)}


class Hold(NamedTuple):
    """Where a limb's end is wanted in each frame, in model space."""

    planted: Flags  # (F,)
    spot: Floats  # (F, 3) on the ground, under the end when it is flat
    heading: Floats  # (F,) radians
    roll: Floats  # (F,) radians
    loose: Floats  # (F,) 1 where the end keeps its keyed angle, and 0 where it is laid on the ground


def plant(hips: Floats, rotations: Floats, holds: Mapping[str, Hold], frame_time: float, release: float) -> None:
    """Change (F, 3) hips positions and (F, J, 4) local rotations so that each limb keeps its holds."""
    goals = {name: _goal(LIMBS[name], hold) for name, hold in holds.items()}
    roots = {name: _placed(LIMBS[name].upper, rotations) for name in holds}
    excess = np.zeros(len(hips))
    for name, hold in holds.items():
        too_high = _out_of_reach(LIMBS[name], goals[name][0] - hips - roots[name][0])
        excess = np.maximum(excess, too_high * hold.planted)
    hips[:, 1] -= _envelope(excess, round(_DIP_SECONDS / frame_time))

    for name, hold in holds.items():
        limb, (root, parent), (goal, *turns) = LIMBS[name], roots[name], goals[name]
        joints = [INDEX[joint] for joint in (limb.upper, limb.lower, limb.end, *limb.digits)]
        keyed = rotations[:, joints]
        solved = _solve(limb, keyed, parent, goal - hips - root, (hips + root)[:, 1], *turns)
        solved[:, 2:] = slerp(solved[:, 2:], keyed[:, 2:], hold.loose[:, None, None])
        change = _carried_over(to_vectors(multiply(solved, inverse(keyed))), hold.planted, release / frame_time)
        # Carrying on from a fast push-off could otherwise take a knee past straight.
        past_straight = np.minimum(_bend(limb, keyed) + change[:, 1] @ limb.hinge, 0)
        change[:, 1] -= past_straight[:, None] * limb.hinge
        rotations[:, joints] = multiply(from_vectors(change), keyed)


def _placed(joint: str, rotations: Floats) -> tuple[Floats, Floats]:
    """A joint's place from the hips, and its parent's rotation, in model space."""
    parent = PARENTS[joint]
    if parent is None:
        return np.zeros(3), IDENTITY
    place, turn = _placed(parent, rotations)
    turn = multiply(turn, rotations[:, INDEX[parent]])
    return place + rotate(turn, PLACES[joint] - PLACES[parent]), turn


def _goal(limb: Limb, hold: Hold) -> tuple[Floats, Floats, Floats]:
    """The end's place and rotation, and the digits' rotation, in model space."""
    facing = about_y(hold.heading)
    rolled = multiply(facing, from_vectors(-hold.roll[:, None] * X))
    on_heel = hold.roll[:, None] > 0
    pivot = np.where(on_heel, limb.heel, limb.ball)
    place = hold.spot + limb.height * Y + rotate(facing, pivot) - rotate(rolled, pivot)
    return place, multiply(rolled, limb.flat), multiply(np.where(on_heel, rolled, facing), limb.flat)


def _out_of_reach(limb: Limb, reach: Floats) -> Floats:
    """How far the limb's root would have to drop, in metres, for the end to get there."""
    a, b = np.linalg.norm(limb.bones, axis=1)
    longest = a * a + b * b + 2 * a * b * np.cos(_LEAST_BEND)
    return -reach[:, 1] - np.sqrt(np.maximum(longest - reach[:, 0] ** 2 - reach[:, 2] ** 2, 0))


def _envelope(values: Floats, radius: int) -> Floats:
    """A smooth curve that is nowhere under `values`."""
    peaks = sliding_window_view(np.pad(values, 2 * radius, mode="edge"), 2 * radius + 1).max(axis=1)
    window = np.hanning(2 * radius + 3)[1:-1]
    return np.convolve(peaks, window / window.sum(), mode="valid")


def _bend(limb: Limb, rotations: Floats) -> Floats:
    """(F,) radians at the knee or elbow, from the (F, N, 4) local rotations of the limb's joints."""
    return 2 * np.arctan2(rotations[:, 1, :3] @ limb.hinge, rotations[:, 1, 3])


def _solve(
    limb: Limb, keyed: Floats, parent: Floats, reach: Floats, height: Floats, end: Floats, digits: Floats
) -> Floats:
    """Local rotations that reach the goal, with the knee or elbow pointing as nearly as it can the way it was keyed.

    `reach` is the goal from the limb's root, which is `height` above the ground.
    """
    upper_bone, lower_bone = limb.bones
    a, b = np.linalg.norm(limb.bones, axis=1)
    bend = np.arccos(np.clip((np.sum(reach**2, axis=1) - a * a - b * b) / (2 * a * b), -1, 1))
    lower = multiply(from_vectors((bend - _bend(limb, keyed))[:, None] * limb.hinge), keyed[:, 1])
    have = rotate(keyed[:, 0], upper_bone + rotate(lower, lower_bone))
    want = rotate(inverse(parent), reach)
    lengths = np.linalg.norm(have, axis=1) * np.linalg.norm(want, axis=1)
    swing = np.column_stack([np.cross(have, want), lengths + np.sum(have * want, axis=1)])
    upper = multiply(swing / np.linalg.norm(swing, axis=1, keepdims=True), keyed[:, 0])
    swivel = _clearing(limb, rotate(multiply(parent, upper), upper_bone), reach, height)
    upper = multiply(from_vectors(swivel[:, None] * unit(want)), upper)
    tip = multiply(inverse(multiply(parent, multiply(upper, lower))), end)
    return np.stack([upper, lower, tip, *[multiply(inverse(end), digits)] * len(limb.digits)], axis=1)


def _clearing(limb: Limb, middle: Floats, reach: Floats, height: Floats) -> Floats:
    """(F,) radians about `reach` that swing a knee or elbow, at `middle` from the limb's root, out of the ground."""
    axis = unit(reach)
    centre = axis * np.sum(middle * axis, axis=1, keepdims=True)
    spoke, down = middle - centre, axis * axis[:, 1:2] - Y
    # As it swings round, the joint hangs `deepest` times the cosine of `angle` under the centre of its circle.
    deepest = np.maximum(np.linalg.norm(spoke, axis=1) * np.linalg.norm(down, axis=1), 1e-9)
    angle = np.arctan2(np.sum(np.cross(down, spoke) * axis, axis=1), np.sum(down * spoke, axis=1))
    sunk = limb.girth - height - middle[:, 1]
    lift = np.where(sunk > _CUSHION, sunk, np.maximum(sunk + _CUSHION, 0) ** 2 / (4 * _CUSHION))
    cleared = np.copysign(np.arccos(np.clip(np.cos(angle) - lift / deepest, -1, 1)), angle)
    return np.where(lift > 0, cleared - angle, 0)


def _carried_over(change: Floats, planted: Flags, release: float) -> Floats:
    """Keep (F, N, 3) changes where planted. In each gap, let them die away over `release` frames from both ends.

    They leave at the rate that they had, so that a foot doesn't jerk off the ground.
    """
    carried = change * planted[:, None, None]
    for held, run in groupby(range(len(planted)), key=planted.__getitem__):
        if held:
            continue
        gap = np.array(list(run))
        span = min(release, len(gap) + 1)
        for edge, inward, share in ((gap[0] - 1, -1, 1), (gap[-1] + 1, 1, _SOFT_LANDING)):
            if 0 <= edge + inward < len(planted):
                slope = share * (change[edge] - change[edge + inward]) * planted[edge + inward]
                progress = np.minimum(np.abs(gap - edge) / span, 1)
                carried[gap] += settle(change[edge], slope * span, progress[:, None, None])
    return carried
