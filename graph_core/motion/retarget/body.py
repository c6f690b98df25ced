"""A humanoid measured in its stance: the axes of its joints, its bones and its feet.

A joint's bearing is its rotation in terms that every humanoid shares. It is the identity for a body that faces +Z in a
T-pose with the palms down, whatever the rig's own axes and rest pose.
"""

from typing import NamedTuple

import numpy as np

from graph_core.motion import posing, quaternions
from graph_core.motion.arrays import Floats, unit
from graph_core.motion.retarget.roles import FINGERS, SIDES, Roles, finger_roles
from graph_core.motion.retarget.stance import FORWARD, LEFT, UP, bone_ends, frame
from graph_core.motion.skeleton import Skeleton, Transforms

# A limb that is bent further than this in the stance shows which way its knee or elbow points.
_BENT = np.sin(np.radians(20))
# Leg lengths.
_SHORTEST_FOOT = 0.08
_USUAL_FOOT = 0.15


class Bone(NamedTuple):
    """A part of a limb, which is given the very direction that it has in the clip."""

    below: str  # the role at its end, if any joint plays it
    along: Floats  # (3,) its direction in a T-pose


class Body:
    def __init__(self, skeleton: Skeleton, roles: Roles, stance: Transforms) -> None:
        self.skeleton, self.roles, self.stance = skeleton, roles, stance
        self._matrices = skeleton.matrices(stance)
        self.places = self._matrices[:, :3, 3]  # (J, 3) in the stance
        self.facing = frame(self.place("left_upper_leg") - self.place("right_upper_leg"), UP)
        self.bones: dict[str, Bone] = {}
        self.bearings = np.tile(self.facing, (len(skeleton.joints), 1))  # (J, 4) in the stance
        # (2, 3) for each leg, in a T-pose: from the hip to the knee, and from the knee to the ankle.
        self.thighs, self.shins = np.stack([self._measure_leg(side) for side in SIDES], axis=1)
        self.leg_length = float(np.linalg.norm([self.thighs, self.shins], axis=-1).sum() / 2)
        self.feet = np.stack([self._measure_foot(side) for side in SIDES])  # likewise, from the ankle to the toes
        for side, outward in zip(SIDES, (LEFT, -LEFT), strict=True):
            self._measure_arm(side, outward)
        # (J, 4): a joint's rotation in model space, times this, is its bearing.
        self.axes = quaternions.multiply(quaternions.inverse(posing.model_rotations(skeleton, stance)), self.bearings)

    def t_pose(self) -> Transforms:
        """The stance with its limbs straightened, so that its two sides are alike."""
        rotations = quaternions.multiply(self.facing, quaternions.inverse(self.axes))
        return posing.turned(self.skeleton, self.stance, {joint: rotations[joint] for joint in self.roles.values()})

    def place(self, role: str) -> Floats:
        return self.places[self.roles[role]]

    def offset(self, joint: int, place: Floats) -> Floats:
        """(3,) from `joint` to a `place` in the stance, as it would be in a T-pose."""
        return quaternions.rotate(quaternions.inverse(self.bearings[joint]), place - self.places[joint])

    def _end(self, role: str, below: str) -> Floats:
        return bone_ends(self.skeleton, self.roles, self._matrices, role, below)

    def _bone(self, role: str, below: str) -> Floats:
        return self._end(role, below) - self.place(role)

    def _swing(self, role: str, below: str, along: Floats, start: Floats) -> Floats:
        """Give `role` the bearing nearest to `start` that lies along its bone."""
        swing = quaternions.between(quaternions.rotate(start, along), self._bone(role, below))
        self.bones[role] = Bone(below, along)
        self.bearings[self.roles[role]] = quaternions.multiply(swing, start)
        return self.bearings[self.roles[role]]

    def _roll(self, role: str, axis: Floats, wanted: Floats) -> None:
        """Turn the bearing of `role` about its bone, until its `axis` is nearest to `wanted`."""
        bearing = self.bearings[self.roles[role]]
        along, seen = self.bones[role].along, quaternions.rotate(quaternions.inverse(bearing), wanted)
        angle = np.arctan2(np.dot(np.cross(along, axis), seen), np.dot(axis, seen))
        bearing[:] = quaternions.multiply(bearing, quaternions.from_vectors(angle * along))

    def _measure_limb(self, upper: str, lower: str, end: str, along: Floats, bends_to: Floats) -> Floats:
        bearing = self._swing(upper, lower, along, self.facing)
        hinge = np.cross(unit(self._bone(upper, lower)), unit(self._bone(lower, end)))
        if np.linalg.norm(hinge) > _BENT and np.dot(quaternions.rotate(bearing, np.cross(along, bends_to)), hinge) > 0:
            self._roll(upper, np.cross(along, bends_to), hinge)
        return self._swing(lower, end, along, bearing)

    def _measure_leg(self, side: str) -> Floats:
        upper, lower, foot = (f"{side}_{part}" for part in ("upper_leg", "lower_leg", "foot"))
        self._measure_limb(upper, lower, foot, -UP, -FORWARD)
        return np.stack(
            [self.offset(self.roles[role], self._end(role, end)) for role, end in ((upper, lower), (lower, foot))]
        )

    def _measure_foot(self, side: str) -> Floats:
        foot, toes = f"{side}_foot", f"{side}_toes"
        if foot not in self.roles:
            return np.zeros(3)
        bone = self._bone(foot, toes)
        if np.hypot(bone[0], bone[2]) > _SHORTEST_FOOT * self.leg_length:
            # Feet that are turned out in the stance would be turned out twice over.
            splayed = frame(np.cross(UP, bone), UP)
            if quaternions.angle(splayed, self.facing) < np.pi / 3:
                self.bearings[[self.roles[role] for role in (foot, toes) if role in self.roles]] = splayed
        elif toes not in self.roles:
            return _USUAL_FOOT * self.leg_length * FORWARD
        return self.offset(self.roles[foot], self._end(foot, toes))

    def _measure_arm(self, side: str, outward: Floats) -> None:
        upper, lower, hand = (f"{side}_{part}" for part in ("upper_arm", "lower_arm", "hand"))
        if upper not in self.roles or lower not in self.roles:
            return
        forearm = self._measure_limb(upper, lower, hand, outward, FORWARD)
        if hand not in self.roles:
            return
        palm = self.bearings[self.roles[hand]]
        palm[:] = forearm
        knuckles = [role for finger in FINGERS[1:] if (role := f"{side}_{finger}_1") in self.roles]
        if len(knuckles) > 1:
            self._swing(hand, knuckles[1], outward, forearm)
            self._roll(hand, FORWARD, self.place(knuckles[0]) - self.place(knuckles[-1]))
        for finger in FINGERS:
            chain, bearing = finger_roles(side, finger), palm
            for role, below in zip(chain, [*chain[1:], ""], strict=True):
                if role in self.roles:
                    bearing = self._swing(role, below, outward, bearing)
